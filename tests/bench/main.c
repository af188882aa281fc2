// tephra_bench [--rounds N] [--results FILE] [CASE...]. A missed target is a finding, not a
// failure: the exit status is 0 unless a case could not run or gave a wrong result.
#include "scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
                  "usage: tephra_bench [--rounds %d..%d] [--results FILE] [CASE...]\ncases:",
                  BENCH_MIN_ROUNDS, BENCH_MAX_ROUNDS);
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

static void run_cases(bench *run, const bool *chosen)
{
    // A copy of the program on another machine uses the checkout that it is started in.
    if (access("tests/bench", F_OK) != 0 && chdir(BENCH_ROOT) != 0)
        printf("Cases that read files must be started in a checkout.\n");
    tephra_world *world = scene_world(NULL);
    bench_begin_report(run, tephra_world_stats(world)->cpu_path);
    tephra_world_destroy(world);
    for (int i = 0; i < CASE_COUNT; i++)
    {
        if (chosen && !chosen[i])
            continue;
        double start = bench_wall_ns();
        run->name = cases[i].name;
        run->gpu[0] = '\0';
        printf("\n%s\n", run->name);
        cases[i].run(run);
        printf("  (%.0f s)\n", (bench_wall_ns() - start) / 1e9);
    }
    printf("\n%d met, %d missed, %d skipped\n", run->rows[BENCH_MET], run->rows[BENCH_MISSED],
           run->rows[BENCH_SKIPPED]);
}

int main(int argc, char **argv)
{
    bench run = {.rounds = DEFAULT_ROUNDS};
    bool chosen[CASE_COUNT] = {false};
    bool all = true;
    const char *results = NULL;
    for (int i = 1; i < argc; i++)
    {
        if (strcmp(argv[i], "--help") == 0)
        {
            print_usage(stdout);
            return 0;
        }
        if (strcmp(argv[i], "--results") == 0 && i + 1 < argc)
        {
            results = argv[++i];
            continue;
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

    run.results = results ? fopen(results, "w") : NULL;
    if (!results || run.results)
        run_cases(&run, all ? NULL : chosen);
    if (results && (!run.results || ferror(run.results) || fclose(run.results) != 0))
    {
        (void)fprintf(stderr, "tephra_bench: cannot write \"%s\"\n", results);
        return 1;
    }
    return 0;
}
