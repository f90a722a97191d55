# Many connections, a healthy machine's usestat, and what the disk probe adds to a request.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

# The last release whose usestat looked for no culprits of disks and the network.
EARLIER=a3bdb8c

if mkdir earlier && git -C "$here/../.." archive "$EARLIER" | tar -x -C earlier && make -s -C earlier -j"$(nproc)" usestat; then
	for crowd in "1 1 1" "1000 10 4"; do
		# shellcheck disable=SC2086  # each is a word
		start_crowd $crowd
		for run in "0.05 1" "0.05 10"; do
			duel 15 3 cpu "usestat $run" "earlier/build/bin/usestat $run"
			ratio "usestat $run, ${crowd%% *} processes: CPU over that of $EARLIER" 1.25 ms
		done
	done
	stop_crowd
else
	echo "usestat: not measured, since $EARLIER cannot be built from git"
fi

# Ten processes have both ends of 2,500 connections each, in a network of their own.
if unshare -n true 2>/dev/null; then
	# shellcheck disable=SC2016  # for the inner shell
	unshare -n sh -c 'ip link set lo up; for port in $(seq 5001 5010); do peer pairs 127.0.0.1 "$port" 2500 & done; wait' >opened &
	network=$!
	until (($(wc -l <opened) == 10)); do sleep 0.2; done
	duel 5 1 cpu "nsenter -n -t $network linkstat --connections" "nsenter -n -t $network ss -tip"
	ratio "linkstat --connections, 50,000 connections: CPU over ss -tip's" 1/2 ms
	pkill -P "$network"
	wait "$network"
else
	echo "linkstat: not measured, since it takes root to make a network"
fi

if ! diskstat --hist 0.01 1 >/dev/null; then
	echo "diskstat: not measured, since it cannot use BPF here"
	return
fi

# A request takes far longer than either probe, so the kernel times the probes themselves.
head -c 16M /dev/urandom >data && sync data
probe_ns() {
	"$@" >/dev/null 2>&1 &
	sleep 1.5
	probe_cost $! fio --name=reads --filename=data --size=16M --rw=randread --direct=1 --number_ios=4096 --loops=25 --output=/dev/null
	kill -INT $!
	wait $! || true
}

for report in --hist "--by process"; do
	own=() bcc=()
	for _ in {1..5}; do
		# shellcheck disable=SC2086  # each is a word
		own+=("$(calc "$(probe_ns diskstat $report 60) / 102400")")
		bcc+=("$(calc "$(probe_ns env --default-signal biolatency) / 102400")")
	done
	ours=$(median "${own[@]}") theirs=$(median "${bcc[@]}")
	ratio "diskstat $report: time added to a request, over biolatency's" 1 ns
done
