#include "wait/reason.h"

#include "base/strings.h"

/* `name` is NULL where it is unknown. */
static bool is_named_from(const char *name, const char *start)
{
	return name && string_starts_with(name, start);
}

static struct wait_reason for_object(enum wait_state state, const char *kind, bool is_idle)
{
	return (struct wait_reason){
		.state = state, .kind = kind, .is_idle = is_idle, .shows_object = true
	};
}

static struct wait_reason for_state(enum wait_state state)
{
	return (struct wait_reason){ .state = state,
				     .is_idle = state == STATE_POLL || state == STATE_SLEEP };
}

static struct wait_reason for_kernel_lock(const struct wait_site *site)
{
	const char *function = site->function[0] ? site->function : NULL;

	return (struct wait_reason){ .state = STATE_KERNEL_LOCK,
				     .object = site->lock[0] ? site->lock : function,
				     .kind = site->kind,
				     .caller = function };
}

/* STATE_RUNNING if the type of the object does not decide. */
static struct wait_reason by_object(const struct wait_signs *signs)
{
	switch (signs->object_type) {
	case OBJECT_MUTEX:
		return for_object(STATE_LOCK, "mutex", false);
	case OBJECT_SEMAPHORE:
		return for_object(STATE_LOCK, "semaphore", false);
	case OBJECT_CONDITION:
		return for_object(STATE_LOCK, "condition", true);
	case OBJECT_PIPE:
	case OBJECT_TERMINAL:
		return for_object(STATE_PIPE, NULL,
				  signs->object_type == OBJECT_TERMINAL &&
					  is_named_from(signs->call.name, "read"));
	case OBJECT_CONNECTION:
	case OBJECT_LISTENER:
		return for_object(STATE_NETWORK, NULL, signs->object_type == OBJECT_LISTENER);
	case OBJECT_EVENTS:
		return for_object(is_named_from(signs->object, "[timerfd") ||
						  is_named_from(signs->object, "[signalfd")
					  ? STATE_SLEEP
					  : STATE_POLL,
				  NULL, true);
	default:
		return for_state(STATE_RUNNING);
	}
}

/* A reader of a device, or of a file such as /proc/kmsg, waits for news. */
static bool reads_news(const struct wait_signs *signs)
{
	return signs->manner == MANNER_INTERRUPTIBLE &&
	       (signs->object_type == OBJECT_DEVICE || is_named_from(signs->object, "/proc/") ||
		is_named_from(signs->object, "/sys/"));
}

static struct wait_reason of_sleep(const struct wait_signs *signs, const struct wait_site *site)
{
	bool is_file = signs->object_type == OBJECT_FILE || signs->object_type == OBJECT_PATH;
	struct wait_reason reason = by_object(signs);

	/* These can come about within any call. */
	if (site->state == STATE_KERNEL_LOCK || signs->manner == MANNER_CONTENDING)
		return for_kernel_lock(site);
	if (site->state == STATE_MEMORY || site->state == STATE_STOPPED)
		return for_state(site->state);
	if (reason.state)
		return reason;
	if (signs->manner == MANNER_IO)
		return for_object(STATE_DISK, NULL, false);
	if (signs->call.state == STATE_LOCK && signs->call.subject == SUBJECT_DESCRIPTOR)
		return for_object(STATE_LOCK, "file", false);
	if (signs->call.state)
		return for_state(signs->call.state);
	if (site->state)
		return for_object(site->state, site->kind, for_state(site->state).is_idle);
	if ((is_file && !reads_news(signs)) ||
	    (signs->call.name && !site->function[0] && strcmp(signs->call.name, "fault") == 0))
		return for_object(STATE_DISK, NULL, false);
	/* Of sleeps about which nothing is known, nearly all are waits for work. */
	return (struct wait_reason){
		.state = STATE_OTHER,
		.object = site->function[0] ? site->function : NULL,
		.is_idle = reads_news(signs) || (signs->manner == MANNER_INTERRUPTIBLE &&
						 !signs->call.name && !site->function[0]),
	};
}

struct wait_reason reason_of(const struct wait_signs *signs)
{
	static const struct wait_site unknown;

	switch (signs->manner) {
	case MANNER_RUNNING:
		return for_state(STATE_RUNNING);
	case MANNER_RUNNABLE:
		return for_state(STATE_RUNNABLE);
	case MANNER_STOPPED:
		return for_state(STATE_STOPPED);
	case MANNER_IDLE:
		return for_state(STATE_SLEEP);
	default:
		break;
	}

	struct wait_reason reason = of_sleep(signs, signs->site ? signs->site : &unknown);

	reason.call = signs->call.name;
	if (reason.shows_object)
		reason.object = signs->object;
	return reason;
}

void reason_set_holder(struct wait_reason *reason, const struct holder *holder)
{
	reason->holder = holder->name[0] ? holder->name : NULL;
	reason->holder_pid = holder->pid;
	if (reason->state == STATE_PIPE && reason->holder)
		reason->object = reason->holder;
}
