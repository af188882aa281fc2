#version 330 core
// A lit surface.
#include "slots.glsl"
#include "blend.glsl"
#include "surface.glsl"
#include "mesh.glsl"

SLOT(location = 0) in vec2 uv;
SLOT(location = 1) in vec4 tint;
SLOT(location = 2) in vec3 normal;

void main()
{
    vec4 texel = texture(image, uv);
    vec4 color = base_color * tint;
    finish(texel.rgb * color.rgb * light_on(normal, gl_FrontFacing), texel.a, color.a, 1.0);
}
