// What the stages of partitioning share. They run in the order in which they are declared.
#ifndef TEPHRA_STREAMING_BUILDER_H
#define TEPHRA_STREAMING_BUILDER_H

#include "streaming/partition.h"

typedef struct tp_builder
{
    tp_partition *partition;
    tp_context *context;
    tp_words *words;
    uint64_t serial; // marks the words and scenes that this partition has met
    tp_kind_measurer *measure;
    void *user;
    tp_index sets;
    uint32_t declared_layers; // the rest are only named by actors
    /// For each node, the next round the ring of its cluster. Null if there are no references.
    uint32_t *next;
} tp_builder;

/// Makes the containers and their nodes, and gathers the grids and layers.
bool tp_expand_scenes(tp_builder *self, tp_scene *root);
bool tp_apply_overrides(tp_builder *self);
bool tp_place_containers(tp_builder *self);
bool tp_join_clusters(tp_builder *self);
bool tp_fill_cells(tp_builder *self);

bool tp_node_lot(tp_builder *self, uint32_t node, tp_lot *lot);
/// The number of the set with these bits, or TP_NO_ITEM if there is no memory.
uint32_t tp_intern_set(tp_builder *self, const tp_layer_set *set);

/// Offers the names that the first part of `path` which is not found could have meant.
void tp_suggest_actor(const tp_builder *self, uint32_t container, const char *path,
                      char typed[TP_NAME_SIZE], tp_suggestion *suggestion);

// The message of each of these goes on from `file:line: actor "farm/door" `.

/// Returns false.
bool tp_node_fail(const tp_builder *self, uint32_t node, tephra_result result, const char *format,
                  ...) TP_PRINTF(4, 5);
/// Returns false only if there is no memory.
bool tp_node_note(tp_builder *self, uint32_t node, const char *format, ...) TP_PRINTF(3, 4);

#endif
