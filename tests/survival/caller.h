// A host that calls the C API at random. caller.c makes up its arguments, and moves.c its calls.
#ifndef TEPHRA_TESTS_CALLER_H
#define TEPHRA_TESTS_CALLER_H

#include "fair.h"

typedef enum thing
{
    EFFECT,
    OBJECT,
    COLLIDER,
    SOURCE,
    MESH,
    TEXTURE,
    THINGS,
} thing;

enum
{
    KEPT = 6, ///< Handles of each kind of thing.
};

typedef struct handle
{
    union
    {
        struct
        {
            uint32_t index, generation;
        };
        tephra_effect effect;
        tephra_destructible object;
        tephra_collider collider;
        tephra_source source;
        tephra_mesh mesh;
        tephra_texture texture;
    };
    bool is_freed;
} handle;

typedef struct caller
{
    shelf shelf;
    tephra_world *world;
    rationed memory;
    struct caller *other; ///< With a world of its own, whose handles and bytes this one also tries.
    uint64_t *dice;
    uint32_t calm; ///< One number in this many is an odd one.
    handle handles[THINGS][KEPT];
    double particle_budget;
    uint32_t depth;       ///< Of hooks that are running.
    uint32_t definitions; ///< Made in C, and not yet released.
    bool gave_stale;      ///< The call in hand was given a handle that cannot be valid.
} caller;

/// From 0 to `count` - 1.
uint32_t roll(caller *self, uint32_t count);
/// Mostly from `min` to `max`, and now and then NaN, infinite, negative, tiny or huge.
double any_number(caller *self, double min, double max);
float any_float(caller *self, double min, double max);
tephra_position any_position(caller *self);
tephra_vec3 any_vector(caller *self);
tephra_quat any_rotation(caller *self);

/// Mostly one of the names, and now and then null, empty, unknown or of another kind of thing.
#define ANY_NAME(self, ...)                                                                        \
    any_name(self, (const char *[]){__VA_ARGS__}, LENGTH(((const char *[]){__VA_ARGS__})))
const char *any_name(caller *self, const char *const *names, uint32_t count);

/// Mostly one that it was given, freed or not, and now and then a foreign or a made-up one.
handle any_handle(caller *self, thing kind);
/// Returns TEPHRA_OK unless the handle is null.
tephra_result keep(caller *self, thing kind, handle made);
/// Notes the handle as freed if `result` is TEPHRA_OK, and returns that.
tephra_result freed(caller *self, thing kind, handle given, tephra_result result);

typedef struct move
{
    const char *name;
    uint32_t weight;
    tephra_result (*make)(caller *self);
    uint32_t taken, refused;
} move;

/// Ends with one that has no name.
extern move moves[];

/// Makes one move, and checks how it is refused. Returns its result.
tephra_result make_a_move(caller *self);

#endif
