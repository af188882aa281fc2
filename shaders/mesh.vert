#version 330 core
// A mesh for each tephra_mesh_instance, with each of its parts in that part's pose.
#include "slots.glsl"
#include "camera.glsl"
#include "mesh.glsl"

SLOT(binding = 2) uniform samplerBuffer poses; // tp_packed_pose in engine/render/poses.h

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in uint part;
layout(location = 4) in vec3 offset;
layout(location = 5) in uint first_pose;
layout(location = 6) in uint pose_step;

SLOT(location = 0) out vec2 uv;
SLOT(location = 1) out vec4 tint;
SLOT(location = 2) out vec3 normal;

void main()
{
    int texel = 2 * int(first_pose + part * pose_step);
    vec4 place = texelFetch(poses, texel);
    vec4 rotation = texelFetch(poses, texel + 1);

    // A part that is not this draw's shrinks to a point, which covers nothing.
    float shown = step(opacities.x, place.w) * step(place.w, opacities.y);
    vec3 position = offset + place.xyz + turn(rotation, vertex_position) * shown;
    gl_Position = view_projection * vec4(position, 1.0);
    uv = vertex_uv;
    normal = turn(rotation, vertex_normal) / max(dot(rotation, rotation), 1e-20);
    tint = vec4(1.0, 1.0, 1.0, place.w);
}
