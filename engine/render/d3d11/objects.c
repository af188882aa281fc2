#include "render/d3d11/objects.h"

#include "base/embedded.h"

#include <stdio.h>

extern const tp_embedded_file tp_dxbc[];

ID3D11Buffer *tp_d3d11_filled_buffer(tp_context *context, ID3D11Device *device, const void *bytes,
                                     size_t size, D3D11_USAGE usage, UINT binding)
{
    D3D11_BUFFER_DESC desc = {
        .ByteWidth = (UINT)size,
        .Usage = usage,
        .BindFlags = binding,
        .CPUAccessFlags = usage == D3D11_USAGE_DYNAMIC ? D3D11_CPU_ACCESS_WRITE : 0,
    };
    D3D11_SUBRESOURCE_DATA data = {.pSysMem = bytes};
    ID3D11Buffer *buffer = NULL;
    if (desc.ByteWidth == size &&
        SUCCEEDED(ID3D11Device_CreateBuffer(device, &desc, bytes ? &data : NULL, &buffer)))
        return buffer;
    tp_fail(context, TEPHRA_ERROR_SYSTEM, "the driver refused a buffer of %zu bytes", size);
    return NULL;
}

ID3D11Buffer *tp_d3d11_dynamic_buffer(tp_context *context, ID3D11Device *device, size_t size,
                                      UINT binding)
{
    return tp_d3d11_filled_buffer(context, device, NULL, size, D3D11_USAGE_DYNAMIC, binding);
}

static bool create_block(tp_context *context, ID3D11Device *device, size_t size,
                         ID3D11Buffer **made)
{
    *made = tp_d3d11_dynamic_buffer(context, device, size, D3D11_BIND_CONSTANT_BUFFER);
    return *made != NULL;
}

static bool create_buffers(tp_d3d11_objects *objects, tp_context *context, ID3D11Device *device)
{
    for (int blend = 0; blend < TP_BLEND_COUNT; blend++)
        if (!create_block(context, device, sizeof(tp_surface_block), &objects->surfaces[blend]))
            return false;
    for (int slot = 0; slot < TP_BLOCK_SLOTS; slot++)
        if (!create_block(context, device, tp_blocks[slot].size, &objects->blocks[slot]))
            return false;
    objects->corners =
        tp_d3d11_filled_buffer(context, device, tp_quad_corners, sizeof tp_quad_corners,
                               D3D11_USAGE_IMMUTABLE, D3D11_BIND_VERTEX_BUFFER);
    return objects->corners != NULL;
}

// SPIRV-Cross names each input TEXCOORD, with its location for an index.
static HRESULT create_input_layout(ID3D11Device *device, const tp_layout *layout,
                                   const tp_embedded_file *code, ID3D11InputLayout **made)
{
    static const DXGI_FORMAT formats[] = {
        [TP_INPUT_FLOAT2] = DXGI_FORMAT_R32G32_FLOAT,
        [TP_INPUT_FLOAT3] = DXGI_FORMAT_R32G32B32_FLOAT,
        [TP_INPUT_FLOAT4] = DXGI_FORMAT_R32G32B32A32_FLOAT,
        [TP_INPUT_HALF4] = DXGI_FORMAT_R16G16B16A16_FLOAT,
        [TP_INPUT_UNORM16X4] = DXGI_FORMAT_R16G16B16A16_UNORM,
        [TP_INPUT_UINT16X4] = DXGI_FORMAT_R16G16B16A16_UINT,
        [TP_INPUT_UINT32] = DXGI_FORMAT_R32_UINT,
    };
    const tp_stream *streams[] = {&layout->vertex, &layout->instance};
    D3D11_INPUT_ELEMENT_DESC elements[2 * TP_MAX_INPUTS];
    UINT count = 0;
    for (UINT slot = 0; slot < 2; slot++)
        for (UINT i = 0; i < streams[slot]->input_count; i++, count++)
            elements[count] = (D3D11_INPUT_ELEMENT_DESC){
                .SemanticName = "TEXCOORD",
                .SemanticIndex = count,
                .Format = formats[streams[slot]->inputs[i].format],
                .InputSlot = slot,
                .AlignedByteOffset = streams[slot]->inputs[i].offset,
                .InputSlotClass =
                    slot ? D3D11_INPUT_PER_INSTANCE_DATA : D3D11_INPUT_PER_VERTEX_DATA,
                .InstanceDataStepRate = slot,
            };
    return ID3D11Device_CreateInputLayout(device, elements, count, code->text, code->size, made);
}

static const tp_embedded_file *bytecode_of(const char *shader)
{
    char file[64];
    (void)snprintf(file, sizeof file, "%s.dxbc", shader);
    return tp_embedded_find(tp_dxbc, file);
}

static HRESULT create_shaders(tp_d3d11_objects *objects, ID3D11Device *device)
{
    HRESULT result = S_OK;
    for (int i = 0; i < TP_LAYOUT_COUNT; i++)
        for (int shading = 0; shading < TP_SHADING_COUNT && SUCCEEDED(result); shading++)
        {
            const char *shader = tp_layouts[i].fragment_shaders[shading];
            const tp_embedded_file *code = shader ? bytecode_of(shader) : NULL;
            if (code)
                result = ID3D11Device_CreatePixelShader(device, code->text, code->size, NULL,
                                                        &objects->pixel_shaders[i][shading]);
        }
    for (int i = 0; i < TP_LAYOUT_COUNT && SUCCEEDED(result); i++)
    {
        const tp_embedded_file *code = bytecode_of(tp_layouts[i].vertex_shader);
        result = ID3D11Device_CreateVertexShader(device, code->text, code->size, NULL,
                                                 &objects->vertex_shaders[i]);
        if (SUCCEEDED(result))
            result = create_input_layout(device, &tp_layouts[i], code, &objects->input_layouts[i]);
    }
    return result;
}

static HRESULT create_sampler(ID3D11Device *device, BOOL repeats, ID3D11SamplerState **made)
{
    D3D11_TEXTURE_ADDRESS_MODE mode =
        repeats ? D3D11_TEXTURE_ADDRESS_WRAP : D3D11_TEXTURE_ADDRESS_CLAMP;
    D3D11_SAMPLER_DESC desc = {
        .Filter = D3D11_FILTER_MIN_MAG_MIP_LINEAR,
        .AddressU = mode,
        .AddressV = mode,
        .AddressW = mode,
        .MaxAnisotropy = 1,
        .ComparisonFunc = D3D11_COMPARISON_NEVER,
        .MaxLOD = D3D11_FLOAT32_MAX,
    };
    return ID3D11Device_CreateSamplerState(device, &desc, made);
}

static HRESULT create_rasterizer(ID3D11Device *device, int flags, ID3D11RasterizerState **made)
{
    D3D11_RASTERIZER_DESC desc = {.FillMode = D3D11_FILL_SOLID,
                                  .CullMode =
                                      flags & TP_D3D11_CULLS ? D3D11_CULL_BACK : D3D11_CULL_NONE,
                                  .FrontCounterClockwise = !(flags & TP_D3D11_MIRRORED),
                                  .DepthClipEnable = TRUE,
                                  .ScissorEnable = (flags & TP_D3D11_SCISSORS) != 0};
    return ID3D11Device_CreateRasterizerState(device, &desc, made);
}

// The host's further targets get no colour from the shader, so they are masked.
static HRESULT create_blend(ID3D11Device *device, BOOL opaque, ID3D11BlendState **made)
{
    D3D11_BLEND_DESC desc = {.IndependentBlendEnable = TRUE};
    for (int target = 0; target < D3D11_SIMULTANEOUS_RENDER_TARGET_COUNT; target++)
        desc.RenderTarget[target] = (D3D11_RENDER_TARGET_BLEND_DESC){
            .SrcBlend = D3D11_BLEND_ONE,
            .DestBlend = D3D11_BLEND_INV_SRC_ALPHA,
            .BlendOp = D3D11_BLEND_OP_ADD,
            .SrcBlendAlpha = D3D11_BLEND_ONE,
            .DestBlendAlpha = D3D11_BLEND_INV_SRC_ALPHA,
            .BlendOpAlpha = D3D11_BLEND_OP_ADD,
        };
    desc.RenderTarget[0].BlendEnable = !opaque;
    desc.RenderTarget[0].RenderTargetWriteMask = D3D11_COLOR_WRITE_ENABLE_ALL;
    return ID3D11Device_CreateBlendState(device, &desc, made);
}

static HRESULT create_depth(ID3D11Device *device, BOOL reversed, BOOL opaque,
                            ID3D11DepthStencilState **made)
{
    const D3D11_DEPTH_STENCILOP_DESC keep = {D3D11_STENCIL_OP_KEEP, D3D11_STENCIL_OP_KEEP,
                                             D3D11_STENCIL_OP_KEEP, D3D11_COMPARISON_ALWAYS};
    D3D11_DEPTH_STENCIL_DESC desc = {
        .DepthEnable = TRUE,
        .DepthWriteMask = opaque ? D3D11_DEPTH_WRITE_MASK_ALL : D3D11_DEPTH_WRITE_MASK_ZERO,
        .DepthFunc = reversed ? D3D11_COMPARISON_GREATER_EQUAL : D3D11_COMPARISON_LESS_EQUAL,
        .FrontFace = keep,
        .BackFace = keep,
    };
    return ID3D11Device_CreateDepthStencilState(device, &desc, made);
}

static HRESULT create_states(tp_d3d11_objects *objects, ID3D11Device *device)
{
    HRESULT result = S_OK;
    for (int i = 0; i < 2 && SUCCEEDED(result); i++)
        result = create_sampler(device, i, &objects->samplers[i]);
    for (int i = 0; i < TP_D3D11_RASTERIZERS && SUCCEEDED(result); i++)
        result = create_rasterizer(device, i, &objects->rasterizers[i]);
    for (int i = 0; i < 2 && SUCCEEDED(result); i++)
        result = create_blend(device, i, &objects->blends[i]);
    for (int i = 0; i < 4 && SUCCEEDED(result); i++)
        result = create_depth(device, i / 2, i % 2, &objects->depths[i / 2][i % 2]);
    return result;
}

bool tp_d3d11_objects_create(tp_d3d11_objects *objects, tp_context *context, ID3D11Device *device)
{
    return create_buffers(objects, context, device) &&
           tp_d3d11_check(context, create_shaders(objects, device), "a shader") &&
           tp_d3d11_check(context, create_states(objects, device), "a state object");
}

void tp_d3d11_objects_release(tp_d3d11_objects *objects)
{
    for (int layout = 0; layout < TP_LAYOUT_COUNT; layout++)
    {
        tp_d3d11_release(objects->vertex_shaders[layout]);
        tp_d3d11_release(objects->input_layouts[layout]);
        for (int shading = 0; shading < TP_SHADING_COUNT; shading++)
            tp_d3d11_release(objects->pixel_shaders[layout][shading]);
    }
    for (int blend = 0; blend < TP_BLEND_COUNT; blend++)
        tp_d3d11_release(objects->surfaces[blend]);
    for (int slot = 0; slot < TP_BLOCK_SLOTS; slot++)
        tp_d3d11_release(objects->blocks[slot]);
    for (int i = 0; i < 2; i++)
    {
        tp_d3d11_release(objects->samplers[i]);
        tp_d3d11_release(objects->blends[i]);
        tp_d3d11_release(objects->depths[i][0]);
        tp_d3d11_release(objects->depths[i][1]);
    }
    for (int i = 0; i < TP_D3D11_RASTERIZERS; i++)
        tp_d3d11_release(objects->rasterizers[i]);
    tp_d3d11_release(objects->corners);
}
