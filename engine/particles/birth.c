// Makes particles in place at the end of an emitter, and carries each to the end of the slice.
#include "particles/custom.h"
#include "particles/figure.h"
#include "particles/triggers.h"

#include "base/cpu.h"

enum
{
    TASK_GRAIN = 8, // blocks of births that are worth handing to another thread
};

// A float resolves 0.06 mm at this many metres.
static const double ANCHOR_REACH = 512;

typedef struct litter
{
    tp_emitter *emitter;
    const tp_step *step;
    const tp_kernels *kernels;
    const tp_births *births;
    tp_frame frame;
    uint32_t count, tasks;
} litter;

// Moving the anchor rewrites every position, so births scattered over a wide world move it at most
// once in a slice.
static void anchor_near(tp_emitter *emitter, tephra_position place)
{
    if (emitter->count == 0)
    {
        emitter->anchor = place;
        return;
    }
    tephra_position way = tp_position_minus(place, emitter->anchor);
    if (tp_position_length(way) < ANCHOR_REACH || emitter->anchored_at == emitter->slices)
        return;

    const float offset[3] = {(float)way.x, (float)way.y, (float)way.z};
    emitter->anchor =
        tp_position_plus(emitter->anchor, (tephra_position){offset[0], offset[1], offset[2]}, 1);
    emitter->anchored_at = emitter->slices;
    if (emitter->figure)
        tp_figure_reanchor(emitter, offset);
    for (int c = 0; c < 3; c++)
    {
        emitter->extent.min[c] -= offset[c];
        emitter->extent.max[c] -= offset[c];
    }
    for (uint32_t first = 0; first < emitter->count; first += TEPHRA_LANES)
    {
        tephra_block *block = tp_lanes(emitter, first);
        uint32_t count = TP_MIN(emitter->count - first, (uint32_t)TEPHRA_LANES);
        for (int c = 0; c < 3; c++)
            for (uint32_t lane = 0; lane < count; lane++)
            {
                block->position[c][lane] -= offset[c];
                block->old_position[c][lane] -= offset[c];
            }
    }
}

// Starts the births from number `index` to the end of the block that it falls in.
static tephra_block *begin(const litter *self, uint32_t index, tp_birth *birth)
{
    const tp_emitter *emitter = self->emitter;
    uint32_t slot = emitter->count + index;
    tephra_block *lanes = tp_lanes(emitter, slot);
    birth->frame = &self->frame;
    birth->count = TP_MIN(self->count - index, TEPHRA_LANES - slot % TEPHRA_LANES);
    self->kernels->begin_births(emitter, lanes, self->births, index, birth);
    if (self->births->origins)
        tp_place_children(emitter, lanes, self->births->origins + index, birth);
    return lanes;
}

// After their spawn modules.
static void finish(const litter *self, uint32_t index, tephra_block *lanes, const tp_birth *birth)
{
    if (self->births->origins)
        tp_tint_children(lanes, self->births->origins + index, birth->count);
    if (self->emitter->def->triggers)
        tp_note_births(self->emitter, self->step, lanes, birth);
}

static uint32_t blocks_touched(const litter *self)
{
    return tp_blocks_for(self->emitter->count % TEPHRA_LANES + self->count);
}

static uint32_t first_of_task(const litter *self, uint32_t task)
{
    uint32_t block = tp_share(blocks_touched(self), self->tasks, task);
    if (block == 0)
        return 0;
    return TP_MIN(block * TEPHRA_LANES - self->emitter->count % TEPHRA_LANES, self->count);
}

static void bear_built_in(void *context, uint32_t task)
{
    const litter *self = context;
    const tp_emitter *emitter = self->emitter;
    tp_stage stage = {emitter->def->updating & emitter->enabled, TP_BEGIN | TP_MOVE};
    uint32_t mode = self->tasks > 1 ? tp_float_mode_enter() : 0;
    uint32_t index = first_of_task(self, task), end = first_of_task(self, task + 1);
    while (index < end)
    {
        tp_birth birth;
        tephra_block *lanes = begin(self, index, &birth);
        self->kernels->spawn(emitter, lanes, &birth, emitter->enabled);
        finish(self, index, lanes, &birth);
        self->kernels->advance_lanes(emitter, lanes, birth.count, birth.ages, stage);
        if (emitter->figure)
            tp_figure_begin(emitter, lanes, &birth);
        index += birth.count;
    }
    if (self->tasks > 1)
        tp_float_mode_leave(mode);
}

static bool follows_a_curve(const tp_module *module)
{
    bool any = false;
    for (uint32_t i = 0; i < module->info.param_count; i++)
        any |= module->inputs[i].value.kind == TEPHRA_VALUE_CURVE;
    return any;
}

static void read_curves(tp_emitter *emitter, const tp_module *module, double phase)
{
    for (uint32_t i = 0; i < module->info.param_count; i++)
        if (module->inputs[i].value.kind == TEPHRA_VALUE_CURVE)
            tp_emitter_resolve(emitter, module, i, phase);
}

// A batch has one set of parameters, so where they follow a curve each birth is a batch.
static void run_custom_spawn(tp_caller *caller, uint32_t index, const tp_birth *birth)
{
    tp_emitter *emitter = caller->emitter;
    const tp_module *module = &emitter->def->modules[index];
    if (!follows_a_curve(module))
    {
        tp_caller_run(caller, index);
        return;
    }
    const tephra_batch whole = caller->batch;
    for (uint32_t lane = 0; lane < birth->count; lane++)
    {
        caller->batch.blocks = (tephra_block *)((float *)whole.blocks + lane);
        caller->batch.poses = (const tephra_birth_poses *)((const float *)whole.poses + lane);
        caller->batch.ages = whole.ages + lane;
        caller->batch.count = 1;
        read_curves(emitter, module, birth->phases[lane]);
        tp_caller_run(caller, index);
    }
    caller->batch = whole;
    read_curves(emitter, module, tp_timeline_phase(emitter->def, emitter->timeline.time));
}

static bool spawn_in_stages(const litter *self, tp_caller *caller, const tp_birth *birth)
{
    tp_emitter *emitter = self->emitter;
    tephra_block *lanes = caller->batch.blocks;
    uint64_t modules = emitter->enabled;
    caller->batch.poses = &birth->poses;
    for (uint64_t left = emitter->def->custom_spawn & modules; left; left &= left - 1)
    {
        self->kernels->spawn(emitter, lanes, birth, modules & tp_bits_before(left));
        modules &= ~tp_bits_before(left);
        run_custom_spawn(caller, tp_lowest_bit(left), birth);
        if (emitter->failed)
            return false;
    }
    self->kernels->spawn(emitter, lanes, birth, modules);

    return true;
}

static void update_in_stages(const litter *self, tp_caller *caller, const tp_birth *birth,
                             uint64_t custom)
{
    const tp_emitter *emitter = self->emitter;
    tephra_block *lanes = caller->batch.blocks;
    tp_stage rest = {emitter->def->updating & emitter->enabled, TP_BEGIN};
    caller->batch.poses = NULL;
    for (uint64_t left = custom; left; left &= left - 1)
    {
        tp_stage stage = {rest.modules & tp_bits_before(left), rest.parts};
        self->kernels->advance_lanes(emitter, lanes, birth->count, birth->ages, stage);
        rest = (tp_stage){rest.modules & ~stage.modules, 0};
        tp_caller_run(caller, tp_lowest_bit(left));
    }
    rest.parts |= TP_MOVE;
    self->kernels->advance_lanes(emitter, lanes, birth->count, birth->ages, rest);
}

// Returns how many were born before a module failed.
static uint32_t bear_custom(const litter *self, const tp_slice *slice, uint64_t updates)
{
    tp_caller caller;
    tp_caller_init(&caller, self->emitter, slice, &self->frame);
    tp_birth birth;
    uint32_t index = 0;
    while (index < self->count && !self->emitter->failed)
    {
        caller.batch.blocks = begin(self, index, &birth);
        caller.batch.count = birth.count;
        caller.batch.ages = birth.ages;
        if (!spawn_in_stages(self, &caller, &birth))
            break;
        finish(self, index, caller.batch.blocks, &birth);
        if (slice->skims && tp_is_burst(self->births))
            self->kernels->advance_lanes(self->emitter, caller.batch.blocks, birth.count,
                                         birth.ages, (tp_stage){0, TP_BEGIN});
        else
            update_in_stages(self, &caller, &birth, updates);
        if (self->emitter->figure)
            tp_figure_begin(self->emitter, caller.batch.blocks, &birth);
        index += birth.count;
    }
    return index;
}

void tp_blocks_give_birth(tp_emitter *emitter, const tp_slice *slice, const tp_births *births,
                          const tephra_emit_desc *emit)
{
    litter self = {emitter, slice->step, slice->step->kernels, births,
                   .count = tp_emitter_fit(emitter, births)};
    if (self.count == 0)
        return;

    emitter->step = slice->step;
    if (!tp_is_local(emitter))
        anchor_near(emitter, tp_births_place(emitter, slice, births, emit));
    self.frame = tp_births_frame(emitter, slice, births, emit);
    // A custom update runs once in each step, so not for what the host emits between two.
    bool from_host = emit || (births->origins && slice->dt == 0);
    uint64_t updates =
        (from_host && slice->step->between_steps) || slice->skims ? 0 : emitter->def->custom_update;
    if (emitter->def->storage == TP_STORE_ALL)
        self.count = bear_custom(&self, slice, updates);
    else
    {
        const tp_jobs *jobs = emitter->def->triggers ? NULL : slice->step->jobs;
        self.tasks = tp_jobs_split(jobs, blocks_touched(&self), TASK_GRAIN);
        tp_jobs_run(jobs, bear_built_in, &self, self.tasks);
    }
    tp_emitter_count_births(emitter, self.count);
}
