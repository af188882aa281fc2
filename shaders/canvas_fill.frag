#version 330 core
// A plain colour, for the player's overlay.
#include "slots.glsl"

SLOT(location = 0) in vec4 value;

layout(location = 0) out vec4 result;

void main()
{
    result = value;
}
