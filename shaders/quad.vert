#version 330 core
// One tephra_quad for each instance.
#include "slots.glsl"
#include "camera.glsl"
#include "blend.glsl"
#include "thin.glsl"

layout(location = 0) in vec2 corner; // -0.5 to 0.5, Y up
layout(location = 1) in vec4 position_and_frame;
layout(location = 2) in vec3 right;
layout(location = 3) in vec3 up;
layout(location = 4) in vec4 color;

SLOT(location = 0) out vec2 uv;
SLOT(location = 1) out vec4 tint;
SLOT(location = 2) flat out float frame;

void main()
{
    tint = color;
    gl_Position = project_corner(position_and_frame.xyz, right, up, corner, tint);
    uv = vec2(0.5 + corner.x, 0.5 - corner.y);
    frame = position_and_frame.w;
}
