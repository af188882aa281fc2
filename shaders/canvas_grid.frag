#version 330 core
// The player's ground.

#ifdef VULKAN // as in sprite.vert
#extension GL_ARB_separate_shader_objects : require
#extension GL_ARB_shading_language_420pack : require
#define SLOT(slot) layout(slot)
#else
#define SLOT(slot)
#endif

SLOT(location = 0) in vec4 value; // xy: the place in cells; zw: -1 to 1 across the ground

layout(location = 0) out vec4 result;

// Lines a pixel wide at whole numbers, which fade before they crowd into a pattern.
float lines(vec2 place)
{
    vec2 pixel = fwidth(place);
    vec2 cover = max(1.0 - abs(fract(place + 0.5) - 0.5) / pixel, 0.0);
    cover *= 1.0 - smoothstep(0.02, 0.25, pixel);
    return max(cover.x, cover.y);
}

void main()
{
    float strength = 0.02 * lines(value.xy * 5.0) + 0.07 * lines(value.xy) + 0.015;
    float fade = 1.0 - smoothstep(0.0, 1.0, length(value.zw));
    result = vec4(0.4, 0.45, 0.55, strength * fade * fade);
}
