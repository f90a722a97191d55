# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

two_trees() {
	tree a 10
	intr=2000 ctxt=6000 forks=10 free=24000000 tree b 12 "cpu0 50 10 20 80 16 6 4 14 20 0"
	put a/proc/vmstat "pgpgin 0" "pgpgout 0" "pswpin 0" "pswpout 0" "pgmajfault 0" "oom_kill 1"
	put b/proc/vmstat "pgpgin 200" "pgpgout 401" "pswpin 1024" "pswpout 4" "pgmajfault 8" "oom_kill 3"
	series a b
}

@test "text has vmstat's layout, and wide figures never run together" {
	two_trees
	prints "procs -----------memory---------- ---swap-- -----io---- -system-- ------cpu-----" \
		" r  b   swpd   free   buff  cache   si   so    bi    bo   in   cs us sy id wa st" \
		" 4  2   5000 24000000 10000 230000 2048   8   100   200 1000 3000 30 15 40  8  7" \
		-- vstat "${roots[@]}"
	same "$(vstat -wat -S M --no-header "${roots[@]}" | xargs)" \
		"4 2 4 23437 146 292 2 0 100 200 1000 3000 20 15 40 8 7 10 2026-01-01 00:00:12"
}

@test "optional columns, and gaps where the kernel has no pressure files" {
	two_trees
	put a/proc/pressure/io "some avg10=0.00 avg60=0.00 avg300=0.00 total=0"
	put b/proc/pressure/io "some avg10=1.00 avg60=0.00 avg300=0.00 total=500000"
	prints 700000,4.00,5.00,2,25.00,,200.50 -- rows \
		available_kib,majflt_per_s,forks_per_s,oom_kills,io_pressure_pct,cpu_pressure_pct,write_kib_per_s \
		vstat "${roots[@]}"
}

@test "a counter that restarts is a gap, which the average leaves out" {
	ctxt=4294967000 tree a 10
	ctxt=100 tree b 11
	ctxt=400 tree c 12
	series a b c
	prints 4, 4,300.00 -- rows running,cswch_per_s vstat "${roots[@]}"
	prints 2.000,300.00 -- rows interval_s,cswch_per_s vstat --summary "${roots[@]}"
}

@test "only live text starts since boot, and -y leaves that out" {
	ctxt=1000 tree a 10
	cs() { vstat --sysroot a --no-header --columns cswch_per_s "$@" | xargs; }
	prints "100 0" -- cs 0.01 2
	prints "0 0" -- cs -y 0.01 2
	prints "0.00 0.00" -- cs --csv 0.01 2
	prints 0 -- cs --summary 0.01 2
}

@test "a terminal gets the heading again each screenful, unless -n" {
	same "$(on_terminal vstat 0.01 30 | grep -c swpd)" 2
	same "$(on_terminal vstat -n 0.01 30 | grep -c swpd)" 1
	same "$(vstat 0.01 30 | grep -c swpd)" 1
}

@test "-s and -f give the totals" {
	two_trees
	run -0 vstat -s --sysroot b
	same "${lines[1]}" "       300000 K used memory"
	contains "$output" "         6000 CPU context switches"
	prints "           10 forks" -- vstat -f --sysroot b
	same "$(vstat -s -S m --sysroot b | head -1)" "         1024 m total memory"
	same "$(vstat -s | head -1)" "$(vmstat -s | head -1)"
	refuses 2 "k, K, m or M" vstat -S G
	refuses 2 "always in KiB" vstat -S M --csv
}

@test "-m lists the caches that vmstat lists" {
	need_library proc2
	need_root
	[[ -r /proc/slabinfo ]] || skip "no /proc/slabinfo"
	sizes() { "$1" -m | awk '$1 == "dentry" || $1 == "Cache" { print $1, $4, $5 }' | sort -u; }
	same "$(sizes vstat)" "$(sizes vmstat)"
	refuses 1 "only root" as_user vstat -m
}
