// What a surface does to a particle's velocity. kernels/planes.c has the same for many at once.
#ifndef TEPHRA_PARTICLES_BOUNCE_H
#define TEPHRA_PARTICLES_BOUNCE_H

#include "base/cpu.h"
#include "geometry/vector.h"

/// Metres. A particle keeps this far from a surface, so that no rounding takes it through.
static const float TP_LEAST_RADIUS = 5e-4F;
/// Metres. A resting particle that is no farther than this from its support still rests.
static const float TP_REST_GAP = 2e-4F;

typedef struct tp_strike
{
    tephra_vec3 normal;
    float bounce, friction, rest_speed;
    float pull;     // what this slice's forces added to the speed along the normal
    float fraction; // of the slice that had passed
} tp_strike;

/// A particle's velocity is that of the middle of its slice. Bouncing with it would gain as often
/// as lose, and the particle would hop for ever, so this goes by the speed at the contact itself.
static TP_ALWAYS_INLINE float tp_leaving_speed(const tp_strike *strike, float along_normal)
{
    float closing = -along_normal - strike->pull * (strike->fraction - 0.5F);
    return closing > 0 ? closing * strike->bounce : 0;
}

/// The mean speed away from the surface for what is left of the slice, or 0 if it comes to rest.
static TP_ALWAYS_INLINE float tp_rising_speed(const tp_strike *strike, tephra_vec3 velocity)
{
    float leaving = tp_leaving_speed(strike, tp_dot(velocity, strike->normal));
    float rising = leaving + strike->pull * (1 - strike->fraction) * 0.5F;
    return ((leaving > strike->rest_speed) & (rising > 0)) ? rising : 0;
}

typedef struct tp_rebound
{
    tephra_vec3 sliding; // along the surface
    tephra_vec3 velocity;
    float kept; // the share of its sliding that friction left
} tp_rebound;

/// Velocities are relative to the surface. Friction is Coulomb's. One that is leaving is untouched.
static TP_ALWAYS_INLINE tp_rebound tp_rebound_from(const tp_strike *strike, tephra_vec3 velocity,
                                                   bool bounces)
{
    float along = tp_dot(velocity, strike->normal);
    tephra_vec3 sliding = tp_add_scaled(velocity, strike->normal, -along);
    float after = tp_leaving_speed(strike, along) - strike->pull * (strike->fraction - 0.5F);
    after = bounces ? after : 0;
    after = along < 0 ? after : along;
    float kept = 1 - strike->friction * fabsf(after - along) / (tp_length(sliding) + 1e-12F);
    kept = kept > 0 ? kept : 0;
    sliding = tp_scale(sliding, kept);
    return (tp_rebound){sliding, tp_add_scaled(sliding, strike->normal, after), kept};
}

#endif
