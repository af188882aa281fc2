// The loops over particles. This folder is compiled twice, for AVX2 and for any processor, and a
// world picks one table of functions when it is created.
#ifndef TEPHRA_PARTICLES_KERNELS_KERNELS_H
#define TEPHRA_PARTICLES_KERNELS_KERNELS_H

#include "particles/blocks.h"
#include "particles/effect.h"

#include <tephra/look.h>

enum
{
    TP_BEGIN = 1,   ///< Age, and reset the current values.
    TP_MOVE = 2,    ///< After the modules.
    TP_SURVEY = 4,  ///< Last: mark the dead and measure the rest.
    TP_NEWBORN = 8, ///< The survey must measure sizes even if they do not change.
};

/// A run of built-in modules, a bit for each, with the parts of a step that go round it.
typedef struct tp_stage
{
    uint64_t modules;
    uint32_t parts;
} tp_stage;

typedef struct tp_survey
{
    tp_box extent;
    float largest;
    float longest_life; // only where a custom module may set it; infinite for an immortal
    uint32_t deaths;
    bool strayed;
} tp_survey;

/// The births that fall in one block.
typedef struct tp_birth
{
    float ages[TEPHRA_LANES];
    float phases[TEPHRA_LANES];    // of the emitter's duration
    uint32_t hashes[TEPHRA_LANES]; // of the ids
    tephra_birth_poses poses;
    const tp_frame *frame;
    uint32_t count;
} tp_birth;

/// The current size and colour of up to a block of particles, wherever they are.
typedef struct tp_looks
{
    float size_scratch[3][TEPHRA_LANES], color_scratch[4][TEPHRA_LANES];
    const float *size, *color; // the first of 3 and 4 columns
} tp_looks;

/// From an emitter's blocks to positions relative to the eye.
typedef struct tp_placement
{
    tp_basis basis;
    tephra_vec3 offset;
} tp_placement;

typedef void tp_advance_kernel(const tp_emitter *emitter, uint32_t first_block, uint32_t end_block,
                               float dt, tp_stage stage, tp_survey *survey);
/// For newborn particles, each with its own `dt`. It makes no survey.
typedef void tp_advance_lanes_kernel(const tp_emitter *emitter, tephra_block *lanes, uint32_t count,
                                     const float *dt, tp_stage stage);
/// Clears the lanes, and gives births `index` onwards of the run their ids, times and places. The
/// caller sets the birth's `frame` and `count`.
typedef void tp_begin_births_kernel(const tp_emitter *emitter, tephra_block *lanes,
                                    const tp_births *births, uint32_t index, tp_birth *birth);
typedef void tp_spawn_kernel(const tp_emitter *emitter, tephra_block *lanes, const tp_birth *birth,
                             uint64_t modules);
/// Gives a block's particles what they would have drawn at birth from a module's range.
typedef void tp_redraw_kernel(const tp_emitter *emitter, tephra_block *block, uint32_t count,
                              const tp_module *module, uint32_t input);
typedef void tp_looks_kernel(const tp_emitter *emitter, const tephra_block *lanes, uint32_t count,
                             tp_looks *looks);
typedef void tp_sprites_kernel(const tp_emitter *emitter, uint32_t first, uint32_t count,
                               const tp_placement *placement, tephra_sprite *sprites);
typedef void tp_quads_kernel(const tp_emitter *emitter, uint32_t first, uint32_t count,
                             const tp_placement *placement, const tephra_quad_rule *rule,
                             tephra_quad *quads);

typedef struct tp_kernels
{
    const char *name;
    tp_advance_kernel *advance;
    tp_advance_lanes_kernel *advance_lanes;
    tp_begin_births_kernel *begin_births;
    tp_spawn_kernel *spawn;
    tp_redraw_kernel *redraw;
    tp_looks_kernel *looks;
    tp_sprites_kernel *sprites;
    tp_quads_kernel *quads;
} tp_kernels;

extern const tp_kernels tp_kernels_portable;
extern const tp_kernels tp_kernels_avx2; // only where TP_X86_64 is defined

#endif
