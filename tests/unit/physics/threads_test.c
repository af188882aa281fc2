#include "yard.h"

// Crates close enough to mingle, of which the later land on the earlier as they sleep.
static uint64_t hash_on(uint32_t threads, float kick)
{
    yard *y = yard_open(GRAVITY, threads);
    yard_ground(y, 0);
    tp_collider *plough =
        yard_box(y, (tephra_vec3){1, 1, 4}, (tephra_position){-3, 0.5, 2}, TP_NO_ROTATION);
    shape crate = yard_block(y, (tephra_vec3){1, 1, 1}, 12);
    uint64_t hash = 0;
    for (int frame = 0; frame < 150; frame++)
    {
        for (int i = 0; i < 25 && (frame == 0 || (frame == 120 && i < 4)); i++)
        {
            int row = i / 5;
            yard_shatter(
                y, crate,
                (toss){{i % 5 * 2.5, frame ? 2 : 0.5, row * 2.5}, .velocity = {kick, 0, 0}});
        }
        tp_colliders_move(&y->colliders, plough,
                          (tp_pose){{frame * 0.02 - 3, 0.5, 2}, TP_NO_ROTATION}, false);
        yard_run(y, FRAME);
        hash = tp_physics_hash(y->physics, hash);
    }
    yard_close(y);
    return hash;
}

static void the_thread_count_changes_nothing(void **state)
{
    (void)state;
    uint64_t one = hash_on(1, 0);
    assert_true(hash_on(2, 0) == one);
    assert_true(hash_on(8, 0) == one);
    assert_true(hash_on(1, 1e-4F) != one);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_thread_count_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
