// Ring emitters. The CPU writes each particle once, at birth, and the vertex shader derives the
// rest from its age.
#ifndef TEPHRA_RING_H
#define TEPHRA_RING_H

#include <tephra/look.h>

enum
{
    TEPHRA_RING_TICKS = 262144,      ///< In a second.
    TEPHRA_RING_CELL = 512,          ///< The side of a cell, in metres.
    TEPHRA_MAX_RING_LIFETIME = 3600, ///< Seconds.
};

/// How far a particle has come when a share n of its life is over, in units of its birth velocity
/// times the lifetime. E is the end velocity.
typedef enum tephra_ring_motion
{
    TEPHRA_MOTION_XNA,    ///< n + (E - 1) * n * n / 2
    TEPHRA_MOTION_COURSE, ///< n * (1 + E) / 2
} tephra_ring_motion;

/// Makes an emitter a ring emitter, through its `ring`. Its modules are then only the built-in ones
/// that give a position or a velocity at birth. These values reach live particles when they change,
/// and only the sizes, `spin` and `color` may be ranges.
typedef struct tephra_ring_desc
{
    uint32_t size;
    tephra_ring_motion motion;
    double min_interval; ///< Above 0, tephra_effect_emit() adds one particle in this many seconds.
    tephra_value lifetime;            ///< 1.
    tephra_value lifetime_randomness; ///< 0. A particle ages up to 1 + this times as fast.
    tephra_value end_velocity;        ///< 1. A multiple of the birth velocity.
    tephra_value gravity;             ///< None. An acceleration.
    tephra_value start_size;          ///< 1.
    tephra_value end_size;            ///< Unset: the start size.
    tephra_value spin;                ///< 0.
    tephra_value color;               ///< White.
    /// Unset: alpha fades in and out by 6.7 * n * (1 - n)^2. Set: the whole colour is multiplied by
    /// n times this instead.
    tephra_value color_amount;
    /// Above 0, the emitter stops for good after this many births, however they come about.
    uint32_t total;
} tephra_ring_desc;

TEPHRA_API void tephra_ring_desc_init(tephra_ring_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_ring_desc)

/// All that is stored of a ring particle. It never changes after birth.
typedef struct tephra_ring_particle
{
    float position[3]; ///< At birth, from the corner of `cell`.
    uint32_t birth;    ///< In ticks, which wrap.
    float velocity[3];
    uint16_t random[4]; ///< In 65535ths, for ageing, size, spin and colour.
    uint16_t cell[4];   ///< Three, which wrap, and a zero.
} tephra_ring_particle;

/// What a TEPHRA_DRAW_RING item draws: particles `expired` up to `written`, oldest first, as
/// sprites. Particle i is particles[i % capacity]. Keep a copy by `id`, and upload only what is new
/// to it.
///
/// With r[k] = random[k] / 65535, a particle's sprite is:
///
///     age      = (uint32_t)(now - birth) / TEPHRA_RING_TICKS * (1 + r[0] * lifetime_randomness)
///     n        = age / lifetime, and nothing is drawn once n >= 1
///     here     = (int16_t)(cell - origin_cell) * TEPHRA_RING_CELL + position
///                + velocity * lifetime * n * (travel[0] + travel[1] * n) + gravity * age * age / 2
///     position = basis * here + offset, relative to the list's eye
///     size     = mix(mix(start_size, r[1]), mix(end_size, r[1]), n), each mix between two ends
///     rotation = mix(spin, r[2]) * age
///     color    = mix(color, r[3]), then times n * color_amount, or if that is negative with its
///                alpha times 6.7 * n * (1 - n)^2; then clamped as a tephra_sprite's is
///
/// With the opaque blend, take that alpha as 1.
typedef struct tephra_ring
{
    uint64_t id; ///< Never reused in a world. Under one id, particle i is always the same.
    uint64_t expired, written;
    const tephra_ring_particle *particles;
    uint32_t capacity; ///< The emitter's `max`, which a reload may change.
    uint32_t now;
    uint16_t origin_cell[4];
    float basis[3][3]; ///< Columns.
    float offset[3];
    float lifetime, lifetime_randomness;
    float travel[2];
    float gravity[3];
    float start_size[2], end_size[2], spin[2];
    float color[2][4];
    float color_amount;
    tephra_quad_rule rule; ///< For TEPHRA_LAYOUT_RING_QUAD.
} tephra_ring;

/// Makes particle `index`'s sprite by those formulas, for a renderer with no shader for them.
/// Returns false if the particle is not alive.
TEPHRA_API bool tephra_ring_sprite(const tephra_ring *ring, uint64_t index, tephra_sprite *sprite);

/// The same, for TEPHRA_LAYOUT_RING_QUAD.
TEPHRA_API bool tephra_ring_quad(const tephra_ring *ring, uint64_t index, tephra_quad *quad);

#endif
