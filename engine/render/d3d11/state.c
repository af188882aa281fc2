#include "render/d3d11/state.h"

// Each stage has methods of its own, which differ only in the shader's type.
#define SAVE_SHADER(context, stage, type, saved)                                                   \
    do                                                                                             \
    {                                                                                              \
        type *found = NULL;                                                                        \
        (saved).instance_count = D3D11_SHADER_MAX_INTERFACES;                                      \
        ID3D11DeviceContext_##stage##GetShader(context, &found, (saved).instances,                 \
                                               &(saved).instance_count);                           \
        (saved).shader = found;                                                                    \
        (saved).instance_count = found ? (saved).instance_count : 0;                               \
    } while (0)

#define APPLY_SHADER(context, stage, saved)                                                        \
    ID3D11DeviceContext_##stage##SetShader(context, (saved).shader,                                \
                                           (saved).instance_count ? (saved).instances : NULL,      \
                                           (saved).instance_count)

static void save_blocks(tp_d3d11_context context, tp_d3d11_blocks *vertex, tp_d3d11_blocks *pixel)
{
    vertex->has_ranges = pixel->has_ranges = context.newer != NULL;
    if (context.newer)
    {
        ID3D11DeviceContext1_VSGetConstantBuffers1(context.newer, 0, TP_BLOCK_SLOTS,
                                                   vertex->buffers, vertex->firsts, vertex->counts);
        ID3D11DeviceContext1_PSGetConstantBuffers1(context.newer, 0, TP_BLOCK_SLOTS, pixel->buffers,
                                                   pixel->firsts, pixel->counts);
        return;
    }
    ID3D11DeviceContext_VSGetConstantBuffers(context.base, 0, TP_BLOCK_SLOTS, vertex->buffers);
    ID3D11DeviceContext_PSGetConstantBuffers(context.base, 0, TP_BLOCK_SLOTS, pixel->buffers);
}

void tp_d3d11_state_save(tp_d3d11_context context, tp_d3d11_state *state)
{
    ID3D11DeviceContext *base = context.base;
    ID3D11DeviceContext_IAGetInputLayout(base, &state->input_layout);
    ID3D11DeviceContext_IAGetPrimitiveTopology(base, &state->topology);
    ID3D11DeviceContext_IAGetVertexBuffers(base, 0, TP_D3D11_STREAMS, state->streams,
                                           state->strides, state->offsets);
    ID3D11DeviceContext_IAGetIndexBuffer(base, &state->indices, &state->index_format,
                                         &state->index_offset);
    SAVE_SHADER(base, VS, ID3D11VertexShader, state->vertex);
    SAVE_SHADER(base, HS, ID3D11HullShader, state->hull);
    SAVE_SHADER(base, DS, ID3D11DomainShader, state->domain);
    SAVE_SHADER(base, GS, ID3D11GeometryShader, state->geometry);
    SAVE_SHADER(base, PS, ID3D11PixelShader, state->pixel);
    save_blocks(context, &state->vertex_blocks, &state->pixel_blocks);
    ID3D11DeviceContext_VSGetShaderResources(base, TP_POSE_TABLE, 1, &state->pose_table);
    ID3D11DeviceContext_PSGetShaderResources(base, 0, TP_TEXTURE_SLOTS, state->textures);
    ID3D11DeviceContext_PSGetSamplers(base, 0, TP_TEXTURE_SLOTS, state->samplers);
    ID3D11DeviceContext_RSGetState(base, &state->rasterizer);
    ID3D11DeviceContext_OMGetBlendState(base, &state->blend, state->blend_factor,
                                        &state->sample_mask);
    ID3D11DeviceContext_OMGetDepthStencilState(base, &state->depth, &state->stencil_reference);
    ID3D11DeviceContext_GetPredication(base, &state->predicate, &state->predicate_value);
}

// A whole buffer is reported as a range too, but not every driver takes ranges.
static bool is_part(const tp_d3d11_blocks *blocks, UINT slot)
{
    return blocks->has_ranges && blocks->buffers[slot] &&
           (blocks->firsts[slot] > 0 ||
            blocks->counts[slot] < D3D11_REQ_CONSTANT_BUFFER_ELEMENT_COUNT);
}

static void apply_blocks(tp_d3d11_context context, const tp_d3d11_blocks *vertex,
                         const tp_d3d11_blocks *pixel)
{
    for (UINT slot = 0; slot < TP_BLOCK_SLOTS; slot++)
    {
        if (is_part(vertex, slot))
            ID3D11DeviceContext1_VSSetConstantBuffers1(
                context.newer, slot, 1, &vertex->buffers[slot], &vertex->firsts[slot],
                &vertex->counts[slot]);
        else
            ID3D11DeviceContext_VSSetConstantBuffers(context.base, slot, 1, &vertex->buffers[slot]);
        if (is_part(pixel, slot))
            ID3D11DeviceContext1_PSSetConstantBuffers1(context.newer, slot, 1,
                                                       &pixel->buffers[slot], &pixel->firsts[slot],
                                                       &pixel->counts[slot]);
        else
            ID3D11DeviceContext_PSSetConstantBuffers(context.base, slot, 1, &pixel->buffers[slot]);
    }
}

void tp_d3d11_state_apply(tp_d3d11_context context, const tp_d3d11_state *state)
{
    ID3D11DeviceContext *base = context.base;
    ID3D11DeviceContext_IASetInputLayout(base, state->input_layout);
    ID3D11DeviceContext_IASetPrimitiveTopology(base, state->topology);
    ID3D11DeviceContext_IASetVertexBuffers(base, 0, TP_D3D11_STREAMS, state->streams,
                                           state->strides, state->offsets);
    ID3D11DeviceContext_IASetIndexBuffer(base, state->indices, state->index_format,
                                         state->index_offset);
    APPLY_SHADER(base, VS, state->vertex);
    APPLY_SHADER(base, HS, state->hull);
    APPLY_SHADER(base, DS, state->domain);
    APPLY_SHADER(base, GS, state->geometry);
    APPLY_SHADER(base, PS, state->pixel);
    apply_blocks(context, &state->vertex_blocks, &state->pixel_blocks);
    ID3D11DeviceContext_VSSetShaderResources(base, TP_POSE_TABLE, 1, &state->pose_table);
    ID3D11DeviceContext_PSSetShaderResources(base, 0, TP_TEXTURE_SLOTS, state->textures);
    ID3D11DeviceContext_PSSetSamplers(base, 0, TP_TEXTURE_SLOTS, state->samplers);
    ID3D11DeviceContext_RSSetState(base, state->rasterizer);
    ID3D11DeviceContext_OMSetBlendState(base, state->blend, state->blend_factor,
                                        state->sample_mask);
    ID3D11DeviceContext_OMSetDepthStencilState(base, state->depth, state->stencil_reference);
    ID3D11DeviceContext_SetPredication(base, state->predicate, state->predicate_value);
}

void tp_d3d11_state_release(tp_d3d11_state *state)
{
    const tp_d3d11_shader *stages[] = {&state->vertex, &state->hull, &state->domain,
                                       &state->geometry, &state->pixel};
    for (size_t stage = 0; stage < TP_COUNT_OF(stages); stage++)
    {
        tp_d3d11_release(stages[stage]->shader);
        for (UINT i = 0; i < stages[stage]->instance_count; i++)
            tp_d3d11_release(stages[stage]->instances[i]);
    }
    for (int slot = 0; slot < TP_D3D11_STREAMS; slot++)
        tp_d3d11_release(state->streams[slot]);
    for (int slot = 0; slot < TP_BLOCK_SLOTS; slot++)
    {
        tp_d3d11_release(state->vertex_blocks.buffers[slot]);
        tp_d3d11_release(state->pixel_blocks.buffers[slot]);
    }
    for (int slot = 0; slot < TP_TEXTURE_SLOTS; slot++)
    {
        tp_d3d11_release(state->textures[slot]);
        tp_d3d11_release(state->samplers[slot]);
    }
    tp_d3d11_release(state->indices);
    tp_d3d11_release(state->pose_table);
    tp_d3d11_release(state->input_layout);
    tp_d3d11_release(state->rasterizer);
    tp_d3d11_release(state->blend);
    tp_d3d11_release(state->depth);
    tp_d3d11_release(state->predicate);
}
