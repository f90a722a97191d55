# Neither a failure nor a mistyped value destroys what the user has.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# days N...: an archive with samples on each of those days after 2026-01-01.
days() {
	local day
	for day; do
		btime=$((1767225600 + day * 86400)) ramp 10 20
		sysrec "${limits[@]}" --sysroot 10 --sysroot 20
	done
}

@test "a limit that can be read two ways is refused with both" {
	limits=() && days 0 1
	refuses 2 "as 1024M or as 1.024" sysrec --max-size 1,024M
	refuses 2 "as 1000 or as 1" sysrec --keep 1,000
	refuses 2 "as 1000 or as 1" sysrec --keep 1.000
	refuses 2 "as 6 minutes or as 6 months" sysrec --keep 6m
	refuses 2 "as 6 minutes or as 6 months" sysrec --keep 6M
	[[ -e archive/2026-01-01.system.usekit ]]
	sysrec --keep 0.500d --max-size 1,5G
}

@test "one run with a clock years ahead removes nothing, and real age still does" {
	limits=(--keep 3)
	days 0 1 2
	days 4000 2>notice
	contains "$(<notice)" "by the clock, which may be wrong"
	days 3
	prints archive/2026-01-0{1,2,3,4}.system.usekit archive/2036-12-14.system.usekit -- ls archive/*.system.usekit
	days 4 5
	prints archive/2026-01-0{3,4,5,6}.system.usekit archive/2036-12-14.system.usekit -- ls archive/*.system.usekit
}

@test "a failure leaves an earlier output as it was, and nothing beside it" {
	small() { (ulimit -f 1 && exec "$@"); }
	seq -f 'main;function%g 1' 2000 >stacks
	ramp 10 20 30 && record 10 20 30
	mkdir out
	for name in report.txt flame.svg stacks.txt plot.svg; do echo earlier >out/$name; done
	run ! schedlat -i missing.data -o out/report.txt
	run ! small pflame -i stacks -o out/flame.svg
	run ! small pexport -i stacks --folded -o out/stacks.txt
	run ! small sysplot --archive archive -o out/plot.svg
	prints earlier earlier earlier earlier -- cat out/*
	same "$(find out -type f | wc -l)" 4
}

@test "a replaced output keeps its mode, and a link to it stays a link" {
	echo earlier >real && chmod 640 real && ln -s real link
	pexport -i - --folded -o link <<<'main 1'
	prints "main 1" -- cat real
	prints "640 regular file" "777 symbolic link" -- stat -c '%a %F' real link
}

@test "the output may not be the input, under any name" {
	echo 'main 1' >in.txt && ln in.txt other.svg
	ramp 10 20 && record 10 20
	cp archive/2026-01-01.system.usekit before
	refuses 2 "it is the input" sysplot --archive archive/2026-01-01.system.usekit --csv -o archive/2026-01-01.system.usekit
	refuses 2 "it is the input" sysplot --archive archive --csv -o archive/2026-01-01.system.usekit
	# shellcheck disable=SC2094  # that is the mistake
	refuses 2 "it is the input" pexport --folded -i - -o in.txt <in.txt
	refuses 2 "it is the input" pflame -o other.svg <in.txt
	cmp before archive/2026-01-01.system.usekit
	prints "main 1" -- cat in.txt
}
