// Runs the crates in one engine, and judges the result by the pieces' own meshes.
#ifndef TEPHRA_BENCH_CRATES_TRIAL_H
#define TEPHRA_BENCH_CRATES_TRIAL_H

#include "bench.h"
#include "crates.h"

/// Through the public API, with the budget off. Its state is a crate_world.
extern const crate_engine crate_tephra;

typedef struct crate_world
{
    tephra_world *world;
    tephra_destructible *objects;
    uint32_t count;
} crate_world;

/// Adds the ground, and the scene's objects of the kind "crate". It takes over the world.
crate_world *crate_place(tephra_world *world, const crate_scene *scene);

/// The cells of a 1 m box, as Tephra cuts it by default.
const crate_piece *crate_pieces(void);
crate_scene crate_hundred(bool collide);

/// "jolt" or "bullet". Null if `./dev bench` has not built it.
const crate_engine *crate_load_peer(const char *name);

/// Times are in ms. The break counts as part of the first step.
typedef struct crate_times
{
    double worst, mean; ///< Of the first 2 s.
} crate_times;

/// Breaks every crate, and runs for 2 s.
crate_times crate_time(const crate_engine *engine, void *state, double (*clock)(void));
/// The same from start to finish, in processor time.
crate_times crate_trial(const crate_engine *engine, const crate_scene *scene);

typedef struct crate_rest
{
    double asleep_at;    ///< Seconds until all were, or infinity.
    double asleep_share; ///< At the end.
    double idle_step;    ///< In ms, after that.
    double deepest;      ///< In the ground, in m.
    double overlap;      ///< That 99% of the touching pairs are within.
    double travel;       ///< The mean, horizontally.
    uint32_t touching;
} crate_rest;

/// Goes on from crate_time() until 10 s have passed.
crate_rest crate_finish(const crate_engine *engine, void *state, const crate_scene *scene);

#endif
