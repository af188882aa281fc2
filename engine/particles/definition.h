// An effect as it was defined: checked, laid out and shared by all that play it.
#ifndef TEPHRA_PARTICLES_DEFINITION_H
#define TEPHRA_PARTICLES_DEFINITION_H

#include "assets/textures.h"
#include "base/arena.h"
#include "base/names.h"
#include "base/pool.h"
#include "particles/builtins.h"
#include "particles/value.h"

/// One setting of one module.
typedef struct tp_input
{
    int32_t column;   // where each particle keeps what it drew at birth, or -1
    uint32_t uniform; // its index among the emitter's `uniforms`
    bool varies;      // must be resolved again in each step
    tp_value value;
} tp_input;

typedef struct tp_module
{
    tp_module_kind kind;
    uint32_t label_hash; // keys its random numbers, so reordering modules does not change them
    const tp_input *inputs;
    uint32_t first_param; // a custom module's index among the emitter's custom parameters
    bool reported;        // its failure has been told once
    tephra_module_callback *spawn, *update;
    void *user;
    struct tp_mesh *mesh; // which it wants loaded, or null
    tephra_module_info info;
    tp_time_account account;
} tp_module;

typedef struct tp_burst
{
    double time;
    tp_value count;
} tp_burst;

typedef struct tp_lod
{
    double distance;
    uint64_t modules; // a bit for each that is enabled
    const tp_value *rate;
} tp_lod;

/// Which current values an emitter keeps in memory. One that it does not keep is a function of the
/// base values and is worked out when something reads it, so a step never touches those columns.
typedef enum tp_storage
{
    TP_STORE_BASE,     ///< None.
    TP_STORE_VELOCITY, ///< Velocity alone: it differs from its base, and forces depend on order.
    TP_STORE_ALL,      ///< A custom module may read or write any of them.
} tp_storage;

/// How many of the base particle's columns, from the first, hold something.
static inline uint32_t tp_stored_columns(tp_storage storage)
{
    size_t end = storage == TP_STORE_BASE       ? offsetof(tephra_block, rotation_rate)
                 : storage == TP_STORE_VELOCITY ? offsetof(tephra_block, size)
                                                : sizeof(tephra_block);
    return (uint32_t)(end / sizeof(float[TEPHRA_LANES]));
}

typedef struct tp_emitter_def
{
    const struct tp_store *store;
    const void *store_def; // what a store other than the blocks compiled for itself
    size_t memory;         // of the one allocation that the store gets
    tp_storage storage;
    uint32_t block_size;
    tp_module *modules;
    tp_stopwatch *stopwatch; // the world's
    // A bit for each module that is:
    uint64_t updating;      // built in, and run by a step
    uint64_t looks;         // built in, and run only when size or colour is read
    uint64_t custom_spawn;  // custom, with a spawn
    uint64_t custom_update; // custom, with an update
    uint64_t drawing;       // given a range that each particle keeps
    uint64_t after_move;    // built in, and acts on the way that each particle has just come
    uint64_t drifting;      // built in, with a pattern that moves as time passes
    int32_t collision;      // the first of the collide module's columns, or -1: see collision.h
    bool varies;            // some input does
    bool loop;
    bool passive;     // spawns only when told to
    bool bursts_only; // so it is over after the last, with no duration
    bool warned;      // of positions that were not finite
    bool rehearsed;   // see tp_effect_rehearse()
    bool scalable;
    int8_t until_stopped;         // the index of its last such module, or -1
    int32_t priority;             // with its effect's
    struct tp_triggers *triggers; // may be null
    uint32_t name_hash;
    uint32_t uniform_count, custom_param_count;
    uint32_t burst_count, lod_count;
    uint32_t total; // births after which it stops for good, or 0
    double duration, prewarm;
    const tp_burst *bursts; // by time
    const tp_lod *lods;     // by distance; the first is full detail, at distance 0
    tp_value per_meter;
    tp_texture *texture;
    tephra_material material;
    const struct tp_look *look;     // may be null
    const struct tp_figure *figure; // may be null
    bool hides_sprites;
    const char *source;
    tephra_emitter_info info;
    tp_time_account account; // without its modules'
} tp_emitter_def;

/// Both return the account to go back to: see stopwatch.h.
static inline tp_time_account *tp_charge_emitter(tp_emitter_def *def)
{
    return tp_charge(def->stopwatch, &def->account);
}

static inline tp_time_account *tp_charge_module(tp_emitter_def *def, uint32_t index)
{
    return tp_charge_part(def->stopwatch, &def->modules[index].account);
}

/// After a run of modules.
static inline void tp_charge_rest(tp_emitter_def *def)
{
    tp_charge_part(def->stopwatch, &def->account);
}

typedef enum tp_standing
{
    TP_NEW,      ///< Nothing has been migrated to it yet.
    TP_ON_TRIAL, ///< If it fails in the next step, the definition before it comes back.
    TP_PROVEN,
} tp_standing;

typedef struct tp_definition
{
    tephra_effect_info info;
    tp_emitter_def *emitters;
    bool custom; // has a custom module, so it steps on the calling thread
    bool has_figures;
    bool passive;  // every emitter is
    bool prewarms; // some emitter does
    bool raises;   // has triggers or timed events, so it steps on the calling thread
    bool audible;  // the game may be listening to it
    const struct tp_sequence *sequence; // null if each emitter goes its own way
    double sleep_distance;              // 0: the world's
    tp_room room; // what each of its effects takes of the pool's quota; zero if it is trusted
    tp_standing standing;
    uint32_t references;
    uint32_t name_hash;
    struct tp_definition *previous, *next, *same_bucket; // for the world's registry
    void *user;
    void (*on_start)(void *user, tephra_effect effect);
    void (*on_event)(void *user, const tephra_event *event);
    void (*on_release)(void *user);
    const struct tp_effect_look *look; // may be null
    tp_textures *textures;
    struct tp_meshes *meshes;
    tp_arena arena;
} tp_definition;

struct tp_compiler;

/// Gives an emitter that has been compiled as usual a store of another kind.
typedef bool tp_store_compiler(const struct tp_compiler *compiler, const tephra_emitter_desc *desc,
                               tp_emitter_def *emitter);

/// Returns null on failure. The caller holds the one reference.
tp_definition *tp_definition_compile(tp_textures *textures, struct tp_meshes *meshes,
                                     const tephra_effect_desc *given,
                                     tp_store_compiler *compile_ring);

/// Returns true if that was the last reference.
bool tp_definition_release(tp_definition *definition);

/// Where `suggestion->typed` stands among `params`, or -1 with the nearest name offered.
int32_t tp_param_index(const tephra_param *params, uint32_t count, tp_suggestion *suggestion);

/// The index of an effect parameter or emitter, or -1 and an error that suggests the nearest name.
/// A null emitter name is the first.
int32_t tp_definition_param(const tp_definition *definition, const char *name);
int32_t tp_definition_emitter(const tp_definition *definition, const char *name);

#endif
