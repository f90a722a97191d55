#include "cli/capability.h"

#include <errno.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scan.h"

/* Only the first user namespace maps every id. */
static bool in_user_namespace(void)
{
	struct buf buf = { 0 };
	const char *map = file_read_record(AT_FDCWD, "/proc/self/uid_map", &buf);

	if (map)
		scan_skip_words(&map, 2);

	bool inside = map && scan_number(&map) != UINT32_MAX;

	buf_free(&buf);
	return inside;
}

bool capability_held(cap_value_t capability)
{
	cap_t own = cap_get_proc();
	cap_flag_value_t state = CAP_CLEAR;

	if (own)
		cap_get_flag(own, capability, CAP_EFFECTIVE, &state);
	cap_free(own);
	return state == CAP_SET && !in_user_namespace();
}

enum change {
	RAISE,
	LOWER,
	DROP,
};

/* As cap_fill, which Debian 11's libcap lacks. */
static void copy_flag(cap_t own, cap_flag_t to, cap_flag_t from)
{
	cap_flag_value_t value;

	for (cap_value_t each = 0; cap_get_flag(own, each, from, &value) == 0; each++)
		cap_set_flag(own, to, 1, &each, value);
}

static void change_capabilities(enum change change)
{
	cap_t own = geteuid() == 0 ? NULL : cap_get_proc();

	if (!own)
		return;
	if (change == RAISE)
		copy_flag(own, CAP_EFFECTIVE, CAP_PERMITTED);
	else if (change == LOWER)
		cap_clear_flag(own, CAP_EFFECTIVE);
	else
		cap_clear(own);
	cap_set_proc(own);
	cap_free(own);
}

void capabilities_raise(void)
{
	change_capabilities(RAISE);
}

void capabilities_lower(void)
{
	change_capabilities(LOWER);
}

void capabilities_drop(void)
{
	change_capabilities(DROP);
}

static bool restrict_to(uint64_t set, bool for_good)
{
	cap_t own = cap_get_proc();

	if (!own)
		return false;
	copy_flag(own, CAP_EFFECTIVE, CAP_PERMITTED);
	for (cap_value_t capability = 0; capability < cap_max_bits(); capability++)
		if (!(set & CAPABILITY(capability)))
			cap_set_flag(own, CAP_EFFECTIVE, 1, &capability, CAP_CLEAR);
	if (for_good) {
		copy_flag(own, CAP_PERMITTED, CAP_EFFECTIVE);
		cap_clear_flag(own, CAP_INHERITABLE);
	}

	bool ok = cap_set_proc(own) == 0;

	cap_free(own);
	return ok;
}

void capabilities_use(uint64_t set)
{
	restrict_to(set, false);
}

/* Without no_new_privs, root would have them all again after an exec. */
bool capabilities_keep(uint64_t set, struct error *error)
{
	return (restrict_to(set, true) && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0) ||
	       fail_errno(error, errno, "cannot give up capabilities");
}
