#version 330 core
// Fades what is solid into the sky, by how far off it is on the level.
#include "slots.glsl"

SLOT(binding = 0) layout(std140) uniform Numbers
{
    float depth_scale; // at a distance ahead, depth is depth_scale / distance - depth_offset
    float depth_offset;
    float clear_until;
    float gone_at;
};

SLOT(binding = 0) uniform sampler2D first; // the scene's depth

SLOT(location = 0) in vec4 value; // rgb: the sky; a: metres on the level for each metre ahead

layout(location = 0) out vec4 result;

void main()
{
    float depth = texelFetch(first, ivec2(gl_FragCoord.xy), 0).r;
    float far = value.a * depth_scale / max(depth + depth_offset, 1e-20);
    float share = clamp((far - clear_until) / (gone_at - clear_until), 0.0, 1.0);
    result = vec4(value.rgb, share * share);
}
