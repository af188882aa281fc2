#include "render/backend.h"

#include <tephra/figure.h>

#define QUAD_CORNERS                                                                               \
    {                                                                                              \
        sizeof tp_quad_corners[0], 1,                                                              \
        {                                                                                          \
            {                                                                                      \
                TP_INPUT_FLOAT2, 0                                                                 \
            }                                                                                      \
        }                                                                                          \
    }
#define RING_PARTICLES                                                                             \
    {                                                                                              \
        sizeof(tephra_ring_particle), 5,                                                           \
        {                                                                                          \
            {TP_INPUT_FLOAT3, offsetof(tephra_ring_particle, position)},                           \
                {TP_INPUT_UINT32, offsetof(tephra_ring_particle, birth)},                          \
                {TP_INPUT_FLOAT3, offsetof(tephra_ring_particle, velocity)},                       \
                {TP_INPUT_UNORM16X4, offsetof(tephra_ring_particle, random)},                      \
                {TP_INPUT_UINT16X4, offsetof(tephra_ring_particle, cell)},                         \
        }                                                                                          \
    }

const tp_block_info tp_blocks[TP_BLOCK_SLOTS] = {
    [TP_CAMERA_BLOCK] = {"Camera", sizeof(tp_camera_block)},
    [TP_SURFACE_BLOCK] = {"Surface", sizeof(tp_surface_block)},
    [TP_RING_BLOCK] = {"Ring", sizeof(tp_ring_block)},
    [TP_MESH_BLOCK] = {"Mesh", sizeof(tp_mesh_block)},
    [TP_STYLE_BLOCK] = {"Style", sizeof(tp_style_block)},
};

const tp_layout tp_layouts[TP_LAYOUT_COUNT] = {
    [TEPHRA_LAYOUT_SPRITE] =
        {
            .vertex_shader = "sprite.vert",
            .fragment_shaders = {"plain.frag", "sprite.frag", "styled.frag"},
            .vertex = QUAD_CORNERS,
            .instance = {sizeof(tephra_sprite),
                         3,
                         {{TP_INPUT_FLOAT4, offsetof(tephra_sprite, position)}, // and the rotation
                          {TP_INPUT_FLOAT2, offsetof(tephra_sprite, size)},
                          {TP_INPUT_HALF4, offsetof(tephra_sprite, color)}}},
        },
    [TEPHRA_LAYOUT_RING_PARTICLE] =
        {
            .vertex_shader = "ring.vert",
            .fragment_shaders = {"plain.frag", "sprite.frag", "styled.frag"},
            .vertex = QUAD_CORNERS,
            .instance = RING_PARTICLES,
        },
    [TEPHRA_LAYOUT_QUAD] =
        {
            .vertex_shader = "quad.vert",
            .fragment_shaders = {"plain.frag", "sprite.frag", "styled.frag", "flipbook.frag"},
            .vertex = QUAD_CORNERS,
            .instance = {sizeof(tephra_quad),
                         4,
                         {{TP_INPUT_FLOAT4, offsetof(tephra_quad, position)}, // and the frame
                          {TP_INPUT_FLOAT3, offsetof(tephra_quad, right)},
                          {TP_INPUT_FLOAT3, offsetof(tephra_quad, up)},
                          {TP_INPUT_HALF4, offsetof(tephra_quad, color)}}},
        },
    [TEPHRA_LAYOUT_RING_QUAD] =
        {
            .vertex_shader = "ring_quad.vert",
            .fragment_shaders = {"plain.frag", "sprite.frag", "styled.frag", "flipbook.frag"},
            .vertex = QUAD_CORNERS,
            .instance = RING_PARTICLES,
        },
    [TEPHRA_LAYOUT_MESH_INSTANCE] =
        {
            .vertex_shader = "mesh.vert",
            .fragment_shaders = {[TP_SHADING_FULL] = "mesh.frag"},
            .vertex = {sizeof(tp_part_vertex),
                       4,
                       {{TP_INPUT_FLOAT3, offsetof(tp_part_vertex, vertex.position)},
                        {TP_INPUT_FLOAT3, offsetof(tp_part_vertex, vertex.normal)},
                        {TP_INPUT_FLOAT2, offsetof(tp_part_vertex, vertex.uv)},
                        {TP_INPUT_UINT32, offsetof(tp_part_vertex, part)}}},
            .instance = {sizeof(tephra_mesh_instance),
                         3,
                         {{TP_INPUT_FLOAT3, offsetof(tephra_mesh_instance, offset)},
                          {TP_INPUT_UINT32, offsetof(tephra_mesh_instance, first_pose)},
                          {TP_INPUT_UINT32, offsetof(tephra_mesh_instance, pose_step)}}},
        },
    [TEPHRA_LAYOUT_STRIP_SEGMENT] =
        {
            .vertex_shader = "strip.vert",
            .fragment_shaders = {"plain.frag", "sprite.frag", "styled.frag"},
            .vertex = QUAD_CORNERS,
            .instance = {sizeof(tephra_strip_segment),
                         6,
                         {{TP_INPUT_FLOAT4, offsetof(tephra_strip_segment, tail.position)}, // and u
                          {TP_INPUT_FLOAT3, offsetof(tephra_strip_segment, tail.side)},
                          {TP_INPUT_HALF4, offsetof(tephra_strip_segment, tail.color)},
                          {TP_INPUT_FLOAT4, offsetof(tephra_strip_segment, head.position)},
                          {TP_INPUT_FLOAT3, offsetof(tephra_strip_segment, head.side)},
                          {TP_INPUT_HALF4, offsetof(tephra_strip_segment, head.color)}}},
        },
    [TEPHRA_LAYOUT_MESH_PARTICLE] =
        {
            .vertex_shader = "mesh_particle.vert",
            .fragment_shaders = {NULL, "mesh.frag", "mesh_styled.frag"},
            .vertex = {sizeof(tp_part_vertex),
                       3,
                       {{TP_INPUT_FLOAT3, offsetof(tp_part_vertex, vertex.position)},
                        {TP_INPUT_FLOAT3, offsetof(tp_part_vertex, vertex.normal)},
                        {TP_INPUT_FLOAT2, offsetof(tp_part_vertex, vertex.uv)}}},
            .instance = {sizeof(tephra_mesh_particle),
                         4,
                         {{TP_INPUT_FLOAT3, offsetof(tephra_mesh_particle, position)},
                          {TP_INPUT_FLOAT4, offsetof(tephra_mesh_particle, rotation)},
                          {TP_INPUT_FLOAT3, offsetof(tephra_mesh_particle, size)},
                          {TP_INPUT_HALF4, offsetof(tephra_mesh_particle, color)}}},
        },
};

const float tp_quad_corners[4][2] = {{-0.5F, -0.5F}, {0.5F, -0.5F}, {-0.5F, 0.5F}, {0.5F, 0.5F}};
