#version 330 core
// Halves or doubles an image, smoothly.
#include "slots.glsl"

// Set in bindings/cli/graphics/develop.c
SLOT(binding = 0) layout(std140) uniform Numbers
{
    vec2 to_uv;
    vec2 reach;
    float share; // of the result, if it is blended
};

SLOT(binding = 0) uniform sampler2D first;

SLOT(location = 0) in vec4 value;

layout(location = 0) out vec4 result;

void main()
{
    vec2 uv = gl_FragCoord.xy * to_uv;
    vec2 other = vec2(reach.x, -reach.y);
    vec3 sum = texture(first, uv + reach).rgb + texture(first, uv - reach).rgb
             + texture(first, uv + other).rgb + texture(first, uv - other).rgb;
    result = vec4(sum * 0.25, share);
}
