// Runs a script module's spawn or update over a batch. A stage is one such function bound to one
// layout; tephra.fx.stages makes its driver. Nothing here allocates.
#include "watch.h"

#include "base/random.h"

#include <string.h>

enum
{
    GROUP = 16,           // lanes
    REHEARSALS = 4096,    // batches: enough for a watch to reach its verdict
    CALLS_FOR_A_RUN = 96, // the interpreter's share of an update_block, outside its loops
};

_Static_assert((int)TP_FRAME_NEWBORN == (int)TEPHRA_LANES, "a frame holds one block of newborn");

typedef struct tp_script_stage
{
    int id;
    tp_account *account;  ///< Of the pack that pays, or null if that is trusted.
    const char *patch;    ///< Why that is not the module's own, or null.
    uint32_t frozen_mask; ///< All ones if frozen particles are skipped.
    /// For update_block: the pointers inside the two cdata that its driver passes on. Writing them
    /// here saves making new ones, as garbage, for each run.
    float **base, **own;
    uint32_t longest_run;
    tp_watch watch;
} tp_script_stage;

static tephra_block *block_at(const tephra_batch *batch, uint32_t index)
{
    return (tephra_block *)((char *)batch->blocks +
                            (size_t)(index / TEPHRA_LANES) * batch->block_size);
}

static void emit_at(const void *source, const float *particle, const char *name)
{
    const tephra_batch *batch = source;
    size_t offset = (size_t)((const char *)particle - (const char *)batch->blocks);
    size_t index =
        offset / batch->block_size * TEPHRA_LANES + offset % batch->block_size / sizeof(float);
    batch->emit(batch, (uint32_t)index, name);
}

static void copy_floats(double *to, const void *from, size_t size)
{
    float values[4];
    memcpy(values, from, size);
    for (size_t i = 0; i < size / sizeof(float); i++)
        to[i] = values[i];
}

static void open_frame(tp_script_frame *frame, const tephra_batch *batch)
{
    frame->batch = batch;
    frame->emit = emit_at;
    frame->dt[0] = batch->dt;
    frame->time = batch->time;
    frame->random_key = batch->random_key;
    frame->params = batch->params;
    frame->birth_position = batch->poses ? batch->poses->position[0] : NULL;
    frame->birth_rotation = batch->poses ? batch->poses->rotation[0] : NULL;
    memcpy(frame->origin, &batch->origin, sizeof frame->origin);
    memcpy(frame->emitter_position, &batch->emitter_position, sizeof frame->emitter_position);
    copy_floats(frame->emitter_rotation, &batch->emitter_rotation, sizeof(tephra_quat));
    copy_floats(frame->emitter_velocity, &batch->emitter_velocity, sizeof(tephra_vec3));
    frame->emitter_scale = batch->emitter_scale;
}

static uint32_t is_due(const tephra_block *block, size_t lane, uint32_t frozen_mask)
{
    return (uint32_t)(block->life[lane] < 1.0F) & ((block->frozen[lane] & frozen_mask) == 0);
}

// Most groups have no one to skip, and take two loops that vectorise.
static uint32_t list_group(float **restrict list, tephra_block *restrict block, size_t first,
                           size_t lanes, uint32_t frozen_mask)
{
    uint32_t due = 0;
    if (lanes == GROUP)
        for (size_t lane = 0; lane < GROUP; lane++)
            due += is_due(block, first + lane, frozen_mask);
    if (due == GROUP)
    {
        for (size_t lane = 0; lane < GROUP; lane++)
            list[lane] = &block->life[first + lane];
        return due;
    }
    due = 0;
    for (size_t lane = first; lane < first + lanes; lane++)
    {
        list[due] = &block->life[lane];
        due += is_due(block, lane, frozen_mask);
    }
    return due;
}

static uint32_t list_particles(tp_script_frame *frame, const tp_script_stage *stage,
                               const tephra_batch *batch, uint32_t first)
{
    uint32_t end = TP_MIN(batch->count, first + TP_FRAME_PARTICLES), count = 0;
    for (uint32_t index = first; index < end; index += GROUP)
        count += list_group(frame->particles + count, block_at(batch, index), index % TEPHRA_LANES,
                            TP_MIN(end - index, GROUP), stage->frozen_mask);
    for (uint32_t i = 0; batch->ages && i < count; i++)
    {
        frame->birth_lane[i] = (uint8_t)(frame->particles[i] - batch->blocks->life);
        frame->dt[i] = batch->ages[frame->birth_lane[i]];
    }
    return count;
}

// Runs the frame's particles from `first` on.
static bool call_driver(tp_runtime *runtime, tp_script_stage *stage, uint32_t first, uint32_t count,
                        bool watched)
{
    lua_State *lua = runtime->thread;
    int handler = lua_gettop(lua) + 1;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, runtime->locate);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, runtime->drivers);
    lua_rawgeti(lua, -1, stage->id);
    lua_pushinteger(lua, count);
    lua_pushinteger(lua, first);

    tp_account *outer = tp_meter_enter(runtime, lua, stage->account, count);
    if (stage->patch)
        tp_meter_answer_for(runtime, lua, stage->patch);
    if (watched)
        tp_watch_begin(runtime, &stage->watch);
    runtime->cursor->stage = stage->id;
    bool done = lua_pcall(lua, 2, 0, handler) == LUA_OK;
    runtime->cursor->stage = 0;
    if (watched)
        tp_watch_end(runtime, &stage->watch, stage->id, count, stage->base ? CALLS_FOR_A_RUN : 1);
    if (!done)
        tp_runtime_take_error(runtime);
    const char *stop = tp_meter_leave(runtime, lua, outer, done ? NULL : runtime->message);
    if (stop)
        memcpy(runtime->message, stop, sizeof runtime->message);
    lua_settop(lua, handler - 1);
    return done && !stop;
}

static bool call_each(tp_runtime *runtime, tp_script_stage *stage, uint32_t count)
{
    uint32_t sample = tp_watch_is_due(&stage->watch, count) ? TP_MIN(count, TP_WATCH_SAMPLE) : 0;
    return (sample == 0 || call_driver(runtime, stage, 0, sample, true)) &&
           (sample == count || call_driver(runtime, stage, sample, count - sample, false));
}

// Calls update_block for each run of neighbours among the frame's `count` particles.
static bool call_runs(tp_runtime *runtime, tp_script_stage *stage, const tephra_batch *batch,
                      uint32_t count)
{
    float *const *particles = runtime->frame->particles;
    uint32_t longest = batch->ages ? 1 : stage->longest_run; // the newborn differ in dt
    for (uint32_t first = 0, length; first < count; first += length)
    {
        length = 1;
        while (length < longest && first + length < count &&
               particles[first + length] == particles[first] + length)
            length++;
        *stage->base = particles[first];
        *stage->own = particles[first] + (size_t)batch->payload_column * TEPHRA_LANES;
        runtime->cursor->index = (int32_t)first;
        runtime->cursor->draw = 0;
        runtime->frame->count = length;
        bool watched = length >= TP_WATCH_SAMPLE && tp_watch_is_due(&stage->watch, length);
        if (!call_driver(runtime, stage, first, length, watched))
            return false;
    }
    return true;
}

// A stop has been reported already, and the emitter may be another pack's. But it fails a trial.
static const char *failure(const tp_runtime *runtime, const tp_script_stage *stage)
{
    bool stopped = stage->account && stage->account->stopped;
    return stopped && !runtime->held.proven ? NULL : runtime->message;
}

static const char *run_stage(tp_runtime *runtime, tp_script_stage *stage, const tephra_batch *batch)
{
    if (stage->account && stage->account->stopped)
        return NULL;
    if (!tp_runtime_prepare(runtime))
        return runtime->message;
    open_frame(runtime->frame, batch);
    runtime->cursor->mask = batch->ages ? TP_FRAME_NEWBORN - 1 : 0;
    for (uint32_t first = 0; first < batch->count; first += TP_FRAME_PARTICLES)
    {
        uint32_t count = list_particles(runtime->frame, stage, batch, first);
        if (count > 0 && !(stage->base ? call_runs(runtime, stage, batch, count)
                                       : call_each(runtime, stage, count)))
            return failure(runtime, stage);
    }
    return NULL;
}

static const char *keep_fault(tp_runtime *runtime, const char *fault)
{
    return fault ? memcpy(runtime->reloading.fault, runtime->message, TP_MESSAGE_SIZE) : NULL;
}

const char *tp_script_spawn(void *user, const tephra_batch *batch)
{
    const tp_script_module *module = user;
    return keep_fault(module->runtime, run_stage(module->runtime, module->spawn, batch));
}

const char *tp_script_update(void *user, const tephra_batch *batch)
{
    const tp_script_module *module = user;
    return keep_fault(module->runtime, run_stage(module->runtime, module->update, batch));
}

// native.stage(id, account, patch, skips_frozen, base, own, longest_run): the last three only for
// update_block. The caller keeps them all alive.
static int new_stage(lua_State *lua)
{
    lua_settop(lua, 7);
    tp_script_stage *stage = lua_newuserdata(lua, sizeof *stage);
    *stage = (tp_script_stage){
        .id = (int)luaL_checkinteger(lua, 1),
        .account = lua_touserdata(lua, 2),
        .patch = lua_tostring(lua, 3),
        .frozen_mask = lua_toboolean(lua, 4) ? UINT32_MAX : 0,
        .base = (float **)lua_topointer(lua, 5),
        .own = (float **)lua_topointer(lua, 6),
        .longest_run = (uint32_t)lua_tointeger(lua, 7),
    };
    return 1;
}

// native.bind(user, spawn, update): either stage may be nil.
static int bind(lua_State *lua)
{
    tp_script_module *module = lua_touserdata(lua, 1);
    module->spawn = lua_touserdata(lua, 2);
    module->update = lua_touserdata(lua, 3);
    return 0;
}

static void ignore_event(const tephra_batch *batch, uint32_t index, const char *name)
{
    (void)batch;
    (void)index;
    (void)name;
}

// Makes up a block of particles of all ages, within a metre of the origin.
static void invent_particles(tephra_block *block, uint32_t round)
{
    for (uint32_t lane = 0; lane < TEPHRA_LANES; lane++)
    {
        uint32_t id = block->id[lane] = round * TEPHRA_LANES + lane;
        block->life[lane] = tp_random(0, id, 0);
        block->lifetime[lane] = 1;
        for (uint32_t axis = 0; axis < 3; axis++)
        {
            block->position[axis][lane] = block->old_position[axis][lane] = tp_random(1, id, axis);
            block->velocity[axis][lane] = block->base_velocity[axis][lane] = tp_random(2, id, axis);
            block->size[axis][lane] = block->base_size[axis][lane] = 1;
        }
        for (uint32_t channel = 0; channel < 4; channel++)
            block->color[channel][lane] = block->base_color[channel][lane] = 1;
    }
}

static bool needs_rehearsal(const tp_script_stage *stage)
{
    return stage && !stage->watch.compiled && !stage->watch.reported &&
           !(stage->account && stage->account->stopped);
}

// native.rehearse(user, payload_column, params, block, size): runs a module on made-up particles
// until its watches have a verdict. `params` and `block` are FFI arrays; the block holds what each
// round starts from. An error only ends the rehearsal, since the particles may be to blame.
static int rehearse(lua_State *lua)
{
    const tp_script_module *module = lua_touserdata(lua, 1);
    size_t size = (size_t)luaL_checkinteger(lua, 5);
    tephra_birth_poses poses = {0};
    float ages[TEPHRA_LANES];
    tephra_batch update = {.blocks = lua_newuserdata(lua, size),
                           .count = TEPHRA_LANES,
                           .block_size = (uint32_t)size,
                           .payload_column = (uint32_t)luaL_checkinteger(lua, 2),
                           .dt = 1.0 / 60,
                           .params = lua_topointer(lua, 3),
                           .emitter_rotation = {0, 0, 0, 1},
                           .emitter_scale = 1,
                           .emit = ignore_event};
    for (size_t lane = 0; lane < TEPHRA_LANES; lane++)
    {
        ages[lane] = (float)update.dt;
        poses.rotation[3][lane] = 1;
    }
    for (uint32_t round = 0; round < REHEARSALS; round++)
    {
        if (!needs_rehearsal(module->spawn) && !needs_rehearsal(module->update))
            break;
        tp_world_begin_turn(module->runtime->world);
        memcpy(update.blocks, lua_topointer(lua, 4), size);
        invent_particles(update.blocks, round);
        update.time += update.dt;
        update.random_key = round;
        tephra_batch spawn = update;
        spawn.ages = ages;
        spawn.poses = &poses;
        if ((module->spawn && run_stage(module->runtime, module->spawn, &spawn)) ||
            (module->update && run_stage(module->runtime, module->update, &update)))
            break;
    }
    return 0;
}

const luaL_Reg tp_stage_natives[] = {
    {"stage", new_stage},
    {"bind", bind},
    {"rehearse", rehearse},
    {NULL, NULL},
};
