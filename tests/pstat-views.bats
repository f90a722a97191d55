# pstat's sorting and grouping, its screen, and what it takes from taskstats.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"
# shellcheck source=tests/terminal.bash
. "$BATS_TEST_DIRNAME/terminal.bash"

office() {
	local n
	for n in 0 1; do
		tree "t$n" $((10 + n))
		process "t$n" 5 web utime=$((n * 10)) uid=0 pages=100
		process "t$n" 6 web utime=$((n * 30)) uid=0 pages=200
		process "t$n" 7 web uid=54321 pages=400
		process "t$n" 8 db utime=$((n * 35)) uid=54321 pages=1000
		process "t$n" 9 kswapd0 stime=$((n * 20)) uid=0 pages=0
		sed -i 's/ -1 0 / -1 2097152 /' "t$n/proc/9/stat"
		for pid in 5 6 7; do put "t$n/proc/$pid/cgroup" "0::/web/$((pid / 7))"; done
		put "t$n/proc/8/cgroup" "0::/webdb"
		put "t$n/proc/9/cgroup" "0::/"
	done
	series t0 t1
}

need_taskstats() {
	need_root
	pstat --exited 0.01 1 >/dev/null 2>why || skip "$(head -1 why)"
}

@test "--sort and --limit rank by any column, shown or not" {
	office
	prints 8 6 9 -- rows pid pstat --sort cpu_pct --limit 3 "${roots[@]}"
	prints 8 7 -- rows pid pstat -p ALL --sort rss --limit 2 "${roots[@]}"
	prints db kswapd0 web web -- rows command pstat --sort command "${roots[@]}"
	contains "$(pstat -t --sort cpu_pct --limit 2 "${roots[@]}")" "(db)__db"
	refuses 2 "did you mean cpu_pct" pstat --sort cpu_pc
}

@test "--by adds up every member of an active group" {
	office
	prints web,3,40.00,2800 db,1,35.00,4000 kswapd0,1,20.00,0 -- \
		rows command,processes,cpu_pct,rss_kib pstat --by command "${roots[@]}"
	prints 0,root,60.00, 54321,54321,35.00, -- rows uid,user,cpu_pct,pid pstat --by user "${roots[@]}"
	prints /web/0,40.00 /webdb,35.00 /,20.00 -- rows cgroup,cpu_pct pstat --by cgroup "${roots[@]}"
	refuses 2 "--by with -t" pstat --by user -t
}

@test "in an average, a group's memory counts each member for as long as it lived" {
	office
	cp -r t1 t2 && rm -r t2/proc/6 && echo "12 0" >t2/proc/uptime
	prints 3,20.00,2400 -- rows processes,cpu_pct,rss_kib pstat -C web --by command --summary "${roots[@]}" --sysroot t2
}

@test "--cgroup, --kernel and --no-kernel choose" {
	office
	prints 5 6 -- rows pid pstat --cgroup /sys/fs/cgroup/web "${roots[@]}"
	prints 9 -- rows pid pstat --kernel "${roots[@]}"
	prints 5 6 8 -- rows pid pstat --no-kernel "${roots[@]}"
	refuses 1 "no such cgroup" pstat --cgroup /nowhere
}

@test "--exited accounts for processes that no sample saw" {
	need_taskstats
	cp "$(command -v spin)" brief
	start pstat --exited --json -C '^brief$' 0.4 >out
	watcher=$!
	await grep -q "^[0-9a-f]* 16 *$watcher " /proc/net/netlink
	sleep 0.3
	for _ in {1..40}; do ./brief 2 3; done
	./brief 1 700
	ended() { (($(jq -s 'map(.ended) | add // 0' out) >= 41)); }
	await ended
	kill "$watcher"
	holds out 'map(.cpu_pct * .interval_s * 10) | add | . > 900 and . < 1200'
	holds out 'map(.pid) | unique | length == 41'
}

@test "--exited has the last waits and switches of a process that a sample saw" {
	need_taskstats
	start sleep 600
	sleeper=$!
	await grep -q '^State:.S' "/proc/$sleeper/status"
	start pstat --exited --json -uw -p "$sleeper,$$" 0.3 >out
	watcher=$!
	await has_lines out 2
	kill "$sleeper"
	wait "$sleeper" || true
	await grep -q '"ended":1' out
	kill "$watcher"
	holds out "map(select(.pid == $sleeper and .ended == 1)) | length > 0 and all(.wait_pct != null)"
}

@test "--delays agrees with the threads' own waits" {
	need_taskstats
	start taskset -c "$(first_cpu)" spin 3 60000
	pstat --delays --json -p $! 0.5 2 >out
	holds out '.[1] | .cpu_delay_pct > 150 and (.cpu_delay_pct - .wait_pct | fabs) < 15'
}

@test "--exited and --delays say what they need" {
	refuses 1 CAP_NET_ADMIN as_user pstat --exited 1 1
	refuses 1 CAP_NET_ADMIN as_user pstat --delays
	refuses 2 "without an interval" pstat --exited
	refuses 2 "live system" pstat --delays --sysroot /
}

@test "--top sorts, filters, shows threads and follows a resize" {
	start spin 1 600000
	terminal 100 20
	tmux send-keys 'pstat --top 0.2' Enter
	await screen_has "^ +$! .* spin\$"
	screen_has '^ +0 \[.*%\]'
	tmux send-keys M
	await screen_has 'by rss_kib'
	tmux send-keys Left
	await screen_has 'by cpu_pct'
	tmux send-keys / s p i n Enter H
	await screen_has '\(spin\)__spinner'
	screen_lacks pstat
	tmux resize-window -x 50 -y 12
	await screen_has '^ +[01] \[.{13}.{4}%\]'
	tmux send-keys q
	await screen_has 'ready:pstat --top'
}

@test "--top gives the terminal back, however it ends" {
	terminal 100 20
	for how in q C-c "kill -TERM" "kill -QUIT" "kill -HUP" C-z; do
		keys 'clear; stty -g >before; ulimit -c 0; pstat --top 0.2; stty -g >after' Enter -- %wait
		pid=$(pgrep -x -P "$(tmux display -p '#{pane_pid}')" pstat)
		if [[ $how == kill* ]]; then $how "$pid"; else tmux send-keys "$how"; fi
		await test -s after
		cmp before after
		await screen_lacks %wait
		same "$(tmux display -p '#{alternate_on} #{cursor_flag} #{wrap_flag}')" "0 1 1"
		rm after
	done
	tmux send-keys fg Enter
	await screen_has %wait
	tmux send-keys q
	refuses 2 "takes a terminal" pstat --top
}

@test "sorted by memory, an idle process is ranked too" {
	tree a 10 && process a 5 busy && process a 6 asleep pages=9000
	tree b 11 && process b 5 busy utime=50 minflt=9 && process b 6 asleep pages=9000
	series a b
	prints asleep busy -- rows command pstat -r --sort rss "${roots[@]}"
	prints busy -- rows command pstat -r --sort cpu_pct "${roots[@]}"
}
