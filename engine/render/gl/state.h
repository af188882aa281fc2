// Every piece of OpenGL state that the back end changes. It saves the host's into one of these and
// applies its own from another, so it cannot set anything that it fails to put back.
#ifndef TEPHRA_RENDER_GL_STATE_H
#define TEPHRA_RENDER_GL_STATE_H

#include "render/backend.h"
#include "render/gl/api.h"

enum
{
    TP_GL_DRAW_BUFFERS = 16, ///< OpenGL promises 8.
};

/// A `size` of 0 is the whole buffer.
typedef struct tp_gl_buffer_range
{
    GLuint buffer;
    int64_t offset, size;
} tp_gl_buffer_range;

typedef struct tp_gl_state
{
    GLuint program, vertex_array;
    GLuint array_buffer, uniform_buffer, unpack_buffer;
    tp_gl_buffer_range uniform_blocks[TP_BLOCK_SLOTS];
    GLenum active_texture;
    GLuint textures[TP_TEXTURE_SLOTS], samplers[TP_TEXTURE_SLOTS];
    GLuint pose_table; ///< A buffer texture.
    GLint unpack_alignment, unpack_row_length, unpack_skip_rows, unpack_skip_pixels;

    // Blending is that of the first draw buffer.
    bool blend;
    GLenum blend_equations[2]; ///< Colour, alpha.
    GLenum blend_factors[4];   ///< Source and destination for colour, then for alpha.
    GLint color_masks[TP_GL_DRAW_BUFFERS][4];
    bool framebuffer_srgb;
    bool depth_test;
    GLboolean depth_mask;
    GLenum depth_function;
    GLenum front_face, culled_face;
    GLenum polygon_modes[2]; ///< Front, back.
    uint32_t hindrances;     ///< A bit for each enabled feature that would spoil a sprite.
} tp_gl_state;

/// Leaves the active texture unit changed, so follow it with tp_gl_state_apply().
void tp_gl_state_save(const tp_gl *gl, tp_gl_state *state);
void tp_gl_state_apply(const tp_gl *gl, const tp_gl_state *state);

#endif
