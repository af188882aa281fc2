// Unfolds the nested scenes, and passes each container's settings on to what is in it.
#include "streaming/builder.h"

#include <stdio.h>
#include <string.h>

// The scenes that are being sized, from the innermost outwards.
typedef struct trail
{
    const tp_scene *scene;
    const struct trail *outer;
    uint32_t depth;
} trail;

static bool refuse_cycle(const tp_builder *self, const trail *path, const tp_actor *actor,
                         const tp_scene *again)
{
    const tp_scene *chain[TEPHRA_MAX_SCENE_DEPTH];
    uint32_t count = 0;
    for (; path && (count == 0 || chain[count - 1] != again); path = path->outer)
        chain[count++] = path->scene;
    char text[TP_MESSAGE_SIZE] = "";
    for (size_t length = 0; count > 0 && length < sizeof text;)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s > ",
                                   chain[--count]->name->text);
    return tp_scene_fail(self->context, TEPHRA_ERROR_INVALID, actor->traits->source,
                         "scene \"%s\" contains itself, in a cycle: %s%s", again->name->text, text,
                         again->name->text);
}

static bool check_size(const tp_builder *self, const tp_scene *scene, const tp_scene_size *size)
{
    const struct
    {
        uint64_t value;
        int most;
        const char *what;
    } limits[] = {
        {size->actors, TEPHRA_MAX_SCENE_ACTORS, "actors"},
        {size->links, TEPHRA_MAX_SCENE_LINKS, "references, layers, params and overrides"},
        {size->depth, TEPHRA_MAX_SCENE_DEPTH, "levels of nesting"},
        {size->longest_name, TEPHRA_MAX_ACTOR_NAME, "bytes in an actor's full name"},
    };
    for (size_t i = 0; i < TP_COUNT_OF(limits); i++)
        if (limits[i].value > (uint64_t)limits[i].most)
            return tp_scene_fail(self->context, TEPHRA_ERROR_INVALID, scene->source,
                                 "scene \"%s\", with all that is nested in it, has more than the "
                                 "limit of %d %s",
                                 scene->name->text, limits[i].most, limits[i].what);
    return true;
}

static tp_scene *nested_scene(const tp_builder *self, const tp_actor *actor)
{
    const tp_word *name = actor->traits->kind;
    tp_scene *scene = tp_words_scene(self->words, name->text);
    if (scene)
        return scene;
    tp_suggestion suggestion = {.typed = name->text};
    tp_words_suggest(self->words, TP_WORD_SCENE, &suggestion);
    tp_scene_fail(self->context, TEPHRA_ERROR_NOT_FOUND, actor->traits->source,
                  "actor \"%s\" cannot load: no scene is called \"%s\"%s", actor->name, name->text,
                  tp_suggestion_text(&suggestion));
    return NULL;
}

// Each scene is sized once, so one that would unfold to billions is refused before it does.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than TEPHRA_MAX_SCENE_DEPTH
static bool size_scene(tp_builder *self, tp_scene *scene, const trail *outer)
{
    trail path = {scene, outer, outer ? outer->depth + 1 : 1};
    if (path.depth > TEPHRA_MAX_SCENE_DEPTH)
        return check_size(self, tp_partition_root(self->partition),
                          &(tp_scene_size){.depth = path.depth});
    tp_scene_size size = scene->own;
    size.depth = 1;
    scene->sized_in = self->serial;
    scene->whole.depth = 0;
    for (uint32_t i = 0; scene->own.containers > 0 && i < scene->actor_count; i++)
    {
        const tp_actor *actor = &scene->actors[i];
        if (!tp_actor_nests(actor))
            continue;
        tp_scene *inner = nested_scene(self, actor);
        if (!inner || (inner->sized_in != self->serial && !size_scene(self, inner, &path)))
            return false;
        if (inner->whole.depth == 0)
            return refuse_cycle(self, &path, actor, inner);
        size.actors += inner->whole.actors;
        size.containers += inner->whole.containers;
        size.links += inner->whole.links;
        size.depth = TP_MAX(size.depth, inner->whole.depth + 1);
        size.longest_name = TP_MAX(size.longest_name,
                                   (uint32_t)strlen(actor->name) + 1 + inner->whole.longest_name);
    }
    scene->whole = size;
    return check_size(self, scene, &size);
}

static bool refuse_count(const tp_builder *self, int most, const char *what)
{
    const tp_scene *root = tp_partition_root(self->partition);
    return tp_scene_fail(self->context, TEPHRA_ERROR_INVALID, root->source,
                         "scene \"%s\", with all that is nested in it, has more than the limit of "
                         "%d %s",
                         root->name->text, most, what);
}

static bool add_grid(tp_builder *self, const tephra_grid_desc *desc)
{
    tp_partition *partition = self->partition;
    tp_word *word = tp_words_add(self->words, TP_WORD_GRID, desc->name);
    if (!word || word->met_in == self->serial)
        return word != NULL;
    if (partition->grid_count == TEPHRA_MAX_GRIDS)
        return refuse_count(self, TEPHRA_MAX_GRIDS, "grids, \"main\" among them");
    word->met_in = self->serial;
    word->place = partition->grid_count++;
    partition->grids[word->place].desc = *desc;
    return true;
}

static bool add_layer(tp_builder *self, tp_scene_layer layer)
{
    tp_partition *partition = self->partition;
    if (layer.word->met_in == self->serial)
        return true;
    if (partition->layer_count == TEPHRA_MAX_LAYERS)
        return refuse_count(self, TEPHRA_MAX_LAYERS, "layers");
    layer.word->met_in = self->serial;
    layer.word->place = partition->layer_count++;
    partition->layers[layer.word->place] = layer;
    return true;
}

static bool use_scene(tp_builder *self, tp_scene *scene)
{
    tp_partition *partition = self->partition;
    if (scene->listed_in == self->serial)
        return true;
    if (!TP_LIST_MAKE_ROOM(self->context, partition->scenes))
        return false;
    partition->scenes.items[partition->scenes.count++].scene = scene;
    partition->confined |= scene->confined;
    scene->references++;
    scene->listed_in = self->serial;
    for (uint32_t i = 0; i < scene->grid_count; i++)
        if (!add_grid(self, &scene->grids[i]))
            return false;
    for (uint32_t i = 0; i < scene->layer_count; i++)
        if (!add_layer(self, scene->layers[i]))
            return false;
    return true;
}

static bool unfold(tp_builder *self, uint32_t index)
{
    tp_partition *partition = self->partition;
    const tp_scene *scene = partition->containers[index].scene;
    partition->containers[index].first = partition->node_count;
    for (uint32_t i = 0; i < scene->actor_count; i++)
    {
        tp_node *node = &partition->nodes[partition->node_count++];
        *node = (tp_node){.actor = &scene->actors[i], .container = index, .cell = TP_NO_CELL};
        if (scene->own.containers == 0 || !tp_actor_nests(node->actor))
            continue;
        tp_scene *inner = nested_scene(self, node->actor);
        if (!inner || !use_scene(self, inner))
            return false;
        node->nested = partition->container_count++;
        partition->containers[node->nested] =
            (tp_container){.scene = inner, .node = partition->node_count - 1};
    }
    return true;
}

// Breadth first, so that the outermost scene's grids and layers are met first.
bool tp_expand_scenes(tp_builder *self, tp_scene *root)
{
    tp_partition *partition = self->partition;
    if (!use_scene(self, root) || !size_scene(self, root, NULL))
        return false;
    partition->nodes = tp_arena_array(&partition->arena, root->whole.actors, sizeof(tp_node));
    partition->containers =
        tp_arena_array(&partition->arena, root->whole.containers + 1, sizeof(tp_container));
    if (!partition->nodes || !partition->containers)
        return false;
    partition->containers[partition->container_count++] =
        (tp_container){.scene = root, .node = TP_NO_ITEM};
    for (uint32_t i = 0; i < partition->container_count; i++)
        if (!unfold(self, i))
            return false;
    self->declared_layers = partition->layer_count;

    tephra_grid_desc main_grid = tephra_grid_desc_default();
    if (!add_grid(self, &main_grid))
        return false;
    partition->containers[0].lot =
        (tp_lot){.placement = {.rotation = TP_NO_ROTATION, .scale = 1},
                 .grid = (uint8_t)tp_words_find(self->words, TP_WORD_GRID, main_grid.name)->place};
    return true;
}

static bool refuse_grid(const tp_builder *self, uint32_t node, const tp_word *grid)
{
    tp_suggestion suggestion = {.typed = grid->text};
    for (uint32_t i = 0; i < self->partition->grid_count; i++)
        tp_suggestion_offer(&suggestion, self->partition->grids[i].desc.name);
    return tp_node_fail(self, node, TEPHRA_ERROR_NOT_FOUND,
                        "cannot load: no grid is called \"%s\"%s", grid->text,
                        tp_suggestion_text(&suggestion));
}

static bool adopt_layer(tp_builder *self, uint32_t node, tp_word *layer)
{
    tp_suggestion suggestion = {.typed = layer->text};
    for (uint32_t i = 0; i < self->declared_layers; i++)
        tp_suggestion_offer(&suggestion, self->partition->layers[i].word->text);
    return add_layer(self, (tp_scene_layer){layer, TEPHRA_CELL_ACTIVATED}) &&
           tp_node_note(self, node,
                        "is on layer \"%s\", which no scene lists%s: the layer starts activated",
                        layer->text, tp_suggestion_text(&suggestion));
}

bool tp_node_lot(tp_builder *self, uint32_t node, tp_lot *lot)
{
    const tp_partition *partition = self->partition;
    const tp_traits *traits = partition->nodes[node].actor->traits;
    *lot = partition->containers[partition->nodes[node].container].lot;
    lot->placement = tp_node_placement(partition, node);
    lot->always_loaded |= traits->always_loaded;
    lot->disabled |= traits->disabled;
    if (!tp_position_is_usable(lot->placement.position) || !tp_is_scale(lot->placement.scale))
        return tp_node_fail(self, node, TEPHRA_ERROR_INVALID,
                            "is too far out, too large or too small once it is nested");
    if (traits->grid && traits->grid->met_in != self->serial)
        return refuse_grid(self, node, traits->grid);
    lot->grid = traits->grid ? (uint8_t)traits->grid->place : lot->grid;
    if (traits->layer_count == 0)
        return true;

    tp_layer_set set = partition->sets.items[lot->layers];
    for (uint32_t i = 0; i < traits->layer_count; i++)
    {
        tp_word *layer = traits->layers[i];
        if (layer->met_in != self->serial && !adopt_layer(self, node, layer))
            return false;
        set.bits[layer->place / 64] |= (uint64_t)1 << layer->place % 64;
    }
    lot->layers = tp_intern_set(self, &set);
    return lot->layers != TP_NO_ITEM;
}

bool tp_place_containers(tp_builder *self)
{
    tp_partition *partition = self->partition;
    for (uint32_t i = 1; i < partition->container_count; i++)
    {
        tp_container *container = &partition->containers[i];
        const tp_actor *actor = partition->nodes[container->node].actor;
        if (actor->bounds || actor->traits->param_count > 0)
            return tp_node_fail(self, container->node, TEPHRA_ERROR_INVALID,
                                "is a nested scene, so it takes no %s",
                                actor->bounds ? "bounds" : "params");
        if (!tp_node_lot(self, container->node, &container->lot))
            return false;
    }
    return true;
}
