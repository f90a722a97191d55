# usestat, pstat --top, and the monitors of many devices.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

start_crowd 1000 10 4
printf '%s &\n' "pidstat 1 1" "mpstat -P ALL 1 1" "vmstat 1 2" "iostat -x 1 2" "sar -n DEV 1 1" "top -bn1" >six
echo wait >>six
duel 5 1 cpu usestat "sh six"
ratio "usestat, 10,000 threads: CPU over the six tools'" 1/4 ms

# A refresh costs what 20 more of them add to a run on a terminal. Starting costs much more, and varies.
refresh_ms() {
	local round costs=() first
	for round in 1 2 3 4 5; do
		take 1 script -qec "stty rows 40 cols 120; $1 2" /dev/null </dev/null
		first=$cpu
		take 1 script -qec "stty rows 40 cols 120; $1 22" /dev/null </dev/null
		costs[round]=$(calc "($cpu - $first) / 20")
	done
	median "${costs[@]}"
}
export TERM=xterm
ours=$(refresh_ms "pstat --top 0.5") theirs=$(refresh_ms "top -d 0.5 -n")
ratio "pstat --top: CPU for a refresh over top's" 1/5 ms
stop_crowd

for count in 250 5000; do
	for n in 1 2; do
		dir=many$count/$n
		tree "$dir" "$n"
		mkdir -p "$dir/proc/net" "$dir/sys/fs/cgroup"
		seq -f "8 0 disk%gx $n 0 $n $n $n 0 $n $n 0 $n $n" "$count" >"$dir/proc/diskstats"
		seq -f "eth%g: $n $n 0 0 0 0 0 0 $n $n 0 0 0 0 0 0" "$count" >"$dir/proc/net/dev"
		(cd "$dir/sys/fs/cgroup" && touch cgroup.controllers && seq -f job%g "$count" | xargs mkdir &&
			for job in job*; do
				printf '%s\n' "usage_usec $n" "nr_periods $n" "nr_throttled $n" >"$job/cpu.stat"
				echo 50000 100000 >"$job/cpu.max"
			done)
	done
done
for tool in diskstat linkstat cgstat usestat; do
	duel 5 3 cpu "$tool --sysroot many5000/1 --sysroot many5000/2" "$tool --sysroot many250/1 --sysroot many250/2"
	ours=$(calc "$ours / 5") theirs=$(calc "$theirs * 4")
	ratio "$tool: CPU for each device, at 5,000 over at 250" 1.5 us
done
