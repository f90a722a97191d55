# What the tests of live profiles share.
# shellcheck source=tests/helpers.bash
. "${BASH_SOURCE[0]%/*}/helpers.bash"

WORKLOADS=$PROJECT/tests/workloads

need_sampling() {
	precord -q -o /dev/null true 2>/dev/null || skip "this kernel lets nothing be sampled"
}

need_probe() {
	need_root
	need_sampling
	schedlat --backend bpf 0.01 1 >/dev/null 2>&1 || skip "BPF is refused here"
}

need_perf() {
	export HOME=$PWD
	perf record -q -N -o probe -e cpu-clock true 2>/dev/null || skip "perf cannot record here"
}

need_node() {
	command -v node >/dev/null || skip "no node"
	cp "$WORKLOADS/mixed.js" .
}

# build NAME [FLAG...]: that workload, here, with frame pointers and debug information.
build() {
	gcc -g -O1 -pthread -fno-omit-frame-pointer "${@:2}" -o "$1" "$WORKLOADS/$1.c"
}

# Sums lines of `SYMBOL<tab>SAMPLES`. A kernel function may have several names, of which perf and we
# may take different ones, so the first at its address stands for them all.
sum_by_function() {
	awk -F'\t' 'FILENAME != "-" { split($1, word, " "); if (word[1] ~ /^0+$/) next
			if (!(word[1] in first)) first[word[1]] = word[3]; usual[word[3]] = first[word[1]]; next }
		{ sum[$1 in usual ? usual[$1] : $1] += $2 } END { for (name in sum) print sum[name], name }' /proc/kallsyms - | sort
}

# Samples by symbol. Perf gives each nameless address a row, where we give them one.
our_symbols() {
	preport --json --sort symbol --no-children "$@" |
		jq -r 'select(.symbol != "[unknown]") | "\(.symbol)\t\(.samples)"' | sum_by_function
}

perf_symbols() {
	perf report --stdio -q --no-children -g none -F sample,sym --sort sym "$@" |
		sed -En 's/^ *([0-9]+) +\[.\] (.*[^ ]) *$/\2\t\1/p' | sed -E 's/ +- +- *\t/\t/' |
		sed -E '/^(0x|0000)/d' | sum_by_function
}

# Of those, V8's compiled code.
compiled() {
	grep -E '^[0-9]+ (JS|LazyCompile|Function|RegExp):'
}

agrees_with_perf() {
	our_symbols -i perf.data >ours
	perf_symbols -i perf.data | diff ours -
	[[ -s ours ]]
}

# figure COLUMN SYMBOL [OPTION...]
figure() {
	preport --json --sort symbol --columns "$1,symbol" "${@:3}" | jq --arg name "$2" "select(.symbol == \$name) | .$1"
}

total_pct() {
	figure total_pct "$@"
}

# As a distribution builds: optimised, and without frame pointers.
build_as_shipped() {
	gcc -g -O2 -pthread -fomit-frame-pointer "${@:2}" -o "$1" "$WORKLOADS/split.c" -lrt
}

# sample ARGUMENT...: records with callers, and leaves the notices in `told` and the summary's share
# of whole stacks in $whole.
sample() {
	precord -g -e cpu-clock "$@" >/dev/null 2>told
	# shellcheck disable=SC2034  # the tests read it
	whole=$(sed -n 's/.*; \([0-9.]*\)% of the stacks are whole$/\1/p' told)
}

# stacks OPTION...: folded, and without the files and lines of scripts.
stacks() {
	pexport --folded "$@" | sed -E 's/ [^ ;]+:[0-9:]+([; ])/\1/g'
}

# share_of PATH [WHOLE [OPTION...]]: the percentage in stacks that hold those frames, among those that
# hold WHOLE. Both are regular expressions over folded stacks, with a semicolon after the last frame.
share_of() {
	stacks "${@:3}" | part=$1 whole=${2:-.} perl -ne 's/ (\d+)$/;/; $weight = $1;
		next unless /$ENV{whole}/; $all += $weight; $own += $weight if /$ENV{part}/;
		END { printf "%.1f\n", $all ? 100 * $own / $all : 0 }'
}

# splits BEFORE HEAVY LIGHT AFTER: of the time in those two functions, three parts and one are on
# exactly those paths.
splits() {
	between 72 "$(share_of "$1$2$4" "$2|$3")" 78 && between 22 "$(share_of "$1$3$4" "$2|$3")" 28 && return
	stacks | sort -t' ' -k2nr | head -5
	return 1
}
