// What the files of this folder share.
#ifndef TEPHRA_RING_STATE_H
#define TEPHRA_RING_STATE_H

#include "ring/emitter.h"

typedef struct tp_ring_def
{
    tephra_ring_motion motion;
    double min_interval;
    bool has_color_amount;
    tp_value lifetime, lifetime_randomness, end_velocity, gravity;
    tp_value start_size, end_size, spin, color, color_amount;
} tp_ring_def;

/// The births of a stretch of the ring. Positions are from the corner of cell 0.
typedef struct tp_generation
{
    tephra_bounds positions;
    tp_box velocities;
} tp_generation;

/// At the start of the emitter's memory. The particles follow.
typedef struct tp_ring_state
{
    tephra_ring ring;
    double clock; // seconds, wrapping with the ticks
    double latest_dt;
    tephra_position anchor; // where the emitter's anchor is, from the corner of cell 0
    // A box cannot shrink when a particle leaves, so there are two: the older is forgotten once all
    // that were born before `generation_start` have expired.
    tp_generation older, newer;
    uint64_t generation_start;
    // The live particle that was last read, so that reading them in order takes linear time.
    uint64_t read_cursor;
    uint32_t read_index;
    bool read_valid;
    uint32_t live; // as last counted
    bool live_valid;
} tp_ring_state;

enum
{
    TP_RING_HEADER = (sizeof(tp_ring_state) + TP_CACHE_LINE - 1) / TP_CACHE_LINE * TP_CACHE_LINE,
};

extern const tp_store tp_ring_store;

static inline tp_ring_state *tp_ring_of(const tp_emitter *emitter)
{
    return (tp_ring_state *)emitter->memory;
}

static inline tephra_ring_particle *tp_ring_at(const tephra_ring *ring, uint64_t cursor)
{
    return (tephra_ring_particle *)&ring->particles[cursor % ring->capacity];
}

static inline float tp_ring_random(const tephra_ring_particle *particle, int which)
{
    return (float)particle->random[which] / 65535;
}

static inline float tp_ring_seconds(const tephra_ring *ring, const tephra_ring_particle *particle)
{
    return (float)(ring->now - particle->birth) / TEPHRA_RING_TICKS;
}

/// How many times faster than the clock the particle ages.
static inline float tp_ring_pace(const tephra_ring *ring, const tephra_ring_particle *particle)
{
    return 1 + tp_ring_random(particle, 0) * ring->lifetime_randomness;
}

static inline bool tp_ring_is_alive(const tephra_ring *ring, const tephra_ring_particle *particle)
{
    return tp_ring_seconds(ring, particle) * tp_ring_pace(ring, particle) < ring->lifetime;
}

/// The first cursor from `expired` on whose particle is less than `seconds` old.
uint64_t tp_ring_first_younger(const tephra_ring *ring, float seconds);

/// Splits a position into the nearest cell corner and what is left over.
tephra_vec3 tp_ring_split(tephra_position position, uint16_t cell[4]);

// The members of tp_ring_store that are in births.c and reading.c.
void tp_ring_give_birth(tp_emitter *emitter, const tp_slice *slice, const tp_births *births,
                        const tephra_emit_desc *emit);
void tp_ring_shed(tp_emitter *emitter, uint32_t count, bool unseen);
uint32_t tp_ring_live(const tp_emitter *emitter);
bool tp_ring_read(const tp_emitter *emitter, const struct tp_kernels *kernels, uint32_t index,
                  tephra_particle *particle);
uint64_t tp_ring_hash(const tp_emitter *emitter, const struct tp_kernels *kernels, uint64_t hash);

#endif
