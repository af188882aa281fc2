#include "fuzz.h"

#include <stdlib.h>

enum
{
    // A few bytes of input can ask for a mesh or an image that takes seconds to fill.
    MOST_BYTES = 16 << 20,
};

const fuzz_target *const fuzz_targets[FUZZ_TARGETS] = {
    &fuzz_gltf,     &fuzz_obj,      &fuzz_settings,  &fuzz_manifest, &fuzz_payload,
    &fuzz_rewriter, &fuzz_messages, &fuzz_snapshots, &fuzz_patterns, &fuzz_zip};

rig *rig_open(const fuzz_target *target)
{
    rig *self = calloc(1, sizeof *self);
    self->target = target;
    tephra_world_desc desc = tephra_world_desc_default();
    desc.allocator = rationed_allocator(&self->memory);
    desc.deterministic = true;
    desc.role = target->role;
    shelf_make_world(&self->shelf, desc);
    self->world = self->shelf.world;
    assert_non_null(self->world);
    if (target->prepare)
        target->prepare(self);
    else
        self->memory.most = MOST_BYTES;
    return self;
}

void rig_close(rig *self)
{
    shelf_clear(&self->shelf);
    assert_int_equal(self->memory.bytes, 0);
    free(self);
}

// By the table of well-formed sequences in the Unicode Standard, section 3.9.
static bool is_utf8(const uint8_t *text)
{
    while (*text)
    {
        uint8_t lead = *text++, low = 0x80, high = 0xBF;
        if (lead < 0x80)
            continue;
        if (lead < 0xC2 || lead > 0xF4)
            return false;
        low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : low;
        high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : high;
        for (int left = 1 + (lead >= 0xE0) + (lead >= 0xF0); left > 0; left--, text++)
        {
            if (*text < low || *text > high)
                return false;
            low = 0x80;
            high = 0xBF;
        }
    }
    return true;
}

// Without strstr(), as an input may hold zeros.
bool has_complaint(span text)
{
    static const char *const COMPLAINTS[] = {"[tephra.", "attempt to ", "bad argument #"};
    for (uint32_t i = 0; i < LENGTH(COMPLAINTS); i++)
        for (size_t at = 0, matched = 0; at < text.size; at++)
        {
            char next = (char)text.data[at];
            matched = next == COMPLAINTS[i][matched] ? matched + 1 : next == COMPLAINTS[i][0];
            if (COMPLAINTS[i][matched] == '\0')
                return true;
        }
    return false;
}

void check_message(const char *message, const char *start)
{
    size_t length = strlen(start);
    if (strncmp(message, start, length) != 0 || strlen(message) < length + 8)
        fail_msg("this does not name \"%s\" and a cause: %s", start, message);
    if (!is_utf8((const uint8_t *)message))
        fail_msg("this is not UTF-8: %s", message);
    if (has_complaint((span){(const uint8_t *)message, strlen(message)}))
        fail_msg("this is an internal error: %s", message);
}

uint32_t check_reports(tephra_world *world, const char *start)
{
    uint32_t errors = 0;
    for (const char *text; (text = tephra_world_poll_log(world, TEPHRA_LOG_WARNING));)
        check_message(text, start);
    for (const char *text; (text = tephra_world_poll_log(world, TEPHRA_LOG_ERROR)); errors++)
        check_message(text, start);
    return errors;
}

char *span_copy(span bytes)
{
    char *copy = calloc(bytes.size + 1, 1);
    return bytes.size > 0 ? memcpy(copy, bytes.data, bytes.size) : copy;
}
