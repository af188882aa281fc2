#include "heap.h"

#include <string.h>

enum
{
    PAGE_SIZE = 32768,
    LARGEST_SMALL = TP_HEAP_GRAIN * TP_HEAP_CLASSES,
};

typedef struct tp_heap_link
{
    struct tp_heap_link *next;
} tp_heap_link;

static size_t class_of(size_t size)
{
    return (size - 1) / TP_HEAP_GRAIN;
}

static void push(tp_heap_link **list, void *memory)
{
    tp_heap_link *link = memory;
    link->next = *list;
    *list = link;
}

static bool add_page(tp_heap *heap)
{
    char *page = tp_allocate(heap->context, PAGE_SIZE);
    if (!page)
        return false;
    push(&heap->pages, page);
    heap->unused = page + TP_HEAP_GRAIN;
    heap->unused_end = page + PAGE_SIZE;
    return true;
}

static void *take(tp_heap *heap, size_t size)
{
    if (size > LARGEST_SMALL)
        return tp_allocate(heap->context, size);
    tp_heap_link **list = &heap->free[class_of(size)];
    tp_heap_link *reused = *list;
    if (reused)
    {
        *list = reused->next;
        return reused;
    }
    size = tp_round_up(size, TP_HEAP_GRAIN);
    bool fits = heap->unused && size <= (size_t)(heap->unused_end - heap->unused);
    if (!fits && !add_page(heap))
        return NULL;
    heap->unused += size;
    return heap->unused - size;
}

static void give(tp_heap *heap, void *memory, size_t size)
{
    if (size > LARGEST_SMALL)
        tp_release(heap->context, memory, size);
    else
        push(&heap->free[class_of(size)], memory);
}

void *tp_heap_resize(void *user, void *memory, size_t old_size, size_t size)
{
    tp_heap *heap = user;
    void *resized = size > 0 ? take(heap, size) : NULL;
    if (size > 0 && !resized)
    {
        heap->failures++;
        return NULL;
    }
    heap->bytes += size;
    if (!memory)
        return resized;
    if (resized)
        memcpy(resized, memory, TP_MIN(old_size, size));
    give(heap, memory, old_size);
    heap->bytes -= old_size;
    return resized;
}

void tp_heap_destroy(tp_heap *heap)
{
    while (heap->pages)
    {
        tp_heap_link *page = heap->pages;
        heap->pages = page->next;
        tp_release(heap->context, page, PAGE_SIZE);
    }
}
