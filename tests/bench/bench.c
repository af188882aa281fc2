#include "bench.h"

#include <dlfcn.h>
#include <math.h>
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

bench_result bench_medians(const double *costs, const double *peer_costs, int count)
{
    double ours[BENCH_MAX_ROUNDS], theirs[BENCH_MAX_ROUNDS], ratios[BENCH_MAX_ROUNDS];
    for (int i = 0; i < count; i++)
    {
        ours[i] = costs[i];
        theirs[i] = peer_costs ? peer_costs[i] : 1;
        ratios[i] = ours[i] / theirs[i];
    }
    return (bench_result){bench_quantile(ours, count, 0.5), bench_quantile(theirs, count, 0.5),
                          bench_quantile(ratios, count, 0.5)};
}

bench_result bench_compare(const bench *run, bench_side tephra, bench_side peer)
{
    double costs[BENCH_MAX_ROUNDS], peer_costs[BENCH_MAX_ROUNDS];
    for (int round = 0; round < run->rounds; round++)
    {
        peer_costs[round] = peer.measure(peer.context);
        costs[round] = tephra.measure(tephra.context);
    }
    return bench_medians(costs, peer_costs, run->rounds);
}

bool bench_has_cores(bench *run, const char *what, uint32_t threads)
{
    if (tephra_cpu_count() < threads)
        bench_skip(run, what, "too few processors");
    return tephra_cpu_count() >= threads;
}

void *bench_load_peer(const char *name, const char *symbol)
{
    char path[64];
    (void)snprintf(path, sizeof path, "build-peers/%s.so", name);
    void *module = dlopen(path, RTLD_NOW);
    return module ? dlsym(module, symbol) : NULL;
}

double bench_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

void *bench_allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        bench_fail(NULL, "allocating");
    return memory;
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
