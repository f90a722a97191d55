#include "net/owners.h"

#include <unistd.h>

#include "base/file.h"
#include "proc/proc.h"

struct search {
	struct owners *owners;
	size_t missing;

	/* The process in hand. */
	int pid, dir, folder;
	struct text *name;
};

size_t owners_want(struct owners *owners, uint32_t inode)
{
	size_t number = intern_add(&owners->inodes, &inode, sizeof(inode));

	if (number == owners->list.count)
		LIST_ADD(&owners->list)->pid = GAP;
	return number;
}

/* The link reads socket:[INODE]. */
static void take_descriptor(void *context, const char *fd, uint64_t link_inode)
{
	struct search *search = context;
	char target[32] = "";
	const char *p = target;

	(void)link_inode;
	if (!search->missing || readlinkat(search->folder, fd, target, sizeof(target) - 1) < 0 ||
	    !scan_prefix(&p, "socket:["))
		return;

	uint32_t inode = (uint32_t)scan_number(&p);
	size_t number = intern_find(&search->owners->inodes, &inode, sizeof(inode));

	if (number == INTERN_NONE || search->owners->list.items[number].pid != GAP)
		return;
	if (!search->name)
		search->name = proc_process_name(search->dir);
	search->owners->list.items[number] =
		(struct owner){ .pid = search->pid, .name = text_hold(search->name) };
	search->missing--;
}

void owners_search(struct owners *owners)
{
	struct search search = { .owners = owners, .missing = owners->list.count };
	struct idset pids = { 0 };

	if (search.missing)
		proc_list_processes(&pids);
	for (search.pid = -1;
	     search.missing && (search.pid = idset_next(&pids, search.pid)) >= 0;) {
		search.name = NULL;
		search.dir = proc_open_process(search.pid);
		search.folder = file_open_folder(search.dir, "fd");
		if (search.folder >= 0)
			file_list_open(search.folder, take_descriptor, &search);
		text_release(search.name);
		file_close(&search.folder);
		file_close(&search.dir);
	}
	idset_free(&pids);
}

void owners_free(struct owners *owners)
{
	LIST_EACH(owner, &owners->list)
		text_release(owner->name);
	free(owners->list.items);
	intern_free(&owners->inodes);
}
