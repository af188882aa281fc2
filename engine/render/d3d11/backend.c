#include "render/d3d11/backend.h"

#include "render/d3d11/objects.h"
#include "render/d3d11/state.h"

#include <string.h>

// IID_ID3D11DeviceContext1, which would otherwise need dxguid.lib.
static const GUID newer_context_id = {
    0xBB2C6FAA, 0xB5FB, 0x4082, {0x8E, 0x6B, 0x38, 0x8B, 0x8C, 0xFA, 0x90, 0xE1}};

typedef struct d3d11_backend
{
    tp_backend base;
    tp_context *context;
    ID3D11Device *device;
    tp_d3d11_context immediate;
    tp_d3d11_objects objects;
    tp_d3d11_state host_state, our_state;
    ID3D11Query *fences[TP_FENCE_SLOTS]; ///< Each is made when first needed.

    bool reversed_z, mirrored, scissors;
    tp_draw previous_draw; ///< Has no texture before a pass's first draw.
} d3d11_backend;

static d3d11_backend *unwrap(tp_backend *backend)
{
    return (d3d11_backend *)backend;
}

static void begin(tp_backend *backend)
{
    d3d11_backend *self = unwrap(backend);
    tp_d3d11_state_save(self->immediate, &self->host_state);
    D3D11_RASTERIZER_DESC hosts = {.ScissorEnable = FALSE};
    if (self->host_state.rasterizer)
        ID3D11RasterizerState_GetDesc(self->host_state.rasterizer, &hosts);
    self->scissors = hosts.ScissorEnable != FALSE;
    tp_d3d11_state_apply(self->immediate, &self->our_state);

    D3D11_VIEWPORT viewports[D3D11_VIEWPORT_AND_SCISSORRECT_OBJECT_COUNT_PER_PIPELINE] = {0};
    UINT count = TP_COUNT_OF(viewports);
    ID3D11DeviceContext_RSGetViewports(self->immediate.base, &count, viewports);
    backend->viewport[0] = viewports[0].Width;
    backend->viewport[1] = viewports[0].Height;
}

static void end(tp_backend *backend)
{
    d3d11_backend *self = unwrap(backend);
    tp_d3d11_state_apply(self->immediate, &self->host_state);
    tp_d3d11_state_release(&self->host_state);
}

static bool is_lost(tp_backend *backend)
{
    return FAILED(ID3D11Device_GetDeviceRemovedReason(unwrap(backend)->device));
}

static tp_buffer create_buffer(tp_backend *backend, size_t size, tp_buffer_use use)
{
    (void)use;
    d3d11_backend *self = unwrap(backend);
    ID3D11Buffer *buffer =
        tp_d3d11_dynamic_buffer(self->context, self->device, size, D3D11_BIND_VERTEX_BUFFER);
    return (tp_buffer){.handle = (uintptr_t)buffer, .size = buffer ? size : 0};
}

static void destroy_buffer(tp_backend *backend, const tp_buffer *buffer)
{
    (void)backend;
    tp_d3d11_release((void *)buffer->handle);
}

static void *map_as(d3d11_backend *self, void *buffer, D3D11_MAP kind)
{
    D3D11_MAPPED_SUBRESOURCE mapped;
    HRESULT result = ID3D11DeviceContext_Map(self->immediate.base, buffer, 0, kind, 0, &mapped);
    return tp_d3d11_check(self->context, result, "to map a buffer") ? mapped.pData : NULL;
}

// Drivers expect a buffer's first map to discard.
static void *map(tp_backend *backend, tp_buffer *buffer)
{
    void *memory = map_as(unwrap(backend), (void *)buffer->handle,
                          buffer->mapping ? D3D11_MAP_WRITE_NO_OVERWRITE : D3D11_MAP_WRITE_DISCARD);
    if (memory)
        buffer->mapping = memory;
    return memory;
}

static void unmap(tp_backend *backend, const tp_buffer *buffer, const tp_ring_span *written)
{
    (void)written;
    ID3D11DeviceContext_Unmap(unwrap(backend)->immediate.base, (void *)buffer->handle, 0);
}

static bool write_buffer(tp_backend *backend, tp_buffer *buffer, size_t offset, const void *bytes,
                         size_t size)
{
    char *memory = map(backend, buffer);
    if (!memory)
        return false;
    memcpy(memory + offset, bytes, size);
    unmap(backend, buffer, NULL);
    return true;
}

static tp_buffer create_geometry(tp_backend *backend, const void *bytes, size_t size)
{
    d3d11_backend *self = unwrap(backend);
    ID3D11Buffer *buffer =
        tp_d3d11_filled_buffer(self->context, self->device, bytes, size, D3D11_USAGE_IMMUTABLE,
                               D3D11_BIND_VERTEX_BUFFER | D3D11_BIND_INDEX_BUFFER);
    return (tp_buffer){.handle = (uintptr_t)buffer, .size = buffer ? size : 0};
}

static tp_table create_table(tp_backend *backend, const void *bytes, size_t size)
{
    d3d11_backend *self = unwrap(backend);
    ID3D11Buffer *buffer = tp_d3d11_filled_buffer(self->context, self->device, bytes, size,
                                                  D3D11_USAGE_DEFAULT, D3D11_BIND_SHADER_RESOURCE);
    if (!buffer)
        return (tp_table){0};
    D3D11_SHADER_RESOURCE_VIEW_DESC desc = {.Format = DXGI_FORMAT_R32G32B32A32_FLOAT,
                                            .ViewDimension = D3D11_SRV_DIMENSION_BUFFER};
    desc.Buffer.NumElements = (UINT)(size / sizeof(float[4]));
    ID3D11ShaderResourceView *view = NULL;
    HRESULT result =
        ID3D11Device_CreateShaderResourceView(self->device, (ID3D11Resource *)buffer, &desc, &view);
    if (tp_d3d11_check(self->context, result, "a view of a buffer"))
        return (tp_table){(uintptr_t)buffer, (uintptr_t)view};
    tp_d3d11_release(buffer);
    return (tp_table){0};
}

static void destroy_table(tp_backend *backend, const tp_table *table)
{
    (void)backend;
    tp_d3d11_release((void *)table->view);
    tp_d3d11_release((void *)table->buffer);
}

// While draws still read the buffer, the driver keeps the bytes aside and copies them in its turn.
static void update_table(tp_backend *backend, const tp_table *table, size_t offset,
                         const void *bytes, size_t size)
{
    D3D11_BOX box = {.left = (UINT)offset, .right = (UINT)(offset + size), .bottom = 1, .back = 1};
    ID3D11DeviceContext_UpdateSubresource(unwrap(backend)->immediate.base,
                                          (ID3D11Resource *)table->buffer, 0, &box, bytes, 0, 0);
}

static bool set_fence(tp_backend *backend, uint32_t slot)
{
    d3d11_backend *self = unwrap(backend);
    const D3D11_QUERY_DESC desc = {.Query = D3D11_QUERY_EVENT};
    if (!self->fences[slot] &&
        FAILED(ID3D11Device_CreateQuery(self->device, &desc, &self->fences[slot])))
        return false;
    ID3D11DeviceContext_End(self->immediate.base, (ID3D11Asynchronous *)self->fences[slot]);
    return true;
}

// Asking flushes. Otherwise a host that never presents might never see a fence pass.
static bool has_passed(tp_backend *backend, uint32_t slot)
{
    d3d11_backend *self = unwrap(backend);
    BOOL passed = FALSE;
    return ID3D11DeviceContext_GetData(self->immediate.base,
                                       (ID3D11Asynchronous *)self->fences[slot], &passed,
                                       sizeof passed, 0) == S_OK &&
           passed;
}

static uintptr_t create_texture(tp_backend *backend, const tp_mipmaps *mipmaps)
{
    d3d11_backend *self = unwrap(backend);
    D3D11_SUBRESOURCE_DATA levels[TP_MAX_MIP_LEVELS];
    for (uint32_t i = 0; i < mipmaps->level_count; i++)
        levels[i] =
            (D3D11_SUBRESOURCE_DATA){mipmaps->levels[i].pixels, mipmaps->levels[i].width * 4, 0};
    D3D11_TEXTURE2D_DESC desc = {
        .Width = mipmaps->levels[0].width,
        .Height = mipmaps->levels[0].height,
        .MipLevels = mipmaps->level_count,
        .ArraySize = 1,
        .Format = DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
        .SampleDesc = {.Count = 1},
        .Usage = D3D11_USAGE_IMMUTABLE,
        .BindFlags = D3D11_BIND_SHADER_RESOURCE,
    };
    ID3D11Texture2D *texture = NULL;
    ID3D11ShaderResourceView *view = NULL;
    HRESULT result = ID3D11Device_CreateTexture2D(self->device, &desc, levels, &texture);
    if (SUCCEEDED(result))
        result = ID3D11Device_CreateShaderResourceView(self->device, (ID3D11Resource *)texture,
                                                       NULL, &view);
    tp_d3d11_release(texture); // the view holds it
    return tp_d3d11_check(self->context, result, "a texture") ? (uintptr_t)view : 0;
}

static void destroy_texture(tp_backend *backend, uintptr_t texture)
{
    (void)backend;
    tp_d3d11_release((void *)texture);
}

static bool write_block(d3d11_backend *self, ID3D11Buffer *block, const void *bytes, size_t size)
{
    void *memory = map_as(self, block, D3D11_MAP_WRITE_DISCARD);
    if (!memory)
        return false;
    memcpy(memory, bytes, size);
    ID3D11DeviceContext_Unmap(self->immediate.base, (ID3D11Resource *)block, 0);
    return true;
}

static void bind_texture(d3d11_backend *self, UINT slot, uintptr_t texture)
{
    ID3D11ShaderResourceView *view = (ID3D11ShaderResourceView *)texture;
    ID3D11DeviceContext_PSSetShaderResources(self->immediate.base, slot, 1, &view);
}

static bool set_pass(tp_backend *backend, const tp_pass *pass)
{
    d3d11_backend *self = unwrap(backend);
    bind_texture(self, TP_DEPTH_TEXTURE, pass->scene_depth);
    ID3D11ShaderResourceView *poses = (ID3D11ShaderResourceView *)pass->poses.view;
    ID3D11DeviceContext_VSSetShaderResources(self->immediate.base, TP_POSE_TABLE, 1, &poses);
    self->reversed_z = pass->reversed_z;
    self->mirrored = pass->mirrored;
    self->previous_draw = (tp_draw){0};
    for (int blend = 0; blend < TP_BLEND_COUNT; blend++)
        if (!write_block(self, self->objects.surfaces[blend], &pass->surfaces[blend],
                         sizeof(tp_surface_block)))
            return false;
    return write_block(self, self->objects.blocks[TP_CAMERA_BLOCK], &pass->camera,
                       sizeof pass->camera);
}

static bool set_block(tp_backend *backend, uint32_t slot, const void *bytes)
{
    d3d11_backend *self = unwrap(backend);
    return write_block(self, self->objects.blocks[slot], bytes, tp_blocks[slot].size);
}

static void set_layout(d3d11_backend *self, const tp_draw *next)
{
    ID3D11DeviceContext *context = self->immediate.base;
    const tp_d3d11_objects *objects = &self->objects;
    bool is_mesh = next->triangles.geometry != 0;
    ID3D11DeviceContext_IASetInputLayout(context, objects->input_layouts[next->layout]);
    ID3D11DeviceContext_IASetPrimitiveTopology(context,
                                               is_mesh ? D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST
                                                       : D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
    ID3D11DeviceContext_VSSetShader(context, objects->vertex_shaders[next->layout], NULL, 0);
    ID3D11DeviceContext_PSSetShader(context, objects->pixel_shaders[next->layout][next->shading],
                                    NULL, 0);
}

static void set_culling(d3d11_backend *self, bool culls)
{
    int index = (self->scissors ? TP_D3D11_SCISSORS : 0) + (culls ? TP_D3D11_CULLS : 0) +
                (self->mirrored ? TP_D3D11_MIRRORED : 0);
    ID3D11DeviceContext_RSSetState(self->immediate.base, self->objects.rasterizers[index]);
}

static void set_blend(d3d11_backend *self, tephra_blend blend)
{
    ID3D11DeviceContext *context = self->immediate.base;
    const tp_d3d11_objects *objects = &self->objects;
    bool opaque = blend == TEPHRA_BLEND_OPAQUE;
    ID3D11DeviceContext_OMSetBlendState(context, objects->blends[opaque], NULL, UINT32_MAX);
    ID3D11DeviceContext_OMSetDepthStencilState(context, objects->depths[self->reversed_z][opaque],
                                               0);
    ID3D11DeviceContext_VSSetConstantBuffers(context, TP_SURFACE_BLOCK, 1,
                                             &objects->surfaces[blend]);
    ID3D11DeviceContext_PSSetConstantBuffers(context, TP_SURFACE_BLOCK, 1,
                                             &objects->surfaces[blend]);
}

static void draw(tp_backend *backend, const tp_draw *next)
{
    d3d11_backend *self = unwrap(backend);
    ID3D11DeviceContext *context = self->immediate.base;
    const tp_draw *previous = &self->previous_draw;
    const tp_triangles_draw *triangles = &next->triangles;
    if (!previous->texture || next->layout != previous->layout ||
        next->shading != previous->shading)
        set_layout(self, next);
    if (!previous->texture || next->repeats != previous->repeats)
        ID3D11DeviceContext_PSSetSamplers(context, TP_IMAGE_TEXTURE, 1,
                                          &self->objects.samplers[next->repeats]);
    if (!previous->texture || triangles->culls != previous->triangles.culls)
        set_culling(self, triangles->culls);
    if (!previous->texture || next->blend != previous->blend)
        set_blend(self, next->blend);
    if (next->texture != previous->texture)
        bind_texture(self, TP_IMAGE_TEXTURE, next->texture);
    self->previous_draw = *next;

    const tp_layout *layout = &tp_layouts[next->layout];
    ID3D11Buffer *geometry = (ID3D11Buffer *)triangles->geometry;
    ID3D11Buffer *buffers[] = {geometry ? geometry : self->objects.corners,
                               (ID3D11Buffer *)next->buffer};
    UINT strides[] = {layout->vertex.stride, layout->instance.stride};
    UINT offsets[] = {0, (UINT)next->offset};
    ID3D11DeviceContext_IASetVertexBuffers(context, 0, TP_D3D11_STREAMS, buffers, strides, offsets);
    if (!geometry)
    {
        ID3D11DeviceContext_DrawInstanced(context, 4, next->count, 0, 0);
        return;
    }
    ID3D11DeviceContext_IASetIndexBuffer(context, geometry, DXGI_FORMAT_R32_UINT,
                                         (UINT)triangles->index_offset);
    ID3D11DeviceContext_DrawIndexedInstanced(context, triangles->index_count, next->count, 0, 0, 0);
}

static void destroy(tp_backend *backend)
{
    d3d11_backend *self = unwrap(backend);
    for (int slot = 0; slot < TP_FENCE_SLOTS; slot++)
        tp_d3d11_release(self->fences[slot]);
    tp_d3d11_objects_release(&self->objects);
    tp_d3d11_release(self->immediate.newer);
    tp_d3d11_release(self->immediate.base);
    tp_d3d11_release(self->device);
    tp_release(self->context, self, sizeof *self);
}

static const tp_backend_calls calls = {
    .destroy = destroy,
    .begin = begin,
    .end = end,
    .is_lost = is_lost,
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

static void describe_state(tp_d3d11_state *state, const tp_d3d11_objects *objects)
{
    for (int slot = 0; slot < TP_BLOCK_SLOTS; slot++)
        state->vertex_blocks.buffers[slot] = state->pixel_blocks.buffers[slot] =
            objects->blocks[slot];
}

// Returns what is wrong, or null.
static const char *adopt_device(d3d11_backend *self, const tephra_d3d11_desc *desc)
{
    if (!desc->device)
        return "needs a device";
    self->device = desc->device;
    ID3D11Device_AddRef(self->device);
    self->immediate.base = desc->context;
    if (desc->context)
        ID3D11DeviceContext_AddRef(self->immediate.base);
    else
        ID3D11Device_GetImmediateContext(self->device, &self->immediate.base);
    void *newer = NULL;
    ID3D11DeviceContext_QueryInterface(self->immediate.base, &newer_context_id, &newer);
    self->immediate.newer = newer;
    if (ID3D11DeviceContext_GetType(self->immediate.base) != D3D11_DEVICE_CONTEXT_IMMEDIATE)
        return "needs the immediate context, because a deferred one cannot read fences";
    if (ID3D11Device_GetFeatureLevel(self->device) < D3D_FEATURE_LEVEL_11_0)
        return "needs a device of feature level 11_0 or higher";
    return NULL;
}

tp_backend *tp_d3d11_backend_create(tp_context *context, const tephra_d3d11_desc *desc)
{
    d3d11_backend *self = tp_allocate_zeroed(context, sizeof *self);
    if (!self)
        return NULL;
    self->base = (tp_backend){
        .calls = &calls, .encode_srgb = desc->encode_srgb, .clip_depth = TEPHRA_CLIP_ZERO_TO_ONE};
    self->context = context;
    const char *fault = adopt_device(self, desc);
    if (fault)
        tp_fail(context, TEPHRA_ERROR_INVALID, "tephra_d3d11_desc %s", fault);
    if (fault || !tp_d3d11_objects_create(&self->objects, context, self->device))
    {
        destroy(&self->base);
        return NULL;
    }
    describe_state(&self->our_state, &self->objects);
    return &self->base;
}
