#version 330 core
// Every blend, as a premultiplied colour: the target becomes result + target * (1 - result.a).

#ifdef VULKAN // as in sprite.vert
#extension GL_ARB_separate_shader_objects : require
#extension GL_ARB_shading_language_420pack : require
#define SLOT(slot) layout(slot)
#else
#define SLOT(slot)
#endif

// tp_surface_block in engine/render/backend.h
SLOT(binding = 1) layout(std140) uniform Surface
{
    float fades;
    float covers;
    float cutout;
    float depth_sign;
    float encode_srgb;
};

SLOT(binding = 0) uniform sampler2D image; // linear, premultiplied
SLOT(binding = 1) uniform sampler2D scene_depth;

SLOT(location = 0) in vec2 uv;
SLOT(location = 1) in vec4 tint;

layout(location = 0) out vec4 result;

vec3 to_srgb(vec3 linear_color)
{
    vec3 curve = 1.055 * pow(linear_color, vec3(1.0 / 2.4)) - 0.055;
    return mix(12.92 * linear_color, curve, step(0.0031308, linear_color));
}

void main()
{
    vec4 texel = texture(image, uv);
    float alpha = texel.a * tint.a;
    vec3 color = texel.rgb * tint.rgb * mix(1.0, tint.a, fades);

    if (depth_sign != 0.0)
    {
        float scene = texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r;
        if ((gl_FragCoord.z - scene) * depth_sign > 0.0)
            discard;
    }
    if (cutout != 0.0)
    {
        if (alpha < 0.4999) // so that interpolating an alpha of 0.5 cannot drop it
            discard;
        color /= texel.a;
        alpha = 1.0;
    }
    if (encode_srgb != 0.0)
    {
        // Encode the colour itself, not its product with alpha, or edges would come out too bright.
        float weight = max(mix(1.0, alpha, fades), 1e-6);
        color = to_srgb(color / weight) * weight;
    }
    result = vec4(color, alpha * covers);
}
