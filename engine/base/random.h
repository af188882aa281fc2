// Counter-based random numbers: no state, so threads and order cannot change them.
#ifndef TEPHRA_BASE_RANDOM_H
#define TEPHRA_BASE_RANDOM_H

#include <stdint.h>
#include <string.h>

/// A bijection in which each input bit flips about half of the output bits.
static inline uint32_t tp_mix32(uint32_t x)
{
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

static inline uint64_t tp_mix64(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

static inline uint64_t tp_hash_words(uint64_t hash, const void *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
    {
        uint32_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        hash = (hash << 23 | hash >> 41) * 0x9e3779b97f4a7c15U + word;
    }
    return hash;
}

/// A new key from a key and a number.
static inline uint32_t tp_random_key(uint32_t key, uint32_t number)
{
    return tp_mix32(key + (number + 1) * 0x9e3779b9U);
}

/// In [0, 1).
static inline float tp_random_unit(uint32_t seed)
{
    return (float)(int32_t)(tp_mix32(seed) >> 8) * 0x1p-24F;
}

/// The id is mixed before it meets the key, so no two keys share a shifted sequence.
static inline float tp_random(uint32_t key, uint32_t id, uint32_t draw)
{
    return tp_random_unit(tp_mix32(id) + tp_random_key(key, draw));
}

#endif
