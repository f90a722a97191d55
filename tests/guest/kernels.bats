# Every probe on the guests' kernel: it gives its figures, or the tool says why not and does without.
# shellcheck source=tests/guest/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# either VERSION NAME WITH WITHOUT: the jq filter that is true of NAME with the probe, or without it.
either() {
	local told
	told=$(<"$2.told")
	if kernel_is_from "$1"; then
		lacks "$told" "BPF"
		holds "$2" "$3"
	else
		contains "$told" "BPF"
		contains "$told" "Linux "
		holds "$2" "$4"
	fi
}

@test "each probe works, or is done without" {
	python=$(realpath /usr/bin/python3) || skip "no python3"
	cp "$PROJECT/tests/python/split.py" .
	MODULES=1 SLOW_DISK=1 CARRY="$python /usr/lib/${python##*/} $PWD/split.py" guest amd64 2 <<-EOF
		schedlat --json -o delays -- spin 3 300 2>delays.told
		waits mutex 4 >/dev/null &
		sleep 0.5
		waitstat --json -p \$! 1 1 >waits 2>waits.told
		precord -q --wall -F 50 -p \$! --duration 0.5 -o wall.data
		preport -i wall.data --json --sort comm >wall
		kill \$!
		dd if=/dev/nvme0n1 of=/dev/null bs=4k iflag=direct &
		sleep 0.5
		diskstat -y --by process --json 1 1 >disks 2>disks.told
		diskstat -y --hist --json 0.5 1 >lengths 2>lengths.told || true
		kill \$!
		nc -l -p 7000 >/dev/null </dev/zero &
		sleep 0.3
		nc 127.0.0.1 7000 </dev/zero >/dev/null &
		sleep 0.3
		pstat --network --json 1 1 >traffic 2>traffic.told
		killall nc
		precord -g -F 100 -o python.data $python -S $PWD/split.py threads 500 2>python.told
		preport -i python.data --json --limit 0 >python
		rm ./*.data
	EOF
	either 5.14 delays '(map(.wait_ms) | add > 100) and any(.max_ms > 0)' 'map(.wait_ms) | add > 100'
	either 5.15 waits 'any(.state == "lock" and .waker == "waits")' 'any(.state == "lock" and .threads > 2)'
	either 5.15 disks 'any(.command == "dd" and .read_await_ms > 1)' 'any(.command == "dd" and .read_kib_per_s > 100)'
	either 5.15 traffic 'any(.command == "nc" and .sent_kib_per_s > 0)' 'any(.command == "nc" and .sent_kib_per_s > 0)'
	either 5.17 python 'any(.symbol | test("burn"))' 'any(.symbol == "_PyEval_EvalFrameDefault")'
	holds lengths 'length > 0'
	holds wall 'any(.comm == "waits" and .period > 1e9)'
}
