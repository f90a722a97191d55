# Connections, listeners and each process's traffic. Every test has a network and pids of its own.
# shellcheck source=tests/helpers.bash
# shellcheck disable=SC2016  # for the inner shells
. "$BATS_TEST_DIRNAME/helpers.bash"

# alone SCRIPT: runs it in new namespaces. `serve NAME ARGUMENT...` there starts a peer under that
# name, and waits until it is ready; `go` does not wait. A busy bystander runs all the while.
# The unshare of Debian 11 leaves SIGTERM ignored in what it starts.
alone() {
	need_root
	unshare -n true || skip "needs namespaces"
	timeout 60 unshare -npf --mount-proc --kill-child env --default-signal bash -ec '
		go() { cp "$(command -v peer)" "$1" && { "./$1" "${@:2}" >"$1.out" & } && echo $! >"$1.pid"; }
		serve() { go "$@" && until [[ -s $1.out ]]; do sleep 0.02; done; }
		ip link set lo up
		spin 1 60000 >/dev/null &
		'"$1"
}

need_bpf() {
	need_root
	[[ $(pstat --network 0.01 1 2>&1) != *"cannot use BPF"* ]] || skip "needs BPF"
}

@test "a connection has its process, and the figures that ss has" {
	alone 'serve deaf deaf ::1 5000 5; serve hoarder hoard ::1 5000 1; sleep 0.5
		linkstat --connections --json 0 >ours; ss -Htinp dport = 5000 >theirs'
	read -r _ _ queue local _ <theirs
	holds ours "any(.local == \"$local\" and .peer == \"[::1]:5000\" and .port == 5000 and .state == \"ESTAB\" and .command == \"hoarder\"
		and .pid == $(<hoarder.pid) and (.send_queue_kib * 1024 - $queue | fabs) < 11 and .sent_kib_per_s == null
		and (.sent_kib * 1024 - $(grep -oP 'bytes_acked:\K\d+' theirs) | fabs) < 1
		and (.rtt_ms - $(grep -oP '\srtt:\K[\d.]+' theirs) | fabs) < 0.002)"
	holds ours 'length == 2 and any(.local == "[::1]:5000" and .pid == null and .receive_queue_kib > 10)'
}

@test "throughput adds up by process, peer and port, live and from history" {
	alone 'serve fast-sink sink 127.0.0.2 5000; serve slow-sink sink 127.0.0.3 5001; serve idle pairs 127.0.0.4 5002 30
		go fast source 127.0.0.2 5000 100; go slow source 127.0.0.3 5001 10; sleep 0.2
		sysrec
		for by in process peer port; do linkstat --by $by --json 2 1 >$by & waits+=($!); done
		wait "${waits[@]}"
		sysrec
		linkstat --connections -z -p $(<slow.pid) --json 0.5 1 >one'
	holds process '.[0:2] | map(.command) | sort == ["fast", "fast-sink"]'
	holds process 'any(.command == "fast" and .sent_kib_per_s > 1200 and .sent_kib_per_s < 2100 and .received_kib_per_s == 0)
		and any(.command == "idle" and .connections == 60 and .sent_kib == 0)'
	holds peer 'any(.peer == "127.0.0.3" and .sent_kib_per_s > 120 and .sent_kib_per_s < 210 and .pid == null)'
	holds port 'map([.port, .connections]) == [[5000, 2], [5001, 2], [5002, 60]]'
	holds one 'map(.command) == ["slow"]'
	linkstat --by process --archive "$USEKIT_ARCHIVE" --json >history
	holds history 'any(.command == "fast" and .sent_kib_per_s > 1200 and .sent_kib_per_s < 2100)'
	run --separate-stderr pstat --network --archive "$USEKIT_ARCHIVE" --json -C '^slow$'
	contains "$stderr" "no UDP and no short connections"
	echo "$output" >tasks
	holds tasks '.[0].sent_kib_per_s | . > 120 and . < 210'
	contains "$(linkstat --connections -p 1 --archive "$USEKIT_ARCHIVE" 2>&1)" "none of a container that has its own"
	rm "$USEKIT_ARCHIVE"/*.tasks.usekit
	refuses 1 "connection section was not recorded" linkstat --connections --archive "$USEKIT_ARCHIVE"
}

@test "a connection goes to the child that uses it, whether the parent sleeps on with it, closes it or ends" {
	alone 'port=5000; for kind in keeper giver leaver; do serve $kind $kind 127.0.0.1 $((++port)) 500; done
		for port in 5001 5002 5003; do peer source 127.0.0.1 $port 10 & done; sleep 0.1
		sysrec 0.4 6 & linkstat --connections --json 0.4 5 >live; wait $!'
	linkstat --connections --json --archive "$USEKIT_ARCHIVE" >history
	for file in live history; do
		holds $file '.[-6:] | map(select(.received_kib_per_s > 0).command) == ["worker", "worker", "worker"]'
	done
}

@test "a server that accepts too slowly is named with its port, live and from history" {
	alone 'serve healthy sink 127.0.0.1 5000; go busy source 127.0.0.1 5000 500; serve deaf deaf 0.0.0.0 8080 3
		go knocker knock 127.0.0.1 8080 50; sleep 0.3
		sysrec; usestat --json >live; linkstat --listeners --json >listeners; ss -Hltn sport = 8080 >theirs; sysrec'
	usestat --json --archive "$USEKIT_ARCHIVE" >history
	for file in live history; do
		holds $file "any(.name == \"tcp\" and .verdict == \"saturated\" and .saturation_unit == \"overflows_per_s\" and .saturation > 10
			and .culprits == \"It is deaf (pid $(<deaf.pid), on port 8080).\" and (.next | startswith(\"linkstat --listeners\")))"
	done
	read -r _ queue backlog _ <theirs
	holds listeners "map([.port, .command, .queue, .backlog, .drops > 10]) ==
		[[5000, \"healthy\", 0, $(</proc/sys/net/core/somaxconn), false], [8080, \"deaf\", $queue, $backlog, true]]"
}

@test "a UDP socket that is read too slowly is named, and not the one that keeps up" {
	alone 'serve healthy udp-sink 127.0.0.1 5000; go gentle udp-source 127.0.0.1 5000 5
		serve deaf udp-deaf ::1 5353; go sender udp-source ::1 5353 50; sleep 0.5
		sysrec; usestat --json >live; sysrec'
	usestat --json --archive "$USEKIT_ARCHIVE" >history
	for file in live history; do
		holds $file "any(.name == \"udp\" and .verdict == \"saturated\" and .culprits == \"It is deaf (pid $(<deaf.pid), on port 5353).\")"
	done
}

@test "old drops are no proof: their socket is cleared while others drop, and else only suspected" {
	alone 'serve old udp-deaf 127.0.0.1 5000; peer udp-once 127.0.0.1 5000 5000
		go flash udp-flash 127.0.0.1 5001 2000; sleep 0.2
		sysrec; usestat --json >live; sysrec; kill $!
		usestat --json 2 1 >stopped & sleep 0.8; peer udp-once 127.0.0.1 5000 5000; wait $!'
	usestat --json --archive "$USEKIT_ARCHIVE" >history
	for file in live history; do
		holds $file 'any(.name == "udp" and .verdict == "saturated" and (.culprits // "" | contains("old") | not))'
	done
	holds stopped "any(.name == \"udp\" and .culprits == \"It is probably old (pid $(<old.pid), on port 5000).\")"
}

# A veth has no true speed, so the test's own /sys gives it one, and tbf holds it to that.
TWO_NETWORKS='unshare -n sleep 60 & far=$!
	until [[ $(readlink /proc/$far/ns/net) != $(readlink /proc/self/ns/net) ]]; do sleep 0.01; done
	ip link add near type veth peer name far netns $far
	ip addr add 10.9.0.1/24 dev near && ip link set near up
	nsenter -n -t $far sh -ec "ip addr add 10.9.0.2/24 dev far; ip link set far up"
	inside() { cp "$(command -v peer)" "$1"; nsenter -n -t $far "./$1" "${@:2}" >"$1.out" & until [[ -s $1.out ]]; do sleep 0.02; done; }
	'

@test "a full link names who fills it, by TCP or by UDP, and not who is busy on the loopback" {
	need_root
	unshare -n sh -c 'ip link add near type veth && tc qdisc add dev near root tbf rate 10mbit burst 16k limit 1m' || skip "needs veth and tbf"
	alone "$TWO_NETWORKS"'tc qdisc add dev near root tbf rate 10mbit burst 16k limit 1m
		mount -t tmpfs none /sys && mkdir -p /sys/class/net/near && echo 10 >/sys/class/net/near/speed
		serve local-sink sink 127.0.0.1 5000; go bystander source 127.0.0.1 5000 1000
		inside sink sink 10.9.0.2 873; inside udp-sink udp-sink 10.9.0.2 874
		go backup source 10.9.0.2 873 0; sleep 0.5
		usestat --json >tcp
		kill -KILL $!; ss -K dport = 873 >/dev/null || true; go streamer udp-source 10.9.0.2 874 0; sleep 1.5
		usestat --json >udp'
	holds tcp "any(.name == \"near\" and .utilization_pct > 70 and .culprits == \"Mostly backup (pid $(<backup.pid), connected to 10.9.0.2:873).\")"
	holds udp 'any(.name == "near" and .utilization_pct > 70 and (.culprits | test("^Mostly streamer [^.]*\\.$")))'
}

@test "given a process, it looks into that one's network namespace" {
	need_root
	unshare -n ip link add near type veth || skip "needs veth"
	alone "$TWO_NETWORKS"'inside boxed sink 10.9.0.2 80; go client source 10.9.0.2 80 10; sleep 0.2
		linkstat -p $far --connections --json 0.3 1 >connections
		linkstat -p $far --listeners --json 0 >listeners
		linkstat -p $far --json 0.3 1 >links
		linkstat --listeners --json 0 >ours'
	holds connections 'map([.local, .command]) == [["10.9.0.2:80", "boxed"]] and .[0].received_kib > 0'
	holds listeners 'map(.port) == [80]'
	holds links 'map(.link) == ["far", "lo"]'
	same "$(<ours)" ""
}

@test "an ordinary user sees their own sockets' processes, and into a namespace that they made" {
	let_user_in
	alone 'user="setpriv --reuid 65534 --regid 65534 --clear-groups"
		serve roots sink 127.0.0.1 5000; $user peer source 127.0.0.1 5000 10 & sleep 0.3
		$user linkstat --connections --json 0.5 1 >connections 2>notices
		$user pstat --network --json 0.5 1 >tasks 2>>notices
		$user linkstat --connections -p $(<roots.pid) 2>refusal || true
		if $user unshare -Urn true; then
			$user unshare -Urn peer deaf 0.0.0.0 80 7 >rootless.out &
			until [[ -s rootless.out ]]; do sleep 0.02; done
			$user linkstat --listeners -p $! --json 0 >rootless
		fi'
	holds connections 'map([.uid, .command]) | sort == [[0, null], [65534, "peer"]]'
	holds tasks 'length == 1 and .[0].sent_kib_per_s > 100'
	contains "$(<notices)" "another user's socket; 1 have no pid"
	contains "$(<notices)" "no UDP and no short connections, nor other users'"
	contains "$(<refusal)" "it is another user's"
	[[ ! -e rootless ]] || holds rootless 'map([.port, .backlog, .command]) == [[80, 7, "peer"]]'
}

@test "with BPF, each process's bytes are exact: UDP, short connections and ended processes too" {
	need_bpf
	alone 'serve sink sink 127.0.0.1 5000; serve udp-sink udp-sink ::1 5001
		pstat --network --json --summary 0.2 >out 2>/dev/null & watcher=$!
		until grep -qs "^prog_id" /proc/$watcher/fdinfo/*; do sleep 0.05; done; sleep 0.7
		for kib in 1000 2000 3000; do peer once 127.0.0.1 5000 $kib; done
		peer udp-once ::1 5001 40
		sleep 0.7; kill $watcher; wait $watcher'
	holds out 'map([.command, (.sent_kib_per_s, .received_kib_per_s) * .interval_s]) as $rows |
		[["sink", 0, 6000], ["udp-sink", 0, 40], ["peer", 1000, 0], ["peer", 2000, 0], ["peer", 3000, 0], ["peer", 40, 0]] as $sent |
		($rows | length) == 6 and ([$rows, $sent] | transpose | all(.[0][0] == .[1][0] and
			(.[0][1] + .[0][2] - .[1][1] - .[1][2] | fabs) <= (.[1][1] + .[1][2]) / 1000 + 1.1 and (.[0][1] > 0) == (.[1][1] > 0)))'
}

@test "an archive keeps the busiest of very many connections, and says so" {
	alone 'serve idle pairs 127.0.0.1 5002 600; serve sink sink 127.0.0.1 5000; go fast source 127.0.0.1 5000 100; sleep 0.2
		sysrec 0.3 2'
	run --separate-stderr rows command linkstat --connections --archive "$USEKIT_ARCHIVE"
	contains "$stderr" "only the 1000 busiest of 1202 sockets"
	same "$(head -2 <<<"$output" | sort | xargs) ${#lines[@]}" "fast sink 1000"
}

@test "among very many connections, a new one still counts from zero in history" {
	alone 'serve idle pairs 127.0.0.1 5002 600; serve deaf deaf 127.0.0.1 5000 5
		sysrec 1 2 & recorder=$!
		until [[ -s $(echo "$USEKIT_ARCHIVE"/*.tasks.usekit) ]]; do sleep 0.02; done
		serve bulk hoard 127.0.0.1 5000 1; wait $recorder'
	pstat --network --json --archive "$USEKIT_ARCHIVE" >out 2>notices
	holds out 'any(.command == "bulk" and .sent_kib_per_s > 10)'
	contains "$(<notices)" "only the 1000 busiest of 120"
}

@test "what cannot be shown of sockets is refused with its cause" {
	tree a 1
	refuses 2 "one at a time" linkstat --connections --listeners
	refuses 2 "one at a time" linkstat --connections eth0
	refuses 2 "only a running kernel" linkstat --listeners --sysroot a
	refuses 2 "bad --by 'user'" linkstat --by user
	refuses 1 "no such process" linkstat -p 4194303
	refuses 1 "no such cgroup" linkstat --cgroup no-such-container
	refuses 2 "keeps no count" pstat --network 0
}
