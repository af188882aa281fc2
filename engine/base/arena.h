// Many small allocations that are freed together.
#ifndef TEPHRA_BASE_ARENA_H
#define TEPHRA_BASE_ARENA_H

#include "base/context.h"

/// Start it as `{.context = context}`. It may be copied into memory that it handed out.
typedef struct tp_arena
{
    tp_context *context;
    struct tp_arena_page *page;
} tp_arena;

/// Zeroed and aligned to 16 bytes. Null only on failure, even for a count of 0.
void *tp_arena_array(tp_arena *arena, size_t count, size_t item_size);
char *tp_arena_string(tp_arena *arena, const char *text);
void tp_arena_destroy(tp_arena arena);

#endif
