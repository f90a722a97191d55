/* The parts of symbol tables, binaries and compiled code that a recording's samples touched: those
 * whose notes are set. precord(1) has the layout. Each `take` is false if it took nothing. */
#pragma once

#include "symbol/binary.h"
#include "symbol/jit.h"

/* `shift` is taken off each address. */
void excerpt_put_symbols(struct buf *out, const struct symtab *table, uint64_t shift);
bool excerpt_take_symbols(struct symtab *table, struct cursor excerpt);

/* With `frames`, also what unwinding needs. */
void excerpt_put_binary(struct buf *out, const struct binary *binary, bool frames);
/* Whether the binary has all the bytes that the excerpt has. */
bool excerpt_is_of(const struct binary *binary, struct cursor excerpt);
/* It stands in for a binary that was not found, and names one that is stripped. */
bool excerpt_take_binary(struct binary *binary, struct cursor excerpt);

/* `offset_ns` is taken off each time. */
void excerpt_put_jit(struct buf *out, const struct jit *jit, int64_t offset_ns);
bool excerpt_take_jit(struct jit *jit, struct cursor excerpt);
