# preport and pexport beside perf, on a Node.js program and on stack dumps.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

# sample_node FILE SECONDS OPTION...: a perf map needs no inject step, so both tools get the same job.
sample_node() {
	perf record -q -N -e cpu-clock "${@:3}" -o "$1" node --perf-basic-prof "$here/../workloads/mixed.js" "$2"
	maps+=("/tmp/perf-$(preport -i "$1" --sort pid --csv --no-header --columns pid --limit 1 2>/dev/null).map")
}

samples_in() {
	preport -i "$1" --sort pid --csv --no-header --columns samples --limit 1 2>/dev/null
}

# against WHAT LIMIT 'OURS' 'THEIRS': in CPU time and in memory. Perf is slow enough for one run.
against() {
	local words own_peak
	read -ra words <<<"$3"
	take 5 "${words[@]}"
	ours=$cpu own_peak=$peak
	read -ra words <<<"$4"
	take 1 "${words[@]}"
	theirs=$cpu
	ratio "$1" "$2" ms
	ours=$own_peak theirs=$peak
	ratio "  peak memory" 1/3 KiB
}

maps=()
sample_node short.data 2 -g -c 20000
# A kernel may drop many samples at this rate, so the time for half a million has to be found out.
seconds=$(calc "2 * 520000 / $(samples_in short.data)")
sample_node long.data "$seconds" -g -c 20000
sample_node short.data "$(calc "$seconds / 10")" -g -c 20000
echo "$(samples_in long.data) call stacks of Node.js:"
against "preport --top-down: CPU over perf report --stdio's" 1/30 \
	"preport -i long.data --top-down" "perf report -i long.data --stdio"
against "pexport --folded: CPU over perf report -g folded's" 1/10 \
	"pexport -i long.data --folded" "perf report -i long.data --stdio -g folded --no-children --sort comm"
against "preport --no-children: CPU over perf report -g none's" 1/4 \
	"preport -i long.data --no-children" "perf report -i long.data --stdio --no-children -g none"
duel 7 1 cpu "pflame -i long.data -o long.svg" "pexport -i long.data --folded"
ratio "pflame to SVG: CPU over pexport --folded's" 1.5 ms
if [[ -e ${FLAMEGRAPH-}/stackcollapse-perf.pl ]]; then
	# shellcheck disable=SC2016  # for the inner shell
	take 1 sh -c 'perf script -F -symoff -i long.data | perl "$0/stackcollapse-perf.pl" | perl "$0/flamegraph.pl"' "$FLAMEGRAPH"
	theirs=$cpu
	ratio "  over that of perf script | stackcollapse | flamegraph" 1/100 ms
else
	take 1 perf script -i long.data
	echo "  over that of perf script alone: $(calc "$ours / $cpu"); for the whole pipeline, set FLAMEGRAPH to its folder"
fi
pflame -i long.data -o long.html
at_most "  the page, MB" 3 "$(stat -c %s long.html) / 1e6"
if command -v chromium >/dev/null; then
	read -r median worst < <(node "$here/../browser/zoom.js")
	at_most "  a zoom among 100,000 stacks until it is drawn, ms" 50 "$median" "at worst $worst"
fi
duel 5 1 cpu "preport -i long.data --top-down" "preport -i short.data --top-down"
ours=$(calc "$ours * 1000 / $(samples_in long.data)") theirs=$(calc "$theirs * 1000 / $(samples_in short.data)")
ratio "preport: CPU for each sample, at ten times as many" 1.1 us

sample_node dumps.data 10 --call-graph dwarf -c 250000
against "$(samples_in dumps.data) stack dumps: CPU over perf report --no-inline's" 1/5 \
	"preport -i dumps.data --top-down" "perf report -i dumps.data --stdio --no-inline"
rm -f {long,short,dumps}.data "${maps[@]}"

# Each of these processes maps a program and a few libraries, and ends.
(while :; do /bin/true; done) &
churn=$!
preport --live -a -e cpu-clock --csv 1 >/dev/null &
sleep 8
theirs=$(awk '/^RssAnon/ { print $2 }' "/proc/$!/status")
sleep 24
ours=$(awk '/^RssAnon/ { print $2 }' "/proc/$!/status")
ratio "preport --live beside short processes: memory at 32 s over at 8" 1.2 KiB
kill $! "$churn"
wait $! "$churn" 2>/dev/null || true
