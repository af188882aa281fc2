// What the collide module keeps for each particle, as its payload.
#ifndef TEPHRA_PARTICLES_COLLISION_H
#define TEPHRA_PARTICLES_COLLISION_H

#include "particles/blocks.h"

#define TP_COLLISION_PAYLOAD                                                                       \
    "uint32_t impacts, resting; vec3 point, normal, velocity; float age; vec3 start_velocity;"

/// The same as columns. All is in the terms of the emitter's blocks.
typedef struct tp_collision_lanes
{
    uint32_t impacts[TEPHRA_LANES]; // in the latest move; what follows is about the first of them
    uint32_t resting[TEPHRA_LANES]; // it lies or slides on a surface, whose `normal` that is
    float point[3][TEPHRA_LANES], normal[3][TEPHRA_LANES];
    float velocity[3][TEPHRA_LANES];       // just before
    float age[TEPHRA_LANES];               // seconds from then to the end of the move
    float start_velocity[3][TEPHRA_LANES]; // the base, before this slice's forces
} tp_collision_lanes;

/// Only where the emitter's definition has a `collision`.
static inline tp_collision_lanes *tp_collision_of(const tp_emitter *emitter,
                                                  const tephra_block *lanes)
{
    return (tp_collision_lanes *)tp_column(lanes, (uint32_t)emitter->def->collision);
}

typedef struct tp_impact
{
    tephra_vec3 point, normal, velocity;
    float age;
} tp_impact;

/// Whether particle `index` hit something in its latest move. One at rest did not.
static inline bool tp_impact_of(const tp_emitter *emitter, uint32_t index, tp_impact *impact)
{
    const tp_collision_lanes *own = tp_collision_of(emitter, tp_lanes(emitter, index));
    if (*own->impacts == 0)
        return false;
    *impact = (tp_impact){{*own->point[0], *own->point[1], *own->point[2]},
                          {*own->normal[0], *own->normal[1], *own->normal[2]},
                          {*own->velocity[0], *own->velocity[1], *own->velocity[2]},
                          *own->age};
    return true;
}

#endif
