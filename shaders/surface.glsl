// Every blend, as a premultiplied colour: the target becomes result + target * (1 - result.a).
// It follows blend.glsl.

SLOT(binding = 0) uniform sampler2D image; // linear, premultiplied
SLOT(binding = 1) uniform sampler2D scene_depth;

layout(location = 0) out vec4 result;

vec3 to_srgb(vec3 linear_color)
{
    vec3 curve = 1.055 * pow(linear_color, vec3(1.0 / 2.4)) - 0.055;
    return mix(12.92 * linear_color, curve, step(0.0031308, linear_color));
}

// `color` is the texel's times the particle's, and `opacity` scales it in every blend.
void finish(vec3 color, float texel_alpha, float particle_alpha, float opacity)
{
    float alpha = texel_alpha * particle_alpha * opacity;
    float weight = mix(1.0, particle_alpha, fades) * opacity;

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
        weight = 1.0 / texel_alpha;
        alpha = 1.0;
    }
    color *= weight;
    if (encode_srgb != 0.0)
    {
        // Encode the colour itself, not its product with alpha, or edges would come out too bright.
        float share = max(mix(1.0, alpha, fades), 1e-6);
        color = to_srgb(color / share) * share;
    }
    result = vec4(color, alpha * covers);
}
