// A warm world allocates nothing to break things, and survives each allocation failing in turn.
#include "yard.h"

#include "unit/rationed.h"

static void break_a_round(tephra_world *world)
{
    tephra_destructible walls[12];
    for (uint32_t i = 0; i < LENGTH(walls); i++)
        walls[i] = place_wall(world, AT(0, 0, 5 * i), 1 + i);
    shoot_brick(world, walls[0], 7);
    tephra_blast_desc blast = tephra_blast_desc_default();
    blast.radius = 1000;
    blast.strength = 1e6F;
    assert_ok(tephra_world_radial_damage(world, &blast));
    assert_ok(tephra_world_debris(world, "wall", NULL, NULL));
    take_steps(world, 15);
    assert_int_equal(tephra_world_stats(world)->objects, LENGTH(walls));
    for (uint32_t i = 0; i < LENGTH(walls); i++)
        assert_ok(tephra_destructible_remove(world, walls[i]));
    take_events(world);
    size_t size;
    while (tephra_world_poll_message(world, &size))
        continue;
}

static void placing_breaking_and_removing_allocate_nothing_once_warm(void **state)
{
    (void)state;
    tephra_world *world = yard_world(TEPHRA_ROLE_SERVER);
    tephra_destructible_desc desc = partial_desc(world);
    desc.lifespan = 0.1;
    yard_define(world, desc);
    for (int i = 0; i < 3; i++)
        break_a_round(world);
    uint64_t allocations = tephra_world_stats(world)->allocations;
    for (int i = 0; i < 20; i++)
        break_a_round(world);
    assert_int_equal(tephra_world_stats(world)->allocations, allocations);
    tephra_world_destroy(world);
}

typedef struct trial
{
    rationed memory;
    tephra_world *server, *client;
} trial;

static bool failed(const trial *self, const tephra_world *world, bool ok)
{
    if (!ok)
    {
        assert_true(rationed_has_failed(&self->memory));
        assert_contains(world ? tephra_world_last_error(world) : "memory", "memory");
    }
    return !ok;
}

#define RETRY(world, ok)                                                                           \
    while (failed(self, world, ok))                                                                \
    continue

// The meshes are loaded first: a load that fails is reported, and is not what this is about.
static tephra_world *start(trial *self, tephra_role role)
{
    tephra_world_desc settings = yard_desc(role);
    settings.allocator = rationed_allocator(&self->memory);
    tephra_world *world;
    RETRY(NULL, (world = tephra_world_create(&settings)) != NULL);
    rationed *memory = &self->memory, before = *memory;
    memory->fail_at = 0;
    tephra_destructible_desc desc = partial_desc(world);
    assert_non_null(tephra_mesh_read(world, desc.fragments));
    *memory = (rationed){.fail_at = before.fail_at, .calls = before.calls, .bytes = memory->bytes};
    desc.support = true;
    desc.overrides = &FIXED_BASE;
    desc.override_count = 1;
    RETRY(world, tephra_world_define_destructible(world, &desc) == TEPHRA_OK);
    return world;
}

static tephra_destructible place(trial *self, tephra_world *world, uint64_t id)
{
    tephra_place_desc desc = tephra_place_desc_default();
    desc.position.x = 10 * (double)id;
    desc.identified = true;
    desc.id = id;
    tephra_destructible object;
    RETRY(world, (object = tephra_world_place(world, "wall", &desc)).generation != 0);
    return object;
}

static void settle(trial *self, tephra_world *world)
{
    for (int i = 0; i < 2; i++)
        failed(self, world, tephra_world_step(world, FRAME) == TEPHRA_OK);
}

static void relay(trial *self)
{
    size_t size;
    for (const void *bytes; (bytes = tephra_world_poll_message(self->server, &size));)
        RETRY(self->client, tephra_world_receive(self->client, bytes, size) == TEPHRA_OK);
}

static void play(trial *self)
{
    tephra_world *server = self->server = start(self, TEPHRA_ROLE_SERVER);
    tephra_world *client = self->client = start(self, TEPHRA_ROLE_CLIENT);
    tephra_destructible there[3], here = place(self, client, 0);
    for (uint32_t id = 0; id < 3; id++)
        there[id] = place(self, server, id);
    tephra_vec3 out = {0, 0, 1};
    RETRY(server, !tephra_destructible_damage(server, there[0], 25, &AT(0.5, 1.5, 0.5), &out));
    RETRY(server, !tephra_destructible_damage(server, there[1], 25, &AT(10.5, 2.5, 0.5), &out));
    RETRY(server, !tephra_destructible_damage(server, there[2], 1e4F, NULL, NULL));
    relay(self);
    settle(self, server);
    settle(self, client);
    assert_near(health_of(server, there[0]), 9975, 0);
    assert_int_equal(loose_count(server), 2 + BRICKS - COLUMNS);
    assert_int_equal(loose_count(client), 1);
    assert_int_equal(attached_bricks(client, here), ALL_BRICKS & ~(1U << 9));

    size_t size;
    const void *bytes;
    RETRY(server, (bytes = tephra_world_snapshot(server, &size)) != NULL);
    while (failed(self, client, tephra_world_restore(client, bytes, size) == TEPHRA_OK))
        assert_int_equal(loose_count(client), 1);
    place(self, client, 1);
    place(self, client, 2);
    settle(self, client);
    assert_true(is_solid(client, 1.5, 1.5) && !is_solid(client, 0.5, 1.5));
    assert_true(is_solid(client, 11.5, 2.5) && !is_solid(client, 10.5, 2.5));
    assert_true(is_solid(client, 20.5, 0.5) && !is_solid(client, 20.5, 1.5));
    tephra_world_destroy(server);
    tephra_world_destroy(client);
}

static void each_failed_allocation_is_survived_and_nothing_is_lost_or_leaked(void **state)
{
    (void)state;
    trial self;
    uint64_t fail_at = 0;
    do
    {
        self = (trial){.memory.fail_at = ++fail_at};
        play(&self);
        assert_int_equal(self.memory.bytes, 0);
    } while (rationed_has_failed(&self.memory));
    assert_true(fail_at > 40);
}

static void debris_whose_load_ran_out_of_memory_loads_again(void **state)
{
    (void)state;
    rationed memory = {0};
    tephra_world_desc settings = yard_desc(TEPHRA_ROLE_STANDALONE);
    settings.allocator = rationed_allocator(&memory);
    settings.debris_loading = TEPHRA_DEBRIS_WAIT;
    tephra_world *world = tephra_world_create(&settings);
    yard_define(world, wall_desc(world));
    memory.fail_at = memory.calls + 1;
    for (uint64_t attempt = 0; attempt < 2; attempt++)
    {
        assert_ok(tephra_world_debris(world, "wall", NULL, NULL));
        assert_int_equal(loose_count(world), attempt * BRICKS);
    }
    assert_contains(tephra_world_poll_log(world, TEPHRA_LOG_ERROR), "memory");
    tephra_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(placing_breaking_and_removing_allocate_nothing_once_warm),
        cmocka_unit_test(each_failed_allocation_is_survived_and_nothing_is_lost_or_leaked),
        cmocka_unit_test(debris_whose_load_ran_out_of_memory_loads_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
