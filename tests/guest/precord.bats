# precord on a PMU, and on a stock kernel.
# shellcheck source=tests/guest/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "cycles are the default on a PMU, one sample to a period, and arm64's stack dumps unwind" {
	guest arm64 <<-'EOF'
		precord -c 1000000 loop 100000000 2>told
		precord -q -e cycles:u --call-graph dwarf -c 200000 --embed -o dumps.data shares 20
		precord --call-graph lbr true 2>lbr || true
	EOF
	contains "$(<told)" "samples of cycles,"
	preport --json --sort comm >cycles
	holds cycles '.[0] | .comm == "loop" and .samples >= 398 and .samples <= 410'
	# Read here, where none of the guest's files are.
	preport -i dumps.data --json --sort symbol >dumps
	holds dumps 'INDEX(.symbol) | (.heavy.total_pct - 75 | fabs) < 3 and (.light.total_pct - 25 | fabs) < 3 and .main.total_pct > 97'
	pannotate -i dumps.data --json grind >code
	holds code 'any(.instruction | test("^b.ne")) and (map(select(.loop_depth == 1) | .self_pct) | add) > 99'
	contains "$(<lbr)" "use -g"
}

@test "a cgroup is sampled alone, the kernel's code is read, and a user gets what perf_event_paranoid allows" {
	guest amd64 2 <<-'EOF'
		echo +pids >/sys/fs/cgroup/cgroup.subtree_control
		mkdir /sys/fs/cgroup/job
		sh -c 'echo 0 >/sys/fs/cgroup/job/cgroup.procs; exec parts 100000' &
		shares 1000000 &
		sleep 1
		precord -q -F 200 -G job --duration 0.5
		preport --json --sort comm >cgroup
		killall parts shares
		precord -q -F 500 -e cpu-clock:k dd if=/dev/zero of=/dev/null bs=1M count=300
		pannotate --json >kernel
		as_user precord -o /dev/null true 2>denied || true
		echo 2 >/proc/sys/kernel/perf_event_paranoid
		echo 16 >/proc/sys/kernel/perf_event_mlock_kb
		as_user sh -c 'ulimit -l 16; precord -F 200 -g -o user.data parts 20' 2>told
		preport -i user.data --json --sort comm >user
		rm ./*.data
	EOF
	holds kernel '.[0].dso == "[kernel.kallsyms]" and (map(.self_pct) | add | round) == 100 and any(.instruction | test("^(ret|jmp)"))'
	holds cgroup 'map(.comm) == ["parts"]'
	contains "$(<denied)" "kernel.perf_event_paranoid is 3"
	contains "$(<told)" "samples of cpu-clock:u"
	holds user '.[0] | .comm == "parts" and .samples > 10'
}

@test "arm64's stacks are unwound while recording: in a thread, a handler, the vDSO, and deep" {
	guest arm64 <<-'EOF'
		for mode in plain thread signal clock deep; do
			precord -g -e cpu-clock --json --embed -o $mode.data split 300 $mode 100 2>$mode.json
		done
	EOF
	for mode in plain thread signal clock deep; do
		# The far end of a deep stack comes from the probe.
		[[ $mode != deep ]] || kernel_is_from 5.18 || continue
		holds $mode.json '.[0].whole_pct >= 97'
		cp $mode.data perf.data
		case $mode in
		thread) path='^split;[^;[]+;[^;]+;' ;;
		signal) path='^split;_start;.*;main;interrupted;[^;]+;handler;' ;;
		deep) path='^split;_start;.*;main;deep;' ;;
		*) path='^split;_start;.*;main;' ;;
		esac
		splits "${path}both;" "heavy;" "light;" "burn;"
	done
}

@test "a stock kernel takes the probe, which walks Python's frames" {
	need_kernel 5.17
	python=$(realpath /usr/bin/python3) || skip "no python3"
	cp "$PROJECT/tests/python/split.py" .
	CARRY="$python /usr/lib/${python##*/} $PWD/split.py" guest amd64 2 <<-EOF
		precord -g -F 100 --embed $python -S $PWD/split.py threads 1000 2>told
		precord -g -F 100 --json -o /dev/null split 300 deep 100 2>deep
	EOF
	between 90 "$(share_of ';py::Thread.run;py::(heavy|light);py::burn;' 'py::burn')" 100
	holds deep '.[0].whole_pct > 80'
}
