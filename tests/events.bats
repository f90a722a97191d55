# The names of events, through pcount.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# A hybrid CPU with two memory controllers.
hybrid() {
	local pmu at=hybrid/sys/bus/event_source/devices
	for pmu in cpu_core:40:0-3 cpu_atom:41:4-7; do
		IFS=: read -r name type cpus <<<"$pmu"
		put "$at/$name/type" "$type"
		put "$at/$name/cpus" "$cpus"
		put "$at/$name/format/event" config:0-7,32-35
		put "$at/$name/format/umask" config:8-15
		put "$at/$name/format/ldlat" config1:0-15
		put "$at/$name/events/mem-loads" event=0xcd,umask=0x1,ldlat=3
	done
	for pmu in 0 1; do
		put "$at/uncore_imc_$pmu/type" "5$pmu"
		put "$at/uncore_imc_$pmu/cpumask" 0
		put "$at/uncore_imc_$pmu/format/event" config:0-7
		put "$at/uncore_imc_$pmu/events/reads" event=0x04
		put "$at/uncore_imc_$pmu/events/reads.scale" 0.25
		put "$at/uncore_imc_$pmu/events/reads.unit" MiB
	done
}

# attributes EVENT [OPTION...]: what is asked of the kernel for it.
attributes() {
	pcount -v -x, -o /dev/null -e "$@" true 2>&1 | sed -n 's/^pcount: .*: \(type=\)/\1/p' |
		if ((EUID == 0)); then cat; else sed 's/ exclude_kernel exclude_hv//'; fi
}

@test "generic, cache and raw names are encoded as perf_event_open(2) says" {
	mkdir empty
	prints "type=0 config=0x5" -- attributes branch-misses --sysroot empty
	prints "type=3 config=0x10102" -- attributes LLC-store-misses --sysroot empty
	prints "type=4 config=0x1a8" -- attributes r1a8 --sysroot empty
	prints "type=0 config=0 precise_ip=2 exclude_user exclude_hv exclude_host" -- \
		attributes cycles:kppG --sysroot empty
	prints "type=1 config=0x2 exclude_user exclude_hv" "type=1 config=0x5 exclude_user exclude_hv" -- \
		attributes '{faults,minor-faults}:k'
}

@test "a hybrid CPU counts on every core PMU" {
	hybrid
	prints "type=0 config=0x2900000001 pmu=cpu_atom" "type=0 config=0x2800000001 pmu=cpu_core" -- \
		attributes instructions --sysroot hybrid
	prints "type=41 config=0x3c pmu=cpu_atom" "type=40 config=0x3c pmu=cpu_core" -- \
		attributes r3c --sysroot hybrid
	prints "type=0 config=0x2800000000 pmu=cpu_core" -- attributes cpu_core/cycles/ --sysroot hybrid
}

@test "terms and aliases follow the PMU's format, scale and unit" {
	hybrid
	prints "type=40 config=0x1000002c0 pmu=cpu_core" -- \
		attributes cpu_core/event=0x1c0,umask=2/ --sysroot hybrid
	prints "type=40 config=0x1cd config1=0x1e pmu=cpu_core" -- \
		attributes cpu_core/ldlat=30,mem-loads/ --sysroot hybrid
	prints "type=50 config=0x4 pmu=uncore_imc_0 scale=0.25" "type=51 config=0x4 pmu=uncore_imc_1 scale=0.25" -- \
		attributes imc/reads/ --sysroot hybrid
	contains "$(pcount --sysroot hybrid -e reads true 2>&1)" "MiB  reads"
	refuses 125 "only 8 bits" pcount --sysroot hybrid -e cpu_core/umask=256/ true
	refuses 125 "did you mean umask?" pcount --sysroot hybrid -e cpu_core/umsk=1/ true
	refuses 125 "did you mean cpu_core?" pcount --sysroot hybrid -e cpu_cor/event=1/ true
}

@test "vendors' names come from libpfm, which is loaded only for them" {
	[[ $(uname -m) == x86_64 ]] || skip "the name is Intel's"
	export LIBPFM_FORCE_PMU=skl
	contains "$(attributes INST_RETIRED.ANY_P)" "type=4 config=0x"
	contains "$(attributes INST_RETIRED.ANY_P)" "c0"
	contains "$(LD_DEBUG=files pcount -e INST_RETIRED.ANY_P true 2>&1)" libpfm.so
	lacks "$(LD_DEBUG=files pcount -dd true 2>&1)" libpfm.so
}

@test "breakpoints take perf's syntax and defaults" {
	prints "type=5 config=0 bp_type=3 config1=0x1000 config2=0x4" -- attributes mem:4096
	prints "type=5 config=0 bp_type=2 config1=0x1000 config2=0x8 exclude_user exclude_hv" -- attributes mem:0x1000/8:w:k
	prints "type=5 config=0 bp_type=4 config1=0x1000 config2=0x$(($(getconf LONG_BIT) / 8))" -- attributes mem:0x1000:x
	for event in mem: mem:main mem:0x1000:q mem:0x1000: mem:0x11111111111111111; do
		refuses 125 "expected mem:ADDRESS[/LENGTH][:rwx]" pcount -e $event true
	done
	refuses 125 "1, 2, 4 or 8" pcount -e mem:0x1000/3 true
	refuses 125 "apart from r and w" pcount -e mem:0x1000:wx true
}

@test "a kernel function is looked up by name, and each of that name gets a probe" {
	mkdir empty
	refuses 125 "CONFIG_KPROBE_EVENTS" pcount --sysroot empty -e kprobe:up true
	# No kernel has a PMU of this type, so nothing is probed here.
	put tree/sys/bus/event_source/devices/kprobe/type 9999
	put tree/sys/bus/event_source/devices/kprobe/format/retprobe config:0
	put tree/proc/kallsyms 'ffff0010 T up' 'ffff0018 T up_read' 'ffff0020 t twice' 'ffff0028 D jiffies' $'ffff0030 t twice\t[module]'
	prints "type=9999 config=0 function=up" -- attributes kprobe:up --sysroot tree
	prints "type=9999 config=0x1 function=twice config2=0xffff0020" "type=9999 config=0x1 function=twice config2=0xffff0030" -- \
		attributes kretprobe:twice --sysroot tree
	refuses 125 "did you mean up_read?" pcount --sysroot tree -e kprobe:up_raed true
	refuses 125 "no such function" pcount --sysroot tree -e kprobe:jiffies true
	refuses 125 "expected kretprobe:FUNCTION" pcount --sysroot tree -e kretprobe: true
}

@test "bad lists are refused with the cause" {
	refuses 125 "a name is missing" pcount -e cycles,,faults true
	refuses 125 "closing brace" pcount -e '{cycles' true
	refuses 125 "modifiers are" pcount -e cycles:z true
	refuses 125 "at most 16 digits" pcount -e r11111111111111111 true
	refuses 125 "expected uprobe:BINARY:FUNCTION" pcount -e uprobe:calls true
	refuses 125 "did you mean tick?" pcount -e uprobe:calls:tik true
}

@test "tracepoints match patterns, and their counts equal perf's" {
	need_tracefs
	traced pcount -x, -o ours -e 'syscalls:sys_*_getppid' calls 1000 2
	same "$(cut -d, -f1,3 ours | xargs)" "3000,syscalls:sys_enter_getppid 3000,syscalls:sys_exit_getppid"
	traced perf stat -x, -o theirs -e syscalls:sys_enter_getppid calls 1000 2 || skip "perf does not work here"
	contains "$(<theirs)" "3000,,syscalls:sys_enter_getppid"
	refuses 125 "did you mean sched:sched_switch?" traced pcount -e sched:sched_swich true
}

@test "without tracefs nothing is mounted, and the command to run is given" {
	grep -q ' tracefs ' /proc/mounts && skip "tracefs is mounted"
	refuses 125 "mount -t tracefs" pcount -e sched:sched_switch true
	lacks "$(</proc/mounts)" " tracefs "
}

@test "a uprobe counts calls in every thread, and leaves nothing behind" {
	need_tracefs
	[[ -e /sys/bus/event_source/devices/uprobe ]] || skip "this kernel has no uprobes"
	traced pcount --json -o out -e uprobe:calls:tick,uprobe:libc:getppid calls 1000 2
	holds out 'map(.count) == [3000, 3000]'
	lacks "$(traced cat /sys/kernel/tracing/uprobe_events)" usekit_
	grep -q ' tracefs ' /proc/mounts && return
	pcount --json -o out -e uprobe:calls:tick calls 1000 2
	holds out '.[0] | .count == 1000 and (.reason | test("not included"))'
}

@test "--list says what this user can count" {
	pcount --list faults --json >out
	holds out 'all(.event | test("faults"; "i")) and any(.event == "page-faults" and .alias == "faults")'
	refuses 125 "no event matches" pcount --list no-such-thing
	[[ $(</proc/sys/kernel/perf_event_paranoid) == 2 ]] || skip "perf_event_paranoid is not 2"
	as_user pcount --list software --json >out
	holds out 'INDEX(.event) | .["page-faults"].status == "user_only" and .["cpu-migrations"].status == "not_permitted"'
}
