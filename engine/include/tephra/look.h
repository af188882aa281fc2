// How effects are drawn, beyond an emitter's blend and texture. docs/looks.md has pictures.
//
// All of an emitter's particles share each value here. A curve runs over the emitter's duration,
// and a range is drawn once for each play, but for a flipbook's, from which each particle draws its
// own. A change reaches live particles.
#ifndef TEPHRA_LOOK_H
#define TEPHRA_LOOK_H

#include <tephra/definition.h>

enum
{
    TEPHRA_MAX_FLIPBOOK_SIDE = 256, ///< Columns, or rows.
};

typedef enum tephra_facing
{
    TEPHRA_FACING_CAMERA,
    TEPHRA_FACING_VELOCITY, ///< Its top points along its velocity. `rotation` is ignored.
    TEPHRA_FACING_AXIS,     ///< Its top points along the axis. `rotation` is ignored.
    TEPHRA_FACING_FLAT,     ///< It lies across the axis, and `rotation` turns it about that.
} tephra_facing;

/// Cuts the texture into equal cells, which count along the rows from the top left.
typedef struct tephra_flipbook_desc
{
    uint32_t size;
    uint32_t columns, rows; ///< 1.
    uint32_t frames;        ///< 0: a frame for each cell.
    /// Frames a second; 0 is a still. Unset: the frames are spread over the particle's life.
    tephra_value fps;
    tephra_value cycles; ///< 1. Times through in one life, with no `fps`.
    bool loop;           ///< True. Otherwise, with an `fps`, it stays on the last frame.
    bool random_start;   ///< Each particle begins at a frame of its own.
    bool blend;          ///< Each frame fades into the next.
} tephra_flipbook_desc;

TEPHRA_API void tephra_flipbook_desc_init(tephra_flipbook_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_flipbook_desc)

/// For an emitter's `look`.
typedef struct tephra_look_desc
{
    uint32_t size;
    tephra_facing facing;
    tephra_value axis;       ///< (0, 1, 0).
    tephra_space axis_space; ///< Local: the axis turns with the effect.
    tephra_value stretch;    ///< 0. Facing its velocity, it is taller by this many seconds' travel.
    /// (0, 0). The point that is at the particle's position, from the sprite's centre, in widths
    /// and heights: (0, -0.5) is the middle of its bottom edge.
    tephra_value pivot;
    tephra_value softness;  ///< 0. It fades out over this distance in front of the scene's depth.
    tephra_value intensity; ///< 1. Multiplies red, green and blue.
    const tephra_flipbook_desc *flipbook;
} tephra_look_desc;

TEPHRA_API void tephra_look_desc_init(tephra_look_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_look_desc)

/// For an effect's `look`. It changes all that the effect draws, as tephra_style says.
typedef struct tephra_effect_look_desc
{
    uint32_t size;
    tephra_value tint; ///< White.
    tephra_value hue;  ///< 0.
} tephra_effect_look_desc;

TEPHRA_API void tephra_effect_look_desc_init(tephra_effect_look_desc *look, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_effect_look_desc)

/// Multiplies the definition's tint and adds to its hue, for this effect alone, from the next draw
/// until the next such call.
TEPHRA_API tephra_result tephra_effect_recolor(tephra_world *world, tephra_effect effect,
                                               tephra_color tint, float hue);

/// An emitter's look in one view: what turns its sprites into quads. Only a renderer that works out
/// ring particles in a shader of its own needs it; shaders/ring_quad.vert has the formulas.
typedef struct tephra_quad_rule
{
    tephra_facing facing;
    tephra_vec3 right, up; ///< The plane that it lies in; or the camera's right, and the axis.
    /// The line of sight at position p is ahead + p * perspective, reversed in a mirrored view.
    tephra_vec3 ahead;
    float perspective;
    float stretch;
    float pivot[2];
    /// A frame is min((life * per_life + seconds * per_second) * (1 - r * slowing), last_frame) for
    /// a random r from 0 to 1, plus a random whole number with `random_start`, modulo `frames`.
    /// Without `blend` it is rounded down.
    float frames, per_life, per_second, slowing, last_frame;
    bool random_start, blend;
} tephra_quad_rule;

#endif
