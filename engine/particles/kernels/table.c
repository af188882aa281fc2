#include "particles/kernels/lanes.h"

const tp_kernels KERNEL(kernels) = {
    .name = WIDTH > 1 ? "avx2" : "portable",
    .advance = KERNEL(advance),
    .advance_lanes = KERNEL(advance_lanes),
    .begin_births = KERNEL(begin_births),
    .spawn = KERNEL(spawn),
    .redraw = KERNEL(redraw),
    .looks = KERNEL(looks),
    .sprites = KERNEL(sprites),
    .quads = KERNEL(quads),
};
