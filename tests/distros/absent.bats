# A build without some library loses only what needs it, and says so. Each test skips where the
# build has that library.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/../helpers.bash"

need_absent() {
	! is_built_with "$1" || skip "this build has $1"
}

@test "without libproc2, pstat and vstat refuse only what it gives" {
	need_absent proc2
	refuses 1 "this build has no libproc2" vstat -m
	refuses 1 "this build has no libproc2" pstat --columns +wchan
	same "$(rows command pstat -p $$)" "$(</proc/$$/comm)"
}

@test "without libbpf, the tools fall back on /proc, and what needs a probe is refused" {
	need_absent bpf
	need_root
	start sleep 60
	run -0 --separate-stderr rows state,call waitstat -p $! 0.2 1
	same "$output" sleep,clock_nanosleep
	contains "$stderr" "this build has no libbpf"
	refuses 1 "this build has no libbpf" waitstat --backend bpf
	refuses 1 "this build has no libbpf" schedlat --backend bpf 0.1 1
	refuses 1 "this build has no libbpf" diskstat --hist 0.1 1
	precord -g spin 1 200
	contains "$(pexport --folded)" ";spin "
}
