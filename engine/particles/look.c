#include "particles/look.h"

bool tp_compile_effect_look(const tp_compiler *compiler, const tephra_effect_desc *desc)
{
    (void)compiler;
    (void)desc;
    return true;
}

bool tp_compile_look(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                     tp_emitter_def *emitter)
{
    emitter->texture =
        tp_textures_acquire(compiler->definition->textures, desc->texture, desc->blend);
    if (!emitter->texture)
        return tp_compile_error(compiler, "uses a texture that has been released");
    emitter->material = (tephra_material){desc->blend, &emitter->texture->image};
    return true;
}

void tp_release_look(const tp_definition *definition, const tp_emitter_def *emitter)
{
    tp_textures_release(definition->textures, emitter->texture);
}
