// A scene on the stage: its first view, the source that follows the camera, and its layers.
#ifndef TEPHRA_CLI_TOUR_H
#define TEPHRA_CLI_TOUR_H

#include "common/messages.h"
#include "common/options.h"

typedef struct tp_tour
{
    tephra_source source;
    tephra_camera home; ///< From --camera, or else looking at the middle of the scene.
} tp_tour;

/// Loads a scene as the world's only one, with all that is in range of `home` running.
bool tp_tour_begin(tp_tour *tour, tephra_world *world, const char *name, const tp_options *options,
                   tp_reason *reason);

/// Harmless if none has begun.
void tp_tour_end(tp_tour *tour, tephra_world *world);

/// Unloads a layer that is activated, and activates any other.
void tp_tour_toggle_layer(tephra_world *world, uint32_t index);

#endif
