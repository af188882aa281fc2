// How an effect and its emitters are drawn.
#ifndef TEPHRA_PARTICLES_LOOK_H
#define TEPHRA_PARTICLES_LOOK_H

#include "draw/view.h"
#include "particles/compiler.h"
#include "particles/effect.h"

#include <tephra/look.h>

/// What an emitter's particles are drawn as.
typedef enum tp_form
{
    TP_FORM_SPRITES,
    TP_FORM_QUADS, ///< Sprites with a facing, a pivot or a flipbook.
} tp_form;

typedef struct tp_flipbook
{
    uint32_t columns, rows, frames;
    bool timed; // `pace` is in frames a second, and not in cycles a life
    bool loop, random_start, blend;
    tp_value pace;
} tp_flipbook;

typedef struct tp_look
{
    tp_form form;
    tephra_facing facing;
    tephra_space axis_space;
    tp_value axis, stretch, pivot, softness, intensity;
    tp_flipbook flipbook;
} tp_look;

typedef struct tp_effect_look
{
    tp_value tint, hue;
} tp_effect_look;

/// Comes after the effect's parameters, and before its emitters.
bool tp_compile_effect_look(const tp_compiler *compiler, const tephra_effect_desc *desc);

/// Comes after the emitter's modules and spawning, and before a ring's store.
bool tp_compile_look(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                     tp_emitter_def *emitter);
/// The emitter may be compiled only in part, or be all zeros.
void tp_release_look(const tp_definition *definition, const tp_emitter_def *emitter);

static inline tp_form tp_form_of(const tp_emitter_def *def)
{
    return def->look ? def->look->form : TP_FORM_SPRITES;
}

/// A value that all of an emitter's particles share, as it is now. `draw` tells apart the random
/// numbers of ranges, which are the same throughout an effect.
void tp_look_value(const tp_emitter *emitter, const tp_value *value, uint32_t draw, float out[4]);

/// The effect's tint and hue alone. Returns false if they change nothing.
bool tp_effect_style(const tp_emitter *emitter, tephra_style *style);
/// Those, and the look of the emitter's sprites.
bool tp_look_style(const tp_emitter *emitter, tephra_style *style);

/// The emitter has a look.
tephra_quad_rule tp_look_rule(const tp_emitter *emitter, const tp_eye *eye);

/// How far from its particle a sprite can reach, if no side of any is over `size`. `top_speed`, in
/// the world, is asked only of an emitter that stretches.
float tp_look_reach(const tp_emitter *emitter, float size, float (*top_speed)(const tp_emitter *));

#endif
