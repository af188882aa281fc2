#include "props.h"

#include <math.h>

static const double spacing = 1.6; // in an object's widths

bool tp_props_add_ground(tephra_world *world, double height)
{
    tephra_collider_desc ground = tephra_collider_desc_default();
    ground.shape = TEPHRA_SHAPE_PLANE;
    ground.offset = height;
    return tephra_world_add_collider(world, &ground).generation != 0;
}

void tp_props_remove(tp_props *props, tephra_world *world)
{
    while (props->count > 0)
        tephra_destructible_remove(world, props->objects[--props->count]);
}

// The box round what is in the world, or a cube on the ground if there is nothing to see.
static tephra_bounds measure(tephra_world *world)
{
    tephra_bounds box;
    tephra_world_wait_for_assets(world);
    return tephra_world_bounds(world, &box) ? box : (tephra_bounds){{-0.5, 0, -0.5}, {0.5, 1, 0.5}};
}

// Rows run along X, and the first is nearest to the camera.
static bool place_grid(tp_props *props, tephra_world *world, const char *name, uint32_t count)
{
    uint32_t columns = (uint32_t)ceil(sqrt(count)), rows = (count + columns - 1) / columns;
    double gap = spacing * fmax(props->size.x, props->size.z);
    tephra_place_desc desc = tephra_place_desc_default();
    desc.position.y = props->size.y / 2 - props->middle.y;
    desc.identified = true;
    for (; props->count < count; props->count++)
    {
        uint32_t column = props->count % columns, row = props->count / columns;
        desc.position.x = (column - (columns - 1) / 2.0) * gap;
        desc.position.z = ((rows - 1) / 2.0 - row) * gap;
        desc.id = props->count + 1;
        props->objects[props->count] = tephra_world_place(world, name, &desc);
        if (props->objects[props->count].generation == 0)
            return false;
    }
    return true;
}

bool tp_props_place(tp_props *props, tephra_world *world, const char *name, uint32_t count,
                    tp_reason *reason)
{
    tp_props_remove(props, world);
    tephra_destructible sample = tephra_world_place(world, name, NULL);
    if (sample.generation == 0)
        return tp_because(reason, "tephra: %s", tephra_world_last_error(world));
    tephra_bounds box = measure(world);
    props->size =
        (tephra_position){box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z};
    props->middle = (tephra_position){(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2,
                                      (box.min.z + box.max.z) / 2};
    bool placed = place_grid(props, world, name, count) ||
                  tp_because(reason, "tephra: %s", tephra_world_last_error(world));
    tephra_destructible_remove(world, sample); // only now, or its meshes would load again
    props->bounds = measure(world);
    return placed;
}

tp_shot tp_props_aim(const tp_props *props, tephra_world *world, uint32_t index)
{
    const tephra_destructible_info *info = tephra_destructible_read(world, props->objects[index]);
    tephra_position at = info ? info->position : (tephra_position){0};
    tephra_position middle = {at.x + props->middle.x, at.y + props->middle.y,
                              at.z + props->middle.z};
    double reach = props->size.z / 2 + 0.01;
    return (tp_shot){.from = {middle.x, middle.y, middle.z + reach},
                     .to = {middle.x, middle.y, middle.z - reach}};
}

void tp_props_hit_all(const tp_props *props, tephra_world *world, float amount)
{
    for (uint32_t i = 0; i < props->count; i++)
    {
        tp_shot shot = tp_props_aim(props, world, i);
        const tephra_ray_hit *hit =
            tephra_world_raycast(world, shot.from, shot.to, TEPHRA_RAY_OBJECTS);
        tephra_position middle = {shot.to.x, shot.to.y, (shot.from.z + shot.to.z) / 2};
        tephra_position point = hit ? hit->point : middle;
        tephra_destructible_damage(world, props->objects[i], amount, &point,
                                   &(tephra_vec3){0, 0, 1});
    }
}

bool tp_props_are_gone(const tp_props *props, tephra_world *world)
{
    for (uint32_t i = 0; i < props->count; i++)
    {
        const tephra_destructible_info *info = tephra_destructible_read(world, props->objects[i]);
        if (info && info->state != TEPHRA_STATE_GONE)
            return false;
    }
    return true;
}
