#version 330 core
// A textured surface with no style.
#include "slots.glsl"
#include "blend.glsl"
#include "surface.glsl"

SLOT(location = 0) in vec2 uv;
SLOT(location = 1) in vec4 tint;

void main()
{
    vec4 texel = texture(image, uv);
    finish(texel.rgb * tint.rgb, texel.a, tint.a, 1.0);
}
