/* The evidence for culprits that no copied tree can hold. */
#include "unit.h"

#include "base/clock.h"
#include "proc/short_names.h"

#define DIGITS "0123456789abcdef"
#define CONTAINER "/docker/" DIGITS DIGITS DIGITS DIGITS

static char *name_web(int root, const struct container *container)
{
	(void)root, (void)container;
	return mem_string("web");
}

static void a_container_gets_its_name_once_the_runtime_has_it(void **state)
{
	static const char *const names[] = { "docker:0123456789ab", "docker:0123456789ab", "web" };
	struct snapshot samples[ARRAY_LEN(names)];

	(void)state;
	for (size_t i = 0; i < ARRAY_LEN(samples); i++) {
		struct section *cgroups = &samples[i].sections[SECTION_CGROUP];

		snapshot_init(&samples[i]);
		samples[i].at.wall_ns = (int64_t)i * 6 * NS_PER_S;
		section_set_string(cgroups, section_add_row(cgroups), CGROUP_NAME, CONTAINER,
				   strlen(CONTAINER));
		short_names_fill(&samples[i], i ? &samples[i - 1] : NULL, i ? name_web : NULL, -1);
		assert_string_equal(
			short_names_find(&samples[i].sections[SECTION_CGROUP_NAME], CONTAINER),
			names[i]);
	}
	for (size_t i = 0; i < ARRAY_LEN(samples); i++)
		snapshot_free(&samples[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_container_gets_its_name_once_the_runtime_has_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
