// Damage records: the truth about each object, which needs no assets and no bodies.
#ifndef TEPHRA_DESTRUCTION_RECORDS_H
#define TEPHRA_DESTRUCTION_RECORDS_H

#include "base/pool.h"

/// It only ever rises. The numbers are those of the snapshot format.
typedef enum tp_fate
{
    TP_UNTOUCHED, // it has its kind's health, whatever that becomes
    TP_HURT,
    TP_BROKEN,
    TP_GONE,
} tp_fate;

typedef struct tp_wound
{
    float harm; // health lost, so that 0 is right for any kind
    bool detached;
} tp_wound;

/// One for each piece of a fracture.
typedef struct tp_wounds
{
    uint32_t signature, count;
    tp_wound items[];
} tp_wounds;

typedef struct tp_record
{
    uint64_t id;
    bool identified;
    bool noticed;  // the preload notice has been given
    bool counting; // its lifespan has begun, so `end` holds
    tp_fate fate;
    double health;
    double lifespan, end; // once broken
    tp_wounds *wounds;    // null until a hit reaches a piece

    struct tp_object *object; // null unless it is placed
    struct tp_record *same_bucket;
    double due;    // when it next needs attention
    uint32_t rank; // in the heap, from 1, or 0
} tp_record;

/// Start it as `{.pool = pool}`.
typedef struct tp_records
{
    tp_pool *pool;
    tp_record **buckets;
    size_t bucket_count; // a power of two
    tp_record **heap;    // the soonest due first
    size_t heap_capacity;
    uint32_t count, heap_count;
} tp_records;

/// An untouched record, which is not yet listed. Nothing else here can fail once it is made.
tp_record *tp_record_create(tp_records *records);
/// Unlists it too.
void tp_record_destroy(tp_records *records, tp_record *record);
void tp_records_destroy(tp_records *records);

/// No other may have that id.
void tp_records_list(tp_records *records, tp_record *record, uint64_t id);
tp_record *tp_records_find(const tp_records *records, uint64_t id);
/// The listed record after `record`, or the first after null.
tp_record *tp_records_next(const tp_records *records, const tp_record *record);

/// Infinity is never.
void tp_records_schedule(tp_records *records, tp_record *record, double due);
/// The soonest, if it is due by `now`.
tp_record *tp_records_due(const tp_records *records, double now);

/// Unharmed, or null for want of memory.
tp_wounds *tp_wounds_create(tp_records *records, uint32_t signature, uint32_t count);
/// Null is ignored.
void tp_wounds_destroy(tp_records *records, tp_wounds *wounds);

static inline bool tp_wounds_fit(const tp_wounds *wounds, uint32_t signature, uint32_t count)
{
    return wounds && wounds->signature == signature && wounds->count == count;
}

#endif
