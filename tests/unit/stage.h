// What the C tests share: a world to play on, and short ways to describe an effect.
#ifndef TEPHRA_TESTS_STAGE_H
#define TEPHRA_TESTS_STAGE_H

#include <tephra/tephra.h>

// cmocka.h needs these three before it.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <math.h>
#include <string.h>

#define FRAME (1.0 / 60)
#define PI 3.14159265358979323846
#define LENGTH(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/// A test whose state is a new default world.
#define WORLD_TEST(test) cmocka_unit_test_setup_teardown(test, stage_set_up, stage_tear_down)
int stage_set_up(void **state);
int stage_tear_down(void **state);

#define assert_near(actual, expected, tolerance)                                                   \
    stage_check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
void stage_check_near(double actual, double expected, double tolerance, const char *what,
                      const char *file, int line);

#define assert_ok(call) assert_int_equal(call, TEPHRA_OK)

#define assert_contains(text, part) stage_check_contains(text, part, __FILE__, __LINE__)
void stage_check_contains(const char *text, const char *part, const char *file, int line);

enum
{
    RECIPE_MODULES = 12,
    RECIPE_SETTINGS = 3,
};

/// An effect with one emitter. It points into itself, so it must not be copied.
typedef struct recipe
{
    tephra_effect_desc effect;
    tephra_emitter_desc emitter;
    tephra_module_desc modules[RECIPE_MODULES];
    tephra_setting settings[RECIPE_MODULES][RECIPE_SETTINGS];
    tephra_module_type types[RECIPE_MODULES];
    tephra_burst burst;
    char name[32];
} recipe;

void recipe_init(recipe *self, const char *name);
void recipe_burst(recipe *self, double count);
/// Adds a built-in module. `value` is for its setting "value", unless it is unset.
void recipe_add(recipe *self, const char *module, tephra_value value);
/// Gives the latest module a setting.
void recipe_set(recipe *self, const char *setting, tephra_value value);
tephra_module_type *recipe_add_custom(recipe *self, const char *name, const char *payload,
                                      void *user);
/// Gives the effect a name that no definition has, so that it replaces none.
void recipe_rename(recipe *self, const tephra_world *world);
/// Defines the effect and plays it.
tephra_effect recipe_play(const recipe *self, tephra_world *world, const tephra_play_desc *desc);

#define UNSET ((tephra_value){0})
tephra_value between(double min, double max);

void run_for(tephra_world *world, double seconds, double dt);
tephra_particle particle_at(tephra_world *world, tephra_effect effect, uint32_t index);
tephra_particle particle_with_id(tephra_world *world, tephra_effect effect, uint32_t id);
uint32_t count_of(tephra_world *world, tephra_effect effect);

/// The block of a batch's particle `index`, moved along so that the particle is its lane 0.
tephra_block *batch_lanes(const tephra_batch *batch, uint32_t index);
float *column_of(const void *lanes, uint32_t column);

/// Test data: the same sequence on every run, in [0, 1).
double next_random(uint64_t *state);

#endif
