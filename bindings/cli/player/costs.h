// The table of what each emitter and module costs.
#ifndef TEPHRA_CLI_COSTS_H
#define TEPHRA_CLI_COSTS_H

#include "graphics/pen.h"

/// Starts zeroed. Its owner counts the `steps` and `frames`.
typedef struct tp_costs
{
    bool shown;
    uint32_t steps, frames; ///< Since the world's sums were last cleared.
    double seconds;
    struct tp_cost_row *rows; ///< The dearest emitter first, each followed by its modules.
    uint32_t count, capacity;
} tp_costs;

void tp_costs_destroy(tp_costs *costs);

/// Clears the world's sums, and has it keep them only if the table is shown. The rows stay.
void tp_costs_restart(tp_costs *costs, tephra_world *world);

/// Makes the rows anew from the world's sums, unless there has been no step.
void tp_costs_gather(tp_costs *costs, tephra_world *world);

/// Lets real time pass, and gathers now and then.
void tp_costs_tick(tp_costs *costs, tephra_world *world, double seconds);

/// From the top of `room`. Modules that cost next to nothing are left out. Where it is too low, the
/// cheaper emitters show no modules.
void tp_costs_draw(const tp_costs *costs, const tp_pen *pen, tp_box room);

void tp_costs_print(const tp_costs *costs);

#endif
