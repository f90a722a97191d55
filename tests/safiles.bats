# Reading sysstat's files as people have them: old, foreign, compressed, in folders and in bundles.
# shellcheck source=tests/helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"
# shellcheck source=tests/safiles.bash
. "$BATS_TEST_DIRNAME/safiles.bash"

@test "both old formats are read, in either byte order and word size" {
	for format in 9 10; do
		for machine in '< 8' '< 4' '> 8' '> 4'; do
			read -r order long <<<"$machine"
			old_sa "$format" "$order" "$long" >sa
			prints 25.00 25.00 25.00 -- rows usr_pct cpustat --archive sa
			same "$(rows cpu cpustat -P ALL --archive sa | xargs)" "all 0 all 0 all 0$( ((format == 9)) || echo ' 1')"
			prints 2,1,1.50,200 3,1,1.50,200 2,1,1.50,200 -- rows running,blocked,load1,tasks loadavg --archive sa
			prints sda,5.00,40.00,4.00,1.00 dev253-1,5.00,40.00,4.00,1.00 -- \
				rows device,requests_per_s,read_kib_per_s,await_ms,util_pct usar -d --summary -f sa
			prints eth0,1.00,2.00,1.00 -- rows link,rx_packets_per_s,tx_packets_per_s,util_pct linkstat --summary --archive sa
			# What is available was not recorded.
			prints 1000,,3000,50.00,100 -- rows free_kib,available_kib,used_kib,committed_pct,swap_used_kib usar -r --summary -f sa
		done
	done
	sysplot --archive sa -o day.svg
	run --separate-stderr usar -A -C -f sa
	contains "$output" $'02:40:25     COM going down\n'
	contains "$output" $'\n\n02:41:00     LINUX RESTART\t(2 CPU)\n\n'
	same "$stderr" "usar: sa also holds what usar does not show: serial lines"
}

@test "a compressed file reads as the plain one, and a cut one as far as it goes" {
	old_sa 10 '<' 8 >sa14
	for packer in gzip xz bzip2 zstd; do
		"$packer" -c sa14 >packed
		same "$(usar -A -f packed 2>/dev/null)" "$(usar -A -f sa14 2>/dev/null)"
		head -c 30 packed >stump
		refuses 1 "cannot read stump" usar -f stump
	done
	head -c -100 sa14 | xz >short
	run -1 cpustat --archive short --strict
	contains "$output" "Average:"
	contains "$output" "cut short"
	echo words | gzip >text
	refuses 1 "neither sysrec nor sysstat" usar -f text
	printf '\x70' | dd of=sa14 bs=1 seek=2 conv=notrunc status=none
	refuses 1 "sysstat 10.3.1 wrote it" usar -f sa14
}

@test "a folder is read in the order of the dates inside, without its text reports" {
	mkdir sa
	old_sa 9 '<' 8 1500000000 | xz >sa/sa31.xz
	old_sa 9 '<' 8 1500086400 >sa/sa01
	old_sa 10 '<' 8 1500172800 | gzip >sa/sa20170716.gz
	echo "Linux 3.10.0" | tee sa/sar31 >sa/sar01
	run --separate-stderr rows time loadavg --archive sa
	same "$(cut -c1-10 <<<"$output" | uniq | xargs)" "2017-07-14 2017-07-15 2017-07-16"
	lacks "$stderr" sar
	prints 2017-07-16 -- sort -u <(rows time usar -q -f sa | cut -c1-10)
}

@test "a support bundle gives its disks their names" {
	for folder in sa sysstat; do
		mkdir -p "$folder/var/log/$folder"
		old_sa 9 '<' 8 >"$folder/var/log/$folder/sa14"
		put "$folder/proc/diskstats" "253 0 dm-0 1" "253 1 dm-1 1" "8 0 sda 1"
		put "$folder/sys/block/dm-1/dm/name" vg-root
		for path in "$folder" "$folder/var/log/$folder" "$folder/var/log/$folder/sa14"; do
			prints sda,sda vg-root,dm-1 -- rows device,kernel_name diskstat --summary --archive "$path"
		done
	done
	contains "$(usar -d -f sa)" "Average:         dm-1      5.00"
	contains "$(usar -dp -f sa)" "1.00 vg-root"
	prints sda -- rows device diskstat dev8-0 --summary --archive sa
}

@test "sysstat's files stand in for the time before ours, and that is said" {
	mkdir "$SA_DIR"
	old_sa 9 '<' 8 >"$SA_DIR/sa14"
	run -0 --separate-stderr usestat --from 2017-07-14
	contains "$stderr" "sysrec has recorded nothing, so this is from sysstat's files in $SA_DIR"

	# Ours begins between sysstat's last two samples.
	btime=1500000060 ramp 15 25 && record 15 25
	run --separate-stderr rows time cpustat --from 2017-07-14
	same "$(cut -c12-19 <<<"$output" | xargs)" "02:40:10 02:40:20 02:41:25"
	contains "$stderr" "archive begins at 2017-07-14 02:41:15"
	for options in "--from 2017-07-14T02:41:15Z" "--archive archive --from 2017-07-14"; do
		# shellcheck disable=SC2086
		run --separate-stderr rows time cpustat $options
		same "$output$stderr" 2017-07-14T02:41:25.000Z
	done
}
