// The figures of a run: printed as they come, and written for tools/bench_report.lua.
#ifndef TEPHRA_BENCH_REPORT_H
#define TEPHRA_BENCH_REPORT_H

#include <stdbool.h>
#include <stdio.h>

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
    const char *name; ///< Of the case that is running.
    char cpu[128];
    char gpu[128]; ///< Empty unless that case draws.
    FILE *results; ///< May be null.
    int rows[BENCH_VERDICTS];
} bench;

/// Medians over the rounds. `ratio` is the median of each round's cost / peer_cost.
typedef struct bench_result
{
    double cost, peer_cost, ratio;
} bench_result;

/// What a figure's target limits.
typedef enum bench_reading
{
    BENCH_AMOUNT,     ///< The cost itself, from above.
    BENCH_NOTHING,    ///< The cost, which must be 0 or less. `target` is unused.
    BENCH_COST,       ///< Times the peer's cost, from above.
    BENCH_SPEED,      ///< Times the peer's speed, from below.
    BENCH_EXCESS,     ///< Percent over the peer's cost, from above.
    BENCH_DIFFERENCE, ///< Percent from the peer's figure, either way.
} bench_reading;

typedef struct bench_figure
{
    const char *what; ///< Unique in its case.
    const char *unit;
    bench_result result;
    const char *peer; ///< May be null.
    bench_reading reading;
    double target;          ///< 0 is none.
    const char *other_peer; ///< May be null. No ratio is taken against it.
    double other_cost;
} bench_figure;

/// Names the machine, and writes the headings.
void bench_begin_report(bench *run, const char *cpu_path);

void bench_report(bench *run, bench_figure figure);

/// A figure with no peer. A `most` of 0 is no target.
void bench_amount(bench *run, const char *what, double amount, const char *unit, double most);

/// An amount of which there should be none.
void bench_nothing(bench *run, const char *what, double amount, const char *unit);

void bench_skip(bench *run, const char *what, const char *why);

#endif
