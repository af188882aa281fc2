// A static R-tree, bulk-loaded so that every node but the last of each level is full.
#ifndef TEPHRA_STREAMING_RTREE_H
#define TEPHRA_STREAMING_RTREE_H

#include "base/context.h"

enum
{
    TP_RTREE_LEAF = 64,     // items in a leaf
    TP_RTREE_CHILDREN = 16, // of a node
    TP_RTREE_LEVELS = 8,    // enough for 2^32 items
};

/// Where the caller keeps the items' boxes, which must stay there unchanged.
typedef struct tp_rtree_boxes
{
    const tephra_bounds *first;
    size_t stride;
} tp_rtree_boxes;

typedef struct tp_rtree
{
    tp_rtree_boxes boxes;
    uint32_t *items; // leaf by leaf
    /// Level 0 has the boxes of the items, level 1 those of the leaves, and so on up to the root's
    /// children. No links are needed: the children of a box follow from its place.
    struct tp_rtree_group *groups;
    uint32_t first_group[TP_RTREE_LEVELS + 1];
    uint32_t count, levels;
} tp_rtree;

/// Holds the boxes whose numbers are in `items`. On failure the tree is empty.
bool tp_rtree_build(tp_rtree *tree, tp_context *context, tp_rtree_boxes boxes,
                    const uint32_t *items, uint32_t count);
void tp_rtree_destroy(tp_rtree *tree, tp_context *context);

typedef void tp_rtree_visitor(void *context, uint32_t item, double distance);

/// Visits each item whose box is within `radius` of `centre`, or exactly that far.
void tp_rtree_query(const tp_rtree *tree, tephra_position centre, double radius,
                    tp_rtree_visitor *visit, void *context);

static inline double tp_squared_gap(double min, double max, double at)
{
    double gap = TP_MAX(TP_MAX(min - at, at - max), 0);
    return gap * gap;
}

static inline double tp_squared_distance(const tephra_bounds *box, tephra_position p)
{
    return tp_squared_gap(box->min.x, box->max.x, p.x) +
           tp_squared_gap(box->min.y, box->max.y, p.y) +
           tp_squared_gap(box->min.z, box->max.z, p.z);
}

#endif
