// Numbers the fences in a back end's slots, and knows how far the GPU has come.
#ifndef TEPHRA_RENDER_FENCES_H
#define TEPHRA_RENDER_FENCES_H

#include "render/backend.h"

/// Zeroed, it has no fences. Numbers count up from 1.
typedef struct tp_fences
{
    uint64_t latest, passed;
    uint32_t first, count;
    uint64_t numbers[TP_FENCE_SLOTS];
} tp_fences;

/// Puts fence `latest` + 1 after the draws so far.
void tp_fences_insert(tp_fences *fences, tp_backend *backend);

/// Brings `passed` up to date. Never waits.
void tp_fences_poll(tp_fences *fences, tp_backend *backend);

#endif
