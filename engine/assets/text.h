// Text files as people save them, read the same way in every locale.
#ifndef TEPHRA_ASSETS_TEXT_H
#define TEPHRA_ASSETS_TEXT_H

#include "base/arena.h"

/// Writes the bytes as UTF-8 with no byte order mark, unless `text` is null, and returns the
/// length. It reads UTF-16, and takes a byte that is not UTF-8 for Windows-1252.
size_t tp_text_convert(char *text, const uint8_t *bytes, size_t size);

/// The same in a copy, with a zero byte after it. Null for want of memory.
char *tp_text_decode(tp_arena *arena, const uint8_t *bytes, size_t size, size_t *length);

/// In either case. `ending` is in lower case.
bool tp_text_ends_with(const char *text, const char *ending);

static inline bool tp_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/// Reads "e-12" or the like if it is there, and moves past it. A huge one is cut down.
int tp_text_exponent(const char **cursor);

/// Reads a decimal number with a point or a comma, and moves past it.
bool tp_text_number(const char **cursor, double *number);

#endif
