# Waits for a CPU, from both back ends.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

need_bpf() {
	need_library bpf
	need_root
	schedlat --backend bpf -- true >/dev/null 2>why && return
	grep -qE 'CAP_BPF|forbids|/sys/kernel/btf' why || same "$(<why)" "a program that loads"
	skip "$(head -1 why)"
}

need_real_time() {
	chrt -f 1 true 2>/dev/null || skip "needs a real-time priority"
	(($(nproc) > 1)) || skip "needs two CPUs"
}

pinned() {
	taskset -c "$(first_cpu)" "$@"
}

# A real-time task named "hog" takes the CPU of a spinner for so many milliseconds.
hold_off() {
	cp "$(command -v spin)" hog
	chrt -f 1 taskset -c "$(first_cpu)" ./hog 1 "$1"
}

@test "three spinners on one CPU each wait about twice as long as they run" {
	need_library bpf
	cpu=$(first_cpu)
	as_user schedlat --json -- taskset -c "$cpu" spin 3 400 0 300 >proc 2>notice
	holds proc 'map(select(.command == "spinner")) | length == 3 and all(.backend == "proc" and .p99_ms == null
		and .max_ms == null and (.runtime_ms - 400 | fabs) < 20 and .wait_ms > 1.8 * .runtime_ms)'
	same "$(grep -c 'no percentiles or maxima.*CAP_BPF' notice) $(wc -l <notice)" "1 1"
	need_bpf
	schedlat --json -- taskset -c "$cpu" spin 3 400 >bpf
	holds bpf 'map(select(.command == "spinner")) | length == 3 and all(.backend == "bpf"
		and (.runtime_ms - 400 | fabs) < 20 and .wait_ms > 1.8 * .runtime_ms
		and .wait_ms + .runtime_ms < .interval_s * 1010 and .p50_ms <= .p99_ms and .p99_ms <= .max_ms)'
}

@test "threads that sleep, spin and migrate agree with the kernel's schedstat within 2%" {
	need_bpf
	schedlat --json -o ours -- restless $(($(nproc) > 16 ? 48 : $(nproc) * 3)) 150 >kernel
	while read -r tid run wait turns; do
		holds ours "map(select(.tid == $tid))[0] | (.runtime_ms * 1e6 / $run - 1 | fabs) < 0.02
			and (.wait_ms * 1e6 - $wait | fabs) < 0.02 * $wait + .max_ms * 1e6 * (.switches - $turns)
			and .switches - $turns >= 0 and .switches - $turns < 8"
	done <kernel
	has_lines kernel 3
}

@test "averages and maxima agree with perf sched latency over the same run" {
	need_bpf
	need_tracefs
	# perf sched record 6.1 takes sched_waking, which its own report then ignores.
	traced perf record -qa -c 1 -o trace -e sched:sched_switch,sched:sched_wakeup,sched:sched_wakeup_new \
		-e sched:sched_stat_runtime -- schedlat --json -o ours -- taskset -c "$(first_cpu)" restless 4 100 >kernel 2>told
	! grep -q 'assertion failed' told || skip "perf fails here: $(<told)"
	perf sched latency -p -i trace 2>/dev/null | tr ':|' '  ' | awk '$1 == "restless" && $3 > 100 { print $2, $7, $10 }' >theirs
	has_lines theirs 4
	while read -r tid average max; do
		holds ours "map(select(.tid == $tid))[0] | (.avg_ms / $average - 1 | fabs) < 0.05 and (.max_ms / $max - 1 | fabs) < 0.05"
	done <theirs
}

@test "percentiles are within 10% of the waits themselves, and the histogram holds every one" {
	need_bpf
	schedlat --slower 0.000001 --json -o waits -- schedlat --hist --json -o bins -- \
		schedlat --json -o rows -- taskset -c "$(first_cpu)" restless 3 150 >kernel
	while read -r tid _; do
		count=$(jq "select(.tid == $tid).switches" rows)
		# The list leaves out waits that took no time at all.
		truth=$(jq -sc "map(select(.tid == $tid).wait_ms) | [range($count - length) | 0] + sort
			| [.[length * 0.5 | ceil - 1], .[length * 0.99 | ceil - 1], .[-1]]" waits)
		holds rows "map(select(.tid == $tid))[0] | [[.p50_ms, .p99_ms, .max_ms], $truth] | transpose
			| all((.[0] - .[1] | fabs) <= 0.1 * .[1] + 0.00001)"
	done <kernel
	holds bins "(map(.waits) | add) >= $(jq -s 'map(.switches) | add' rows) and all(.from_ms < .to_ms)"
	contains "$(schedlat --hist -- true)" "100.0  #"
}

@test "a task that is held off shows that maximum, and --slower names the culprit" {
	need_bpf
	need_real_time
	start taskset -c "$(first_cpu)" spin 1 60000
	victim=$!
	export -f hold_off first_cpu
	schedlat -p "$victim" --json -o rows -- schedlat -p "$victim" --slower 100ms --json -o waits -- bash -c 'hold_off 300'
	holds rows 'map(.max_ms) | max | . > 295 and . < 450'
	holds waits "length == 1 and (.[0] | .pid == $victim and .state == \"ended\" and .holder_pid > 0
		and (.holder_command | IN(\"hog\", \"spinner\")) and .holder_pid != .pid
		and .wait_ms == $(jq -s 'map(.max_ms) | max' rows))"
	between 0 "$(($(date -d "$(jq -r .time waits)" +%s%3N) - $(date -d "$(jq -rs 'max_by(.max_ms).max_at' rows)" +%s%3N) + 1))" 2
}

@test "a task that still starves is shown with its wait so far, and no wait counts twice" {
	need_bpf
	need_real_time
	start taskset -c "$(first_cpu)" spin 1 60000
	victim=$!
	start schedlat -p "$victim" --by process --json 0.2 >rows
	watcher=$!
	await has_lines rows 1
	hold_off 800
	await has_lines rows "$(($(wc -l <rows) + 2))"
	kill "$watcher" && wait "$watcher"
	holds rows 'any(.switches == 0 and .waiting_ms > 300 and .max_ms == .waiting_ms and .p50_ms == null)
		and all((.wait_ms + .runtime_ms - .interval_s * 1000 | fabs) < 40)'
}

@test "rows can be processes, commands, CPUs or everything, sorted and limited" {
	need_bpf
	cpu=$(first_cpu)
	for backend in bpf proc; do
		watch() { schedlat --backend "$backend" --json "$@" -- taskset -c "$cpu" sh -c \
			'spin 2 100 0 300 & spin 1 300 0 300; wait' 2>/dev/null >out; }
		watch --by process --sort runtime --limit 2
		holds out 'map([.command, .tid, (.runtime_ms / 100 | round)]) == [["spin", null, 3], ["spin", null, 2]]'
		watch --by command --sort command
		holds out 'map(.command) == (map(.command) | unique) and .[-1].pid == null and (.[-1].runtime_ms / 100 | round) == 5'
		watch --by cpu
		holds out ".[0].cpu == $cpu and (.[0].runtime_ms / 100 | round) == 5"
		watch --by all
		holds out 'length == 1 and .[0].wait_ms > 300'
	done
}

@test "-p, -t and -C choose, and the run ends with the last chosen task" {
	need_bpf
	for backend in bpf proc; do
		start taskset -c "$(first_cpu)" spin 2 600
		pid=$!
		await grep -q '^Threads:.3' "/proc/$pid/status"
		tid=$(find "/proc/$pid/task" -mindepth 1 -maxdepth 1 -printf '%f\n' | grep -vx "$pid" | head -1)
		schedlat --backend "$backend" -t "$tid" --json 0.1 1 >one
		schedlat --backend "$backend" -p "$pid" -C "$(first_cpu)" --json >all 2>/dev/null
		holds one "map(.tid) == [$tid]"
		holds all "all(.pid == $pid) and length >= 2"
	done
}

@test "a command's tree is followed through a thread's exec and past orphaning" {
	as_user schedlat --json -- sh -c '(spin 1 100 0 300 &); sleep 0.8' >proc 2>/dev/null
	holds proc 'any(.command == "spinner" and .runtime_ms > 95)'
	need_bpf
	schedlat --json -- sh -c 'thread_exec 20 spin 2 50; true' >bpf
	holds bpf 'map(select(.command == "spinner")) | length == 2'
}

@test "times are right in a time namespace, and another namespace's /proc is refused" {
	need_bpf
	unshare -Tpf true || skip "needs namespaces"
	unshare -Tf --monotonic 86400 schedlat --json -- true >out
	holds out 'all([.time, .max_at] | map(.[:19] + "Z" | fromdate) | .[0] - .[1] | fabs < 5)'
	refuses 1 "PID namespace" unshare -pf schedlat --backend proc 0.1 1
}

@test "ids are those of the PID namespace" {
	need_bpf
	unshare -pf --mount-proc true || skip "needs a PID namespace"
	unshare -pf --mount-proc schedlat -a --json -- spin 1 50 >out
	holds out 'all(.pid < 20) and any(.command == "schedlat" and .pid == 1) and any(.command == "spinner" and .tid > .pid)'
}

@test "ended tasks free their room, and what does not fit is counted" {
	need_bpf
	# shellcheck disable=SC2016  # for the inner shell
	schedlat --max-threads 60 --json -- sh -c 'for i in $(seq 200); do sleep 0.01; done' >out
	holds out 'all(.missed_switches == 0) and length <= 121 and (map(.switches) | add) > 600
		and (.[-1].command | startswith("(others)"))'
	schedlat --max-threads 2 --json -- spin 6 20 >out 2>notice
	holds out '.[0].missed_switches > 0'
	schedlat --max-threads 1 --json -- sh -c 'pingpong 2000 >trip; true' >out
	holds out '.[0].missed_switches > 2000'
	contains "$(<notice)" "raise --max-threads"
}

@test "capabilities are dropped once attached, and SIGKILL leaves nothing behind" {
	need_bpf
	start schedlat --json 0.05 >out
	await has_lines out 1
	contains "$(grep CapPrm "/proc/$!/status")" "000000000"
	same "$(($(sed -n 's/CapPrm:\s*/0x/p' "/proc/$!/status") & ~(1 << 39)))" 0
	id=$(sed -n 's/^prog_id:\s*//p' "/proc/$!"/fdinfo/* | head -1)
	bpftool prog show id "$id"
	kill -KILL $!
	is_unloaded() { ! bpftool prog show id "$id" 2>/dev/null; }
	await is_unloaded
}

@test "a kernel without type information is named as the cause, and /proc stands in" {
	need_bpf
	unshare -m true || skip "needs a mount namespace"
	without_btf() { unshare -m sh -c 'mount -t tmpfs none /sys/kernel/btf && exec "$@"' sh "$@"; }
	refuses 125 "does not describe its types" without_btf schedlat --backend bpf -- true
	without_btf schedlat --json -- spin 1 20 0 200 >out 2>notice
	holds out 'length > 0 and all(.backend == "proc")'
	contains "$(<notice)" "/sys/kernel/btf/vmlinux"
}

@test "file capabilities are enough, and the command gets none of them" {
	need_bpf
	cp "$(command -v schedlat)" .
	setcap cap_bpf,cap_perfmon=p schedlat || skip "needs file capabilities"
	as_user ./schedlat --backend bpf --json -- sh -c 'grep -E "CapPrm|NoNewPrivs" /proc/self/status >&2' >out 2>status
	holds out 'length > 0'
	same "$(tr -d '\t\n' <status)" "CapPrm:0000000000000000NoNewPrivs:0"
}

@test "a command's status is ours, and refusals are named" {
	need_library bpf
	run -7 schedlat -- sh -c 'exit 7'
	run -127 schedlat -- no-such-command
	refuses 1 "no such process" schedlat -p 4194304
	refuses 1 "no such cgroup" schedlat --cgroup /nowhere
	refuses 1 "CPU 60000" schedlat -C 60000
	refuses 2 "put -- before a command" schedlat make
	refuses 2 "did you mean max_ms" schedlat --sort max_mx
	refuses 2 "--backend proc" schedlat --backend proc --hist
	refuses 1 "CAP_BPF" as_user schedlat --slower 1ms
	refuses 1 "CAP_BPF" as_user schedlat --backend bpf
}
