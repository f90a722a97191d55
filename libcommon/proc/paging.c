/* /proc/vmstat. */
#include "proc/reader.h"

#define PASSED_OVER (-1)
/* From Linux 5.8 on, reclaimed pages are counted twice: by who took them, and by their kind. */
#define RECLAIMED_BY_KIND (PAGING_DEMOTED + 1)

/* A line goes to the first of these that it starts with. Old kernels have a line for each zone. */
static const struct {
	const char *start;
	int sum;
} lines[] = {
	{ "pgpgin ", PAGING_IN_KIB },
	{ "pgpgout ", PAGING_OUT_KIB },
	{ "pswpin ", PAGING_SWAP_IN_PAGES },
	{ "pswpout ", PAGING_SWAP_OUT_PAGES },
	{ "pgfree ", PAGING_FREED },
	{ "pgfault ", PAGING_FAULTS },
	{ "pgmajfault ", PAGING_MAJOR_FAULTS },
	{ "pgscan_kswapd", PAGING_BACKGROUND_SCANS },
	{ "pgscan_direct_throttle", PASSED_OVER },
	{ "pgscan_direct", PAGING_DIRECT_SCANS },
	{ "pgsteal_anon ", RECLAIMED_BY_KIND },
	{ "pgsteal_file ", RECLAIMED_BY_KIND },
	{ "pgsteal_", PAGING_RECLAIMED },
	{ "pgpromote_success ", PAGING_PROMOTED },
	{ "pgdemote_", PAGING_DEMOTED },
	{ "workingset_refault_anon ", PAGING_ANON_REFAULTS },
	{ "workingset_refault", PAGING_FILE_REFAULTS },
	{ "oom_kill ", PAGING_OOM_KILLS }, /* the last of these in the file */
};

static int sum_of_line(const char *line)
{
	/* Most lines are passed over by their first letter alone. */
	for (size_t i = 0; (*line == 'p' || *line == 'w' || *line == 'o') && i < ARRAY_LEN(lines);
	     i++)
		if (line[1] == lines[i].start[1] && scan_prefix(&line, lines[i].start))
			return lines[i].sum;
	return PASSED_OVER;
}

static void scan_paging(const char *p, struct section *section)
{
	int64_t sums[RECLAIMED_BY_KIND + 1];

	for (size_t i = 0; i < ARRAY_LEN(sums); i++)
		sums[i] = GAP;
	for (; *p; p = scan_next_line(p)) {
		int sum = sum_of_line(p);

		if (sum == PASSED_OVER)
			continue;
		scan_skip_words(&p, 1);

		int64_t count = scan_number(&p);

		if (count == GAP || sums[sum] == GAP ||
		    __builtin_add_overflow(sums[sum], count, &sums[sum]))
			sums[sum] = count;
	}
	if (sums[RECLAIMED_BY_KIND] != GAP)
		sums[PAGING_RECLAIMED] = sums[RECLAIMED_BY_KIND];
	for (int field = 0; field < RECLAIMED_BY_KIND; field++)
		section_set(section, 0, field, sums[field]);
}

/* For each page of the file the kernel sums every counter anew; the first usually will do. */
bool read_paging(struct proc *proc, struct section *section)
{
	const char *text = reader_record(proc, "proc/vmstat");

	if (text && !strstr(text, "\noom_kill "))
		text = reader_text(proc, "proc/vmstat");
	if (!text)
		return false;
	section_add_row(section);
	scan_paging(text, section);
	for (int field = 0; field < section->type->field_count; field++)
		if (section_get(section, 0, field) != GAP)
			return true;
	return false;
}
