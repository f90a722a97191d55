# pannotate, on loops of known shape and beside perf annotate.
# shellcheck source=tests/profiles.bash
. "$BATS_TEST_DIRNAME/profiles.bash"

TOY=$PROJECT/tests/fixtures/recording-1/perf.data

hottest() {
	pannotate --json "${@:2}" 2>/dev/null | jq -rs "map(select(.body == 1)) | max_by(.samples) | $1"
}

counts() {
	pannotate --json "$@" 2>/dev/null | jq -r 'select(.samples > 0) | "\(.address[2:]) \(.samples)"'
}

@test "each instruction has the samples that perf annotate gives it, in any format" {
	need_perf
	build shares
	precord -q -e cpu-clock -g ./shares 150
	perf annotate --stdio -n -s grind | sed -En 's/^ +([1-9][0-9]*) +: +([0-9a-f]+):.*/\2 \1/p' >theirs
	[[ -s theirs ]]
	counts | diff - theirs
	pexport --pprof -o cpu.pb.gz
	counts -i cpu.pb.gz grind | diff - theirs
	perf script | counts -i - | diff - theirs
	pexport --folded >folded
	refuses 1 "use the perf.data that it was made from" pannotate -i folded
}

@test "the hot line of C comes out on top, inside a marked loop, with its text" {
	need_sampling
	printf '%s\n' '#include <stdlib.h>' 'int main(int n, char **v) {' '	unsigned long x = n;' '	for (int i = 0; i < 3000; i++) {' \
		'		for (int j = 0; j < 3000; j++)' '			x = (x * x + j) % (n + 1000003) % (n + 99991) % (n + 9973) % (n + 997);' \
		'		x += rand();' '	}' '	return x == 12345;' '}' >hot.c
	gcc -g -O1 -o hot hot.c
	precord -q -e cpu-clock ./hot
	same "$(hottest '"\(.file) \(.line)"' --source)" "$PWD/hot.c 6"
	same "$(hottest .loop_depth)" 2
	pannotate --json >all
	holds all 'map(select(.target == "rand@plt") | .loop_depth) == [1] and (map(.self_pct) | add | round) == 100'
	run -0 pannotate --context 0
	contains "$output" "with skid"
	contains "$output" "hot.c:6  x = (x * x + j)"
	contains "$output" "cold instructions"
	[[ $output =~ \|/\ +[a-z] && $output =~ \|\\\ +[jb] ]]
	lacks "$(pannotate --no-fold)" "cold instructions"
	mkdir moved
	mv hot.c moved
	contains "$(pannotate --source)" "which is not here; see --source-dir"
	contains "$(pannotate --source --source-dir moved)" "x = (x * x + j)"
}

@test "a loop around a table of jumps is found" {
	need_sampling
	{
		echo 'volatile unsigned x; int main(void) { for (unsigned i = 0; i < 30000000; i++) switch (i & 7) {'
		for i in {0..7}; do echo "case $i: x $(cut -c$((i + 1)) <<<'+-*^|&/%')= $((i + 3)); break;"; done
		echo '} return 0; }'
	} >cases.c
	gcc -O2 -o cases cases.c
	precord -q -e cpu-clock ./cases
	pannotate --json main >all
	holds all '(map(select(.loop_depth == 1) | .self_pct) | add) > 99 and .[0].loop_depth == 0'
}

@test "compiled JavaScript and Wasm come from the jitdump, each tier apart" {
	grep -qa Builtins_ "$(command -v node)" || skip "this Node.js does not name its built-ins"
	need_sampling
	need_node
	precord -q -e cpu-clock node --perf-prof mixed.js 0.7
	[[ $(hottest '"\(.line) \(.tier)"' --source fibonacci) =~ ^1[67]\ turbofan$ ]]
	same "$(hottest '"\(.line)"' --source grow)" 21
	contains "$(rows target pannotate grow)" Builtin
	pannotate --json wasm-function >wasm
	holds wasm '(map(.tier) | unique) == ["liftoff", "wasm-turbofan"] and (map(select(.loop_depth > 0) | .samples) | add) > 0.9 * (map(.samples) | add)'
	same "$(rows tier pannotate "$(jq -rs 'map(select(.tier == "liftoff"))[0].symbol' wasm)" | sort -u)" liftoff
}

@test "with only a perf map, it says to use --perf-prof" {
	need_sampling
	need_node
	precord -q -e cpu-clock node --perf-basic-prof mixed.js 0.3
	refuses 1 "start node with --perf-prof" pannotate fibonacci
	rm "/tmp/perf-$(rows pid preport --sort pid --limit 1).map"
}

@test "a function is found by its name or a part, and candidates are listed" {
	same "$(hottest .symbol -i "$TOY")" native_loop
	same "$(hottest .symbol -i "$TOY" compiled)" compiled_loop
	refuses 1 "they are: native_loop; compiled_loop" pannotate -i "$TOY" _loop
	refuses 1 "did you mean native_loop?" pannotate -i "$TOY" nativ_loop
}

@test "where there are no lines or no names, it says why" {
	refuses 1 "changed or gone since the recording" pannotate -i "$TOY" --source
	need_sampling
	build shares -g0
	precord -q -e cpu-clock ./shares 50
	refuses 1 "build it with -g" pannotate --source
	refuses 1 "needs samples in its own code" pannotate zzzzzzzz
	strip shares
	refuses 1 "in shares, has no names: it is stripped" pannotate zzzzzzzz
}

@test "embedded code is disassembled in either syntax, with its lines" {
	prints "0x0,pushq   %rbp,,0,3" '0x1,"movq    %rsp, %rbp",,0,3' "0x4,\"movl    \$0x1000000, %ecx\",,0,3" \
		"0x9,decl    %ecx,,1,4" -- head -4 <(rows offset,instruction,target,loop_depth,line pannotate -i "$TOY" compiled_loop)
	contains "$(pannotate -i "$TOY" -M intel compiled_loop)" "mov     rbp, rsp"
	contains "$(rows target pannotate -i "$TOY" compiled_loop)" "compiled_loop+0x9"
}
