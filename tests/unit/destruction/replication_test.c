// Messages from a server to its clients, and snapshots.
#include "yard.h"

#include "destruction/wire.h"

#include "stored.h"

typedef struct packet
{
    uint8_t bytes[1024];
    size_t size;
} packet;

static packet packet_of(const void *bytes, size_t size)
{
    packet copy = {.size = size};
    assert_in_range(size, 1, sizeof copy.bytes);
    if (bytes)
        memcpy(copy.bytes, bytes, size);
    return copy;
}

static packet next_message(tephra_world *server)
{
    size_t size;
    const void *bytes = tephra_world_poll_message(server, &size);
    return packet_of(bytes, size);
}

static packet snapshot_of(tephra_world *world)
{
    size_t size;
    const void *bytes = tephra_world_snapshot(world, &size);
    return packet_of(bytes, size);
}

static void assert_same(packet a, packet b)
{
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.bytes, b.bytes, a.size);
}

// Each arrives twice. Returns how many there were.
static int relay(tephra_world *server, tephra_world *client)
{
    int count = 0;
    size_t size;
    for (const void *bytes; (bytes = tephra_world_poll_message(server, &size)); count++)
        for (int copy = 0; copy < 2; copy++)
            assert_ok(tephra_world_receive(client, bytes, size));
    return count;
}

static tephra_world *machine(tephra_role role)
{
    tephra_world *world = yard_world(role);
    tephra_destructible_desc desc = partial_desc(world);
    desc.support = true;
    desc.impulse_radius = 5;
    yard_define(world, desc);
    return world;
}

typedef struct pairing
{
    tephra_world *server, *client;
    tephra_destructible there, here; // wall 1 on each
} pairing;

static int connect_two(void **state)
{
    static pairing self;
    self.server = machine(TEPHRA_ROLE_SERVER);
    self.client = machine(TEPHRA_ROLE_CLIENT);
    self.there = place_wall(self.server, AT(0, 0, 0), 1);
    self.here = place_wall(self.client, AT(0, 0, 0), 1);
    *state = &self;
    return 0;
}

static int disconnect(void **state)
{
    pairing *self = *state;
    tephra_world_destroy(self->server);
    tephra_world_destroy(self->client);
    return 0;
}

#define PAIR_TEST(test) cmocka_unit_test_setup_teardown(test, connect_two, disconnect)

static void assert_same_motion(const pairing *self, double shift)
{
    for (uint32_t i = 0; i < BRICKS; i++)
    {
        tephra_fragment a = fragment_of(self->server, self->there, i);
        tephra_fragment b = fragment_of(self->client, self->here, i);
        assert_int_equal(a.attached, b.attached);
        assert_at(b.position, a.position.x - shift, a.position.y, a.position.z, 1e-4);
        assert_at(b.velocity, a.velocity.x, a.velocity.y, a.velocity.z, 1e-4);
    }
}

static void a_break_is_one_message_of_48_bytes_wherever_the_clients_origin_is(void **state)
{
    pairing *self = *state;
    assert_ok(tephra_world_shift_origin(self->client, AT(1e5, 0, 0)));
    tephra_vec3 normal = {0.6F, 0, -0.8F};
    assert_ok(
        tephra_destructible_damage(self->server, self->there, 1e4F, &AT(1, 2, -0.5), &normal));
    packet message = next_message(self->server);
    assert_int_equal(message.size, 48);
    assert_int_equal(relay(self->server, self->client), 0);
    assert_ok(tephra_world_receive(self->client, message.bytes, message.size));
    assert_same_motion(self, 1e5);
    const tephra_event *event = tephra_world_poll_event(self->client);
    assert_int_equal(event->type, TEPHRA_EVENT_BROKEN);
    assert_at(event->position, 1 - 1e5, 2, -0.5, 1e-6);
    assert_at(event->normal, 0.6, 0, -0.8, 0.01);
}

static double no_questions(void *user, tephra_hook hook, double so_far,
                           const tephra_question *question)
{
    (void)user, (void)question;
    assert_int_equal(hook, TEPHRA_HOOK_FRAGMENT_BUDGET);
    return so_far;
}

static void machines_agree_on_each_piece_and_a_duplicate_does_nothing(void **state)
{
    pairing *self = *state;
    tephra_world_set_policy(self->client, no_questions, NULL);
    hurt(self->client, self->here, 1e9F);
    shoot(self->server, self->there, 5, 0.5, 3.5);
    assert_int_equal(relay(self->server, self->client), 0);
    assert_near(health_of(self->client, self->here), 10000, 0);
    for (uint32_t column = 0; column < COLUMNS; column++)
    {
        shoot_brick(self->server, self->there, BRICK(column, 2));
        assert_int_equal(relay(self->server, self->client), 1);
        assert_same_motion(self, 0);
        if (column == 0)
            assert_string_equal(take_events(self->client), "damaged detached ");
    }
    assert_int_equal(attached_bricks(self->client, self->here), 0xFFF);
    assert_int_equal(loose_count(self->client), 12);
    assert_near(health_of(self->client, self->here), 10000 - 5 - 6 * 25, 0);
}

static void the_preload_notice_goes_once_at_70_percent(void **state)
{
    pairing *self = *state;
    static const float amounts[] = {2999, 1, 1000};
    for (int i = 0; i < 3; i++)
    {
        shoot(self->server, self->there, amounts[i], 50, 50);
        assert_int_equal(relay(self->server, self->client), i == 1);
    }
    assert_near(health_of(self->client, self->here), 7000, 0);
}

static void the_server_says_when_an_object_is_gone(void **state)
{
    pairing *self = *state;
    hurt(self->server, self->there, 1e4F);
    hurt(self->server, place_wall(self->server, AT(0, 0, 9), 0), 1e4F); // local
    assert_int_equal(relay(self->server, self->client), 1);
    assert_ok(tephra_destructible_unload(self->server, self->there));
    assert_ok(tephra_world_step(self->client, 11));
    assert_int_equal(state_of(self->client, self->here), TEPHRA_STATE_BROKEN);
    take_steps(self->server, 599);
    assert_int_equal(relay(self->server, self->client), 0);
    take_steps(self->server, 1);
    assert_int_equal(relay(self->server, self->client), 1);
    assert_string_equal(take_events(self->client), "broken gone ");
}

static void a_message_changes_the_record_at_once_and_the_budget_delays_the_look(void **state)
{
    pairing *self = *state;
    for (uint64_t id = 2; id < 12; id++)
    {
        place_wall(self->client, AT(0, 0, 9), id);
        hurt(self->server, place_wall(self->server, AT(0, 0, 9), id), 1e4F);
    }
    hurt(self->server, self->there, 1e4F);
    assert_int_equal(relay(self->server, self->client), 11);
    assert_int_equal(state_of(self->client, self->here), TEPHRA_STATE_QUEUED);
    assert_same(snapshot_of(self->client), snapshot_of(self->server));
    take_steps(self->client, 2);
    assert_int_equal(loose_count(self->client), 11 * BRICKS);
}

static void a_message_for_an_object_that_is_not_placed_takes_effect(void **state)
{
    pairing *self = *state;
    assert_ok(tephra_destructible_unload(self->client, self->here));
    shoot_brick(self->server, self->there, 7);
    hurt(self->server, place_wall(self->server, AT(0, 0, 9), 2), 1e4F);
    relay(self->server, self->client);
    assert_int_equal(attached_bricks(self->client, place_wall(self->client, AT(0, 0, 0), 1)),
                     ALL_BRICKS & ~(1U << 7));
    assert_int_equal(state_of(self->client, place_wall(self->client, AT(0, 0, 9), 2)),
                     TEPHRA_STATE_BROKEN);
    take_steps(self->client, 2);
    assert_int_equal(loose_count(self->client), 0);
}

static void a_message_for_a_different_fracture_is_refused(void **state)
{
    pairing *self = *state;
    tephra_destructible_desc desc = partial_desc(self->client);
    desc.fragments = yard_bricks(self->client, ROWS, COLUMNS);
    yard_define(self->client, desc);
    shoot_brick(self->server, self->there, 7);
    hurt(self->server, self->there, 1e4F);
    for (int i = 0; i < 2; i++)
    {
        packet message = next_message(self->server);
        assert_int_equal(tephra_world_receive(self->client, message.bytes, message.size),
                         TEPHRA_ERROR_INVALID);
        assert_contains(tephra_world_last_error(self->client), "different fracture");
    }
    assert_int_equal(attached_bricks(self->client, self->here), ALL_BRICKS);
    assert_near(health_of(self->client, self->here), 10000, 0);
}

static void a_dedicated_server_decides_all_but_simulates_nothing(void **state)
{
    pairing *self = *state;
    tephra_world *server = machine(TEPHRA_ROLE_DEDICATED);
    tephra_destructible wall = place_wall(server, AT(0, 0, 0), 1);
    shoot_brick(server, wall, 7);
    assert_false(is_solid(server, -1.5, 1.5));
    relay(server, self->client);
    assert_int_equal(attached_bricks(server, wall), attached_bricks(self->client, self->here));
    hurt(server, wall, 1e4F);
    assert_int_equal(loose_count(server), 0);
    assert_string_equal(take_events(server), "damaged detached damaged broken ");

    recipe r;
    recipe_init(&r, "fuse");
    recipe_burst(&r, 50);
    r.emitter.duration = 1;
    r.emitter.loop = false;
    r.emitter.rate = tephra_number(100);
    tephra_effect fuse = recipe_play(&r, server, NULL);
    assert_ok(tephra_effect_emit(server, fuse, NULL, NULL));
    take_steps(server, 58);
    assert_int_equal(tephra_world_stats(server)->particles, 0);
    assert_string_equal(take_events(server), "");
    take_steps(server, 4);
    assert_string_equal(take_events(server), "finished ");
    tephra_world_destroy(server);
}

static void a_full_outgoing_queue_refuses_damage_and_loses_nothing(void **state)
{
    pairing *self = *state;
    tephra_world *server = machine(TEPHRA_ROLE_DEDICATED);
    tephra_destructible_desc desc = partial_desc(server);
    desc.fragments = yard_bricks(server, 1, 1);
    yard_define(server, desc);
    tephra_destructible wall = place_wall(server, AT(0, 0, 0), 1);
    assert_ok(tephra_world_hold_destructible(server, "wall"));
    size_t breaks = 0, size;
    for (; tephra_destructible_damage(server, wall, 1e4F, NULL, NULL) == TEPHRA_OK; breaks++)
    {
        while (tephra_world_poll_event(server))
            continue;
        tephra_destructible_unload(server, wall);
        tephra_world_forget_damage(server, 1);
        wall = place_wall(server, AT(0, 0, 0), 1);
    }
    assert_contains(tephra_world_last_error(server), "16 MiB of messages are unsent");
    assert_near(health_of(server, wall), 10000, 0);
    assert_in_range(breaks * 48, 15 << 20, 16 << 20);
    while (tephra_world_poll_message(server, &size))
        breaks--;
    assert_int_equal(breaks, 0);
    hurt(server, wall, 1e4F);
    packet message = next_message(server);
    assert_int_equal(tephra_world_receive(self->server, message.bytes, message.size),
                     TEPHRA_ERROR_INVALID); // it is no client
    tephra_world_destroy(server);
}

// Wall 1 has lost a brick, "gate" broke 4 s ago, and wall 3 is gone.
static void play_history(const pairing *self)
{
    hurt(self->server, place_wall(self->server, AT(0, 0, 9), 3), 1e4F);
    assert_ok(tephra_world_step(self->server, 6));
    hurt(self->server, place_wall(self->server, AT(0, 0, 19), tephra_id("gate")), 1e4F);
    assert_ok(tephra_world_step(self->server, 4));
    shoot_brick(self->server, self->there, 9);
    shoot(self->server, self->there, 5, -2.5, 0.5);
    place_wall(self->server, AT(0, 0, 29), 4);
}

static void the_stored_examples_are_what_is_written(void **state)
{
    pairing *self = *state;
    play_history(self);
    assert_same(snapshot_of(self->server), packet_of(STORED_SNAPSHOT, sizeof STORED_SNAPSHOT));
    next_message(self->server);
    assert_same(next_message(self->server), packet_of(STORED_BREAK, sizeof STORED_BREAK));
    assert_same(next_message(self->server), packet_of(STORED_GONE, sizeof STORED_GONE));
    assert_same(next_message(self->server), packet_of(STORED_HIT, sizeof STORED_HIT));
    shoot(self->server, self->there, 2970, 50, 50);
    assert_same(next_message(self->server), packet_of(STORED_NOTICE, sizeof STORED_NOTICE));
}

static void a_stored_snapshot_replaces_all_damage_and_makes_no_fragments(void **state)
{
    pairing *self = *state;
    tephra_world *world = self->server;
    tephra_place_desc place = tephra_place_desc_default();
    place.id_text = "gate";
    place.position.x = 10;
    tephra_destructible gate = tephra_world_place(world, "wall", &place);
    tephra_destructible healed = place_wall(world, AT(20, 0, 0), 4);
    tephra_destructible local = place_wall(world, AT(30, 0, 0), 0);
    hurt(world, healed, 1e4F);
    shoot(world, local, 1, 50, 50);
    shoot_brick(world, self->there, 20);
    take_events(world);

    assert_ok(tephra_world_restore(world, STORED_SNAPSHOT, sizeof STORED_SNAPSHOT));
    assert_same(snapshot_of(world), packet_of(STORED_SNAPSHOT, sizeof STORED_SNAPSHOT));
    assert_int_equal(attached_bricks(world, self->there), ALL_BRICKS & ~(1U << 9));
    assert_near(health_of(world, self->there), 9970, 0);
    assert_near(fragment_of(world, self->there, 0).health, 15, 0);
    assert_true(is_solid(world, -0.5, 3.5) && !is_solid(world, 0.5, 1.5));
    assert_true(is_solid(world, 20.5, 0.5) && !is_solid(world, 10.5, 0.5));
    assert_near(health_of(world, healed), 10000, 0);
    assert_near(health_of(world, local), 9999, 0);
    assert_int_equal(state_of(world, place_wall(world, AT(0, 0, 9), 3)), TEPHRA_STATE_GONE);
    take_steps(world, 359);
    assert_int_equal(state_of(world, gate), TEPHRA_STATE_BROKEN);
    assert_int_equal(loose_count(world), 0);
    take_steps(world, 1);
    assert_string_equal(take_events(world), "gone ");
}

typedef tephra_result reader(tephra_world *world, const void *bytes, size_t size);

static void assert_damage_is_refused(tephra_world *world, reader *read, packet good)
{
    packet before = snapshot_of(world);
    for (size_t size = 0; size <= good.size + 1; size++)
        if (size != good.size)
            assert_int_equal(read(world, good.bytes, size), TEPHRA_ERROR_INVALID);
    for (size_t bit = 0; bit < 8 * good.size; bit++)
    {
        packet bad = good;
        bad.bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        assert_int_equal(read(world, bad.bytes, bad.size), TEPHRA_ERROR_INVALID);
    }
    good.bytes[read == tephra_world_restore ? 4 : 0]++;
    assert_int_equal(read(world, good.bytes, good.size), TEPHRA_ERROR_INVALID);
    assert_contains(tephra_world_last_error(world), "newer");
    assert_same(snapshot_of(world), before);
}

#define EXAMPLE(bytes) packet_of(bytes, sizeof(bytes))

static void truncated_corrupt_or_newer_data_is_refused_whole(void **state)
{
    pairing *self = *state;
    shoot_brick(self->server, self->there, 20);
    relay(self->server, self->client);
    assert_damage_is_refused(self->client, tephra_world_restore, EXAMPLE(STORED_SNAPSHOT));
    assert_damage_is_refused(self->client, tephra_world_receive, EXAMPLE(STORED_HIT));
    assert_damage_is_refused(self->client, tephra_world_receive, EXAMPLE(STORED_BREAK));
    assert_damage_is_refused(self->client, tephra_world_receive, EXAMPLE(STORED_NOTICE));
    assert_damage_is_refused(self->client, tephra_world_receive, EXAMPLE(STORED_GONE));
    assert_int_equal(loose_count(self->client), 1);
}

static void nonsense_under_a_right_checksum_is_refused_whole_or_leaves_a_sound_world(void **state)
{
    pairing *self = *state;
    tephra_world *world = self->client;
    place_wall(world, AT(0, 0, 9), tephra_id("gate"));
    packet empty = snapshot_of(world);
    packet examples[] = {EXAMPLE(STORED_SNAPSHOT), EXAMPLE(STORED_HIT), EXAMPLE(STORED_BREAK)};
    uint64_t random = 1;
    int refused = 0;
    for (int round = 0; round < 3000; round++)
    {
        packet bad = examples[round % 3];
        tp_bytes body = {.data = bad.bytes, .size = bad.size - TP_CHECKSUM_SIZE};
        for (int i = 0; i <= round % 4; i++)
            bad.bytes[(size_t)(next_random(&random) * (double)body.size)] =
                (uint8_t)(next_random(&random) * 256);
        tp_put_checksum(&body, 0);
        reader *read = round % 3 ? tephra_world_receive : tephra_world_restore;
        bool taken = read(world, bad.bytes, bad.size) == TEPHRA_OK;
        refused += !taken;
        take_steps(world, 1);
        for (uint32_t i = 0; i < tephra_destructible_fragment_count(world, self->here); i++)
            assert_true(isfinite(fragment_of(world, self->here, i).position.x));
        packet after = snapshot_of(world);
        assert_true(taken || after.size == empty.size);
        assert_ok(tephra_world_restore(world, after.bytes, after.size));
        assert_ok(tephra_world_restore(world, empty.bytes, empty.size));
    }
    assert_in_range(refused, 300, 2700);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PAIR_TEST(a_break_is_one_message_of_48_bytes_wherever_the_clients_origin_is),
        PAIR_TEST(machines_agree_on_each_piece_and_a_duplicate_does_nothing),
        PAIR_TEST(the_preload_notice_goes_once_at_70_percent),
        PAIR_TEST(the_server_says_when_an_object_is_gone),
        PAIR_TEST(a_message_changes_the_record_at_once_and_the_budget_delays_the_look),
        PAIR_TEST(a_message_for_an_object_that_is_not_placed_takes_effect),
        PAIR_TEST(a_message_for_a_different_fracture_is_refused),
        PAIR_TEST(a_dedicated_server_decides_all_but_simulates_nothing),
        PAIR_TEST(a_full_outgoing_queue_refuses_damage_and_loses_nothing),
        PAIR_TEST(the_stored_examples_are_what_is_written),
        PAIR_TEST(a_stored_snapshot_replaces_all_damage_and_makes_no_fragments),
        PAIR_TEST(truncated_corrupt_or_newer_data_is_refused_whole),
        PAIR_TEST(nonsense_under_a_right_checksum_is_refused_whole_or_leaves_a_sound_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
