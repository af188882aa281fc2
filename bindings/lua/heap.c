#include "heap.h"

#include <string.h>

enum
{
    PAGE_SIZE = 32768,
    RESERVE_SIZE = 262144,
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

bool tp_heap_prepare(tp_heap *heap)
{
    if (heap->reserves && heap->reserve_used == 0)
        return true;
    void *reserve = tp_allocate(heap->context, TP_HEAP_GRAIN + RESERVE_SIZE);
    if (!reserve)
    {
        heap->failures++;
        return false;
    }
    push(&heap->reserves, reserve);
    heap->reserve_used = 0;
    return true;
}

static void *take_from_reserve(tp_heap *heap, size_t size)
{
    heap->failures++;
    if (size > RESERVE_SIZE - heap->reserve_used)
        return NULL;
    char *memory = (char *)heap->reserves + TP_HEAP_GRAIN + heap->reserve_used;
    heap->reserve_used += tp_round_up(size, TP_HEAP_GRAIN);
    if (heap->reserve_used > RESERVE_SIZE / 2)
        heap->on_shortage(heap);
    return memory;
}

static bool is_from_reserve(const tp_heap *heap, const void *memory)
{
    for (const tp_heap_link *reserve = heap->reserves; reserve; reserve = reserve->next)
        if ((uintptr_t)memory - (uintptr_t)reserve < TP_HEAP_GRAIN + RESERVE_SIZE)
            return true;
    return false;
}

static void give(tp_heap *heap, void *memory, size_t size)
{
    if (size <= LARGEST_SMALL)
        push(&heap->free[class_of(size)], memory);
    else if (!is_from_reserve(heap, memory))
        tp_release(heap->context, memory, size);
}

// Each piece of memory is followed by the number of the purse that paid for it.
static void *buy(tp_heap *heap, size_t size)
{
    char *memory = take(heap, size + sizeof heap->purse);
    if (!memory)
        memory = take_from_reserve(heap, size + sizeof heap->purse);
    if (!memory)
        return NULL;
    memcpy(memory + size, &heap->purse, sizeof heap->purse);
    heap->bytes += size;
    heap->held[heap->purse] += size;
    heap->largest = TP_MAX(heap->largest, size);
    return memory;
}

static void refund(tp_heap *heap, char *memory, size_t size)
{
    uint16_t purse;
    memcpy(&purse, memory + size, sizeof purse);
    heap->bytes -= size;
    heap->held[purse] -= size;
    give(heap, memory, size + sizeof purse);
}

void *tp_heap_resize(void *user, void *memory, size_t old_size, size_t size)
{
    tp_heap *heap = user;
    void *resized = size > 0 ? buy(heap, size) : NULL;
    if (size > 0 && !resized)
        return NULL;
    if (memory && resized)
        memcpy(resized, memory, TP_MIN(old_size, size));
    if (memory)
        refund(heap, memory, old_size);
    if (resized && heap->purse != 0 && heap->held[heap->purse] > heap->alarm)
        heap->on_alarm(heap);
    return resized;
}

static void release_all(tp_context *context, tp_heap_link *list, size_t size)
{
    while (list)
    {
        tp_heap_link *next = list->next;
        tp_release(context, list, size);
        list = next;
    }
}

void tp_heap_destroy(tp_heap *heap)
{
    release_all(heap->context, heap->pages, PAGE_SIZE);
    release_all(heap->context, heap->reserves, TP_HEAP_GRAIN + RESERVE_SIZE);
}
