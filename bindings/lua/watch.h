// Notices a stage that the JIT does not compile. Trace aborts cannot tell, since healthy code has
// them too, and a profiler needs a signal handler. But a debug hook fires only in the interpreter,
// so now and then a few particles run with one that counts calls.
#ifndef TEPHRA_LUA_WATCH_H
#define TEPHRA_LUA_WATCH_H

#include "runtime.h"

enum
{
    /// Particles. A hook aborts any trace that is being recorded, so a sample is kept short.
    TP_WATCH_SAMPLE = 32,
};

/// Starts zeroed.
typedef struct tp_watch
{
    uint64_t unwatched, pause;   ///< Particles since the last sample, and more to wait than usual.
    uint32_t particles, batches; ///< In this sample.
    tp_sighting seen;
    uint32_t strikes;         ///< Samples in a row that were interpreted.
    uint32_t telling_strikes; ///< The latest of those that were of long batches.
    bool compiled, reported;
} tp_watch;

/// Whether to watch some of the next `count` particles.
bool tp_watch_is_due(tp_watch *watch, uint32_t count);

void tp_watch_begin(tp_runtime *runtime, const tp_watch *watch);

/// `allowance` is the calls that the interpreter would have made for compiled code too.
void tp_watch_end(tp_runtime *runtime, tp_watch *watch, int stage, uint32_t count,
                  uint32_t allowance);

#endif
