// Shared by the files that build the instances of one emitter's figure.
#ifndef TEPHRA_WORLD_DRAWING_FIGURE_BUILDER_H
#define TEPHRA_WORLD_DRAWING_FIGURE_BUILDER_H

#include "particles/figure.h"
#include "world/drawing/figures.h"

/// A particle's current size, without the effect's scale, and its colour times the figure's.
typedef struct tp_appearance
{
    float size[3], color[4];
} tp_appearance;

typedef struct tp_figure_builder
{
    tephra_world *world;
    tp_figure_drawing *drawing; // with the emitter's `appearances`, and its `order` of birth
    const tp_eye *eye;
    const tp_emitter *emitter;
    const tp_figure *figure;
    tp_figure_settings settings;
    tp_placement placement;
} tp_figure_builder;

/// From the emitter's blocks to the eye.
static inline tephra_vec3 tp_builder_place(const tp_figure_builder *builder, tephra_vec3 position)
{
    return tp_add(tp_basis_apply(&builder->placement.basis, position), builder->placement.offset);
}

/// Sorts `order` from back to front. Particles at one depth stay as they were.
void tp_builder_sort_by_depth(const tp_figure_builder *builder);

/// These three return false if memory runs out.
bool tp_builder_add_piece(const tp_figure_builder *builder, const tp_figure_piece *piece);
bool tp_build_strips(const tp_figure_builder *builder);
bool tp_build_mesh_particles(const tp_figure_builder *builder);

#endif
