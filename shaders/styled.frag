#version 330 core
// sprite.frag, with a style.
#include "slots.glsl"
#include "blend.glsl"
#include "surface.glsl"
#include "style.glsl"

SLOT(location = 0) in vec2 uv;
SLOT(location = 1) in vec4 tint;

void main()
{
    vec4 texel = texture(image, uv);
    finish(styled_color(texel.rgb * tint.rgb), texel.a, tint.a, styled_opacity());
}
