// The fountain in LÖVE, in a process of its own that waits between measurements.
#ifndef TEPHRA_BENCH_LOVE_H
#define TEPHRA_BENCH_LOVE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct love_peer
{
    pid_t process;
    FILE *requests, *replies;
} love_peer;

/// Returns once the fountain is warm, or returns false if `xvfb-run love` cannot run.
bool love_start(love_peer *love, uint32_t live, int steps);

/// For a bench_side whose context is a love_peer: nanoseconds for each live particle in a step.
double love_measure(void *context);

void love_stop(love_peer *love);

#endif
