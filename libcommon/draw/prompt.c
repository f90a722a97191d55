#include "draw/prompt.h"

#include "base/escape.h"

#define LONGEST 64

void prompt_begin(struct prompt *prompt)
{
	prompt->text.length = 0;
	prompt->typing = true;
}

void prompt_take(struct prompt *prompt, int key)
{
	struct buf *text = &prompt->text;

	if (key == SCREEN_ESCAPE)
		text->length = 0;
	if (key == SCREEN_ESCAPE || key == SCREEN_ENTER)
		prompt->typing = false;
	else if (key == SCREEN_ERASE)
		while (text->length && (text->data[--text->length] & 0xc0) == 0x80)
			continue;
	else if (key >= ' ' && text->length < LONGEST)
		buf_putc(text, (char)key);
	buf_string(text);
}

const char *prompt_text(const struct prompt *prompt)
{
	return prompt->text.length ? prompt->text.data : NULL;
}

void prompt_put(struct buf *out, const struct prompt *prompt, const char *label, const char *hint)
{
	buf_printf(out, "%s: ", label);
	escape_text(out, prompt->text.length ? prompt->text.data : "");
	if (prompt->typing)
		buf_printf(out, "_  (%s)", hint);
	else
		buf_puts(out, "  ");
}
