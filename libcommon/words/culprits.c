/* A check's culprits, in words. */
#include <inttypes.h>

#include "words/parts.h"

static const char *opening_of(const struct check *check, enum blame blame)
{
	switch (blame) {
	case BLAME_UNSEEN_CPU:
		return "They are started by";
	case BLAME_FORKS:
		return "They are probably started by";
	case BLAME_MEMORY:
		return check->resource == RESOURCE_CGROUP ? "The largest in it is"
							  : "The largest is";
	case BLAME_GROWTH:
		return "Growing most in it:";
	case BLAME_READS:
		return "Reading most:";
	case BLAME_WRITES:
		return "Writing most, to any disk:";
	case BLAME_ANY_DISK:
		return "Doing most I/O, on this disk or another:";
	case BLAME_FLUSHES:
		return "Asking for the flushes:";
	case BLAME_FILES:
		return "Writing to it:";
	case BLAME_LARGE_FILES:
		return "With the largest files that changed lately:";
	case BLAME_DELETED:
		return "Holding deleted files:";
	case BLAME_STUCK:
		return "Stuck:";
	case BLAME_SUBJECT:
		return "It is";
	case BLAME_LISTENER:
		return check->findings.count > 1 ? "The server is" : "It is";
	case BLAME_LIKELY_LISTENER:
		return check->findings.count > 1 ? "The server is probably" : "It is probably";
	case BLAME_RETRANSMITS:
		return "Sending most again:";
	case BLAME_UDP_QUEUES:
		return "With most in UDP's buffers:";
	case BLAME_SOME_PORTS:
		return "Some are held by";
	case BLAME_OOM_VICTIM:
		return "The last victim was";
	case BLAME_LIKELY_VICTIM:
		return "The last victim was probably";
	case BLAME_INTERRUPTS:
		return "Mostly interrupts";
	default:
		return "Mostly";
	}
}

static void put_culprit(struct buf *out, const struct culprit *culprit)
{
	if (!culprit->name) {
		buf_printf(out, "a process that has ended or is another user's%s%s%s",
			   culprit->detail ? " (" : "",
			   culprit->detail ? culprit->detail->string : "",
			   culprit->detail ? ")" : "");
		return;
	}
	buf_puts(out, culprit->name->string);
	if (culprit->processes == 1)
		buf_printf(out, " (pid %" PRId64, culprit->pid);
	else
		buf_printf(out, " (%zu processes", culprit->processes);
	if (culprit->detail)
		buf_printf(out, ", %s", culprit->detail->string);
	buf_puts(out, culprit->by_children ? ", through its children)" : ")");
}

static void put_list(struct buf *out, const struct check *check, const struct culprits *culprits)
{
	if (culprits->blame == BLAME_NOBODY)
		return;
	buf_puts(out, out->length ? " " : "");
	buf_puts(out, opening_of(check, culprits->blame));
	for (size_t i = 0; i < culprits->list.count; i++) {
		buf_puts(out, i == 0 ? " " : i == 1 ? ", then " : " and ");
		put_culprit(out, &culprits->list.items[i]);
	}
	buf_putc(out, '.');
}

void words_put_culprits(struct buf *out, const struct check *check)
{
	put_list(out, check, &check->culprits);
	put_list(out, check, &check->further);
}
