# waitstat, on workloads whose truth is arithmetic.
# shellcheck source=tests/profiles.bash
. "$BATS_TEST_DIRNAME/profiles.bash"

need_bpf() {
	waitstat --backend bpf 0.01 1 >/dev/null 2>&1 || skip "cannot use BPF"
}

# running ARGUMENT...: starts the workload, and sets $pid.
running() {
	start waits "$@" >said
	pid=$!
	await has_lines said 1
}

# row FILE CONDITION FILTER: exactly one row meets the condition, and the filter is true of it.
row() {
	holds "$1" "map(select($2)) | length == 1 and (.[0] | $3)"
}

# On a busy machine a thread also waits for a CPU, which is no part of what a test expects.
# is FILE COMMAND STATE THREADS: those rows have that many threads, within 5% and that allowance.
is() {
	holds "$1" "(map(select(.state == \"runnable\" or .state == \"running\").threads) | add // 0) as \$busy
		| map(select(.command == \"$2\" and .state == \"$3\").threads) | add - $4 | fabs <= 0.05 * $4 + \$busy"
}

adds_up() {
	holds "$1" 'group_by([.time, .tid]) | all(map(.threads) | add - 1 | fabs < 0.01)'
}

@test "threads that take turns on a mutex wait for its variable, and are woken by each other" {
	need_bpf
	running mutex 4
	waitstat -p "$pid" --json 1 1 >out
	is out waits lock 3
	is out waits sleep 1
	row out '.state == "lock"' ".call == \"futex\" and .object == \"turnstile\" and .kind == \"mutex\"
		and .waker == \"waits\" and .pid == $pid and .tid == null"
	row out '.state == "sleep"' '.waker == "timer" and .avg_ms >= 5 and .avg_ms < 8
		and (.waits * .avg_ms / 1000 / .interval_s - .threads | fabs) < 0.05'
	waitstat -t -p "$pid" --json 0.05 10 >out
	holds out 'map(.tid) | unique | length == 4'
	adds_up out
}

@test "a flush and a page fault wait for their file" {
	need_bpf
	[[ $(stat -fc %T .) != tmpfs ]] || skip "the temporary folder is on no disk"
	for each in "sync fdatasync journal" "fault fault mapped"; do
		read -r kind call file <<<"$each"
		running "$kind"
		waitstat -t -p "$pid" --json 0.5 1 >out
		adds_up out
		holds out "map(select(.state | startswith(\"runn\") | not)) | max_by(.threads)
			| .state == \"disk\" and .call == \"$call\" and .object == \"$(pwd -P)/$file\" and .waker != null"
		kill "$pid" && rm said
	done
}

@test "a client waits for its server's port, and the server for the client's address" {
	need_bpf
	running client
	waitstat -p "$pid" --with-children --json 1 1 >out
	is out waits network 1
	row out '.command == "waits" and .state == "network"' ".object == \"127.0.0.1:$(cut -d' ' -f2 said)\"
		and .waker == \"server\" and .avg_ms > 19 and .avg_ms < 30"
	holds out 'map(select(.command == "server" and .state == "network").object) - ["127.0.0.1"] == []'
}

@test "each end of a pipe waits for the process at the other" {
	need_bpf
	running pipe
	waitstat -p "$pid" --json 1 1 >out
	is out waits pipe 1
	row out '.state == "pipe"' '.call == "write" and .object == "consumer" and .waker == "consumer"'
	for backend in bpf proc; do
		waitstat --backend $backend --json -- sh -c 'sleep 0.6 | cat' >out
		holds out 'map(select(.command == "cat")) | max_by(.threads)
			| .state == "pipe" and .call == "read" and .object == "sleep" and .threads > 0.7'
	done
}

@test "a thread that was blocked before shows at once, with its lock's holder and how long it has waited" {
	need_bpf
	start flock -o lock tail --pid=$$ -f /dev/null
	holder=$!
	await grep -q " $holder " /proc/locks
	start flock lock true
	await grep -q -- "-> .* $! " /proc/locks
	for backend in bpf proc; do
		waitstat --backend $backend -p $! --json 0.3 2 >out
		holds out "length == 2 and all(.state == \"lock\" and .call == \"flock\" and .object == \"$(pwd -P)/lock\"
			and .holder == \"flock\" and .holder_pid == $holder and .threads > 0.99)
			and (.[1].waiting_ms - (map(.interval_s) | add) * 1000 | . > -100 and . < 250) and .[1].max_ms == .[1].waiting_ms"
		contains "$(waitstat --backend $backend -p $! 0.1 1)" "/lock (held by flock, pid $holder)"
	done
	pkill -P "$holder"
}

@test "waits for work are left out until tasks, states or --idle ask for them" {
	cp "$(command -v sleep)" napper
	start ./napper 100
	await grep -q '(napper) S' "/proc/$!/stat"
	lacks "$(waitstat --csv 0.05 1)" napper
	for options in --idle "-G napper" "-C ^napper" "-t -C napper" "--state sleep" "-p $!"; do
		# shellcheck disable=SC2086  # they are words
		between 0.99 "$(rows command,state,threads waitstat $options 0.05 1 | sed -n s/^napper,sleep,//p)" 1.01
	done
	kill -STOP $!
	await grep -q '(napper) T' "/proc/$!/stat"
	prints stopped -- rows state waitstat -p $! 0.05 1
}

@test "--by, --sort and --limit choose the rows" {
	need_bpf
	running mutex 4
	waitstat -p "$pid" --by command --json 0.2 1 >out
	holds out 'length == 1 and (.[0] | .state == null and .pid == null and .command == "waits" and (.threads - 4 | fabs) < 0.04)'
	prints lock -- rows state waitstat -p "$pid" --limit 1 0.2 1
	prints lock -- rows state waitstat -p "$pid" --state lock,sleep --sort state --limit 1 0.2 1
	contains "$(rows waker waitstat -p "$pid" --by waker 0.2 1)" timer
	same "$(rows cgroup waitstat -p "$pid" --by cgroup 0.1 1)" "$(rows cgroup pstat -p "$pid")"
	waitstat -p "$pid" --openmetrics 0.1 >metrics
	contains "$(<metrics)" 'usekit_waitstat_threads{state="lock",call="futex",object="turnstile",command="waits"} '
	contains "$(waitstat -p "$pid" 0.05 2)" Average:
}

@test "--hist counts each wait in its bucket, and --slower lists the long ones" {
	need_bpf
	naps='for i in 1 2 3 4 5; do sleep 0.02; done; sleep 0.3'
	waitstat --hist --state sleep -G sleep --json -- sh -c "$naps" >out
	holds out '(map(.waits) | add) == 6 and all(.from_ms > 17) and (max_by(.from_ms) | .waits == 1 and .to_ms > 299)'
	contains "$(waitstat --hist -- sh -c "$naps")" "Waits that ended in the state sleep:"
	waitstat --slower 250ms -G sleep --json -- sh -c "$naps" >out
	row out '.state == "sleep"' '.call == "clock_nanosleep" and .waker == "timer" and .wait_ms > 299 and .wait_ms < 600'
	waitstat --state sleep -G sleep --columns p50_ms --json -- sh -c "$naps" >out
	holds out '.[0].p50_ms > 18 and .[0].p50_ms < 40'
}

@test "the sampled source agrees with the exact one, and serves an ordinary user" {
	running mutex 4
	waitstat --backend proc -t -p "$pid" --json 1 1 >out
	adds_up out
	holds out 'all(.waits == null and .waker == null)
		and (map(select(.state == "lock" and .object == "turnstile").threads) | add > 2.4 and add < 3.3)'
	kill "$pid" && rm said
	running client
	waitstat --backend proc -p "$pid" --json 1 1 >out
	row out '.state == "network"' ".object == \"127.0.0.1:$(cut -d' ' -f2 said)\" and .threads > 0.7"
	run --separate-stderr as_user waitstat --csv --columns command,state -- sleep 0.3
	contains "$stderr" "sampling /proc, which shows no counts, lengths or wakers"
	contains "$output" sleep,sleep
	refuses 125 "cannot use BPF" as_user waitstat --hist -- true
}

# asleep PID NAME LETTER WCHAN [SYSCALL]: in both trees.
asleep() {
	for tree in a b; do
		process $tree "$1" "$2"
		sed -i "s/) S /) $3 /" $tree/proc/"$1"/task/"$1"/stat
		put $tree/proc/"$1"/task/"$1"/wchan "$4"
		[[ -z ${5-} ]] || put $tree/proc/"$1"/task/"$1"/syscall "$5 0x7ffc00000000 0x7f0000000000"
		mkdir -p $tree/proc/"$1"/fd
	done
}

@test "a copied tree's waits are told by their calls, descriptors and kernel functions" {
	[[ $(uname -m) == x86_64 ]] || skip "the calls have x86-64's numbers"
	tree a 10 && tree b 20
	asleep 1 flusher D jbd2_log_wait_commit "75 0x3 0x0 0x0 0x0 0x0 0x0" && ln -s /srv/log a/proc/1/fd/3
	asleep 2 client S wait_woken "0 0x4 0x0 0x0 0x0 0x0 0x0" && ln -s 'socket:[77]' a/proc/2/fd/4
	asleep 3 server S wait_woken "0 0x4 0x0 0x0 0x0 0x0 0x0" && ln -s 'socket:[78]' a/proc/3/fd/4
	put a/proc/2/net/tcp6 heading \
		"0: 00000000000000000000000000000000:0050 00000000000000000000000000000000:0000 0A 0:0 0:0 0 0 0 76" \
		"1: 00000000000000000000000001000000:9C40 B80D0120000000000000000005000000:1538 01 0:0 0:0 0 0 0 77" \
		"2: 0000000000000000FFFF00000100007F:0050 0000000000000000FFFF00000700000A:9C41 01 0:0 0:0 0 0 0 78"
	asleep 4 locker S futex_wait_queue "202 0x5000 0x80 0x2 0x0 0x0 0x0"
	asleep 5 worker S futex_wait_queue "202 0x6000 0x189 0x0 0x0 0x0 0x0"
	asleep 6 mapper D vm_mmap_pgoff "9 0x0 0x0 0x0 0x0 0x0 0x0"
	asleep 7 hidden D strange_driver_wait.isra.0
	asleep 8 poller S do_epoll_wait
	asleep 9 traced t ptrace_stop
	series a b
	prints 'client,network,read,[2001:db8::5]:5432' flusher,disk,fdatasync,/srv/log hidden,other,,strange_driver_wait \
		locker,lock,futex,0x5000 mapper,kernel-lock,mmap,mmap_lock server,network,read,10.0.0.7 traced,stopped,, \
		-- rows command,state,call,object waitstat --sort command "${roots[@]}"
	prints poller,poll,,1.000 worker,lock,condition,1.000 \
		-- rows command,state,kind,threads waitstat -G 'poller|worker' --sort command "${roots[@]}"
}

@test "a file inside a container has the path that the process knows" {
	need_root
	need_bpf
	[[ $(stat -fc %T .) != tmpfs ]] || skip "the temporary folder is on no disk"
	mkdir outside
	start unshare -m sh -c 'mount --bind outside /mnt && cd /mnt && exec waits sync' >said
	await has_lines said 1
	for backend in bpf proc; do
		contains "$(rows object waitstat --backend $backend -p $! --state disk 0.5 1)" /mnt/journal
	done
}

@test "what finds no room is counted, and its time is kept" {
	need_bpf
	running mutex 4
	run --separate-stderr waitstat -p "$pid" --max-threads 3 0.1 1
	contains "$stderr" "1 threads are left out"
	[[ $(stat -fc %T .) != tmpfs ]] || skip "the temporary folder is on no disk"
	waitstat --max-threads 8 --by state --json -- waits files 3000 >out 2>told
	holds out 'map(.threads) | add > 0.9 and add < 1.01'
}

@test "--stacks, --wall and --waits show the code that waits, even in a thread that never wakes" {
	need_probe
	cat >app.py <<-'EOF'
		import threading, time
		never = threading.Lock()
		never.acquire()
		def stuck(): never.acquire()
		def nap(): time.sleep(0.02)
		threading.Thread(target=stuck, daemon=True).start()
		nap()
		print("ready", flush=True)
		while True: nap(); sum(range(500000))
	EOF
	start /usr/bin/python3 app.py >said
	await has_lines said 1
	waitstat --stacks -p $! --json 0.5 1 >out
	holds out 'max_by(.threads) | .state == "lock" and (.stack | test("py::Thread.run.*;py::stuck "))'
	row out '.state == "sleep" and .waits > 1' '.waker == "timer" and (.stack | test("^_start;.*py::<module>.*;py::nap "))'
	holds out 'map(.threads) | add - 2 | fabs < 0.02'
	contains "$(waitstat --stacks -p $! 0.1 1)" $'\n        py::stuck '
	precord -q --wall --waits -p $! --duration 1
	between 1.85e9 "$(pexport --folded | awk '{ sum += $NF } END { print sum }')" 2.15e9
	between 47 "$(share_of 'py::stuck;.*\[waiting: lock 0x[0-9a-f]+\];$')" 54
	between 1 "$(share_of 'py::nap;.*\[waiting: sleep\];$')" 49
	contains "$(preport | head -1)" wall-clock:
	lacks "$(preport)" off-cpu:
	contains "$(pflame --off-cpu --waits --csv -- sh -c 'sleep 0.3 | cat' 2>&1)" "[waiting: pipe "
}

@test "every tool that takes -p can include the children, and says when they did the work" {
	need_sampling
	start sh -c 'spin 1 600000 & wait'
	parent=$!
	await pgrep -P "$parent" spin
	child=$(pgrep -P "$parent")
	started+=("$child")
	hint="add --with-children"
	for tool in "pstat 0.4 1" "schedlat 0.4 1" "waitstat 0.4 1" "pcount sleep 0.4" "precord --duration 0.4"; do
		read -r name rest <<<"$tool"
		# shellcheck disable=SC2086  # they are words
		{
			contains "$("$name" -p "$parent" $rest 2>&1)" "$hint"
			lacks "$("$name" -p "$child" $rest 2>&1)" "$hint"
			"$name" -p "$parent" --with-children $rest >"$name.out" 2>&1
		}
		lacks "$(<"$name.out")" "$hint"
	done
	for name in pstat schedlat waitstat; do
		contains "$(<"$name.out")" spin
	done
	between 40 "$(awk '/task-clock/ { print $1 }' pcount.out)" 1000
	contains "$(preport)" spin
	contains "$(pflame --csv -p "$parent" --with-children --duration 0.2 2>&1)" spin
	refuses 2 "without -p" waitstat --with-children
}

@test "under pgbench, PostgreSQL's waits are for locks and the flush of its log" {
	need_root
	need_bpf
	bin=$(find /usr/lib/postgresql -name pgbench -printf '%h\n' 2>/dev/null | tail -1)
	[[ $bin && $(stat -fc %T .) != tmpfs ]] || skip "no PostgreSQL, or no disk for it"
	let_user_in
	nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)
	as_user "$bin/initdb" -N -D data >/dev/null
	start "${nobody[@]}" "$bin/postgres" -D data -k "$PWD" -h ''
	server=$!
	export PGHOST=$PWD PGDATABASE=postgres
	await as_user "$bin/pgbench" -iq
	start "${nobody[@]}" "$bin/pgbench" -c 16 -T 60 -P 1 >/dev/null 2>progress
	await grep -q tps progress
	waitstat -p "$server" --with-children --by state,call,object,waker --json 1 1 >out
	kill $! && kill -QUIT "$server" && wait "$server"
	holds out 'max_by(.threads) | .waker == "postgres" and .threads > 5'
	holds out 'map(select(.state == "disk")) | max_by(.threads) | .call == "fdatasync" and (.object | contains("/pg_wal/"))'
}

@test "what cannot be done is refused with its cause" {
	refuses 2 "not kept since boot" waitstat 0
	refuses 2 "bad --state 'discs'" waitstat --state discs
	refuses 2 "bad --by" waitstat --by user
	refuses 2 "single waits" waitstat --slower 5 --hist
	refuses 2 "sees no single wait" waitstat --backend proc --stacks
	refuses 1 "no such process" waitstat -p 4194304
	refuses 1 "no such cgroup" waitstat --cgroup nowhere
	refuses 1 "sysrec --waits" waitstat --archive "$GOLDEN"
	refuses 125 "watched alone" waitstat -p $$ -- true
	run -7 waitstat -- sh -c 'exit 7'
}
