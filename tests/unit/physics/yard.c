#include "yard.h"

#include "base/cpu.h"
#include "base/platform.h"
#include "geometry/box_hull.h"
#include "geometry/fracture.h"

#include <stdlib.h>

void check_within(double value, double low, double high, const char *what, int line)
{
    if (!(value >= low && value <= high))
        fail_msg("line %d: %s is %.7g, outside %.7g to %.7g", line, what, value, low, high);
}

yard *yard_open(double gravity, uint32_t threads)
{
    yard *self = calloc(1, sizeof *self);
    assert_non_null(self);
    tp_context_init(&self->context, rationed_allocator(&self->ration), (tephra_logger){0}, NULL);
    tp_context_init(&self->aside, (tephra_allocator){0}, (tephra_logger){0}, NULL);
    self->arena.context = &self->aside;
    assert_int_equal(tp_jobs_init(&self->jobs, &self->aside, (tephra_jobs){0}, threads), TEPHRA_OK);
    tp_colliders_init(&self->colliders, &self->aside);
    self->physics = tp_physics_create(&(tp_physics_desc){
        .context = &self->context,
        .jobs = &self->jobs,
        .colliders = &self->colliders,
        .gravity = {0, (float)-gravity, 0},
        .max_impulse_speed = 26,
        .avx2 = tp_cpu_has_avx2() && !tp_platform_variable_is("TEPHRA_CPU", "portable"),
    });
    assert_non_null(self->physics);
    return self;
}

void yard_close(yard *self)
{
    for (uint32_t i = 0; i < self->group_count; i++)
        tp_group_destroy(self->physics, self->groups[i]);
    assert_int_equal(tp_physics_count(self->physics).bodies, 0);
    for (uint32_t i = 0; i < self->kit_count; i++)
        tp_kit_destroy(self->physics, self->kits[i]);
    tp_physics_destroy(self->physics);
    tp_colliders_destroy(&self->colliders);
    tp_jobs_destroy(&self->jobs, &self->aside);
    tp_arena_destroy(self->arena);
    assert_int_equal(self->ration.bytes, 0);
    free(self);
}

tephra_result yard_step(yard *self, double dt)
{
    tp_colliders_begin_step(&self->colliders, dt);
    tephra_result result = tp_physics_step(self->physics, dt);
    tp_colliders_end_step(&self->colliders);
    return result;
}

void yard_run(yard *self, double seconds)
{
    for (long left = lround(seconds / FRAME); left > 0; left--)
        assert_int_equal(yard_step(self, FRAME), TEPHRA_OK);
}

double yard_settle(yard *self, double limit)
{
    for (int frame = 1;; frame++)
    {
        yard_run(self, FRAME);
        tp_physics_counts counts = tp_physics_count(self->physics);
        if (counts.asleep == counts.bodies)
            return frame * FRAME;
        if (frame * FRAME > limit)
            fail_msg("%u bodies are awake after %g s", counts.bodies - counts.asleep, limit);
    }
}

static tephra_quat or_none(tephra_quat rotation)
{
    return tp_quat_normalize(&rotation) ? rotation : TP_NO_ROTATION;
}

tp_collider *yard_add(yard *self, tp_shape solid, tephra_position at, tephra_quat rotation)
{
    tp_collider *collider = tp_arena_array(&self->arena, 1, sizeof *collider);
    *collider = (tp_collider){solid, {at, rotation}, 1, TP_SCENERY, NULL, .piece = -1};
    assert_true(tp_colliders_add(&self->colliders, collider));
    return collider;
}

tp_collider *yard_ground(yard *self, double height)
{
    return yard_add(self, (tp_shape){.kind = TP_SHAPE_PLANE}, (tephra_position){0, height, 0},
                    TP_NO_ROTATION);
}

tp_collider *yard_box(yard *self, tephra_vec3 size, tephra_position at, tephra_quat rotation)
{
    tp_box_hull *box = tp_arena_array(&self->arena, 1, sizeof *box);
    tp_box_hull_init(box, tp_scale(size, 0.5F));
    return yard_add(self, (tp_shape){.kind = TP_SHAPE_HULL, .hull = &box->hull}, at, rotation);
}

tp_shape yard_triangles(yard *self, const tephra_vec3 *vertices, const uint32_t *indices,
                        uint32_t count)
{
    tp_triangles *triangles = tp_arena_array(&self->arena, 1, sizeof *triangles);
    assert_true(
        tp_triangles_build(&self->arena, vertices, sizeof *vertices, indices, count, triangles));
    return (tp_shape){.kind = TP_SHAPE_TRIANGLES, .triangles = triangles};
}

tp_shape yard_sheet(yard *self, float side, uint32_t cells, float (*height)(float x, float z))
{
    uint32_t row = cells + 1, count = 0;
    tephra_vec3 *vertices = tp_arena_array(&self->arena, (size_t)row * row, sizeof *vertices);
    uint32_t *indices = tp_arena_array(&self->arena, (size_t)cells * cells * 6, sizeof *indices);
    for (uint32_t i = 0; i < row * row; i++)
    {
        uint32_t across = i % row, down = i / row;
        float x = side * ((float)across / (float)cells - 0.5F);
        float z = side * ((float)down / (float)cells - 0.5F);
        vertices[i] = (tephra_vec3){x, height ? height(x, z) : 0, z};
        const uint32_t corners[6] = {i, i + row, i + 1, i + 1, i + row, i + row + 1};
        for (int k = 0; k < 6 && across < cells && down < cells; k++)
            indices[count++] = corners[k];
    }
    return yard_triangles(self, vertices, indices, count);
}

shape yard_shape(yard *self, const tephra_mesh_data *mesh)
{
    tp_solids *solids = tp_arena_array(&self->arena, 1, sizeof *solids);
    assert_true(tp_solids_build(&self->arena, mesh, solids));
    tp_kit *kit = tp_kit_create(self->physics, solids);
    assert_non_null(kit);
    assert_true(self->kit_count < YARD_MOST);
    self->kits[self->kit_count++] = kit;
    return (shape){solids, kit};
}

shape yard_block(yard *self, tephra_vec3 size, uint32_t pieces)
{
    tp_model whole = {.context = &self->aside, .names.context = &self->aside}, cut = whole;
    assert_true(tp_model_add_material(&whole, &(tephra_mesh_material){.name = "plain"}));
    assert_true(tp_model_add_box(&whole, size, 0));
    tephra_fracture_desc desc = {.size = sizeof desc, .pieces = pieces, .seed = 1, .uv_scale = 1};
    if (pieces > 1)
        assert_int_equal(tp_fracture(&cut, &whole.data, "block", &desc), TEPHRA_OK);
    shape made = yard_shape(self, pieces > 1 ? &cut.data : &whole.data);
    tp_model_destroy(&whole);
    tp_model_destroy(&cut);
    return made;
}

tp_group *yard_toss(yard *self, shape what, toss how)
{
    assert_true(self->group_count < YARD_MOST);
    tp_group **entry = &self->groups[self->group_count++];
    *entry = tp_group_create(self->physics,
                             &(tp_group_desc){what.kit, how.scale > 0 ? how.scale : 1,
                                              how.density > 0 ? how.density : 1000, how.friction,
                                              how.restitution, !how.alone, entry});
    for (uint32_t i = 0; *entry && i < what.solids->count; i++)
        tp_group_loosen(self->physics, *entry, i, &(tp_pose){how.at, or_none(how.rotation)}, 1,
                        how.velocity);
    return *entry;
}

tp_group *yard_shatter(yard *self, shape what, toss how)
{
    how.friction = 0.6F;
    how.restitution = 0.2F;
    tp_group *group = yard_toss(self, what, how);
    if (group)
        tp_physics_blast(self->physics, group, &(tp_blast){how.at, 1.5F, 5, true, true});
    return group;
}

tp_body_state yard_body(const yard *self, const tp_group *group, uint32_t piece)
{
    return tp_group_body(self->physics, group, piece);
}

double yard_lowest(const yard *self, shape what, const tp_group *group, uint32_t piece,
                   tephra_vec3 direction)
{
    tp_body_state body = yard_body(self, group, piece);
    const tp_hull *hull = &what.solids->items[piece].hull;
    double lowest = HUGE_VAL;
    for (uint32_t i = 0; i < hull->vertex_count; i++)
        lowest = fmin(lowest, tp_dot(direction, tp_rotate(body.rotation, hull->vertices[i])));
    return lowest + body.position.x * direction.x + body.position.y * direction.y +
           body.position.z * direction.z;
}

tephra_quat turned(tephra_vec3 axis, double degrees)
{
    double half = degrees * 3.14159265358979 / 360;
    axis = tp_scale(tp_direction(axis, TP_UP), (float)sin(half));
    return (tephra_quat){axis.x, axis.y, axis.z, (float)cos(half)};
}
