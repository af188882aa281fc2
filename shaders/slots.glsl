// Every shader starts with this. glslangValidator -V wants the slots that OpenGL 3.3 assigns by name.
#ifdef VULKAN
#extension GL_ARB_separate_shader_objects : require
#extension GL_ARB_shading_language_420pack : require
#define SLOT(slot) layout(slot)
#else
#define SLOT(slot)
#endif

const float LARGEST_HALF = 65504.0;
