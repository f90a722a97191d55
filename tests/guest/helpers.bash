# What the guests' tests share.
# shellcheck source=tests/profiles.bash
. "${BASH_SOURCE[0]%/*}/../profiles.bash"

# guest amd64|arm64 [CPUS] <SCRIPT: runs the script in a guest. Each file that it leaves in its
# working folder is then in ours.
guest() {
	"$PROJECT/tests/guest/boot" "$BUILD" "$@"
}

# kernel_is_from VERSION: whether the guests' kernel is that one, such as 5.15, or a later.
kernel_is_from() {
	printf '%s\n' "$1" "$(<"$BUILD/guest/amd64${KERNEL_OF:+-$KERNEL_OF}/version")" | sort -CV
}

# kernels.bats tests what happens on one that is older.
need_kernel() {
	kernel_is_from "$1" || skip "needs Linux $1"
}
