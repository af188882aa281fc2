// The benchmark harness. Times on a shared machine wander, so a case measures Tephra and a peer in
// turn and reports the median ratio. Cases run in the repository's root.
#ifndef TEPHRA_BENCH_H
#define TEPHRA_BENCH_H

#include "cases.h"
#include "report.h"

#include <tephra/tephra.h>

enum
{
    BENCH_MIN_ROUNDS = 5,
    BENCH_MAX_ROUNDS = 99,
};

#define BENCH_DECLARE(name) void bench_##name(bench *run);
BENCH_CASES(BENCH_DECLARE)

/// Does some work, and returns its cost in a unit that both sides of a comparison share.
typedef struct bench_side
{
    double (*measure)(void *context);
    void *context;
} bench_side;

bench_result bench_compare(const bench *run, bench_side tephra, bench_side peer);

/// The value that this share of them are below. It sorts them.
double bench_quantile(double *values, int count, double share);

/// The medians of `count` pairs of costs. With null `peer_costs` it has only a cost.
bench_result bench_medians(const double *costs, const double *peer_costs, int count);

/// Whether the machine has that many processors. If not, it reports `what` as skipped.
bool bench_has_cores(bench *run, const char *what, uint32_t threads);

/// A symbol of build-peers/`name`.so, or null if `./dev bench` has not built that.
void *bench_load_peer(const char *name, const char *symbol);

/// The next of a series from 0 up to 1.
double bench_random(uint64_t *state);

/// Ends the program with a message. `world` (which may be null) adds its last error.
_Noreturn void bench_fail(const tephra_world *world, const char *what);

static inline void bench_require(bool ok, const tephra_world *world, const char *what)
{
    if (!ok)
        bench_fail(world, what);
}

/// Zeroed, and never null.
void *bench_allocate(size_t count, size_t size);

/// Nanoseconds of this thread's processor time, which other programs disturb least.
double bench_cpu_ns(void);

/// Nanoseconds of real time, for work on several threads.
double bench_wall_ns(void);

#endif
