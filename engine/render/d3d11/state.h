// Every piece of Direct3D 11 state that the back end changes. It saves the host's into one of these
// and applies its own from another, so it cannot set anything that it fails to put back.
#ifndef TEPHRA_RENDER_D3D11_STATE_H
#define TEPHRA_RENDER_D3D11_STATE_H

#include "render/d3d11/api.h"

enum
{
    TP_D3D11_STREAMS = 2, ///< The vertices, and the instances.
};

typedef struct tp_d3d11_shader
{
    void *shader;
    UINT instance_count;
    ID3D11ClassInstance *instances[D3D11_SHADER_MAX_INTERFACES];
} tp_d3d11_shader;

/// From Direct3D 11.1, a binding may be a part of a buffer.
typedef struct tp_d3d11_blocks
{
    ID3D11Buffer *buffers[TP_BLOCK_SLOTS];
    bool has_ranges;
    UINT firsts[TP_BLOCK_SLOTS], counts[TP_BLOCK_SLOTS];
} tp_d3d11_blocks;

typedef struct tp_d3d11_state
{
    ID3D11InputLayout *input_layout;
    D3D11_PRIMITIVE_TOPOLOGY topology;
    ID3D11Buffer *streams[TP_D3D11_STREAMS];
    UINT strides[TP_D3D11_STREAMS], offsets[TP_D3D11_STREAMS];
    ID3D11Buffer *indices;
    DXGI_FORMAT index_format;
    UINT index_offset;

    tp_d3d11_shader vertex, hull, domain, geometry, pixel;
    tp_d3d11_blocks vertex_blocks, pixel_blocks;
    ID3D11ShaderResourceView *textures[TP_TEXTURE_SLOTS], *pose_table;
    ID3D11SamplerState *samplers[TP_TEXTURE_SLOTS];

    ID3D11RasterizerState *rasterizer;
    ID3D11BlendState *blend;
    float blend_factor[4];
    UINT sample_mask;
    ID3D11DepthStencilState *depth;
    UINT stencil_reference;
    ID3D11Predicate *predicate;
    BOOL predicate_value;
} tp_d3d11_state;

/// One immediate context, by its two interfaces. `newer` is null before Direct3D 11.1.
typedef struct tp_d3d11_context
{
    ID3D11DeviceContext *base;
    ID3D11DeviceContext1 *newer;
} tp_d3d11_context;

/// Takes a reference to each object, which tp_d3d11_state_release() gives up.
void tp_d3d11_state_save(tp_d3d11_context context, tp_d3d11_state *state);
void tp_d3d11_state_apply(tp_d3d11_context context, const tp_d3d11_state *state);
void tp_d3d11_state_release(tp_d3d11_state *state);

#endif
