# Each process's requests and their lengths, on the disk that holds the test's folder.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

need_disk() {
	disk=$(lsblk -nrso NAME "$(findmnt -nvo SOURCE -T .)" 2>/dev/null | tail -1)
	[[ -n $disk ]] || skip "needs a folder on a disk"
}

need_probe() {
	need_root
	need_disk
	diskstat --hist 0.01 1 >/dev/null 2>&1 || skip "needs BPF"
}

# watch FILE OPTION...: starts diskstat, and returns once it has taken its first sample.
watch() {
	start diskstat --csv --summary "$disk" "${@:2}" 0.1 >"$1"
	await has_lines "$1" 1
}

# finish PID FILE: ends it, and turns its table into JSON.
finish() {
	sleep 0.3
	kill "$1" && wait "$1"
	mlr --icsv --ojsonl cat "$2" >"$2.json"
}

@test "requests, bytes and lengths agree with fio's own and with biolatency's" {
	need_probe
	dd if=/dev/zero of=data bs=1M count=16 conv=fsync status=none
	watch users --by process && users=$!
	watch disks --columns read_p50_ms,read_p99_ms && disks=$!
	watch buckets --hist && buckets=$!
	start biolatency -Q -d "$disk" >theirs 2>&1 && theirs=$!
	sleep 1.5
	fio --name=reads --filename=data --size=16M --bs=256k --rw=randread --direct=1 --loops=50 --output-format=json >fio.json
	kill -INT "$theirs"
	finish "$users" users && finish "$disks" disks && finish "$buckets" buckets
	read -r count mean median < <(jq -r '.jobs[0].read | "\(.total_ios) \(.clat_ns.mean / 1e6) \(.clat_ns.percentile["50.000000"] / 1e6)"' fio.json)
	# The kernel may split a read. fio's time also has the system call and the wake-up in it.
	holds users.json "max_by(.read_kib_per_s) | .command == \"fio\" and (.read_kib_per_s * .interval_s / 256 / $count - 1 | fabs) < 0.01
		and .reads_per_s * .interval_s > $count * 0.99 and .read_await_ms < $mean and .read_await_ms > $mean / 4"
	holds disks.json ".[0] | .read_p50_ms < $median * 1.07 and .read_p50_ms > $median / 4 and .read_p99_ms >= .read_p50_ms"
	holds buckets.json "map(select(.kind == \"read\").requests) | add >= $count"
	wait "$theirs" || skip "biolatency does not run on this kernel"
	read -r from to < <(awk '$2 == "->" && $5 > most { most = $5; from = $1; to = $3 } END { print from / 1000, to / 1000 }' theirs)
	holds disks.json ".[0].read_p50_ms | . > $from / 1.5 and . < $to * 1.5"
}

@test "buffered writes are charged to who dirtied the pages, whoever writes them back" {
	need_probe
	start hog dirty data 8192 >ready && writer=$!
	await has_lines ready 1
	watch users --by process
	kill -USR1 "$writer"
	await has_lines ready 2
	sync data
	finish $! users
	holds users.json "any(.pid == $writer and (.buffered_kib_per_s * .interval_s / 8192 - 1 | fabs) < 0.05)
		and all(.command != \"sync\" or .write_kib_per_s * .interval_s < 500)"
}

@test "without the probe, and on history, open files tell whose disk it is" {
	need_disk
	start hog append data 400 >ready
	await has_lines ready 1
	sysrec && sleep 1 && sysrec
	run --separate-stderr diskstat --by process --json --archive "$USEKIT_ARCHIVE"
	contains "$stderr" "estimating from the files that processes have open"
	echo "$output" >out
	holds out "any(.pid == $! and .device == \"$disk\" and .write_kib_per_s > 3000 and .writes_per_s == null)"
	refuses 2 "nothing keeps the lengths" diskstat --hist --archive "$USEKIT_ARCHIVE"
	refuses 1 "CAP_BPF" as_user diskstat --hist
}

@test "a real shell is not shown as writing what its commands wrote" {
	need_disk
	start sh -c 'while :; do dd if=/dev/zero of=data bs=256k count=1 conv=fsync status=none; sleep 0.02; done'
	pstat -d -p $! --json 1 1 >out
	holds out '.[0] | .write_kib_per_s == 0 and .unseen_write_kib_per_s > 500'
}

@test "a full file system names who writes to it, and who holds deleted files" {
	need_root
	unshare -m true || skip "needs namespaces"
	mkdir small && cp "$(command -v hog)" holder && cp holder bystander
	# shellcheck disable=SC2016  # for the inner shell
	unshare -pf --mount-proc bash -ec 'mount -t tmpfs -o size=8m none small
		./holder hold small/old.log 5120 >held & echo $! >holder.pid
		until [[ -s held ]]; do sleep 0.02; done
		./bystander append elsewhere 200 >/dev/null &
		hog append small/new.log 1000 >/dev/null & echo $! >hog.pid
		sleep 0.5; sysrec; usestat --json 0.3 1 >live; sysrec'
	usestat --json --archive "$USEKIT_ARCHIVE" >history
	for file in live history; do
		holds $file "any(.name == \"$PWD/small\" and .verdict == \"saturated\" and (.finding | endswith(\"still open take 5 MiB.\")) and .culprits ==
			\"With the largest files that changed lately: hog (pid $(<hog.pid), $PWD/small/new.log). Holding deleted files: holder (pid $(<holder.pid), $PWD/small/old.log).\")"
	done
	rm "$USEKIT_ARCHIVE"/*.tasks.usekit
	usestat --json --archive "$USEKIT_ARCHIVE" >public
	holds public "any(.name == \"$PWD/small\" and .verdict == \"saturated\" and .culprits == null)"
}

# cramped SCRIPT: runs it with pids of its own, and a file system of 16 MiB and 100 inodes at small.
cramped() {
	need_root
	unshare -m true || skip "needs namespaces"
	mkdir small && cp "$(command -v hog)" bystander
	timeout 60 unshare -pf --mount-proc --kill-child bash -ec "mount -t tmpfs -o size=16m,nr_inodes=100 none small; $1"
}

@test "a file system that fills at the end of a run is full, by space and by inodes" {
	cramped 'sysrec; sleep 0.2; sysrec; sleep 0.2; sysrec
		head -c 16M /dev/zero >small/log; touch small/{1..98}; sysrec'
	usestat --json --summary --archive "$USEKIT_ARCHIVE" >out
	holds out "any(.name == \"$PWD/small\" and .verdict == \"saturated\" and .utilization_pct == 100
		and (.finding | test(\"is 100% full, with 0 MiB left, at the peak.*100% of its inodes, with 0 left\")))"
}

# shellcheck disable=SC2016  # for the inner shell
@test "a filling file system names whose file grows, and not whose is large" {
	cramped './bystander touch small/db 14800 >ready & until [[ -s ready ]]; do sleep 0.02; done
		hog append small/log 8 >/dev/null & echo $! >hog.pid
		sysrec 0.3 3 & usestat --json 0.8 1 >live; wait $!'
	usestat --json --summary --archive "$USEKIT_ARCHIVE" >history
	for file in live history; do
		holds $file "any(.name == \"$PWD/small\" and .culprits == \"Writing to it: hog (pid $(<hog.pid), $PWD/small/log).\")"
	done
}

# shellcheck disable=SC2016  # for the inner shell
@test "a deleted file that is only mapped has its holder, and a tiny file's writer is no culprit" {
	cramped './bystander touch small/tiny 4 >ready & hog map small/gone 16000 >mapped & echo $! >hog.pid
		until [[ -s ready && -s mapped ]]; do sleep 0.02; done
		sysrec 0.1 3; usestat --json 0.1 1 >live'
	usestat --json --archive "$USEKIT_ARCHIVE" >history
	for file in live history; do
		holds $file "map(select(.name == \"$PWD/small\").culprits) | unique == [\"Holding deleted files: hog (pid $(<hog.pid), $PWD/small/gone).\"]"
	done
}
