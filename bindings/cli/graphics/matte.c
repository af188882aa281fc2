#include "matte.h"

#include <math.h>

static const float backlight_stops = 15; // the greatest power of two in a half float

tp_frame tp_matte_backlight(tp_frame frame)
{
    float white = exp2f(backlight_stops);
    frame.background = (tephra_color){white, white, white, 1};
    frame.exposure = -backlight_stops;
    frame.bloom = 0;
    return frame;
}

static float to_linear(float value)
{
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

float tp_to_srgb(float value)
{
    return value <= 0.0031308F ? value * 12.92F : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
}

void tp_matte_combine(const uint8_t *light, const uint8_t *shadow, size_t count, uint8_t *rgba)
{
    float linear[256];
    for (int level = 0; level < 256; level++)
        linear[level] = fminf(to_linear((float)level / 255), 1);
    for (size_t i = 0; i < count; i++, light += 3, shadow += 3, rgba += 4)
    {
        float peak = fmaxf(fmaxf(linear[light[0]], linear[light[1]]), linear[light[2]]);
        float alpha = fmaxf(roundf(255 * (1 - linear[shadow[1]])), ceilf(255 * peak));
        rgba[3] = (uint8_t)alpha;
        for (int c = 0; c < 3; c++)
            rgba[c] = (uint8_t)lroundf(255 * tp_to_srgb(linear[light[c]] * 255 / fmaxf(alpha, 1)));
    }
}
