// Orders what is in view, and merges it into as few draw items as leave the picture the same.
#ifndef TEPHRA_DRAW_BATCHES_H
#define TEPHRA_DRAW_BATCHES_H

#include "draw/sort.h"
#include "draw/view.h"

/// The sprites of one emitter, or a run of mesh instances.
typedef struct tp_drawable
{
    const void *source;
    const tephra_material *material;
    const struct tephra_ring *ring; // for a ring emitter, which is always an item of its own
    const tephra_mesh_draw *mesh;   // for mesh instances, which are then the `source`
    uint32_t count;
    tp_box box; // of the positions, relative to the eye
    float margin;
    float depth;
    uint32_t item;
    uint32_t first; // among the instances of its item
} tp_drawable;

/// What a draw item needs that the host does not see.
typedef struct tp_batch
{
    tp_rect cover;
    uint32_t first;  // among all instances: the sprites, and then those of meshes
    uint32_t staged; // its first among those that need sorting, if it does
} tp_batch;

/// Starts zeroed. Every array has room for `capacity`.
typedef struct tp_batches
{
    tp_drawable *drawables;
    tephra_draw_item *items;
    tp_batch *batches; // one for each item
    tp_ranked *order, *spare;
    uint32_t capacity, drawable_count, item_count;
    uint32_t sprite_count, staged_count, mesh_instance_count;
} tp_batches;

static inline bool tp_needs_sorting(tephra_blend blend)
{
    return blend == TEPHRA_BLEND_ALPHA || blend == TEPHRA_BLEND_PREMULTIPLIED;
}

/// Empties the list, and makes room for `most` drawables.
bool tp_batches_begin(tp_batches *batches, tp_context *context, uint32_t most);
void tp_batches_destroy(tp_batches *batches, tp_context *context);

/// Adds it if it is in view. It needs the members up to `margin`.
/// The drawables from `siblings` on are those of its effect: where it mingles with one of them it
/// is drawn after it, as the effect lists them, so that the two never swap as the camera moves.
void tp_batches_add(tp_batches *batches, const tp_eye *eye, tp_drawable drawable,
                    uint32_t siblings);

/// Makes the items: opaque ones first, then the rest from back to front.
void tp_batches_finish(tp_batches *batches, const tp_eye *eye);

#endif
