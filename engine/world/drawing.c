// Makes a draw list, and turns the particles in view into its sprites.
#include "world/world.h"

#include "base/cpu.h"
#include "particles/kernels/kernels.h"
#include "ring/emitter.h"

enum
{
    TASK_SPRITES = 8192, // that are worth handing to another thread
    RING_SLOT_BITS = 24, // a ring's id is its emitter's serial above its effect's slot
};

/// The arrays in a tp_drawing's `staging`, each with room for `staging_capacity`.
typedef struct staging
{
    tephra_sprite *sprites;
    tp_ranked *order, *spare;
    uint32_t *births; // rises with the order of birth within an emitter
    uint32_t *owners; // the drawable's index
} staging;

static const size_t STAGED_BYTES =
    sizeof(tephra_sprite) + 2 * sizeof(tp_ranked) + 2 * sizeof(uint32_t);

static staging staging_of(const tp_drawing *drawing)
{
    staging arrays = {.sprites = drawing->staging};
    arrays.order = (tp_ranked *)(arrays.sprites + drawing->staging_capacity);
    arrays.spare = arrays.order + drawing->staging_capacity;
    arrays.births = (uint32_t *)(arrays.spare + drawing->staging_capacity);
    arrays.owners = arrays.births + drawing->staging_capacity;
    return arrays;
}

// As tp_reserve(), for memory that holds nothing between frames.
static void *reserve_scratch(tp_context *context, void *memory, size_t *capacity, size_t needed,
                             size_t item_size)
{
    if (needed <= *capacity)
        return memory;
    tp_release(context, memory, *capacity * item_size);
    *capacity = needed + needed / 2 + TEPHRA_LANES;
    memory = tp_allocate_aligned(context, *capacity * item_size);
    if (!memory)
        *capacity = 0;
    return memory;
}

void tp_drawing_destroy(tp_drawing *drawing, tp_context *context)
{
    tp_batches_destroy(&drawing->batches, context);
    tp_mesh_drawing_destroy(&drawing->meshes, context);
    tp_release(context, drawing->staging, drawing->staging_capacity * STAGED_BYTES);
    tp_release(context, drawing->sprites, drawing->sprite_capacity * sizeof(tephra_sprite));
}

static tp_placement place(const tp_emitter *emitter, const tp_eye *eye)
{
    tp_transform transform = tp_emitter_transform(emitter);
    return (tp_placement){transform.basis,
                          tp_narrow(tp_position_minus(transform.origin, eye->position))};
}

static void add_effect(tp_drawing *drawing, const tp_effect *effect)
{
    uint32_t siblings = drawing->batches.drawable_count;
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        const tp_emitter *emitter = &effect->emitters[i];
        if (emitter->count == 0)
            continue;
        tp_placement placement = place(emitter, &drawing->eye);
        tp_drawable drawable = {
            .source = emitter,
            .material = &emitter->def->material,
            .count = emitter->count,
            .box = tp_box_transform(&emitter->extent, &placement.basis, placement.offset),
            .margin = emitter->def->store->margin(emitter),
        };
        if (emitter->def->info.ring)
            drawable.ring =
                tp_ring_show(emitter, emitter->serial << RING_SLOT_BITS | effect->handle.index,
                             drawing->eye.position);
        tp_batches_add(&drawing->batches, &drawing->eye, drawable, siblings);
    }
}

bool tp_world_has_ring(const tephra_world *world, uint64_t id)
{
    uint32_t slot = id & ((1U << RING_SLOT_BITS) - 1);
    const tp_effect *effect = slot < world->effects.count ? tp_world_effect_at(world, slot) : NULL;
    for (uint32_t i = 0; effect && i < effect->definition->info.emitter_count; i++)
        if (effect->emitters[i].serial == id >> RING_SLOT_BITS)
            return true;
    return false;
}

static bool collect(tephra_world *world)
{
    tp_drawing *drawing = &world->drawing;
    uint32_t emitters = 0;
    for (uint32_t i = 0; i < world->effects.count; i++)
        if (tp_world_effect_at(world, i))
            emitters += tp_world_effect_at(world, i)->definition->info.emitter_count;
    if (!tp_mesh_drawing_collect(&drawing->meshes, world, &drawing->eye) ||
        !tp_batches_begin(&drawing->batches, &world->context,
                          emitters + drawing->meshes.drawable_count))
        return false;
    tp_mesh_drawing_add(&drawing->meshes, &drawing->batches, &drawing->eye);
    for (uint32_t i = 0; i < world->effects.count; i++)
        if (tp_world_effect_at(world, i))
            add_effect(drawing, tp_world_effect_at(world, i));
    return true;
}

const tephra_draw_list *tp_world_plan_draw(tephra_world *world, const tephra_view *view)
{
    tp_drawing *drawing = &world->drawing;
    const tp_batches *batches = &drawing->batches;
    if (tp_world_check_idle(world, "drawing") != TEPHRA_OK ||
        tp_eye_init(&drawing->eye, &world->context, view) != TEPHRA_OK || !collect(world))
        return NULL;
    tp_batches_finish(&drawing->batches, &drawing->eye);
    drawing->staging =
        reserve_scratch(&world->context, drawing->staging, &drawing->staging_capacity,
                        batches->staged_count, STAGED_BYTES);
    if (drawing->staging_capacity < batches->staged_count)
        return NULL;

    drawing->list = (tephra_draw_list){
        .items = batches->items,
        .item_count = batches->item_count,
        .sprite_count = batches->sprite_count,
        .vertex_bytes = batches->sprite_count * sizeof(tephra_sprite) +
                        batches->mesh_instance_count * sizeof(tephra_mesh_instance),
        .eye = drawing->eye.position,
        .right = drawing->eye.right,
        .up = drawing->eye.up,
        .mirrored = drawing->eye.mirrored,
        .lighting = drawing->eye.lighting,
        .objects = drawing->meshes.instances,
        .object_count = drawing->meshes.seen_count,
        .poses = drawing->meshes.poses.table,
        .pose_count = (uint32_t)drawing->meshes.poses.capacity,
    };
    memcpy(drawing->list.view_projection, drawing->eye.view_projection, sizeof(float[16]));
    return &drawing->list;
}

typedef struct filler
{
    const tp_kernels *kernels;
    const tp_drawing *drawing;
    const tp_sprite_target *target;
    uint32_t tasks;
} filler;

static tephra_sprite *destination(const tp_sprite_target *target, uint32_t index)
{
    return index < target->split ? target->parts[0] + index
                                 : target->parts[1] + (index - target->split);
}

static void stage(const filler *self, uint32_t owner, const tp_placement *placement, uint32_t first,
                  uint32_t end)
{
    const tp_drawing *drawing = self->drawing;
    const tp_drawable *drawable = &drawing->batches.drawables[owner];
    const tp_emitter *emitter = drawable->source;
    staging arrays = staging_of(drawing);
    uint32_t start = drawing->batches.batches[drawable->item].staged + drawable->first;
    self->kernels->sprites(emitter, first, end - first, placement, arrays.sprites + start + first);
    for (uint32_t index = first; index < end; index++)
    {
        uint32_t at = start + index;
        float depth = tp_eye_depth(&drawing->eye, arrays.sprites[at].position);
        arrays.order[at] = (tp_ranked){tp_back_to_front(depth), at};
        arrays.births[at] = *tp_lanes(emitter, index)->id - emitter->next_id;
        arrays.owners[at] = owner;
    }
}

static void write_particles(const filler *self, uint32_t owner, uint32_t first, uint32_t end)
{
    const tp_batches *batches = &self->drawing->batches;
    const tp_drawable *drawable = &batches->drawables[owner];
    tp_placement placement = place(drawable->source, &self->drawing->eye);
    if (tp_needs_sorting(drawable->material->blend))
    {
        stage(self, owner, &placement, first, end);
        return;
    }
    uint32_t start = batches->batches[drawable->item].first + drawable->first,
             split = self->target->split;
    while (first < end)
    {
        uint32_t count =
            start + first < split ? TP_MIN(end - first, split - (start + first)) : end - first;
        self->kernels->sprites(drawable->source, first, count, &placement,
                               destination(self->target, start + first));
        first += count;
    }
}

// A task takes the blocks that start within its share of all the sprites.
static void write_share(void *context, uint32_t task)
{
    const filler *self = context;
    const tp_batches *batches = &self->drawing->batches;
    uint32_t from = tp_share(batches->sprite_count, self->tasks, task);
    uint32_t to = tp_share(batches->sprite_count, self->tasks, task + 1);
    uint32_t mode = tp_float_mode_enter();
    for (uint32_t i = 0, before = 0; before < to; i++)
    {
        const tp_drawable *drawable = &batches->drawables[i];
        uint32_t count = drawable->ring || drawable->mesh ? 0 : drawable->count;
        uint32_t first = from > before ? tp_blocks_for(from - before) * TEPHRA_LANES : 0;
        uint32_t end = TP_MIN(tp_blocks_for(to - before) * TEPHRA_LANES, count);
        if (first < end)
            write_particles(self, i, first, end);
        before += count;
    }
    tp_float_mode_leave(mode);
}

// Deaths shuffle the particles in memory, so sprites at one depth go by emitter and then by birth.
// Otherwise a flat effect would flicker.
static void break_ties(const staging *arrays, tp_ranked *tied, tp_ranked *spare, uint32_t count)
{
    const uint32_t *keys[] = {arrays->births, arrays->owners};
    for (size_t pass = 0; pass < TP_COUNT_OF(keys); pass++)
    {
        for (uint32_t i = 0; i < count; i++)
            tied[i].key = keys[pass][tied[i].index];
        tp_sort(tied, spare, count);
    }
}

static void sort_item(const filler *self, const tp_batch *batch, uint32_t count)
{
    staging arrays = staging_of(self->drawing);
    tp_ranked *order = arrays.order + batch->staged, *spare = arrays.spare + batch->staged;
    tp_sort(order, spare, count);
    for (uint32_t first = 0, end = 1; first < count; first = end++)
    {
        while (end < count && order[end].key == order[first].key)
            end++;
        if (end - first > 1)
            break_ties(&arrays, order + first, spare, end - first);
    }
    for (uint32_t i = 0; i < count; i++)
        *destination(self->target, batch->first + i) = arrays.sprites[order[i].index];
}

static void sort_share(void *context, uint32_t task)
{
    const filler *self = context;
    const tp_batches *batches = &self->drawing->batches;
    for (uint32_t i = task; i < batches->item_count; i += self->tasks)
        if (batches->items[i].kind == TEPHRA_DRAW_SPRITES &&
            tp_needs_sorting(batches->items[i].material->blend))
            sort_item(self, &batches->batches[i], batches->items[i].count);
}

static void write_mesh_instances(const tp_batches *batches, const tp_sprite_target *target)
{
    for (uint32_t index = 0; index < batches->drawable_count; index++)
    {
        const tp_drawable *drawable = &batches->drawables[index];
        const tephra_mesh_instance *instances = drawable->source;
        uint32_t start = batches->batches[drawable->item].first + drawable->first;
        for (uint32_t i = 0; drawable->mesh && i < drawable->count; i++)
            memcpy(destination(target, start + i), &instances[i], sizeof instances[i]);
    }
}

void tp_world_fill_draw(tephra_world *world, const tp_sprite_target *target)
{
    const tp_batches *batches = &world->drawing.batches;
    write_mesh_instances(batches, target);
    filler self = {world->kernels, &world->drawing, target,
                   tp_jobs_split(&world->jobs, batches->sprite_count, TASK_SPRITES)};
    tp_jobs_run(&world->jobs, write_share, &self, self.tasks);
    self.tasks = tp_jobs_split(&world->jobs, batches->staged_count, TASK_SPRITES);
    self.tasks = TP_MIN(self.tasks, batches->item_count);
    tp_jobs_run(&world->jobs, sort_share, &self, self.tasks);
}

const tephra_draw_list *tephra_world_draw_list(tephra_world *world, const tephra_view *view)
{
    tp_drawing *drawing = &world->drawing;
    if (!tp_world_plan_draw(world, view))
        return NULL;
    uint32_t count = drawing->list.sprite_count + drawing->batches.mesh_instance_count;
    drawing->sprites = reserve_scratch(&world->context, drawing->sprites, &drawing->sprite_capacity,
                                       count, sizeof(tephra_sprite));
    if (drawing->sprite_capacity < count)
        return NULL;
    tp_world_fill_draw(world, &(tp_sprite_target){{drawing->sprites, NULL}, count});
    drawing->list.vertices = drawing->sprites;
    return &drawing->list;
}
