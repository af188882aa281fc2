// The shaders and what they read, described once for every back end.
#ifndef TEPHRA_RENDER_LAYOUTS_H
#define TEPHRA_RENDER_LAYOUTS_H

#include "draw/target.h"

#include <tephra/mesh.h>

enum
{
    TP_MAX_INPUTS = 6,
};

typedef enum tp_input_format
{
    TP_INPUT_FLOAT2,
    TP_INPUT_FLOAT3,
    TP_INPUT_FLOAT4,
    TP_INPUT_HALF4,
    TP_INPUT_UNORM16X4,
    TP_INPUT_UINT16X4,
    TP_INPUT_UINT32,
} tp_input_format;

typedef struct tp_shader_input
{
    tp_input_format format;
    uint32_t offset;
} tp_shader_input;

/// On small sprites, branches that are never taken still cost a quarter of the time.
typedef enum tp_shading
{
    TP_SHADING_PLAIN, ///< For a surface that has no cut-out, scene depth or sRGB encoding.
    TP_SHADING_FULL,
    TP_SHADING_STYLED,   ///< Reads the Style block too.
    TP_SHADING_FLIPBOOK, ///< And a frame from the vertex shader.
    TP_SHADING_COUNT,
} tp_shading;

typedef struct tp_stream
{
    uint32_t stride, input_count;
    tp_shader_input inputs[TP_MAX_INPUTS];
} tp_stream;

/// A vertex's inputs start at location 0, and an instance's follow them.
typedef struct tp_layout
{
    const char *vertex_shader;
    const char *fragment_shaders[TP_SHADING_COUNT]; ///< All but the full one may be null.
    tp_stream vertex, instance;
} tp_layout;

/// By tephra_vertex_layout.
extern const tp_layout tp_layouts[TP_LAYOUT_COUNT];

typedef struct tp_part_vertex
{
    tephra_mesh_vertex vertex;
    uint32_t part;
} tp_part_vertex;

/// A triangle strip.
extern const float tp_quad_corners[4][2];

#endif
