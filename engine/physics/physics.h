// Fragments as convex rigid bodies, at a fixed step. Nothing here allocates once it is warm.
#ifndef TEPHRA_PHYSICS_PHYSICS_H
#define TEPHRA_PHYSICS_PHYSICS_H

#include "base/jobs.h"
#include "geometry/colliders.h"
#include "geometry/solids.h"

typedef struct tp_physics tp_physics;
/// A mesh's parts, made ready to be bodies.
typedef struct tp_kit tp_kit;
/// The bodies of one object. Each is known by its part's index: its piece.
typedef struct tp_group tp_group;

typedef struct tp_physics_desc
{
    tp_context *context;
    const tp_jobs *jobs;
    tp_colliders *colliders;
    tephra_vec3 gravity;
    float max_impulse_speed; // a body at this speed or more takes no impulse
    bool avx2;
} tp_physics_desc;

/// Each of the three that make something returns null for want of memory.
tp_physics *tp_physics_create(const tp_physics_desc *desc);
/// After its groups and kits.
void tp_physics_destroy(tp_physics *physics);

/// `solids` must outlive it, and it must outlive its groups.
tp_kit *tp_kit_create(tp_physics *physics, const tp_solids *solids);
void tp_kit_destroy(tp_physics *physics, tp_kit *kit);

typedef struct tp_group_desc
{
    const tp_kit *kit;
    float scale, density, friction, restitution;
    bool collide; // with other bodies
    void *owner;  // the `owner` of the colliders that its pieces break away from
} tp_group_desc;

/// It has no bodies yet, and room for all.
tp_group *tp_group_create(tp_physics *physics, const tp_group_desc *desc);
/// What rested on its bodies wakes.
void tp_group_destroy(tp_physics *physics, tp_group *group);

/// Makes a body of `piece`, where an object with this pose has it. Cannot fail.
void tp_group_loosen(tp_physics *physics, tp_group *group, uint32_t piece, const tp_pose *object,
                     float mass_scale, tephra_vec3 velocity);
void tp_group_remove(tp_physics *physics, tp_group *group, uint32_t piece);

typedef struct tp_body_state
{
    tephra_position position; // of the centre of mass
    tephra_quat rotation;     // of the part
    tephra_vec3 velocity, spin;
    float mass;
    bool asleep;
} tp_body_state;

/// As of the latest fixed step, with any impulses since.
tp_body_state tp_group_body(const tp_physics *physics, const tp_group *group, uint32_t piece);
/// Where to draw the centre of mass: between the last two fixed steps.
tp_pose tp_group_seen(const tp_physics *physics, const tp_group *group, uint32_t piece);
/// Round its bodies, wherever they may be seen. It takes no time for a group that sleeps.
tephra_bounds tp_group_bounds(const tp_physics *physics, const tp_group *group);
/// The bodies that are not asleep.
uint32_t tp_group_awake(const tp_group *group);
/// It changes whenever tp_group_seen() may have.
uint64_t tp_group_revision(const tp_physics *physics, const tp_group *group);

/// In N s, or in m/s if `as_velocity`. It wakes the body.
void tp_group_impulse(tp_physics *physics, tp_group *group, uint32_t piece, tephra_vec3 impulse,
                      bool as_velocity);

/// Adds to its spin, in rad/s, and wakes it.
void tp_group_spin(tp_physics *physics, tp_group *group, uint32_t piece, tephra_vec3 spin);

/// For a piece that has just been knocked out of an object that still stands. Its neighbours fit it
/// exactly and would wedge it, so if it is moving at 0.5 m/s it passes through them until it is
/// clear.
void tp_group_slip_out(tp_group *group, uint32_t piece);

typedef struct tp_blast
{
    tephra_position origin;
    float radius, strength;
    bool linear, as_velocity;
} tp_blast;

/// On the bodies of `group`, or on all if that is null.
void tp_physics_blast(tp_physics *physics, tp_group *group, const tp_blast *blast);

typedef struct tp_body_hit
{
    void *owner;
    uint32_t piece;
    tephra_vec3 normal;
    double fraction;
} tp_body_hit;

bool tp_physics_cast(tp_physics *physics, tephra_position from, tephra_position to,
                     tp_body_hit *hit);

/// Takes the fixed steps that are due, up to a limit, between tp_colliders_begin_step() and its
/// end. A failure is for want of memory, and the bodies then stand still for this frame.
tephra_result tp_physics_step(tp_physics *physics, double dt);

/// Takes the `owner` of a group whose last body fell asleep in that step, or returns null.
void *tp_physics_poll_settled(tp_physics *physics);

typedef struct tp_physics_counts
{
    uint32_t bodies, asleep;
} tp_physics_counts;

tp_physics_counts tp_physics_count(const tp_physics *physics);
uint64_t tp_physics_hash(const tp_physics *physics, uint64_t hash);
void tp_physics_shift_origin(tp_physics *physics, tephra_position origin);

#endif
