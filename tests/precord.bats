# precord, on workloads of known shape and beside perf.
# shellcheck source=tests/profiles.bash
. "$BATS_TEST_DIRNAME/profiles.bash"

# Of what could be followed to `work`: a sample in a function of the C library may skip a caller.
is_split() {
	between 52 "$(total_pct sixty --focus '^(sixty|thirty|ten)$' "$@")" 68
	between 23 "$(total_pct thirty --focus '^(sixty|thirty|ten)$' "$@")" 37
	between 5 "$(total_pct ten --focus '^(sixty|thirty|ten)$' "$@")" 15
	between 85 "$(total_pct work "$@")" 100
}

samples() {
	rows samples preport --sort comm "$@" | jq -s add
}

has_samples() {
	(($(samples 2>/dev/null | grep -x '[0-9]*' || echo 0) >= $1))
}

@test "a known split comes out by frame pointers, and by stack dumps without them" {
	need_sampling
	build parts
	run -0 --separate-stderr precord --call-graph fp ./parts 40
	[[ ${stderr_lines[-1]} =~ ^precord:\ ([0-9]+)\ samples\ of\ (cycles|cpu-clock)(:u)?,\ [0-9.]+\ MB\ in\ perf.data,\ 0\ lost$ ]]
	same "$(samples)" "${BASH_REMATCH[1]}"
	[[ ${BASH_REMATCH[2]} == cycles ]] || contains "$stderr" "sampling cpu-clock in place of cycles: "
	is_split
	build parts -fomit-frame-pointer
	precord -q --call-graph dwarf,4096 ./parts 40
	is_split --strict
}

@test "a process is attached to after its threads have started, whole or by thread" {
	need_sampling
	build parts
	start ./parts 100000 3 >ready
	await has_lines ready 1
	precord -q -g -p $! --duration 0.5
	is_split
	same "$(rows tid preport --sort tid | sort -n)" "$(ls -v "/proc/$!/task")"
	tid=$(find "/proc/$!/task" -mindepth 1 -maxdepth 1 -printf '%f\n' | sort -n | tail -1)
	precord -q -t "$tid" sleep 0.2
	prints "$tid,parts,parts" -- rows tid,comm,dso preport --sort tid,comm,dso --limit 1
}

@test "perf reads our files and pipes, plain and compressed, and agrees" {
	need_perf
	build shares
	for options in -g "-g -z" "--call-graph dwarf"; do
		read -ra words <<<"$options"
		precord -q "${words[@]}" ./shares 150
		agrees_with_perf
		same "$(perf script -F tid,time -G | awk '{ print $1, $2 + 0 }' OFMT=%.6f | cksum)" \
			"$(rows tid,time_s pexport | tr , ' ' | cksum)"
		precord -q "${words[@]}" -o - ./shares 150 | tee piped | perf_symbols -i - >theirs
		our_symbols -i - <piped | diff - theirs
	done
	contains "$(perf buildid-list)" "$(readelf -n shares | sed -n 's/.*Build ID: //p') $PWD/shares"
	contains "$(perf report --header-only)" "./shares 150"
	same "$(stat -c %a perf.data)" 600
}

@test "perf inject joins our file or pipe to a jitdump, and agrees" {
	need_perf
	need_node
	precord -q -g node --perf-prof mixed.js 0.3
	perf inject -j -i perf.data -o injected
	diff <(our_symbols | compiled) <(perf_symbols -i injected | compiled)
	run -0 --separate-stderr preport
	same "$stderr" ""
	# The reader of a pipe must not look at the dump before it is whole.
	precord -q -o - node --perf-prof mixed.js 0.3 | tee piped | our_symbols -i - | compiled >ours
	contains "$(<ours)" fibonacci
	perf inject -j -i - -o injected <piped
	perf_symbols -i injected | compiled | diff ours -
}

@test "tracepoints and uprobes are sampled each time, with their fields" {
	need_tracefs
	need_perf
	traced precord -q -e syscalls:sys_enter_write,syscalls:sys_exit_write dd if=/dev/zero of=/dev/null bs=700 count=9 status=none
	prints 9,6300 -- rows samples,period preport --event sys_enter_write --weight count --sort fd
	same "$(perf script 2>/dev/null | grep -c 'sys_exit_write: 0x2bc')" 9
	same "$(traced precord -q -o - -e syscalls:sys_exit_write dd if=/dev/zero of=/dev/null count=4 status=none |
		perf script -i - | grep -c ': 0x200')" 4
	build shares
	traced precord -q -e "uprobe:$PWD/shares:heavy" ./shares 7
	prints 7,heavy -- rows samples,symbol preport --sort symbol
}

@test "-c samples each so many events, and -D and --duration bound the time" {
	need_sampling
	precord -q -e page-faults -c 100 faults 5000
	between 49 "$(samples)" 53
	precord --json -D 200 --duration 0.3 -e cpu-clock parts 100000 2>summary
	holds summary '.[0] | .duration_s >= 0.3 and .duration_s < 2 and .samples > 0 and .lost == 0'
	holds summary ".[0].size_bytes == $(stat -c %s perf.data)"
	precord -q -D 10s parts 5
	refuses 1 "has no samples" preport
}

@test "a known sleep shows off the CPU, and adds up with the rest to the wall-clock time" {
	need_root
	build parts
	precord -q --off-cpu --call-graph dwarf ./parts 20 1 300
	between 2.99e8 "$(figure total_period nap --event off-cpu)" 1e9
	between 2.99e8 "$(figure total_period nap --event wall-clock)" 1e9
	between 4.5e8 "$(figure total_period work --event wall-clock)" 5e9
	prints waiting -- rows category preport --event wall-clock --sort category --limit 1
	contains "$(pexport --folded 2>&1)" "this is off-cpu"
	lacks "$(preport)" context-switches
}

@test "a thread that sleeps through the whole recording is still seen" {
	need_root
	start sleep 100
	await grep -q 'sleep) S' "/proc/$!/stat"
	precord -q --off-cpu -p $! --duration 0.2
	between 2e8 "$(rows period preport --event off-cpu)" 2e9
	contains "$(rows symbol preport --event off-cpu)" nanosleep
}

@test "a sleep is cut to --time, to a delayed start, and to live intervals" {
	need_root
	precord -q --off-cpu sleep 0.5
	prints 200000000 -- rows period preport --event off-cpu --sort comm --time +0.2s,+0.4s
	precord -q --off-cpu -D 100 sleep 0.5
	between 1e8 "$(rows period preport --event off-cpu --sort comm)" 2e9
	preport --live --json --off-cpu --event off-cpu --sort comm 0.2 3 -- sleep 20 >rows
	holds rows 'length == 3 and (map(.period / 1e9) | add) < (map(.interval_s) | add) + 0.01'
	refuses 125 "cannot use -C with --off-cpu" precord --off-cpu -C 0 true
}

@test "--duration ends all that the command started, and --embed keeps what it deletes" {
	need_sampling
	cp "$(command -v parts)" brief
	precord -q --embed --duration 0.5 sh -c '{ sleep 0.3; rm brief; } & ./brief 100000 & echo $! >pid; wait'
	has_ended() { ! grep -qs ') [RS]' "/proc/$(<pid)/stat"; }
	await has_ended
	contains "$(rows dso,symbol preport)" "brief,sixty"
}

@test "the whole machine and one CPU are sampled, with what was running before" {
	need_root
	build parts
	start taskset -c "$(first_cpu)" ./parts 100000 2 >ready
	await has_lines ready 1
	precord -q -a -g -F 997 sleep 0.5
	is_split --pid $!
	precord -q -C "$(first_cpu)" -g -e context-switches sleep 0.2
	prints "$(first_cpu)" -- rows cpu preport --sort cpu
	contains "$(rows symbol preport --pid $!)" schedule
}

@test "a process in its own namespaces is named, even when they have gone" {
	need_root
	need_node
	unshare -mpf true || skip "no namespaces"
	build parts
	run -0 precord -g unshare -mpf sh -c 'exec 0<mixed.js 4<parts && mount -t tmpfs none /tmp && cd /tmp &&
		cat <&4 >inside && chmod +x inside && ./inside 50 && exec node --perf-basic-prof - 0.5'
	contains "$output" "embedding the names"
	is_split --comms inside
	contains "$(rows symbol preport)" fibonacci
}

@test "--embed makes a file that needs no other, and perf skips the addition" {
	need_perf
	need_node
	build parts -fomit-frame-pointer
	precord -q --embed -z --call-graph dwarf sh -c './parts 20; node --perf-prof mixed.js 0.2'
	perf_symbols | grep -q ' sixty$'
	pexport >before
	rm parts jit-*.dump
	mkdir empty
	pexport --symfs empty --strict | diff before -
	contains "$(<before)" fibonacci
	contains "$(rows srcline preport --sort srcline --focus fibonacci)" "mixed.js:17"
	printf 'damage' | dd of=perf.data bs=1 seek=$(($(stat -c %s perf.data) - 100)) conv=notrunc status=none
	run -0 --separate-stderr preport
	contains "$stderr" "embedded symbols are damaged"
}

@test "the golden recording opens, with its embedded names" {
	golden=$PROJECT/tests/fixtures/recording-1
	pexport -i "$golden/perf.data" --strict --folded --event cpu-clock | diff "$golden/folded" -
}

@test "a killed recorder leaves a file that we and perf read" {
	need_perf
	start parts 100000
	start precord -q -e cpu-clock -p $!
	await has_samples 200
	kill -STOP $!
	kill -KILL $!
	wait $! || true
	run -0 --separate-stderr samples
	contains "$stderr" "its recorder did not finish"
	same "$(perf script -F tid | wc -l)" "$output"
	run -1 preport --strict
}

@test "a full disk is told at once, and leaves whole records" {
	need_root
	need_perf
	mkdir small
	for options in "-F 4000" "-z -F 20000"; do
		# shellcheck disable=SC2016  # for the inner shell
		run -125 unshare -m sh -c 'mount -t tmpfs -o size=16k none small &&
			precord -q -e cpu-clock $1 -o small/perf.data parts 60; status=$?; cp small/perf.data .; exit $status' - "$options"
		contains "$output" "cannot write small/perf.data: No space left on device"
		between 16000 "$(stat -c %s perf.data)" 16384 || [[ $options == -z* ]]
		same "$(perf script -F tid | wc -l)" "$(samples 2>/dev/null | sed s/null/0/)"
	done
}

@test "the previous file is kept, and a run that does not start touches nothing" {
	need_sampling
	echo first >perf.data
	run -127 precord -q ./missing
	refuses 125 "bad event" precord -e nonesuch true
	same "$(ls -A)" "$(printf '%s\n' perf.data separate-stderr-* | grep -v '\*')"
	same "$(<perf.data)" first
	run -3 precord -q sh -c 'exit 3'
	same "$(<perf.data.old)" first
	ln -s perf.data.old link
	refuses 125 "it is a symbolic link" precord -o link true
	same "$(<perf.data.old)" first
}

@test "a pipe gets nothing of the command's, and its closing ends the run" {
	need_sampling
	precord -q -o - echo hello 2>errors | preport -i - --info --strict >/dev/null
	same "$(<errors)" hello
	{ timeout 20 precord -q -o - parts 100000 2>errors || echo "status $?" >>errors; } | head -c 100 >/dev/null
	same "$(<errors)" ""
	contains "$(on_terminal precord -o - true)" "cannot write a recording to a terminal"
}

@test "SIGINT and SIGTERM finish the file, and reach the command" {
	need_sampling
	start parts 100000
	start precord -q -p $!
	await has_samples 1
	kill -INT $!
	wait $!
	preport --strict >/dev/null
	rm perf.data
	start precord -q parts 100000
	await has_samples 1
	kill -TERM $!
	wait $! || same $? 143
	preport --strict >/dev/null
}

@test "losses are counted, by the recorder and by the reader" {
	need_sampling
	# shellcheck disable=SC2016  # for the inner shell
	precord --json -m 1 -e page-faults -c 1 sh -c 'kill -STOP $PPID; faults 5000; kill -CONT $PPID' 2>summary
	holds summary '.[0] | .lost > 4000 and .lost + .samples > 5000 and .lost + .samples < 6000'
	contains "$(preport 2>&1)" "the recorder lost $(jq .lost summary) records"
}

@test "broken stacks and nameless code get advice, and sound ones none" {
	need_sampling
	need_node
	build shares -fomit-frame-pointer
	contains "$(precord --call-graph fp ./shares 100 2>&1)" "break off in shares, which seems to lack frame pointers"
	contains "$(precord node mixed.js 0.3 2>&1)" "start node with --perf-prof"
	lacks "$(precord node --perf-prof mixed.js 0.3 2>&1)" "start node"
	build parts
	lacks "$(precord --call-graph fp ./parts 10 2>&1)" "break off"
}

@test "what cannot be recorded is refused with its cause" {
	need_sampling
	refuses 125 "its mode is missing before '-k'; expected auto|fp|dwarf|lbr" precord --call-graph -k mono true
	refuses 125 "only dwarf takes a size" precord --call-graph dwarf,99999 true
	refuses 125 "use -g" precord -e cpu-clock --call-graph lbr true
	refuses 125 "cannot use -F with -c" precord -F 10 -c 10 true
	refuses 125 "nothing to record" precord -g
	refuses 125 "no such process" precord -p 4194304
	refuses 125 "bad clock 'sundial'" precord -k sundial true
	refuses 125 "cannot use --embed with a pipe" precord --embed -o - true
	refuses 125 "no counter" precord -e duration_time true
	refuses 125 "seccomp" no_perf precord true
	[[ -e /sys/bus/event_source/devices/cpu ]] ||
		refuses 125 "use -e cpu-clock, with -g" precord -e cycles:pp --freq=256 --call-graph lbr -- true
}

@test "an ordinary user is told the same of LBR as root" {
	need_root
	(($(</proc/sys/kernel/perf_event_paranoid) <= 2)) || skip "users may not sample"
	refuses 125 "cannot record callers by LBR" as_user precord -e cpu-clock --call-graph lbr -o /dev/null true
}

@test "an ordinary user with little memory to lock gets a profile" {
	need_sampling
	[[ $(</proc/sys/kernel/perf_event_paranoid) == 2 ]] || skip "perf_event_paranoid is not 2"
	(ulimit -l 0 && as_user precord -g -m 16M -o - parts 10 2>errors >perf.data)
	contains "$(<errors)" "sampling user code only: kernel.perf_event_paranoid is 2"
	contains "$(<errors)" "KiB, since no more may be locked"
	prints parts -- rows dso preport --limit 1
	refuses 125 "forbids counting whole CPUs" as_user precord -a -o /dev/null true
	refuses 125 "context switches, for --off-cpu" as_user precord --off-cpu -o /dev/null true
}

@test "a pipe holds the ids of more threads than its header has room for" {
	need_perf
	(($(ulimit -Hn) > 19000)) || skip "too few descriptors"
	start crowd 8 $((1000 / $(nproc --all) + 1)) >ready
	await has_lines ready 1
	members=$(pgrep -d, -P $!)
	start parts 100000
	precord -q -o - -p "$members,$!" --duration 0.1 >perf.data
	between 20 "$(samples --pid $! --strict)" 1000
}

@test "preport --live reports each interval, and leaves nothing on disk" {
	need_sampling
	need_node
	build parts
	start ./parts 100000
	before=$(ls -A)
	run -0 --separate-stderr preport --live --json -g -p $! --sort symbol 0.3 2
	same "$(ls -A -I 'separate-stderr*')" "$before"
	echo "$output" >rows
	holds rows 'map(select(.symbol == "sixty")) | length == 2 and all(.total_pct > 35 and .total_pct < 80 and .interval_s > 0.2)'
	preport --live --json -F 20 --sort comm 0.3 2 -- parts 100000 >rows
	holds rows 'length == 2'
	preport --live --json 0.5 -- node --perf-basic-prof mixed.js 1 >rows
	holds rows 'any(.symbol | test("fibonacci"))'
	rm "/tmp/perf-$(jq -rs 'map(.dso | capture("tid (?<pid>.*)").pid)[0]' rows).map"
	refuses 2 "it is for --live" preport -p $!
	refuses 2 "cannot use -i while sampling" preport --live -i perf.data
}

@test "preport --live redraws a terminal in place, takes keys, and restores it" {
	need_sampling
	screen() { tmux -S socket "$@"; }
	shows() { screen capture-pane -p | grep -q -- "$1"; }
	start parts 100000
	screen new-session -d -x 90 -y 12 "preport --live --sort comm -p $! 0.1; echo status \$?; sleep 20"
	started+=("$(screen display -p '#{pid}')")
	await shows "the last 0.. s, 0 lost"
	await shows "100.00  parts"
	screen send-keys a
	await shows "all of"
	screen send-keys q
	await shows "status 0"
	shows "100.00  parts"
}
