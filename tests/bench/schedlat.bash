# What tracing the scheduler adds to a context switch.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

if ! schedlat --backend bpf -- true >/dev/null; then
	echo "schedlat: not measured, since it cannot use BPF here"
	return
fi

trip=(taskset -c 0 pingpong 40000)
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

schedlat --csv --no-header --columns tid,missed_switches -o crowded -- sh -c 'crowd 2000 10 | { read -r _; pkill -x -P $$ crowd; }'
at_most "schedlat, 20,000 threads: without a row, or switches missed" 0 \
	"$(awk -F, '{ missed = $2 } END { print missed + (NR < 20000 ? 20000 - NR : 0) }' crowded)"

echo 'while :; do /bin/true; done' >churn
take 1 setarch -R schedlat --max-threads 2000 -- sh -c 'timeout 10 sh churn || true'
theirs=$peak
take 1 setarch -R schedlat --max-threads 2000 -- sh -c 'timeout 40 sh churn || true'
ours=$peak
ratio "schedlat, endless forks: peak memory in 40 s over in 10 s" 1.1 KiB
