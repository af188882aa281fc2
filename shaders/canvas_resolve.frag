#version 330 core
// From the player's linear scene to sRGB.

#ifdef VULKAN // as in sprite.vert
#extension GL_ARB_separate_shader_objects : require
#extension GL_ARB_shading_language_420pack : require
#define SLOT(slot) layout(slot)
#else
#define SLOT(slot)
#endif

SLOT(binding = 0) uniform sampler2D scene;

SLOT(location = 0) in vec4 value; // multiplies the scene

layout(location = 0) out vec4 result;

void main()
{
    vec3 color = clamp(texelFetch(scene, ivec2(gl_FragCoord.xy), 0).rgb * value.rgb, 0.0, 1.0);
    vec3 curve = 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055;
    result = vec4(mix(12.92 * color, curve, step(0.0031308, color)), 1.0);
}
