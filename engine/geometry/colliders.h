// All that is solid and is never pushed: the host's colliders, and objects that still stand.
#ifndef TEPHRA_GEOMETRY_COLLIDERS_H
#define TEPHRA_GEOMETRY_COLLIDERS_H

#include "geometry/shapes.h"
#include "geometry/tree.h"

typedef enum tp_collider_class
{
    TP_SCENERY = 1,  // the host's
    TP_STANDING = 2, // a destructible, or a piece that is attached to one
} tp_collider_class;

/// Its owner keeps it at one address while it is in a set, and fills in the first six members.
typedef struct tp_collider
{
    tp_shape shape;
    tp_pose pose; // where it was last sent
    float scale;
    tp_collider_class category;
    void *owner;
    int32_t piece; // of a standing object, or -1 for all of it

    /// Where it was when this step began. Over the step it has `velocity` and `spin`, about
    /// its position. Those are 0 for one that is at rest.
    tp_pose former;
    tephra_vec3 velocity, spin;
    tephra_bounds bounds; // round both poses; infinite for a plane
    uint64_t serial;      // no other has had it
    uint32_t leaf;
    bool moving;
    struct tp_collider *next_plane, *next_moving, *previous_moving;
} tp_collider;

enum
{
    TP_MOST_DISTURBANCES = 256,
};

/// Start it with tp_colliders_init().
typedef struct tp_colliders
{
    tp_tree tree;
    tp_collider *planes;
    tp_collider *moving; // those whose two poses differ
    double dt;           // of the step that is moving them, or 0
    uint64_t serials;
    /// Where colliders have come, gone or jumped since the count was last zeroed, which physics
    /// does. When it is full, the last grows to cover the rest.
    tephra_bounds disturbances[TP_MOST_DISTURBANCES];
    uint32_t disturbance_count;
} tp_colliders;

void tp_colliders_init(tp_colliders *colliders, tp_context *context);
void tp_colliders_destroy(tp_colliders *colliders);

/// Fails only for want of memory.
bool tp_colliders_add(tp_colliders *colliders, tp_collider *collider);
void tp_colliders_remove(tp_colliders *colliders, tp_collider *collider);
/// It travels there during the next step, unless it jumps.
void tp_colliders_move(tp_colliders *colliders, tp_collider *collider, tp_pose to, bool jump);

/// Works out the velocities of those that are moving.
void tp_colliders_begin_step(tp_colliders *colliders, double dt);
/// They have arrived, and are at rest.
void tp_colliders_end_step(tp_colliders *colliders);
void tp_colliders_shift_origin(tp_colliders *colliders, tephra_position origin);

/// Where it is when `fraction` of this step has passed.
tp_pose tp_collider_pose_at(const tp_collider *collider, double fraction);

// Any number of threads may ask these at once.

/// Visits each tp_collider whose bounds meet these, and each plane that reaches into them.
void tp_colliders_query(const tp_colliders *colliders, const tephra_bounds *bounds,
                        tp_tree_visitor *visit, void *context);

typedef struct tp_contact
{
    const tp_collider *collider;
    tephra_position point; // on the surface
    tephra_vec3 normal;
    double distance; // as in tp_touch
} tp_contact;

/// tp_shape_nearest() in the world.
bool tp_collider_nearest(const tp_collider *collider, tephra_position point, double reach,
                         tp_contact *contact);
/// tp_shape_cast() in the world.
bool tp_collider_cast(const tp_collider *collider, tephra_position from, tephra_position to,
                      double radius, tp_contact *contact);
/// The first of those in `classes`, a sum of tp_collider_class.
bool tp_colliders_cast(const tp_colliders *colliders, tephra_position from, tephra_position to,
                       double radius, uint32_t classes, tp_contact *contact);

#endif
