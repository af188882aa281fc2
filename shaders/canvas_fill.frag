#version 330 core
// A plain colour, for the player's overlay.

#ifdef VULKAN // as in sprite.vert
#extension GL_ARB_separate_shader_objects : require
#extension GL_ARB_shading_language_420pack : require
#define SLOT(slot) layout(slot)
#else
#define SLOT(slot)
#endif

SLOT(location = 0) in vec4 value;

layout(location = 0) out vec4 result;

void main()
{
    result = value;
}
