#version 330 core
// A mesh for each tephra_mesh_particle.
#include "slots.glsl"
#include "camera.glsl"
#include "mesh.glsl"

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec3 position;
layout(location = 4) in vec4 rotation;
layout(location = 5) in vec3 size;
layout(location = 6) in vec4 color;

SLOT(location = 0) out vec2 uv;
SLOT(location = 1) out vec4 tint;
SLOT(location = 2) out vec3 normal;

void main()
{
    gl_Position = view_projection * vec4(position + turn(rotation, vertex_position * size), 1.0);
    uv = vertex_uv;
    tint = color;
    // A normal scales by the inverse of the size, which is this but for a factor.
    vec3 shape = size / max(max(size.x, size.y), max(size.z, 1e-20));
    vec3 scaled = vertex_normal * shape.yxx * shape.zzy;
    normal = turn(rotation, scaled / max(length(scaled), 1e-12));
}
