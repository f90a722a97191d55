# Input that is hostile, too large, or planted by another user.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"
# shellcheck source=tests/fuzz/seeds.bash
. "$BATS_TEST_DIRNAME/fuzz/seeds.bash"

@test "every parser takes the fuzzers' seeds, and all that once broke it" {
	export FUZZ_SYSROOT=$PWD/sysroot
	echo leak:libtraceevent >leaks
	shopt -s nullglob
	for parser in "${!TARGET_OF[@]}"; do
		mkdir "$parser"
		"seed_$parser" "$PWD/$parser"
		inputs=("$parser"/* "$BATS_TEST_DIRNAME/fuzz/found/$parser"/*)
		LSAN_OPTIONS=suppressions=leaks timeout 60 "$BUILD/fuzz/${TARGET_OF[$parser]}" "${inputs[@]}" >replayed
		between 1 "$(wc -l <replayed)" "${#inputs[@]}"
	done
}

# The sanitizer needs terabytes of address space.
confined() {
	is_sanitized || ulimit -v 700000
	timeout 20 "$@"
}

# zstd_run BYTE BLOCKS [SIZE]: a frame that holds so many times 128 KiB of that byte, and may state a size.
zstd_run() {
	perl -e 'my ($byte, $blocks, $size) = @ARGV;
		print pack("V", 0xfd2fb528), $size ? pack("C C Q<", 0xc0, 0x38, $size) : pack("C C", 0, 0x38),
			map { substr(pack("V", 131072 << 3 | 2 | ($_ == $blocks)), 0, 3) . chr $byte } 1 .. $blocks' "$@"
}

@test "decompression bombs are refused quickly, in little memory" {
	{ printf '\x0a\x00' && head -c 400M /dev/zero; } | gzip -1 >bomb.pb.gz
	refuses 1 "256 MiB" confined preport -i bomb.pb.gz

	{ small_recording little && zstd_run 8 16000 | perl -0777 -pe 'print pack "V v v", 81, 0, 8 + length'; } >bomb.data
	run -0 --separate-stderr confined preport -i bomb.data
	contains "$stderr" "it is damaged or cut short"

	for size in "" $((2 << 30)) $((1 << 20)); do
		zstd_run 1 16000 "$size" | perl -0777 -pe '$_ .= pack("Q<", length) . "USEKITA1"' | cat "$FIXTURES/recording-1/perf.data" - >annex.data
		run -0 --separate-stderr confined preport -i annex.data
		contains "$stderr" "embedded symbols are damaged or too large"
	done
}

@test "depths, lengths and counts past the limits are refused quickly" {
	perl -e 'print "f;" x 70000, "f 1\n"' >deep
	perl -e 'print "f" x (17 << 20), " 1\n"' >long
	for tool in preport pexport pflame pannotate; do
		refuses 1 "more than 65536 frames" confined "$tool" -i deep
		refuses 1 "longer than 16 MiB" confined "$tool" -i long
	done
	refuses 1 "cannot read" confined preport -i /dev/zero
	refuses 1 "no perf.data" confined schedlat -i /dev/zero
	refuses 1 "not a plain file" confined cpustat --archive /dev/zero
	perl -e 'print "PERFILE2", pack "Q<*", 104, 144, 104, 1 << 60, 104, 1 << 60, (0) x 6' >header.data
	refuses 1 "header is damaged" confined preport -i header.data
	refuses 125 "more than 4096 events" confined pcount -e "$(perl -e 'print join ",", ("cs") x 5000')" true
	refuses 125 "from one page to 1G" confined precord -m 1T true
	refuses 2 "99999999999" confined cpustat -P 0-99999999999
	refuses 2 "--max-threads" confined schedlat --max-threads 99999999999
	tree huge 1
	ln -sf /dev/zero huge/proc/stat
	refuses 1 "proc/stat" confined cpustat --sysroot huge
}

@test "a stack as deep as the limit is no trouble" {
	perl -e 'print join(";", map { "f$_" } 1 .. 65536), " 1\n"' >deep
	for view in "preport --top-down --csv" "preport --bottom-up --csv" "pflame --csv" "pflame --reverse"; do
		read -ra words <<<"$view"
		between 65536 "$(confined "${words[@]}" -i deep | wc -l)" 140000
	done
	same "$(confined pexport --folded -i deep)" "$(<deep)"
}

# plant PATH [TARGET]: another user's file, or link, in a folder that anyone may write.
plant() {
	mkdir -p -m 1777 shared
	if (($# > 1)); then ln -s "$2" "$1"; else echo planted >"$1"; fi
	chown -h 65534 "$1"
}

@test "root writes through no planted link, and to no planted file" {
	need_root
	echo precious >victim
	mkdir vault
	plant shared/link.svg ../victim
	plant shared/file.svg
	plant shared/folder ../vault
	for path in shared/link.svg shared/file.svg shared/folder/new.svg; do
		refuses 125 "another user may have planted" pcount -o "$path" true
		refuses 125 "another user may have planted" schedlat -o "$path" -- true
		refuses 1 "another user may have planted" pflame -o "$path" <<<'main 1'
		refuses 1 "another user may have planted" pexport -i - -o "$path" <<<'main 1'
		refuses 1 "another user may have planted" sysplot --archive "$GOLDEN" -o "$path"
	done
	refuses 125 "another user may have planted" precord -o shared/folder/perf.data true
	refuses 125 "another user may have planted" precord -o shared/link.svg true
	refuses 1 "another user may have planted" sysrec --archive shared/folder
	same "$(cat victim shared/file.svg && ls -A vault)" $'precious\nplanted'
	pflame -o shared/own.svg <<<'main 1'
	pflame -o shared/own.svg <<<'main 2'
}

@test "root reads no planted recording or perf map unless it names the file" {
	need_root
	plant shared/perf.data
	small_recording little >shared/perf.data
	cp root/tmp/perf-7.map shared/
	chown 65534 shared/perf-7.map
	(cd shared && refuses 1 "name it with -i" preport && preport -i perf.data >/dev/null)
	# shellcheck disable=SC2016  # for the inner shell
	with_tmp() { unshare -mpf --mount-proc sh -c 'exec <shared/perf.data 4<"$0" && mount --bind shared /tmp && /proc/self/fd/4 -i -' "$(command -v preport)"; }
	unshare -mpf true || skip "no namespaces"
	contains "$(with_tmp)" "another user's, in a shared folder"
	chown 0 shared/perf-7.map
	contains "$(with_tmp)" " parse"
}

@test "in an archive folder, another user's files are neither read nor written" {
	need_root
	ramp 10 20 30 40
	record 10 20
	chown 65534 archive/*.tasks.usekit
	refuses 1 "it belongs to another user" record 30 40
	run --separate-stderr pstat --archive archive
	contains "$stderr" "is left out: it is another user's file"
	lacks "$output" job
	chown 65534 archive
	contains "$(pstat --archive archive)" job
}
