// Turns the table that tephra.fx.definitions.figures has checked into a descriptor.
#include "looks.h"

#include <tephra/figure.h>

void tp_read_figure(lua_State *lua, void *item)
{
    static const char *const kinds[] = {"ribbon", "trail", "beam", "mesh", NULL};
    tephra_figure_desc *desc = tp_new_array(lua, TP_SCRATCH, 1, sizeof *desc);
    *desc = tephra_figure_desc_default();
    ((tephra_emitter_desc *)item)->figure = desc;

    tephra_emitter_desc material = tephra_emitter_desc_default();
    tp_read_field(lua, "material", &material, tp_read_look);
    desc->blend = material.blend;
    desc->texture = material.texture;
    if (material.look)
    {
        desc->softness = material.look->softness;
        desc->intensity = material.look->intensity;
    }

    desc->kind = (tephra_figure_kind)tp_choice_field(lua, "kind", kinds);
    desc->sprites = tp_boolean_field(lua, "sprites");
    tp_value_field(lua, "color", &desc->color);
    tp_value_field(lua, "width", &desc->width);
    tp_value_field(lua, "tile", &desc->tile);
    tp_value_field(lua, "scroll", &desc->scroll);
    tp_value_field(lua, "taper", &desc->taper);
    tp_value_field(lua, "fade", &desc->fade);
    tp_value_field(lua, "from", &desc->from);
    tp_value_field(lua, "to", &desc->to);
    tp_value_field(lua, "jitter", &desc->jitter);
    tp_value_field(lua, "flicker", &desc->flicker);
    tp_value_field(lua, "fork_length", &desc->fork_length);
    tp_value_field(lua, "fork_angle", &desc->fork_angle);
    desc->forks = (uint32_t)tp_number_field(lua, "forks", 0);
    desc->segments = (uint32_t)tp_number_field(lua, "segments", 0);
    desc->from_particle = tp_boolean_field(lua, "from_particle");
    desc->to_particle = tp_boolean_field(lua, "to_particle");
    desc->attached = tp_boolean_field(lua, "attached");
    desc->seconds = tp_number_field(lua, "seconds", desc->seconds);

    desc->mesh = tp_mesh_field(lua, "mesh_handle");
    desc->parts = tp_boolean_field(lua, "parts");
    desc->lit = tp_boolean_field(lua, "lit");
}
