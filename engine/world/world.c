// Creating a world, and the calls that concern all of it.
#include "world/world.h"

#include "base/cpu.h"
#include "base/platform.h"
#include "particles/kernels/kernels.h"

#include <stdalign.h>
#include <string.h>

const tp_system *const tp_systems[] = {&tp_mesh_system,
                                       &tp_scene_system,
                                       &tp_collider_system,
                                       &tp_destruction_system,
                                       &tp_attachment_system,
                                       &tp_governor_system,
                                       NULL};

void tephra_world_desc_init(tephra_world_desc *desc, size_t size)
{
    tephra_world_desc defaults = {.threads = 1,
                                  .simd = true,
                                  .watch = true,
                                  .script_budget = TEPHRA_DEFAULT_SCRIPT_BUDGET,
                                  .script_memory = TEPHRA_DEFAULT_SCRIPT_MEMORY,
                                  .gravity = {0, -9.81f, 0},
                                  .max_impulse_speed = 26,
                                  .fragment_budget = 240,
                                  .large_wave = 100,
                                  .max_fragments = 32768,
                                  .particle_budget = HUGE_VAL,
                                  .sleep_distance = 250};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

static const tp_kernels *choose_kernels(bool simd)
{
#ifdef TP_X86_64
    if (simd && tp_cpu_has_avx2() && !tp_platform_variable_is("TEPHRA_CPU", "portable"))
        return &tp_kernels_avx2;
#else
    (void)simd;
#endif
    return &tp_kernels_portable;
}

static const char *find_fault(const tephra_world_desc *desc)
{
    if (desc->threads < 1 || desc->threads > TEPHRA_MAX_THREADS)
        return "a world needs 1 to 64 threads";
    if (!desc->allocator.allocate != !desc->allocator.release)
        return "an allocator needs both of its functions";
    if (desc->files && (desc->files->size == 0 || !desc->files->stat || !desc->files->read))
        return "tephra_files needs its size, stat and read";
    if (desc->default_pack && strlen(desc->default_pack) >= TP_PACK_NAME_SIZE)
        return "the default pack's name is longer than any pack's can be";
    if ((unsigned)desc->role > TEPHRA_ROLE_CLIENT || (unsigned)desc->detail > TEPHRA_DETAIL_LOW ||
        (unsigned)desc->debris_loading > TEPHRA_DEBRIS_WAIT)
        return "a world's role, detail or debris_loading is none of those that there are";
    if (!tp_position_is_usable(tp_widen(desc->gravity)))
        return "a world's gravity must be finite";
    if (!(desc->max_impulse_speed >= 0 && desc->fragment_budget >= 0 && desc->large_wave >= 0))
        return "a world's max_impulse_speed, fragment_budget and large_wave must be 0 or more";
    return NULL;
}

static tephra_result start_systems(tephra_world *world, const tephra_world_desc *desc)
{
    tephra_result result = TEPHRA_OK;
    for (const tp_system *const *system = tp_systems; *system && result == TEPHRA_OK; system++)
        if ((*system)->start)
            result = (*system)->start(world, desc);
    return result;
}

static void stop_systems(tephra_world *world, bool scripts_have_gone)
{
    for (size_t i = TP_COUNT_OF(tp_systems) - 1; i-- > 0;)
    {
        void (*stop)(tephra_world *) =
            scripts_have_gone ? tp_systems[i]->stop : tp_systems[i]->clear;
        if (stop)
            stop(world);
    }
}

static tephra_world *refuse(const tephra_world_desc *desc, const char *reason)
{
    if (desc->logger.write)
        desc->logger.write(desc->logger.user, TEPHRA_LOG_ERROR, reason);
    return NULL;
}

tephra_world *tephra_world_create(const tephra_world_desc *given)
{
    tephra_world_desc desc = tephra_world_desc_default();
    if (given && !tp_copy_desc(&desc, sizeof desc, given))
        return refuse(given, "start each tephra_world_desc from tephra_world_desc_default()");
    if (find_fault(&desc))
        return refuse(&desc, find_fault(&desc));

    tephra_allocator allocator = tp_allocator_or_default(desc.allocator);
    tephra_world *world = allocator.allocate(allocator.user, sizeof *world, alignof(tephra_world));
    if (!world)
        return refuse(&desc, "out of memory for a world");
    memset(world, 0, offsetof(tephra_world, context));
    tp_context *context = &world->context;
    tp_context_init(context, allocator, desc.logger, desc.files);
    context->bytes = sizeof *world;
    context->allocations = 1;
    world->pool.context = context;
    world->kernels = choose_kernels(desc.simd);
    world->seed = desc.seed;
    world->script_limits = (tp_script_limits){desc.script_budget, desc.script_memory};
    world->watches = desc.watch && !desc.deterministic;
    world->deterministic = desc.deterministic;
    world->role = desc.role;
    world->detail = desc.detail;
    if (desc.default_pack)
        tp_world_offer_default_pack(world, desc.default_pack);

    if (tp_textures_init(&world->textures, context) != TEPHRA_OK ||
        tp_events_init(&world->raised, context) != TEPHRA_OK ||
        tp_events_init(&world->unread, context) != TEPHRA_OK ||
        tp_jobs_init(&world->jobs, context, desc.jobs, desc.threads) != TEPHRA_OK ||
        start_systems(world, &desc) != TEPHRA_OK)
    {
        refuse(&desc, context->last_error);
        tephra_world_destroy(world);
        return NULL;
    }
    return world;
}

void tephra_world_destroy(tephra_world *world)
{
    if (!world)
        return;
    tp_context *context = &world->context;
    if (world->stepping || world->simulating || world->starts > 0)
    {
        tp_report(context, TEPHRA_LOG_ERROR, "a world cannot be destroyed from its own callback");
        return;
    }
    stop_systems(world, false);
    for (uint32_t i = 0; i < world->effects.count; i++)
        if (tp_world_effect_at(world, i))
            tp_world_free_effect(world, tp_world_effect_at(world, i));
    while (world->registry.first)
        tp_world_uninstall(world, world->registry.first);
    if (world->extension.destroy)
        world->extension.destroy(world->extension.state);
    stop_systems(world, true);

    tp_jobs_destroy(&world->jobs, context);
    tp_drawing_destroy(&world->drawing, context);
    tp_events_destroy(&world->raised);
    tp_events_destroy(&world->unread);
    tp_release(context, world->ending, world->ending_capacity * sizeof *world->ending);
    tp_handles_destroy(&world->effects, context);
    tp_textures_destroy(&world->textures);
    tp_pool_trim(&world->pool);
    tephra_allocator allocator = context->allocator;
    allocator.release(allocator.user, world, sizeof *world);
}

tp_context *tp_world_context(tephra_world *world)
{
    return &world->context;
}

tp_extension *tp_world_extension(tephra_world *world)
{
    return &world->extension;
}

bool tp_world_watches(const tephra_world *world)
{
    return world->watches;
}

uint64_t tp_world_seed(const tephra_world *world)
{
    return world->seed;
}

tephra_result tp_world_check_idle(tephra_world *world, const char *call)
{
    if (!world->simulating)
        return TEPHRA_OK;
    return tp_fail(&world->context, TEPHRA_ERROR_INVALID, "%s cannot be called from a module",
                   call);
}

const char *tephra_world_last_error(const tephra_world *world)
{
    return world->context.last_error;
}

const char *tephra_world_poll_log(tephra_world *world, tephra_log_level level)
{
    return tp_poll_message(&world->context, level);
}

const tephra_event *tephra_world_poll_event(tephra_world *world)
{
    return tp_events_pop(&world->unread, &world->event) ? &world->event : NULL;
}

tephra_result tephra_world_set_camera(tephra_world *world, const tephra_camera *camera)
{
    if (tp_world_check_idle(world, "set_camera") != TEPHRA_OK)
        return TEPHRA_ERROR_INVALID;
    if (!camera || !tp_position_is_usable(camera->position) ||
        !tp_position_is_usable(camera->target))
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                       "a camera needs a finite position and target");
    world->camera = *camera;
    world->has_camera = true;
    tp_world_wake_seen(world);
    return TEPHRA_OK;
}

const tephra_camera *tephra_world_camera(const tephra_world *world)
{
    return world->has_camera ? &world->camera : NULL;
}

tephra_result tephra_world_shift_origin(tephra_world *world, tephra_position origin)
{
    if (tp_world_check_idle(world, "shift_origin") != TEPHRA_OK)
        return TEPHRA_ERROR_INVALID;
    if (!tp_position_is_usable(origin))
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID, "an origin must be finite");
    for (uint32_t i = 0; i < world->effects.count; i++)
        for (tp_effect *effect = tp_world_effect_at(world, i); effect; effect = effect->former)
            tp_effect_shift_origin(effect, origin);
    for (const tp_system *const *system = tp_systems; *system; system++)
        if ((*system)->shift_origin)
            (*system)->shift_origin(world, origin);
    if (world->extension.shift_origin)
        world->extension.shift_origin(world->extension.state, origin);
    tp_events_shift_origin(&world->raised, origin);
    tp_events_shift_origin(&world->unread, origin);
    world->camera.position = tp_position_minus(world->camera.position, origin);
    world->camera.target = tp_position_minus(world->camera.target, origin);
    return TEPHRA_OK;
}

bool tephra_world_bounds(const tephra_world *world, tephra_bounds *bounds)
{
    tephra_bounds all = TP_EMPTY_BOUNDS;
    bool any = false;
    for (uint32_t i = 0; i < world->effects.count; i++)
        if (tp_world_effect_at(world, i))
            any |= tp_effect_widen_bounds(tp_world_effect_at(world, i), &all);
    for (const tp_system *const *system = tp_systems; *system; system++)
        if ((*system)->widen_bounds)
            any |= (*system)->widen_bounds(world, &all);
    if (any)
        *bounds = all;
    return any;
}

uint64_t tephra_world_hash(const tephra_world *world)
{
    uint32_t mode = tp_float_mode_enter();
    uint64_t hash = 0;
    for (uint32_t i = 0; i < world->effects.count; i++)
        if (tp_world_effect_at(world, i))
            hash = tp_effect_hash(tp_world_effect_at(world, i), world->kernels, hash);
    for (const tp_system *const *system = tp_systems; *system; system++)
        if ((*system)->hash)
            hash = (*system)->hash(world, hash);
    tp_float_mode_leave(mode);
    return hash;
}

void tephra_world_trim(tephra_world *world)
{
    tp_pool_trim(&world->pool);
}

const tephra_stats *tephra_world_stats(tephra_world *world)
{
    const tp_extension *extension = &world->extension;
    tephra_stats *stats = &world->stats;
    *stats = (tephra_stats){
        .time = world->time,
        .events_dropped = world->raised.dropped + world->unread.dropped,
        .bytes = world->context.bytes,
        .allocations = world->context.allocations,
        .script_bytes = extension->bytes ? extension->bytes(extension->state) : 0,
        .reloads = world->extension.reloads,
        .threads = world->jobs.threads,
        .cpu_path = world->kernels->name,
    };
    tp_tally tally = world->tally;
    for (uint32_t i = 0; i < world->effects.count; i++)
    {
        const tp_effect *effect = tp_world_effect_at(world, i);
        if (!effect)
            continue;
        stats->effects++;
        stats->particles += tp_effect_live(effect);
        tp_effect_add_tally(effect, &tally);
    }
    stats->spawned = tally.spawned;
    stats->dropped = tally.dropped;
    for (const tp_system *const *system = tp_systems; *system; system++)
        if ((*system)->add_stats)
            (*system)->add_stats(world, stats);
    return stats;
}

tephra_texture tephra_texture_create(tephra_world *world, uint32_t width, uint32_t height,
                                     const uint8_t *pixels)
{
    return tp_textures_add(&world->textures, width, height, pixels);
}

void tephra_texture_release(tephra_world *world, tephra_texture texture)
{
    tp_textures_disown(&world->textures, texture);
}

bool tp_world_has_image(const tephra_world *world, uint32_t slot, uint32_t revision)
{
    const tp_handles *handles = &world->textures.handles;
    const tp_texture *texture = slot < handles->count ? handles->slots[slot].object : NULL;
    return texture && texture->image.revision == revision;
}
