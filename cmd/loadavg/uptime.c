#include "uptime.h"

#include <inttypes.h>
#include <utmpx.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/strings.h"
#include "figure/cpu.h"
#include "figure/system.h"

static void count_session(void *count, const char *name, uint64_t inode)
{
	char *path = mem_format("/run/systemd/sessions/%s", name);
	struct buf buf = { 0 };
	const char *text = strchr(name, '.') ? NULL : file_read(AT_FDCWD, path, &buf);

	(void)inode;
	if (text && strstr(text, "\nCLASS=user"))
		++*(int *)count;
	buf_free(&buf);
	free(path);
}

/* Newer systems keep no utmp, only logind's sessions. */
static int count_users(void)
{
	int users = 0, entries = 0;

	setutxent();
	for (const struct utmpx *entry; (entry = getutxent()); entries++)
		users += entry->ut_type == USER_PROCESS && entry->ut_user[0];
	endutxent();
	if (!entries)
		file_list(AT_FDCWD, "/run/systemd/sessions", count_session, &users);
	return users;
}

void uptime_put_line(struct buf *out, const struct delta *delta, bool live)
{
	int64_t minutes = delta->end.uptime_ns / NS_PER_S / 60;
	int64_t days = minutes / 60 / 24;
	int hours = (int)(minutes / 60 % 24);

	clock_put_local(out, delta->end.wall_ns, " %T up ");
	if (days)
		buf_printf(out, "%" PRId64 " day%s, ", days, string_plural((double)days, "s"));
	if (hours)
		buf_printf(out, "%2d:%02d, ", hours, (int)(minutes % 60));
	else
		buf_printf(out, "%d min, ", (int)(minutes % 60));
	if (live) {
		int users = count_users();

		buf_printf(out, "%2d user%s, ", users, string_plural((double)users, "s"));
	} else {
		buf_puts(out, " - users, ");
	}
	buf_printf(out, " load average: %.2f, %.2f, %.2f\n", system_load(delta, LOAD_1),
		   system_load(delta, LOAD_5), system_load(delta, LOAD_15));
}

void uptime_put_pretty(struct buf *out, const struct delta *delta)
{
	static const struct {
		const char *name;
		int64_t seconds;
	} units[] = {
		{ "year", 365 * S_PER_DAY },
		{ "week", 7 * S_PER_DAY },
		{ "day", S_PER_DAY },
		{ "hour", 3600 },
		{ "minute", 60 },
	};
	int64_t left_s = delta->end.uptime_ns / NS_PER_S;
	bool any = false;

	buf_puts(out, "up ");
	for (size_t i = 0; i < ARRAY_LEN(units); i++) {
		int64_t count = left_s / units[i].seconds;

		left_s %= units[i].seconds;
		if (count || (!any && i == ARRAY_LEN(units) - 1)) {
			buf_printf(out, "%s%" PRId64 " %s%s", any ? ", " : "", count, units[i].name,
				   string_plural((double)count, "s"));
			any = true;
		}
	}
	buf_putc(out, '\n');
}

void uptime_put_since(struct buf *out, const struct delta *delta, bool live)
{
	int64_t boot_ns = delta->end.wall_ns - delta->end.uptime_ns + NS_PER_S / 2;
	int64_t boot_s = section_get(&delta->sections[SECTION_SYSTEM], 0, SYSTEM_BOOT_TIME_S);

	/* A captured tree's uptime did not end just now. */
	if (!live && boot_s > 0 && boot_s < INT64_MAX / NS_PER_S)
		boot_ns = boot_s * NS_PER_S;
	clock_put_local(out, boot_ns, "%F %T\n");
}

static const char *trend(const struct delta *delta, double cpus)
{
	double now = system_load(delta, LOAD_1), earlier = system_load(delta, LOAD_5);
	double noise = 0.1 * earlier + 0.05 * (isnan(cpus) ? 1 : cpus);

	if (now > earlier + noise)
		return "rising";
	return now < earlier - noise ? "falling" : "steady";
}

static void put_pressure(struct buf *out, const struct delta *delta)
{
	static const struct {
		const char *name;
		int field;
	} resources[] = {
		{ "CPU", PRESSURE_CPU_AVG10 },
		{ "memory", PRESSURE_MEMORY_AVG10 },
		{ "I/O", PRESSURE_IO_AVG10 },
	};
	bool any = false;

	if (!delta->sections[SECTION_PRESSURE].collected)
		return;
	for (size_t i = 0; i < ARRAY_LEN(resources); i++) {
		double pct = delta_system_value(delta, SECTION_PRESSURE, resources[i].field) / 100;

		if (pct >= 1) {
			buf_printf(out, "%s %s %.0f%%",
				   any ? "," : "; pressure:", resources[i].name, pct);
			any = true;
		}
	}
	if (!any)
		buf_puts(out, "; no pressure");
}

void uptime_put_reading(struct buf *out, const struct delta *delta)
{
	double cpus = cpu_usable(delta);
	double online = delta_system_value(delta, SECTION_SYSTEM, SYSTEM_CPUS);

	if (isnan(cpus)) {
		buf_puts(out, " load is");
	} else {
		double each = system_load(delta, LOAD_1) / cpus;

		buf_printf(out, " %.2f per CPU (%g usable", each, cpus);
		if (cpus < online)
			buf_printf(out, " of %g", online);
		buf_printf(out, "): %s,", each > 1 ? "overloaded" : each > 0.7 ? "busy" : "light");
	}
	buf_printf(out, " %s", trend(delta, cpus));
	put_pressure(out, delta);
	buf_putc(out, '\n');
}
