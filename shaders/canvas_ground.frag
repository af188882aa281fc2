#version 330 core
// The player's ground: lit, shadowed, ruled, and fading into the background.
#include "slots.glsl"

// ground_block in bindings/cli/graphics/ground.c
SLOT(binding = 0) layout(std140) uniform Numbers
{
    vec4 lit;
    vec4 shaded;
    vec4 to_cells;  // a place times xy, plus zw
    vec4 to_shadow; // likewise, to -1..1 across the shadow map
    float shadow_side; // in texels; 0 for no shadows
    float fine_lines;
    float haze;
};

SLOT(binding = 0) uniform sampler2D first; // the shadow map: above 0 where something is in the way

SLOT(location = 0) in vec4 value; // xy: the place, -1 to 1 across the ground

layout(location = 0) out vec4 result;

// Lines a pixel wide at whole numbers, which fade before they crowd into a pattern.
float lines(vec2 place)
{
    vec2 pixel = fwidth(place);
    vec2 cover = max(1.0 - abs(fract(place + 0.5) - 0.5) / pixel, 0.0);
    cover *= 1.0 - smoothstep(0.02, 0.25, pixel);
    return max(cover.x, cover.y);
}

float blocked(ivec2 texel, vec3 weights)
{
    vec3 heights = vec3(texelFetch(first, texel - ivec2(1, 0), 0).r, texelFetch(first, texel, 0).r,
                        texelFetch(first, texel + ivec2(1, 0), 0).r);
    return dot(sign(heights), weights);
}

// Nine texels under a quadratic B-spline, which hides their corners.
float shadow(vec2 place)
{
    vec2 at = (place * 0.5 + 0.5) * shadow_side;
    vec2 after = fract(at), before = 1.0 - after;
    before *= before * 0.5;
    after *= after * 0.5;
    vec2 middle = 1.0 - before - after;
    vec3 across = vec3(before.x, middle.x, after.x);
    ivec2 texel = ivec2(at);
    return blocked(texel - ivec2(0, 1), across) * before.y + blocked(texel, across) * middle.y
         + blocked(texel + ivec2(0, 1), across) * after.y;
}

void main()
{
    vec2 cells = value.xy * to_cells.xy + to_cells.zw;
    float ruling = 1.0 + 0.22 * lines(cells) + fine_lines * lines(cells * 5.0);

    vec2 place = value.xy * to_shadow.xy + to_shadow.zw;
    float within = 1.0 - smoothstep(0.85, 0.99, max(abs(place.x), abs(place.y)));
    float shade = 0.0;
    if (within * shadow_side > 0.0)
        shade = within * shadow(place);

    float far = dot(value.xy, value.xy);
    float cover = max(1.0 - far, 0.0) / (1.0 + haze * far);
    // Less than a level of noise, or so slow a gradient would show bands.
    float grain = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    result = vec4(mix(lit.rgb, shaded.rgb, shade) * ruling * (0.985 + 0.03 * grain), cover);
}
