#version 330 core
// From the player's linear scene, through bloom and the tone curve, to sRGB.
#include "slots.glsl"

// Set in bindings/cli/graphics/develop.c
SLOT(binding = 0) layout(std140) uniform Numbers
{
    vec2 to_uv;
    float gain;
    float bloom;
};

SLOT(binding = 0) uniform sampler2D first;  // the scene
SLOT(binding = 1) uniform sampler2D second; // its excess, blurred

SLOT(location = 0) in vec4 value;

layout(location = 0) out vec4 result;

const float FAINTEST = 0.002; // sRGB would show the far tail of a glow, on black, as a stain

// The identity up to 1. A brighter colour is scaled to a peak of 1 and then screened with itself as
// many times as it was too bright, so it runs to white without clipping and a 0 stays 0.
vec3 tone(vec3 color)
{
    float peak = max(max(color.r, color.g), color.b);
    vec3 screened = 1.0 - pow(max(1.0 - color / max(peak, 1.0), 1e-20), vec3(peak));
    return peak > 1.0 ? screened : color;
}

void main()
{
    vec3 color = clamp(texelFetch(first, ivec2(gl_FragCoord.xy), 0).rgb, 0.0, LARGEST_HALF) * gain;
    if (bloom > 0.0)
    {
        vec3 glow = textureLod(second, gl_FragCoord.xy * to_uv, 0.0).rgb * bloom;
        float peak = max(max(glow.r, glow.g), max(glow.b, FAINTEST));
        color += glow * (1.0 - FAINTEST / peak);
    }
    color = tone(color);
    vec3 curve = 1.055 * pow(max(color, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    result = vec4(mix(12.92 * color, curve, step(0.0031308, color)), 1.0);
}
