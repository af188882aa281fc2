#include "render/gl/backend.h"

#include "render/gl/state.h"

#include <string.h>

enum
{
    BLOCK_SPACING = 256, // the coarsest alignment that a driver may ask of a uniform range
};

typedef struct gl_backend
{
    tp_backend base;
    tp_context *context;
    tp_gl gl;
    tp_gl_state host_state;

    GLuint programs[TP_LAYOUT_COUNT][TP_SHADING_COUNT], vertex_arrays[TP_LAYOUT_COUNT];
    GLuint corners, staging;
    GLuint blocks[TP_BLOCK_SLOTS]; ///< The camera's has the surfaces too.
    GLuint samplers[TP_TEXTURE_SLOTS], repeating_sampler;
    GLsync fences[TP_FENCE_SLOTS];

    tp_draw previous_draw; ///< Has no texture before a pass's first draw.
} gl_backend;

static gl_backend *unwrap(tp_backend *backend)
{
    return (gl_backend *)backend;
}

static void begin(tp_backend *backend)
{
    gl_backend *self = unwrap(backend);
    const tp_gl *gl = &self->gl;
    tp_gl_state ours = {
        .active_texture = GL_TEXTURE0 + TP_IMAGE_TEXTURE,
        .samplers = {self->samplers[0], self->samplers[1]},
        .unpack_alignment = 4,
        .blend_equations = {GL_FUNC_ADD, GL_FUNC_ADD},
        .blend_factors = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        .color_masks = {{true, true, true, true}}, // the host's other draw buffers are masked
        .framebuffer_srgb = !backend->encode_srgb,
        .depth_test = true,
        .depth_function = GL_LEQUAL,
        .front_face = GL_CCW,
        .culled_face = GL_BACK,
        .polygon_modes = {GL_FILL, GL_FILL},
    };
    tp_gl_state_save(gl, &self->host_state);
    tp_gl_state_apply(gl, &ours);

    GLint viewport[4] = {0};
    gl->GetIntegerv(GL_VIEWPORT, viewport);
    backend->viewport[0] = (float)viewport[2];
    backend->viewport[1] = (float)viewport[3];

    bool zero_to_one =
        gl->has_clip_control && tp_gl_integer(gl, GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE;
    backend->clip_depth = zero_to_one ? TEPHRA_CLIP_ZERO_TO_ONE : TEPHRA_CLIP_MINUS_ONE_TO_ONE;
}

static void end(tp_backend *backend)
{
    tp_gl_state_apply(&unwrap(backend)->gl, &unwrap(backend)->host_state);
}

// A vertex array that is not bound would keep the last mesh that it drew alive.
static void destroy_buffer(tp_backend *backend, const tp_buffer *buffer)
{
    gl_backend *self = unwrap(backend);
    GLuint name = (GLuint)buffer->handle;
    self->gl.BindVertexArray(self->vertex_arrays[TEPHRA_LAYOUT_MESH_INSTANCE]);
    self->gl.DeleteBuffers(1, &name);
    self->previous_draw = (tp_draw){0};
}

static tp_buffer refuse(tp_backend *backend, const tp_buffer *buffer)
{
    destroy_buffer(backend, buffer);
    tp_fail(unwrap(backend)->context, TEPHRA_ERROR_SYSTEM,
            "the driver refused a buffer of %zu bytes", buffer->size);
    return (tp_buffer){0};
}

static tp_buffer bind_new_buffer(const tp_gl *gl, size_t size)
{
    GLuint name = 0;
    gl->GenBuffers(1, &name);
    gl->BindBuffer(GL_ARRAY_BUFFER, name);
    return (tp_buffer){.handle = name, .size = size};
}

// Failures are found by asking about the object, because glGetError() would eat the host's errors.
static tp_buffer create_plain_buffer(tp_backend *backend, const void *bytes, size_t size,
                                     GLenum usage)
{
    const tp_gl *gl = &unwrap(backend)->gl;
    tp_buffer buffer = bind_new_buffer(gl, size);
    int64_t granted = 0;
    gl->BufferData(GL_ARRAY_BUFFER, (ptrdiff_t)size, bytes, usage);
    gl->GetBufferParameteri64v(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &granted);
    return (size_t)granted == size ? buffer : refuse(backend, &buffer);
}

// A stream's mapping lasts where the driver offers that.
static tp_buffer create_buffer(tp_backend *backend, size_t size, tp_buffer_use use)
{
    const tp_gl *gl = &unwrap(backend)->gl;
    if (use != TP_BUFFER_STREAM || !gl->BufferStorage)
        return create_plain_buffer(backend, NULL, size,
                                   use == TP_BUFFER_STREAM ? GL_STREAM_DRAW : GL_STATIC_DRAW);
    tp_buffer buffer = bind_new_buffer(gl, size);
    GLenum access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    gl->BufferStorage(GL_ARRAY_BUFFER, (ptrdiff_t)size, NULL, access);
    buffer.mapping = gl->MapBufferRange(GL_ARRAY_BUFFER, 0, (ptrdiff_t)size, access);
    return buffer.mapping ? buffer : refuse(backend, &buffer);
}

static tp_buffer create_geometry(tp_backend *backend, const void *bytes, size_t size)
{
    return create_plain_buffer(backend, bytes, size, GL_STATIC_DRAW);
}

static void *map(tp_backend *backend, tp_buffer *buffer)
{
    gl_backend *self = unwrap(backend);
    if (buffer->mapping)
        return buffer->mapping;
    self->gl.BindBuffer(GL_ARRAY_BUFFER, (GLuint)buffer->handle);
    void *memory = self->gl.MapBufferRange(GL_ARRAY_BUFFER, 0, (ptrdiff_t)buffer->size,
                                           GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT |
                                               GL_MAP_FLUSH_EXPLICIT_BIT);
    if (!memory)
        tp_fail(self->context, TEPHRA_ERROR_SYSTEM, "the driver refused to map a buffer");
    return memory;
}

static void unmap(tp_backend *backend, const tp_buffer *buffer, const tp_ring_span *written)
{
    const tp_gl *gl = &unwrap(backend)->gl;
    if (buffer->mapping)
        return;
    for (int layout = 0; layout < TP_LAYOUT_COUNT; layout++)
        for (int part = 0; part < 2; part++)
            if (written[layout].count[part] > 0)
                gl->FlushMappedBufferRange(GL_ARRAY_BUFFER, (ptrdiff_t)written[layout].offset[part],
                                           (ptrdiff_t)written[layout].count[part] *
                                               tp_layouts[layout].instance.stride);
    gl->UnmapBuffer(GL_ARRAY_BUFFER);
}

// A buffer that is ever mapped stays in the CPU's memory, which a GPU reads at half the speed. So
// the bytes go into new storage, which no draw can be using, and the GPU copies them across. The
// two bindings are any that `end` puts back.
static bool write_buffer(tp_backend *backend, tp_buffer *buffer, size_t offset, const void *bytes,
                         size_t size)
{
    gl_backend *self = unwrap(backend);
    const tp_gl *gl = &self->gl;
    gl->BindBuffer(GL_UNIFORM_BUFFER, self->staging);
    gl->BufferData(GL_UNIFORM_BUFFER, (ptrdiff_t)size, bytes, GL_STREAM_DRAW);
    gl->BindBuffer(GL_ARRAY_BUFFER, (GLuint)buffer->handle);
    gl->CopyBufferSubData(GL_UNIFORM_BUFFER, GL_ARRAY_BUFFER, 0, (ptrdiff_t)offset,
                          (ptrdiff_t)size);
    return true;
}

static void bind_table(const tp_gl *gl, const tp_table *table)
{
    gl->ActiveTexture(GL_TEXTURE0 + TP_POSE_TABLE);
    gl->BindTexture(GL_TEXTURE_BUFFER, (GLuint)table->view);
}

static tp_table create_table(tp_backend *backend, const void *bytes, size_t size)
{
    const tp_gl *gl = &unwrap(backend)->gl;
    if (size / sizeof(float[4]) > (size_t)tp_gl_integer(gl, GL_MAX_TEXTURE_BUFFER_SIZE))
    {
        tp_fail(unwrap(backend)->context, TEPHRA_ERROR_SYSTEM,
                "the driver has no buffer texture of %zu bytes", size);
        return (tp_table){0};
    }
    tp_table table = {.buffer = create_plain_buffer(backend, bytes, size, GL_STATIC_DRAW).handle};
    if (!table.buffer)
        return table;
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    table.view = texture;
    bind_table(gl, &table);
    gl->TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, (GLuint)table.buffer);
    gl->ActiveTexture(GL_TEXTURE0 + TP_IMAGE_TEXTURE);
    return table;
}

static void destroy_table(tp_backend *backend, const tp_table *table)
{
    unwrap(backend)->gl.DeleteTextures(1, &(GLuint){(GLuint)table->view});
    destroy_buffer(backend, &(tp_buffer){.handle = table->buffer});
}

// The GPU makes the copy in its turn, after the draws so far.
static void update_table(tp_backend *backend, const tp_table *table, size_t offset,
                         const void *bytes, size_t size)
{
    write_buffer(backend, &(tp_buffer){.handle = table->buffer}, offset, bytes, size);
}

static bool set_fence(tp_backend *backend, uint32_t slot)
{
    gl_backend *self = unwrap(backend);
    self->gl.DeleteSync(self->fences[slot]);
    self->fences[slot] = self->gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    return self->fences[slot] != NULL;
}

// Without the flush, a host that never swaps buffers might never see a fence pass.
static bool has_passed(tp_backend *backend, uint32_t slot)
{
    gl_backend *self = unwrap(backend);
    GLenum status = self->gl.ClientWaitSync(self->fences[slot], GL_SYNC_FLUSH_COMMANDS_BIT, 0);
    return status == GL_ALREADY_SIGNALED || status == GL_CONDITION_SATISFIED;
}

static uintptr_t create_texture(tp_backend *backend, const tp_mipmaps *mipmaps)
{
    const tp_gl *gl = &unwrap(backend)->gl;
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    for (uint32_t i = 0; i < mipmaps->level_count; i++)
    {
        const tp_mip_level *level = &mipmaps->levels[i];
        gl->TexImage2D(GL_TEXTURE_2D, (GLint)i, GL_SRGB8_ALPHA8, (GLint)level->width,
                       (GLint)level->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, level->pixels);
    }
    GLint width = 0;
    gl->GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    if (width > 0)
        return texture;
    gl->DeleteTextures(1, &texture);
    tp_fail(unwrap(backend)->context, TEPHRA_ERROR_SYSTEM,
            "the driver refused a texture of %u by %u", mipmaps->levels[0].width,
            mipmaps->levels[0].height);
    return 0;
}

static void destroy_texture(tp_backend *backend, uintptr_t texture)
{
    GLuint name = (GLuint)texture;
    unwrap(backend)->gl.DeleteTextures(1, &name);
}

static bool set_pass(tp_backend *backend, const tp_pass *pass)
{
    gl_backend *self = unwrap(backend);
    const tp_gl *gl = &self->gl;
    char blocks[TP_BLEND_COUNT + 1][BLOCK_SPACING] = {0};
    for (int blend = 0; blend < TP_BLEND_COUNT; blend++)
        memcpy(blocks[blend], &pass->surfaces[blend], sizeof(tp_surface_block));
    memcpy(blocks[TP_BLEND_COUNT], &pass->camera, sizeof pass->camera);
    gl->BindBuffer(GL_UNIFORM_BUFFER, self->blocks[TP_CAMERA_BLOCK]);
    gl->BufferData(GL_UNIFORM_BUFFER, sizeof blocks, blocks, GL_STREAM_DRAW);
    gl->BindBufferRange(GL_UNIFORM_BUFFER, TP_CAMERA_BLOCK, self->blocks[TP_CAMERA_BLOCK],
                        (ptrdiff_t)TP_BLEND_COUNT * BLOCK_SPACING, sizeof pass->camera);

    bind_table(gl, &pass->poses);
    gl->ActiveTexture(GL_TEXTURE0 + TP_DEPTH_TEXTURE);
    gl->BindTexture(GL_TEXTURE_2D, (GLuint)pass->scene_depth);
    gl->ActiveTexture(GL_TEXTURE0 + TP_IMAGE_TEXTURE);
    gl->DepthFunc(pass->reversed_z ? GL_GEQUAL : GL_LEQUAL);
    gl->FrontFace(pass->mirrored ? GL_CW : GL_CCW);
    self->previous_draw = (tp_draw){0};
    return true;
}

static bool set_block(tp_backend *backend, uint32_t slot, const void *bytes)
{
    gl_backend *self = unwrap(backend);
    self->gl.BindBufferBase(GL_UNIFORM_BUFFER, slot, self->blocks[slot]);
    self->gl.BufferData(GL_UNIFORM_BUFFER, (ptrdiff_t)tp_blocks[slot].size, bytes, GL_STREAM_DRAW);
    return true;
}

static void set_blend(gl_backend *self, tephra_blend blend)
{
    const tp_gl *gl = &self->gl;
    bool opaque = blend == TEPHRA_BLEND_OPAQUE;
    (opaque ? gl->Disablei : gl->Enablei)(GL_BLEND, 0);
    gl->DepthMask(opaque);
    gl->BindBufferRange(GL_UNIFORM_BUFFER, TP_SURFACE_BLOCK, self->blocks[TP_CAMERA_BLOCK],
                        (ptrdiff_t)blend * BLOCK_SPACING, sizeof(tp_surface_block));
}

// Feeds the locations from `first` on from `buffer`.
static void point_at(const tp_gl *gl, const tp_stream *stream, GLuint first, uintptr_t buffer,
                     size_t offset)
{
    static const struct
    {
        GLint count;
        GLenum type;
        bool whole;
    } formats[] = {
        [TP_INPUT_FLOAT2] = {2, GL_FLOAT, false},
        [TP_INPUT_FLOAT3] = {3, GL_FLOAT, false},
        [TP_INPUT_FLOAT4] = {4, GL_FLOAT, false},
        [TP_INPUT_HALF4] = {4, GL_HALF_FLOAT, false},
        [TP_INPUT_UNORM16X4] = {4, GL_UNSIGNED_SHORT, false},
        [TP_INPUT_UINT16X4] = {4, GL_UNSIGNED_SHORT, true},
        [TP_INPUT_UINT32] = {1, GL_UNSIGNED_INT, true},
    };
    gl->BindBuffer(GL_ARRAY_BUFFER, (GLuint)buffer);
    for (GLuint i = 0; i < stream->input_count; i++)
    {
        tp_input_format format = stream->inputs[i].format;
        uintptr_t start = offset + stream->inputs[i].offset;
        if (formats[format].whole)
            gl->VertexAttribIPointer(first + i, formats[format].count, formats[format].type,
                                     (GLint)stream->stride, start);
        else
            gl->VertexAttribPointer(first + i, formats[format].count, formats[format].type,
                                    format == TP_INPUT_UNORM16X4, (GLint)stream->stride, start);
    }
}

static void draw(tp_backend *backend, const tp_draw *next)
{
    gl_backend *self = unwrap(backend);
    const tp_gl *gl = &self->gl;
    const tp_draw *previous = &self->previous_draw;
    const tp_triangles_draw *triangles = &next->triangles;
    if (!previous->texture || next->layout != previous->layout ||
        next->shading != previous->shading)
    {
        gl->UseProgram(self->programs[next->layout][next->shading]);
        gl->BindVertexArray(self->vertex_arrays[next->layout]);
    }
    if (!previous->texture || next->repeats != previous->repeats)
        gl->BindSampler(TP_IMAGE_TEXTURE,
                        next->repeats ? self->repeating_sampler : self->samplers[TP_IMAGE_TEXTURE]);
    if (!previous->texture || triangles->culls != previous->triangles.culls)
        (triangles->culls ? gl->Enable : gl->Disable)(GL_CULL_FACE);
    if (!previous->texture || next->blend != previous->blend)
        set_blend(self, next->blend);
    if (next->texture != previous->texture)
        gl->BindTexture(GL_TEXTURE_2D, (GLuint)next->texture);
    self->previous_draw = *next;

    const tp_layout *layout = &tp_layouts[next->layout];
    point_at(gl, &layout->instance, layout->vertex.input_count, next->buffer, next->offset);
    if (!triangles->geometry)
    {
        gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLint)next->count);
        return;
    }
    point_at(gl, &layout->vertex, 0, triangles->geometry, 0);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, (GLuint)triangles->geometry);
    gl->DrawElementsInstanced(GL_TRIANGLES, (GLint)triangles->index_count, GL_UNSIGNED_INT,
                              triangles->index_offset, (GLint)next->count);
}

static void destroy(tp_backend *backend)
{
    gl_backend *self = unwrap(backend);
    const tp_gl *gl = &self->gl;
    for (int slot = 0; slot < TP_FENCE_SLOTS; slot++)
        gl->DeleteSync(self->fences[slot]);
    gl->DeleteBuffers(2, (GLuint[]){self->corners, self->staging});
    gl->DeleteBuffers(TP_BLOCK_SLOTS, self->blocks);
    gl->DeleteSamplers(TP_TEXTURE_SLOTS, self->samplers);
    gl->DeleteSamplers(1, &self->repeating_sampler);
    gl->DeleteVertexArrays(TP_LAYOUT_COUNT, self->vertex_arrays);
    for (int layout = 0; layout < TP_LAYOUT_COUNT; layout++)
        for (int shading = 0; shading < TP_SHADING_COUNT; shading++)
            gl->DeleteProgram(self->programs[layout][shading]);
    tp_release(self->context, self, sizeof *self);
}

static const tp_backend_calls calls = {
    .destroy = destroy,
    .begin = begin,
    .end = end,
    .create_buffer = create_buffer,
    .destroy_buffer = destroy_buffer,
    .map = map,
    .unmap = unmap,
    .write = write_buffer,
    .create_geometry = create_geometry,
    .create_table = create_table,
    .destroy_table = destroy_table,
    .update_table = update_table,
    .set_fence = set_fence,
    .has_passed = has_passed,
    .create_texture = create_texture,
    .destroy_texture = destroy_texture,
    .set_pass = set_pass,
    .set_block = set_block,
    .draw = draw,
};

static void assign_slots(const tp_gl *gl, GLuint program)
{
    for (GLuint slot = 0; slot < TP_BLOCK_SLOTS; slot++)
    {
        GLuint index = gl->GetUniformBlockIndex(program, tp_blocks[slot].name);
        if (index != UINT32_MAX) // GL_INVALID_INDEX
            gl->UniformBlockBinding(program, index, slot);
    }
    gl->UseProgram(program);
    gl->Uniform1i(gl->GetUniformLocation(program, "image"), TP_IMAGE_TEXTURE);
    gl->Uniform1i(gl->GetUniformLocation(program, "scene_depth"), TP_DEPTH_TEXTURE);
    gl->Uniform1i(gl->GetUniformLocation(program, "poses"), TP_POSE_TABLE);
}

// Vertices start as the quad's corners. A mesh's are given with each draw.
static void describe_inputs(const gl_backend *self, tephra_vertex_layout index)
{
    const tp_gl *gl = &self->gl;
    const tp_layout *layout = &tp_layouts[index];
    gl->BindVertexArray(self->vertex_arrays[index]);
    point_at(gl, &layout->vertex, 0, self->corners, 0);
    for (GLuint i = 0; i < layout->vertex.input_count + layout->instance.input_count; i++)
    {
        gl->EnableVertexAttribArray(i);
        gl->VertexAttribDivisor(i, i >= layout->vertex.input_count);
    }
}

static void describe_sampler(const tp_gl *gl, GLuint sampler, GLint minify, GLint magnify,
                             GLint wrap)
{
    gl->SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, minify);
    gl->SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, magnify);
    gl->SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrap);
    gl->SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrap);
}

static void create_objects(gl_backend *self)
{
    const tp_gl *gl = &self->gl;
    gl->GenVertexArrays(TP_LAYOUT_COUNT, self->vertex_arrays);
    gl->GenBuffers(1, &self->corners);
    gl->GenBuffers(TP_BLOCK_SLOTS, self->blocks);
    gl->GenBuffers(1, &self->staging);
    gl->GenSamplers(1, &self->repeating_sampler);
    gl->GenSamplers(TP_TEXTURE_SLOTS, self->samplers);

    begin(&self->base);
    gl->BindBuffer(GL_ARRAY_BUFFER, self->corners);
    gl->BufferData(GL_ARRAY_BUFFER, sizeof tp_quad_corners, tp_quad_corners, GL_STATIC_DRAW);
    for (int layout = 0; layout < TP_LAYOUT_COUNT; layout++)
    {
        for (int shading = 0; shading < TP_SHADING_COUNT; shading++)
            if (self->programs[layout][shading])
                assign_slots(gl, self->programs[layout][shading]);
        describe_inputs(self, (tephra_vertex_layout)layout);
    }
    describe_sampler(gl, self->samplers[TP_IMAGE_TEXTURE], GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR,
                     GL_CLAMP_TO_EDGE);
    describe_sampler(gl, self->repeating_sampler, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_REPEAT);
    describe_sampler(gl, self->samplers[TP_DEPTH_TEXTURE], GL_NEAREST, GL_NEAREST,
                     GL_CLAMP_TO_EDGE);
    end(&self->base);
}

static bool build_programs(gl_backend *self)
{
    for (int layout = 0; layout < TP_LAYOUT_COUNT; layout++)
        for (int shading = 0; shading < TP_SHADING_COUNT; shading++)
        {
            const char *fragment = tp_layouts[layout].fragment_shaders[shading];
            if (!fragment)
                continue;
            self->programs[layout][shading] = tp_gl_build_program(
                &self->gl, self->context, tp_layouts[layout].vertex_shader, fragment);
            if (!self->programs[layout][shading])
                return false;
        }
    return true;
}

tp_backend *tp_gl_backend_create(tp_context *context, const tephra_gl_desc *desc)
{
    gl_backend *self = tp_allocate_zeroed(context, sizeof *self);
    if (!self)
        return NULL;
    self->base = (tp_backend){.calls = &calls, .encode_srgb = desc->encode_srgb};
    self->context = context;
    if (tp_gl_load(&self->gl, context, desc->loader) != TEPHRA_OK)
    {
        tp_release(context, self, sizeof *self);
        return NULL;
    }
    if (!build_programs(self))
    {
        destroy(&self->base);
        return NULL;
    }
    create_objects(self);
    return &self->base;
}
