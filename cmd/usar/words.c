/* sar's command line, spelt out so that the parser of all our tools can read it. */
#include "usar.h"

/* The options that need no value, and those that may take the next word as one. */
#define PLAIN_LETTERS "ABCFHISWbdhpqrtuvwxz"
#define OTHER_LETTERS "Pefimnos"

static bool is_number(const char *word)
{
	return word[0] && !word[strspn(word, "0123456789")];
}

/* Four of sar's options may leave out their value, which it tells by the look of the next word; and
 * -1 is no negative number. */
static char *spell_out(const char *word, const char *next)
{
	bool lacks_file = !next || next[0] == '-' || is_number(next);
	bool lacks_time = lacks_file && !(next && is_number(next) && strlen(next) == 10);

	if (word[0] == '-' && is_number(word + 1))
		return mem_format("--days-ago=%s", word + 1);
	return mem_string(lacks_file && strcmp(word, "-f") == 0	  ? "--default-file"
			  : lacks_file && strcmp(word, "-o") == 0 ? "--default-output"
			  : lacks_time && strcmp(word, "-s") == 0 ? "-s08:00:00"
			  : lacks_time && strcmp(word, "-e") == 0 ? "-e18:00:00"
								  : word);
}

/* As in -ru ALL, where the keyword is the last letter's. */
static bool is_joined(const char *word)
{
	const char *rest = word + 1 + strspn(word + 1, PLAIN_LETTERS);

	return rest > word + 1 && (!rest[0] || (!rest[1] && strchr(OTHER_LETTERS, rest[0])));
}

string_list words_spell_out(char **argv)
{
	string_list words = { 0 };

	for (; *argv; argv++) {
		if (!words.count || argv[0][0] != '-' || !is_joined(*argv)) {
			*LIST_ADD(&words) = spell_out(*argv, argv[1]);
			continue;
		}
		for (const char *letter = *argv + 1; *letter; letter++)
			*LIST_ADD(&words) = spell_out((char[]){ '-', *letter, '\0' }, argv[1]);
	}
	*LIST_ADD(&words) = NULL;
	return words;
}
