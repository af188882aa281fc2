// When to look at the files, and what follows a reload's first step. tephra.fx.packs.reload has the
// rules.
#include "runtime.h"

#include "base/platform.h"
#include "world/effects/orphans.h"

#include <string.h>

// Seconds. A change is left for a moment in case more follows, unless the patrol that found it was
// so late that waiting for another would keep a save waiting for over a quarter of a second.
static const double patrol_interval = 0.08;
static const double settling_time = 0.03;
static const double late_patrol = 0.12;
static const double longest_settling = 0.12;
static const double orphans_wait = 10;

static void report_failure(tp_runtime *runtime, tephra_result result)
{
    if (result != TEPHRA_OK)
        tp_report(runtime->context, TEPHRA_LOG_ERROR, "%s", runtime->context->last_error);
}

static int take_up_saves(lua_State *lua)
{
    const bool *asked = lua_touserdata(lua, 1);
    tp_push_entry(lua, "reload");
    lua_pushboolean(lua, *asked);
    lua_call(lua, 1, 1);
    if (*asked)
        tp_change_return_faults(lua, TEPHRA_ERROR_INVALID);
    return 0;
}

static bool has_news(const tp_runtime *runtime)
{
    return runtime->reloading.again || runtime->reloading.known != runtime->lookout.revisions;
}

static tephra_result reload(tp_runtime *runtime, bool asked)
{
    tp_reloading *self = &runtime->reloading;
    self->known = runtime->lookout.revisions;
    self->again = self->settling = false;
    tephra_result result = tp_change(runtime, "reload", take_up_saves, &asked);
    self->starved = result == TEPHRA_ERROR_MEMORY;
    return result;
}

static void watch(tp_runtime *runtime)
{
    tp_reloading *self = &runtime->reloading;
    double now = tp_platform_seconds(), gap = now - self->patrolled;
    if (gap < (self->settling ? settling_time : patrol_interval))
        return;
    uint32_t before = runtime->lookout.revisions;
    tp_lookout_patrol(&runtime->lookout, now, false);
    self->patrolled = now;
    if (!has_news(runtime))
        return;
    if (!self->settling)
        self->noticed = now;
    self->settling = runtime->lookout.revisions != before && gap < late_patrol &&
                     now - self->noticed < longest_settling;
    if (!self->settling)
        report_failure(runtime, reload(runtime, false));
}

static int remove_disabled(lua_State *lua)
{
    tp_push_entry(lua, "enforce");
    lua_pushstring(lua, tp_runtime_of(lua)->reloading.fault);
    lua_call(lua, 1, 0);
    return 0;
}

// A pack that is disabled during its trial fails that instead.
static void enforce(tp_runtime *runtime)
{
    if (!runtime->reloading.disabled || runtime->held.proven)
        return;
    runtime->reloading.disabled = false;
    report_failure(runtime, tp_change(runtime, "disable", remove_disabled, NULL));
    runtime->reloading.fault[0] = '\0';
}

static void release_orphans(tp_runtime *runtime)
{
    double *until = &runtime->reloading.holding_until;
    if (*until == 0 || runtime->held.proven || tp_platform_seconds() < *until)
        return;
    *until = 0;
    tp_world_release_orphans(runtime->world);
}

void tp_reload_before_step(void *state, double dt)
{
    (void)dt;
    tp_runtime *runtime = state;
    runtime->steps++;
    if (runtime->loading)
        return;
    enforce(runtime);
    release_orphans(runtime);
    if (tp_world_watches(runtime->world))
        watch(runtime);
}

void tp_reload_after_step(void *state)
{
    if (!((tp_runtime *)state)->loading)
        enforce(state);
}

typedef struct outcome
{
    const tp_catalog *loser;
    const char *failed; // an effect's name, or null
} outcome;

static int close_trial(lua_State *lua)
{
    const outcome *self = lua_touserdata(lua, 1);
    tp_push_entry(lua, self->failed ? "retreat" : "confirm");
    tp_push_state(lua, self->loser);
    lua_pushstring(lua, self->failed);
    lua_pushstring(lua, tp_runtime_of(lua)->reloading.fault);
    lua_call(lua, 3, 0);
    return 0;
}

void tp_reload_verdict(void *state, const char *failed)
{
    tp_runtime *runtime = state;
    tp_catalog *loser = tp_catalog_end_trial(runtime, !failed);
    if (loser)
        report_failure(runtime,
                       tp_change(runtime, "reload", close_trial, &(outcome){loser, failed}));
    tp_catalog_release(runtime, loser);
}

tephra_result tephra_world_reload(tephra_world *world)
{
    tephra_result result = tp_change_check_ready(world, "tephra_world_reload");
    tp_runtime *runtime = tp_runtime_find(world);
    if (result != TEPHRA_OK || !runtime)
        return result;
    enforce(runtime);
    runtime->reloading.patrolled = tp_platform_seconds();
    tp_lookout_patrol(&runtime->lookout, runtime->reloading.patrolled, true);
    return has_news(runtime) || runtime->reloading.starved ? reload(runtime, true) : TEPHRA_OK;
}

tephra_result tephra_world_watch(tephra_world *world)
{
    tephra_result result = tp_change_check_ready(world, "tephra_world_watch");
    tp_runtime *runtime = tp_runtime_find(world);
    if (result == TEPHRA_OK && runtime && tp_world_watches(world))
        watch(runtime);
    return result;
}

// native.look_again(): has the next patrol call tephra.fx.packs.reload, though no file has changed.
static int look_again(lua_State *lua)
{
    tp_runtime_of(lua)->reloading.again = true;
    return 0;
}

// native.hold_orphans(): says that the rest of a file may yet bring back the effects that have
// gone.
static int hold_orphans(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    tp_world_hold_orphans(runtime->world);
    runtime->reloading.holding_until = tp_platform_seconds() + orphans_wait;
    return 0;
}

// native.caught_up(): says that no pack is behind any of its files' revisions.
static int caught_up(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    runtime->reloading.known = runtime->lookout.revisions;
    return 0;
}

// native.enforce_soon(): says that a pack has been disabled.
static int enforce_soon(lua_State *lua)
{
    tp_runtime_of(lua)->reloading.disabled = true;
    return 0;
}

// native.count_reload()
static int count_reload(lua_State *lua)
{
    tp_world_extension(tp_runtime_of(lua)->world)->reloads++;
    return 0;
}

const luaL_Reg tp_reload_natives[] = {
    {"look_again", look_again},     {"hold_orphans", hold_orphans}, {"caught_up", caught_up},
    {"enforce_soon", enforce_soon}, {"count_reload", count_reload}, {NULL, NULL},
};
