# Readings that cannot be true are gaps, and stay out of averages and verdicts.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# steady COUNT: trees 1 to COUNT, 10 s apart, in which every counter rises at an even pace.
steady() {
	local n
	for ((n = 1; n <= $1; n++)); do
		local t=$((n + 100))
		intr=$((t * 1000)) ctxt=$((t * 3000)) forks=$((t * 20)) tree $n $((t * 10)) \
			"cpu"{0,1}" $((t * 200)) $((t * 10)) $((t * 100)) $((t * 600)) $((t * 50)) $((t * 10)) $((t * 10)) $((t * 20)) 0 0"
		devices $n $t
		put $n/proc/vmstat "pswpin $((t * 2))" "pswpout $((t * 3))" "pgpgin $((t * 400))" "pgpgout $((t * 800))"
		put $n/sys/fs/cgroup/app/io.stat "8:0 rbytes=$((t * 10240)) wbytes=$((t * 20480))"
		process $n 5 job utime=$((t * 100)) stime=$((t * 50)) minflt=$((t * 70)) vcsw=$((t * 30)) read=$((t * 40960)) start=0
	done
	mapfile -t roots < <(seq -f --sysroot=%g "$1")
}

# set_word FILE PATTERN N VALUE: in the line that matches, word N becomes VALUE.
set_word() {
	awk -v n="$3" -v value="$4" "/$2/"' { $n = value } 1' "$1" >edited
	mv edited "$1"
}

troubles() {
	usestat --json "${roots[@]}" | jq -r 'select(.finding) | [.resource, .name, .verdict] | join("/")' | xargs
}

@test "steal that leaps is a gap, and blames no host" {
	steady 3
	set_word 2/proc/stat '^cpu0' 9 1800000000000
	set_word 3/proc/stat '^cpu0' 9 1800000000020
	prints ,20.00 2.00,20.00 -- rows steal_pct,usr_pct cpustat -P 0 "${roots[@]}"
	prints 2.00,20.00 -- rows steal_pct,usr_pct cpustat -P 0 --summary "${roots[@]}"
	same "$(troubles)" ""
}

@test "a disk's times that leap are gaps, and a true wrap is undone" {
	tree a 10 && tree b 20 && series a b
	put a/proc/diskstats "8 0 sda 10 0 80 10 0 0 0 0 0 100 100"
	put b/proc/diskstats "8 0 sda 14 0 112 14 0 0 0 0 0 4294960100 4294960100"
	prints 0.40,, -- rows reads_per_s,queue_length,util_pct diskstat "${roots[@]}"
	same "$(troubles)" ""
	put a/proc/diskstats "8 0 sda 10 0 80 4294967290 0 0 0 0 0 4294966296 4294965296"
	put b/proc/diskstats "8 0 sda 14 0 112 6 0 0 0 0 0 1000 3000"
	prints 3.00,0.50,20.00 -- rows read_await_ms,queue_length,util_pct diskstat "${roots[@]}"
}

@test "a cgroup's I/O that vanishes for a sample is not booked again" {
	steady 4
	put 2/sys/fs/cgroup/app/io.stat "8:0 "
	prints '""' '""' 1.00 -- rows read_kib_per_s cgstat "${roots[@]}" /app
	prints 1.00 -- rows read_kib_per_s cgstat --summary "${roots[@]}" /app
}

@test "one damaged counter leaves every average near the clean one, or a gap" {
	averages() {
		local tool
		for tool in "cpustat -P ALL" vstat diskstat linkstat "linkstat --tcp" cgstat "pstat -u -r -w -d"; do
			$tool --summary --json "${roots[@]}" 2>/dev/null
		done
	}
	counters=()
	for word in {2..9}; do counters+=("proc/stat ^cpu1 $word"); done
	for word in 4 5 6 7 8 10 11 13 14 15 17 18 19 20; do counters+=("proc/diskstats sda[^1] $word"); done
	for word in 2 9 10; do counters+=("proc/net/dev eth0 $word"); done
	for word in 10 14 15; do counters+=("proc/5/stat job $word"); done
	counters+=(proc/stat\ ^{intr,ctxt,processes}\ 2 proc/vmstat\ {pswpin,pswpout,pgpgin,pgpgout}\ 2
		"proc/net/snmp -1 4" "proc/5/io ^read_bytes 2" "sys/fs/cgroup/app/cpu.stat usage 2")
	values=(0 1 4294967295 1800000000000 9223372036854775807 18446744073709551615)
	steady 8
	averages >clean
	has_lines clean 8
	RANDOM=15
	for counter in "${counters[@]}"; do
		read -r file pattern word <<<"$counter"
		file=$((2 + RANDOM % 6))/$file value=${values[RANDOM % ${#values[@]}]}
		echo "word $word of /$pattern/ in $file is $value"
		cp "$file" good
		set_word "$file" "$pattern" "$word" "$value"
		run ! cmp -s good "$file"
		averages >damaged
		same "$(wc -l <damaged)" "$(wc -l <clean)"
		same "$(jq -nc --slurpfile clean clean --slurpfile damaged damaged '[$clean, $damaged] | transpose[] | . as [$good, $bad]
			| $good | to_entries[] | select((.value | type) == "number" and $bad[.key] != null
				and ($bad[.key] - .value | fabs) > 0.05 * .value + 0.01) | [.key, .value, $bad[.key]]')" ""
		mv good "$file"
	done
}

@test "a link that carries far more than its speed has no known speed" {
	steady 2
	put 1/sys/class/net/eth0/speed 1 && put 2/sys/class/net/eth0/speed 1
	prints eth0, -- rows link,util_pct linkstat "${roots[@]}" eth0
	same "$(troubles)" ""
	# A tun device says 10 Mbit/s, whatever lies beneath it.
	for n in 1 2; do put $n/sys/class/net/eth0/speed 2 && put $n/sys/class/net/eth0/tun_flags 0x1001; done
	same "$(troubles)" ""
}

@test "thermal interrupts without throttling are no finding" {
	steady 2
	for n in 1 2; do
		put $n/proc/interrupts "CPU0 CPU1" "TRM: $((n * 5)) 0 Thermal event interrupts"
		put $n/sys/devices/system/cpu/cpu0/thermal_throttle/core_throttle_count 0
		put $n/sys/devices/system/cpu/cpu0/thermal_throttle/package_throttle_count 0
	done
	same "$(troubles)" ""
	put 2/sys/devices/system/cpu/cpu0/thermal_throttle/package_throttle_count 3
	same "$(troubles)" cpu/all/errors
}

@test "stalls beside a disk that is half busy with flushes are that disk's" {
	tree a 10 && tree b 20 && series a b
	put a/proc/diskstats "8 0 sda 1 0 8 1 0 0 0 0 0 0 0 0 0 0 0 0 0"
	put b/proc/diskstats "8 0 sda 1 0 8 1 20000 0 320000 2000 0 5500 6000 0 0 0 0 10000 4000"
	put a/proc/pressure/io "some avg10=0 avg60=0 avg300=0 total=0"
	put b/proc/pressure/io "some avg10=0 avg60=0 avg300=0 total=6000000"
	same "$(troubles)" disk/sda/busy
	contains "$(usestat "${roots[@]}")" flush
	lacks "$(usestat "${roots[@]}")" "network file system"
}

@test "a cgroup's I/O counts once on stacked devices, and its odd lines are read" {
	steady 2
	for n in 1 2; do
		put $n/sys/fs/cgroup/app/io.stat "253:2 rbytes=$((n * 10240)) wbytes=0" "8:0 rbytes=$((n * 10240)) wbytes=0" \
			"7:5 8:16 rbytes=$((n * 20480)) wbytes=0"
		put $n/sys/fs/cgroup/.lxc/cpu.stat "usage_usec $((n * 1000000))"
	done
	prints 3.00 -- rows read_kib_per_s cgstat "${roots[@]}" /app
	contains "$(rows cgroup,cpu_pct cgstat "${roots[@]}")" /.lxc,10.00
}

@test "cgroup v1's bare total is a gap" {
	for n in 1 2; do
		tree $n $((n * 10))
		put $n/proc/self/mountinfo "30 1 0:1 / /sys/fs/cgroup/blkio rw - cgroup cgroup rw,blkio" \
			"31 1 0:2 / /sys/fs/cgroup/cpuacct rw - cgroup cgroup rw,cpuacct"
		put $n/sys/fs/cgroup/cpuacct/app/cpuacct.usage $((n * 1000000000))
		put $n/sys/fs/cgroup/blkio/app/blkio.throttle.io_service_bytes "Total 0"
		cp $n/sys/fs/cgroup/blkio/app/blkio.throttle.io_service_bytes{,_recursive}
	done
	series 1 2
	prints 10.00, -- rows cpu_pct,read_kib_per_s cgstat "${roots[@]}" /app
}

@test "a cgroup made since the last sample keeps its first interval, and a kill in it" {
	steady 2
	put 2/sys/fs/cgroup/new/cpu.stat "usage_usec 2000000"
	put 2/sys/fs/cgroup/new/memory.current 4096
	put 2/sys/fs/cgroup/new/memory.max 4096
	put 2/sys/fs/cgroup/new/memory.events "oom_kill 1"
	contains "$(rows cgroup,cpu_pct,oom_kills cgstat "${roots[@]}")" /new,20.00,1
	contains "$(troubles)" cgroup//new/errors
}

@test "a colon in a link's name does not spoil another link" {
	for n in 1 2; do
		tree $n $((n * 10))
		put $n/proc/net/dev "Inter-|" " face |" "   br7: 0 $((n * 100)) 0 0 0 0 0 0 0 0 0 0 0 0 0 0" \
			"br7:12: 0 $((n * 500)) 0 0 0 0 0 0 0 0 0 0 0 0 0 0"
	done
	series 1 2
	prints br7,10.00 br7:12,50.00 -- rows link,rx_packets_per_s linkstat "${roots[@]}"
}

@test "bad packets and bad TCP segments are two metrics" {
	steady 2
	for n in 1 2; do put $n/proc/net/snmp "Tcp: MaxConn InErrs" "Tcp: -1 $((n * 70))"; done
	prints "usekit_linkstat_rx_errors_per_s 0.00" "usekit_linkstat_tcp_rx_errors_per_s 7.00" -- \
		sed -En '/lo"/d; s/^(usekit[a-z_]*rx_errors_per_s)[^ ]* ([^ ]*).*/\1 \2/p' \
		<(linkstat -n EDEV --openmetrics "${roots[@]}" && linkstat -n ETCP --openmetrics "${roots[@]}")
}
