#include "base/events.h"

#include "base/space.h"

enum
{
    FIRST_CAPACITY = 1024,
    MODULE_EVENT_LIMIT = 65536,
    LARGEST_CAPACITY = 2 * MODULE_EVENT_LIMIT,
};

static tephra_event *at(const tp_events *events, uint32_t index)
{
    return &events->items[(events->first + index) & (events->capacity - 1)];
}

static bool grow(tp_events *events, uint32_t capacity)
{
    tephra_event *items = tp_allocate(events->context, capacity * sizeof *items);
    if (!items)
        return false;
    for (uint32_t i = 0; i < events->count; i++)
        items[i] = *at(events, i);
    tp_events_destroy(events);
    events->items = items;
    events->capacity = capacity;
    events->first = 0;
    return true;
}

tephra_result tp_events_init(tp_events *events, tp_context *context)
{
    *events = (tp_events){.context = context};
    return grow(events, FIRST_CAPACITY) ? TEPHRA_OK : TEPHRA_ERROR_MEMORY;
}

void tp_events_destroy(tp_events *events)
{
    tp_release(events->context, events->items, events->capacity * sizeof(tephra_event));
}

void tp_events_push(tp_events *events, const tephra_event *event)
{
    bool expendable = event->type == TEPHRA_EVENT_MODULE;
    bool full = events->count >= (expendable ? MODULE_EVENT_LIMIT : LARGEST_CAPACITY);
    if (!full && events->count == events->capacity && !grow(events, 2 * events->capacity))
        full = events->starved = true;
    if (full)
    {
        tephra_event oldest;
        events->dropped++;
        if (expendable)
            return;
        tp_events_pop(events, &oldest);
    }
    *at(events, events->count++) = *event;
}

bool tp_events_pop(tp_events *events, tephra_event *event)
{
    if (events->count == 0)
        return false;
    *event = *at(events, 0);
    events->count--;
    events->first = events->count == 0 ? 0 : events->first + 1; // an empty queue starts in cache
    return true;
}

void tp_events_shift_origin(tp_events *events, tephra_position origin)
{
    for (uint32_t i = 0; i < events->count; i++)
        at(events, i)->position = tp_position_minus(at(events, i)->position, origin);
}
