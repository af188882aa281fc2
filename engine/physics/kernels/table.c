#include "physics/kernels/kernels.h"

const tp_physics_kernels KERNEL(physics_kernels) = {
    .find_seam = tp_find_seam,
    .measure = tp_measure_pack,
    .collide = tp_collide_pack,
    .scratch_size = tp_batch_scratch_size,
    .solve = tp_solve_batch,
};
