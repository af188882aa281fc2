// What the renderer needs from a graphics API. Everything that can be decided without one is
// decided in renderer.c, so that back ends agree.
#ifndef TEPHRA_RENDER_BACKEND_H
#define TEPHRA_RENDER_BACKEND_H

#include "draw/ring.h"
#include "render/mipmaps.h"

enum
{
    TP_BLEND_COUNT = TEPHRA_BLEND_OPAQUE + 1,
};

/// The Camera block of shaders/sprite.vert.
typedef struct tp_camera_block
{
    float view_projection[16];
    float right[4], up[4];
} tp_camera_block;

/// The Surface block of shaders/sprite.frag. Switches are 0 or 1.
typedef struct tp_surface_block
{
    float fades;      ///< The particle's alpha scales its colour.
    float covers;     ///< Alpha hides what is behind.
    float cutout;     ///< Solid from an alpha of 0.5, and absent below.
    float depth_sign; ///< 1 if farther is greater in the scene's depth, -1 if less, 0 for none.
    float encode_srgb;
    float padding[3];
} tp_surface_block;

/// What holds for every draw of one view.
typedef struct tp_pass
{
    tp_camera_block camera;
    tp_surface_block surfaces[TP_BLEND_COUNT];
    bool reversed_z;
    uintptr_t scene_depth;
} tp_pass;

/// Instances of tephra_sprite in the upload buffer.
typedef struct tp_sprite_draw
{
    tephra_blend blend;
    uintptr_t texture;
    size_t offset;
    uint32_t count;
} tp_sprite_draw;

/// A back end's own state begins with this. Every call but `destroy` comes between `begin` and
/// `end`, and one that fails has recorded why in the context.
typedef struct tp_backend tp_backend;
struct tp_backend
{
    const struct tp_backend_calls *calls;
    bool encode_srgb;
    tephra_clip_depth clip_depth; ///< What the device expects. `begin` may change it.
};

typedef struct tp_backend_calls
{
    void (*destroy)(tp_backend *backend);

    /// Remember the host's state, and put it back.
    void (*begin)(tp_backend *backend);
    void (*end)(tp_backend *backend);

    /// Replaces the upload buffer; submitted draws still read the old one. After a failure there is
    /// no buffer.
    bool (*replace_buffer)(tp_backend *backend, size_t size);
    /// The whole buffer, without waiting for the GPU, or null. Any thread may write it.
    void *(*map)(tp_backend *backend);
    void (*unmap)(tp_backend *backend, const tp_ring_span *written, uint32_t stride);
    /// Puts a fence after the draws so far, and returns its number, which counts up from 1.
    uint64_t (*insert_fence)(tp_backend *backend);
    /// The highest fence known to have passed, or 0. Never waits.
    uint64_t (*passed_fence)(tp_backend *backend);

    /// Returns 0 on failure.
    uintptr_t (*create_texture)(tp_backend *backend, const tp_mipmaps *mipmaps);
    void (*destroy_texture)(tp_backend *backend, uintptr_t texture);

    /// No texture or buffer is made or destroyed between this and the pass's last draw.
    void (*set_pass)(tp_backend *backend, const tp_pass *pass);
    void (*draw_sprites)(tp_backend *backend, const tp_sprite_draw *draw);
} tp_backend_calls;

#endif
