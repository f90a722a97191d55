# What timing every wait adds to a context switch, and what watching many threads and files costs.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

if ! waitstat --backend bpf -- true >/dev/null; then
	echo "waitstat: not measured, since it cannot use BPF here"
	return
fi

# trips_under TRACER...: the time of a round trip while that runs. A round's figure is its best of five.
echo 'for i in 1 2 3 4 5; do taskset -c 0 pingpong 10000; done | sort -g | head -1' >trips
trips_under() {
	"$@" >/dev/null &
	sleep 1
	sh trips
	kill $!
	wait $! || true
}

own=() bcc=()
for _ in {1..7}; do
	alone=$(sh trips)
	own+=("$(calc "($(trips_under waitstat 60) - $alone) / 2")")
	bcc+=("$(calc "($(trips_under offcputime) - $alone) / 2")")
done
ours=$(median "${own[@]}") theirs=$(median "${bcc[@]}")
ratio "waitstat: time added to a switch, over offcputime's" 1/3 ns

waitstat 1 2 >/dev/null &
sleep 1
at_most "waitstat: the kernel's memory for its maps, MB" 32 \
	"$(awk '/^map_type/ { map = 1 } /^prog_type/ { map = 0 } map && /^memlock/ { sum += $2 } END { print sum / 1e6 }' /proc/$!/fdinfo/*)"
wait $!

# The files have to be on a disk, or nothing waits.
peaks=()
for files in $((${WAITSTAT_FILES:-1000000} / 5)) "${WAITSTAT_FILES:-1000000}"; do
	take 1 waitstat --by state -- waits files "$files" 2>/dev/null
	peaks+=("$peak")
done
ours=${peaks[1]} theirs=${peaks[0]}
ratio "waitstat: peak memory for $files files over for a fifth as many" 1.1 KiB

start_crowd 1000 10 2
for each in "bpf 1" "proc 5"; do
	read -r backend limit <<<"$each"
	waitstat --backend "$backend" --idle 1 >/dev/null 2>&1 &
	sleep 3
	read -r before _ <"/proc/$!/schedstat"
	sleep 10
	read -r after _ <"/proc/$!/schedstat"
	kill $!
	wait $!
	at_most "waitstat --backend $backend, 10,000 threads: % of a CPU" "$limit" "($after - $before) / 1e8"
done
