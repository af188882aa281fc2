// Notices a stage that the JIT does not compile. Trace aborts cannot tell, since healthy code has
// them too, and a profiler needs a signal handler. But a debug hook fires only in the interpreter,
// so now and then a batch runs with one that counts calls.
#ifndef TEPHRA_LUA_WATCH_H
#define TEPHRA_LUA_WATCH_H

#include "runtime.h"

/// Starts zeroed. All but `strikes` count particles.
typedef struct tp_watch
{
    uint64_t unwatched, pause;
    uint64_t watched;
    tp_sighting seen;
    uint32_t strikes;
    bool compiled, reported;
} tp_watch;

/// Whether to watch the next `count` particles. If so, call tp_watch_end() after them.
bool tp_watch_begin(tp_runtime *runtime, tp_watch *watch, uint32_t count);

/// `allowance` is the calls that the interpreter would have made for compiled code too.
void tp_watch_end(tp_runtime *runtime, tp_watch *watch, int stage, uint32_t count,
                  uint32_t allowance);

#endif
