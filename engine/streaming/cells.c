// Measures each cluster, finds its cell, and builds each grid's tree.
#include "streaming/builder.h"

#include <stdio.h>
#include <string.h>

static const double FARTHEST_CELL = 0x1p53;

typedef struct cluster
{
    tp_extent extent;
    tephra_bounds bounds;
    uint32_t count, first; // `first` is a node
    uint32_t layers;
    uint8_t grid;
    bool always_loaded;
    // The first member that differs from `first` in that way, or TP_NO_ITEM.
    uint32_t other_grid, other_layers;
} cluster;

typedef struct sorter
{
    tp_builder *builder;
    tp_partition *partition;
    TP_LIST(tp_cell) cells;
    tp_index by_place;
} sorter;

static uint32_t next_in_ring(const sorter *self, uint32_t node)
{
    return self->builder->next ? self->builder->next[node] : node;
}

// A kind is asked about once, unless params could change the answer.
static bool own_bounds(tp_builder *builder, uint32_t node, tephra_bounds *bounds)
{
    const tp_actor *actor = builder->partition->nodes[node].actor;
    tp_word *kind = actor->traits->kind;
    bool plain = actor->traits->param_count == 0;
    bool known = plain && (actor->bounds ? kind->met_in : kind->measured_in) == builder->serial;
    if (!known && !builder->measure(builder->user, actor->traits, actor->bounds ? NULL : bounds))
        return tp_node_fail(builder, node, builder->context->last_result, "cannot load: %s",
                            builder->context->last_error);
    kind->met_in = builder->serial;
    if (actor->bounds)
        *bounds = *actor->bounds;
    else if (known)
        *bounds = kind->bounds;
    else if (plain)
    {
        kind->bounds = *bounds;
        kind->measured_in = builder->serial;
    }
    return true;
}

// A cluster is there whenever one of its members would be: on all their layers, or on none if one
// has none, and in the grid that loads from farthest.
static bool reconcile(sorter *self, cluster *group, uint32_t node, const tp_lot *lot)
{
    const tp_partition *partition = self->partition;
    if (lot->grid != group->grid)
    {
        group->other_grid = TP_MIN(group->other_grid, node);
        double gain =
            partition->grids[lot->grid].desc.range - partition->grids[group->grid].desc.range;
        if (gain > 0 || (gain == 0 && lot->grid < group->grid))
            group->grid = lot->grid;
    }
    if (lot->layers == group->layers)
        return true;
    group->other_layers = group->other_layers == TP_NO_ITEM ? node : group->other_layers;
    tp_layer_set both = partition->sets.items[group->layers];
    for (size_t i = 0; i < TP_COUNT_OF(both.bits); i++)
        both.bits[i] |= partition->sets.items[lot->layers].bits[i];
    group->layers = group->layers && lot->layers ? tp_intern_set(self->builder, &both) : 0;
    return group->layers != TP_NO_ITEM;
}

static bool add_member(sorter *self, cluster *group, uint32_t node)
{
    tp_lot lot;
    tephra_bounds own;
    if (tp_actor_nests(self->partition->nodes[node].actor))
        return true;
    if (!tp_node_lot(self->builder, node, &lot))
        return false;
    if (lot.disabled)
        return true;
    if (!own_bounds(self->builder, node, &own))
        return false;
    tp_extent extent = tp_placement_extent(&lot.placement, &own);
    tephra_bounds bounds = tp_extent_bounds(&extent);
    if (group->count++ == 0)
    {
        *group = (cluster){extent,     bounds,    1, node, lot.layers, lot.grid, lot.always_loaded,
                           TP_NO_ITEM, TP_NO_ITEM};
        return true;
    }
    tp_bounds_merge(&group->bounds, &bounds);
    group->extent = tp_extent_of(&group->bounds);
    group->always_loaded |= lot.always_loaded;
    return reconcile(self, group, node, &lot);
}

static bool note_spans(sorter *self, const cluster *group)
{
    char name[TP_NAME_SIZE], verdict[TP_MESSAGE_SIZE / 2];
    if (group->other_grid != TP_NO_ITEM)
    {
        snprintf(verdict, sizeof verdict, "grid \"%s\", whose range is the longest",
                 self->partition->grids[group->grid].desc.name);
        if (!tp_node_note(self->builder, group->first,
                          "is in a cluster with \"%s\" that spans grids: it goes to %s",
                          tp_node_name(self->partition, group->other_grid, name),
                          group->always_loaded ? "the persistent cell" : verdict))
            return false;
    }
    return group->other_layers == TP_NO_ITEM ||
           tp_node_note(self->builder, group->first,
                        "is in a cluster with \"%s\" that spans layers: %s",
                        tp_node_name(self->partition, group->other_layers, name),
                        group->layers ? "it takes all their layers, and loads with any of them"
                                      : "one member has none, so their layers are ignored");
}

// The level is found by doubling, which is exact where a logarithm is not.
static bool locate(const sorter *self, const cluster *group, tp_cell *cell)
{
    *cell = (tp_cell){.bounds = group->bounds, .layers = group->layers, .grid = TP_PERSISTENT};
    if (group->always_loaded)
        return true;
    const tp_extent *extent = &group->extent;
    double longest = TP_MAX(TP_MAX(extent->sides.x, extent->sides.y), extent->sides.z);
    double side = self->partition->grids[group->grid].desc.cell_size;
    for (; side < longest; cell->level++)
        side *= 2;
    double x = floor(extent->centre.x / side), y = floor(extent->centre.y / side);
    double z = floor(extent->centre.z / side);
    if (!(fabs(x) < FARTHEST_CELL && fabs(y) < FARTHEST_CELL && fabs(z) < FARTHEST_CELL))
        return tp_node_fail(self->builder, group->first, TEPHRA_ERROR_INVALID,
                            "is more than 2^53 cells from the origin");
    cell->grid = group->grid;
    cell->x = (int64_t)x;
    cell->y = (int64_t)y;
    cell->z = (int64_t)z;
    return true;
}

static uint32_t find_or_add(sorter *self, const tp_cell *cell)
{
    tp_context *context = self->builder->context;
    int64_t key[] = {cell->x, cell->y, cell->z,
                     (int64_t)cell->layers << 16 | cell->grid << 8 | cell->level};
    uint32_t hash = tp_hash_bytes(0, key, sizeof key);
    for (tp_probe probe = tp_index_probe(&self->by_place, hash); tp_probe_next(&probe);)
    {
        const tp_cell *other = &self->cells.items[probe.item];
        if (other->x == cell->x && other->y == cell->y && other->z == cell->z &&
            other->layers == cell->layers && other->grid == cell->grid &&
            other->level == cell->level)
            return probe.item;
    }
    if (!TP_LIST_MAKE_ROOM(context, self->cells) ||
        !tp_index_add(&self->by_place, context, hash, self->cells.count))
        return TP_NO_ITEM;
    self->cells.items[self->cells.count] = *cell;
    return self->cells.count++;
}

static bool is_member(const tp_partition *partition, const tp_node *node)
{
    return !tp_actor_nests(node->actor) && !node->actor->traits->disabled &&
           !partition->containers[node->container].lot.disabled;
}

static bool sort_cluster(sorter *self, uint32_t first)
{
    cluster group = {0};
    uint32_t node = first;
    do
    {
        if (!add_member(self, &group, node))
            return false;
        node = next_in_ring(self, node);
    } while (node != first);

    tp_cell place;
    uint32_t index = note_spans(self, &group) && locate(self, &group, &place)
                         ? find_or_add(self, &place)
                         : TP_NO_ITEM;
    if (index == TP_NO_ITEM)
        return false;
    tp_bounds_merge(&self->cells.items[index].bounds, &group.bounds);
    self->cells.items[index].count += group.count;
    self->partition->member_count += group.count;
    do
    {
        tp_node *member = &self->partition->nodes[node];
        if (is_member(self->partition, member))
        {
            member->cell = index & TP_NO_CELL;
            member->clustered = node != first;
        }
        node = next_in_ring(self, node);
    } while (node != first);
    return true;
}

static bool list_members(sorter *self)
{
    tp_partition *partition = self->partition;
    partition->cells = tp_arena_array(&partition->arena, self->cells.count, sizeof(tp_cell));
    partition->members =
        tp_arena_array(&partition->arena, partition->member_count, sizeof(uint32_t));
    size_t size = (self->cells.count + (size_t)1) * sizeof(uint32_t);
    uint32_t *ends =
        partition->cells && partition->members ? tp_allocate(self->builder->context, size) : NULL;
    if (!ends)
        return false;
    partition->cell_count = self->cells.count;
    for (uint32_t i = 0, first = 0; i < partition->cell_count; i++)
    {
        partition->cells[i] = self->cells.items[i];
        partition->cells[i].first = ends[i] = first;
        first += partition->cells[i].count;
    }
    for (uint32_t first = 0; first < partition->node_count; first++)
    {
        if (partition->nodes[first].cell == TP_NO_CELL || partition->nodes[first].clustered)
            continue;
        uint32_t node = first;
        do
        {
            if (partition->nodes[node].cell != TP_NO_CELL)
                partition->members[ends[partition->nodes[node].cell]++] = node;
            node = next_in_ring(self, node);
        } while (node != first);
    }
    tp_release(self->builder->context, ends, size);
    return true;
}

static bool plant_trees(tp_builder *self)
{
    tp_partition *partition = self->partition;
    for (uint32_t i = 0; i < partition->cell_count; i++)
    {
        if (partition->cells[i].grid != TP_PERSISTENT)
            continue;
        if (!TP_LIST_MAKE_ROOM(self->context, partition->persistent))
            return false;
        partition->persistent.items[partition->persistent.count++] = i;
    }
    size_t size = (partition->cell_count + (size_t)1) * sizeof(uint32_t);
    uint32_t *items = tp_allocate(self->context, size);
    bool planted = items != NULL;
    for (uint32_t grid = 0; planted && grid < partition->grid_count; grid++)
    {
        uint32_t count = 0;
        for (uint32_t i = 0; i < partition->cell_count; i++)
            if (partition->cells[i].grid == grid)
                items[count++] = i;
        tp_rtree_boxes boxes = {&partition->cells->bounds, sizeof(tp_cell)};
        planted = tp_rtree_build(&partition->grids[grid].tree, self->context, boxes, items, count);
    }
    tp_release(self->context, items, size);
    return planted;
}

bool tp_fill_cells(tp_builder *self)
{
    tp_partition *partition = self->partition;
    sorter cells = {.builder = self, .partition = partition};
    bool sorted = true;
    for (uint32_t i = 0; sorted && i < partition->node_count; i++)
        if (partition->nodes[i].cell == TP_NO_CELL && is_member(partition, &partition->nodes[i]))
            sorted = sort_cluster(&cells, i);
    tp_index_destroy(&cells.by_place, self->context);
    sorted = sorted && list_members(&cells);
    TP_LIST_DESTROY(self->context, cells.cells);
    return sorted && plant_trees(self);
}
