/* Runs in the kernel, and follows block requests. A request is made in the context of whoever asks,
 * and ends in an interrupt. Its start is the kernel's own, so that a length includes the time in
 * the queue, as diskstats' do. */
#include "collect/kernel/requests.h"
#include "bpf/kernel/sums.h"
#include "bpf/kernel/task.h"
#include "snapshot/bucket.h"

#define OPERATION_MASK 0xff
#define FLAG(name) (1U << bpf_core_enum_value(enum req_flag_bits, __REQ_##name))
/* These bits of a page's mapping mark it as no file's. */
#define NO_FILE 3
/* Who dirtied a file is kept for each run of 2^8 pages. The last who dirtied any of it answers for
 * those that were dirtied before we came. */
#define CHUNK_BITS 8
#define WHOLE_FILE (~0ULL)
#define JOURNAL_DELAY_NS 1000000000

struct owner {
	__u32 pid, kind;
	char name[PROBE_NAME_BYTES];
};

struct set {
	__u64 bios[REQUEST_WAYS];
	struct owner owners[REQUEST_WAYS];
};

struct chunk {
	__u64 mapping, number;
};

struct syncer {
	struct owner owner;
	__u64 at_ns;
};

SETTINGS(struct request_settings);

MAP(in_flight, BPF_MAP_TYPE_ARRAY, __u32, struct set, 0);
MAP(dirtiers, BPF_MAP_TYPE_LRU_HASH, struct chunk, struct owner, 0);
MAP(syncers, BPF_MAP_TYPE_LRU_HASH, __u64, struct syncer, 0); /* the last of each disk */

static __always_inline __u64 number_at(const void *pointer)
{
	__u64 number = 0;

	bpf_probe_read_kernel(&number, sizeof(number), pointer);
	return number;
}

static __always_inline __u64 disk_number(struct gendisk *disk)
{
	return (__u64)disk->major << 32 | (__u32)disk->first_minor;
}

static __always_inline void identify(struct owner *owner, struct task_struct *task)
{
	struct task_struct *process = task->group_leader;

	owner->pid = task_quick_id(process);
	__builtin_memcpy(owner->name, process->comm, sizeof(owner->name));
}

static __always_inline struct chunk chunk_of(struct page *page)
{
	struct folio *folio = (void *)page;
	__u64 index = bpf_core_field_exists(folio->index) ? BPF_CORE_READ(folio, index)
							  : BPF_CORE_READ(page, index);

	return (struct chunk){ .mapping = (__u64)BPF_CORE_READ(page, mapping),
			       .number = index >> CHUNK_BITS };
}

/* A file system's own threads dirty its metadata, and are no better an answer than the flusher. */
static __always_inline int note_dirtier(const __u64 *arguments)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct chunk chunk = chunk_of((void *)number_at(arguments));
	struct owner owner = { .kind = REQUEST_BUFFERED_WRITE };

	if (task->flags & PF_KTHREAD)
		return 0;

	const struct owner *known = bpf_map_lookup_elem(&dirtiers, &chunk);

	identify(&owner, task);
	if (known && known->pid == owner.pid)
		return 0;
	bpf_map_update_elem(&dirtiers, &chunk, &owner, BPF_ANY);
	chunk.number = WHOLE_FILE;
	bpf_map_update_elem(&dirtiers, &chunk, &owner, BPF_ANY);
	return 0;
}

/* The tracepoint got the first name in Linux 5.16. */
SEC("tp_btf/writeback_dirty_folio")
int on_writeback_dirty_folio(__u64 *arguments)
{
	return note_dirtier(arguments);
}

SEC("tp_btf/writeback_dirty_page")
int on_writeback_dirty_page(__u64 *arguments)
{
	return note_dirtier(arguments);
}

static __always_inline struct sum *sum_of_disk(const struct sum_key *key, struct gendisk *disk,
					       const struct owner *owner)
{
	bool is_new = false;
	struct sum *sum = sum_of(key, &is_new);

	if (sum && is_new) {
		bpf_core_read(sum->disk, sizeof(sum->disk), &disk->disk_name);
		if (owner)
			__builtin_memcpy(sum->name, owner->name, sizeof(sum->name));
	}
	return sum;
}

/* A process that calls fsync writes its own pages, and then has a journal's thread flush for it. */
static __always_inline void count_flush(struct gendisk *disk, const struct owner *asker,
					bool by_kernel)
{
	struct sum_key key = { .disk = disk_number(disk), .kind = REQUEST_FLUSH };
	const struct syncer *last = by_kernel ? bpf_map_lookup_elem(&syncers, &key.disk) : 0;
	struct owner owner = *asker;

	if (last && bpf_ktime_get_ns() - last->at_ns < JOURNAL_DELAY_NS)
		owner = last->owner;
	key.pid = owner.pid;

	struct sum *sum = sum_of_disk(&key, disk, &owner);

	if (sum)
		ADD(sum->count, 1);
}

static __always_inline void find_writer(struct owner *owner, struct bio *bio, bool by_kernel)
{
	void *vector = (void *)BPF_CORE_READ(bio, bi_io_vec) +
		       (__u64)bio->bi_iter.bi_idx * bpf_core_type_size(struct bio_vec);
	struct chunk chunk = chunk_of(BPF_CORE_READ((struct bio_vec *)vector, bv_page));

	if (!chunk.mapping || chunk.mapping & NO_FILE)
		return;
	if (!by_kernel && bio->bi_opf & FLAG(SYNC)) {
		struct syncer syncer = { .owner = *owner, .at_ns = bpf_ktime_get_ns() };

		bpf_map_update_elem(&syncers, &(__u64){ disk_number(bio->bi_bdev->bd_disk) },
				    &syncer, BPF_ANY);
	}

	const struct owner *dirtier = bpf_map_lookup_elem(&dirtiers, &chunk);

	chunk.number = WHOLE_FILE;
	if (!dirtier)
		dirtier = bpf_map_lookup_elem(&dirtiers, &chunk);
	owner->kind = REQUEST_BUFFERED_WRITE;
	if (dirtier)
		*owner = *dirtier;
	else if (by_kernel && owner->name[0] == 'k' && owner->name[1] == 'w')
		*owner = (struct owner){
			.kind = REQUEST_ORPHANED_WRITE
		}; /* a kworker is no answer */
}

static __always_inline struct set *set_of(__u64 bio)
{
	return bpf_map_lookup_elem(&in_flight, &(__u32){ mix(0, bio) % REQUEST_SETS });
}

/* A bio that was merged into another leaves its place taken, until its address is used again or the
 * set is full. */
static __always_inline void remember(__u64 bio, const struct owner *owner)
{
	struct set *set = set_of(bio);
	__u32 way = REQUEST_WAYS;

	if (!set)
		return;
	for (__u32 i = 0; i < REQUEST_WAYS; i++)
		if (set->bios[i] == bio || (!set->bios[i] && way == REQUEST_WAYS))
			way = i;
	if (way == REQUEST_WAYS)
		way = bpf_get_prandom_u32();
	barrier_var(way);
	way %= REQUEST_WAYS;
	set->bios[way] = bio;
	set->owners[way] = *owner;
}

static __always_inline void recall(__u64 bio, struct owner *owner)
{
	struct set *set = set_of(bio);

	for (__u32 i = 0; set && bio && i < REQUEST_WAYS; i++) {
		if (set->bios[i] == bio) {
			*owner = set->owners[i];
			set->bios[i] = 0;
		}
	}
}

/* The bio is about to be the first of a request. */
static __always_inline int take_bio(struct bio **arguments)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct bio *bio = arguments[0];
	struct owner owner = { .kind = bio->bi_opf & OPERATION_MASK };

	if (owner.kind > REQUEST_WRITE)
		return 0;
	identify(&owner, task);
	if (bio->bi_opf & FLAG(PREFLUSH))
		count_flush(bio->bi_bdev->bd_disk, &owner, task->flags & PF_KTHREAD);
	if (!bio->bi_iter.bi_size)
		return 0;
	if (owner.kind == REQUEST_WRITE)
		find_writer(&owner, bio, task->flags & PF_KTHREAD);
	remember(number_at(arguments), &owner);
	return 0;
}

SEC("tp_btf/block_getrq")
int on_request(struct bio **arguments)
{
	return take_bio(arguments);
}

SEC("tp_btf/block_bio_frontmerge")
int on_front_merge(struct bio **arguments)
{
	return take_bio(arguments);
}

static __always_inline void count_for_owner(struct sum_key key, struct request *request,
					    struct gendisk *disk, __u64 bytes, __u64 ns)
{
	struct owner owner = { .kind = key.kind };

	recall((__u64)BPF_CORE_READ(request, bio), &owner);
	key.pid = owner.pid;
	key.kind = (__u16)owner.kind;

	struct sum *sum = sum_of_disk(&key, disk, &owner);

	if (!sum)
		return;
	ADD(sum->count, 1);
	ADD(sum->bytes, bytes);
	ADD(sum->ns, ns);
	if (ns > sum->longest_ns)
		sum->longest_ns = ns;
}

struct completion {
	struct request *request;
	__u64 status, bytes;
};

/* A write that goes with a flush ends twice, the second time with no bytes. */
SEC("tp_btf/block_rq_complete")
int on_completion(struct completion *arguments)
{
	struct request *request = arguments->request;
	struct gendisk *disk =
		bpf_core_field_exists(request->rq_disk) ? request->rq_disk : request->q->disk;
	__u32 kind = request->cmd_flags & OPERATION_MASK, bytes = (__u32)arguments->bytes;

	if (!disk || kind > REQUEST_FLUSH || (kind != REQUEST_FLUSH && !bytes))
		return 0;

	struct sum_key key = { .disk = disk_number(disk), .kind = (__u16)kind };
	__u64 start_ns = request->start_time_ns, now_ns = bpf_ktime_get_ns();
	__u64 ns = start_ns && now_ns > start_ns ? now_ns - start_ns : 0;

	if (settings.by_process && kind != REQUEST_FLUSH)
		count_for_owner(key, request, disk, bytes, ns);
	if (!settings.by_length || !ns || bytes < request->__data_len)
		return 0;
	key.bucket = (__u16)(bucket_of(ns) + 1);

	struct sum *sum = sum_of_disk(&key, disk, 0);

	if (sum)
		ADD(sum->count, 1);
	return 0;
}
