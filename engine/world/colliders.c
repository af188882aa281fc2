// The host's colliders: checks what it passes in, and keeps their shapes.
#include "world/colliders.h"
#include "world/world.h"

#include "geometry/vector.h"

static const float LARGEST = 1e9f; // of a size or a vertex, so that their products stay finite

void tephra_collider_desc_init(tephra_collider_desc *desc, size_t size)
{
    tephra_collider_desc defaults = {
        .rotation = TP_NO_ROTATION, .normal = TP_UP, .box = {1, 1, 1}, .radius = 0.5f, .height = 2};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

static bool is_size(float size)
{
    return size > 0 && size <= LARGEST;
}

static bool is_vertex(tephra_vec3 v)
{
    return fabsf(v.x) <= LARGEST && fabsf(v.y) <= LARGEST && fabsf(v.z) <= LARGEST;
}

static tephra_result refuse(tp_context *context, const char *cause)
{
    return tp_fail(context, TEPHRA_ERROR_INVALID, "%s", cause);
}

static tephra_result make_plane(tp_scenery *self, const tephra_collider_desc *desc)
{
    tephra_vec3 normal = tp_direction(desc->normal, (tephra_vec3){0});
    if (!(tp_length(normal) > 0) || !tp_is_usable(desc->offset))
        return refuse(self->arena.context,
                      "a plane needs a finite offset, and a normal that is not 0");
    self->collider.shape.kind = TP_SHAPE_PLANE;
    self->offset = desc->offset;
    // Facing down, 1 + y would round away what tells the turn's axis from the half turn's.
    float level = normal.x * normal.x + normal.z * normal.z;
    self->tilt =
        (tephra_quat){normal.z, 0, -normal.x, normal.y < 0 ? level / (1 - normal.y) : 1 + normal.y};
    if (!tp_quat_normalize(&self->tilt))
        self->tilt = (tephra_quat){1, 0, 0, 0};
    return TEPHRA_OK;
}

static tephra_result make_box(tp_scenery *self, tephra_vec3 size)
{
    if (!is_size(size.x) || !is_size(size.y) || !is_size(size.z))
        return refuse(self->arena.context, "a box's sides must be above 0 and at most 1e9");
    self->collider.shape = (tp_shape){.kind = TP_SHAPE_HULL, .hull = &self->box.hull};
    tp_box_hull_init(&self->box, tp_scale(size, 0.5f));
    return TEPHRA_OK;
}

static tephra_result make_capsule(tp_scenery *self, float radius, float height)
{
    if (!is_size(radius))
        return refuse(self->arena.context, "a collider's radius must be above 0 and at most 1e9");
    if (!(height >= 2 * radius && height <= 2 * LARGEST))
        return refuse(self->arena.context, "a capsule's height is from tip to tip, so it must be "
                                           "finite and at least twice its radius");
    self->collider.shape =
        (tp_shape){.kind = TP_SHAPE_CAPSULE, .radius = radius, .half_length = height / 2 - radius};
    return TEPHRA_OK;
}

static tephra_result check_arrays(tp_context *context, const tephra_collider_desc *desc)
{
    if (!desc->vertices || !desc->indices || desc->index_count % 3 != 0)
        return refuse(
            context,
            "a mesh collider needs a mesh, or vertices and three indices for each triangle");
    if (desc->index_count / 3 > TEPHRA_MAX_MESH_TRIANGLES)
        return tp_fail(context, TEPHRA_ERROR_INVALID,
                       "a mesh collider may have at most %d triangles", TEPHRA_MAX_MESH_TRIANGLES);
    for (uint32_t i = 0; i < desc->index_count; i++)
        if (desc->indices[i] >= desc->vertex_count)
            return tp_fail(context, TEPHRA_ERROR_INVALID,
                           "a mesh collider's indices[%u] is %u, but it has only %u vertices", i,
                           desc->indices[i], desc->vertex_count);
        else if (!is_vertex(desc->vertices[desc->indices[i]]))
            return tp_fail(context, TEPHRA_ERROR_INVALID,
                           "a mesh collider's vertices[%u] is not within 1e9 of its origin",
                           desc->indices[i]);
    return TEPHRA_OK;
}

static tephra_result make_triangles(tephra_world *world, tp_scenery *self,
                                    const tephra_collider_desc *desc)
{
    bool loaded = desc->mesh.generation != 0;
    const tephra_mesh_data *mesh = loaded ? tephra_mesh_read(world, desc->mesh) : NULL;
    if (loaded ? !mesh : check_arrays(&world->context, desc) != TEPHRA_OK)
        return world->context.last_result;
    bool built = mesh ? tp_triangles_build(&self->arena, mesh->vertices, sizeof *mesh->vertices,
                                           mesh->indices, mesh->index_count, &self->triangles)
                      : tp_triangles_build(&self->arena, desc->vertices, sizeof *desc->vertices,
                                           desc->indices, desc->index_count, &self->triangles);
    if (!built)
        return TEPHRA_ERROR_MEMORY;
    if (self->triangles.count == 0)
        return refuse(&world->context, "a mesh collider needs a triangle that has some area");
    self->collider.shape = (tp_shape){.kind = TP_SHAPE_TRIANGLES, .triangles = &self->triangles};
    return TEPHRA_OK;
}

static tephra_result make_shape(tephra_world *world, tp_scenery *self,
                                const tephra_collider_desc *desc)
{
    switch (desc->shape)
    {
    case TEPHRA_SHAPE_PLANE:
        return make_plane(self, desc);
    case TEPHRA_SHAPE_BOX:
        return make_box(self, desc->box);
    case TEPHRA_SHAPE_SPHERE:
        return make_capsule(self, desc->radius, 2 * desc->radius);
    case TEPHRA_SHAPE_CAPSULE:
        return make_capsule(self, desc->radius, desc->height);
    case TEPHRA_SHAPE_MESH:
        return make_triangles(world, self, desc);
    }
    return refuse(&world->context, "a collider's shape is none of those that there are");
}

static tephra_result set_frame(tp_scenery *self, const tephra_position *position,
                               const tephra_quat *rotation)
{
    tp_pose frame = {position ? *position : self->frame.position,
                     rotation ? *rotation : self->frame.rotation};
    if (!tp_position_is_usable(frame.position) || (rotation && !tp_quat_normalize(&frame.rotation)))
        return refuse(self->arena.context,
                      "a collider needs a finite position, and a rotation that is not 0");
    self->frame = frame;
    return TEPHRA_OK;
}

static tp_pose pose_of(const tp_scenery *self)
{
    tephra_quat rotation = tp_quat_times(self->frame.rotation, self->tilt);
    return (tp_pose){
        tp_position_plus(self->frame.position, tp_widen(tp_rotate(rotation, TP_UP)), self->offset),
        rotation};
}

static void free_scenery(tephra_world *world, tp_scenery *self)
{
    if (self->handle.generation)
        tp_handles_remove(&world->scenery, self->handle.index);
    tp_arena_destroy(self->arena);
    tp_pool_give(&world->pool, self, sizeof *self);
}

static bool enter(tephra_world *world, tp_scenery *self)
{
    tp_handle handle = tp_handles_add(&world->scenery, &world->context, self);
    self->handle = (tephra_collider){handle.index, handle.generation};
    self->collider.pose = pose_of(self);
    return handle.generation && tp_colliders_add(world->colliders, &self->collider);
}

tephra_collider tephra_world_add_collider(tephra_world *world, const tephra_collider_desc *given)
{
    tp_context *context = &world->context;
    tephra_collider_desc desc = tephra_collider_desc_default();
    if (tp_world_check_idle(world, "add_collider") != TEPHRA_OK ||
        tp_read_desc(context, &desc, sizeof desc, given, "tephra_collider_desc") != TEPHRA_OK)
        return (tephra_collider){0};
    tp_scenery *self = tp_pool_take(&world->pool, sizeof *self);
    if (!self)
        return (tephra_collider){0};
    *self = (tp_scenery){
        .collider = {.scale = 1, .category = TP_SCENERY, .owner = self, .piece = -1},
        .user = desc.user,
        .tilt = TP_NO_ROTATION,
        .arena.context = context,
    };
    if (set_frame(self, &desc.position, &desc.rotation) == TEPHRA_OK &&
        make_shape(world, self, &desc) == TEPHRA_OK && enter(world, self))
        return self->handle;
    free_scenery(world, self);
    return (tephra_collider){0};
}

static tp_scenery *find(tephra_world *world, tephra_collider handle, const char *call)
{
    if (tp_world_check_idle(world, call) != TEPHRA_OK)
        return NULL;
    tp_scenery *self = tp_handles_get(&world->scenery, handle.index, handle.generation);
    if (!self)
        tp_fail(&world->context, TEPHRA_ERROR_STALE, "%s: the collider has been removed", call);
    return self;
}

static tephra_result send(tephra_world *world, tephra_collider handle,
                          const tephra_position *position, const tephra_quat *rotation, bool jump)
{
    tp_scenery *self = find(world, handle, jump ? "teleport" : "move");
    if (!self || set_frame(self, position, rotation) != TEPHRA_OK)
        return world->context.last_result;
    tp_colliders_move(world->colliders, &self->collider, pose_of(self), jump);
    return TEPHRA_OK;
}

tephra_result tephra_collider_move(tephra_world *world, tephra_collider collider,
                                   const tephra_position *position, const tephra_quat *rotation)
{
    return send(world, collider, position, rotation, false);
}

tephra_result tephra_collider_teleport(tephra_world *world, tephra_collider collider,
                                       const tephra_position *position, const tephra_quat *rotation)
{
    return send(world, collider, position, rotation, true);
}

tephra_result tephra_collider_remove(tephra_world *world, tephra_collider collider)
{
    tp_scenery *self = find(world, collider, "remove");
    if (!self)
        return world->context.last_result;
    tp_colliders_remove(world->colliders, &self->collider);
    free_scenery(world, self);
    return TEPHRA_OK;
}

static tephra_result start(tephra_world *world, const tephra_world_desc *desc)
{
    (void)desc;
    world->colliders = tp_allocate(&world->context, sizeof *world->colliders);
    if (!world->colliders)
        return TEPHRA_ERROR_MEMORY;
    tp_colliders_init(world->colliders, &world->context);
    return TEPHRA_OK;
}

static void stop(tephra_world *world)
{
    for (uint32_t i = 0; i < world->scenery.count; i++)
        if (world->scenery.slots[i].object)
            free_scenery(world, world->scenery.slots[i].object);
    tp_handles_destroy(&world->scenery, &world->context);
    if (world->colliders)
        tp_colliders_destroy(world->colliders);
    tp_release(&world->context, world->colliders, sizeof *world->colliders);
}

static tephra_result step(tephra_world *world, double dt)
{
    tp_colliders_begin_step(world->colliders, dt);
    return TEPHRA_OK;
}

static void end_motion(tephra_world *world)
{
    tp_colliders_end_step(world->colliders);
}

static void shift_origin(tephra_world *world, tephra_position origin)
{
    for (uint32_t i = 0; i < world->scenery.count; i++)
    {
        tp_scenery *self = world->scenery.slots[i].object;
        if (self)
            self->frame.position = tp_position_minus(self->frame.position, origin);
    }
    tp_colliders_shift_origin(world->colliders, origin);
}

const tp_system tp_collider_system = {.start = start,
                                      .stop = stop,
                                      .step = step,
                                      .end_motion = end_motion,
                                      .shift_origin = shift_origin};
