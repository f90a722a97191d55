/* Allocation. Running out of memory is the one failure that the library does not return: it
 * prints a line and exits. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ARRAY_LEN(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

_Noreturn void mem_exhausted(void);
/* Zeroed memory for `count` items; never NULL. */
void *mem_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *mem_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
char *mem_string(const char *text) __attribute__((returns_nonnull));
char *mem_substring(const char *text, size_t length) __attribute__((returns_nonnull));
char *mem_format(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

/* A growable array. All zero is empty; free(list.items) ends it. */
#define LIST(type)                                                                                 \
	struct {                                                                                   \
		type *items; /* NOLINT(bugprone-macro-parentheses) */                              \
		size_t count, capacity;                                                            \
	}

/* Appends a zeroed item and gives its address, which is good until the list next grows. */
#define LIST_ADD(list)                                                                             \
	((list)->items = mem_grow((list)->items, (list)->count, &(list)->capacity,                 \
				  sizeof(__typeof__(*(list)->items))),                             \
	 &(list)->items[(list)->count++])

/* Makes room for so many more, and gives the address of the first. The count stays. */
#define LIST_RESERVE(list, more)                                                                   \
	((list)->items = mem_reserve((list)->items, (list)->count + (more), &(list)->capacity,     \
				     sizeof(__typeof__(*(list)->items))),                          \
	 &(list)->items[(list)->count])

#define LIST_EACH(item, list)                                                                      \
	for (__typeof__(*(list)->items) *(item) = (list)->items;                                   \
	     (item) && (item) < (list)->items + (list)->count; (item)++)

static inline void *mem_reserve(void *items, size_t count, size_t *capacity, size_t size)
{
	if (count <= *capacity && items)
		return items;
	*capacity = count > 4 ? 2 * (count - 1) : 4;
	return mem_resize(items, *capacity, size);
}

static inline void *mem_grow(void *items, size_t count, size_t *capacity, size_t size)
{
	items = mem_reserve(items, count + 1, capacity, size);
	memset((char *)items + count * size, 0, size);
	return items;
}

#define SWAP(a, b)                                                                                 \
	do {                                                                                       \
		__typeof__(a) swapped = (a);                                                       \
		(a) = (b);                                                                         \
		(b) = swapped;                                                                     \
	} while (0)

/* -1, 0 or 1, for sorting. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef LIST(uint32_t) number_list;

/* That item, after the list has been filled up to it with zeros. */
static inline uint32_t *number_list_at(number_list *list, size_t index)
{
	while (list->count <= index)
		(void)LIST_ADD(list);
	return &list->items[index];
}
