# What the bats files share. tests/run puts the tools and the workloads on PATH.
# shellcheck disable=SC2034  # the bats files use them

bats_require_minimum_version 1.5.0

# shellcheck source=tests/trees.bash
. "${BASH_SOURCE[0]%/*}/trees.bash"

stderr='' stderr_lines=() output='' status='' # set by bats' run
PROJECT=${BASH_SOURCE[0]%/*}/..
CORPUS=${CORPUS:-$PROJECT/../shared/data}
GOLDEN=$PROJECT/tests/fixtures/archive-1
MONITORS=(cgstat cpustat diskstat linkstat loadavg pstat usar usestat vstat)
TOOLS=("${MONITORS[@]}" pannotate pcount pexport pflame precord preport schedlat sysplot sysrec waitstat)

setup() {
	export TZ=UTC LC_ALL=C USEKIT_ARCHIVE=$BATS_TEST_TMPDIR/archive SA_DIR=$BATS_TEST_TMPDIR/sysstat-files
	cd "$BATS_TEST_TMPDIR" || return
	started=()
}

teardown() {
	((${#started[@]})) || return 0
	{
		kill -KILL "${started[@]}"
		wait "${started[@]}"
	} 2>/dev/null || true
}

# Runs a command in the background until the test ends; its pid is $!.
start() {
	"$@" 3>&- &
	started+=("$!")
}

# await COMMAND...: until it succeeds, for at most 20 seconds.
await() {
	for _ in {1..1000}; do
		"$@" && return
		sleep 0.02
	done
	echo "gave up waiting for: $*"
	return 1
}

has_lines() {
	[[ -e $1 && $(wc -l <"$1") -ge $2 ]]
}

is_sanitized() {
	[[ $BUILD == */sanitized ]]
}

need_root() {
	((EUID == 0)) || skip "needs root"
}

# The libraries are named as in the Makefile.
is_built_with() {
	[[ $(echo "$BUILD"/without-*.stamp) != *-"$1"[-.]* ]]
}

need_library() {
	is_built_with "$1" || skip "this build has no $1"
}

need_corpus() {
	[[ -e $CORPUS/$1 ]] || skip "no $1 under CORPUS ($CORPUS)"
}

as_user() {
	if ((EUID == 0)); then
		setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
	else
		"$@"
	fi
}

# Lets that user reach the test's folder, and write in it.
let_user_in() {
	chmod a+rx "$BATS_RUN_TMPDIR" "${BATS_TEST_TMPDIR%/*}"
	chmod 777 "$BATS_TEST_TMPDIR"
}

on_terminal() {
	TERM=xterm SHELL=/bin/sh script -qec "$*" /dev/null </dev/null | tr -d '\r'
}

first_cpu() {
	sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status
}

# series DIR...: sets $roots to the options that read those trees.
series() {
	roots=("${@/#/--sysroot=}")
}

# record DIR...: appends those trees to the test's archive.
record() {
	sysrec "${@/#/--sysroot=}"
}

same() {
	[[ $1 == "$2" ]] && return
	printf 'got:\n%s\nexpected:\n%s\n' "$1" "$2"
	return 1
}

# prints LINE... -- COMMAND...: it succeeds and prints exactly those lines.
prints() {
	local expected=() got
	while [[ $1 != -- ]]; do
		expected+=("$1")
		shift
	done
	got=$("${@:2}")
	same "$got" "$(printf '%s\n' "${expected[@]}")"
}

# rows COLUMNS COMMAND...: the command's CSV rows for those columns.
rows() {
	"$2" --csv --no-header --columns "$1" "${@:3}"
}

contains() {
	[[ $1 == *"$2"* ]] && return
	printf 'no "%s" in:\n%s\n' "$2" "$1"
	return 1
}

lacks() {
	[[ $1 != *"$2"* ]] && return
	printf 'unwanted "%s" in:\n%s\n' "$2" "$1"
	return 1
}

# between LOW VALUE HIGH
between() {
	awk -v l="$1" -v v="$2" -v h="$3" 'BEGIN { exit !(v ~ /[0-9]/ && v + 0 >= l && v + 0 <= h) }' && return
	echo "'$2' is not between $1 and $3"
	return 1
}

# refuses STATUS TEXT COMMAND...: it fails so, says so in a line or two, and prints no result.
refuses() {
	run --separate-stderr "${@:3}"
	same "status $status: $stderr" "status $1: $stderr"
	contains "$stderr" "$2"
	same "$output" ""
	((${#stderr_lines[@]} <= 2))
}

# holds FILE FILTER: the file has JSON rows, and jq's filter is true of the array of them.
holds() {
	[[ -s $1 ]] && jq -es "$2" "$1" >/dev/null && return
	printf 'not true: %s\nof:\n' "$2"
	cat "$1"
	return 1
}

# traced COMMAND...: runs it where tracefs is mounted, and leaves the machine's mounts alone.
traced() {
	# shellcheck disable=SC2016  # for the inner shell
	unshare -m sh -c 'grep -q " tracefs " /proc/mounts || mount -t tracefs nodev /sys/kernel/tracing
		exec "$@"' - "$@"
}

need_tracefs() {
	need_root
	traced test -d /sys/kernel/tracing/events/syscalls 2>/dev/null || skip "tracefs cannot be mounted"
}
