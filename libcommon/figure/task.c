#include "figure/task.h"

static double ticks_pct(const struct item *task, int field)
{
	return item_rate(task, field) / (double)task->delta->host.ticks_per_s * 100;
}

/* Only of a process that has ended is the time known that falls short of a whole tick. */
static double exact_pct(const struct item *task, int ticks_field, int rest_us_field)
{
	double rest_us_per_s = item_rate(task, rest_us_field);

	return ticks_pct(task, ticks_field) + (isnan(rest_us_per_s) ? 0 : rest_us_per_s / 1e4);
}

static double user_and_guest_pct(const struct item *task)
{
	return exact_pct(task, TASK_USER_TICKS, TASK_USER_REST_US);
}

double task_cpu_pct(const struct item *task)
{
	return user_and_guest_pct(task) + task_system_pct(task);
}

double task_user_pct(const struct item *task)
{
	double user = user_and_guest_pct(task), guest = task_guest_pct(task);

	if (isnan(user) || isnan(guest))
		return user;
	return user > guest ? user - guest : 0;
}

double task_system_pct(const struct item *task)
{
	return exact_pct(task, TASK_SYSTEM_TICKS, TASK_SYSTEM_REST_US);
}

double task_guest_pct(const struct item *task)
{
	return ticks_pct(task, TASK_GUEST_TICKS);
}

double task_unseen_pct(const struct item *process)
{
	double ticks_per_s = known_or_zero(item_spread_rate(process, TASK_UNSEEN_USER_TICKS)) +
			     known_or_zero(item_spread_rate(process, TASK_UNSEEN_SYSTEM_TICKS));

	return isnan(item_value(process, TASK_CHILD_USER_TICKS))
		       ? NAN
		       : ticks_per_s / (double)process->delta->host.ticks_per_s * 100;
}

double tasks_unseen_pct(const struct delta *delta)
{
	double pct = NAN;

	ITEM_EACH(process, delta, SECTION_PROCESS)
		pct = sum_known(pct, task_unseen_pct(&process));
	return pct;
}
