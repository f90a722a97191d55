# schedlat -i, on recordings of a workload whose waits are known, and beside perf sched.
# shellcheck source=tests/profiles.bash
. "$BATS_TEST_DIRNAME/profiles.bash"

# Three threads share one CPU for 100 ms each, so each waits about 200 ms.
contend() {
	traced "$@" taskset -c "$(first_cpu)" spin 3 100
}

spinners() {
	schedlat --json "$@" | jq -c 'select(.command == "spinner")'
}

@test "waits are those that perf sched latency finds, in our recording and in perf's" {
	need_tracefs
	need_perf
	contend precord -q --sched
	spinners -i perf.data >ours
	holds ours 'length == 3 and all(.runtime_ms > 99 and .wait_ms > 150 and .backend == "file" and .max_at != null)'
	# perf may miss a thread's first wait.
	perf sched latency -p | tr -d '|' | awk '$1 ~ /^spinner:/ { print "{\"switches\":" $4 ",\"max_ms\":" $9 ",\"wait_ms\":" $4 * $6 "}" }' >theirs
	for column in switches wait_ms; do
		between 0.9 "$(jq -n "$(jq -s "map(.$column) | add" ours) / $(jq -s "map(.$column) | add" theirs)")" 1.1
	done
	contend perf sched record -q -N -o - | spinners -i - >piped
	holds piped 'length == 3 and all(.runtime_ms > 99 and .wait_ms > 150 and .max_at == null and .max_at_s > 0)'
}

@test "intervals, groups, filters and --time divide the same waits" {
	need_tracefs
	contend precord -q --sched -z
	spinners -i perf.data >whole
	pid=$(jq -s '.[0].pid' whole)
	waited() { schedlat -i perf.data --json -p "$pid" "$@" | jq -s 'map(.wait_ms) | add | . * 100 | round'; }
	total=$(waited)
	for way in "0.05" "--by process" "--by cpu" "--by all"; do
		read -ra words <<<"$way"
		between $((total - 1)) "$(waited "${words[@]}")" $((total + 1))
	done
	between $((total - 2)) $(($(waited --time ,+0.15s) + $(waited --time +0.15s,))) $((total + 2))
	prints "$pid,spin" -- rows pid,command schedlat -i perf.data -p "$pid" --by process
	same "$(rows waits schedlat -i perf.data -p "$pid" --hist | jq -s add)" "$(rows switches schedlat -i perf.data -p "$pid" --by all)"
	same "$(rows wait_ms schedlat -i perf.data -p "$pid" --slower 1us | sort -g | tail -1)" "$(rows max_ms schedlat -i perf.data -p "$pid" --by all)"
	refuses 1 "it runs from" schedlat -i perf.data --time +1h,
}

@test "a recording made in a PID namespace has that namespace's ids" {
	need_tracefs
	unshare -pf true || skip "no namespaces"
	contend unshare -pf --mount-proc precord -q --sched
	schedlat -i perf.data --json >rows
	holds rows 'all(.tid < 50) and (map(select(.command == "spinner")) | length == 3)'
}

@test "a task that leaves the recorded CPUs is not taken to be waiting" {
	need_tracefs
	need_perf
	taskset -c 0,1 true && (($(nproc) > 1)) || skip "needs CPUs 0 and 1"
	# shellcheck disable=SC2016  # for the inner shell
	traced perf sched record -q -N -C 0 taskset -c 0 sh -c 'echo $$ >pid; taskset -pc 1 $$ >/dev/null; exec parts 50'
	between 0 "$(rows wait_ms schedlat -i perf.data -p "$(<pid)" --by all)" 250
}

@test "lost events are counted" {
	need_tracefs
	# shellcheck disable=SC2016  # for the inner shell
	traced precord --json --sched -m 1 sh -c 'kill -STOP $PPID; spin 50 0; kill -CONT $PPID; sleep 0.2' 2>summary
	run -0 --separate-stderr schedlat -i perf.data
	[[ $stderr =~ ([0-9]+)\ events\ were\ lost,\ and\ [0-9]+\ of\ [0-9]+\ switches\ were\ inconsistent ]]
	same "${BASH_REMATCH[1]}" "$(jq .lost summary)"
}

@test "the time chart has a lane for each CPU and waiter, and names stay text" {
	need_tracefs
	cp "$(command -v parts)" '<b>&"'
	traced precord -q --sched taskset -c "$(first_cpu)" sh -c "spin 2 50 & ./'<b>&\"' 5; wait"
	schedlat -i perf.data --timechart chart.svg >/dev/null
	texts=$(xmllint --xpath '//*[local-name() = "text"]/text()' chart.svg)
	contains "$texts" "CPU $(first_cpu)"
	same "$(grep -c '^spinner [0-9]' <<<"$texts")" 2
	contains "$(<chart.svg)" '&lt;b&gt;&amp;'
	contains "$texts" "$(spinners -i perf.data | jq -s 'max_by(.wait_ms).wait_ms' | xargs printf '%.3f ms')"
}

@test "what is no recording of the scheduler is refused" {
	echo 'main;work 3' >folded
	refuses 1 "it is no perf.data" schedlat -i folded
	refuses 1 "record with precord --sched" schedlat -i "$PROJECT/tests/fixtures/recording-1/perf.data"
	refuses 2 "it needs a recording" schedlat --timechart out.svg
	refuses 2 "has no cgroups" schedlat -i folded --by cgroup
}
