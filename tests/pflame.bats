# pflame's boxes and files. tests/browser has what they do in a browser.
# shellcheck source=tests/profiles.bash
. "$BATS_TEST_DIRNAME/profiles.bash"
# shellcheck source=tests/recordings.bash
. "$BATS_TEST_DIRNAME/recordings.bash"

small() {
	printf '%s\n' 'main;render;paint 35' 'main;parse;lex 30' 'main;parse 10' 'main;render;lex 20' 'idle 5'
}

boxes() {
	rows depth,symbol,start_pct,total_pct pflame "$@" | sort -t, -k1,1n -k3,3n | paste -sd' '
}

# attribute FILE NAME ATTRIBUTE: of the first box of that name.
attribute() {
	xmllint --xpath "string(//*[starts-with(*[local-name() = 'title'], '$2')]/*[local-name() = 'rect']/@$3)" "$1"
}

@test "boxes stand on their callers in the order of their names, or reversed on their callees" {
	same "$(small | boxes)" "0,all,0.00,100.00 1,idle,0.00,5.00 1,main,5.00,95.00 2,parse,5.00,40.00 2,render,45.00,55.00 \
3,lex,5.00,30.00 3,lex,45.00,20.00 3,paint,65.00,35.00"
	same "$(small | boxes --reverse --min-width 25%)" "0,all,0.00,100.00 1,lex,0.00,50.00 1,paint,50.00,35.00 \
2,parse,0.00,30.00 2,render,50.00,35.00 3,main,0.00,30.00 3,main,50.00,35.00"
	same "$(small | boxes --width 1000 --min-width 500)" "0,all,0.00,100.00 1,main,0.00,95.00 2,render,0.00,55.00"
}

@test "threads stand by name, apart or merged, and the filters apply" {
	small_recording little >perf.data
	roots() { rows depth,symbol,total_pct pflame --symfs root "$@" | grep ^1, | paste -sd' '; }
	same "$(roots)" "1,helper,20.00 1,server,80.00"
	same "$(roots --threads apart)" "1,helper 8,20.00 1,server 7,80.00"
	same "$(roots --threads merged --pid 8)" "1,main,100.00"
}

@test "the picture is whole without its script, the same each time, and upside down on request" {
	small | pflame --title 'A title' >flame.svg
	small | pflame --title 'A title' | cmp - flame.svg
	small | pflame --icicle -o icicle.svg
	between 647 "$(attribute flame.svg render width)" 649
	(($(attribute flame.svg paint y) < $(attribute flame.svg main y)))
	(($(attribute icicle.svg paint y) > $(attribute icicle.svg main y)))
	contains "$(xmllint --xpath '//*[@id = "boxes"]//*[local-name() = "text"]/text()' flame.svg)" render
}

@test "colours go by kind, tier or object, and the legend gives their shares" {
	printf '%s\n' 'main;JS:*f_[j] 4' 'main;JS:^f_[j] 1' 'main;JS:g-1-liftoff_[j] 2' 'main;read_[k] 2' 'v8::internal::Scavenger::Run 1' >folded
	legend() { pflame folded "$@" | xmllint --xpath '//*[@class = "key"]/text()' - | sort | paste -sd,; }
	same "$(legend)" "JavaScript 50.0%,Wasm 20.0%,garbage collection 10.0%,kernel 20.0%,native"
	same "$(legend --color-by tier)" "Sparkplug 10.0%,TurboFan 40.0%,Wasm Liftoff 20.0%,no tier 30.0%"
	same "$(legend --color-by dso)" "[JIT] 70.0%,[kernel.kallsyms] 20.0%,[unknown] 10.0%"
	pflame folded >all.svg
	grep read folded | pflame >one.svg
	same "$(attribute one.svg read fill)" "$(attribute all.svg read fill)"
}

@test "--diff is red where a share grew and blue where it shrank, whatever the tier" {
	printf '%s\n' 'main;JS:^f_[j] 20' 'main;slow 20' 'main;fast 120' 'main;gone 40' >before
	printf '%s\n' 'main;JS:*f_[j] 10' 'main;slow 70' 'main;fast 20' >after
	prints all,100.00,100.00 main,100.00,100.00 JS:f,10.00,10.00 fast,20.00,60.00 slow,70.00,10.00 -- \
		rows symbol,total_pct,base_pct pflame after --diff before
	pflame after --diff before -o diff.svg
	redness() { fill=$(attribute diff.svg "$1" fill) && echo $((16#${fill:1:2} - 16#${fill:5:2})); }
	(($(redness slow) > 50 && $(redness fast) < -50 && $(redness JS:f) == 0))
	contains "$(<diff.svg)" "20.00% is in stacks that are gone"
}

@test "every corpus recording gives a well-formed picture whose root is preport's whole" {
	need_corpus .
	count=0
	while read -r file; do
		whole=$(preport -i "$file" --json --sort comm --no-children 2>/dev/null | jq -s 'group_by(.event) | map(map(.period) | add)') || continue
		[[ $whole != '[]' ]] || continue
		pflame -i "$file" --json --min-width 100% 2>/dev/null | jq -se "$whole - [.[0].total_period] != $whole"
		pflame -i "$file" 2>/dev/null | xmllint --huge --noout -
		count=$((count + 1))
	done < <(find "$CORPUS/" -type f \( -name 'perf.data*' -o -name 'perf-*.txt' \) -size -1000k | sort | awk 'NR % 4 == 0')
	((count > 3))
}

@test "nothing to draw gets a message, and leaves an earlier picture alone" {
	echo earlier >out.svg
	: >empty
	refuses 1 "it is empty" pflame -o out.svg <empty
	refuses 1 "no samples that weigh anything" pflame -o out.svg <<<'main 0'
	refuses 1 "no sample of" pflame -o out.svg --focus nothing <<<'main 1'
	refuses 1 "make one with precord" pflame -o out.svg </dev/null
	refuses 2 "has to end in .html or .svg" pflame -o out.png
	refuses 2 "it is the input" pflame -i out.svg -o out.svg
	refuses 2 "use --color-by" pflame --colors java
	refuses 2 "put -- before a command" pflame -o out.svg sleep 1
	same "$(<out.svg)" earlier
	contains "$(on_terminal pflame)" "cannot draw on a terminal"
}

@test "a command or a process is recorded and drawn in one step" {
	need_sampling
	build parts
	run -3 pflame -o out.svg -- sh -c './parts 30; exit 3'
	between 550 "$(attribute out.svg work width)" 1180
	[[ ! -e perf.data ]]
	refuses 125 "cannot write missing/out.svg" pflame -o missing/out.svg -- touch ran
	[[ ! -e ran ]]
	start ./parts 100000
	pflame -p $! --duration 0.4 --json >boxes
	holds boxes 'map(select(.symbol == "sixty") | .total_pct) | add | . > 45 and . < 75'
}

@test "--diff matches a script's function that has moved, and a recording's own folded stacks" {
	echo 'main;JS:*f /a.js:3:9_[j] 5' >before
	prints all,100.00 main,100.00 "JS:f /a.js,100.00" -- rows symbol,base_pct pflame --diff before <<<'main;JS:^f /a.js:4:9_[j] 5'
	small_recording little >perf.data
	pexport --symfs root --folded >folded
	pflame -i perf.data --symfs root --diff folded --threads by-name --json >boxes
	holds boxes 'length > 5 and all(.base_pct == .total_pct)'
}

@test "folded stacks that would be misread are told of, and an odd byte is no obstacle" {
	refuses 1 "two counts" pflame <<<$'a;b 10 20\na;c 30 5'
	contains "$(pflame --csv <<<$'a;b 0.4\na;c 1.4' 2>&1)" "all are multiplied by 10"
	contains "$(pflame --csv <<<$'a;b 1\nb;\x01x 5')" '\x01x'
	prints sparkplug turbofan -- rows tier preport -i - --sort tier <<<$'JS:^f_[j] 2\nJS:*f_[j] 1'
	prints '""' -- rows tier preport -i - --sort tier --merge-tiers <<<$'JS:^f_[j] 2\nJS:*f_[j] 1'
}

@test "--diff --absolute leaves untouched functions grey, and both draw what is gone" {
	printf '%s\n' 'main;kept 300' 'main;removed;leaf 400' 'main;other 100' >before
	printf '%s\n' 'main;kept 300' 'main;other 100' >after
	redness() { fill=$(attribute diff.svg "$1" fill) && echo $((16#${fill:1:2} - 16#${fill:5:2})); }
	pflame after --diff before --absolute -o diff.svg
	(($(redness kept) == 0 && $(redness other) == 0))
	between 589 "$(attribute diff.svg removed width)" 590
	between 441 "$(attribute diff.svg kept width)" 443
	contains "$(<diff.svg)" "400 samples; beside before with 800 samples"
	contains "$(<diff.svg)" "absolute amounts are compared"
	pflame after --diff before -o diff.svg
	(($(redness kept) > 50))
	between 392 "$(attribute diff.svg leaf width)" 394
	contains "$(<diff.svg)" "shares are compared"
}
