# Sixteen CPUs, of which one leaves and returns; and what else needs a stock kernel.
# shellcheck source=tests/guest/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "cpustat, pstat and pcount stay right while a CPU goes offline and returns" {
	guest amd64 16 <<-'EOF'
		# Until each tool has reported twice more, and so over a whole interval.
		settle() {
			for pattern in '"cpu":"all"':cpus '"command":"spin"':tasks '"target":"0"':counts; do
				seen() { grep -c "${pattern%:*}" "${pattern##*:}" || true; }
				until=$(($(seen) + 3))
				while [ "$(seen)" -lt $until ]; do sleep 0.2; done
			done
		}
		taskset -c 9 spin 1 600000 &
		spinner=$!
		touch cpus tasks counts
		cpustat -P ALL --json 0.5 >cpus &
		tools=$!
		pstat -p $spinner --json 0.5 >tasks &
		tools="$tools $!"
		pcount -a -A -I 500 -e cpu-clock --json -o counts &
		tools="$tools $!"
		settle
		echo 0 >/sys/devices/system/cpu/cpu5/online
		settle
		echo 1 >/sys/devices/system/cpu/cpu5/online
		settle
		kill $tools
		wait $tools
	EOF
	# shellcheck disable=SC2016  # for jq
	runs='reduce .[] as $n ([]; if .[-1] == $n then . else . + [$n] end)'
	holds cpus "group_by(.time) | map(length) | $runs == [17, 16, 17]"
	holds cpus 'group_by(.time) | all(length == 17 or all(.cpu != "5"))'
	holds cpus 'all([to_entries[] | select(.key | endswith("_pct")).value] | min >= 0 and (add - 100 | fabs) < 0.1)'
	holds cpus 'map(select(.cpu == "9")) | all(.idle_pct < 5)'
	holds tasks 'map(.cpu_pct) | max < 125 and add / length > 70'
	holds counts "group_by(.time) | map(length) | $runs == [16, 15, 16]"
	holds counts 'map(select(.target == "5")) | any(.reason // "" | test("offline"))
		and (.[-2] | .reason == null and (.metric - 1 | fabs) < 0.3)'
}

@test "cpustat shows the wait on a run queue, and pcount -G counts one cgroup" {
	guest amd64 2 <<-'EOF'
		mkdir /sys/fs/cgroup/busy /sys/fs/cgroup/empty
		pcount -G busy -e cpu-clock true 2>refusal || true
		echo +pids >/sys/fs/cgroup/cgroup.subtree_control
		sh -c 'echo $$ >/sys/fs/cgroup/busy/cgroup.procs; exec taskset -c 1 spin 3 600000' &
		sleep 1
		cpustat -P 1 --json --columns +wait_pct 2 1 >cpus
		pcount -G busy,empty -e cpu-clock --json -o groups sleep 1
	EOF
	holds cpus '(.[0].wait_pct - 200 | fabs) < 30'
	contains "$(<refusal)" "echo +pids"
	holds groups '.[0].cgroup == "busy" and (.[0].metric - 1 | fabs) < 0.2 and .[1].count == 0'
}
