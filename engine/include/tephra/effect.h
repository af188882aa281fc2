// Playing effects and reading what they do.
#ifndef TEPHRA_EFFECT_H
#define TEPHRA_EFFECT_H

#include <tephra/module.h>

/// A generation of 0 is the null handle. A call with a stale handle is a harmless error.
typedef struct tephra_effect
{
    uint32_t index, generation;
} tephra_effect;

/// The same, for an object that can break.
typedef struct tephra_destructible
{
    uint32_t index, generation;
} tephra_destructible;

/// Gives an effect parameter `count` numbers: one for each component, or one for all components
/// of a vector, or three for a colour that is opaque.
typedef struct tephra_argument
{
    const char *name;
    uint32_t count;
    double value[4];
} tephra_argument;

typedef struct tephra_play_desc
{
    uint32_t size;
    float scale; ///< 1. Multiplies shapes, speeds, gravity and sizes.
    tephra_position position;
    tephra_quat rotation;
    bool keep;   ///< Keep the handle valid after the effect finishes, until it is killed.
    bool seeded; ///< Use `seed`. Otherwise each play gets its own from the world's.
    uint64_t seed;
    uint64_t user; ///< Comes back in events.
    const tephra_argument *params;
    uint32_t param_count;
} tephra_play_desc;

TEPHRA_API void tephra_play_desc_init(tephra_play_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_play_desc)

/// `name` is "pack:name", or a bare name from the default pack. A null `desc` is the default.
/// Returns the null handle on failure.
TEPHRA_API tephra_effect tephra_world_play(tephra_world *world, const char *name,
                                           const tephra_play_desc *desc);

/// The effect travels there during the next step, and spawns along the way. A null `position` or
/// `rotation` stays as it is.
TEPHRA_API tephra_result tephra_effect_move(tephra_world *world, tephra_effect effect,
                                            const tephra_position *position,
                                            const tephra_quat *rotation);

/// As tephra_effect_move(), but at once, leaving no trail and passing on no velocity.
TEPHRA_API tephra_result tephra_effect_teleport(tephra_world *world, tephra_effect effect,
                                                const tephra_position *position,
                                                const tephra_quat *rotation);

/// Where the effect was last sent. Either output may be null.
TEPHRA_API tephra_result tephra_effect_pose(tephra_world *world, tephra_effect effect,
                                            tephra_position *position, tephra_quat *rotation);

/// Takes effect from the next step or emit.
TEPHRA_API tephra_result tephra_effect_set(tephra_world *world, tephra_effect effect,
                                           const tephra_argument *param);

/// Writes the parameter's components, and zeros up to four numbers.
TEPHRA_API tephra_result tephra_effect_get(tephra_world *world, tephra_effect effect,
                                           const char *param, double *value);

/// Writes the parameter's type, which a reload can change.
TEPHRA_API tephra_result tephra_effect_param_type(tephra_world *world, tephra_effect effect,
                                                  const char *param, tephra_type *type);

typedef struct tephra_emit_desc
{
    uint32_t size;
    uint32_t count;                  ///< 1.
    const tephra_position *position; ///< Stands in for the effect's position, unless null.
    tephra_vec3 velocity;            ///< In the world, added to what the modules give.
} tephra_emit_desc;

TEPHRA_API void tephra_emit_desc_init(tephra_emit_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_emit_desc)

/// Spawns at once, even from a stopped effect. Between steps, the new particles meet no custom
/// module's `update` until the next. A null `emitter` is the first.
TEPHRA_API tephra_result tephra_effect_emit(tephra_world *world, tephra_effect effect,
                                            const char *emitter, const tephra_emit_desc *desc);

/// Stops spawning. Live particles run out their lives, then TEPHRA_EVENT_FINISHED fires once.
TEPHRA_API tephra_result tephra_effect_stop(tephra_world *world, tephra_effect effect);

/// Frees the effect and its particles at once, kept or not. No event fires.
TEPHRA_API tephra_result tephra_effect_kill(tephra_world *world, tephra_effect effect);

/// Starts the emitters' clocks again. Live particles stay, and only an empty emitter prewarms.
TEPHRA_API tephra_result tephra_effect_restart(tephra_world *world, tephra_effect effect);

/// False once the effect has finished, kept or not.
TEPHRA_API bool tephra_effect_alive(const tephra_world *world, tephra_effect effect);

/// Whether it is far out of view, and takes no steps. It catches up when the camera turns to it,
/// and before a call that changes a parameter, or stops, restarts, emits from, counts or reads it.
TEPHRA_API bool tephra_effect_asleep(const tephra_world *world, tephra_effect effect);

/// Live particles in one emitter, or in all if `emitter` is null. 0 for a stale handle.
TEPHRA_API uint32_t tephra_effect_count(tephra_world *world, tephra_effect effect,
                                        const char *emitter);

/// The box round the live particles, sizes included. Returns false if there is none.
TEPHRA_API bool tephra_effect_bounds(const tephra_world *world, tephra_effect effect,
                                     tephra_bounds *bounds);

/// One particle as the world sees it: the effect's position, rotation and scale are applied.
typedef struct tephra_particle
{
    tephra_position position, old_position;
    tephra_vec3 velocity, base_velocity;
    tephra_vec3 size, base_size;
    tephra_color color, base_color;
    float rotation, rotation_rate, base_rotation_rate;
    float life, lifetime;
    uint32_t id;
    bool frozen;
    /// The particle's value in payload column `c` is the four bytes at c * 4 * TEPHRA_LANES.
    const void *columns;
} tephra_particle;

/// Particle `index` of an emitter (null: the first), or null if there is none. Deaths change the
/// order. Valid until the next call on this world.
TEPHRA_API const tephra_particle *tephra_effect_particle(tephra_world *world, tephra_effect effect,
                                                         const char *emitter, uint32_t index);

typedef enum tephra_event_type
{
    TEPHRA_EVENT_FINISHED, ///< The effect has stopped spawning and its last particle has died.
    TEPHRA_EVENT_MODULE,   ///< A module or a trigger raised it at a particle, or it was timed.
    TEPHRA_EVENT_DAMAGED,  ///< An object took a hit.
    TEPHRA_EVENT_BROKEN,   ///< It has come apart, after any wait for the budget.
    TEPHRA_EVENT_DETACHED, ///< One fragment has left an object that still stands.
    TEPHRA_EVENT_GONE,     ///< A broken object's lifespan is over.
    TEPHRA_EVENT_SETTLED,  ///< Its fragments have come to rest. Only its own `on_event` is told.
} tephra_event_type;

typedef struct tephra_event
{
    tephra_event_type type;
    tephra_effect effect;
    tephra_position position;
    uint64_t user;
    char name[TEPHRA_MAX_NAME + 1]; ///< As "finished" or "broken", or what the module called it.
    tephra_destructible object;     ///< Null for an effect's event, and `effect` for an object's.
    tephra_vec3 normal;             ///< With `position` and `amount`, the hit that caused it.
    float amount;
    uint32_t fragment; ///< The one that detached.
    /// For TEPHRA_EVENT_MODULE: the particle's, before any impact, which also gives a `normal`.
    tephra_vec3 velocity;
    float age; ///< For that type too: seconds from it to the end of the step.
} tephra_event;

/// Takes the oldest unread event, or returns null. Valid until the next call on this world. Past
/// 65,536 unread events, new module events are dropped and counted.
TEPHRA_API const tephra_event *tephra_world_poll_event(tephra_world *world);

#endif
