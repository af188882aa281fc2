// Runs a batch of tasks on the host's job system or on the world's own threads.
#ifndef TEPHRA_BASE_JOBS_H
#define TEPHRA_BASE_JOBS_H

#include "base/context.h"

typedef struct tp_jobs
{
    tephra_jobs system;
    uint32_t threads;
    bool held;                  // back: all work stays on the calling thread
    struct tp_workers *workers; // null unless the threads are ours
} tp_jobs;

tephra_result tp_jobs_init(tp_jobs *jobs, tp_context *context, tephra_jobs host, uint32_t threads);
void tp_jobs_destroy(tp_jobs *jobs, tp_context *context);

/// Null `jobs` runs the tasks here, in order.
void tp_jobs_run(const tp_jobs *jobs, tephra_task *task, void *context, uint32_t count);

/// How many tasks to cut `items` into, given the fewest that are worth a task. At least 1.
uint32_t tp_jobs_split(const tp_jobs *jobs, uint32_t items, uint32_t grain);

enum
{
    TP_MAX_TASKS = 64, ///< The most that tp_jobs_split() returns.
};

/// Where task `index` of `tasks` starts among `items`. It ends where the next starts.
static inline uint32_t tp_share(uint32_t items, uint32_t tasks, uint32_t index)
{
    if (index == 0)
        return 0;
    return tasks <= 1 || index == tasks ? items : (uint32_t)((uint64_t)items * index / tasks);
}

#endif
