# preport and pexport beside perf, on what the installed perf records.
# shellcheck source=tests/profiles.bash
. "$BATS_TEST_DIRNAME/profiles.bash"
# shellcheck source=tests/recordings.bash
. "$BATS_TEST_DIRNAME/recordings.bash"

# capture PERF_OPTIONS... COMMAND...: into perf.data, with a cache of build ids of its own.
capture() {
	need_perf
	((EUID == 0)) || set -- --all-user --user-callchains "$@"
	perf record -q -F 2000 "$@"
}

@test "C with frame pointers, plain, compressed and piped" {
	build shares
	for options in -g "-g -z"; do
		read -ra words <<<"$options"
		capture -N -e cpu-clock "${words[@]}" ./shares
		agrees_with_perf
		between 70 "$(total_pct main)" 100
	done
	capture -e cpu-clock -g -o - ./shares | preport -i - --sort symbol --csv --columns symbol >piped
	same "$(sed -n 2p piped)" grind
}

@test "stack dumps are unwound, without frame pointers, and C++ is demangled" {
	{
		echo 'namespace work { template <int> struct Job { static int run(int, char **); }; }'
		sed 's/^int main(/template <int N> __attribute__((noinline)) int work::Job<N>::run(/' "$WORKLOADS/shares.c"
		echo 'int main(int argc, char **argv) { return work::Job<2>::run(argc, argv) + 0 * sink; }'
	} >shares.cc
	g++ -g -O1 -fomit-frame-pointer -o shares shares.cc
	capture -N -e cpu-clock --call-graph dwarf ./shares 600
	agrees_with_perf
	between 90 "$(total_pct 'work::Job<2>::run')" 100
	between 55 "$(total_pct heavy)" 90
	contains "$(pexport --folded)" ";main;work::Job<2>::run;descend;descend;descend;descend;descend;descend;light;grind "
}

@test "source lines and inlined functions come on request" {
	build shares
	capture -N -e cpu-clock -g ./shares
	[[ $(rows srcline preport --sort srcline --limit 1) =~ ^shares.c:(9|10)$ ]]
	prints churn -- rows symbol preport --inline --limit 1
	contains "$(pexport --folded --inline)" ";grind;churn "
}

@test "a stripped binary is named by its debug file: linked, or by build id under --symfs" {
	build shares
	objcopy --only-keep-debug shares shares.debug
	objcopy --strip-all --add-gnu-debuglink shares.debug shares
	capture -N -e cpu-clock ./shares
	agrees_with_perf
	prints grind -- rows symbol preport --limit 1
	id=$(readelf -n shares | sed -n 's/.*Build ID: //p')
	install -D shares.debug "root/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
	rm shares.debug
	contains "$(preport)" "in shares: it is stripped"
	install -D shares "root$PWD/shares"
	prints grind -- rows symbol preport --limit 1 --symfs root
}

@test "a rebuilt binary gives no wrong names, and perf's cache gives the right ones" {
	build shares
	capture -e cpu-clock ./shares
	rm shares
	build shares -O0
	prints grind -- rows symbol preport --limit 1
	rm -r .debug
	run -0 --separate-stderr rows dso,symbol preport --limit 1
	same "$output" "shares,[unknown]"
	contains "$stderr" "shares has another build id"
}

@test "stubs of the PLT, the vDSO and Rust's names are resolved" {
	printf '%s\n' '#include <time.h>' '#include <ctype.h>' \
		'__attribute__((noinline)) int work(int) __asm__("_ZN4shop4cart5total17h0123456789abcdefE");' \
		'int work(int n) { struct timespec t; for (int i = 0; i < 50; i++) n += toupper(i); return clock_gettime(CLOCK_MONOTONIC_COARSE, &t) + n; }' \
		'int main(void) { for (int i = 0; i < 3000000; i++) work(i); return 0; }' >names.c
	gcc -fno-builtin -o names names.c
	capture -N -e cpu-clock -- ./names
	contains "$(rows dso,symbol preport)" "names,shop::cart::total"
	lacks "$(preport)" "in [vdso]: the file is not here"

	# On some CPUs a timer never lands on a stub's one instruction.
	stub=$(objdump -d names | sed -n 's/ <toupper@plt>:$//p')
	printf '1 mmap 7 400000 10000 %s\n2 sample 7 0 1 %x\n' "$PWD/names" $((0x400000 + 16#$stub)) | recording little >perf.data
	prints names,toupper@plt -- rows dso,symbol preport
}

@test "a process in a container is named through its root, and its perf map by its own pid" {
	need_root
	need_node
	unshare -mpf true || skip "no namespaces"
	build shares
	start unshare -mpf --kill-child sh -c 'exec 0<mixed.js 4<shares && mount -t tmpfs none /tmp && cd /tmp &&
		cat <&4 >inside && chmod +x inside && { ./inside 1000000 & } && exec node --perf-basic-prof - 60'

	await pgrep -x -P "$!" node
	node=$(pgrep -P "$!")
	await grep -q ':\*fibonacci' "/proc/$node/root/tmp/perf-1.map"
	capture -N -e cpu-clock -p "$node,$(pgrep -P "$node")" -- sleep 0.5
	symbols=$(rows dso,symbol preport)
	contains "$symbols" "inside,grind"
	contains "$symbols" ":*fibonacci"
}

@test "a recording whose recorder was killed is salvaged" {
	build shares
	capture -N -e cpu-clock ./shares
	samples=$(rows samples preport --sort comm --comms shares)
	# The size of the data is written last, and the features after the data.
	read -r offset size < <(od -An -j40 -N16 -tu8 perf.data)
	truncate -s $((offset + size)) perf.data
	dd if=/dev/zero of=perf.data bs=1 seek=48 count=8 conv=notrunc status=none
	run -0 --separate-stderr rows samples preport --sort comm --comms shares
	same "$output" "$samples"
	contains "$stderr" perf.data
}

@test "tracepoints are sorted and weighed by their fields, with the kernel's names" {
	need_tracefs
	HOME=$PWD traced perf record -q -N -e syscalls:sys_enter_write,kmem:kmalloc,raw_syscalls:sys_enter -- \
		dd if=/dev/zero of=/dev/null bs=700 count=9 status=none
	prints 9,6300 -- rows samples,period preport --event sys_enter_write --weight count --sort fd
	same "$(rows period preport --weight bytes_alloc --sort comm | jq -s add)" \
		"$(perf script | grep -o 'bytes_alloc=[0-9]*' | cut -d= -f2 | jq -s add)"
	same "$(pexport | grep -o 'call_site=[^ ]*')" "$(perf script | grep -o 'call_site=[^ ]*')"
	same "$(rows field_id preport --event sys_enter --sort id | sort)" "$(perf script | grep -oP 'NR \K\d+' | sort -u)"

	agrees_with_perf
}

@test "Node.js needs no inject step, and agrees with perf after one" {
	need_node
	capture -N -e cpu-clock -k mono -g node --perf-prof mixed.js 1
	perf inject -j -i perf.data -o injected
	diff <(our_symbols -i perf.data | compiled) <(perf_symbols -i injected | compiled)
	rm jitted-*
	categories=$(rows category preport --sort category)
	for category in js wasm builtin gc native; do
		grep -qx "$category" <<<"$categories"
	done
	[[ $(rows symbol,tier preport --sort symbol,tier --focus fibonacci) =~ mixed.js:16(:19)?,turbofan ]]
	contains "$(rows srcline preport --sort srcline --focus fibonacci)" "mixed.js:17"
}

@test "a jitdump still serves without -k mono, with a warning" {
	need_node
	capture -N -e cpu-clock node --perf-prof mixed.js 0.5
	run -0 --separate-stderr rows symbol preport
	contains "$output" "fibonacci"
	contains "$stderr" "record with -k mono"
}

@test "the folder of perf record --threads has all that perf finds in it, in the order of time" {
	for options in -g "-g -z"; do
		read -ra words <<<"$options"
		rm -rf perf.data
		capture --threads "${words[@]}" -e cpu-clock sh -c 'spin 3 100; spin 2 50' || skip "this perf has no --threads"
		same "$(rows samples preport --sort comm --comms spinner)" "$(perf script -F comm | grep -c spinner)"
		same "$(pexport --csv --no-header --columns time_s | sort -gc 2>&1)" ""
		contains "$(pexport -i perf.data/data --folded)" ";spin "
	done
	truncate -s -5 "$(find perf.data -name 'data.*' -size +1 | head -1)"
	run -1 preport --strict
	contains "$output" "is damaged or cut short"
	cp perf.data/data alone
	run -1 preport -i alone
	contains "$output" "name the folder"
}
