// The world's side of tephra/mesh.h.
#include "world/meshes.h"

#include "assets/meshes.h"
#include "world/world.h"

static tephra_result start(tephra_world *world, const tephra_world_desc *desc)
{
    world->meshes = tp_meshes_create(&world->context, &world->textures, desc->deterministic);
    return world->meshes ? TEPHRA_OK : TEPHRA_ERROR_MEMORY;
}

// A load holds its mesh, whose callbacks may be a script's.
static void clear(tephra_world *world)
{
    if (world->meshes)
        tp_meshes_halt(world->meshes);
}

static void stop(tephra_world *world)
{
    if (world->meshes)
        tp_meshes_destroy(world->meshes);
}

static tephra_result step(tephra_world *world, double dt)
{
    (void)dt;
    tp_meshes_step(world->meshes);
    return TEPHRA_OK;
}

static void after_step(tephra_world *world)
{
    tp_meshes_end_trials(world->meshes);
}

static bool wait_for_loads(tephra_world *world)
{
    return tp_meshes_wait(world->meshes);
}

static void add_stats(const tephra_world *world, tephra_stats *stats)
{
    tp_meshes_add_stats(world->meshes, stats);
}

const tp_system tp_mesh_system = {
    .start = start,
    .clear = clear,
    .stop = stop,
    .step = step,
    .after_step = after_step,
    .wait = wait_for_loads,
    .add_stats = add_stats,
};

tephra_mesh tephra_mesh_open(tephra_world *world, const tephra_mesh_desc *desc)
{
    if (tp_world_check_idle(world, "mesh_open") != TEPHRA_OK)
        return (tephra_mesh){0};
    return tp_meshes_open(world->meshes, desc);
}

tephra_mesh tephra_mesh_create(tephra_world *world, const char *name, const tephra_mesh_data *data)
{
    if (tp_world_check_idle(world, "mesh_create") != TEPHRA_OK)
        return (tephra_mesh){0};
    return tp_meshes_copy(world->meshes, name, data);
}

tephra_mesh tephra_mesh_box(tephra_world *world, tephra_vec3 size,
                            const tephra_mesh_material *material)
{
    if (tp_world_check_idle(world, "mesh_box") != TEPHRA_OK)
        return (tephra_mesh){0};
    return tp_meshes_box(world->meshes, size, material);
}

tephra_mesh tephra_mesh_fracture(tephra_world *world, tephra_mesh mesh,
                                 const tephra_fracture_desc *desc)
{
    if (tp_world_check_idle(world, "mesh_fracture") != TEPHRA_OK)
        return (tephra_mesh){0};
    return tp_meshes_fracture(world->meshes, mesh, desc);
}

void tephra_mesh_release(tephra_world *world, tephra_mesh mesh)
{
    tp_meshes_disown(world->meshes, mesh);
}

const tephra_mesh_data *tephra_mesh_read(tephra_world *world, tephra_mesh mesh)
{
    if (tp_world_check_idle(world, "mesh_read") != TEPHRA_OK)
        return NULL;
    return tp_meshes_read(world->meshes, mesh);
}

void tp_world_confine_mesh(tephra_world *world, tephra_mesh mesh)
{
    tp_meshes_confine(world->meshes, mesh);
}

tephra_result tp_world_try_mesh(tephra_world *world, tephra_mesh mesh)
{
    return tp_meshes_try(world->meshes, mesh);
}

const tephra_image *tephra_mesh_material_image(const tephra_world *world,
                                               const tephra_mesh_material *material)
{
    const tp_texture *texture =
        material ? tp_textures_find(&world->textures, material->texture) : NULL;
    return texture ? &texture->image : NULL;
}

tephra_result tephra_world_wait_for_assets(tephra_world *world)
{
    if (world->stepping || world->simulating || world->starts > 0)
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                       "wait_for_assets cannot be called from a callback");
    tp_world_begin_turn(world);
    for (bool any = true; any;)
    {
        any = false;
        for (const tp_system *const *system = tp_systems; *system; system++)
            if ((*system)->wait)
                any |= (*system)->wait(world);
    }
    return tp_meshes_take_failure(world->meshes);
}
