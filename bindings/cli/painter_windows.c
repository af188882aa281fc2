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

// What depends on the size.
typedef struct targets
{
    ID3D11RenderTargetView *scene, *result;
    ID3D11ShaderResourceView *scene_texture;
    ID3D11DepthStencilView *depth;
} targets;

typedef struct d3d11_painter
{
    tp_painter base;
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    IDXGISwapChain *chain; ///< Null if there is no window.
    ID3D11PixelShader *programs[TP_PROGRAM_COUNT];
    ID3D11Buffer *vertices;
    UINT width, height;
    targets targets;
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
static void *create_image(const d3d11_painter *self, DXGI_FORMAT format, UINT binding)
{
    D3D11_TEXTURE2D_DESC desc = {
        .Width = self->width,
        .Height = self->height,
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
    if (!self->chain)
        return create_image(self, DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_RENDER_TARGET);
    void *image = NULL;
    if (SUCCEEDED(IDXGISwapChain_ResizeBuffers(self->chain, 0, self->width, self->height,
                                               DXGI_FORMAT_UNKNOWN, 0)))
        IDXGISwapChain_GetBuffer(self->chain, 0, &IID_ID3D11Texture2D, &image);
    return image;
}

// A swap chain can be resized only when nothing refers to its buffers.
static void drop_targets(d3d11_painter *self)
{
    ID3D11DeviceContext_OMSetRenderTargets(self->context, 0, NULL, NULL);
    release(self->targets.scene);
    release(self->targets.result);
    release(self->targets.scene_texture);
    release(self->targets.depth);
    self->targets = (targets){0};
}

static bool resize(tp_painter *painter, uint32_t width, uint32_t height)
{
    d3d11_painter *self = unwrap(painter);
    drop_targets(self);
    self->width = width;
    self->height = height;
    void *scene = create_image(self, DXGI_FORMAT_R16G16B16A16_FLOAT,
                               D3D11_BIND_RENDER_TARGET | D3D11_BIND_SHADER_RESOURCE);
    void *depth = create_image(self, DXGI_FORMAT_D32_FLOAT, D3D11_BIND_DEPTH_STENCIL);
    void *result = create_result(self);
    targets *made = &self->targets;
    if (scene && depth && result)
    {
        ID3D11Device_CreateRenderTargetView(self->device, scene, NULL, &made->scene);
        ID3D11Device_CreateRenderTargetView(self->device, result, NULL, &made->result);
        ID3D11Device_CreateShaderResourceView(self->device, scene, NULL, &made->scene_texture);
        ID3D11Device_CreateDepthStencilView(self->device, depth, NULL, &made->depth);
    }
    release(scene);
    release(depth);
    release(result);
    return made->scene && made->result && made->scene_texture && made->depth;
}

static tephra_renderer *create_renderer(tp_painter *painter, tephra_world *world)
{
    tephra_d3d11_desc desc = tephra_d3d11_desc_default();
    desc.device = unwrap(painter)->device;
    return tephra_renderer_create_d3d11(world, &desc);
}

static void to_scene(tp_painter *painter, tephra_color background)
{
    d3d11_painter *self = unwrap(painter);
    ID3D11ShaderResourceView *none = NULL;
    const float color[] = {background.r, background.g, background.b, 1};
    const D3D11_VIEWPORT viewport = {0, 0, (float)self->width, (float)self->height, 0, 1};
    ID3D11DeviceContext_PSSetShaderResources(self->context, 0, 1, &none);
    ID3D11DeviceContext_OMSetRenderTargets(self->context, 1, &self->targets.scene,
                                           self->targets.depth);
    ID3D11DeviceContext_RSSetViewports(self->context, 1, &viewport);
    ID3D11DeviceContext_ClearRenderTargetView(self->context, self->targets.scene, color);
    ID3D11DeviceContext_ClearDepthStencilView(self->context, self->targets.depth, D3D11_CLEAR_DEPTH,
                                              0, 0);
}

static void to_result(tp_painter *painter)
{
    d3d11_painter *self = unwrap(painter);
    ID3D11DeviceContext_OMSetRenderTargets(self->context, 1, &self->targets.result, NULL);
    ID3D11DeviceContext_PSSetShaderResources(self->context, 0, 1, &self->targets.scene_texture);
}

static void draw(tp_painter *painter, tp_program program, const tp_vertex *vertices, uint32_t count)
{
    d3d11_painter *self = unwrap(painter);
    ID3D11Resource *buffer = (ID3D11Resource *)self->vertices;
    D3D11_MAPPED_SUBRESOURCE mapped;
    if (FAILED(
            ID3D11DeviceContext_Map(self->context, buffer, 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped)))
        return; // is_lost() will say why
    memcpy(mapped.pData, vertices, count * sizeof *vertices);
    ID3D11DeviceContext_Unmap(self->context, buffer, 0);
    ID3D11DeviceContext_PSSetShader(self->context, self->programs[program], NULL, 0);
    ID3D11DeviceContext_Draw(self->context, count, 0);
}

static bool read_result(tp_painter *painter, uint8_t *pixels)
{
    d3d11_painter *self = unwrap(painter);
    ID3D11Resource *staging = create_image(self, DXGI_FORMAT_R8G8B8A8_UNORM, 0);
    if (!staging)
        return false;
    ID3D11Resource *result = NULL;
    ID3D11RenderTargetView_GetResource(self->targets.result, &result);
    ID3D11DeviceContext_CopyResource(self->context, staging, result);
    release(result);
    D3D11_MAPPED_SUBRESOURCE mapped;
    bool ready =
        SUCCEEDED(ID3D11DeviceContext_Map(self->context, staging, 0, D3D11_MAP_READ, 0, &mapped));
    for (size_t y = 0; ready && y < self->height; y++)
        for (size_t x = 0; x < self->width; x++, pixels += 3)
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
    if (self->context)
    {
        drop_targets(self);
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
    const char *const codes[] = {canvas_grid_frag_dxbc, canvas_resolve_frag_dxbc,
                                 canvas_fill_frag_dxbc};
    const size_t sizes[] = {sizeof canvas_grid_frag_dxbc, sizeof canvas_resolve_frag_dxbc,
                            sizeof canvas_fill_frag_dxbc};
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
    const size_t code_size = sizeof canvas_vert_dxbc - 1;
    const UINT stride = sizeof(tp_vertex);
    const UINT offset = 0;
    ID3D11InputLayout *layout = NULL;
    ID3D11VertexShader *shader = NULL;
    ID3D11Device_CreateBuffer(self->device, &buffer, NULL, &self->vertices);
    ID3D11Device_CreateInputLayout(self->device, inputs, 2, canvas_vert_dxbc, code_size, &layout);
    ID3D11Device_CreateVertexShader(self->device, canvas_vert_dxbc, code_size, NULL, &shader);
    bool made = self->vertices && layout && shader;
    ID3D11DeviceContext_IASetPrimitiveTopology(self->context,
                                               D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D11DeviceContext_IASetVertexBuffers(self->context, 0, 1, &self->vertices, &stride, &offset);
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
    const D3D11_DEPTH_STENCIL_DESC no_depth = {.DepthFunc = D3D11_COMPARISON_ALWAYS};
    const D3D11_BLEND_DESC by_alpha = {
        .RenderTarget = {{TRUE, D3D11_BLEND_SRC_ALPHA, D3D11_BLEND_INV_SRC_ALPHA,
                          D3D11_BLEND_OP_ADD, D3D11_BLEND_ONE, D3D11_BLEND_INV_SRC_ALPHA,
                          D3D11_BLEND_OP_ADD, D3D11_COLOR_WRITE_ENABLE_ALL}}};
    ID3D11RasterizerState *rasterizer = NULL;
    ID3D11DepthStencilState *depth = NULL;
    ID3D11BlendState *blend = NULL;
    ID3D11Device_CreateRasterizerState(self->device, &both_faces, &rasterizer);
    ID3D11Device_CreateDepthStencilState(self->device, &no_depth, &depth);
    ID3D11Device_CreateBlendState(self->device, &by_alpha, &blend);
    bool made = rasterizer && depth && blend;
    ID3D11DeviceContext_RSSetState(self->context, rasterizer);
    ID3D11DeviceContext_OMSetDepthStencilState(self->context, depth, 0);
    ID3D11DeviceContext_OMSetBlendState(self->context, blend, NULL, UINT32_MAX);
    release(rasterizer);
    release(depth);
    release(blend);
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
    self->base = (tp_painter){destroy, create_renderer, resize,  to_scene, to_result,
                              draw,    read_result,     present, is_lost};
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
