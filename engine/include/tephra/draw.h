// Views, textures and the draw list, for the built-in renderers and for a host's own.
#ifndef TEPHRA_DRAW_H
#define TEPHRA_DRAW_H

#include <tephra/base.h>

enum
{
    TEPHRA_MAX_TEXTURE_SIDE = 8192,
};

/// A generation of 0 is the null handle.
typedef struct tephra_texture
{
    uint32_t index, generation;
} tephra_texture;

/// Copies rows of sRGB bytes with linear alpha (RGBA, top row first). Returns null on failure.
TEPHRA_API tephra_texture tephra_texture_create(tephra_world *world, uint32_t width,
                                                uint32_t height, const uint8_t *pixels);

/// Decodes a PNG, JPEG, TGA or BMP file's bytes. `name` starts the message of a failure.
TEPHRA_API tephra_texture tephra_texture_decode(tephra_world *world, const char *name,
                                                const void *bytes, size_t size);

/// Gives up the creator's reference. The texture lasts while a definition uses it.
TEPHRA_API void tephra_texture_release(tephra_world *world, tephra_texture texture);

typedef struct tephra_image
{
    uint32_t slot;     ///< Small, and unique among the world's live textures.
    uint32_t revision; ///< Changes when the slot's pixels do: upload again.
    uint32_t width, height;
    const uint8_t *pixels;
} tephra_image;

/// How colour c and alpha a (each the texture's times the particle's) change the target d.
typedef enum tephra_blend
{
    TEPHRA_BLEND_ALPHA,         ///< c * a + d * (1 - a)
    TEPHRA_BLEND_ADDITIVE,      ///< c * a + d
    TEPHRA_BLEND_PREMULTIPLIED, ///< c + d * (1 - a)
    TEPHRA_BLEND_OPAQUE,        ///< c where a is at least 0.5. Writes depth.
} tephra_blend;

/// What changes a material's c and a before the blend. docs/rendering.md has the formulas.
typedef struct tephra_style
{
    tephra_color tint; ///< Multiplies c after the shift of hue. Its alpha fades every blend.
    float hue;         ///< From 0 to 2 pi. A third of a turn makes red green.
    float softness;    ///< It fades out over this distance in front of the scene's depth.
    uint32_t columns, rows, frames; ///< Of a flipbook, or 1.
} tephra_style;

typedef struct tephra_material
{
    tephra_blend blend;
    const tephra_image *image; ///< Never null.
    const tephra_style *style; ///< Null if it would change nothing.
    bool repeats;              ///< The image does, past its edges. Otherwise its edges go on.
} tephra_material;

typedef enum tephra_clip_depth
{
    TEPHRA_CLIP_MINUS_ONE_TO_ONE, ///< OpenGL's default.
    TEPHRA_CLIP_ZERO_TO_ONE,      ///< Direct3D's.
} tephra_clip_depth;

/// What lights meshes. Where the normal is n, a surface's colour is multiplied by
/// sun * max(dot(n, to_sun), 0) + mix(ground, sky, (n.y + 1) / 2). The colours' alphas are not
/// used.
typedef struct tephra_lighting
{
    tephra_vec3 to_sun; ///< Of any length. With none, the sun is overhead.
    tephra_color sun, sky, ground;
} tephra_lighting;

/// A shadow map wants only what is solid. So does a host that then copies its depth buffer, to draw
/// the rest with that as `scene_depth`.
typedef enum tephra_draw_pass
{
    TEPHRA_PASS_ALL,
    TEPHRA_PASS_SOLID,   ///< What has the opaque blend, and so writes depth.
    TEPHRA_PASS_BLENDED, ///< The rest.
} tephra_draw_pass;

/// Matrices are column-major and multiply column vectors.
typedef struct tephra_view
{
    uint32_t size;
    tephra_clip_depth clip_depth;
    bool reversed_z;
    /// The world position that `view` takes as (0, 0, 0). Far from the world's origin, put the
    /// camera's position here and leave the translation out of `view`.
    tephra_position origin;
    float view[16]; ///< A rotation and a translation.
    float projection[16];
    /// The scene's depth as a texture of the renderer's API, the size of the target, or 0. What is
    /// behind it is hidden, so sprites can be drawn into a target that has no depth buffer. Soft
    /// edges need it.
    uintptr_t scene_depth;
    tephra_lighting lighting; ///< Daylight.
    tephra_draw_pass pass;
} tephra_view;

TEPHRA_API void tephra_view_init(tephra_view *view, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_view)

/// Sets `origin`, `view` and `projection` to a perspective camera with Y up, for the view's
/// `clip_depth` and `reversed_z`. `fov` is vertical.
TEPHRA_API void tephra_view_look_at(tephra_view *view, tephra_position eye, tephra_position target,
                                    float fov, float aspect, float near_plane, float far_plane);

typedef enum tephra_draw_kind
{
    TEPHRA_DRAW_SPRITES,        ///< A quad for each instance.
    TEPHRA_DRAW_RING,           ///< The same, for a ring emitter's particles: see tephra_ring.
    TEPHRA_DRAW_MESH,           ///< A mesh's triangles of one material for each instance.
    TEPHRA_DRAW_STRIPS,         ///< A quad of a ribbon, a trail or a beam for each instance.
    TEPHRA_DRAW_MESH_PARTICLES, ///< As TEPHRA_DRAW_MESH, for particles.
} tephra_draw_kind;

typedef enum tephra_vertex_layout
{
    TEPHRA_LAYOUT_SPRITE,        ///< tephra_sprite.
    TEPHRA_LAYOUT_RING_PARTICLE, ///< tephra_ring_particle.
    TEPHRA_LAYOUT_MESH_INSTANCE, ///< tephra_mesh_instance.
    TEPHRA_LAYOUT_QUAD,          ///< tephra_quad.
    TEPHRA_LAYOUT_RING_QUAD,     ///< tephra_ring_particle, under the ring's `rule`.
    TEPHRA_LAYOUT_STRIP_SEGMENT, ///< tephra_strip_segment, in figure.h.
    TEPHRA_LAYOUT_MESH_PARTICLE, ///< tephra_mesh_particle, in figure.h.
} tephra_vertex_layout;

/// It faces the camera. Every number in it is finite.
typedef struct tephra_sprite
{
    float position[3]; ///< Relative to the draw list's `eye`.
    float rotation;    ///< Anticlockwise.
    float size[2];     ///< Full width and height.
    uint16_t color[4]; ///< Half floats, not negative, and alpha at most 1.
} tephra_sprite;

/// A sprite with a facing, a pivot or a flipbook. Both sides show. Every number in it is finite.
typedef struct tephra_quad
{
    float position[3];     ///< Its centre, relative to the draw list's `eye`.
    float frame;           ///< A cell of the style's flipbook, and the share of the next to mix in.
    float right[3], up[3]; ///< Its full edges.
    uint16_t color[4];     ///< As a sprite's.
} tephra_quad;

TEPHRA_API float tephra_half_to_float(uint16_t half);

/// Puts a vertex v of a mesh's part at position + rotation * (v * scale). A scale of 0 hides it.
typedef struct tephra_part_pose
{
    float position[3], scale;
    tephra_quat rotation;
    float opacity;
} tephra_part_pose;

/// An object. Part i of its mesh has the draw list's pose `first_pose + i * pose_step`, and is then
/// moved by `offset`.
typedef struct tephra_mesh_instance
{
    float offset[3]; ///< Relative to the draw list's `eye`.
    uint32_t first_pose;
    uint32_t pose_step; ///< 0 if one pose serves all the parts, and otherwise 1.
    uint32_t pose_count;
    /// Never 0. While it is what it last was with this `first_pose`, so are the poses.
    uint64_t revision;
} tephra_mesh_instance;

/// What an item of meshes draws: the surfaces of one material in a run of the mesh's parts.
typedef struct tephra_mesh_draw
{
    uint64_t id; ///< No other data has had it, and this never changes: keep your copy by it.
    const struct tephra_mesh_data *data;
    uint32_t material;
    /// Parts with an opacity outside these are left to another item: an opaque material's parts are
    /// blended while they fade.
    float least_opacity, most_opacity;
    uint32_t first_part, part_count; ///< All of them, or one.
    bool unlit;
} tephra_mesh_draw;

/// One draw call. Skip an item whose kind or layout you do not know.
typedef struct tephra_draw_item
{
    tephra_draw_kind kind;
    tephra_vertex_layout layout;
    const tephra_material *material;
    size_t offset; ///< Bytes into the list's `vertices`.
    uint32_t stride, count;
    const struct tephra_ring *ring; ///< For TEPHRA_DRAW_RING, in place of `offset`.
    const tephra_mesh_draw *mesh;   ///< For both kinds of mesh.
} tephra_draw_item;

typedef struct tephra_draw_list
{
    const tephra_draw_item *items; ///< In drawing order.
    uint32_t item_count;
    uint32_t sprite_count; ///< Of tephra_sprite, which come first in `vertices`.
    const void *vertices;  ///< The instances of every item but those of rings.
    size_t vertex_bytes;
    tephra_position eye;
    float view_projection[16];           ///< From positions relative to `eye` to clip space.
    tephra_vec3 right, up;               ///< The camera's axes in the world.
    bool mirrored;                       ///< The view makes anticlockwise triangles look clockwise.
    tephra_lighting lighting;            ///< The view's, with a `to_sun` of length 1.
    const tephra_mesh_instance *objects; ///< Each that the items draw, once.
    uint32_t object_count;
    /// An object keeps its place here from list to list. Only those in this list are up to date.
    const tephra_part_pose *poses;
    uint32_t pose_count;
} tephra_draw_list;

/// Culls, sorts and batches for one view; call it again for each further view. The list is valid
/// until the next call that draws, steps or changes this world. Returns null on failure.
TEPHRA_API const tephra_draw_list *tephra_world_draw_list(tephra_world *world,
                                                          const tephra_view *view);

#endif
