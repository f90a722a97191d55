# pcount --topdown and -M, on CPUs that are not here: a tree stands for each one's sysfs, and
# mock_pmu for its counters. A count is given by the event's code, so a wrong code gets none.
#
# The aliases are those of Linux's arch/x86/events/intel/core.c and of its arm64 driver, and AMD's
# codes those of tools/perf/pmu-events. Counts are made up unless a source is named.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

setup_file() {
	cd "$BATS_FILE_TMPDIR" && { mock_pmu 1 -- true || skip "system calls cannot be intercepted here"; }
}

DEVICES=cpu/sys/bus/event_source/devices

# aliases PMU NAME:TERMS...
aliases() {
	local alias
	for alias in "${@:2}"; do
		put "$DEVICES/$1/events/${alias%%:*}" "${alias#*:}"
	done
}

# x86 PMU TYPE [CPUS]
x86() {
	put "$DEVICES/$1/type" "$2"
	put "$DEVICES/$1/format/event" config:0-7
	put "$DEVICES/$1/format/umask" config:8-15
	put "$DEVICES/$1/format/any" config:21
	put "$DEVICES/$1/format/cmask" config:24-31
	[[ -z ${3-} ]] || put "$DEVICES/$1/cpus" "$3"
}

# sandy_bridge [smt]
sandy_bridge() {
	x86 cpu 4
	aliases cpu topdown-slots-issued:event=0xe,umask=0x1 topdown-slots-retired:event=0xc2,umask=0x2 \
		topdown-fetch-bubbles:event=0x9c,umask=0x1 "topdown-total-slots:event=0x3c,umask=0x0${1:+,any=1}" \
		"topdown-recovery-bubbles:event=0xd,umask=0x3,cmask=1${1:+,any=1}" \
		topdown-{total-slots,recovery-bubbles}.scale:$(($# ? 2 : 4))
}

# ice_lake PMU TYPE [CPUS]
ice_lake() {
	x86 "$@"
	aliases "$1" slots:event=0x00,umask=0x4 topdown-retiring:event=0x00,umask=0x80 topdown-bad-spec:event=0x00,umask=0x81 \
		topdown-fe-bound:event=0x00,umask=0x82 topdown-be-bound:event=0x00,umask=0x83
}

sapphire_rapids() {
	ice_lake "$@"
	aliases "$1" topdown-heavy-ops:event=0x00,umask=0x84 topdown-br-mispredict:event=0x00,umask=0x85 \
		topdown-fetch-lat:event=0x00,umask=0x86 topdown-mem-bound:event=0x00,umask=0x87
}

# zen FAMILY MODEL
zen() {
	x86 cpu 4
	put $DEVICES/cpu/format/event config:0-7,32-35
	put cpu/proc/cpuinfo $'processor\t: 0' $'vendor_id\t: AuthenticAMD' $'cpu family\t: '"$1" $'model\t\t: '"$2" $'model name\t: AMD'
}

# arm MIDR SLOTS
arm() {
	put $DEVICES/armv8_pmuv3_0/type 8
	put $DEVICES/armv8_pmuv3_0/cpus 0-1023
	put $DEVICES/armv8_pmuv3_0/format/event config:0-15
	put $DEVICES/armv8_pmuv3_0/caps/slots "0x0000000$2"
	put cpu/sys/devices/system/cpu/cpu0/regs/identification/midr_el1 "0x00000000$1"
	aliases armv8_pmuv3_0 br_mis_pred:event=0x0010 cpu_cycles:event=0x0011 op_retired:event=0x003a op_spec:event=0x003b \
		stall_slot_backend:event=0x003d stall_slot_frontend:event=0x003e stall_slot:event=0x003f
}

# on_cpu OPTION...: pcount, on the tree and on $counts, with its report in `out`.
on_cpu() {
	mock_pmu "${counters:-9}" "${counts[@]}" -- pcount --sysroot cpu -o out "$@"
}

# figures TOLERANCE NAME=VALUE...: `out` has those.
figures() {
	local wanted
	wanted=$(printf '["%s], ' "${@:2}" | sed 's/=/", /g')
	holds out "INDEX(.event) as \$got | [$wanted empty] | all(\$got[.[0]].count != null and (\$got[.[0]].count - .[1] | fabs) <= $1)"
}

advised() {
	holds out "map(select(.advice) | .event) | join(\" \") == \"$*\""
}

# Retiring, bad speculation, front end and back end have 10, 20, 30 and 40% of the slots.
ICE_LAKE=(4:0x400=1000 4:0x8000=100 4:0x8100=200 4:0x8200=300 4:0x8300=400)

# Counts and shares: Kan Liang, "perf stat: Add Topdown metrics L2 events as default events",
# linux-kernel, 8 July 2021.
@test "Sapphire Rapids gives the published shares, from one group that slots leads" {
	sapphire_rapids cpu 4
	counts=(4:0x400=8431908 4:0x8000=1554116 4:0x8100=1289585 4:0x8200=2810636 4:0x8300=2810636
		4:0x8400=231464 4:0x8500=1223453 4:0x8600=1884779 4:0x8700=1454917)
	on_cpu --topdown --json true
	same "$(xargs <opened)" "4:0x400 +4:0x8000 +4:0x8100 +4:0x8200 +4:0x8300 +4:0x8400 +4:0x8500 +4:0x8600 +4:0x8700"
	figures 0.05 retiring=18.4 bad_speculation=15.2 frontend_bound=33.2 backend_bound=33.2 heavy_operations=2.7 \
		light_operations=15.6 branch_mispredicts=14.5 machine_clears=0.8 fetch_latency=22.3 fetch_bandwidth=10.9 \
		memory_bound=17.2 core_bound=16.0
}

@test "Ice Lake has one level, and the text ends with what the largest share means" {
	ice_lake cpu 4
	counts=("${ICE_LAKE[@]}")
	on_cpu --topdown true
	same "$(awk '$2 == "%" { print $3, $1 }' out | xargs)" "retiring 10.00 bad_speculation 20.00 frontend_bound 30.00 backend_bound 40.00"
	contains "$(<out)" " backend_bound, 40.0%: instructions wait for data"
	lacks "$(<out)" topdown-
	run -0 on_cpu --topdown -v true
	contains "$output" "Intel from Ice Lake, after perf's Documentation/topdown.txt"
	contains "$(<out)" "400      topdown-be-bound"
}

# The P-cores' counts and shares: Zhengjun Xing, "[PATCH v2 5/5] perf stat: Add topdown metrics in the
# default perf stat on the hybrid machine", linux-kernel, 9 June 2022.
@test "each kind of a hybrid CPU's cores has its own events, shares and advice" {
	sapphire_rapids cpu_core 4 0-7
	x86 cpu_atom 10 8-15
	aliases cpu_atom topdown-retiring:event=0xc2,umask=0x0 topdown-bad-spec:event=0x73,umask=0x0 \
		topdown-fe-bound:event=0x71,umask=0x0 topdown-be-bound:event=0x74,umask=0x0
	counts=(4:0x400=14761308 4:0x8000=3288625 4:0x8100=1323323 4:0x8200=5477470 4:0x8300=4679199
		4:0x8400=646194 4:0x8500=1244999 4:0x8600=3891800 4:0x8700=1879034 10:0xc2=60 10:0x73=5 10:0x71=10 10:0x74=25)
	on_cpu --topdown --json true
	contains "$(xargs <opened)" "10:0xc2 +10:0x73 +10:0x71 +10:0x74 4:0x400 +4:0x8000"
	figures 0.05 cpu_core/{retiring/=22.3,bad_speculation/=9.0,frontend_bound/=37.1,backend_bound/=31.7,core_bound/=19.0} \
		cpu_atom/{retiring/=60,bad_speculation/=5,frontend_bound/=10,backend_bound/=25}
	advised cpu_atom/retiring/ cpu_core/fetch_latency/
}

# 1,000 cycles are 4,000 slots, of which 1,000 retire, 200 more are issued, 200 recover and 800 starve.
@test "Sandy Bridge is counted by whole cores where it can be, and otherwise says what it misses" {
	counts=(4:0x3c=1000 4:0x100030d=50 4:0x20003c=2000 4:0x120030d=100 4:0x2c2=1000 4:0x10e=1200 4:0x19c=800)
	shares=(retiring=25 bad_speculation=10 frontend_bound=20 backend_bound=45)
	sandy_bridge
	on_cpu --topdown --json true
	same "$(xargs <opened)" "4:0x3c +4:0x2c2 +4:0x10e +4:0x100030d 4:0x3c +4:0x19c"
	figures 0 "${shares[@]}"
	holds out 'all(.reason == null)'

	sandy_bridge smt
	on_cpu --topdown --json true
	same "$(xargs <opened)" "4:0x3c +4:0x2c2 +4:0x10e +4:0x100030d 4:0x3c +4:0x19c"
	figures 0 "${shares[@]}"
	holds out '.[0].reason | test("other hardware thread.*--per-core")'

	on_cpu --topdown --json -a true
	same "$(uniq opened | xargs)" "4:0x20003c +4:0x2c2 +4:0x10e +4:0x120030d 4:0x20003c +4:0x19c"
	figures 0 "${shares[@]}"
	holds out '.[0].reason == null'
}

# Counts and shares of the second level: "Vectorization 1", notes on a performance lab that are public
# on GitHub, the run of 24 November 2024. perf had a count of cycles for each group; this is one of them.
@test "Zen 4 gives the published shares, from groups that leave the watchdog a counter" {
	zen 25 97
	counters=5
	counts=(4:0x76=4370599879 4:0xc1=15001234541 4:0x7aa=15093559812 4:0x1000001a0=607301545 4:0x100001ea0=10474861146
		4:0x1000060a0=0 4:0x1060001a0=30192870 4:0x1000000c2=1866393 4:0xc3=3492184 4:0x96=1124 4:0xa2d6=7843982 4:0x2d6=344907360)
	on_cpu --topdown --json true
	same "$(grep -vc + opened) $(wc -l <opened)" "3 13"
	figures 0.11 light_operations=57.3 heavy_operations=0 branch_mispredicts=0.4 machine_clears=0 fetch_latency=0.7 \
		fetch_bandwidth=1.6 memory_bound=0.9 core_bound=39.0
	advised light_operations
}

@test "Zen 5 is eight wide, and counts what the other thread took" {
	zen 26 68
	counts=(4:0x76=1000 4:0xc1=800 4:0x7aa=1200 4:0x1000001a0=1600 4:0x100001ea0=2000 4:0x1000060a0=3200
		4:0x1080001a0=150 4:0x1000000c2=80 4:0xc3=40 4:0x19f=10 4:0xa2d6=60 4:0x2d6=100)
	on_cpu --topdown --json true
	figures 0.001 retiring=10 bad_speculation=5 frontend_bound=20 backend_bound=25 smt_contention=40 heavy_operations=1 \
		branch_mispredicts=4 machine_clears=1 fetch_latency=15 fetch_bandwidth=5 memory_bound=15 core_bound=10
	advised smt_contention
}

# Counts and shares: Jing Zhang, "[PATCH v4 0/6] Add metrics for neoverse-n2", linux-kernel, 23 December
# 2022. It had a count of cycles for each group, of which this is one, and no term for mispredictions.
@test "Neoverse N2 gives the published shares, in spite of its erratum" {
	arm 410fd490 5
	counts=(8:0x11=4316583673 8:0x3f=25009763735 8:0x3b=855659327 8:0x3a=854335288 8:0x3e=10207186460 8:0x3d=14979136808 8:0x10=0)
	on_cpu --topdown --json true
	figures 0.2 retiring=4.0 bad_speculation=0 frontend_bound=27.1 backend_bound=69.4
}

@test "arm64 takes its width from the PMU, and events take turns where it has few counters" {
	counts=(8:0x11=1000 8:0x3f=4800 8:0x3b=4000 8:0x3a=3000 8:0x3e=1600 8:0x3d=3200 8:0x10=10)
	for midr in 410fd493 410fd4f1; do
		arm $midr 8
		on_cpu --topdown --json true
		figures 0.001 retiring=30 bad_speculation=14 frontend_bound=19 backend_bound=37
	done
	arm 410fd841 8
	on_cpu --topdown --json true
	same "$(xargs <opened)" "8:0x11 +8:0x3f +8:0x3b +8:0x3a 8:0x11 +8:0x3e +8:0x3d"
	figures 0.001 retiring=30 bad_speculation=10 frontend_bound=20 backend_bound=40
	counters=2 on_cpu --topdown --json true
	figures 0.001 retiring=30 bad_speculation=10 frontend_bound=20 backend_bound=40
}

# Counts and shares: Arm's learning path "top-down-n1", analysis-1, on learn.arm.com.
@test "stalled cycles stand in on other CPUs, and without those the reason is given" {
	arm 414fd0b0 0
	counts=(0:0=44847565198 0:7=706422 0:8=37845044034)
	on_cpu --topdown --json true
	figures 0.005 frontend_stalled=0 backend_stalled=84.39
	advised backend_stalled
	holds out 'INDEX(.event).retiring | .status == "not_supported" and (.reason | test("stalled cycles stand in"))'

	rm -r cpu
	zen 25 33
	counts=(0:0=1000 0:7=30 4:0x76=1000)
	on_cpu --topdown --json true
	figures 0 frontend_stalled=3
	holds out 'INDEX(.event).backend_stalled.status == "not_supported"'
	advised

	rm -r $DEVICES/cpu
	put $DEVICES/software/type 1
	counts=()
	run -3 on_cpu --topdown sh -c 'exit 3'
	contains "$(<out)" "<not supported> %    retiring"
	contains "$(<out)" "no hardware counters"
}

@test "counts that cannot be, or that are all zero, give no share" {
	sandy_bridge
	counts=(4:0x3c=100 4:0x100030d=0 4:0x2c2=1000 4:0x10e=1000 4:0x19c=40)
	on_cpu --topdown --json true
	holds out 'INDEX(.event) | [.retiring, .backend_bound] | all(.count == null and (.reason | test("contradict")))'
	advised
	counts=(4:0x3c=0 4:0x100030d=0 4:0x2c2=0 4:0x10e=0 4:0x19c=0)
	on_cpu --topdown --json true
	holds out '.[:4] | all(.status == "not_counted" and (.reason | test("while the target runs")))'
}

@test "-M has its named sets, beside the events of -e" {
	x86 cpu 4
	counts=(0:0=4000 0:1=10000 0:2=200 0:3=50 0:4=2000 0:5=30 3:0=3000 3:0x10000=150 3:3=2500 3:0x10003=25 3:0x10004=5)
	on_cpu -M IPC,cache -M branch,tlb -e cycles --json true
	figures 0 cycles=4000 ipc=2.5 cache_miss_rate=25 l1d_miss_rate=5 branch_miss_rate=1.5 branch_mpki=3 dtlb_miss_rate=1 \
		dtlb_mpki=2.5 itlb_mpki=0.5
	holds out 'INDEX(.event).llc_miss_rate.status == "not_supported"'
	refuses 125 "ipc|cache|branch|tlb" pcount -M memory true
}

@test "the figures work with -I, -p, -a, -r, --compare, -x and --csv" {
	ice_lake cpu 4
	counts=("${ICE_LAKE[@]}" 0:0=4000 0:1=10000)
	both() { on_cpu --topdown -M ipc "$@"; }
	start sleep 60
	for options in "-p $!" -a "-a -A" "-r 3"; do
		# shellcheck disable=SC2086  # several words
		both $options --json true
		figures 0 backend_bound=40 ipc=2.5
	done
	holds out '.[0] | .event == "retiring" and .stddev_pct == 0'
	both -I 50 --json sleep 0.2
	holds out 'map(select(.advice)) | length >= 1 and all(.event == "backend_bound" and .count == 40)'
	both --compare -r 5 --fail-above backend_bound=1 --json true true
	holds out 'map(select(.event == "ipc") | [.count, .verdict]) == [[2.5, null], [2.5, "no clear difference"]]'
	both -x, true
	same "$(cut -d, -f1-3 out | xargs)" "10.00,%,retiring 20.00,%,bad_speculation 30.00,%,frontend_bound 40.00,%,backend_bound 2.50,,ipc"
	both --csv --columns event,count,unit true
	contains "$(<out)" "backend_bound,40,%"
}
