#include "assets/mesh_load.h"

#include "assets/mesh_reading.h"
#include "base/cpu.h"
#include "geometry/fracture.h"
#include "geometry/vector.h"

#include <string.h>

void tp_load_bind(tp_load *load, tp_context *context)
{
    load->files.arena.context = load->arena.context = context;
    tp_model *models[] = {&load->model, &load->split[0], &load->split[1]};
    for (size_t i = 0; i < TP_COUNT_OF(models); i++)
        models[i]->context = models[i]->names.context = context;
}

void tp_load_clear(tp_load *load)
{
    for (uint32_t i = 0; i < load->image_count; i++)
        tp_image_release(load->arena.context, &load->images[i].pixels);
    tp_model_destroy(&load->model);
    tp_model_destroy(&load->split[0]);
    tp_model_destroy(&load->split[1]);
    tp_arena_destroy(load->arena);
    load->arena.page = NULL;
    load->warnings = NULL;
    load->images = NULL;
    load->image_count = 0;
    load->image_bytes = 0;
}

void tp_load_fail(tp_load *load, const tp_context *context)
{
    load->result = context->last_result;
    memcpy(load->fault, context->last_error, strlen(context->last_error) + 1);
}

static bool make_data(tp_load *load, tephra_mesh_data *data)
{
    const tp_recipe *recipe = load->recipe;
    bool ok = true;
    if (recipe->kind == TP_RECIPE_FILE)
        ok = tp_read_mesh(load);
    else if (recipe->kind == TP_RECIPE_FRACTURE)
        ok = tp_fracture(&load->model, load->whole, recipe->name, &recipe->fracture) == TEPHRA_OK;
    *data = recipe->kind == TP_RECIPE_ARRAYS ? recipe->model.data : load->model.data;
    return ok;
}

static tp_mesh_view view_of(const tp_load *load, tephra_mesh_data data)
{
    data.materials = load->contents.all.data.materials;
    data.material_count = load->contents.all.data.material_count;
    return (tp_mesh_view){data, load->shown, tp_mesh_box(&data, 0, data.part_count), 0};
}

// An artist may stand the cells next to the intact object, and they must appear in its place.
static void move_onto(tp_mesh_view *cells, const tp_box *intact)
{
    tephra_vec3 low = tp_vec3_of(intact->min), high = tp_vec3_of(intact->max);
    tephra_vec3 theirs = tp_add(tp_vec3_of(cells->box.min), tp_vec3_of(cells->box.max));
    tephra_vec3 way = tp_scale(tp_sub(tp_add(low, high), theirs), 0.5f);
    if (tp_length(way) <= 0.04f * tp_length(tp_sub(high, low)))
        return; // gaps between the cells move their box a little
    tephra_mesh_vertex *vertices = (tephra_mesh_vertex *)cells->data.vertices;
    for (uint32_t i = 0; i < cells->data.vertex_count; i++)
    {
        tephra_vec3 moved = tp_add(tp_vec3_of(vertices[i].position), way);
        memcpy(vertices[i].position, &moved, sizeof moved);
    }
    cells->box = tp_mesh_box(&cells->data, 0, cells->data.part_count);
}

static bool make_views(tp_load *load)
{
    tp_context *context = load->arena.context;
    tp_mesh_contents *contents = &load->contents;
    const tephra_mesh_data *all = &contents->all.data;
    load->shown = tp_arena_array(&load->arena, all->material_count, sizeof(tephra_image *));
    if (!load->shown)
        return false;
    contents->all = view_of(load, *all);
    contents->intact = contents->pieces = &contents->all;
    if (load->recipe->kind == TP_RECIPE_FRACTURE)
        return true;

    context->last_result = TEPHRA_OK;
    int32_t intact = tp_find_intact_part(all);
    if (intact < 0)
        return context->last_result == TEPHRA_OK;
    for (uint32_t part = 0; part < all->part_count; part++)
        if (!tp_model_copy_part(&load->split[part != (uint32_t)intact], all, part))
            return false;
    for (int i = 0; i < 2; i++)
        load->split_views[i] = view_of(load, load->split[i].data);
    move_onto(&load->split_views[1], &load->split_views[0].box);
    contents->intact = &load->split_views[0];
    contents->pieces = &load->split_views[1];
    return true;
}

static bool make_hull(tp_load *load, tp_arena *scratch)
{
    tp_mesh_contents *contents = &load->contents;
    const tephra_mesh_data *intact = &contents->intact->data;
    tp_solids solids = contents->solids;
    if (intact->part_count != 1)
        return true;
    if (contents->intact != contents->pieces && !tp_solids_build(scratch, intact, &solids))
        return false;
    if (!solids.items[0].convex)
        return true;

    const tp_solid *solid = &solids.items[0];
    tephra_vec3 points[TP_HULL_MOST_VERTICES];
    for (uint32_t i = 0; i < solid->hull.vertex_count; i++)
        points[i] = tp_add(solid->hull.vertices[i], solid->centre);
    tp_hull *hull = tp_arena_array(&load->arena, 1, sizeof *hull);
    contents->hull = hull;
    return hull && tp_hull_build(&load->arena, points, solid->hull.vertex_count, hull);
}

static bool make_shapes(tp_load *load)
{
    tp_mesh_contents *contents = &load->contents;
    const tephra_mesh_data *intact = &contents->intact->data;
    tp_arena scratch = {.context = load->arena.context};
    bool ok = tp_triangles_build(&load->arena, intact->vertices, sizeof *intact->vertices,
                                 intact->indices, intact->index_count, &contents->triangles) &&
              tp_solids_build(&load->arena, &contents->pieces->data, &contents->solids) &&
              make_hull(load, &scratch);
    tp_arena_destroy(scratch);
    return ok;
}

void tp_load_run(tp_load *load, tp_context *context)
{
    uint32_t float_mode = tp_float_mode_enter(); // so that no thread's own mode changes the result
    tp_load_bind(load, context);
    uint64_t before = context->bytes - load->files.bytes;
    context->ceiling = context->bytes + load->allowance;
    context->past_ceiling = load->confined ? TP_PAST_MESH_QUOTA : NULL;
    if (!make_data(load, &load->contents.all.data) || !make_views(load) || !make_shapes(load))
    {
        if (!load->files.lacking)
            tp_load_fail(load, context);
        tp_load_clear(load);
    }
    context->past_ceiling = NULL;
    load->bytes = context->bytes - load->files.bytes - before;
    if (!load->files.lacking)
        tp_mesh_files_drop_large(&load->files);
    tp_float_mode_leave(float_mode);
}
