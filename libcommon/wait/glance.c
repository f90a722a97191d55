#include "wait/glance.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/file.h"
#include "proc/task_stat.h"

struct seen_call {
	int64_t number;
	uint64_t arguments[6];
	bool is_running;
};

void glancer_init(struct glancer *glancer, const char *root)
{
	*glancer = (struct glancer){ 0 };
	calls_init(&glancer->calls);
	glancer_refresh(glancer, root);
}

void glancer_refresh(struct glancer *glancer, const char *root)
{
	glancer->holders.root = glancer->variables.root = root;
	glancer->variables.pid = 0;
	glancer->sockets.is_fresh = false;
	holders_expire(&glancer->holders);
}

void glancer_free(struct glancer *glancer)
{
	holders_free(&glancer->holders);
	variables_free(&glancer->variables);
	socket_table_free(&glancer->sockets);
	buf_free(&glancer->text);
}

void glance_free(struct glance *glance)
{
	free(glance->object);
}

static const char *read_of_thread(struct glancer *glancer, int dir, int64_t tid, const char *file)
{
	char path[64];

	snprintf(path, sizeof(path), "task/%" PRId64 "/%s", tid, file);
	return file_read_record(dir, path, &glancer->text);
}

/* "running"; or the number, unless that is -1 six arguments, the stack pointer and the address. A
 * 32-bit program has other numbers for its calls, and is known by its stack. */
static struct seen_call scan_call(const char *p)
{
	struct seen_call call = { .number = CALL_UNKNOWN, .is_running = p && p[0] == 'r' };
	int64_t number = p ? scan_signed(&p) : GAP;
	uint64_t stack_pointer, pc;

	for (size_t i = 0; number >= 0 && i < ARRAY_LEN(call.arguments); i++)
		scan_hex(&p, &call.arguments[i]);
	if (number >= CALL_FAULT && scan_hex(&p, &stack_pointer) && scan_hex(&p, &pc) &&
	    stack_pointer > UINT32_MAX)
		call.number = number;
	return call;
}

static enum wait_manner manner_of(const struct task_stat *stat, bool is_blocked)
{
	switch (stat->state) {
	case 'R':
		return is_blocked ? MANNER_INTERRUPTIBLE : MANNER_RUNNING;
	case 'T':
	case 't':
		return MANNER_STOPPED;
	case 'D':
		return MANNER_UNINTERRUPTIBLE;
	default:
		return task_stat_is_kernel(stat) ? MANNER_IDLE : MANNER_INTERRUPTIBLE;
	}
}

/* A name that has been found stands while the thread waits for the same thing. */
static bool set_subject(struct glance *glance, enum object_type type, uint64_t subject)
{
	if (subject && type == glance->object_type && subject == glance->subject)
		return false;
	free(glance->object);
	glance->object = NULL;
	glance->holder = (struct holder){ 0 };
	glance->object_type = type;
	glance->subject = subject;
	return true;
}

static void look_at_descriptor(struct glancer *glancer, int dir, uint64_t number,
			       struct glance *glance)
{
	struct described_socket socket = { 0 };
	struct descriptor descriptor;
	char link[32];

	snprintf(link, sizeof(link), "fd/%" PRIu32, (uint32_t)number);
	if (!descriptor_read(dir, link, &descriptor)) {
		set_subject(glance, OBJECT_NONE, 0);
	} else if (descriptor.type != OBJECT_CONNECTION) {
		glance->writes = descriptor.writes;
		if (set_subject(glance, descriptor.type, descriptor.inode))
			glance->object = mem_string(descriptor.path);
	} else {
		enum object_type type =
			socket_table_find(&glancer->sockets, dir, descriptor.inode, &socket);

		/* One that is in no list, such as netlink's, has no peer. */
		if (set_subject(glance, type ? type : OBJECT_LISTENER, descriptor.inode))
			glance->object = socket_name(&socket, type);
	}
}

/* The thread goes on while its files are read, so the first that is read decides whether it waits.
 */
bool glance_take(struct glancer *glancer, int dir, int64_t tid, struct glance *glance)
{
	const char *text = read_of_thread(glancer, dir, tid, "syscall");
	struct seen_call call = scan_call(text);
	struct wait_signs signs = { .call = calls_about(&glancer->calls, call.number),
				    .site = &glance->site };
	struct task_stat stat;

	glance->is_hidden = !text;
	glance->site = (struct wait_site){ 0 };
	if (!call.is_running && (text = read_of_thread(glancer, dir, tid, "wchan")) &&
	    text[0] > '9')
		site_from_wchan(&glance->site, strsep(&(char *){ glancer->text.data }, "\n"));
	if (!task_stat_scan(read_of_thread(glancer, dir, tid, "stat"), STAT_FLAGS, &stat) ||
	    strchr("ZX", stat.state))
		return false;
	task_stat_copy_name(&stat, glance->name, sizeof(glance->name));
	glance->state = stat.state;
	glance->is_hidden &= !task_stat_is_kernel(&stat);
	signs.manner = call.is_running
			       ? MANNER_RUNNING
			       : manner_of(&stat, signs.call.name || glance->site.function[0]);
	if (signs.manner >= MANNER_INTERRUPTIBLE && signs.call.subject == SUBJECT_DESCRIPTOR)
		look_at_descriptor(glancer, dir, call.arguments[0], glance);
	else if (signs.call.subject == SUBJECT_FUTEX)
		set_subject(glance,
			    futex_type((uint32_t)call.arguments[1], (uint32_t)call.arguments[2]),
			    call.arguments[0]);
	else if (signs.manner != MANNER_RUNNING)
		set_subject(glance,
			    signs.call.subject >= SUBJECT_FIRST_PATH ? OBJECT_PATH : OBJECT_NONE,
			    0);
	signs.object_type = glance->object_type;
	signs.object = glance->object;
	glance->reason = reason_of(&signs);
	return true;
}

bool glance_is_outdated(struct glancer *glancer, int dir, int64_t tid, const struct glance *glance)
{
	struct task_stat stat;

	return !task_stat_scan(read_of_thread(glancer, dir, tid, "stat"), STAT_FLAGS, &stat) ||
	       stat.state != glance->state;
}

static void note_lock_holder(struct glancer *glancer, struct glance *glance)
{
	struct holder holder = holders_of_lock(&glancer->holders, glance->subject);

	if (holder.pid)
		glance->holder = holder;
}

void glance_complete(struct glancer *glancer, int64_t pid, struct glance *glance)
{
	struct wait_reason *reason = &glance->reason;

	if (!reason->shows_object)
		return;
	if (glance->object_type >= OBJECT_MUTEX && !glance->object)
		glance->object = variables_name(&glancer->variables, pid, glance->subject);
	else if (reason_is_file_lock(reason) && glance->subject)
		note_lock_holder(glancer, glance);
	else if (glance->object_type == OBJECT_PIPE && !glance->holder.pid)
		holders_of_pipe(&glancer->holders,
				&(struct described_pipe){ .inode = glance->subject,
							  .writes = glance->writes,
							  .pid = (__u32)pid },
				&glance->holder);
	reason->object = glance->object;
	if (glance->object_type == OBJECT_PIPE || reason_is_file_lock(reason))
		reason_set_holder(reason, &glance->holder);
}
