# Kernel functions and breakpoints, in one boot. `calls N T` calls getppid N times in each of T + 1
# threads, and `poke W R` writes a known address W times and reads it R times.
# shellcheck source=tests/guest/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	guest amd64 2 <<-'EOF'
		call=__do_sys_getppid tracing=/sys/kernel/tracing
		defined() { cat $tracing/kprobe_events $tracing/uprobe_events; }
		# await COMMAND: for at most 20 seconds.
		await() { for _ in $(seq 400); do eval "$1" && return; sleep 0.05; done; }

		echo "p:usekit_4000000/p1_0 $call" >$tracing/kprobe_events # as if of a run that is long dead
		pcount --json -o counted -e kprobe:$call,kretprobe:$call,kprobe:do_int3 calls 100 2
		# Many functions are called type_show, and one of them writes that file.
		pcount --json -o everywhere -a -e kprobe:$call,kretprobe:$call,kprobe:type_show \
			sh -c 'cat /sys/bus/event_source/devices/kprobe/type; calls 100 2'
		precord -q -e kprobe:$call,kretprobe:$call -o probes.data calls 10 2
		defined >left
		as_user pcount --json -o denied -e kprobe:$call true

		for tool in pcount precord; do
			setsid $tool -o /dev/null -e kretprobe:$call,uprobe:calls:tick sh -c "touch /tmp/$tool; exec sleep 60" &
			await "test -e /tmp/$tool"
			defined >$tool.running
			kill -KILL -$!
			await '! defined | grep -q . && ! pidof usekit-sweeper >/dev/null'
			{ defined; pidof usekit-sweeper || true; } >$tool.killed
		done

		echo 0 >/proc/sys/kernel/randomize_va_space
		pcount --json -o watched -e "mem:0x10000000/8:w,mem:$(poke):x" sh -c 'poke 30 20; poke 5 0'
		precord -q -e mem:0x10000000:rw:u --embed -o watched.data poke 30 20
		pcount --json -o refused -e mem:0x1001/4,mem:0x1000,mem:0x1008,mem:0x1010,mem:0x1018,mem:0x1020 true

		umount $tracing
		pcount --json -o heirless -e kprobe:$call calls 100 2
	EOF
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
	started=()
}

@test "a kernel function's calls and returns are counted in every thread, and on every CPU" {
	holds counted '.[:2] | map([.count, .reason]) == [[300, null], [300, null]]'
	# The shell asks for its parent once.
	holds everywhere 'map(.count)[:2] == [301, 301]'
	! kernel_is_from 6.1 || holds everywhere '.[2].count == 1'
	holds heirless '.[0] | .count == 100 and (.reason | test("not included.*tracefs"))'
}

@test "each call and return is a sample" {
	preport -i probes.data --json --sort comm >samples
	holds samples 'map([.event, .comm, .samples]) | sort
		== [["kprobe:__do_sys_getppid", "calls", 30], ["kretprobe:__do_sys_getppid", "calls", 30]]'
}

@test "no probe is left, even after SIGKILL to the whole group" {
	same "$(<left)" ""
	for tool in pcount precord; do
		same "$(grep -c :usekit_ $tool.running)" 2
		same "$(<$tool.killed)" ""
	done
}

@test "breakpoints count and sample writes, reads and execution" {
	holds watched 'map(.count) == [35, 35]'
	preport -i watched.data --json --sort symbol >samples
	holds samples 'map([.symbol, .samples]) == [["store", 30], ["load", 20]]'
}

@test "a probe or a breakpoint that is refused has its cause and remedy" {
	holds counted '.[2] | .status == "not_counted" and (.reason | test("allows no probe.*calls it"))'
	holds denied '.[0] | .status == "not_counted" and (.reason | test("kprobes need privilege; run as root"))'
	holds refused '(.[0].reason | test("multiple of the length")) and (.[1:5] | all(.count == 0))
		and (.[5].reason | test("debug registers are all taken"))'
}
