# Whole stacks of Go, Rust, Node.js and Java, each on a workload with a known split.
# shellcheck source=tests/profiles.bash
. "$BATS_TEST_DIRNAME/profiles.bash"

RUNTIMES=$PROJECT/tests/runtimes

need() {
	need_sampling
	command -v "$1" >/dev/null || skip "no $1"
}

@test "a stripped Go program has its names, lines and exact stacks" {
	need go
	for mode in exe pie; do
		GOCACHE=$BATS_RUN_TMPDIR/go go build -buildmode=$mode -ldflags='-s -w' -o split "$RUNTIMES/split.go"
		sample ./split 600
		between 98 "$whole" 100
		splits '^split;runtime.goexit;runtime.main;main.main;' "main.heavy;" "main.light;" "main.burn;main.(add|cpuMs);"
	done
	line=$(grep -n 'the hot line' "$RUNTIMES/split.go" | cut -d: -f1)
	pannotate --source --json >lines
	holds lines "map(select(.line == $line or .line == $line - 1) | .self_pct) | add > 95"
	# Allocation and the collector run on the threads' system stacks.
	sample ./split 600 garbage
	between 97 "$whole" 100
	between 95 "$(share_of '^split;runtime.goexit;' 'runtime.systemstack')" 100
}

@test "Rust's stacks are whole, and its names plain in both manglings" {
	need rustc
	for mangling in "" -Csymbol-mangling-version=v0; do
		rustc -O $mangling -o split "$RUNTIMES/split.rs"
		sample ./split
		between 98 "$whole" 100
		splits '^split;_start;.*;split::main;' "split::heavy;" "split::light;" "<?split::Work>?::burn;"
	done
}

@test "JavaScript and native frames are one stack, and a missing flag is named" {
	need node
	sample node --perf-prof --interpreted-frames-native-stack "$WORKLOADS/split.js"
	between 98 "$whole" 100
	splits '^node;_start;.*;node::Start.*;' 'JS:.heavy;' 'JS:.light;' "JS:.squeeze;"
	between 30 "$(share_of 'JS:.squeeze;.*;deflate' 'JS:.squeeze;')" 100
	sample node -e 'for (let end = Date.now() + 300, n = 0; Date.now() < end; ) for (let i = 0; i < 1e6; i++) n += i'
	contains "$(<told)" "start node with --perf-prof"
}

compile_java() {
	need javac
	javac -d . "$RUNTIMES/Split.java"
	java=(java -Xbatch -XX:CompileCommand=quiet '-XX:CompileCommand=dontinline,Split::*' -cp .)
}

# Reading the thread's clock takes up to a twentieth of burn's time, so it is part of the split.
java_splits() {
	splits ';JavaMain;.*;' 'void Split.heavy;' 'void Split.light;' \
		'(void Split.burn|Interpreter);(void Split.add|long sun.management.ThreadImpl.get[^;]+);'
}

# The JVM leaves its map in /tmp.
remove_maps() {
	for pid in $(rows pid preport --sort pid); do
		rm -f "/tmp/perf-$pid.map" "/tmp/.java_pid$pid"
	done
}

@test "Java's compiled methods are named with no further step, in a command and in a running JVM" {
	compile_java
	sample "${java[@]}" -XX:+PreserveFramePointer Split 30
	between 95 "$whole" 100
	java_splits
	lacks "$(<told)" "start java"
	remove_maps
	start "${java[@]}" -XX:+PreserveFramePointer Split 1000 >said
	await has_lines said 1
	sample -p $! --duration 1.2
	java_splits
	prints warm -- cat said
	[[ ! -e /tmp/.attach_pid$! ]]
	remove_maps
}

@test "a JVM that lacks its flag is told of, and one that takes no signal gets none" {
	compile_java
	sample "${java[@]}" Split 10
	contains "$(<told)" "start java with -XX:+PreserveFramePointer"
	remove_maps
	for flags in "-XX:+DisableAttachMechanism" "-Xrs -XX:+DisableAttachMechanism"; do
		# shellcheck disable=SC2086  # they are words
		prints warm -- precord -g "${java[@]}" $flags Split 10 2>told
		contains "$(<told)" "-XX:+DumpPerfMapAtExit"
	done
}
