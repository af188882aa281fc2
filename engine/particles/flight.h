// One particle's way through one slice, among colliders of any shape that may be moving.
#ifndef TEPHRA_PARTICLES_FLIGHT_H
#define TEPHRA_PARTICLES_FLIGHT_H

#include "geometry/colliders.h"

enum
{
    TP_MOST_CONTACTS = 8, // in one slice; then the particle waits where it is
};

typedef struct tp_hit
{
    tephra_position point;
    tephra_vec3 normal, velocity; // the particle's just before
    float age;                    // seconds from then to the end of the slice
} tp_hit;

/// All of it is in the world.
typedef struct tp_flight
{
    const tp_colliders *colliders;
    float radius, bounce, friction, rest_speed;
    bool dies, sticks;
    float dt;
    double remaining; // of the step, after the slice
    tephra_vec3 pull; // what this slice's forces added to the velocity

    // From the start of the slice to its end.
    tephra_position position;
    tephra_vec3 velocity, base_velocity;
    bool resting;
    tephra_vec3 support; // the normal of what it rests on

    bool touched, stopped;
    uint32_t impacts;
    tp_hit *hits; // room for TP_MOST_CONTACTS
} tp_flight;

void tp_fly(tp_flight *self);

#endif
