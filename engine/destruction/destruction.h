// Health, breaking, the budget and policy. Deciding a break changes a record, and showing it, when
// the budget allows, makes fragments.
#ifndef TEPHRA_DESTRUCTION_DESTRUCTION_H
#define TEPHRA_DESTRUCTION_DESTRUCTION_H

#include "base/events.h"
#include "base/handles.h"
#include "destruction/objects.h"
#include "destruction/wire.h"

#include <tephra/policy.h>

enum
{
    TP_STEPS_REMEMBERED = 9,
};

/// A break or a detachment that has been decided, and is yet to be seen.
typedef struct tp_request
{
    tephra_destructible object;
    uint64_t ticket;
    bool whole;
    tephra_hit hit;
    tephra_vec3 origin; // of a whole break's impulse, in the mesh
    double lifespan;
} tp_request;

typedef struct tp_queue
{
    tp_request *items;
    size_t capacity, first, end;
    uint64_t tickets; // given out so far
    uint32_t waiting; // that have not been withdrawn
    double spent;     // in this frame
    double budget;    // NaN until the policy has been asked in this frame
} tp_queue;

typedef struct tp_rulers
{
    double (*scripts)(void *state, tephra_hook hook, double given, const tephra_question *question,
                      void *kind);
    void *script_state;
    uint32_t script_hooks;
    tephra_policy *host;
    void *host_user;
    uint32_t scolded; // the hooks whose nonsense from the host has been reported
    bool *asking;     // true while either runs, so that the world refuses changes
} tp_rulers;

/// An object that a search found, and its nearest point.
typedef struct tp_find
{
    tp_object *object;
    tp_contact contact;
} tp_find;

struct tp_destruction
{
    tp_context *context;
    tp_pool *pool;
    tp_meshes *meshes;
    tp_colliders *colliders;
    tp_physics *physics;
    tp_events *unread;    // by the host
    const bool *on_trial; // the latest change of kinds may yet be undone
    tephra_world_desc settings;

    tp_kinds kinds;
    tp_records records;
    tp_handles objects;
    uint32_t object_count;
    tp_queue queue;
    tp_piece *oldest, *newest;
    uint32_t loose;
    double now;
    uint64_t steps;

    bool awaiting;      // some object waits for meshes
    bool formless;      // and has none meanwhile
    bool starved;       // or for memory
    bool any_fresh;     // some object is
    bool any_formers;   // some object has a former look
    uint64_t arrivals;  // of meshes, when the objects last followed
    double next_review; // when a kind stops lingering

    tp_events untold; // to the kinds' hooks
    bool telling;
    bool telling_debris;

    tp_rulers rulers;
    double fps, wave_size; // as reported; NaN for no rate
    double recent_steps[TP_STEPS_REMEMBERED], usual_step;

    tp_bytes outgoing, snapshot;
    size_t sent; // bytes of `outgoing`

    uint64_t searches;
    tp_find *finds;
    size_t find_capacity;
    tephra_destructible *overlaps;
    size_t overlap_capacity;

    // What the functions that return a pointer point to.
    tephra_status status;
    tephra_destructible_info info;
    tephra_fragment fragment;
    tephra_ray_hit ray_hit;
};

/// The caller has set the members up to `settings`, and `rulers.asking`, and zeroed the rest.
tephra_result tp_destruction_init(tp_destruction *self);
/// Removes every object and kind.
void tp_destruction_clear(tp_destruction *self);
void tp_destruction_destroy(tp_destruction *self);

/// Null if the slot is free.
static inline tp_object *tp_destruction_object_at(const tp_destruction *self, uint32_t slot)
{
    return self->objects.slots[slot].object;
}

/// Null for a stale handle.
static inline tp_object *tp_destruction_object(const tp_destruction *self,
                                               tephra_destructible handle)
{
    return tp_handles_get(&self->objects, handle.index, handle.generation);
}

/// Has the objects follow any new kinds and meshes. Returns whether there were any.
bool tp_destruction_catch_up(tp_destruction *self);
/// Keeps the meshes of the kind with this name for a while, in case another is placed.
void tp_destruction_linger(tp_destruction *self, tp_lineage *lineage);

/// Moves the fragments, and ends the lives that are over.
tephra_result tp_destruction_advance(tp_destruction *self, double dt);
/// The next frame starts here, with a whole budget.
void tp_destruction_end_frame(tp_destruction *self);
void tp_destruction_shift_origin(tp_destruction *self, tephra_position origin);

/// Tells the host now, and the kind's hook at the next tp_destruction_tell(). A null `hit` is at
/// the object.
void tp_destruction_raise(tp_destruction *self, const tp_object *object, tephra_event_type type,
                          const tephra_hit *hit, uint32_t piece);
/// Runs the hooks for what has been raised, and for what they raise. Inside one it does nothing.
void tp_destruction_tell(tp_destruction *self);

/// After any change to when the record's lifespan or its pieces' end.
void tp_destruction_schedule(tp_destruction *self, tp_record *record);
/// Starts a broken record's lifespan, unless it has begun.
void tp_destruction_start_lifespan(tp_destruction *self, tp_record *record);
/// The record is gone, and debris is freed.
void tp_destruction_finish(tp_destruction *self, tp_record *record);

/// Makes room for one request.
bool tp_queue_reserve(tp_destruction *self);
/// Detaches a piece in the record. It leaves with the next request. The object has its pieces.
void tp_queue_piece(tp_destruction *self, tp_object *object, uint32_t piece, float impulse);
/// Sets the request's `object` and `ticket`, and serves the queue. Room has been made.
void tp_queue_push(tp_destruction *self, tp_object *object, tp_request request);
/// Shows as many as the budget allows, in order. One that memory does not allow keeps its place.
tephra_result tp_queue_serve(tp_destruction *self);
/// Breaks the record, and its object, if it has one, in its turn. Room has been made.
void tp_destruction_break(tp_destruction *self, tp_record *record, tp_request request);
/// The centre of the joint bounds of the pieces that are attached, in the mesh.
tephra_vec3 tp_object_middle(const tp_object *object);

/// Not on a client, nor from the hooks of debris, which other machines may not have.
static inline bool tp_destruction_may_damage(const tp_destruction *self)
{
    return self->settings.role != TEPHRA_ROLE_CLIENT && !self->telling_debris;
}

/// The authority's part: all of it happens, or none.
tephra_result tp_destruction_damage(tp_destruction *self, tp_object *object, const tephra_hit *hit);
/// Writes null if none is made.
tephra_result tp_destruction_debris(tp_destruction *self, tp_kind *kind,
                                    const tephra_place_desc *desc, tp_object **made);
/// Returns whether the kind's meshes are now kept. `health_fraction` may be null.
bool tp_destruction_preload(tp_destruction *self, tp_kind *kind, const float *health_fraction);

tephra_status tp_destruction_status(tp_destruction *self);
/// Fills in the question's `status` and the kind's settings. `kind` is null for the budget.
double tp_destruction_ask(tp_destruction *self, tephra_hook hook, double given, const tp_kind *kind,
                          tephra_question question);

/// Null if it meets nothing.
const tephra_ray_hit *tp_destruction_raycast(tp_destruction *self, tephra_position from,
                                             tephra_position to, uint32_t targets,
                                             const tp_collider **scenery);
/// Null for want of memory.
const tephra_destructible *tp_destruction_overlap(tp_destruction *self, tephra_position origin,
                                                  double radius, uint32_t *count);
tephra_result tp_destruction_radial_damage(tp_destruction *self, const tephra_blast_desc *blast);

#endif
