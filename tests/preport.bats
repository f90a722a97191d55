# preport and pexport, on recordings whose every figure is known.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"
# shellcheck source=tests/recordings.bash
. "$BATS_TEST_DIRNAME/recordings.bash"

small() {
	small_recording little >perf.data
}

# shellcheck disable=SC2120  # prints passes the arguments
folded() {
	pexport --folded --symfs root "$@"
}

SMALL=("helper;main 5" "helper;main;hash 15" "server;main;parse;hash 50" "server;main;parse;parse;parse 30")

@test "shares are by period, and recursion counts once" {
	small
	prints hash,65.00,65.00,2 parse,30.00,80.00,1 main,5.00,100.00,1 -- \
		rows symbol,self_pct,total_pct,samples preport --symfs root --sort symbol
	prints main parse hash -- rows symbol preport --symfs root --sort symbol --children
	prints hash parse -- rows symbol preport --symfs root --sort symbol --percent-limit 10
	prints server,7,80 helper,8,20 -- rows comm,pid,period preport --sort comm,pid
	prints 0,55 1,45 -- rows cpu,period preport --sort cpu
}

@test "either byte order, longer attributes and unknown records read the same" {
	for kind in little big "little 200" "big 96"; do
		read -ra words <<<"$kind"
		small_recording "${words[@]}" >perf.data
		prints "${SMALL[@]}" -- folded --strict
	done
}

@test "trees go down from the callers and up from the hot functions" {
	small
	prints 0,main,80 1,parse,80 2,hash,50 -- \
		rows depth,symbol,total_period preport --symfs root --pid 7 --top-down
	prints 0,hash,15 1,main,15 0,main,5 -- rows depth,symbol,total_period preport --symfs root --pid 8 --bottom-up
}

@test "a pivot has callers and callees" {
	echo $'a;f;x 6\nb;f 3\nc 1' >stacks
	prints caller,a,60.00 caller,b,30.00 itself,f,90.00 callee,x,60.00 -- rows relation,symbol,total_pct preport -i stacks --pivot f
	refuses 1 "'nothing'" preport -i stacks --pivot nothing
}

@test "each filter keeps its samples, in both tools" {
	small
	while read -r period filter; do
		read -ra words <<<"$filter"
		same "$filter $(rows period preport --symfs root "${words[@]}" | jq -s add)" "$filter $period"
		same "$filter $(rows period pexport --symfs root "${words[@]}" | jq -s add)" "$filter $period"
	done <<-EOF
		20 --comms helper
		80 --pid 7
		45 --cpu 1
		45 --time 3,4
		20 --time +2s,
		80 --focus ^parse
		35 --ignore hash
		100 --event cpu-clock
	EOF
	refuses 1 "its samples run from 2.000000 to 5.000000" preport --time 9,10
	refuses 1 "it has samples of cpu-clock" preport --event cycles
}

@test "bad options and inputs are explained" {
	refuses 1 "make one with precord" preport
	small
	refuses 2 "did you mean symbol?" preport --sort symbl
	refuses 2 "each is a view of its own" preport --top-down --info
	refuses 2 "ends before it starts" preport --time 3,2
	refuses 2 "it is the input" pexport -o perf.data
	refuses 1 "cannot weigh by 'bytes'" preport --weight bytes
	refuses 1 "it is empty" preport -i /dev/null
	printf '%s\n' "# Notes" "" "These are words, and no profile." >notes.md
	refuses 1 "it is not perf.data" preport -i notes.md
	echo kept >out
	refuses 1 "it is empty" pexport -i /dev/null -o out
	same "$(<out)" kept
}

@test "a recording that is cut short gives every whole record, and says so" {
	small
	head -c -10 perf.data >short
	run -0 --separate-stderr folded -i short
	same "$output" "$(printf '%s\n' "${SMALL[@]:1}")"
	contains "$stderr" short
	run -1 folded -i short --strict
}

@test "losses are reported" {
	recording little <<<$'1 sample 7 0 1 1000\n2 lost 12' >perf.data
	contains "$(preport 2>&1 >/dev/null)" "lost 12 records"
	contains "$(preport --info --csv)" "lost,records,12"
}

@test "a hardware stack of calls gives the callers" {
	small
	recording little <<<$'1 comm 7 server\n1 mmap 7 1000 1000 //anon\n2 calls 7 0 9 1024 1014 1004' >perf.data
	prints "server;main;parse;hash 9" -- folded
}

@test "deferred callers join their samples, and --kallsyms names a kernel that has moved" {
	small
	printf '%s\n' "ffffffff81000000 T _text" "ffffffff81000100 T vfs_read" "ffffffff81000200 T _etext" >kallsyms
	for order in little big; do
		recording "$order" >perf.data <<-EOF
			1 kmap 0 ffffffff92000000 1000 [kernel.kallsyms]_text
			1 comm 7 server
			1 mmap 7 1000 1000 //anon
			2 kernel 7 0 1 ffffffff92000104 a1
			3 kernel 7 0 2 ffffffff92000108 a1
			4 deferred 7 a1 1014 1004
			5 kernel 7 0 4 ffffffff92000104 a2
			6 deferred 7 ff 1024
		EOF
		prints "server;main;parse;vfs_read 3" "server;vfs_read 4" -- folded --kallsyms kallsyms
	done
	contains "$(preport)" "100.00% in [kernel.kallsyms]: the recording does not say which kernel ran"
}

@test "long work shows its progress on a terminal, and only there" {
	printf '%s\n' '#!/bin/sh' 'yes "main 1" | head -3000; sleep 0.8; yes "main 1" | head -3000' >slow
	contains "$(on_terminal "sh slow | preport -i -")" $'\e[Kpreport: '
	same "$(sh slow | preport -i - 2>&1 >/dev/null)" ""
}

@test "compiled code is looked up by time, through reuse, moves, later mappings and half a record" {
	for order in little big; do
		jitdump "$order" <<-EOF | head -c -9 >jit-7.dump
			2 load 1000 1 JS:^first a.js:1:1
			4 load 1000 2 JS:*second;part a.js:5:1
			6 move 1100 2
			9 load 1200 3 JS:*cut a.js:9:1
		EOF
		recording "$order" >perf.data <<-EOF
			1 comm 7 node
			1 mmap 7 9000 1000 $PWD/jit-7.dump
			3 sample 7 0 1 1004
			5 sample 7 0 2 1004
			6 mmap 7 1000 1000 //anon
			7 sample 7 0 4 1104
		EOF
		prints "JS:*second;part a.js:5:1,turbofan,6" "JS:^first a.js:1:1,sparkplug,1" -- rows symbol,tier,period preport --sort symbol,tier
		contains "$(pexport --folded)" "node;JS:*second:part a.js:5:1 6"
	done
}

@test "V8's names tell the tier and the category" {
	while IFS='|' read -r name kind; do
		same "$name $(rows tier,category preport --sort tier,category -i - <<<"$name 1")" "$name $kind"
	done <<-'EOF'
		JS:~f a.js:1:1|interpreter,js
		JS:^f a.js:1:1|sparkplug,js
		JS:+'f a.js:1:1|maglev,js
		JS:* a.js:1:1|turbofan,js
		JS:f-1-liftoff|liftoff,wasm
		JS:f-1-turbofan|wasm-turbofan,wasm
		JS:wasm-to-js:i-i-0-turbofan|,wrapper
		Stub:js-to-wasm:i:i|,wrapper
		BytecodeHandler:Add|interpreter,js
		Builtin:ArrayPush|,builtin
		v8::internal::Scavenger::Process|,gc
		v8::internal::compiler::GraphReducer::Reduce|,compile
		memcpy|,native
		schedule_[k]|,kernel
	EOF
	printf '%s\n' "JS:^f a.js:1:1 2" "JS:*f a.js:1:1 3" >stacks
	prints "JS:f a.js:1:1,5" -- rows symbol,period preport -i stacks --merge-tiers
}

@test "two runs are compared by function, whatever their pids" {
	small
	recording little <<<$'1 mmap 7 1000 1000 //anon\n2 sample 7 0 3 1024\n2 sample 7 0 1 1014' >before
	recording little <<<$'1 mmap 8 1000 1000 //anon\n2 sample 8 0 1 1024\n2 sample 8 0 1 1004' >after
	prints main,0.00,50.00 hash,75.00,-25.00 parse,25.00,-25.00 -- \
		rows symbol,base_pct,change_pct preport --symfs root -i after --diff before
}

@test "a file that a recording names is read only if it is a regular one" {
	mkfifo pipe jit-7.dump
	recording little >perf.data <<-EOF
		1 mmap 7 1000 1000 $PWD/pipe
		1 mmap 7 9000 1000 $PWD/jit-7.dump
		2 sample 7 0 1 1004
	EOF
	contains "$(timeout 20 preport)" "100.00% in pipe: the file is not here, or cannot be read"
}

@test "text is taken as people save it" {
	small
	pexport --symfs root --script >script
	folded >stacks
	for file in script stacks; do
		printf '\xef\xbb\xbf\r\n%s' "$(sed 's/$/\r/' "$file")" >saved
		prints "${SMALL[@]}" -- pexport --folded --strict -i saved
	done
	iconv -t UTF-16 stacks >wide
	refuses 1 "it is UTF-16" preport -i wide
}

@test "a stack past the limit is refused" {
	perl -e 'print "f;" x $_, "f 1\n" for 65535' >deep
	prints f -- rows symbol preport -i deep
	perl -e 'print "f;" x $_, "f 1\n" for 65536' >deep
	refuses 1 "more than 65536 frames" preport -i deep
}

@test "folding drops parameters, and nothing that tells two functions apart" {
	printf 'app 7 1.0: 1 cycles: 10 %s (/app)\n' 'f(int)' '<Table<(A, B)>>::insert' 'main::{lambda()#1}::operator()(int)' >script
	prints 'app;<Table<(A, B)>>::insert 1' 'app;f 1' 'app;main::{lambda()#1}::operator() 1' -- pexport --folded -i script
}

@test "several events keep their counts through pprof's format" {
	printf 'app 7 1.0: 5 %s: 10 f (/app)\n' cycles cycles cycles kmem:kmalloc kmem:kmalloc >script
	pexport -i script --pprof -o two.pb.gz
	prints 3,15 -- rows samples,period preport -i two.pb.gz --event cycles
	prints 2,10 -- rows samples,period preport -i script --event kmalloc
}

@test "folded stacks serve as a base, and say which filters they cannot pass" {
	small
	folded >stacks
	prints 0.00 0.00 0.00 -- rows change_pct preport --symfs root --sort symbol --diff stacks
	refuses 1 "its samples have no times" preport -i stacks --time 1,2
	refuses 1 "on which CPUs" preport -i stacks --cpu 0
}

@test "hostile names stay text" {
	printf 'main;=cmd"\e[2J<b>\\ 1\n' >stacks
	for command in preport "preport --top-down" "preport --csv" "pexport --folded" "pexport --script" "pexport --dot"; do
		read -ra words <<<"$command"
		lacks "$("${words[@]}" -i stacks)" $'\e'
	done
	pexport --dot -i stacks | dot -Tsvg >graph.svg
	contains "$(xmllint --xpath 'string(/*)' graph.svg)" '<b>'
}

@test "a graph has at most 150 boxes, however many tie for the last place" {
	{ printf 'heavy%d 11\n' {1..100} && printf 'light%d 10\n' {1..70}; } >stacks
	pexport --dot -i stacks >graph.dot
	same "$(grep -c heavy graph.dot) $(grep -c light graph.dot)" "100 50"
}

@test "pprof's format comes back whole, and go tool pprof has the same totals" {
	small
	pexport --symfs root --pprof -o cpu.pb.gz
	prints "${SMALL[@]}" -- pexport --folded -i cpu.pb.gz
	command -v go >/dev/null || skip "no go"
	run -0 env HOME="$PWD" go tool pprof -symbolize=none -top -unit=ns cpu.pb.gz
	contains "$output" "of 100ns total"
	[[ $output =~ 30ns\ [^$'\n']*\ 80ns\ [^$'\n']*parse ]]
	contains "$(HOME=$PWD go tool pprof -symbolize=none -tags cpu.pb.gz)" helper
}

# Of the code at 1000 in jit-7.dump; the first weighs more.
sample_both_lines() {
	recording little >perf.data <<-EOF
		1 mmap 7 9000 1000 $PWD/jit-7.dump
		1 mmap 7 1000 1000 //anon
		2 sample 7 0 2 1002
		3 sample 7 0 1 100a
	EOF
}

@test "each line of a jitdump has its own file" {
	jitdump little <<<$'1 lines 1000 Caller.java Inlined.java\n1 load 1000 1 run' >jit-7.dump
	sample_both_lines
	prints Caller.java:1 Inlined.java:9 -- rows srcline preport --sort srcline
}

@test "lines are found behind the garbage that Node.js 18 and 20 write for a script's name" {
	sample_both_lines
	for form in 'LazyCompile %ff%00%00' 'Function %ff' 'JS %cd%00%00x.js%00%00%00'; do
		printf '%s\n' "1 lines 1000 %cd%00%00x.js ${form#* }" "1 load 1000 1 ${form% *}:*f /app/main.js:1" | jitdump little >jit-7.dump
		prints main.js:1 main.js:9 -- rows srcline preport --sort srcline
	done
}

@test "a script's function is chosen by its bare name, under any V8's prefix" {
	for prefix in JS LazyCompile; do
		printf '%s\n' "main;$prefix:*grow /a.js:1 3" "main;$prefix:*grow_more /a.js:5 1" >folded
		contains "$(rows relation,symbol preport -i folded --pivot grow)" "itself,$prefix:*grow /a.js:1"
	done
}

# pruned DROP KEEP: a pprof profile of the one stack main;alloc;lock, with those patterns.
pruned() {
	pexport -i - --pprof <<<'main;alloc;lock 3' | gzip -dc >plain.pb
	# shellcheck disable=SC2016  # Perl's variables
	perl -0777 -e '$_ = <STDIN>; print; my $strings = 0;
		sub varint { my ($value, $shift) = (0, 0); s/^([\x80-\xff]*.)//s; $value |= ($_ & 127) << 7 * $shift++ for unpack "C*", $1; $value }
		while (length) { my $key = varint; my $length = varint; substr $_, 0, $length, "" if $key & 2; $strings++ if $key == 50 }
		print pack "(C C/a)2 C4", 50, $ARGV[0], 50, $ARGV[1], 56, $strings, 64, $strings + 1' "$1" "$2" <plain.pb | pexport -i - --folded
}

@test "the frames that a pprof profile says to drop are dropped" {
	prints "main 3" -- pruned 'free|(::)?all.*' ''
	prints "main;alloc 3" -- pruned 'all.*|lock' alloc
	prints "main;alloc;lock 3" -- pruned 'main|loc' ''
	contains "$(pruned 'a++++++++++++++++++++++++++++++' '' 2>&1)" "too intricate"
}

@test "--diff says what it compares, and with --absolute leaves untouched functions unchanged" {
	printf '%s\n' 'main;kept 300' 'main;removed 400' 'main;other 100' >before
	printf '%s\n' 'main;kept 300' 'main;other 100' >after
	prints removed,-400.00,400.00,0.00 kept,0.00,300.00,300.00 other,0.00,100.00,100.00 -- \
		rows symbol,change_amount,base_amount,amount preport -i after --diff before --absolute
	contains "$(preport -i after --diff before)" $'0.50 times the base, which has 800.\nThe figures are shares'
	contains "$(preport -i after --diff before --absolute)" "The figures are counts"
	refuses 2 "without --diff" preport -i after --absolute
}

@test "--diff gives folded stacks the event and the unit of the other side" {
	printf 'app 7 1.0: %s: 10 %s (/app)\n' '5 cycles' f '2000000 cpu-clock' f '6000000 cpu-clock' g >script
	printf '%s\n' 'f 1000000' 'g 6000000' >stacks
	prints f,1.00 g,0.00 -- rows symbol,change_amount preport -i script --diff stacks --event cpu-clock --absolute
	prints f,-1000000.00 g,0.00 -- rows symbol,change_amount preport -i stacks --diff script --event cpu-clock --absolute
	prints all,100.00 f,14.29 g,85.71 -- rows symbol,base_pct pflame script --diff stacks --event cpu-clock
	contains "$(preport -i script --diff stacks --event cpu-clock 2>&1)" "taken as nanoseconds"
	contains "$(preport -i stacks --diff script 2>&1)" "taken as cycles"
	lacks "$(preport -i stacks --diff stacks 2>&1)" "taken as"
	refuses 1 "cannot find the event 'cycles'" preport -i stacks --event cycles
	refuses 1 "cannot find the event 'faults' in script" preport -i stacks --diff script --event faults
}

@test "--diff pairs the functions of a binary that was renamed, and no others" {
	script() { printf "app 1 1.%s: 1000000 cpu-clock:\n\t 10 %s (/%s)\n\n" 1 work "$1" 2 work "$1" 3 work lib.so; }
	script app1 >before && script app2 >after
	prints app2,0.00,2.00 lib.so,0.00,1.00 -- rows dso,change_amount,amount preport -i after --diff before --absolute
}
