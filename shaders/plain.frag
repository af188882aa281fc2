#version 330 core
// sprite.frag, for the usual surface that takes none of its branches.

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
};

SLOT(binding = 0) uniform sampler2D image;

SLOT(location = 0) in vec2 uv;
SLOT(location = 1) in vec4 tint;

layout(location = 0) out vec4 result;

void main()
{
    result = texture(image, uv) * tint * vec4(vec3(mix(1.0, tint.a, fades)), covers);
}
