// The GPU's copy of a draw list's poses, which gets only those that have changed.
#ifndef TEPHRA_RENDER_POSES_H
#define TEPHRA_RENDER_POSES_H

#include "render/backend.h"

#include <tephra/render.h>

/// Two texels for shaders/mesh.vert. The square of the quaternion's length is the scale.
typedef struct tp_packed_pose
{
    float position[3], opacity;
    float rotation[4];
} tp_packed_pose;

/// The owner sets the first three members, and zeroes the rest.
typedef struct tp_pose_copy
{
    tp_context *context;
    tp_backend *backend;
    tephra_render_stats *stats;

    tp_table table;
    uint32_t capacity;
    tp_packed_pose *packed; ///< What the table holds.
    uint64_t *revisions;    ///< Of the instance that was last seen with this first pose.
} tp_pose_copy;

void tp_pose_copy_destroy(tp_pose_copy *copy);

/// Brings the poses of the list's objects up to date.
bool tp_pose_copy_update(tp_pose_copy *copy, const tephra_draw_list *list);

#endif
