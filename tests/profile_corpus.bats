# preport and pexport on other people's recordings, whose figures are known.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# tabled COLUMNS FILE OPTION...: preport's rows, with tabs between, in order.
tabled() {
	preport --json --columns "$1" --no-children --symfs . -i "${@:2}" 2>/dev/null |
		jq -r '[.[] | tostring] | join("\t")' | sort
}

@test "every perf.data gives its samples and period by event, comm and dso" {
	need_corpus perfdata/expected.tsv
	while read -r name samples; do
		file=$CORPUS/perfdata/$name
		for key in comm dso; do
			echo "$name, by $key"
			diff <(tabled "event,$key,samples,period" "$file" --sort "$key") <(tail -n +2 "$file.$key.tsv" | sort)
		done
		contains "$(preport --info --csv -i "$file")" "records,SAMPLE,$samples"$'\n'
	done < <(tail -n +2 "$CORPUS/perfdata/expected.tsv")
}

@test "every perf.data gives the same through a pipe, and with its callers" {
	need_corpus perfdata/expected.tsv
	while read -r name samples; do
		echo "$name"
		# shellcheck disable=SC2002  # it has to be a pipe
		same "$(cat "$CORPUS/perfdata/$name" | rows samples preport --sort cpu -i - | jq -s add)" "$samples"
	done < <(tail -n +2 "$CORPUS/perfdata/expected.tsv")
}

# One input has frames with an empty name. We name them by their object, and FlameGraph by a space.
blank_nameless() {
	perl -ne 's/(FileDispatcherImpl:.write0(_\[j\])?;)\[libc-2.15.so[^]]*\]/$1 /; /(.*) (\d+)$/; $sum{$1} += $2;
		END { print "$_ $sum{$_}\n" for keys %sum }'
}

@test "perf script's text folds as FlameGraph folds it" {
	need_corpus perfscript/expected.tsv
	declare -A marks=([kernel]=kernel [jit]=jit [all]="kernel,jit" [addrs]=addresses [pid]=pid [tid]=tid)
	while read -r name _ _ _ others; do
		# FlameGraph drops a last sample that no blank line follows.
		perl -0777 -pe 's/.*\n\n\K.*//s' "$CORPUS/perfscript/$name" >whole
		for result in default ${others//,/ }; do
			echo "$name, $result"
			pexport --folded -i whole ${marks[$result]:+--mark "${marks[$result]}"} 2>/dev/null | blank_nameless |
				sort | diff - <(sort "$CORPUS/perfscript/${name%.txt}-collapsed-$result.txt")
		done
	done < <(tail -n +2 "$CORPUS/perfscript/expected.tsv")
}

@test "no sample of perf script's text is dropped" {
	need_corpus perfscript/expected.tsv
	while read -r name samples _; do
		same "$name $(rows comm pexport -i "$CORPUS/perfscript/$name" | wc -l)" "$name $samples"
	done < <(tail -n +2 "$CORPUS/perfscript/expected.tsv")
}

@test "pprof's profiles give their totals and their functions' figures" {
	need_corpus pprof/expected.tsv
	while read -r name _ _ _ _ _ totals; do
		same "$(rows period preport --sort pid -i "$CORPUS/pprof/$name" | paste -sd,)" "$totals"
	done < <(tail -n +2 "$CORPUS/pprof/expected.tsv")
	for name in sample.cpu large.cpu; do
		preport --json --event samples --sort symbol --columns symbol,period,total_period -i "$CORPUS/pprof/$name" |
			jq -r '[.[] | tostring] | join("\t")' | sort | diff - <(tail -n +2 "$CORPUS/pprof/$name.functions.tsv" | sort)
	done
}
