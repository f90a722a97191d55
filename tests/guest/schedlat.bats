# The BPF program on Debian's own kernel.
# shellcheck source=tests/guest/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "schedlat agrees with schedstat on a stock kernel, and follows cgroups" {
	need_kernel 5.14
	guest amd64 2 <<-'EOF'
		schedlat --backend bpf --json -o ours -- restless 6 100 >kernel
		cd /sys/fs/cgroup
		echo +cpu >cgroup.subtree_control
		mkdir -p slow/job other
		echo 20000 100000 >slow/cpu.max
		cd /work
		for group in slow/job other; do
			sh -c "echo \$\$ >/sys/fs/cgroup/$group/cgroup.procs; exec spin 1 600000" &
		done
		schedlat --by cgroup --json -o short -- sh -c 'cd /sys/fs/cgroup; for job in a b; do
			mkdir $job; sh -c "echo \$\$ >$job/cgroup.procs; exec spin 1 300"; rmdir $job; done'
		for backend in bpf proc; do
			schedlat --backend $backend --cgroup slow --by cgroup --json 2 1 >$backend
		done
	EOF
	has_lines kernel 6
	while read -r tid _ wait turns; do
		holds ours "map(select(.tid == $tid))[0] | .switches - $turns >= 0 and .switches - $turns < 12
			and (.wait_ms * 1e6 - $wait | fabs) < 0.02 * $wait + .max_ms * 1e6 * (.switches - $turns)"
	done <kernel
	for backend in bpf proc; do
		holds "$backend" 'length == 1 and (.[0] | .cgroup == "/slow/job" and (.wait_ms / .runtime_ms - 4 | fabs) < 1.2)'
	done
	holds bpf '.[0].max_ms > 70'
	holds short 'map(.cgroup) | sort == ["/", "/a", "/b"]'
}
