# History as pictures and as metrics.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "a spike of one second in a day survives in every chart" {
	name='<b>&"x'
	for step in 0:0 43200:0 43201:100 86000:100; do
		up=${step%:*} busy=${step#*:}
		tree "$up" "$up" "cpu0 $busy 0 0 $((up * 100 - busy)) 0 0 0 0 0 0"
		process "$up" 5 "$name" utime="$busy" start=0
	done
	record 0 43200 43201 86000
	sysplot --json >points
	for chart in cpu cpus process_cpu; do
		holds points "map(select(.chart == \"$chart\" and .series != \"system\"))
			| (map(.peak) | max) == 100 and (map(.mean) | max) < 2"
	done
	sysplot -o day.svg --title "$name"
	xmllint --noout day.svg
	contains "$(xmllint --xpath 'string(/)' day.svg)" "peak 100"
	same "$(xmllint --xpath "count(//*[local-name() = 'text'][. = '$name'])" day.svg)" 3
	same "$(grep -ciE '<script|href|src=|url\(' day.svg)" 0
}

@test "sysplot draws a hole's averages, and tasks that were sampled less often" {
	ramp 10 20 30 40 300
	record 10 10
	sysrec --no-tasks --sysroot 20 --sysroot 30
	record 40 300
	sysplot --json >points
	holds points 'map(select(.series == "job" and .chart == "process_cpu" or .series == "user"))
		| length == 1800 and all(.peak == 25)'
}

@test "sysplot lists restarts and notes, and keeps the old file when there is nothing to draw" {
	sysplot --archive "$GOLDEN" -o page.svg
	contains "$(<page.svg)" "2026-01-02 00:01:10   Restart"
	contains "$(<page.svg)" "deployed 1.0"
	cp page.svg before
	refuses 1 "no data" sysplot --archive "$GOLDEN" --to 2020-01-01 -o page.svg
	cmp page.svg before
	refuses 2 ".html or .svg" sysplot -o page.png
	contains "$(on_terminal sysplot)" "-o day.html"
}

@test "sysplot marks a note among the samples, and only lists one that follows them" {
	sysrec --no-tasks 0.02 2 && sysrec --note later
	sysplot -o page.svg
	contains "$(<page.svg)" "   later</text>"
	lacks "$(<page.svg)" 'class="line ink dashed"'
	sysrec --no-tasks
	sysplot -o page.svg
	contains "$(<page.svg)" 'class="line ink dashed"'
}

@test "live metrics are one interval without timestamps" {
	for tool in "${MONITORS[@]}"; do
		"$tool" --openmetrics 0.05 >out
		same "$(tail -1 out)" "# EOF"
		same "$(grep -v '^#' out | grep -cvE "^usekit_${tool}_[a-z0-9_]+(\{.*\})? [0-9.]+$")" 0
		same "$(grep -v '^#' out | sed 's/ [^ ]*$//' | sort | uniq -d)" ""
	done
	same "$(cpustat -P ALL --openmetrics --columns idle_pct 0.02 3 | grep -c 'idle_pct{cpu="0"}')" 1
	refuses 2 "one format" cpustat --openmetrics --csv
}

@test "Prometheus parses each monitor's live metrics" {
	command -v promtool >/dev/null || skip "no promtool"
	for tool in "${MONITORS[@]}"; do
		"$tool" --openmetrics 0.05 >out
		# Status 3 is only advice on the names.
		run promtool check metrics <out
		[[ $status == [03] ]]
	done
}

@test "each family and series stays whole when history is too long for memory" {
	forge archive 1767300000 1 30000
	cpustat -P ALL --from @0 --openmetrics --columns usr_pct,idle_pct >out
	same "$(grep -v '^#' out | cut -d' ' -f1 | uniq | sort | uniq -d)" ""
	same "$(awk '/^usekit_cpustat_idle_pct{cpu="0"}/ { print $2 }' out | cksum)" \
		"$(rows idle_pct cpustat -P 0 --from @0 | cksum)"
	TMPDIR=nowhere refuses 1 "TMPDIR" cpustat -P ALL --from @0 --openmetrics
}

@test "Prometheus takes history as a backfill, and gives the values back" {
	command -v promtool >/dev/null || skip "no promtool"
	boot=$(($(date +%s) - 7200))
	btime=$boot ramp 60 120 180
	for up in 60 120 180; do process "$up" 6 $'a"\\\n\xff' utime=$((up * up / 36)) start=0; done
	record 60 120 180
	for tool in cpustat pstat; do
		"$tool" --from @0 --openmetrics >"$tool.om"
		promtool tsdb create-blocks-from openmetrics "$tool.om" data
	done
	start prometheus --config.file /dev/null --storage.tsdb.path data --web.listen-address 127.0.0.1:0 2>log
	await grep -q 'ready to receive' log
	await grep -q 'msg="Listening on"' log
	address=$(sed -n 's/.*msg="Listening on" address=//p' log)
	query() {
		curl -sS --noproxy '*' "http://$address/api/v1/query" -d time=$((boot + 180)) --data-urlencode "query=$1" |
			jq -r ".data.result[] | $2"
	}
	prints "$((boot + 120)) 25" "$((boot + 180)) 25" -- \
		query 'usekit_cpustat_usr_pct{cpu="all"}[1h]' '.values[] | join(" ")'
	prints 'a"\\\n\xff' 5 8.33 -- query 'usekit_pstat_cpu_pct{pid="6"}[1h]' '.metric.command, .values[][1]'
}
