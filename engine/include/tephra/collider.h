// The host's scenery, which fragments and particles bounce off. Nothing pushes back on it.
#ifndef TEPHRA_COLLIDER_H
#define TEPHRA_COLLIDER_H

#include <tephra/mesh.h>

/// A generation of 0 is the null handle.
typedef struct tephra_collider
{
    uint32_t index, generation;
} tephra_collider;

typedef enum tephra_shape
{
    TEPHRA_SHAPE_PLANE,   ///< Solid where dot(normal, x) < offset.
    TEPHRA_SHAPE_BOX,     ///< `box`.
    TEPHRA_SHAPE_SPHERE,  ///< `radius`.
    TEPHRA_SHAPE_CAPSULE, ///< `radius` and `height`, along Y.
    TEPHRA_SHAPE_MESH,    ///< Triangles, each solid from both sides.
} tephra_shape;

/// The shape is given about the origin, and then turned and moved.
typedef struct tephra_collider_desc
{
    uint32_t size;
    tephra_shape shape;
    tephra_position position;
    tephra_quat rotation;
    tephra_vec3 normal; ///< Up.
    double offset;
    tephra_vec3 box; ///< Whole sides: 1, 1, 1.
    float radius;    ///< 0.5.
    float height;    ///< 2. From tip to tip, so at least twice the radius.
    /// The triangles: those of `mesh`, which is loaded now, or else three indices for each.
    tephra_mesh mesh;
    const tephra_vec3 *vertices;
    const uint32_t *indices;
    uint32_t vertex_count, index_count;
    uint64_t user;
} tephra_collider_desc;

TEPHRA_API void tephra_collider_desc_init(tephra_collider_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_collider_desc)

/// Returns the null handle on failure.
TEPHRA_API tephra_collider tephra_world_add_collider(tephra_world *world,
                                                     const tephra_collider_desc *desc);

/// The collider travels there during the next step, and pushes or carries what it meets. A null
/// `position` or `rotation` stays as it is.
TEPHRA_API tephra_result tephra_collider_move(tephra_world *world, tephra_collider collider,
                                              const tephra_position *position,
                                              const tephra_quat *rotation);

/// As tephra_collider_move(), but at once, and passing on no velocity.
TEPHRA_API tephra_result tephra_collider_teleport(tephra_world *world, tephra_collider collider,
                                                  const tephra_position *position,
                                                  const tephra_quat *rotation);

/// What rested on it wakes and falls.
TEPHRA_API tephra_result tephra_collider_remove(tephra_world *world, tephra_collider collider);

#endif
