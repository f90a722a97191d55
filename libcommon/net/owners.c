#include "net/owners.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "proc/proc.h"

/* The clocks start afresh when they have this many ended processes, and more than living ones. */
#define MOST_ENDED 4096

struct owner_clock {
	int64_t run_ns;
	uint64_t sample;
	enum owner_state state;
};

struct search {
	struct owners *owners;
	size_t missing;

	/* The process in hand. */
	int pid, dir, folder;
	struct text *name;
};

void owner_clocks_free(struct owner_clocks *clocks)
{
	intern_free(&clocks->pids);
	free(clocks->list.items);
	*clocks = (struct owner_clocks){ 0 };
}

void owner_clocks_begin_sample(struct owner_clocks *clocks)
{
	if (clocks->list.count > 2 * clocks->living + MOST_ENDED)
		owner_clocks_free(clocks);
	clocks->sample++;
}

enum owner_state owner_clocks_ask(struct owner_clocks *clocks, int64_t pid)
{
	size_t number = intern_add(&clocks->pids, &pid, sizeof(pid));
	struct owner_clock *clock = number >= clocks->list.count ? LIST_ADD(&clocks->list)
								 : &clocks->list.items[number];

	if (clock->sample != clocks->sample) {
		int64_t run_ns = clock_process_ns(pid);

		clock->state = run_ns < 0		 ? OWNER_ENDED
			       : run_ns == clock->run_ns ? OWNER_IDLE
							 : OWNER_RAN;
		clock->run_ns = run_ns;
		clock->sample = clocks->sample;
	}
	return clock->state;
}

/* The link reads socket:[INODE]. 0 for any other. */
static uint32_t socket_at(int dir, const char *link)
{
	char target[32] = "";
	const char *p = target;

	return readlinkat(dir, link, target, sizeof(target) - 1) > 0 && scan_prefix(&p, "socket:[")
		       ? (uint32_t)scan_number(&p)
		       : 0;
}

bool owner_holds(const struct owner *owner, uint32_t inode)
{
	char link[64];

	snprintf(link, sizeof(link), "/proc/%" PRId64 "/fd/%" PRId64, owner->pid,
		 owner->descriptor);
	return socket_at(AT_FDCWD, link) == inode;
}

size_t owners_want(struct owners *owners, uint32_t inode, const struct owner *idle)
{
	size_t number = intern_add(&owners->inodes, &inode, sizeof(inode));

	if (number == owners->list.count)
		*LIST_ADD(&owners->list) =
			(struct owner){ .pid = idle ? idle->pid : GAP,
					.descriptor = idle ? idle->descriptor : GAP,
					.name = idle ? text_hold(idle->name) : NULL };
	return number;
}

static void take_descriptor(void *context, const char *fd, uint64_t link_inode)
{
	struct search *search = context;
	uint32_t inode = search->missing ? socket_at(search->folder, fd) : 0;
	size_t number =
		inode ? intern_find(&search->owners->inodes, &inode, sizeof(inode)) : INTERN_NONE;

	(void)link_inode;
	if (number == INTERN_NONE || search->owners->list.items[number].is_found)
		return;
	if (!search->name)
		search->name = proc_process_name(search->dir);
	text_release(search->owners->list.items[number].name);
	search->owners->list.items[number] = (struct owner){ .pid = search->pid,
							     .descriptor = scan_whole_number(fd),
							     .name = text_hold(search->name),
							     .is_found = true };
	search->missing--;
}

static void search_among(struct search *search, const struct idset *pids)
{
	for (search->pid = -1;
	     search->missing && (search->pid = idset_next(pids, search->pid)) >= 0;) {
		search->name = NULL;
		search->dir = proc_open_process(search->pid);
		search->folder = file_open_folder(search->dir, "fd");
		if (search->folder >= 0)
			file_list_open(search->folder, take_descriptor, search);
		text_release(search->name);
		file_close(&search->folder);
		file_close(&search->dir);
	}
}

void owners_search(struct owners *owners, struct owner_clocks *clocks)
{
	struct search search = { .owners = owners, .missing = owners->list.count };
	struct idset all = { 0 }, ran = { 0 }, rest = { 0 };

	if (!search.missing)
		return;
	proc_list_processes(&all);
	clocks->living = idset_count(&all);
	IDSET_EACH(pid, &all)
		idset_add(owner_clocks_ask(clocks, pid) == OWNER_RAN ? &ran : &rest, pid);
	search_among(&search, &ran);
	LIST_EACH(owner, &owners->list) {
		search.missing -= !owner->is_found && owner->pid != GAP;
		owner->is_found |= owner->pid != GAP;
	}
	search_among(&search, &rest);
	idset_free(&all);
	idset_free(&ran);
	idset_free(&rest);
}

void owners_free(struct owners *owners)
{
	LIST_EACH(owner, &owners->list)
		text_release(owner->name);
	free(owners->list.items);
	intern_free(&owners->inodes);
}
