#include "check/check.h"

#include <stdlib.h>

static char *string_copy(const char *text)
{
	return text ? mem_string(text) : NULL;
}

struct check check_copy(const struct check *check)
{
	struct check copy = *check;

	copy.name = string_copy(check->name);
	copy.short_name = string_copy(check->short_name);
	copy.met_limit.cgroup = string_copy(check->met_limit.cgroup);
	memset(&copy.findings, 0, sizeof(copy.findings));
	LIST_EACH(finding, &check->findings)
		*LIST_ADD(&copy.findings) = *finding;
	copy.culprits = culprits_copy(&check->culprits);
	copy.further = culprits_copy(&check->further);
	return copy;
}

void check_free(struct check *check)
{
	free(check->name);
	free(check->findings.items);
	free(check->short_name);
	free(check->met_limit.cgroup);
	culprits_free(&check->culprits);
	culprits_free(&check->further);
}

const struct finding *check_cause(const struct check *check)
{
	LIST_EACH(finding, &check->findings)
		if (finding->verdict == check->verdict)
			return finding;
	return NULL;
}

const struct culprit *check_first_culprit(const struct check *check)
{
	const struct culprits *culprits =
		check->culprits.list.count ? &check->culprits : &check->further;

	return culprits->list.count ? culprits->list.items : NULL;
}

int check_compare(const struct check *a, const struct check *b)
{
	int order = COMPARE(b->verdict, a->verdict);

	if (!order)
		order = COMPARE(b->own_cgroup, a->own_cgroup);
	if (!order)
		order = COMPARE(greater_known(b->utilization_pct, -1),
				greater_known(a->utilization_pct, -1));
	return order;
}

const char *resource_name(enum resource resource)
{
	static const char *const names[RESOURCE_COUNT] = {
		[RESOURCE_CPU] = "cpu",
		[RESOURCE_MEMORY] = "memory",
		[RESOURCE_DISK] = "disk",
		[RESOURCE_NETWORK] = "network",
		[RESOURCE_FILESYSTEM] = "filesystem",
		[RESOURCE_TASKS] = "tasks",
		[RESOURCE_DESCRIPTORS] = "descriptors",
		[RESOURCE_CGROUP] = "cgroup",
	};

	return names[resource];
}

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		[VERDICT_OK] = "ok",	     [VERDICT_UNKNOWN] = "unknown",
		[VERDICT_BUSY] = "busy",     [VERDICT_SATURATED] = "saturated",
		[VERDICT_ERRORS] = "errors",
	};

	return names[verdict];
}

static int worst_first(const void *a, const void *b)
{
	const struct check *left = *(const struct check *const *)a,
			   *right = *(const struct check *const *)b;
	int order = check_compare(left, right);

	return order ? order : COMPARE(left, right);
}

void check_rank(const struct check **checks, size_t count)
{
	if (count)
		qsort(checks, count, sizeof(struct check *), worst_first);
}
