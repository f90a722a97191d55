# cpustat, vstat and loadavg.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

# The peers take no interval under a second, so each pair runs side by side. A sample's cost is what
# 20 more of them add to a run.
side_by_side() {
	local copy
	for copy in 1 2 3 4 5; do
		measure 1 "${@:2}" 1 1 >"$1.short.$copy" &
		measure 1 "${@:2}" 1 21 >"$1.long.$copy" &
		sleep 0.03
	done
}

sample_us() {
	local short_runs long_runs
	mapfile -t short_runs < <(cut -d' ' -f1 "$1".short.*)
	mapfile -t long_runs < <(cut -d' ' -f1 "$1".long.*)
	calc "($(median "${long_runs[@]}") - $(median "${short_runs[@]}")) / 20 * 1000"
}

side_by_side cpustat cpustat -P ALL
side_by_side mpstat mpstat -P ALL
side_by_side vstat vstat
side_by_side vmstat vmstat
side_by_side loadavg loadavg
side_by_side sar sar -q
wait
for pair in cpustat:mpstat vstat:vmstat loadavg:sar; do
	ours=$(sample_us "${pair%:*}") theirs=$(sample_us "${pair#*:}")
	ratio "${pair%:*}: CPU for a sample over ${pair#*:}'s" 1 us
done
duel 7 100 cpu loadavg uptime
ratio "loadavg: CPU for one line over uptime's" 1 ms

# A series of trees that differ in their uptime stands in for 100,000 sleeps.
many_cpus base 1 4
perl -e 'for (1 .. 100001) { mkdir $_; mkdir "$_/proc"; open my $f, ">", "$_/proc/uptime" or die;
	print $f "$_.00 0\n"; for my $n (qw(stat meminfo loadavg)) { symlink "../../base/proc/$n", "$_/proc/$n" } }'
mapfile -t roots < <(seq -f '--sysroot=%g' 100001)
(
	ulimit -s "$(ulimit -H -s)" # which bounds the command line
	for tool in cpustat vstat loadavg; do
		take 1 setarch -R "$tool" "${roots[@]}" 1 1000
		theirs=$peak
		take 1 setarch -R "$tool" "${roots[@]}"
		ours=$peak
		ratio "$tool: peak memory at 100,000 samples over at 1,000" 1.05 KiB
	done
	exit "$short"
) || short=1

per_cpu=()
for cpus in 64 1024; do
	for i in {1..100}; do
		many_cpus "cpus$cpus/$i" "$i" "$cpus"
	done
	roots=("cpus$cpus"/{1..100})
	take 10 cpustat -P ALL "${roots[@]/#/--sysroot=}"
	per_cpu+=("$(calc "$cpu * 1000 / $cpus")")
done
ours=${per_cpu[1]} theirs=${per_cpu[0]}
ratio "cpustat -P ALL: CPU for each CPU, at 1,024 over at 64" 1.5 us
