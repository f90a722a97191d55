#include "survey.h"

#include <stdlib.h>

#include "base/escape.h"

void survey_take(struct survey *survey)
{
	check_cpus(survey);
	check_memory(survey);
	check_disks(survey);
	check_network(survey);
	check_filesystems(survey);
	check_limits(survey);
	check_cgroups(survey);
}

void survey_free(struct survey *survey)
{
	LIST_EACH(check, &survey->checks) {
		free(check->name);
		buf_free(&check->finding);
		buf_free(&check->culprits);
		buf_free(&check->next);
	}
	free(survey->checks.items);
}

struct check *check_add(struct survey *survey, const char *resource, const char *name)
{
	struct check *check = LIST_ADD(&survey->checks);

	*check = (struct check){ resource, mem_string(name ? name : ""), NAN, NAN, NAN, NAN };
	return check;
}

bool survey_sees(struct survey *survey, enum section_id section, const char *resource,
		 bool excusable)
{
	if (survey->delta->sections[section].collected)
		return true;

	struct check *check = check_add(survey, resource, "all");

	check->verdict = VERDICT_UNKNOWN;
	check->excusable = excusable && !survey->live;
	return false;
}

void check_find(struct check *check, enum verdict verdict, const char *format, ...)
{
	va_list args;

	if (verdict > check->verdict)
		check->verdict = verdict;
	buf_puts(&check->finding, check->finding.length ? " " : "");
	va_start(args, format);
	buf_vprintf(&check->finding, format, args);
	va_end(args);
	buf_putc(&check->finding, '.');
}

void check_suggest(const struct survey *survey, struct check *check, const char *command,
		   const char *argument, bool monitor)
{
	if (check->next.length)
		return;
	buf_puts(&check->next, command);
	if (argument)
		escape_shell(&check->next, argument);
	if (monitor)
		buf_puts(&check->next, survey->span);
}
