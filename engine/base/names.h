// Comparing, hashing and suggesting the names that people type.
#ifndef TEPHRA_BASE_NAMES_H
#define TEPHRA_BASE_NAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

uint32_t tp_name_hash(const char *name);

/// The bytes of the character that starts `size` of them, or 0 if it is not UTF-8.
size_t tp_utf8_length(const uint8_t *bytes, size_t size);

/// Where `name` first stands among `names`, which may hold nulls, or -1.
int32_t tp_name_index(const char *const *names, uint32_t count, const char *name);

/// * stands for any text, and ? for a letter.
bool tp_pattern_matches(const char *pattern, const char *name);

/// Finds the valid name nearest to a mistyped one. Start it as `{.typed = name}`.
typedef struct tp_suggestion
{
    const char *typed;
    const char *best;
    int distance;
    char text[192];
} tp_suggestion;

void tp_suggestion_offer(tp_suggestion *suggestion, const char *candidate);

/// tp_name_index(), offering each name if there is no match.
int32_t tp_suggestion_find(tp_suggestion *suggestion, const char *const *names, uint32_t count);

/// ` (did you mean "rate"?)`, or an empty string if nothing was offered.
const char *tp_suggestion_text(tp_suggestion *suggestion);

#endif
