#version 330 core
// One quad that faces the camera, for each tephra_sprite.
#include "slots.glsl"
#include "camera.glsl"

layout(location = 0) in vec2 corner; // -0.5 to 0.5, Y up
layout(location = 1) in vec4 position_and_rotation;
layout(location = 2) in vec2 size;
layout(location = 3) in vec4 color;

SLOT(location = 0) out vec2 uv;
SLOT(location = 1) out vec4 tint; // the same at each corner, but NVIDIA is slower with `flat`

void main()
{
    vec2 offset = corner * size;
    float sine = sin(position_and_rotation.w);
    float cosine = cos(position_and_rotation.w);
    vec3 position = position_and_rotation.xyz
                  + camera_right.xyz * (offset.x * cosine - offset.y * sine)
                  + camera_up.xyz * (offset.x * sine + offset.y * cosine);
    gl_Position = view_projection * vec4(position, 1.0);
    uv = vec2(0.5 + corner.x, 0.5 - corner.y); // a texture's first row is its top
    tint = color;
}
