#version 330 core
// One quad that faces the camera, for each tephra_sprite.
#include "slots.glsl"
#include "camera.glsl"
#include "blend.glsl"
#include "thin.glsl"

layout(location = 0) in vec2 corner; // -0.5 to 0.5, Y up
layout(location = 1) in vec4 position_and_rotation;
layout(location = 2) in vec2 size;
layout(location = 3) in vec4 color;

SLOT(location = 0) out vec2 uv;
SLOT(location = 1) out vec4 tint; // the same at each corner, but NVIDIA is slower with `flat`

void main()
{
    float sine = sin(position_and_rotation.w);
    float cosine = cos(position_and_rotation.w);
    vec3 right = (camera_right * cosine + camera_up * sine) * size.x;
    vec3 up = (camera_up * cosine - camera_right * sine) * size.y;
    tint = color;
    gl_Position = project_corner(position_and_rotation.xyz, right, up, corner, tint);
    uv = vec2(0.5 + corner.x, 0.5 - corner.y); // a texture's first row is its top
}
