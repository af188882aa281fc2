// The built-in renderer, which draws a world with the host's own graphics context.
#ifndef TEPHRA_RENDER_H
#define TEPHRA_RENDER_H

#include <tephra/draw.h>

typedef struct tephra_renderer tephra_renderer;

typedef void (*tephra_gl_function)(void);

/// Has the type of glfwGetProcAddress and eglGetProcAddress. It must find OpenGL 1.1's functions
/// too, which wglGetProcAddress alone does not.
typedef tephra_gl_function (*tephra_gl_loader)(const char *name);

typedef struct tephra_gl_desc
{
    uint32_t size;
    /// Leave it false for a target with an sRGB or floating-point format, where blending is linear.
    /// For a plain 8-bit target that is shown as it is, true encodes each sprite's colour before
    /// blending: solid colours come out right, and the rest nearly so.
    bool encode_srgb;
    tephra_gl_loader loader;
} tephra_gl_desc;

TEPHRA_API void tephra_gl_desc_init(tephra_gl_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_gl_desc)

/// Needs OpenGL 3.3 or later. The same context must be current for this call, for each draw and for
/// the destruction; each leaves the context's state as it found it. Returns null on failure, and
/// tephra_world_last_error() says why.
TEPHRA_API tephra_renderer *tephra_renderer_create_gl(tephra_world *world,
                                                      const tephra_gl_desc *desc);

typedef struct tephra_d3d11_desc
{
    uint32_t size;
    bool encode_srgb; ///< As in tephra_gl_desc.
    void *device;     ///< An ID3D11Device of feature level 11_0 or higher.
    void *context;    ///< Its immediate ID3D11DeviceContext. Null: the device is asked for it.
} tephra_d3d11_desc;

TEPHRA_API void tephra_d3d11_desc_init(tephra_d3d11_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_d3d11_desc)

/// The renderer holds a reference to the device. This call, each draw and the destruction use the
/// immediate context, and leave its state as they found it. Returns null on failure, as it does on
/// any system but Windows, and tephra_world_last_error() says why.
TEPHRA_API tephra_renderer *tephra_renderer_create_d3d11(tephra_world *world,
                                                         const tephra_d3d11_desc *desc);

/// Moves a renderer to a new device, as it needs after TEPHRA_ERROR_DEVICE_LOST. It lets go of the
/// old one, starts its stats again, and uploads what is live at the next draw. A failure changes
/// nothing.
TEPHRA_API tephra_result tephra_renderer_reset_d3d11(tephra_renderer *renderer,
                                                     const tephra_d3d11_desc *desc);

/// Null is ignored.
TEPHRA_API void tephra_renderer_destroy(tephra_renderer *renderer);

/// Draws the world into the bound target, within its viewport and scissor, and tests against its
/// depth buffer if it has one. Call it once for each view. It never waits for the GPU.
TEPHRA_API tephra_result tephra_renderer_draw(tephra_renderer *renderer, const tephra_view *view);

typedef struct tephra_render_stats
{
    uint32_t sprites;        ///< In the latest draw, with ring particles.
    uint32_t draw_calls;     ///< In the latest draw.
    uint64_t bytes_uploaded; ///< Of sprites, ring particles and mesh instances, in the latest draw.
    uint64_t ring_bytes;     ///< The upload ring's size now.
    uint64_t ring_splits;    ///< Uploads so far that went round a buffer's end in two parts.
    uint64_t ring_buffers;   ///< Buffers made so far, each because the last had no room.
    uint32_t textures;       ///< On the GPU now.
    uint64_t emitter_bytes;  ///< In ring emitters' buffers now, with those kept for reuse.
    uint64_t emitter_buffers; ///< Made for ring emitters so far.
    uint32_t objects;         ///< In the latest draw.
    uint32_t meshes;          ///< On the GPU now.
    uint64_t pose_bytes;      ///< Uploaded in the latest draw, for parts that had moved.
    uint32_t figures;         ///< Segments of strips, and mesh particles, in the latest draw.
} tephra_render_stats;

/// Valid while the renderer is, and brought up to date by each draw.
TEPHRA_API const tephra_render_stats *tephra_renderer_stats(const tephra_renderer *renderer);

#endif
