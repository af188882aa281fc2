// What a world keeps from one draw list to the next.
#ifndef TEPHRA_WORLD_DRAWING_DRAWING_H
#define TEPHRA_WORLD_DRAWING_DRAWING_H

#include "world/drawing/figures.h"
#include "world/drawing/objects.h"

typedef struct tp_drawing
{
    tp_eye eye;
    tp_batches batches;
    tp_mesh_drawing meshes;
    tp_figure_drawing figures;
    tephra_draw_list list;
    char *staging;  // instances that wait to be sorted, and the means to sort them
    char *vertices; // for a host that reads the list itself
    size_t staging_capacity, vertex_capacity;
} tp_drawing;

void tp_drawing_destroy(tp_drawing *drawing, tp_context *context);

size_t tp_staging_bytes(const tp_batches *batches);

#endif
