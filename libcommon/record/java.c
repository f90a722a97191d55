#include "record/java.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>

#include "base/clock.h"
#include "base/file.h"
#include "record/hotspot.h"
#include "symbol/jit.h"

/* The thread that answers the signal. The kernel keeps 15 bytes of a name. */
#define SIGNAL_THREAD "Signal Dispatch"
#define WAKING_NS (5 * NS_PER_S)
#define FINISH_NS (3 * NS_PER_S)
#define FINISH_STEP_NS (2 * NS_PER_MS)
/* A JVM is left alone for this long, or for so many times the CPU time that reading its last map
 * took. */
#define REST_NS (100 * NS_PER_MS)
#define REST_FACTOR 200

struct jvm {
	int64_t pid;
	enum {
		JVM_IDLE,
		JVM_WAKING,
		JVM_ASKED,
		JVM_GIVEN_UP,
	} state;
	bool has_told_flag, wanted;
	int64_t due_ns; /* when it may next be asked; or, while it wakes, when to give up */
	int socket;
	struct buf reply;
	struct jit map;
};

static struct jvm *find_jvm(const struct java *java, int64_t pid)
{
	LIST_EACH(jvm, &java->jvms)
		if (jvm->pid == pid)
			return jvm;
	return NULL;
}

void java_notice_thread(struct java *java, int64_t pid, const char *name)
{
	if (!java->never_asks && strcmp(name, SIGNAL_THREAD) == 0 &&
	    idset_has(&java->mapped->jvms, pid) && !find_jvm(java, pid))
		*LIST_ADD(&java->jvms) = (struct jvm){ .pid = pid, .socket = -1 };
}

void java_notice_code(struct java *java, int64_t pid, uint64_t address)
{
	struct jvm *jvm = find_jvm(java, pid);

	if (jvm && !jvm->wanted)
		jvm->wanted = !jit_find(&jvm->map, address);
}

void java_forget(struct java *java, int64_t pid)
{
	struct jvm *jvm = find_jvm(java, pid);

	if (!jvm)
		return;
	if (jvm->state == JVM_WAKING)
		hotspot_tidy(pid);
	file_close(&jvm->socket);
	buf_free(&jvm->reply);
	jit_free(&jvm->map);
	*jvm = java->jvms.items[--java->jvms.count];
}

static void give_up(struct java *java, struct jvm *jvm, const char *why)
{
	jvm->state = JVM_GIVEN_UP;
	if (jvm->map.codes.count)
		return;
	java->unnamed = jvm->pid;
	java->why_unnamed = why;
}

static void ask(struct java *java, struct jvm *jvm)
{
	bool waking = jvm->state == JVM_WAKING;

	jvm->socket = jvm->has_told_flag
			      ? hotspot_ask(jvm->pid, "jcmd", "Compiler.perfmap")
			      : hotspot_ask(jvm->pid, "printflag", "PreserveFramePointer");
	if (waking && jvm->socket < 0 && clock_monotonic_ns() < jvm->due_ns)
		return;
	if (waking)
		hotspot_tidy(jvm->pid);
	if (jvm->socket >= 0) {
		jvm->state = JVM_ASKED;
		jvm->wanted = !jvm->has_told_flag;
	} else if (!waking && !jvm->has_told_flag && hotspot_wake(jvm->pid)) {
		jvm->state = JVM_WAKING;
		jvm->due_ns = clock_monotonic_ns() + WAKING_NS;
	} else {
		give_up(java, jvm, "it could not be attached to");
	}
}

static void read_map(struct java *java, struct jvm *jvm)
{
	int64_t used_ns = clock_now_ns(CLOCK_THREAD_CPUTIME_ID);
	struct input input = input_from(jit_open_map(jvm->pid), "");

	jit_free(&jvm->map);
	jvm->map = (struct jit){ 0 };
	jit_read_map(&jvm->map, &input);
	jit_advance(&jvm->map, 0);
	input_close(&input);
	mapped_look_for_map(java->mapped, jvm->pid);
	used_ns = clock_now_ns(CLOCK_THREAD_CPUTIME_ID) - used_ns;
	jvm->due_ns = clock_monotonic_ns() + MAX(REST_NS, REST_FACTOR * used_ns);
	if (!jvm->map.codes.count)
		give_up(java, jvm, "it wrote no perf map, which takes Java 17");
}

static void take_reply(struct java *java, struct jvm *jvm)
{
	file_close(&jvm->socket);
	jvm->state = JVM_IDLE;
	jvm->due_ns = 0;
	if (jvm->has_told_flag)
		read_map(java, jvm);
	else if (strstr(buf_string(&jvm->reply), "-XX:-"))
		java->without_frame_pointers = jvm->pid;
	jvm->has_told_flag = true;
	jvm->reply.length = 0;
}

/* True while there is more to come. */
static bool advance(struct java *java, struct jvm *jvm, bool at_once)
{
	if (jvm->state == JVM_ASKED && hotspot_read(jvm->socket, &jvm->reply))
		take_reply(java, jvm);
	if (jvm->state == JVM_WAKING || (jvm->state == JVM_IDLE && jvm->wanted &&
					 (at_once || clock_monotonic_ns() >= jvm->due_ns)))
		ask(java, jvm);
	return jvm->state == JVM_WAKING || jvm->state == JVM_ASKED;
}

void java_advance(struct java *java)
{
	LIST_EACH(jvm, &java->jvms)
		advance(java, jvm, false);
}

void java_finish(struct java *java)
{
	bool busy = true;

	for (int64_t end_ns = clock_monotonic_ns() + FINISH_NS;
	     busy && clock_monotonic_ns() < end_ns;) {
		busy = false;
		LIST_EACH(jvm, &java->jvms)
			busy |= advance(java, jvm, true);
		if (busy)
			clock_pause(FINISH_STEP_NS);
	}
}

void java_advise(const struct java *java)
{
	if (java->unnamed)
		notice("the methods of the JVM %" PRId64
		       " have no names: %s; start java with " JAVA_MAP_FLAGS,
		       java->unnamed, java->why_unnamed);
	if (java->without_frame_pointers)
		notice("the stacks of the JVM %" PRId64
		       " lack compiled methods, or end early; start java with -XX:+PreserveFramePointer",
		       java->without_frame_pointers);
}

void java_free(struct java *java)
{
	while (java->jvms.count)
		java_forget(java, java->jvms.items[0].pid);
	free(java->jvms.items);
}
