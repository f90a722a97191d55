/* Giving up capabilities. It cannot be undone, so each test does it in a child, and the kernel's
 * own account of that child is the judge. */
#include "unit.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/capability.h"

#define WANTED (CAPABILITY(CAP_KILL) | CAPABILITY(CAP_CHOWN))

struct sets {
	uint64_t permitted, effective;
};

static struct sets sets_in(const char *status)
{
	return (struct sets){
		.permitted = strtoull(strstr(status, "CapPrm:") + strlen("CapPrm:"), NULL, 16),
		.effective = strtoull(strstr(status, "CapEff:") + strlen("CapEff:"), NULL, 16),
	};
}

/* What a child has after `change`, and perhaps after an exec as well. */
static struct sets sets_after(void (*change)(void), bool exec)
{
	char status[16384] = "";
	int ends[2], outcome;

	assert_int_equal(pipe(ends), 0);

	pid_t child = fork();

	if (child == 0) {
		struct buf own = { 0 };

		change();
		dup2(ends[1], STDOUT_FILENO);
		if (exec)
			execlp("cat", "cat", "/proc/self/status", (char *)NULL);
		_exit(exec || !file_read(AT_FDCWD, "/proc/self/status", &own) ||
		      write(STDOUT_FILENO, own.data, own.length) < 0);
	}
	close(ends[1]);
	assert_int_equal(waitpid(child, &outcome, 0), child);
	assert_int_equal(outcome, 0);
	assert_true(read(ends[0], status, sizeof(status) - 1) > 0);
	close(ends[0]);
	return sets_in(status);
}

static void change_nothing(void)
{
}

static struct sets need_root(void)
{
	struct sets own = sets_after(change_nothing, false);

	if (geteuid() != 0 || (own.permitted & WANTED) != WANTED || own.permitted == WANTED)
		skip();
	return own;
}

static void keep(uint64_t set)
{
	struct error error;

	if (!capabilities_keep(set, &error))
		_exit(1);
}

static void use_wanted(void)
{
	capabilities_use(WANTED);
}

static void keep_wanted(void)
{
	capabilities_use(0);
	keep(WANTED);
}

static void keep_wanted_then_ask_for_all(void)
{
	keep(WANTED);
	capabilities_use(UINT64_MAX);
	keep(UINT64_MAX);
}

TEST(what_is_out_of_force_stays_permitted)
{
	struct sets before = need_root(), after = sets_after(use_wanted, false);

	assert_int_equal(after.effective, WANTED);
	assert_int_equal(after.permitted, before.permitted);
}

TEST(root_keeps_the_set_in_force_and_nothing_else)
{
	need_root();

	struct sets after = sets_after(keep_wanted, false);

	assert_int_equal(after.effective, WANTED);
	assert_int_equal(after.permitted, WANTED);
}

TEST(neither_asking_nor_an_exec_brings_the_rest_back)
{
	need_root();
	assert_int_equal(sets_after(keep_wanted_then_ask_for_all, false).permitted, WANTED);
	assert_int_equal(sets_after(keep_wanted, true).permitted, WANTED);
	assert_int_not_equal(sets_after(use_wanted, true).permitted, WANTED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_is_out_of_force_stays_permitted),
		cmocka_unit_test(root_keeps_the_set_in_force_and_nothing_else),
		cmocka_unit_test(neither_asking_nor_an_exec_brings_the_rest_back),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
