# The verdicts: on trees, and on troubles that need no guest.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# machine BUSY0 BUSY1 RUNNABLE: a second in which two CPUs were so many percent busy.
machine() {
	tree a 10 "cpu"{0,1}" 0 0 0 0 0 0 0 0 0 0" && devices a 1
	tree b 11 "cpu0 $1 0 0 $((100 - $1)) 0 0 0 0 0 0" "cpu1 $2 0 0 $((100 - $2)) 0 0 0 0 0 0" && devices b 2
		put a/proc/vmstat "pswpin 0" "pswpout 0" && cp {a,b}/proc/vmstat
	put b/proc/loadavg "1 1 1 $(($3 + 1))/300 1"
	series a b
}

# troubles: the rows that are not ok, as RESOURCE/NAME/VERDICT.
troubles() {
	usestat --json "${roots[@]}" "$@" | jq -r 'select(.finding) | [.resource, .name, .verdict] | join("/")' | xargs
}

# shellcheck disable=SC2120  # the arguments are optional
finding() {
	usestat --no-header --check "${roots[@]}" "$@" || true
}

need_namespaces() {
	need_root
	unshare -mn true || skip "needs namespaces"
}

@test "a healthy machine gets one line, and what was not seen is unknown" {
	machine 10 20 0
	same "$(usestat "${roots[@]}" | tail -1)" "Nothing is busy, saturated or failing. Not seen: filesystem, tasks, descriptors."
	usestat --check "${roots[@]}"
	rm b/proc/{meminfo,diskstats}
	prints memory disk filesystem tasks descriptors -- sed -n 's/,unknown$//p' <(rows resource,verdict usestat "${roots[@]}")
	run -3 usestat --check "${roots[@]}"
}

@test "busy and saturated CPUs are told apart, with their culprits" {
	machine 100 100 2
	same "$(troubles)" cpu/all/busy
	run -1 usestat --check "${roots[@]}"
	same "$(troubles --threshold cpu_runnable=1)" cpu/all/saturated
	machine 100 100 9
	put a/proc/pressure/cpu "some avg10=0 avg60=0 avg300=0 total=0"
	put b/proc/pressure/cpu "some avg10=0 avg60=0 avg300=0 total=780000"
	for pid in 11 12 13 14; do process a $pid gzip && process b $pid gzip utime=45; done
	process a 20 sshd && process b 20 sshd utime=5
	run -2 usestat --check "${roots[@]}"
	contains "$output" "USE CRITICAL - CPU saturated: 9 runnable on 2 CPUs, stalled 78% of the time. Mostly gzip (4 processes). Next: "
}

@test "saturation is judged against a cpuset or a quota" {
	machine 100 0 3
	put b/proc/self/status $'Cpus_allowed_list:\t0'
	contains "$(finding)" "CPU saturated: 3 runnable on 1 CPU"
	throttled=9 machine 25 0 3
	put b/proc/self/status ""
	put b/proc/self/cgroup "0::/app/inner"
	contains "$(finding)" "Our own cgroup /app is throttled: it used up its quota of 0.5 CPUs in 9 of 10 periods"
	prints cpu,saturated -- head -1 <(rows resource,verdict usestat "${roots[@]}")
}

@test "each resource's trouble gets its verdict, and errors come first" {
	busy_ms=990 queue_ms=8000 drops=50 overflows=5 throttled=1 machine 100 3 1
	put a/proc/vmstat "pswpin 0" "pswpout 0" "oom_kill 0"
	put b/proc/vmstat "pswpin 500" "pswpout 500" "oom_kill 0"
	put b/proc/sys/kernel/pid_max 320
	put b/proc/sys/fs/file-nr "1000 0 1000"
	same "$(troubles)" "cpu/0/busy memory/all/saturated disk/sda/saturated network/eth0/saturated network/tcp/saturated \
tasks/all/busy descriptors/all/saturated cgroup//app/busy"
	for n in 0 1; do
		dir=${roots[n]#*=}
		put "$dir/proc/interrupts" "CPU0 CPU1" "MCE: 0 $n Machine check exceptions"
		put "$dir/sys/devices/system/edac/mc/mc0/ce_count" $((n * 3))
		put "$dir/sys/devices/system/edac/mc/mc0/ue_count" 0
	done
	contains "$(finding | head -2)" "1 machine check"
	contains "$(finding | head -2)" "3 errors corrected"
}

@test "steal, hot hardware and a link's errors are found" {
	errors=2 machine 10 10 0
	sed -i 's/^cpu0 .*/cpu0 10 0 0 50 0 0 0 40 0 0/' b/proc/stat
	same "$(troubles)" "cpu/all/saturated network/eth0/errors"
	put a/sys/devices/system/cpu/cpu0/thermal_throttle/core_throttle_count 1
	put b/sys/devices/system/cpu/cpu0/thermal_throttle/core_throttle_count 5
	contains "$(finding)" "slowed down 4 times"
}

@test "a disk that completes nothing is stuck, and stalls that no disk explains are told" {
	machine 10 10 0
	put a/proc/pressure/io "some avg10=0 avg60=0 avg300=0 total=0"
	put b/proc/pressure/io "some avg10=0 avg60=0 avg300=0 total=990000"
	same "$(troubles)" disk/all/busy
	put a/proc/diskstats "8 0 sda 5 0 5 5 5 0 5 5 64 100 100"
	put b/proc/diskstats "8 0 sda 5 0 5 5 5 0 5 5 64 100 100"
	same "$(troubles)" disk/sda/saturated
	contains "$(finding)" "completed no request, and holds 64"
}

@test "memory.high is a limit, and a kill belongs to the innermost one" {
	machine 10 10 0
	for n in 0 1; do
		app=${roots[n]#*=}/sys/fs/cgroup/app
		for cgroup in "$app" "$app/kid"; do
			put "$cgroup/memory.current" 10485760
			put "$cgroup/memory.events" "oom_kill $n"
		done
		put "$app/memory.max" 999999999
		put "$app/kid/memory.max" 10485760
		put "$app/../slow/memory.current" 10485760
				put "$app/../slow/memory.max" max
		put "$app/../slow/cpu.pressure" "some avg10=0 avg60=0 avg300=0 total=0"

		put "$app/../slow/memory.high" 10485760
		put "$app/../slow/memory.pressure" "some avg10=0 avg60=0 avg300=0 total=$((n * 900000))"
	done
	same "$(troubles)" "cgroup//app/kid/errors cgroup//slow/saturated"
}

@test "a threshold of saturation holds below that of being busy" {
	machine 10 10 0
	same "$(troubles --threshold link_saturated_pct=10,disk_saturated_pct=10,disk_queue=0.1)" \
		"disk/sda/saturated network/eth0/saturated"
}

@test "a CPU is not hot if it was stolen, or if most are" {
	machine 10 10 0
	sed -i 's/^cpu0 .*/cpu0 5 0 0 0 0 0 0 95 0 0/' b/proc/stat
	same "$(troubles)" cpu/all/saturated
	tree a 10 "cpu"{0..3}" 0 0 0 0 0 0 0 0 0 0"
	tree b 11 "cpu"{0..2}" 100 0 0 0 0 0 0 0 0 0" "cpu3 0 0 0 100 0 0 0 0 0 0"
	same "$(troubles)" ""
}

@test "no queue, paging or TCP figures mean no claim about them" {
	machine 100 100 0
	rm -f {a,b}/proc/{loadavg,vmstat,net/snmp,net/netstat,pressure/*}
	lacks "$(finding)" queueing
	prints memory,all network,tcp -- sed -n '/^[mn]/s/,unknown$//p' <(rows resource,name,verdict usestat "${roots[@]}")
}

@test "from history, the next command looks at the same time, and names stay text" {
	busy_ms=990 queue_ms=8000 machine 10 10 0
	process a 7 $'$(x)\e|' && process b 7 $'$(x)\e|' read=4096000
	sysrec --archive "it's here" "${roots[@]}"
	run -2 usestat --check --archive "it's here"
	contains "$output" "Mostly \$(x)\\x1b\\x7c (pid 7)"
	next=${output##*Next: }
	contains "$(eval "${next%% | *}")" 4000.00
}

@test "bad usage is 3 with --check, and the manual has every threshold" {
	run -3 --separate-stderr usestat --nonsense --check
	contains "$output" "USE UNKNOWN - "
	contains "$output" "no such option"
	run -3 --separate-stderr usestat --check --sysroot nowhere
	contains "$output" "USE UNKNOWN - "
	contains "$output" nowhere
	refuses 2 "did you mean cpu_busy_pct" usestat --threshold cpu_busy=1
	refuses 2 "NAME=NUMBER" usestat --threshold cpu_busy_pct
	same "$(usestat --list-thresholds --json | jq -r '"\(.name) \(.value)"')" \
		"$(sed -n '/^.SH THRESHOLDS/,/^.SH REQ/s/^.BR \(.*\) " \(.*\)"$/\1 \2/p' "$PROJECT/man/usestat.1")"
}

@test "--workload describes the load" {
	machine 60 20 2
	process a 5 web uid=0 && process b 5 web uid=0 utime=70 vcsw=300 ivcsw=20
	process a 6 kswapd0 && process b 6 kswapd0 stime=10
	sed -i 's/ -1 0 / -1 2097152 /' b/proc/6/stat
	put b/proc/cpuinfo $'model name\t: Abacus 9'
	prints busy_cpus,all,0.80 voluntary_switches_per_s,all,300 top_application,web,70 top_user,root,70 \
		top_kernel_thread,kswapd0,10 "cpus,Abacus 9,2" -- \
		grep -E '^(busy_|volu|top_|cpus)' <(rows figure,subject,value usestat --workload "${roots[@]}")
}

@test "--workload counts system calls" {
	need_tracefs
	start dd if=/dev/zero of=/dev/null bs=1
	traced usestat --workload --json 0.2 1 >out
	holds out 'any(.figure == "syscalls_per_s" and .value > 50000)'
}

@test "real spinners saturate the CPUs, and are named" {
	start taskset -c "$(first_cpu)" spin 4 60000
	await grep -q '^Threads:.5' "/proc/$!/status"
	run -2 taskset -c "$(first_cpu)" usestat --check
	contains "$output" "on 1 CPU"
	contains "$output" " spin (pid $!)"
}

@test "a process that is out of descriptors is named" {
	# shellcheck disable=SC2016  # for the inner shell
	start bash -c 'ulimit -n 32; for fd in {3..31}; do eval "exec $fd</dev/null"; done; kill -STOP $$'
	await grep -q '^State:.T' "/proc/$!/status"
	usestat --json 0.05 1 >out
	holds out "any(.resource == \"descriptors\" and .name == \"$!\" and .verdict == \"saturated\")"
}

@test "a file system that is full of data or of files is found" {
	need_namespaces
	mkdir "full one" crowded
	unshare -m sh -ec 'mount -t tmpfs -o size=1m none "full one"; mount -t tmpfs -o nr_inodes=3 none crowded
		head -c 1M /dev/zero >"full one/data"
		touch crowded/a crowded/b; usestat --json 0.05 1' >out
	holds out "any(.name == \"$PWD/full one\" and .verdict == \"saturated\" and .next == \"du -xhd1 '$PWD/full one'\")
		and any(.name == \"$PWD/crowded\" and .verdict == \"saturated\" and (.finding | test(\"inodes\")))"
}

@test "a mount whose server never answers is unknown, and hangs nothing" {
	need_namespaces
	mkdir hung
	hang() {
		unshare -m sh -c 'exec 7<>/dev/fuse && mount -it fuse -o fd=7,rootmode=40000,user_id=0,group_id=0 none hung && "$@"' - "$@"
	}
	hang true || skip "needs FUSE"
	hang timeout 20 usestat --json 0.05 3 >out
	holds out "map(select(.name == \"$PWD/hung\").verdict) == [\"unknown\", \"unknown\", \"unknown\"]
		and any(.resource == \"filesystem\" and .verdict != \"unknown\")"
	hang timeout 20 sysrec
}

@test "packets that are dropped between two network namespaces are found" {
	need_namespaces
	unshare -n ip link add near type veth peer name far || skip "needs veth"
	# The far end takes only small frames. Both namespaces are the test's own, and end with it.
	# shellcheck disable=SC2016  # for the inner shell
	unshare -npf --mount-proc bash -ec '
		unshare -n sleep 60 &
		until [[ $(readlink /proc/$!/ns/net) != $(readlink /proc/self/ns/net) ]]; do sleep 0.01; done
		far=$!
		ip link add near type veth peer name far mtu 600 netns $far
		ip address add 192.0.2.1/24 dev near && ip link set near up
		nsenter -n -t $far sh -c "ip address add 192.0.2.2/24 dev far && ip link set far up"
		while :; do printf %1000s x >/dev/udp/192.0.2.2/9; sleep 0.005; done 2>/dev/null &
		sleep 0.3
		usestat --json >out
		linkstat --json near 0.3 1 >link'
	holds out 'any(.name == "near" and .verdict == "saturated" and .next == "linkstat --iface=near 1")'
	holds link '.[0].tx_drops_per_s > 2'
}

@test "--check has performance data, and its only bar comes before them" {
	busy_ms=990 queue_ms=8000 machine 10 30 0
	run -2 usestat --check "${roots[@]}"
	contains "${lines[0]}" " | 'cpu_all_util'=20.00%;;;0;100 "
	contains "${lines[0]}" " 'disk_sda_util'=99.00%;;;0;100"
	same "${output//[^|]/}" "|"
}

@test "a network file system that covers a local one is never asked directly" {
	need_namespaces
	[[ -c /dev/fuse ]] || skip "needs FUSE"
	mkdir point
	# Nobody reads that descriptor, so the mount never answers.
	unshare -m sh -c 'mount -t tmpfs none point && exec 9<>/dev/fuse &&
		mount -i -t fuse -o fd=9,rootmode=40000,user_id=0,group_id=0 dead point &&
		timeout -s KILL 20 usestat --json 0.1 1 9<&- >out 2>&1 && timeout -s KILL 20 sysrec 9<&- >>out 2>&1' 3>&-
	contains "$(<out)" '"filesystem"'
}

@test "a process that stays in uninterruptible sleep is stuck, and one that gets on is not" {
	for up in 10 20; do
		tree $up $up "cpu0 0 0 0 ${up}00 0 0 0 0 0 0"
		process $up 5 hung && process $up 6 reader read=$((up * 4096))
		sed -i 's/) S /) D /' $up/proc/[56]/stat
	done
	series 10 20
	contains "$(usestat "${roots[@]}")" "1 process is stuck in uninterruptible sleep for all of 10 s. Stuck: hung (pid 5). Next: pstat"
	lacks "$(usestat --threshold stuck_s=11 "${roots[@]}")" stuck
}

@test "with nothing saturated, the next step for a slow program is waitstat" {
	quiet=$(usestat --list-thresholds --csv --no-header | sed 's/,.*/=1000000/' | paste -sd,)
	run usestat --threshold "$quiet" 0.05 1
	[[ $output != *errors$'\n'* ]] || skip "this machine has errors"
	contains "${lines[-1]}" "waitstat -p PID"
}
