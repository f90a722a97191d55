# What it costs to count nothing.
# shellcheck disable=SC2034,SC2154  # shares variables with ./run

duel 9 20 wall "pcount true" "perf stat true"
ratio "pcount true: time over perf stat true's" 1/4 ms
take 5 pcount true
at_most "  peak MB" 4 "$peak * 1024 / 1e6"
