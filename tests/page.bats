#!/usr/bin/env bats
# What sysplot's page holds. browser/sysplot.js has what it shows.

load helpers
load safiles

START=1767225600 # 2026-01-01

# unpacked PAGE: its data, inflated.
unpacked() {
	sed -n 's/.*<script id="data"[^>]*>\([^<]*\)<.*/\1/p' "$1" |
		python3 -c 'import base64, sys, zlib; sys.stdout.buffer.write(zlib.decompress(base64.b64decode(sys.stdin.read())))'
}

# described PAGE FILTER: jq's answer about the JSON that follows its length at the start of the data.
described() {
	unpacked "$1" | python3 -c '
import json, sys
data = sys.stdin.buffer.read()
start = next(i for i, byte in enumerate(data) if byte < 128) + 1
print(json.dumps(json.JSONDecoder().raw_decode(data[start:].decode(errors="replace"))[0]))' | jq -r "$2"
}

# Twelve incidents, a note, a gap and a reboot, with waits and profiles.
eventful() {
	plant "$1" "$START" 10 1000 30 1 >/dev/null
	shelve "$1" "$START" 10 100 1 made-up
}

@test "the page has usestat's incidents, in the same words" {
	eventful archive
	sysplot --archive archive -o page.html
	same "$(described page.html '.incidents[] | [.resource, .verdict, .culprit, .finding, .culprits, .next] | @tsv')" \
		"$(usestat --incidents --archive archive --json | jq -r '[.resource, .verdict, .culprit, .finding, .culprits, .next] | @tsv')"
	prints 15 -- described page.html '.incidents | length'
	sysplot --archive archive | cmp - page.html
}

@test "among thousands of commands, the charts still have those that matter" {
	plant archive "$START" 10 1000 4200 >/dev/null
	sysplot --to "@$((START + 4000))" -o page.html
	prints java -- described page.html '.charts[] | select(.name == "process_memory") | .series[0].name'
	between 10 "$(described page.html '.charts[] | select(.name == "process_memory") | .series | length')" 20
}

@test "a chart that the picture lacks is there only if it has something to show" {
	eventful archive
	sysplot -o whole.html
	sysplot --to "@$((START + 600))" -o calm.html
	same "$(comm -23 <(described whole.html '.charts[].name' | sort) <(described calm.html '.charts[].name' | sort) | xargs)" "paging throttling"
	prints retransmits "listen overflows" -- described whole.html '.charts[] | select(.name == "tcp_trouble") | .series[].name'
	prints /var / -- described whole.html '.charts[] | select(.name == "filesystems") | .series[].name'
	prints network disk -- described whole.html '.charts[] | select(.name == "waits") | .series[].name'
	same "$(sysplot --csv | cut -d, -f3 | uniq | xargs)" "chart cpu cpus load pressure memory disks links cgroup_cpu throttling process_cpu process_memory"
}

@test "--redact leaves no name, path, address or note anywhere in the file" {
	eventful secret-folder
	echo junk >>secret-folder/2026-01-01.tasks.usekit
	sysplot --archive secret-folder -o plain.html
	sysplot --archive secret-folder --redact -o shared.html
	unpacked plain.html >plain && unpacked shared.html >shared
	for secret in made-up secret-folder web db gzip java rsync logger worker daemon20 system.slice batch.service /var private \
		198.51.100.7 sda nvme0n1 eth0 deployed main turn1 function8; do
		contains "$(grep -aowF -- "$secret" plain | head -1) is there" "$secret is there"
		same "$secret: $(grep -cawF -- "$secret" shared)" "$secret: 0"
	done
	# The rest is the same for any archive.
	sysplot --archive "$GOLDEN" --redact -o other.html
	diff <(grep -v '^<script id="data"' shared.html) <(grep -v '^<script id="data"' other.html)
}

@test "a name has one placeholder in incidents, charts, tables and the flame graph" {
	eventful archive
	sysplot --redact -o page.html
	db=$(described page.html '.rankings[0].rows[] | select(.pid == 20) | .labels[0]')
	contains "$db" process-
	contains "$(described page.html '.incidents[0].culprits')" "Mostly $db (pid 20)"
	prints true true -- described page.html "(.profile.threads, [.charts[] | select(.name == \"process_cpu\") | .series[].name]) | any(. == \"$db\")"
	prints cgroup-1 -- described page.html '.charts[] | select(.name == "throttling") | .series[].name'
	contains "$(described page.html '.incidents[10].finding')" "is throttled"
	prints cgroup-1 -- described page.html '.incidents[10].next | split(" ")[1]'
}

@test "--redact is refused where it would do nothing" {
	refuses 2 "--redact" sysplot --archive "$GOLDEN" --redact -o day.svg
	refuses 2 "--redact" sysplot --archive "$GOLDEN" --redact --csv
}

@test "a user who may read only the machine's figures gets a page that says so" {
	need_root
	shared=$(mktemp -d) && chmod 755 "$shared"
	eventful "$shared"
	as_user sysplot --archive "$shared" >page.html 2>warnings
	rm -r "$shared"
	prints "The "{processes,waits,profiles}" are missing: the user who made this page may not read them." -- described page.html '.remarks[]'
	prints 15 cgroups -- described page.html '(.incidents | length), .rankings[].name'
	same "$(grep -c 'Permission denied' warnings) $(sort warnings | uniq -d)" "3 "
}

@test "a time without processes is explained on the page, and is worth no warning" {
	ramp 10 20 30 40
	sysrec --no-tasks --sysroot 10 --sysroot 20
	record 30 40
	sysplot --to "@$((START + 20))" -o page.html 2>warnings
	same "$(<warnings)" ""
	contains "$(described page.html '.remarks[0]')" "There are no processes for this time"
}

@test "sysstat's files make a page" {
	need_corpus
	sysplot --archive "$CORPUS/safiles/data-12.0.0" -o page.html
	contains "$(described page.html '.charts[].name')" cpus
	prints "There are no "{processes,waits,profiles}": sysstat does not record them." -- described page.html '.remarks[]'
}

@test "damage is told once, and on the page; --strict makes it a failure" {
	eventful archive
	for part in system profile; do
		cp -a archive "$part"
		printf 'damaged!' | dd of="$part/2026-01-01.$part.usekit" bs=1 seek=9000 conv=notrunc status=none
		sysplot --archive "$part" -o page.html 2>warnings
		same "$(grep -c ': lost ' warnings)" 1
		same "$(described page.html '"sysplot: " + .warnings[]')" "$(<warnings)"
		run -1 sysplot --archive "$part" --strict -o page.html
	done
	cp page.html before
	refuses 1 "no data" sysplot --to 2020-01-01 -o page.html
	cmp page.html before
}

@test "of very many incidents, the page keeps the gravest and counts the rest" {
	plant archive "$START" 10 1000 10 >/dev/null
	for _ in {1..510}; do sysrec --note again; done
	sysplot -o page.html
	prints 500 -- described page.html '.incidents | length'
	contains "$(described page.html '.remarks[]')" "usestat --incidents has 22 more"
	prints errors -- described page.html '[.incidents[].verdict | select(. != "")] | unique[]'
}
