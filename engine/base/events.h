// A first-in, first-out queue of events that grows up to a limit.
#ifndef TEPHRA_BASE_EVENTS_H
#define TEPHRA_BASE_EVENTS_H

#include "base/context.h"

#include <tephra/effect.h>

typedef struct tp_events
{
    tp_context *context;
    tephra_event *items;
    uint32_t capacity; // a power of two
    uint32_t first, count;
    uint64_t dropped;
    bool starved; // one was dropped for want of memory
} tp_events;

tephra_result tp_events_init(tp_events *events, tp_context *context);
void tp_events_destroy(tp_events *events);

/// A full queue drops a new module event, so a flood of those never costs one of the engine's own.
/// Those have as much room again, and past that push out the oldest.
void tp_events_push(tp_events *events, const tephra_event *event);

bool tp_events_pop(tp_events *events, tephra_event *event);

void tp_events_shift_origin(tp_events *events, tephra_position origin);

#endif
