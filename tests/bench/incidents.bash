# usestat --incidents and --top, on a made-up week at ten seconds with 500 processes.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

start_s=1767225600
plant planted "$start_s" 10 60480 500 >/dev/null
duel 7 1 wall "usestat --incidents --archive planted --from @$start_s" "cpustat --archive planted --from @$start_s"
ratio "usestat --incidents, a week: time over cpustat --from's" 2 ms

screen() { tmux -S socket -f /dev/null "$@"; }
used_ms() { awk '{ print $1 / 1e6 }' "/proc/$(screen display -p '#{pane_pid}')/schedstat"; }

# cost_of COUNT KEYS...: sets ours to the CPU time of one press, with its redrawing. A time among the keys
# moves on by a minute each time.
cost_of() {
	local before minute
	before=$(used_ms)
	for ((minute = 10; minute < 10 + $1; minute++)); do
		screen send-keys -- "${@:2}"
		sleep 0.1
		set -- "${@/:$minute/:$((minute + 1))}"
	done
	ours=$(calc "($(used_ms) - $before) / $1")
}

take 3 usestat --archive planted --from @$((start_s + 86400)) --to @$((start_s + 2 * 86400)) --summary
theirs=$cpu
screen new-session -d -x 120 -y 40 "exec usestat --top --archive planted --from @$((start_s + 120000))"
sleep 4
cost_of 40 Right
ratio "usestat --top, a step on: CPU over usestat --summary of its day" 1/100 ms
cost_of 40 Left
ratio "  a step back" 1/100 ms
cost_of 40 g 14:10 Enter
ratio "  a jump to a time" 1/100 ms
cost_of 9 n
ratio "  a jump to the next incident" 1/100 ms
screen kill-server

start_crowd 1000 1 4
for command in "top -d 1" "usestat --top 1"; do
	theirs=$ours
	sleep 0.5
	screen new-session -d -x 120 -y 40 "exec $command"
	sleep 3 && before=$(used_ms)
	sleep 15 && ours=$(calc "($(used_ms) - $before) / 15")
	screen kill-server
done
ratio "usestat --top, 1,000 processes: CPU for a refresh over top's" 1/3 ms
