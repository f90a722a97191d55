# usar, beside sar and on known figures.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"
# shellcheck source=tests/safiles.bash
. "$BATS_TEST_DIRNAME/safiles.bash"

setup_file() {
	local sadc
	sadc=$(echo /usr/lib*/s*/sadc)
	cd "$BATS_FILE_TMPDIR" || return
	export TZ=IST-5:30 SA=$PWD/sa
	"$sadc" -S XALL sa
	"$sadc" -S XALL -C early sa
	"$sadc" -S XALL 1 5 sa
	"$sadc" -C late sa
	"$sadc" sa
	sleep 1
	"$sadc" 1 2 sa
}

# figures <TEXT: a line for each figure of sar's text, as KEY VALUE. The key is the boot, the table's
# first figure, the row's time and name, and the heading.
figures() {
	awk '/RESTART/ { boot += rows > 0; rows = 0; next } NR == 1 || $2 == "COM" { next }
		!NF { heading = 1; next }
		heading { split($0, names); first = $2 ~ /^(CPU|INTR|DEV|IFACE)$/ ? 3 : 2; last = NF - /FILESYSTEM/; heading = 0; next }
		{ rows++; for (i = first; i <= last; i++)
			print boot + 0 "|" (names[2] == "INTR" ? "INTR" : names[first]) "|" $1 "|" (first == 3 ? $2 : last < NF ? $NF : "") "|" names[i], $i }'
}

# differences THEIRS OURS: the figures of the first that the second lacks or has otherwise, as KEY THEIRS OURS.
# The mean of clock speeds may differ in its last place, which sadc cuts off.
differences() {
	awk 'NR == FNR { ours[$1] = $2; next } { count++ }
		$2 != ours[$1] && !($1 ~ /all.MHz/ && ($2 - ours[$1]) ^ 2 < 0.0003) { print $1, $2, $1 in ours ? ours[$1] : "none" }
		END { if (count < 30) print "too few figures" }' <(figures <"$2") <(figures <"$1") |
		grep -vE '^[0-9]\|(TTY|FAN|TEMP|IN|BUS|BAT|fch_rxf/s|wghMHz)\|' || true
}

@test "every figure in a file of the installed sadc is sar's" {
	sar -A -f "$SA" >theirs
	usar -A -f "$SA" >ours
	# These are what the newest sysstat has changed; and it has 0 for inodes that do not exist.
	same "$(differences theirs ours | grep -vE '\|(kbmemused|%memused|%vmeff|retrans/s) |\|%?I(free|used) 0(.00)? -')" ""
	same "$(usar -n NFS -f "$SA")" "$(sar -n NFS -f "$SA")"
	same "$(usar -n ETCP -f "$SA" | sed s/retrseg/retrans/)" "$(sar -n ETCP -f "$SA" | sed s/retrseg/retrans/)"
	usar -r --json --columns +total_kib -f "$SA" >memory
	holds memory 'length == 5 and all(.used_kib == .total_kib - .available_kib)'
}

@test "the text is sar's, byte for byte, under each of its choices" {
	read -r _ second third _ < <(sar -q -f "$SA" | awk '$2 ~ /^[0-9]+$/ { printf "%s ", $1 } END { print "" }')
	while read -ra options; do
		diff <(sar "${options[@]}" -f "$SA") <(usar "${options[@]}" -f "$SA") || { echo "with ${options[*]}" && false; }
	done <<-EOF
		-u
		-u ALL -P ALL -C
		-P all,0 -wWv -C
		-I SUM -p
		-wu ALL
		-I ALL -P 0 -z
		-b -d -z
		-dh
		-n DEV,EDEV --iface=lo -p
		-n DEV,SOCK --human
		-n SOFT,IP,EIP,ICMP,EICMP,TCP,UDP -P ALL
		-S -H --human
		-q LOAD --dec=1
		-u -b --dec=0 -h
		-t
		-i 2 -q
		-s $second
		-e $third -v
		-s $second -e $third
	EOF
}

@test "upstream's files give upstream's figures" {
	need_corpus safiles
	for version in 9.1.6 10.3.1 12.0.0 extra-12.1.7; do
		usar -A -C -f "$CORPUS/safiles/data-$version" >ours
		# Where a version did not record a figure, sar has 0, or for kbavail the free memory.
		same "$(differences "$CORPUS/safiles/expected.data-$version" ours | grep -vE ' 0(.00)? -$|kbavail [0-9]+ -$')" ""
		[[ $version == extra* ]] || same "$(grep -E '^Linux|RESTART|COM' ours | uniq)" \
			"$(grep -E '^Linux|RESTART|COM' "$CORPUS/safiles/expected.data-$version" | uniq)"
	done
}

@test "upstream's big-endian 32-bit file is read, once its times are repaired" {
	need_corpus safiles
	run -1 usar -f "$CORPUS/safiles/data-ppc-11.7.2"
	contains "$output" "impossible uptime"
	# Each record starts with an uptime and a time that are in the wrong byte order.
	perl -0777 -ne '
		my $file = $_;
		my ($size, $count) = unpack "x8 N x84 N", $file;
		my @activities = map [unpack "x" . (76 + $size + 36 * $_) . " x8 N4", $file], 0 .. $count - 1;
		for (my ($at, $second) = (76 + $size + 36 * $count, 0); $at < length $file; $second++) {
			substr($file, $at, 16) = pack "Q> Q>", 100 * ($second + 1), 1500000000 + $second;
			$at += 24;
			for (@activities) {
				my ($items, $subitems, $counted, $bytes) = @$_;
				($items, $at) = (unpack("x$at N", $file), $at + 4) if $counted;
				$at += $items * $subitems * $bytes;
			}
		}
		print $file' "$CORPUS/safiles/data-ppc-11.7.2" >repaired
	usar -A -f repaired >ours
	# Upstream's rates are over the false times, so shares and levels are what can be compared.
	averages() { awk '$1 == "Average:" || !NF || last == "" { print } { last = $0 }' "$1"; }
	same "$(differences <(averages "$CORPUS/safiles/expected.data-ppc-11.7.2") <(averages ours) |
		grep -vE '(/s|tps) 0.00 | 0(.00)? -$')" ""
}

@test "upstream's trees give upstream's figures, directly and through an archive" {
	need_corpus procroots/sysstat
	trees=$CORPUS/procroots/sysstat
	# Upstream's clock is its own, so times become their places in a boot.
	numbered() { awk '/RESTART/ { n = 0; delete seen } /^[0-9][0-9]:/ && !/RESTART/ { if (!($1 in seen)) seen[$1] = ++n; $1 = seen[$1] } 1'; }
	series "$trees"/{1..7}
	usar -A "${roots[@]}" | numbered >ours
	record "$trees"/{1..7}
	same "$(usar -A --archive archive | numbered | figures | grep -v ' -$')" "$(figures <ours | grep -v ' -$')"
	numbered <"$trees/expected/expected2.sar-all" >theirs
	# A tree has no file systems, and the rest is as the man page says: figures that the kernel lacks, and
	# ERR and MIS. In the first boot, CPUs and devices come and go and their counters fall.
	differences theirs ours | grep -vE '\|MBfsfree\||\|(ERR|MIS)\|| 0(.00)? -$' >left
	same "$(grep -vE '^0\|(%usr|INTR|tps|rxpck/s|rxerr/s|total/s|MHz)\|' left)" ""
	same "$(grep -E '^0\|[^|]*\|2\|' left | grep -v '|INTR|.*|all ')" ""
}

@test "live text has sar's headings" {
	shape() { sed -E 's/[0-9]{2}:[0-9]{2}:[0-9]{2}/T/; s/ +[0-9.]+/ N/g'; }
	for options in -u "-P ALL" "-w -q" "-I SUM" "-n DEV" 0; do
		read -ra words <<<"$options"
		[[ $options == 0 ]] || words+=(1 2)
		start sar "${words[@]}" >"theirs$options"
		start usar "${words[@]}" >"ours$options"
	done
	wait "${started[@]}"
	for file in theirs*; do
		diff <(shape <"$file") <(shape <"ours${file#theirs}")
	done
}

@test "-o records all that the reports need, and -f shows it again" {
	usar -A -o kept 0.05 2 >live
	usar -A -f kept >again
	same "$(figures <again | grep -v ' -$' | sort)" "$(figures <live | grep -v ' -$' | sort)"
	sysrec 0.05 2
	same "$(usar -A | figures | grep -v ' -$' | cut -d' ' -f1 | cut -d'|' -f2,5 | sort -u)" \
		"$(figures <live | grep -v ' -$' | cut -d' ' -f1 | cut -d'|' -f2,5 | sort -u)"
}

@test "the kernel's files give the right figures, old and new" {
	for up in 10 20; do
		ramp "$up"
		put "$up/proc/vmstat" "pgsteal_kswapd_dma $up" "pgsteal_direct_normal $((2 * up))" "pgscan_kswapd_dma $up" \
			"pgscan_kswapd_normal $((4 * up))" "pgscan_direct_normal $up" "pgscan_direct_throttle $((9 * up))"
		put "$up/proc/net/rpc/nfs" "rpc $((up * 100)) $up 0" "proc3 22 0 $up 0 0 $((2 * up)) 0 $((3 * up)) $((4 * up))" \
			"proc4 60 0 $up $up 0 0 0 0 0 0 0 0 0 0 0 0 0 0 $up $up"
		put "$up/proc/net/rpc/nfsd" "rpc $(((4294967200 + up * 5) % 2 ** 32)) 0" \
			"proc4ops 76 0 0 0 $up 0 0 0 0 0 $((2 * up)) $(printf '0 %.0s' {10..24})$((3 * up)) $(printf '0 %.0s' {26..37})$((4 * up))"
		put "$up/proc/net/snmp" "Ip: Forwarding InReceives InHdrErrors" "Ip: 1 $((7 * up)) $up" "IcmpMsg: InType3" "IcmpMsg: 9" \
			"Udp: InDatagrams NoPorts" "Udp: $((2 * up)) $up" "UdpLite: InDatagrams" "UdpLite: $((9 * up))"
		put "$up/proc/net/snmp6" $'Ip6InReceives  \t'$((3 * up)) $'Icmp6InMsgs \t'"$up" $'Udp6NoPorts\t'$((5 * up)) $'UdpLite6NoPorts\t0'
		put "$up/proc/meminfo" "MemTotal: 1000 kB" "HugePages_Total: 4" "HugePages_Free: 1" "HugePages_Rsvd: 1" "Hugepagesize: 2048 kB"
	done
	series 10 20
	prints 3.00,5.00,1.00,50.00, -- rows reclaimed_pages_per_s,background_scans_per_s,direct_scans_per_s,reclaimed_pct,demoted_pages_per_s \
		usar -B "${roots[@]}"
	of() { usar "$@" --csv --no-header "${roots[@]}" | cut -d, -f3-; }
	prints 100.00,1.00,4.00,5.00,3.00,2.00 -- of -n NFS
	prints 5.00,0.00,0.00,0.00,0.00,0.00,0.00,3.00,4.00,1.00,2.00 -- of -n NFSD
	prints 7.00,,,,,,,,1.00,,,,,,, -- of -n IP,EIP
	prints 2.00,,1.00, -- of -n UDP
	prints ,,5.00, -- of -n UDP6
	prints 3.00 -- rows ip6_received_per_s usar -n IP6 "${roots[@]}"
	prints 2048,6144,75.00,2048, -- of -H
	for up in 10 20; do
		printf '%s\n' "pgsteal_anon $up" "pgsteal_file $up" "pgdemote_kswapd $up" "pgdemote_direct $up" >>"$up/proc/vmstat"
	done
	prints 2.00,2.00 -- rows reclaimed_pages_per_s,demoted_pages_per_s usar -B "${roots[@]}"
}

@test "-x gives each boot's minima and maxima, with --summary too" {
	old_sa 9 '<' 8 >sa
	prints "Average: 2" "Minimum: 2" "Maximum: 3" "Average: 2" "Minimum: 2" "Maximum: 2" -- \
		cut -d' ' -f1,2 <(usar -qx --summary --no-header -f sa | tr -s ' ')
	same "$(usar -dx -f sa | grep -E '^M.*sda' | awk '{ print $1, $3 }' | xargs)" "Minimum: 5.00 Maximum: 5.00 Minimum: 5.00 Maximum: 5.00"
}

@test "without -f it shows today, and -1 yesterday" {
	# In this zone it is about noon, so the test cannot meet midnight.
	TZ=LOC$(($(date -u +%-H) - 12))
	today=$(date -d 00:00 +%s)
	forge archive $((today - 2 * 86400 + 1)) 3600 60
	hours() { usar "$@" --no-header | awk '$1 != "Average:" { printf "%d ", $1 }'; }
	same "$(hours)" "$(echo {1..11}) "
	same "$(hours -1)" "$(echo {1..23}) 0 "
	same "$(hours -f -2 -s 03:00 -e 06:00:01)" "4 5 6 "
	same "$(hours -1 -s -e)" "$(echo {9..17}) "
	same "$(hours -1 -i 21600)" "6 12 18 0 "
	same "$(hours -f 7200 2)" "2 4 "
	same "$(hours -s $((today + 9 * 3600)))" "10 11 "
	same "$(usar --from yesterday --every 12h --no-header | grep -c '^2.*all')" 3
	refuses 1 "its samples run from" usar -5
}

@test "times of day are those of the file's day, which may close after midnight" {
	old_sa 9 '<' 8 "$(date -d '2017-07-14 23:58:45' +%s)" >closing
	old_sa 9 '<' 8 "$(date -d '2017-07-15 02:00' +%s)" >early
	times() { usar "$@" | awk '/all|RESTART/ && !/Average/ { printf "%s ", $1 }'; }
	same "$(times -f closing)" "23:58:55 23:59:05 23:59:45 00:00:05 "
	same "$(times -f closing -s 00:00:00 -e 23:59)" "23:58:55 "
	for end in 18:00 23:59:59 24:00:00; do
		same "$(times -f early -e "$end")" "02:00:10 02:00:20 02:01:00 02:01:20 "
	done
	refuses 1 "no data" usar -f early -s 22:00
	prints 25.00 25.00 25.00 -- rows usr_pct cpustat --archive early --from 00:00 --to 23:00
	# The restart is marked at 02:01:00, and at no other time.
	same "$(times -f early -s 02:01:05)" "02:01:20 "
	run -1 usar -f early -s 02:00:30 -e 02:01:10
	contains "$output" "02:01:00     LINUX RESTART"
	mkdir sa && cp closing sa/sa14
	same "$(TZ=JST-9 times -f sa)" "08:58:55 08:59:05 08:59:45 09:00:05 "
	same "$(TZ=JST-9 times -f sa -t -s 23:58:50)" "23:59:05 23:59:45 00:00:05 "
	contains "$(S_TIME_FORMAT=ISO usar -f early)" $'\t2017-07-15 \t'
}

@test "-t shows an archive in the zone of its recorder" {
	TZ=NPT-5:45 sysrec 0.05 2
	same "$(usar -t --archive archive)" "$(TZ=NPT-5:45 usar --archive archive)"
}

@test "an archive of format 1 has gaps for what it lacks" {
	run -0 --separate-stderr usar -r -n IP --archive "$GOLDEN"
	contains "$output" "400000    700000    300000     30.00     10000    200000         -         -    300000"
	contains "$output" "2026-01-01 23:59:50         -         -"
	contains "$stderr" "-n IP: it was not recorded"
	usar -A --archive "$GOLDEN" >/dev/null
	prints , , , -- rows ip_received_per_s,ip_sent_per_s usar -n IP --archive "$GOLDEN"
}

@test "what is left out, or cannot be meant, is refused by name" {
	old_sa 9 '<' 8 >sa
	refuses 2 "serial lines" usar -y
	refuses 2 "Fibre Channel" usar -n DEV,FC
	refuses 2 "sensors" usar -m TEMP
	refuses 2 "USB devices" usar -m USB
	refuses 2 "batteries" usar -m BAT
	refuses 2 "bad -n 'TPC'" usar -n TPC
	refuses 2 "--int names" usar -I LOC
	refuses 2 "bad -s '25:00'" usar -s 25:00
	refuses 2 "--from and --to take dates" usar -s yesterday
	refuses 2 "without history" usar -s 03:00 1 1
	refuses 2 "without an interval" usar -o kept
	refuses 1 "-o writes a folder" usar -o sa 1 1
	refuses 2 "one day's file" usar -1 -f sa
	refuses 2 "one schema" usar -u -r --csv -f sa
	refuses 2 "only with text" usar -x --json -f sa
	run -1 usar -n TCP -f sa
	contains "$output" "sadc -S XALL records everything"
	run -1 usar -d --dev=sdz -f sa
	contains "$output" "among those named"
}
