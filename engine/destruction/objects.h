// A placed object: what is seen and touched of a damage record. It can be rebuilt from that alone.
#ifndef TEPHRA_DESTRUCTION_OBJECTS_H
#define TEPHRA_DESTRUCTION_OBJECTS_H

#include "destruction/kinds.h"
#include "destruction/records.h"
#include "geometry/vector.h"

typedef struct tp_destruction tp_destruction;

typedef enum tp_piece_state
{
    TP_ATTACHED,
    TP_LEAVING, // detached, but it stands where it was until the budget allows
    TP_LOOSE,
    TP_NOTIONAL, // loose on the clients of a dedicated server
    TP_ABSENT,
} tp_piece_state;

typedef struct tp_piece
{
    struct tp_object *object;
    struct tp_piece *older, *newer; // of all that are loose
    union
    {
        uint64_t ticket; // of the request that it is leaving with
        double end;      // of its life, after that
    };
    float impulse; // in N s, for when it leaves
    float ending;  // seconds that it takes to shrink or fade
    tp_piece_state state;
    bool fresh; // it has come loose, and is yet to be offered its kind's effects
} tp_piece;

typedef struct tp_object
{
    tephra_destructible handle;
    tp_record *record;
    tephra_destructible_state state;
    tp_pose pose;
    float scale;
    tephra_vec3 velocity;
    uint64_t user;
    bool cosmetic;
    bool is_actor;   // of a scene, so its damage outlasts its removal
    uint32_t *alive; // a count of the debris that one pack's scripts have made, or null

    // It uses each of these kinds. They are one and the same but for a reload.
    tp_kind *kind;  // whose settings and hooks it has
    tp_kind *look;  // whose form it has; null until that has loaded
    tp_kind *mould; // whose kit made `group`
    /// What a new fracture displaced, until the reload can no longer be undone.
    tp_kind *former_look;
    tp_wounds *former_wounds;

    bool built;  // its colliders are as they should be
    bool parted; // it is seen as pieces
    bool solid;  // `collider` is in the world
    tp_collider collider;
    tp_collider *piece_colliders; // those in the world have an owner
    tp_piece *pieces;             // null until one moves
    tp_group *group;
    uint32_t standing, loose; // pieces
    bool restless;            // pieces have come loose since it last settled
    bool fresh;               // some piece is
    uint8_t effects_started[TEPHRA_MAX_FRAGMENT_EFFECTS];
    double next_end;    // of a piece's life
    double ending_from; // when the first of them starts to shrink or fade

    uint32_t requests;     // in the queue
    uint64_t first_ticket; // earlier requests have been withdrawn
    uint64_t serial, revision;
    uint64_t search; // the latest that found it, as its find number `find`
    uint32_t find;
    size_t size;
    char id_text[];
} tp_object;

static inline const tp_form *tp_object_form(const tp_object *object)
{
    return &object->look->form;
}

/// From the mesh to the world.
static inline tephra_position tp_object_point(const tp_object *object, tephra_vec3 point)
{
    tephra_vec3 arm = tp_rotate(object->pose.rotation, point);
    return tp_position_plus(object->pose.position, tp_widen(arm), object->scale);
}

/// From the world to the mesh.
tephra_vec3 tp_object_localize(const tp_object *object, tephra_position point);

/// `desc` has been checked, and no placed object has its id. Returns null for want of memory.
tp_object *tp_object_create(tp_destruction *self, tp_kind *kind, const tephra_place_desc *desc,
                            bool cosmetic);
/// With `remember`, the record of one that has an id and damage stays.
void tp_object_destroy(tp_destruction *self, tp_object *object, bool remember);

/// Takes up the kind that has its name now, and that kind's form if it is ready or `wait` is set.
/// Returns false if there is more to do later. With a `wait`, that is for want of memory.
bool tp_object_follow(tp_destruction *self, tp_object *object, bool wait);
/// Waits for a form only if it has none. Returns false for want of memory.
bool tp_object_need_form(tp_destruction *self, tp_object *object);
void tp_object_drop_former(tp_destruction *self, tp_object *object);

/// Throws away all that its record does not say, and starts again from that.
void tp_object_rebuild(tp_destruction *self, tp_object *object);
void tp_object_withdraw_requests(tp_destruction *self, tp_object *object);

void tp_object_move(tp_destruction *self, tp_object *object, tp_pose to);

/// Gives a collider to what stands, and to nothing else. What memory does not allow is put off.
void tp_object_build(tp_destruction *self, tp_object *object);
void tp_object_drop_colliders(tp_destruction *self, tp_object *object);
/// Points the colliders at the shapes of a new form, whose vertices are the old one's.
void tp_object_swap_shapes(tp_object *object);
/// As it would be if the piece stood. It is not in the world, and has no bounds.
tp_collider tp_object_piece_collider(const tp_object *object, uint32_t piece);

tp_piece_state tp_object_piece_state(const tp_object *object, uint32_t piece);

static inline bool tp_piece_stands(tp_piece_state state)
{
    return state == TP_ATTACHED || state == TP_LEAVING;
}

/// Each makes room, and fails only for want of memory.
bool tp_object_need_pieces(tp_destruction *self, tp_object *object);
bool tp_object_need_group(tp_destruction *self, tp_object *object);
/// Makes a body of a piece that stood. Cannot fail after those two.
void tp_piece_loosen(tp_destruction *self, tp_piece *piece, double lifespan);
/// Ends the lives that are over by `now`.
void tp_object_expire_pieces(tp_destruction *self, tp_object *object, double now);
void tp_object_drop_pieces(tp_destruction *self, tp_object *object);
/// Takes loose pieces away until no more than the cap are left, the oldest sleepers first.
void tp_destruction_enforce_cap(tp_destruction *self);

/// The seconds that shrinking or fading takes.
static inline double tp_ending_length(double lifespan)
{
    return fmin(1, lifespan / 2);
}

double tp_object_health(const tp_object *object);
tephra_destructible_info tp_object_read(const tp_object *object);
tephra_fragment tp_object_read_piece(const tp_destruction *self, const tp_object *object,
                                     uint32_t piece);
/// Round all of it that may be seen. False if that is nothing.
bool tp_object_bounds(const tp_destruction *self, const tp_object *object, tephra_bounds *bounds);

#endif
