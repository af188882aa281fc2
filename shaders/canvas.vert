#version 330 core
// The player's own shapes, which arrive in clip space. Each fragment shader says what the value is.
#include "slots.glsl"

layout(location = 0) in vec4 clip;
layout(location = 1) in vec4 vertex_value;

SLOT(location = 0) out vec4 value;

void main()
{
    gl_Position = clip;
    value = vertex_value;
}
