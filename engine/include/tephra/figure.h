// Drawing an emitter's particles as a ribbon, or each as a trail, a beam or a mesh.
#ifndef TEPHRA_FIGURE_H
#define TEPHRA_FIGURE_H

#include <tephra/definition.h>

enum
{
    TEPHRA_MAX_TRAIL_SEGMENTS = 64,
    TEPHRA_MAX_BEAM_SEGMENTS = 256,
    TEPHRA_MAX_BEAM_FORKS = 32,
    /// An emitter's `max`, times its figure's `segments` with those of its forks.
    TEPHRA_MAX_FIGURE_SEGMENTS = 1048576,
    /// Of one emitter's mesh particles in one view. Particles past that are not drawn.
    TEPHRA_MAX_FIGURE_TRIANGLES = 16777216,
};

typedef enum tephra_figure_kind
{
    TEPHRA_FIGURE_RIBBON, ///< One strip through the particles, in the order of their births.
    TEPHRA_FIGURE_TRAIL,  ///< A strip along the way that each has come.
    TEPHRA_FIGURE_BEAM,   ///< A strip between two points for each.
    TEPHRA_FIGURE_MESH,   ///< A mesh for each, turned as the module "orientation" says.
} tephra_figure_kind;

/// For tephra_emitter_desc.figure. A kind ignores the members of the others. A vector is in the
/// effect's frame, and a point parameter is in the world. docs/ribbons.md has the details.
typedef struct tephra_figure_desc
{
    uint32_t size;
    tephra_figure_kind kind;
    bool sprites; ///< Draw the emitter's sprites too.
    /// Alpha. For a mesh, that leaves it to the materials, and a particle that is not fading is as
    /// solid as they are.
    tephra_blend blend;
    /// Null: a soft line, plain white between two edges, or a mesh's own textures. The definition
    /// keeps its own reference.
    tephra_texture texture;
    tephra_value color;               ///< White. Multiplies the particle's.
    tephra_value intensity, softness; ///< As a tephra_look_desc's.

    tephra_value width;  ///< 1. Multiplies the particle's.
    tephra_value tile;   ///< Metres for each repeat of the texture. 0, the default, stretches it.
    tephra_value scroll; ///< Repeats a second that the texture moves towards the tail.
    /// The parts of its width and of its alpha that a trail (1) or a beam (0) loses by its tail.
    tephra_value taper, fade;
    uint32_t segments; ///< Of a trail or a beam. 0, the default: 12 and 32.

    /// A beam's head and tail, or a ribbon's two edges. Unset, a beam's end is the effect's origin,
    /// and a ribbon faces the camera.
    tephra_value from, to;
    bool from_particle, to_particle; ///< That end of a beam is at its particle instead.
    tephra_value jitter;             ///< The most metres that a beam strays along each axis.
    tephra_value flicker;            ///< 20. New shapes of jitter a second.
    uint32_t forks;                  ///< Branches of each beam. Each has half of its `segments`.
    tephra_value fork_length;        ///< 0.4. The most, as a part of the beam's.
    tephra_value fork_angle;         ///< 0.7. The most radians by which one turns away.

    bool attached;  ///< True: while its emitter is spawning, a ribbon reaches to it.
    double seconds; ///< 0.5. How far back a trail goes.

    tephra_mesh mesh; ///< The definition keeps its own reference.
    bool parts;       ///< Each particle is one of the mesh's parts, about its centre of mass.
    bool lit;         ///< True.
} tephra_figure_desc;

TEPHRA_API void tephra_figure_desc_init(tephra_figure_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_figure_desc)

/// A line across a strip: from position + side, where the texture's v is 0, to position - side.
typedef struct tephra_strip_point
{
    float position[3]; ///< Relative to the draw list's `eye`.
    float u;           ///< Rises towards the tail.
    float side[3];
    uint16_t color[4]; ///< As a sprite's.
} tephra_strip_point;

/// A quad, seen from both sides. A strip's segments go from its tail to its head, and each one's
/// `head` is the next one's `tail`. Every number is finite.
typedef struct tephra_strip_segment
{
    tephra_strip_point tail, head;
} tephra_strip_segment;

/// Puts a mesh's vertex v at position + rotation * (v * size). Every number is finite.
typedef struct tephra_mesh_particle
{
    float position[3];    ///< Relative to the draw list's `eye`.
    tephra_quat rotation; ///< Of length 1.
    float size[3];        ///< Not negative.
    uint16_t color[4];    ///< As a sprite's. It multiplies the material's.
} tephra_mesh_particle;

#endif
