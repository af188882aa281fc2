#version 330 core
// The light that is too bright to show, at half size: where bloom starts.
#include "slots.glsl"

// Set in bindings/cli/graphics/develop.c
SLOT(binding = 0) layout(std140) uniform Numbers
{
    vec2 last_texel;
    float gain;
};

SLOT(binding = 0) uniform sampler2D first; // the scene

SLOT(location = 0) in vec4 value;

layout(location = 0) out vec4 result;

const float MOST = 16.0; // so that a thousand sprites in one place do not flood the picture

vec3 excess(vec2 texel)
{
    vec3 color = texelFetch(first, ivec2(min(texel, last_texel)), 0).rgb;
    color = clamp(color, 0.0, LARGEST_HALF) * gain;
    float peak = max(max(color.r, color.g), max(color.b, 1.0));
    return color / peak * min(peak - 1.0, MOST);
}

void main()
{
    vec2 texel = 2.0 * floor(gl_FragCoord.xy);
    vec3 sum = excess(texel) + excess(texel + vec2(1.0, 0.0)) + excess(texel + vec2(0.0, 1.0))
             + excess(texel + 1.0);
    result = vec4(sum * 0.25, 1.0);
}
