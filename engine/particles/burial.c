// Keeps live particles dense. With n left alive, the k-th hole below n takes the k-th survivor from
// n on. That pairing is known from the death counts alone, so the moves can be shared out.
#include "particles/blocks.h"

#include "base/cpu.h"

#include <string.h>

typedef struct burial
{
    const tp_emitter *emitter;
    uint32_t alive, first_block, tasks;
    uint32_t earlier_deaths[TP_MAX_TASKS];
} burial;

typedef struct survivors
{
    const uint64_t *dead;
    uint32_t block;
    uint64_t lanes; // those of `block` that are still to be taken
} survivors;

static survivors skip_survivors(const burial *self, uint32_t skipped)
{
    survivors from = {tp_dead(self->emitter), self->alive / TEPHRA_LANES, 0};
    from.lanes = ~from.dead[from.block] & UINT64_MAX << self->alive % TEPHRA_LANES;
    while (skipped > 0 && skipped >= tp_count_bits(from.lanes))
    {
        skipped -= tp_count_bits(from.lanes);
        from.lanes = ~from.dead[++from.block];
    }
    for (; skipped > 0; skipped--)
        from.lanes &= from.lanes - 1;
    return from;
}

static uint32_t next_survivor(survivors *from)
{
    while (!from->lanes)
        from->lanes = ~from->dead[++from->block];
    uint32_t lane = tp_lowest_bit(from->lanes);
    from->lanes &= from->lanes - 1;
    return from->block * TEPHRA_LANES + lane;
}

static void move_particle(const tp_emitter *emitter, uint32_t to, uint32_t from)
{
    const tephra_block *source = tp_lanes(emitter, from);
    tephra_block *hole = tp_lanes(emitter, to);
    uint32_t stored = tp_stored_columns(emitter->def->storage);
    uint32_t columns = emitter->def->info.column_count;
    for (uint32_t c = 0; c < stored; c++)
        memcpy(tp_column(hole, c), tp_column(source, c), sizeof(float));
    for (uint32_t c = TEPHRA_BASE_COLUMNS; c < columns; c++)
        memcpy(tp_column(hole, c), tp_column(source, c), sizeof(float));
}

static void fill_holes(void *context, uint32_t task)
{
    const burial *self = context;
    const tp_emitter *emitter = self->emitter;
    uint32_t blocks = tp_blocks_for(emitter->count) - self->first_block;
    uint32_t end = self->first_block + tp_share(blocks, self->tasks, task + 1);
    const uint64_t *dead = tp_dead(emitter);
    survivors from = {0};
    for (uint32_t block = self->first_block + tp_share(blocks, self->tasks, task); block < end;
         block++)
        for (uint64_t lanes = dead[block]; lanes; lanes &= lanes - 1)
        {
            uint32_t hole = block * TEPHRA_LANES + tp_lowest_bit(lanes);
            if (hole >= self->alive)
                return;
            if (!from.dead)
                from = skip_survivors(self, self->earlier_deaths[task]);
            move_particle(emitter, hole, next_survivor(&from));
        }
}

void tp_blocks_bury(tp_emitter *emitter, const tp_jobs *jobs, uint32_t first_block,
                    const uint32_t *deaths, uint32_t tasks)
{
    burial self;
    uint32_t total = 0;
    for (uint32_t task = 0; task < tasks; task++)
    {
        self.earlier_deaths[task] = total;
        total += deaths[task];
    }
    self.emitter = emitter;
    self.alive = emitter->count - total;
    self.first_block = first_block;
    self.tasks = tasks;
    tp_jobs_run(jobs, fill_holes, &self, tasks);
    emitter->count = self.alive;
}
