#include "tour.h"

#include "graphics/framing.h"

#include <math.h>

static const double neighbourhood = 15; // what the first view takes in, well inside a cull distance
static const double room = 1;           // round an actor's position

static double distance_between(tephra_position a, tephra_position b)
{
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

// Where the actor nearest to the middle is. An object counts before any effect.
static tephra_position find_centrepiece(tephra_world *world)
{
    tephra_position middle = {0}, best = {0};
    const tephra_actor_info *actor;
    double count = tephra_world_loaded_scene_at(world, 0)->actor_count;
    bool has_objects = false;
    for (uint32_t i = 0; (actor = tephra_scene_actor_at(world, 0, i)); i++)
    {
        middle.x += actor->position.x / count;
        middle.y += actor->position.y / count;
        middle.z += actor->position.z / count;
        has_objects |= actor->type == TEPHRA_ACTOR_DESTRUCTIBLE;
    }
    double least = HUGE_VAL;
    for (uint32_t i = 0; (actor = tephra_scene_actor_at(world, 0, i)); i++)
    {
        double distance = distance_between(actor->position, middle);
        if (distance >= least || (has_objects && actor->type != TEPHRA_ACTOR_DESTRUCTIBLE))
            continue;
        least = distance;
        best = actor->position;
    }
    return best;
}

static tephra_camera first_view(tephra_world *world, double aspect)
{
    tephra_position centre = find_centrepiece(world);
    tp_framing framing = {.aspect = aspect};
    const tephra_actor_info *actor;
    for (uint32_t i = 0; (actor = tephra_scene_actor_at(world, 0, i)); i++)
    {
        tephra_position at = actor->position;
        if (distance_between(at, centre) <= neighbourhood)
            tp_framing_add_box(&framing, &(tephra_bounds){{at.x - room, at.y - room, at.z - room},
                                                          {at.x + room, at.y + room, at.z + room}});
    }
    return tp_framing_camera(&framing);
}

bool tp_tour_begin(tp_tour *tour, tephra_world *world, const char *name, const tp_options *options,
                   tp_reason *reason)
{
    bool loaded = tephra_world_load_scene(world, name) == TEPHRA_OK;
    for (uint32_t i = 0; loaded && i < options->layer_count; i++)
        loaded = tephra_world_set_layer(world, options->layers[i].name, options->layers[i].state) ==
                 TEPHRA_OK;
    if (!loaded)
        return tp_because(reason, "%s", tephra_world_last_error(world));

    double aspect = options->width ? (double)options->width / options->height : 16.0 / 9;
    tour->home = options->given & TP_FLAG_CAMERA ? options->camera : first_view(world, aspect);
    tephra_source_desc source = tephra_source_desc_default();
    source.position = tour->home.position;
    tour->source = tephra_world_add_source(world, &source);
    if (tour->source.generation == 0)
        return tp_because(reason, "tephra: %s", tephra_world_last_error(world));
    tephra_world_set_camera(world, &tour->home);
    tephra_world_wait_for_assets(world);
    return true;
}

void tp_tour_end(tp_tour *tour, tephra_world *world)
{
    const tephra_scene_info *scene = tephra_world_loaded_scene_at(world, 0);
    if (scene)
        tephra_world_unload_scene(world, scene->name);
    tephra_source_remove(world, tour->source);
    *tour = (tp_tour){0};
}

void tp_tour_toggle_layer(tephra_world *world, uint32_t index)
{
    const tephra_layer *layer = tephra_scene_layer_at(world, 0, index);
    if (layer)
        tephra_world_set_layer(world, layer->name,
                               layer->state == TEPHRA_CELL_ACTIVATED ? TEPHRA_CELL_UNLOADED
                                                                     : TEPHRA_CELL_ACTIVATED);
}
