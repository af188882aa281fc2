// A scene with all that is nested in it, sorted into cells.
#ifndef TEPHRA_STREAMING_PARTITION_H
#define TEPHRA_STREAMING_PARTITION_H

#include "base/handles.h"
#include "base/list.h"
#include "streaming/rtree.h"
#include "streaming/scene.h"

enum
{
    TP_NAME_SIZE = TEPHRA_MAX_ACTOR_NAME + 1,
    TP_NO_CELL = (1 << 24) - 1,
    TP_PERSISTENT = 255, // in place of a grid
    TP_NOTES_KEPT = 1000,
    TP_NOTES_REPORTED = 16,
};

/// One actor of one instance of a scene. Its name and pose are worked out when they are needed.
typedef struct tp_node
{
    const tp_actor *actor; // the scene's, or a copy that overrides have changed
    uint32_t container;
    uint32_t cell : 24;
    bool clustered : 1; // with the member before it
    bool qualified : 1; // another loaded scene has its name, so its id starts with its scene's
    bool retired : 1;   // the host removed it
    union
    {
        tp_handle live;  // of the effect or object, or generation 0
        uint32_t nested; // the container that it stands for
    };
} tp_node;

/// What an actor takes from the containers round it, or comes to with its own settings.
typedef struct tp_lot
{
    tp_siting placement;
    uint32_t layers; // a set
    uint8_t grid;
    bool always_loaded, disabled;
} tp_lot;

typedef struct tp_container
{
    tp_lot lot;
    const tp_scene *scene;
    uint32_t node;  // that nests it; TP_NO_ITEM for the root
    uint32_t first; // of its nodes, which are in the order of the scene's actors
} tp_container;

typedef struct tp_layer_set
{
    uint64_t bits[TEPHRA_MAX_LAYERS / 64];
    tephra_cell_state state; // the highest of its layers'
} tp_layer_set;

static inline bool tp_layer_set_has(const tp_layer_set *set, uint32_t layer)
{
    return set->bits[layer / 64] >> layer % 64 & 1;
}

typedef struct tp_cell
{
    tephra_bounds bounds;
    int64_t x, y, z;
    uint32_t layers;
    uint8_t grid, level;
    uint32_t first, count; // of its members
    uint32_t errand;       // the streamer's, plus one, or 0
} tp_cell;

typedef struct tp_grid
{
    tephra_grid_desc desc;
    tp_rtree tree;
} tp_grid;

typedef struct tp_partition
{
    tp_arena arena;
    TP_LIST(struct { tp_scene *scene; }) scenes; // each that it uses, the root first
    tp_container *containers;                    // each after the one round it
    tp_node *nodes;
    uint32_t container_count, node_count;
    tp_cell *cells;
    uint32_t *members; // nodes, cell by cell, with each cluster together
    uint32_t cell_count, member_count;
    TP_LIST(uint32_t) persistent; // cells
    TP_LIST(tp_layer_set) sets;   // the first is empty
    TP_LIST(struct { const char *text; }) notes;
    uint32_t note_count; // with those that were not kept
    uint32_t grid_count, layer_count;
    bool confined;
    tp_grid grids[TEPHRA_MAX_GRIDS];
    tp_scene_layer layers[TEPHRA_MAX_LAYERS];
} tp_partition;

/// Checks that the kind exists and takes the traits' params. Unless `bounds` is null, writes its
/// own, and adds the settings and keys that it read for that to `*work`. Returns false with an
/// error.
typedef bool tp_kind_measurer(void *user, const tp_traits *traits, tephra_bounds *bounds,
                              uint64_t *work);

/// Returns null on failure.
tp_partition *tp_partition_build(tp_words *words, tp_scene *scene, tp_kind_measurer *measure,
                                 void *user);
void tp_partition_destroy(tp_partition *partition);

static inline tp_scene *tp_partition_root(const tp_partition *partition)
{
    return partition->scenes.items[0].scene;
}

/// The node at a path such as "farm/door" from a container, or TP_NO_ITEM.
uint32_t tp_partition_find(const tp_partition *partition, uint32_t container, const char *path);
/// Returns the full name, which is somewhere in `buffer`.
const char *tp_node_name(const tp_partition *partition, uint32_t node, char buffer[TP_NAME_SIZE]);
tp_siting tp_node_placement(const tp_partition *partition, uint32_t node);

/// Writes the names of a set's layers in alphabetical order, and returns how many there are.
uint32_t tp_layer_set_names(const tp_partition *partition, uint32_t set,
                            const char *names[TEPHRA_MAX_LAYERS]);

static inline double tp_cell_side(const tp_partition *partition, const tp_cell *cell)
{
    return ldexp(partition->grids[cell->grid].desc.cell_size, cell->level);
}

#endif
