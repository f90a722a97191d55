# Public captures of /proc, against the figures that sysstat's own tests expect.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

sysstat_steps() {
	need_corpus procroots/sysstat
	answers=$CORPUS/procroots/sysstat/expected
	series "${@/#/$CORPUS/procroots/sysstat/}"
}

# table HEADING: the rows under headings that hold it, each after the number of its interval.
table() {
	awk -v heading="$1" '!NF { on = 0 } on { $1 = n; print } /^[0-9]/ && index($0, heading) { on = 1; n++ }'
}

# A CPU that returns has no row until it has been online for a whole interval, where mpstat charges
# that interval with all the time since it left; and idle ticks that restart are gaps, which leaves
# that interval's total short of 100.
@test "cpustat gives mpstat's CPU and node figures" {
	sysstat_steps 1 2 3 4 5
	differ='^(3 (all|8)|4 (all|3|6)) '
	same "$(cpustat -P ALL "${roots[@]}" | table 'CPU    %usr' | grep -Ev "$differ")" \
		"$(table 'CPU    %usr' <"$answers/expected.mpstat-A" | grep -Ev "$differ")"
	same "$(cpustat -N ALL "${roots[@]}" 1 2 | table NODE)" \
		"$(table NODE <"$answers/expected.mpstat-A" | grep '^[12] ')"
	rows usr_pct,nice_pct,sys_pct,iowait_pct,irq_pct,soft_pct,steal_pct,guest_pct,gnice_pct,idle_pct \
		cpustat -P ALL "${roots[@]}" | tr , ' ' |
		awk '{ for (s = i = 0; i++ < NF;) s += $i } NF < 10 { gaps++ }
			NF == 10 && (s > 100.05 || s < 99.95) { uneven++ } END { exit gaps != 1 || uneven != 1 }'
}

@test "cpustat gives mpstat's interrupt rates" {
	sysstat_steps 1 2 3 4 5
	differ='^(3 8|4 6|2 3) '
	same "$(cpustat -I SCPU "${roots[@]}" | table TIMER/s | grep -Ev "$differ")" \
		"$(table TIMER/s <"$answers/expected.mpstat-A" | grep -Ev "$differ")"
	# ERR and MIS are no CPU's, and have no column here.
	same "$(cpustat -I CPU "${roots[@]}" 1 1 | table LOC/s)" \
		"$(table LOC/s <"$answers/expected.mpstat-A" | grep '^1 ' | cut -d' ' -f1-40,43-)"
	same "$(cpustat -I SUM -P ALL "${roots[@]}" | table intr/s | grep all)" \
		"$(table intr/s <"$answers/expected.mpstat-A" | grep all)"
}

# pidstat charges a process that appears with its whole life (7900, 9009), and rounds waits down to
# ticks before it subtracts them.
@test "pstat gives pidstat's figures" {
	sysstat_steps 1 2 3 4 5
	differ='^(1 1000 7900|3 1000 9009) '
	for report in '-u %usr 1-6,8-' '-r minflt/s 1-' '-d kB_rd/s 1-'; do
		read -r option heading fields <<<"$report"
		same "$(pstat "$option" "${roots[@]}" | table "$heading" | grep -Ev "$differ" | cut -d' ' -f"$fields")" \
			"$(table "$heading" <"$answers/expected1.pidstat-A-TTASK" | grep '^[1-4] ' |
				grep -Ev "$differ" | cut -d' ' -f"$fields")"
	done
	same "$(pstat "${roots[@]}" | table %usr | grep -E "$differ" | cut -d' ' -f4,8 | xargs)" "- - - -"
}

@test "pstat gives pidstat's switch rates for threads" {
	sysstat_steps 1 2 3 4 5
	threads() { table cswch/s | awk '$1 <= 4 && $4 ~ /^(8407|8741|9029)$/ { print $1, $4, $5, $6 }'; }
	same "$(pstat -tw "${roots[@]}" | threads)" "$(threads <"$answers/expected1.pidstat-At")"
}

@test "step 5 to 6 is a reboot" {
	sysstat_steps 4 5 6 7
	for tool in "${MONITORS[@]}"; do
		[[ $tool != cgstat ]] || continue # the captures have no cgroups
		run -0 --separate-stderr rows interval_s "$tool" "${roots[@]}"
		same "$(uniq <<<"$output" | xargs)" "22.390 31.170"
		contains "$stderr" restarted
	done
}

@test "a guest with 64 CPUs in two nodes, and one that loses a CPU" {
	need_corpus procroots/guests
	tar xzf "$CORPUS/procroots/guests/x86-64cpu.tar.gz"
	tar xzf "$CORPUS/procroots/guests/x86-hotplug.tar.gz"
	same "$(rows socket,node cpustat -P 0-63 --sysroot x86-64cpu/0 | uniq -c | xargs)" "32 0,0 32 1,1"
	series x86-hotplug/{0,1,2}
	same "$(rows cpu cpustat -P ALL "${roots[@]}" | xargs)" "all 0 1 3 all 0 1 3"
	contains "$(rows command pstat -t -p ALL "${roots[@]}")" "a) b (c"
}

@test "sysstat's sample files are read by the monitors" {
	need_corpus safiles
	for version in 9.1.6 10.3.1 12.0.0 extra-12.1.7; do
		same "$(rows usr_pct,nice_pct,idle_pct cpustat --archive "$CORPUS/safiles/data-$version")" \
			"$(awk '$1 != "Average:" && $2 == "all" && NF == 12 { print $3 "," $4 "," $12 }' "$CORPUS/safiles/expected.data-$version")"
	done
	# The conversion writes 0 for the available memory, which that version did not record.
	sadf -c "$CORPUS/safiles/data-9.1.6" >converted 2>/dev/null
	prints memory,unknown -- sort -u <(rows resource,verdict usestat --archive converted | grep ^memory)
}
