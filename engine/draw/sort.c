#include "draw/sort.h"

#include "base/context.h"
#include "base/cpu.h"

enum
{
    FEW = 48,    // below this, clearing the counts costs more than inserting
    MANY = 4096, // from here on, wider digits save more than their counts cost
    NARROW_BITS = 8,
    WIDE_BITS = 11,
    WIDEST_BITS = 12, // if two digits then suffice
    MOST_COUNTS = 2 << WIDEST_BITS,
    LINE_ITEMS = TP_CACHE_LINE / sizeof(tp_ranked),
};

_Static_assert(3 << WIDE_BITS <= MOST_COUNTS, "three wide digits hold any key");

static void insertion_sort(tp_ranked *items, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
    {
        tp_ranked item = items[i];
        uint32_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

/// Keys are sorted by their distance from the least, which has fewer bits than they do: the depths
/// of one effect share most of their exponent.
typedef struct digits
{
    uint32_t least;
    uint32_t count, bits;
} digits;

static digits choose_digits(const tp_ranked *items, uint32_t count)
{
    uint32_t least = UINT32_MAX, greatest = 0, width = 0;
    for (uint32_t i = 0; i < count; i++)
    {
        least = TP_MIN(least, items[i].key);
        greatest = TP_MAX(greatest, items[i].key);
    }
    while ((uint64_t)(greatest - least) >> width > 0)
        width++;
    uint32_t widest = count < MANY               ? NARROW_BITS
                      : width <= 2 * WIDEST_BITS ? WIDEST_BITS
                                                 : WIDE_BITS;
    uint32_t passes = (width + widest - 1) / widest;
    return (digits){least, passes, passes > 0 ? (width + passes - 1) / passes : 0};
}

static TP_ALWAYS_INLINE void count_digits(const tp_ranked *items, uint32_t count, digits plan,
                                          uint32_t passes, uint32_t *restrict counts)
{
    uint32_t mask = (1U << plan.bits) - 1;
    for (uint32_t i = 0; i < count; i++)
    {
        uint32_t key = items[i].key - plan.least;
        for (uint32_t pass = 0; pass < passes; pass++, key >>= plan.bits)
            counts[(pass << plan.bits) + (key & mask)]++;
    }
}

static void scatter(const tp_ranked *restrict from, tp_ranked *restrict to, uint32_t count,
                    digits plan, uint32_t pass, uint32_t *restrict next)
{
    uint32_t mask = (1U << plan.bits) - 1, shift = pass * plan.bits;
    for (uint32_t value = 0, start = 0; value <= mask; value++)
    {
        uint32_t size = next[value];
        next[value] = start;
        start += size;
    }
    for (uint32_t i = 0; i < count; i++)
    {
        tp_ranked item = from[i];
        uint32_t place = next[(item.key - plan.least) >> shift & mask]++;
        to[place] = item;
        tp_prefetch(to + TP_MIN(place + LINE_ITEMS, count),
                    1); // too many streams for the processor
    }
}

void tp_sort(tp_ranked *items, tp_ranked *spare, uint32_t count)
{
    if (count < FEW)
    {
        insertion_sort(items, count);
        return;
    }
    digits plan = choose_digits(items, count);
    uint32_t counts[MOST_COUNTS];
    memset(counts, 0, (plan.count << plan.bits) * sizeof *counts);
    if (plan.count == 2) // the usual numbers, unrolled
        count_digits(items, count, plan, 2, counts);
    else if (plan.count == 3)
        count_digits(items, count, plan, 3, counts);
    else
        count_digits(items, count, plan, plan.count, counts);

    tp_ranked *from = items, *to = spare;
    for (uint32_t pass = 0; pass < plan.count; pass++)
    {
        scatter(from, to, count, plan, pass, counts + (pass << plan.bits));
        tp_ranked *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
}
