# usestat --top, in a terminal of 80 by 24.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"
# shellcheck source=tests/terminal.bash
. "$BATS_TEST_DIRNAME/terminal.bash"

START=1767225600 # 2026-01-01

# A made-up day at a minute, whose first incident is at 00:25 and has a profile.
setup_file() {
	plant "$BATS_FILE_TMPDIR/day" "$START" 60 1000 12 1 >/dev/null
	shelve "$BATS_FILE_TMPDIR/day" $((START + 1200)) 60 10 1 made-up
}

browse() {
	ln -s "$BATS_FILE_TMPDIR/day" day
	terminal 80 24
	keys "usestat --top --archive day $*; echo status \$?" Enter -- history
}

quit() {
	keys q -- 'status 0'
}

# The rows of the table, without the cursor; and the command at the foot, as it would be pasted.
shown_rows() { tmux capture-pane -p | sed -n '/\[[a-z]*\]/,/^\$ /p' | sed '1,2d; $d; /^$/d; s/^.//'; }
shown_command() { tmux capture-pane -p | sed -n '/^\$ /,/[^\\]$/{ s/^\$ //; p; /[^\\]$/q }'; }

@test "three keys lead from the first screen to the guilty function, and Escape leads back" {
	browse
	screen_has '^  Nothing is busy'
	keys n -- '^> CPU saturated: .* Mostly db'
	screen_has '^2026-01-01 00:24:00 to 00:25:00 UTC  1m00s  history  made-up'
	screen_has '^cpu 100% saturated  memory 3.% ok'
	await screen_has '^23:5. +\.+\[#\]\.+ 00:5.$'
	keys Enter -- '^db \(pid 20\) \[threads\]'
	screen_has 'sysrec --threads stores them'
	keys Enter -- '^> +[0-9.]+  db +made-up  function[0-9]'
	keys Escape -- '\[threads\]'
	keys Tab -- '^> +20 .* disk +fdatasync'
	keys Escape -- '^> CPU saturated'
	quit
}

@test "the command at the foot prints each table as it is shown" {
	browse --from @$((START + 600))
	number=0
	for table in processes cgroups disks links connections waits; do
		keys $((++number)) -- "\\[$table\\]"
		await screen_lacks running
		keys '>' -- 'sorted by'
		await screen_lacks running
		printed=$(sh -c "$(shown_command)" | sed -E '1,/PID|%/d; /^$/d')
		same "$table: $(shown_rows)" "$table: ${printed:?}"
	done
	keys 1 / A e m o n 1 Enter -- 'filter: Aemon1'
	same "$(shown_rows | wc -l)" 2
	same "$(shown_rows)" "$(sh -c "$(shown_command)")"
	keys Escape -- ' web$'
	quit
}

@test "a cgroup leads to its processes, a disk to its users, and an incident to its peak" {
	browse
	keys 2 / d b . s Enter Enter -- '^/system.slice/db.service \[processes\]'
	same "$(shown_rows | awk '{ print $NF }')" db
	keys Escape -- 'filter: db.s'
	keys 7 -- ' disk +saturated +rsync +sda'
	keys / s d a Enter Enter -- '^> Disk sda saturated'
	keys 3 Enter -- '^sda \[users\]'
	keys Escape Up Enter -- '^rsync \(pid 50\) \[threads\]'
	quit
}

@test "keys step, widen and jump, over a gap and a reboot, and stop at the ends" {
	browse
	keys Left -- 'the archive begins here'
	keys Right Right -- '00:02:00 to 00:03:00'
	keys + -- '00:02:00 to 00:07:00 UTC  5m'
	keys Right -- '00:07:00 to 00:12:00'
	keys Left - -- '00:02:00 to 00:03:00'
	keys g 1 2 : 0 0 Enter -- '12:00:00 to 12:01:00'
	keys g x Enter -- "bad time 'x'"
	keys + + + n -- '^cgroup saturated from'
	screen_has ' 1m00s  history'
	keys g note:deployed Enter -- '15:49:00 to 15:50:00'
	keys n n -- '^gap from 2026-01-01 15:59:00, for 11m'
	keys Right -- '16:10:00 to 16:11:00'
	await screen_has 'N\.+_+\[.\]\.+R+\.+ '
	keys Left -- '15:59:00 to 16:10:00'
	keys Left -- '15:58:00 to 15:59:00'
	keys n n -- '16:27:00 to 16:28:00'
	keys Left -- '16:23:00 to 16:24:00'
	keys g 2027-01-01 Enter Right -- 'the archive ends here'
	screen_has '16:40:00 to 16:41:00'
	keys n -- 'no later incident'
	keys Left Left Space -- 'history, playing'
	await screen_has 'the archive ends here'
	keys '?' -- 'go down: to a finding'
	quit
}

@test "the cursor stays on its row as the order changes, and the screen may be tiny" {
	browse --from @$((START + 1380))
	keys Down -- '^> +20 .* db$'
	keys Right -- '^\* CPU saturated'
	screen_has '^> +20 .* db$'
	tmux resize-window -x 9 -y 3
	tmux send-keys End Enter Tab PageUp n
	tmux resize-window -x 132 -y 50
	await screen_has '^daemon11 \(pid 120\)'
	quit
}

@test "live, it names a wide culprit, samples its functions, and steps back into the archive" {
	need_root
	cp "$(command -v spin)" 数据库
	start ./数据库 $((2 * $(nproc))) 60000
	sysrec 0.1 3
	terminal 80 24
	keys 'LC_ALL=C.UTF-8 usestat --top 0.3; echo status $?' Enter -- '^> CPU saturated'
	await screen_has "^ +$! .*  数据库\$"
	keys / 数据库 Enter Enter -- "^数据库 \\(pid $!\\) \\[threads\\]"
	await screen_has ' spinner$'
	keys Enter -- ' spinner +数据库 +spin$'
	keys Escape -- '\[threads\]'
	keys Escape -- '\[processes\]'
	await screen_has ' (0\.[3-9].?|[1-9])s  live'
	keys Space -- 'live, paused'
	paused=$(tmux capture-pane -p | head -1)
	keys Enter -- 'sampled without the rest'
	same "$(tmux capture-pane -p | head -1)" "$paused"
	keys Left -- 's  history'
	keys l -- 's  live  '
	keys Escape 7 g x Enter Enter 1 -- '\[processes\]'
	quit
	keys 'clear; usestat --top --color never 0.3' Enter -- "^ +$! .*  \\?{6}\$"
	lacks "$(tmux capture-pane -pe)" $'\e[31m'
}

@test "without an archive it says so, and gives the terminal back however it ends" {
	terminal 80 24
	for how in q C-c "kill -TERM" "kill -SEGV" "kill -PWR"; do
		keys 'clear; stty -g >before; ulimit -c 0; TERM=unheard-of usestat --top; stty -g >after' Enter + -- '\[processes\]'
		keys Left -- 'archive'
		pid=$(pgrep -x -P "$(tmux display -p '#{pane_pid}')" usestat)
		if [[ $how == kill* ]]; then $how "$pid"; else tmux send-keys "$how"; fi
		await test -s after
		cmp before after
		await screen_lacks processes
		same "$(tmux display -p '#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}')" "0 1 0"
		rm after
	done
}

@test "what cannot be done is refused with its cause" {
	refuses 2 "takes a terminal" usestat --top
	refuses 2 "another format" usestat --top --csv
	refuses 2 "choose one of" usestat --top --incidents
	refuses 1 "sysrec" usestat --top --from -1h
}
