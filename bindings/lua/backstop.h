// Notices a script whose operations take far longer than their price, as some can be made to.
//
// A stretch is a time for which one pack runs. What it takes beyond a generous time for each of its
// operations is a debt, which cheap operations pay off. Coarse wall time is quick to read, and
// right on average, so it is used until there is a debt to speak of. Only the thread's own time can
// convict.
#ifndef TEPHRA_LUA_BACKSTOP_H
#define TEPHRA_LUA_BACKSTOP_H

#include <stdbool.h>

/// Start it as zeros.
typedef struct tp_backstop
{
    double since, debt; ///< Seconds.
    bool running;
    bool suspicious; ///< So the clock is the thread's.
} tp_backstop;

void tp_backstop_start(tp_backstop *backstop);

/// Ends the stretch, if one is running. Returns whether the debt is now too large for a world whose
/// script_budget is `budget`.
bool tp_backstop_end(tp_backstop *backstop, double operations, double budget);

#endif
