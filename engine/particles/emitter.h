// A playing emitter: its blocks of particles and its clock.
#ifndef TEPHRA_PARTICLES_EMITTER_H
#define TEPHRA_PARTICLES_EMITTER_H

#include "base/boxes.h"
#include "base/events.h"
#include "base/jobs.h"
#include "base/random.h"
#include "particles/timeline.h"

/// A setting's value for this step: `low`, plus `span` times a random number for a range.
typedef struct tp_uniform
{
    float low[4], span[4];
} tp_uniform;

typedef struct tp_tally
{
    uint64_t spawned, dropped;
} tp_tally;

typedef struct tp_emitter
{
    tp_emitter_def *def;
    struct tp_effect *effect;
    char *memory; // the store's
    tp_uniform *uniforms;
    uint64_t enabled; // a bit for each module, by level of detail and failure
    uint32_t count;   // of places in use
    uint32_t slices;  // counts them, to key the random numbers of updates
    tp_box extent;    // of the positions, relative to the origin
    float largest;    // the widest stored size: current if it keeps those, else base
    uint32_t lod;
    tp_timeline timeline;
    bool strayed; // a particle was removed because its position was not finite

    uint64_t failed; // a bit for each custom module that did; then it spawns no more
    uint32_t key, next_id;
    uint32_t first_id;      // since the effect last started
    tephra_position anchor; // what world-space positions are relative to
    uint32_t anchored_at;   // `slices` when the anchor last moved
    float longest_life;     // that a survey has seen, if a custom module may set it
    double *custom_params;
    struct tp_figure_state *figure; // null unless its definition has a figure
    tp_tally tally;
    uint64_t serial;   // unique in the world, and kept for as long as its particles are
    double since_emit; // seconds since the host last made it emit
    /// Where the effect began, with no shift of the origin: noise and gusts are pinned there.
    tephra_position home;
    double remaining;                     // of the step, after the slice that is under way
    const struct tp_colliders *colliders; // null unless it collides
    const struct tp_step *step;           // only while its particles are being moved
    bool excused;        // it had failed before a reload too, so failing does not undo that
    uint32_t settled_id; // `next_id` when the world's budget was last kept
    double start;        // in a sequence, on its effect's clock
} tp_emitter;

/// The triggers that have fired: see triggers.h. A world has one, for whichever effect is in a
/// slice.
typedef struct tp_causes
{
    tp_context *context;
    struct tp_cause *items;
    uint64_t *order; // scratch, as long as `items`
    size_t count, capacity, order_capacity;
    uint64_t dropped;
    bool starved; // one was dropped for want of memory
} tp_causes;

/// What a step needs from the world.
typedef struct tp_step
{
    const struct tp_kernels *kernels;
    const tp_jobs *jobs;           // null on a worker thread
    const tephra_position *camera; // may be null
    tp_events *events;             // null where nobody must hear of them
    bool between_steps;
    const struct tp_colliders *colliders; // may be null
    struct tp_causes *causes;             // null where no trigger must fire
    double spawn_scale;
} tp_step;

/// A part of a step.
typedef struct tp_slice
{
    const tp_step *step;
    double dt;
    double remaining; // of the step, after this slice
    /// Too long for a custom update, which may be unstable at such a `dt` and is left out. Without
    /// it the built-in modules could carry a particle anywhere, so those alive or in bursts only
    /// age.
    bool skims;
} tp_slice;

static inline bool tp_is_local(const tp_emitter *emitter)
{
    return emitter->def->info.space == TEPHRA_SPACE_LOCAL;
}

static inline uint32_t tp_module_key(const tp_emitter *emitter, const tp_module *module)
{
    return tp_random_key(emitter->key, module->label_hash);
}

/// How far a module's pattern has moved by `time`: a sum, so that its speed can change smoothly.
typedef struct tp_drift
{
    tephra_position way;
    double time;
} tp_drift;

/// It lies after the module's last setting.
static inline tp_uniform *tp_drift_place(const tp_emitter *emitter, const tp_module *module)
{
    return &emitter->uniforms[module->inputs->uniform + module->info.param_count];
}

static inline tp_drift tp_drift_of(const tp_emitter *emitter, const tp_module *module)
{
    tp_drift drift;
    memcpy(&drift, tp_drift_place(emitter, module), sizeof drift);
    return drift;
}

/// Chooses the level of detail, and works out the settings that vary (or `all`) at the clock's
/// time.
void tp_emitter_prepare(tp_emitter *emitter, const tp_step *step, bool all);

/// Works out one setting of one module, with a curve over the duration read at `phase`.
void tp_emitter_resolve(tp_emitter *emitter, const tp_module *module, uint32_t index, double phase);

void tp_emitter_prewarm(tp_emitter *emitter, const tp_step *step);
/// The most slices that a step or a prewarm of `dt` seconds is cut into. A null `def` is
/// any emitter.
double tp_most_slices(const tp_emitter_def *def, double dt);

void tp_emitter_advance(tp_emitter *emitter, const tp_step *step, double dt);

// The parts of that, for emitters that take their slices together.

/// A step up to this long is one slice.
#define TP_LONGEST_PLAIN_STEP 0.25
/// A longer step or prewarm is taken as this, so that no clock, nor a rate times one, is infinite.
#define TP_LONGEST_STEP 1e18

enum
{
    TP_COARSE_SLICES = 64,
};

/// Where the next slice of a longer one ends, in seconds before the step does. `coarse` starts at
/// TP_COARSE_SLICES.
double tp_plan_common_slice(double left, int *coarse);
/// In seconds, where nothing that comes of a birth lasts beyond `longest_life`.
double tp_prewarm_time(const tp_emitter_def *def, double prewarm, double longest_life);
/// Carries the live particles through a slice. The caller has advanced the timeline's `time`.
void tp_emitter_carry(tp_emitter *emitter, const tp_slice *slice);
/// Then makes the births of `span` seconds, which end `later` before the slice does. Those that
/// would be older than `horizon` when the step ends are only counted.
void tp_emitter_spawn(tp_emitter *emitter, const tp_slice *slice, double span, double later,
                      double horizon);

static inline double tp_emitter_spawn_scale(const tp_emitter *emitter, const tp_step *step)
{
    return emitter->def->scalable ? step->spawn_scale : 1;
}

/// Counts births that lived and died unseen.
static inline void tp_emitter_skip_births(tp_emitter *emitter, double count)
{
    emitter->tally.spawned += (uint64_t)count;
    emitter->next_id += (uint32_t)(uint64_t)count;
}

/// How an emitter keeps its particles: in payload blocks, or in a ring. All that decides when and
/// where they are born is the same for both.
typedef struct tp_store
{
    /// Takes over the emitter's new memory. May be null.
    void (*init)(tp_emitter *emitter);
    /// Works out settings of its own. May be null.
    void (*resolve)(tp_emitter *emitter);
    /// Carries the particles, of which there are some, to the end of the slice.
    void (*update)(tp_emitter *emitter, const tp_slice *slice);
    /// Appends the births that fit. `emit` is null unless the host asked for them.
    void (*give_birth)(tp_emitter *emitter, const tp_slice *slice, const tp_births *births,
                       const tephra_emit_desc *emit);
    /// Takes the particles from `first` on into the bounds, and removes those that died at birth.
    void (*admit)(tp_emitter *emitter, const tp_step *step, uint32_t first);
    /// Removes some: the last to be born, which nobody has seen yet, or else any. Null where it is
    /// enough to lower `count`.
    void (*shed)(tp_emitter *emitter, uint32_t count, bool unseen);
    /// Fills an empty emitter from one of an earlier definition. `scratch` has room for a block.
    void (*adopt)(tp_emitter *emitter, const tp_emitter *old, const tp_step *step,
                  tephra_block *scratch);

    /// The longest that a new particle can live, as far as is known.
    double (*longest_life)(const tp_emitter *emitter);
    /// How far, in the world, a sprite can reach from its particle's position.
    float (*margin)(const tp_emitter *emitter);
    /// At most `count`.
    uint32_t (*live)(const tp_emitter *emitter);
    /// Returns false if `index` is not below the live count.
    bool (*read)(const tp_emitter *emitter, const struct tp_kernels *kernels, uint32_t index,
                 tephra_particle *particle);
    uint64_t (*hash)(const tp_emitter *emitter, const struct tp_kernels *kernels, uint64_t hash);
} tp_store;

/// How far from its centre a sprite of this width can reach, at any rotation.
static inline float tp_sprite_reach(float size)
{
    return TP_MIN(size, 1e18F) * 0.70711F;
}

/// How many more births its `total` allows.
static inline double tp_emitter_births_left(const tp_emitter *emitter)
{
    uint32_t total = emitter->def->total, born = emitter->next_id - emitter->first_id;
    return total == 0 ? HUGE_VAL : total - TP_MIN(born, total);
}

/// How many of the births fit. The rest are counted as dropped.
static inline uint32_t tp_emitter_fit(tp_emitter *emitter, const tp_births *births)
{
    uint32_t count = (uint32_t)TP_MIN(births->count, emitter->def->info.max - emitter->count);
    emitter->tally.dropped += (uint64_t)births->count - count;
    return count;
}

static inline void tp_emitter_count_births(tp_emitter *emitter, uint32_t count)
{
    emitter->count += count;
    emitter->next_id += count;
    emitter->tally.spawned += count;
}

#endif
