# Recordings made up record by record, so that every figure is known.
# shellcheck disable=SC2016  # Perl's variables

# recording little|big [ATTR_BYTES]: perf.data in pipe mode, from lines of these kinds:
#   TIME comm PID NAME
#   TIME mmap PID START LENGTH PATH
#   TIME sample PID CPU PERIOD ADDRESS...      the innermost first
#   TIME calls PID CPU PERIOD ADDRESS FROM...  with a hardware stack of calls
#   TIME kernel PID CPU PERIOD ADDRESS COOKIE  in the kernel, with its user's callers deferred
#   TIME deferred PID COOKIE ADDRESS...
#   TIME kmap 0 START LENGTH NAME              the kernel or a module
#   TIME lost COUNT
#   TIME unknown TYPE
# Times are in seconds, and addresses in hex.
recording() {
	perl -e '
		my ($order, $attr_bytes) = ($ARGV[0] eq "big" ? ">" : "<", $ARGV[1] // 128);
		sub packed { pack "(" . shift() . ")$order", @_ }
		sub record { print packed("L S S", $_[0], $mode, 8 + length $_[1]), $_[1] }
		sub padded { $_[0] . "\0" x (8 - length($_[0]) % 8) }
		my @lines = map { [split] } <STDIN>;
		my $lbr = grep { $_->[1] eq "calls" } @lines;
		my $flags = pack $order eq ">" ? "B64" : "b64", "0" x 18 . "1" . "0" x 6 . "1";
		print packed "Q Q", 0x32454c4946524550, 16;
		record 64, pack "a$attr_bytes",
			packed "L L Q Q Q Q a8 x24 Q x12 L", 1, $attr_bytes, 0, 1, 0x1a7 | ($lbr ? 0x800 : 0), 0, $flags, $lbr ? 0x801 : 0, 1;
		for (@lines) {
			my ($seconds, $kind, $pid, @rest) = @$_;
						$mode = $kind =~ /^k/ ? 1 : 2;
			my $id = packed "L L Q L L", $pid, $pid, $seconds * 1e9, 0, 0;
			record 3, packed("L L", $pid, $pid) . padded("@rest") . $id if $kind eq "comm";
			record 1, packed("L L Q Q Q", $pid, $pid, hex $rest[0], hex $rest[1], $mode == 1 ? hex $rest[0] : 0)
				. padded($rest[2]) . $id if $kind =~ /map/;
			record 22, packed("Q*", hex $rest[0], $#rest, map { hex } @rest[1 .. $#rest]) . $id if $kind eq "deferred";
			record 2, packed("Q Q", 0, $pid) . $id if $kind eq "lost";
			record $pid, "\xff" x 40 if $kind eq "unknown";
			next unless $kind =~ /sample|calls|kernel/;
			my ($cpu, $period, $ip, @callers) = (@rest[0, 1], map { hex } @rest[2 .. $#rest]);
			record 9, packed("Q L L Q L L Q", $ip, $pid, $pid, $seconds * 1e9, $cpu, 0, $period) . ($lbr
				? packed "Q*", 0, scalar @callers, map { $_, $ip, 0 } @callers
								: $mode == 1 ? packed "Q*", 4, ~0 - 127, $ip, ~0 - 639, @callers
				: packed "Q*", 2 + @callers, ~0 - 511, $ip, @callers);
		}' "$@"
}

# jitdump little|big: from lines of `TIME load ADDRESS INDEX NAME`, `TIME move ADDRESS INDEX` and
# `TIME lines ADDRESS FILE [FILE]`, for line 1 at its start and line 9 half way. All code is 16 bytes long.
# %ff is that byte.
jitdump() {
	perl -e '
		my $order = $ARGV[0] eq "big" ? ">" : "<";
		sub packed { pack "(" . shift() . ")$order", @_ }
		print packed "L6 Q Q", 0x4a695444, 1, 40, 62, 0, 7, 0, 0;
		while (<STDIN>) {
			my ($seconds, $kind, $address, $index, @name) = split;
			s/%(..)/chr hex $1/ge for $index, @name;
			my $shift = $index =~ /js$/ ? 64 : 0;
			my $body = $kind eq "load" ? packed "L L Q4 Z* x16", 7, 7, (hex $address) x 2, 16, $index, "@name"
				: $kind eq "lines" ? packed "Q Q (Q L L Z*)2", hex $address, 2,
					$shift + hex $address, 1, 0, $index, $shift + 8 + hex $address, 9, 0, $name[0] // $index
				: packed "L L Q5", 7, 7, hex $address, 0, hex $address, 16, $index;
			print packed("L L Q", $kind eq "move" ? 1 : $kind eq "lines" ? 2 : 0, 16 + length $body, $seconds * 1e9), $body;
		}' "$@"
}

# small_recording little|big [ATTR_BYTES]: two processes, whose perf maps it puts under ./root.
small_recording() {
	mkdir -p root/tmp
	printf '%s\n' "1000 10 main" "broken line" "1010 10 parse" "1020 10 hash" | tee root/tmp/perf-{7,8}.map >/dev/null
	recording "$@" <<-EOF
		1 comm 7 server
		1 comm 8 helper
		1 mmap 7 1000 1000 //anon
		1 mmap 8 1000 1000 //anon
		2 sample 7 0 50 1024 1014 1004
		2 unknown 59
		3 sample 7 1 30 1014 1014 1014 1004
		3 unknown 200
		4 sample 8 1 15 1024 1004
		5 sample 8 0 5 1004
	EOF
}
