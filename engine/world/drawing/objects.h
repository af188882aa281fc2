// Turns the objects in view into a draw list's mesh instances.
#ifndef TEPHRA_WORLD_DRAWING_OBJECTS_H
#define TEPHRA_WORLD_DRAWING_OBJECTS_H

#include "draw/batches.h"
#include "draw/poses.h"

/// Starts zeroed.
typedef struct tp_mesh_drawing
{
    tp_poses poses;
    const tephra_image *white; // for materials with no texture

    // The objects in view. `order` and `instances` have them mesh by mesh.
    struct tp_seen *seen;
    tp_ranked *order; // twice as long, for sorting
    tephra_mesh_instance *instances;
    size_t seen_capacity, order_capacity, instance_capacity;
    uint32_t seen_count;

    struct tp_coat *coats;
    size_t coat_capacity;
    uint32_t coat_count;
    uint32_t drawable_count; // that tp_mesh_drawing_add() will add, at most
} tp_mesh_drawing;

void tp_mesh_drawing_destroy(tp_mesh_drawing *drawing, tp_context *context);

/// Finds what is in view, and brings its poses up to date.
bool tp_mesh_drawing_collect(tp_mesh_drawing *drawing, tephra_world *world, const tp_eye *eye);

void tp_mesh_drawing_add(const tp_mesh_drawing *drawing, tp_batches *batches, const tp_eye *eye);

#endif
