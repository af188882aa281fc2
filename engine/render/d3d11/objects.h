// The shaders, states and small buffers that the back end makes once for its device.
#ifndef TEPHRA_RENDER_D3D11_OBJECTS_H
#define TEPHRA_RENDER_D3D11_OBJECTS_H

#include "render/d3d11/api.h"

/// A rasterizer state's index is a sum of these.
enum
{
    TP_D3D11_SCISSORS = 1,
    TP_D3D11_CULLS = 2,
    TP_D3D11_MIRRORED = 4,
    TP_D3D11_RASTERIZERS = 8,
};

typedef struct tp_d3d11_objects
{
    ID3D11VertexShader *vertex_shaders[TP_LAYOUT_COUNT];
    ID3D11InputLayout *input_layouts[TP_LAYOUT_COUNT];
    ID3D11PixelShader *pixel_shaders[TP_LAYOUT_COUNT][TP_SHADING_COUNT];
    ID3D11Buffer *corners;
    ID3D11Buffer *blocks[TP_BLOCK_SLOTS];
    ID3D11Buffer *surfaces[TP_BLEND_COUNT]; ///< In turn, in the place of that block.
    ID3D11SamplerState *samplers[2];        ///< By whether the image repeats.
    ID3D11RasterizerState *rasterizers[TP_D3D11_RASTERIZERS];
    ID3D11BlendState *blends[2];           ///< By whether the sprites are opaque.
    ID3D11DepthStencilState *depths[2][2]; ///< By whether Z is reversed, then the same.
} tp_d3d11_objects;

/// `objects` starts zeroed, and needs releasing after a failure too.
bool tp_d3d11_objects_create(tp_d3d11_objects *objects, tp_context *context, ID3D11Device *device);
void tp_d3d11_objects_release(tp_d3d11_objects *objects);

/// A buffer that the CPU maps, or null.
ID3D11Buffer *tp_d3d11_dynamic_buffer(tp_context *context, ID3D11Device *device, size_t size,
                                      UINT binding);

/// A buffer that starts with `bytes`, or null.
ID3D11Buffer *tp_d3d11_filled_buffer(tp_context *context, ID3D11Device *device, const void *bytes,
                                     size_t size, D3D11_USAGE usage, UINT binding);

#endif
