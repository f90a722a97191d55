# Reading the profiles of an archive, on made-up ones. A sample of theirs is 1/19 s of CPU time.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

NOON=1767268800 # 2026-01-01
samples() { rows samples preport --sort host --no-children "$@" | awk '{ sum += $1 } END { print sum }'; }
turns() { pexport --folded "$@" | grep -o 'turn[0-9]' | sort -u | xargs; }

@test "a range has its own intervals, across key frames and midnight" {
	shelve archive $((NOON + 10 * 3600)) 20 720 1 one
	same "$(ls archive)" $'2026-01-01.profile.usekit\n2026-01-02.profile.usekit'
	same "$(stat -c %a archive/* | uniq)" 600
	same "$(samples --archive archive)" $((720 * 20 * 19))
	for offset in 0 3580 3600 3620 7180 7200 14380; do
		from=$((NOON + 10 * 3600 + offset))
		same "$(turns --from "@$from" --to "@$((from + 20))")" "turn$((offset / 20 % 4))"
		same "$(samples --from "@$from")" $(((14400 - offset) * 19))
	done
	pflame --from '2026-01-01 23:55' --to 00:05 -o night.svg
	contains "$(<night.svg)" "the archive from 2026-01-01 23:55:00 up to 2026-01-02 00:05:00"
	refuses 1 "they run from 2026-01-01 22:00:00 to 2026-01-02 02:00:00" preport --from 2026-01-03
}

@test "a range takes in both sides of a reboot, where the steady clock starts again" {
	shelve archive "$NOON" 1 100 1 one
	shelve archive $((NOON + 160)) 1 6 1 one
	same "$(samples --archive archive --strict)" $((106 * 19))
	same "$(samples --from "@$((NOON + 99))" --to "@$((NOON + 162))")" $((3 * 19))
	same "$(turns --from "@$((NOON + 99))" --to "@$((NOON + 162))")" "turn0 turn1 turn3"
}

@test "samples are chosen and added up by process, cgroup and host" {
	shelve one "$NOON" 4 10 1 first && shelve two "$NOON" 4 10 2 second
	prints second,1520 first,760 -- rows host,samples preport --sort host --archive one --archive two
	prints /system.slice/db.service/main,570 /system.slice/web.service,190 -- rows cgroup,samples preport --sort cgroup --archive one
	for filter in --comms=web --pid=10 --tid=11 --cgroups=web.service --cgroups=/system.slice/web.service; do
		same "$(samples --archive one "$filter")" 190
	done
	same "$(samples --archive one --cgroups db.service)" 570
	same "$(samples --archive one --cgroups /system.slice)" 760
	refuses 1 "passes the filters" preport --archive one --cgroups service
	pexport --archive one --archive two --pprof -o both.pb.gz
	contains "$(zcat both.pb.gz | tr -d '\0')" second
	same "$(rows samples preport -i both.pb.gz --event cpu-clock --sort comm --no-children | wc -l)" 2
	refuses 2 "given twice" preport --archive one --archive one/
	refuses 2 "only an archive has them" preport -i both.pb.gz --cgroups web.service
	refuses 2 "a file and an archive" pflame -i both.pb.gz --from -1h -o out.svg
	refuses 2 "sample now and read" pflame -a --from -1h -o out.svg
}

@test "one stretch is compared with another of its length, and a note stands for a time" {
	start_s=$(($(date +%s) - 10))
	shelve archive "$start_s" 10 2 1 one
	changes() { rows symbol,base_pct,total_pct preport --children "$@" | grep ^turn | sort | xargs; }
	same "$(changes --from @$((start_s + 10)) --to @$((start_s + 20)) --diff-from "@$start_s")" "turn0,100.00,0.00 turn1,0.00,100.00"
	sysrec --note 'deployed 2.4'
	sysrec --note 'deployed 2.4 to the canary'
	same "$(turns --from 'note:deployed 2.4')" turn1
	same "$(turns --to note:canary)" turn0
	same "$(changes --from note:canary --to @$((start_s + 22)) --diff-to note:canary)" "turn0,100.00,0.00 turn1,0.00,100.00"
	pflame --from note:canary --to @$((start_s + 22)) --diff-to note:canary -o change.svg
	refuses 1 "its latest is 'deployed 2.4 to the canary'" preport --from note:rollback
	refuses 1 "no such note" cpustat --from note:rollback
	refuses 2 "without --from" preport --diff-from -1h
}

@test "usestat names the culprit's hottest functions, and its next command keeps the range" {
	for up in 10 20; do
		btime=$((NOON - 10)) tree "$up" "$up" "cpu0 $((up * 100)) 0 0 0 0 0 0 0 0 0"
		process "$up" 20 db utime=$((up * 100))
	done
	record 10 20
	lacks "$(usestat --archive archive --summary)" "its time in"
	shelve archive "$NOON" 10 2 1 one
	usestat --archive archive --summary --json | jq -c 'select(.resource == "cpu" and .name == "all")' >finding
	next=$(jq -r .next finding)
	same "$next" "preport --pid 20 --archive archive --from 2026-01-01T12:00:00.000Z --to 2026-01-01T12:00:10.000Z"
	IFS=, read -r symbol pct < <(sh -c "$next --csv --no-header --sort symbol --columns symbol,self_pct --limit 1")
	contains "$(jq -r .culprits finding)" "Pid 20 spent its time in $symbol ($(printf %.0f "$pct")%)"
}

@test "a cut or a changed byte loses whole intervals from there on, and is told of" {
	shelve whole "$NOON" 1 3 1 one
	name=2026-01-01.profile.usekit size=$(cat whole/* | wc -c)
	mkdir archive
	ends=$(perl -0777 -ne 'print pos() - 1, " " while /\0/g' whole/*)$size
	intact=0
	for ((bytes = 18; bytes <= size; bytes++)); do
		head -c "$bytes" "whole/$name" >"archive/$name"
		found=$(preport --sort host --no-children --archive archive --csv --no-header --columns samples 2>told) || true
		[[ " $ends " == *" $bytes "* ]] || contains "$(<told)" lost
		[[ " ${ends#* } " != *" $bytes "* ]] || intact=$((intact + 1))
		same "$bytes: ${found:-0}" "$bytes: $((intact * 19))"
	done
	same "$intact" 3
	for place in 30 $((size / 2)) $((size - 3)); do
		cp whole/* archive
		printf '\125\252' | dd of="archive/$name" bs=1 seek="$place" conv=notrunc status=none
		run -1 sysrec --verify
		contains "$output" "$name: lost"
		run -1 preport --strict --archive archive
	done
	# A later run starts afresh behind the damage.
	shelve archive $((NOON + 60)) 1 3 1 one
	same "$(samples --from "@$((NOON + 60))" 2>&1)" 57
}

@test "a write that finds no room is taken back, and recording goes on when there is room" {
	run -1 bash -c "trap '' XFSZ; ulimit -f 4; shelve archive $NOON 1 100 1 one"
	contains "$output" "what it held is intact"
	sysrec --verify
	before=$(samples --archive archive)
	((before > 0 && before % 19 == 0))
	shelve archive $((NOON + 200)) 1 2 1 one
	same "$(samples --archive archive)" $((before + 38))
}

@test "--info, --keep and --max-size cover profiles" {
	shelve archive $(($(date +%s) - 3 * 86400)) 3600 1 1 one
	shelve archive $(($(date +%s) - 86400)) 1 5 1 one
	same "$(rows samples,host sysrec --info | tail -1 | cut -d, -f2)" one
	same "$(rows samples sysrec --info | awk '{ sum += $1 } END { print sum }')" 6
	sysrec --no-tasks --keep 36h
	same "$(samples --archive archive)" 95
	sysrec --no-tasks --max-size 1K || true
	refuses 1 "sysrec --profile 10 records them" preport --archive archive
}

@test "the first format of profiles is still read" {
	prints web,36 db,116 -- sort -r <(rows comm,samples preport --sort comm --archive "$PROJECT/tests/fixtures/profile-1")
	same "$(turns --archive "$PROJECT/tests/fixtures/profile-1" --from "@$((NOON + 2))" --to "@$((NOON + 6))")" "turn1 turn2"
	same "$(rows period preport --sort host --archive "$PROJECT/tests/fixtures/profile-1")" $((152 * 52631578))
}
