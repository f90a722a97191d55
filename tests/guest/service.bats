# The recorder's units, under a real systemd.
# shellcheck source=tests/guest/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "the service records code and waits, and the timer's run adds nothing while it does" {
	mkdir units
	for unit in sysrec-flight.service sysrec.service sysrec.timer; do
		sed 's|@BINDIR@|/bin|; s|4G 10$|4G 2|' "$PROJECT/cmd/sysrec/$unit" >"units/$unit"
	done
	SYSTEMD=$PWD/units guest amd64 2 <<-'EOF'
		samples() { sysrec --info --csv --no-header --columns file,samples | sed -n "s/.*$1.usekit,//p"; }
		systemctl start sysrec.service
		samples system >alone
		systemctl enable --now sysrec-flight.service sysrec.timer
		spin 1 60000 &
		until [ "$(samples profile)" -ge 3 ] && [ "$(samples waits)" -ge 3 ]; do sleep 1; done 2>/dev/null
		for _ in 1 2 3; do systemctl start sysrec.service; done
		grep CapPrm /proc/$(pidof precord)/status >capabilities
		systemctl stop sysrec-flight.service
		systemctl show -p Result sysrec-flight.service >result
		cpustat --from -1h --json >cpus
		preport --from -1h --json --sort comm,cgroup,symbol >profile
		waitstat --from -1h --summary --idle --json >waits
		samples system >before
		systemctl start sysrec.service
		samples system >after
	EOF
	same "$(<alone) $(<result)" "1 Result=success"
	holds cpus '.[1:] | length >= 2 and all(.interval_s > 1.2)'
	holds profile 'any(.comm == "spinner" and .cgroup == "/system.slice/job.service" and .self_pct > 10)'
	holds waits 'any(.command == "systemd" and .state == "poll")'
	! kernel_is_from 5.15 || holds waits 'any(.waits > 0)'
	(($(<after) > $(<before)))
	(((16#$(cut -f2 capabilities) & 1 << 21) == 0))
}
