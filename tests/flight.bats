# sysrec --profile and --waits, on real workloads.
# shellcheck source=tests/profiles.bash
. "$BATS_TEST_DIRNAME/profiles.bash"

now() { date +@%s.%N; }
helper() { pgrep -P "$recorder" -x "$1"; }
has_intervals() { (($(rows file,samples sysrec --info 2>/dev/null | awk -F, -v part="$1" '$1 ~ part { n += $2 } END { print n + 0 }') >= $2)); }

begin_recording() {
	start sysrec "$@" 2>messages
	recorder=$!
	await has_intervals system 1
}

@test "workloads that took turns and were deleted show in their own ranges alone" {
	need_probe
	printf '%s\n' '#include <time.h>' '__attribute__((noinline)) void churn(void) { for (volatile int i = 0; i < 999999; i++); }' \
		'int main(void) { while (clock() < 3000000) churn(); }' >native.c
	gcc -O2 -fomit-frame-pointer -o native native.c
	printf '%s\n' 'import time' 'def simmer():' '    while time.process_time() < 2: sum(range(9999))' 'simmer()' >script.py
	begin_recording --profile=49 --waits 0.25
	pause() { sleep 0.8 && now && sleep 0.5; }
	first=$(pause) && ./native
	second=$(pause) && /usr/bin/python3 script.py
	third=$(pause) && flock lock sh -c 'flock -w 1.5 lock true || true' && sleep 0.7
	kill -INT "$recorder" && wait "$recorder"
	rm native script.py

	stacks=$(pexport --folded --from "$first" --to "$second")
	contains "$stacks" ";main;churn "
	lacks "$stacks" simmer
	stacks=$(pexport --folded --from "$second" --to "$third")
	contains "$stacks" ";py::simmer"
	lacks "$stacks" churn
	between 1.5e9 "$(rows period preport --archive archive --comms native --sort comm)" 4.5e9
	contains "$(rows cgroup preport --archive archive --comms native --sort cgroup)" /

	waitstat --from "$third" --summary --json -G '^flock$' --state lock >waits
	holds waits '.[0] | .call == "flock" and .threads * .interval_s > 0.7 and .threads * .interval_s < 2.5'
	same "$(waitstat --to "$third" --summary --json -G '^flock$' | grep "$PWD/lock")" ""
	same "$(rows command waitstat --archive archive --summary -p "$recorder" | sort -u)" sysrec
	refuses 2 "does not keep them" waitstat --archive archive -t
	same "$(stat -c %a archive/*.{profile,waits}.usekit | uniq)" 600
	sysrec --verify
}

@test "a profiler that is killed or hangs is started again, and the counters never miss a beat" {
	need_probe
	begin_recording --no-tasks --profile 0.1
	await has_intervals profile 2
	refuses 1 "another sysrec does so already" sysrec --profile 0.1 1
	# It cannot write what is not its owner's, or administer the machine.
	kept=$((16#$(awk '/^CapPrm/ { print $2 }' "/proc/$(helper precord)/status")))
	same $((kept & ~(1 << 2 | 1 << 19 | 1 << 34 | 7 << 38))) 0
	killed=$(helper precord) && kill -KILL "$killed"
	await grep -q "killed by a signal; the counters go on" messages
	await helper precord
	from=$(now)
	await preport --from "$from" --info
	kill -STOP "$(helper precord)"
	await grep -q "has hung" messages
	await helper precord
	sleep 0.5
	last=$(helper precord)
	kill -KILL "$recorder"
	await test ! -e "/proc/$last/fd/1"
	sysrec --verify
	lacks "$(cpustat --archive archive)" "NO SAMPLES"
}

@test "a profiler that cannot keep up lowers its rate, and its time still agrees with pstat's" {
	need_probe
	start spin 1 30000
	spinner=$!
	begin_recording --profile=500 0.25
	await has_intervals profile 10
	kill -STOP "$(helper precord)" && sleep 1 && kill -CONT "$(helper precord)"
	await grep -q "sampling less often" messages
	sleep 0.5
	range=(--from "$(now)") && sleep 4 && range+=(--to "$(now)") && sleep 0.5
	seconds=$(pstat "${range[@]}" --summary --json -p "$spinner" | jq '.cpu_pct * .interval_s / 100')
	between 0.75 "$(rows period preport "${range[@]}" --pid "$spinner" --sort pid | awk -v s="$seconds" '{ print $1 / 1e9 / s }')" 1.25
}

@test "without the right to profile, the counters are recorded and the reason is given" {
	need_root
	(($(</proc/sys/kernel/perf_event_paranoid) > 0)) || skip "anyone may sample the whole machine here"
	mkdir -m 777 open && mkdir bin && cp "$BUILD"/bin/{sysrec,precord,waitstat} bin
	chmod -R a+rX "$BATS_RUN_TMPDIR"
	run -1 as_user bin/sysrec --archive open/own --profile --waits 0.2 3
	contains "$output" perf_event_paranoid
	contains "$output" "the counters were recorded, but profiles were not"
	same "$(rows time cpustat --archive open/own | wc -l)" 2
	contains "$(waitstat --archive open/own --idle --summary)" sysrec
}

@test "a long run has the processes that lived between two samples, once, and cron's run stands by" {
	need_root
	pstat --exited 0.01 1 >/dev/null 2>why || skip "$(head -1 why)"
	cp "$BUILD/workloads/spin" brief
	begin_recording 2 2
	sysrec --stand-by
	sh -c 'for _ in 1 2 3 4 5; do ./brief 1 100; done; sleep 3' 3>&- &
	parent=$!
	wait "$recorder" "$parent"
	same "$(rows time cpustat --archive archive | wc -l)" 1
	pstat --archive archive --exited --json -C '^brief$' >ended
	holds ended 'length == 5 and (map(.cpu_pct * .interval_s) | add) > 10'
	pstat --archive archive --by ppid --json --columns +ppid >families
	holds families "(map(select(.ppid == $parent) | .cpu_pct) | add) < $(jq -s 'map(.cpu_pct) | add' ended) * 1.2 + 1"
	sysrec --stand-by
	same "$(rows time cpustat --archive archive | wc -l)" 2
}

@test "options that need an interval say so" {
	refuses 2 "without an interval" sysrec --profile
	refuses 2 "without an interval" sysrec --waits
	refuses 2 "bad --profile '0'" sysrec --profile=0 1
	refuses 2 "with --sysroot" sysrec --profile --sysroot / 1
}
