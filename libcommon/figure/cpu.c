#include "figure/cpu.h"

#include "base/clock.h"
#include "figure/known.h"

static double without_guest(double ticks, double guest)
{
	if (isnan(ticks) || isnan(guest))
		return ticks;
	return ticks > guest ? ticks - guest : 0;
}

static void add_share(struct cpu_time *time, int share, double ticks, double total)
{
	time->ticks[share] += ticks;
	time->totals[share] += total;
	time->greatest_total = greater_known(time->greatest_total, time->totals[share]);
}

void cpu_time_add(struct cpu_time *time, const struct delta *delta, size_t row)
{
	static const enum cpu_field fields[SHARE_COUNT] = {
		[SHARE_USER] = CPU_USER,
		[SHARE_NICE] = CPU_NICE,
		[SHARE_SYSTEM] = CPU_SYSTEM,
		[SHARE_IOWAIT] = CPU_IOWAIT,
		[SHARE_IRQ] = CPU_IRQ,
		[SHARE_SOFTIRQ] = CPU_SOFTIRQ,
		[SHARE_STEAL] = CPU_STEAL,
		[SHARE_GUEST] = CPU_GUEST,
		[SHARE_GUEST_NICE] = CPU_GUEST_NICE,
		[SHARE_IDLE] = CPU_IDLE,
	};
	const struct section *cpus = &delta->sections[SECTION_CPU];
	double ticks[SHARE_COUNT], total = 0;
	int doubted = 0;

	for (int share = 0; share < SHARE_COUNT; share++) {
		bool is_counted = section_has_slot(cpus, (int)fields[share]);

		ticks[share] =
			is_counted ? delta_estimate(delta, cpus, row, (int)fields[share]) : NAN;
		if (isnan(ticks[share]) && is_counted)
			doubted |= SHARE(share);
	}
	ticks[SHARE_USER] = without_guest(ticks[SHARE_USER], ticks[SHARE_GUEST]);
	ticks[SHARE_NICE] = without_guest(ticks[SHARE_NICE], ticks[SHARE_GUEST_NICE]);
	for (int share = 0; share < SHARE_COUNT; share++)
		total = sum_known(total, ticks[share]);
	/* The rest must not grow to fill the place of a share that is missing. */
	if (doubted)
		total = greater_known(total, clock_seconds(delta_present_ns(delta, cpus, row)) *
						     (double)delta->host.ticks_per_s);
	time->doubted |= doubted;
	for (int share = 0; share < SHARE_COUNT; share++) {
		if (isnan(ticks[share]))
			continue;
		add_share(time, share, ticks[share], total);
		time->known |= SHARE(share);
	}
}

void cpu_time_join(struct cpu_time *time, const struct cpu_time *more)
{
	for (int share = 0; share < SHARE_COUNT; share++)
		add_share(time, share, more->ticks[share], more->totals[share]);
	time->known |= more->known;
	time->doubted |= more->doubted;
}

struct cpu_time cpu_time_of(const struct delta *delta, size_t row)
{
	struct cpu_time time = { 0 };

	cpu_time_add(&time, delta, row);
	return time;
}

struct cpu_time cpu_time_of_all(const struct delta *delta)
{
	struct cpu_time time = { 0 };

	for (size_t row = 0; row < delta->sections[SECTION_CPU].rows; row++)
		cpu_time_add(&time, delta, row);
	return time;
}

double cpu_time_pct(const struct cpu_time *time, int shares)
{
	double ticks = 0, total = time->greatest_total;

	if (!(time->known & shares) || shares & time->doubted & ~time->known)
		return NAN;
	if (total == 0)
		return shares & SHARE(SHARE_IDLE) ? 100 : 0;
	for (; shares; shares &= shares - 1) {
		int share = __builtin_ctz(shares);

		if (time->totals[share] > 0)
			ticks += time->ticks[share] * (total / time->totals[share]);
	}
	return ticks / total * 100;
}

double cpu_usable(const struct delta *delta)
{
	double online = delta_system_value(delta, SECTION_SYSTEM, SYSTEM_CPUS);
	double allowed = delta_system_value(delta, SECTION_CAPACITY, CAPACITY_ALLOWED_CPUS);
	double quota = delta_system_value(delta, SECTION_CAPACITY, CAPACITY_QUOTA_MILLICPUS) / 1000;

	return least_known(least_known(online, allowed), quota);
}
