# diskstat, linkstat and cgstat.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

two_seconds() {
	tree a 10 && devices a 1
	tree b 12 && devices b 3
	series a b
}

# The rows of a table of sar's before the restart, without their times.
sar_rows() {
	awk -v heading="$1" '/RESTART/ && seen { exit } !NF || /^Average/ { on = 0 } on { $1 = ""; print }
		$0 ~ heading { on = seen = 1 }' "$CORPUS/procroots/sysstat/expected/expected2.sar-all" | sed 's/^ //; s/ /,/g'
}

@test "diskstat works out each figure" {
	two_seconds
	prints sda,100.00,800.00,25.00,20.00,2.00,8.00,50.00,2000.00,0.00,0.00,10.00,40.00,10.00,1000.00,0.00,0.00,1.00,100.00,4.00,0.50,0.70,25.00 \
		-- cut -d, -f3- <(diskstat --csv --no-header sda "${roots[@]}")
	prints 160.00,23.75,4.44 -- rows requests_per_s,size_kib,await_ms diskstat /dev/sda "${roots[@]}"
	prints vg-root,1.00, -- rows device,reads_per_s,discards_per_s diskstat dm-2 "${roots[@]}"
	contains "$(diskstat -dm sda "${roots[@]}")" "0.78"
}

@test "diskstat chooses devices as iostat does" {
	two_seconds
	shown() { rows device diskstat "$@" "${roots[@]}" | xargs; }
	same "$(shown)" "dm-10 sda vg-root"
	same "$(shown -z)" "sda vg-root"
	same "$(shown ALL)" "dm-10 loop0 sda vg-root"
	same "$(shown -p)" "dm-10 sda sda1 vg-root"
	same "$(shown -p sda)" "sda sda1"
	same "$(shown /dev/mapper/vg-root loop0)" "loop0 vg-root"
	same "$(shown --sort reads_per_s --limit 1)" sda
	refuses 1 "'sdz': there is no such device" diskstat sdz --sysroot a
	same "$(diskstat --sysroot a 0.02 2 | grep -c ^Device) $(diskstat -y --sysroot a 0.02 2 | grep -c ' 0.00$')" "2 6"
}

@test "linkstat works out each figure" {
	two_seconds
	prints eth0,2000.00,800.00,2500.00,1000.00,20.48 lo,0.00,0.00,0.00,0.00, -- \
		rows link,rx_packets_per_s,tx_packets_per_s,rx_kib_per_s,tx_kib_per_s,util_pct linkstat "${roots[@]}"
	put b/sys/class/net/eth0/duplex half
	prints 28.67 -- rows util_pct linkstat -z "${roots[@]}"
	overflows=4 devices b 3
	prints 3.00,10.00,1.00,6.00, -- \
		rows active_per_s,retransmits_per_s,retransmit_pct,listen_overflows_per_s,passive_per_s linkstat --tcp "${roots[@]}"
	same "$(linkstat "${roots[@]}" | grep -c IFACE) $(linkstat -n EDEV "${roots[@]}" | grep -c IFACE)" "4 2"
	refuses 2 "all links together" linkstat --tcp eth0
	linkstat -n DEV,TCP --summary --columns +retransmit_pct "${roots[@]}" >mixed
	linkstat -n DEV --summary "${roots[@]}" >apart
	linkstat -n TCP --summary --columns +retransmit_pct "${roots[@]}" | tail -n +2 >>apart
	same "$(<mixed)" "$(<apart)"
	refuses 2 "one schema" linkstat -n DEV,TCP --csv "${roots[@]}"
}

@test "diskstat and linkstat give sar's figures for sysstat's captures" {
	need_corpus procroots/sysstat
	series "$CORPUS"/procroots/sysstat/{1,2,3,4,5}
	# sar counts a device that has just appeared or restarted from zero, where we have no row or gaps.
	agree() {
		grep -v ',,\|,$' | sort >ours
		sar_rows "$1" | cut -d, -f"$2" | sort >theirs
		same "$(comm -23 ours theirs)" ""
		(($(wc -l <ours) * 10 >= $(wc -l <theirs) * 7))
		grep -q '[1-9]\.' ours
	}
	rows device,requests_per_s,read_kib_per_s,write_kib_per_s,size_kib,queue_length,await_ms,util_pct \
		diskstat -p "${roots[@]}" | agree 'DEV +tps' 1-4,6-
	rows link,rx_packets_per_s,tx_packets_per_s,rx_kib_per_s,tx_kib_per_s,rx_compressed_per_s,tx_compressed_per_s,rx_multicast_per_s \
		linkstat "${roots[@]}" | agree 'IFACE +rxpck' 1-8
	linkstat --csv --no-header "${roots[@]}" | cut -d, -f3,12- | agree 'IFACE +rxerr' 1-
}

@test "cgstat gives the same figures from either version of cgroups" {
	for n in 1 2; do
		tree "new$n" "$n" && throttled=4 devices "new$n" "$n"
		app=new$n/sys/fs/cgroup/app
		put "$app/memory.current" 1048576
		put "$app/memory.max" 4194304
		put "$app/memory.events" "oom 9" "oom_kill $n" "oom_group_kill 7"
		put "$app/io.stat" "8:0 rbytes=$((n * 1024)) wbytes=$((n * 2048)) rios=1" "8:16 rbytes=$((n * 1024)) wbytes=0"
		put "$app/pids.current" 3
		put "$app/pids.max" max
		put "$app/cpu.pressure" "some avg10=0 avg60=0 avg300=0 total=$((n * 120000))"

		tree "old$n" "$n"
		top=old$n/sys/fs/cgroup
		put "$top/cpu,cpuacct/app/cpuacct.usage" $((n * 250000000))
		put "$top/cpu,cpuacct/app/cpu.stat" "nr_periods $((n * 10))" "nr_throttled $((n * 4))" "throttled_time $((n * 120000000))"
		put "$top/cpu,cpuacct/app/cpu.cfs_quota_us" 50000
		put "$top/cpu,cpuacct/app/cpu.cfs_period_us" 100000
		put "$top/memory/app/memory.usage_in_bytes" 1048576
		put "$top/memory/app/memory.limit_in_bytes" 4194304
		put "$top/memory/app/memory.oom_control" "oom_kill_disable 0" "oom_kill $n"
		put "$top/memory/memory.limit_in_bytes" 9223372036854771712
		put "$top/blkio/app/blkio.throttle.io_service_bytes" "8:0 Read $((n * 2048))" "8:0 Write $((n * 2048))" "Total 9"
		put "$top/pids/app/pids.current" 3
		put "$top/unified/app/cpu.pressure" "some avg10=0 avg60=0 avg300=0 total=$((n * 120000))"
	done
	for version in new old; do
		series "$version"{1,2}
		prints /app,25.00,50.00,50.00,10,4,40.00,120.00,1024,4096,25.00,1,2.00,2.00,12.00,,,3,, -- \
			cut -d, -f3- <(cgstat --csv --no-header /sys/fs/cgroup/app/ "${roots[@]}")
		prints /, -- rows cgroup,memory_limit_kib cgstat --depth 0 "${roots[@]}"
	done
}

@test "disks, links and cgroups are archived, replayed and plotted" {
	throttled=4 two_seconds
	record a b
	for tool in diskstat linkstat "linkstat --tcp" cgstat usestat; do
		read -ra words <<<"$tool"
		same "$("${words[@]}" --csv --from @0 | cut -d, -f1-12)" "$("${words[@]}" --csv "${roots[@]}" | cut -d, -f1-12)"
	done
	sysplot --json >points
	holds points 'map(select(.chart | IN("disks", "links", "cgroup_cpu", "throttling")) | [.series, .peak]) | unique
		== [["/app", 25], ["/app", 40], ["eth0", 3500], ["sda", 25]]'
}
