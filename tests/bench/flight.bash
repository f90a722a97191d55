# sysrec --profile, and reading what it stored. FLIGHT_MINUTES (60) is how long it records.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

# A made-up week of 16 busy CPUs, against a recording with a hundredth as many samples.
start_s=1767225600
shelve week "$start_s" 10 60480 16 made-up
take 1 pflame --archive week -o week.svg
theirs=$wall week_ms=$wall
take 5 pflame --archive week --from @$((start_s + 300000)) --to @$((start_s + 300600)) -o minutes.svg
ours=$wall
ratio "pflame, ten minutes of a week's profiles: time over the week's" 1/100 ms

if ((EUID == 0)); then
	samples=$((60480 * 10 * 19 * 16 / 100))
	precord -q --call-graph fp -F 20000 -m 4096 -o hundredth.data \
		node --perf-basic-prof "$here/../workloads/mixed.js" $((samples / 20000))
	take 1 pflame -i hundredth.data -o hundredth.svg
	theirs=$(calc "$wall * $samples / $(preport -i hundredth.data --sort cpu --json | jq -s 'map(.samples) | add')")
	ours=$week_ms
	ratio "  the week: time over a perf.data with 1/100 as many samples" 1 ms
	rm -f "/tmp/perf-$(preport -i hundredth.data --sort pid --csv --no-header --columns pid --limit 1).map"

	# The CPU time of sysrec's profiler in ms, and its own memory in KiB.
	look() {
		local pid
		pid=$(pgrep -P "$recorder" -x precord)
		used_ms=$(awk -v tick="$(getconf CLK_TCK)" '{ print ($16 + $17) * 1000 / tick }' "/proc/$recorder/stat")
		used_ms=$(calc "$used_ms + $(cut -d' ' -f1 "/proc/$pid/schedstat") / 1e6")
		own_kib=$(awk '/^RssAnon/ { print $2 }' "/proc/$pid/status")
	}
	sysrec --archive flight --profile 10 &
	recorder=$!
	# The first samples in the kernel make it read the kernel's symbols.
	sleep 25 && look && before_ms=$used_ms
	sleep 20 && look
	at_most "sysrec --profile on an idle machine: % of its CPU" 0.05 "($used_ms - $before_ms) / 200 / $(nproc)"

	seconds=$((${FLIGHT_MINUTES-60} * 60)) before_ms=$used_ms most_kib=0 from=@$(date +%s)
	timeout "$seconds" sh -c "while clang++ -O2 -c '$here/../workloads/containers.cpp' -o built.o; do :; done" &
	timeout "$seconds" /usr/bin/python3 -c 'import runpy, sys
while True: runpy.run_path(sys.argv[1])' "$here/../python/job.py" &
	timeout "$seconds" sh -c 'while :; do /bin/true; sleep 0.14; done' &
	for ((elapsed = 10; elapsed <= seconds; elapsed += 10)); do
		sleep 10 && look
		most_kib=$((own_kib > most_kib ? own_kib : most_kib))
	done
	kill -INT "$recorder"
	wait
	at_most "  beside a build, Python and 14 short processes a second" 0.3 "($used_ms - $before_ms) / 10 / $seconds / $(nproc)"
	at_most "  its own memory at most, in MB" 64 "$most_kib * 1.024 / 1000"
	at_most "  bytes a sample" 10 \
		"$(cat flight/*.profile.usekit | wc -c) / $(preport --archive flight --from "$from" --sort host --json | jq .samples)"
	profiled_s=$(preport --archive flight --from "$from" --comms python3 --sort comm --json | jq '.period / 1e9')
	counted_s=$(pstat --archive flight --from "$from" -C '^python3$' --by command --summary --json | jq '.cpu_pct * .interval_s / 100')
	at_most "  Python's CPU time in the profile: how far from pstat's, in %" 10 \
		"sqrt(($profiled_s / $counted_s - 1) ^ 2) * 100" "$(calc "$profiled_s") / $(calc "$counted_s") s"
fi
