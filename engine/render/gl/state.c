#include "render/gl/state.h"

static const GLenum hindrances[] = {
    GL_CULL_FACE,          GL_STENCIL_TEST,        GL_COLOR_LOGIC_OP,
    GL_RASTERIZER_DISCARD, GL_POLYGON_OFFSET_FILL, GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_CLIP_DISTANCE0,     GL_CLIP_DISTANCE0 + 1,  GL_CLIP_DISTANCE0 + 2,
    GL_CLIP_DISTANCE0 + 3, GL_CLIP_DISTANCE0 + 4,  GL_CLIP_DISTANCE0 + 5,
    GL_CLIP_DISTANCE0 + 6, GL_CLIP_DISTANCE0 + 7,  GL_PRIMITIVE_RESTART,
};

static GLuint get(const tp_gl *gl, GLenum name)
{
    return (GLuint)tp_gl_integer(gl, name);
}

static GLuint count_draw_buffers(const tp_gl *gl)
{
    GLuint count = get(gl, GL_MAX_DRAW_BUFFERS);
    return count < TP_GL_DRAW_BUFFERS ? count : TP_GL_DRAW_BUFFERS;
}

static void save_block(const tp_gl *gl, tp_gl_state *state, GLuint slot)
{
    tp_gl_buffer_range *range = &state->uniform_blocks[slot];
    GLint buffer = 0;
    gl->GetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, slot, &buffer);
    range->buffer = (GLuint)buffer;
    gl->GetInteger64i_v(GL_UNIFORM_BUFFER_START, slot, &range->offset);
    gl->GetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, slot, &range->size);
}

static void save_texture(const tp_gl *gl, tp_gl_state *state, GLuint slot)
{
    gl->ActiveTexture(GL_TEXTURE0 + slot);
    state->textures[slot] = get(gl, GL_TEXTURE_BINDING_2D);
    state->samplers[slot] = get(gl, GL_SAMPLER_BINDING);
}

void tp_gl_state_save(const tp_gl *gl, tp_gl_state *state)
{
    *state = (tp_gl_state){
        .program = get(gl, GL_CURRENT_PROGRAM),
        .vertex_array = get(gl, GL_VERTEX_ARRAY_BINDING),
        .array_buffer = get(gl, GL_ARRAY_BUFFER_BINDING),
        .uniform_buffer = get(gl, GL_UNIFORM_BUFFER_BINDING),
        .unpack_buffer = get(gl, GL_PIXEL_UNPACK_BUFFER_BINDING),
        .active_texture = get(gl, GL_ACTIVE_TEXTURE),
        .unpack_alignment = tp_gl_integer(gl, GL_UNPACK_ALIGNMENT),
        .unpack_row_length = tp_gl_integer(gl, GL_UNPACK_ROW_LENGTH),
        .unpack_skip_rows = tp_gl_integer(gl, GL_UNPACK_SKIP_ROWS),
        .unpack_skip_pixels = tp_gl_integer(gl, GL_UNPACK_SKIP_PIXELS),
        .blend = gl->IsEnabled(GL_BLEND),
        .blend_equations = {get(gl, GL_BLEND_EQUATION_RGB), get(gl, GL_BLEND_EQUATION_ALPHA)},
        .blend_factors = {get(gl, GL_BLEND_SRC_RGB), get(gl, GL_BLEND_DST_RGB),
                          get(gl, GL_BLEND_SRC_ALPHA), get(gl, GL_BLEND_DST_ALPHA)},
        .framebuffer_srgb = gl->IsEnabled(GL_FRAMEBUFFER_SRGB),
        .depth_test = gl->IsEnabled(GL_DEPTH_TEST),
        .depth_function = get(gl, GL_DEPTH_FUNC),
        .front_face = get(gl, GL_FRONT_FACE),
        .culled_face = get(gl, GL_CULL_FACE_MODE),
    };
    for (GLuint i = 0, count = count_draw_buffers(gl); i < count; i++)
        gl->GetIntegeri_v(GL_COLOR_WRITEMASK, i, state->color_masks[i]);
    gl->GetBooleanv(GL_DEPTH_WRITEMASK, &state->depth_mask);
    for (GLuint slot = 0; slot < TP_BLOCK_SLOTS; slot++)
        save_block(gl, state, slot);
    for (GLuint slot = 0; slot < TP_TEXTURE_SLOTS; slot++)
        save_texture(gl, state, slot);
    gl->ActiveTexture(GL_TEXTURE0 + TP_POSE_TABLE);
    state->pose_table = get(gl, GL_TEXTURE_BINDING_BUFFER);
    for (size_t i = 0; i < TP_COUNT_OF(hindrances); i++)
        state->hindrances |= (uint32_t)(gl->IsEnabled(hindrances[i]) != 0) << i;

    GLint modes[2] = {GL_FILL, 0}; // a core profile may answer with one mode for both faces
    gl->GetIntegerv(GL_POLYGON_MODE, modes);
    state->polygon_modes[0] = (GLenum)modes[0];
    state->polygon_modes[1] = (GLenum)(modes[1] ? modes[1] : modes[0]);
}

static void apply_bindings(const tp_gl *gl, const tp_gl_state *state)
{
    for (GLuint slot = 0; slot < TP_BLOCK_SLOTS; slot++)
    {
        const tp_gl_buffer_range *range = &state->uniform_blocks[slot];
        if (range->buffer && range->size > 0)
            gl->BindBufferRange(GL_UNIFORM_BUFFER, slot, range->buffer, (ptrdiff_t)range->offset,
                                (ptrdiff_t)range->size);
        else
            gl->BindBufferBase(GL_UNIFORM_BUFFER, slot, range->buffer);
    }
    for (GLuint slot = 0; slot < TP_TEXTURE_SLOTS; slot++)
    {
        gl->ActiveTexture(GL_TEXTURE0 + slot);
        gl->BindTexture(GL_TEXTURE_2D, state->textures[slot]);
        gl->BindSampler(slot, state->samplers[slot]);
    }
    gl->ActiveTexture(GL_TEXTURE0 + TP_POSE_TABLE);
    gl->BindTexture(GL_TEXTURE_BUFFER, state->pose_table);
    gl->ActiveTexture(state->active_texture);
    gl->UseProgram(state->program);
    gl->BindVertexArray(state->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, state->array_buffer);
    gl->BindBuffer(GL_UNIFORM_BUFFER, state->uniform_buffer); // after the slots, which also set it
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, state->unpack_buffer);
}

// From OpenGL 4.0 each draw buffer can blend in its own way, and the others' ways must survive.
static void apply_blending(const tp_gl *gl, const tp_gl_state *state)
{
    const GLenum *equations = state->blend_equations;
    const GLenum *factors = state->blend_factors;
    (state->blend ? gl->Enablei : gl->Disablei)(GL_BLEND, 0);
    if (gl->BlendEquationSeparatei && gl->BlendFuncSeparatei)
    {
        gl->BlendEquationSeparatei(0, equations[0], equations[1]);
        gl->BlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
    }
    else
    {
        gl->BlendEquationSeparate(equations[0], equations[1]);
        gl->BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    }
}

static void apply_color_masks(const tp_gl *gl, const tp_gl_state *state)
{
    for (GLuint i = 0, count = count_draw_buffers(gl); i < count; i++)
    {
        const GLint *mask = state->color_masks[i];
        gl->ColorMaski(i, mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    }
}

static void set_enabled(const tp_gl *gl, GLenum feature, bool enabled)
{
    (enabled ? gl->Enable : gl->Disable)(feature);
}

void tp_gl_state_apply(const tp_gl *gl, const tp_gl_state *state)
{
    apply_bindings(gl, state);
    apply_blending(gl, state);
    apply_color_masks(gl, state);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, state->unpack_alignment);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, state->unpack_row_length);
    gl->PixelStorei(GL_UNPACK_SKIP_ROWS, state->unpack_skip_rows);
    gl->PixelStorei(GL_UNPACK_SKIP_PIXELS, state->unpack_skip_pixels);
    set_enabled(gl, GL_FRAMEBUFFER_SRGB, state->framebuffer_srgb);
    set_enabled(gl, GL_DEPTH_TEST, state->depth_test);
    gl->DepthMask(state->depth_mask);
    gl->DepthFunc(state->depth_function);
    gl->FrontFace(state->front_face);
    gl->CullFace(state->culled_face);
    for (size_t i = 0; i < TP_COUNT_OF(hindrances); i++)
        set_enabled(gl, hindrances[i], state->hindrances >> i & 1);

    gl->PolygonMode(GL_FRONT_AND_BACK, state->polygon_modes[0]);
    if (state->polygon_modes[1] != state->polygon_modes[0])
        gl->PolygonMode(GL_BACK, state->polygon_modes[1]);
}
