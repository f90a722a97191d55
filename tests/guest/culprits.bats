# Real troubles of disks, memory and the network's stack, each beside an innocent busy process. Each is
# judged live, and again from what sysrec stored meanwhile.
# shellcheck source=tests/guest/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# shellcheck disable=SC2016  # for the guest's shell
PRELUDE='
	as() { name=$1 && cp "/bin/$2" "/tmp/$name" && shift 2 && { "/tmp/$name" "$@" >/dev/null & } && jobs="$jobs $!"; }
	inside() { echo 0 >"/sys/fs/cgroup/$1/cgroup.procs" && shift && exec "$@"; }
	judge() {
		name=$1 && shift
		sysrec --archive "/tmp/$name.archive" "$@" &
		usestat --json --summary $eager "$@" >"$name"
		wait $!
		usestat --json --summary $eager --archive "/tmp/$name.archive" >"$name.history"
	}
	finish() { kill $jobs && wait $jobs 2>/dev/null || true; jobs=; }
	eager=
	as bystander parts 600000 && jobs=
'

troubled() {
	guest amd64 2 <<<"$PRELUDE$(cat)"
}

# blames FILE RESOURCE NAME FINDING CULPRITS: live and on history. The last two are regular expressions.
blames() {
	local file
	for file in "$1" "$1.history"; do
		holds "$file" "any(.resource == \"$2\" and (.name | test(\"^$3$\")) and (.finding // \"\" | test(\"$4\")) and (.culprits // \"\" | test(\"$5\")))"
	done
}

@test "two disks each have their own culprit; flushes, errors and a read-only file system are told" {
	MODULES=1 SLOW_DISK=2 FAULTY_DISK=1 CARRY="/usr/sbin/mke2fs /etc/mke2fs.conf" troubled <<-'EOF'
		until [ -b /dev/nvme1n1 ] && [ -b /dev/sda ]; do sleep 0.2; done
		/usr/sbin/mke2fs -q -t ext4 -b 4096 -E nodiscard,lazy_itable_init=1,lazy_journal_init=1 /dev/nvme1n1 64M
		mkdir /data && mount -o noinit_itable,errors=remount-ro /dev/nvme1n1 /data
		as reader hog read /dev/nvme0n1
		as writer hog write /data/blocks
		sleep 0.5
		# An emulated CPU takes nearly as long over a request as the disk does.
		eager=--threshold=disk_busy_pct=30 && judge two 1 2 && eager=
		diskstat --by process --json 1 1 >users
		finish

		cd /data && as syncer waits sync && cd /work
		as logger hog append /data/log 40
		sleep 0.5
		judge flushes 0.2 10
		diskstat --by process --json 1 1 >flushers
		finish

		as early hog append /data/early 40
		sleep 0.3 && finish
		diskstat --by process --json --summary 0.5 >flusher &
		sleep 2.5 && sync && sleep 0.6 && kill $! && wait $!

		(sleep 1 && dd if=/dev/sda of=/dev/null bs=512 skip=2048 count=1 iflag=direct) 2>/dev/null &
		echo planted >/sys/fs/ext4/nvme1n1/trigger_fs_error
		if touch /data/proof 2>/dev/null; then exit 1; fi
		judge errors 1 3
	EOF
	blames two disk nvme0n1 "Disk nvme0n1 (busy|saturated)" '^Mostly reader .pid [0-9]+..$'
	blames two disk nvme1n1 "Disk nvme1n1 (busy|saturated)" '^Mostly writer .pid [0-9]+, /data/blocks..$'
	blames flushes disk nvme1n1 "busy with flushes" '^Asking for the flushes: syncer .pid [0-9]+, /data/journal..$'
	if kernel_is_from 5.15; then
		holds users 'map(select(.reads_per_s + .writes_per_s > 30) | [.device, .command]) | sort == [["nvme0n1", "reader"], ["nvme1n1", "writer"]]'
		holds users 'any(.command == "reader" and (.reads_per_s * .read_await_ms / 1000 - 0.9 | fabs) < 0.15)'
		holds flushers 'max_by(.flushes_per_s) | .command == "syncer" and .flushes_per_s > 10'
		holds flusher 'any(.command == "(unknown writer)" and .buffered_kib_per_s > 0) and all(.command | startswith("kworker") | not)'
	else
		holds users 'map(select(.read_kib_per_s + .write_kib_per_s > 100) | [.device, .command]) | sort == [["nvme0n1", "reader"], ["nvme1n1", "writer"]]'
		holds users 'all(.reads_per_s == null and .read_await_ms == null)'
	fi
	blames errors disk sda "has errors: [1-9]" ""
	blames errors filesystem /data "went read-only" ""
}

@test "leaks, OOM kills, thrashing and short-lived processes are found, and a healthy busy guest has no finding" {
	CARRY="/usr/sbin/mke2fs /etc/mke2fs.conf" MODULES=1 troubled <<-'EOF'
		as saw hog saw 1500 15
		as cache hog cache 1000 25
		as sink peer sink 127.0.0.1 5000
		sleep 0.2 && as source peer source 127.0.0.1 5000 20
		judge healthy 0.4 10
		finish

		echo +memory >/sys/fs/cgroup/cgroup.subtree_control
		mkdir /sys/fs/cgroup/leaky.service /sys/fs/cgroup/small /small && mount -t tmpfs -o size=200m none /small
		echo 300M >/sys/fs/cgroup/leaky.service/memory.max
		inside leaky.service hog leak 500 >/dev/null & jobs=$!
		as opener hog descriptors
		as logger hog append /small/log 300
		sleep 0.3
		judge leaks 0.4 8
		pstat --cgroup leaky --json 0.3 1 >chosen
		pcount -G leaky -e cpu-clock --json -o counted sleep 0.1
		waitstat --cgroup leaky --by cgroup --json 0.3 1 >waits
		schedlat -G leaky --by cgroup --json 0.3 1 >latencies
		finish

		echo 16M >/sys/fs/cgroup/small/memory.max
		(sleep 1 && (inside small dd if=/dev/zero of=/dev/null bs=64M count=1) || true) 2>/dev/null &
		judge oom 1 4

		as spawner hog spawn ignore
		sleep 0.3 && judge ignored 0.5 3 && finish
		sh -c 'printf loop >/proc/self/comm; while :; do /bin/hog; done' >/dev/null & jobs=$!
		echo $! >loop.pid
		# Emulated, the shell's own forks and the two observers leave its children about half a CPU.
		sleep 0.3 && eager=--threshold=cpu_unseen_pct=20 && judge loop 1 2 && eager= && finish

		truncate -s 64M /small/image && /usr/sbin/mke2fs -q -t ext4 /small/image && mkdir /data && mount -o loop /small/image /data
		dd if=/dev/zero of=/data/large bs=1M count=40 conv=fsync 2>/dev/null && echo 1 >/proc/sys/vm/drop_caches
		inside small hog reread /data/large >/dev/null &
		sleep 3 && judge thrash 1 2
	EOF
	for file in healthy healthy.history; do
		holds $file 'all(.finding == null or .resource == "cpu" and .name != "unseen")'
	done
	blames leaks memory "[0-9]+" "grows steadily.*MiB a second.*limit of 300 MiB in" "^It is hog"
	blames leaks cgroup /leaky.service "^Cgroup leaky.service grows steadily" "^Growing most in it: hog"
	blames leaks descriptors "[0-9]+" "grows steadily.*limit of 1024 in" "^It is opener"
	blames leaks filesystem /small "grows steadily.*limit of 200 MiB in" "^Writing to it: logger .pid [0-9]+, /small/log..$"
	holds chosen 'map(.command) == ["hog"]'
	holds counted '.[0].status == "counted"'
	holds waits 'map(.cgroup_name) == ["leaky.service"]'
	holds latencies 'map(.cgroup_name) == ["leaky.service"]'
	blames oom memory all "1 process killed, at the limit of cgroup /small, 16 MiB" "^The last victim was dd"
	blames oom cgroup /small "under a limit of 16 MiB" "^The last victim was dd"
	blames ignored cpu unseen "Short-lived" "probably started by spawner"
	blames loop cpu unseen "Short-lived" "^They are started by loop .pid $(<loop.pid)."
	blames thrash cgroup /small "thrashes at its limit of 16 MiB" "^Reading most: hog"
}

@test "ports, socket memory, conntrack and the backlog run out, with their culprits" {
	MODULES=1 troubled <<-'EOF'
		as sink peer sink 127.0.0.1 5000
		sleep 0.2 && as source peer source 127.0.0.1 5000 20 && jobs=

		sysctl -w net.ipv4.ip_local_port_range="40000 40199"
		as greedy peer pairs 127.0.0.2 5432 150
		sleep 1
		for n in 1 2; do as modest$n peer hoard 127.0.0.2 5432 20; done
		sleep 2 && judge ports 0.5 2 && finish

		sysctl -w net.ipv4.tcp_tw_reuse=0
		as server peer sink 127.0.0.4 80
		sleep 0.3 && for n in $(seq 185); do peer once 127.0.0.4 80 0; done
		as steady peer source 127.0.0.4 80 1
		sleep 0.3 && judge closed 0.5 2 && finish
		sysctl -w net.ipv4.ip_local_port_range="32768 60999"

		as deaf peer deaf 127.0.0.1 6000 50
		sleep 0.2 && as hoarder peer hoard 127.0.0.1 6000 10
		sleep 1.5
		pages=$(awk '/^TCP:/ { print $NF }' /proc/net/sockstat) usual=$(cat /proc/sys/net/ipv4/tcp_mem)
		sysctl -w net.ipv4.tcp_mem="$pages $pages $((pages + pages / 30))"
		judge memory 0.5 2
		sysctl -w net.ipv4.tcp_mem="$usual" && finish

		rmmod nf_conntrack && insmod /modules/*nf_conntrack.ko enable_hooks=1
		sysctl -w net.netfilter.nf_conntrack_max=100
		as crowd peer pairs 127.0.0.3 7000 95
		sleep 1 && judge conntrack 0.5 2 && finish
		sysctl -w net.netfilter.nf_conntrack_max=65536

		as udp-sink peer udp-sink 127.0.0.1 5001
		pstat --network --json 2 1 >traffic & watcher=$!
		as udp-source peer udp-source 127.0.0.1 5001 5
		wait $watcher

		# The loopback hands each packet to the other CPU, whose backlog holds only one.
		echo 2 >/sys/class/net/lo/queues/rx-0/rps_cpus
		sysctl -w net.core.netdev_max_backlog=0
		taskset 1 peer udp-source 127.0.0.1 5001 0 &
		sleep 0.3 && judge backlog 0.5 2
	EOF
	blames ports network ports "have 190 of the 200" "^It is greedy .pid [0-9]+, connected to 127.0.0.2:5432..$"
	blames closed network ports "most of them closed and in TIME_WAIT" "^Some are held by steady"
	blames memory network socket_memory "tcp_mem" "^Mostly hoarder .pid [0-9]+, connected to 127.0.0.1:6000..$"
	blames conntrack network conntrack "of the 100 entries" "^Mostly crowd"
	blames backlog network backlog "netdev_max_backlog" ""
	holds traffic 'any(.command == "source" and .sent_kib_per_s > 100)'
	if kernel_is_from 5.15; then
		holds traffic 'any(.command == "udp-source" and .sent_kib_per_s > 30) and any(.command == "udp-sink" and .received_kib_per_s > 30)'
	else
		holds traffic 'all(.command != "udp-source" or .sent_kib_per_s == null)'
	fi
}
