# The manual, the completions and the installation.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

in_project() {
	MAKEFLAGS='' make -s -C "$PROJECT" -o all BUILD="$BUILD" "$@"
}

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

@test "install and uninstall honour PREFIX and DESTDIR, and write nothing in the build" {
	mkdir built && cp -r "$BUILD/bin" built
	BUILD=$PWD/built in_project install DESTDIR="$PWD/a root" PREFIX=/opt/kit
	same "$(ls built)" bin
	run -1 grep -r @BINDIR@ "a root"
	for tool in "${TOOLS[@]}"; do
		"a root/opt/kit/bin/$tool" --version
		ls "a root"/opt/kit/share/{man/man1/"$tool".1,bash-completion/completions/"$tool",zsh/site-functions/_"$tool"}
	done
	contains "$(<"a root/opt/kit/share/usekit/sysrec.cron")" "* root /opt/kit/bin/sysrec "
	contains "$(<"a root/opt/kit/lib/systemd/system/sysrec.service")" "ExecStart=/opt/kit/bin/sysrec "
	same "$(ls "a root")" opt
	in_project uninstall DESTDIR="$PWD/a root" PREFIX=/opt/kit
	same "$(find "a root" -type f)" ""
}

@test "without a library, make builds what it can, and names the package that the rest needs" {
	dry() { MAKEFLAGS='' make -n -C "$PROJECT" BUILD="$PWD/out" "$@"; }
	run -0 dry proc2.header=absent.h capstone.header=absent.h 'bpf.check=LIBBPF_MAJOR_VERSION > 99'
	for part in "pannotate is left out: it needs libcapstone-dev" "Built without libproc2-dev" /bin/pstat /bin/vstat \
		absent/proc2.c absent/bpf.c; do
		contains "$output" "$part"
	done
	lacks "$output" describe.c
	lacks "$output" /bin/pannotate
	run -2 dry capstone.header=absent.h pannotate
	contains "$output" "missing packages: libcapstone-dev"
}

@test "every program is hardened, and a packager's flags reach the compiler and the linker" {
	for tool in "${TOOLS[@]}"; do
		about=$(readelf -Wdl --dyn-syms "$BUILD/bin/$tool")
		for mark in 'Flags: NOW PIE' GNU_RELRO __stack_chk_fail printf_chk; do
			contains "$about" "$mark"
		done
		[[ $(grep GNU_STACK <<<"$about") == *' RW '* ]]
	done
	commands=$(MAKEFLAGS='' CFLAGS=-DOF_C CPPFLAGS=-D_FORTIFY_SOURCE=3 LDFLAGS=-Lof/ld make -n -C "$PROJECT" BUILD="$PWD/out" loadavg)
	contains "$(grep 'cmd/loadavg/main.c$' <<<"$commands")" "-D_FORTIFY_SOURCE=3 -DOF_C"
	lacks "$commands" _FORTIFY_SOURCE=2
	[[ $(grep -- '-o [^ ]*/bin/loadavg' <<<"$commands") == *-pie*relro*-Lof/ld* ]]
}

@test "the tarball builds a tool that works when the sources have gone" {
	MAKEFLAGS='' make -s -C "$PROJECT" BUILD="$PWD/out" dist
	tar -xf out/usekit-*.tar.gz
	if git -C "$PROJECT" ls-files >tracked 2>/dev/null; then
		same "$(cd usekit-* && xargs ls <../tracked 2>&1 >/dev/null)" ""
	fi
	MAKEFLAGS='' make -s -C usekit-* -j"$(nproc)" BUILD=build CFLAGS='-O0 -U_FORTIFY_SOURCE' pflame
	mv usekit-*/build/bin/pflame .
	rm -r usekit-*
	contains "$(./pflame --html <<<'main 1')" "class FlameView"
}

@test "the package has every tool and its libraries, and lintian finds no error" {
	command -v lintian >/dev/null || skip "no lintian"
	package=$(in_project deb)
	dpkg -x "$package" root
	depends=$(dpkg -f "$package" Depends)
	for tool in "${TOOLS[@]}"; do
		"root/usr/bin/$tool" --version
		ls "root/usr/share/man/man1/$tool.1.gz"
	done
	for library in libbpf libcapstone libdw libproc2 libtraceevent libpfm4; do
		contains "$depends" "$library"
	done
	# The one path that Debian's cpustat could share.
	[[ -e root/usr/share/bash-completion/completions/cpustat.bash && ! -e root/usr/share/bash-completion/completions/cpustat ]]
	lintian --allow-root --fail-on error "$package"
}

@test "a library folder includes only folders above it in the map, and no command another" {
	cd "$PROJECT/libcommon"
	allowed=none
	while read -r folder; do
		allowed+="|$folder"
		same "$(grep -rE '^#include "[a-z]+/' "$folder" | grep -vE "\"($allowed)/")" ""
	done < <(sed -n 's/^| .\([a-z]*\)\/. .*/\1/p' README.md)
	same "$(tr '|' '\n' <<<"${allowed#none|}" | sort)" "$(find . -mindepth 1 -maxdepth 1 -type d -printf '%P\n' | sort)"
	same "$(grep -rE '^#include "(\.\.|cmd)/' ../cmd)" ""
}

# A module is a source file and the header of its name. A header without one belongs to its folder.
@test "no modules of the library include each other in a circle" {
	cd "$PROJECT/libcommon"
	grep -r --include='*.[ch]' -o '^#include "[a-z_/]*' -- * | sed 's/\.[ch]:#include "/ /' |
		while read -r from to; do
			[[ ! -e $to.c ]] || echo "$from $to"
		done >"$BATS_TEST_TMPDIR/includes"
	has_lines "$BATS_TEST_TMPDIR/includes" 100
	tsort "$BATS_TEST_TMPDIR/includes" >/dev/null
}
