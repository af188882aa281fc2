// Plans a draw list.
#include "world/drawing/particles.h"
#include "world/world.h"

enum
{
    LEAST_SCRATCH = 4096, // bytes
};

// As tp_reserve(), for bytes that hold nothing between frames.
static bool reserve_scratch(tp_context *context, char **memory, size_t *capacity, size_t needed)
{
    if (needed <= *capacity)
        return true;
    tp_release(context, *memory, *capacity);
    *capacity = needed + needed / 2 + LEAST_SCRATCH;
    *memory = tp_allocate_aligned(context, *capacity);
    if (!*memory)
        *capacity = 0;
    return *memory != NULL;
}

void tp_drawing_destroy(tp_drawing *drawing, tp_context *context)
{
    tp_batches_destroy(&drawing->batches, context);
    tp_figure_drawing_destroy(&drawing->figures, context);
    tp_mesh_drawing_destroy(&drawing->meshes, context);
    tp_release(context, drawing->staging, drawing->staging_capacity);
    tp_release(context, drawing->vertices, drawing->vertex_capacity);
}

static bool collect(tephra_world *world)
{
    tp_drawing *drawing = &world->drawing;
    uint32_t most = 0;
    for (uint32_t i = 0; i < world->effects.count; i++)
        if (tp_world_effect_at(world, i))
            most += tp_effect_drawables(tp_world_effect_at(world, i));
    if (!tp_mesh_drawing_collect(&drawing->meshes, world, &drawing->eye) ||
        !tp_figure_drawing_collect(&drawing->figures, world, &drawing->eye) ||
        !tp_batches_begin(&drawing->batches, &world->context,
                          most + drawing->meshes.drawable_count + drawing->figures.piece_count))
        return false;
    tp_mesh_drawing_add(&drawing->meshes, &drawing->batches, &drawing->eye);
    for (uint32_t i = 0; i < world->effects.count; i++)
        if (tp_world_effect_at(world, i))
            tp_effect_add_drawables(tp_world_effect_at(world, i), &drawing->figures,
                                    &drawing->batches, &drawing->eye);
    return true;
}

const tephra_draw_list *tp_world_plan_draw(tephra_world *world, const tephra_view *view)
{
    tp_drawing *drawing = &world->drawing;
    const tp_batches *batches = &drawing->batches;
    if (tp_world_check_idle(world, "drawing") != TEPHRA_OK ||
        tp_eye_init(&drawing->eye, &world->context, view) != TEPHRA_OK)
        return NULL;
    world->context.stopwatch.drawing = true;
    bool collected = collect(world);
    world->context.stopwatch.drawing = false;
    if (!collected)
        return NULL;
    tp_batches_finish(&drawing->batches, &drawing->eye);
    if (!reserve_scratch(&world->context, &drawing->staging, &drawing->staging_capacity,
                         tp_staging_bytes(batches)))
        return NULL;

    drawing->list = (tephra_draw_list){
        .items = batches->items,
        .item_count = batches->item_count,
        .sprite_count = batches->regions[TEPHRA_LAYOUT_SPRITE].count,
        .vertex_bytes = batches->vertex_bytes,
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

const tephra_draw_list *tephra_world_draw_list(tephra_world *world, const tephra_view *view)
{
    tp_drawing *drawing = &world->drawing;
    if (!tp_world_plan_draw(world, view) ||
        !reserve_scratch(&world->context, &drawing->vertices, &drawing->vertex_capacity,
                         drawing->list.vertex_bytes))
        return NULL;
    tp_draw_target target = {0};
    for (int layout = 0; layout < TP_LAYOUT_COUNT; layout++)
    {
        const tp_region *region = &drawing->batches.regions[layout];
        if (region->count > 0)
            target.layouts[layout] =
                (tp_instance_room){{drawing->vertices + region->offset, NULL}, region->count};
    }
    tp_world_fill_draw(world, &target);
    drawing->list.vertices = drawing->vertices;
    return &drawing->list;
}
