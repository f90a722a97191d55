# The probe on Debian's own kernel, and the waits that need limits or swap.
# shellcheck source=tests/guest/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# leads FILE FILTER: it is true of the row with the most time.
leads() {
	holds "$1" "max_by(.threads) | $2"
}

@test "waitstat names mutexes, peers, throttling, swapping and mmap_lock on a stock kernel" {
	need_kernel 5.19
	SLOW_DISK=1 guest amd64 2 <<-'EOF'
		during() {
			name=$1
			shift
			"$@" >/dev/null &
			sleep 1
			waitstat --backend bpf --json -p $! 1 1 >"$name"
			[ "$name" != mmap ] || waitstat --state kernel-lock --json -p $! 2 1 >locks
			[ "$name" != mutex ] || waitstat --stacks --json -p $! 1 1 >stacks
			kill $!
			wait $! || true
		}
		inside() {
			echo 0 >"/sys/fs/cgroup/$1/cgroup.procs"
			shift
			exec "$@"
		}
		during mutex waits mutex 4
		during client waits client
		during mmap waits mmap 6
		mkswap /dev/nvme0n1 >/dev/null
		swapon /dev/nvme0n1
		echo +cpu +memory >/sys/fs/cgroup/cgroup.subtree_control
		mkdir /sys/fs/cgroup/slow /sys/fs/cgroup/small
		echo 5000 25000 >/sys/fs/cgroup/slow/cpu.max
		# Under memory.max, Linux 6.12 kills the workload before the slow disk has taken its pages.
		echo 8M >/sys/fs/cgroup/small/memory.high
		during throttled inside slow parts 600000
		during swapping inside small waits memory 12
	EOF
	leads mutex '.state == "lock" and .object == "turnstile" and .waker == "waits" and (.threads - 3 | fabs) < 0.3'
	holds mutex 'map(.threads) | add - 4 | fabs < 0.04'
	leads stacks '.state == "lock" and (.stack | contains("take_turns"))'
	leads client '.state == "network" and (.object | startswith("127.0.0.1:")) and .waker == "server"'
	holds mmap 'all(.state | test("^runn|kernel-lock")) and all(.object == null or .object == "mmap_lock")'
	# Five of six wait, unless the host keeps some from asking.
	leads locks '.object == "mmap_lock" and .kind == "rwsem:write" and .call == "mprotect" and .waits > 10
		and .caller == "do_mprotect_pkey" and .threads > 1 and .threads < 5.25'
	leads throttled '.state == "runnable" and (.threads - 0.8 | fabs) < 0.06'
	holds swapping 'map(select(.state | startswith("runn") | not)) | max_by(.threads) | .state == "memory" and .call == "fault"'
}

@test "a stranger that gets the pid of a child that has ended is not sampled as a child" {
	guest amd64 <<-'EOF'
		sh -c 'waits mutex 1 >/dev/null & echo $! >child; wait; exec sleep 100' &
		parent=$!
		until [ -s child ]; do sleep 0.1; done
		read -r child <child
		waitstat --backend proc --json -p $parent --with-children 0.5 >rows &
		watcher=$!
		until grep -q '"command":"waits"' rows; do sleep 0.1; done
		kill "$child"
		until [ "$(grep -c '"command":"sleep"' rows)" -ge 3 ]; do sleep 0.1; done
		echo $((child - 1)) >/proc/sys/kernel/ns_last_pid
		parts 600000 &
		echo $! >stranger
		sleep 2
		kill $watcher
		wait $watcher || true
	EOF
	same "$(<stranger)" "$(<child)"
	holds rows 'any(.command == "waits") and all(.command != "parts")'
}

@test "waitstat reads the calls of arm64" {
	need_kernel 5.18
	guest arm64 <<-'EOF'
		waits mutex 4 >/dev/null &
		sleep 0.2
		waitstat --backend bpf --stacks --json -p $! 0.2 1 >mutex
	EOF
	leads mutex '.call == "futex" and .object == "turnstile" and .kind == "mutex" and (.stack | contains("take_turns"))'
}
