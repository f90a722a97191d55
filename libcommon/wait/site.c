#include "wait/site.h"

#include <stdio.h>

/* Each list has the starts of functions' names, with a space after each. */
static const struct {
	enum wait_state state;
	const char *kind, *starts;
} signs[] = {
	{ STATE_MEMORY, NULL,
	  "do_swap_page swap_read shmem_swapin try_to_free_pages try_to_free_mem_cgroup shrink_node reclaim_throttle "
	  "try_to_compact_pages compact_zone migration_entry_wait __alloc_pages_slowpath mem_cgroup_handle_over_high "
	  "__mem_cgroup_handle_over_high " },
	{ STATE_KERNEL_LOCK, "mutex", "__mutex_lock mutex_lock " },
	{ STATE_KERNEL_LOCK, "rwsem:read", "rwsem_down_read " },
	{ STATE_KERNEL_LOCK, "rwsem:write", "rwsem_down_write " },
	{ STATE_KERNEL_LOCK, "percpu-rwsem", "percpu_rwsem_wait " },
	{ STATE_KERNEL_LOCK, "semaphore", "__down_common ___down_common " },
	{ STATE_LOCK, NULL, "futex_ __futex_wait do_semtimedop __do_semtimedop " },
	{ STATE_LOCK, "file",
	  "locks_lock_inode_wait flock_lock_inode fcntl_setlk do_lock_file_wait " },
	{ STATE_DISK, NULL,
	  "io_schedule folio_wait wait_on_page __lock_page __folio_lock __wait_on_buffer __lock_buffer submit_bio_wait "
	  "blk_ rq_qos_wait balance_dirty_pages wb_wait_for_completion jbd2_ wait_transaction_locked xlog_ xfs_ btrfs_ "
	  "rpc_wait_bit nfs_ request_wait_answer " },
	{ STATE_PIPE, NULL, "pipe_ anon_pipe_ wait_for_partner n_tty_ " },
	{ STATE_NETWORK, NULL,
	  "sk_wait_data sk_stream_wait inet_csk_accept __inet_stream_connect __skb_wait_for_more sock_alloc_send unix_ " },
	{ STATE_POLL, NULL,
	  "ep_poll do_epoll_wait do_select do_poll do_sys_poll poll_schedule_timeout io_cqring_wait io_sq_thread "
	  "io_wq_worker eventfd_read inotify_read " },
	{ STATE_SLEEP, NULL,
	  "do_nanosleep hrtimer_nanosleep do_wait sigsuspend do_sigtimedwait __do_sys_pause signalfd_ timerfd_read " },
	{ STATE_STOPPED, NULL, "do_freezer_trap __refrigerator do_signal_stop ptrace_stop " },
};

/* The probe itself, the scheduler, and the insides of locks. */
static const char ways_to_wait[] =
	"bpf_ __bpf_ __traceiter trace_ perf_ __perf_ ___perf_ __switch_to __schedule schedule io_schedule "
	"preempt_schedule wait_for_completion wait_for_common __wait_for_common wait_woken mutex_lock __mutex_lock "
	"rwsem_ down __down ___down percpu_rwsem __percpu_down rt_mutex _raw_ do_raw_ raw_spin_ queued_ native_queued_ "
	"__pv_queued_ mmap_read_lock mmap_write_lock ";

/* The only lock that these take themselves is that of the address space. */
static const char mmap_lock_callers[] =
	"vm_mmap_pgoff __vm_munmap do_mprotect_pkey do_madvise madvise_lock __do_sys_brk __do_sys_mremap "
	"lock_mm_and_find_vma get_mmap_lock_carefully do_user_addr_fault __mm_populate ";

static bool starts_with_any(const char *name, const char *starts)
{
	for (size_t length; *starts; starts += length + 1) {
		length = strcspn(starts, " ");
		if (strncmp(name, starts, length) == 0)
			return true;
	}
	return false;
}

/* The innermost sign stands, but a wait that is part of freeing or fetching memory is for that. */
void site_add_function(struct wait_site *site, const char *name)
{
	for (size_t i = 0; i < ARRAY_LEN(signs); i++) {
		if ((!site->state || signs[i].state == STATE_MEMORY) &&
		    starts_with_any(name, signs[i].starts)) {
			site->state = signs[i].state;
			site->kind = signs[i].kind;
		}
	}
	/* A compiler adds endings such as .isra.0. */
	if (!site->function[0] && !starts_with_any(name, ways_to_wait))
		snprintf(site->function, sizeof(site->function), "%.*s", (int)strcspn(name, "."),
			 name);
}

void site_from_wchan(struct wait_site *site, const char *name)
{
	site_add_function(site, name);
	if (!starts_with_any(name, mmap_lock_callers))
		return;
	site->state = STATE_KERNEL_LOCK;
	strcpy(site->lock, "mmap_lock");
}

static const char *kind_of_lock(uint32_t flags)
{
	enum {
		SPINS = 1,
		READS = 2,
		WRITES = 4,
		REAL_TIME = 8,
		PER_CPU = 16,
		MUTEX = 32
	};

	if (flags & (MUTEX | REAL_TIME))
		return flags & MUTEX ? "mutex" : "rt-mutex";
	if (flags & PER_CPU)
		return "percpu-rwsem";
	if (flags & READS)
		return flags & SPINS ? "rwlock:read" : "rwsem:read";
	if (flags & WRITES)
		return flags & SPINS ? "rwlock:write" : "rwsem:write";
	return flags & SPINS ? "spinlock" : "semaphore";
}

void site_set_lock(struct wait_site *site, uint32_t flags, const char *name)
{
	site->state = STATE_KERNEL_LOCK;
	site->kind = kind_of_lock(flags);
	snprintf(site->lock, sizeof(site->lock), "%s", name ? name : "");
}
