#include "snapshot/counter.h"

#define WRAP (INT64_C(1) << 32)

static bool is_possible(const struct counter_readings *readings, int64_t change)
{
	/* Half the range of 32 bits is a small step back, as the kernel's own arithmetic has it. */
	if (readings->field->wraps && readings->before && change >= WRAP / 2 && change < WRAP)
		return false;
	return (double)change <=
	       counter_most_change(readings->field, readings->seconds, readings->ticks_per_s);
}

/* A counter that fell and is back at once was misread, and not reset. Its rise is then all that it
 * ever counted. */
static struct counter_change judge_rise(const struct counter_readings *readings)
{
	int64_t change = readings->now - readings->before;
	bool is_back = readings->fell_from != GAP && readings->now >= readings->fell_from;

	return (struct counter_change){
		.change = is_back || !is_possible(readings, change) ? GAP : change,
		.fell_from = change ? GAP : readings->fell_from,
		.retracted = GAP,
	};
}

static bool has_wrapped(const struct counter_readings *readings)
{
	int64_t change = readings->now + WRAP - readings->before;

	return readings->field->wraps && readings->before < WRAP && change < WRAP / 2 &&
	       readings->now && !readings->row_was_reset && !readings->last_was_gap &&
	       is_possible(readings, change);
}

/* The kernel moves time between idle and iowait after the fact. */
static bool is_step_back(const struct counter_readings *readings)
{
	return readings->field->kind == FIELD_TICKS && readings->now &&
	       (double)(readings->before - readings->now) <=
		       readings->seconds * (double)readings->ticks_per_s;
}

/* A counter that falls back to between its last two levels was not reset: the reading in the middle
 * was too high. */
static struct counter_change judge_fall(const struct counter_readings *readings)
{
	struct counter_change result = { .change = GAP, .fell_from = GAP, .retracted = GAP };

	if (is_step_back(readings))
		result.change = 0;
	else if (readings->last_change > 0 &&
		 readings->before - readings->now <= readings->last_change)
		result.retracted = readings->last_change;
	else if (has_wrapped(readings))
		result.change = readings->now + WRAP - readings->before;
	else
		result.fell_from = readings->before;
	return result;
}

struct counter_change counter_judge(const struct counter_readings *readings)
{
	if (readings->before < 0 || readings->now < 0)
		return (struct counter_change){ .change = GAP, .fell_from = GAP, .retracted = GAP };
	return readings->now >= readings->before ? judge_rise(readings) : judge_fall(readings);
}
