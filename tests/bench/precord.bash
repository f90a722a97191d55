# precord beside perf record: starting, and keeping up with 20 kHz on every CPU.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

duel 5 3 wall "precord -e cpu-clock true" "perf record --no-bpf-event -N -e cpu-clock true"
ratio "precord true: time over perf record's" 1/10 ms

# The workload is no child of the recorder's, so its time is not counted.
busy=()
for ((i = 0; i < $(nproc); i++)); do
	node "$here/../workloads/mixed.js" 100 &
	busy+=("$!")
done
sleep 1
job="-e cpu-clock --call-graph fp -F 20000 -p $(IFS=, && echo "${busy[*]}")"
read -ra words <<<"$job"
duel 3 1 cpu "precord $job sleep 3" "perf record --no-bpf-event -N -B $job sleep 3"
ratio "precord with frame pointers at 20 kHz: CPU over perf record's" 1 ms

# Memory of its own, which leaves out the rings and the libraries' code.
own_kib() {
	awk '/^RssAnon/ { print $2 }' "/proc/$1/status"
}

precord -q "${words[@]}" --duration 21 &
sleep 2
early=$(own_kib $!)
sleep 18
at_most "  memory of its own after 20 s, over that after 2 s" 1.1 "$(own_kib $!) / $early" "$early KiB"
at_most "  peak memory with its rings, MB" 16 "$(awk '/^VmHWM/ { print $2 }' "/proc/$!/status") / 1024"
wait $!

# Prints the share of records that were lost, in percent, and how often a ring was full. Only a full
# ring writes a LOST record. The kernel's count, in LOST_SAMPLES, has other causes too.
losses() {
	perf report --stats | awk '/ LOST events:/ { full = $3 } / stats:/ { lost = 0 } /LOST_SAMPLES/ { lost = $3 }
		/ SAMPLE events:/ { samples = $3 } END { print 100 * lost / (lost + samples), full + 0 }'
}

read -r ours own_full < <(losses)
perf record -q --no-bpf-event -N -B -o perf.data "${words[@]}" sleep 21
read -r theirs peer_full < <(losses)
at_most "  times that a ring was full, beyond perf record's" 0 "($own_full > $peer_full) * ($own_full - $peer_full)"
at_most "  records lost in %, up to perf record's, a quarter more and 0.01" "$(calc "$theirs * 1.25 + 0.01")" "$ours" \
	"perf record lost $(calc "$theirs")%"
kill "${busy[@]}"
wait "${busy[@]}" 2>/dev/null || true
rm -f perf.data perf.data.old
