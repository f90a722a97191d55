# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

setup_file() {
	[[ $(pcount -o - --csv -e page-faults --columns reason true) != *getrusage* ]] ||
		skip "this user may not open any event here"
}

# count EVENT COMMAND...
count() {
	pcount -o - --csv --no-header --columns count -e "$@" | head -1
}

no_pmu() {
	[[ $(pcount -o - --csv -e cycles true) == *"no PMU"* ]] || skip "this machine has a PMU"
}

@test "it counts the whole process tree" {
	base=$(count page-faults sh -c 'faults 0; faults 0 & wait')
	between 6950 $(($(count page-faults sh -c 'faults 3000; faults 4000 & wait') - base)) 7050
	between 395 "$(count task-clock spin 2 200)" 800
}

@test "text goes to standard error, with metrics and times" {
	run -0 --separate-stderr pcount echo hello
	same "$output" hello
	contains "$stderr" "Performance counter stats for 'echo hello':"
	for part in "msec task-clock" "CPUs utilized" "/sec" "seconds time elapsed" "seconds user" "seconds sys"; do
		contains "$stderr" "$part"
	done
}

@test "-o writes a file, and --append keeps one header" {
	run -0 pcount -o out --csv -e page-faults:u true
	same "$output" ""
	pcount -o out --append --csv -e page-faults true
	same "$(cut -d, -f3,4 out | xargs)" "scope,target command,true command,true"
	refuses 125 "cannot write no/such" pcount -o no/such touch ran
	[[ ! -e ran ]]
}

@test "it exits as the command did" {
	run -3 pcount sh -c 'exit 3'
	run -139 pcount sh -c 'kill -SEGV $$'
	contains "$output" "Segmentation fault"
	run -127 pcount no-such-command
	same "$output" "pcount: cannot run no-such-command: command not found"
	touch plain
	refuses 126 "Permission denied" pcount ./plain
	refuses 125 "did you mean instructions?" pcount -e cycles,instrutions true
	refuses 125 "nothing to count" pcount
}

@test "without a PMU, events are marked, the cause is given once, and software events are shown" {
	no_pmu
	run -0 pcount -e cycles,instructions,L1-dcache-load-misses true
	same "$(grep -c '<not supported>' <<<"$output")" 3
	same "$(grep -c 'no PMU' <<<"$output")" 1
	contains "$output" page-faults
	lacks "$output" "insn per cycle"
	pcount --json -e cycles true 2>&1 |
		jq -es '.[0] | .status == "not_supported" and .count == null and .metric == null'
}

@test "machine formats on standard error hold nothing else" {
	run -139 pcount --json -e cycles sh -c 'kill -SEGV $$'
	jq -es 'length > 0' <<<"$output"
}

@test "an ordinary user's counts are labelled, and never a false zero" {
	[[ $(</proc/sys/kernel/perf_event_paranoid) == 2 ]] || skip "perf_event_paranoid is not 2"
	as_user pcount --json -e page-faults,context-switches,cpu-migrations sleep 0.01 2>out
	jq -es '.[0].event == "page-faults:u" and (.[0].reason | test("paranoid is 2"))
		and .[1].count > 0 and (.[1].reason | test("getrusage"))
		and .[2].status == "not_counted"' out
}

@test "--fail-above finds an event that fell back to user mode, however it was named" {
	[[ $(</proc/sys/kernel/perf_event_paranoid) == 2 ]] || skip "perf_event_paranoid is not 2"
	for event in page-faults software/config=2/ page-faults:G; do
		run -1 as_user pcount --compare -r 8 --warmup 0 -e $event --fail-above $event=50% 'faults 10' 'faults 2000'
		contains "$output" "regression: 'faults 2000' has"
	done
}

@test "a seccomp filter is named, and the kernel's accounts stand in" {
	run -0 no_perf pcount faults 2000
	contains "$output" "seccomp"
	between 2000 "$(awk '$2 == "page-faults" { print $1 }' <<<"$output")" 2500
}

@test "the command inherits none of our descriptors or signal settings" {
	look='ls /proc/self/fd; grep -E "^Sig(Blk|Ign)" /proc/self/status'
	same "$(pcount -o out sh -c "$look")" "$(sh -c "$look")"
	same "$(trap '' PIPE INT && pcount -o out sh -c "$look")" "$(trap '' PIPE INT && sh -c "$look")"
}

@test "SIGTERM reaches the command, and there is still a report" {
	start pcount -o out sh -c 'echo >up; exec sleep 60'
	await test -e up
	kill $!
	wait $! || code=$?
	same "$code" 143
	contains "$(<out)" task-clock
}

@test "the command gets the limit on descriptors that we inherited" {
	same "$(ulimit -Sn 200 && pcount -o out sh -c 'ulimit -Sn')" 200
}

@test "Ctrl-C on a terminal reaches the command once, and there is still a report" {
	echo 'trap "echo INT >>got" INT; echo >up; sleep 60; sleep 0.2; exit 7' >job
	{ await test -e up && sleep 0.2 && printf '\003' && await test -s out; } |
		SHELL=/bin/sh script -qec "exec pcount -o out sh job" /dev/null || code=$?
	same "$code $(<got)" "7 INT"
	contains "$(<out)" task-clock
}

@test "CAP_PERFMON on the binary is used, then dropped, and the command never has it" {
	need_root
	[[ $(</proc/sys/kernel/perf_event_paranoid) == 2 && $BUILD != */sanitized ]] ||
		skip "needs perf_event_paranoid 2, and a build without LeakSanitizer"
	capable=$(dirname "$(command -v pcount)")/capable
	cp "$(command -v pcount)" "$capable"
	setcap cap_perfmon+p "$capable" || skip "this file system has no capabilities"
	# shellcheck disable=SC2016  # for the inner shell
	as_user "$capable" -a --json -e context-switches \
		sh -c 'grep -h "^Cap[PE]" /proc/self/status /proc/$PPID/status' >held 2>out
	rm "$capable"
	holds out '.[0] | .event == "context-switches" and .status == "counted" and .reason == null'
	same "$(cut -f2 held | uniq -c | xargs)" "4 0000000000000000"
}

@test "page faults equal perf's" {
	perf stat -x, -o theirs -e page-faults faults 5000 || skip "perf does not work here"
	between -10 $(($(count page-faults faults 5000) - $(grep -o '^[0-9]\+' theirs))) 10
}

@test "-p includes threads that start later, and ends with the process" {
	start spin 2 150 1000
	pcount -p $! -e task-clock --json -o out
	holds out '.[0] | .scope == "process" and .count > 295 and .count < 700'
	start spin 2 150 1000
	pcount -p $! --no-inherit -e task-clock --json -o out
	holds out '.[0].count < 50'
}

@test "--per-thread and -t tell threads apart" {
	start spin 2 60000
	pid=$!
	named() { [[ $(cat "/proc/$pid"/task/*/comm | grep -c spinner) == 2 ]]; }
	await named
	pcount -p $pid --per-thread -e task-clock --json -o out sleep 0.3
	holds out 'length == 3 and .[0].count < 10 and (.[1:] | all(.count > 10 and (.target | test("^spinner-"))))'
	pcount -t $pid -e task-clock --json -o out sleep 0.1
	holds out '.[0] | .scope == "thread" and .count < 10'
	refuses 125 "no such process" pcount -p 4194303
}

@test "-a, -C and their breakdowns cover every CPU once" {
	need_root
	cpus=$(grep -c '^cpu[0-9]' /proc/stat)
	for breakdown in -a -aA '-a --per-core' '-a --per-socket'; do
		# shellcheck disable=SC2086  # one option or two
		pcount $breakdown -e cpu-clock --json -o out sleep 0.3
		holds out "(map(.metric) | add / $cpus - 1 | fabs) < 0.2"
	done
	pcount -C "$(first_cpu)" -A -e cpu-clock --json -o out sleep 0.1
	holds out "map(.target) == [\"$(first_cpu)\"]"
	refuses 125 "CPU 60000" pcount -C 60000 true
	refuses 125 "no-such-group" pcount -G no-such-group true
	refuses 125 "add -a, -C or -G" pcount -A true
}

@test "the intervals of -I add up to the whole, and -D leaves out the start" {
	pcount -I 50 -e task-clock --json -o out spin 1 300
	holds out 'length >= 3 and (map(.count) | add | . > 295 and . < 600)'
	between 0 "$(count page-faults -D 1s sh -c 'faults 3000; sleep 1.2')" 500
	refuses 125 "milliseconds" pcount -I 1 true
}

@test "-r gives the mean and deviation of runs that differ as arranged" {
	echo 0 >n
	# shellcheck disable=SC2016  # for the inner shell
	pcount -r 3 -e page-faults --json -o out sh -c 'read n <n; echo $((n + 10000)) >n; faults $((n + 10000))'
	holds out '.[0] | .count > 20000 and .count < 20600 and (.stddev_pct * .count / 100 - 10000 | fabs) < 50'
}

@test "-x has perf's fields in perf's order" {
	shape() { grep -v '^\(#\|$\)' "$1" | head -1 | sed -E 's/ *[0-9.]+/N/g; s/,[KM]?\/sec/,RATE/'; }
	for options in "" "-r 2" "-I 1000"; do
		# shellcheck disable=SC2086  # several words
		perf stat -x, -o theirs $options -e task-clock sleep 0.01 || skip "perf does not work here"
		# shellcheck disable=SC2086
		pcount -x, -o ours $options -e task-clock sleep 0.01
		same "$(shape ours)" "$(shape theirs | sed 's/:u,/,/')"
	done
}

@test "CSV has the same columns whatever the options" {
	header() { pcount --csv -o - "$@" | head -1; }
	for other in "$(header -r 2 true)" "$(header -I 100 true)" "$(header --rusage -dd true)" \
		"$(header -r 3 --compare true true)"; do
		same "$other" "$(header true)"
	done
}

@test "--rusage has time's figures, and the wait for a CPU" {
	pcount --rusage --json -o out faults 5000
	holds out "INDEX(.event) | (.peak_memory.count / $(env time -f %M faults 5000 2>&1) - 1 | fabs) < 0.3
		and .minor_faults.count > 5000 and .minor_faults.count < 6000"
	pcount --rusage --json -o out taskset -c "$(first_cpu)" spin 3 200 0 300
	holds out 'INDEX(.event) | .cpu_wait_time.count > 1e9 and .cpu_wait_time.count < 3 * .duration_time.count'
}

@test "--compare tells a real change from none, and refuses a command that fails" {
	pcount --compare -e page-faults --json -o out 'faults 2000' 'faults 6000' 'faults 2000'
	holds out 'map(select(.event | test("^page-faults"))) | (.[1].count - .[0].count - 4000 | fabs) < 20
		and .[1].verdict == "higher" and .[1].change_low_pct > 100 and (.[2].change_pct | fabs) < 1'
	contains "$(on_terminal pcount -r 3 --compare true true)" "round 3 of 3"
	refuses 1 "'false' failed with status 1" pcount --compare true false
	refuses 125 "two commands" pcount --compare true
}

@test "a count that is not what was asked for says so" {
	contains "$(pcount -e task-clock:u true 2>&1)" "every mode"
	contains "$(pcount -i -e user_time true 2>&1)" "whole life"
	contains "$(no_perf pcount -x, -e page-faults true 2>&1)" ",,from getrusage"
	pcount --json -o out -r 4 -e page-faults --compare 'faults 1' 'command faults 1000'
	holds out 'map(select(.verdict)) | length > 0 and all(.verdict == "too few runs" and (.change_low_pct // 0) >= -100)'
	refuses 125 "a name is missing" pcount -G '' true
	start sleep 0.3
	contains "$(pcount -p $! -r 50 -e task-clock sleep 1 2>&1)" "(1 runs"
}

@test "--fail-above fails on a clear regression past its limit, and only then" {
	gate() { pcount --compare -r 8 --warmup 0 "$@"; }
	run -1 gate --fail-above 50% 'sleep 0.01' 'sleep 0.15'
	contains "$output" "regression: 'sleep 0.15' has"
	run -0 gate --fail-above 50% 'sleep 0.15' 'sleep 0.01'
	run -0 gate --fail-above 100 'sleep 0.1' 'sleep 0.12'
	run -0 gate --fail-above peak_memory=50% 'sleep 0.01' 'sleep 0.05'
	run -125 gate --fail-above nothing=5 true true
	contains "$output" "nothing was not counted"
	refuses 125 "without --compare" pcount --fail-above 5 true
	refuses 125 "under 5 runs" pcount --compare -r 4 --fail-above 5 true true
}
