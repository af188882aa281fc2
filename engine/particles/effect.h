// A playing effect: a pose, parameters and emitters.
#ifndef TEPHRA_PARTICLES_EFFECT_H
#define TEPHRA_PARTICLES_EFFECT_H

#include "base/pool.h"
#include "particles/emitter.h"

/// How the effect came to its pose in the latest step. `age` seconds before, it was at
/// position - velocity * age, with rotation * cos(a) + backwards * sin(a), a = turn_rate * age.
typedef struct tp_motion
{
    tephra_position velocity;
    double speed;
    tephra_quat backwards;
    float turn_rate;
} tp_motion;

/// What tephra_effect_recolor() was given, if it has been called.
typedef struct tp_recoloring
{
    bool set;
    float tint[4], hue;
} tp_recoloring;

/// Where a sequence has got to.
typedef struct tp_playhead
{
    double time; // within the lap
    uint32_t lap, next_cue;
} tp_playhead;

typedef struct tp_sleep
{
    double owed;  // seconds
    double nap;   // the most that it may owe
    double reach; // of its particles, from its position
} tp_sleep;

/// The fragment that an effect rides on, unless `object` is null.
typedef struct tp_mount
{
    tephra_destructible object;
    uint32_t fragment;
    tephra_vec3 offset;
    bool upright;
    double until; // on the world's clock
} tp_mount;

typedef struct tp_effect
{
    tp_definition *definition;
    bool moved;    // since the latest step, or in it
    bool stepped;  // by a worker, in the step that is under way
    bool finished; // and said so
    bool keep;
    bool stopped;    // by the host or a hook
    bool orphaned;   // its definition has been removed, so it runs out
    bool barren;     // on a dedicated server: its clocks run, but it makes no particles
    bool held;       // so `keep` is set, in case the definition comes back
    bool host_keeps; // what `keep` was before that
    bool asleep;
    bool drawn;          // since the latest step
    tp_basis gravity[2]; // from the world into each tephra_space, scale included
    tp_motion motion;
    tp_recoloring recoloring;

    tp_pose pose, previous;
    float scale;
    tephra_effect handle;
    uint64_t user, seed;
    uint32_t breaks;       // counts its teleports and restarts, which part a ribbon
    uint32_t *alive;       // a count of the effects that one pack's scripts have started, or null
    tp_tally tally;        // of the emitters that it had under earlier definitions
    tephra_position shift; // of the origin since it started, which the default of a point follows
    uint32_t given;        // a bit for each parameter that no longer follows its default
    /// While a reload is on trial: the same effect under the last good definition, as yet
    /// unstepped.
    struct tp_effect *former;
    struct tp_effect *successor; // while a migration is being prepared
    tp_playhead playhead;
    tp_sleep sleep; // while it is asleep
    tp_mount mount;
    double *params; // four numbers each
    size_t size;    // of this allocation
    tp_emitter emitters[];
} tp_effect;

/// Bytes, without its emitters' particles.
size_t tp_effect_size(const tp_definition *definition);

/// Whether one more effect stays within one of `shares` equal parts of the quota. Sets an error if
/// not.
bool tp_effect_fits(const tp_pool *pool, const tp_definition *definition, uint32_t shares);

/// `desc` has been checked and has its seed. The caller keeps the definition alive. Returns null
/// on failure.
tp_effect *tp_effect_create(tp_pool *pool, tp_definition *definition, const tephra_play_desc *desc);
void tp_effect_destroy(tp_effect *effect, tp_pool *pool);

tephra_result tp_effect_set(tp_effect *effect, const tephra_argument *param);
void tp_effect_move(tp_effect *effect, tp_pose pose, bool teleport);
/// Sets `motion` to the way from the previous pose to the new one in `dt` seconds.
void tp_effect_travel(tp_effect *effect, double dt);
void tp_effect_shift_origin(tp_effect *effect, tephra_position origin);

/// Sets the emitters' clocks to 0.
void tp_effect_rewind(tp_effect *effect);
void tp_effect_stop(tp_effect *effect);

/// Works out the settings, and prewarms. Comes before the first step, and after each rewind.
void tp_effect_start(tp_effect *effect, const tp_step *step);
/// Ask for the memory that a step will touch: the first when the effect is two away in a loop, and
/// the second, which reads the effect, when it is next. Null is ignored.
void tp_effect_prefetch(const tp_effect *effect);
void tp_effect_prefetch_particles(const tp_effect *effect);

void tp_effect_step(tp_effect *effect, const tp_step *step, double dt);
void tp_effect_emit(tp_effect *effect, const tp_step *step, uint32_t index,
                    const tephra_emit_desc *desc);

/// Has no particles, and will make none unless told to.
bool tp_effect_is_done(const tp_effect *effect);
bool tp_effect_would_be_done(const tp_effect *effect, bool orphaned);

/// Places in use, which in a ring can be more than the live particles.
uint32_t tp_effect_count(const tp_effect *effect);
uint32_t tp_effect_live(const tp_effect *effect);

void tp_effect_add_tally(const tp_effect *effect, tp_tally *sum);

/// Widens `bounds` to hold the effect's particles. Returns false if it has none.
bool tp_effect_widen_bounds(const tp_effect *effect, tephra_bounds *bounds);

uint64_t tp_effect_hash(const tp_effect *effect, const struct tp_kernels *kernels, uint64_t hash);

/// A copy of `old` under another definition, with its particles. Returns null if memory runs out.
tp_effect *tp_effect_migrate(const tp_effect *old, tp_definition *definition, tp_pool *pool,
                             const tp_step *step);

/// Gives birth to a scratch particle in each emitter that no effect has yet done that for, to try
/// the callbacks that a step happened not to reach. Returns false if any emitter has failed, now or
/// before, and is not excused.
bool tp_effect_rehearse(tp_effect *effect, tp_pool *pool, const tp_step *step);

/// Where the effect is `remaining` seconds before the end of the step, unless `emit` says
/// otherwise.
tephra_position tp_effect_birthplace(const tp_effect *effect, double remaining,
                                     const tephra_emit_desc *emit);

/// A world position in the effect's own frame.
tephra_vec3 tp_effect_localize(const tp_effect *effect, tephra_position position);

/// From the positions in an emitter's blocks to the world.
tp_transform tp_emitter_transform(const tp_emitter *emitter);

/// Where an emitter is at the end of a slice, in the terms of its blocks.
typedef struct tp_frame
{
    tephra_vec3 position;
    tephra_vec3 travel;   // how fast that position moves, which in local space it does not
    tephra_vec3 velocity; // the effect's
    tephra_vec3 push;     // added to the velocity of each birth
    tephra_quat rotation, backwards;
    float turn_rate, scale;
} tp_frame;

tp_frame tp_emitter_frame(const tp_emitter *emitter, double remaining,
                          const tephra_emit_desc *emit);

#endif
