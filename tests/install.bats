# The manual, the completions and the installation.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "completions and lists of fields match the tools' own tables" {
	cp -r "$PROJECT/man" .
	"$PROJECT/tests/generate" "$BUILD" .
	diff -r man "$PROJECT/man"
	diff -r completions "$PROJECT/completions"
}

@test "every option is in its tool's man page or in usekit(7)" {
	for tool in "${TOOLS[@]}"; do
		manual=$(grep -h -A1 '^\.T[PQ]' "$PROJECT/man/$tool.1" "$PROJECT/man/usekit.7" | sed 's/\\-/-/g')
		for flag in $("$tool" --list-options | awk -F'\t' '$1 { print "-" $1 } $2 { print "--" $2 }'); do
			grep -qE -- "(^|[ \"B])$flag([ \"\\,=]|\$)" <<<"$manual" || same "$tool $flag" documented
		done
	done
}

@test "each shell completes options and their values" {
	for tool in "${TOOLS[@]}"; do
		bash -n "$PROJECT/completions/bash/$tool"
		zsh -n "$PROJECT/completions/zsh/_$tool"
		contains "$(HOME=$PWD fish -c "source $PROJECT/completions/fish/$tool.fish; complete -C '$tool --list-c'")" \
			--list-columns
	done
	# shellcheck source=/dev/null
	. "$PROJECT/completions/bash/cpustat"
	_usekit_cpustat cpustat --sys -u
	same "${COMPREPLY[*]}" --sysroot
	_usekit_cpustat cpustat cpu,mh --columns
	same "${COMPREPLY[*]}" cpu,mhz
}

@test "install and uninstall honour PREFIX and DESTDIR" {
	in_project() { MAKEFLAGS='' make -s -C "$PROJECT" -o all BUILD="$BUILD" DESTDIR="$PWD/a root" PREFIX=/opt/kit "$@"; }
	in_project install
	for tool in "${TOOLS[@]}"; do
		"a root/opt/kit/bin/$tool" --version
		ls "a root"/opt/kit/share/{man/man1/"$tool".1,bash-completion/completions/"$tool",zsh/site-functions/_"$tool"}
	done
	contains "$(<"a root/opt/kit/share/usekit/sysrec.cron")" "* root /opt/kit/bin/sysrec "
	contains "$(<"a root/opt/kit/lib/systemd/system/sysrec.service")" "ExecStart=/opt/kit/bin/sysrec "
	same "$(ls "a root")" opt
	in_project uninstall
	same "$(find "a root" -type f)" ""
}

@test "make names a missing package, and a tool needs only its own" {
	without_libproc2() { MAKEFLAGS='' make -n -C "$PROJECT" BUILD="$PWD/out" proc2.header=absent.h "$@"; }
	run -2 without_libproc2
	contains "$output" "missing packages: libproc2-dev"
	run -0 without_libproc2 cpustat
	lacks "$output" describe.c
}
