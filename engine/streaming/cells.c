// Measures each cluster, finds its cell, and builds each grid's tree.
#include "streaming/builder.h"

#include "base/cpu.h"
#include "base/random.h"

#include <stdio.h>
#include <string.h>

enum
{
    BATCH = 32,
    CONFINED_MEASURING = 1 << 23, // settings and keys of curves
};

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

// A cluster that has been measured, as a cell with nothing else in it.
typedef struct arrival
{
    tp_cell cell;
    uint32_t hash, node;
} arrival;

typedef struct sorter
{
    tp_builder *builder;
    tp_partition *partition;
    TP_LIST(tp_cell) cells;
    tp_index by_place;
    arrival waiting[BATCH];
    uint32_t waiting_count;
    uint64_t measured; // settings and keys
} sorter;

static uint32_t next_in_ring(const sorter *self, uint32_t node)
{
    return self->builder->next ? self->builder->next[node] : node;
}

// A kind is asked about once, and once for each set of params that is written for it.
static bool own_bounds(sorter *self, uint32_t node, tephra_bounds *bounds)
{
    const tp_builder *builder = self->builder;
    const tp_actor *actor = self->partition->nodes[node].actor;
    const tp_traits *traits = actor->traits;
    tp_measurement *known = traits->param_count ? traits->measurement : &traits->kind->measurement;
    if ((actor->bounds ? known->checked_in : known->measured_in) != builder->serial)
    {
        if (!actor->bounds && self->partition->confined && self->measured > CONFINED_MEASURING)
            return tp_node_fail(
                builder, node, TEPHRA_ERROR_INVALID,
                "needs bounds: to work them out, an untrusted scene may have at most "
                "%d settings read, which is done again for each set of params",
                CONFINED_MEASURING);
        if (!builder->measure(builder->user, traits, actor->bounds ? NULL : &known->bounds,
                              &self->measured))
            return tp_node_fail(builder, node, builder->context->last_result, "cannot load: %s",
                                builder->context->last_error);
        known->checked_in = builder->serial;
        known->measured_in = actor->bounds ? known->measured_in : builder->serial;
    }
    *bounds = actor->bounds ? *actor->bounds : known->bounds;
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

static bool is_member(const tp_partition *partition, const tp_node *node)
{
    return !tp_actor_nests(node->actor) && !node->actor->traits->disabled &&
           !partition->containers[node->container].lot.disabled;
}

static bool add_member(sorter *self, cluster *group, uint32_t node)
{
    tp_lot lot;
    tephra_bounds own;
    if (!tp_node_lot(self->builder, node, &lot) || !own_bounds(self, node, &own))
        return false;
    group->extent = tp_siting_extent(&lot.placement, &own);
    tephra_bounds bounds = tp_extent_bounds(&group->extent);
    if (group->count++ == 0)
    {
        group->bounds = bounds;
        group->layers = lot.layers;
        group->grid = lot.grid;
        group->always_loaded = lot.always_loaded;
        return true;
    }
    self->partition->nodes[node].clustered = true;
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
    *cell = (tp_cell){.bounds = group->bounds,
                      .layers = group->layers,
                      .grid = TP_PERSISTENT,
                      .count = group->count};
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

static uint32_t hash_place(const tp_cell *cell)
{
    uint64_t hash = (uint64_t)cell->layers << 16 | (uint64_t)cell->grid << 8 | cell->level;
    hash = hash * 0x9e3779b97f4a7c15U + (uint64_t)cell->x;
    hash = hash * 0x9e3779b97f4a7c15U + (uint64_t)cell->y;
    return (uint32_t)tp_mix64(tp_mix64(hash) + (uint64_t)cell->z);
}

// Returns the cell, or TP_NO_ITEM if there is no memory.
static uint32_t house(sorter *self, const arrival *guest)
{
    tp_context *context = self->builder->context;
    const tp_cell *cell = &guest->cell;
    for (tp_probe probe = tp_index_probe(&self->by_place, guest->hash); tp_probe_next(&probe);)
    {
        tp_cell *other = &self->cells.items[probe.item];
        if (other->x != cell->x || other->y != cell->y || other->z != cell->z ||
            other->layers != cell->layers || other->grid != cell->grid ||
            other->level != cell->level)
            continue;
        tp_bounds_merge(&other->bounds, &cell->bounds);
        other->count += cell->count;
        return probe.item;
    }
    if (!TP_LIST_MAKE_ROOM(context, self->cells) ||
        !tp_index_add(&self->by_place, context, guest->hash, self->cells.count))
        return TP_NO_ITEM;
    self->cells.items[self->cells.count] = *cell;
    return self->cells.count++;
}

// A large scene's cells are far out of the cache. Asking for a batch at once overlaps the waits.
static bool house_waiting(sorter *self)
{
    for (uint32_t i = 0; i < self->waiting_count; i++)
    {
        tp_probe probe = tp_index_probe(&self->by_place, self->waiting[i].hash);
        if (tp_probe_next(&probe))
            tp_prefetch(&self->cells.items[probe.item], sizeof(tp_cell) + TP_CACHE_LINE);
    }
    for (uint32_t i = 0; i < self->waiting_count; i++)
    {
        uint32_t index = house(self, &self->waiting[i]), node = self->waiting[i].node;
        if (index == TP_NO_ITEM)
            return false;
        do
        {
            tp_node *member = &self->partition->nodes[node];
            if (member->clustered || node == self->waiting[i].node)
                member->cell = index & TP_NO_CELL;
            node = next_in_ring(self, node);
        } while (node != self->waiting[i].node);
    }
    self->waiting_count = 0;
    return true;
}

static bool sort_cluster(sorter *self, uint32_t first)
{
    cluster group = {.first = first, .other_grid = TP_NO_ITEM, .other_layers = TP_NO_ITEM};
    if (!add_member(self, &group, first))
        return false;
    for (uint32_t node = next_in_ring(self, first); node != first; node = next_in_ring(self, node))
        if (is_member(self->partition, &self->partition->nodes[node]) &&
            !add_member(self, &group, node))
            return false;

    arrival *guest = &self->waiting[self->waiting_count++];
    if (!note_spans(self, &group) || !locate(self, &group, &guest->cell))
        return false;
    guest->hash = hash_place(&guest->cell);
    guest->node = first;
    tp_prefetch(self->by_place.slots + tp_index_probe(&self->by_place, guest->hash).slot, 1);
    self->partition->member_count += group.count;
    return self->waiting_count < BATCH || house_waiting(self);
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
    bool sorted = tp_index_reserve(&cells.by_place, self->context, BATCH);
    for (uint32_t i = 0; sorted && i < partition->node_count; i++)
        if (!partition->nodes[i].clustered && is_member(partition, &partition->nodes[i]))
            sorted = sort_cluster(&cells, i);
    sorted = sorted && house_waiting(&cells);
    tp_index_destroy(&cells.by_place, self->context);
    sorted = sorted && list_members(&cells);
    TP_LIST_RELEASE(self->context, cells.cells);
    return sorted && plant_trees(self);
}
