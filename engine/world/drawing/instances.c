// Writes a planned draw list's instances, and sorts the particles that blend.
#include "world/world.h"

#include "base/cpu.h"
#include "particles/blocks.h"

enum
{
    TASK_INSTANCES = 8192, // that are worth handing to another thread
    STAGED_RUN = 256,      // instances that are still in the nearest cache when their keys are made
    READ_AHEAD = 48,       // instances
};

typedef struct filler
{
    const tephra_world *world;
    tp_stopwatch *stopwatch;
    const tp_batches *batches;
    const tp_draw_target *target;
    tp_ranked *order, *spare; // an index counts from its item's first instance
    uint32_t *owners;         // the drawable of each
    char *staged;
    uint32_t tasks;
} filler;

size_t tp_staging_bytes(const tp_batches *batches)
{
    return batches->staged_bytes +
           batches->staged_count * (2 * sizeof(tp_ranked) + sizeof(uint32_t));
}

static void stage(const filler *self, uint32_t owner, uint32_t first, uint32_t end)
{
    const tp_drawable *drawable = &self->batches->drawables[owner];
    const tp_batch *batch = &self->batches->batches[drawable->item];
    const tp_eye eye = {.forward = self->world->drawing.eye.forward};
    size_t stride = drawable->geometry->stride;
    char *instances = self->staged + batch->staged_offset;
    for (uint32_t count = 0; first < end; first += count)
    {
        count = TP_MIN(end - first, (uint32_t)STAGED_RUN);
        uint32_t start = drawable->first + first;
        drawable->geometry->write(self->world, drawable, first, count, instances + start * stride);
        for (uint32_t at = start; at < start + count; at++)
        {
            float position[3];
            memcpy(position, instances + at * stride, sizeof position);
            self->order[batch->staged + at] =
                (tp_ranked){tp_back_to_front(tp_eye_depth(&eye, position)), at};
            self->owners[batch->staged + at] = owner;
        }
    }
}

static void write_range(const filler *self, uint32_t owner, uint32_t first, uint32_t end)
{
    const tp_drawable *drawable = &self->batches->drawables[owner];
    const tp_batch *batch = &self->batches->batches[drawable->item];
    if (batch->sorted)
    {
        stage(self, owner, first, end);
        return;
    }
    const tp_instance_room *room = &self->target->layouts[drawable->geometry->layout];
    for (uint32_t count = 0; first < end; first += count)
    {
        uint32_t at = batch->first + drawable->first + first;
        count = at < room->split ? TP_MIN(end - first, room->split - at) : end - first;
        drawable->geometry->write(self->world, drawable, first, count,
                                  tp_instance_at(room, at, drawable->geometry->stride));
    }
}

static tp_time_account *account_of(const tp_drawable *drawable)
{
    return drawable->geometry->sorts ? &((const tp_emitter *)drawable->source)->def->account : NULL;
}

// A task takes the blocks that start within its share of all the instances.
static void write_share(void *context, uint32_t task)
{
    const filler *self = context;
    const tp_batches *batches = self->batches;
    uint32_t from = tp_share(batches->instance_count, self->tasks, task);
    uint32_t to = tp_share(batches->instance_count, self->tasks, task + 1);
    uint32_t mode = tp_float_mode_enter();
    for (uint32_t i = 0, before = 0; before < to; i++)
    {
        const tp_drawable *drawable = &batches->drawables[i];
        uint32_t count = drawable->geometry->write ? drawable->count : 0;
        uint32_t first = from > before ? tp_blocks_for(from - before) * TEPHRA_LANES : 0;
        uint32_t end = TP_MIN(tp_blocks_for(to - before) * TEPHRA_LANES, count);
        if (first < end)
        {
            tp_charge(self->stopwatch, account_of(drawable));
            write_range(self, i, first, end);
        }
        before += count;
    }
    tp_charge(self->stopwatch, NULL);
    tp_float_mode_leave(mode);
}

// Deaths shuffle the particles in memory, so those at one depth go by emitter and then by birth.
// Otherwise a flat effect would flicker.
static void break_ties(const filler *self, const uint32_t *owners, tp_ranked *tied,
                       tp_ranked *spare, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
    {
        const tp_drawable *drawable = &self->batches->drawables[owners[tied[i].index]];
        const tp_emitter *emitter = drawable->source;
        tied[i].key = *tp_lanes(emitter, tied[i].index - drawable->first)->id - emitter->next_id;
    }
    tp_sort(tied, spare, count);
    for (uint32_t i = 0; i < count; i++)
        tied[i].key = owners[tied[i].index];
    tp_sort(tied, spare, count);
}

static TP_ALWAYS_INLINE void gather(const tp_instance_room *given, uint32_t first,
                                    const char *staged, const tp_ranked *order, uint32_t count,
                                    size_t stride)
{
    const tp_instance_room room = *given;
    for (uint32_t i = 0; i < count; i++)
    {
        if (i + READ_AHEAD < count)
            tp_prefetch(staged + order[i + READ_AHEAD].index * stride, 1);
        memcpy(tp_instance_at(&room, first + i, stride), staged + order[i].index * stride, stride);
    }
}

static void sort_item(const filler *self, const tephra_draw_item *item, const tp_batch *batch)
{
    tp_ranked *order = self->order + batch->staged, *spare = self->spare + batch->staged;
    uint32_t count = item->count;
    tp_sort(order, spare, count);
    for (uint32_t first = 0, end = 1; first < count; first = end++)
    {
        while (end < count && order[end].key == order[first].key)
            end++;
        if (end - first > 1)
            break_ties(self, self->owners + batch->staged, order + first, spare, end - first);
    }
    const tp_instance_room *room = &self->target->layouts[item->layout];
    const char *staged = self->staged + batch->staged_offset;
    // With a constant size the copy is a few moves, and not a call.
    if (item->stride == sizeof(tephra_sprite))
        gather(room, batch->first, staged, order, count, sizeof(tephra_sprite));
    else if (item->stride == sizeof(tephra_quad))
        gather(room, batch->first, staged, order, count, sizeof(tephra_quad));
    else
        gather(room, batch->first, staged, order, count, item->stride);
}

static void sort_share(void *context, uint32_t task)
{
    const filler *self = context;
    for (uint32_t i = task; i < self->batches->item_count; i += self->tasks)
        if (self->batches->batches[i].sorted)
            sort_item(self, &self->batches->items[i], &self->batches->batches[i]);
}

// Emitters are sorted together, so each pays for as many particles as it has.
static void share_out(const tp_batches *batches, double sort_seconds)
{
    for (size_t i = 0; i < batches->drawable_count; i++)
    {
        const tp_drawable *each = &batches->drawables[i];
        if (batches->batches[each->item].sorted)
            account_of(each)->draw_seconds += sort_seconds * each->count / batches->staged_count;
    }
}

void tp_world_fill_draw(tephra_world *world, const tp_draw_target *target)
{
    const tp_batches *batches = &world->drawing.batches;
    tp_stopwatch *watch = &world->context.stopwatch;
    watch->drawing = true;
    filler self = {.world = world, .stopwatch = watch, .batches = batches, .target = target};
    if (batches->staged_count > 0)
    {
        self.staged = world->drawing.staging;
        self.order = (tp_ranked *)(self.staged + batches->staged_bytes);
        self.spare = self.order + batches->staged_count;
        self.owners = (uint32_t *)(self.spare + batches->staged_count);
    }
    self.tasks = tp_jobs_split(&world->jobs, batches->instance_count, TASK_INSTANCES);
    tp_jobs_run(&world->jobs, write_share, &self, self.tasks);
    self.tasks = tp_jobs_split(&world->jobs, batches->staged_count, TASK_INSTANCES);
    self.tasks = TP_MIN(self.tasks, batches->item_count);
    tp_time_account sorting = {0};
    tp_charge(watch, &sorting);
    tp_jobs_run(&world->jobs, sort_share, &self, self.tasks);
    tp_charge(watch, NULL);
    watch->drawing = false;
    if (watch->running)
        share_out(batches, sorting.draw_seconds);
}
