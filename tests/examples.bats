# The examples in the man pages, run as they stand.
# shellcheck source=tests/profiles.bash
. "$BATS_TEST_DIRNAME/profiles.bash"

# The commands in a page's displays that use one of our tools. Only names of this machine's are
# put in, and what would take long is cut short. What takes a terminal has tests of its own.
examples_of() {
	sed -n '/^\.EX/,/^\.EE/p' "$1" | sed -e 's/\\-/-/g' -e "s/\\\\(aq/'/g" |
		grep -E "^($(IFS='|' && echo "${TOOLS[*]}")) " | grep -v -e ' --top ' |
		sed -e 's|/tmp/job|job|' -e 's/eth0/lo/' -e 's| python3 | /usr/bin/python3 |' -e 's|system.slice/db.service|/|' -e 's/sleep [0-9]*/sleep 0.2/' \
			-e 's/--duration [0-9]*/--duration 0.2/' -e 's/| \(flamegraph.pl\|mail .*\)/| cat/' -e 's/ && go tool.*//' \
			-e 's/ 1 600$/ 0.1 3/' -E -e '/--limit [0-9]+ [0-9]+$/! s/ [0-9]+ ([0-9]+)( &)?$/ 0.05 \1/; s/(--openmetrics|=80) 10/\1 0.05/'
}

furnish() {
	printf '%s\n' '#include <time.h>' 'int main(void) { while (clock() < 200000) for (volatile int i = 0; i < 99999; i++); }' >app.c
	gcc -g -o app app.c
	cp app app.old
	sed 's/process.argv\[2\] || 1/0.4/' mixed.js >app.js
	printf '%s\n' 'def work(): sum(n * n for n in range(3000000))' 'work()' >app.py
	precord -q -g -o before.data ./app
	cp before.data perf.data
	forge archive $(($(date +%s) - 3 * 86400)) 300 864
	sysrec 0.05 2
}

@test "the man pages' examples work" {
	need_tracefs
	need_node
	furnish
	count=0
	for page in "$PROJECT"/man/*.[17]; do
		while read -r example; do
			echo "${page##*/}: $example"
			# One that runs until it is interrupted gets that.
			patience=60
			[[ ! $example =~ ^(cgstat|linkstat|schedlat|waitstat).*(\ 1|ms)$ || $example == *0.05* ]] || patience=1.5
			touch started
			run --separate-stderr traced timeout --preserve-status "$patience" bash -o pipefail -c "$example" </dev/null
			echo "$stderr"
			[[ $status == 0 || ($example == *--check* && $status -le 2) ]]
			# It has shown figures, or written them to a file; a refusal has neither. There may be no slow wait,
			# and a list has only names.
			[[ $output$stderr == *[0-9]* || $example =~ ^sysrec|--slower|--list || -n $(find . -type f -newer started -size +0) ]]
			lacks "$stderr" ": cannot"
			lacks "$stderr" "nothing to show"
			count=$((count + 1))
		done < <(examples_of "$page")
	done
	((count > 40))
}
