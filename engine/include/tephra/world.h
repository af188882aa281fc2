// A world owns definitions, playing effects and the clock. Stepping one needs no GPU.
#ifndef TEPHRA_WORLD_H
#define TEPHRA_WORLD_H

#include <tephra/base.h>

enum
{
    TEPHRA_MAX_THREADS = 64,
    TEPHRA_DEFAULT_SCRIPT_BUDGET = 10000000,  ///< The default `script_budget`.
    TEPHRA_DEFAULT_SCRIPT_MEMORY = 134217728, ///< The default `script_memory`: 128 MiB.
};

typedef enum tephra_role
{
    TEPHRA_ROLE_STANDALONE,
    TEPHRA_ROLE_SERVER,    ///< It also makes messages for clients.
    TEPHRA_ROLE_DEDICATED, ///< A server that simulates no loose fragments and no particles.
    TEPHRA_ROLE_CLIENT,    ///< Only a server's messages damage its objects.
} tephra_role;

typedef enum tephra_detail
{
    TEPHRA_DETAIL_HIGH,
    TEPHRA_DETAIL_LOW, ///< No cosmetic debris, and half as many particles.
} tephra_detail;

/// What to do about debris whose meshes have not loaded.
typedef enum tephra_debris_loading
{
    TEPHRA_DEBRIS_SKIP, ///< Make none this time, and start loading.
    TEPHRA_DEBRIS_WAIT, ///< Load them now.
} tephra_debris_loading;

typedef struct tephra_world_desc
{
    uint32_t size;
    /// Threads that share a step, the calling one included: 1 (the default) to TEPHRA_MAX_THREADS.
    /// With `jobs` the world starts none for steps, and this only says how finely to split work.
    uint32_t threads;
    uint64_t seed;
    /// Use AVX2 where the processor has it (the default). TEPHRA_CPU=portable in the environment
    /// also turns it off.
    bool simd;
    /// Steps look at the mounted packs' files, and reload what has been saved. True by default.
    bool watch;
    /// Nothing but the host's calls may change the world, so it watches no files and waits for
    /// loads.
    bool deterministic;
    /// The pack that a bare name means. Null: the first pack that the host names.
    const char *default_pack;
    /// Zero: the C library's. Unless the world is deterministic, meshes are loaded with the C
    /// library's on a thread of their own: see docs/meshes.md.
    tephra_allocator allocator;
    tephra_logger logger;      ///< Zero: silent.
    tephra_jobs jobs;          ///< Zero: the world's own threads.
    const tephra_files *files; ///< Null: the file system.
    /// Operations, each about a short line of Lua, that an untrusted pack may run while it loads,
    /// or in one step beyond an allowance for each callback. A pack that goes past it is disabled.
    uint64_t script_budget;
    uint64_t script_memory; ///< Bytes of Lua objects that each untrusted pack may hold.
    tephra_role role;
    tephra_detail detail;
    tephra_vec3 gravity;     ///< On fragments: 0, -9.81, 0.
    float max_impulse_speed; ///< 26. A fragment at this speed or more takes no impulse.
    /// 240 new fragments in a frame, which is a step and the calls before it. Infinity: no limit.
    double fragment_budget;
    double large_wave;      ///< 100: the wave size from which there is no cosmetic debris.
    uint32_t max_fragments; ///< 32,768 loose at once. Past it, the oldest sleepers go first.
    tephra_debris_loading debris_loading;
    double particle_budget; ///< Infinity. See tephra_world_set_particle_budget().
    /// 250. An effect sleeps while it is wholly behind the camera and this far away, or 20 times as
    /// far in any direction. Infinity: none does.
    double sleep_distance;
} tephra_world_desc;

TEPHRA_API void tephra_world_desc_init(tephra_world_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_world_desc)

/// Returns null on failure, and tells the descriptor's logger why. A null `desc` is the default.
TEPHRA_API tephra_world *tephra_world_create(const tephra_world_desc *desc);

/// Destroy the world's renderers first. Null is ignored.
TEPHRA_API void tephra_world_destroy(tephra_world *world);

/// Advances by `dt` seconds. 0 changes nothing; a negative, infinite or NaN `dt` is refused.
/// A step over 0.25 s is cut into a bounded number of slices and ends in the steady state.
TEPHRA_API tephra_result tephra_world_step(tephra_world *world, double dt);

/// Blocks until all that has been asked for has loaded or failed, and takes it up. Returns the
/// first failure since the last such call, which was also reported.
TEPHRA_API tephra_result tephra_world_wait_for_assets(tephra_world *world);

/// The most particles that may be alive when a call returns. Those of the lowest priority give way,
/// their newborn first. Infinity: no limit.
TEPHRA_API tephra_result tephra_world_set_particle_budget(tephra_world *world, double particles);

/// Why the latest failing call failed. Valid until the next call on this world.
TEPHRA_API const char *tephra_world_last_error(const tephra_world *world);

/// Takes the oldest unread error or warning of that level, or returns null. Valid until the next
/// call on this world. The world keeps the first 64 unread of each level, then a count of the rest.
TEPHRA_API const char *tephra_world_poll_log(tephra_world *world, tephra_log_level level);

typedef struct tephra_camera
{
    tephra_position position, target;
} tephra_camera;

/// Levels of detail and sleep go by this camera. Until one is set, every effect is awake and at
/// full detail. Those that it wakes catch up in this call.
TEPHRA_API tephra_result tephra_world_set_camera(tephra_world *world, const tephra_camera *camera);

/// Null until a camera is set.
TEPHRA_API const tephra_camera *tephra_world_camera(const tephra_world *world);

/// Makes `origin` the new (0, 0, 0): it is subtracted from every effect, particle, point
/// parameter, object, fragment, collider and unread event, and from the camera.
TEPHRA_API tephra_result tephra_world_shift_origin(tephra_world *world, tephra_position origin);

/// The box round every live particle, sizes included, every fragment, and every object whose mesh
/// has loaded. Returns false if there is none.
TEPHRA_API bool tephra_world_bounds(const tephra_world *world, tephra_bounds *bounds);

/// A digest of every particle, fragment and damaged object. With one build on one CPU path, the
/// same seed and calls give the same hash whatever the thread count.
TEPHRA_API uint64_t tephra_world_hash(const tephra_world *world);

/// Gives the memory that finished effects left for reuse back to the allocator.
TEPHRA_API void tephra_world_trim(tephra_world *world);

typedef struct tephra_stats
{
    double time; ///< The sum of all steps.
    uint64_t effects;
    uint64_t particles;
    uint64_t spawned;        ///< Births so far, with those that lived and died inside a long step.
    uint64_t dropped;        ///< Births refused so far because an emitter was at its `max`.
    uint64_t events_dropped; ///< Events and triggers lost so far because too many were waiting.
    uint64_t bytes;          ///< Held from the allocator now, scripts included.
    uint64_t allocations;    ///< Calls to the allocator so far.
    uint64_t script_bytes;
    uint32_t threads;
    const char *cpu_path; ///< "avx2" or "portable".
    uint64_t reloads;     ///< Times that saved files have been taken up.
    uint64_t objects;     ///< Destructibles, with debris.
    uint64_t fragments;   ///< Loose ones.
    uint64_t fragments_asleep;
    uint64_t queued_breaks; ///< With debris, and hits whose fragments wait to leave.
    uint64_t meshes_loaded, meshes_loading;
    uint64_t over_budget; ///< Particles removed so far, most at birth, to keep to the budget.
    uint64_t effects_asleep;
    double spawn_scale; ///< The policy's latest answer.
} tephra_stats;

/// Valid until the next call of this function.
TEPHRA_API const tephra_stats *tephra_world_stats(tephra_world *world);

#endif
