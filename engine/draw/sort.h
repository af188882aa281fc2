// A stable radix sort of indices by a 32-bit key.
#ifndef TEPHRA_DRAW_SORT_H
#define TEPHRA_DRAW_SORT_H

#include <stdint.h>
#include <string.h>

typedef struct tp_ranked
{
    uint32_t key, index;
} tp_ranked;

/// Smallest key first. `spare` has room for `count`.
void tp_sort(tp_ranked *items, tp_ranked *spare, uint32_t count);

/// A key that puts greater depths first. NaN gets some key like any other number.
static inline uint32_t tp_back_to_front(float depth)
{
    depth += 0; // makes -0 equal 0
    uint32_t bits;
    memcpy(&bits, &depth, sizeof bits);
    return bits >> 31 ? bits : bits ^ 0x7FFFFFFFU;
}

#endif
