// The calls of tephra/scene.h that only look.
#include "world/scenes/scenes.h"

#include <tephra/destructible.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const char *tephra_world_scene_name_at(const tephra_world *world, uint32_t index)
{
    const tp_words *words = &world->scenes->streamer.words;
    for (uint32_t i = 0; i < words->count; i++)
        if (words->all[i]->scene && index-- == 0)
            return words->all[i]->text;
    return NULL;
}

bool tephra_world_scene_is_nested(const tephra_world *world, const char *name)
{
    const tp_words *words = &world->scenes->streamer.words;
    const tp_scene *wanted = name ? tp_words_scene(words, name) : NULL;
    for (uint32_t i = 0; wanted && i < words->count; i++)
    {
        const tp_scene *scene = words->all[i]->scene;
        for (uint32_t k = 0; scene && scene->own.containers > 0 && k < scene->actor_count; k++)
            if (tp_actor_nests(&scene->actors[k]) &&
                tp_words_scene(words, scene->actors[k].traits->kind->text) == wanted)
                return true;
    }
    return false;
}

static const tp_partition *loaded_at(const tephra_world *world, uint32_t scene)
{
    const tp_streamer *streamer = &world->scenes->streamer;
    return scene < streamer->loaded.count ? streamer->loaded.items[scene].partition : NULL;
}

static void catch_up(tephra_world *world)
{
    if (!world->simulating)
        tp_streamer_refresh(&world->scenes->streamer);
}

static tephra_position in_world(const tephra_world *world, tephra_position position)
{
    return tp_position_minus(position, world->scenes->origin);
}

const tephra_scene_info *tephra_world_loaded_scene_at(tephra_world *world, uint32_t index)
{
    catch_up(world);
    const tp_partition *partition = loaded_at(world, index);
    if (!partition)
        return NULL;
    world->scenes->answers.scene = (tephra_scene_info){
        .name = tp_partition_root(partition)->name->text,
        .grid_count = partition->grid_count,
        .layer_count = partition->layer_count,
        .container_count = partition->container_count,
        .cell_count = partition->cell_count,
        .actor_count = partition->member_count,
        .note_count = partition->note_count,
    };
    return &world->scenes->answers.scene;
}

static const tephra_actor_info *describe_actor(tephra_world *world, uint32_t scene, uint32_t index)
{
    const tp_partition *partition = loaded_at(world, scene);
    const tp_node *node = &partition->nodes[index];
    const tp_word *kind = node->actor->traits->kind;
    tp_siting placement = tp_node_placement(partition, index);
    tephra_actor_info *info = &world->scenes->answers.actor;
    *info = (tephra_actor_info){
        .name = tp_node_name(partition, index, world->scenes->answers.actor_name),
        .kind = kind->text,
        .type = (tephra_actor_type)kind->sort,
        .position = in_world(world, placement.position),
        .rotation = placement.rotation,
        .scale = placement.scale,
        .scene = scene,
        .cell = node->cell,
        .clustered = node->clustered,
    };
    tephra_effect effect = {node->live.index, node->live.generation};
    tephra_destructible object = {node->live.index, node->live.generation};
    if (kind->sort == TP_WORD_EFFECT && tp_world_effect(world, effect))
        info->effect = effect;
    else if (kind->sort == TP_WORD_DESTRUCTIBLE && object.generation != 0 &&
             tephra_destructible_read(world, object))
        info->object = object;
    return info;
}

const tephra_actor_info *tephra_scene_actor_at(tephra_world *world, uint32_t scene, uint32_t index)
{
    const tp_partition *partition = loaded_at(world, scene);
    return partition && index < partition->member_count
               ? describe_actor(world, scene, partition->members[index])
               : NULL;
}

// What follows the scene's name, full or bare, and a slash. Null if `path` does not start so.
static const char *after_scene(const tp_partition *partition, const char *path)
{
    const char *name = tp_partition_root(partition)->name->text, *colon = strchr(name, ':');
    size_t length = strlen(name);
    if (colon && strncmp(path, name, length) != 0)
    {
        name = colon + 1;
        length = strlen(name);
    }
    return strncmp(path, name, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

const tephra_actor_info *tephra_world_find_actor(tephra_world *world, const char *name)
{
    catch_up(world);
    for (uint32_t scene = 0; name && loaded_at(world, scene); scene++)
    {
        const tp_partition *partition = loaded_at(world, scene);
        uint32_t node = tp_partition_find(partition, 0, name);
        const char *rest = node == TP_NO_ITEM ? after_scene(partition, name) : NULL;
        node = rest ? tp_partition_find(partition, 0, rest) : node;
        if (node == TP_NO_ITEM || partition->nodes[node].cell == TP_NO_CELL)
            continue;
        const tephra_actor_info *info = describe_actor(world, scene, node);
        if (info->effect.generation != 0 || info->object.generation != 0)
            return info;
    }
    return NULL;
}

static void name_cell(const tephra_cell_info *info, char name[TP_CELL_NAME_SIZE])
{
    int length =
        info->grid ? snprintf(name, TP_CELL_NAME_SIZE, "%s_%" PRId64 "_%" PRId64 "_%" PRId64 "_%u",
                              info->grid, info->x, info->y, info->z, info->level)
                   : snprintf(name, TP_CELL_NAME_SIZE, "persistent");
    for (uint32_t i = 0; i < info->layer_count; i++)
        length += snprintf(name + length, (size_t)(TP_CELL_NAME_SIZE - length), "%c%s",
                           i == 0 ? '_' : '+', info->layers[i]);
}

const tephra_cell_info *tephra_scene_cell_at(tephra_world *world, uint32_t scene, uint32_t index)
{
    const tp_partition *partition = loaded_at(world, scene);
    if (!partition || index >= partition->cell_count)
        return NULL;
    const tp_streamer *streamer = &world->scenes->streamer;
    const tp_cell *cell = &partition->cells[index];
    tp_scene_answers *answers = &world->scenes->answers;
    tephra_cell_info *info = &answers->cell;
    *info = (tephra_cell_info){
        .name = answers->cell_name,
        .x = cell->x,
        .y = cell->y,
        .z = cell->z,
        .level = cell->level,
        .bounds = {in_world(world, cell->bounds.min), in_world(world, cell->bounds.max)},
        .layers = answers->layers,
        .layer_count = tp_layer_set_names(partition, cell->layers, answers->layers),
        .first_actor = cell->first,
        .actor_count = cell->count,
        .state = tp_streamer_cell_state(streamer, cell),
        .wanted =
            cell->errand ? streamer->errands.items[cell->errand - 1].wanted : TEPHRA_CELL_UNLOADED,
    };
    info->cube = info->bounds;
    if (cell->grid != TP_PERSISTENT)
    {
        double side = tp_cell_side(partition, cell);
        tephra_position corner = {(double)cell->x * side, (double)cell->y * side,
                                  (double)cell->z * side};
        info->grid = partition->grids[cell->grid].desc.name;
        info->cube.min = in_world(world, corner);
        info->cube.max = tp_position_plus(info->cube.min, (tephra_position){1, 1, 1}, side);
    }
    name_cell(info, answers->cell_name);
    return info;
}

const tephra_container_info *tephra_scene_container_at(tephra_world *world, uint32_t scene,
                                                       uint32_t index)
{
    const tp_partition *partition = loaded_at(world, scene);
    if (!partition || index >= partition->container_count)
        return NULL;
    const tp_container *container = &partition->containers[index];
    tp_scene_answers *answers = &world->scenes->answers;
    answers->container = (tephra_container_info){
        .name = index > 0 ? tp_node_name(partition, container->node, answers->container_name) : "",
        .scene = container->scene->name->text,
        .position = in_world(world, container->lot.placement.position),
        .actor_count = container->scene->actor_count,
        .disabled = container->lot.disabled,
    };
    return &answers->container;
}

const tephra_grid_desc *tephra_scene_grid_at(tephra_world *world, uint32_t scene, uint32_t index)
{
    const tp_partition *partition = loaded_at(world, scene);
    return partition && index < partition->grid_count ? &partition->grids[index].desc : NULL;
}

const tephra_layer *tephra_scene_layer_at(tephra_world *world, uint32_t scene, uint32_t index)
{
    const tp_partition *partition = loaded_at(world, scene);
    if (!partition || index >= partition->layer_count)
        return NULL;
    const tp_scene_layer *layer = &partition->layers[index];
    world->scenes->answers.layer = (tephra_layer){layer->word->text, tp_layer_state(layer)};
    return &world->scenes->answers.layer;
}

const char *tephra_scene_note_at(tephra_world *world, uint32_t scene, uint32_t index)
{
    const tp_partition *partition = loaded_at(world, scene);
    return partition && index < partition->notes.count ? partition->notes.items[index].text : NULL;
}
