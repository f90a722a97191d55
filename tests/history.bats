# The monitors on archives.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# The minutes and seconds at which rows end.
ends() {
	rows time loadavg "$@" | cut -c15-19 | xargs
}

@test "every monitor replays what it shows from the trees themselves" {
	need_corpus procroots/sysstat
	series "$CORPUS"/procroots/sysstat/{1,2,3,4,5}
	sysrec --threads --command-lines "${roots[@]}"
	for command in "cpustat -A" "cpustat -P ALL -T --csv" "vstat -a --csv" "vstat -s" loadavg "diskstat -p --csv" linkstat "pstat -urdwRtl -U" \
		"pstat -p ALL -w --json --summary --columns +state,nice,affinity,threads,ppid,cgroup"; do
		read -ra words <<<"$command"
		same "$("${words[@]}" --archive archive | grep -v 'NO SAMPLES' | sort -u)" "$("${words[@]}" "${roots[@]}" | sort -u)"
	done
}

@test "a process's wait is the sum of its threads', across runs and a thread's exit" {
	tree a 10 && process a 5 job threads=3 && thread a 5 6 t wait=7000000000 && thread a 5 7 t
	tree b 20 && process b 5 job threads=2 wait=1000000000 && thread b 5 7 t wait=2000000000
	record a a
	record b b
	prints 30.00 -- rows wait_pct pstat --from @0
}

@test "a range takes the intervals that lie mostly within it" {
	ramp 60 120 180 240 300
	record 60 120 180 240 300
	same "$(ends --from '2026-01-01 00:02' --to 00:04)" "03:00 04:00"
	same "$(ends --from '2026-01-01 00:01:50' --to 00:04:10)" "03:00 04:00"
	same "$(ends --from '2026-01-01 00:02:10' --to 00:02:20)" "03:00"
	same "$(ends --to '2026-01-01 00:02')" "02:00"
	same "$(ends --archive archive/2026-01-01.system.usekit --from 12:04am)" "05:00"
	refuses 1 "samples run from 2026-01-01 00:01:00 to 2026-01-01 00:05:00" cpustat --from 2026-01-02
}

@test "any range gives the rows that reading everything does" {
	forge archive 1767300000 37 700
	rows time,usr_pct cpustat --from @0 >all
	RANDOM=3
	for _ in {1..25}; do
		first=$((RANDOM % 690)) count=$((RANDOM % 9 + 1))
		same "$(rows time,usr_pct cpustat --from "@$((1767300000 + first * 37))" \
			--to "@$((1767300000 + (first + count) * 37))")" "$(tail -n +$((first + 1)) all | head -n "$count")"
	done
}

@test "--every merges on the clock, weighing by time" {
	tree 1 240 "cpu0 0 0 0 0 0 0 0 0 0 0"
	tree 2 300 "cpu0 6000 0 0 0 0 0 0 0 0 0"
	free=100000 tree 3 360 "cpu0 12000 0 0 0 0 0 0 0 0 0"
	free=600000 tree 4 600 "cpu0 12000 0 0 24000 0 0 0 0 0 0"
	record 1 2 3 4
	prints 2026-01-01T00:05:00.000Z,60.000,100.00,400000 2026-01-01T00:10:00.000Z,300.000,20.00,500000 -- \
		rows time,interval_s,usr_pct,free_kib vstat --every 5m
	same "$(ends --every 1m)" "05:00 06:00 10:00"
}

@test "the interval across midnight is kept, and text then has dates" {
	ramp 86390 86410 86420
	record 86390 86410 86420
	prints 20.000 10.000 -- rows interval_s cpustat --from @0
	prints 20.000,25.00 -- rows interval_s,cpu_pct pstat --from 2026-01-02 --to 00:00:10
	contains "$(cpustat --from @0 --to 2026-01-03)" "2026-01-02 00:00:10  all"
	contains "$(cpustat --from 2026-01-02)" $'\n00:00:10     all'
}

@test "text marks restarts, holes and notes in their places" {
	ramp 100 110 120 900
	btime=1767226800 ramp 5 15
	record 100 110 120 900 5 15
	# shellcheck disable=SC2016  # for awk
	prints 00:01:50 00:02:00 "00:02:00 NO SAMPLES for 13m00s;" 00:15:00 "00:20:05 LINUX RESTART (1 CPU)" 00:20:15 -- \
		awk '$2 == "all" && /^0/ { print $1 } /RESTART|SAMPLES/ { print $1, $2, $3, $4, $5 }' <(cpustat --from 2026-01-01)
	refuses 1 "no data" cpustat --from '2026-01-01 00:04' --to 00:05

	sysrec --no-tasks && sysrec --note $'v2\e[2J\n' && sysrec --no-tasks
	contains "$(loadavg --from -1h)" 'NOTE v2\x1b[2J\n'
	lacks "$(loadavg --from -1h --csv 2>/dev/null)" v2
}

@test "a change of daylight saving is marked, and its repeated hour is called ambiguous" {
	export TZ=CET-1CEST,M3.5.0,M10.5.0/3
	btime=1792886400 ramp 0 1800 3600 5400 # from 2026-10-25 00:00 UTC
	record 0 1800 3600 5400
	contains "$(loadavg --from 2026-10-25)" "CLOCKS WENT BACK 1h00m, to CET"
	refuses 2 "ambiguous" loadavg --from '2026-10-25 02:30'
	prints 2026-10-25T01:30:00.000Z -- rows time loadavg --from 2026-10-25T02:00+01:00
}

@test "a clock that was stepped back hides no interval" {
	ramp 1000 1010
	btime=1767224700 ramp 1020 1030
	record 1000 1010 1020 1030
	prints 10.000 10.000 10.000 -- rows interval_s cpustat --from @0
	same "$(ends --from '2026-01-01 00:02' --to 00:03)" "02:10"
	contains "$(cpustat --from @0 --openmetrics 2>&1)" "2 rows are left out"
	contains "$(cpustat --from 2027-01-01 2>&1)" "from 2026-01-01 00:02:00 to 2026-01-01 00:16:50"
}

@test "a clock that visits another day neither restarts nor counts time twice" {
	ramp 10 20 50 60
	btime=1767500000 ramp 30 40
	for up in 10 20 30 40 50 60; do put "$up/proc/sys/kernel/random/boot_id" one; done
	record 10 20 30 40 50 60
	same "$(rows interval_s cpustat --from @0 --summary 2>&1)" 50.000
}

@test "a close recording amid a slow beat makes no hole" {
	ramp {60..420..60} {421..430} {480..660..60}
	record {60..420..60} {421..430} {480..660..60}
	lacks "$(cpustat --archive archive)" "NO SAMPLES"
}

@test "pstat chooses by pid and by stored user name, and says what is missing" {
	ramp 10 20
	process 10 6 other uid=54321 && process 20 6 other uid=54321 utime=100
	record 10 20
	prints other -- rows command pstat --from @0 -p 6
	prints job -- rows command pstat --from @0 -U root
	prints other -- rows command pstat --from @0 --user=54321
	run -1 pstat --from @0 -p 7
	contains "$output" "not in that range"
	sysrec --archive lean --no-tasks 0.02 2
	refuses 1 "--no-tasks" pstat --archive lean
}

@test "bad history options and bad archives are named" {
	refuses 1 "how to start recording" cpustat --from 03:00
	refuses 2 "use --every" cpustat --from 03:00 5
	refuses 2 "ambiguous" cpustat --from 03/04/2026
	refuses 2 "not after the start" cpustat --from -1h --to -2h
	refuses 2 "one source" cpustat --from -1h --sysroot /
	refuses 1 "no archive files" cpustat --archive .
	echo text >plain && gzip -k plain && mkfifo pipe
	refuses 1 "neither" cpustat --archive plain
	refuses 1 "neither" cpustat --archive plain.gz
	refuses 1 "not a plain file" cpustat --archive pipe
	sysrec
	refuses 1 "one sample" cpustat --from -1h
}

@test "a restart that sysstat marks holds between two samples of one uptime" {
	sadc=$(echo /usr/lib*/s*/sadc)
	"$sadc" 1 1 sa01
	first_bytes=$(wc -c <sa01)
	sleep 0.05
	"$sadc" 1 1 sa01
	tail -c +$((first_bytes + 1)) sa01 >last
	"$sadc" sa01
	cat last >>sa01
	contains "$(cpustat --archive sa01)" "LINUX RESTART"
}

@test "sysstat's files give sar's figures" {
	mkdir sa
	sadc=$(echo /usr/lib*/s*/sadc)
	start spin 1 1500
	"$sadc" -S INT,DISK,SNMP 1 3 sa/sa01
	"$sadc" -C deployed sa/sa01
	"$sadc" sa/sa01
	"$sadc" 1 2 sa/sa01
	# theirs OPTIONS FIELDS: those fields of sadf's rows.
	theirs() { sadf -d sa/sa01 -- "${@:1:$#-1}" | grep -vE '^#|RESTART|COM' | cut -d';' -f"${*: -1}" | tr ';' ,; }
	ours() { rows "$@" --archive sa; }
	same "$(ours cpu,usr_pct,nice_pct,sys_pct,iowait_pct,steal_pct,irq_pct,soft_pct,guest_pct,gnice_pct,idle_pct \
		cpustat -P ALL | sed s/^all/-1/)" "$(theirs -u ALL -P ALL 4-)"
	same "$(ours running,tasks,load1,load5,load15,blocked loadavg)" "$(theirs -q 4-)"
	same "$(ours forks_per_s,cswch_per_s vstat)" "$(theirs -w 4-)"
	same "$(ours free_kib,available_kib,buffers_kib,cache_kib,active_kib,inactive_kib,dirty_kib vstat)" "$(theirs -r 4,5,8,9,12-14)"
	same "$(ours read_kib_per_s,write_kib_per_s,faults_per_s,majflt_per_s vstat)" "$(theirs -B 4-7)"
	same "$(ours link,rx_packets_per_s,tx_packets_per_s,rx_kib_per_s,tx_kib_per_s linkstat | sort)" "$(theirs -n DEV 4-8 | sort)"
	same "$(ours link,rx_errors_per_s,tx_errors_per_s,rx_drops_per_s linkstat | sort)" "$(theirs -n EDEV 4-6,8 | sort)"
	same "$(ours active_per_s,passive_per_s,rx_segments_per_s,tx_segments_per_s linkstat --tcp)" "$(theirs -n TCP 4-)"
	same "$(ours read_kib_per_s,write_kib_per_s,queue_length,util_pct diskstat | sort)" "$(theirs -d 6,7,10,12 | sort)"
	same "$(ours intr_per_s cpustat -I SUM)" "$(theirs -I SUM 5)"
	[[ ! -e /proc/pressure/cpu ]] || same "$(ours cpu_pressure_pct loadavg)" "$(theirs -q CPU 7)"
	same "$(cpustat --archive sa/sa01 | grep -cE 'NOTE deployed|LINUX RESTART|  all')" 6
	refuses 1 "processes were not recorded" pstat --archive sa

	head -c -5 sa/sa01 >short
	run -1 cpustat --archive short --strict
	contains "$output" "Average:"
}

@test "a day without a midnight is one period, and so is the day before it" {
	forge archive "$(date -d 2024-09-06T12:00Z +%s)" 3600 96
	prints 2024-09-07T04 2024-09-08T04 2024-09-09T03 2024-09-10T03 2024-09-11T03 -- \
		cut -c1-13 <(TZ=America/Santiago rows time loadavg --archive archive --every 1d | date -u -f - +%FT%H)
}

@test "a time that may mean something else is refused, and one that cannot is taken" {
	btime=$(date -d 2026-12-26 +%s) ramp 10 20 && record 10 20
	refuses 2 "--from 03:00 --to 04:00" loadavg --from 03:00-04:00
	refuses 2 "minutes or as months" loadavg --from -1M
	refuses 2 "ambiguous" loadavg --from 01/02/2026
	for date in 12/26/2026 26.12.2026; do
		prints 2026-12-26 -- cut -c1-10 <(rows time cpustat --from $date --to 2026-12-27)
	done
}
