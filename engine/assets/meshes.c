// Who wants which mesh, and what the world's thread does with a load before and after it runs.
#include "assets/mesh_state.h"

#include <string.h>

tp_meshes *tp_meshes_create(tp_context *context, tp_textures *textures, bool waits)
{
    tp_meshes *meshes = tp_allocate(context, sizeof *meshes);
    if (meshes)
        *meshes = (tp_meshes){.context = context, .textures = textures, .waits = waits};
    return meshes;
}

// NOLINTBEGIN(misc-no-recursion): a fracture wants its whole mesh, and such chains are kept short

// It needs its whole mesh and its files only until it has run.
static void let_go_of_inputs(tp_load *load)
{
    tp_mesh_files_destroy(&load->files);
    if (load->recipe->whole)
        tp_mesh_unwant(load->recipe->whole);
}

static void free_load(tp_load *load)
{
    tp_mesh *mesh = load->mesh;
    tp_load_clear(load);
    tp_release(mesh->meshes->context, load, sizeof *load);
    tp_mesh_release(mesh);
}

static void discard(tp_load *load)
{
    let_go_of_inputs(load);
    free_load(load);
}

static void keep_fault(tp_mesh *mesh, tephra_result result, const char *fault)
{
    tp_meshes *meshes = mesh->meshes;
    size_t size = strlen(fault) + 1;
    char text[TP_MESSAGE_SIZE];
    memcpy(text, fault, size); // it may be the last error, which allocating can change
    mesh->result = result;
    mesh->fault = tp_allocate(meshes->context, TP_MESSAGE_SIZE);
    if (mesh->fault)
        memcpy(mesh->fault, text, size);
    meshes->arrivals++;
}

// Leaves the message in the loader's own context, so that the host's last error stays.
static const char *describe(tp_context *context, const tp_recipe *recipe, const char *cause)
{
    bool is_named = strncmp(cause, recipe->name, strlen(recipe->name)) == 0;
    tp_fail(context, TEPHRA_ERROR_INVALID, "%s%s%s%s%s", recipe->source,
            *recipe->source ? ": " : "", is_named ? "" : recipe->name, is_named ? "" : ": ", cause);
    return context->last_error;
}

static void fail(tp_mesh *mesh, tephra_result result, const char *cause)
{
    tp_meshes *meshes = mesh->meshes;
    tp_context *scratch = meshes->loader ? &meshes->loader->near_context : meshes->context;
    char fault[TP_MESSAGE_SIZE];
    cause = describe(scratch, &mesh->recipe, cause);
    memcpy(fault, cause, strlen(cause) + 1);
    keep_fault(mesh, result, fault);
    if (mesh->on_trial)
        return;
    if (meshes->first_result == TEPHRA_OK)
    {
        meshes->first_result = result;
        memcpy(meshes->first_fault, fault, strlen(fault) + 1);
    }
    tp_report(meshes->context, TEPHRA_LOG_ERROR, "%s", fault);
}

// Gives the load's images to the world as textures, and its materials their handles.
static bool adopt_images(tp_meshes *meshes, tp_load *load)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < load->image_count; i++)
    {
        tp_mesh_image *image = &load->images[i];
        if (!image->pixels.pixels)
            continue;
        image->texture = tp_textures_adopt(meshes->textures, &image->pixels, load->arena.context);
        ok = image->texture.generation != 0;
    }
    const tephra_mesh_data *data = &load->contents.all.data;
    for (uint32_t i = 0; ok && i < data->material_count; i++)
    {
        if (load->image_count > 0 && load->material_images[i] > 0)
            ((tephra_mesh_material *)data->materials)[i].texture =
                load->images[load->material_images[i] - 1].texture;
        const tp_texture *texture = tp_textures_find(meshes->textures, data->materials[i].texture);
        load->shown[i] = texture ? &texture->image : NULL;
    }
    if (ok)
        tp_retain_textures(meshes->textures, data);
    for (uint32_t i = 0; i < load->image_count; i++)
        tp_textures_disown(meshes->textures, load->images[i].texture);
    return ok;
}

// A serial holds its mesh's slot, so that it can be looked up.
static void number_view(const tp_mesh *mesh, tp_mesh_view *view)
{
    view->serial = (uint64_t)++mesh->meshes->views << 32 | mesh->handle.index;
}

static void take_up(tp_mesh *mesh, tp_load *load)
{
    tp_meshes *meshes = mesh->meshes;
    number_view(mesh, &load->contents.all);
    number_view(mesh, &load->split_views[0]);
    number_view(mesh, &load->split_views[1]);
    mesh->loaded = load;
    meshes->loaded++;
    meshes->confined_bytes += load->confined ? load->bytes : 0;
    meshes->arrivals++;
    let_go_of_inputs(load);
    for (const tp_mesh_warning *warning = mesh->has_warned ? NULL : load->warnings; warning;
         warning = warning->next)
        tp_report(meshes->context, TEPHRA_LOG_WARNING, "%s",
                  describe(load->arena.context, &mesh->recipe, warning->text));
    mesh->has_warned = true;
}

static void end_loading(tp_mesh *mesh)
{
    mesh->loading = NULL;
    mesh->meshes->loading--;
}

// Queues a fracture whose whole mesh is there, parks it if that is on its way, and otherwise
// returns it to share that mesh's fault.
static void route_fracture(tp_loader *loader, tp_load *load)
{
    const tp_mesh *whole = load->recipe->whole;
    if (whole->loaded)
    {
        load->whole = &whole->loaded->contents.intact->data;
        tp_loader_queue(loader, load);
    }
    else if (whole->loading)
        tp_loader_park(loader, load);
    else
        tp_loader_return(loader, load);
}

// Only this thread touches the parked list.
static void wake_fractures(tp_loader *loader, const tp_mesh *whole)
{
    for (tp_load *load = loader->parked.first, *next; load; load = next)
    {
        next = load->next;
        if (load->recipe->whole == whole && tp_loader_withdraw(loader, load))
            route_fracture(loader, load);
    }
}

// Other loads may have used up the quota since this one was given its allowance.
static bool is_within_quota(tp_meshes *meshes, const tp_load *load)
{
    if (!load->confined || meshes->confined_bytes + load->bytes <= TP_MESH_QUOTA)
        return true;
    tp_fail(meshes->context, TEPHRA_ERROR_MEMORY, TP_PAST_MESH_QUOTA);
    return false;
}

static void conclude(tp_meshes *meshes, tp_load *load)
{
    tp_mesh *mesh = load->mesh;
    const tp_mesh *whole = load->recipe->whole;
    bool never_ran = whole && !load->whole;
    if (!never_ran && load->result == TEPHRA_OK &&
        !(is_within_quota(meshes, load) && adopt_images(meshes, load)))
        tp_load_fail(load, meshes->context);
    end_loading(mesh);
    if (never_ran)
        keep_fault(mesh, whole->result, tp_mesh_fault(whole)); // which has been reported
    else if (load->result != TEPHRA_OK)
        fail(mesh, load->result, load->fault);
    else
        take_up(mesh, load);
    wake_fractures(meshes->loader, mesh);
    if (!mesh->loaded)
        discard(load);
}

// For a load that has returned, and is in hand.
static void attend(tp_meshes *meshes, tp_load *load)
{
    bool again = load->files.lacking && !atomic_load(&load->cancelled);
    if (again && !tp_mesh_files_fetch(&load->files, &load->recipe->file, meshes->context))
    {
        tp_load_fail(load, load->arena.context);
        again = false;
    }
    tp_mesh_files_observe(&load->files, meshes->context);
    if (atomic_load(&load->cancelled))
        discard(load);
    else if (again)
        tp_loader_queue(meshes->loader, load);
    else
        conclude(meshes, load);
}

static void start(tp_mesh *mesh, tp_priority priority)
{
    tp_meshes *meshes = mesh->meshes;
    tp_context *context = meshes->context;
    const tp_recipe *recipe = &mesh->recipe;
    if (!meshes->loader)
        meshes->loader = tp_loader_create(context, !meshes->waits && !meshes->halted);
    tp_loader *loader = meshes->loader;
    tp_load *load = loader ? tp_allocate_zeroed(context, sizeof *load) : NULL;
    if (!load)
    {
        fail(mesh, TEPHRA_ERROR_MEMORY, context->last_error);
        return;
    }
    load->mesh = mesh;
    load->recipe = recipe;
    load->priority = priority;
    load->confined = mesh->confined;
    load->allowance = TP_MESH_QUOTA - meshes->confined_bytes;
    load->files.direct = !recipe->file.locate && tp_has_system_files(context);
    tp_load_bind(load, &loader->near_context);
    mesh->references++;
    mesh->loading = load;
    meshes->loading++;

    if (recipe->whole)
    {
        tp_mesh_want(recipe->whole, priority);
        route_fracture(loader, load);
    }
    else
        tp_loader_queue(loader, load);
}

void tp_mesh_want(tp_mesh *mesh, tp_priority priority)
{
    mesh->references++;
    mesh->wants++;
    if (!mesh->loading && !mesh->loaded && mesh->result == TEPHRA_OK)
        start(mesh, priority);
    else if (priority == TP_PRIORITY_HIGH)
        for (; mesh && mesh->loading; mesh = mesh->recipe.whole)
            tp_loader_hurry(mesh->meshes->loader, mesh->loading);
}

static void unload(tp_mesh *mesh)
{
    tp_meshes *meshes = mesh->meshes;
    tp_load *loading = mesh->loading, *loaded = mesh->loaded;
    if (mesh->result == TEPHRA_ERROR_MEMORY)
    {
        tp_release(meshes->context, mesh->fault, TP_MESSAGE_SIZE);
        mesh->fault = NULL;
        mesh->result = TEPHRA_OK;
    }
    if (loaded)
    {
        mesh->loaded = NULL;
        meshes->loaded--;
        meshes->confined_bytes -= loaded->confined ? loaded->bytes : 0;
        tp_release_textures(meshes->textures, &loaded->contents.all.data);
        free_load(loaded);
    }
    if (loading)
    {
        end_loading(mesh);
        atomic_store(&loading->cancelled, true);
        if (tp_loader_withdraw(meshes->loader, loading))
            discard(loading);
    }
}

void tp_mesh_unwant(tp_mesh *mesh)
{
    if (--mesh->wants == 0)
        unload(mesh);
    tp_mesh_release(mesh);
}

// NOLINTEND(misc-no-recursion)

const tp_mesh_contents *tp_mesh_contents_of(const tp_mesh *mesh)
{
    return mesh->loaded ? &mesh->loaded->contents : NULL;
}

const char *tp_mesh_fault(const tp_mesh *mesh)
{
    if (mesh->result == TEPHRA_OK)
        return NULL;
    return mesh->fault ? mesh->fault : "out of memory for a mesh";
}

void tp_mesh_finish(tp_mesh *mesh)
{
    while (mesh->loading)
    {
        const tp_mesh *first = mesh;
        while (first->recipe.whole && first->recipe.whole->loading)
            first = first->recipe.whole;
        tp_load *load = tp_loader_await(mesh->meshes->loader, first->loading);
        if (!load)
            return; // called from that very load's `locate`
        attend(mesh->meshes, load);
    }
}

bool tp_meshes_wait(tp_meshes *meshes)
{
    bool any = false;
    for (tp_load *load; meshes->loader && (load = tp_loader_await(meshes->loader, NULL));
         any = true)
        attend(meshes, load);
    return any;
}

void tp_meshes_step(tp_meshes *meshes)
{
    tp_loader *loader = meshes->loader;
    if (loader && loader->started)
        for (tp_load *load; (load = tp_loader_take(loader));)
            attend(meshes, load);
    else if (meshes->loading > 0)
        tp_meshes_wait(meshes);
}

tephra_result tp_meshes_take_failure(tp_meshes *meshes)
{
    tephra_result result = meshes->first_result;
    meshes->first_result = TEPHRA_OK;
    return result == TEPHRA_OK ? result
                               : tp_fail(meshes->context, result, "%s", meshes->first_fault);
}

const tephra_mesh_data *tp_meshes_read(tp_meshes *meshes, tephra_mesh handle)
{
    tp_mesh *mesh = tp_meshes_find(meshes, handle);
    if (mesh && !mesh->held_by_creator)
        tp_fail(meshes->context, TEPHRA_ERROR_STALE, "the mesh has been released");
    if (!mesh || !mesh->held_by_creator)
        return NULL;
    tp_mesh_want(mesh, TP_PRIORITY_HIGH);
    tp_mesh_finish(mesh);
    const tephra_mesh_data *data = mesh->loaded ? &mesh->loaded->contents.all.data : NULL;
    if (mesh->loading)
        tp_fail(meshes->context, TEPHRA_ERROR_INVALID, "a mesh cannot be read from its own locate");
    else if (!data)
        tp_fail(meshes->context, mesh->result, "%s", tp_mesh_fault(mesh));
    bool keep = data && !mesh->read_by_creator;
    mesh->read_by_creator |= keep;
    if (!keep)
        tp_mesh_unwant(mesh);
    return data;
}

void tp_meshes_confine(tp_meshes *meshes, tephra_mesh handle)
{
    tp_mesh *mesh = tp_handles_get(&meshes->handles, handle.index, handle.generation);
    if (mesh)
        mesh->confined = true;
}

static void set_on_trial(tp_mesh *mesh, bool on_trial)
{
    for (; mesh; mesh = mesh->recipe.whole)
        mesh->on_trial = on_trial;
}

tephra_result tp_meshes_try(tp_meshes *meshes, tephra_mesh handle)
{
    tp_mesh *mesh = tp_meshes_find(meshes, handle);
    if (!mesh)
        return TEPHRA_ERROR_STALE;
    set_on_trial(mesh, true);
    if (!mesh->lingers)
    {
        mesh->lingers = true;
        mesh->next_lingering = meshes->lingering;
        meshes->lingering = mesh;
        tp_mesh_want(mesh, TP_PRIORITY_HIGH);
    }
    tp_mesh_finish(mesh);
    set_on_trial(mesh, false);
    if (mesh->result == TEPHRA_OK)
        return TEPHRA_OK;
    return tp_fail(meshes->context, mesh->result, "%s", tp_mesh_fault(mesh));
}

void tp_meshes_end_trials(tp_meshes *meshes)
{
    while (meshes->lingering)
    {
        tp_mesh *mesh = meshes->lingering;
        meshes->lingering = mesh->next_lingering;
        mesh->lingers = false;
        tp_mesh_unwant(mesh);
    }
}

void tp_meshes_disown(tp_meshes *meshes, tephra_mesh handle)
{
    tp_mesh *mesh = tp_handles_get(&meshes->handles, handle.index, handle.generation);
    if (!mesh || !mesh->held_by_creator)
        return;
    mesh->held_by_creator = false;
    if (mesh->read_by_creator)
        tp_mesh_unwant(mesh);
    tp_mesh_release(mesh);
}

uint64_t tp_meshes_arrivals(const tp_meshes *meshes)
{
    return meshes->arrivals;
}

bool tp_meshes_have_view(const tp_meshes *meshes, uint64_t serial)
{
    uint32_t slot = (uint32_t)serial;
    const tp_mesh *mesh = slot < meshes->handles.count ? meshes->handles.slots[slot].object : NULL;
    const tp_mesh_contents *contents = mesh ? tp_mesh_contents_of(mesh) : NULL;
    return contents && (contents->all.serial == serial || contents->intact->serial == serial ||
                        contents->pieces->serial == serial);
}

void tp_meshes_add_stats(const tp_meshes *meshes, tephra_stats *stats)
{
    stats->meshes_loaded = meshes->loaded;
    stats->meshes_loading = meshes->loading;
    if (!meshes->loader)
        return;
    stats->bytes += tp_loader_bytes(meshes->loader);
    if (meshes->waits) // otherwise they were not calls of the world's allocator
        stats->allocations += meshes->loader->near_context.allocations;
}

void tp_meshes_halt(tp_meshes *meshes)
{
    meshes->halted = true;
    tp_meshes_end_trials(meshes);
    if (!meshes->loader)
        return;
    tp_loader_stop(meshes->loader);
    for (tp_load *load; (load = tp_loader_take_any(meshes->loader));)
    {
        if (load->mesh->loading == load)
            end_loading(load->mesh);
        discard(load);
    }
}

void tp_meshes_destroy(tp_meshes *meshes)
{
    tp_context *context = meshes->context;
    tp_meshes_halt(meshes);
    for (uint32_t slot = 0; slot < meshes->handles.count; slot++)
        tp_meshes_disown(meshes, (tephra_mesh){slot, meshes->handles.slots[slot].generation});
    if (meshes->loader)
    {
        tp_textures_evict(meshes->textures, &meshes->loader->near_context);
        tp_loader_destroy(meshes->loader, context);
    }
    tp_handles_destroy(&meshes->handles, context);
    tp_release(context, meshes, sizeof *meshes);
}
