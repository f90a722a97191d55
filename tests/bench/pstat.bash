# pstat on crowds of threads.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

start_crowd 1000 10 4
take 1 pstat -t 1 10
ours=$cpu
at_most "pstat -t 1 10, 10,000 threads, 4 busy: peak MB" 12 "$peak * 1024 / 1e6"
take 1 pidstat -t 1 10
theirs=$cpu
ratio "  CPU over pidstat -t's" 1/30 ms
take 1 top -b -H -d 1 -n 11
theirs=$cpu
ratio "  CPU over top -H's" 1/10 ms

pstat -t 0.1 >/dev/null &
sleep 1
descriptors=$(find "/proc/$!/fd" -lname '/proc/*' | wc -l)
kill $!
wait $!
printf '%-73s %s KiB (%s at 4 KiB)\n' "  kernel memory pinned by open /proc descriptors" \
	"$((descriptors * 4))" "$descriptors"

start_crowd 1000 10 0 500
duel 1 1 cpu "pstat -t 1 10" "pidstat -t 1 10"
ratio "pstat -t 1 10, one thread waking in each: CPU over pidstat's" 1/12 ms

per_thread=()
for processes in 100 2000; do
	start_crowd "$processes" 10 4
	take 3 pstat -t 0.1 10
	per_thread+=("$(calc "$cpu * 100 / $processes")")
done
ours=${per_thread[1]} theirs=${per_thread[0]}
ratio "pstat -t: CPU for each thread, at 20,000 over at 1,000" 1.5 us
