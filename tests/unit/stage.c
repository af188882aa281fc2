#include "unit/stage.h"

#include <stdio.h>

int stage_set_up(void **state)
{
    *state = tephra_world_create(NULL);
    return *state == NULL;
}

int stage_tear_down(void **state)
{
    tephra_world_destroy(*state);
    return 0;
}

void stage_check_near(double actual, double expected, double tolerance, const char *what,
                      const char *file, int line)
{
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%s is %.9g, not %.9g within %g\n", what, actual, expected, tolerance);
    _fail(file, line);
}

void stage_check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("[%s] does not contain [%s]\n", text ? text : "null", part);
    _fail(file, line);
}

void recipe_init(recipe *self, const char *name)
{
    *self = (recipe){tephra_effect_desc_default(), .emitter = tephra_emitter_desc_default()};
    self->effect.name = name;
    self->effect.emitters = &self->emitter;
    self->effect.emitter_count = 1;
    self->emitter.modules = self->modules;
}

void recipe_burst(recipe *self, double count)
{
    self->burst.count = tephra_number(count);
    self->emitter.bursts = &self->burst;
    self->emitter.burst_count = 1;
}

void recipe_add(recipe *self, const char *module, tephra_value value)
{
    uint32_t index = self->emitter.module_count++;
    assert_true(index < RECIPE_MODULES);
    self->modules[index] = tephra_module_desc_default();
    self->modules[index].name = module;
    self->modules[index].settings = self->settings[index];
    if (value.kind != TEPHRA_VALUE_UNSET)
        recipe_set(self, "value", value);
}

void recipe_set(recipe *self, const char *setting, tephra_value value)
{
    uint32_t index = self->emitter.module_count - 1;
    assert_true(self->modules[index].setting_count < RECIPE_SETTINGS);
    self->settings[index][self->modules[index].setting_count++] = (tephra_setting){setting, value};
}

tephra_module_type *recipe_add_custom(recipe *self, const char *name, const char *payload,
                                      void *user)
{
    uint32_t index = self->emitter.module_count;
    recipe_add(self, name, UNSET);
    self->types[index] = tephra_module_type_default();
    self->types[index].payload = payload;
    self->modules[index].type = &self->types[index];
    self->modules[index].user = user;
    return &self->types[index];
}

void recipe_rename(recipe *self, const tephra_world *world)
{
    uint32_t count = 0;
    while (tephra_world_effect_at(world, count))
        count++;
    snprintf(self->name, sizeof self->name, "effect_%u", count);
    self->effect.name = self->name;
}

tephra_effect recipe_play(const recipe *self, tephra_world *world, const tephra_play_desc *desc)
{
    tephra_effect effect = {0};
    if (tephra_world_define_effect(world, &self->effect) == TEPHRA_OK)
        effect = tephra_world_play(world, self->effect.name, desc);
    if (effect.generation == 0)
        fail_msg("%s", tephra_world_last_error(world));
    return effect;
}

tephra_value between(double min, double max)
{
    return tephra_range(tephra_number(min), tephra_number(max));
}

void run_for(tephra_world *world, double seconds, double dt)
{
    for (long step = lround(seconds / dt); step > 0; step--)
        assert_ok(tephra_world_step(world, dt));
}

tephra_particle particle_at(tephra_world *world, tephra_effect effect, uint32_t index)
{
    const tephra_particle *particle = tephra_effect_particle(world, effect, NULL, index);
    assert_non_null(particle);
    return particle ? *particle : (tephra_particle){0};
}

tephra_particle particle_with_id(tephra_world *world, tephra_effect effect, uint32_t id)
{
    uint32_t index = 0;
    while (particle_at(world, effect, index).id != id)
        index++;
    return particle_at(world, effect, index);
}

uint32_t count_of(tephra_world *world, tephra_effect effect)
{
    return tephra_effect_count(world, effect, NULL);
}

tephra_block *batch_lanes(const tephra_batch *batch, uint32_t index)
{
    char *block = (char *)batch->blocks + (size_t)(index / TEPHRA_LANES) * batch->block_size;
    return (tephra_block *)((float *)block + index % TEPHRA_LANES);
}

float *column_of(const void *lanes, uint32_t column)
{
    return (float *)lanes + (size_t)column * TEPHRA_LANES;
}

double next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}
