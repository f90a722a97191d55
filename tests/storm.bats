# The tools that follow tasks, while thousands come and go.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

descriptors() {
	find "/proc/$1/fd" -mindepth 1 | wc -l
}

own_kib() {
	awk '/^RssAnon/ { print $2 }' "/proc/$1/status"
}

@test "monitors come through a fork storm with no leak and no impossible figure" {
	runs=("pstat -t -urdw" "pstat --by command" usestat "vstat -y" "cpustat -P ALL" loadavg cgstat "schedlat --by command")
	((EUID != 0)) || runs+=("pstat --exited")
	pids=() fds=() kib=()
	for i in "${!runs[@]}"; do
		read -ra words <<<"${runs[i]}"
		start "${words[@]}" --json 0.1 >"$i.json" 2>"$i.errors"
		pids+=("$!")
	done
	start sysrec --threads 0.1
	pids+=("$!")
	storm 1500
	sleep 0.5
	for pid in "${pids[@]}"; do
		fds+=("$(descriptors "$pid")") kib+=("$(own_kib "$pid")")
	done
	storm 3000
	sleep 0.5
	for i in "${!pids[@]}"; do
		echo "${runs[i]-sysrec}"
		between 0 "$(descriptors "${pids[i]}")" $((fds[i] + 24))
		# The sanitizer holds freed memory back, and itself looks for leaks at the end.
		is_sanitized || between 0 "$(own_kib "${pids[i]}")" $((kib[i] + 4096))
		kill "${pids[i]}"
		wait "${pids[i]}"
	done
	pstat --from -1h -t -urw --json --strict >replayed.json
	# A task's time comes in ticks of 10 ms, and on a busy machine is read late, so it may be a few over.
	for file in ./*.json; do
		jq -es --argjson cpus "$(nproc --all)" 'map(select(
			any(.[] | numbers; . < 0) or
			(.pid and .cpu_pct > $cpus * (100 + 5 / .interval_s))
			or (.idle_pct // 0) > 100 or ((.tid and .cpu_pct) and .cpu_pct > 100 + 5 / .interval_s)
			or (.runtime_ms // 0) > 1100 * $cpus * .interval_s + 50)) | ., length == 0' "$file" | tail -40
		((PIPESTATUS[0] == 0))
	done
	holds 0.json 'map(select(.command == "storm")) | length > 20'
}

@test "the recorder and its readers come through it too" {
	precord -q -o /dev/null true 2>/dev/null || skip "this kernel lets nothing be sampled"
	precord --json -g --embed storm 700 2>summary
	same "$(rows samples preport --strict --sort comm | jq -s add)" "$(jq .samples summary)"
	between 0 "$(preport --json --sort dso | jq -s 'map(select(.dso == "[unknown]") | .self_pct) | add + 0')" 5
}
