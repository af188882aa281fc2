#include "bench.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int compare_numbers(const void *a, const void *b)
{
    double left = *(const double *)a;
    double right = *(const double *)b;
    return (left > right) - (left < right);
}

double bench_quantile(double *values, int count, double share)
{
    qsort(values, (size_t)count, sizeof *values, compare_numbers);
    double place = share * (count - 1);
    return (values[(int)floor(place)] + values[(int)ceil(place)]) / 2;
}

static double median(double *values, int count)
{
    return bench_quantile(values, count, 0.5);
}

bench_result bench_compare(const bench *run, bench_side tephra, bench_side peer)
{
    double costs[BENCH_MAX_ROUNDS];
    double peer_costs[BENCH_MAX_ROUNDS];
    double ratios[BENCH_MAX_ROUNDS];
    for (int round = 0; round < run->rounds; round++)
    {
        peer_costs[round] = peer.measure(peer.context);
        costs[round] = tephra.measure(tephra.context);
        ratios[round] = costs[round] / peer_costs[round];
    }
    return (bench_result){median(costs, run->rounds), median(peer_costs, run->rounds),
                          median(ratios, run->rounds)};
}

void bench_row(bench *run, const char *what, const char *target, bench_verdict verdict,
               const char *format, ...)
{
    static const char *const words[BENCH_VERDICTS] = {"", "met", "MISSED", "skipped"};
    char measured[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(measured, sizeof measured, format, arguments);
    va_end(arguments);
    printf("%-38s %-50s %-28s %s\n", what, measured, target, words[verdict]);
    (void)fflush(stdout);
    run->rows[verdict]++;
}

bench_verdict bench_judge(bool met)
{
    return met ? BENCH_MET : BENCH_MISSED;
}

void bench_fail(const tephra_world *world, const char *what)
{
    (void)fprintf(stderr, "tephra_bench: %s failed. %s\n", what,
                  world ? tephra_world_last_error(world) : "");
    exit(1);
}

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double bench_cpu_ns(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

double bench_wall_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}
