# What usestat and pstat make of known counters: causes, growth, children, and the network's stack.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

KERNEL_THREAD=$((0x200000))

# idle SECONDS: the trees a and b, so far apart, of a machine with two idle CPUs.
idle() {
	tree a 10 "cpu"{0,1}" 0 0 0 0 0 0 0 0 0 0" && devices a 1
	tree b $((10 + $1)) "cpu"{0,1}" 0 0 0 $(($1 * 100)) 0 0 0 0 0 0" && devices b 2
	put a/proc/vmstat "pswpin 0" "pswpout 0" && cp {a,b}/proc/vmstat
	series a b
}

# both FILE BEFORE AFTER: a file of both trees, with \n between its lines.
both() {
	put "a/$1" "$(printf '%b' "$2")" && put "b/$1" "$(printf '%b' "$3")"
}

# found [OPTION...]: the findings of the trees, and the same from their archive.
found() {
	local filter='select(.finding) | [.resource, .name, .verdict, .cause, .finding, .culprits] | join("|")' direct
	direct=$(usestat --json --summary "${roots[@]}" "$@" | jq -r "$filter")
	rm -rf "$USEKIT_ARCHIVE" && sysrec "${roots[@]}"
	same "$(usestat --json --summary --archive "$USEKIT_ARCHIVE" "$@" | jq -r "$filter")" "$direct" >&2 || echo "history differs"
	echo "$direct"
}

# course LEVEL...: a tree for each, ten seconds apart, in which process 7 has so many MiB.
course() {
	local level step=0 names=()
	for level; do
		names+=("t$((++step))")
		tree "t$step" $((step * 10)) "cpu0 0 0 0 $((step * 1000)) 0 0 0 0 0 0"
		process "t$step" 7 server pages=$((level * 256))
		process "t$step" 8 bystander pages=100000
	done
	series "${names[@]}"
}

@test "a stray overflow is no finding, and the row has the figure behind each verdict" {
	overflows=1 idle 40
	same "$(found)" ""
	overflows=8 idle 40
	contains "$(found)" "network|tcp|busy|overflows_busy_per_s: 0.20 >= 0.1|A server accepts too slowly: 8 connections"
	overflows=200 idle 40
	run -2 usestat --check "${roots[@]}"
	contains "$(usestat "${roots[@]}")" "5.00  overflows_per_s        -  saturated  overflows_saturated_per_s: 5.00 >= 2"
	tree b 50 "cpu"{0,1}" 0 0 0 2600 0 0 0 1400 0 0"
	contains "$(found)" "cpu|all|saturated|cpu_steal_pct: 35.00 >= 10|"
}

@test "SYNs that are sent again are not packets lost on the way" {
	idle 10
	both proc/net/snmp "Tcp: OutSegs RetransSegs\nTcp: 0 0" "Tcp: OutSegs RetransSegs\nTcp: 700 300"
	both proc/net/netstat "TcpExt: TCPSynRetrans\nTcpExt: 0" "TcpExt: TCPSynRetrans\nTcpExt: 300"
	same "$(found)" ""
	sed -i s/300/100/ b/proc/net/netstat
	contains "$(found)" "20% of segments were sent again"
}

@test "UDP's buffers, the backlog, conntrack and socket memory each have their finding" {
	idle 10
	both proc/net/snmp "Tcp: OutSegs RetransSegs\nTcp: 0 0\nUdp: InDatagrams RcvbufErrors SndbufErrors\nUdp: 0 0 0" \
		"Tcp: OutSegs RetransSegs\nTcp: 0 0\nUdp: InDatagrams RcvbufErrors SndbufErrors\nUdp: 9000 300 0"
	both proc/net/snmp6 "Udp6RcvbufErrors 7" "Udp6RcvbufErrors 207"
	both proc/net/softnet_stat "00000000 fffffff0 00000000\n00000000 00000000 00000000" \
		"00001000 00000054 00000000\n00001000 00000064 00000009"
	both proc/net/sockstat "TCP: inuse 9 orphan 0 tw 2 alloc 9 mem 1\nUDP: inuse 1 mem 1" \
		"TCP: inuse 9 orphan 0 tw 2 alloc 9 mem 950\nUDP: inuse 1 mem 5"
	both proc/sys/net/ipv4/tcp_mem "500\t700\t1000"{,}
	both proc/sys/net/ipv4/udp_mem "500\t700\t1000"{,}
	both proc/sys/net/netfilter/nf_conntrack_count 10 4096
	both proc/sys/net/netfilter/nf_conntrack_max 4096 4096
	prints "udp|saturated|link_drops_per_s: 50.00 >= 2" "backlog|saturated|link_drops_per_s: 20.00 >= 2" \
		"conntrack|saturated|full_saturated_pct: 100 >= 99" "socket_memory|busy|full_busy_pct: 95.00 >= 90" -- cut -d'|' -f2-4 <(found)
}

@test "what ran out at any sample of a run is full, whatever its mean" {
	course 10 10 10 10
	for step in {1..4}; do
		devices "t$step" "$step"
		put "t$step/proc/sys/net/netfilter/nf_conntrack_count" $((step == 3 ? 4096 : 10))
		put "t$step/proc/sys/net/netfilter/nf_conntrack_max" 4096
	done
	contains "$(found)" "conntrack|saturated|full_saturated_pct: 100 >= 99|"
	contains "$(found)" "nf_conntrack_max allows, at the peak."
}

@test "a disk's failed commands and time-outs are errors, and long flushes make it busy" {
	idle 1
	both sys/block/sda/device/ioerr_cnt 0x9 0x10
	both sys/block/sda/device/iotmo_cnt 0x0 0x2
	contains "$(found)" "disk|sda|errors|errors: 9 > 0|Disk sda has errors: 7 commands failed and 2 timed out."
	prints 7,2 -- rows errors,timeouts diskstat sda "${roots[@]}"
	rm -r {a,b}/sys/block/sda
	both proc/diskstats "8 0 sda 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0" "8 0 sda 1 0 0 0 50 0 400 20 0 450 450 0 0 0 0 50 400"
	contains "$(found)" "busy|disk_flush_pct: 40.00 >= 30|Disk sda is busy with flushes of its cache: 50 a second, 8 ms each."
}

@test "thrashing is told from harmless reclaim, with either kernel's names" {
	idle 1
	process a 7 reader && process b 7 reader read=40960000
	process a 8 large pages=90000 && process b 8 large pages=90000 utime=20
	for name in workingset_refault_file workingset_refault; do
		both proc/vmstat "pswpin 0\npswpout 0\n$name 0\npgscan_direct 0" "pswpin 0\npswpout 0\n$name 10\npgscan_direct 50000"
		same "$(found)" ""
		sed -i "s/$name 10/$name 10240/" b/proc/vmstat
		contains "$(found)" "saturated|refault_kib_per_s: 40960 >= 4096|Memory thrashes: 40.0 MiB/s of what was evicted is read back.|Reading most: reader (pid 7)."
	done
	# Pages that were evicted long ago come back while nothing is evicted.
	sed -i 's/direct 50000/direct 0/' b/proc/vmstat
	same "$(found)" ""
}

@test "without the kernel's log, the victim is the largest process that vanished from the cgroup" {
	idle 1
	both proc/vmstat "pswpin 0\npswpout 0\noom_kill 0" "pswpin 0\npswpout 0\noom_kill 1"
	both sys/fs/cgroup/app/memory.current 1000000 1000000
	both sys/fs/cgroup/app/memory.max 67108864 67108864
	both sys/fs/cgroup/app/memory.events "oom_kill 0" "oom_kill 1"
	process a 7 victim pages=15000 && put a/proc/7/cgroup 0::/app
	process a 8 finished pages=99000 && put a/proc/8/cgroup 0::/other
	process a 9 survivor pages=16000 && put a/proc/9/cgroup 0::/app && cp -r {a,b}/proc/9
	contains "$(found)" "1 process killed, at the limit of cgroup /app, 64 MiB.|The last victim was probably victim (pid 7)."
	both sys/fs/cgroup/app/memory.events "oom 3\noom_kill 0" "oom 4\noom_kill 1"
	contains "$(found)" "Cgroup /app is out of memory"
}

@test "a kill is not put down to a limit that its cgroup did not meet" {
	idle 1
	both proc/vmstat "pswpin 0\npswpout 0\noom_kill 0" "pswpin 0\npswpout 0\noom_kill 1"
	for cgroup in app app/inner; do
		both sys/fs/cgroup/$cgroup/memory.current 1000000 1000000
		both sys/fs/cgroup/$cgroup/memory.max 67108864 67108864
		both sys/fs/cgroup/$cgroup/memory.events "oom 3\noom_kill 0" "oom 3\noom_kill 1"
	done
	prints "memory|all|Out of memory: 1 process killed." -- cut -d'|' -f1,2,5 <(found)
	put b/sys/fs/cgroup/app/memory.events "oom 4" "oom_kill 1"
	prints "memory|all" "cgroup|/app" -- cut -d'|' -f1,2 <(found)
}

@test "a leak has its rate, and the time until it reaches the machine's limit or its cgroup's" {
	course 39 59 79 99 119 139 159 179 199 219
	# 700,000 KiB are available and 45,000 of swap are free: 364 s at 2 MiB a second.
	prints "memory|7|busy|growth_room_pct: 19.83 >= 1|A process's memory grows steadily: from 39 MiB to 219 MiB in 1m30s, \
or 2 MiB a second. At that rate the machine's memory runs out in 6m04s.|It is server (pid 7)." -- found
	prints 142336,224256,184320 -- rows rss_kib,rss_peak_kib,rss_growth_kib pstat -p 7 --summary "${roots[@]}"
	for step in {1..10}; do
		put "t$step/proc/7/cgroup" 0::/app/inner
		put "t$step/sys/fs/cgroup/cgroup.controllers" memory
		put "t$step/sys/fs/cgroup/app/memory.max" $((300 << 20))
		put "t$step/sys/fs/cgroup/app/memory.current" $(((20 + step * 25) << 20))
		put "t$step/sys/fs/cgroup/app/memory.stat" "active_file 0" "inactive_file $((step * 5 << 20))"
	done
	contains "$(found)" "it reaches the limit of 300 MiB in 40s.|It is server (pid 7)."
	contains "$(found)" "Cgroup /app grows steadily: from 40 MiB to 220 MiB in 1m30s, or 2 MiB a second. At that rate it reaches \
the limit of 300 MiB in 40s.|Growing most in it: server (pid 7)."
	prints 276480,230400 -- rows memory_peak_kib,memory_growth_kib cgstat app --summary "${roots[@]}"
}

@test "a sawtooth, a step, a cache that levels off and a trifle are no leak; one that starts late is" {
	for levels in "20 60 100 140 20 60 100 140 20 60 100 140" "20 20 20 20 200 200 200 200 200" \
		"20 80 140 180 200 210 214 215 215 215" "20 21 22 23 24 25 26" "20 60 100"; do
		# shellcheck disable=SC2086  # each is a word
		course $levels
		same "$levels: $(found)" "$levels: "
	done
	course 50 50 50 50 50 50 70 90 110 130 150
	contains "$(found)" "from 50 MiB to 150 MiB in 50s"
	course 50 75 70 95 90 115 110 135 130 155 150 175 170
	contains "$(found)" "A process's memory grows steadily"
	same "$(found --threshold growth_mib=500)" ""
}

@test "slabs and descriptors leak too, and a leak that was killed is still told" {
	course 10 30 50 70 90 110 130 10 10
	rm -r t{8,9}/proc/7
	for step in {1..9}; do
		echo "SUnreclaim: $((step * 10240)) kB" >>"t$step/proc/meminfo"
		put "t$step/proc/8/limits" "Max open files 1024 4096 files"
		mkdir "t$step/proc/8/fd" && (cd "t$step/proc/8/fd" && seq $((step * 20)) | xargs touch)
	done
	found >out
	contains "$(<out)" "grew steadily: from 10 MiB to 130 MiB in 1m00s, or 2 MiB a second, until it ended.|It is server (pid 7)."
	contains "$(<out)" "in slabs, grows steadily: from 10 MiB to 90 MiB in 1m20s, or 1 MiB a second."
	contains "$(<out)" "from 20 to 180 in 1m20s, or 2 a second. At that rate it reaches the limit of 1024 in 7m02s.|It is bystander (pid 8)."
}

@test "time that no process accounts for is its parent's, less what an earlier sample showed" {
	tree a 10 "cpu"{0,1}" 0 0 0 0 0 0 0 0 0 0"
	forks=900 tree b 11 "cpu0 60 0 40 0 0 0 0 0 0 0" "cpu1 30 0 0 70 0 0 0 0 0 0"
	process a 7 loop && process b 7 loop stime=9 cutime=560 cstime=31 cminflt=5000
	process a 8 bystander && process b 8 bystander utime=30
	# It and its own child had used five seconds by the first sample.
	process a 9 old ppid=7 utime=300 && process a 10 older ppid=9 utime=200
	series a b
	contains "$(found)" "cpu|unseen|busy|cpu_unseen_pct: 91.00 >= 50|Short-lived processes use 91% of a CPU, and end before a sample \
shows them; 900 start each second.|They are started by loop (pid 7)."
	run --separate-stderr rows pid,cpu_pct,unseen_pct pstat "${roots[@]}"
	same "$output" $'7,9.00,91.00\n8,30.00,0.00'
	contains "$stderr" "used 91% of a CPU, and have no rows; most were started by loop (pid 7)"
	prints 7,60.00,31.00,loop 1,30.00,9.00, -- rows ppid,usr_pct,sys_pct,command pstat --by ppid --sort cpu_pct --archive "$USEKIT_ARCHIVE"
	prints 7,5600,400,5000 -- rows pid,family_usr_ms,family_sys_ms,family_minflt pstat -T child -ur -p 7 "${roots[@]}"
	same "$(pstat -T ALL "${roots[@]}" | grep -c 'usr-ms system-ms  guest-ms\|%usr')" 4
	refuses 2 "use -T ALL" pstat -T CHILD -d
}

@test "the host's work is not taken for short-lived processes in a container" {
	tree a 10 "cpu0 0 0 0 0 0 0 0 0 0 0" "cpu1 0 0 0 0 0 0 0 0 0 0"
	forks=900 tree b 11 "cpu0 60 0 0 40 0 0 0 0 0 0" "cpu1 30 0 0 70 0 0 0 0 0 0"
	process a 7 server && process b 7 server minflt=4000 ignored=$((1 << 16))
	process a 8 bystander && process b 8 bystander minflt=90000
	series a b
	same "$(found)" ""
	process a 2 kthreadd flags=$KERNEL_THREAD && cp -r {a,b}/proc/2
	contains "$(found)" "use 90% of a CPU, and end before a sample shows them; 900 start each second.|They are probably started by server (pid 7)."
}

@test "a parent does not write what its ended children wrote" {
	idle 1
	process a 7 shell && process a 8 seen ppid=7 write=$((3 << 20))
	thread b 7 0 shell cminflt=9 write=$((8 << 20)) && thread b 7 7 shell write=4096
	run --separate-stderr rows pid,write_kib_per_s,unseen_write_kib_per_s pstat -d "${roots[@]}"
	same "$output" 7,4.00,5116.00
	contains "$stderr" "read and wrote 5116 KiB/s, and have no rows; most were started by shell (pid 7)"
	contains "$(pstat -d "${roots[@]}" | tr -s ' ')" " 7 0.00 5116.00 - - shell (ended children or threads)"
	record a b
	prints "7,shell (ended children or threads),5116.00" 7,shell,4.00 -- rows pid,command,write_kib_per_s diskstat --by process --archive "$USEKIT_ARCHIVE"
	prints 7,5116.00 1,4.00 -- rows ppid,write_kib_per_s pstat -d --by ppid --sort write --archive "$USEKIT_ARCHIVE"
}

@test "a short name for --sort still means the column that it did" {
	idle 1
	process a 7 small && process a 8 large pages=999 && cp -r a/proc/{7,8} b/proc/
	prints 8 7 -- rows pid pstat --sort rss "${roots[@]}"
	prints sda -- rows device diskstat --sort flush --limit 1 "${roots[@]}"
	prints 8 7 -- rows pid pstat --sort rss_peak "${roots[@]}"
}
