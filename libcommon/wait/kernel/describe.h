/* Finding the key of what a thread waits for, and describing it to the reader if that is new in
 * this epoch. It has to be done at once: a descriptor's number means nothing a moment later. */
#pragma once

#include <bpf/bpf_endian.h>

#include "bpf/kernel/task.h"
#include "wait/kernel/cause.h"

#define MAX_PATH_STEPS 32
#define FMODE_WRITE 2
#define DEVICE_MINOR_BITS 20
#define AF_UNIX 1
#define AF_INET 2
#define AF_INET6 10
#define TCP_CLOSE 7
#define TCP_LISTEN 10
#define ANON_INODE_FS_MAGIC 0x09041934
/* The frames before this one may be the probe's own. */
#define SITE_CODE_FRAME 4
#define NEAR_CODE_BYTES (1ULL << 28)

/* The type in an inode's mode. */
enum {
	MODE_PIPE = 1,
	MODE_DEVICE = 2,
	MODE_SOCKET = 12,
	MODE_SHIFT = 12,
};

MAP(epoch, BPF_MAP_TYPE_ARRAY, __u32, struct wait_epoch, BPF_F_MMAPABLE);
/* A cache in which a new entry replaces whatever is in its slot. */
MAP(told, BPF_MAP_TYPE_ARRAY, __u32, __u64, 0);
RING(descriptions);

static __always_inline struct wait_epoch *this_epoch(void)
{
	return bpf_map_lookup_elem(&epoch, &(__u32){ 0 });
}

/* Whether the reader lacks that key. If so, it counts as told from here on. */
static __always_inline bool is_news(__u64 key)
{
	__u64 *slot = bpf_map_lookup_elem(&told, &(__u32){ key % TOLD_SLOTS });
	struct wait_epoch *now = this_epoch();

	if (!slot || !now || *slot == (key ^ now->start_ns))
		return false;
	*slot = key ^ now->start_ns;
	return true;
}

/* With room for that member of the union. If there is none, the key becomes that of the others. */
#define RESERVE(key, type, member)                                                                 \
	reserve(key, type,                                                                         \
		__builtin_offsetof(struct wait_description, member) +                              \
			sizeof(((struct wait_description *)0)->member))
/* NULL if there is nothing to tell. */
#define BEGIN_TELLING(key, type, member) (is_news(*(key)) ? RESERVE(key, type, member) : 0)

static __always_inline struct wait_description *reserve(__u64 *key, enum object_type type,
							__u64 bytes)
{
	struct wait_description *about = bpf_ringbuf_reserve(&descriptions, bytes, 0);

	if (about) {
		about->key = *key;
		about->type = type;
		return about;
	}

	__u64 *slot = bpf_map_lookup_elem(&told, &(__u32){ *key % TOLD_SLOTS });
	struct wait_epoch *now = this_epoch();

	if (slot && now) {
		*slot = 0;
		now->undescribed++;
	}
	*key = KEY_OF_OTHERS;
	return 0;
}

/* Waking the reader from within the scheduler would cause the next switch. */
static __always_inline void tell(struct wait_description *about)
{
	bpf_ringbuf_submit(about, BPF_RB_NO_WAKEUP);
}

/* It stops at the task's own root, so a container's paths are those that it knows. */
static __always_inline void walk_path(struct described_file *out, struct file *file,
				      struct dentry *root)
{
	struct dentry *entry = BPF_CORE_READ(file, f_path.dentry);
	struct mount *mount = (void *)BPF_CORE_READ(file, f_path.mnt) -
			      bpf_core_field_offset(((struct mount *)0)->mnt);

	out->is_whole = out->bytes = 0;
	for (int step = 0; step < MAX_PATH_STEPS; step++) {
		struct dentry *parent = BPF_CORE_READ(entry, d_parent);
		/* Read back from there, it is not traced by the verifier along each path. */
		__u64 used = *(volatile __u32 *)&out->bytes;

		if (entry == root) {
			out->is_whole = true;
			return;
		}
		if (entry == BPF_CORE_READ(mount, mnt.mnt_root)) {
			struct mount *above = BPF_CORE_READ(mount, mnt_parent);

			if ((out->is_whole = above == mount))
				return;
			entry = BPF_CORE_READ(mount, mnt_mountpoint);
			mount = above;
			continue;
		}
		if (used >= DESCRIPTION_BYTES)
			return;

		long bytes = bpf_probe_read_kernel_str(out->names + used, DESCRIPTION_BYTES,
						       BPF_CORE_READ(entry, d_name.name));

		if (bytes <= 0)
			return;
		out->bytes = used + bytes;
		/* One that is in no folder, such as an eventfd, has only its name. */
		if ((out->is_whole = entry == parent))
			return;
		entry = parent;
	}
}

static __always_inline __u64 describe_file(struct task_struct *task, struct file *file,
					   enum object_type type)
{
	struct dentry *entry = BPF_CORE_READ(file, f_path.dentry),
		      *root = BPF_CORE_READ(task, fs, root.dentry);
	__u64 inode = BPF_CORE_READ(file, f_inode, i_ino),
	      key = mix(mix(mix((__u64)entry, (__u64)root), BPF_CORE_READ(entry, d_name.hash_len)),
			inode);
	struct wait_description *about = BEGIN_TELLING(&key, type, file);

	if (about) {
		about->file.inode = inode;
		walk_path(&about->file, file, root);
		tell(about);
	}
	return key;
}

/* Its two ends differ in who is at the other. */
static __always_inline __u64 describe_pipe(struct task_struct *task, struct file *file,
					   struct inode *inode)
{
	__u32 writes = BPF_CORE_READ(file, f_mode) & FMODE_WRITE;
	__u64 number = BPF_CORE_READ(inode, i_ino), key = mix(mix(OBJECT_PIPE, writes), number);
	struct wait_description *about = BEGIN_TELLING(&key, OBJECT_PIPE, pipe);

	if (about) {
		about->pipe = (struct described_pipe){ .inode = number,
						       .writes = writes,
						       .pid = task_quick_id(task->group_leader) };
		tell(about);
	}
	return key;
}

/* A server's end has the name itself, and a client's has it at its peer. */
static __always_inline struct unix_address *unix_name(struct sock *sock)
{
	struct unix_sock *own = (void *)sock;

	if (!bpf_core_type_exists(struct unix_sock))
		return 0;

	struct unix_sock *peer = (void *)BPF_CORE_READ(own, peer);

	return BPF_CORE_READ(own, addr) ?: BPF_CORE_READ(peer, addr);
}

static __always_inline void copy_unix_name(struct described_socket *out, struct unix_address *name)
{
	__u64 bytes = BPF_CORE_READ(name, len) - sizeof(__u16);

	__builtin_memset(out->path, 0, sizeof(out->path));
	barrier_var(bytes);
	if (bytes <= sizeof(out->path))
		bpf_probe_read_kernel(out->path, bytes,
				      (void *)name + bpf_core_field_offset(name->name) +
					      sizeof(__u16));
}

/* A connection that was accepted has inherited its listener's backlog. The port at its far end is a
 * client's, which says nothing, and is left out. */
static __always_inline void describe_socket(struct wait_cause *cause, struct sock *sock)
{
	struct sock_common *common = (void *)sock;
	__u16 family = BPF_CORE_READ(common, skc_family), port = 0;
	__u8 state = BPF_CORE_READ(common, skc_state);
	bool is_internet = family == AF_INET || family == AF_INET6;
	struct unix_address *name = family == AF_UNIX ? unix_name(sock) : 0;
	__u64 address[2] = { 0 };

	if (state == TCP_LISTEN || (state == TCP_CLOSE && family != AF_UNIX)) {
		cause->object_type = OBJECT_LISTENER;
		port = is_internet ? BPF_CORE_READ(common, skc_num) : 0;
	} else {
		cause->object_type = OBJECT_CONNECTION;
		if (is_internet && !BPF_CORE_READ(sock, sk_max_ack_backlog))
			port = bpf_ntohs(BPF_CORE_READ(common, skc_dport));
		if (family == AF_INET)
			bpf_core_read(address, sizeof(__u32), &common->skc_daddr);
		else if (family == AF_INET6 && bpf_core_field_exists(common->skc_v6_daddr))
			bpf_core_read(address, sizeof(address), &common->skc_v6_daddr);
	}
	cause->object = mix(mix(mix((__u64)name, family << 16 | port), address[0]), address[1]);

	struct wait_description *about = BEGIN_TELLING(&cause->object, cause->object_type, socket);

	if (!about)
		return;
	about->socket.family = family;
	about->socket.port = port;
	__builtin_memcpy(about->socket.address, address, sizeof(address));
	copy_unix_name(&about->socket, name);
	tell(about);
}

static __always_inline void describe_descriptor(struct wait_cause *cause, struct task_struct *task,
						__u32 number)
{
	struct fdtable *table = task->files->fdt;
	struct file *file = 0;

	if (number < table->max_fds)
		bpf_probe_read_kernel(&file, sizeof(void *), table->fd + number);
	if (!file)
		return;

	struct inode *inode = BPF_CORE_READ(file, f_inode);
	int mode = BPF_CORE_READ(inode, i_mode) >> MODE_SHIFT;

	if (mode == MODE_PIPE) {
		cause->object_type = OBJECT_PIPE;
		cause->object = describe_pipe(task, file, inode);
	} else if (mode == MODE_SOCKET) {
		struct socket *socket = BPF_CORE_READ(file, private_data);

		describe_socket(cause, BPF_CORE_READ(socket, sk));
	} else {
		if (mode == MODE_DEVICE)
			cause->object_type =
				device_type(BPF_CORE_READ(inode, i_rdev) >> DEVICE_MINOR_BITS);
		else if (BPF_CORE_READ(inode, i_sb, s_magic) == ANON_INODE_FS_MAGIC)
			cause->object_type = OBJECT_EVENTS;
		else
			cause->object_type = OBJECT_FILE;
		cause->object = describe_file(task, file, cause->object_type);
	}
}

/* Only of the task that is running. The key has to come from the text, which is read into the ring
 * for want of other room. */
static __always_inline __u64 describe_path(__u64 address)
{
	__u64 key = OBJECT_PATH;
	struct wait_description *about = RESERVE(&key, OBJECT_PATH, path);

	if (!about)
		return key;
	__builtin_memset(about->path, 0, sizeof(about->path));
	bpf_probe_read_user_str(about->path, sizeof(about->path), (const void *)address);
	for (__u32 i = 0; i < sizeof(about->path) / sizeof(__u64); i++)
		key = mix(key, ((const __u64 *)about->path)[i]);
	about->key = key;
	if (is_news(key))
		tell(about);
	else
		bpf_ringbuf_discard(about, BPF_RB_NO_WAKEUP);
	return key;
}

static __always_inline __u64 describe_futex(struct task_struct *task, __u64 address)
{
	__u64 key = mix(mix(OBJECT_MUTEX, task->tgid), address);
	struct wait_description *about = BEGIN_TELLING(&key, OBJECT_MUTEX, futex);

	if (about) {
		about->futex.address = address;
		about->futex.pid = task_quick_id(task->group_leader);
		tell(about);
	}
	return key;
}

/* The kernel's lock that a task last found taken. */
struct wanted_lock {
	__u64 address; /* 0 for none */
	__u32 flags;
};

/* `event` is the program's context if the task is the one that is running, and otherwise NULL. A
 * variable of the kernel's lies near its code; the address of any other lock would only multiply
 * the keys. */
static __always_inline __u64 describe_site(void *event, struct task_struct *task,
					   const struct wanted_lock *lock)
{
	struct described_site site = { .has_lock = lock->address != 0,
				       .lock_flags = lock->address ? lock->flags : 0 };

	if (event)
		bpf_get_stack(event, site.frames, sizeof(site.frames), 0);
	else
		bpf_get_task_stack(task, site.frames, sizeof(site.frames), 0);
	if (lock->address - site.frames[SITE_CODE_FRAME] + NEAR_CODE_BYTES < 2 * NEAR_CODE_BYTES)
		site.lock = lock->address;
	site.is_mmap_lock = lock->address == (__u64)BPF_CORE_READ(task, mm) +
						     bpf_core_field_offset(task->mm->mmap_lock);

	__u64 key = mix(site.lock, site.lock_flags << 2 | site.has_lock << 1 | site.is_mmap_lock);

	for (int i = 0; i < SITE_FRAMES; i++)
		key = mix(key, site.frames[i]);

	struct wait_description *about = BEGIN_TELLING(&key, OBJECT_NONE, site);

	if (about) {
		about->site = site;
		tell(about);
	}
	return key;
}
