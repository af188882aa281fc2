// A tephra_style's tint, hue and softness. It follows surface.glsl.

// tp_style_block in engine/render/backend.h
SLOT(binding = 4) layout(std140) uniform Style
{
    vec4 style_tint;
    vec2 depth_terms;
    float softness;
    float hue;
    vec2 grid;
    vec2 texels;
    float frames;
    float exact_level;
    float last_level;
};

// Turns the hue of HSV. Square roots are near enough to sRGB that the wheel is a colour picker's,
// and unlike sRGB they give the same turn at any brightness.
vec3 shift_hue(vec3 color)
{
    vec3 v = sqrt(max(color, 0.0));
    float most = max(v.r, max(v.g, v.b));
    float span = most - min(v.r, min(v.g, v.b));
    vec2 sector = most == v.r ? vec2(6.0, v.g - v.b)
                : most == v.g ? vec2(2.0, v.b - v.r) : vec2(4.0, v.r - v.g);
    vec3 k = fract((vec3(5.0, 3.0, 1.0) + (sector.x + sector.y / max(span, 1e-20) + hue)) / 6.0) * 6.0;
    v = most - span * clamp(min(k, 4.0 - k), 0.0, 1.0);
    return v * v;
}

vec3 styled_color(vec3 color)
{
    if (hue != 0.0)
        color = shift_hue(color);
    return min(color * style_tint.rgb, LARGEST_HALF);
}

float styled_opacity()
{
    float opacity = style_tint.a;
    if (softness != 0.0)
    {
        vec2 depths = vec2(gl_FragCoord.z, texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r);
        vec2 terms = depths * depth_terms.x + depth_terms.y; // 0 at an infinite far plane
        opacity *= min(abs(depths.y - depths.x) / max(abs(terms.x * terms.y) * softness, 1e-30), 1.0);
    }
    return opacity;
}
