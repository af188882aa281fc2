// What each emitter and each module costs the processor.
#ifndef TEPHRA_PROFILE_H
#define TEPHRA_PROFILE_H

#include <tephra/base.h>

/// Turning it on sets every cost to 0, and turning it off keeps them. While it is on, steps and
/// draw lists keep to the calling thread and take longer. Their results stay the same.
TEPHRA_API tephra_result tephra_world_set_profiling(tephra_world *world, bool on);

/// Sums over every effect that has played a definition. A reload that replaces it starts from 0.
typedef struct tephra_cost
{
    const char *effect, *emitter;
    const char *module;  ///< Its label, or null for the whole emitter, which includes its modules.
    double step_seconds; ///< Simulating: in steps, and in calls such as play and emit.
    double draw_seconds; ///< Filling and sorting draw lists. The graphics driver is not counted.
    uint64_t particles;  ///< That the emitter has now.
} tephra_cost;

/// Lists each emitter of the effects that have cost anything, followed by its modules. Returns null
/// past the last. Valid until the next call on this world.
TEPHRA_API const tephra_cost *tephra_world_cost_at(tephra_world *world, uint32_t index);

#endif
