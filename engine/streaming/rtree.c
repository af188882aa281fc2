#include "streaming/rtree.h"

#include "base/boxes.h"
#include "base/cpu.h"
#include "base/random.h"
#include "geometry/vector.h"

#include <float.h>

enum
{
    LANES = TP_RTREE_CHILDREN,
    LEAF_GROUPS = TP_RTREE_LEAF / LANES,
};

// Boxes in columns, so that all are tested at once. They are rounded outwards to floats, so they
// only rule items out, and the item's own box decides.
typedef struct tp_rtree_group
{
    float min[3][LANES], max[3][LANES];
} group;

typedef struct entry
{
    float centre[3];
    uint32_t item;
} entry;

static const tephra_bounds *box_of(const tp_rtree *tree, uint32_t item)
{
    return (const tephra_bounds *)((const char *)tree->boxes.first + item * tree->boxes.stride);
}

static float narrow(double number)
{
    return (float)TP_MAX(TP_MIN(number, FLT_MAX), -FLT_MAX);
}

static tp_box round_outwards(const tephra_bounds *bounds, double by)
{
    const double min[] = {bounds->min.x, bounds->min.y, bounds->min.z};
    const double max[] = {bounds->max.x, bounds->max.y, bounds->max.z};
    tp_box box;
    for (int c = 0; c < 3; c++)
    {
        box.min[c] = narrow(min[c] - by - (fabs(min[c]) + by) * FLT_EPSILON);
        box.max[c] = narrow(max[c] + by + (fabs(max[c]) + by) * FLT_EPSILON);
    }
    return box;
}

static int longest_axis(const entry *entries, uint32_t count)
{
    tp_box box = TP_EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++)
        tp_box_include(&box, tp_vec3_of(entries[i].centre));
    return tp_box_longest_axis(&box);
}

// Quickselect: leaves the `rank` lowest entries before the others.
static void select_lowest(entry *entries, int64_t count, int64_t rank, int axis)
{
    for (int64_t low = 0, high = count - 1; low < high;)
    {
        uint64_t pick = tp_mix64((uint64_t)(low * count + high)) % (uint64_t)(high - low + 1);
        float pivot = entries[low + (int64_t)pick].centre[axis];
        int64_t i = low, j = high;
        while (i <= j)
        {
            while (entries[i].centre[axis] < pivot)
                i++;
            while (entries[j].centre[axis] > pivot)
                j--;
            if (i > j)
                break;
            entry swapped = entries[i];
            entries[i++] = entries[j];
            entries[j--] = swapped;
        }
        low = j < rank ? i : low;
        high = rank < i ? j : high;
    }
}

// Halves along the longest axis, always between whole subtrees, until only leaves are left.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of the count
static void arrange(entry *entries, uint32_t count)
{
    if (count <= TP_RTREE_LEAF)
        return;
    uint64_t subtree = TP_RTREE_LEAF;
    while (subtree * LANES < count)
        subtree *= LANES;
    uint32_t half = (uint32_t)((count + subtree - 1) / subtree / 2 * subtree);
    select_lowest(entries, count, half, longest_axis(entries, count));
    arrange(entries, half);
    arrange(entries + half, count - half);
}

static void plan_levels(tp_rtree *tree)
{
    uint32_t boxes = (tree->count + TP_RTREE_LEAF - 1) / TP_RTREE_LEAF;
    tree->first_group[1] = boxes * LEAF_GROUPS;
    tree->levels = 1;
    do
    {
        boxes = (boxes + LANES - 1) / LANES;
        tree->first_group[tree->levels + 1] = tree->first_group[tree->levels] + boxes;
        tree->levels++;
    } while (boxes > 1);
}

static void widen(group *groups, uint32_t place, const tp_box *box)
{
    group *into = &groups[place / LANES];
    for (int c = 0; c < 3; c++)
    {
        into->min[c][place % LANES] = TP_MIN(into->min[c][place % LANES], box->min[c]);
        into->max[c][place % LANES] = TP_MAX(into->max[c][place % LANES], box->max[c]);
    }
}

static void fill_groups(tp_rtree *tree)
{
    for (uint32_t i = 0; i < tree->first_group[tree->levels]; i++)
        for (int c = 0; c < 3; c++)
            for (int lane = 0; lane < LANES; lane++)
            {
                tree->groups[i].min[c][lane] = INFINITY;
                tree->groups[i].max[c][lane] = -INFINITY;
            }
    for (uint32_t first = 0; first < tree->count; first += TP_RTREE_LEAF)
    {
        tp_box leaf = TP_EMPTY_BOX;
        for (uint32_t i = first; i < TP_MIN(first + TP_RTREE_LEAF, tree->count); i++)
        {
            tp_box box = round_outwards(box_of(tree, tree->items[i]), 0);
            widen(tree->groups, i, &box);
            tp_box_merge(&leaf, &box);
        }
        uint32_t place = first / TP_RTREE_LEAF;
        for (uint32_t level = 1; level < tree->levels; level++, place /= LANES)
            widen(tree->groups + tree->first_group[level], place, &leaf);
    }
}

bool tp_rtree_build(tp_rtree *tree, tp_context *context, tp_rtree_boxes boxes,
                    const uint32_t *items, uint32_t count)
{
    *tree = (tp_rtree){.boxes = boxes, .count = count};
    if (count == 0)
        return true;
    plan_levels(tree);
    tree->items = tp_allocate(context, count * sizeof *tree->items);
    tree->groups = tp_allocate_aligned(context, tree->first_group[tree->levels] * sizeof(group));
    entry *entries =
        tree->items && tree->groups ? tp_allocate(context, count * sizeof *entries) : NULL;
    if (!entries)
    {
        tp_rtree_destroy(tree, context);
        return false;
    }
    for (uint32_t i = 0; i < count; i++)
    {
        const tephra_bounds *box = box_of(tree, items[i]);
        tephra_position twice = tp_position_plus(box->min, box->max, 1);
        entries[i] = (entry){{narrow(twice.x), narrow(twice.y), narrow(twice.z)}, items[i]};
    }
    arrange(entries, count);
    for (uint32_t i = 0; i < count; i++)
        tree->items[i] = entries[i].item;
    tp_release(context, entries, count * sizeof *entries);
    fill_groups(tree);
    return true;
}

void tp_rtree_destroy(tp_rtree *tree, tp_context *context)
{
    tp_release(context, tree->items, tree->count * sizeof *tree->items);
    tp_release(context, tree->groups, tree->first_group[tree->levels] * sizeof(group));
    *tree = (tp_rtree){0};
}

// A bit for each box that meets `box`.
static uint32_t overlaps(const group *boxes, const tp_box *box)
{
    static const uint32_t BITS[LANES] = {1,   2,   4,    8,    16,   32,   64,    128,
                                         256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    uint32_t found = 0;
    for (int lane = 0; lane < LANES; lane++)
    {
        int meets = (boxes->min[0][lane] <= box->max[0]) & (boxes->max[0][lane] >= box->min[0]) &
                    (boxes->min[1][lane] <= box->max[1]) & (boxes->max[1][lane] >= box->min[1]) &
                    (boxes->min[2][lane] <= box->max[2]) & (boxes->max[2][lane] >= box->min[2]);
        found |= BITS[lane] & (uint32_t)-meets;
    }
    return found;
}

typedef struct query
{
    const tp_rtree *tree;
    tephra_position centre;
    double radius;
    tp_box box;
    tp_rtree_visitor *visit;
    void *context;
} query;

static void search_leaf(const query *self, uint32_t leaf)
{
    const tp_rtree *tree = self->tree;
    const uint32_t *items = tree->items + (size_t)leaf * TP_RTREE_LEAF;
    uint64_t found = 0;
    for (uint32_t i = 0; i < LEAF_GROUPS; i++)
        found |= (uint64_t)overlaps(&tree->groups[leaf * LEAF_GROUPS + i], &self->box) << i * LANES;
    for (uint64_t left = found; left; left &= left - 1)
        tp_prefetch(box_of(tree, items[tp_lowest_bit(left)]), sizeof(tephra_bounds));
    for (; found; found &= found - 1)
    {
        uint32_t item = items[tp_lowest_bit(found)];
        double distance = sqrt(tp_squared_distance(box_of(tree, item), self->centre));
        if (distance <= self->radius)
            self->visit(self->context, item, distance);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void search(const query *self, uint32_t level, uint32_t node)
{
    const group *children = &self->tree->groups[self->tree->first_group[level] + node];
    for (uint32_t found = overlaps(children, &self->box); found; found &= found - 1)
    {
        uint32_t child = node * LANES + (uint32_t)tp_lowest_bit(found);
        if (level == 1)
            search_leaf(self, child);
        else
            search(self, level - 1, child);
    }
}

void tp_rtree_query(const tp_rtree *tree, tephra_position centre, double radius,
                    tp_rtree_visitor *visit, void *context)
{
    if (tree->count == 0)
        return;
    tp_box box = round_outwards(&(tephra_bounds){centre, centre}, radius);
    search(&(query){tree, centre, radius, box, visit, context}, tree->levels - 1, 0);
}
