// The defaults and the limits of a kind's settings.
#include "destruction/kinds.h"

#include <float.h>
#include <string.h>

enum
{
    LONGEST_NAME = 512,
    LONGEST_PATTERN = 256,
    MOST_OVERRIDES = TEPHRA_MAX_MESH_PARTS,
    MOST_CONFINED_OVERRIDES = 256,
};

void tephra_destructible_desc_init(tephra_destructible_desc *desc, size_t size)
{
    tephra_destructible_desc defaults = {
        .health = 100,
        .density = 1000,
        .friction = 0.6F,
        .restitution = 0.2F,
        .impulse_strength = 5,
        .impulse_radius = 1.5F,
        .impulse_as_velocity = true,
        .collide_fragments = true,
        .lifespan = 10,
        .cull_distance = 80,
        .partial_radius = 0.5F,
        .damage_to_impulse = 2,
        .max_impulse = 100,
        .fragment = {.health = 20, .mass_scale = 1, .only_on_full_destruction = true}};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

typedef struct range
{
    double least, most;
    const char *words;
} range;

static const range POSITIVE = {FLT_MIN, HUGE_VAL, "above 0"};
static const range NOT_NEGATIVE = {0, HUGE_VAL, "0 or more"};
static const range MODEST = {0, 1e9, "from 0 to 1e9"};
static const range FACTOR = {1e-6F, 1e9, "from 1e-6 to 1e9"};
static const range FRACTION = {0, 1, "from 0 to 1"};
static const range SPIN = {0, 50, "from 0 to 50"};
static const range SIGNED = {-1e9, 1e9, "from -1e9 to 1e9"};

static bool check(tp_context *context, const char *setting, double value, range allowed)
{
    if (value >= allowed.least && value <= allowed.most)
        return true;
    tp_fail(context, TEPHRA_ERROR_INVALID, "%s must be %s, not %g", setting, allowed.words, value);
    return false;
}

static bool check_rules(tp_context *context, const tephra_fragment_rules *rules, uint32_t given)
{
    return (!(given & TEPHRA_RULE_HEALTH) ||
            check(context, "a fragment's health", rules->health, NOT_NEGATIVE)) &&
           (!(given & TEPHRA_RULE_MASS_SCALE) ||
            check(context, "a fragment's mass_scale", rules->mass_scale, FACTOR));
}

static bool check_numbers(tp_context *context, const tephra_destructible_desc *desc)
{
    return check(context, "health", desc->health, POSITIVE) &&
           check(context, "density", desc->density, FACTOR) &&
           check(context, "friction", desc->friction, MODEST) &&
           check(context, "restitution", desc->restitution, FRACTION) &&
           check(context, "the impulse's strength", desc->impulse_strength, SIGNED) &&
           check(context, "the impulse's radius", desc->impulse_radius, NOT_NEGATIVE) &&
           check(context, "tumble", desc->tumble, SPIN) &&
           check(context, "lifespan", desc->lifespan, NOT_NEGATIVE) &&
           check(context, "cull_distance", desc->cull_distance, NOT_NEGATIVE) &&
           check(context, "partial's radius", desc->partial_radius, FACTOR) &&
           check(context, "damage_to_impulse", desc->damage_to_impulse, MODEST) &&
           check(context, "max_impulse", desc->max_impulse, NOT_NEGATIVE) &&
           check_rules(context, &desc->fragment, UINT32_MAX);
}

static bool check_overrides(tp_context *context, const tephra_destructible_desc *desc,
                            bool confined)
{
    uint32_t most = confined ? MOST_CONFINED_OVERRIDES : MOST_OVERRIDES;
    if (desc->override_count > most)
    {
        tp_fail(context, TEPHRA_ERROR_INVALID, "it has %u overrides, but %s may have at most %u",
                desc->override_count, confined ? "one from an untrusted pack" : "one", most);
        return false;
    }
    for (uint32_t i = 0; i < desc->override_count; i++)
    {
        const tephra_fragment_override *each = desc->overrides ? &desc->overrides[i] : NULL;
        if (!each || !each->pattern || strlen(each->pattern) > LONGEST_PATTERN)
        {
            tp_fail(context, TEPHRA_ERROR_INVALID,
                    "an override needs a pattern, of at most %d bytes", LONGEST_PATTERN);
            return false;
        }
        if (!check_rules(context, &each->rules, each->given))
            return false;
    }
    return true;
}

static bool check_effects(tp_context *context, const tephra_destructible_desc *desc)
{
    static const range COUNT = {0, TEPHRA_MAX_FRAGMENT_EFFECT_COUNT, "from 0 to 64"};
    static const range LENGTH = {0, TEPHRA_MAX_FRAGMENT_EFFECTS, "from 0 to 4"};
    if (!check(context, "the number of effects", desc->effect_count, LENGTH))
        return false;
    for (uint32_t i = 0; i < desc->effect_count; i++)
    {
        const tephra_fragment_effect *each = desc->effects ? &desc->effects[i] : NULL;
        if (!each || !each->effect ||
            (each->fragments && strlen(each->fragments) > LONGEST_PATTERN))
        {
            tp_fail(context, TEPHRA_ERROR_INVALID,
                    "its effects must be named, with patterns of at most %d bytes",
                    LONGEST_PATTERN);
            return false;
        }
        if (!check(context, "the count of its effects", each->count, COUNT) ||
            !check(context, "the duration of its effects", each->duration, NOT_NEGATIVE))
            return false;
    }
    return true;
}

tephra_result tp_kind_check(tp_context *context, const tephra_destructible_desc *desc,
                            bool confined)
{
    const char *source = desc->source ? desc->source : "", *colon = *source ? ": " : "";
    if (!desc->name || !*desc->name || strlen(desc->name) > LONGEST_NAME)
        return tp_fail(context, TEPHRA_ERROR_INVALID,
                       "%s%sa destructible needs a name, of at most %d bytes", source, colon,
                       LONGEST_NAME);
    if (!desc->mesh.generation && !desc->fragments.generation)
        tp_fail(context, TEPHRA_ERROR_INVALID, "it needs a mesh or fragments");
    else if ((unsigned)desc->ending > TEPHRA_ENDING_FADE)
        tp_fail(context, TEPHRA_ERROR_INVALID, "its ending is none of those that there are");
    else if (check_numbers(context, desc) && check_overrides(context, desc, confined) &&
             check_effects(context, desc))
        return TEPHRA_OK;
    return tp_fail(context, TEPHRA_ERROR_INVALID, "%s%sdestructible \"%s\": %s", source, colon,
                   desc->name, context->last_error);
}
