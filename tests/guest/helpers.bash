# What the guests' tests share.
# shellcheck source=tests/profiles.bash
. "${BASH_SOURCE[0]%/*}/../profiles.bash"

# guest amd64|arm64 [CPUS] <SCRIPT: runs the script in a guest. Each file that it leaves in its
# working folder is then in ours.
guest() {
	"$PROJECT/tests/guest/boot" "$BUILD" "$@"
}
