// Finding where a body, A, meets something else, B.
//
// All is relative to A's centre, along axes that suit B. A normal points from B to A.
#ifndef TEPHRA_PHYSICS_KERNELS_MEETING_H
#define TEPHRA_PHYSICS_KERNELS_MEETING_H

#include "physics/kernels/kernels.h"

#define tp_place KERNEL(place)
#define tp_facing KERNEL(facing)
#define tp_face_polygon KERNEL(face_polygon)
#define tp_clip KERNEL(clip)
#define tp_patch_reduce KERNEL(patch_reduce)
#define tp_patch_thin KERNEL(patch_thin)
#define tp_meet_sibling KERNEL(meet_sibling)
#define tp_meet_plane KERNEL(meet_plane)
#define tp_meet_hull KERNEL(meet_hull)
#define tp_meet_capsule KERNEL(meet_capsule)
#define tp_meet_triangles KERNEL(meet_triangles)

enum
{
    TP_PLACED_VERTICES = TP_HULL_MOST_VERTICES,
    TP_PLACED_PLANES = (TP_HULL_MOST_FACES + TP_OCTET - 1) / TP_OCTET * TP_OCTET,
    TP_POLYGON_CORNERS = 2 * TP_HULL_MOST_VERTICES, // one face clipped by another
    TP_PATCH_POINTS = 32,
    TP_MOST_PATCHES = 8, // against one mesh
};

/// Axes are judged over this many steps, as the solver looks a little past the end of one.
#define TP_FORESIGHT 1.5F

typedef struct tp_meeting
{
    tephra_vec3 way;  // how far B sees A's centre move in this step
    tephra_vec3 turn; // and A turn
    float margin, slop;
} tp_meeting;

/// A hull in the frame of a meeting.
typedef struct tp_placed
{
    alignas(32) float vertices[3][TP_PLACED_VERTICES];
    float planes[4][TP_PLACED_PLANES];
    const tp_form *form;
    tephra_vec3 centre;
    float radius;
} tp_placed;

typedef struct tp_polygon
{
    tephra_vec3 normal; // it runs anticlockwise about this
    float offset;
    uint32_t count;
    tephra_vec3 corners[TP_POLYGON_CORNERS];
} tp_polygon;

/// Points of A that may touch B along one normal.
typedef struct tp_patch
{
    tephra_vec3 normal;
    float time; // the fraction of the step at which they are expected to
    uint32_t count;
    struct tp_patch_point
    {
        tephra_vec3 arm;
        float gap;
    } points[TP_PATCH_POINTS];
} tp_patch;

/// A direction along which A and B might be kept apart.
typedef struct tp_axis
{
    tephra_vec3 normal;
    float gap, merit;
    uint32_t face_a, face_b; // either may be TP_NONE
} tp_axis;

INLINE tephra_vec3 tp_vertex(const tp_placed *hull, uint32_t i)
{
    return (tephra_vec3){hull->vertices[0][i], hull->vertices[1][i], hull->vertices[2][i]};
}

INLINE tephra_vec3 tp_face_normal(const tp_placed *hull, uint32_t i)
{
    return (tephra_vec3){hull->planes[0][i], hull->planes[1][i], hull->planes[2][i]};
}

/// The least of dot(direction, x) over the hull.
INLINE float tp_lowest_along(const tp_placed *a, tephra_vec3 direction)
{
    octet lowest = splat(INFINITY);
    for (uint32_t i = 0; i < a->form->vertex_stride; i += TP_OCTET)
        lowest =
            least(lowest, dot3(load3(a->vertices[0] + i, TP_PLACED_VERTICES), splat3(direction)));
    return least_lane(lowest);
}

/// The best axis is the one that holds for longest as A moves, not the one with the widest gap now.
/// So a body that will pass by, or slide over a seam, meets no wall that is not there. One that
/// holds throughout scores its least gap, and below that come those that fail, latest first.
INLINE float tp_merit(const tp_meeting *meeting, float gap, float parting, float travel)
{
    parting *= TP_FORESIGHT;
    float lowest = gap + TP_MIN(parting, 0);
    if (lowest > -meeting->slop)
        return lowest;
    if (gap > -meeting->slop)
        return -meeting->slop - travel * (lowest + meeting->slop) / parting;
    return gap - travel;
}

INLINE octet tp_merits(const tp_meeting *meeting, octet gap, octet parting, float travel)
{
    octet limit = splat(-meeting->slop),
          closing = least(mul(parting, splat(TP_FORESIGHT)), splat(-1e-12F));
    octet lowest = add(gap, closing);
    octet failing = mul_from(splat(travel), over(sub(lowest, limit), closing), limit);
    return if_below(limit, lowest, lowest, if_below(limit, gap, failing, sub(gap, splat(travel))));
}

/// When the axis fails, as a fraction of the step, or 0 if it does not or has.
INLINE float tp_time_of(const tp_meeting *meeting, const tp_axis *axis)
{
    float room = axis->gap + meeting->slop, closing = -tp_dot(axis->normal, meeting->way);
    return room > 0 && room < closing * TP_FORESIGHT ? room / closing : 0;
}

/// The gap at a point, at whichever end of the step it is less.
INLINE float tp_least_gap(const tp_meeting *meeting, tephra_vec3 normal, tephra_vec3 arm, float gap)
{
    float parting = tp_dot(normal, tp_add(meeting->way, tp_cross(meeting->turn, arm)));
    return gap + TP_MIN(parting, 0);
}

/// To four points. It favours those near the arms in `loaded`, which carried a load in the last
/// step.
void tp_patch_reduce(const tp_meeting *meeting, tp_patch *patch, const tephra_vec3 *loaded,
                     uint32_t loaded_count);

/// Makes room in a full patch.
void tp_patch_thin(const tp_meeting *meeting, tp_patch *patch);

/// Unless it stays beyond the margin.
INLINE void tp_patch_add(const tp_meeting *meeting, tp_patch *patch, tephra_vec3 arm, float gap)
{
    if (patch->count == TP_PATCH_POINTS)
        tp_patch_thin(meeting, patch);
    patch->points[patch->count] = (struct tp_patch_point){arm, gap};
    patch->count += tp_least_gap(meeting, patch->normal, arm, gap) < meeting->margin;
}

/// A null `basis` does not turn it.
void tp_place(tp_placed *hull, const tp_form *form, const tp_basis *basis, float scale,
              tephra_vec3 centre);
/// Of the faces at the hull's farthest vertex along `direction`, the one most square to it.
uint32_t tp_facing(const tp_placed *hull, tephra_vec3 direction);
void tp_face_polygon(const tp_placed *hull, uint32_t face, tp_polygon *polygon);

/// Adds the corners of the overlap of a polygon of each, as seen along the patch's normal at its
/// time. Spoils both.
void tp_clip(const tp_meeting *meeting, tp_polygon *a, tp_polygon *b, tp_patch *patch);

/// Returns false unless they have a seam, and have not moved since they were whole. `offset` is
/// from B's centre. The patch is along the world's axes.
bool tp_meet_sibling(const tp_body *a, const tp_body *b, tephra_vec3 offset, tp_patch *patch,
                     float *gap);
/// `height` is of A's centre.
void tp_meet_plane(const tp_meeting *meeting, const tp_body *a, tephra_vec3 normal, float height,
                   tp_patch *patch);
/// Returns the gap along the patch's normal. If B is `rigid`, A leaves by the side that its centre
/// is on.
float tp_meet_hull(const tp_meeting *meeting, const tp_placed *a, const tp_placed *b, bool rigid,
                   tp_patch *patch);
/// Here the axes are A's own.
void tp_meet_capsule(const tp_meeting *meeting, const tp_placed *a, const tephra_vec3 ends[2],
                     float radius, tp_patch *patch);
/// `centre` is A's, in the scaled mesh. Returns the number of patches.
uint32_t tp_meet_triangles(const tp_meeting *meeting, const tp_placed *a,
                           const tp_triangles *triangles, float scale, tephra_vec3 centre,
                           tp_patch patches[TP_MOST_PATCHES]);

#endif
