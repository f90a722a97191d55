/* Which columns of which report make each of sar's tables. */
#include "report/activity.h"
#include "report/devices.h"
#include "report/system.h"
#include "usar.h"

/* clang-format off */
#define MEMORY_COLUMNS \
	"free_kib,available_kib,used_kib,used_pct,buffers_kib,cached_kib,committed_kib," \
	"committed_pct,active_kib,inactive_kib,dirty_kib"
#define SPACE_COLUMNS \
	"free_mib,used_mib,used_pct,unavailable_pct,free_inodes,used_inodes,used_inodes_pct"

const struct sheet_type sheet_types[SHEET_COUNT] = {
	[SHEET_CPU] = { "-u", &cpu_report, .rows = ROW_FOR_EACH_CPU, .columns =
		"cpu,user_pct,niced_pct,system_pct,iowait_pct,steal_pct,idle_pct" },
	[SHEET_CPU_ALL] = { "-u ALL", &cpu_report, .rows = ROW_FOR_EACH_CPU, .columns =
		"cpu,usr_pct,nice_pct,sys_pct,iowait_pct,steal_pct,irq_pct,soft_pct,guest_pct,"
		"gnice_pct,idle_pct" },
	[SHEET_SWITCHES] = { "-w", &kernel_report, .columns =
		"forks_per_s,cswch_per_s" },
	[SHEET_IRQ] = { "-I", &irq_source_report, .rows = ROW_FOR_EACH_IRQ, .columns =
		"irq,cpu,intr_per_s" },
	[SHEET_SWAPPING] = { "-W", &paging_report, .columns =
		"swap_in_pages_per_s,swap_out_pages_per_s" },
	[SHEET_PAGING] = { "-B", &paging_report, .columns =
		"read_kib_per_s,write_kib_per_s,faults_per_s,majflt_per_s,freed_pages_per_s,"
		"background_scans_per_s,direct_scans_per_s,reclaimed_pages_per_s,"
		"promoted_pages_per_s,demoted_pages_per_s" },
	[SHEET_IO] = { "-b", &io_total_report, .columns =
		"requests_per_s,reads_per_s,writes_per_s,discards_per_s,read_sectors_per_s,"
		"write_sectors_per_s,discard_sectors_per_s" },
	[SHEET_MEMORY] = { "-r", &memory_report, .least_unit = 'k', .columns =
		MEMORY_COLUMNS },
	[SHEET_MEMORY_ALL] = { "-r ALL", &memory_report, .least_unit = 'k', .columns =
		MEMORY_COLUMNS
		",shared_kib,anonymous_kib,slab_kib,kernel_stacks_kib,page_tables_kib,vmalloc_kib" },
	[SHEET_SWAP] = { "-S", &memory_report, .least_unit = 'k', .columns =
		"swap_free_kib,swap_used_kib,swap_used_pct,swap_cached_kib,swap_cached_pct" },
	[SHEET_HUGE] = { "-H", &memory_report, .least_unit = 'k', .columns =
		"huge_free_kib,huge_used_kib,huge_used_pct,huge_reserved_kib,huge_surplus_kib" },
	[SHEET_TABLES] = { "-v", &kernel_report, .columns =
		"unused_dentries,open_files,inodes,terminals" },
	[SHEET_LOAD] = { "-q", &load_report, .columns =
		"running,tasks,load1,load5,load15,blocked" },
	[SHEET_DISK] = { "-d", &disk_report, .rows = ROW_FOR_EACH_DISK, .least_unit = 'k', .columns =
		"device,requests_per_s,read_kib_per_s,write_kib_per_s,discard_kib_per_s,"
		"size_kib,queue_length,await_ms,util_pct" },
	[SHEET_DEV] = { "-n DEV", &link_report, .rows = ROW_FOR_EACH_LINK, .least_unit = 'B', .columns =
		"link,rx_packets_per_s,tx_packets_per_s,rx_kib_per_s,tx_kib_per_s,"
		"rx_compressed_per_s,tx_compressed_per_s,rx_multicast_per_s,util_pct" },
	[SHEET_EDEV] = { "-n EDEV", &link_report, .rows = ROW_FOR_EACH_LINK, .columns =
		"link,rx_errors_per_s,tx_errors_per_s,collisions_per_s,rx_drops_per_s,"
		"tx_drops_per_s,tx_carrier_per_s,rx_frame_per_s,rx_fifo_per_s,tx_fifo_per_s" },
	[SHEET_NFS] = { "-n NFS", &nfs_report, .columns =
		"nfs_calls_per_s,nfs_retransmits_per_s,nfs_reads_per_s,nfs_writes_per_s,"
		"nfs_accesses_per_s,nfs_getattrs_per_s" },
	[SHEET_NFSD] = { "-n NFSD", &nfsd_report, .columns =
		"nfsd_calls_per_s,nfsd_bad_calls_per_s,nfsd_packets_per_s,"
		"nfsd_udp_packets_per_s,nfsd_tcp_packets_per_s,nfsd_cache_hits_per_s,"
		"nfsd_cache_misses_per_s,nfsd_reads_per_s,nfsd_writes_per_s,nfsd_accesses_per_s,"
		"nfsd_getattrs_per_s" },
	[SHEET_SOCK] = { "-n SOCK", &socket_count_report, .columns =
		"sockets,tcp_sockets,udp_sockets,raw_sockets,fragments,time_wait" },
	[SHEET_IP] = { "-n IP", &ip_report, .columns =
		"ip_received_per_s,ip_forwarded_per_s,ip_delivered_per_s,ip_sent_per_s,"
		"ip_fragments_received_per_s,ip_reassembled_per_s,ip_fragmented_per_s,"
		"ip_fragments_made_per_s" },
	[SHEET_EIP] = { "-n EIP", &ip_report, .columns =
		"ip_bad_headers_per_s,ip_bad_addresses_per_s,ip_unknown_protocols_per_s,"
		"ip_rx_discards_per_s,ip_tx_discards_per_s,ip_tx_no_routes_per_s,"
		"ip_reassembly_failures_per_s,ip_fragment_failures_per_s" },
	[SHEET_ICMP] = { "-n ICMP", &icmp_report, .columns =
		"icmp_rx_messages_per_s,icmp_tx_messages_per_s,icmp_rx_echoes_per_s,"
		"icmp_rx_echo_replies_per_s,icmp_tx_echoes_per_s,icmp_tx_echo_replies_per_s,"
		"icmp_rx_timestamps_per_s,icmp_rx_timestamp_replies_per_s,"
		"icmp_tx_timestamps_per_s,icmp_tx_timestamp_replies_per_s,icmp_rx_masks_per_s,"
		"icmp_rx_mask_replies_per_s,icmp_tx_masks_per_s,icmp_tx_mask_replies_per_s" },
	[SHEET_EICMP] = { "-n EICMP", &icmp_report, .columns =
		"icmp_rx_errors_per_s,icmp_tx_errors_per_s,icmp_rx_unreachables_per_s,"
		"icmp_tx_unreachables_per_s,icmp_rx_time_exceeded_per_s,"
		"icmp_tx_time_exceeded_per_s,icmp_rx_parameter_problems_per_s,"
		"icmp_tx_parameter_problems_per_s,icmp_rx_quenches_per_s,icmp_tx_quenches_per_s,"
		"icmp_rx_redirects_per_s,icmp_tx_redirects_per_s" },
	[SHEET_TCP] = { "-n TCP", &tcp_report, .columns =
		"active_per_s,passive_per_s,rx_segments_per_s,tx_segments_per_s" },
	[SHEET_ETCP] = { "-n ETCP", &tcp_report, .columns =
		"failed_per_s,resets_per_s,retransmits_per_s,rx_errors_per_s,tx_resets_per_s" },
	[SHEET_UDP] = { "-n UDP", &udp_report, .columns =
		"udp_received_per_s,udp_sent_per_s,udp_no_port_per_s,udp_errors_per_s" },
	[SHEET_SOCK6] = { "-n SOCK6", &socket_count_report, .columns =
		"tcp6_sockets,udp6_sockets,raw6_sockets,fragments6" },
	[SHEET_IP6] = { "-n IP6", &ip6_report, .columns =
		"ip6_received_per_s,ip6_forwarded_per_s,ip6_delivered_per_s,ip6_sent_per_s,"
		"ip6_fragments_received_per_s,ip6_reassembled_per_s,ip6_rx_multicast_per_s,"
		"ip6_tx_multicast_per_s,ip6_fragmented_per_s,ip6_fragments_made_per_s" },
	[SHEET_EIP6] = { "-n EIP6", &ip6_report, .columns =
		"ip6_bad_headers_per_s,ip6_bad_addresses_per_s,ip6_unknown_protocols_per_s,"
		"ip6_too_big_per_s,ip6_rx_discards_per_s,ip6_tx_discards_per_s,"
		"ip6_rx_no_routes_per_s,ip6_tx_no_routes_per_s,ip6_reassembly_failures_per_s,"
		"ip6_fragment_failures_per_s,ip6_truncated_per_s" },
	[SHEET_ICMP6] = { "-n ICMP6", &icmp6_report, .columns =
		"icmp6_rx_messages_per_s,icmp6_tx_messages_per_s,icmp6_rx_echoes_per_s,"
		"icmp6_rx_echo_replies_per_s,icmp6_tx_echo_replies_per_s,"
		"icmp6_rx_group_queries_per_s,icmp6_rx_group_reports_per_s,"
		"icmp6_tx_group_reports_per_s,icmp6_rx_group_leaves_per_s,"
		"icmp6_tx_group_leaves_per_s,icmp6_rx_router_requests_per_s,"
		"icmp6_tx_router_requests_per_s,icmp6_rx_router_adverts_per_s,"
		"icmp6_rx_neighbour_requests_per_s,icmp6_tx_neighbour_requests_per_s,"
		"icmp6_rx_neighbour_adverts_per_s,icmp6_tx_neighbour_adverts_per_s" },
	[SHEET_EICMP6] = { "-n EICMP6", &icmp6_report, .columns =
		"icmp6_rx_errors_per_s,icmp6_rx_unreachables_per_s,icmp6_tx_unreachables_per_s,"
		"icmp6_rx_time_exceeded_per_s,icmp6_tx_time_exceeded_per_s,"
		"icmp6_rx_parameter_problems_per_s,icmp6_tx_parameter_problems_per_s,"
		"icmp6_rx_redirects_per_s,icmp6_tx_redirects_per_s,icmp6_rx_too_big_per_s,"
		"icmp6_tx_too_big_per_s" },
	[SHEET_UDP6] = { "-n UDP6", &udp6_report, .columns =
		"udp6_received_per_s,udp6_sent_per_s,udp6_no_port_per_s,udp6_errors_per_s" },
	[SHEET_SOFT] = { "-n SOFT", &softnet_report, .rows = ROW_FOR_EACH_CPU, .columns =
		"cpu,processed_per_s,dropped_per_s,squeezed_per_s,woken_per_s,"
		"flow_limited_per_s,backlog" },
	[SHEET_MHZ] = { "-m CPU", &cpu_report, .rows = ROW_FOR_EACH_CPU, .columns =
		"cpu,mhz" },
	[SHEET_FILESYSTEM] = { "-F", &filesystem_report, .rows = ROW_FOR_EACH_FILESYSTEM, .least_unit = 'B', .columns =
		SPACE_COLUMNS ",filesystem" },
	[SHEET_MOUNT] = { "-F MOUNT", &filesystem_report, .rows = ROW_FOR_EACH_FILESYSTEM, .least_unit = 'B', .columns =
		SPACE_COLUMNS ",mount" },
	[SHEET_PSI_CPU] = { "-q CPU", &pressure_report, .columns =
		"cpu_pressure_10s_pct,cpu_pressure_60s_pct,cpu_pressure_300s_pct,"
		"cpu_pressure_pct" },
	[SHEET_PSI_IO] = { "-q IO", &pressure_report, .columns =
		"io_pressure_10s_pct,io_pressure_60s_pct,io_pressure_300s_pct,io_pressure_pct,"
		"io_full_10s_pct,io_full_60s_pct,io_full_300s_pct,io_full_pct" },
	[SHEET_PSI_MEMORY] = { "-q MEM", &pressure_report, .columns =
		"memory_pressure_10s_pct,memory_pressure_60s_pct,memory_pressure_300s_pct,"
		"memory_pressure_pct,memory_full_10s_pct,memory_full_60s_pct,"
		"memory_full_300s_pct,memory_full_pct" },
};
/* clang-format on */
