#include "report.h"

#include <tephra/base.h>

#include <math.h>
#include <string.h>

enum
{
    RESULTS_VERSION = 1,
    TEXT_SIZE = 96,
};

typedef struct row
{
    char amount[TEXT_SIZE], peer[2 * TEXT_SIZE], ratio[TEXT_SIZE], target[TEXT_SIZE];
    double margin; // how many times worse the figure could be and still meet its target, or NaN
    bench_verdict verdict;
} row;

static void read_cpu_name(char name[TEXT_SIZE])
{
    char line[256];
    FILE *file = fopen("/proc/cpuinfo", "r");
    while (file && fgets(line, sizeof line, file))
        if (sscanf(line, "model name : %95[^\t\n]", name) == 1)
            break;
    if (file)
        (void)fclose(file);
}

void bench_begin_report(bench *run, const char *cpu_path)
{
    char name[TEXT_SIZE] = "Unknown processor";
    read_cpu_name(name);
    (void)snprintf(run->cpu, sizeof run->cpu, "%s, %u cores, %s", name, tephra_cpu_count(),
                   cpu_path);
    printf("Tephra %s on %s. Medians of %d rounds.\n", tephra_version(), run->cpu, run->rounds);
    if (run->results)
        (void)fprintf(run->results,
                      "tephra_bench %d\n"
                      "case\tmeasure\ttephra\tpeer\tratio\ttarget\tmargin\tverdict\tcpu\tgpu\n",
                      RESULTS_VERSION);
}

// Those that show three digits, or none of a whole number.
static int decimals(double number)
{
    return number == floor(number) ? 0 : (int)fmin(fmax(2 - floor(log10(fabs(number))), 0), 6);
}

static void append_amount(char *text, size_t size, const char *peer, double amount,
                          const char *unit)
{
    size_t used = strlen(text);
    (void)snprintf(text + used, size - used, "%s%s%s%.*f%s%s", used ? "; " : "", peer ? peer : "",
                   peer ? ", " : "", decimals(amount), amount, *unit && *unit != '%' ? " " : "",
                   unit);
}

static void weigh(row *self, const bench_figure *figure)
{
    double ratio = figure->result.ratio, target = figure->target, excess = 100 * (ratio - 1);
    switch (figure->reading)
    {
    case BENCH_AMOUNT:
        (void)snprintf(self->target, TEXT_SIZE, "%g%s%s at most", target,
                       *figure->unit && *figure->unit != '%' ? " " : "", figure->unit);
        self->margin = target / (figure->result.cost < 0 ? 0 : figure->result.cost);
        break;
    case BENCH_NOTHING:
        (void)snprintf(self->target, TEXT_SIZE, "None");
        self->margin = NAN;
        break;
    case BENCH_COST:
        (void)snprintf(self->ratio, TEXT_SIZE, "%.*f× its cost", decimals(ratio), ratio);
        (void)snprintf(self->target, TEXT_SIZE, "%g× at most", target);
        self->margin = target / ratio;
        break;
    case BENCH_SPEED:
        (void)snprintf(self->ratio, TEXT_SIZE, "%.*f× its speed", decimals(1 / ratio), 1 / ratio);
        (void)snprintf(self->target, TEXT_SIZE, "%g× at least", target);
        self->margin = 1 / (ratio * target);
        break;
    case BENCH_EXCESS:
        (void)snprintf(self->ratio, TEXT_SIZE, "%+.1f%%", excess);
        (void)snprintf(self->target, TEXT_SIZE, "+%g%% at most", target);
        self->margin = (1 + target / 100) / ratio;
        break;
    case BENCH_DIFFERENCE:
        (void)snprintf(self->ratio, TEXT_SIZE, "%+.1f%%", excess);
        (void)snprintf(self->target, TEXT_SIZE, "Within %g%%", target);
        self->margin = fmin((1 + target / 100) / ratio, ratio / (1 - target / 100));
        break;
    }
}

static void write_row(bench *run, const char *what, const row *self)
{
    static const char *const words[BENCH_VERDICTS] = {"", "met", "MISSED", "skipped"};
    printf("  %-64s %-12s %-28s %-18s %-16s %s\n", what, self->amount, self->peer, self->ratio,
           self->target, words[self->verdict]);
    (void)fflush(stdout);
    run->rows[self->verdict]++;
    if (!run->results)
        return;
    char margin[TEXT_SIZE] = "";
    if (!isnan(self->margin))
        (void)snprintf(margin, sizeof margin, "%.4g", self->margin);
    (void)fprintf(run->results, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", run->name, what,
                  self->amount, self->peer, self->ratio, self->target, margin, words[self->verdict],
                  run->cpu, run->gpu);
    (void)fflush(run->results); // a later case may fail
}

void bench_report(bench *run, bench_figure figure)
{
    row self = {0};
    append_amount(self.amount, sizeof self.amount, NULL, figure.result.cost, figure.unit);
    if (figure.peer)
        append_amount(self.peer, sizeof self.peer, figure.peer, figure.result.peer_cost,
                      figure.unit);
    if (figure.other_peer)
        append_amount(self.peer, sizeof self.peer, figure.other_peer, figure.other_cost,
                      figure.unit);
    weigh(&self, &figure);
    if (figure.reading == BENCH_NOTHING)
        self.verdict = figure.result.cost <= 0 ? BENCH_MET : BENCH_MISSED;
    else if (figure.target > 0)
        self.verdict = self.margin >= 1 ? BENCH_MET : BENCH_MISSED;
    else
    {
        self.target[0] = '\0';
        self.margin = NAN;
    }
    write_row(run, figure.what, &self);
}

void bench_amount(bench *run, const char *what, double amount, const char *unit, double most)
{
    bench_report(run, (bench_figure){what, unit, {.cost = amount}, .target = most});
}

void bench_nothing(bench *run, const char *what, double amount, const char *unit)
{
    bench_report(run, (bench_figure){what, unit, {.cost = amount}, .reading = BENCH_NOTHING});
}

void bench_skip(bench *run, const char *what, const char *why)
{
    row self = {.margin = NAN, .verdict = BENCH_SKIPPED};
    (void)snprintf(self.peer, sizeof self.peer, "%s", why);
    write_row(run, what, &self);
}
