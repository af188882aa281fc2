// The rules of destruction and spawning: how much, whether and for how long.
#ifndef TEPHRA_POLICY_H
#define TEPHRA_POLICY_H

#include <tephra/destructible.h>
#include <tephra/world.h>

typedef struct tephra_status
{
    double fps;
    double wave_size;
    double large_wave;  ///< The world's.
    uint32_t fragments; ///< Loose ones.
    tephra_detail detail;
    tephra_role role;
    bool fps_reported; ///< Otherwise `fps` comes from the steps' lengths.
} tephra_status;

/// A null number stays as it is. Until `fps` is reported, it is smoothed from the steps.
TEPHRA_API tephra_result tephra_world_set_status(tephra_world *world, const double *fps,
                                                 const double *wave_size);

/// Valid until the next call on this world.
TEPHRA_API const tephra_status *tephra_world_status(tephra_world *world);

typedef struct tephra_hit
{
    tephra_position point;
    tephra_vec3 normal;
    float amount;
} tephra_hit;

/// What a hook is asked about. Members that do not apply are null or 0.
typedef struct tephra_question
{
    const tephra_status *status;
    const tephra_destructible_info *object; ///< With a null handle for debris and for a preload.
    const tephra_fragment *fragment;
    const tephra_hit *hit;
    double distance;        ///< From the hit to the fragment.
    double damage;          ///< That the fragment took, for TEPHRA_HOOK_DETACH_IMPULSE.
    double health_fraction; ///< For TEPHRA_HOOK_SHOULD_PRELOAD.
    double radius, damage_to_impulse, max_impulse; ///< The object's `partial` settings.
} tephra_question;

/// Each gives a number. For a yes or no, that is 1 or 0.
typedef enum tephra_hook
{
    TEPHRA_HOOK_DEBRIS_LIFESPAN,   ///< Seconds; 0 makes none.
    TEPHRA_HOOK_FRAGMENT_BUDGET,   ///< New fragments in this frame.
    TEPHRA_HOOK_FRAGMENT_LIFESPAN, ///< Seconds.
    TEPHRA_HOOK_FRAGMENT_DAMAGE,
    TEPHRA_HOOK_CAN_DETACH,
    TEPHRA_HOOK_DETACH_IMPULSE, ///< N s.
    TEPHRA_HOOK_SHOULD_PRELOAD,
    TEPHRA_HOOK_SPAWN_SCALE, ///< Multiplies rates and counts in this step, by at most 16.
} tephra_hook;

/// Returns `so_far` to leave the matter as it is, as it must for a hook that it does not know. It
/// must not change the world. NaN or a negative number is reported, and `so_far` stands.
typedef double tephra_policy(void *user, tephra_hook hook, double so_far,
                             const tephra_question *question);

/// The host's policy has the last word, after the built-in rules and the packs'. Null removes it.
TEPHRA_API void tephra_world_set_policy(tephra_world *world, tephra_policy *policy, void *user);

#endif
