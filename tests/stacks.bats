# precord -g on native code as it is shipped: whole stacks, and names for stripped functions.
# shellcheck source=tests/profiles.bash
. "$BATS_TEST_DIRNAME/profiles.bash"

START='^split;_start;__libc_start_main[^;]*;([^;]+;)?main;'

# name_of FUNCTION: what it is called once ./split is stripped.
name_of() {
	nm split.full | sed -En "s/^0*([0-9a-f]+) t $1(\..*)?$/split\\\\+0x\\1/p"
}

@test "without frame pointers, the split and the path are exact: in a thread, a handler and the vDSO" {
	need_sampling
	build_as_shipped split
	sample ./split 400
	between 98 "$whole" 100
	splits "${START}both[^;]*;" "heavy;" "light;" "burn;"
	sample ./split 400 thread
	between 98 "$whole" 100
	splits "^split;[^;[]+;[^;]+;both[^;]*;" "heavy;" "light;" "burn;"
	sample ./split 400 signal
	between 97 "$whole" 100
	splits "${START}interrupted;[^;]+;handler;both[^;]*;" "heavy;" "light;" "burn;"
	sample ./split 400 clock
	between 98 "$whole" 100
	splits "${START}both[^;]*;" "heavy;" "light;" "burn;"
	between 20 "$(share_of 'burn;[^;]*clock_gettime[^;]*;[^;]*(vdso|clock_gettime)')" 100
}

@test "each function of a stripped binary is a row, which travels with --embed" {
	need_sampling
	build_as_shipped split.full
	strip -o split split.full
	sample ./split 100
	contains "$(preport)" "in split: it is stripped"
	sample --embed ./split 400
	splits "$(name_of both);" "$(name_of heavy);" "$(name_of light);" "$(name_of burn);"
	pannotate --json >code
	holds code "(.[0].symbol | test(\"^$(name_of burn | sed 's/\\/\\\\/')$\")) and any(.loop_depth > 0)"
	stacks >before
	rm split
	stacks | diff before -
}

@test "the file has plain call chains and no stack memory, and perf reads it" {
	need_perf
	build_as_shipped split
	SECRET=kept-on-the-stack sample ./split 300
	run ! grep -qa kept-on-the-stack perf.data
	lacks "$(perf evlist -v)" STACK_USER
	agrees_with_perf
	between 72 "$(perf report --stdio -q -g none --sort sym 2>/dev/null | awk '$4 == "heavy" { print $1 + 0 }')" 78
}

@test "a stack that ends early stands under [truncated], and the summary counts it" {
	need_sampling
	build_as_shipped split
	sample ./split 300 deep 300
	between 0 "$whole" 5
	contains "$(<told)" "deeper than what a sample copies"
	splits '^split;\[truncated\];deep;both[^;]*;' "heavy;" "light;" "burn;"
	contains "$(preport)" "the rest stands under [truncated]"
	build_as_shipped split -g0 -fno-asynchronous-unwind-tables
	sample ./split 300
	between 0 "$whole" 5
	contains "$(<told)" "most in $PWD/split, which has neither"
	precord --call-graph fp --json ./split 10 2>summary
	holds summary '.[0].whole_pct == null'
}

@test "with BPF, a stack that is deeper than a sample's own copy is whole too" {
	need_probe
	build_as_shipped split
	for kib in 62 70 240; do
		sample ./split 200 deep $kib
		between 97 "$whole" 100
		splits "${START}deep;both[^;]*;" "heavy;" "light;" "burn;"
	done
}

@test "an ordinary user gets whole stacks, in whatever room may be locked" {
	need_root
	(($(</proc/sys/kernel/perf_event_paranoid) <= 2)) || skip "users may sample nothing here"
	build_as_shipped split
	let_user_in
	for kib in 8192 0; do
		as_user bash -c "ulimit -l $kib; precord -g --json -o user.data ./split 400" 2>summary
		holds summary '.[0] | .whole_pct >= 98 and .lost <= .samples / 100'
		cp user.data perf.data
		splits "${START}both[^;]*;" "heavy;" "light;" "burn;"
	done
}

@test "processes that live five milliseconds, and that call exec, have whole stacks" {
	need_sampling
	build_as_shipped split
	# shellcheck disable=SC2016  # for the inner shell
	sample sh -c 'for i in $(seq 100); do env ./split 5; done'
	between 95 "$whole" 100
	between 98 "$(share_of "${START}both[^;]*;(heavy|light);burn;" "burn;")" 100
}

@test "a container's binary, and one that is replaced meanwhile, keep their names" {
	need_root
	need_sampling
	build_as_shipped built
	mkdir private
	sample unshare -mpf sh -c 'mount -t tmpfs none private && cp built private/split && private/split 400'
	contains "$(<told)" "embedding the names"
	splits "${START}both[^;]*;" "heavy;" "light;" "burn;"
	cp built split
	sample sh -c './split 400; rm split; cp /bin/true split'
	splits "${START}both[^;]*;" "heavy;" "light;" "burn;"
}

@test "a binary that is rebuilt afterwards gives no wrong names, with or without a build id" {
	need_sampling
	build_as_shipped split
	sample ./split 200
	build_as_shipped split -O0
	contains "$(preport 2>&1)" "$PWD/split has another build id"
	lacks "$(stacks 2>&1)" ";burn"
	build_as_shipped split -Wl,--build-id=none
	sample ./split 400
	contains "$(preport --sort srcline)" "split.c:"
	build_as_shipped split -O0 -Wl,--build-id=none
	splits "${START}both[^;]*;" "heavy;" "light;" "burn;"
}

@test "damaged unwinding tables, and a file that shrinks, stop no recording" {
	need_sampling
	build_as_shipped good
	read -r start bytes < <(readelf -SW good | sed -En 's/.* \.eh_frame_hdr +\S+ +\S+ +(\S+) .*/\1/p; s/.* \.eh_frame +\S+ +\S+ +\S+ +(\S+) .*/\1/p' | xargs)
	for seed in {1..12}; do
		perl -0777 -pe "srand $seed; for my \$n (1..20) { substr(\$_, 0x$start + rand 0x$bytes, 1) = chr rand 256 }
			substr(\$_, -rand 2000, 1) = chr rand 256" good >./split
		chmod +x split
		sample ./split 30
		between 90 "$(preport --json --sort dso --no-children | jq -s 'map(.self_pct) | add | round')" 100
	done
	cp good split
	precord -g -F 200 sh -c './split 150; : >split; sleep 0.2' 2>told
	contains "$(<told)" "samples of"
}

@test "Debian's own compilers and xz have whole stacks, in under 400 bytes a sample" {
	need_probe
	seq 200000 >numbers
	for command in "/usr/bin/clang++ -O2 -c $WORKLOADS/containers.cpp" "/usr/bin/g++ -O2 -c $WORKLOADS/containers.cpp" "xz -k numbers"; do
		read -ra words <<<"$command"
		precord -g --json "${words[@]}" 2>summary
		holds summary '.[0] | .whole_pct >= 98 and .size_bytes < 400 * .samples'
	done
}

@test "deep stacks are compressed from some point on, which perf reads and a level of 0 prevents" {
	need_perf
	echo 'static void dive(int n) { if (n) dive(n - 1); else for (volatile long i = 0; ; i++); } int main(void) { dive(100); }' >deep.c
	gcc -o deep deep.c
	precord -g --json --duration 1 ./deep 2>summary
	contains "$(preport --info)" COMPRESSED
	agrees_with_perf
	precord -g -q --compression-level 0 --duration 0.4 ./deep
	lacks "$(preport --info)" COMPRESSED
}

@test "PostgreSQL has whole stacks" {
	need_root
	need_sampling
	bin=$(find /usr/lib/postgresql -name initdb -printf '%h\n' 2>/dev/null | tail -1)
	[[ $bin ]] || skip "no PostgreSQL"
	let_user_in
	as_user "$bin/initdb" -N -D data >/dev/null
	echo 'select count(distinct md5(n::text)) from generate_series(1, 400000) n' >query
	sample setpriv --reuid 65534 --regid 65534 --clear-groups "$bin/postgres" --single -D data postgres <query
	between 98 "$whole" 100
	between 50 "$(share_of '^postgres;_start;.*;PostgresMain;.*;PortalRun;')" 100
}

@test "names come from MiniDebugInfo" {
	need_sampling
	build_as_shipped split.full
	objcopy --only-keep-debug split.full mini && objcopy -g mini && xz mini
	objcopy -S --add-section .gnu_debugdata=mini.xz split.full split
	sample ./split 400
	splits "${START}both[^;]*;" "heavy;" "light;" "burn;"
}

# On a port that is free.
serve_symbols() {
	port=$(perl -MIO::Socket::INET -e 'print IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1)->sockport')
	start debuginfod -p "$port" -d :memory: -F served 2>/dev/null
	export DEBUGINFOD_URLS=http://127.0.0.1:$port DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy=127.0.0.1
	await curl -sfo /dev/null "$DEBUGINFOD_URLS/buildid/$(readelf -n served/split | sed -n 's/.*Build ID: //p')/debuginfo"
}

@test "names, lines and lost binaries come from debuginfod, unless it is turned off" {
	need_sampling
	command -v debuginfod >/dev/null || skip "no debuginfod"
	mkdir served
	build_as_shipped served/split
	strip -o split served/split
	sample ./split 400
	serve_symbols
	lacks "$(stacks --no-debuginfod)" ";burn"
	[[ ! -e cache ]]
	splits "${START}both[^;]*;" "heavy;" "light;" "burn;"
	contains "$(pannotate --source)" "sink++"
	rm split
	splits "${START}both[^;]*;" "heavy;" "light;" "burn;"
}

@test "a debuginfod server that hangs or is absent costs a notice and a bounded time" {
	need_sampling
	build_as_shipped split -s
	sample ./split 100
	# shellcheck disable=SC2016  # for perl
	start perl -MIO::Socket::INET -e '$| = 1; $s = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 9);
		print $s->sockport, "\n"; sleep 60' >port
	await has_lines port 1
	DEBUGINFOD_URLS=http://127.0.0.1:$(<port)
	export DEBUGINFOD_URLS DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy=127.0.0.1
	output=$(on_terminal timeout 20 preport --debuginfod-timeout 1.5)
	contains "$output" "fetching the symbols of"
	contains "$output" "gave up fetching symbols after 1.5 s"
	contains "$output" "split+0x"
	rm -r cache
	# Debian 11's libdebuginfod has no limit of its own. A later one leaks a buffer when it is reached.
	if grep -qs DEBUGINFOD_MAXTIME /usr/lib*/libdebuginfod.so.1 /usr/lib/*/libdebuginfod.so.1; then
		ASAN_OPTIONS=detect_leaks=0 DEBUGINFOD_MAXTIME=1 timeout 20 preport --debuginfod-timeout 60 >/dev/null
		rm -r cache
	fi
	teardown
	run -0 --separate-stderr preport
	contains "$stderr" "cannot fetch the symbols of"
	same "${#stderr_lines[@]}" 1
}
