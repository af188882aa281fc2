#include "unit/rationed.h"
#include "unit/stage.h"

#include "world/colliders.h"
#include "world/world.h"

static const tephra_quat QUARTER_ABOUT_Z = {0, 0, 0.70710678f, 0.70710678f};

static tephra_collider_desc shaped(tephra_shape shape)
{
    tephra_collider_desc desc = tephra_collider_desc_default();
    desc.shape = shape;
    return desc;
}

static tp_contact drop_on(tephra_world *world, double x, double z)
{
    tp_contact contact;
    assert_true(tp_colliders_cast(world->colliders, (tephra_position){x, 1e6, z},
                                  (tephra_position){x, -1e6, z}, 0, TP_SCENERY, &contact));
    return contact;
}

static void a_plane_is_solid_below_its_offset_for_any_normal(void **state)
{
    tephra_world *world = *state;
    const tephra_vec3 normals[] = {{0, 2, 0}, {0, -1, 0}, {1, 0, 0}, {3, -4, 12}, {1e-4f, -1, 0}};
    for (uint32_t i = 0; i < LENGTH(normals); i++)
    {
        tephra_collider_desc desc = shaped(TEPHRA_SHAPE_PLANE);
        tephra_vec3 n = desc.normal = normals[i];
        desc.offset = 2;
        tephra_collider plane = tephra_world_add_collider(world, &desc);
        tp_contact contact;
        tp_collider_nearest(world->colliders->planes, (tephra_position){10, 20, 30}, 0, &contact);
        assert_near(contact.distance,
                    (10.0 * n.x + 20.0 * n.y + 30.0 * n.z) / tp_position_length(tp_widen(n)) - 2,
                    2e-5);
        assert_ok(tephra_collider_remove(world, plane));
    }
}

static void a_long_ray_finds_the_first_shape_exactly_far_from_the_origin(void **state)
{
    tephra_world *world = *state;
    tephra_world_add_collider(world, NULL);
    tephra_collider_desc desc = shaped(TEPHRA_SHAPE_BOX);
    desc.box = (tephra_vec3){4, 1, 1};
    desc.position = (tephra_position){1e5, 5, 0};
    desc.rotation = QUARTER_ABOUT_Z;
    tephra_world_add_collider(world, &desc);
    desc.shape = TEPHRA_SHAPE_SPHERE;
    desc.position.z = 10;
    tephra_world_add_collider(world, &desc);
    desc.shape = TEPHRA_SHAPE_CAPSULE;
    desc.position.z = 20;
    tephra_world_add_collider(world, &desc);

    assert_near(drop_on(world, 1e5 + 0.499, 0).point.y, 7, 1e-4);
    assert_near(drop_on(world, 1e5 + 0.501, 0).point.y, 0, 1e-9);
    assert_near(drop_on(world, 1e5 + 0.3, 10).point.y, 5.4, 1e-4);
    assert_near(drop_on(world, 1e5 + 0.8, 20).point.y, 5.4, 1e-4);
    assert_ok(tephra_world_shift_origin(world, (tephra_position){1e5, 1, 0}));
    assert_near(drop_on(world, 0, 0).point.y, 6, 1e-4);
    assert_near(drop_on(world, 9, 0).point.y, -1, 1e-9);
}

static void a_move_has_a_velocity_for_one_step_and_a_teleport_has_none(void **state)
{
    tephra_world *world = *state;
    tephra_collider_desc desc = shaped(TEPHRA_SHAPE_BOX);
    tephra_collider box = tephra_world_add_collider(world, &desc);
    const tp_collider *self = drop_on(world, 0, 0).collider;
    assert_ok(tephra_collider_move(world, box, &(tephra_position){2, 0, 0}, &QUARTER_ABOUT_Z));
    tp_colliders_begin_step(world->colliders, 0.5);
    assert_near(self->velocity.x, 4, 1e-6);
    assert_near(self->spin.z, PI, 1e-5);
    assert_near(tp_collider_pose_at(self, 0.5).position.x, 1, 1e-9);
    assert_near(tp_collider_pose_at(self, 0.5).rotation.z, sin(PI / 8), 1e-6);
    assert_true(self->bounds.min.x <= -0.5 && self->bounds.max.y >= sqrt(0.5));
    assert_ok(tephra_world_step(world, 0.5));
    assert_near(self->velocity.x, 0, 0);

    assert_ok(tephra_collider_move(world, box, &(tephra_position){2, 0, 0}, &QUARTER_ABOUT_Z));
    assert_null(world->colliders->moving);
    assert_ok(tephra_collider_teleport(world, box, &(tephra_position){9, 0, 0}, NULL));
    assert_null(world->colliders->moving);
    assert_near(drop_on(world, 9, 0).point.y, 0.5, 1e-5);
    assert_ok(tephra_collider_remove(world, box));
    assert_int_equal(tephra_collider_remove(world, box), TEPHRA_ERROR_STALE);
}

static void check_refused(tephra_world *world, const tephra_collider_desc *desc, const char *cause)
{
    assert_int_equal(tephra_world_add_collider(world, desc).generation, 0);
    assert_contains(tephra_world_last_error(world), cause);
}

static tephra_collider_desc one_triangle(void)
{
    static const tephra_vec3 VERTICES[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {NAN, 0, 0}};
    static const uint32_t INDICES[] = {0, 1, 2};
    tephra_collider_desc desc = shaped(TEPHRA_SHAPE_MESH);
    desc.vertices = VERTICES;
    desc.vertex_count = LENGTH(VERTICES);
    desc.indices = INDICES;
    desc.index_count = LENGTH(INDICES);
    return desc;
}

static void a_bad_shape_is_refused_with_its_cause(void **state)
{
    tephra_collider_desc desc = shaped(TEPHRA_SHAPE_PLANE);
    desc.normal = (tephra_vec3){0};
    check_refused(*state, &desc, "a normal that is not 0");
    desc = shaped(TEPHRA_SHAPE_BOX);
    desc.box.y = NAN;
    check_refused(*state, &desc, "a box's sides");
    desc = shaped(TEPHRA_SHAPE_CAPSULE);
    desc.height = 0.9f;
    check_refused(*state, &desc, "twice its radius");
    desc = one_triangle();
    desc.indices = (const uint32_t[]){0, 1, 4};
    check_refused(*state, &desc, "indices[2] is 4");
    desc.indices = (const uint32_t[]){0, 1, 3};
    check_refused(*state, &desc, "vertices[3]");
    desc.indices = (const uint32_t[]){0, 1, 1};
    check_refused(*state, &desc, "some area");
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    rationed memory = {0};
    tephra_world_desc options = tephra_world_desc_default();
    options.allocator = rationed_allocator(&memory);
    tephra_collider_desc desc = one_triangle();
    for (uint64_t nth = 1, added = 0; !added; nth++)
    {
        memory.fail_at = 0;
        tephra_world *world = tephra_world_create(&options);
        memory.fail_at = memory.calls + nth;
        added = tephra_world_add_collider(world, &desc).generation;
        assert_int_equal(added == 0, rationed_has_failed(&memory));
        tephra_world_destroy(world);
        assert_int_equal(memory.bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_plane_is_solid_below_its_offset_for_any_normal),
        WORLD_TEST(a_long_ray_finds_the_first_shape_exactly_far_from_the_origin),
        WORLD_TEST(a_move_has_a_velocity_for_one_step_and_a_teleport_has_none),
        WORLD_TEST(a_bad_shape_is_refused_with_its_cause),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
