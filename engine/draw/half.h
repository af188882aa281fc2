// IEEE 754 half floats, for processors that have no instruction for them.
#ifndef TEPHRA_DRAW_HALF_H
#define TEPHRA_DRAW_HALF_H

#include <stdint.h>
#include <string.h>

#define TP_LARGEST_HALF 65504.0F

/// `value` is 0 to 65504. Rounds to the nearest, and ties to even.
static inline uint16_t tp_half(float value)
{
    if (value < 0x1p-14F) // subnormal: a count of steps of 2^-24, rounded by the addition
        return (uint16_t)((value * 0x1p24F + 0x1p23F) - 0x1p23F);
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits -= (127U - 15U) << 23;
    return (uint16_t)((bits + 0xFFFU + (bits >> 13 & 1U)) >> 13);
}

/// As an instance holds a colour: not negative, finite, and with an alpha of at most 1.
static inline void tp_half_color(const float color[4], uint16_t halves[4])
{
    for (int c = 0; c < 4; c++)
    {
        float most = c == 3 ? 1 : TP_LARGEST_HALF;
        halves[c] = tp_half(color[c] > 0 ? (color[c] < most ? color[c] : most) : 0);
    }
}

/// `value`, or 0 if it is so large that its square might not be finite.
static inline float tp_tame(float value)
{
    return value > -1e18F && value < 1e18F ? value : 0;
}

#endif
