# Written by `make generated`; do not edit.
complete -c loadavg -f
complete -c loadavg -s p -l pretty -d 'only how long the machine has been up, in words'
complete -c loadavg -s s -l since -d 'only when it started'
complete -c loadavg -l summary -d 'print only the averages of the whole run'
complete -c loadavg -l sysroot -x -a '(__fish_complete_directories)' -d 'read DIR/proc and DIR/sys; several are a series'
complete -c loadavg -l csv -d 'write CSV'
complete -c loadavg -l json -d 'write JSON Lines'
complete -c loadavg -l columns -x -a "time interval_s uptime_s cpus load1 load5 load15 load_per_cpu running blocked tasks cpu_pressure_pct memory_pressure_pct io_pressure_pct memory_full_pct io_full_pct" -d 'choose columns (a,b) or add some (+c)'
complete -c loadavg -l list-columns -d 'list the columns and their meanings'
complete -c loadavg -l no-header -d 'leave out banner and headings'
complete -c loadavg -l color -x -a "auto always never" -d 'when to use colour'
complete -c loadavg -s h -l help -d 'show this help'
complete -c loadavg -s V -l version -d 'show the version'
