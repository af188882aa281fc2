#include "gpu_d3d11.h"

#include <string.h>

// A method has no user pointer.
d3d11_host d3d11;
static struct
{
    ID3D11Asynchronous *made[MAX_DELAY];
    int count, delay;
} fences;
static struct
{
    color_format format;
    void *color, *depth;
    ID3D11RenderTargetView *color_view;
    ID3D11DepthStencilView *depth_view;
    ID3D11ShaderResourceView *depth_texture;
} target;

static ID3D11Device1Vtbl device_table;
static ID3D11DeviceContext1Vtbl context_table;

void release_object(void *object)
{
    if (object)
        IUnknown_Release((IUnknown *)object);
}

static void open_device(void)
{
    assert_int_equal(D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0,
                                       D3D11_SDK_VERSION, &d3d11.device, NULL, &d3d11.context),
                     S_OK);
    d3d11.device_calls = d3d11.device->lpVtbl;
    d3d11.context_calls = d3d11.context->lpVtbl;
}

// No reference is left, so no renderer has leaked an object of the device.
static void close_device(void)
{
    d3d11.device->lpVtbl = (void *)d3d11.device_calls;
    d3d11.context->lpVtbl = (void *)d3d11.context_calls;
    release_object(d3d11.context);
    assert_int_equal(ID3D11Device_Release(d3d11.device), 0);
}

static void reset_overrides(void)
{
    d3d11.device->lpVtbl = d3d11.device_overrides =
        memcpy(&device_table, d3d11.device_calls, sizeof device_table);
    d3d11.context->lpVtbl = d3d11.context_overrides =
        memcpy(&context_table, d3d11.context_calls, sizeof context_table);
}

static void STDMETHODCALLTYPE make_fence(ID3D11DeviceContext *context, ID3D11Asynchronous *query)
{
    fences.made[fences.count++ % MAX_DELAY] = query;
    d3d11.context_calls->End(context, query);
}

static HRESULT STDMETHODCALLTYPE poll_fence(ID3D11DeviceContext *context, ID3D11Asynchronous *query,
                                            void *data, UINT size, UINT flags)
{
    for (int age = 1; age <= fences.delay && age <= fences.count; age++)
        if (fences.made[(fences.count - age) % MAX_DELAY] == query)
            return S_FALSE;
    while (d3d11.context_calls->GetData(context, query, data, size, flags) == S_FALSE)
        SwitchToThread();
    return S_OK;
}

static void delay_fences(int delay)
{
    fences.count = 0;
    fences.delay = delay;
    d3d11.context_overrides->End = make_fence;
    d3d11.context_overrides->GetData = poll_fence;
}

static tephra_renderer *create_renderer(tephra_world *world, bool encode_srgb)
{
    tephra_d3d11_desc desc = tephra_d3d11_desc_default();
    desc.device = d3d11.device;
    desc.context = d3d11.context;
    desc.encode_srgb = encode_srgb;
    return tephra_renderer_create_d3d11(world, &desc);
}

// With no binding it is for the CPU to read.
static void *create_image(DXGI_FORMAT format, UINT binding)
{
    D3D11_TEXTURE2D_DESC desc = {SIDE,
                                 SIDE,
                                 1,
                                 1,
                                 format,
                                 {1, 0},
                                 binding ? D3D11_USAGE_DEFAULT : D3D11_USAGE_STAGING,
                                 binding,
                                 binding ? 0 : D3D11_CPU_ACCESS_READ};
    ID3D11Texture2D *image = NULL;
    assert_int_equal(ID3D11Device_CreateTexture2D(d3d11.device, &desc, NULL, &image), S_OK);
    return image;
}

static const DXGI_FORMAT formats[] = {DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, DXGI_FORMAT_R8G8B8A8_UNORM,
                                      DXGI_FORMAT_R16G16B16A16_FLOAT,
                                      DXGI_FORMAT_R32G32B32A32_FLOAT};

static void bind_target(void)
{
    ID3D11DeviceContext_OMSetRenderTargets(d3d11.context, 1, &target.color_view,
                                           target.depth_texture ? NULL : target.depth_view);
}

static void set_color_format(color_format format)
{
    release_object(target.color);
    release_object(target.color_view);
    target.format = format;
    target.color = create_image(formats[format], D3D11_BIND_RENDER_TARGET);
    ID3D11Device_CreateRenderTargetView(d3d11.device, target.color, NULL, &target.color_view);
    bind_target();
}

static void set_viewport(int x, int width)
{
    D3D11_VIEWPORT viewport = {(float)x, 0, (float)width, SIDE, 0, 1};
    ID3D11DeviceContext_RSSetViewports(d3d11.context, 1, &viewport);
}

static void set_scissor(int x, int width)
{
    D3D11_RECT scissor = {x, 0, x + width, SIDE};
    D3D11_RASTERIZER_DESC desc = {D3D11_FILL_SOLID, D3D11_CULL_BACK, .ScissorEnable = width > 0};
    ID3D11RasterizerState *state = NULL;
    ID3D11Device_CreateRasterizerState(d3d11.device, &desc, &state);
    ID3D11DeviceContext_RSSetState(d3d11.context, state);
    ID3D11DeviceContext_RSSetScissorRects(d3d11.context, 1, &scissor);
    release_object(state);
}

static void set_clip_depth(tephra_clip_depth clip_depth)
{
    (void)clip_depth;
}

static uintptr_t detach_depth(void)
{
    D3D11_SHADER_RESOURCE_VIEW_DESC desc = {DXGI_FORMAT_R32_FLOAT, D3D11_SRV_DIMENSION_TEXTURE2D,
                                            .Texture2D.MipLevels = 1};
    ID3D11Device_CreateShaderResourceView(d3d11.device, target.depth, &desc, &target.depth_texture);
    bind_target();
    return (uintptr_t)target.depth_texture;
}

static void clear_target(tephra_color to, float to_depth)
{
    const float color[] = {to.r, to.g, to.b, to.a};
    ID3D11DeviceContext_ClearRenderTargetView(d3d11.context, target.color_view, color);
    ID3D11DeviceContext_ClearDepthStencilView(d3d11.context, target.depth_view, D3D11_CLEAR_DEPTH,
                                              to_depth, 0);
}

static void write_depth(const float *depths)
{
    float rows[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        memcpy(rows[SIDE - 1 - y], depths + y * SIDE, sizeof rows[y]);
    ID3D11DeviceContext_UpdateSubresource(d3d11.context, target.depth, 0, NULL, rows,
                                          sizeof rows[0], 0);
}

static void read_image(void *image, DXGI_FORMAT format, color_format kind, int channels, float *to)
{
    void *staging = create_image(format, 0);
    D3D11_MAPPED_SUBRESOURCE mapped;
    ID3D11DeviceContext_CopyResource(d3d11.context, staging, image);
    assert_int_equal(
        d3d11.context_calls->Map(d3d11.context, staging, 0, D3D11_MAP_READ, 0, &mapped), S_OK);
    for (UINT y = SIDE; y-- > 0;)
    {
        const void *row = (const char *)mapped.pData + y * mapped.RowPitch;
        for (int i = 0; i < SIDE * channels; i++)
            *to++ = kind == FLOATS        ? ((const float *)row)[i]
                    : kind == HALF_FLOATS ? tephra_half_to_float(((const uint16_t *)row)[i])
                                          : ((const uint8_t *)row)[i] / 255.0F;
    }
    ID3D11DeviceContext_Unmap(d3d11.context, staging, 0);
    release_object(staging);
}

static void read_depth(float *depths)
{
    read_image(target.depth, DXGI_FORMAT_R32_TYPELESS, FLOATS, 1, depths);
}

static void read_color(float *colors)
{
    read_image(target.color, formats[target.format], target.format, 4, colors);
}

static void create_target(void)
{
    reset_overrides();
    D3D11_DEPTH_STENCIL_VIEW_DESC desc = {DXGI_FORMAT_D32_FLOAT, D3D11_DSV_DIMENSION_TEXTURE2D};
    target.depth = create_image(DXGI_FORMAT_R32_TYPELESS,
                                D3D11_BIND_DEPTH_STENCIL | D3D11_BIND_SHADER_RESOURCE);
    ID3D11Device_CreateDepthStencilView(d3d11.device, target.depth, &desc, &target.depth_view);
    set_color_format(SRGB_BYTES);
    set_viewport(0, SIDE);
}

static void destroy_target(void)
{
    ID3D11DeviceContext_ClearState(d3d11.context);
    release_object(target.color);
    release_object(target.depth);
    release_object(target.color_view);
    release_object(target.depth_view);
    release_object(target.depth_texture);
    memset(&target, 0, sizeof target);
}

const gpu_calls d3d11_gpu = {
    "Direct3D 11", open_device,      close_device, create_target, destroy_target, create_renderer,
    delay_fences,  set_color_format, set_viewport, set_scissor,   set_clip_depth, detach_depth,
    clear_target,  write_depth,      read_depth,   read_color,
};
