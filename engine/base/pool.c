#include "base/pool.h"

#include "base/random.h"

static const uint64_t MOST_WAITING = (uint64_t)2 << 30;

// Lives in the freed memory itself. A bucket chains one item of each size, and that item heads the
// list of the others of its size.
typedef struct tp_pool_item
{
    size_t size;
    struct tp_pool_item *same_size;
    struct tp_pool_item *other_size;
} tp_pool_item;

static tp_pool_item **find(tp_pool *pool, size_t size)
{
    tp_pool_item **link = &pool->buckets[tp_mix64(size) % TP_POOL_BUCKETS];
    while (*link && (*link)->size != size)
        link = &(*link)->other_size;
    return link;
}

static tp_pool_item *pop(tp_pool_item **link)
{
    tp_pool_item *item = *link;
    if (item->same_size)
        item->same_size->other_size = item->other_size;
    *link = item->same_size ? item->same_size : item->other_size;
    return item;
}

void *tp_pool_take(tp_pool *pool, size_t size)
{
    tp_pool_item **link = find(pool, size);
    if (*link)
    {
        pool->waiting -= size;
        return pop(link);
    }
    if (pool->waiting > MOST_WAITING) // or effects of many sizes could take all memory in turn
        tp_pool_trim(pool);
    return tp_allocate_aligned(pool->context, size);
}

void tp_pool_give(tp_pool *pool, void *memory, size_t size)
{
    if (!memory)
        return;
    tp_pool_item **link = find(pool, size);
    tp_pool_item *item = memory;
    *item = (tp_pool_item){size, *link, *link ? (*link)->other_size : NULL};
    *link = item;
    pool->waiting += size;
}

void tp_pool_trim(tp_pool *pool)
{
    pool->waiting = 0;
    for (int bucket = 0; bucket < TP_POOL_BUCKETS; bucket++)
        while (pool->buckets[bucket])
        {
            tp_pool_item *item = pop(&pool->buckets[bucket]);
            tp_release(pool->context, item, item->size);
        }
}
