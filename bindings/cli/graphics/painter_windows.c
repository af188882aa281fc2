// The Direct3D 11 painter.
#include "painter.h"

#include "dxbc_shaders.h"

#define COBJMACROS
#define WIN32_LEAN_AND_MEAN
#include <d3d11.h>

#define GLFW_INCLUDE_NONE
#define GLFW_EXPOSE_NATIVE_WIN32
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>
#include <stdlib.h>
#include <string.h>

// Each is null where it has no use.
typedef struct views
{
    ID3D11RenderTargetView *color;
    ID3D11DepthStencilView *depth;
    ID3D11ShaderResourceView *texture;
} views;

typedef struct d3d11_painter
{
    tp_painter base;
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    IDXGISwapChain *chain; ///< Null if there is no window.
    ID3D11PixelShader *programs[TP_PROGRAM_COUNT];
    ID3D11Buffer *vertices, *numbers;
    ID3D11BlendState *by_alpha;
    views images[TP_SHEET_COUNT];
    tp_sheet color, depth; ///< The target.
} d3d11_painter;

static d3d11_painter *unwrap(tp_painter *painter)
{
    return (d3d11_painter *)painter;
}

static void release(void *object)
{
    if (object)
        IUnknown_Release((IUnknown *)object);
}

// With no binding it is for the CPU to read.
static void *create_image(const d3d11_painter *self, tp_extent extent, DXGI_FORMAT format,
                          UINT binding)
{
    D3D11_TEXTURE2D_DESC desc = {
        .Width = extent.width,
        .Height = extent.height,
        .MipLevels = 1,
        .ArraySize = 1,
        .Format = format,
        .SampleDesc = {.Count = 1},
        .Usage = binding ? D3D11_USAGE_DEFAULT : D3D11_USAGE_STAGING,
        .BindFlags = binding,
        .CPUAccessFlags = binding ? 0 : D3D11_CPU_ACCESS_READ,
    };
    ID3D11Texture2D *image = NULL;
    ID3D11Device_CreateTexture2D(self->device, &desc, NULL, &image);
    return image;
}

static void *create_result(const d3d11_painter *self)
{
    tp_extent extent = self->base.extents[TP_SHEET_RESULT];
    if (!self->chain)
        return create_image(self, extent, DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_RENDER_TARGET);
    void *image = NULL;
    if (SUCCEEDED(IDXGISwapChain_ResizeBuffers(self->chain, 0, extent.width, extent.height,
                                               DXGI_FORMAT_UNKNOWN, 0)))
        IDXGISwapChain_GetBuffer(self->chain, 0, &IID_ID3D11Texture2D, &image);
    return image;
}

static void target(tp_painter *painter, tp_sheet color, tp_sheet depth)
{
    d3d11_painter *self = unwrap(painter);
    tp_extent extent = painter->extents[color ? color : depth];
    const D3D11_VIEWPORT viewport = {0, 0, (float)extent.width, (float)extent.height, 0, 1};
    self->color = color;
    self->depth = depth;
    ID3D11DeviceContext_OMSetRenderTargets(self->context, color ? 1 : 0, &self->images[color].color,
                                           self->images[depth].depth);
    ID3D11DeviceContext_RSSetViewports(self->context, 1, &viewport);
}

// A swap chain can be resized only when nothing refers to its buffers.
static void drop(d3d11_painter *self, tp_sheet image)
{
    ID3D11DeviceContext_OMSetRenderTargets(self->context, 0, NULL, NULL);
    release(self->images[image].color);
    release(self->images[image].depth);
    release(self->images[image].texture);
    self->images[image] = (views){0};
}

static bool make_depth(const d3d11_painter *self, tp_extent extent, views *made)
{
    const D3D11_DEPTH_STENCIL_VIEW_DESC as_depth = {DXGI_FORMAT_D32_FLOAT,
                                                    .ViewDimension = D3D11_DSV_DIMENSION_TEXTURE2D};
    const D3D11_SHADER_RESOURCE_VIEW_DESC as_texture = {
        DXGI_FORMAT_R32_FLOAT, D3D11_SRV_DIMENSION_TEXTURE2D, .Texture2D.MipLevels = 1};
    void *memory = create_image(self, extent, DXGI_FORMAT_R32_TYPELESS,
                                D3D11_BIND_DEPTH_STENCIL | D3D11_BIND_SHADER_RESOURCE);
    if (!memory)
        return false;
    ID3D11Device_CreateDepthStencilView(self->device, memory, &as_depth, &made->depth);
    ID3D11Device_CreateShaderResourceView(self->device, memory, &as_texture, &made->texture);
    release(memory);
    return made->depth && made->texture;
}

static bool make(tp_painter *painter, tp_sheet image)
{
    d3d11_painter *self = unwrap(painter);
    views *made = &self->images[image];
    drop(self, image);
    if (tp_is_depth(image))
        return make_depth(self, painter->extents[image], made);
    bool is_result = image == TP_SHEET_RESULT;
    void *memory = is_result
                       ? create_result(self)
                       : create_image(self, painter->extents[image], DXGI_FORMAT_R16G16B16A16_FLOAT,
                                      D3D11_BIND_RENDER_TARGET | D3D11_BIND_SHADER_RESOURCE);
    if (!memory)
        return false;
    ID3D11Device_CreateRenderTargetView(self->device, memory, NULL, &made->color);
    if (!is_result)
        ID3D11Device_CreateShaderResourceView(self->device, memory, NULL, &made->texture);
    release(memory);
    return made->color && (is_result || made->texture);
}

static tephra_renderer *create_renderer(tp_painter *painter, tephra_world *world)
{
    tephra_d3d11_desc desc = tephra_d3d11_desc_default();
    desc.device = unwrap(painter)->device;
    return tephra_renderer_create_d3d11(world, &desc);
}

static void clear(tp_painter *painter, tephra_color color)
{
    d3d11_painter *self = unwrap(painter);
    const float values[] = {color.r, color.g, color.b, 1};
    if (self->color)
        ID3D11DeviceContext_ClearRenderTargetView(self->context, self->images[self->color].color,
                                                  values);
    if (self->depth)
        ID3D11DeviceContext_ClearDepthStencilView(self->context, self->images[self->depth].depth,
                                                  D3D11_CLEAR_DEPTH, 0, 0);
}

static bool upload(const d3d11_painter *self, void *buffer, const void *bytes, size_t size)
{
    D3D11_MAPPED_SUBRESOURCE mapped;
    if (FAILED(
            ID3D11DeviceContext_Map(self->context, buffer, 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped)))
        return false;
    memcpy(mapped.pData, bytes, size);
    ID3D11DeviceContext_Unmap(self->context, buffer, 0);
    return true;
}

static void bind_inputs(const d3d11_painter *self, const tp_sheet *inputs)
{
    for (UINT slot = 0; slot < TP_PAINT_INPUTS; slot++)
        ID3D11DeviceContext_PSSetShaderResources(self->context, slot, 1,
                                                 &self->images[inputs[slot]].texture);
}

static void draw(tp_painter *painter, const tp_paint *paint, const tp_vertex *vertices,
                 uint32_t count)
{
    d3d11_painter *self = unwrap(painter);
    if (!upload(self, self->vertices, vertices, count * sizeof *vertices) ||
        !upload(self, self->numbers, paint->numbers, sizeof paint->numbers))
        return; // is_lost() will say why
    ID3D11DeviceContext_PSSetShader(self->context, self->programs[paint->program], NULL, 0);
    ID3D11DeviceContext_OMSetBlendState(self->context, paint->blends ? self->by_alpha : NULL, NULL,
                                        UINT32_MAX);
    bind_inputs(self, paint->inputs);
    ID3D11DeviceContext_Draw(self->context, count, 0);
    bind_inputs(self, (tp_sheet[TP_PAINT_INPUTS]){TP_SHEET_NONE}); // each is a target next
}

static uintptr_t texture(tp_painter *painter, tp_sheet image)
{
    return (uintptr_t)unwrap(painter)->images[image].texture;
}

static bool read_result(tp_painter *painter, uint8_t *pixels)
{
    d3d11_painter *self = unwrap(painter);
    tp_extent extent = painter->extents[TP_SHEET_RESULT];
    ID3D11Resource *staging = create_image(self, extent, DXGI_FORMAT_R8G8B8A8_UNORM, 0);
    if (!staging)
        return false;
    ID3D11Resource *result = NULL;
    ID3D11RenderTargetView_GetResource(self->images[TP_SHEET_RESULT].color, &result);
    ID3D11DeviceContext_CopyResource(self->context, staging, result);
    release(result);
    D3D11_MAPPED_SUBRESOURCE mapped;
    bool ready =
        SUCCEEDED(ID3D11DeviceContext_Map(self->context, staging, 0, D3D11_MAP_READ, 0, &mapped));
    for (size_t y = 0; ready && y < extent.height; y++)
        for (size_t x = 0; x < extent.width; x++, pixels += 3)
            memcpy(pixels, (const uint8_t *)mapped.pData + y * mapped.RowPitch + x * 4, 3);
    if (ready)
        ID3D11DeviceContext_Unmap(self->context, staging, 0);
    release(staging);
    return ready;
}

static void present(tp_painter *painter)
{
    IDXGISwapChain_Present(unwrap(painter)->chain, 1, 0);
}

static bool is_lost(tp_painter *painter)
{
    return FAILED(ID3D11Device_GetDeviceRemovedReason(unwrap(painter)->device));
}

// Until the flush the window would keep its swap chain, and refuse another.
static void destroy(tp_painter *painter)
{
    d3d11_painter *self = unwrap(painter);
    for (int i = 0; i < TP_PROGRAM_COUNT; i++)
        release(self->programs[i]);
    release(self->vertices);
    release(self->numbers);
    release(self->by_alpha);
    if (self->context)
    {
        for (int image = 0; image < TP_SHEET_COUNT; image++)
            drop(self, image);
        ID3D11DeviceContext_ClearState(self->context);
        release(self->chain);
        ID3D11DeviceContext_Flush(self->context);
    }
    release(self->context);
    release(self->device);
    free(self);
}

// Windows' own software renderer stands in where there is no fit GPU.
static HRESULT create_device(d3d11_painter *self, HWND window)
{
    static const D3D_DRIVER_TYPE drivers[] = {D3D_DRIVER_TYPE_HARDWARE, D3D_DRIVER_TYPE_WARP};
    static const D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_11_0;
    const DXGI_SWAP_CHAIN_DESC chain = {
        .BufferDesc = {.Format = DXGI_FORMAT_R8G8B8A8_UNORM},
        .SampleDesc = {.Count = 1},
        .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
        .BufferCount = 2,
        .OutputWindow = window,
        .Windowed = TRUE,
        .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD,
    };
    HRESULT result = E_FAIL;
    for (size_t i = 0; i < sizeof drivers / sizeof *drivers && FAILED(result); i++)
        result = D3D11CreateDeviceAndSwapChain(
            NULL, drivers[i], NULL, 0, &level, 1, D3D11_SDK_VERSION, window ? &chain : NULL,
            window ? &self->chain : NULL, &self->device, NULL, &self->context);
    void *factory = NULL;
    if (self->chain &&
        SUCCEEDED(IDXGISwapChain_GetParent(self->chain, &IID_IDXGIFactory, &factory)))
        IDXGIFactory_MakeWindowAssociation((IDXGIFactory *)factory, window, DXGI_MWA_NO_ALT_ENTER);
    release(factory);
    return result;
}

static bool create_programs(d3d11_painter *self)
{
    const char *const codes[] = {canvas_fill_frag_dxbc,    canvas_ground_frag_dxbc,
                                 canvas_excess_frag_dxbc,  canvas_blur_frag_dxbc,
                                 canvas_resolve_frag_dxbc, canvas_fog_frag_dxbc};
    const size_t sizes[] = {sizeof canvas_fill_frag_dxbc,    sizeof canvas_ground_frag_dxbc,
                            sizeof canvas_excess_frag_dxbc,  sizeof canvas_blur_frag_dxbc,
                            sizeof canvas_resolve_frag_dxbc, sizeof canvas_fog_frag_dxbc};
    for (int i = 0; i < TP_PROGRAM_COUNT; i++)
        if (FAILED(ID3D11Device_CreatePixelShader(self->device, codes[i], sizes[i] - 1, NULL,
                                                  &self->programs[i])))
            return false;
    return true;
}

// The context holds what is bound here and below, and renderers leave it as they find it.
static bool set_lasting_inputs(d3d11_painter *self)
{
    static const D3D11_INPUT_ELEMENT_DESC inputs[] = {
        {"TEXCOORD", 0, DXGI_FORMAT_R32G32B32A32_FLOAT,
         .AlignedByteOffset = offsetof(tp_vertex, clip)},
        {"TEXCOORD", 1, DXGI_FORMAT_R32G32B32A32_FLOAT,
         .AlignedByteOffset = offsetof(tp_vertex, value)},
    };
    const D3D11_BUFFER_DESC buffer = {.ByteWidth = TP_MAX_VERTICES * sizeof(tp_vertex),
                                      .Usage = D3D11_USAGE_DYNAMIC,
                                      .BindFlags = D3D11_BIND_VERTEX_BUFFER,
                                      .CPUAccessFlags = D3D11_CPU_ACCESS_WRITE};
    const D3D11_BUFFER_DESC block = {.ByteWidth = sizeof(float[TP_PAINT_NUMBERS]),
                                     .Usage = D3D11_USAGE_DYNAMIC,
                                     .BindFlags = D3D11_BIND_CONSTANT_BUFFER,
                                     .CPUAccessFlags = D3D11_CPU_ACCESS_WRITE};
    const size_t code_size = sizeof canvas_vert_dxbc - 1;
    const UINT stride = sizeof(tp_vertex);
    const UINT offset = 0;
    ID3D11InputLayout *layout = NULL;
    ID3D11VertexShader *shader = NULL;
    ID3D11Device_CreateBuffer(self->device, &buffer, NULL, &self->vertices);
    ID3D11Device_CreateBuffer(self->device, &block, NULL, &self->numbers);
    ID3D11Device_CreateInputLayout(self->device, inputs, 2, canvas_vert_dxbc, code_size, &layout);
    ID3D11Device_CreateVertexShader(self->device, canvas_vert_dxbc, code_size, NULL, &shader);
    bool made = self->vertices && self->numbers && layout && shader;
    ID3D11DeviceContext_IASetPrimitiveTopology(self->context,
                                               D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D11DeviceContext_IASetVertexBuffers(self->context, 0, 1, &self->vertices, &stride, &offset);
    ID3D11DeviceContext_PSSetConstantBuffers(self->context, 0, 1, &self->numbers);
    ID3D11DeviceContext_IASetInputLayout(self->context, layout);
    ID3D11DeviceContext_VSSetShader(self->context, shader, NULL, 0);
    release(layout);
    release(shader);
    return made;
}

static bool set_lasting_states(d3d11_painter *self)
{
    const D3D11_RASTERIZER_DESC both_faces = {D3D11_FILL_SOLID, D3D11_CULL_NONE,
                                              .DepthClipEnable = TRUE};
    const D3D11_DEPTH_STENCIL_DESC reversed = {TRUE, D3D11_DEPTH_WRITE_MASK_ALL,
                                               .DepthFunc = D3D11_COMPARISON_GREATER_EQUAL};
    const D3D11_SAMPLER_DESC smooth = {D3D11_FILTER_MIN_MAG_MIP_LINEAR, D3D11_TEXTURE_ADDRESS_CLAMP,
                                       D3D11_TEXTURE_ADDRESS_CLAMP, D3D11_TEXTURE_ADDRESS_CLAMP,
                                       .ComparisonFunc = D3D11_COMPARISON_NEVER};
    const D3D11_BLEND_DESC by_alpha = {
        .RenderTarget = {{TRUE, D3D11_BLEND_SRC_ALPHA, D3D11_BLEND_INV_SRC_ALPHA,
                          D3D11_BLEND_OP_ADD, D3D11_BLEND_ONE, D3D11_BLEND_INV_SRC_ALPHA,
                          D3D11_BLEND_OP_ADD, D3D11_COLOR_WRITE_ENABLE_ALL}}};
    ID3D11RasterizerState *rasterizer = NULL;
    ID3D11DepthStencilState *depth = NULL;
    ID3D11SamplerState *sampler = NULL;
    ID3D11Device_CreateRasterizerState(self->device, &both_faces, &rasterizer);
    ID3D11Device_CreateDepthStencilState(self->device, &reversed, &depth);
    ID3D11Device_CreateBlendState(self->device, &by_alpha, &self->by_alpha);
    ID3D11Device_CreateSamplerState(self->device, &smooth, &sampler);
    bool made = rasterizer && depth && self->by_alpha && sampler;
    ID3D11DeviceContext_RSSetState(self->context, rasterizer);
    ID3D11DeviceContext_OMSetDepthStencilState(self->context, depth, 0);
    for (UINT slot = 0; slot < TP_PAINT_INPUTS; slot++)
        ID3D11DeviceContext_PSSetSamplers(self->context, slot, 1, &sampler);
    release(rasterizer);
    release(depth);
    release(sampler);
    return made;
}

tp_painter *tp_painter_create_d3d11(GLFWwindow *window, tp_reason *reason)
{
    d3d11_painter *self = calloc(1, sizeof *self);
    if (!self)
    {
        tp_because(reason, "out of memory");
        return NULL;
    }
    self->base = (tp_painter){destroy,
                              create_renderer,
                              make,
                              target,
                              clear,
                              draw,
                              texture,
                              read_result,
                              present,
                              is_lost,
                              TEPHRA_CLIP_ZERO_TO_ONE,
                              .top_down = true};
    HRESULT result = create_device(self, window ? glfwGetWin32Window(window) : NULL);
    if (FAILED(result))
        tp_because(reason,
                   "cannot draw: there is no Direct3D 11 device (0x%08lX). Try --backend gl",
                   (unsigned long)result);
    else if (create_programs(self) && set_lasting_inputs(self) && set_lasting_states(self))
        return &self->base;
    else
        tp_because(reason, "cannot draw: the Direct3D 11 driver refused a shader or a state");
    destroy(&self->base);
    return NULL;
}
