# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "uptime's line, -p and -s" {
	tree a 788700.5
	contains "$(loadavg --sysroot a)" " up 9 days,  3:05,  - users,  load average: 0.50, 1.25, 2.00"
	prints "up 1 week, 2 days, 3 hours, 5 minutes" -- loadavg -p --sysroot a
	prints "2026-01-01 00:00:00" -- loadavg -s --sysroot a
	tree b 59
	prints "up 0 minutes" -- loadavg -p --sysroot b
	between -2 $(($(date -d "$(loadavg -s)" +%s) - $(date -d "$(uptime -s)" +%s))) 2
	refuses 2 "uptime_s" loadavg -p --csv
}

@test "only a terminal gets the line that reads it" {
	tree a 100 "cpu0 0 0 0 0" "cpu1 0 0 0 0"
	put a/proc/loadavg "9.00 3.00 1.00 9/99 1"
	put a/proc/pressure/cpu "some avg10=78.20 avg60=0.00 avg300=0.00 total=1"
	same "$(on_terminal loadavg --sysroot a | tail -1)" \
		" 4.50 per CPU (2 usable): overloaded, rising; pressure: CPU 78%"
	same "$(loadavg --sysroot a | wc -l)" 1
}

@test "load is judged against the tightest quota or cpuset" {
	tree a 100 "cpu0 0 0 0 0" "cpu1 0 0 0 0" "cpu2 0 0 0 0" "cpu3 0 0 0 0"
	usable() { rows cpus,load_per_cpu loadavg --sysroot a; }
	put a/proc/self/status $'Cpus_allowed_list:\t2-7'
	prints 2,0.25 -- usable
	put a/proc/self/cgroup 0::/pod/app
	put a/sys/fs/cgroup/pod/app/cpu.max "max 100000"
	put a/sys/fs/cgroup/pod/cpu.max "50000 100000"
	prints 0.50,1.00 -- usable
	put a/proc/self/cgroup 3:cpuset:/other 2:cpu,cpuacct:/docker/abc 0::/
	put a/sys/fs/cgroup/cpu/cpu.cfs_quota_us 125000
	put a/sys/fs/cgroup/cpu/cpu.cfs_period_us 100000
	prints 1.25,0.40 -- usable
	between 0.01 "$(taskset -c "$(first_cpu)" loadavg --csv --no-header --columns cpus)" 1
}

@test "an interval gives rows of load, running, blocked and pressure" {
	tree a 10 && tree b 12
	put a/proc/pressure/cpu "some avg10=0.00 avg60=0.00 avg300=0.00 total=1000000"
	put b/proc/pressure/cpu "some avg10=0.00 avg60=0.00 avg300=0.00 total=2500000"
	series a b
	same "$(loadavg "${roots[@]}" | sed -n 3,4p)" "\
00:00:10      runq-sz  plist-sz   ldavg-1   ldavg-5  ldavg-15   blocked     %scpu     %smem      %sio
00:00:12            3       321      0.50      1.25      2.00         2     75.00         -         -"
	jq -e '.uptime_s == 12 and .cpus == 1 and .io_pressure_pct == null' <(loadavg --json "${roots[@]}")
}
