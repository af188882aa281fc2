// A tree of boxes in the world that stays balanced as they come, move and go.
#ifndef TEPHRA_GEOMETRY_TREE_H
#define TEPHRA_GEOMETRY_TREE_H

#include "base/boxes.h"
#include "base/context.h"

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

#endif
