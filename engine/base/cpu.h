// What the processor can do, and its floating-point mode.
#ifndef TEPHRA_BASE_CPU_H
#define TEPHRA_BASE_CPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) || defined(_M_X64)
#define TP_X86_64 1
#include <xmmintrin.h>
#endif
#ifdef _MSC_VER
#include <intrin.h>
#define TP_ALWAYS_INLINE __forceinline
#else
#define TP_ALWAYS_INLINE inline __attribute__((always_inline))
#endif

/// AVX2, FMA and F16C, with the operating system's support.
bool tp_cpu_has_avx2(void);

/// Flushes denormals to zero on this thread: drag decays a velocity into them, where some
/// processors are a hundred times slower. Returns what tp_float_mode_leave() needs.
static inline uint32_t tp_float_mode_enter(void)
{
#ifdef TP_X86_64
    uint32_t previous = _mm_getcsr();
    _mm_setcsr(0x9FC0); // round to nearest, no traps, flush to zero, denormals are zero
    return previous;
#else
    return 0;
#endif
}

static inline void tp_float_mode_leave(uint32_t previous)
{
#ifdef TP_X86_64
    _mm_setcsr(previous);
#else
    (void)previous;
#endif
}

static TP_ALWAYS_INLINE void tp_prefetch(const void *start, size_t size)
{
    for (const char *line = start; line < (const char *)start + size; line += 64)
#ifdef _MSC_VER
        _mm_prefetch(line, _MM_HINT_T0);
#else
        __builtin_prefetch(line);
#endif
}

/// `bits` is not 0.
static inline uint32_t tp_lowest_bit(uint64_t bits)
{
#ifdef _MSC_VER
    unsigned long index;
    _BitScanForward64(&index, bits);
    return index;
#else
    return (uint32_t)__builtin_ctzll(bits);
#endif
}

static inline uint32_t tp_count_bits(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

#endif
