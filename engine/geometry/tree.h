// A tree of boxes in the world that stays balanced as they come, move and go.
#ifndef TEPHRA_GEOMETRY_TREE_H
#define TEPHRA_GEOMETRY_TREE_H

#include "base/context.h"
#include "base/space.h"

/// Start it as `{.context = context}`. A leaf is never 0.
typedef struct tp_tree
{
    tp_context *context;
    struct tp_tree_node *nodes;
    size_t capacity;
    uint32_t count, root, first_free;
} tp_tree;

/// Returns the leaf, or 0 if there is no memory. Nothing is allocated if as many have been held
/// before.
uint32_t tp_tree_insert(tp_tree *tree, const tephra_bounds *bounds, void *item);
void tp_tree_move(tp_tree *tree, uint32_t leaf, const tephra_bounds *bounds);
void tp_tree_remove(tp_tree *tree, uint32_t leaf);
void tp_tree_shift_origin(tp_tree *tree, tephra_position origin);
void tp_tree_destroy(tp_tree *tree);

// Any number of threads may search at once. A visitor must not change the tree.

typedef void tp_tree_visitor(void *context, void *item);
void tp_tree_query(const tp_tree *tree, const tephra_bounds *bounds, tp_tree_visitor *visit,
                   void *context);

/// Returns the fraction of the segment that is still of interest.
typedef double tp_tree_ray_visitor(void *context, void *item);
/// Visits the boxes that come within `radius` of the segment.
void tp_tree_cast(const tp_tree *tree, tephra_position from, tephra_position to, double radius,
                  tp_tree_ray_visitor *visit, void *context);

/// Narrows `span`, two fractions of the way, to where it is within `margin` of the bounds on every
/// axis. Returns whether anything is left.
bool tp_bounds_clip(const tephra_bounds *bounds, double margin, tephra_position from,
                    tephra_position way, double *span);

static inline tephra_bounds tp_bounds_minus(tephra_bounds bounds, tephra_position origin)
{
    return (tephra_bounds){tp_position_minus(bounds.min, origin),
                           tp_position_minus(bounds.max, origin)};
}

static inline tephra_bounds tp_box_at(const tp_box *box, tephra_position at)
{
    return (tephra_bounds){{at.x + box->min[0], at.y + box->min[1], at.z + box->min[2]},
                           {at.x + box->max[0], at.y + box->max[1], at.z + box->max[2]}};
}

static inline bool tp_bounds_overlap(const tephra_bounds *a, const tephra_bounds *b)
{
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y &&
           b->min.y <= a->max.y && a->min.z <= b->max.z && b->min.z <= a->max.z;
}

#endif
