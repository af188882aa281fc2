// The built-in modules' names and settings. Their maths is in kernels/.
#ifndef TEPHRA_PARTICLES_BUILTINS_H
#define TEPHRA_PARTICLES_BUILTINS_H

#include <tephra/definition.h>

/// Spawn modules come first, and those that run over a particle's life last.
typedef enum tp_module_kind
{
    TP_LIFETIME,
    TP_BOX,
    TP_SPHERE,
    TP_DISC,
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
    TP_SPEED_OVER_LIFE,
    TP_SIZE_OVER_LIFE,
    TP_COLOR_OVER_LIFE,
    TP_CUSTOM, ///< Not built in: a script's or the host's callbacks.
} tp_module_kind;

static inline bool tp_runs_at_spawn_only(tp_module_kind kind)
{
    return kind < TP_GRAVITY;
}

static inline bool tp_runs_over_life(tp_module_kind kind)
{
    return kind >= TP_SPEED_OVER_LIFE && kind < TP_CUSTOM;
}

/// Whether the module's setting at `index` has no meaning below 0.
bool tp_setting_is_unsigned(tp_module_kind kind, uint32_t index);

/// The fields of tephra_block.
const tephra_field *tp_base_fields(uint32_t *count);

#endif
