// Messages and snapshots. Inputs have no checksums, which are added here so that mutations reach
// what lies behind them.
#include "fuzz.h"

#include "destruction/wire.h"
#include "unit/destruction/yard.h"
#include "world/internal.h"

#include <stdlib.h>

enum
{
    PLACED = 2, // ids 1 and 2; any other is not placed until the input has been read
    MOST_MESSAGES = 8,
};

static void define_walls(rig *self)
{
    tephra_destructible_desc desc = tephra_destructible_desc_default();
    desc.name = "whole";
    desc.fragments = yard_bricks(self->world, 3, 2);
    desc.lifespan = 0.1;
    assert_ok(tephra_world_define_destructible(self->world, &desc));
    desc.name = "wall";
    desc.partial = desc.support = true;
    desc.fragment.only_on_full_destruction = false;
    yard_define(self->world, desc);
    assert_ok(tephra_world_hold_destructible(self->world, "wall"));
    assert_ok(tephra_world_hold_destructible(self->world, "whole"));
    assert_ok(tephra_world_wait_for_assets(self->world));
}

static tephra_destructible place(tephra_world *world, uint64_t id)
{
    tephra_place_desc desc = tephra_place_desc_default();
    desc.position.x = 10 * (double)id;
    desc.scale = id == 1 ? 1 : 2;
    desc.identified = true;
    desc.id = id;
    tephra_destructible object = tephra_world_place(world, id % 2 ? "wall" : "whole", &desc);
    assert_int_not_equal(object.generation, 0);
    return object;
}

typedef tephra_result taker(tephra_world *world, const void *bytes, size_t size);

// From memory of just the right size, so that a sanitizer sees any read past the end.
static tephra_result give_sealed(tephra_world *world, taker *take, span body)
{
    tp_bytes sealed = {.data = malloc(body.size + TP_CHECKSUM_SIZE), .size = body.size};
    memcpy(sealed.data, body.data, body.size);
    tp_put_checksum(&sealed, 0);
    tephra_result result = take(world, sealed.data, sealed.size);
    free(sealed.data);
    return result;
}

static span copy_snapshot(tephra_world *world)
{
    span snapshot;
    snapshot.data = tephra_world_snapshot(world, &snapshot.size);
    assert_non_null(snapshot.data);
    return (span){(const uint8_t *)span_copy(snapshot), snapshot.size};
}

static void check_snapshot_is(tephra_world *world, span expected)
{
    size_t size;
    const void *snapshot = tephra_world_snapshot(world, &size);
    assert_int_equal(size, expected.size);
    assert_true(memcmp(snapshot, expected.data, size) == 0);
}

// What is refused changes nothing.
static bool offer(tephra_world *world, taker *take, span body)
{
    uint64_t hash = tephra_world_hash(world);
    span before = copy_snapshot(world);
    tephra_result result = give_sealed(world, take, body);
    if (result != TEPHRA_OK)
    {
        assert_int_equal(result, TEPHRA_ERROR_INVALID);
        check_message(tephra_world_last_error(world), "the ");
        assert_int_equal(tephra_world_hash(world), hash);
        check_snapshot_is(world, before);
    }
    free((void *)before.data);
    return result == TEPHRA_OK;
}

static void check_object(tephra_world *world, tephra_destructible object)
{
    assert_true(health_of(world, object) >= 0);
    for (uint32_t i = 0; i < tephra_destructible_fragment_count(world, object); i++)
    {
        tephra_fragment piece = fragment_of(world, object, i);
        assert_true(isfinite(piece.position.x + piece.position.y + piece.position.z));
        assert_true(isfinite(piece.velocity.x) && isfinite(piece.angular_velocity.x));
        assert_true(isfinite(piece.rotation.w) && !isnan(piece.health));
    }
}

static void check_events(tephra_world *world)
{
    for (const tephra_event *event; (event = tephra_world_poll_event(world));)
        assert_true(isfinite(event->position.x + event->position.y + event->position.z));
}

// Whatever was taken, the world plays on, and can be saved and restored.
static void play_on(tephra_world *world, tephra_destructible *objects)
{
    for (uint64_t id = PLACED + 1; id <= 2 * PLACED; id++)
        objects[id - 1] = place(world, id);
    take_steps(world, 1);
    for (uint32_t i = 0; i < 2 * PLACED; i++)
    {
        assert_ok(tephra_destructible_damage(world, objects[i], 30, NULL, NULL));
        check_object(world, objects[i]);
    }
    check_events(world);
    span saved = copy_snapshot(world);
    assert_ok(tephra_world_restore(world, saved.data, saved.size));
    free((void *)saved.data);
}

static void place_first(tephra_world *world, tephra_destructible *objects)
{
    for (uint64_t id = 1; id <= PLACED; id++)
        objects[id - 1] = place(world, id);
}

static void clear(tephra_world *world, const tephra_destructible *objects)
{
    static const uint8_t EMPTY[10] = "TPHS\1";
    for (uint32_t i = 0; i < 2 * PLACED && objects[i].generation != 0; i++)
        assert_ok(tephra_destructible_remove(world, objects[i]));
    assert_ok(give_sealed(world, tephra_world_restore, (span){EMPTY, sizeof EMPTY}));
    assert_int_equal(loose_count(world), 0);
    check_events(world);
    assert_int_equal(check_reports(world, ""), 0);
}

static bool receive(tephra_world *world, span message)
{
    if (!offer(world, tephra_world_receive, message))
        return false;
    uint64_t hash = tephra_world_hash(world);
    assert_ok(give_sealed(world, tephra_world_receive, message));
    assert_int_equal(tephra_world_hash(world), hash); // a second copy is harmless
    return true;
}

// Each message comes after a byte that gives its length. One of length 0 is a step.
static bool feed_messages(rig *self, span input)
{
    tephra_destructible objects[2 * PLACED] = {0};
    place_first(self->world, objects);
    uint32_t taken = 0, refused = 0;
    for (size_t at = 0, count = 0; at < input.size && count < MOST_MESSAGES; count++)
    {
        span message = {input.data + at + 1, TP_MIN(input.data[at], input.size - at - 1)};
        at += 1 + message.size;
        if (message.size == 0)
            take_steps(self->world, 1);
        else
            ++*(receive(self->world, message) ? &taken : &refused);
    }
    if (taken > 0)
        play_on(self->world, objects);
    clear(self->world, objects);
    return refused == 0;
}

static bool feed_snapshot(rig *self, span input)
{
    tephra_destructible objects[2 * PLACED] = {0};
    place_first(self->world, objects);
    hurt(self->world, objects[1], 1); // for a refusal to keep, and for a snapshot to replace
    bool taken = offer(self->world, tephra_world_restore, input);
    if (taken)
    {
        span saved = copy_snapshot(self->world);
        assert_true(saved.size <= input.size + TP_CHECKSUM_SIZE);
        assert_ok(tephra_world_restore(self->world, saved.data, saved.size));
        size_t size;
        assert_non_null(tephra_world_snapshot(self->world, &size));
        assert_int_equal(size, saved.size);
        free((void *)saved.data);
        play_on(self->world, objects);
    }
    clear(self->world, objects);
    return taken;
}

const fuzz_target fuzz_messages = {"messages", TEPHRA_ROLE_CLIENT, define_walls, feed_messages};
const fuzz_target fuzz_snapshots = {"snapshots", TEPHRA_ROLE_STANDALONE, define_walls,
                                    feed_snapshot};
