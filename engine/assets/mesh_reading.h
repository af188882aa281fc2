// What the readers of mesh files share.
#ifndef TEPHRA_ASSETS_MESH_READING_H
#define TEPHRA_ASSETS_MESH_READING_H

#include "assets/mesh_load.h"

/// Of a coordinate, so that areas, volumes and their products stay finite.
#define TP_MESH_REACH 1e9f

#define TP_PLAIN_MATERIAL                                                                          \
    ((tephra_mesh_material){"plain", {0.8f, 0.8f, 0.8f, 1}, .blend = TEPHRA_BLEND_OPAQUE})

bool tp_mesh_vertex_is_usable(const tephra_mesh_vertex *vertex);

/// Fills the load's model and images. Fails with an error, or with `files.lacking`.
bool tp_read_mesh(tp_load *load);

#endif
