// Finds a picture's alpha from two drawings of it: one on black, and one against a backlight.
#ifndef TEPHRA_CLI_MATTE_H
#define TEPHRA_CLI_MATTE_H

#include "canvas.h"

/// From linear light.
float tp_to_srgb(float value);

/// The same view against a white so bright that its own light is lost: only its shadow shows.
tp_frame tp_matte_backlight(tp_frame frame);

/// Makes RGBA from two RGB pictures. Colour times alpha is `light`, in linear terms, so light that
/// hides nothing still gets the least alpha that can carry it.
void tp_matte_combine(const uint8_t *light, const uint8_t *shadow, size_t count, uint8_t *rgba);

#endif
