// What the files of physics share. docs/physics.md describes the method.
#ifndef TEPHRA_PHYSICS_STATE_H
#define TEPHRA_PHYSICS_STATE_H

#include "base/cpu.h"
#include "base/pool.h"
#include "geometry/vector.h"
#include "physics/physics.h"

#include <stdalign.h>

enum
{
    TP_STEP_RATE = 60,
    TP_PACK_LANES = 32,
    TP_OCTET = 8, // the floats in a vector
    TP_MOST_POINTS = 4,
};

#define TP_STEP (1.0F / TP_STEP_RATE)
#define TP_NONE UINT32_MAX
#define TP_MOST_SPEED 1000.0F // m/s

/// Runs for each set bit of `mask`, lowest first.
#define TP_EACH_LANE(lane, mask)                                                                   \
    for (uint32_t lane##_rest = (mask), lane; /* NOLINT(bugprone-macro-parentheses) */             \
         lane##_rest && ((lane) = tp_lowest_bit(lane##_rest), true);                               \
         lane##_rest &= lane##_rest - 1)

typedef struct tp_symmetric
{
    float xx, yy, zz, xy, xz, yz;
} tp_symmetric;

/// A hull's vertices and planes as columns, each padded to whole vectors with its first item.
typedef struct tp_form
{
    const tp_hull *hull;
    const float *vertices; // x, y, z
    const float *planes;   // x, y, z, offset
    uint32_t vertex_stride, plane_stride;
} tp_form;

/// Where a piece touches a later one while they are whole, in the mesh's axes. A break starts from
/// these, and need not look for them in the frame that has most to do.
typedef struct tp_seam
{
    uint32_t other, count; // with no points it is of no use
    tephra_vec3 normal;
    float overlap;
    tephra_vec3 arms[TP_MOST_POINTS];
    float gaps[TP_MOST_POINTS];
} tp_seam;

/// At a scale of 1.
typedef struct tp_piece
{
    tp_form form;
    const tp_solid *solid;
    tp_symmetric inertia, inverse_inertia; // at a mass of 1
    tp_seam *seams;
    uint32_t seam_count;
    float core; // the radius of the largest ball about the centre
} tp_piece;

struct tp_kit
{
    tp_arena arena;
    const tp_solids *solids;
    tp_piece *pieces;
};

/// Each body is its own anchor: all that is worked out about it is in floats relative to its
/// centre, so it behaves the same anywhere.
typedef struct tp_body
{
    alignas(TP_CACHE_LINE) tephra_position position;
    tephra_quat rotation;
    tephra_vec3 velocity, spin;

    tp_basis basis; // of `rotation`
    float scale, radius;
    float margin; // a gap below this may close within a step
    float slop;   // an overlap below this is not worth a collision
    float inverse_mass;
    const tp_piece *piece;

    tephra_position former_position;
    tephra_quat former_rotation;
    struct tp_pack *pack;
    struct tp_body *next_sleeper; // a ring of those that fell asleep together; null while awake
    uint32_t lane;
    uint32_t slot; // in its batch

    float mass;
    float bulk;       // the mass that the solver gave it, which is more when it is pinched
    float stride;     // the farthest that a point of it moved in the last step, or will in the next
    float usual_pace; // of its fastest point, smoothed
    uint32_t calm;    // steps for which it has all but stood still
    uint32_t round;   // of this step's search for pairs in which it woke; TP_NONE while asleep
    tephra_vec3 drift, twist; // how far it has moved and turned in the `watched` latest steps
    float reach, path;        // the most that those have come to, and the sum of its strides
    uint8_t watched;
    uint8_t slipping;    // steps for which it will yet pass through its siblings, at least
    bool among_siblings; // it overlaps one that stands
    bool fresh;          // it has not taken a step yet
    bool near_solid;     // its path this step comes near a collider that is not a plane
} tp_body;

/// The pairs of a pack's bodies in one step: a chain for each.
typedef struct tp_ledger
{
    uint64_t step;
    uint32_t start, room, count; // in cache lines
    uint32_t first[TP_PACK_LANES];
} tp_ledger;

/// Up to 32 bodies of one group: a leaf of the tree, and the unit of work. A mask has a bit for
/// each lane.
typedef struct tp_pack
{
    alignas(TP_CACHE_LINE) tp_group *group;
    tp_body *bodies;
    uint64_t serial;
    uint32_t present, awake;
    uint32_t early;       // awake when this step began
    uint32_t stale;       // changed since their boxes were measured
    uint32_t settled;     // fell asleep in this step
    uint32_t leaf, place; // in the tree, and among the active packs (or TP_NONE)
    uint32_t first_link;  // of its pairs that touch another pack's bodies
    uint32_t first_waker; // of its pairs that touch a sleeper
    uint32_t linked;      // the lanes that are in a clump
    bool pending, outgrown;

    tephra_position anchor;
    tephra_bounds bounds, leaf_bounds;
    /// Round each body and its path in the next step: min x, y, z, max x, y, z.
    float boxes[6][TP_PACK_LANES];

    uint32_t islands[TP_PACK_LANES]; // the lanes that each touches, through any others of the pack
    uint32_t clumps[TP_PACK_LANES];  // by the lowest lane of an island that is `linked`
    tp_ledger ledgers[2];            // for even and odd steps
} tp_pack;

struct tp_group
{
    tp_group_desc desc;
    tp_group *previous, *next, *next_settled;
    tp_pack *packs;
    tp_body *bodies;
    uint32_t pack_count, awake;
    uint64_t revision; // at its last change
    bool settled;      // it is in that list
};

/// This and tp_point are each one vector for the solver.
typedef struct tp_surface
{
    tephra_vec3 normal; // towards `a`
    float friction;
    tephra_vec3 offset; // from b's centre to a's
    float restitution;
} tp_surface;

typedef struct tp_point
{
    tephra_vec3 arm; // from a's centre
    float gap;
    tephra_vec3 grip; // this and `push` are impulses, for one substep
    float push;
} tp_point;

/// Two things whose boxes meet. It lasts from step to step to carry the axis and the impulses.
/// Most have no points, so each takes only the cache lines that it uses, and is known by its first.
typedef struct tp_pair
{
    alignas(TP_CACHE_LINE) uint64_t key; // of `b`, or of the collider
    tp_body *a, *b;                      // `b` is null for a collider
    uint32_t next, next_link, next_waker;
    tephra_vec3 axis; // that last came nearest to keeping them apart
    float allowance;  // overlap that it was born with, which is not pushed out
    float leeway;     // how much farther its bodies may move before it is worked out again
    uint32_t seat;    // row * TP_OCTET + lane, in its batch
    uint8_t count;
    bool moving; // of a collider

    /// The rest is there only if there are points.
    alignas(TP_CACHE_LINE) tp_surface surface;
    tephra_vec3 velocity, spin; // of a moving collider, about a's centre
    alignas(TP_CACHE_LINE) tp_point points[TP_MOST_POINTS];
} tp_pair;

enum
{
    TP_PAIR_LINES = sizeof(tp_pair) / TP_CACHE_LINE,
    TP_TOUCHING_LINES = TP_PAIR_LINES - 1, // the fewest for a pair with points
};

/// Some lanes of a pack. As a clump, it is an island's share of one, in a union-find.
typedef struct tp_clump
{
    tp_pack *pack;
    uint32_t lanes;
    uint32_t parent, next; // `next` is a ring of the whole island
} tp_clump;

/// Whole islands that are solved together.
typedef struct tp_batch
{
    alignas(TP_CACHE_LINE) uint32_t first_share, share_count, body_count;
    uint32_t first_tally, most_pairs; // room for counting
    uint32_t pair_count, mover_count; // those with points
    uint32_t paired_rows, row_count;  // rows of two bodies come first
} tp_batch;

/// A collider that has moved since the last fixed step, which may be several frames ago.
typedef struct tp_mover
{
    uint64_t serial;
    tp_pose from; // at that step
    tp_pose last; // at the end of the latest frame in which it moved
    float reach;  // from its position
    bool current;
} tp_mover;

/// How a collider moves during one fixed step.
typedef struct tp_course
{
    tp_pose from, to;
    tephra_vec3 velocity, spin;
    bool moving;
} tp_course;

typedef struct tp_physics_kernels
{
    void (*find_seam)(const tp_piece *a, const tp_piece *b, tp_seam *seam);
    /// Works out the boxes of these lanes, and the pack's bounds.
    void (*measure)(const tp_physics *physics, tp_pack *pack, uint32_t lanes);
    /// Fills this step's ledger. Its `count` is past its `room` if that was too little.
    void (*collide)(const tp_physics *physics, tp_pack *pack);
    size_t (*scratch_size)(const tp_batch *batch);
    /// Moves a batch's bodies by one step, and puts those to sleep that have stopped.
    void (*solve)(const tp_physics *physics, const tp_batch *batch, void *scratch);
} tp_physics_kernels;

extern const tp_physics_kernels tp_physics_kernels_portable;
extern const tp_physics_kernels tp_physics_kernels_avx2; // only where TP_X86_64 is defined

/// Aligned to a cache line.
typedef struct tp_buffer
{
    void *items;
    size_t size;
} tp_buffer;

struct tp_physics
{
    tp_physics_desc desc;
    const tp_physics_kernels *kernels;
    tp_pool pool;
    tp_tree tree;
    tp_group *groups, *settled;
    uint64_t serials, steps;
    uint64_t revision; // counts frames, and changes to groups
    uint32_t bodies, awake, pack_count;
    double owed;     // steps, below 1 between calls
    double fraction; // of the frame at which the step in hand ends
    float drop;      // how far gravity may take a body from rest in a step
    bool stale;      // some pack is

    tp_pack **active, **pending; // with room for all, once and twice
    size_t active_capacity, pending_capacity;
    uint32_t active_count, pending_count;

    tp_mover *movers; // by serial
    size_t mover_capacity;
    uint32_t mover_count;
    double lag; // how far any of them may be outside its collider's bounds

    tp_buffer pairs[2]; // for even and odd steps
    tp_buffer clumps, shares, batches, tallies, scratch;
    uint32_t batch_count;
};

static inline tp_ledger *tp_ledger_now(const tp_physics *physics, tp_pack *pack)
{
    return &pack->ledgers[physics->steps % 2];
}

static inline tp_pair *tp_pair_at(const tp_physics *physics, uint32_t line)
{
    return (tp_pair *)((char *)physics->pairs[physics->steps % 2].items +
                       (size_t)line * TP_CACHE_LINE);
}

static inline const tp_pair *tp_old_pair_at(const tp_physics *physics, uint32_t line)
{
    const char *lines = physics->pairs[(physics->steps + 1) % 2].items;
    return (const tp_pair *)(lines + (size_t)line * TP_CACHE_LINE);
}

static inline bool tp_pack_is_outgrown(const tp_pack *pack)
{
    const tephra_bounds *in = &pack->bounds, *out = &pack->leaf_bounds;
    return !pack->leaf || in->min.x < out->min.x || in->min.y < out->min.y ||
           in->min.z < out->min.z || in->max.x > out->max.x || in->max.y > out->max.y ||
           in->max.z > out->max.z;
}

static inline float tp_slop_for(float radius)
{
    return fminf(0.002F, radius * 0.05F);
}

static inline bool tp_is_sibling(const tp_body *body, const tp_collider *collider)
{
    return collider->category == TP_STANDING && collider->owner == body->pack->group->desc.owner;
}

/// Makes room for `size` bytes, and keeps the first `kept`.
bool tp_buffer_fit(tp_context *context, tp_buffer *buffer, size_t size, size_t kept);

/// Fills columns that have room for the padded hull.
tp_form tp_form_make(const tp_hull *hull, float *vertices, float *planes);

// packs.c

/// Wakes all that fell asleep with it, in `round` of the search for pairs, or 0 outside one.
void tp_body_wake(tp_physics *physics, tp_body *body, uint32_t round);
/// Wakes it, and has it measured again before the next step.
void tp_body_disturb(tp_physics *physics, tp_body *body);
void tp_wake_within(tp_physics *physics, const tephra_bounds *bounds);
/// Keeps the counts, the active packs and the settled groups in line.
void tp_pack_set_awake(tp_physics *physics, tp_pack *pack, uint32_t awake);
/// Gives it a leaf round its bounds. Fails only for want of memory.
bool tp_pack_file(tp_physics *physics, tp_pack *pack);

// groups.c

/// Adds `strength` times `direction`, in N s or m/s, unless it is too fast already.
void tp_body_kick(tp_physics *physics, tp_body *body, tephra_vec3 direction, double strength,
                  bool as_velocity);

// movers.c

bool tp_movers_begin_frame(tp_physics *physics);
void tp_movers_end_step(tp_physics *physics);
tp_course tp_course_of(const tp_physics *physics, const tp_collider *collider);

// batches.c

/// Shares the awake bodies among batches. Fails only for want of memory.
bool tp_batches_form(tp_physics *physics);
/// Seats the pairs in rows, so that no row has a body twice.
void tp_batch_seat(const tp_physics *physics, tp_batch *batch);

static inline const tp_clump *tp_batch_shares(const tp_physics *physics, const tp_batch *batch)
{
    return (const tp_clump *)physics->shares.items + batch->first_share;
}

/// Its pairs that have points, by index, once it is seated.
static inline uint32_t *tp_batch_pairs(const tp_physics *physics, const tp_batch *batch)
{
    return (uint32_t *)physics->tallies.items + batch->first_tally;
}

#endif
