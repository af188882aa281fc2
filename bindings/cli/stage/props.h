// The destructibles of a stage: a grid of one kind, standing on the ground.
#ifndef TEPHRA_CLI_PROPS_H
#define TEPHRA_CLI_PROPS_H

#include "common/messages.h"
#include "weapons.h"

typedef struct tp_props
{
    tephra_destructible objects[TP_MAX_COUNT];
    uint32_t count;
    tephra_position middle, size; ///< Of one object's box, about its position.
    tephra_bounds bounds;         ///< Of all, as they were placed.
} tp_props;

/// A plane that fragments land on.
bool tp_props_add_ground(tephra_world *world, double height);

/// Replaces the objects with `count` new ones. Nothing else may be in the world's bounds. A mesh
/// that cannot load is reported by the world, and is no failure here: a save may mend it.
bool tp_props_place(tp_props *props, tephra_world *world, const char *name, uint32_t count,
                    tp_reason *reason);

void tp_props_remove(tp_props *props, tephra_world *world);

/// A shot of no damage, through the middle of one from its +Z side.
tp_shot tp_props_aim(const tp_props *props, tephra_world *world, uint32_t index);

/// Hits each in the middle of its +Z side.
void tp_props_hit_all(const tp_props *props, tephra_world *world, float amount);

bool tp_props_are_gone(const tp_props *props, tephra_world *world);

#endif
