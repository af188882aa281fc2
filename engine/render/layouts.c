#include "render/layouts.h"

#include <tephra/ring.h>

const tp_layout tp_layouts[TP_LAYOUT_COUNT] = {
    [TEPHRA_LAYOUT_SPRITE] =
        {
            .vertex_shader = "sprite.vert",
            .stride = sizeof(tephra_sprite),
            .input_count = 3,
            .inputs = {{TP_INPUT_FLOAT4, offsetof(tephra_sprite, position)}, // and the rotation
                       {TP_INPUT_FLOAT2, offsetof(tephra_sprite, size)},
                       {TP_INPUT_HALF4, offsetof(tephra_sprite, color)}},
        },
    [TEPHRA_LAYOUT_RING_PARTICLE] =
        {
            .vertex_shader = "ring.vert",
            .stride = sizeof(tephra_ring_particle),
            .input_count = 5,
            .inputs = {{TP_INPUT_FLOAT3, offsetof(tephra_ring_particle, position)},
                       {TP_INPUT_UINT32, offsetof(tephra_ring_particle, birth)},
                       {TP_INPUT_FLOAT3, offsetof(tephra_ring_particle, velocity)},
                       {TP_INPUT_UNORM16X4, offsetof(tephra_ring_particle, random)},
                       {TP_INPUT_UINT16X4, offsetof(tephra_ring_particle, cell)}},
        },
};

const char *const tp_fragment_shaders[TP_SHADING_COUNT] = {"plain.frag", "sprite.frag"};

const float tp_quad_corners[4][2] = {{-0.5F, -0.5F}, {0.5F, -0.5F}, {-0.5F, 0.5F}, {0.5F, 0.5F}};
