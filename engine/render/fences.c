#include "render/fences.h"

// Fences pass in order, so a later one stands in for any that could not be made or kept.
void tp_fences_insert(tp_fences *fences, tp_backend *backend)
{
    fences->latest++;
    fences->count -= fences->count == TP_FENCE_SLOTS;
    uint32_t slot = (fences->first + fences->count) % TP_FENCE_SLOTS;
    fences->numbers[slot] = fences->latest;
    fences->count += backend->calls->set_fence(backend, slot);
}

void tp_fences_poll(tp_fences *fences, tp_backend *backend)
{
    for (; fences->count > 0 && backend->calls->has_passed(backend, fences->first); fences->count--)
    {
        fences->passed = fences->numbers[fences->first];
        fences->first = (fences->first + 1) % TP_FENCE_SLOTS;
    }
}
