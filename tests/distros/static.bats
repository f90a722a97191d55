# `make static`, in a root that has nothing but the programs and the kernel's file systems.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/../helpers.bash"

# alone COMMAND...
alone() {
	need_root
	mkdir -p root/{proc,sys,dev}
	[[ -e root/bin ]] || cp -r "$BUILD/static/bin" root
	# shellcheck disable=SC2016  # for the inner shell
	unshare --mount sh -ec 'for each in proc sys dev; do mount --rbind /$each root/$each; done
		exec env -i PATH=/bin "$(command -v chroot)" root "$@"' - "$@"
}

@test "every tool is static, and starts" {
	for tool in "${TOOLS[@]}"; do
		lacks "$(readelf -ld "$BUILD/static/bin/$tool")" NEEDED
		contains "$(alone "$tool" --version)" "$tool (usekit)"
	done
}

@test "the monitors sample, and replay what sysrec stored" {
	alone sysrec --archive /history 0.1 3
	for tool in cgstat cpustat diskstat linkstat loadavg "pstat -p ALL" usar usestat vstat; do
		read -ra words <<<"$tool"
		alone "${words[@]}" --csv 0.1 1 >live
		alone "${words[@]}" --csv --archive /history >replayed
		has_lines live 2
		has_lines replayed 2
	done
	contains "$(alone usestat --incidents --archive /history)" " from "
}

@test "pcount counts, and precord and waitstat find what ran and what waited" {
	alone pcount --json -o /counts -e task-clock,page-faults loadavg
	holds root/counts 'length == 2 and all(.count > 0)'
	cp "$BUILD/static/bin/cpustat" root/job
	alone precord -q -g -o /perf.data /job 0.01 30 >/dev/null
	contains "$(alone preport -i /perf.data --sort comm)" job
	contains "$(alone waitstat --idle -- /job 0.1 1 2>&1)" ppoll
}

@test "users are named from /etc/passwd alone, and what is left out is refused by name" {
	mkdir -p root/etc
	echo 'chief:x:0:0::/:' >root/etc/passwd
	echo 'passwd: sss systemd' >root/etc/nsswitch.conf
	same "$(alone pstat -p 1 --csv --no-header --columns user)" chief
	refuses 1 "this build has no libproc2" alone vstat -m
}
