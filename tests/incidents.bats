# usestat --incidents
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"
# shellcheck source=tests/safiles.bash
. "$BATS_TEST_DIRNAME/safiles.bash"

START=1767225600 # 2026-01-01
found() { rows "$1" usestat --incidents --archive archive "${@:2}"; }

# cpu_story STEP_S PCT...: records a machine whose one CPU is so busy in each interval, through
# process 5, "job". At 100 it is saturated. It starts at uptime $up, or 100.
cpu_story() {
	local step=$1 up=${up-100} busy=0 idle=0 pct trees=()
	for pct in 0 "${@:2}"; do
		busy=$((busy + pct * step)) idle=$((idle + (100 - pct) * step))
		tree "t$up" "$up" "cpu0 $busy 0 0 $idle 0 0 0 0 0 0"
		((pct == 100)) || put "t$up/proc/loadavg" "0 0 0 1/9 9"
		process "t$up" 5 job utime="$busy"
		trees+=("t$up") up=$((up + step))
	done
	record "${trees[@]}"
}

@test "a week with twelve planted incidents gives those twelve, with their culprits" {
	plant archive "$START" 60 10080 30 >planted
	same "$(wc -l <planted)" 12
	usestat --incidents --archive archive --json |
		jq -r '[(.start, .end | sub(".000Z"; "Z") | fromdate), .resource, .name, .verdict, .culprit // ""] | join(",")' >listed
	diff planted listed
	contains "$(usestat --incidents --archive archive --csv | head -1)" start,end,resource,name,verdict,culprit,
	same "$(usestat --incidents --archive archive | tail -1)" "12 incidents from 2026-01-01 00:00:00 to 2026-01-07 23:59:00 UTC."
}

@test "the command that an incident gives shows its culprit" {
	plant archive "$START" 60 1000 10 >/dev/null
	tried=0
	while IFS=$'\t' read -r culprit next; do
		[[ $next =~ ^(pstat|diskstat|linkstat) ]] || continue
		contains "$(bash -c "$next" 2>&1)" "$culprit"
		tried=$((tried + 1))
	done < <(usestat --incidents --archive archive --json | jq -r 'select(.culprit) | [.culprit, .next] | @tsv')
	same "$tried" 6
	contains "$(found next)" "journalctl -k -p warning -b all --since @$((START + 28800)) --until @$((START + 28861))"
}

@test "notes, gaps and reboots stand among the incidents, in the order of time" {
	plant archive "$START" 10 1000 10 1 >/dev/null
	prints cgroup,oom,10.000 note,note,0.000 gap,gap,110.000 reboot,reboot,130.000 -- tail -4 <(found resource,kind,length_s)
	contains "$(found finding)" "deployed 2.4"
	same "$(found start,peak_time | tail -1)" 2026-01-01T02:44:00.000Z,2026-01-01T02:45:30.000Z
	same "$(found kind --from note:deployed | xargs)" "note gap reboot"
}

@test "a dip does not split an episode, and a calm does" {
	cpu_story 10 10 85 100 10 10 10 10 10 10 90 10 10 10 10 10 10 10 85
	prints 2026-01-01T00:01:50.000Z,90.000,30.000,saturated,2026-01-01T00:02:10.000Z,job,5,0 \
		2026-01-01T00:04:30.000Z,10.000,10.000,busy,2026-01-01T00:04:40.000Z,job,5,1 \
		-- found start,length_s,bad_s,verdict,peak_time,culprit,pid,goes_on
	prints saturated -- found verdict --threshold cpu_busy_pct=95
	rm -r archive
	cpu_story 600 100 10 100 100
	prints 600.000 1200.000 -- found length_s
}

@test "a reboot ends an episode" {
	cpu_story 10 100 100
	btime=$((START + 140)) up=5 cpu_story 10 100
	prints cpu,0 reboot,0 cpu,1 -- found resource,goes_on
}

@test "the culprit is whoever came first in most intervals, not a bystander at the peak" {
	ticks=(0 0)
	for up in 10 20 30 40 50; do
		ticks[up == 30]=$((ticks[up == 30] + (up == 30 ? 990 : 900)))
		tree "$up" "$up" "cpu0 $((ticks[0] + ticks[1])) 0 0 $((up * 100 - ticks[0] - ticks[1])) 0 0 0 0 0 0"
		put "$up/proc/loadavg" "0 0 0 1/9 9"
		process "$up" 5 $'=st\e[1meady' utime="${ticks[0]}"
		process "$up" 6 passer utime="${ticks[1]}"
	done
	record 10 20 30 40 50
	prints 99.00,5 -- found peak,pid
	contains "$(usestat --incidents --archive archive)" 'Mostly =st\x1b[1meady (pid 5).'
}

@test "a quiet day is one line, and a day on which the recorder died is not quiet" {
	now=$(date +%s)
	btime=$((now - 90000)) cpu_story 10 100 100
	btime=$((now - 90000)) up=89970 cpu_story 10 10 10 10
	run -0 --separate-stderr usestat --incidents --from -1m
	same "${#lines[@]}:$stderr" 1:
	contains "$output" "No incidents from"
	prints gap -- rows kind usestat --incidents
	same "$(usestat --incidents --from -1m --csv | wc -l)" 1
	rm -r archive
	btime=$((now - 7200)) cpu_story 10 10 10
	prints gap,1 -- rows kind,goes_on usestat --incidents
	rm -r archive
	cpu_story 10 10 10
	prints 2026-01-01T00:02:00.000Z,gap,1 -- rows start,kind,goes_on usestat --incidents
}

@test "a gap is told where a range begins or ends in it, or the archive begins with it" {
	cpu_story 10 10 10 10
	up=9000 cpu_story 10 10 10 10
	prints gap,1000.000 -- found kind,length_s --from @$((START + 8000))
	prints gap,870.000 -- found kind,length_s --to @$((START + 1000))
	rm archive/* && record t130 t9000 t9010 t9020
	prints gap,8870.000 -- found kind,length_s
}

@test "an episode ends where the clock is set, and keeps its true length" {
	for up in 10 20 30 40 50; do
		btime=$((START + (up < 40 ? 7200 : 3600))) tree "$up" "$up" "cpu0 $((up * 100)) 0 0 0 0 0 0 0 0 0"
	done
	record 10 20 30 40 50
	prints 2026-01-01T01:00:30.000Z,20.000 2026-01-01T02:00:10.000Z,20.000 -- found start,length_s
}

@test "it works on sysstat's files, and for a user who may not see the processes" {
	old_sa 10 '<' 8 >sa14
	prints cpu,busy, reboot,, note,, cpu,busy, -- \
		rows resource,verdict,culprit usestat --incidents --archive sa14 --threshold cpu_busy_pct=20,cpu_runnable=9
	bash -c "$(rows next usestat --incidents --archive sa14 --threshold cpu_busy_pct=20 | head -1)"
	need_root
	cpu_story 10 100
	chmod -R go+rX "$BATS_RUN_TMPDIR" && chmod 600 archive/*.tasks.usekit
	run -0 --separate-stderr as_user usestat --incidents --archive archive --csv --no-header --columns resource,culprit
	same "$output" cpu,
	contains "$stderr" "try sudo"
}

@test "a real recording gives its own incident" {
	start sysrec 0.2
	await test -e archive
	sleep 0.5
	spin $((2 * $(nproc))) 700
	sleep 0.5
	contains "$(found resource,culprit)" cpu,spin
}

@test "what cannot be done is refused with its cause" {
	cpu_story 10 10
	refuses 2 "choose one of" usestat --incidents --workload
	refuses 2 "judges each interval" usestat --incidents --every 5m
	refuses 2 "they are events" usestat --incidents --openmetrics
	refuses 2 "history takes no interval" usestat --incidents 1
	refuses 2 culprit usestat --incidents --archive archive --columns culprti
	refuses 1 "its samples run from 2026-01-01" usestat --incidents --from -1h
}
