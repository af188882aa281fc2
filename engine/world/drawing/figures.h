// Builds the instances of the figures in view, before the draw list knows where they go.
#ifndef TEPHRA_WORLD_DRAWING_FIGURES_H
#define TEPHRA_WORLD_DRAWING_FIGURES_H

#include "draw/batches.h"

#include <tephra/figure.h>

struct tp_emitter;

/// A run of one emitter's instances that one draw item takes.
typedef struct tp_figure_piece
{
    const struct tp_emitter *emitter;
    tephra_material material; // with no style
    tephra_mesh_draw mesh;    // with no data for a strip
    uint32_t first, count;    // among the segments or the mesh particles
    tp_box box;               // relative to the eye
} tp_figure_piece;

/// Starts zeroed.
typedef struct tp_figure_drawing
{
    tp_figure_piece *pieces; // in the order of the world's effects and their emitters
    tephra_strip_segment *segments;
    tephra_mesh_particle *particles;
    size_t piece_capacity, segment_capacity, particle_capacity;
    uint32_t piece_count, segment_count, particle_count;
    uint32_t added; // pieces

    // For the emitter that is being built.
    tp_ranked *order; // twice its count, for sorting
    struct tp_appearance *appearances;
    size_t order_capacity, appearance_capacity;
} tp_figure_drawing;

void tp_figure_drawing_destroy(tp_figure_drawing *drawing, tp_context *context);

/// Builds the pieces. Each will be at most one drawable.
bool tp_figure_drawing_collect(tp_figure_drawing *drawing, tephra_world *world, const tp_eye *eye);

/// Adds the pieces of an emitter. It must be called for each that has particles, in order.
void tp_figure_drawing_add(tp_figure_drawing *drawing, const struct tp_emitter *emitter,
                           tp_batches *batches, const tp_eye *eye, uint32_t siblings);

#endif
