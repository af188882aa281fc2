#include "render/gl/backend.h"

#include "render/gl/state.h"

#include <string.h>

// The slots and locations of shaders/sprite.vert and sprite.frag.
enum
{
    CAMERA_BLOCK = 0,
    SURFACE_BLOCK = 1,
    IMAGE_UNIT = 0,
    DEPTH_UNIT = 1,
    CORNER_INPUT = 0,
    POSITION_INPUT = 1,
    SIZE_INPUT = 2,
    COLOR_INPUT = 3,
};

enum
{
    BLOCK_SPACING = 256, // the coarsest alignment that a driver may ask of a uniform range
    MAX_FENCES = 64,
};

typedef struct fence
{
    GLsync sync;
    uint64_t number;
} fence;

typedef struct gl_backend
{
    tp_backend base;
    tp_context *context;
    tp_gl gl;
    tp_gl_state host_state;

    GLuint program, vertex_array, corners, uniforms;
    GLuint samplers[TP_GL_SLOTS];

    GLuint upload;
    size_t upload_size;
    void *persistent; ///< The upload buffer's lasting mapping, where the driver offers one.

    fence fences[MAX_FENCES];
    uint32_t first_fence, fence_count;
    uint64_t latest_fence, passed_fence;

    tp_sprite_draw previous_draw; ///< Has no texture before a pass's first draw.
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
        .program = self->program,
        .vertex_array = self->vertex_array,
        .array_buffer = self->upload,
        .uniform_buffer = self->uniforms,
        .active_texture = GL_TEXTURE0 + IMAGE_UNIT,
        .samplers = {self->samplers[0], self->samplers[1]},
        .unpack_alignment = 4,
        .blend_equations = {GL_FUNC_ADD, GL_FUNC_ADD},
        .blend_factors = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        .color_mask = {true, true, true, true},
        .framebuffer_srgb = !backend->encode_srgb,
        .depth_test = true,
        .depth_function = GL_LEQUAL,
        .polygon_modes = {GL_FILL, GL_FILL},
    };
    tp_gl_state_save(gl, &self->host_state);
    tp_gl_state_apply(gl, &ours);

    bool zero_to_one =
        gl->has_clip_control && tp_gl_integer(gl, GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE;
    backend->clip_depth = zero_to_one ? TEPHRA_CLIP_ZERO_TO_ONE : TEPHRA_CLIP_MINUS_ONE_TO_ONE;
}

static void end(tp_backend *backend)
{
    tp_gl_state_apply(&unwrap(backend)->gl, &unwrap(backend)->host_state);
}

static void delete_upload_buffer(gl_backend *self)
{
    self->gl.DeleteBuffers(1, &self->upload);
    self->upload = 0;
    self->persistent = NULL;
}

// Failures are found by asking about the object, because glGetError() would eat the host's errors.
static bool replace_buffer(tp_backend *backend, size_t size)
{
    gl_backend *self = unwrap(backend);
    const tp_gl *gl = &self->gl;
    delete_upload_buffer(self);
    gl->GenBuffers(1, &self->upload);
    gl->BindBuffer(GL_ARRAY_BUFFER, self->upload);
    self->upload_size = size;
    if (gl->BufferStorage)
    {
        GLenum access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
        gl->BufferStorage(GL_ARRAY_BUFFER, (ptrdiff_t)size, NULL, access);
        self->persistent = gl->MapBufferRange(GL_ARRAY_BUFFER, 0, (ptrdiff_t)size, access);
        if (self->persistent)
            return true;
    }
    else
    {
        int64_t granted = 0;
        gl->BufferData(GL_ARRAY_BUFFER, (ptrdiff_t)size, NULL, GL_STREAM_DRAW);
        gl->GetBufferParameteri64v(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &granted);
        if ((size_t)granted == size)
            return true;
    }
    delete_upload_buffer(self);
    tp_fail(self->context, TEPHRA_ERROR_SYSTEM, "the driver refused a buffer of %zu bytes", size);
    return false;
}

static void *map(tp_backend *backend)
{
    gl_backend *self = unwrap(backend);
    if (self->persistent)
        return self->persistent;
    void *memory = self->gl.MapBufferRange(GL_ARRAY_BUFFER, 0, (ptrdiff_t)self->upload_size,
                                           GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT |
                                               GL_MAP_FLUSH_EXPLICIT_BIT);
    if (!memory)
        tp_fail(self->context, TEPHRA_ERROR_SYSTEM, "the driver refused to map a buffer");
    return memory;
}

static void unmap(tp_backend *backend, const tp_ring_span *written, uint32_t stride)
{
    gl_backend *self = unwrap(backend);
    if (self->persistent)
        return;
    for (int part = 0; part < 2; part++)
        if (written->count[part] > 0)
            self->gl.FlushMappedBufferRange(GL_ARRAY_BUFFER, (ptrdiff_t)written->offset[part],
                                            (ptrdiff_t)written->count[part] * stride);
    self->gl.UnmapBuffer(GL_ARRAY_BUFFER);
}

static fence *fence_at(gl_backend *self, uint32_t age)
{
    return &self->fences[(self->first_fence + age) % MAX_FENCES];
}

// Fences pass in order, so a later one stands in for any that could not be made or kept.
static uint64_t insert_fence(tp_backend *backend)
{
    gl_backend *self = unwrap(backend);
    fence made = {self->gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), ++self->latest_fence};
    if (made.sync)
    {
        if (self->fence_count == MAX_FENCES)
            self->gl.DeleteSync(fence_at(self, --self->fence_count)->sync);
        *fence_at(self, self->fence_count++) = made;
    }
    return made.number;
}

static uint64_t passed_fence(tp_backend *backend)
{
    gl_backend *self = unwrap(backend);
    for (; self->fence_count > 0; self->fence_count--)
    {
        // Without the flush, a host that never swaps buffers might never see a fence pass.
        const fence *oldest = fence_at(self, 0);
        GLenum status = self->gl.ClientWaitSync(oldest->sync, GL_SYNC_FLUSH_COMMANDS_BIT, 0);
        if (status != GL_ALREADY_SIGNALED && status != GL_CONDITION_SATISFIED)
            break;
        self->gl.DeleteSync(oldest->sync);
        self->passed_fence = oldest->number;
        self->first_fence = (self->first_fence + 1) % MAX_FENCES;
    }
    return self->passed_fence;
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

static void set_pass(tp_backend *backend, const tp_pass *pass)
{
    gl_backend *self = unwrap(backend);
    const tp_gl *gl = &self->gl;
    char blocks[TP_BLEND_COUNT + 1][BLOCK_SPACING] = {0};
    for (int blend = 0; blend < TP_BLEND_COUNT; blend++)
        memcpy(blocks[blend], &pass->surfaces[blend], sizeof(tp_surface_block));
    memcpy(blocks[TP_BLEND_COUNT], &pass->camera, sizeof pass->camera);
    gl->BufferData(GL_UNIFORM_BUFFER, sizeof blocks, blocks, GL_STREAM_DRAW);
    gl->BindBufferRange(GL_UNIFORM_BUFFER, CAMERA_BLOCK, self->uniforms,
                        (ptrdiff_t)TP_BLEND_COUNT * BLOCK_SPACING, sizeof pass->camera);

    gl->ActiveTexture(GL_TEXTURE0 + DEPTH_UNIT);
    gl->BindTexture(GL_TEXTURE_2D, (GLuint)pass->scene_depth);
    gl->ActiveTexture(GL_TEXTURE0 + IMAGE_UNIT);
    gl->DepthFunc(pass->reversed_z ? GL_GEQUAL : GL_LEQUAL);
    self->previous_draw = (tp_sprite_draw){0};
}

static void set_blend(gl_backend *self, tephra_blend blend)
{
    const tp_gl *gl = &self->gl;
    bool opaque = blend == TEPHRA_BLEND_OPAQUE;
    (opaque ? gl->Disablei : gl->Enablei)(GL_BLEND, 0);
    gl->DepthMask(opaque);
    gl->BindBufferRange(GL_UNIFORM_BUFFER, SURFACE_BLOCK, self->uniforms,
                        (ptrdiff_t)blend * BLOCK_SPACING, sizeof(tp_surface_block));
}

static void draw_sprites(tp_backend *backend, const tp_sprite_draw *draw)
{
    gl_backend *self = unwrap(backend);
    const tp_gl *gl = &self->gl;
    if (!self->previous_draw.texture || draw->blend != self->previous_draw.blend)
        set_blend(self, draw->blend);
    if (draw->texture != self->previous_draw.texture)
        gl->BindTexture(GL_TEXTURE_2D, (GLuint)draw->texture);
    self->previous_draw = *draw;

    // The position and the rotation that follows it are read as one input.
    gl->VertexAttribPointer(POSITION_INPUT, 4, GL_FLOAT, false, sizeof(tephra_sprite),
                            draw->offset + offsetof(tephra_sprite, position));
    gl->VertexAttribPointer(SIZE_INPUT, 2, GL_FLOAT, false, sizeof(tephra_sprite),
                            draw->offset + offsetof(tephra_sprite, size));
    gl->VertexAttribPointer(COLOR_INPUT, 4, GL_HALF_FLOAT, false, sizeof(tephra_sprite),
                            draw->offset + offsetof(tephra_sprite, color));
    gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLint)draw->count);
}

static void destroy(tp_backend *backend)
{
    gl_backend *self = unwrap(backend);
    const tp_gl *gl = &self->gl;
    for (uint32_t age = 0; age < self->fence_count; age++)
        gl->DeleteSync(fence_at(self, age)->sync);
    delete_upload_buffer(self);
    gl->DeleteBuffers(1, &self->corners);
    gl->DeleteBuffers(1, &self->uniforms);
    gl->DeleteSamplers(TP_GL_SLOTS, self->samplers);
    gl->DeleteVertexArrays(1, &self->vertex_array);
    gl->DeleteProgram(self->program);
    tp_release(self->context, self, sizeof *self);
}

static const tp_backend_calls calls = {
    .destroy = destroy,
    .begin = begin,
    .end = end,
    .replace_buffer = replace_buffer,
    .map = map,
    .unmap = unmap,
    .insert_fence = insert_fence,
    .passed_fence = passed_fence,
    .create_texture = create_texture,
    .destroy_texture = destroy_texture,
    .set_pass = set_pass,
    .draw_sprites = draw_sprites,
};

static void assign_slots(const tp_gl *gl, GLuint program)
{
    gl->UniformBlockBinding(program, gl->GetUniformBlockIndex(program, "Camera"), CAMERA_BLOCK);
    gl->UniformBlockBinding(program, gl->GetUniformBlockIndex(program, "Surface"), SURFACE_BLOCK);
    gl->Uniform1i(gl->GetUniformLocation(program, "image"), IMAGE_UNIT);
    gl->Uniform1i(gl->GetUniformLocation(program, "scene_depth"), DEPTH_UNIT);
}

static void describe_inputs(const tp_gl *gl, GLuint corner_buffer)
{
    static const float corners[] = {-0.5F, -0.5F, 0.5F, -0.5F, -0.5F, 0.5F, 0.5F, 0.5F};
    gl->BindBuffer(GL_ARRAY_BUFFER, corner_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    gl->VertexAttribPointer(CORNER_INPUT, 2, GL_FLOAT, false, 0, 0);
    for (GLuint input = CORNER_INPUT; input <= COLOR_INPUT; input++)
    {
        gl->EnableVertexAttribArray(input);
        gl->VertexAttribDivisor(input, input != CORNER_INPUT);
    }
}

static void describe_sampler(const tp_gl *gl, GLuint sampler, GLint minify, GLint magnify)
{
    gl->SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, minify);
    gl->SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, magnify);
    gl->SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

static void create_objects(gl_backend *self)
{
    const tp_gl *gl = &self->gl;
    gl->GenVertexArrays(1, &self->vertex_array);
    gl->GenBuffers(1, &self->corners);
    gl->GenBuffers(1, &self->uniforms);
    gl->GenSamplers(TP_GL_SLOTS, self->samplers);

    begin(&self->base);
    assign_slots(gl, self->program);
    describe_inputs(gl, self->corners);
    describe_sampler(gl, self->samplers[IMAGE_UNIT], GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
    describe_sampler(gl, self->samplers[DEPTH_UNIT], GL_NEAREST, GL_NEAREST);
    end(&self->base);
}

tp_backend *tp_gl_backend_create(tp_context *context, const tephra_gl_desc *desc)
{
    gl_backend *self = tp_allocate_zeroed(context, sizeof *self);
    if (!self)
        return NULL;
    self->base = (tp_backend){.calls = &calls, .encode_srgb = desc->encode_srgb};
    self->context = context;
    if (tp_gl_load(&self->gl, context, desc->loader) == TEPHRA_OK)
        self->program = tp_gl_build_program(&self->gl, context, "sprite");
    if (!self->program)
    {
        tp_release(context, self, sizeof *self);
        return NULL;
    }
    create_objects(self);
    return &self->base;
}
