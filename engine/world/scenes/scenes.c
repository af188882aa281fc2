// The calls of tephra/scene.h that change something.
#include "world/scenes/scenes.h"

#include "world/scenes/defining.h"

#include <string.h>

static tephra_result start(tephra_world *world, const tephra_world_desc *desc)
{
    (void)desc;
    tp_context *context = &world->context;
    world->scenes = tp_allocate_zeroed(context, sizeof *world->scenes);
    if (!world->scenes)
        return TEPHRA_ERROR_MEMORY;
    world->scenes->streamer = (tp_streamer){
        .context = context,
        .words = {.arena = {.context = context}, .default_pack = world->registry.default_pack},
        .stagehand = tp_world_stagehand(world),
        .budget = 64,
    };
    return TEPHRA_OK;
}

// The world frees the actors themselves, and the systems after this one have let go of theirs.
static void clear(tephra_world *world)
{
    if (!world->scenes)
        return;
    tp_streamer *streamer = &world->scenes->streamer;
    streamer->errands.count = 0;
    while (streamer->loaded.count > 0)
        tp_streamer_unload(streamer, streamer->loaded.count - 1);
    for (uint32_t i = 0; i < streamer->words.count; i++)
        if (streamer->words.all[i]->scene)
            tp_world_uninstall_scene(world, streamer->words.all[i]->scene);
}

static void stop(tephra_world *world)
{
    if (!world->scenes)
        return;
    tp_streamer_destroy(&world->scenes->streamer);
    tp_release(&world->context, world->scenes, sizeof *world->scenes);
}

static tephra_result step(tephra_world *world, double dt)
{
    (void)dt;
    return tp_streamer_step(&world->scenes->streamer)
               ? TEPHRA_OK
               : tp_fail(&world->context, TEPHRA_ERROR_MEMORY,
                         "out of memory: some cells will load later");
}

static bool wait_for_cells(tephra_world *world)
{
    tp_streamer *streamer = &world->scenes->streamer;
    if (streamer->busy)
        return false;
    bool any = tp_streamer_settle(streamer);
    if (streamer->starved && !any)
        tp_report(&world->context, TEPHRA_LOG_ERROR, "out of memory: some cells will load later");
    return any;
}

static void shift_origin(tephra_world *world, tephra_position origin)
{
    world->scenes->origin = tp_position_plus(world->scenes->origin, origin, 1);
}

const tp_system tp_scene_system = {
    .start = start,
    .clear = clear,
    .stop = stop,
    .step = step,
    .wait = wait_for_cells,
    .shift_origin = shift_origin,
};

tp_scene *tp_world_compile_scene(tephra_world *world, const tephra_scene_desc *desc, bool confined,
                                 void (*on_release)(void *user), void *user)
{
    tp_scene *scene = tp_scene_compile(&world->scenes->streamer.words, desc);
    if (scene)
    {
        scene->confined = confined;
        scene->on_release = on_release;
        scene->user = user;
    }
    return scene;
}

void tp_world_review_scenes(tephra_world *world)
{
    world->scenes->streamer.outdated |= world->scenes->streamer.loaded.count > 0;
}

void tp_world_install_scene(tephra_world *world, tp_scene *scene)
{
    tp_scene *replaced = scene->name->scene;
    scene->references++;
    scene->name->scene = scene;
    tp_scene_release(replaced);
    tp_world_review_scenes(world);
}

void tp_world_uninstall_scene(tephra_world *world, tp_scene *scene)
{
    if (scene->name->scene != scene)
        return;
    scene->name->scene = NULL;
    tp_scene_release(scene);
    tp_world_review_scenes(world);
}

void tp_world_retain_scene(tp_scene *scene)
{
    scene->references++;
}

void tp_world_release_scene(tp_scene *scene)
{
    tp_scene_release(scene);
}

tephra_result tephra_world_define_scene(tephra_world *world, const tephra_scene_desc *desc)
{
    tp_scene *scene = tp_world_check_idle(world, "define_scene") == TEPHRA_OK
                          ? tp_world_compile_scene(world, desc, false, NULL, NULL)
                          : NULL;
    if (!scene)
        return world->context.last_result;
    tp_world_install_scene(world, scene);
    tp_scene_release(scene);
    return TEPHRA_OK;
}

// Finds a scene to load or unload, and writes its place among the loaded, or TP_NO_ITEM.
static tp_scene *find_scene(tephra_world *world, const char *name, const char *call,
                            uint32_t *index)
{
    tp_streamer *streamer = &world->scenes->streamer;
    if (tp_world_check_idle(world, call) != TEPHRA_OK)
        return NULL;
    if (streamer->busy)
    {
        tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                "%s cannot be called while an actor is starting", call);
        return NULL;
    }
    tp_suggestion suggestion = {.typed = name ? name : ""};
    tp_scene *scene = tp_words_scene(&streamer->words, suggestion.typed);
    *index = TP_NO_ITEM;
    for (uint32_t i = 0; scene && i < streamer->loaded.count; i++)
        if (tp_partition_root(streamer->loaded.items[i].partition)->name == scene->name)
            *index = i;
    if (scene)
        return scene;
    tp_words_suggest(&streamer->words, TP_WORD_SCENE, &suggestion);
    tp_fail(&world->context, TEPHRA_ERROR_NOT_FOUND, "no scene is called \"%s\"%s",
            suggestion.typed, tp_suggestion_text(&suggestion));
    return NULL;
}

tephra_result tephra_world_load_scene(tephra_world *world, const char *name)
{
    uint32_t index;
    tp_scene *scene = find_scene(world, name, "load_scene", &index);
    if (!scene)
        return world->context.last_result;
    return index == TP_NO_ITEM ? tp_streamer_load(&world->scenes->streamer, scene) : TEPHRA_OK;
}

tephra_result tephra_world_unload_scene(tephra_world *world, const char *name)
{
    uint32_t index;
    const tp_scene *scene = find_scene(world, name, "unload_scene", &index);
    if (!scene)
        return world->context.last_result;
    if (index == TP_NO_ITEM)
        return tp_fail(&world->context, TEPHRA_ERROR_NOT_FOUND, "scene \"%s\" is not loaded",
                       scene->name->text);
    tp_streamer *streamer = &world->scenes->streamer;
    streamer->busy = true;
    tp_streamer_unload(streamer, index);
    streamer->busy = false;
    return TEPHRA_OK;
}

void tephra_source_desc_init(tephra_source_desc *desc, size_t size)
{
    tephra_source_desc defaults = {.state = TEPHRA_CELL_ACTIVATED, .range_scale = 1};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

static const char *find_fault(const tephra_source_desc *desc)
{
    if (!tp_position_is_usable(desc->position) || !tp_is_usable(desc->priority))
        return "a finite position and priority";
    if (!(desc->range_scale >= 0 && tp_is_usable(desc->range_scale)))
        return "a finite range_scale, 0 or more";
    return (unsigned)desc->state > TEPHRA_CELL_ACTIVATED ? "one of the three states" : NULL;
}

tephra_source tephra_world_add_source(tephra_world *world, const tephra_source_desc *given)
{
    tp_context *context = &world->context;
    tp_streamer *streamer = &world->scenes->streamer;
    tephra_source_desc desc = tephra_source_desc_default();
    if (tp_read_desc(context, &desc, sizeof desc, given, "tephra_source_desc") != TEPHRA_OK)
        return (tephra_source){0};
    if (find_fault(&desc))
    {
        tp_fail(context, TEPHRA_ERROR_INVALID, "a source needs %s", find_fault(&desc));
        return (tephra_source){0};
    }
    uint32_t index = 0;
    while (index < streamer->sources.count &&
           (streamer->sources.items[index].exists ||
            streamer->sources.items[index].generation == UINT32_MAX))
        index++;
    if (index == streamer->sources.count)
    {
        if (!TP_LIST_MAKE_ROOM(context, streamer->sources))
            return (tephra_source){0};
        streamer->sources.items[streamer->sources.count++] = (tp_source){0};
    }
    tp_source *source = &streamer->sources.items[index];
    desc.position = tp_position_plus(desc.position, world->scenes->origin, 1);
    *source = (tp_source){desc, source->generation + 1, true};
    streamer->restless = true;
    return (tephra_source){index, source->generation};
}

static tp_source *find_source(tephra_world *world, tephra_source handle, const char *call)
{
    tp_streamer *streamer = &world->scenes->streamer;
    tp_source *source =
        handle.index < streamer->sources.count ? &streamer->sources.items[handle.index] : NULL;
    if (source && source->exists && source->generation == handle.generation)
    {
        streamer->restless = true;
        return source;
    }
    tp_fail(&world->context, TEPHRA_ERROR_STALE, "%s: the source no longer exists", call);
    return NULL;
}

tephra_result tephra_source_move(tephra_world *world, tephra_source handle,
                                 tephra_position position)
{
    tp_source *source = find_source(world, handle, "move");
    if (!source)
        return TEPHRA_ERROR_STALE;
    if (!tp_position_is_usable(position))
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID, "a source needs a finite position");
    source->desc.position = tp_position_plus(position, world->scenes->origin, 1);
    return TEPHRA_OK;
}

tephra_result tephra_source_remove(tephra_world *world, tephra_source handle)
{
    tp_source *source = find_source(world, handle, "remove");
    if (!source)
        return TEPHRA_ERROR_STALE;
    source->exists = false;
    return TEPHRA_OK;
}

tephra_result tephra_world_set_layer(tephra_world *world, const char *name, tephra_cell_state state)
{
    tp_streamer *streamer = &world->scenes->streamer;
    tp_suggestion suggestion = {.typed = name ? name : ""};
    tp_word *layer = tp_words_find(&streamer->words, TP_WORD_LAYER, suggestion.typed);
    if ((unsigned)state > TEPHRA_CELL_ACTIVATED)
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                       "a layer needs one of the three states");
    if (!layer)
    {
        tp_words_suggest(&streamer->words, TP_WORD_LAYER, &suggestion);
        return tp_fail(&world->context, TEPHRA_ERROR_NOT_FOUND, "no layer is called \"%s\"%s",
                       suggestion.typed, tp_suggestion_text(&suggestion));
    }
    layer->is_set = streamer->restless = streamer->relayer = true;
    layer->state = state;
    return TEPHRA_OK;
}

tephra_result tephra_world_set_activation_budget(tephra_world *world, double budget)
{
    if (!(budget >= 0))
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                       "an activation budget must be 0 or more, not %g", budget);
    world->scenes->streamer.budget = budget;
    return TEPHRA_OK;
}
