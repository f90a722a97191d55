/* pylines MINOR: each line of standard input is a code object's first line, its length in bytes and
 * its table of lines in hexadecimal. For each, this prints the line of every instruction. */
#include <stdio.h>
#include <stdlib.h>

#include "symbol/cpython.h"

int main(int argc, char **argv)
{
	unsigned minor = (unsigned)strtoul(argv[argc - 1], NULL, 10);
	char *line = NULL, *p;

	for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
		unsigned long first = strtoul(line, &p, 10), bytes = strtoul(p, &p, 10);
		struct buf table = { 0 };
		line_runs runs = { 0 };

		while (p[0] == ' ' && p[1] != '\n')
			buf_putc(&table, (char)strtoul(p, &p, 16));
		cpython_read_lines(&runs, cursor_over(table.data, table.length), (uint32_t)first,
				   minor);
		for (unsigned long offset = 0; offset < bytes; offset += 2)
			printf("%u ", cpython_line_at(&runs, (int64_t)offset));
		putchar('\n');
		buf_free(&table);
		free(runs.items);
	}
	free(line);
	return 0;
}
