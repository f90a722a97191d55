# Troubles that need limits, a slow disk or a quiet machine.
# shellcheck source=tests/guest/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# found FILE RESOURCE VERDICT CULPRIT
found() {
	holds "$1" "any(.resource == \"$2\" and .verdict == \"$3\" and (.culprits | test(\"$4\")))"
}

@test "a quiet guest has no finding; a hot thread, saturation and throttling each have theirs" {
	guest amd64 2 <<-'EOF'
		during() {
			name=$1
			shift
			"$@" &
			sleep 1
			usestat --json 2 1 >"$name"
			[ "$name" != throttled ] || cgstat --json slow 2 1 >cgroups
			kill $!
			wait $! || true
		}
		sleep 1
		usestat --check 2 >quiet
		during hot spin 1 600000
		during saturated spin 6 600000
		echo +cpu >/sys/fs/cgroup/cgroup.subtree_control
		mkdir /sys/fs/cgroup/slow
		echo 20000 100000 >/sys/fs/cgroup/slow/cpu.max
		during throttled sh -c 'echo $$ >/sys/fs/cgroup/slow/cgroup.procs; exec spin 1 600000'
	EOF
	contains "$(<quiet)" "USE OK - Nothing is busy, saturated or failing. | "
	holds hot 'any(.resource == "cpu" and .name != "all" and .verdict == "busy" and (.culprits | test("spin")))'
	found saturated cpu saturated spin
	found throttled cgroup saturated spin
	holds throttled '.[0].verdict == "ok"'
	holds cgroups '.[0] | .quota_pct == 20 and (.cpu_pct - 20 | fabs) < 6 and .throttled_pct > 80 and .cpu_pressure_pct > 50'
}

@test "an OOM kill and a saturated disk are found, with their culprits" {
	SLOW_DISK=1 guest amd64 2 <<-'EOF'
		echo +memory +io >/sys/fs/cgroup/cgroup.subtree_control
		mkdir /sys/fs/cgroup/small
		echo 16M >/sys/fs/cgroup/small/memory.max
		usestat --json 0.5 >memory &
		watcher=$!
		until [ -s memory ]; do sleep 0.2; done
		sh -c 'echo $$ >/sys/fs/cgroup/small/cgroup.procs; exec dd if=/dev/zero of=/dev/null bs=64M count=1' || true
		sleep 1.5
		kill $watcher

		sysctl -w kernel.task_delayacct=1 || true # always on before Linux 5.14
		until [ -b /dev/nvme0n1 ]; do sleep 0.2; done
		for reader in 1 2 3 4; do
			dd if=/dev/nvme0n1 of=/dev/null bs=4k iflag=direct &
		done
		sleep 1
		usestat --json 2 1 >disk
		diskstat --json nvme0n1 2 1 >requests
		pstat --delays --by command -C '^dd$' --json 2 1 >delays
	EOF
	found memory memory errors "victim was dd"
	holds memory 'any(.name == "/small" and .verdict == "errors" and .errors == 1)'
	found disk disk saturated "dd .4 processes"
	holds requests '.[0] | (.reads_per_s - 100 | fabs) < 15 and .read_size_kib == 4 and (.queue_length - 4 | fabs) < 0.7'
	holds delays '.[0] | .processes == 4 and (.io_delay_pct - 400 | fabs) < 70 and .swap_delay_pct == 0'
}

@test "the victim has its name when the kernel kills the task that asked for memory" {
	guest amd64 2 <<-'EOF'
		sysctl -w vm.oom_kill_allocating_task=1 vm.overcommit_memory=1
		mkdir /full && mount -t tmpfs -o size=1g none /full
		fallocate -l $(($(awk '/^MemAvailable/ { print $2 }' /proc/meminfo) - 65536))k /full/file
		sysrec --archive /tmp/archive
		dd if=/dev/zero of=/dev/null bs=400M count=1 || true
		rm /full/file
		sysrec --archive /tmp/archive
		dmesg | grep Killed >logged
		usestat --json --archive /tmp/archive >memory
	EOF
	contains "$(<logged)" "(oom_kill_allocating_task)"
	holds memory 'any(.resource == "memory" and (.culprits // "" | test("^The last victim was dd .pid")))'
}
