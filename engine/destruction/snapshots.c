// All the records that have an id and damage, for late joiners and saved games.
#include "destruction/replication.h"

#include <stdlib.h>
#include <string.h>

enum
{
    MAGIC = 0x53485054, // "TPHS"
    VERSION = 1,
    HEAD_SIZE = 10,
    RECORD_SIZE = 20, // without its pieces

    NOTICED = 1, // a record's flag
};

static int compare_ids(const void *a, const void *b)
{
    uint64_t first = (*(const tp_record *const *)a)->id,
             second = (*(const tp_record *const *)b)->id;
    return (first > second) - (first < second);
}

static size_t wounds_size(uint32_t count)
{
    return count == 0 ? 0 : 4 + (count + 7) / 8 + 4 * (size_t)count;
}

static void put_record(tp_bytes *out, const tp_record *record, double now)
{
    const tp_wounds *wounds = record->wounds;
    double left = record->counting ? fmax(record->end - now, 0) : record->lifespan;
    tp_put(out, record->id, 8);
    tp_put(out, record->fate, 1);
    tp_put(out, record->noticed ? NOTICED : 0, 1);
    tp_put_double(out, record->fate == TP_BROKEN ? left : record->health);
    tp_put(out, wounds ? wounds->count : 0, 2);
    if (!wounds)
        return;
    tp_put(out, wounds->signature, 4);
    for (uint32_t first = 0; first < wounds->count; first += 8)
    {
        uint32_t bits = 0;
        for (uint32_t i = first; i < TP_MIN(first + 8, wounds->count); i++)
            bits |= (uint32_t)wounds->items[i].detached << (i - first);
        tp_put(out, bits, 1);
    }
    for (uint32_t i = 0; i < wounds->count; i++)
        tp_put_float(out, wounds->items[i].harm);
}

const void *tp_snapshot(tp_destruction *self, size_t *size)
{
    const tp_records *records = &self->records;
    size_t list_size = (records->count + (size_t)1) * sizeof(tp_record *);
    const tp_record **list = (const tp_record **)tp_allocate(self->context, list_size);
    if (!list)
        return NULL;
    size_t count = 0, total = HEAD_SIZE + TP_CHECKSUM_SIZE;
    for (const tp_record *record = NULL; (record = tp_records_next(records, record));)
        if (record->fate != TP_UNTOUCHED)
        {
            list[count++] = record;
            total += RECORD_SIZE + wounds_size(record->wounds ? record->wounds->count : 0);
        }
    qsort((void *)list, count, sizeof(tp_record *), compare_ids);

    tp_bytes *out = &self->snapshot;
    out->size = 0;
    bool room = tp_bytes_reserve(out, total);
    if (room)
    {
        tp_put(out, MAGIC, 4);
        tp_put(out, VERSION, 2);
        tp_put(out, count, 4);
        for (size_t i = 0; i < count; i++)
            put_record(out, list[i], self->now);
        tp_put_checksum(out, 0);
    }
    tp_release(self->context, (void *)list, list_size);
    *size = out->size;
    return room ? out->data : NULL;
}

// Returns false for want of memory. Other faults are the reader's.
static bool take_wounds(tp_records *records, tp_reader *in, tp_record *record, uint32_t count)
{
    in->faulty |=
        count > TEPHRA_MAX_MESH_PARTS || wounds_size(count) > in->left || record->fate == TP_GONE;
    if (in->faulty)
        return true;
    tp_wounds *wounds = tp_wounds_create(records, (uint32_t)tp_take(in, 4), count);
    record->wounds = wounds;
    if (!wounds)
        return false;
    uint64_t bits = 0;
    for (uint32_t i = 0; i < count; i++, bits >>= 1)
    {
        bits = i % 8 == 0 ? tp_take(in, 1) : bits;
        wounds->items[i].detached = bits & 1;
    }
    in->faulty |= bits != 0;
    for (uint32_t i = 0; i < count; i++)
        wounds->items[i].harm = tp_take_float(in);
    return true;
}

static bool take_record(tp_records *records, tp_reader *in, tp_record *record)
{
    record->id = tp_take(in, 8);
    uint64_t fate = tp_take(in, 1), flags = tp_take(in, 1);
    double number = tp_take_double(in);
    in->faulty |= fate < TP_HURT || fate > TP_GONE || flags > NOTICED ||
                  (fate == TP_HURT && number == 0) || (fate == TP_GONE && number != 0);
    record->fate = (tp_fate)fate;
    record->noticed = flags & NOTICED;
    *(fate == TP_BROKEN ? &record->lifespan : &record->health) = number;
    uint32_t count = (uint32_t)tp_take(in, 2);
    return count == 0 || take_wounds(records, in, record, count);
}

// Chains unlisted records through `same_bucket`, the last first, even if it fails.
static tephra_result take_records(tp_destruction *self, tp_reader *in, tp_record **chain)
{
    uint64_t count = tp_take(in, 4);
    in->faulty |= count > in->left / RECORD_SIZE;
    for (uint64_t i = 0; i < count && !in->faulty; i++)
    {
        tp_record *record = tp_record_create(&self->records), *previous = *chain;
        if (!record)
            return TEPHRA_ERROR_MEMORY;
        record->same_bucket = previous;
        *chain = record;
        if (!take_record(&self->records, in, record))
            return TEPHRA_ERROR_MEMORY;
        in->faulty |= previous && previous->id >= record->id;
    }
    if (in->faulty || in->left > 0)
        return tp_fail(self->context, TEPHRA_ERROR_INVALID, "the snapshot is corrupt");
    return TEPHRA_OK;
}

static tephra_result check_head(tp_context *context, tp_reader *in)
{
    tp_reader head = *in;
    bool ours = tp_take(&head, 4) == MAGIC;
    uint64_t version = tp_take(&head, 2);
    if (!ours && !head.faulty)
        return tp_fail(context, TEPHRA_ERROR_INVALID, "the data is not a Tephra snapshot");
    if (version > VERSION)
        return tp_fail(context, TEPHRA_ERROR_INVALID,
                       "the snapshot is of version %u, which is newer than the %d that this Tephra "
                       "reads",
                       (unsigned)version, VERSION);
    if (version != VERSION || !tp_take_checksum(in))
        return tp_fail(context, TEPHRA_ERROR_INVALID, "the snapshot is truncated or corrupt");
    tp_take(in, 6);
    return TEPHRA_OK;
}

// Marks the objects whose records had damage as not `built`.
static void forget_all(tp_destruction *self)
{
    self->sent = self->outgoing.size; // a client that took these would keep the damage
    tp_records *records = &self->records;
    for (tp_record *record = tp_records_next(records, NULL), *next; record; record = next)
    {
        next = tp_records_next(records, record);
        if (!record->object)
            tp_record_destroy(records, record);
        else if (record->fate != TP_UNTOUCHED)
        {
            tp_wounds_destroy(records, record->wounds);
            record->wounds = NULL;
            record->fate = TP_UNTOUCHED;
            record->noticed = record->counting = false;
            record->object->built = false;
        }
    }
}

static void take_over(tp_destruction *self, tp_record *record)
{
    tp_record *old = tp_records_find(&self->records, record->id);
    if (old)
    {
        record->object = old->object;
        record->object->record = record;
        record->object->built = false;
        tp_record_destroy(&self->records, old);
    }
    tp_records_list(&self->records, record, record->id);
    tp_destruction_start_lifespan(self, record);
}

tephra_result tp_restore(tp_destruction *self, const void *bytes, size_t size)
{
    tp_reader in = {.at = bytes, .left = size};
    tp_record *chain = NULL;
    tephra_result result = check_head(self->context, &in);
    if (result == TEPHRA_OK)
        result = take_records(self, &in, &chain);
    if (result == TEPHRA_OK)
        forget_all(self);
    for (tp_record *record = chain; record; record = chain)
    {
        chain = record->same_bucket;
        if (result == TEPHRA_OK)
            take_over(self, record);
        else
            tp_record_destroy(&self->records, record);
    }
    for (uint32_t i = 0; result == TEPHRA_OK && i < self->objects.count; i++)
    {
        tp_object *object = tp_destruction_object_at(self, i);
        if (object && object->record->identified && !object->built)
            tp_object_rebuild(self, object);
    }
    return result;
}
