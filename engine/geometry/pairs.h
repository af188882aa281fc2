// Finds the boxes that overlap, by halving the lists in place. It needs no tree and no memory.
#ifndef TEPHRA_GEOMETRY_PAIRS_H
#define TEPHRA_GEOMETRY_PAIRS_H

#include "base/boxes.h"

typedef struct tp_boxed
{
    tp_box box;
    uint32_t id;
} tp_boxed;

typedef struct tp_boxes
{
    tp_boxed *items; // a search reorders them
    size_t count;
} tp_boxes;

/// Is told of each pair once, in an order that depends only on the lists. False ends the search.
typedef bool tp_pair_visitor(void *user, uint32_t a, uint32_t b);

// These return false if the visitor did.

bool tp_pairs_between(tp_boxes a, tp_boxes b, tp_pair_visitor *visit, void *user);
bool tp_pairs_among(tp_boxes list, tp_pair_visitor *visit, void *user);

#endif
