#version 330 core
// A lit surface, as a premultiplied colour like that of sprite.frag.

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

// tp_mesh_block in engine/render/backend.h
SLOT(binding = 3) layout(std140) uniform Mesh
{
    vec4 base_color;
    vec4 to_sun;
    vec4 sun;
    vec4 sky;
    vec4 ground;
    vec4 opacities;
};

SLOT(binding = 0) uniform sampler2D image; // linear, premultiplied
SLOT(binding = 1) uniform sampler2D scene_depth;

SLOT(location = 0) in vec2 uv;
SLOT(location = 1) in vec4 normal_and_opacity;

layout(location = 0) out vec4 result;

vec3 to_srgb(vec3 linear_color)
{
    vec3 curve = 1.055 * pow(linear_color, vec3(1.0 / 2.4)) - 0.055;
    return mix(12.92 * linear_color, curve, step(0.0031308, linear_color));
}

void main()
{
    vec4 texel = texture(image, uv);
    vec3 normal = normal_and_opacity.xyz;
    normal *= (gl_FrontFacing ? 1.0 : -1.0) / max(length(normal), 1e-6);
    vec3 light = sun.rgb * max(dot(normal, to_sun.xyz), 0.0)
               + mix(ground.rgb, sky.rgb, normal.y * 0.5 + 0.5);
    vec3 color = texel.rgb / max(texel.a, 1e-6) * base_color.rgb * light;
    float alpha = texel.a * base_color.a * normal_and_opacity.w;

    if (depth_sign != 0.0)
    {
        float scene = texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).r;
        if ((gl_FragCoord.z - scene) * depth_sign > 0.0)
            discard;
    }
    if (cutout != 0.0)
    {
        if (texel.a < 0.4999)
            discard;
        alpha = 1.0;
    }
    if (encode_srgb != 0.0)
        color = to_srgb(color);
    result = vec4(color * alpha, alpha);
}
