// The collide module, which collide.c and planes.c share.
#ifndef TEPHRA_PARTICLES_KERNELS_COLLIDE_H
#define TEPHRA_PARTICLES_KERNELS_COLLIDE_H

#include "particles/bounce.h"
#include "particles/collision.h"
#include "particles/kernels/fields.h"

enum // the settings
{
    RADIUS,
    BOUNCE,
    FRICTION,
    REST_SPEED,
    DIALS, // those before are numbers
    KILL = DIALS,
    STICK,
};

enum
{
    MOST_PLANES = 8,
    MOST_BOXES = 16,
};

// What a particle can reach: the number of a plane, counted from 1, or one of these.
static const float NOTHING = 0, MORE = -1;

typedef struct plane
{
    tephra_vec3 normal;
    float offset;
} plane;

/// It lasts for a sweep of one emitter, at whose start only `begun` need be cleared.
typedef struct collision
{
    scratch dials;
    alignas(TP_CACHE_LINE) float radii[TEPHRA_LANES]; // as they are used, in the blocks
    alignas(TP_CACHE_LINE) float reaches[TEPHRA_LANES];
    alignas(TP_CACHE_LINE) float spare_life[TEPHRA_LANES];
    field field;
    const float *life; // below 1 for those that can collide
    tp_collision_lanes *own;
    const float *velocity, *start_velocity; // of this move, and the base before its forces
    uint32_t ranges;    // a bit for each dial that differs from particle to particle
    float scale;        // of the radius and the rest speed, in the blocks
    float least_radius; // in the blocks
    bool begun, dies, sticks;
    bool idle;    // the module is disabled, or there is nothing to meet
    bool carried; // by an effect that is moving

    tp_transform to_world;
    tp_basis from_world;
    plane planes[MOST_PLANES];
    tp_box boxes[MOST_BOXES];
    uint32_t plane_count, box_count;
    bool anywhere;   // there is something whose reach is not known
    bool floor_only; // the world has one still plane and nothing else, so `reaches` is not set
    bool plain;      // particles live on after a contact, and have no velocity but their base
    bool level;      // they are plain, over nothing but a floor whose normal is +Y
} collision;

/// Whether a block of `count` particles can do without the X and Z of its `start_velocity`.
static inline bool needs_only_height(const collision *self, size_t count)
{
    return self->begun && self->level && count == TEPHRA_LANES;
}

/// `start_velocity` is the first of three columns: the base velocity before the slice's forces.
void KERNEL(collide)(collision *self, const field *over, const float *start_velocity);

/// For the particles that can reach this plane and nothing else.
void KERNEL(bounce_off_plane)(const collision *self, uint32_t index);

#endif
