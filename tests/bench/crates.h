// The hundred crates, as every engine is given them: cubes of 1 m on a grid, resting on a plane and
// each cut into the same cells. This header is also C++.
#ifndef TEPHRA_BENCH_CRATES_H
#define TEPHRA_BENCH_CRATES_H

#include <stdbool.h>
#include <stdint.h>

enum
{
    CRATE_PIECES = 24,
    CRATE_MOST_CORNERS = 64,
    CRATE_MOST_TRIANGLES = 256,
};

#define CRATE_DENSITY 1000.0F
#define CRATE_FRICTION 0.6F
#define CRATE_RESTITUTION 0.2F
#define CRATE_GRAVITY 9.81F
#define CRATE_STEP (1.0 / 60)

typedef struct crate_piece
{
    float corners[CRATE_MOST_CORNERS][3]; ///< About its centre of mass.
    uint8_t triangles[CRATE_MOST_TRIANGLES][3];
    uint32_t corner_count, triangle_count;
    float centre[3];   ///< In the crate.
    float velocity[3]; ///< That the break gives it.
    float mass;
} crate_piece;

typedef struct crate_scene
{
    const crate_piece *pieces;
    uint32_t crates, columns, threads;
    float spacing;
    bool collide; ///< Fragments with each other.
} crate_scene;

typedef struct crate_pose
{
    double position[3]; ///< Of the centre of mass.
    float rotation[4];
} crate_pose;

/// Only `shatter` and `step` are timed.
typedef struct crate_engine
{
    const char *name;
    void *(*create)(const crate_scene *scene);
    void (*shatter)(void *state); ///< Null if `create` has already made the fragments.
    void (*step)(void *state);
    uint32_t (*awake)(void *state);
    crate_pose (*pose)(void *state, uint32_t crate, uint32_t piece);
    void (*destroy)(void *state);
} crate_engine;

/// Where a piece's centre starts, along one axis.
static inline float crate_start(const crate_scene *scene, uint32_t crate, const float *centre,
                                int axis)
{
    uint32_t cell = axis == 0 ? crate % scene->columns : crate / scene->columns;
    return centre[axis] + (axis == 1 ? 0.5F : (float)cell * scene->spacing);
}

#endif
