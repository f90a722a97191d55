#include "report/bars.h"

#include "snapshot/bucket.h"

#define BAR_CELLS 40
#define OCTAVES (BUCKET_COUNT / 8)

void bars_write_rows(struct table *table, const char *subject, const char *kind,
		     const struct histogram *waits)
{
	HISTOGRAM_EACH(bin, waits)
		table_row(table,
			  &(struct bucket_row){
				  .subject = subject,
				  .kind = kind,
				  .from_ms = (double)bucket_floor(bin->bucket) / 1e6,
				  .to_ms = bin->bucket + 1 < BUCKET_COUNT
						   ? (double)bucket_floor(bin->bucket + 1) / 1e6
						   : NAN,
				  .waits = (double)bin->count });
}

static void put_length(struct buf *out, double ns)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	size_t unit = 0;

	for (; ns >= 1000 && unit + 1 < ARRAY_LEN(units); unit++)
		ns /= 1000;
	buf_printf(out, "%5.3g %-2s", ns, units[unit]);
}

void bars_draw(struct buf *out, const char *counted, const struct histogram *waits)
{
	double counts[OCTAVES] = { 0 }, most = 0, all = 0, seen = 0;

	HISTOGRAM_EACH(bin, waits) {
		counts[bin->bucket / 8] += (double)bin->count;
		most = fmax(most, counts[bin->bucket / 8]);
		all += (double)bin->count;
	}
	buf_printf(out, "%8s %10s %6s\n", "from", counted, "sum %");
	for (unsigned octave = waits->bins[0].bucket / 8;
	     octave <= waits->bins[waits->bin_count - 1].bucket / 8; octave++) {
		seen += counts[octave];
		put_length(out, (double)bucket_floor(8 * octave));
		buf_printf(out, " %10.0f %6.1f%s", counts[octave], seen / all * 100,
			   counts[octave] > 0 ? "  " : "");
		buf_repeat(out, '#', (long)ceil(counts[octave] / most * BAR_CELLS));
		buf_putc(out, '\n');
	}
}
