// A mesh in memory, and the means to build one a vertex at a time.
#ifndef TEPHRA_GEOMETRY_MODEL_H
#define TEPHRA_GEOMETRY_MODEL_H

#include "base/arena.h"
#include "base/boxes.h"

#include <tephra/mesh.h>

/// Start it as `{.context = context}`. `data` always shows what has been added so far.
typedef struct tp_model
{
    tp_context *context;
    tephra_mesh_data data;
    size_t vertex_capacity, index_capacity, surface_capacity, part_capacity, material_capacity;
    tp_arena names;
} tp_model;

// Each of these returns false, with an error, if memory runs out or a limit is passed.

/// Its index is `data.material_count` beforehand.
bool tp_model_add_material(tp_model *model, const tephra_mesh_material *material);
/// Vertices and triangles go to the part that was begun last.
bool tp_model_begin_part(tp_model *model, const char *name);
/// Its index is `data.vertex_count` beforehand.
bool tp_model_add_vertex(tp_model *model, tephra_mesh_vertex vertex);
/// A change of material starts a new surface, so add a part's triangles by material.
bool tp_model_add_triangle(tp_model *model, uint32_t a, uint32_t b, uint32_t c, uint32_t material);

/// Adds a copy of one of `from`'s parts, with the same material indices.
bool tp_model_copy_part(tp_model *model, const tephra_mesh_data *from, uint32_t part);
/// Adds a part: a box about the origin.
bool tp_model_add_box(tp_model *model, tephra_vec3 size, uint32_t material);

void tp_model_destroy(tp_model *model);

/// The box round `count` parts from `first` on.
tp_box tp_mesh_box(const tephra_mesh_data *mesh, uint32_t first, uint32_t count);

#endif
