#include "base/window.h"

#include <string.h>

#include "base/clock.h"
#include "base/parse.h"
#include "base/scan.h"
#include "base/strings.h"

static bool take_bound(const char *text, struct window_bound *bound, struct error *error)
{
	const char *p = text;

	*bound = (struct window_bound){ .given = text[0], .relative = text[0] == '+' };
	if (bound->relative)
		return parse_duration(text + 1, "--time", NS_PER_S, &bound->ns, error);
	bound->ns = scan_fixed(&p, 9);
	return !text[0] || (bound->ns != GAP && !*p) ||
	       fail_usage(
		       error,
		       "bad --time '%s': expected seconds as the recording has them, or + and a length of time",
		       text);
}

bool window_parse(struct window *window, const char *text, struct error *error)
{
	string_list bounds = string_list_split(text, ",");
	bool ok = (bounds.count == 2 ||
		   fail_usage(error,
			      "bad --time '%s': expected START,END, of which either may be empty",
			      text)) &&
		  take_bound(bounds.items[0], &window->start, error) &&
		  take_bound(bounds.items[1], &window->end, error);

	string_list_free(&bounds);
	return ok && (!window->end.given || window->start.relative != window->end.relative ||
		      window->start.ns <= window->end.ns ||
		      fail_usage(error, "bad --time '%s': it ends before it starts", text));
}
