#include "streaming/builder.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum
{
    NAMES_OFFERED = 2048,
};

tp_partition *tp_partition_build(tp_words *words, tp_scene *scene, tp_kind_measurer *measure,
                                 void *user)
{
    tp_context *context = words->arena.context;
    tp_arena arena = {.context = context};
    tp_partition *partition = tp_arena_array(&arena, 1, sizeof *partition);
    if (!partition)
        return NULL;
    partition->arena = arena;
    tp_builder self = {.partition = partition,
                       .context = context,
                       .words = words,
                       .serial = ++context->serials,
                       .measure = measure,
                       .user = user};
    bool built = tp_intern_set(&self, &(tp_layer_set){0}) != TP_NO_ITEM &&
                 tp_expand_scenes(&self, scene) && tp_apply_overrides(&self) &&
                 tp_place_containers(&self) && tp_join_clusters(&self) && tp_fill_cells(&self);
    tp_index_destroy(&self.sets, context);
    tp_release(context, self.next, partition->node_count * sizeof *self.next);
    if (built)
        return partition;
    tp_partition_destroy(partition);
    return NULL;
}

void tp_partition_destroy(tp_partition *partition)
{
    tp_context *context = partition->arena.context;
    for (uint32_t i = 0; i < partition->grid_count; i++)
        tp_rtree_destroy(&partition->grids[i].tree, context);
    for (uint32_t i = 0; i < partition->scenes.count; i++)
        tp_scene_release(partition->scenes.items[i].scene);
    TP_LIST_RELEASE(context, partition->scenes);
    TP_LIST_RELEASE(context, partition->persistent);
    TP_LIST_RELEASE(context, partition->sets);
    TP_LIST_RELEASE(context, partition->notes);
    tp_arena_destroy(partition->arena);
}

// Goes as far as it can: `*container` and `*path` are left at the last part that it tried.
static uint32_t follow(const tp_partition *partition, uint32_t *container, const char **path)
{
    for (;;)
    {
        const tp_container *within = &partition->containers[*container];
        size_t length = strcspn(*path, "/");
        uint32_t index = tp_scene_find(within->scene, *path, length);
        if (index == TP_NO_ITEM)
            return TP_NO_ITEM;
        const tp_node *node = &partition->nodes[within->first + index];
        if ((*path)[length] == '\0')
            return within->first + index;
        if (!tp_actor_nests(node->actor))
            return TP_NO_ITEM;
        *container = node->nested;
        *path += length + 1;
    }
}

uint32_t tp_partition_find(const tp_partition *partition, uint32_t container, const char *path)
{
    return follow(partition, &container, &path);
}

void tp_suggest_actor(const tp_builder *self, uint32_t container, const char *path,
                      char typed[TP_NAME_SIZE], tp_suggestion *suggestion)
{
    follow(self->partition, &container, &path);
    snprintf(typed, TP_NAME_SIZE, "%.*s", (int)strcspn(path, "/"), path);
    *suggestion = (tp_suggestion){.typed = typed};
    const tp_scene *scene = self->partition->containers[container].scene;
    for (uint32_t i = 0; i < TP_MIN(scene->actor_count, NAMES_OFFERED); i++)
        tp_suggestion_offer(suggestion, scene->actors[i].name);
}

const char *tp_node_name(const tp_partition *partition, uint32_t node, char buffer[TP_NAME_SIZE])
{
    char *start = buffer + TP_NAME_SIZE;
    for (char after = '\0'; node != TP_NO_ITEM; after = '/')
    {
        const char *name = partition->nodes[node].actor->name;
        size_t length = strlen(name);
        *--start = after;
        start -= length;
        memcpy(start, name, length); // NOLINT(bugprone-not-null-terminated-result)
        node = partition->containers[partition->nodes[node].container].node;
    }
    return start;
}

tp_siting tp_node_placement(const tp_partition *partition, uint32_t node)
{
    const tp_node *self = &partition->nodes[node];
    return tp_siting_nest(&partition->containers[self->container].lot.placement,
                          &self->actor->placement);
}

uint32_t tp_layer_set_names(const tp_partition *partition, uint32_t set,
                            const char *names[TEPHRA_MAX_LAYERS])
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < partition->layer_count; i++)
    {
        if (!tp_layer_set_has(&partition->sets.items[set], i))
            continue;
        const char *name = partition->layers[i].word->text;
        uint32_t place = count++;
        for (; place > 0 && strcmp(names[place - 1], name) > 0; place--)
            names[place] = names[place - 1];
        names[place] = name;
    }
    return count;
}

uint32_t tp_intern_set(tp_builder *self, const tp_layer_set *set)
{
    tp_partition *partition = self->partition;
    uint32_t hash = tp_hash_bytes(0, set->bits, sizeof set->bits);
    for (tp_probe probe = tp_index_probe(&self->sets, hash); tp_probe_next(&probe);)
        if (memcmp(partition->sets.items[probe.item].bits, set->bits, sizeof set->bits) == 0)
            return probe.item;
    if (!TP_LIST_MAKE_ROOM(self->context, partition->sets) ||
        !tp_index_add(&self->sets, self->context, hash, partition->sets.count))
        return TP_NO_ITEM;
    partition->sets.items[partition->sets.count] = *set;
    return partition->sets.count++;
}

TP_PRINTF(4, 0)
static void describe(const tp_builder *self, uint32_t node, char text[2 * TP_MESSAGE_SIZE],
                     const char *format, va_list arguments)
{
    char name[TP_NAME_SIZE];
    const char *source = self->partition->nodes[node].actor->traits->source;
    int length = snprintf(text, TP_MESSAGE_SIZE, "%.700s%sactor \"%s\" ", source,
                          *source ? ": " : "", tp_node_name(self->partition, node, name));
    vsnprintf(text + length, TP_MESSAGE_SIZE, format, arguments);
}

bool tp_node_fail(const tp_builder *self, uint32_t node, tephra_result result, const char *format,
                  ...)
{
    char text[2 * TP_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    describe(self, node, text, format, arguments);
    va_end(arguments);
    tp_fail(self->context, result, "%s", text);
    return false;
}

bool tp_node_note(tp_builder *self, uint32_t node, const char *format, ...)
{
    tp_partition *partition = self->partition;
    if (partition->note_count++ >= TP_NOTES_KEPT)
        return true;
    char text[2 * TP_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    describe(self, node, text, format, arguments);
    va_end(arguments);
    const char *kept = tp_arena_string(&partition->arena, text);
    if (!kept || !TP_LIST_MAKE_ROOM(self->context, partition->notes))
        return false;
    partition->notes.items[partition->notes.count++].text = kept;
    return true;
}
