# Builds trees of kernel files for --sysroot, for tests and benchmarks.

# tree DIR UPTIME [CPU_LINE...]: a machine that booted at 2026-01-01 00:00:00 UTC. The counters of
# proc/stat come from the variables intr, ctxt and forks, and btime moves the boot.
tree() {
	local dir=$1 uptime=$2
	shift 2
	mkdir -p "$dir/proc"
	echo "$uptime 0.00" >"$dir/proc/uptime"
	echo "0.50 1.25 2.00 4/321 999" >"$dir/proc/loadavg"
	printf '%s\n' "cpu  9 9 9 9 9 9 9 9 0 0" "${@:-cpu0 0 0 0 0 0 0 0 0 0 0}" "intr ${intr:-0} 1 2" \
		"ctxt ${ctxt:-0}" "btime ${btime:-1767225600}" "processes ${forks:-0}" "procs_running 4" \
		"procs_blocked 2" >"$dir/proc/stat"
	printf '%s: %s kB\n' MemTotal 1000000 MemFree "${free:-400000}" MemAvailable 700000 \
		Buffers 10000 Cached 200000 SwapCached 7 Active 300000 'Active(anon)' 9 Inactive 150000 \
		SwapTotal 50000 SwapFree 45000 SReclaimable 30000 >"$dir/proc/meminfo"
}

# put FILE LINE...
put() {
	mkdir -p "${1%/*}"
	printf '%s\n' "${@:2}" >"$1"
}

# thread DIR PID TID NAME [FIELD=VALUE...]: writes one thread's files. TID 0 means the process's.
thread() {
	local dir=$1/proc/$2 pid=$2 tid=$3 name=$4
	local utime=0 stime=0 guest=0 start=100 threads=1 minflt=0 pages=250 wait=0 vcsw=0 ivcsw=0 \
		read=0 write=0 ppid=1 flags=0 cutime=0 cstime=0 cminflt=0 ignored=0 policy=0 prio=0 uid=1000 stack=4096
	shift 4
	(($# == 0)) || local "$@"
	((tid == 0)) || dir=$dir/task/$tid
	put "$dir/stat" "$((tid ? tid : pid)) ($name) S $ppid 1 1 0 -1 $flags $minflt $cminflt 0 0 $utime $stime $cutime $cstime 20 0 \
$threads 0 $start 8192000 $pages 0 0 0 $stack 0 0 0 0 $ignored 0 0 0 0 17 0 $prio $policy 0 $guest 0"
	put "$dir/schedstat" "$(((utime + stime) * 10000000)) $wait 1"
	put "$dir/status" $'Tgid:\t'"$pid" $'Uid:\t'"$uid"$'\t0\t0\t0' $'Cpus_allowed_list:\t0-3' \
		$'voluntary_ctxt_switches:\t'"$vcsw" $'nonvoluntary_ctxt_switches:\t'"$ivcsw"
	put "$dir/io" "rchar: 1" "read_bytes: $read" "write_bytes: $write" "cancelled_write_bytes: 0"
	printf '%s\0--flag\0' "$name" >"$dir/cmdline"
}

# process DIR PID NAME [FIELD=VALUE...]: a process and its main thread.
process() {
	thread "$1" "$2" 0 "${@:3}"
	thread "$1" "$2" "$2" "${@:3}"
}

# many_cpus DIR UPTIME COUNT: each CPU has been busy for a quarter of the time.
many_cpus() {
	local lines
	mapfile -t lines < <(seq -f "cpu%g $(($2 * 25)) 0 0 $(($2 * 75)) 0 0 0 0 0 0" 0 $(($3 - 1)))
	tree "$1" "$2" "${lines[@]}"
}

# ramp UPTIME...: a tree named for each uptime, whose one CPU has been busy for a quarter of it. So
# has process 5, "job", which has also waited for a tenth.
ramp() {
	local up
	for up; do
		intr=$((up * 100)) tree "$up" "$up" "cpu0 $((up * 25)) 0 0 $((up * 75)) 0 0 0 0 0 0"
		process "$up" 5 job utime=$((up * 25)) wait=$((up * 100000000)) uid=0 start=0
	done
}

# devices DIR N: disks, links and a cgroup whose counters are N times some round figures.
devices() {
	local n=$2
	put "$1/proc/diskstats" "7 0 loop0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0" \
		"8 0 sda $((n * 100)) $((n * 25)) $((n * 1600)) $((n * 200)) $((n * 50)) 0 $((n * 4000)) $((n * 500)) 1 \
$((n * ${busy_ms:-250})) $((n * ${queue_ms:-700})) $((n * 10)) 0 $((n * 2000)) $((n * 10)) $((n * 4)) $((n * 2))" \
		"8 1 sda1 $n 0 0 0 0 0 0 0 0 0 0" "253 2 dm-2 $n 0 0 0 0 0 0 0 0 0 0" "253 10 dm-10 1 0 0 0 0 0 0 0 0 0 0"
	put "$1/sys/block/dm-2/dm/name" vg-root
	put "$1/proc/net/dev" "Inter-|" " face |" "    lo: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0" \
		"  eth0:$((n * 2560000)) $((n * 2000)) $((n * ${errors:-0})) $((n * ${drops:-0})) 0 0 0 0 $((n * 1024000)) $((n * 800)) 0 0 0 0 0 0"
	put "$1/sys/class/net/eth0/speed" 100
	put "$1/proc/net/snmp" "Tcp: MaxConn ActiveOpens OutSegs RetransSegs" "Tcp: -1 $((n * 3)) $((n * 990)) $((n * 10))"
	put "$1/proc/net/netstat" "TcpExt: ListenOverflows ListenDrops" "TcpExt: $((n * ${overflows:-0})) 0"
	put "$1/sys/fs/cgroup/cgroup.controllers" "cpu memory"
	put "$1/sys/fs/cgroup/app/cpu.stat" "usage_usec $((n * 250000))" "nr_periods $((n * 10))" \
		"nr_throttled $((n * ${throttled:-0}))" "throttled_usec $((n * ${throttled:-0} * 30000))"
	put "$1/sys/fs/cgroup/app/cpu.max" "50000 100000"
}
