// Seeded random sequences of C calls on two worlds. `test_random_calls FIRST COUNT` runs other
// seeds, and TEPHRA_TRACE=1 prints each move.
#include "caller.h"

#include <stdlib.h>

enum
{
    MOVES = 1000,
};

static uint64_t first_seed = 1, seed_count = 6;

static void open_world(caller *self, tephra_role role, uint32_t threads)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.allocator = rationed_allocator(&self->memory);
    desc.deterministic = true;
    desc.default_pack = "fair";
    desc.role = role;
    desc.threads = threads;
    desc.fragment_budget = 1 + roll(self, 12);
    desc.max_fragments = 4 + roll(self, 60);
    desc.debris_loading = (tephra_debris_loading)roll(self, 2);
    desc.sleep_distance = 40;
    fair_stock(&self->shelf);
    shelf_make_world(&self->shelf, desc);
    self->world = self->shelf.world;
    self->particle_budget = INFINITY;
    if (fair_mount(self->world, "fair.lua", roll(self, 2)) != TEPHRA_OK)
        fail_msg("%s", tephra_world_last_error(self->world));
}

static void close_world(caller *self)
{
    shelf_clear(&self->shelf);
    assert_int_equal(self->memory.bytes, 0);
    assert_int_equal(self->definitions, 0);
}

// Returns a digest of all that happened. With every third seed, allocations keep failing.
static uint64_t play(uint64_t seed, uint32_t threads)
{
    static const tephra_role ROLES[] = {TEPHRA_ROLE_SERVER, TEPHRA_ROLE_CLIENT,
                                        TEPHRA_ROLE_STANDALONE, TEPHRA_ROLE_DEDICATED};
    print_message("seed %llu\n", (unsigned long long)seed);
    uint64_t dice = seed * 0x9E3779B97F4A7C15U, digest = 0;
    caller callers[2];
    for (uint32_t i = 0; i < 2; i++)
    {
        callers[i] =
            (caller){.other = &callers[1 - i], .dice = &dice, .calm = seed % 5 < 2 ? 80 : 12};
        open_world(&callers[i], ROLES[(seed + 3 + i) % LENGTH(ROLES)], threads);
    }
    for (uint32_t i = 0; i < MOVES; i++)
    {
        caller *self = &callers[roll(callers, 3) == 0];
        if (seed % 3 == 0)
            self->memory.fail_at = self->memory.calls + 1 + roll(self, 1U << roll(self, 10));
        digest = digest * 31 + make_a_move(self);
        digest = digest * 31 + tephra_world_hash(self->world);
        check_reports(self->world, "");
        self->memory.fail_at = 0; // a scene that is behind catches up while it is read
        check_books(self->world, &self->memory);
        assert_true((double)tephra_world_stats(self->world)->particles <= self->particle_budget);
    }
    close_world(&callers[0]);
    close_world(&callers[1]);
    return digest;
}

static void any_calls_keep_the_promises_of_the_headers(void **state)
{
    (void)state;
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++)
        play(seed, 1);
}

static void the_same_calls_give_the_same_results_on_any_threads(void **state)
{
    (void)state;
    assert_int_equal(play(100, 1), play(100, 3));
}

static void every_move_has_been_taken(void **state)
{
    (void)state;
    for (const move *each = moves; each->name; each++)
        if (each->taken == 0)
            fail_msg("%s was refused all %u times", each->name, each->refused);
}

int main(int count, char **arguments)
{
    if (count > 1)
    {
        first_seed = strtoull(arguments[1], NULL, 10);
        seed_count = count > 2 ? strtoull(arguments[2], NULL, 10) : 1;
        cmocka_set_test_filter("any_calls_*");
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_calls_keep_the_promises_of_the_headers),
        cmocka_unit_test(the_same_calls_give_the_same_results_on_any_threads),
        cmocka_unit_test(every_move_has_been_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
