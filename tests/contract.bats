# What every tool promises alike.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# shellcheck disable=SC2034 # spell reads it by name
TOY=$PROJECT/tests/fixtures/recording-1/perf.data
HOSTILE=$'=a,"<\e[2J\xff'

# How to run each tool: briefly; until it is stopped, where it can; and on a hostile name. Options go
# in place of the @. Tools that read standard input get folded stacks there.
declare -gA BRIEF ENDLESS ON_HOSTILE
while IFS='|' read -r tool brief endless hostile; do
	BRIEF[${tool// /}]=$brief ENDLESS[${tool// /}]=$endless ON_HOSTILE[${tool// /}]=$hostile
done <<-'EOF'
	cgstat    | @ 0.02 2                   | @ 0.02             | @ --sysroot a --sysroot b
	cpustat   | @ 0.02 2                   | @ 0.02             | @ --sysroot a --sysroot b
	diskstat  | ALL @ 0.02 2               | ALL @ 0.02         | -N @ --sysroot a --sysroot b
	linkstat  | @ 0.02 2                   | @ 0.02             | @ --sysroot a --sysroot b
	loadavg   | @ 0.02 2                   | @ 0.02             | @ --sysroot a --sysroot b
	pannotate | @ -i TOY                   |                    | @ -i recorded
	pcount    | -o - @ true                | -o - @ -p BUSY     | -o - @ HOSTILE 1
	pexport   | @ -i -                     |                    | @ -i recorded
	pflame    | @ -i -                     | @ -p BUSY          | @ -i recorded
	precord   | @ true                     | @ -p BUSY          | @ -o HOSTILE.data true
	preport   | @ -i -                     | @ --live -p BUSY   | @ -i recorded
	pstat     | -p SELF @ 0.02 2           | -p SELF @ 0.02     | @ --sysroot a --sysroot b
	schedlat  | --by all @ -- sleep 0.02   | -p BUSY @          | @ -- HOSTILE 20
	sysplot   | --archive GOLDEN @         |                    | @ --archive archive
	sysrec    | --info --archive GOLDEN @  | 0.02               | @ --info
	usar      | @ 0.02 2                   | @ 0.02             | -n DEV @ --sysroot a --sysroot b
	usestat   | @ 0.02 2                   | @ 0.02             | @ --sysroot a --sysroot b
	vstat     | @ 0.02 2                   | @ 0.02             | @ --sysroot a --sysroot b
	waitstat  | -p SELF @ 0.02 2           | -p BUSY @ 0.02     | --idle @ --sysroot a --sysroot b
EOF

# spell TEMPLATE TOOL [OPTION...]: sets $command.
spell() {
	local word words
	read -ra words <<<"$1"
	command=("$2")
	for word in "${words[@]}"; do
		case $word in
		@) command+=("${@:3}") ;;
		TOY | GOLDEN | BUSY) command+=("${!word}") ;;
		SELF) command+=("$$") ;;
		*) command+=("${word/#HOSTILE/./$HOSTILE}") ;;
		esac
	done
}

# precord's table goes to standard error, since standard output may have the recording.
from_table() {
	spell "$@"
	if [[ $2 != precord ]]; then
		"${command[@]}" <<<'main;work 3'
	elif "${command[@]}" 2>summary; then
		cat summary
	else
		cat summary >&2 && return 125
	fi
}

brief() {
	from_table "${BRIEF[$1]}" "$@"
}

# A brief run whose main output is standard output.
streaming() {
	if [[ $1 == precord ]]; then precord -q -o - true; else brief "$1"; fi
}

@test "the table has every tool" {
	same "$(printf '%s\n' "${!BRIEF[@]}" | sort)" "$(ls "$BUILD/bin")"
	same "$(printf '%s\n' "${TOOLS[@]}" | sort)" "$(ls "$BUILD/bin")"
}

@test "help is about a screen and ends with examples" {
	for tool in "${TOOLS[@]}"; do
		run -0 "$tool" --help
		contains "${lines[0]}" "Usage: $tool"
		contains "${lines[-1]}" "$tool"
		between 10 "${#lines[@]}" 56
		same "$(sed -n '/^$/,/^Examples/p' <<<"$output" | awk 'length > 80')" ""
		for name in $("$tool" --list-options | cut -f2); do
			contains "$output" "--$name"
		done
		[[ $("$tool" -V) =~ ^$tool\ \(usekit\)\ [0-9.]+$ ]]
	done
}

@test "bad options are named, and long ones cannot be abbreviated" {
	for tool in "${TOOLS[@]}"; do
		code=2
		[[ ! $tool =~ pcount|precord ]] || code=125
		refuses "$code" "'-Z'" "$tool" -Z
		refuses "$code" "did you mean --no-header?" "$tool" --no-head
		refuses "$code" "needs a value" "$tool" --columns
		refuses "$code" "takes no value" "$tool" --csv=yes
		refuses "$code" "one format" "$tool" --csv --json
		refuses "$code" "auto|always|never" "$tool" --color=purple
		refuses "$code" '--\x1b[2J' "$tool" $'--\e[2J'
		[[ $tool != schedlat ]] || code=125
		column=$("$tool" --list-columns --csv | awk -F, 'NR == 3 { print $1 }')
		refuses "$code" "did you mean $column?" brief "$tool" --csv --columns "${column}x"
	done
}

@test "bad intervals and counts are named" {
	for tool in "${MONITORS[@]}"; do
		case $tool in
		cgstat | diskstat | linkstat) refuses 1 "soon'" "$tool" soon ;;
		*) refuses 2 "'soon'" "$tool" soon ;;
		esac
		refuses 2 "shortest is 10ms" "$tool" 9ms
		[[ $tool == usar ]] || refuses 2 "negative" "$tool" -1 # there it is yesterday
		refuses 2 "bad count '0'" "$tool" 1 0
		refuses 2 "bad argument '3'" "$tool" 1 2 3
		refuses 1 "nowhere" "$tool" --sysroot nowhere
		refuses 1 "proc/uptime" "$tool" --sysroot .
	done
}

@test "the originals' options that we lack are refused with an alternative" {
	refuses 2 "use --json" cpustat -o JSON
	refuses 2 "'-d'" vstat -d
}

@test "Miller reads CSV and JSON, with the same names in both" {
	for tool in "${TOOLS[@]}"; do
		brief "$tool" --csv >out.csv
		brief "$tool" --json >out.json
		same "$(mlr --ijsonl --ocsv head -n 1 out.json | head -1)" "$(head -1 out.csv)"
		same "$(mlr --icsv --onidx count out.csv)" "$(tail -n +2 out.csv | wc -l)"
		same "$(mlr --ijsonl --onidx count out.json)" "$(wc -l <out.json)"
		[[ $tool =~ sysrec|pannotate|pexport|pflame|precord|preport ]] || jq -es 'all(.time | test("^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z$"))
			and all(.interval_s | type == "number")' out.json
	done
}

@test "every listed column can be shown" {
	for tool in "${TOOLS[@]}"; do
		all=$("$tool" --list-columns --csv --no-header | cut -d, -f1 | paste -sd,)
		same "$(brief "$tool" --columns "$all" --csv | head -1)" "$all"
		brief "$tool" --columns "$all" --json | jq -e . >/dev/null
		[[ $tool =~ sysplot|pexport|pflame ]] || brief "$tool" --columns "$all"
	done
}

@test "jc parses our text as it does the originals'" {
	keys() { jc "--$1" | jq -c '[.] | flatten | .[-1] | map_values(type)'; }
	same "$(cpustat -P ALL 0.05 1 | keys mpstat)" "$(mpstat -P ALL 1 1 | keys mpstat)"
	same "$(cpustat -I SUM | keys mpstat)" "$(mpstat -I SUM | keys mpstat)"
	same "$(pstat -h -urw -p $$ | keys pidstat)" "$(pidstat -h -urw -p $$ | keys pidstat)"
	same "$(vstat -at 0.05 2 | keys vmstat)" "$(vmstat -at | keys vmstat)"
	same "$(diskstat ALL | keys iostat)" "$(iostat -x ALL | keys iostat)"
	same "$(diskstat -c | keys iostat)" "$(iostat -c | keys iostat)"
	same "$(loadavg | keys uptime)" "$(uptime | keys uptime)"
}

@test "a decimal-comma locale changes no byte" {
	localedef -i de_DE -f UTF-8 "$PWD/de_DE.UTF-8"
	export LOCPATH=$PWD
	same "$(env LC_ALL=de_DE.UTF-8 printf %.1f 1)" "1,0"
	tree a 10 && process a 5 job
	tree b 13 "cpu0 100 0 0 200 0 0 0 0 0 0" && process b 5 job utime=100
	devices a 1 && devices b 2
	series a b
	for tool in "${MONITORS[@]}"; do
		for format in --csv --json; do
			same "$(env LC_ALL=de_DE.UTF-8 "$tool" "$format" "${roots[@]}" 0,25)" \
				"$("$tool" "$format" "${roots[@]}")"
		done
	done
	for tool in "${TOOLS[@]}"; do
		german() { LC_ALL=de_DE.UTF-8 brief "$tool" "$@"; }
		if [[ ${BRIEF[$tool]} =~ -i|GOLDEN ]]; then
			same "$(german | cksum) $(german --csv | cksum)" "$(brief "$tool" | cksum) $(brief "$tool" --csv | cksum)"
		fi
		german --json | jq -e . >/dev/null
		german --csv | mlr --icsv --ojson cat >/dev/null
	done
}

@test "a hostile name stays text, and one cell, in every format" {
	for up in 1 2; do
		tree "$up" "$up" && process "$up" 5 "$HOSTILE" utime="$up" && devices "$up" "$up"
		put "$up/proc/sys/kernel/hostname" "$HOSTILE"
		put "$up/sys/block/dm-2/dm/name" "$HOSTILE"
		mv "$up/sys/fs/cgroup/app" "$up/sys/fs/cgroup/$HOSTILE"
		sed -i "s/eth0/$HOSTILE/" "$up/proc/net/dev"
	done
	mv 1 a && mv 2 b && record a b
	cp "$(command -v parts)" "$HOSTILE"
	precord -q -o recorded "./$HOSTILE" 5 || skip "this kernel lets nothing be sampled"
	for tool in "${TOOLS[@]}"; do
		echo "$tool"
		from_table "${ON_HOSTILE[$tool]}" "$tool" >text
		from_table "${ON_HOSTILE[$tool]}" "$tool" --csv >out.csv
		from_table "${ON_HOSTILE[$tool]}" "$tool" --json >out.json
		same "$(cat text out.csv out.json | tr -dc '\033\377')" ""
		mlr -S --icsv --ojson cat out.csv | jq -e 'all(.[][] | strings; startswith("=") | not)' >/dev/null
		jq -e . out.json >/dev/null
		# These three show nothing that has a name.
		[[ $tool =~ loadavg|vstat|sysrec ]] || contains "$(cat text out.csv)" '\x1b[2J\xff'
	done
}

@test "a pipe that is closed from the start ends every tool quietly" {
	# The reader is there only for as long as it takes to open the other end.
	mkfifo closed
	exec 6<>closed
	exec 5>closed 6<&-
	for tool in "${TOOLS[@]}"; do
		streaming "$tool" >&5 2>errors
		lacks "$(<errors)" "cannot write"
	done
}

@test "a closed pipe ends a monitor quietly" {
	for tool in "${MONITORS[@]}"; do
		{ timeout 20 "$tool" 0.01 2>errors || echo "status $?" >>errors; } | head -1
		# The other tests start many short processes, of which pstat may tell.
		same "$(grep -v 'processes that ended' errors)" ""
	done
}

@test "a full disk is reported" {
	for tool in "${TOOLS[@]}"; do
		streaming "$tool" >/dev/full 2>errors && false
		contains "$(<errors)" "$tool: cannot write standard output: No space left on device"
	done
}

@test "SIGINT and SIGTERM end a run with its averages" {
	for signal in INT TERM; do
		start cpustat 0.02 >"$signal"
		await has_lines "$signal" 5
		kill "-$signal" $!
		wait $!
		contains "$(tail -1 "$signal")" "Average:     all"
	done
}

@test "SIGINT and SIGTERM end every tool that runs on, with whole rows and status 0" {
	start parts 1000000
	# shellcheck disable=SC2034 # spell reads it by name
	BUSY=$!
	is_catching() { (((16#$(sed -n 's/^SigCgt:\s*//p' "/proc/$1/status") & 16#4002) == 16#4002)) && [[ $(<"/proc/$1/comm") == "$2" ]]; }
	for signal in INT TERM; do
		declare -A pids=()
		for tool in "${TOOLS[@]}"; do
			[[ ${ENDLESS[$tool]// /} ]] || continue
			spell "${ENDLESS[$tool]}" "$tool" --json
			start "${command[@]}" >"$tool.out" 2>"$tool.errors"
			pids[$tool]=$!
			await is_catching $! "$tool"
		done
		# Its probe takes the longest to load.
		await has_lines waitstat.out 1
		sleep 1
		kill "-$signal" "${pids[@]}"
		for tool in "${!pids[@]}"; do
			wait "${pids[$tool]}" || same "$tool: $? $(<"$tool.errors")" 0
			[[ $tool != precord ]] || mv precord.errors precord.out
			[[ $tool != sysrec ]] || sysrec --info --json >sysrec.out
			echo "$tool"
			holds "$tool.out" 'length > 0'
		done
	done
}

@test "a stopped monitor does not catch up in a burst" {
	start cpustat --csv --no-header --columns interval_s 0.1 >out
	await has_lines out 1
	kill -STOP $!
	sleep 0.8
	kill -CONT $!
	await has_lines out "$(($(wc -l <out) + 3))"
	between 0.75 "$(sort -g out | tail -1)" 20
	between 0.02 "$(sort -g out | head -1)" 20
}

@test "colour appears on a terminal, and NO_COLOR vetoes it" {
	contains "$(on_terminal cpustat)" $'\e[1m'
	lacks "$(NO_COLOR=1 on_terminal cpustat)" $'\e'
	lacks "$(cpustat)" $'\e'
	contains "$(cpustat --color=always)" $'\e[1m'
	lacks "$(cpustat --color=always --csv)" $'\e'
}

@test "a terminal is told when figures are since boot" {
	contains "$(on_terminal cpustat)" "since boot"
	lacks "$(cpustat 2>&1)" "since boot"
}

@test "nothing is paired across a restart" {
	tree a 100 "cpu0 100 0 0 100 0 0 0 0 0 0"
	tree b 5 "cpu0 500 0 0 500 0 0 0 0 0 0"
	tree c 6 "cpu0 525 0 0 575 0 0 0 0 0 0"
	tree d 900 "cpu0 9000 0 0 9000 0 0 0 0 0 0"
	put c/proc/sys/kernel/random/boot_id one
	put d/proc/sys/kernel/random/boot_id two
	series a b c d
	prints 1.000,25.00 -- rows interval_s,usr_pct cpustat --summary "${roots[@]}"
	same "$(cpustat "${roots[@]}" | grep -c 'LINUX RESTART')" 2
}

@test "one --sysroot is sampled as if live" {
	tree a 100 "cpu0 100 0 0 300 0 0 0 0 0 0"
	prints 100.000,25.00 -- rows interval_s,usr_pct cpustat --sysroot a
	prints 100.00 100.00 -- rows idle_pct cpustat --sysroot a 20ms 2
}

@test "an ordinary user can run every tool" {
	for tool in "${MONITORS[@]}"; do
		contains "$(as_user "$tool" --csv 0.02 1)" "time,interval_s,"
	done
	contains "$(as_user pcount true 2>&1)" "task-clock"
}

@test "a missing command is 127 even if PATH has a folder that cannot be searched" {
	mkdir -m 0 closed
	for tool in pcount "precord -o /dev/null" schedlat "pstat 1 -e"; do
		read -ra words <<<"${tool/schedlat/schedlat --}"
		PATH=$PWD/closed:$PATH run -127 as_user "${words[@]}" no-such-command
	done
}
