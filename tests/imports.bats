# Other tools' profiles: a line that is not understood never becomes a frame or a thread's name.
# shellcheck source=tests/profiles.bash
. "$BATS_TEST_DIRNAME/profiles.bash"
# shellcheck source=tests/recordings.bash
. "$BATS_TEST_DIRNAME/recordings.bash"

# shellcheck disable=SC2120  # through prints
folded() {
	pexport -i - --folded "$@"
}

@test "simpleperf's headings, and names that start with # or hold numbers, are read" {
	prints "app;main;work 500" -- folded <<<$'app\t100/101 [007] 11.000001: 500 cpu-clock:\n\t 20 work (/app)\n\t 10 main (/app)'
	prints "#1_worker;b 5" "first;a 3" -- folded \
		<<<$'# captured on: today\nfirst 7 1.000001: 3 cycles:\n\t 10 a (/app)\n#1 worker 8 1.000002: 5 cycles:\n\t 20 b (/app)'
	prints "pool_2;a 3" -- folded <<<$'pool 2 7 1.000001: 3 cycles:\n    10 a (/app)'
}

@test "the frames under a heading that makes no sense join no other stack" {
	run -0 --separate-stderr folded <<<$'app 7 1.1: 3 cycles:\n\t 10 a (/app)\nwhat is this\n\t 20 b (/app)\n\napp 7 1.2: 3 cycles:\n\t 10 a (/app)'
	same "$output" "app;a 6"
	contains "$stderr" "2 lines made no sense and were skipped, from line 3 on"
}

@test "perf script gives the same stacks with any fields, or is told what is missing" {
	need_perf
	build shares
	cp shares '#1 worker'
	perf record -q -N -e cpu-clock -c 10000000 -k monotonic -g -d -W --sample-cpu --switch-events --namespaces \
		--user-regs=sp,ip -- sh -c "exec './#1 worker' 1500"
	# Without symbols or objects, names differ. Without the period, a sample weighs 1.
	own() { preport -i - --csv --no-header --columns samples,symbol --sort symbol --percent-limit 0 | grep -v unknown | sort; }
	chains() { pexport -i - --json --columns stack | sed -E 's/\[[^]]*\]/?/g'; }
	perf script -G | own >flat
	perf script | chains >stacks
	has_lines stacks 10
	for options in -F+{srcline,srccode,addr,misc,tod,uregs,weight,data_src,pid,cpu} "-F+insn,+insnlen" -F-{comm,tid,time,period,event,cpu} \
		"-F time,ip,sym" "-F tid,event,ip,sym,dso" "-F comm,period,event,ip,sym,symoff" "-F comm,pid,tid,misc,tod,time,addr,ip,sym,srcline" \
		"--ns --header -I" "--show-"{mmap,task,switch,round,namespace,lost}"-events"; do
		echo "perf script $options"
		read -ra words <<<"$options"
		perf script "${words[@]}" >text
		perf script -G "${words[@]}" >leaves
		chains <text 2>notices | diff stacks -
		own <leaves 2>>notices | diff flat -
		same "$(<notices)" ""
		[[ $options == *-comm* || $options == "-F t"* ]] || prints "#1 worker" -- sort -u <(rows comm preport -i text --sort comm | grep worker)
	done
	for fields in ip,sym comm,ip,sym comm,tid,ip,sym tid,period,ip,sym,dso; do
		perf script -F $fields >text
		refuses 1 "add time to the fields" pexport -i text --folded
		perf script -G -F $fields >text
		refuses 1 "at least time,ip,sym" pexport -i text --folded
	done
	contains "$(perf script -F comm,tid,time,ip | folded 2>&1)" "with -F +sym"
	contains "$(perf script -F comm,tid,time | folded 2>&1)" "with -F +ip,+sym"
}

@test "folded stacks may have comments, fractions and NULs" {
	prints "#1_worker;main 2" "main 3" -- folded <<<$'# duration: 200\nmain 3\n#rate: 99\n#1_worker;main 2\n# end 1'
	prints 68.18,c 18.18,a 13.64,b -- rows self_pct,symbol preport -i - <<<$'a 0.4\nb 0.3\nc 1.5'
	printf 'main;a\0b 2\nmain;c 1\n' >nul
	prints 'main;a\x00b 2' "main;c 1" -- folded <nul
}

@test "compressed text is named, and not read as text" {
	seq -f 'main;f%g 1' 5 >stacks
	for packer in zstd xz bzip2; do
		$packer -c stacks >packed
		refuses 1 "convert it with $packer -dc" preport -i packed
	done
}

# pprof VALUE:FUNCTION...: a profile of bytes, with a sample for each.
pprof() {
	perl -e 'sub varint { my $v = unpack "Q", pack "q", shift; my $s = "";
			while ($v > 127) { $s .= chr($v & 127 | 128); $v >>= 7 } $s . chr $v }
		sub part { pack "C C/a", $_[0] << 3 | 2, $_[1] }
		print part(1, "\x08\x01\x10\x02"), map { part 6, $_ } "", "space", "bytes";
		for (@ARGV) { my ($value, $name) = split /:/;
			$ids{$name} //= do { my $id = 1 + $count++;
				print part(6, $name), part(5, pack "C4", 8, $id, 16, $id + 2),
					part(4, pack("C2", 8, $id) . part(4, pack "C2", 8, $id)); $id };
			print part(2, pack("C2", 8, $ids{$name}) . "\x10" . varint($value)) }' -- "$@"
}

@test "a pprof profile's negative values cancel out, or are an event of their own" {
	pprof 100:grew -30:grew -50:shrank 20:shrank 5:same -5:same >delta.pb
	run -0 --separate-stderr folded <delta.pb
	same "$output" "grew 70"
	contains "$stderr" "--event space_decrease is what shrank"
	prints "shrank 30" -- folded --event space_decrease <delta.pb
}

@test "a pprof export is valid UTF-8, and an import has a limit on its entries" {
	printf 'main;caf\xe9;naïve 1\n' | pexport -i - --pprof >out.pb.gz
	prints 'main;caf\xe9;naïve 1' -- folded <out.pb.gz
	gzip -dc out.pb.gz | grep -qaF 'caf\xe9'
	perl -e 'print "\x32\x00" x 20e6' | gzip -1 >empty-strings.pb.gz
	refuses 1 "may hold 4000000 strings" preport -i empty-strings.pb.gz
}

@test "a module ends where the next one starts" {
	put ./kallsyms "ffffffff81000000 T _text" $'ffffffffc0000000 t first_work\t[first]' $'ffffffffc0002000 t second_work\t[second]'
	for order in 1,2 2,1; do
		recording little <<-EOF >perf.data
			${order%,*} kmap 0 ffffffffc0000000 9000 /lib/first.ko
			${order#*,} kmap 0 ffffffffc0002000 1000 /lib/second.ko
			3 kernel 7 0 2 ffffffffc0002010 0
			4 kernel 7 0 1 ffffffffc0000010 0
		EOF
		prints "[second],second_work" "[first],first_work" -- rows dso,symbol preport --no-children --kallsyms ./kallsyms
	done
}
