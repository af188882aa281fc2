#include "destruction/kinds.h"

#include "base/names.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static size_t lineage_size(const char *name)
{
    return sizeof(tp_lineage) + strlen(name) + 1;
}

static uint32_t bucket_of(const char *name)
{
    return tp_name_hash(name) % TP_LINEAGE_BUCKETS;
}

tp_lineage *tp_kinds_find(const tp_kinds *kinds, const char *name)
{
    tp_lineage *lineage = kinds->buckets[bucket_of(name)];
    while (lineage && strcmp(lineage->name, name) != 0)
        lineage = lineage->same_bucket;
    return lineage;
}

static tp_lineage *join_lineage(tp_kinds *kinds, const char *name)
{
    tp_lineage *lineage = tp_kinds_find(kinds, name);
    if (!lineage)
    {
        lineage = tp_allocate_zeroed(kinds->context, lineage_size(name));
        if (!lineage)
            return NULL;
        memcpy(lineage->name, name, strlen(name) + 1);
        lineage->same_bucket = kinds->buckets[bucket_of(name)];
        kinds->buckets[bucket_of(name)] = lineage;
    }
    lineage->kinds++;
    return lineage;
}

static void leave_lineage(tp_kinds *kinds, tp_lineage *lineage)
{
    if (--lineage->kinds > 0 || lineage->holds > 0)
        return;
    tp_lineage **link = &kinds->buckets[bucket_of(lineage->name)];
    while (*link != lineage)
        link = &(*link)->same_bucket;
    *link = lineage->same_bucket;
    tp_release(kinds->context, lineage, lineage_size(lineage->name));
}

static bool copy_effects(tp_arena *arena, tephra_destructible_desc *desc)
{
    tephra_fragment_effect *effects = tp_arena_array(arena, desc->effect_count, sizeof *effects);
    for (uint32_t i = 0; effects && i < desc->effect_count; i++)
    {
        const tephra_fragment_effect *given = &desc->effects[i];
        effects[i] = *given;
        effects[i].effect = tp_arena_string(arena, given->effect);
        effects[i].fragments = tp_arena_string(arena, given->fragments ? given->fragments : "*");
        if (!effects[i].effect || !effects[i].fragments)
            return false;
    }
    desc->effects = effects;
    return effects != NULL;
}

static bool copy_texts(tp_arena *arena, tephra_destructible_desc *desc)
{
    tephra_fragment_override *overrides =
        tp_arena_array(arena, desc->override_count, sizeof *overrides);
    if (!overrides)
        return false;
    for (uint32_t i = 0; i < desc->override_count; i++)
    {
        overrides[i] = desc->overrides[i];
        overrides[i].pattern = tp_arena_string(arena, overrides[i].pattern);
        if (!overrides[i].pattern)
            return false;
    }
    desc->overrides = overrides;
    desc->source = tp_arena_string(arena, desc->source ? desc->source : "");
    return desc->source && copy_effects(arena, desc);
}

tp_kind *tp_kind_create(tp_kinds *kinds, const tephra_destructible_desc *desc, tp_mesh *mesh,
                        tp_mesh *fragments, bool confined)
{
    tp_arena arena = {.context = kinds->context};
    tephra_destructible_desc copy = *desc;
    tp_kind *kind = tp_arena_array(&arena, 1, sizeof *kind);
    tp_lineage *lineage =
        kind && copy_texts(&arena, &copy) ? join_lineage(kinds, desc->name) : NULL;
    if (!lineage)
    {
        tp_arena_destroy(arena);
        return NULL;
    }
    copy.name = lineage->name;
    *kind = (tp_kind){.desc = copy,
                      .lineage = lineage,
                      .mesh = mesh,
                      .fragments = fragments,
                      .references = 1,
                      .confined = confined,
                      .arena = arena};
    return kind;
}

void tp_kind_release(tp_kinds *kinds, tp_kind *kind)
{
    if (--kind->references > 0)
        return;
    if (kind->desc.on_release)
        kind->desc.on_release(kind->desc.user);
    tp_mesh_release(kind->mesh);
    tp_mesh_release(kind->fragments);
    leave_lineage(kinds, kind->lineage);
    tp_arena_destroy(kind->arena);
}

tp_kind *tp_kind_use(tp_kind *kind, tp_priority priority)
{
    kind->references++;
    kind->users++;
    tp_mesh_want(kind->mesh, priority);
    tp_mesh_want(kind->fragments, priority);
    return kind;
}

void tp_kind_disuse(tp_kinds *kinds, tp_kind *kind)
{
    if (!kind)
        return;
    if (--kind->users == 0 && kind->ready)
    {
        tp_form_destroy(kinds, &kind->form);
        kind->ready = false;
    }
    tp_mesh_unwant(kind->fragments);
    tp_mesh_unwant(kind->mesh);
    tp_kind_release(kinds, kind);
}

static bool has_arrived(const tp_mesh *mesh)
{
    return tp_mesh_contents_of(mesh) || tp_mesh_fault(mesh);
}

bool tp_kind_has_arrived(const tp_kind *kind)
{
    return has_arrived(kind->mesh) && has_arrived(kind->fragments);
}

bool tp_kind_prepare(tp_kinds *kinds, tp_kind *kind, bool wait)
{
    if (kind->ready)
        return true;
    if (wait)
    {
        tp_mesh_finish(kind->mesh);
        tp_mesh_finish(kind->fragments);
    }
    kind->ready = tp_kind_has_arrived(kind) && tp_form_create(kinds, kind);
    return kind->ready;
}

tephra_result tp_kind_measure(tp_kinds *kinds, tp_kind *kind)
{
    if (kind->measured)
        return TEPHRA_OK;
    tp_mesh_want(kind->mesh, TP_PRIORITY_HIGH);
    tp_mesh_finish(kind->mesh);
    const tp_mesh_contents *contents = tp_mesh_contents_of(kind->mesh);
    if (contents)
        kind->box = contents->intact->box;
    else
        tp_fail(kinds->context, TEPHRA_ERROR_INVALID, "%s", tp_mesh_fault(kind->mesh));
    kind->measured = contents != NULL;
    tp_mesh_unwant(kind->mesh);
    return kind->measured ? TEPHRA_OK : TEPHRA_ERROR_INVALID;
}

void tp_kind_report(tp_context *context, const tp_kind *kind, tephra_log_level level,
                    const char *format, ...)
{
    char text[TP_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *source = kind->desc.source;
    tp_report(context, level, "%s%sdestructible \"%s\" %s", source, *source ? ": " : "",
              kind->desc.name, text);
}

void tp_kinds_uninstall(tp_kinds *kinds, tp_kind *kind)
{
    tp_lineage *lineage = kind->lineage;
    if (lineage->installed != kind)
        return;
    lineage->installed = NULL;
    *(lineage->previous ? &lineage->previous->next : &kinds->first) = lineage->next;
    *(lineage->next ? &lineage->next->previous : &kinds->last) = lineage->previous;
    kinds->changed = true;
    tp_kind_release(kinds, kind);
}

void tp_kinds_install(tp_kinds *kinds, tp_kind *kind)
{
    tp_lineage *lineage = kind->lineage;
    kind->references++;
    if (lineage->installed)
        tp_kinds_uninstall(kinds, lineage->installed);
    lineage->installed = kind;
    lineage->next = NULL;
    lineage->previous = kinds->last;
    *(kinds->last ? &kinds->last->next : &kinds->first) = lineage;
    kinds->last = lineage;
    kinds->changed = true;
}

void tp_lineage_review(tp_kinds *kinds, tp_lineage *lineage)
{
    bool wanted = lineage->holds > 0 || lineage->kept || lineage->lingers_until > 0;
    tp_kind *former = lineage->held, *kind = wanted ? lineage->installed : NULL;
    lineage->kinds++;
    if (kind != former)
    {
        // In this order, so that a mesh which both have stays loaded.
        lineage->held = kind ? tp_kind_use(kind, TP_PRIORITY_LOW) : NULL;
        tp_kind_disuse(kinds, former);
    }
    if (kind)
        tp_kind_prepare(kinds, kind, false);
    leave_lineage(kinds, lineage);
}

double tp_kinds_review(tp_kinds *kinds, double now)
{
    double next = HUGE_VAL;
    for (uint32_t i = 0; i < TP_LINEAGE_BUCKETS; i++)
        for (tp_lineage *lineage = kinds->buckets[i], *rest; lineage; lineage = rest)
        {
            rest = lineage->same_bucket;
            if (lineage->lingers_until <= now)
                lineage->lingers_until = 0;
            else
                next = fmin(next, lineage->lingers_until);
            tp_lineage_review(kinds, lineage);
        }
    return next;
}

void tp_kinds_clear(tp_kinds *kinds)
{
    while (kinds->first)
        tp_kinds_uninstall(kinds, kinds->first->installed);
    for (uint32_t i = 0; i < TP_LINEAGE_BUCKETS; i++)
        for (tp_lineage *lineage = kinds->buckets[i]; lineage; lineage = lineage->same_bucket)
            lineage->holds = 0;
    tp_kinds_review(kinds, HUGE_VAL);
}
