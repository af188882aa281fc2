#include "destruction/records.h"

#include "base/random.h"

#include <math.h>

static tp_record **bucket_of(const tp_records *records, uint64_t id)
{
    return &records->buckets[tp_mix64(id) & (records->bucket_count - 1)];
}

static bool grow_buckets(tp_records *records)
{
    tp_context *context = records->pool->context;
    tp_record **old = records->buckets;
    size_t old_count = records->bucket_count, count = TP_MAX(2 * old_count, 64);
    tp_record **buckets = (tp_record **)tp_allocate_zeroed(context, count * sizeof(tp_record *));
    if (!buckets)
        return false;
    records->buckets = buckets;
    records->bucket_count = count;
    for (size_t i = 0; i < old_count; i++)
        for (tp_record *record = old[i], *rest; record; record = rest)
        {
            rest = record->same_bucket;
            tp_records_list(records, record, record->id);
        }
    tp_release(context, (void *)old, old_count * sizeof(tp_record *));
    return true;
}

tp_record *tp_record_create(tp_records *records)
{
    if ((records->count >= records->bucket_count && !grow_buckets(records)) ||
        !tp_reserve(records->pool->context, (void *)&records->heap, &records->heap_capacity,
                    records->count + (size_t)2, sizeof(tp_record *)))
        return NULL;
    tp_record *record = tp_pool_take(records->pool, tp_pool_size(sizeof *record));
    if (!record)
        return NULL;
    *record = (tp_record){0};
    records->count++;
    return record;
}

void tp_record_destroy(tp_records *records, tp_record *record)
{
    if (record->identified)
    {
        tp_record **link = bucket_of(records, record->id);
        while (*link != record)
            link = &(*link)->same_bucket;
        *link = record->same_bucket;
    }
    tp_records_schedule(records, record, HUGE_VAL);
    tp_wounds_destroy(records, record->wounds);
    records->count--;
    tp_pool_give(records->pool, record, tp_pool_size(sizeof *record));
}

void tp_records_destroy(tp_records *records)
{
    tp_context *context = records->pool->context;
    for (size_t i = 0; i < records->bucket_count; i++)
        while (records->buckets[i])
            tp_record_destroy(records, records->buckets[i]);
    tp_release(context, (void *)records->buckets, records->bucket_count * sizeof(tp_record *));
    tp_release(context, (void *)records->heap, records->heap_capacity * sizeof(tp_record *));
}

void tp_records_list(tp_records *records, tp_record *record, uint64_t id)
{
    tp_record **bucket = bucket_of(records, id);
    record->identified = true;
    record->id = id;
    record->same_bucket = *bucket;
    *bucket = record;
}

tp_record *tp_records_find(const tp_records *records, uint64_t id)
{
    tp_record *record = records->buckets ? *bucket_of(records, id) : NULL;
    while (record && record->id != id)
        record = record->same_bucket;
    return record;
}

tp_record *tp_records_next(const tp_records *records, const tp_record *record)
{
    if (record && record->same_bucket)
        return record->same_bucket;
    size_t i = record ? (size_t)(bucket_of(records, record->id) - records->buckets) + 1 : 0;
    while (i < records->bucket_count && !records->buckets[i])
        i++;
    return i < records->bucket_count ? records->buckets[i] : NULL;
}

static void seat(tp_records *records, tp_record *record, uint32_t rank)
{
    records->heap[rank] = record;
    record->rank = rank;
}

// Finds `record` its place, starting from the hole at `rank`.
static void sift(tp_records *records, tp_record *record, uint32_t rank)
{
    tp_record **heap = records->heap;
    for (; rank > 1 && record->due < heap[rank / 2]->due; rank /= 2)
        seat(records, heap[rank / 2], rank);
    for (uint32_t child = 2 * rank; child <= records->heap_count; rank = child, child *= 2)
    {
        child += child < records->heap_count && heap[child + 1]->due < heap[child]->due;
        if (record->due <= heap[child]->due)
            break;
        seat(records, heap[child], rank);
    }
    seat(records, record, rank);
}

void tp_records_schedule(tp_records *records, tp_record *record, double due)
{
    record->due = due;
    if (due < HUGE_VAL)
        sift(records, record, record->rank ? record->rank : ++records->heap_count);
    else if (record->rank)
    {
        tp_record *last = records->heap[records->heap_count--];
        if (last != record)
            sift(records, last, record->rank);
        record->rank = 0;
    }
}

tp_record *tp_records_due(const tp_records *records, double now)
{
    return records->heap_count > 0 && records->heap[1]->due <= now ? records->heap[1] : NULL;
}

static size_t wounds_size(uint32_t count)
{
    return tp_pool_size(sizeof(tp_wounds) + count * sizeof(tp_wound));
}

tp_wounds *tp_wounds_create(tp_records *records, uint32_t signature, uint32_t count)
{
    tp_wounds *wounds = tp_pool_take(records->pool, wounds_size(count));
    if (!wounds)
        return NULL;
    memset(wounds, 0, wounds_size(count));
    wounds->signature = signature;
    wounds->count = count;
    return wounds;
}

void tp_wounds_destroy(tp_records *records, tp_wounds *wounds)
{
    if (wounds)
        tp_pool_give(records->pool, wounds, wounds_size(wounds->count));
}
