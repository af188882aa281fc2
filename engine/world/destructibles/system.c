// Destruction as one of the world's systems, and the calls that concern all of it.
#include "world/destructibles/destructibles.h"

#include "base/random.h"
#include "destruction/replication.h"
#include "particles/kernels/kernels.h"

#include <tephra/replication.h>

tp_destruction *tp_world_peek(tephra_world *world)
{
    if (!world->simulating)
        tp_destruction_catch_up(world->destruction);
    return world->destruction;
}

tp_destruction *tp_world_enter(tephra_world *world, const char *call)
{
    if (tp_world_check_idle(world, call) != TEPHRA_OK)
        return NULL;
    tp_world_begin_turn(world);
    return tp_world_peek(world);
}

tephra_result tp_world_leave(tephra_world *world, tephra_result result)
{
    if (world->destruction->untold.count == 0)
        return result;
    char error[TP_MESSAGE_SIZE]; // the hooks may make calls that fail
    if (result != TEPHRA_OK)
        memcpy(error, world->context.last_error, sizeof error);
    world->starts++;
    tp_destruction_tell(world->destruction);
    world->starts--;
    return result == TEPHRA_OK ? result : tp_fail(&world->context, result, "%s", error);
}

static tephra_result start(tephra_world *world, const tephra_world_desc *desc)
{
    tp_destruction *self = tp_allocate_zeroed(&world->context, sizeof *self);
    if (!self)
        return TEPHRA_ERROR_MEMORY;
    self->context = &world->context;
    self->pool = &world->pool;
    self->meshes = world->meshes;
    self->colliders = world->colliders;
    self->unread = &world->unread;
    self->on_trial = &world->on_trial;
    self->rulers.asking = &world->simulating;
    self->settings = *desc;
    self->physics = tp_physics_create(&(tp_physics_desc){
        .context = &world->context,
        .jobs = &world->jobs,
        .colliders = world->colliders,
        .gravity = desc->gravity,
        .max_impulse_speed = desc->max_impulse_speed,
        .avx2 = world->kernels != &tp_kernels_portable,
    });
    world->destruction = self;
    tephra_result result = tp_destruction_init(self);
    return self->physics ? result : TEPHRA_ERROR_MEMORY;
}

static void clear(tephra_world *world)
{
    if (world->destruction)
        tp_destruction_clear(world->destruction);
}

static void stop(tephra_world *world)
{
    tp_destruction *self = world->destruction;
    if (!self)
        return;
    tp_destruction_destroy(self);
    if (self->physics)
        tp_physics_destroy(self->physics);
    tp_release(&world->context, self, sizeof *self);
}

static tephra_result step(tephra_world *world, double dt)
{
    tp_destruction *self = world->destruction;
    if (!world->on_trial) // otherwise the old kinds may be back before the step is over
        tp_destruction_catch_up(self);
    tephra_result served = tp_world_leave(world, tp_queue_serve(self));
    tephra_result advanced = tp_destruction_advance(self, dt);
    return advanced != TEPHRA_OK ? advanced : served;
}

static void after_step(tephra_world *world)
{
    tp_world_leave(world, TEPHRA_OK);
    tp_destruction_end_frame(world->destruction);
}

static bool take_up_assets(tephra_world *world)
{
    return tp_destruction_catch_up(world->destruction);
}

static void shift_origin(tephra_world *world, tephra_position origin)
{
    tp_destruction_shift_origin(world->destruction, origin);
}

static bool widen_bounds(const tephra_world *world, tephra_bounds *bounds)
{
    const tp_destruction *self = world->destruction;
    bool any = false;
    for (uint32_t i = 0; i < self->objects.count; i++)
    {
        const tp_object *object = tp_destruction_object_at(self, i);
        tephra_bounds own;
        if (!object || !tp_object_bounds(self, object, &own))
            continue;
        tp_bounds_merge(bounds, &own);
        any = true;
    }
    return any;
}

static uint64_t hash(const tephra_world *world, uint64_t so_far)
{
    const tp_destruction *self = world->destruction;
    for (uint32_t i = 0; i < self->objects.count; i++)
    {
        const tp_object *object = tp_destruction_object_at(self, i);
        if (!object || object->record->fate == TP_UNTOUCHED)
            continue;
        so_far = tp_hash_words(so_far, (uint32_t[]){i, object->state}, 2);
        so_far = tp_hash_words(so_far, &object->record->health, 2);
    }
    return tp_physics_hash(self->physics, so_far);
}

static void add_stats(const tephra_world *world, tephra_stats *stats)
{
    const tp_destruction *self = world->destruction;
    stats->objects = self->object_count;
    stats->fragments = self->loose;
    stats->fragments_asleep = tp_physics_count(self->physics).asleep;
    stats->queued_breaks = self->queue.waiting;
    stats->events_dropped += self->untold.dropped;
}

const tp_system tp_destruction_system = {.start = start,
                                         .clear = clear,
                                         .stop = stop,
                                         .step = step,
                                         .after_step = after_step,
                                         .wait = take_up_assets,
                                         .shift_origin = shift_origin,
                                         .widen_bounds = widen_bounds,
                                         .hash = hash,
                                         .add_stats = add_stats};

tephra_result tephra_world_set_status(tephra_world *world, const double *fps,
                                      const double *wave_size)
{
    tp_destruction *self = tp_world_enter(world, "set_status");
    if (!self)
        return TEPHRA_ERROR_INVALID;
    if ((fps && !(*fps >= 0)) || (wave_size && !(*wave_size >= 0)))
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                       "a status's fps and wave_size must be 0 or more");
    self->fps = fps ? *fps : self->fps;
    self->wave_size = wave_size ? *wave_size : self->wave_size;
    self->queue.budget = NAN;
    return TEPHRA_OK;
}

const tephra_status *tephra_world_status(tephra_world *world)
{
    world->destruction->status = tp_destruction_status(world->destruction);
    return &world->destruction->status;
}

void tephra_world_set_policy(tephra_world *world, tephra_policy *policy, void *user)
{
    tp_destruction *self = world->destruction;
    self->rulers.host = policy;
    self->rulers.host_user = user;
    self->rulers.scolded = 0;
    self->queue.budget = NAN;
}

void tp_world_set_script_policy(tephra_world *world, tp_script_policy *policy, void *state,
                                uint32_t hooks)
{
    tp_destruction *self = world->destruction;
    self->rulers.scripts = policy;
    self->rulers.script_state = state;
    self->rulers.script_hooks = hooks;
    self->queue.budget = NAN;
}

const void *tephra_world_poll_message(tephra_world *world, size_t *size)
{
    return size ? tp_poll_outgoing(world->destruction, size) : NULL;
}

tephra_result tephra_world_receive(tephra_world *world, const void *bytes, size_t size)
{
    tp_destruction *self = tp_world_enter(world, "receive");
    if (!self)
        return TEPHRA_ERROR_INVALID;
    if (world->role != TEPHRA_ROLE_CLIENT)
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                       "only a world whose role is client can receive a message");
    return tp_world_leave(world, tp_receive(self, bytes, bytes ? size : 0));
}

const void *tephra_world_snapshot(tephra_world *world, size_t *size)
{
    tp_destruction *self = tp_world_enter(world, "snapshot");
    if (self && !size)
        tp_fail(&world->context, TEPHRA_ERROR_INVALID, "snapshot needs somewhere to put the size");
    return self && size ? tp_snapshot(self, size) : NULL;
}

tephra_result tephra_world_restore(tephra_world *world, const void *bytes, size_t size)
{
    tp_destruction *self = tp_world_enter(world, "restore");
    return self ? tp_restore(self, bytes, bytes ? size : 0) : TEPHRA_ERROR_INVALID;
}
