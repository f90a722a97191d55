# pcount on a PMU. `loop N` executes 2 N instructions and a constant, at two cycles each.
# shellcheck source=tests/guest/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "cycles and instructions are exact, and so are their ratios, their samples and arm64's probes" {
	guest arm64 <<-'EOF'
		echo 0 >/proc/sys/kernel/randomize_va_space
		for rounds in 100000000 100000001 400000000; do
			pcount --json -o $rounds -e cycles:u,instructions:u loop $rounds
		done
		pcount -o text -e cycles,instructions loop 100000000
		pcount --json -o spelled -e 'r8:u,inst_retired:u,cpu/event=0x08/u,instructions:u' loop 1000000
		pcount --json -o sets -M ipc --topdown loop 1000000

		# Intel's group, which is read at once, with cycles for two of its events and instructions for three.
		at=/tmp/sys/bus/event_source/devices/cpu
		mkdir -p $at/events
		cat /sys/bus/event_source/devices/armv8*/type >$at/type
		for alias in slots topdown-be-bound; do echo config=0x11 >$at/events/$alias; done
		for alias in retiring bad-spec fe-bound; do echo config=0x08 >$at/events/topdown-$alias; done
		pcount --json -o slots -v --sysroot /tmp --topdown sh -c 'loop 10000000; loop 10000000'

		# For instructions, QEMU gives no more than one overflow to a tick, which is two million.
		precord -q -c 5000000 -e instructions:u -o overflow.data loop 52000000
		pcount --json -o probed -e kprobe:__arm64_sys_getppid,mem:0x10000000/8:r sh -c 'calls 10 2; poke 30 20'
	EOF
	cat 100000000 100000001 400000000 >all
	holds all '.[3].count - .[1].count == 2 and .[5].count - .[1].count == 600000000'
	holds all '.[4] | .event == "cycles:u" and (.count / 1600000000 - 1 | fabs) < 0.001'
	holds all '.[5] | .metric == 0.5 and .metric2 == 2 and .running_pct == 100'
	holds spelled 'length == 4 and (map(.count) | unique | length == 1)'
	contains "$(<text)" "0.50  insn per cycle"
	holds sets 'INDEX(.event) | (.ipc.count - 0.5 | fabs) < 0.001
		and (.retiring | .status == "not_supported" and (.reason | test("no events.*slots")))'
	holds slots 'INDEX(.event) | (.retiring.count - 20 | fabs) < 0.1 and (.backend_bound.count - 40 | fabs) < 0.1
		and .["topdown-retiring"].count > 4e7'
	preport -i overflow.data --json --sort comm >overflow
	holds overflow 'map([.event, .comm, .samples]) == [["instructions:u", "loop", 20]]'
	# The shell asks for its parent once.
	holds probed 'map(.count) == [31, 20]'
}

@test "twelve events take turns on six counters, and scale to within 1%" {
	guest arm64 <<-'EOF'
		pcount --json -o out -e $(yes instructions:u | head -12 | paste -sd,) loop 500000000
	EOF
	holds out 'length == 12 and all((.count / 1e9 - 1 | fabs) < 0.01 and (.running_pct - 50 | fabs) < 5)'
}

@test "a group that is too large, and an event that the PMU lacks, are explained" {
	guest arm64 <<-'EOF'
		pcount --json -o group -e "{$(yes instructions | head -8 | paste -sd,)},cycles" loop 1000
		pcount --json -o default loop 1000000
		pcount --list --json >list
	EOF
	holds group '.[:8] | all(.status == "not_counted" and (.reason | test("only 6 of its 8.*split")))'
	holds group '.[8].status == "counted"'
	holds default 'INDEX(.event) | .cycles.metric_unit == "GHz" and (.cycles.metric - 1 | fabs) < 0.02
		and (.["branch-misses"] | .status == "not_supported" and .metric == null)'
	holds list 'INDEX(.event) | .cycles.status == "countable" and .["LLC-loads"].status == "not_supported"'
}

@test "an ordinary user gets the outcome and the remedy of each perf_event_paranoid" {
	guest arm64 <<-'EOF'
		for level in 1 2 3; do
			echo $level >/proc/sys/kernel/perf_event_paranoid
			as_user pcount --json -o own$level -e instructions loop 1000000
			as_user pcount -a -e cycles true 2>all$level || echo "status $?" >>all$level
		done
	EOF
	holds own1 '.[0] | .event == "instructions" and .reason == null and .count > 2200000'
	holds own2 '.[0] | .event == "instructions:u" and .count > 2000000 and .count < 2200000
		and (.reason | test("paranoid is 2.*CAP_PERFMON.*paranoid=1"))'
	holds own3 '.[0] | .status == "not_counted" and (.reason | test("paranoid is 3.*paranoid=2"))'
	holds own3 'any(.event == "page-faults" and .count > 0 and (.reason | test("getrusage")))'
	for level in 1 2 3; do
		contains "$(<all$level)" "paranoid is $level, which forbids counting whole CPUs"
		contains "$(<all$level)" $'paranoid=0\nstatus 125'
	done
}

@test "--compare finds a change of 2% in instructions, and none where there is none" {
	guest arm64 <<-'EOF'
		echo 0 >/proc/sys/kernel/randomize_va_space
		pcount --json -o out -r 8 -e instructions:u --compare 'loop 10000000' 'loop 10200000' 'loop 10000000'
	EOF
	holds out 'map(select(.event == "instructions:u"))
		| .[1].verdict == "higher" and (.[1].change_pct - 2 | fabs) < 0.03 and .[2].verdict == "no clear difference"'
}

@test "a set-user-ID program, which the kernel does not count, gives no false figure" {
	guest arm64 <<-'EOF'
		echo 1 >/proc/sys/kernel/perf_event_paranoid
		chmod u+s /bin/loop
		as_user pcount --json -o out -e instructions,task-clock loop 100000000
	EOF
	holds out '.[0].status == "not_counted" and (.[1].count - 400 | fabs) < 20 and all(.reason | test("set-user-ID"))'
}
