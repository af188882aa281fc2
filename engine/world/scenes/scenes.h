// What the files that implement tephra/scene.h share.
#ifndef TEPHRA_WORLD_SCENES_SCENES_H
#define TEPHRA_WORLD_SCENES_SCENES_H

#include "streaming/streamer.h"
#include "world/world.h"

enum
{
    // "grid_X_Y_Z_level", and every layer with the sign before it.
    TP_CELL_NAME_SIZE = (TEPHRA_MAX_NAME + 1) * (TEPHRA_MAX_LAYERS + 3),
};

/// What the functions that return a pointer point to.
typedef struct tp_scene_answers
{
    tephra_scene_info scene;
    tephra_cell_info cell;
    tephra_actor_info actor;
    tephra_container_info container;
    tephra_layer layer;
    const char *layers[TEPHRA_MAX_LAYERS];
    char actor_name[TP_NAME_SIZE], container_name[TP_NAME_SIZE], cell_name[TP_CELL_NAME_SIZE];
} tp_scene_answers;

typedef struct tp_scenes
{
    tp_streamer streamer;
    tephra_position origin; // of the world, in the frame that scenes are written in
    uint32_t effects;       // that confined scenes have started
    uint32_t objects;       // that any scene has placed
    tp_scene_answers answers;
} tp_scenes;

tp_stagehand tp_world_stagehand(tephra_world *world);

/// A box that the effect's particles are likely to stay in, worked out from its built-in modules.
/// `params` holds four numbers for each of its parameters. Adds the settings and keys to `*work`.
tephra_bounds tp_definition_reach(const tp_definition *definition, const double *params,
                                  uint64_t *work);

#endif
