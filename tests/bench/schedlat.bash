# What tracing the scheduler adds to a context switch.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

if ! schedlat --backend bpf -- true >/dev/null; then
	echo "schedlat: not measured, since it cannot use BPF here"
	return
fi

# Other guests of a host slow some runs, and never speed one up, so a round's figure is its best of five.
echo 'for i in 1 2 3 4 5; do taskset -c 0 pingpong 10000; done | sort -g | head -1' >trips
trip=(sh trips)
own=() bcc=() perf=()
for _ in {1..31}; do
	alone=$("${trip[@]}")
	own+=("$(calc "($(schedlat -a -o /dev/null -- "${trip[@]}") - $alone) / 2")")
	mkfifo ready
	stdbuf -oL runqlat >ready &
	{
		read -r _
		bcc+=("$(calc "($("${trip[@]}") - $alone) / 2")")
		kill $!
		wait $! || true
	} <ready
	rm ready
	perf+=("$(calc "($(unshare -m perf sched record -q -o trace -- "${trip[@]}" 2>/dev/null) - $alone) / 2")")
	rm trace
done
ours=$(median "${own[@]}") theirs=$(median "${bcc[@]}")
ratio "schedlat: time added to a switch, over runqlat's" 1/2 ns
theirs=$(median "${perf[@]}")
ratio "  over perf sched record's" 1/8 ns

schedlat --csv --no-header --columns tid,missed_switches -o waits.csv -- sh -c 'crowd 2000 10 | { read -r _; pkill -x -P $$ crowd; }' 2>/dev/null
at_most "schedlat, 20,000 threads: without a row, or switches missed" 0 \
	"$(awk -F, '{ missed = $2 } END { print missed + (NR < 20000 ? 20000 - NR : 0) }' waits.csv)"

peaks=()
for forks in 10000 50000; do
	take 1 setarch -R schedlat --max-threads 2000 -- sh -c "seq $forks | xargs -n 1 true"
	peaks+=("$peak")
done
ours=${peaks[1]} theirs=${peaks[0]}
ratio "schedlat: peak memory for 50,000 short tasks over for 10,000" 1.1 KiB
