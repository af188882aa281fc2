#version 330 core
// mesh.frag, with a style. It changes the surface and not the light.
#include "slots.glsl"
#include "blend.glsl"
#include "surface.glsl"
#include "style.glsl"
#include "mesh.glsl"

SLOT(location = 0) in vec2 uv;
SLOT(location = 1) in vec4 tint;
SLOT(location = 2) in vec3 normal;

void main()
{
    vec4 texel = texture(image, uv);
    vec4 color = base_color * tint;
    finish(styled_color(texel.rgb * color.rgb) * light_on(normal, gl_FrontFacing), texel.a, color.a,
           styled_opacity());
}
