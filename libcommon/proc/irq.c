/* /proc/interrupts and /proc/softirqs: a line for each source and a column for each CPU. */
#include "proc/reader.h"

struct irq_line {
	struct text *name;
	const char *cursor; /* at the next CPU's count */
	int64_t place;
};

static int by_name(const void *a, const void *b)
{
	return text_compare(((const struct irq_line *)a)->name, ((const struct irq_line *)b)->name);
}

/* ERR and MIS have one count for the whole machine, which is no CPU's. */
static bool is_per_cpu(const char *name)
{
	return !scan_prefix(&name, "ERR:") && !scan_prefix(&name, "MIS:") &&
	       !scan_prefix(&name, "Err:");
}

/* The heading names the columns: one file has them for offline CPUs and the other does not. */
static bool read_matrix(const char *text, struct section *section)
{
	LIST(struct irq_line) lines = { 0 };

	if (!text)
		return false;
	for (const char *p = scan_next_line(text); *p; p = scan_next_line(p)) {
		const char *name = scan_blanks(p);
		size_t length = strcspn(name, ":\n");
		int64_t place = (int64_t)lines.count;

		if (name[length] == ':' && is_per_cpu(name))
			*LIST_ADD(&lines) = (struct irq_line){ .name = text_new(name, length),
							       .cursor = name + length + 1,
							       .place = place };
	}
	if (lines.count)
		qsort(lines.items, lines.count, sizeof(*lines.items), by_name);
	for (int64_t cpu; scan_prefix(&text, "CPU") && (cpu = scan_number(&text)) != GAP;) {
		LIST_EACH(line, &lines) {
			int64_t count = scan_number(&line->cursor);

			if (count == GAP)
				continue;

			size_t row = section_add_row(section);

			section_set(section, row, IRQ_CPU, cpu);
			section_set_text(section, row, IRQ_NAME, line->name);
			section_set(section, row, IRQ_COUNT, count);
			section_set(section, row, IRQ_LINE, line->place);
		}
	}
	LIST_EACH(line, &lines)
		text_release(line->name);
	free(lines.items);
	return section->rows > 0;
}

bool read_irqs(struct proc *proc, struct section *section)
{
	return read_matrix(reader_text(proc, "proc/interrupts"), section);
}

bool read_softirqs(struct proc *proc, struct section *section)
{
	return read_matrix(reader_text(proc, "proc/softirqs"), section);
}
