#include "caller.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

uint32_t roll(caller *self, uint32_t count)
{
    return (uint32_t)(next_random(self->dice) * count);
}

double any_number(caller *self, double min, double max)
{
    static const double ODD[] = {NAN, INFINITY, -INFINITY, 0,    -1,    1e-30,   1e-5,     1e4,
                                 1e9, -1e18,    1e30,      1e38, -1e38, FLT_MAX, -DBL_MAX, DBL_MAX};
    if (roll(self, self->calm) == 0)
        return ODD[roll(self, LENGTH(ODD))];
    return min + (max - min) * next_random(self->dice);
}

float any_float(caller *self, double min, double max)
{
    double number = any_number(self, min, max);
    return fabs(number) > FLT_MAX ? (float)copysign(INFINITY, number) : (float)number;
}

tephra_position any_position(caller *self)
{
    return (tephra_position){any_number(self, -4, 6), any_number(self, 0, 2),
                             any_number(self, -1, 1)};
}

tephra_vec3 any_vector(caller *self)
{
    return (tephra_vec3){any_float(self, 0.1, 3), any_float(self, 0.1, 3), any_float(self, 0.1, 3)};
}

tephra_quat any_rotation(caller *self)
{
    if (roll(self, 2))
        return (tephra_quat){0, 0, 0, any_float(self, 1, 1)};
    return (tephra_quat){any_float(self, -1, 1), 0.5F, any_float(self, -1, 1), 0.5F};
}

const char *any_name(caller *self, const char *const *names, uint32_t count)
{
    static const char *const ODD[] = {NULL, "", ":", "fair:", "absent", "a:b:c", "town", "%s%n é"};
    return roll(self, 20) ? names[roll(self, count)] : ODD[roll(self, LENGTH(ODD))];
}

handle any_handle(caller *self, thing kind)
{
    uint32_t whose = roll(self, 20);
    handle chosen = (whose == 0 ? self->other : self)->handles[kind][roll(self, KEPT)];
    if (whose == 1)
        chosen.index = UINT32_MAX - roll(self, 2);
    if (whose == 2)
        chosen.generation += 1U << 20;
    if (whose == 3) // perhaps of something that a script or a scene made
        chosen = (handle){.index = roll(self, 12), .generation = 1 + roll(self, 2)};
    // Another world's handle may by chance be one of this world's, so nothing is known of it.
    self->gave_stale |=
        whose == 1 || whose == 2 || chosen.generation == 0 || (whose != 0 && chosen.is_freed);
    return chosen;
}

static bool is_same(handle a, handle b)
{
    return a.index == b.index && a.generation == b.generation;
}

tephra_result keep(caller *self, thing kind, handle made)
{
    if (made.generation == 0)
        return TEPHRA_ERROR_INVALID;
    handle *kept = self->handles[kind];
    uint32_t slot = roll(self, KEPT);
    for (uint32_t i = 0; i < KEPT; i++)
    {
        assert_false(is_same(kept[i], made) && kept[i].is_freed);
        slot = kept[i].generation == 0 ? i : slot;
    }
    kept[slot] = made;
    return TEPHRA_OK;
}

tephra_result freed(caller *self, thing kind, handle given, tephra_result result)
{
    for (uint32_t i = 0; result == TEPHRA_OK && i < KEPT; i++)
        self->handles[kind][i].is_freed |= is_same(self->handles[kind][i], given);
    return result;
}

static move *any_move(caller *self)
{
    uint32_t total = 0;
    for (const move *each = moves; each->name; each++)
        total += each->weight;
    move *chosen = moves;
    for (uint32_t left = roll(self, total); left >= chosen->weight; chosen++)
        left -= chosen->weight;
    return chosen;
}

tephra_result make_a_move(caller *self)
{
    move *chosen = any_move(self);
    if (getenv("TEPHRA_TRACE"))
        fprintf(stderr, "%*s%s\n", 2 * (int)self->depth, "", chosen->name);
    bool outer = self->gave_stale;
    uint64_t hash = tephra_world_hash(self->world);
    self->gave_stale = false;
    tephra_result result = chosen->make(self);
    ++*(result == TEPHRA_OK ? &chosen->taken : &chosen->refused);
    if (self->gave_stale && (result == TEPHRA_OK || tephra_world_hash(self->world) != hash))
        fail_msg("%s did something with a stale handle", chosen->name);
    if (result != TEPHRA_OK && result != TEPHRA_ERROR_STALE)
        check_message(tephra_world_last_error(self->world), "");
    self->gave_stale = outer;
    return result;
}
