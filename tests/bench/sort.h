// What sort_bench.c and peers/stable_sort.cpp share.
#ifndef TEPHRA_BENCH_SORT_H
#define TEPHRA_BENCH_SORT_H

#include <stdint.h>

typedef struct sort_entry
{
    float depth;
    uint32_t index;
} sort_entry;

/// Greatest depth first.
typedef void sort_function(sort_entry *entries, uint32_t count);

#endif
