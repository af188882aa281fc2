// What the kernels call in each other, under the names of one processor path.
#ifndef TEPHRA_PHYSICS_KERNELS_KERNELS_H
#define TEPHRA_PHYSICS_KERNELS_KERNELS_H

#include "physics/kernels/octet.h"

#define tp_find_seam KERNEL(find_seam)
#define tp_measure_pack KERNEL(measure_pack)
#define tp_collide_pack KERNEL(collide_pack)
#define tp_batch_scratch_size KERNEL(batch_scratch_size)
#define tp_solve_batch KERNEL(solve_batch)
#define tp_brace_pinched KERNEL(brace_pinched)
#define tp_advance_body KERNEL(advance_body)
#define tp_rest_islands KERNEL(rest_islands)

void tp_find_seam(const tp_piece *a, const tp_piece *b, tp_seam *seam);
void tp_measure_pack(const tp_physics *physics, tp_pack *pack, uint32_t lanes);
void tp_collide_pack(const tp_physics *physics, tp_pack *pack);
size_t tp_batch_scratch_size(const tp_batch *batch);
void tp_solve_batch(const tp_physics *physics, const tp_batch *batch, void *scratch);

/// A body while its batch is solved.
typedef struct tp_slot
{
    /// Each is a linear part, a spare float, an angular part and another spare.
    float velocity[TP_OCTET], opening[TP_OCTET], moved[TP_OCTET];
    float inverse[TP_OCTET]; // of the inertia in the world, as a tp_symmetric, then of the mass
    tp_body *body;
    uint32_t parent; // in a union-find of the islands
    float pace, usual_pace;
    float reach, path; // over a whole watch, in its last step; `reach` is otherwise infinite
    bool restless, held;
    tp_body *first_sleeper;
    float bulk, burden;  // its mass here, and that of the heaviest body that it touches
    tephra_vec3 pressed; // the way that one pushes
    bool grounded;
} tp_slot;

/// Makes a body heavier while a far heavier one presses it against something.
void tp_brace_pinched(const tp_physics *physics, const tp_batch *batch, tp_slot *slots);
/// Takes the solver's result.
void tp_advance_body(const tp_physics *physics, tp_slot *slot);
void tp_rest_islands(const tp_physics *physics, const tp_batch *batch, tp_slot *slots);

#endif
