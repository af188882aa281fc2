// Objects that break into fragments: defining, placing, damaging and finding them.
#ifndef TEPHRA_DESTRUCTIBLE_H
#define TEPHRA_DESTRUCTIBLE_H

#include <tephra/collider.h>
#include <tephra/effect.h>

typedef struct tephra_fragment_rules
{
    float health;                  ///< 20.
    float mass_scale;              ///< 1.
    bool ignore_damage;            ///< It never moves, and is an anchor for `support`.
    bool only_on_full_destruction; ///< True: no hit detaches it.
} tephra_fragment_rules;

typedef enum tephra_fragment_rule
{
    TEPHRA_RULE_HEALTH = 1,
    TEPHRA_RULE_MASS_SCALE = 2,
    TEPHRA_RULE_IGNORE_DAMAGE = 4,
    TEPHRA_RULE_ONLY_ON_FULL_DESTRUCTION = 8,
} tephra_fragment_rule;

typedef struct tephra_fragment_override
{
    const char *pattern; ///< A fragment's name, in which * stands for any text and ? for a letter.
    uint32_t given;      ///< Which of `rules` count: a sum of tephra_fragment_rule.
    tephra_fragment_rules rules;
} tephra_fragment_override;

typedef enum tephra_ending
{
    TEPHRA_ENDING_SHRINK,
    TEPHRA_ENDING_FADE,
} tephra_ending;

enum
{
    TEPHRA_MAX_FRAGMENT_EFFECTS = 4,       ///< In one kind.
    TEPHRA_MAX_FRAGMENT_EFFECT_COUNT = 64, ///< The largest `count`.
};

/// An effect that fragments carry from when they come loose, as if by tephra_effect_attach().
typedef struct tephra_fragment_effect
{
    const char *effect;
    const char *fragments; ///< A pattern, as for an override. Null: any.
    uint32_t count;        ///< Of one object's fragments, the largest first.
    double duration;       ///< Infinity: for as long as the fragment lasts.
    bool upright;
} tephra_fragment_effect;

/// A kind of object.
typedef struct tephra_destructible_desc
{
    uint32_t size;
    const char *name; ///< "pack:name", or a bare name.
    const char *source;
    /// Either may be null: fragments alone are drawn joined, and a mesh alone is cut in 24. A part
    /// of `fragments` that is the intact object is left out, and serves as `mesh` if that is null
    /// or the same mesh.
    tephra_mesh mesh, fragments;
    float health;             ///< 100.
    float density;            ///< 1000.
    float friction;           ///< 0.6.
    float restitution;        ///< 0.2.
    float impulse_strength;   ///< 5.
    float impulse_radius;     ///< 1.5.
    bool impulse_as_velocity; ///< True. Otherwise the strength is in N s.
    float tumble;             ///< 0. The most spin, in rad/s, that an impulse gives at random.
    bool collide_fragments;   ///< True: with other loose fragments, as well as with colliders.
    double lifespan;          ///< 10. Infinity: for ever.
    tephra_ending ending;     ///< What fragments do at the end of it.
    float cull_distance;      ///< 80.
    bool partial;             ///< Hits can detach fragments. The next four then apply.
    /// Fragments fall when they lose their last way to an anchor: one with `ignore_damage`, or, if
    /// there are none, one that reaches the lowest 1% of the mesh.
    bool support;
    float partial_radius;    ///< 0.5.
    float damage_to_impulse; ///< 2.
    float max_impulse;       ///< 100.
    tephra_fragment_rules fragment;
    const tephra_fragment_override *overrides; ///< A later one wins.
    uint32_t override_count;
    void *user;
    /// For each of an object's events, at the end of the call that caused it, unless the object has
    /// been freed by then. It may make any call on the world but step and destroy. The events which
    /// that causes wait their turn, and past 4,096 of them, for the next call or step. It cannot do
    /// damage on behalf of debris, and a client's is not told of TEPHRA_EVENT_DAMAGED.
    void (*on_event)(void *user, const tephra_event *event);
    /// Once nothing uses the definition. Not called if defining fails. It must not call the world.
    void (*on_release)(void *user);
    const tephra_fragment_effect *effects;
    uint32_t effect_count;
} tephra_destructible_desc;

TEPHRA_API void tephra_destructible_desc_init(tephra_destructible_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_destructible_desc)

/// Replaces a definition of the same name, and placed objects follow, as in a hot reload.
TEPHRA_API tephra_result tephra_world_define_destructible(tephra_world *world,
                                                          const tephra_destructible_desc *desc);

/// The full names of the kinds, in the order in which they were made. Null past the last.
TEPHRA_API const char *tephra_world_destructible_name_at(const tephra_world *world, uint32_t index);

/// The full name of the kind that `name` means, or null, with an error that offers the nearest.
TEPHRA_API const char *tephra_world_find_destructible(tephra_world *world, const char *name);

/// The box round the intact object, about its origin. The first call for a kind waits for its mesh.
TEPHRA_API tephra_result tephra_world_destructible_bounds(tephra_world *world, const char *name,
                                                          tephra_bounds *bounds);

/// Loads a kind's meshes in the background, and keeps them until each such call has been undone.
/// A hold follows the name through reloads.
TEPHRA_API tephra_result tephra_world_hold_destructible(tephra_world *world, const char *name);
/// Works even if the kind has gone since.
TEPHRA_API tephra_result tephra_world_release_destructible(tephra_world *world, const char *name);

/// False while a kind's meshes are yet to load. True once they have, or have failed, and if there
/// is no such kind.
TEPHRA_API bool tephra_world_destructible_ready(tephra_world *world, const char *name);

/// Loads a kind's meshes now, and reports as warnings what is allowed but unlikely to be meant.
TEPHRA_API tephra_result tephra_world_check_destructible(tephra_world *world, const char *name);

/// The id that a text stands for: its 64-bit FNV-1a hash, in every release.
TEPHRA_API uint64_t tephra_id(const char *text);

typedef struct tephra_place_desc
{
    uint32_t size;
    float scale; ///< 1.
    tephra_position position;
    tephra_quat rotation;
    tephra_vec3 velocity; ///< Passed on to the fragments. It does not move the object.
    /// Use `id`, by which messages and snapshots know the object. Without one it is local.
    bool identified;
    uint64_t id;
    const char *id_text; ///< Unless null, the object is identified by tephra_id() of this.
    uint64_t user;       ///< Comes back in events.
} tephra_place_desc;

TEPHRA_API void tephra_place_desc_init(tephra_place_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_place_desc)

/// Its meshes start to load, at high priority. It takes on any damage that the world remembers for
/// its id. A null `desc` is the default. Returns the null handle on failure.
TEPHRA_API tephra_destructible tephra_world_place(tephra_world *world, const char *name,
                                                  const tephra_place_desc *desc);

/// Breaks a local object that exists only for the look of it. Where the role, the detail, the
/// policy or a missing mesh says to make none, it succeeds and writes the null handle. `made` may
/// be null.
TEPHRA_API tephra_result tephra_world_debris(tephra_world *world, const char *name,
                                             const tephra_place_desc *desc,
                                             tephra_destructible *made);

/// Starts loading a kind's meshes, and keeps them. With a `health_fraction`, only if the policy's
/// `should_preload` says so. `started` may be null.
TEPHRA_API tephra_result tephra_world_preload(tephra_world *world, const char *name,
                                              const float *health_fraction, bool *started);

/// A break that fits the budget happens in this call, which first waits for the object's meshes if
/// it needs them. A null `point` is the object's position, and a null `normal` is up. It does
/// nothing on a client.
TEPHRA_API tephra_result tephra_destructible_damage(tephra_world *world, tephra_destructible object,
                                                    float amount, const tephra_position *point,
                                                    const tephra_vec3 *normal);

typedef enum tephra_destructible_state
{
    TEPHRA_STATE_INTACT, ///< It has health, though fragments may have detached.
    TEPHRA_STATE_QUEUED, ///< It has none, and waits for the budget.
    TEPHRA_STATE_BROKEN,
    TEPHRA_STATE_GONE,
} tephra_destructible_state;

typedef struct tephra_destructible_info
{
    tephra_destructible handle;
    const char *name; ///< Of its kind.
    tephra_destructible_state state;
    float health, max_health;
    double lifespan; ///< Its kind's.
    tephra_position position;
    tephra_quat rotation;
    float scale;
    bool identified, cosmetic;
    uint64_t id;
    const char *id_text;
    uint64_t user;
} tephra_destructible_info;

/// Null for a stale handle. A placed object that is gone keeps its handle until it is removed, and
/// debris does not. Valid until the next call on this world.
TEPHRA_API const tephra_destructible_info *tephra_destructible_read(tephra_world *world,
                                                                    tephra_destructible object);

typedef struct tephra_fragment
{
    const char *name;
    uint32_t index;
    /// False once its life is over, and if it had left before the object was placed or restored.
    bool exists;
    bool attached, asleep;
    bool ignore_damage, only_on_full_destruction;
    float health, mass;
    tephra_position position; ///< Of its centre of mass.
    tephra_quat rotation;     ///< Of the part as its mesh has it.
    tephra_vec3 velocity, angular_velocity;
} tephra_fragment;

/// 0 until the object breaks, unless it is partial, and 0 when it is gone. It waits for the meshes.
TEPHRA_API uint32_t tephra_destructible_fragment_count(tephra_world *world,
                                                       tephra_destructible object);

/// Null past the last. Valid until the next call on this world.
TEPHRA_API const tephra_fragment *
tephra_destructible_fragment(tephra_world *world, tephra_destructible object, uint32_t index);

/// Gives a loose fragment an impulse in N s, through its centre of mass.
TEPHRA_API tephra_result tephra_destructible_impulse(tephra_world *world,
                                                     tephra_destructible object, uint32_t fragment,
                                                     tephra_vec3 impulse);

typedef struct tephra_attach_desc
{
    uint32_t size;
    tephra_vec3 offset; ///< From the fragment's centre of mass, in the mesh's axes and units.
    double duration;    ///< Infinity. After this many seconds the effect is stopped.
    bool upright;       ///< The effect keeps its own rotation.
} tephra_attach_desc;

TEPHRA_API void tephra_attach_desc_init(tephra_attach_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_attach_desc)

/// Teleports the effect to a fragment, loose or not, and in each step moves it to where that is
/// drawn. It is stopped when the fragment goes. A null `desc` is the default.
TEPHRA_API tephra_result tephra_effect_attach(tephra_world *world, tephra_effect effect,
                                              tephra_destructible object, uint32_t fragment,
                                              const tephra_attach_desc *desc);

/// It plays on where it is.
TEPHRA_API tephra_result tephra_effect_detach(tephra_world *world, tephra_effect effect);

/// Moves what is attached. A null `position`, `rotation` or `velocity` stays as it is.
TEPHRA_API tephra_result tephra_destructible_move(tephra_world *world, tephra_destructible object,
                                                  const tephra_position *position,
                                                  const tephra_quat *rotation,
                                                  const tephra_vec3 *velocity);

/// Frees the object and its fragments, and forgets its damage unless it is a scene's actor. No
/// event fires, and no message is sent. Its meshes stay loaded for 10 s, in case another is placed.
TEPHRA_API tephra_result tephra_destructible_remove(tephra_world *world,
                                                    tephra_destructible object);

/// As tephra_destructible_remove(), but the damage is remembered for the next object with its id,
/// and the meshes go with their last user.
TEPHRA_API tephra_result tephra_destructible_unload(tephra_world *world,
                                                    tephra_destructible object);

/// Forgets the damage of an id that is not placed.
TEPHRA_API tephra_result tephra_world_forget_damage(tephra_world *world, uint64_t id);

typedef enum tephra_falloff
{
    TEPHRA_FALLOFF_LINEAR, ///< 1 - distance / radius.
    TEPHRA_FALLOFF_CONSTANT,
} tephra_falloff;

/// Nothing beyond the radius is touched.
typedef struct tephra_blast_desc
{
    uint32_t size;
    tephra_falloff falloff;
    tephra_position origin;
    float radius;     ///< 1.
    float strength;   ///< Damage, or an impulse in N s.
    bool as_velocity; ///< An impulse's strength is in m/s.
} tephra_blast_desc;

TEPHRA_API void tephra_blast_desc_init(tephra_blast_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_blast_desc)

/// Damages each object that has health, nearest first. The distance is to its centre of mass, or to
/// the nearest point of a partial one, and the hit is at its nearest point.
TEPHRA_API tephra_result tephra_world_radial_damage(tephra_world *world,
                                                    const tephra_blast_desc *desc);

/// Pushes each loose fragment away from the origin, by the distance to its centre of mass.
TEPHRA_API tephra_result tephra_world_radial_impulse(tephra_world *world,
                                                     const tephra_blast_desc *desc);

// A query first waits for the meshes of objects that were placed within 32 m of it, times their
// scale, and have none yet. Of debris, only loose fragments can be found.

typedef enum tephra_ray_target
{
    TEPHRA_RAY_OBJECTS = 1, ///< Intact ones, and fragments that are attached.
    TEPHRA_RAY_COLLIDERS = 2,
    TEPHRA_RAY_FRAGMENTS = 4, ///< Loose ones.
} tephra_ray_target;

typedef struct tephra_ray_hit
{
    tephra_position point;
    tephra_vec3 normal;
    double distance;
    tephra_destructible object; ///< One of these two is null.
    tephra_collider collider;
    int32_t fragment; ///< -1 for none.
    uint64_t user;
} tephra_ray_hit;

/// The first thing on the segment, or null. `targets` is a sum of tephra_ray_target. Valid until
/// the next call on this world.
TEPHRA_API const tephra_ray_hit *tephra_world_raycast(tephra_world *world, tephra_position from,
                                                      tephra_position to, uint32_t targets);

/// The objects that still stand and reach into the sphere, nearest first. Returns null on failure.
/// Valid until the next call of this function.
TEPHRA_API const tephra_destructible *
tephra_world_overlap(tephra_world *world, tephra_position origin, double radius, uint32_t *count);

#endif
