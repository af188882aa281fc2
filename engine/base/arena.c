#include "base/arena.h"

#include <string.h>

enum
{
    PAGE_SIZE = 4096,
    ALIGNMENT = 16,
};

typedef struct tp_arena_page
{
    struct tp_arena_page *previous;
    size_t size, used;
} tp_arena_page;

void *tp_arena_array(tp_arena *arena, size_t count, size_t item_size)
{
    size_t size = tp_round_up(count * item_size, ALIGNMENT);
    tp_arena_page *page = arena->page;
    if (!page || page->size - page->used < size)
    {
        size_t header = tp_round_up(sizeof *page, ALIGNMENT);
        size_t page_size = TP_MAX(header + size, PAGE_SIZE);
        page = tp_allocate_zeroed(arena->context, page_size);
        if (!page)
            return NULL;
        *page = (tp_arena_page){arena->page, page_size, header};
        arena->page = page;
    }
    void *memory = (char *)page + page->used;
    page->used += size;
    return memory;
}

char *tp_arena_string(tp_arena *arena, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = tp_arena_array(arena, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void tp_arena_destroy(tp_arena arena)
{
    while (arena.page)
    {
        tp_arena_page *page = arena.page;
        arena.page = page->previous;
        tp_release(arena.context, page, page->size);
    }
}
