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

#endif
