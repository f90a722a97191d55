# Recording, and what an archive survives.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

samples() {
	sysrec --info --csv --no-header --columns file,samples | awk -F, '/system/ { n += $2 } END { print n }'
}

has_samples() {
	(($(samples 2>/dev/null) + 0 >= $1))
}

@test "one run appends one sample, silently, with tasks kept private" {
	umask 077
	same "$(sysrec 2>&1 && sysrec 2>&1)" ""
	same "$(samples)" 2
	prints 755 644 600 -- stat -c %a archive archive/*.system.usekit archive/*.tasks.usekit
	contains "$(rows pid,user pstat -p $$ --from -1h)" "$$,$(id -un)"
}

@test "an interval goes on until COUNT or a signal" {
	sysrec --no-tasks 0.02 5
	same "$(samples)" 5
	start sysrec --no-tasks 0.02
	await has_samples 8
	kill $!
	wait $!
	sysrec --verify
	lacks "$(ls archive)" tasks
}

@test "command lines and threads are stored only on request" {
	ramp 10 20
	record 10 20
	run -0 --separate-stderr rows tid,command pstat -tl --from @0
	same "$output" ,job
	contains "$stderr" "sysrec --threads"
	contains "$stderr" "sysrec --command-lines"
	sysrec --archive full --threads --command-lines --sysroot 10 --sysroot 20
	prints ",job --flag" 5,job -- rows tid,command pstat -tl --archive full
}

@test "a reader who may not read the tasks is told so" {
	need_root
	shared=$(mktemp -d /tmp/shared.XXXXXX) && chmod 755 "$shared"
	sysrec --archive "$shared" 0.02 2
	run as_user cpustat --archive "$shared"
	system=$status
	run --separate-stderr as_user sysplot --archive "$shared"
	plot="$status $stderr"
	run --separate-stderr as_user pstat --archive "$shared"
	rm -r "$shared"
	same "$system $status" "0 1"
	contains "$stderr" "tasks.usekit: Permission denied"
	contains "$plot" "0 sysplot: cannot read"
}

@test "an ordinary user records at home, and without that reads the system's archive" {
	need_root
	unshare -m true || skip "needs a mount namespace"
	export -f as_user
	unset USEKIT_ARCHIVE XDG_STATE_HOME
	# shellcheck disable=SC2016  # for the inner shell
	prints 3 2 /var/log/me/.local/state/usekit /var/log/me/state/usekit -- unshare -m bash -ec '
		mount -t tmpfs -o mode=755 none /var/log
		install -d -o 65534 /var/log/me && export HOME=/var/log/me
		sysrec --no-tasks 0.02 4
		as_user loadavg --json --from -1h | wc -l
		as_user sysrec --no-tasks 0.02 3
		as_user loadavg --json --from -1h | wc -l
		XDG_STATE_HOME=$HOME/state as_user sysrec
		find $HOME -name usekit | sort'
}

@test "--keep and --max-size remove the oldest days, and only our files" {
	mkdir archive
	for day in 01 02 03 04; do
		head -c 100K /dev/zero | tee archive/2025-12-$day.{system,tasks}.usekit >/dev/null
	done
	head -c 10K /dev/zero >archive/2030-01-01.system.usekit
	touch archive/{sa01,2025-12-01.system.usekit.bak,2025-12-1.system.usekit} precious
	ln -s ../precious archive/2025-11-01.system.usekit
	ramp 10 20
	sysrec --keep 30d --sysroot 10 --sysroot 20
	[[ ! -e archive/2025-12-01.tasks.usekit && -e archive/2025-12-02.tasks.usekit ]]
	sysrec --max-size 350K --sysroot 10 --sysroot 20
	prints 2025-11-01.system.usekit 2025-12-01.system.usekit.bak 2025-12-04.{system,tasks}.usekit \
		2025-12-1.system.usekit 2026-01-01.{system,tasks}.usekit 2030-01-01.system.usekit sa01 -- ls archive
	refuses 1 "reaches --max-size" sysrec --max-size 1K  --sysroot 10 --sysroot 20
	same "$(samples)" 4
	lacks "$(ls archive)" 2030
}

@test "bad usage is named" {
	refuses 2 "add M or G" sysrec --max-size 1
	refuses 2 "not a size" sysrec --max-size lots
	refuses 2 "takes no sample" sysrec --note x --threads
	refuses 2 "in quotes" sysrec --note two words
	refuses 2 "1024 bytes" sysrec --note "$(printf %2000s x)"
	refuses 2 "--no-tasks with --threads" sysrec --no-tasks --threads
	refuses 2 "only --info" sysrec --csv
	touch file
	refuses 1 "Not a directory" sysrec --archive file
}

@test "a link in place of the day's file is not followed" {
	ramp 10 20
	mkdir archive
	touch victim
	ln -s ../victim archive/2026-01-01.system.usekit
	refuses 1 "cannot write" record 10 20
	[[ ! -s victim ]]
}

@test "a torn record is lost alone, and is reported" {
	ramp 10 20 30 40 50
	record 10 20 30
	truncate -s -3 archive/*.system.usekit
	record 40 50
	run -0 --separate-stderr rows interval_s,usr_pct cpustat --from @0
	same "$output" $'10.000,25.00\n20.000,25.00\n10.000,25.00'
	contains "$stderr" "after 2026-01-01 00:00:20 and before 2026-01-01 00:00:40"
	run -1 cpustat --from @0 --strict
	cpustat --from '2026-01-01 00:00:41' --strict
	run -1 sysrec --verify
	contains "$output" "system.usekit: lost"
	sysrec --info
	run -1 sysrec --info --strict
}

@test "200 writers that are killed leave every earlier record readable" {
	RANDOM=7
	for round in {1..200}; do
		sysrec 0.01 3>&- &
		sleep "0.0$((RANDOM % 3))$((RANDOM % 10))"
		kill -KILL $!
		wait $! 2>/dev/null || true
		((round % 50)) && continue
		sysrec
		(($(samples) > ${count:-0}))
		count=$(samples)
	done
	same "$(loadavg --json --from -1h | wc -l)" $((count - 1))
	pstat --from -1h --summary -p $$
}

@test "eight writers at once give whole records, and no interval is empty" {
	for _ in {1..8}; do
		start sysrec 0.01 10
	done
	for pid in "${started[@]}"; do wait "$pid"; done
	contains "$(sysrec --verify)" "160 records, no damage"
	loadavg --json --from -1h >out
	holds out 'length == 79 and all(.interval_s >= 0.009)'
}

@test "a full disk gives a clear error and an intact archive" {
	need_root
	mkdir small
	unshare -m mount -t tmpfs none small || skip "needs a mount namespace"
	run -0 unshare -m bash -c 'mount -t tmpfs -o size=16k none small
		sysrec --archive small --no-tasks 0.01 5000; echo "status $?"
		sysrec --archive small --verify && mount -o remount,size=1m small &&
		sysrec --archive small && cpustat --archive small --strict --summary'
	contains "$output" "No space left on device"
	contains "$output" "status 1"
	contains "$output" "no damage"
}

@test "the shipped cron line records under a real cron daemon" {
	need_root
	unshare -mpf --mount-proc true || skip "needs namespaces"
	mkdir jobs
	sed "s|@BINDIR@|$(dirname "$(command -v sysrec)")|; s|^\* \* \* \* \*|@reboot|" \
		"$PROJECT/cmd/sysrec/sysrec.cron" >jobs/sysrec
	chmod 644 jobs/sysrec
	unset USEKIT_ARCHIVE
	# It sees no other job, and ends with its namespace.
	# shellcheck disable=SC2016  # for the inner shell
	run -0 unshare -mpf --mount-proc bash -ec '
		for dir in /run /var/log /var/spool/cron; do mount -t tmpfs -o mode=755 none $dir; done
		mount --bind jobs /etc/cron.d
		mount --bind /dev/null /etc/crontab
		cron -f &
		for _ in {1..400}; do [[ -s $(echo /var/log/usekit/*.tasks.usekit) ]] && break; sleep 0.05; done
		sysrec
		pstat -p ALL --from -1h --csv --columns user,command'
	contains "$output" "root,cron"
}

@test "the golden archive of version 1 reads as it always did" {
	contains "$(sysrec --verify --archive "$GOLDEN")" "no damage"
	run -0 --separate-stderr rows time,interval_s,usr_pct,intr_per_s cpustat --archive "$GOLDEN"
	same "$output" "2026-01-01T23:59:50.000Z,10.000,25.00,100.00
2026-01-02T00:00:10.000Z,20.000,25.00,100.00
2026-01-02T00:01:20.000Z,10.000,25.00,100.00"
	contains "$stderr" "restarted before 2026-01-02T00:01:10"
	contains "$stderr" "deployed 1.0"
	prints "5,,root,25.00,10.00,1000,job --flag" "5,5,root,25.00,10.00,1000,job" -- \
		rows pid,tid,user,cpu_pct,wait_pct,rss_kib,command pstat -tl --archive "$GOLDEN" --summary
	prints 400000,2 -- rows free_kib,blocked vstat --archive "$GOLDEN" --summary
}

@test "a note hides no later sample" {
	ramp {10..700..10}
	btime=$((EPOCHSECONDS / 86400 * 86400))
	sed -i "s/^btime .*/btime $btime/" ./*/proc/stat
	record {10..50..10}
	sysrec --note deploy
	record {60..700..10}
	contains "$(sysrec --verify)" "140 records, no damage"
}

# Its writer could not read a compressed frame after the note, and so wrote key frames in a row.
@test "the golden archive with a note before its later key frames opens whole" {
	noted=$GOLDEN-noted
	same "$(sysrec --verify --archive "$noted")" "1 file, 70 records, no damage"
	run -0 --separate-stderr rows interval_s,usr_pct,intr_per_s cpustat --archive "$noted" --strict
	same "$(uniq -c <<<"$output" | xargs)" "69 10.000,25.00,100.00"
	contains "$stderr" deploy
}
