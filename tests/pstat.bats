# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

two_trees() {
	tree a 10 "cpu0 0 0 0 0" "cpu1 0 0 0 0"
	tree b 12 "cpu0 0 0 0 0" "cpu1 0 0 0 0"
	series a b
}

@test "only active processes are shown, in pidstat's layout" {
	two_trees
	process a 5 busy && process b 5 busy utime=100 stime=20 guest=10 wait=500000000
	process a 6 idle && process b 6 idle
	same "$(pstat "${roots[@]}" | tail -n +3)" "\
00:00:10      UID       PID    %usr %system  %guest   %wait    %CPU   CPU  Command
00:00:12     1000         5   45.00   10.00    5.00   25.00   60.00     0  busy

Average:      UID       PID    %usr %system  %guest   %wait    %CPU   CPU  Command
Average:     1000         5   45.00   10.00    5.00   25.00   60.00     -  busy"
	prints time,interval_s,uid,pid,tid,usr_pct,sys_pct,guest_pct,wait_pct,cpu_pct,cpu,command \
		2026-01-01T00:00:12.000Z,2.000,1000,5,,45.00,10.00,5.00,25.00,60.00,0,busy -- pstat --csv "${roots[@]}"
	prints 5,30.00 6,0.00 -- rows pid,cpu_pct pstat -I -p ALL "${roots[@]}"
}

@test "-r, -d, -w and -R widen the one row" {
	two_trees
	process a 5 job && process b 5 job minflt=10 pages=2500 read=8192 vcsw=6 ivcsw=2 policy=1 prio=50
	run -0 pstat -rdwR --csv "${roots[@]}"
	contains "${lines[0]}" ",cpu,command,minflt_per_s,"
	contains "${lines[1]}" ",job,5.00,0.00,8000,10000,1.00,4.00,0.00,0.00,0,3.00,1.00,50,FIFO"
	same "$(pstat -urd -h "${roots[@]}" | grep -c '^# Time')" 1
	same "$(pstat -urd "${roots[@]}" | grep -c '^Average: *UID')" 3
}

@test "a new task counts from zero only if it started since" {
	two_trees
	process b 5 born start=1100 utime=50
	process b 6 old start=100 utime=9000
	prints born,25.00,0.00 old,, -- rows command,cpu_pct,wait_pct pstat "${roots[@]}"
}

@test "a reused pid is another process" {
	two_trees
	tree c 14
	process a 5 first utime=1000
	process b 5 first utime=1100
	process c 5 second start=1300 utime=20
	series a b c
	prints first,50.00 second,10.00 -- rows command,cpu_pct pstat "${roots[@]}"
	prints ,first,25.00 5,first,25.00 ,second,5.00 5,second,5.00 -- \
		rows tid,command,cpu_pct pstat -t --summary "${roots[@]}"
}

@test "wait and switches are summed over threads, and a thread's exit is no reset" {
	two_trees
	process a 5 main threads=3 && process b 5 main threads=3
	thread a 5 6 stays wait=1000000000 vcsw=10 && thread b 5 6 stays wait=2000000000 vcsw=30
	thread a 5 7 goes wait=90000000000 vcsw=9000
	thread b 5 8 comes start=1100 wait=1500000000 vcsw=4
	prints 125.00,12.00 -- rows wait_pct,cswch_per_s pstat "${roots[@]}"
	prints 5,,125.00 5,6,50.00 5,8,75.00 -- rows pid,tid,wait_pct pstat -t "${roots[@]}"
	contains "$(pstat -t "${roots[@]}")" "1000         -         8    0.00    0.00    0.00   75.00    0.00     0  |__comes"
}

@test "hostile names stay one cell in every format" {
	two_trees
	name=$'=a) (b,"\n\e[2J\xff\\'
	process a 5 "$name" && process b 5 "$name" utime=100
	prints '50.00,"'\''=a) (b,""\n\x1b[2J\xff\\"' -- rows cpu_pct,command pstat "${roots[@]}"
	contains "$(pstat "${roots[@]}")" '  =a) (b,"\n\x1b[2J\xff'\\\\
	same "$(pstat --json "${roots[@]}" | jq -r .command)" $'=a) (b,"\n\e[2J\xef\xbf\xbd\\'
}

@test "files that are missing or cut short give gaps, or no row" {
	two_trees
	process a 5 job && process b 5 job utime=100
	process a 6 going && process b 6 going
	rm b/proc/5/io b/proc/5/task/5/schedstat
	echo -n "6 (going) S 1 1" >b/proc/6/stat
	mkdir b/proc/7
	prints 5,50.00,, -- rows pid,cpu_pct,wait_pct,read_kib_per_s pstat -p ALL "${roots[@]}"
}

@test "-C, -G, -l and -U choose tasks" {
	tree a 10
	process a 5 server uid=0 threads=2 && thread a 5 6 worker
	process a 7 client
	choose() { rows pid,tid,command pstat --sysroot a -p ALL "$@"; }
	prints 5,6,worker -- choose -t -C 'work|play'
	prints 5,,server 5,5,server 5,6,worker -- choose -t -G '^serv'
	prints '7,,client --flag' -- choose -l -G 'client --fl'
	prints 5,,server -- choose -U root
	prints 7,,client -- choose --user=1000
	contains "$(pstat --sysroot a -p 5 -U 0.01 1)" "    root         5"
	contains "$(pstat --sysroot a -p ALL -t -C worker)" "5         6    0.00"
	refuses 2 "bad pattern '('" pstat -C '('
	refuses 2 "no such user" pstat -U no-such-person
}

@test "a pid that never existed fails, and a thread's id is explained" {
	refuses 1 "process 4194304: there is no such process" pstat -p 4194304 1
	run -1 pstat -p "4194304,$$" --csv
	contains "$output" ",$$,,"
	start spin 1 0 0 60000
	await grep -q $'^Threads:\t2' "/proc/$!/status"
	tid=$(rows tid pstat -t -p $! -C spinner)
	refuses 1 "use -t -p $!" pstat -p "$tid"
}

@test "it ends when the last chosen process has gone" {
	start sleep 0.5
	run -0 timeout 20 pstat -p $! 0.05
	contains "${lines[-1]}" "Average:"
	prints pstat -- rows command pstat -p SELF
}

@test "-e counts a command to its end, and exits as it did" {
	ms=$(rows interval_s,cpu_pct pstat 0.1 -e spin 2 300 | awk -F, '{ ms += $1 * $2 * 10 } END { print ms }')
	between 570 "$ms" 680
	run -7 pstat -e sh -c 'exit 7'
	run -139 pstat 0.05 -e sh -c 'kill -SEGV $$'
	run -127 pstat 1 -e no-such-command
	refuses 125 "'--bogus'" pstat --bogus -e true
}

@test "three threads on one CPU wait about twice as long as they run" {
	start taskset -c "$(first_cpu)" spin 3 60000
	await grep -q $'^Threads:\t4' "/proc/$!/status"
	IFS=, read -r run wait < <(rows cpu_pct,wait_pct pstat -p $! 1 1)
	between 285 "$(awk "BEGIN { print $run + $wait }")" 315
	between 185 "$wait" 300
}

@test "a thread that calls exec does not bring its past to the main thread" {
	rows interval_s,pid,tid,cpu_pct pstat -t 0.05 -e thread_exec 500 sleep 0.2 >out
	between 0 "$(awk -F, '$2 == $3 { ms += $1 * $4 * 10 } END { print ms }' out)" 100
	between 450 "$(awk -F, '$3 == "" { ms += $1 * $4 * 10 } END { print ms }' out)" 600
}

@test "a crowd's figures equal a full scan's, with few descriptors" {
	start crowd 300 4 2 30 >ready
	await has_lines ready 1
	members=$(pgrep -d ' ' -P $!)
	read -ra pids <<<"$members"
	stopped() { ! ps -L -o state= -p "$members" | grep -qv T; }
	kill -STOP "${pids[@]}"
	await stopped
	ulimit -n 256
	watch=(pstat -t -G crowd --csv --no-header --columns 'pid,tid,interval_s,cpu_pct' -uw)
	start "${watch[@]}" 0.2 >frugal
	start "${watch[@]}" --sysroot / 0.2 >full
	# Each has taken its first sample once it reports the parent's waking.
	nudged() {
		kill -STOP "${started[0]}" && kill -CONT "${started[0]}"
		grep -q "^${started[0]}," frugal && grep -q "^${started[0]}," full
	}
	await nudged
	kill -CONT "${pids[@]}"
	sleep 0.7
	kill -STOP "${pids[@]}"
	await stopped
	totals() {
		awk -F, -v parent="${started[0]}" '$1 != parent { k = $1 " " $2; t[k] += int($3 * $4 + 0.5) }
			 END { for (k in t) print k, t[k] }' "$1" | sort
	}
	agree() { [[ $(totals frugal | wc -l) -eq 1500 && $(totals frugal) == "$(totals full)" ]]; }
	await agree
}

@test "tasks that come and go during scans cause no error" {
	start sh -c 'while :; do spin 8 0; done'
	run -0 --separate-stderr pstat -t -urdw -G spin -p ALL --csv 0.01 60
	same "$stderr" ""
	same "$(grep -c -- ',-[0-9]' <<<"$output")" 0
}

@test "optional columns describe a live process" {
	need_library proc2
	cpu=$(first_cpu)
	start nice -n 3 taskset -c "$cpu" sleep 60
	await grep -q '(sleep) S' "/proc/$!/stat"
	prints "S,$(($(nice) + 3)),$cpu,1,$(readlink "/proc/$!/exe")" -- rows state,nice,affinity,threads,exe pstat -p $!
	IFS=, read -r uss pss rss cgroup <<<"$(rows uss_kib,pss_kib,rss_kib,cgroup pstat -p $!)"
	between 4 "$uss" "$pss"
	between "$uss" "$pss" $((rss + 1024))
	grep -q ":$cgroup\$" "/proc/$!/cgroup"
	prints ,, -- rows exe,pss_kib,wchan pstat -p $! --sysroot /
}

@test "what an ordinary user may not read is a gap" {
	need_library proc2
	need_root
	start sleep 60
	await grep -q '(sleep) S' "/proc/$!/stat"
	prints 0,,,,sleep -- as_user pstat -p $! --csv --no-header --columns uid,read_kib_per_s,pss_kib,exe,command
	contains "$(as_user pstat -d 0.02 1 2>&1)" "only root may see the I/O of other users' processes"
	lacks "$(as_user pstat -d -U 65534 0.02 1 2>&1; as_user pstat 0.02 1 2>&1; pstat -d 0.02 1 2>&1)" "only root"
}

@test "under hidepid and subset=pid, one's own processes are still shown" {
	need_root
	unshare -pf --mount-proc true || skip "cannot make a PID namespace"
	prints 65534,pstat -- unshare -pfm sh -c 'mount -t proc -o hidepid=1,subset=pid proc /proc &&
		setpriv --reuid 65534 --regid 65534 --clear-groups pstat -p ALL --csv --no-header --columns uid,command; :'
}

@test "another PID namespace's /proc is read in full" {
	need_root
	unshare -pf true || skip "cannot make a PID namespace"
	start spin 1 60000
	await grep -q $'^Threads:\t2' "/proc/$!/status"
	between 5 "$(unshare -pf pstat -p $! --csv --no-header --columns cpu_pct 0.3 2 | tail -1)" 120
}

@test "a main thread that is only renamed keeps its figures" {
	two_trees
	process a 5 before stack=0 threads=2 && process b 5 after stack=0 threads=2 wait=1000000000
	prints 50.00 -- rows wait_pct pstat "${roots[@]}"
}

@test "a kernel without scheduler statistics gives no wait" {
	two_trees
	process a 5 job utime=10 && process b 5 job utime=110
	echo 0 0 0 | tee {a,b}/proc/5/task/5/schedstat
	prints 50.00, -- rows cpu_pct,wait_pct pstat "${roots[@]}"
}

@test "what a command's end has wiped out is a gap" {
	prints ,,,spin -- rows rss_kib,wait_pct,cswch_per_s,command pstat -l -e spin 2 100
}

@test "a process that takes over a chosen pid is not followed" {
	tree a 10 && process a 5 first
	tree b 12 && process b 5 second start=1100
	ln -s a now
	start pstat -p 5 --sysroot now --csv 0.02 >out
	await has_lines out 2
	ln -s b next && mv -T next now
	wait $!
	lacks "$(<out)" second
}

@test "a program's path keeps its letters" {
	need_library proc2
	cp "$(command -v sleep)" "slé ep"
	start "./slé ep" 60
	await grep -q 'ep) S' "/proc/$!/stat"
	prints "$(pwd -P)/slé ep" -- env LC_ALL=C.UTF-8 pstat -p $! -C '^sl. ep$' --no-header --columns exe
}

@test "-U takes a name with no space before it, as pidstat does" {
	ramp 10 20 && series 10 20
	prints job -- rows command pstat -Uroot "${roots[@]}"
	prints "" -- rows command pstat -Unobody "${roots[@]}"
}
