// Turns the tables that tephra.fx.looks has checked into descriptors.
#include "looks.h"

void tp_read_look(lua_State *lua, void *item)
{
    static const char *const blends[] = {"alpha", "additive", "premultiplied", "opaque", NULL};
    tephra_emitter_desc *desc = item;
    double texture[4] = {0};
    tp_numbers_field(lua, "texture", texture);
    desc->texture = (tephra_texture){(uint32_t)texture[0], (uint32_t)texture[1]};
    desc->blend = (tephra_blend)tp_choice_field(lua, "blend", blends);
}

void tp_read_effect_look(lua_State *lua, void *item)
{
    (void)lua;
    (void)item;
}
