// Defining effects from C, and looking at the definitions that a world holds.
#ifndef TEPHRA_DEFINITION_H
#define TEPHRA_DEFINITION_H

#include <tephra/draw.h>
#include <tephra/effect.h>
#include <tephra/mesh.h>
#include <tephra/module.h>

enum
{
    TEPHRA_MAX_EMITTERS = 64,        ///< In one effect.
    TEPHRA_MAX_MODULES = 64,         ///< In one emitter.
    TEPHRA_MAX_BURSTS = 256,         ///< In one emitter.
    TEPHRA_MAX_LODS = 8,             ///< In one emitter.
    TEPHRA_MAX_TRIGGERS = 8,         ///< In one emitter.
    TEPHRA_MAX_GENERATIONS = 64,     ///< Of a cycle of triggers.
    TEPHRA_MAX_TIMED_EVENTS = 256,   ///< In one effect.
    TEPHRA_MAX_PRIORITY = 1000,      ///< And its negative is the least.
    TEPHRA_MAX_KEYS = 64,            ///< In one curve.
    TEPHRA_MAX_PARTICLES = 16777216, ///< The largest `max`.
};

typedef enum tephra_value_kind
{
    TEPHRA_VALUE_UNSET,  ///< The default applies.
    TEPHRA_VALUE_SINGLE, ///< `a`.
    TEPHRA_VALUE_RANGE,  ///< Drawn between `a` and `b`.
    TEPHRA_VALUE_CURVE,  ///< Through `keys`, and level outside them.
} tephra_value_kind;

/// A constant, with as many components as the setting has, or else an effect parameter. A scalar,
/// or a float parameter, fills each component of a vector setting. A range between two scalars is
/// drawn once, so `size` stays square; one between vectors is drawn for each component.
typedef struct tephra_operand
{
    double constant[4];
    const char *param;
    bool scalar; ///< The constant is one number, constant[0].
} tephra_operand;

/// How a curve goes from one key to the next. None leaves the span of their two values.
typedef enum tephra_ease
{
    TEPHRA_EASE_LINEAR,
    TEPHRA_EASE_SMOOTH, ///< A monotone cubic, with no corner where two such stretches meet.
    TEPHRA_EASE_IN,     ///< t^2
    TEPHRA_EASE_OUT,    ///< 1 - (1 - t)^2
    TEPHRA_EASE_IN_OUT, ///< 3 t^2 - 2 t^3
    TEPHRA_EASE_IN_CUBIC,
    TEPHRA_EASE_OUT_CUBIC,
    TEPHRA_EASE_STEP, ///< Holds until the next key.
} tephra_ease;

typedef struct tephra_key
{
    double time; ///< 0 to 1, and not below the previous key's.
    double value[4];
} tephra_key;

/// A curve runs over the particle's life in a *_over_life module, otherwise over the emitter's
/// duration.
typedef struct tephra_value
{
    tephra_value_kind kind;
    uint32_t key_count;
    const tephra_key *keys;
    tephra_operand a, b;
    tephra_ease ease;         ///< Of a curve, between every two keys.
    const tephra_ease *eases; ///< Null, or one for each key in place of that: the way to the next.
} tephra_value;

TEPHRA_API tephra_value tephra_number(double value);
TEPHRA_API tephra_value tephra_vector(double x, double y, double z);
TEPHRA_API tephra_value tephra_rgba(double r, double g, double b, double a);
TEPHRA_API tephra_value tephra_parameter(const char *name);
/// Each end is a constant or a parameter.
TEPHRA_API tephra_value tephra_range(tephra_value min, tephra_value max);
TEPHRA_API tephra_value tephra_curve(const tephra_key *keys, uint32_t count);
/// Writes the four components of a curve at `time`: at a jump, those after it. With no keys, zeros.
TEPHRA_API void tephra_curve_at(const tephra_value *curve, double time, double *value);

/// A value for one of a module's parameters.
typedef struct tephra_setting
{
    const char *name;
    tephra_value value;
} tephra_setting;

typedef struct tephra_module_desc
{
    uint32_t size;
    uint32_t setting_count;
    const tephra_setting *settings;
    const char *name;
    const char *label;              ///< Null: the name, then name_2, name_3 for repeats.
    const tephra_module_type *type; ///< Null: the built-in module called `name`.
    void *user;                     ///< For the type's callbacks.
    const char *source;             ///< "file:line" to start messages with, or null.
    tephra_mesh mesh;               ///< For mesh_surface. The definition keeps its own reference.
} tephra_module_desc;

TEPHRA_API void tephra_module_desc_init(tephra_module_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_module_desc)

typedef struct tephra_builtin
{
    const char *name;
    uint32_t param_count;
    const tephra_param *params; ///< A module with one setting calls it "value".
} tephra_builtin;

/// Lists the built-in modules. Returns null past the last.
TEPHRA_API const tephra_builtin *tephra_builtin_at(uint32_t index);

typedef struct tephra_burst
{
    double time;
    tephra_value count;
} tephra_burst;

/// Applies from `distance` outwards, until a farther level takes over.
typedef struct tephra_lod
{
    double distance;
    tephra_value rate; ///< Replaces the emitter's, unless unset.
    const char *const *disable;
    uint32_t disable_count;
} tephra_lod;

typedef enum tephra_space
{
    TEPHRA_SPACE_WORLD, ///< Particles stay where they were born when the effect moves.
    TEPHRA_SPACE_LOCAL, ///< Particles move and turn with the effect.
} tephra_space;

typedef enum tephra_trigger_kind
{
    TEPHRA_ON_BIRTH,
    TEPHRA_ON_DEATH,     ///< Of old age, or by a module. Not by the budget or tephra_effect_kill().
    TEPHRA_ON_COLLISION, ///< The emitter needs a collide module.
    TEPHRA_ON_SIGNAL,    ///< One of the emitter's custom modules emits `signal`.
} tephra_trigger_kind;

/// What a child's red, green and blue are multiplied by.
typedef enum tephra_inheritance
{
    TEPHRA_INHERIT_NONE,
    TEPHRA_INHERIT_CURRENT, ///< Its parent's colour at that moment.
    TEPHRA_INHERIT_BASE,    ///< Its parent's base colour, which does not fade.
} tephra_inheritance;

/// When something happens to a particle, makes children there, or tells the game, or both. A curve
/// runs over the parent's life.
typedef struct tephra_trigger_desc
{
    uint32_t size;
    tephra_trigger_kind on;
    const char *signal;
    const char *emit;    ///< An emitter of the same effect, or null.
    const char *event;   ///< The name of a TEPHRA_EVENT_MODULE to raise, or null.
    tephra_value count;  ///< 1.
    tephra_value chance; ///< 1.
    /// 0: the share of the parent's velocity that a child gets, mirrored in a surface that it hit.
    tephra_value inherit_velocity;
    tephra_inheritance inherit_color;
    float min_speed; ///< 0. For a collision, into the surface.
    bool align;      ///< True: at a collision, the children's +Y is the surface's normal.
    /// 3. Where `emit` leads back to this emitter, how many triggers of that cycle one line of
    /// descent may go through.
    uint32_t generations;
} tephra_trigger_desc;

TEPHRA_API void tephra_trigger_desc_init(tephra_trigger_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_trigger_desc)

/// In an array of descriptors, all have the same `size`.
typedef struct tephra_emitter_desc
{
    uint32_t size;
    uint32_t max;     ///< 2048.
    const char *name; ///< Null: "emitter", then "emitter_2" and so on.
    const char *source;
    tephra_value rate;      ///< Births a second. A range is drawn once for each play.
    tephra_value per_meter; ///< Births for each metre that the effect moves.
    /// Seconds of spawning. Infinity (the default): for ever, or to the last burst if there are
    /// only bursts.
    double duration;
    double prewarm; ///< Seconds simulated when the effect starts. Infinity: until it is steady.
    bool loop;
    tephra_space space;
    const tephra_burst *bursts;
    const tephra_module_desc *modules;
    const tephra_lod *lods;
    uint32_t burst_count, module_count, lod_count;
    tephra_blend blend;     ///< Alpha.
    tephra_texture texture; ///< Null: a soft dot. The definition keeps its own reference.
    const struct tephra_ring_desc *ring;     ///< Null, except for a ring emitter.
    const struct tephra_look_desc *look;     ///< Null: plain sprites. See look.h.
    const struct tephra_figure_desc *figure; ///< Null: only sprites. See figure.h.
    const tephra_trigger_desc *triggers;
    uint32_t trigger_count;
    /// It starts `delay` seconds after the effect does, or after the emitter named `after` stops
    /// spawning. A range is drawn for each play, and for each loop of the effect.
    tephra_value delay;
    const char *after;
    int32_t priority; ///< Added to the effect's.
    bool scalable;    ///< True: TEPHRA_HOOK_SPAWN_SCALE applies to it.
} tephra_emitter_desc;

TEPHRA_API void tephra_emitter_desc_init(tephra_emitter_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_emitter_desc)

/// Raised as a TEPHRA_EVENT_MODULE at the effect, `time` seconds into each loop.
typedef struct tephra_timed_event
{
    double time;
    const char *name;
} tephra_timed_event;

/// The hooks may make any call on the world but step and destroy.
typedef struct tephra_effect_desc
{
    uint32_t size;
    const char *name; ///< "pack:name", or a bare name.
    const char *source;
    const tephra_param *params;
    const tephra_emitter_desc *emitters;
    uint32_t param_count, emitter_count;
    void *user;
    /// Inside play and restart, before the prewarm.
    void (*on_start)(void *user, tephra_effect effect);
    /// After a step, for each event that a module raised and then for TEPHRA_EVENT_FINISHED. The
    /// effect still exists.
    void (*on_event)(void *user, const tephra_event *event);
    /// Once nothing uses the definition any more. Not called if defining fails. It must not call
    /// the world.
    void (*on_release)(void *user);
    const struct tephra_effect_look_desc *look; ///< Null: as its emitters say. See look.h.
    /// Infinity (the default): as long as its emitters take. Otherwise all spawning ends then, or
    /// with `loop` starts again.
    double duration;
    bool loop;
    const tephra_timed_event *events;
    uint32_t event_count;
    int32_t priority; ///< At the world's particle budget, the lowest give way first.
    /// 0: the world's, or never if the effect has events for the game. Infinity: never.
    double sleep_distance;
} tephra_effect_desc;

TEPHRA_API void tephra_effect_desc_init(tephra_effect_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_effect_desc)

/// Makes the effect playable. It replaces a definition of the same name, and effects that are
/// playing carry their particles over, as in a hot reload.
TEPHRA_API tephra_result tephra_world_define_effect(tephra_world *world,
                                                    const tephra_effect_desc *desc);

/// A field takes one column for each component, from `column` on.
typedef struct tephra_field
{
    const char *name;
    tephra_type type;
    int32_t column;
} tephra_field;

typedef struct tephra_module_info
{
    const char *name;
    const char *label;
    uint32_t column, column_count; ///< The declared fields, then the settings drawn at birth.
    uint32_t field_count, param_count;
    const tephra_field *fields;
    const tephra_field *params; ///< `column` is -1 unless the parameter is drawn at birth.
} tephra_module_info;

typedef struct tephra_emitter_info
{
    const char *name;
    uint32_t max;
    uint32_t column_count; ///< A particle takes four bytes for each.
    uint32_t base_field_count, module_count;
    const tephra_field *base_fields;
    const tephra_module_info *const *modules;
    tephra_space space;
    bool ring; ///< Then it keeps a tephra_ring_particle for each particle, and no columns.
} tephra_emitter_info;

/// Valid while the definition is in the world or is playing.
typedef struct tephra_effect_info
{
    const char *name;
    const char *source; ///< Null if none was given.
    uint32_t param_count, emitter_count;
    const tephra_param *params;
    const tephra_emitter_info *const *emitters;
} tephra_effect_info;

/// Lists the definitions in the order in which they were made. Returns null past the last.
TEPHRA_API const tephra_effect_info *tephra_world_effect_at(const tephra_world *world,
                                                            uint32_t index);

/// Resolves `name` as tephra_world_play() does. Returns null if there is no such effect.
TEPHRA_API const tephra_effect_info *tephra_world_find_effect(tephra_world *world,
                                                              const char *name);

/// Returns null for a stale handle.
TEPHRA_API const tephra_effect_info *tephra_effect_definition(const tephra_world *world,
                                                              tephra_effect effect);

#endif
