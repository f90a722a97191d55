# sysrec, and the monitors on its archives.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

sadc=$(echo /usr/lib*/s*/sadc)
bytes() { cat "$@" | wc -c; }

for _ in {1..200}; do
	sysrec --archive ours --no-tasks
	"$sadc" -S XALL -f 1 1 theirs
	sleep 1
done
ours=$(($(bytes ours/*) / 200)) theirs=$(($(bytes theirs) / 200))
ratio "sysrec --no-tasks, 200 runs: bytes a record over sadc -S XALL's" 1/8 B
# As under cron, neither finds the caches warm from its last run.
PAUSE_MS=20 duel 15 20 cpu "sysrec --archive ours --no-tasks" "$sadc -S XALL -f 1 1 theirs"
ratio "  CPU over sadc -S XALL -f's" 1 ms
forge full $(($(date +%s) / 86400 * 86400)) 1 86000
PAUSE_MS=20 duel 15 20 cpu "sysrec --archive full --no-tasks" "$sadc -S XALL -f 1 1 theirs"
ratio "  the same after 86,000 records that day" 1 ms

start_crowd 1000 1 4
sysrec --archive crowded 1 60 &
atop -w atop.raw 1 60
wait $!
stop_crowd
ours=$(($(bytes crowded/*) / 60)) theirs=$(($(bytes atop.raw) / 60))
ratio "sysrec 1 60, 1,000 processes: bytes a record over atop -w's" 1/10 B

# sadc cannot be hurried, so its second record is repeated with later times and more ticks.
"$sadc" 1 1 long.sa
head_bytes=$(bytes long.sa)
"$sadc" 1 1 long.sa
tail -c +$((head_bytes + 1)) long.sa | perl -0777 -ne '
	my ($uptime, $time, $rest, $cpus, $others) = unpack "Q Q a8 L a*";
	my @ticks = unpack "Q" . 10 * $cpus, $others;
	for my $i (1 .. 99998) {
		for my $cpu (1 .. $cpus - 1) { my $busy = int rand 100;
			for ($cpu, 0) { $ticks[10 * $_] += $busy; $ticks[10 * $_ + 3] += 100 - $busy } }
		print pack("Q Q a8 L Q*", $uptime + 100 * $i, $time + $i, $rest, $cpus, @ticks), substr $others, 80 * $cpus;
	}' >later
cat later >>long.sa
forge long 1767225600 1 100000
duel 7 1 wall "cpustat -P ALL --archive long" "sar -P ALL -f long.sa"
(($(sar -P ALL -f long.sa | grep -c ' all ') > 99990))
ratio "cpustat -P ALL, 100,000 records: time over sar -P ALL's" 1/2 ms

forge month 1767225600 10 259200
forge day 1768435200 10 8640
range="--from 2026-01-15T12:00Z --to 2026-01-15T12:05Z"
duel 9 50 wall "cpustat -P ALL --archive month $range" "cpustat -P ALL --archive day $range"
ratio "five minutes: time out of 30 days over out of one" 2 ms
for command in "cpustat -P ALL" "cpustat -P ALL --openmetrics" sysplot; do
	read -ra words <<<"$command"
	take 1 setarch -R "${words[@]}" --archive month --to 2026-01-11T00:00Z
	theirs=$peak
	take 1 setarch -R "${words[@]}" --archive month
	ours=$peak
	ratio "$command: peak memory, 30 days over 10" 1.1 KiB
done

# A container host: each minute, five links come and five go.
churn() {
	local minute link links
	for ((minute = 1; minute <= $2; minute++)); do
		links=()
		for ((link = minute * 5; link < minute * 5 + 20; link++)); do
			links+=("veth$link: $((minute * 1000)) $minute 0 0 0 0 0 0 0 0 0 0 0 0 0 0")
		done
		tree churning $((minute * 60))
		put churning/proc/net/dev "Inter-|" " face |" "${links[@]}"
		sysrec --archive "$1" --sysroot churning
	done
}
churn short-churn 400
churn long-churn 4000
for command in "linkstat --summary" usestat; do
	duel 7 1 cpu "$command --archive long-churn" "$command --archive short-churn"
	ratio "$command, links that come and go: CPU, 4,000 samples over 400" 12 ms
done
