// Turns the table that tephra.fx.definitions.rings has checked into a descriptor.
#include "looks.h"

#include <tephra/ring.h>

#include <string.h>

void tp_read_ring(lua_State *lua, void *item)
{
    tephra_ring_desc *ring = tp_new_array(lua, TP_SCRATCH, 1, sizeof *ring);
    *ring = tephra_ring_desc_default();
    ((tephra_emitter_desc *)item)->ring = ring;
    const char *motion = tp_string_field(lua, "motion");
    if (motion && strcmp(motion, "course") == 0)
        ring->motion = TEPHRA_MOTION_COURSE;
    ring->min_interval = tp_number_field(lua, "min_interval", ring->min_interval);
    ring->total = (uint32_t)tp_number_field(lua, "total", ring->total);
    tp_value_field(lua, "lifetime", &ring->lifetime);
    tp_value_field(lua, "lifetime_randomness", &ring->lifetime_randomness);
    tp_value_field(lua, "end_velocity", &ring->end_velocity);
    tp_value_field(lua, "gravity", &ring->gravity);
    tp_value_field(lua, "start_size", &ring->start_size);
    tp_value_field(lua, "end_size", &ring->end_size);
    tp_value_field(lua, "spin", &ring->spin);
    tp_value_field(lua, "color", &ring->color);
    tp_value_field(lua, "color_amount", &ring->color_amount);
}
