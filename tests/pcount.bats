load helpers

setup_file() {
	[[ $(pcount -o - --csv -e page-faults --columns reason true) != *getrusage* ]] ||
		skip "this user may not open any event here"
}

# count EVENT COMMAND...
count() {
	pcount -o - --csv --no-header --columns count -e "$@" | head -1
}

no_pmu() {
	[[ $(pcount -o - --csv -e cycles true) == *"no PMU"* ]] || skip "this machine has a PMU"
}

@test "it counts the whole process tree" {
	base=$(count page-faults sh -c 'faults 0; faults 0 & wait')
	between 6950 $(($(count page-faults sh -c 'faults 3000; faults 4000 & wait') - base)) 7050
	between 395 "$(count task-clock spin 2 200)" 800
}

@test "text goes to standard error, with metrics and times" {
	run -0 --separate-stderr pcount echo hello
	same "$output" hello
	contains "$stderr" "Performance counter stats for 'echo hello':"
	for part in "msec task-clock" "CPUs utilized" "/sec" "seconds time elapsed" "seconds user" "seconds sys"; do
		contains "$stderr" "$part"
	done
}

@test "-o writes a file, and --append keeps one header" {
	run -0 pcount -o out --csv -e page-faults true
	same "$output" ""
	pcount -o out --append --csv -e page-faults true
	same "$(cut -d, -f3,4 out | xargs)" "scope,target command,true command,true"
	refuses 125 "cannot write no/such" pcount -o no/such touch ran
	[[ ! -e ran ]]
}

@test "it exits as the command did" {
	run -3 pcount sh -c 'exit 3'
	run -139 pcount sh -c 'kill -SEGV $$'
	contains "$output" "Segmentation fault"
	run -127 pcount no-such-command
	same "$output" "pcount: cannot run no-such-command: command not found"
	touch plain
	refuses 126 "Permission denied" pcount ./plain
	refuses 125 "did you mean instructions?" pcount -e cycles,instrutions true
	refuses 125 "nothing to count" pcount
}

@test "without a PMU, events are marked, the cause is given once, and software events are shown" {
	no_pmu
	run -0 pcount -e cycles,instructions,L1-dcache-load-misses true
	same "$(grep -c '<not supported>' <<<"$output")" 3
	same "$(grep -c 'no PMU' <<<"$output")" 1
	contains "$output" page-faults
	lacks "$output" "insn per cycle"
	pcount --json -e cycles true 2>&1 |
		jq -es '.[0] | .status == "not_supported" and .count == null and .metric == null'
}

@test "machine formats on standard error hold nothing else" {
	run -139 pcount --json -e cycles sh -c 'kill -SEGV $$'
	jq -es 'length > 0' <<<"$output"
}

@test "an ordinary user's counts are labelled, and never a false zero" {
	[[ $(</proc/sys/kernel/perf_event_paranoid) == 2 ]] || skip "perf_event_paranoid is not 2"
	as_user pcount --json -e page-faults,context-switches,cpu-migrations sleep 0.01 2>out
	jq -es '.[0].event == "page-faults:u" and (.[0].reason | test("paranoid is 2"))
		and .[1].count > 0 and (.[1].reason | test("getrusage"))
		and .[2].status == "not_counted"' out
}

@test "a seccomp filter is named, and the kernel's accounts stand in" {
	run -0 no_perf pcount faults 2000
	contains "$output" "seccomp"
	between 2000 "$(awk '$2 == "page-faults" { print $1 }' <<<"$output")" 2500
}

@test "the command inherits none of our descriptors or signal settings" {
	look='ls /proc/self/fd; grep -E "^Sig(Blk|Ign)" /proc/self/status'
	same "$(pcount -o out sh -c "$look")" "$(sh -c "$look")"
	same "$(trap '' PIPE INT && pcount -o out sh -c "$look")" "$(trap '' PIPE INT && sh -c "$look")"
}

@test "SIGTERM reaches the command, and there is still a report" {
	start pcount -o out sh -c 'echo >up; exec sleep 60'
	await test -e up
	kill $!
	wait $! || code=$?
	same "$code" 143
	contains "$(<out)" task-clock
}
