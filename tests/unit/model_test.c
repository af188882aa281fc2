// Seeded random sequences of births and kills, against a plain array of who should be alive.
#include "unit/stage.h"

#include <stdlib.h>

enum
{
    MOST_IDS = 1 << 20,
};

typedef struct model
{
    bool alive[MOST_IDS], doomed[MOST_IDS];
    uint32_t born, count, dirty;
    uint64_t dropped;
} model;

// Leaves marks that a later owner of the slot would notice, and counts any that it finds.
static const char *tag(void *user, const tephra_batch *batch)
{
    model *self = user;
    for (uint32_t i = 0; i < batch->count; i++)
    {
        tephra_block *lanes = batch_lanes(batch, i);
        float *own = column_of(lanes, batch->payload_column);
        self->dirty += *own != 0 || *column_of(own, 2) != 0 || *lanes->frozen ||
                       *lanes->life != (batch->payload_column > TEPHRA_BASE_COLUMNS &&
                                        self->doomed[*lanes->id]);
        *own = (float)*lanes->id;
        *lanes->life = self->doomed[*lanes->id];
        *column_of(own, 2) = (float)batch->payload_column;
    }
    return NULL;
}

static const char *reap(void *user, const tephra_batch *batch)
{
    const model *self = user;
    for (uint32_t i = 0; i < batch->count; i++)
    {
        tephra_block *lanes = batch_lanes(batch, i);
        *lanes->frozen = *lanes->id % 3;
        if (self->doomed[*lanes->id])
            *lanes->life = 1;
    }
    return NULL;
}

static void bury(model *self, uint32_t first)
{
    for (uint32_t id = first; id < self->born; id++)
        if (self->alive[id] && self->doomed[id])
        {
            self->alive[id] = false;
            self->count--;
        }
}

static void compare(const model *self, tephra_world *world, tephra_effect effect)
{
    assert_int_equal(count_of(world, effect), self->count);
    assert_int_equal(tephra_world_stats(world)->dropped, self->dropped);
    assert_int_equal(self->dirty, 0);
    bool *seen = calloc(self->born + 1, sizeof *seen);
    for (uint32_t i = 0; seen && i < self->count; i++)
    {
        tephra_particle p = particle_at(world, effect, i);
        assert_true(p.id < self->born && self->alive[p.id] && !seen[p.id]);
        seen[p.id] = true;
        for (uint32_t own = TEPHRA_BASE_COLUMNS; own <= TEPHRA_BASE_COLUMNS + 3; own += 3)
        {
            assert_near(*column_of(p.columns, own), p.id, 0);
            assert_near(*column_of(p.columns, own + 2), own, 0);
        }
        assert_true(!p.frozen || p.id % 3 != 0);
    }
    assert_non_null(seen);
    free(seen);
}

static void follow(model *self, uint32_t max, uint32_t threads, uint64_t seed)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.threads = threads;
    tephra_world *world = tephra_world_create(&desc);
    recipe r;
    recipe_init(&r, "model");
    r.emitter.max = max;
    recipe_add_custom(&r, "tag", "vec3 mark;", self)->spawn = tag;
    recipe_add_custom(&r, "tag", "vec3 mark;", self)->spawn = tag;
    recipe_add_custom(&r, "reap", NULL, self)->update = reap;
    tephra_effect effect = recipe_play(&r, world, NULL);

    const double kill_shares[] = {0, 0.001, 0.05, 0.5, 0.99, 1};
    for (int round = 0; round < 30; round++)
    {
        tephra_emit_desc emit = tephra_emit_desc_default();
        emit.count = (uint32_t)(next_random(&seed) * max);
        uint32_t fits = emit.count < max - self->count ? emit.count : max - self->count;
        for (uint32_t i = 0; i < fits; i++, self->born++, self->count++)
        {
            self->alive[self->born] = true;
            self->doomed[self->born] = next_random(&seed) < 0.02;
        }
        self->dropped += emit.count - fits;
        assert_ok(tephra_effect_emit(world, effect, NULL, &emit));
        bury(self, self->born - fits);
        compare(self, world, effect);

        double share = kill_shares[(int)(next_random(&seed) * LENGTH(kill_shares))];
        for (uint32_t id = 0; id < self->born; id++)
            self->doomed[id] |= next_random(&seed) < share;
        assert_ok(tephra_world_step(world, FRAME));
        bury(self, 0);
        compare(self, world, effect);
    }
    tephra_world_destroy(world);
}

static void test_live_particles_match_the_model(void **state)
{
    (void)state;
    const uint32_t sizes[] = {2, 63, 64, 65, 128, 1000, 20000};
    for (uint32_t i = 0; i < LENGTH(sizes); i++)
        for (uint32_t threads = 1; threads <= 3; threads += 2)
        {
            model *self = calloc(1, sizeof *self);
            assert_non_null(self);
            if (self)
                follow(self, sizes[i], threads, 2 * i + threads);
            free(self);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_live_particles_match_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
