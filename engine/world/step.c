// The order of a step: the other systems, particles, then the hooks for what happened to them.
#include "world/world.h"

#include "base/cpu.h"

enum
{
    LARGE_EFFECT = 16384, // particles: from here one effect is shared between threads
    EFFECT_LOAD = 64,     // what an effect itself costs, in particles
    TASK_LOAD = 8192,     // particles that are worth handing to another thread
};

tp_simulation tp_world_begin_simulation(tephra_world *world)
{
    tp_world_begin_turn(world);
    world->simulating = true;
    const tephra_position *camera = world->has_camera ? &world->camera.position : NULL;
    return (tp_simulation){{.kernels = world->kernels,
                            .jobs = &world->jobs,
                            .camera = camera,
                            .events = &world->raised,
                            .between_steps = !world->stepping,
                            .colliders = world->colliders,
                            .causes = &world->governor.causes,
                            .spawn_scale = world->governor.spawn_scale},
                           tp_float_mode_enter()};
}

void tp_world_end_simulation(tephra_world *world, const tp_simulation *simulation)
{
    tp_float_mode_leave(simulation->float_mode);
    world->simulating = false;
}

// Small effects lie all over memory, and waiting for each in turn would cost more than its step.
static void look_ahead(const tephra_world *world, uint32_t index, uint32_t end)
{
    if (index + 2 < end)
        tp_effect_prefetch(tp_world_effect_at(world, index + 2));
    if (index + 1 < end)
        tp_effect_prefetch_particles(tp_world_effect_at(world, index + 1));
}

typedef struct crowd
{
    const tephra_world *world;
    const tp_watcher *watcher;
    tp_step step;
    double dt;
    uint32_t tasks;
} crowd;

static void step_small_effects(void *context, uint32_t task)
{
    const crowd *self = context;
    uint32_t slots = self->world->effects.count, mode = tp_float_mode_enter();
    uint32_t end = tp_share(slots, self->tasks, task + 1);
    for (uint32_t i = tp_share(slots, self->tasks, task); i < end; i++)
    {
        tp_effect *effect = tp_world_effect_at(self->world, i);
        if (!effect || effect->stepped || effect->asleep || effect->definition->custom ||
            effect->definition->raises || tp_effect_count(effect) >= LARGE_EFFECT)
            continue;
        look_ahead(self->world, i, end);
        if (!self->watcher || !tp_effect_sleeps(effect, self->watcher, &self->step, self->dt))
            tp_effect_step(effect, &self->step, self->dt);
        effect->stepped = true;
    }
    tp_float_mode_leave(mode);
}

static void share_small_effects(const tephra_world *world, const tp_watcher *watcher,
                                const tp_step *step, double dt)
{
    uint32_t tasks =
        tp_jobs_split(&world->jobs, (uint32_t)TP_MIN(world->load, UINT32_MAX), TASK_LOAD);
    crowd self = {world, watcher, *step, dt, TP_MIN(tasks, world->effects.count)};
    self.step.jobs = NULL;
    self.step.causes = NULL;
    if (self.tasks > 1)
        tp_jobs_run(&world->jobs, step_small_effects, &self, self.tasks);
}

static void warn_of_strays(tephra_world *world, const tp_effect *effect)
{
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        tp_emitter_def *def = effect->emitters[i].def;
        if (!effect->emitters[i].strayed || def->warned)
            continue;
        def->warned = true;
        tp_report(&world->context, TEPHRA_LOG_WARNING,
                  "%s%semitter \"%s\" of %s removes particles whose position is NaN or infinite",
                  def->source, *def->source ? ": " : "", def->info.name,
                  effect->definition->info.name);
    }
}

// Returns how many effects it listed in `ending`.
static uint32_t step_effects(tephra_world *world, double dt)
{
    tp_simulation simulation = tp_world_begin_simulation(world);
    tp_watcher camera = tp_world_watcher(world);
    const tp_watcher *watcher = world->has_camera ? &camera : NULL;
    share_small_effects(world, watcher, &simulation.step, dt);
    uint32_t ending = 0;
    world->load = 0;
    world->governor.any_asleep = false;
    for (uint32_t i = 0; i < world->effects.count; i++)
    {
        tp_effect *effect = tp_world_effect_at(world, i);
        if (!effect)
            continue;
        if (!effect->stepped &&
            !(watcher && tp_effect_sleeps(effect, watcher, &simulation.step, dt)))
        {
            look_ahead(world, i, world->effects.count);
            if (effect->asleep)
                tp_world_catch_up(world, effect, &simulation.step);
            tp_effect_step(effect, &simulation.step, dt);
        }
        effect->stepped = false;
        world->governor.any_asleep |= effect->asleep;
        if (effect->asleep)
            continue;
        uint32_t count = tp_effect_count(effect);
        world->load += EFFECT_LOAD + (count < LARGE_EFFECT ? count : 0);
        warn_of_strays(world, effect);
        if (count == 0 && !effect->finished && tp_effect_is_done(effect))
            world->ending[ending++] = effect->handle;
    }
    tp_world_end_simulation(world, &simulation);
    tp_world_keep_budget(world, NULL);
    return ending;
}

static void deliver(tephra_world *world, const tephra_event *event)
{
    tp_events_push(&world->unread, event);
    const tp_effect *effect = tp_world_effect(world, event->effect);
    if (!effect || !effect->definition->on_event)
        return;
    tp_definition *definition = effect->definition;
    definition->references++; // the hook may kill the definition's last effect
    definition->on_event(definition->user, event);
    tp_world_release_definition(world, definition);
}

// Any hook may have restarted, refilled or killed the effect since it was listed.
static void finish(tephra_world *world, tephra_effect handle)
{
    tp_effect *effect = tp_world_effect(world, handle);
    if (!effect || !tp_effect_is_done(effect))
        return;
    effect->finished = true;
    deliver(world, &(tephra_event){.type = TEPHRA_EVENT_FINISHED,
                                   .effect = handle,
                                   .position = effect->pose.position,
                                   .user = effect->user,
                                   .name = "finished"});
    effect = tp_world_effect(world, handle);
    if (effect && effect->finished && !effect->keep)
        tp_world_free_effect(world, effect);
}

static void run_hooks(tephra_world *world, uint32_t ending)
{
    // Events that the hooks themselves cause wait for the next step, so a chain cannot run away.
    tephra_event event;
    for (uint32_t due = world->raised.count; due > 0 && tp_events_pop(&world->raised, &event);
         due--)
        deliver(world, &event);
    for (uint32_t i = 0; i < ending; i++)
        finish(world, world->ending[i]);
}

// A failure in one does not hold up the others.
static tephra_result step_systems(tephra_world *world, double dt)
{
    tephra_result worst = TEPHRA_OK;
    for (const tp_system *const *system = tp_systems; *system; system++)
    {
        tephra_result result = (*system)->step ? (*system)->step(world, dt) : TEPHRA_OK;
        worst = result != TEPHRA_OK ? result : worst;
    }
    return worst;
}

tephra_result tephra_world_step(tephra_world *world, double dt)
{
    tp_context *context = &world->context;
    if (world->stepping || world->simulating || world->starts > 0)
        return tp_fail(context, TEPHRA_ERROR_INVALID, "step cannot be called from a callback");
    if (!(dt >= 0 && isfinite(dt)))
        return tp_fail(context, TEPHRA_ERROR_INVALID,
                       "a step must be a finite number of seconds, 0 or more, not %g", dt);
    if (dt == 0)
        return TEPHRA_OK;
    dt = fmin(dt, TP_LONGEST_STEP);

    const tp_extension *extension = &world->extension;
    world->turn = (tp_turn){world->turn.number + 1, tp_most_slices(NULL, dt)};
    world->stepping = true;
    if (extension->before_step)
        extension->before_step(extension->state, dt);
    world->time += dt;
    tephra_result result = step_systems(world, dt);
    if (world->effects.count > 0)
        tp_world_ask_spawn_scale(world);
    while (world->on_trial)
        tp_world_hold_trial(world, dt);
    uint32_t ending = step_effects(world, dt);
    for (const tp_system *const *system = tp_systems; *system; system++)
        if ((*system)->end_motion)
            (*system)->end_motion(world);
    run_hooks(world, ending);
    for (const tp_system *const *system = tp_systems; *system; system++)
        if ((*system)->after_step)
            (*system)->after_step(world);
    if (extension->after_step)
        extension->after_step(extension->state);
    world->stepping = false;

    bool starved = world->raised.starved || world->unread.starved || world->governor.causes.starved;
    world->raised.starved = world->unread.starved = world->governor.causes.starved = false;
    return starved ? tp_fail(context, TEPHRA_ERROR_MEMORY, "out of memory: the step lost events")
                   : result;
}
