# sysplot's page, of a week at ten seconds with 500 processes, waits, and profiles of 16 CPUs.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

plant eventful 1767225600 10 60480 500 1 >/dev/null
shelve eventful 1767225600 10 60480 16 made-up

take 1 sysplot --archive eventful --to 2026-01-02T00:00Z -o day.html
at_most "sysplot, a day's page: MB" 3 "$(wc -c <day.html) / 1e6" "$cpu ms, $peak KiB"
take 1 sysplot --archive eventful -o week.html
at_most "sysplot, a week's page: MB" 10 "$(wc -c <week.html) / 1e6" "$cpu ms, $peak KiB"
rm -r eventful
