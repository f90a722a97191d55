# The parsers, the target that reaches each, and inputs to start from. It needs the tools on PATH.
# shellcheck disable=SC2034  # for those who source this
# shellcheck source=tests/recordings.bash
. "${BASH_SOURCE[0]%/*}/../recordings.bash"
# shellcheck source=tests/safiles.bash
. "${BASH_SOURCE[0]%/*}/../safiles.bash"
# shellcheck source=tests/trees.bash
. "${BASH_SOURCE[0]%/*}/../trees.bash"

FIXTURES=${BASH_SOURCE[0]%/*}/../fixtures
declare -gA TARGET_OF=([proc]=proc [archive]=history [sysstat]=history [perfdata]=profile [pprof]=profile [folded]=profile
	[script]=profile [jitdump]=symbols [perfmap]=symbols [annex]=excerpts [elf]=binary [events]=syntax [times]=syntax)

seed_proc() {
	local up file
	for up in 10 20; do
		ramp "$up" && devices "$up" "$up" && thread "$up" 5 6 'a) b' utime="$up"
		put "$up/proc/interrupts" "  CPU0 CPU2" " 1: $up 2 IO-APIC 1-edge i8042" "NMI: 0 $up Non-maskable" "ERR: 0"
		put "$up/proc/softirqs" "  CPU0 CPU1" "TIMER: $up 2"
		put "$up/proc/schedstat" "version 15" "timestamp 1" "cpu0 0 0 0 0 0 0 $up $up $up" "domain0 3 0 0"
		put "$up/proc/vmstat" "pgpgin $up" "pswpin 1" "oom_kill 0" "pgscan_direct $up" "allocstall_normal 2"
		put "$up/proc/net/rpc/nfs" "rpc $up 1 0" "proc3 22 0 $up 0 0 1 0 2 3"
		put "$up/proc/net/snmp6" "Ip6InReceives $up" "Icmp6InMsgs 1" "Udp6NoPorts $up"
		put "$up/proc/cpuinfo" "processor : 0" "cpu MHz : 2600.000"
		put "$up/proc/5/cgroup" "1:cpu,cpuacct:/old" "0::/app"
		put "$up/proc/5/limits" "Max open files 1024 4096 files"
		put "$up/proc/sys/fs/file-nr" "$up 0 9999"
		put "$up/sys/fs/cgroup/app/io.stat" "8:0 rbytes=$up wbytes=2 rios=3 wios=4"
		put "$up/sys/fs/cgroup/app/memory.events" "high $up" "oom_kill 1"
		put "$up/sys/devices/system/node/node0/cpulist" "0-3,7"
		put "$up/proc/5/task/5/stat" "$(<"$up/proc/5/task/6/stat")"
		put "$up/proc/5/task/5/syscall" "202 0x1000 0x80 0x2 0x0 0x0 0x0 0x7ffc00000000 0x7f0000000000"
		put "$up/proc/5/task/5/wchan" futex_wait
		put "$up/proc/locks" "1: FLOCK  ADVISORY  WRITE 6 fe:01:77 0 EOF" "1: -> FLOCK  ADVISORY  WRITE 5 fe:01:77 0 EOF"
		put "$up/proc/5/net/tcp" "sl local_address" "0: 0100007F:1538 0200007F:9C40 01 00000000:00000000 00:00000000 00000000 0 0 77"
		put "$up/proc/5/net/unix" "Num RefCount" "0000000000000000: 00000002 00000000 00010000 0001 01 78 /run/a.sock"
		put "$up/proc/5/maps" "1000-2000 r-xp 00002000 fe:01 77 /bin/a (deleted)"
		put "$up/path" "kubepods.slice/kubepods-pod0f9c2a1e_7b3d_4c58_9e10_a2b4c6d8e0f2.slice/crio-$(printf 'a%.0s' {1..64}).scope/a\x2d1.service"
		for file in proc/pressure/{cpu,io} sys/fs/cgroup/app/cpu.pressure; do
			put "$up/$file" "some avg10=0.50 avg60=0.00 avg300=0.00 total=$up" "full avg10=0.00 total=1"
		done
		(cd "$up" && find . -type f -printf '\f%P\n' -exec cat {} \; && printf '\fsample\n')
	done >"$1/trees"
}

seed_archive() {
	local file
	for file in "$FIXTURES"/archive-1/*; do
		cp "$file" "$1"
		unframe "$file" >"$1/plain-${file##*/}" || true
	done
	# Two records of a profile, each after its length.
	perl -e 'print pack "(C/a)*", pack("C5 C/a C2 (C/a)2 C2 C/a C3 (C/a)8", 9, 9, 1, 5, 0, "host", 1, 0, "/bin/a", "a", 1, 0, "main",
		1, 7, 7, "a", "/", "\0", "\0", "\2", "\0\20", "\1", "\1"), pack("C8 (C/a)6", 10, 10, 1, 5, 0, 0, 0, 0, "\0", "\2", "\1", "\1", "\0\0", "")' >"$1/stacks"
}

seed_sysstat() {
	local sadc
	old_sa 9 '>' 4 >"$1/nine"
	old_sa 10 '<' 8 | tee "$1/ten" | gzip >"$1/packed"
	for sadc in /usr/lib{,exec}/sysstat/sadc /usr/lib64/sa/sadc; do
		[[ ! -x $sadc ]] || { "$sadc" -S XALL "$1/sa" && "$sadc" 1 2 "$1/sa" && "$sadc" -C note "$1/sa" && break; }
	done
}

seed_perfdata() {
	local options words
	small_recording little >"$1/little"
	small_recording big >"$1/big"
	cp "$FIXTURES/recording-1/perf.data" "$1/embedded"
	# What this user or machine cannot record is left out.
	for options in "-g -z" "--call-graph dwarf,256" "--off-cpu" "-e sched:sched_process_exec"; do
		read -ra words <<<"$options"
		precord -q "${words[@]}" -o "$1/${options//[ :]/}" true 2>/dev/null || true
	done
}

exported() {
	small_recording little >small.data
	pexport --symfs root -i small.data "$@"
}

seed_pprof() {
	exported --pprof >"$1/packed"
	gzip -dc <"$1/packed" >"$1/plain"
}

seed_folded() {
	exported --folded --mark jit >"$1/small"
	cp "$FIXTURES/recording-1/folded" "$1"
}

seed_script() {
	exported --script >"$1/small"
	pexport -i "$FIXTURES/recording-1/perf.data" --time ,+5ms >"$1/toy"
}

seed_jitdump() {
	jitdump big <<<$'1 load 1000 1 JS:*f a.js:1:1\n2 move 1100 1' >"$1/big"
	jitdump little <<<$'1 lines 1000 a.js\n1 load 1000 1 JS:*f a.js:1:1\n2 lines 2000 b.c\n2 load 2000 2 g\n3 move 1100 1' >"$1/little"
}

seed_perfmap() {
	printf '%s\n' '1000 10 JS:^f /a/b.js:1:1' 'broken' '0x1010 0x10 a::b<c::d>::e(int)' >"$1/map"
	printf '%s\n' 'ffffffff81000000 T _text' $'ffffffffc0000000 t probe\t[module]' >"$1/kallsyms"
}

seed_annex() {
	unframe "$FIXTURES/recording-1/perf.data" >"$1/toy"
}

# A small program with rules for its frames; and the same with a table of Go's, of one function.
seed_elf() {
	echo 'int count; void g(void) { count++; } void _start(void) { volatile char room[99]; g(); room[0] = 1; }' |
		gcc -x c -nostdlib -static -Wl,-N,--build-id,-Ttext=0x1000 -fasynchronous-unwind-tables -Wl,--eh-frame-hdr -o "$1/plain" - 2>/dev/null
	perl -e 'print pack("V x2 C2 Q<8", 0xfffffff1, 1, 8, 1, 1, 0x1000, 72, 80, 84, 92, 100),
		pack("a8 V a8 C8 V3", "main.f", 0, "f.go", 0, 18, 16, 0, 2, 16, 0, 0, 0, 12, 16), pack("V10 x4", 0, 0, 0, 0, 1, 4, 1, 0, 0, 1)' >table
	objcopy --add-section .gopclntab=table "$1/plain" "$1/go"
}

seed_words() {
	local count=0 word
	for word in "${@:3}"; do
		printf %s "$2$word" >"$1/$count"
		count=$((count + 1))
	done
}

# It also makes the tree that FUZZ_SYSROOT is to name.
seed_events() {
	local pmu=sysroot/sys/bus/event_source/devices/cpu
	put "$pmu/type" 4
	put "$pmu/format/event" config:0-7,32-35
	put "$pmu/format/ldlat" config1:0-15
	put "$pmu/events/loads" event=0xcd,ldlat=3
	put sysroot/sys/kernel/tracing/events/sched/sched_switch/id 7
	put "${pmu%/*}/kprobe/type" 6
	put "${pmu%/*}/kprobe/format/retprobe" config:0
	put sysroot/proc/kallsyms 'ffffffff81000010 T up' 'ffffffff81000020 t twice' $'ffffffffc0000030 t twice\t[module]'
	seed_words "$1" e '{cycles:upp,instructions}:k,r3c' 'cpu/event=0x1ff,ldlat=2,name=x/u' 'cpu/loads/' 'sched:*' \
		L1-dcache-load-misses duration_time uprobe:a:b kprobe:up:k kretprobe:twice mem:0x1000/8:rw:u mem:4096:x
}

seed_times() {
	seed_words "$1" t 14:05:30 2:05pm '2026-03-01T14:05:00.5+01:00' 'yesterday 9:00' '90m ago' -2h @1772373900 1h30m 0,25 \
		1.5GiB 12.5% 0,3-5 +1s,12.5
}
