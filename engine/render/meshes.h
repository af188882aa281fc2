// The GPU's copies of meshes: a buffer for each, made when it is first drawn.
#ifndef TEPHRA_RENDER_MESHES_H
#define TEPHRA_RENDER_MESHES_H

#include "render/backend.h"

#include <tephra/render.h>

/// The buffer holds tp_part_vertex, and then 32-bit indices, material by material.
typedef struct tp_mesh_copy
{
    uint64_t id;
    tp_buffer buffer;
    size_t index_offset;
    uint32_t count;
    uint32_t *ends; ///< Of each material's indices, and then the start of each surface's.
} tp_mesh_copy;

/// The owner sets the first three members, and zeroes the rest.
typedef struct tp_mesh_copies
{
    tp_context *context;
    tp_backend *backend;
    tephra_render_stats *stats;

    tp_mesh_copy *copies; ///< In order of id.
    size_t count, capacity;
} tp_mesh_copies;

void tp_mesh_copies_destroy(tp_mesh_copies *meshes);

/// Frees the copies whose mesh is gone.
void tp_mesh_copies_sweep(tp_mesh_copies *meshes, bool (*has_mesh)(void *user, uint64_t id),
                          void *user);

/// Copies the mesh, unless that has been done.
bool tp_mesh_copies_upload(tp_mesh_copies *meshes, const tephra_mesh_draw *mesh);

/// The mesh has been uploaded.
tp_triangles_draw tp_mesh_copies_triangles(const tp_mesh_copies *meshes,
                                           const tephra_mesh_draw *mesh);

tp_mesh_block tp_mesh_block_of(const tephra_mesh_draw *mesh, const tephra_lighting *lighting);

#endif
