#version 330 core
// sprite.frag, for the usual surface that takes none of its branches.
#include "slots.glsl"
#include "blend.glsl"
#include "surface.glsl"

SLOT(location = 0) in vec2 uv;
SLOT(location = 1) in vec4 tint;

void main()
{
    result = texture(image, uv) * tint * vec4(vec3(mix(1.0, tint.a, fades)), covers);
}
