// The built-in modules' names and settings. Their maths is in kernels/.
#ifndef TEPHRA_PARTICLES_BUILTINS_H
#define TEPHRA_PARTICLES_BUILTINS_H

#include <tephra/definition.h>

/// Spawn modules come first, and those that run over a particle's life last.
typedef enum tp_module_kind
{
    TP_LIFETIME,
    TP_UNTIL_STOPPED,
    TP_POSITION,
    TP_BOX,
    TP_SPHERE,
    TP_DISC,
    TP_CIRCLE,
    TP_LINE,
    TP_CONE_SHAPE,
    TP_MESH_SURFACE,
    TP_VELOCITY,
    TP_CONE,
    TP_SPRAY,
    TP_INHERIT_VELOCITY,
    TP_SIZE,
    TP_COLOR,
    TP_ROTATION,
    TP_SPIN,
    TP_GRAVITY,
    TP_DRAG,
    TP_CURL_NOISE,
    TP_VORTEX,
    TP_ATTRACTOR,
    TP_WIND,
    TP_ORBIT,
    TP_SPEED_LIMIT,
    TP_KILL_PLANE,
    TP_KILL_BOX,
    TP_KILL_SPHERE,
    TP_COLLIDE,
    TP_SPEED_OVER_LIFE,
    TP_SIZE_OVER_LIFE,
    TP_COLOR_OVER_LIFE,
    TP_CUSTOM, ///< Not built in: a script's or the host's callbacks.
} tp_module_kind;

enum
{
    TP_MOST_OCTAVES = 4,
    // The indices of some settings.
    TP_NOISE_SCROLL = 2,
    TP_NOISE_OCTAVES = 3,
    TP_WIND_GUST_FREQUENCY = 3,
    TP_ATTRACTOR_KILL_RADIUS = 4,
};

static inline bool tp_runs_at_spawn_only(tp_module_kind kind)
{
    return kind < TP_GRAVITY;
}

static inline bool tp_runs_over_life(tp_module_kind kind)
{
    return kind >= TP_SPEED_OVER_LIFE && kind < TP_CUSTOM;
}

static inline bool tp_runs_after_move(tp_module_kind kind)
{
    return kind >= TP_KILL_PLANE && kind <= TP_COLLIDE;
}

/// Whether a curve for this setting runs over the particle's life, and not the emitter's duration.
bool tp_setting_is_over_life(tp_module_kind kind, uint32_t index);

/// Whether this setting describes a pattern that all particles share, so it cannot be a range.
bool tp_setting_is_shared(tp_module_kind kind, uint32_t index);

/// Whether the module's setting at `index` has no meaning below 0.
bool tp_setting_is_unsigned(tp_module_kind kind, uint32_t index);

/// The fields of tephra_block.
const tephra_field *tp_base_fields(uint32_t *count);

#endif
