#version 330 core
// A mesh for each tephra_mesh_instance, with each of its parts in that part's pose.

#ifdef VULKAN // as in sprite.vert
#extension GL_ARB_separate_shader_objects : require
#extension GL_ARB_shading_language_420pack : require
#define SLOT(slot) layout(slot)
#else
#define SLOT(slot)
#endif

// tp_camera_block in engine/render/backend.h
SLOT(binding = 0) layout(std140) uniform Camera
{
    mat4 view_projection;
};

// tp_mesh_block in engine/render/backend.h
SLOT(binding = 3) layout(std140) uniform Mesh
{
    vec4 base_color;
    vec4 to_sun;
    vec4 sun;
    vec4 sky;
    vec4 ground;
    vec4 opacities;
};

SLOT(binding = 2) uniform samplerBuffer poses; // tp_packed_pose in engine/render/poses.h

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in uint part;
layout(location = 4) in vec3 offset;
layout(location = 5) in uint first_pose;
layout(location = 6) in uint pose_step;

SLOT(location = 0) out vec2 uv;
SLOT(location = 1) out vec4 normal_and_opacity;

// Rotates, and scales by the square of the quaternion's length.
vec3 turn(vec4 q, vec3 v)
{
    return (q.w * q.w - dot(q.xyz, q.xyz)) * v + 2.0 * (dot(q.xyz, v) * q.xyz + q.w * cross(q.xyz, v));
}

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
    vec3 normal = turn(rotation, vertex_normal) / max(dot(rotation, rotation), 1e-20);
    normal_and_opacity = vec4(normal, place.w);
}
