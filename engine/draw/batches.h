// Orders what is in view, and merges it into as few draw items as leave the picture the same.
#ifndef TEPHRA_DRAW_BATCHES_H
#define TEPHRA_DRAW_BATCHES_H

#include "draw/sort.h"
#include "draw/target.h"
#include "draw/view.h"

struct tp_drawable;

/// A kind of instance. Only drawables of one geometry share an item.
typedef struct tp_geometry
{
    tephra_draw_kind kind;
    tephra_vertex_layout layout;
    uint32_t stride; // a multiple of 8, and the same throughout a layout
    /// Instance i is particle i of the tp_emitter that is the `source`, and starts with its
    /// position. Then those that blend are sorted from back to front.
    bool sorts;
    /// Writes any run of a drawable's instances, on any thread, and never reads them back. Null for
    /// a ring, which has none in the list.
    void (*write)(const tephra_world *world, const struct tp_drawable *drawable, uint32_t first,
                  uint32_t count, void *instances);
} tp_geometry;

/// The sprites of one emitter, or a run of mesh instances.
typedef struct tp_drawable
{
    const tp_geometry *geometry;
    const void *source;
    const tephra_material *material;
    const struct tephra_ring *ring; // for a ring emitter, which is always an item of its own
    const tephra_mesh_draw *mesh;   // for mesh instances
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
    const tp_geometry *geometry;
    tp_rect cover;
    uint32_t first; // among the instances of its layout
    bool sorted;
    uint32_t staged; // its first among the instances that are sorted, if it is
    size_t staged_offset;
} tp_batch;

/// The instances of one layout in a list's `vertices`.
typedef struct tp_region
{
    size_t offset;
    uint32_t count, stride;
} tp_region;

typedef struct tp_styled
{
    tephra_material material;
    tephra_style style;
} tp_styled;

/// Starts zeroed. Every array has room for `capacity`.
typedef struct tp_batches
{
    tp_drawable *drawables;
    tephra_draw_item *items;
    tp_batch *batches; // one for each item
    tp_styled *styled; // one for each drawable
    tp_ranked *order, *spare;
    uint32_t capacity, drawable_count, item_count;
    tp_region regions[TP_LAYOUT_COUNT];
    uint32_t instance_count, staged_count;
    size_t vertex_bytes, staged_bytes;
} tp_batches;

static inline bool tp_needs_sorting(tephra_blend blend)
{
    return blend == TEPHRA_BLEND_ALPHA || blend == TEPHRA_BLEND_PREMULTIPLIED;
}

/// Empties the list, and makes room for `most` drawables.
bool tp_batches_begin(tp_batches *batches, tp_context *context, uint32_t most);
void tp_batches_destroy(tp_batches *batches, tp_context *context);

/// A copy of `material` with a style, for the drawable that is added next.
const tephra_material *tp_batches_restyle(tp_batches *batches, const tephra_material *material,
                                          const tephra_style *style);

/// Adds it if it is in view. It needs the members up to `margin`.
/// The drawables from `siblings` on are those of its effect: where it mingles with one of them it
/// is drawn after it, as the effect lists them, so that the two never swap as the camera moves.
void tp_batches_add(tp_batches *batches, const tp_eye *eye, tp_drawable drawable,
                    uint32_t siblings);

/// Makes the items: opaque ones first, then the rest from back to front.
void tp_batches_finish(tp_batches *batches, const tp_eye *eye);

#endif
