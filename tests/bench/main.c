// tephra_bench [--rounds N] [CASE...]. A missed target is a finding, not a failure: the exit status
// is 0 unless a case could not run or gave a wrong result.
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BENCH_ENTRY(name) {#name, bench_##name},

static const struct
{
    const char *name;
    void (*run)(bench *run);
} cases[] = {BENCH_CASES(BENCH_ENTRY)};

enum
{
    CASE_COUNT = sizeof cases / sizeof cases[0],
    DEFAULT_ROUNDS = 7,
};

static void print_usage(FILE *stream)
{
    (void)fprintf(stream,
                  "usage: tephra_bench [--rounds %d..%d] [CASE...]\ncases:", BENCH_MIN_ROUNDS,
                  BENCH_MAX_ROUNDS);
    for (int i = 0; i < CASE_COUNT; i++)
        (void)fprintf(stream, " %s", cases[i].name);
    (void)fputc('\n', stream);
}

static bool read_rounds(const char *text, bench *run)
{
    char *end = NULL;
    long rounds = strtol(text, &end, 10);
    run->rounds = (int)rounds;
    return *end == '\0' && rounds >= BENCH_MIN_ROUNDS && rounds <= BENCH_MAX_ROUNDS;
}

static bool choose(const char *name, bool *chosen)
{
    for (int i = 0; i < CASE_COUNT; i++)
        if (strcmp(cases[i].name, name) == 0)
        {
            chosen[i] = true;
            return true;
        }
    return false;
}

static void print_heading(bench *run)
{
    tephra_world *world = tephra_world_create(NULL);
    bench_require(world != NULL, NULL, "making a world");
    printf("Tephra %s, %s path, %u processors. Medians of %d rounds; ns are for each particle.\n\n",
           tephra_version(), tephra_world_stats(world)->cpu_path, tephra_cpu_count(), run->rounds);
    tephra_world_destroy(world);
    bench_row(run, "Case", "Target", BENCH_NOTE, "Measured");
}

int main(int argc, char **argv)
{
    bench run = {.rounds = DEFAULT_ROUNDS};
    bool chosen[CASE_COUNT] = {false};
    bool all = true;
    for (int i = 1; i < argc; i++)
    {
        if (strcmp(argv[i], "--help") == 0)
        {
            print_usage(stdout);
            return 0;
        }
        bool is_rounds = strcmp(argv[i], "--rounds") == 0 && i + 1 < argc;
        if (!(is_rounds ? read_rounds(argv[++i], &run) : choose(argv[i], chosen)))
        {
            (void)fprintf(stderr, "tephra_bench: cannot use \"%s\"\n", argv[i]);
            print_usage(stderr);
            return 2;
        }
        all = all && is_rounds;
    }

    print_heading(&run);
    for (int i = 0; i < CASE_COUNT; i++)
        if (all || chosen[i])
            cases[i].run(&run);
    printf("\n%d met, %d missed, %d skipped\n", run.rows[BENCH_MET], run.rows[BENCH_MISSED],
           run.rows[BENCH_SKIPPED]);
    return 0;
}
