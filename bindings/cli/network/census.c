#include "census.h"

#include <math.h>

// To the centimetre, since machines may round a sine differently.
static uint64_t mix(uint64_t digest, double number)
{
    return (digest ^ (uint64_t)llround(fmax(fmin(number, 1e15), -1e15) * 100)) * 0x100000001b3U;
}

static uint64_t mix_position(uint64_t digest, tephra_position position)
{
    return mix(mix(mix(digest, position.x), position.y), position.z);
}

static uint64_t digest_props(const tp_stage *stage)
{
    const tp_props *props = &stage->props;
    tephra_destructible sample = tephra_world_place(stage->world, stage->name, NULL);
    const tephra_destructible_info *info = tephra_destructible_read(stage->world, sample);
    uint64_t digest = mix(props->count, info ? info->max_health : 0);
    digest = mix(digest, tephra_destructible_fragment_count(stage->world, sample));
    tephra_destructible_remove(stage->world, sample);
    return mix_position(digest, props->size);
}

uint64_t tp_census_digest(const tp_stage *stage)
{
    if (stage->subject == TP_SUBJECT_OBJECTS)
        return digest_props(stage);
    uint64_t digest = stage->subject;
    const tephra_actor_info *actor;
    for (uint32_t i = 0; (actor = tephra_scene_actor_at(stage->world, 0, i)); i++)
        if (actor->type == TEPHRA_ACTOR_DESTRUCTIBLE) // a sum, as their order is of no account
            digest +=
                mix_position(tephra_id(actor->name) * 31 + tephra_id(actor->kind), actor->position);
    return digest;
}

static void print_object(tephra_world *world, tephra_destructible object, const char *name)
{
    const tephra_destructible_info *info = tephra_destructible_read(world, object);
    if (!info)
        return;
    if (info->state != TEPHRA_STATE_INTACT)
    {
        printf("%s: broken\n", name);
        return;
    }
    uint32_t lost = 0;
    const tephra_fragment *fragment;
    for (uint32_t i = 0; (fragment = tephra_destructible_fragment(world, object, i)); i++)
    {
        if (fragment->attached)
            continue;
        printf("%s%s%s", lost > 0 ? "" : name, lost > 0 ? ", " : ": lost ", fragment->name);
        lost++;
    }
    if (lost > 0)
        putchar('\n');
}

void tp_census_print_damage(const tp_stage *stage)
{
    char name[TEPHRA_MAX_ACTOR_NAME + 1];
    for (uint32_t i = 0; i < stage->props.count; i++)
    {
        (void)snprintf(name, sizeof name, "object %u", i + 1);
        print_object(stage->world, stage->props.objects[i], name);
    }
    const tephra_actor_info *actor;
    for (uint32_t i = 0; (actor = tephra_scene_actor_at(stage->world, 0, i)); i++)
    {
        (void)snprintf(name, sizeof name, "%s", actor->name);
        print_object(stage->world, actor->object, name);
    }
}
