# precord -g at 999 Hz, on a C++ compilation and on a Python program.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

cp "$here/../workloads/containers.cpp" c.cpp
compilation="/usr/bin/clang++ -O2 -c c.cpp c.cpp c.cpp c.cpp"
script="/usr/bin/python3 $here/../python/job.py"

# What perf's way to a flame graph adds to the job. Without FlameGraph's scripts it is too little.
perf_pipeline() {
	local recording
	take 1 perf record -q -N -B --no-bpf-event -e cpu-clock -F 999 --call-graph dwarf,65528 -o dumps.data "$@"
	recording=$cpu
	if [[ -e ${FLAMEGRAPH-}/stackcollapse-perf.pl ]]; then
		# shellcheck disable=SC2016  # for the inner shell
		take 1 sh -c 'perf script -F -symoff -i dumps.data | perl "$0/stackcollapse-perf.pl" | perl "$0/flamegraph.pl"' "$FLAMEGRAPH"
	else
		take 1 perf script -i dumps.data
	fi
	theirs=$(calc "$recording - $alone + $cpu")
	rm dumps.data
}

take 10 precord -g -e cpu-clock true
echo "precord -g takes $(calc "$cpu") ms of CPU to start and end."
for name in compilation script; do
	read -ra job <<<"${!name}"
	duel 7 1 cpu "precord -q -g -e cpu-clock -F 999 ${job[*]}" "${job[*]}"
	at_most "precord -g on the $name: CPU of both over that of the job" 1.05 "$ours / $theirs" \
		"$(calc "$ours") / $(calc "$theirs") ms" "$(calc "$noise / 4")"
	alone=$theirs recorded=$ours
	IFS=, read -r samples bytes lost whole < <(precord -g -e cpu-clock -F 999 --csv --no-header \
		--columns samples,size_bytes,lost,whole_pct "${job[@]}" 2>&1)
	at_most "  bytes a sample" 400 "$bytes / $samples"
	at_most "  samples lost or cut, in %" 1 "100 * $lost / $samples + 100 - $whole"
	take 5 pflame -o flame.svg
	ours=$(calc "$recorded - $alone + $cpu")
	perf_pipeline "${job[@]}"
	ratio "  CPU added up to the flame graph, over perf's with dumps" 1/20 ms
done

# A build of this project, again and again, with a Python job beside it.
minutes=${STACKS_MINUTES:-10}
((minutes)) || return 0
(while :; do
	make -s -C "$here/../.." -j"$(nproc)" BUILD="$PWD/built" CC=/usr/bin/gcc all
	rm -r built
	$script
done) >/dev/null 2>&1 &
builder=$!
precord -q -a -g -e cpu-clock -F 999 -o /dev/null --duration $((minutes * 60 + 5)) &
recorder=$!
sleep $((minutes * 20))
theirs=$(awk '/^RssAnon/ { print $2 }' "/proc/$recorder/status")
sleep $((minutes * 40))
ours=$(awk '/^RssAnon/ { print $2 }' "/proc/$recorder/status")
at_most "precord -a -g during a build: own memory after $minutes minutes, MB" 100 "$ours / 1024"
ratio "  over that after a third of the time" 1.2 KiB
wait "$recorder"
kill -STOP "$builder"
while pgrep -P "$builder" -r R,S,D >/dev/null; do
	sleep 1
done
kill -KILL "$builder"
wait "$builder" 2>/dev/null || true
rm -rf built perf.data perf.data.old
