# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "text has mpstat's layout, and the average is of the whole run" {
	tree a 10 "cpu0 0 0 0 0 0 0 0 0 0 0" "cpu1 0 0 0 0 0 0 0 0 0 0"
	tree b 11 "cpu0 50 10 5 20 1 2 4 8 0 0" "cpu1 0 0 0 100 0 0 0 0 0 0"
	tree c 14 "cpu0 50 10 5 320 1 2 4 8 0 0" "cpu1 0 0 0 400 0 0 0 0 0 0"
	put a/proc/sys/kernel/hostname box
	put a/proc/sys/kernel/arch x86_64
	put a/proc/version "Linux version 6.1.0 (and more)"
	series a b c
	prints $'Linux 6.1.0 (box) \t01/01/26 \t_x86_64_\t(2 CPU)' "" \
		"00:00:10     CPU    %usr   %nice    %sys %iowait    %irq   %soft  %steal  %guest  %gnice   %idle" \
		"00:00:11     all   25.00    5.00    2.50    0.50    1.00    2.00    4.00    0.00    0.00   60.00" \
		"00:00:14     all    0.00    0.00    0.00    0.00    0.00    0.00    0.00    0.00    0.00  100.00" \
		"Average:     all    6.25    1.25    0.62    0.12    0.25    0.50    1.00    0.00    0.00   90.00" \
		-- cpustat "${roots[@]}"
	prints time,interval_s,cpu,usr_pct,nice_pct,sys_pct,iowait_pct,irq_pct,soft_pct,steal_pct,guest_pct,gnice_pct,idle_pct \
		2026-01-01T00:00:11.000Z,1.000,0,50.00,10.00,5.00,1.00,2.00,4.00,8.00,0.00,0.00,20.00 \
		-- cpustat -P 0 --csv "${roots[@]}" 1 1
	prints '{"cpu":"1"}' -- cpustat -P 1 --json --columns cpu --summary "${roots[@]}"
}

@test "ticks that step back count as none, and a CPU that did not tick is idle" {
	tree a 10 "cpu0 0 0 0 900 50 0 0 0 0 0" "cpu1 5 5 5 5 5 5 5 5 0 0"
	tree b 11 "cpu0 30 0 0 970 49 0 0 0 0 0" "cpu1 5 5 5 5 5 5 5 5 0 0"
	series a b
	prints 0,30.00,0.00,70.00 1,0.00,0.00,100.00 -- \
		rows cpu,usr_pct,iowait_pct,idle_pct cpustat -P 0- "${roots[@]}"
	prints 0 1 -- rows cpu cpustat -P 0-,1- "${roots[@]}"
}

@test "guest time is taken out of user and nice time, down to zero" {
	tree a 10
	tree b 11 "cpu0 60 5 0 30 0 0 0 0 40 10"
	series a b
	prints 20.00,0.00,40.00,10.00,30.00 -- \
		rows usr_pct,nice_pct,guest_pct,gnice_pct,idle_pct cpustat "${roots[@]}"
}

@test "CPUs are paired by id as they go and return" {
	tree a 10 "cpu0 0 0 0 0" "cpu2 8000 0 0 0" "cpu70 0 0 0 0"
	tree b 11 "cpu0 10 0 0 90" "cpu70 30 0 0 70"
	tree c 12 "cpu0 20 0 0 180" "cpu2 8010 0 0 0" "cpu70 60 0 0 140"
	tree d 13 "cpu0 30 0 0 270" "cpu2 8090 0 0 20" "cpu70 90 0 0 210"
	series a b c d
	prints all,20.00 0,10.00 70,30.00 all,20.00 0,10.00 70,30.00 all,40.00 0,10.00 2,80.00 70,30.00 -- \
		rows cpu,usr_pct cpustat -P ALL "${roots[@]}"
}

@test "what an old kernel lacks is a gap" {
	tree a 10 "cpu0 1 0 0 3 0 0 0"
	prints 25.00,,,, -- rows usr_pct,steal_pct,guest_pct,wait_pct,mhz cpustat --sysroot a
}

@test "1,024 CPUs each get a row" {
	many_cpus a 10 1024
	many_cpus b 12 1024
	same "$(rows usr_pct cpustat -P ALL --sysroot a --sysroot b | uniq -c | xargs)" "1025 25.00"
}

@test "interrupts follow each file's own columns" {
	intr=0 tree a 10 "cpu0 0 0 0 0" "cpu2 0 0 0 0"
	intr=500 tree b 12 "cpu0 0 0 0 9" "cpu2 0 0 0 9"
	put a/proc/interrupts "CPU0 CPU2" " 9: 0 4294967290 acpi" "10: 0 0 disk" "LOC: 0 0 timer" "ERR: 0"
	put b/proc/interrupts "CPU0 CPU2" " 9: 2 4 acpi" "10: 6 8 disk" "LOC: 200 100 timer" "ERR: 7"
	put a/proc/softirqs "CPU0 CPU1 CPU2" "TIMER: 0 77 0"
	put b/proc/softirqs "CPU0 CPU1 CPU2" "TIMER: 10 77 30"
	series a b
	prints all,250.00 0,104.00 2, -- rows cpu,intr_per_s cpustat -I SUM -P ALL "${roots[@]}"
	prints 2,9, 2,10,4.00 2,LOC,50.00 -- rows cpu,irq,intr_per_s cpustat -I CPU -P 2 "${roots[@]}"
	prints 0,5.00 2,15.00 -- rows cpu,intr_per_s cpustat -I SCPU "${roots[@]}"
	same "$(cpustat -I CPU --summary "${roots[@]}" | tail -n +3)" "\
Average:     CPU        9/s       10/s      LOC/s
Average:       0       1.00       3.00     100.00
Average:       2          -       4.00      50.00"
	same "$(cpustat -I CPU --csv "${roots[@]}" | head -1)" time,interval_s,cpu,irq,intr_per_s
}

@test "nodes, topology, clock speed and run-queue wait" {
	for t in a b; do
		n=$([[ $t == a ]] && echo 0 || echo 1)
		tree $t $((10 + n)) "cpu0 $((n * 10)) 0 0 $((n * 90))" "cpu1 $((n * 50)) 0 0 $((n * 50))" \
			"cpu2 $((n * 100)) 0 0 0"
		put $t/proc/schedstat "version 15" "cpu0 0 0 0 0 0 0 9 0 1" "cpu2 0 0 0 0 0 0 9 $((n * 1500000000)) 1"
		put $t/sys/devices/system/node/node0/cpulist 0-1
		mkdir -p $t/sys/devices/system/cpu/cpu2/node3
		put $t/sys/devices/system/cpu/cpu2/topology/core_id 7
		put $t/sys/devices/system/cpu/cpu2/topology/physical_package_id 1
		put $t/sys/devices/system/cpu/cpu2/cpufreq/scaling_cur_freq 2400500
	done
	series a b
	prints all,53.33 0,30.00 3,100.00 -- rows node,usr_pct cpustat -N ALL "${roots[@]}"
	prints 7,1,3,2400.50,150.00 -- rows core,socket,node,mhz,wait_pct cpustat -P 2 "${roots[@]}"
	contains "$(cpustat -T "${roots[@]}")" "00:00:11       2    7    1    3  100.00"
}

@test "several tables need text, and a missing CPU is named" {
	refuses 2 "one schema" cpustat -A --csv
	refuses 2 "bad CPU '3-1'" cpustat -P 3-1
	refuses 1 "CPU 60000" cpustat -P 60000 1
	same "$(cpustat -A | grep -c ' CPU \| NODE ')" 5
}

@test "a spinner keeps its CPU from idling" {
	cpu=$(first_cpu)
	start taskset -c "$cpu" spin 1 60000
	between 0 "$(rows idle_pct cpustat -P "$cpu" 0.5 2 | tail -1)" 5
}
