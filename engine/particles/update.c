// One slice for the particles that are already alive.
#include "particles/custom.h"
#include "particles/ending.h"
#include "particles/triggers.h"

#include "base/cpu.h"

enum
{
    TASK_GRAIN = 64,   // blocks that are worth handing to another thread
    BATCH_BLOCKS = 16, // in a custom module's batch: few enough to stay in cache for the next stage
};

typedef struct sweep
{
    tp_emitter *emitter;
    const tp_kernels *kernels;
    tp_stage stage;
    float dt;
    uint32_t first_block, tasks;
    tp_survey surveys[TP_MAX_TASKS];
} sweep;

static void sweep_init(sweep *self, tp_emitter *emitter, const tp_step *step, double dt,
                       uint32_t first_block)
{
    self->emitter = emitter;
    self->kernels = step->kernels;
    self->dt = (float)TP_MIN(dt, 1e30);
    self->first_block = first_block;
    const tp_jobs *jobs = dt > 0 && tp_hears_later_impacts(emitter) ? NULL : step->jobs;
    self->tasks = tp_jobs_split(jobs, tp_blocks_for(emitter->count) - first_block, TASK_GRAIN);
    for (uint32_t task = 0; task < self->tasks; task++)
        self->surveys[task] = (tp_survey){.extent = TP_EMPTY_BOX};
}

static void sweep_task(void *context, uint32_t task)
{
    sweep *self = context;
    uint32_t blocks = tp_blocks_for(self->emitter->count) - self->first_block;
    uint32_t mode = self->tasks > 1 ? tp_float_mode_enter() : 0;
    self->kernels->advance(self->emitter, self->first_block + tp_share(blocks, self->tasks, task),
                           self->first_block + tp_share(blocks, self->tasks, task + 1), self->dt,
                           self->stage, &self->surveys[task]);
    if (self->tasks > 1)
        tp_float_mode_leave(mode);
}

static void sweep_run(sweep *self, const tp_jobs *jobs, tp_stage stage)
{
    self->stage = stage;
    tp_jobs_run(jobs, sweep_task, self, self->tasks);
}

// The particles from `first` on are those that it was for.
static void sweep_finish(const sweep *self, const tp_step *step, uint32_t first, bool moved)
{
    tp_emitter *emitter = self->emitter;
    uint32_t deaths[TP_MAX_TASKS], any = 0;
    for (uint32_t task = 0; task < self->tasks; task++)
    {
        const tp_survey *survey = &self->surveys[task];
        tp_box_merge(&emitter->extent, &survey->extent);
        emitter->largest = TP_MAX(emitter->largest, survey->largest);
        emitter->longest_life = TP_MAX(emitter->longest_life, survey->longest_life);
        emitter->strayed |= survey->strayed;
        any |= deaths[task] = survey->deaths;
    }
    if (emitter->def->triggers)
        tp_note_fates(emitter, step, first, moved);
    if (any)
        tp_blocks_bury(emitter, step->jobs, self->first_block, deaths, self->tasks);
    if (emitter->count == 0)
        emitter->largest = 0;
}

// The stack splits at its custom modules, which run on this thread. The stages before the first and
// after the last go to the workers if there is enough to share. The callbacks see the same batches
// in the same order either way.
static void update_in_stages(sweep *self, const tp_slice *slice, uint64_t custom)
{
    tp_emitter *emitter = self->emitter;
    tp_frame frame = tp_emitter_frame(emitter, slice->remaining, NULL);
    tp_caller caller;
    tp_caller_init(&caller, emitter, slice, &frame);

    uint64_t built_in = emitter->def->updating & emitter->enabled;
    tp_stage lead = {built_in & tp_bits_before(custom), TP_BEGIN};
    tp_stage tail = {0, TP_MOVE | TP_SURVEY};
    bool shared = self->tasks > 1;
    if (shared)
        sweep_run(self, slice->step->jobs, lead);

    uint32_t blocks = tp_blocks_for(emitter->count);
    for (uint32_t first = 0; first < blocks; first += BATCH_BLOCKS)
    {
        uint32_t end = TP_MIN(first + BATCH_BLOCKS, blocks);
        caller.batch.blocks = tp_lanes(emitter, first * TEPHRA_LANES);
        caller.batch.count = TP_MIN(end * TEPHRA_LANES, emitter->count) - first * TEPHRA_LANES;
        if (!shared)
            self->kernels->advance(emitter, first, end, self->dt, lead, NULL);
        tail.modules = built_in & ~lead.modules;
        for (uint64_t left = custom; left; left &= left - 1)
        {
            tp_stage between = {tail.modules & tp_bits_before(left), 0};
            if (between.modules)
                self->kernels->advance(emitter, first, end, self->dt, between, NULL);
            tail.modules &= ~between.modules;
            tp_caller_run(&caller, tp_lowest_bit(left));
        }
        if (!shared)
            self->kernels->advance(emitter, first, end, self->dt, tail, &self->surveys[0]);
    }
    if (shared)
        sweep_run(self, slice->step->jobs, tail);
}

void tp_blocks_update(tp_emitter *emitter, const tp_slice *slice)
{
    const tp_emitter_def *def = emitter->def;
    sweep self;
    emitter->step = slice->step;
    sweep_init(&self, emitter, slice->step, slice->dt, 0);
    uint64_t custom = def->custom_update & emitter->enabled;
    if (def->until_stopped >= 0 && tp_time_to_ending(emitter->effect) == 0)
        tp_begin_ending(emitter);
    if (def->triggers)
        tp_foresee_deaths(emitter, self.dt);
    if (slice->skims)
        sweep_run(&self, slice->step->jobs, (tp_stage){0, TP_BEGIN | TP_SURVEY});
    else if (custom)
        update_in_stages(&self, slice, custom);
    else
        sweep_run(&self, slice->step->jobs,
                  (tp_stage){def->updating & emitter->enabled, TP_BEGIN | TP_MOVE | TP_SURVEY});

    emitter->extent = TP_EMPTY_BOX;
    if (def->storage == TP_STORE_ALL)
        emitter->largest = 0;
    sweep_finish(&self, slice->step, 0, !slice->skims);
}

void tp_blocks_admit(tp_emitter *emitter, const tp_step *step, uint32_t first)
{
    sweep self;
    sweep_init(&self, emitter, step, 0, first / TEPHRA_LANES);
    sweep_run(&self, step->jobs, (tp_stage){0, TP_SURVEY | TP_NEWBORN});
    sweep_finish(&self, step, first, true);
}

void tp_blocks_admit_surveyed(tp_emitter *emitter, const tp_step *step, const tp_survey *survey)
{
    sweep_finish(&(sweep){.emitter = emitter, .tasks = 1, .surveys = {*survey}}, step, 0, true);
}
