# What the tests of live profiles share.
# shellcheck source=tests/helpers.bash
. "${BASH_SOURCE[0]%/*}/helpers.bash"

WORKLOADS=$PROJECT/tests/workloads

need_sampling() {
	precord -q -o /dev/null true 2>/dev/null || skip "this kernel lets nothing be sampled"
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
