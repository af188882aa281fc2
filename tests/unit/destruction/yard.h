// What the tests of destruction share: a wall of cubes, so that every figure has a formula.
#ifndef TEPHRA_TESTS_YARD_H
#define TEPHRA_TESTS_YARD_H

#include "unit/stage.h"

#include <tephra/policy.h>
#include <tephra/replication.h>

enum
{
    COLUMNS = 6,
    ROWS = 4,
    BRICKS = COLUMNS * ROWS,
};

#define AT(x, y, z) ((tephra_position){x, y, z})
#define BRICK(column, row) (COLUMNS * (row) + (column))
#define ALL_BRICKS (((uint32_t)1 << BRICKS) - 1)

#define assert_at(actual, x_, y_, z_, tolerance)                                                   \
    do                                                                                             \
    {                                                                                              \
        assert_near((actual).x, x_, tolerance);                                                    \
        assert_near((actual).y, y_, tolerance);                                                    \
        assert_near((actual).z, z_, tolerance);                                                    \
    } while (0)

/// With no gravity, and loads that happen in steps.
tephra_world_desc yard_desc(tephra_role role);
tephra_world *yard_world(tephra_role role);
#define YARD_TEST(test) cmocka_unit_test_setup_teardown(test, yard_set_up, stage_tear_down)
int yard_set_up(void **state);

/// Cubes of 1 m that stand on y = 0, about x = z = 0. The lowest row are "Base0" and on, and the
/// rest "Brick" and their index.
tephra_mesh yard_bricks(tephra_world *world, uint32_t columns, uint32_t rows);
tephra_position brick_centre(uint32_t brick);

/// "wall": the 24 bricks, each of 10 kg, which break whole.
tephra_destructible_desc wall_desc(tephra_world *world);
/// The same with health 10,000, where any brick can detach.
tephra_destructible_desc partial_desc(tephra_world *world);
/// Also gives up the descriptor's meshes.
void yard_define(tephra_world *world, tephra_destructible_desc desc);
extern const tephra_fragment_override FIXED_BASE;

/// An `id` of 0 is none.
tephra_destructible place_wall(tephra_world *world, tephra_position position, uint64_t id);
void hurt(tephra_world *world, tephra_destructible object, float amount);
/// On the face at z = 0.5 of a wall at the origin.
void shoot(tephra_world *world, tephra_destructible object, float amount, double x, double y);
void shoot_brick(tephra_world *world, tephra_destructible object, uint32_t brick);

tephra_destructible_state state_of(tephra_world *world, tephra_destructible object);
float health_of(tephra_world *world, tephra_destructible object);
tephra_fragment fragment_of(tephra_world *world, tephra_destructible object, uint32_t index);
/// A bit for each.
uint32_t attached_bricks(tephra_world *world, tephra_destructible object);
uint64_t loose_count(tephra_world *world);
/// The names of the unread events, each with a space after it. Valid until the next call.
const char *take_events(tephra_world *world);
/// Whether a ray along -z through that point meets an object.
bool is_solid(tephra_world *world, double x, double y);
void take_steps(tephra_world *world, int count);

#endif
