#include "draw/sort.h"

enum
{
    FEW = 48, // below this, clearing the counts costs more than inserting
    DIGITS = 4,
    RADIX = 256,
};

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

static uint32_t digit_of(uint32_t key, uint32_t digit)
{
    return key >> 8 * digit & (RADIX - 1);
}

void tp_sort(tp_ranked *items, tp_ranked *spare, uint32_t count)
{
    if (count < FEW)
    {
        insertion_sort(items, count);
        return;
    }
    uint32_t counts[DIGITS][RADIX] = {{0}};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t digit = 0; digit < DIGITS; digit++)
            counts[digit][digit_of(items[i].key, digit)]++;

    tp_ranked *from = items, *to = spare;
    for (uint32_t digit = 0; digit < DIGITS; digit++)
    {
        uint32_t *next = counts[digit];
        if (next[digit_of(from[0].key, digit)] == count)
            continue;
        for (uint32_t value = 0, start = 0; value < RADIX; value++)
        {
            uint32_t size = next[value];
            next[value] = start;
            start += size;
        }
        for (uint32_t i = 0; i < count; i++)
            to[next[digit_of(from[i].key, digit)]++] = from[i];
        tp_ranked *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
}
