/* What users type. After an `e`, a list of events; after anything else, a time, a length, a size, a
 * share or a list of numbers. Events are those of the tree that FUZZ_SYSROOT names. */
#include "fuzz.h"

#include "base/clock.h"
#include "base/parse.h"
#include "base/when.h"
#include "base/window.h"
#include "event/event.h"

static void parse_events(const char *text)
{
	struct event_list list = { .root = getenv("FUZZ_SYSROOT") ? getenv("FUZZ_SYSROOT")
								  : "/nonexistent" };
	struct error error;

	/* A uprobe's binary is opened, and has to be no file of this machine's. */
	if (!strstr(text, "uprobe") || !strchr(text, '/'))
		event_list_parse(&list, text, &error);
	event_list_free(&list);
}

static void parse_values(const char *text, bool after_anchor)
{
	const int64_t now_ns = 1772373900 * NS_PER_S;
	struct idset set = { 0 };
	struct error error;
	int64_t number;

	when_parse(text, "time",
		   (struct when_context){
			   .now_ns = now_ns, .anchor_ns = now_ns, .after_anchor = after_anchor },
		   &number, &error);
	window_parse(&(struct window){ 0 }, text, &error);
	parse_duration(text, "length", NS_PER_S, &number, &error);
	parse_size(text, "size", &number, &error);
	parse_integer(text, "count", 0, INT64_MAX, &number, &error);
	parse_percent(text, "share", &(double){ 0 }, &error);
	idset_parse(&set, text, "CPU", IDSET_MAX_CPU, &error);
	idset_free(&set);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	char *text = cursor_string(cursor_over(bytes, length));

	if (text[0] == 'e')
		parse_events(text + 1);
	else if (text[0])
		parse_values(text + 1, text[0] % 2);
	free(text);
	return 0;
}
