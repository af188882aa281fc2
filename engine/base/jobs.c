#include "base/jobs.h"

#include "base/platform.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

enum
{
    TASKS_PER_THREAD = 8, // slack for a thread that starts late or is interrupted
};

// A step hands out several batches in a row, and waking a thread takes longer than a small one.
static const double SPIN_SECONDS = 100e-6;

// Each thread starts on its own run of tasks, so from step to step it meets the same memory. When
// that runs out it takes from the others'.
typedef struct worker
{
    alignas(TP_CACHE_LINE) atomic_uint next;
    uint32_t end;
    uint32_t index;
    struct tp_workers *team;
    tp_thread thread;
} worker;

typedef struct tp_workers
{
    alignas(TP_CACHE_LINE) atomic_uint batch; // odd while a batch is open
    atomic_uint inside;                       // threads that may be reading the batch
    atomic_uint sleepers;
    atomic_bool quit;
    tephra_task *task;
    void *context;
    tp_monitor monitor;
    uint32_t count, started;
    worker members[]; // the first is the calling thread
} tp_workers;

static void drain(tp_workers *team, uint32_t self)
{
    for (uint32_t offset = 0; offset < team->count; offset++)
    {
        worker *owner = &team->members[(self + offset) % team->count];
        while (atomic_load_explicit(&owner->next, memory_order_relaxed) < owner->end)
        {
            uint32_t index = atomic_fetch_add_explicit(&owner->next, 1, memory_order_relaxed);
            if (index < owner->end)
                team->task(team->context, index);
        }
    }
}

static bool has_news(tp_workers *team, unsigned seen)
{
    return atomic_load(&team->batch) != seen || atomic_load(&team->quit);
}

static void wait_for_news(tp_workers *team, unsigned seen)
{
    double until = tp_platform_seconds() + SPIN_SECONDS;
    while (!has_news(team, seen) && tp_platform_seconds() < until)
        tp_thread_yield();
    if (has_news(team, seen))
        return;

    tp_monitor_lock(&team->monitor);
    atomic_fetch_add(&team->sleepers, 1);
    while (!has_news(team, seen))
        tp_monitor_wait(&team->monitor);
    atomic_fetch_sub(&team->sleepers, 1);
    tp_monitor_unlock(&team->monitor);
}

static void wake(tp_workers *team)
{
    if (atomic_load(&team->sleepers) == 0)
        return;
    tp_monitor_lock(&team->monitor);
    tp_monitor_unlock(&team->monitor);
    tp_monitor_wake_all(&team->monitor);
}

static void worker_main(void *argument)
{
    worker *self = argument;
    tp_workers *team = self->team;
    while (!atomic_load(&team->quit))
    {
        atomic_fetch_add(&team->inside, 1);
        unsigned seen = atomic_load(&team->batch);
        if (seen % 2 == 1)
            drain(team, self->index);
        atomic_fetch_sub(&team->inside, 1);
        wait_for_news(team, seen);
    }
}

static void run_on_workers(void *user, tephra_task *task, void *context, uint32_t count)
{
    tp_workers *team = user;
    team->task = task;
    team->context = context;
    for (uint32_t i = 0; i < team->count; i++)
    {
        atomic_store_explicit(&team->members[i].next, tp_share(count, team->count, i),
                              memory_order_relaxed);
        team->members[i].end = tp_share(count, team->count, i + 1);
    }
    atomic_fetch_add(&team->batch, 1);
    wake(team);
    drain(team, 0);
    atomic_fetch_add(&team->batch, 1);
    while (atomic_load(&team->inside) > 0)
        tp_thread_yield();
}

static size_t team_size(uint32_t threads)
{
    return sizeof(tp_workers) + threads * sizeof(worker);
}

tephra_result tp_jobs_init(tp_jobs *jobs, tp_context *context, tephra_jobs host, uint32_t threads)
{
    *jobs = (tp_jobs){.system = host, .threads = threads};
    if (host.run || threads == 1)
        return TEPHRA_OK;

    tp_workers *team = tp_allocate_aligned(context, team_size(threads));
    if (!team)
        return TEPHRA_ERROR_MEMORY;
    memset(team, 0, team_size(threads));
    team->count = threads;
    if (!tp_monitor_init(&team->monitor))
    {
        tp_release(context, team, team_size(threads));
        return tp_fail(context, TEPHRA_ERROR_SYSTEM, "the system refused a mutex");
    }
    jobs->workers = team;
    jobs->system = (tephra_jobs){run_on_workers, team};
    for (team->started = 1; team->started < threads; team->started++)
    {
        worker *member = &team->members[team->started];
        member->index = team->started;
        member->team = team;
        member->thread = (tp_thread){.main = worker_main, .argument = member};
        if (!tp_thread_start(&member->thread))
        {
            tp_jobs_destroy(jobs, context);
            return tp_fail(context, TEPHRA_ERROR_SYSTEM, "the system refused %u threads", threads);
        }
    }
    return TEPHRA_OK;
}

void tp_jobs_destroy(tp_jobs *jobs, tp_context *context)
{
    tp_workers *team = jobs->workers;
    *jobs = (tp_jobs){0};
    if (!team)
        return;
    atomic_store(&team->quit, true);
    wake(team);
    for (uint32_t i = 1; i < team->started; i++)
        tp_thread_join(&team->members[i].thread);
    tp_monitor_destroy(&team->monitor);
    tp_release(context, team, team_size(team->count));
}

void tp_jobs_run(const tp_jobs *jobs, tephra_task *task, void *context, uint32_t count)
{
    if (count > 1 && jobs && jobs->system.run && !jobs->held)
        jobs->system.run(jobs->system.user, task, context, count);
    else
        for (uint32_t index = 0; index < count; index++)
            task(context, index);
}

uint32_t tp_jobs_split(const tp_jobs *jobs, uint32_t items, uint32_t grain)
{
    if (!jobs || jobs->threads == 1 || jobs->held || items < 2 * grain)
        return 1;
    uint32_t wanted = TP_MIN(jobs->threads * TASKS_PER_THREAD, (uint32_t)TP_MAX_TASKS);
    return TP_MIN(items / grain, wanted);
}
