// What the renderer needs from a graphics API. Everything that can be decided without one is
// decided in renderer.c, so that back ends agree.
#ifndef TEPHRA_RENDER_BACKEND_H
#define TEPHRA_RENDER_BACKEND_H

#include "draw/ring.h"
#include "render/layouts.h"
#include "render/mipmaps.h"

#include <tephra/ring.h>

enum
{
    TP_BLEND_COUNT = TEPHRA_BLEND_OPAQUE + 1,
    TP_FENCE_SLOTS = 64,
};

/// The shaders' bindings. Blocks and textures are numbered apart.
enum
{
    TP_CAMERA_BLOCK = 0,
    TP_SURFACE_BLOCK = 1,
    TP_RING_BLOCK = 2,
    TP_MESH_BLOCK = 3,
    TP_STYLE_BLOCK = 4,
    TP_BLOCK_SLOTS = 5,
    TP_IMAGE_TEXTURE = 0,
    TP_DEPTH_TEXTURE = 1,
    TP_TEXTURE_SLOTS = 2,
    TP_POSE_TABLE = 2, ///< Numbered among the textures.
};

/// The Camera block of the vertex shaders.
typedef struct tp_camera_block
{
    float view_projection[16];
    tephra_vec3 right;
    float pixel; ///< The metres that one spans where clip W is 1.
    tephra_vec3 up;
    float padding;
} tp_camera_block;

/// The Surface block of shaders/blend.glsl. Switches are 0 or 1.
typedef struct tp_surface_block
{
    float fades;      ///< The particle's alpha scales its colour.
    float covers;     ///< Alpha hides what is behind.
    float cutout;     ///< Solid from an alpha of 0.5, and absent below.
    float depth_sign; ///< 1 if farther is greater in the scene's depth, -1 if less, 0 for none.
    float encode_srgb;
    float padding[3];
} tp_surface_block;

/// The Ring block of shaders/ring.glsl.
typedef struct tp_ring_block
{
    uint32_t origin_cell[3], now;
    float basis[3][4];
    float offset[3], lifetime;
    float gravity[3], lifetime_randomness;
    float sizes[4]; ///< The least and most at the start, then at the end.
    float spin[2], travel[2];
    float color[2][4];
    float color_amount;
    float facing, pivot[2]; ///< From here on, the ring's rule.
    tephra_vec3 right;
    float stretch;
    tephra_vec3 up;
    float frames;
    tephra_vec3 ahead;
    float perspective;
    float per_life, per_second, last_frame, random_start;
    float blend, slowing, padding[2];
} tp_ring_block;

/// The Style block of shaders/style.glsl.
typedef struct tp_style_block
{
    tephra_color tint;
    float depth_terms[2];
    float softness; ///< 0 with no scene depth.
    float hue;      ///< In sixths of a turn.
    float grid[2], texels[2];
    float frames;
    float exact_level; ///< The last mipmap in which each cell is whole texels, or -1.
    float last_level, padding;
} tp_style_block;

/// The Mesh block of shaders/mesh.vert and mesh.frag.
typedef struct tp_mesh_block
{
    tephra_color color;
    tephra_vec3 to_sun;
    float padding;
    tephra_color sun, sky, ground;
    float opacities[4]; ///< The least and the most of the parts that are drawn.
} tp_mesh_block;

typedef struct tp_block_info
{
    const char *name; ///< In GLSL.
    size_t size;      ///< A multiple of 16.
} tp_block_info;

/// By slot. Both stages of a shader can read each.
extern const tp_block_info tp_blocks[TP_BLOCK_SLOTS];

/// Groups of four floats, in the GPU's own memory, that a vertex shader looks up. Zeroed, it is
/// none.
typedef struct tp_table
{
    uintptr_t buffer, view;
} tp_table;

/// What holds for every draw of one view.
typedef struct tp_pass
{
    tp_camera_block camera;
    tp_surface_block surfaces[TP_BLEND_COUNT];
    bool reversed_z;
    bool mirrored; ///< Front faces are clockwise.
    uintptr_t scene_depth;
    tp_table poses;
} tp_pass;

/// Memory that the CPU writes and draws read. Zeroed, it is none.
typedef struct tp_buffer
{
    uintptr_t handle;
    size_t size;
    void *mapping; ///< The back end's own.
} tp_buffer;

typedef enum tp_buffer_use
{
    TP_BUFFER_STREAM,  ///< Each byte is drawn once. It is filled through `map`.
    TP_BUFFER_LASTING, ///< Each byte is drawn for many frames. It is filled through `write`.
} tp_buffer_use;

/// Indexed triangles in a buffer from `create_geometry`.
typedef struct tp_triangles_draw
{
    uintptr_t geometry;
    size_t index_offset;
    uint32_t index_count;
    bool culls; ///< Back faces.
} tp_triangles_draw;

/// For each instance in a part of a buffer: the triangles, or a quad if they are zeroed.
typedef struct tp_draw
{
    tephra_vertex_layout layout;
    tp_shading shading;
    tephra_blend blend;
    bool repeats; ///< The texture.
    uintptr_t texture, buffer;
    size_t offset;
    uint32_t count;
    tp_triangles_draw triangles;
} tp_draw;

/// A back end's own state begins with this. Every call but `destroy` and `is_lost` comes between
/// `begin` and `end`, and one that fails has recorded why in the context.
typedef struct tp_backend tp_backend;
struct tp_backend
{
    const struct tp_backend_calls *calls;
    bool encode_srgb;
    tephra_clip_depth clip_depth; ///< What the device expects. `begin` may change it.
    float viewport[2];            ///< Its width and height in pixels, as `begin` found them.
};

typedef struct tp_backend_calls
{
    void (*destroy)(tp_backend *backend);

    /// Remember the host's state, and put it back.
    void (*begin)(tp_backend *backend);
    void (*end)(tp_backend *backend);

    /// Null if the API cannot lose a device.
    bool (*is_lost)(tp_backend *backend);

    /// Returns none on failure.
    tp_buffer (*create_buffer)(tp_backend *backend, size_t size, tp_buffer_use use);
    /// Submitted draws still read it.
    void (*destroy_buffer)(tp_backend *backend, const tp_buffer *buffer);
    /// The whole buffer, without waiting for the GPU, or null. Any thread may write it.
    void *(*map)(tp_backend *backend, tp_buffer *buffer);
    /// `written` has a span for each layout.
    void (*unmap)(tp_backend *backend, const tp_buffer *buffer, const tp_ring_span *written);
    /// Without waiting for the GPU, to bytes that no draw in flight reads.
    bool (*write)(tp_backend *backend, tp_buffer *buffer, size_t offset, const void *bytes,
                  size_t size);

    /// Vertices and indices that never change, for `destroy_buffer` to free. None on failure.
    tp_buffer (*create_geometry)(tp_backend *backend, const void *bytes, size_t size);

    /// Returns none on failure.
    tp_table (*create_table)(tp_backend *backend, const void *bytes, size_t size);
    void (*destroy_table)(tp_backend *backend, const tp_table *table);
    /// Without waiting for the GPU. Submitted draws still read what was there.
    void (*update_table)(tp_backend *backend, const tp_table *table, size_t offset,
                         const void *bytes, size_t size);

    /// Puts a fence after the draws so far, in place of the slot's last. If it cannot, it returns
    /// false and records nothing.
    bool (*set_fence)(tp_backend *backend, uint32_t slot);
    /// Never waits.
    bool (*has_passed)(tp_backend *backend, uint32_t slot);

    /// Returns 0 on failure.
    uintptr_t (*create_texture)(tp_backend *backend, const tp_mipmaps *mipmaps);
    void (*destroy_texture)(tp_backend *backend, uintptr_t texture);

    /// No texture or table is made or destroyed between this and the pass's last draw.
    bool (*set_pass)(tp_backend *backend, const tp_pass *pass);
    /// Fills a block that the pass does not, for the draws that follow.
    bool (*set_block)(tp_backend *backend, uint32_t slot, const void *bytes);
    void (*draw)(tp_backend *backend, const tp_draw *draw);
} tp_backend_calls;

#endif
