// Turns the tables that tephra.fx.definitions.looks has checked into descriptors.
#include "looks.h"

static void read_flipbook(lua_State *lua, void *item)
{
    tephra_flipbook_desc *flipbook = tp_new_array(lua, TP_SCRATCH, 1, sizeof *flipbook);
    *flipbook = tephra_flipbook_desc_default();
    flipbook->columns = (uint32_t)tp_number_field(lua, "columns", flipbook->columns);
    flipbook->rows = (uint32_t)tp_number_field(lua, "rows", flipbook->rows);
    flipbook->frames = (uint32_t)tp_number_field(lua, "frames", flipbook->frames);
    tp_value_field(lua, "fps", &flipbook->fps);
    tp_value_field(lua, "cycles", &flipbook->cycles);
    flipbook->loop = tp_boolean_field(lua, "loop");
    flipbook->random_start = tp_boolean_field(lua, "random_start");
    flipbook->blend = tp_boolean_field(lua, "blend");
    ((tephra_look_desc *)item)->flipbook = flipbook;
}

static void read_own_look(lua_State *lua, void *item)
{
    static const char *const facings[] = {"camera", "velocity", "axis", "flat", NULL};
    static const char *const spaces[] = {"local", "world", NULL};
    tephra_look_desc *look = tp_new_array(lua, TP_SCRATCH, 1, sizeof *look);
    *look = tephra_look_desc_default();
    look->facing = (tephra_facing)tp_choice_field(lua, "facing", facings);
    if (tp_choice_field(lua, "axis_space", spaces) != 0)
        look->axis_space = TEPHRA_SPACE_WORLD;
    tp_value_field(lua, "axis", &look->axis);
    tp_value_field(lua, "stretch", &look->stretch);
    tp_value_field(lua, "pivot", &look->pivot);
    tp_value_field(lua, "softness", &look->softness);
    tp_value_field(lua, "intensity", &look->intensity);
    tp_read_field(lua, "flipbook", look, read_flipbook);
    ((tephra_emitter_desc *)item)->look = look;
}

void tp_read_look(lua_State *lua, void *item)
{
    static const char *const blends[] = {"alpha", "additive", "premultiplied", "opaque", NULL};
    tephra_emitter_desc *desc = item;
    desc->texture = tp_texture_field(lua, "texture");
    desc->blend = (tephra_blend)tp_choice_field(lua, "blend", blends);
    tp_read_field(lua, "look", desc, read_own_look);
}

void tp_read_effect_look(lua_State *lua, void *item)
{
    tephra_effect_look_desc *look = tp_new_array(lua, TP_SCRATCH, 1, sizeof *look);
    *look = tephra_effect_look_desc_default();
    tp_value_field(lua, "tint", &look->tint);
    tp_value_field(lua, "hue", &look->hue);
    ((tephra_effect_desc *)item)->look = look;
}
