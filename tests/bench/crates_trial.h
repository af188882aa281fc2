// Runs the crates in one engine, and judges the result by the pieces' own meshes.
#ifndef TEPHRA_BENCH_CRATES_TRIAL_H
#define TEPHRA_BENCH_CRATES_TRIAL_H

#include "crates.h"
#include "scene.h"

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

/// A kind "crate": a 1 m box in that many pieces, and otherwise the default.
tephra_destructible_desc crate_kind(tephra_world *world, uint32_t pieces);
void crate_define(tephra_world *world, const tephra_destructible_desc *kind);

/// Packs: the same kind in Lua, an untrusted mod's rules, and its on_break.
extern const char *const crate_packs[3];

/// Times are in ms. The break counts as part of the first step.
typedef struct crate_times
{
    double worst, mean; ///< Of the first 2 s.
} crate_times;

/// Breaks every crate, and runs for 2 s.
crate_times crate_time(const crate_engine *engine, void *state, double (*clock)(void));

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
