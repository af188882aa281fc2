// The order of a fixed step, and how many a frame takes.
#include "physics/state.h"

#include <string.h>

enum
{
    // A long frame takes at least the first number of steps. It goes on up to the second while the
    // work stays below the third, in steps of a body. So a slow frame cannot make the next slower.
    SURE_STEPS = 4,
    MOST_STEPS = 600,
    MOST_WORK = 30000,

    PACKS_PER_TASK = 4,
};

// A frame within this share of a whole number of steps is that number: 1/60 is not exact in binary.
static const double ROUNDING = 1e-4;

typedef struct pass
{
    tp_physics *physics;
    void (*work)(const struct pass *self, uint32_t item, uint32_t task);
    uint32_t items, tasks;
    size_t scratch[TP_MAX_TASKS]; // where each task's starts
} pass;

static void run_task(void *context, uint32_t task)
{
    const pass *self = context;
    uint32_t mode = tp_float_mode_enter();
    uint32_t end = tp_share(self->items, self->tasks, task + 1);
    for (uint32_t item = tp_share(self->items, self->tasks, task); item < end; item++)
        self->work(self, item, task);
    tp_float_mode_leave(mode);
}

static void run_on_packs(tp_physics *physics, void (*work)(const pass *, uint32_t, uint32_t),
                         uint32_t count)
{
    pass self = {
        physics, work, count, tp_jobs_split(physics->desc.jobs, count, PACKS_PER_TASK), {0}};
    tp_jobs_run(physics->desc.jobs, run_task, &self, self.tasks);
}

// A thousand objects outgrow the caches, and the order in which a pass meets a pack's lines is none
// that the processor could guess.
static void fetch_bodies(const tp_pack *pack, uint32_t lanes)
{
    TP_EACH_LANE (lane, lanes)
        tp_prefetch(&pack->bodies[lane], sizeof(tp_body));
}

static void fetch_pairs(const tp_physics *physics, const tp_pack *pack, uint64_t step)
{
    const tp_ledger *ledger = &pack->ledgers[step % 2];
    const char *lines = physics->pairs[step % 2].items;
    if (ledger->step == step && ledger->count <= ledger->room)
        tp_prefetch(lines + (size_t)ledger->start * TP_CACHE_LINE,
                    (size_t)ledger->count * TP_CACHE_LINE);
}

static void measure_stale(const pass *self, uint32_t item, uint32_t task)
{
    (void)task;
    tp_pack *pack = self->physics->active[item];
    if (pack->stale)
        self->physics->kernels->measure(self->physics, pack, pack->stale);
}

static void measure_moved(const pass *self, uint32_t item, uint32_t task)
{
    (void)task;
    tp_pack *pack = self->physics->active[item];
    tp_prefetch(pack->boxes, sizeof pack->boxes);
    fetch_bodies(pack, pack->present);
    self->physics->kernels->measure(self->physics, pack, pack->awake);
    pack->settled = 0;
    TP_EACH_LANE (lane, pack->awake)
        if (pack->bodies[lane].next_sleeper)
            pack->settled |= 1U << lane;
    pack->early = pack->awake & ~pack->settled;
}

static void collide(const pass *self, uint32_t item, uint32_t task)
{
    (void)task;
    const tp_physics *physics = self->physics;
    tp_pack *pack = physics->pending[item];
    if (item + 1 < self->items)
        tp_prefetch(physics->pending[item + 1], sizeof *pack);
    fetch_bodies(pack, pack->awake);
    fetch_pairs(physics, pack, physics->steps - 1);
    tp_prefetch(tp_pair_at(physics, tp_ledger_now(physics, pack)->start),
                (size_t)tp_ledger_now(physics, pack)->room / 2 * TP_CACHE_LINE);
    physics->kernels->collide(physics, pack);
}

static void seat(const pass *self, uint32_t item, uint32_t task)
{
    (void)task;
    tp_batch_seat(self->physics, (tp_batch *)self->physics->batches.items + item);
}

static void solve(const pass *self, uint32_t item, uint32_t task)
{
    const tp_physics *physics = self->physics;
    physics->kernels->solve(physics, (const tp_batch *)physics->batches.items + item,
                            (char *)physics->scratch.items + self->scratch[task]);
}

static bool refresh(tp_physics *physics)
{
    if (!physics->stale)
        return true;
    run_on_packs(physics, measure_stale, physics->active_count);
    for (uint32_t i = 0; i < physics->active_count; i++)
        if (physics->active[i]->outgrown && !tp_pack_file(physics, physics->active[i]))
            return false;
    physics->stale = false;
    return true;
}

// Gives each pending pack a stretch of the pairs after `*used`, for a few more than it last had.
static bool allot(tp_physics *physics, uint32_t *used)
{
    size_t end = *used;
    for (uint32_t i = 0; i < physics->pending_count; i++)
    {
        tp_pack *pack = physics->pending[i];
        tp_ledger *ledger = tp_ledger_now(physics, pack);
        const tp_ledger *last = &pack->ledgers[(physics->steps + 1) % 2];
        uint32_t likely = (pack->group->desc.collide ? 24 : 3) * tp_count_bits(pack->awake);
        if (ledger->step == physics->steps)
            likely = ledger->count;
        else if (last->step == physics->steps - 1)
            likely = last->count;
        ledger->start = (uint32_t)end;
        ledger->room = likely + likely / 2 + 16 * TP_PAIR_LINES;
        end += ledger->room;
        pack->pending = false;
    }
    size_t kept = (size_t)*used * TP_CACHE_LINE;
    *used = (uint32_t)end;
    return end < TP_NONE &&
           tp_buffer_fit(physics->desc.context, &physics->pairs[physics->steps % 2],
                         end * TP_CACHE_LINE, kept);
}

// A pack goes round again if it ran out of room, or if something has woken more of its bodies.
static void review(tp_physics *physics, uint32_t round)
{
    uint32_t done = physics->pending_count;
    for (uint32_t i = 0; i < done; i++)
    {
        tp_pack *pack = physics->pending[i];
        const tp_ledger *ledger = tp_ledger_now(physics, pack);
        if (ledger->count > ledger->room && !pack->pending)
        {
            pack->pending = true;
            physics->pending[physics->pending_count++] = pack;
        }
        for (uint32_t at = pack->first_waker; at != TP_NONE;
             at = tp_pair_at(physics, at)->next_waker)
            tp_body_wake(physics, tp_pair_at(physics, at)->b, round);
    }
    physics->pending_count -= done;
    memmove(physics->pending, physics->pending + done, physics->pending_count * sizeof(void *));
}

static bool find_pairs(tp_physics *physics)
{
    physics->pending_count = physics->active_count;
    memcpy(physics->pending, physics->active, physics->active_count * sizeof(void *));
    for (uint32_t round = 1, used = 0; physics->pending_count > 0; round++)
    {
        if (!allot(physics, &used))
            return false;
        run_on_packs(physics, collide, physics->pending_count);
        review(physics, round);
    }
    return true;
}

static bool move_bodies(tp_physics *physics)
{
    const tp_jobs *jobs = physics->desc.jobs;
    pass self = {
        physics, seat, physics->batch_count, tp_jobs_split(jobs, physics->batch_count, 1), {0}};
    tp_jobs_run(jobs, run_task, &self, self.tasks);

    const tp_batch *batches = physics->batches.items;
    size_t total = 0;
    for (uint32_t task = 0, item = 0; task < self.tasks; task++)
    {
        self.scratch[task] = total;
        for (; item < tp_share(self.items, self.tasks, task + 1); item++)
        {
            size_t end = self.scratch[task] + physics->kernels->scratch_size(&batches[item]);
            total = TP_MAX(total, end);
        }
    }
    if (!tp_buffer_fit(physics->desc.context, &physics->scratch, total, 0))
        return false;
    self.work = solve;
    tp_jobs_run(jobs, run_task, &self, self.tasks);
    return true;
}

static void settle(tp_physics *physics)
{
    run_on_packs(physics, measure_moved, physics->active_count);
    for (uint32_t i = physics->active_count; i-- > 0;)
    {
        tp_pack *pack = physics->active[i];
        if (pack->outgrown)
            tp_pack_file(physics, pack);
        if (!pack->settled)
            continue;
        tp_pack_set_awake(physics, pack, pack->early);
        tp_group *group = pack->group;
        if (group->awake == 0 && !group->settled)
        {
            group->settled = true;
            group->next_settled = physics->settled;
            physics->settled = group;
        }
    }
}

// Without memory nothing moves, which is better than falling through the floor.
static bool take_step(tp_physics *physics)
{
    if (refresh(physics) && find_pairs(physics) && tp_batches_form(physics) && move_bodies(physics))
    {
        settle(physics);
        physics->steps++;
        return true;
    }
    for (uint32_t i = 0; i < physics->active_count; i++)
    {
        tp_pack *pack = physics->active[i];
        pack->early = pack->awake;
        TP_EACH_LANE (lane, pack->awake)
            pack->bodies[lane].round = 0;
    }
    return false;
}

tephra_result tp_physics_step(tp_physics *physics, double dt)
{
    tp_colliders *colliders = physics->desc.colliders;
    for (uint32_t i = 0; i < colliders->disturbance_count; i++)
        tp_wake_within(physics, &colliders->disturbances[i]);
    colliders->disturbance_count = 0;
    bool complete = physics->bodies == 0 || tp_movers_begin_frame(physics);

    double before = physics->owed, span = dt * TP_STEP_RATE, due = floor(before + span + ROUNDING);
    physics->owed = before + span - due;
    if (!(physics->owed > ROUNDING && physics->owed < 1))
        physics->owed = 0;
    physics->revision++;

    uint32_t taken = 0;
    for (uint64_t work = 0; taken < due && physics->awake > 0 && complete; taken++)
    {
        work += physics->awake;
        if (taken >= MOST_STEPS || (taken >= SURE_STEPS && work > MOST_WORK))
            break;
        physics->fraction = fmin((taken + 1 - before) / span, 1);
        complete = take_step(physics);
        tp_movers_end_step(physics);
    }
    if (taken < due) // the rest of the time is lost, and with it the colliders' way
    {
        physics->mover_count = 0;
        physics->lag = 0;
    }
    return complete ? TEPHRA_OK : TEPHRA_ERROR_MEMORY;
}
