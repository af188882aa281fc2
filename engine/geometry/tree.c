#include "geometry/tree.h"

enum
{
    MOST_DEPTH = 64, // the heights of siblings differ by at most one, so 2^32 leaves need 47
};

typedef struct tp_tree_node
{
    tephra_bounds bounds;
    void *item;
    uint32_t parent; // or the next free node
    uint32_t children[2];
    uint32_t height; // 0 for a leaf
} node;

static tephra_bounds joined(tephra_bounds a, const tephra_bounds *b)
{
    tp_bounds_merge(&a, b);
    return a;
}

static double sum_of_sides(tephra_bounds bounds)
{
    tephra_position size = tp_position_minus(bounds.max, bounds.min);
    return size.x + size.y + size.z;
}

static void refit(tp_tree *tree, uint32_t index)
{
    node *self = &tree->nodes[index];
    node *a = &tree->nodes[self->children[0]], *b = &tree->nodes[self->children[1]];
    a->parent = b->parent = index;
    self->bounds = joined(a->bounds, &b->bounds);
    self->height = 1 + TP_MAX(a->height, b->height);
}

// A child that is two taller than its sibling trades one of its own children for that sibling.
static void balance(tp_tree *tree, uint32_t index)
{
    node *nodes = tree->nodes;
    uint32_t *children = nodes[index].children;
    int tall = nodes[children[1]].height > nodes[children[0]].height;
    uint32_t low = children[!tall];
    if (nodes[children[tall]].height < nodes[low].height + 2)
        return;
    uint32_t *grandchildren = nodes[children[tall]].children;
    int rising = nodes[grandchildren[1]].height > nodes[grandchildren[0]].height;
    if (nodes[grandchildren[0]].height == nodes[grandchildren[1]].height)
        rising = sum_of_sides(joined(nodes[grandchildren[0]].bounds, &nodes[low].bounds)) <
                 sum_of_sides(joined(nodes[grandchildren[1]].bounds, &nodes[low].bounds));
    children[!tall] = grandchildren[rising];
    grandchildren[rising] = low;
    refit(tree, children[tall]);
}

static void refit_upwards(tp_tree *tree, uint32_t index)
{
    for (; index; index = tree->nodes[index].parent)
    {
        balance(tree, index);
        refit(tree, index);
    }
}

static void replace(tp_tree *tree, uint32_t old, uint32_t next)
{
    uint32_t parent = tree->nodes[next].parent = tree->nodes[old].parent;
    uint32_t *children = tree->nodes[parent].children;
    *(parent ? &children[children[1] == old] : &tree->root) = next;
}

static uint32_t take_node(tp_tree *tree)
{
    uint32_t index = tree->first_free;
    if (!index)
        return ++tree->count;
    tree->first_free = tree->nodes[index].parent;
    return index;
}

static void give_node(tp_tree *tree, uint32_t index)
{
    tree->nodes[index].parent = tree->first_free;
    tree->first_free = index;
}

// How much the node would grow. A small share of its size settles ties in favour of the smaller.
static double cost_of(const node *parent, const tephra_bounds *added)
{
    return sum_of_sides(joined(parent->bounds, added)) - 0.99 * sum_of_sides(parent->bounds);
}

static void attach(tp_tree *tree, uint32_t leaf)
{
    node *nodes = tree->nodes;
    nodes[leaf].parent = 0;
    if (!tree->root)
    {
        tree->root = leaf;
        return;
    }
    uint32_t sibling = tree->root;
    while (nodes[sibling].height > 0)
    {
        const uint32_t *children = nodes[sibling].children;
        sibling = children[cost_of(&nodes[children[1]], &nodes[leaf].bounds) <
                           cost_of(&nodes[children[0]], &nodes[leaf].bounds)];
    }
    uint32_t parent = take_node(tree);
    nodes[parent] = (node){.children = {sibling, leaf}};
    replace(tree, sibling, parent);
    refit_upwards(tree, parent);
}

static void detach(tp_tree *tree, uint32_t leaf)
{
    uint32_t parent = tree->nodes[leaf].parent;
    if (!parent)
    {
        tree->root = 0;
        return;
    }
    const uint32_t *children = tree->nodes[parent].children;
    replace(tree, parent, children[children[0] == leaf]);
    refit_upwards(tree, tree->nodes[parent].parent);
    give_node(tree, parent);
}

uint32_t tp_tree_insert(tp_tree *tree, const tephra_bounds *bounds, void *item)
{
    // Node 0 is never used, and all but the first leaf come and go with a parent.
    if (!tree->first_free && !tp_reserve(tree->context, &tree->nodes, &tree->capacity,
                                         (size_t)tree->count + 3, sizeof(node)))
        return 0;
    uint32_t leaf = take_node(tree);
    tree->nodes[leaf] = (node){.bounds = *bounds, .item = item};
    attach(tree, leaf);
    return leaf;
}

void tp_tree_move(tp_tree *tree, uint32_t leaf, const tephra_bounds *bounds)
{
    detach(tree, leaf);
    tree->nodes[leaf].bounds = *bounds;
    attach(tree, leaf);
}

void tp_tree_remove(tp_tree *tree, uint32_t leaf)
{
    detach(tree, leaf);
    give_node(tree, leaf);
}

void tp_tree_shift_origin(tp_tree *tree, tephra_position origin)
{
    for (uint32_t i = 1; i <= tree->count; i++)
        tree->nodes[i].bounds = tp_bounds_minus(tree->nodes[i].bounds, origin);
}

void tp_tree_destroy(tp_tree *tree)
{
    tp_release(tree->context, tree->nodes, tree->capacity * sizeof(node));
    *tree = (tp_tree){.context = tree->context};
}

void tp_tree_query(const tp_tree *tree, const tephra_bounds *bounds, tp_tree_visitor *visit,
                   void *context)
{
    uint32_t stack[MOST_DEPTH];
    stack[0] = tree->root;
    for (uint32_t depth = tree->root ? 1 : 0; depth > 0;)
    {
        const node *self = &tree->nodes[stack[--depth]];
        if (!tp_bounds_overlap(&self->bounds, bounds))
            continue;
        if (self->height == 0)
            visit(context, self->item);
        else
        {
            stack[depth++] = self->children[1];
            stack[depth++] = self->children[0];
        }
    }
}

void tp_tree_cast(const tp_tree *tree, tephra_position from, tephra_position to, double radius,
                  tp_tree_ray_visitor *visit, void *context)
{
    tephra_position way = tp_position_minus(to, from);
    double limit = 1;
    uint32_t stack[MOST_DEPTH];
    stack[0] = tree->root;
    for (uint32_t depth = tree->root ? 1 : 0; depth > 0;)
    {
        const node *self = &tree->nodes[stack[--depth]];
        if (!tp_bounds_clip(&self->bounds, radius, from, way, (double[]){0, limit}))
            continue;
        if (self->height == 0)
            limit = visit(context, self->item);
        else
        {
            stack[depth++] = self->children[1];
            stack[depth++] = self->children[0];
        }
    }
}
