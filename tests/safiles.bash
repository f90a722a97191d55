# Files in the formats of old versions of sysstat, with known figures.

# old_sa 9|10 '<'|'>' 4|8 [START_S]: writes a file of that format, byte order and size of a long. It has
# three samples 10 s apart, then a comment and a restart, and two more. In format 10, the restart
# brings a second CPU. Each 10 s, a CPU is 25% busy, and disks 8:0 and 253:1 each have 50 requests of 4 ms.
old_sa() {
	# shellcheck disable=SC2016
	perl -e '
		my ($format, $order, $long, $start) = @ARGV;
		sub put { my $t = shift; $t =~ s/l/$long == 4 ? "(L x4)" : "Q"/ge; print pack "($t)$order", @_ }
		sub record { my ($type, $s, $up) = @_; put "Q x8 Q x8 l C4 x4", 0, 100 * $up, $start + $s, $type, (gmtime $start + $s)[2, 1, 0] }
		my ($cpus, $ten) = (1, $format == 10);
		my @activities = ([1, 0x8a, 2, 160], [7, 0x8a, 1, 88], [9, 0x8b, 1, 32], [10, 0x8a, 1, 28], [11, 0x8b, 3, 64], [12, 0x8c, 2, 144]);
		sub sample {
			my ($s, $n) = @_;
			record 1, $s, 10 * $n;
			put "(Q x8)10", 250 * $n, 0, 0, 750 * $n, (0) x 6 for 0 .. $cpus;
			put "l11", 1000, 10, 20, 4000, 300, 400, 0, 2200, 5, 6, 7;
			put "l l L4 x28", $n, 1, 150, 100, 50, 200;
			put "Q x8 l l L6 x8", $$_[0] ? (50 * $n, 800 * $n, 0, 200 * $n, 0, 100 * $n, 200 * $n, @$_) : (0) x 9 for [8, 0], [0], [253, 1];
			put "(Q x8)7 L a16 C x11", 10 * $n, 20 * $n, 1250000 * $n, 0, 0, 0, 0, 100, $_, 2 for "eth0", "";
		}
		put "S S C4", 0xd596, $ten ? 0x2173 : 0x2171, $format, 3, 1, 0;
		put $ten ? "L x64 l L3" : "l L", $ten ? (288, $start, 2, scalar @activities, 1) : ($start, scalar @activities);
		put "x3 C (a65)4 x4", $long, "Linux", "old", "3.10.0", "ppc";
		put "L5", @$_[0, 1, 2], 1, $$_[3] for @activities;
		sample 10 * $_, $_ + 1 for 0 .. 2;
		record 4, 25, 0; put "a64", "going down";
		record 2, 60, 0;
		put "L5", 1, 0, ++$cpus + 1, 0, 0 if $ten;
		sample 70 + 10 * $_, $_ + 1 for 0, 1;
	' "$1" "$2" "$3" "${4-1500000000}"
}
