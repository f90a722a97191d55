# The package, in a Debian that has nothing else. It is the release that this machine has.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/../helpers.bash"

FIRST_RELEASE=a3bdb8c

inside() {
	"$PROJECT/tests/distros/enter" "$BUILD" "$release" "$@"
}

@test "it upgrades 0.1.0 with its archive intact, and is removed with its timer and its service" {
	need_root
	release=$(cut -d. -f1 /etc/debian_version)
	root=$BUILD/distros/$release old=$BUILD/first-release
	if [[ ! -e $old/Makefile ]]; then
		git -C "$PROJECT" cat-file -e "$FIRST_RELEASE" || skip "needs the project's history"
		mkdir -p "$old" && git -C "$PROJECT" archive "$FIRST_RELEASE" | tar -x -C "$old"
	fi
	MAKEFLAGS='' make -s -C "$old" -j"$(nproc)" BUILD=build CFLAGS='-O0 -U_FORTIFY_SOURCE' deb
	new=$(MAKEFLAGS='' make -s -C "$PROJECT" -o all BUILD="$BUILD" deb)
	inside sh -c 'dpkg --purge usekit; rm -rf /var/log/usekit; apt-get update'
	cp "$old"/build/usekit_0.1.0_*.deb "$root/old.deb"
	cp "$new" "$root/new.deb"

	inside apt-get install -y --no-install-recommends /old.deb systemd
	inside sh -c 'systemctl enable sysrec.timer && sysrec 0.1 3 && sysrec --note before && cpustat --from -1h --csv' >before
	has_lines before 3
	inside apt-get install -y --no-install-recommends /new.deb
	contains "$(inside sysrec --version)" 0.2.
	same "$(inside systemctl is-enabled sysrec.timer)" enabled
	inside cpustat --from -1h --csv | diff before -
	inside sh -c 'sysrec --verify && sysrec && sysrec --verify && usestat --incidents' >incidents
	contains "$(<incidents)" before
	same "$(inside dpkg --verify usekit)" ""

	# The manual's own way to the cron job.
	mkdir -p "$root/etc/cron.d"
	inside sh -c "$(zcat "$root/usr/share/man/man1/sysrec.1.gz" | sed -n 's/\\-/-/; /^ln -s/p')"
	inside test -e /etc/cron.d/sysrec
	inside systemctl enable sysrec-flight.service
	inside apt-get remove -y usekit
	same "$(find "$root"/{etc,usr} \( -name 'sysrec*' -o -name usekit \))" ""
	contains "$(ls "$root/var/log/usekit")" .system.usekit
}
