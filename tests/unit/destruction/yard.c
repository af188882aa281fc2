#include "yard.h"

#include "geometry/model.h"
#include "world/internal.h"

#include <stdio.h>

const tephra_fragment_override FIXED_BASE = {
    "Base*", TEPHRA_RULE_IGNORE_DAMAGE, {.ignore_damage = true}};

tephra_world_desc yard_desc(tephra_role role)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.role = role;
    desc.gravity = (tephra_vec3){0};
    desc.deterministic = true;
    return desc;
}

tephra_world *yard_world(tephra_role role)
{
    tephra_world_desc desc = yard_desc(role);
    tephra_world *world = tephra_world_create(&desc);
    assert_non_null(world);
    return world;
}

int yard_set_up(void **state)
{
    *state = yard_world(TEPHRA_ROLE_STANDALONE);
    return 0;
}

tephra_mesh yard_bricks(tephra_world *world, uint32_t columns, uint32_t rows)
{
    tephra_world *workshop = yard_world(TEPHRA_ROLE_STANDALONE); // whose memory is not rationed
    tp_model model = {.context = tp_world_context(workshop)};
    assert_true(tp_model_add_material(&model, &(tephra_mesh_material){.name = "clay"}));
    for (uint32_t i = 0; i < columns * rows; i++)
    {
        char name[32];
        snprintf(name, sizeof name, "%s%u", i < columns ? "Base" : "Brick", i);
        uint32_t first = model.data.vertex_count, row = i / columns;
        assert_true(tp_model_add_box(&model, (tephra_vec3){1, 1, 1}, 0));
        ((tephra_mesh_part *)model.data.parts)[i].name = tp_arena_string(&model.names, name);
        for (uint32_t v = first; v < model.data.vertex_count; v++)
        {
            float *position = (float *)model.data.vertices[v].position;
            position[0] += (float)(i % columns) - (float)(columns - 1) / 2;
            position[1] += (float)row + 0.5F;
        }
    }
    tephra_mesh mesh = tephra_mesh_create(world, "bricks", &model.data);
    tp_model_destroy(&model);
    tephra_world_destroy(workshop);
    return mesh;
}

tephra_position brick_centre(uint32_t brick)
{
    uint32_t row = brick / COLUMNS;
    return AT(brick % COLUMNS - 2.5, row + 0.5, 0);
}

tephra_destructible_desc wall_desc(tephra_world *world)
{
    tephra_destructible_desc desc = tephra_destructible_desc_default();
    desc.name = "wall";
    desc.source = "yard.lua:7";
    desc.fragments = yard_bricks(world, COLUMNS, ROWS);
    desc.density = 10;
    desc.collide_fragments = false;
    return desc;
}

tephra_destructible_desc partial_desc(tephra_world *world)
{
    tephra_destructible_desc desc = wall_desc(world);
    desc.health = 10000;
    desc.partial = true;
    desc.fragment.only_on_full_destruction = false;
    return desc;
}

void yard_define(tephra_world *world, tephra_destructible_desc desc)
{
    assert_ok(tephra_world_define_destructible(world, &desc));
    tephra_mesh_release(world, desc.mesh);
    tephra_mesh_release(world, desc.fragments);
}

tephra_destructible place_wall(tephra_world *world, tephra_position position, uint64_t id)
{
    tephra_place_desc desc = tephra_place_desc_default();
    desc.position = position;
    desc.identified = id != 0;
    desc.id = desc.user = id;
    tephra_destructible object = tephra_world_place(world, "wall", &desc);
    assert_int_not_equal(object.generation, 0);
    return object;
}

void hurt(tephra_world *world, tephra_destructible object, float amount)
{
    assert_ok(tephra_destructible_damage(world, object, amount, NULL, NULL));
}

void shoot(tephra_world *world, tephra_destructible object, float amount, double x, double y)
{
    assert_ok(
        tephra_destructible_damage(world, object, amount, &AT(x, y, 0.5), &(tephra_vec3){0, 0, 1}));
}

void shoot_brick(tephra_world *world, tephra_destructible object, uint32_t brick)
{
    shoot(world, object, 25, brick_centre(brick).x, brick_centre(brick).y);
}

static tephra_destructible_info info_of(tephra_world *world, tephra_destructible object)
{
    const tephra_destructible_info *info = tephra_destructible_read(world, object);
    assert_non_null(info);
    return info ? *info : (tephra_destructible_info){0};
}

tephra_destructible_state state_of(tephra_world *world, tephra_destructible object)
{
    return info_of(world, object).state;
}

float health_of(tephra_world *world, tephra_destructible object)
{
    return info_of(world, object).health;
}

tephra_fragment fragment_of(tephra_world *world, tephra_destructible object, uint32_t index)
{
    const tephra_fragment *fragment = tephra_destructible_fragment(world, object, index);
    assert_non_null(fragment);
    return fragment ? *fragment : (tephra_fragment){0};
}

uint32_t attached_bricks(tephra_world *world, tephra_destructible object)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < tephra_destructible_fragment_count(world, object); i++)
        bits |= (uint32_t)fragment_of(world, object, i).attached << i;
    return bits;
}

uint64_t loose_count(tephra_world *world)
{
    return tephra_world_stats(world)->fragments;
}

const char *take_events(tephra_world *world)
{
    static char names[4096];
    size_t length = 0;
    *names = 0;
    for (const tephra_event *event; (event = tephra_world_poll_event(world));)
        if (length + sizeof event->name < sizeof names)
            length += (size_t)snprintf(names + length, sizeof names - length, "%s ", event->name);
    return names;
}

bool is_solid(tephra_world *world, double x, double y)
{
    return tephra_world_raycast(world, AT(x, y, 5), AT(x, y, -5), TEPHRA_RAY_OBJECTS) != NULL;
}

void take_steps(tephra_world *world, int count)
{
    for (int i = 0; i < count; i++)
        assert_ok(tephra_world_step(world, FRAME));
}
