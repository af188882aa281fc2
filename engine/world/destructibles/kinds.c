// Defining kinds of destructible, finding them by name, and holding their meshes.
#include "world/destructibles/destructibles.h"

#include "world/lookup.h"
#include "world/scenes/defining.h"

static tp_kind *installed(const tephra_world *world, const char *name)
{
    const tp_lineage *lineage = tp_kinds_find(&world->destruction->kinds, name);
    return lineage ? lineage->installed : NULL;
}

bool tp_world_has_kind(const tephra_world *world, const char *name)
{
    return installed(world, name) != NULL;
}

tp_kind *tp_world_resolve_kind(tephra_world *world, const char *name)
{
    tp_lookup lookup;
    tp_lookup_start(&lookup, world, name);
    tp_kind *kind = installed(world, lookup.wanted);
    kind = kind ? kind : installed(world, lookup.given);
    if (kind)
        return kind;
    for (const tp_lineage *other = world->destruction->kinds.first; other; other = other->next)
        tp_lookup_offer(&lookup, other->name);
    tp_lookup_fail(&lookup, world, "destructible");
    return NULL;
}

// Each is null on failure.
static void acquire_meshes(tephra_world *world, const tephra_destructible_desc *desc,
                           tp_mesh **mesh, tp_mesh **fragments)
{
    *mesh = tp_meshes_acquire(world->meshes, desc->mesh.generation ? desc->mesh : desc->fragments);
    *fragments =
        desc->fragments.generation ? tp_meshes_acquire(world->meshes, desc->fragments) : NULL;
    if (!*mesh || (desc->fragments.generation && !*fragments))
        tp_fail(&world->context, TEPHRA_ERROR_STALE,
                "destructible \"%s\" has a mesh that has been released", desc->name);
    else if (!*fragments)
    {
        tephra_fracture_desc cutting = tephra_fracture_desc_default();
        cutting.source = desc->source;
        tephra_mesh cut = tp_meshes_fracture(world->meshes, desc->mesh, &cutting);
        if (!cut.generation)
            return;
        *fragments = tp_meshes_acquire(world->meshes, cut);
        tp_meshes_disown(world->meshes, cut);
    }
}

tp_kind *tp_world_compile_kind(tephra_world *world, const tephra_destructible_desc *given,
                               bool confined)
{
    tp_context *context = &world->context;
    tephra_destructible_desc desc = tephra_destructible_desc_default();
    if (tp_read_desc(context, &desc, sizeof desc, given, "tephra_destructible_desc") != TEPHRA_OK ||
        tp_kind_check(context, &desc, confined) != TEPHRA_OK)
        return NULL;
    tp_mesh *mesh, *fragments;
    acquire_meshes(world, &desc, &mesh, &fragments);
    tp_kind *kind = mesh && fragments ? tp_kind_create(&world->destruction->kinds, &desc, mesh,
                                                       fragments, confined)
                                      : NULL;
    if (!kind && mesh)
        tp_mesh_release(mesh);
    if (!kind && fragments)
        tp_mesh_release(fragments);
    return kind;
}

void tp_world_install_kind(tephra_world *world, tp_kind *kind)
{
    tp_kinds_install(&world->destruction->kinds, kind);
}

void tp_world_uninstall_kind(tephra_world *world, tp_kind *kind)
{
    tp_kinds_uninstall(&world->destruction->kinds, kind);
}

void tp_world_retain_kind(tp_kind *kind)
{
    kind->references++;
}

void tp_world_release_kind(tephra_world *world, tp_kind *kind)
{
    if (kind)
        tp_kind_release(&world->destruction->kinds, kind);
}

tephra_result tephra_world_define_destructible(tephra_world *world,
                                               const tephra_destructible_desc *desc)
{
    tp_kind *kind = tp_world_enter(world, "define_destructible")
                        ? tp_world_compile_kind(world, desc, false)
                        : NULL;
    if (!kind)
        return world->context.last_result;
    tephra_result result = TEPHRA_OK;
    if (tp_world_installed(world, kind->desc.name))
    {
        result = tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                         "\"%s\" is the name of an effect already", kind->desc.name);
        kind->desc.on_release = NULL;
    }
    else
    {
        tp_world_install_kind(world, kind);
        tp_world_review_scenes(world);
    }
    tp_world_release_kind(world, kind);
    tp_world_peek(world);
    return result;
}

const char *tephra_world_destructible_name_at(const tephra_world *world, uint32_t index)
{
    const tp_lineage *lineage = world->destruction->kinds.first;
    for (; lineage && index > 0; index--)
        lineage = lineage->next;
    return lineage ? lineage->name : NULL;
}

const char *tephra_world_find_destructible(tephra_world *world, const char *name)
{
    const tp_kind *kind = tp_world_resolve_kind(world, name);
    return kind ? kind->desc.name : NULL;
}

static tp_kind *enter_for(tephra_world *world, const char *name, const char *call)
{
    return tp_world_enter(world, call) ? tp_world_resolve_kind(world, name) : NULL;
}

tephra_result tephra_world_destructible_bounds(tephra_world *world, const char *name,
                                               tephra_bounds *bounds)
{
    tp_kind *kind = enter_for(world, name, "destructible_bounds");
    if (!kind || tp_kind_measure(&world->destruction->kinds, kind) != TEPHRA_OK)
        return world->context.last_result;
    if (bounds)
        *bounds = (tephra_bounds){tp_widen(tp_vec3_of(kind->box.min)),
                                  tp_widen(tp_vec3_of(kind->box.max))};
    return TEPHRA_OK;
}

tephra_result tephra_world_hold_destructible(tephra_world *world, const char *name)
{
    tp_kind *kind = enter_for(world, name, "hold_destructible");
    if (!kind)
        return world->context.last_result;
    kind->lineage->holds++;
    tp_lineage_review(&world->destruction->kinds, kind->lineage);
    return TEPHRA_OK;
}

tephra_result tephra_world_release_destructible(tephra_world *world, const char *name)
{
    tp_destruction *self = tp_world_enter(world, "release_destructible");
    if (!self)
        return TEPHRA_ERROR_INVALID;
    tp_lookup lookup;
    tp_lookup_start(&lookup, world, name);
    tp_lineage *lineage = tp_kinds_find(&self->kinds, lookup.wanted);
    if (!lineage || lineage->holds == 0)
        lineage = tp_kinds_find(&self->kinds, lookup.given);
    if (!lineage || lineage->holds == 0)
        return tp_fail(&world->context, TEPHRA_ERROR_NOT_FOUND,
                       "no destructible called \"%s\" is held", lookup.given);
    lineage->holds--;
    tp_lineage_review(&self->kinds, lineage);
    return TEPHRA_OK;
}

bool tephra_world_destructible_ready(tephra_world *world, const char *name)
{
    tp_world_peek(world);
    const tp_kind *kind = tp_world_resolve_kind(world, name);
    return !kind || (kind->users > 0 && tp_kind_has_arrived(kind));
}

tephra_result tephra_world_check_destructible(tephra_world *world, const char *name)
{
    tp_kind *kind = enter_for(world, name, "check_destructible");
    if (!kind)
        return world->context.last_result;
    tp_kinds *kinds = &world->destruction->kinds;
    tephra_result result = TEPHRA_OK;
    if (!tp_kind_prepare(kinds, tp_kind_use(kind, TP_PRIORITY_HIGH), true))
        result = TEPHRA_ERROR_MEMORY;
    else if (kind->form.faulty)
    {
        const char *fault = tp_mesh_fault(tp_mesh_fault(kind->mesh) ? kind->mesh : kind->fragments);
        result = fault ? tp_fail(&world->context, TEPHRA_ERROR_INVALID, "%s", fault)
                       : tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                                 "destructible \"%s\" has too many fragments", kind->desc.name);
    }
    else
        tp_kind_advise(&world->context, kind);
    tp_kind_disuse(kinds, kind);
    return result;
}

tephra_result tephra_world_preload(tephra_world *world, const char *name,
                                   const float *health_fraction, bool *started)
{
    if (started)
        *started = false;
    tp_kind *kind = enter_for(world, name, "preload");
    if (!kind)
        return world->context.last_result;
    if (health_fraction && !isfinite(*health_fraction))
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                       "a health_fraction must be finite, not %g", *health_fraction);
    bool kept = tp_destruction_preload(world->destruction, kind, health_fraction);
    if (started)
        *started = kept;
    return TEPHRA_OK;
}
