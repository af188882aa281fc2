// Joins a kind's settings to its loaded meshes, so that a break has nothing left to work out.
#include "destruction/kinds.h"

#include "base/names.h"
#include "base/random.h"
#include "geometry/vector.h"

enum
{
    MOST_CONFINED_PIECES = 1024,
};

// A piece stands on the ground if it comes within this share of the object's height from it.
static const float GROUND_BAND = 0.01F;

static tephra_fragment_rules rules_for(const tephra_destructible_desc *desc, const char *name)
{
    tephra_fragment_rules rules = desc->fragment;
    for (uint32_t i = 0; i < desc->override_count; i++)
    {
        const tephra_fragment_override *each = &desc->overrides[i];
        if (!tp_pattern_matches(each->pattern, name))
            continue;
        if (each->given & TEPHRA_RULE_HEALTH)
            rules.health = each->rules.health;
        if (each->given & TEPHRA_RULE_MASS_SCALE)
            rules.mass_scale = each->rules.mass_scale;
        if (each->given & TEPHRA_RULE_IGNORE_DAMAGE)
            rules.ignore_damage = each->rules.ignore_damage;
        if (each->given & TEPHRA_RULE_ONLY_ON_FULL_DESTRUCTION)
            rules.only_on_full_destruction = each->rules.only_on_full_destruction;
    }
    return rules;
}

void tp_form_search(const tp_form *form)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < form->count; i++)
        if (form->footing[i] == TP_ANCHOR && !form->reached[i])
        {
            form->reached[i] = true;
            form->trail[count++] = i;
        }
    while (count > 0)
    {
        uint32_t piece = form->trail[--count];
        for (uint32_t n = form->first_neighbour[piece]; n < form->first_neighbour[piece + 1]; n++)
            if (!form->reached[form->neighbours[n]])
            {
                form->reached[form->neighbours[n]] = true;
                form->trail[count++] = form->neighbours[n];
            }
    }
}

static void list_neighbours(tp_form *form, const tp_solids *solids)
{
    uint32_t *first = form->first_neighbour;
    for (uint32_t i = 0; i < solids->bond_count; i++)
    {
        first[solids->bonds[i].a]++;
        first[solids->bonds[i].b]++;
    }
    for (uint32_t i = 0; i < form->count; i++)
        first[i + 1] += first[i];
    for (uint32_t i = 0; i < solids->bond_count; i++)
    {
        tp_bond bond = solids->bonds[i];
        form->neighbours[--first[bond.a]] = bond.b;
        form->neighbours[--first[bond.b]] = bond.a;
    }
}

static void find_footings(tp_form *form, const tp_solids *solids)
{
    bool any_fixed = false;
    for (uint32_t i = 0; i < form->count; i++)
        any_fixed |= form->rules[i].ignore_damage;
    float ground = solids->box.min[1] + GROUND_BAND * (solids->box.max[1] - solids->box.min[1]);
    for (uint32_t i = 0; i < form->count; i++)
    {
        const tp_solid *solid = &form->solids[i];
        bool lowest = solid->centre.y + solid->hull.box.min[1] <= ground;
        if (any_fixed ? form->rules[i].ignore_damage : lowest)
            form->footing[i] = TP_ANCHOR;
    }
    tp_form_search(form);
    for (uint32_t i = 0; i < form->count; i++)
        if (form->reached[i] && form->footing[i] != TP_ANCHOR)
            form->footing[i] = TP_HELD;
}

static bool add_support(tp_form *form, const tp_solids *solids)
{
    tp_arena *arena = &form->arena;
    form->first_neighbour = tp_arena_array(arena, form->count + (size_t)1, sizeof(uint32_t));
    form->neighbours = tp_arena_array(arena, 2 * (size_t)solids->bond_count, sizeof(uint32_t));
    form->footing = tp_arena_array(arena, form->count, sizeof *form->footing);
    form->trail = tp_arena_array(arena, form->count, sizeof *form->trail);
    form->reached = tp_arena_array(arena, form->count, sizeof *form->reached);
    if (!form->first_neighbour || !form->neighbours || !form->footing || !form->trail ||
        !form->reached)
        return false;
    list_neighbours(form, solids);
    find_footings(form, solids);
    return true;
}

static uint64_t digest(uint64_t hash, const tp_mesh_view *view)
{
    for (uint32_t i = 0; i < view->data.vertex_count; i++)
        hash = tp_hash_words(hash, view->data.vertices[i].position, 3);
    return tp_hash_words(hash, view->data.indices, view->data.index_count);
}

static bool add_pieces(tp_kinds *kinds, tp_kind *kind, const tp_mesh_contents *contents)
{
    tp_form *form = &kind->form;
    const tp_solids *solids = &contents->solids;
    form->pieces = contents->pieces;
    form->digest = digest(form->digest, form->pieces);
    form->solids = solids->items;
    form->count = solids->count;
    form->signature = solids->signature;
    form->rules = tp_arena_array(&form->arena, form->count, sizeof *form->rules);
    if (!form->rules)
        return false;
    tephra_position moment = {0};
    double mass = 0;
    for (uint32_t i = 0; i < form->count; i++)
    {
        form->rules[i] = rules_for(&kind->desc, form->pieces->data.parts[i].name);
        double share = (double)form->solids[i].volume * form->rules[i].mass_scale;
        moment = tp_position_plus(moment, tp_widen(form->solids[i].centre), share);
        mass += share;
    }
    if (mass > 0)
        form->centre = tp_narrow(tp_position_times(moment, 1 / mass));
    if (kind->desc.partial && kind->desc.support && !add_support(form, solids))
        return false;
    form->kit = tp_kit_create(kinds->physics, solids);
    return form->kit != NULL;
}

bool tp_form_create(tp_kinds *kinds, tp_kind *kind)
{
    const tp_mesh_contents *whole = tp_mesh_contents_of(kind->mesh);
    const tp_mesh_contents *broken = tp_mesh_contents_of(kind->fragments);
    if (broken && kind->confined && broken->solids.count > MOST_CONFINED_PIECES)
    {
        tp_kind_report(kinds->context, kind, TEPHRA_LOG_ERROR,
                       "has %u fragments, but one from an untrusted pack may have at most %d",
                       broken->solids.count, MOST_CONFINED_PIECES);
        broken = NULL;
    }
    tp_form *form = &kind->form;
    *form = (tp_form){.faulty = !whole || !broken, .arena = {.context = kinds->context}};
    whole = whole ? whole : broken;
    if (whole)
    {
        const tp_box *box = &whole->intact->box;
        form->intact = whole->intact;
        form->digest = digest(0, form->intact);
        form->shape = (tp_shape){.kind = whole->hull ? TP_SHAPE_HULL : TP_SHAPE_TRIANGLES,
                                 .hull = whole->hull,
                                 .triangles = &whole->triangles};
        form->centre = tp_scale(tp_add(tp_vec3_of(box->min), tp_vec3_of(box->max)), 0.5F);
    }
    if (!broken || add_pieces(kinds, kind, broken))
        return true;
    tp_form_destroy(kinds, form);
    return false;
}

void tp_form_destroy(tp_kinds *kinds, tp_form *form)
{
    tp_kit_destroy(kinds->physics, form->kit);
    tp_arena_destroy(form->arena);
    *form = (tp_form){0};
}

static void advise_on_override(tp_context *context, const tp_kind *kind, const char *pattern)
{
    tp_suggestion suggestion = {.typed = pattern};
    for (uint32_t i = 0; i < kind->form.count; i++)
        if (tp_pattern_matches(pattern, kind->form.pieces->data.parts[i].name))
            return;
    for (uint32_t i = 0; i < kind->form.count; i++)
        tp_suggestion_offer(&suggestion, kind->form.pieces->data.parts[i].name);
    tp_kind_report(context, kind, TEPHRA_LOG_WARNING,
                   "has no fragment that the override \"%s\" matches%s", pattern,
                   tp_suggestion_text(&suggestion));
}

void tp_kind_advise(tp_context *context, const tp_kind *kind)
{
    const tp_form *form = &kind->form;
    for (uint32_t i = 0; i < kind->desc.override_count; i++)
        advise_on_override(context, kind, kind->desc.overrides[i].pattern);
    uint32_t detachable = 0, floating = 0;
    for (uint32_t i = 0; i < form->count; i++)
    {
        detachable += !form->rules[i].ignore_damage && !form->rules[i].only_on_full_destruction;
        floating += form->footing && form->footing[i] == TP_FLOATING;
    }
    if (kind->desc.partial && detachable == 0)
        tp_kind_report(context, kind, TEPHRA_LOG_WARNING,
                       "is partial, but nothing can detach: each fragment has ignore_damage or "
                       "only_on_full_destruction, which is true by default");
    if (floating > 0)
        tp_kind_report(context, kind, TEPHRA_LOG_WARNING,
                       "has support, but nothing joins %u of its fragments to an anchor, so those "
                       "never fall",
                       floating);
}
