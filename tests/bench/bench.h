// The benchmark harness. Times on a shared machine wander, so a case measures Tephra and a peer in
// turn and reports the median ratio.
#ifndef TEPHRA_BENCH_H
#define TEPHRA_BENCH_H

#include "cases.h"

#include <tephra/tephra.h>

enum
{
    BENCH_MIN_ROUNDS = 5,
    BENCH_MAX_ROUNDS = 99,
};

typedef enum bench_verdict
{
    BENCH_NOTE, ///< A figure with no target of its own.
    BENCH_MET,
    BENCH_MISSED,
    BENCH_SKIPPED,
    BENCH_VERDICTS,
} bench_verdict;

typedef struct bench
{
    int rounds;
    int rows[BENCH_VERDICTS];
} bench;

#define BENCH_DECLARE(name) void bench_##name(bench *run);
BENCH_CASES(BENCH_DECLARE)

/// Does some work, and returns its cost in a unit that both sides of a comparison share.
typedef struct bench_side
{
    double (*measure)(void *context);
    void *context;
} bench_side;

/// Medians over the rounds. `ratio` is the median of each round's cost / peer_cost.
typedef struct bench_result
{
    double cost, peer_cost, ratio;
} bench_result;

bench_result bench_compare(const bench *run, bench_side tephra, bench_side peer);

/// The value that this share of them are below. It sorts them.
double bench_quantile(double *values, int count, double share);

/// Prints a row of the table. `format` describes what was measured.
void bench_row(bench *run, const char *what, const char *target, bench_verdict verdict,
               const char *format, ...) __attribute__((format(printf, 5, 6)));

bench_verdict bench_judge(bool met);

/// Ends the program with a message. `world` (which may be null) adds its last error.
_Noreturn void bench_fail(const tephra_world *world, const char *what);

static inline void bench_require(bool ok, const tephra_world *world, const char *what)
{
    if (!ok)
        bench_fail(world, what);
}

/// Nanoseconds of this thread's processor time, which other programs disturb least.
double bench_cpu_ns(void);

/// Nanoseconds of real time, for work on several threads.
double bench_wall_ns(void);

#endif
