# usar beside sar, on a day of one-second samples.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

sadc=$(echo /usr/lib*/s*/sadc)
start_s=1767225600

# sadc cannot be hurried, so one sample is repeated with later times. As with forge, the counters
# and levels that are past 100 move at random, and the rest stay.
"$sadc" -S XALL 1 1 one.sa
# shellcheck disable=SC2016
START=$start_s perl -0777 -ne '
	my ($size, @types) = unpack "x8 L x4 L3";
	my ($count, $described, $head) = unpack "x" . (80 + 8 * ($types[0] + $types[1])) . " L x28 L L";
	my $at = 76 + $size + $count * $described;
	substr($_, 76, 8) = pack "Q", $ENV{START};
	print substr $_, 0, $at;
	my ($record, @moving) = substr $_, $at;
	$at = $head;
	for my $activity (0 .. $count - 1) {
		my ($id, $items, $subitems, $counted, $bytes, $wide, $long, $short) =
			unpack "x" . (76 + $size + $activity * $described) . " L x4 L7";
		($items, $at) = (unpack("x$at L", $record), $at + 4) if $counted;
		for my $item (1 .. $items * $subitems) {
			my @members = map [$at + 8 * $_, "Q", 8], 0 .. $wide + $long - 1;
			# Of a disk and of a link, the later ints say which it is.
			push @members, map [$at + 8 * ($wide + $long) + 4 * $_, "L", 4], 0 .. ($id == 11 ? 4 : $id == 12 ? 0 : $short) - 1;
			push @moving, grep { ($$_[3] = unpack "x$$_[0] $$_[1]", $record) > 100 } @members;
			$at += $bytes;
		}
	}
	for my $i (0 .. 86399) {
		substr($record, 0, 16) = pack "Q Q", 100 * ($i + 1), $ENV{START} + $i;
		substr($record, 21, 3) = pack "C3", $i / 3600, $i / 60 % 60, $i % 60;
		substr($record, $$_[0], $$_[2]) = pack $$_[1], $$_[3] += int rand 101 for @moving;
		print $record;
	}' one.sa >day.sa
forge own-day "$start_s" 1 86400
(($(sar -f day.sa | grep -c ' all ') == 86400 && $(usar --archive own-day | grep -c ' all ') == 86400))

take 1 sar -A -f day.sa
theirs=$cpu
take 1 usar -A -f day.sa
ours=$cpu
ratio "usar -A, a day of sadc -S XALL: CPU over sar's" 1/4 ms
take 1 usar -A --archive own-day
ours=$cpu
ratio "  the same from our archive" 1/4 ms
for report in -u "-P ALL" -r "-n DEV"; do
	duel 3 1 cpu "usar $report --archive own-day" "sar $report -f day.sa"
	ratio "usar $report from our archive: CPU over sar's" 1/10 ms
done
