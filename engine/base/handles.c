#include "base/handles.h"

tp_handle tp_handles_add(tp_handles *handles, tp_context *context, void *object)
{
    if (handles->first_free == 0)
    {
        if (!tp_reserve(context, &handles->slots, &handles->capacity, handles->count + (size_t)1,
                        sizeof(tp_slot)))
            return (tp_handle){0};
        handles->slots[handles->count] = (tp_slot){.generation = 1};
        handles->first_free = ++handles->count;
    }
    uint32_t index = handles->first_free - 1;
    tp_slot *slot = &handles->slots[index];
    handles->first_free = slot->next_free;
    slot->object = object;
    return (tp_handle){index, slot->generation};
}

void tp_handles_remove(tp_handles *handles, uint32_t index)
{
    tp_slot *slot = &handles->slots[index];
    slot->object = NULL;
    if (++slot->generation == 0)
        return; // out of generations: the slot retires, so no old handle ever matches again
    slot->next_free = handles->first_free;
    handles->first_free = index + 1;
}

void tp_handles_destroy(tp_handles *handles, tp_context *context)
{
    tp_release(context, handles->slots, handles->capacity * sizeof(tp_slot));
    *handles = (tp_handles){0};
}
