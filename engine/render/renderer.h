// Turns a planned draw list into a back end's draws: textures, uploads and the passes.
#ifndef TEPHRA_RENDER_RENDERER_H
#define TEPHRA_RENDER_RENDERER_H

#include "draw/target.h"
#include "render/meshes.h"
#include "render/poses.h"
#include "render/rings.h"

#include <tephra/render.h>

/// Where a renderer's pictures come from.
typedef struct tp_scene
{
    void *user;
    /// Writes the planned list's instances.
    void (*fill)(void *user, const tp_draw_target *target);
    bool (*has_image)(void *user, uint32_t slot, uint32_t revision);
    bool (*has_ring)(void *user, uint64_t id);
    bool (*has_mesh)(void *user, uint64_t id);
} tp_scene;

/// The GPU's copies of one image, made when first drawn: for the blends that take its alpha as
/// straight, and for the one that takes it as premultiplied.
typedef struct tp_mirror
{
    uint32_t revision;
    uintptr_t textures[2];
} tp_mirror;

typedef struct tp_renderer
{
    tp_context *context;
    tp_backend *backend;
    tp_scene scene;
    tp_fences fences;
    tp_buffer upload;
    tp_ring ring; ///< The cursors of `upload`.
    tp_rings rings;
    tp_mesh_copies meshes;
    tp_pose_copy poses;
    tp_pass pass; ///< Of the view that is being drawn, as are the next two.
    tp_ring_span instances[TP_LAYOUT_COUNT]; ///< In `upload`.
    uint32_t drawn[TP_LAYOUT_COUNT];         ///< How many of those, so far.
    tp_mirror *mirrors;                      ///< By the image's slot.
    size_t mirror_capacity;
    tephra_render_stats stats;
} tp_renderer;

/// The renderer owns `backend` from now on, and must stay where it is.
void tp_renderer_init(tp_renderer *renderer, tp_context *context, tp_backend *backend,
                      tp_scene scene);
void tp_renderer_destroy(tp_renderer *renderer);

tephra_result tp_renderer_draw(tp_renderer *renderer, const tephra_view *view,
                               const tephra_draw_list *list);

#endif
