#include "base/names.h"

#include "base/context.h"

#include <stdio.h>
#include <string.h>

enum
{
    COMPARED = 64, // bytes of each name; the rest cannot change which is nearest by much
};

uint32_t tp_name_hash(const char *name)
{
    uint32_t hash = 2166136261U; // FNV-1a
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619U;
    return hash;
}

size_t tp_utf8_length(const uint8_t *bytes, size_t size)
{
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xF0 ? 4 : 2 + (size_t)(bytes[0] >= 0xE0);
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > size)
        return 0;
    uint32_t code = bytes[0] & 0x7FU >> length;
    for (size_t i = 1; i < length; i++)
    {
        if (bytes[i] >> 6 != 2)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    return code >= LEAST[length] && code <= 0x10FFFF && code >> 11 != 0x1B ? length : 0;
}

int32_t tp_name_index(const char *const *names, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++)
        if (names[i] && strcmp(names[i], name) == 0)
            return (int32_t)i;
    return -1;
}

static const char *next_letter(const char *text)
{
    text++;
    while (((unsigned char)*text & 0xC0) == 0x80) // the rest of a letter in UTF-8
        text++;
    return text;
}

// Only the latest star is ever tried again, so no pattern takes more than quadratic time.
bool tp_pattern_matches(const char *pattern, const char *name)
{
    const char *after_star = NULL, *resume = NULL;
    while (*name)
    {
        if (*pattern == '*')
        {
            after_star = ++pattern;
            resume = name;
        }
        else if (*pattern == '?' || *pattern == *name)
            name = *pattern++ == '?' ? next_letter(name) : name + 1;
        else if (after_star)
        {
            pattern = after_star;
            name = resume = next_letter(resume);
        }
        else
            return false;
    }
    while (*pattern == '*')
        pattern++;
    return !*pattern;
}

// Edits from one name to the other, where swapping two neighbours counts as one.
static int edit_distance(const char *a, const char *b)
{
    int rows = (int)TP_MIN(strlen(a), COMPARED), columns = (int)TP_MIN(strlen(b), COMPARED);
    int table[COMPARED + 1][COMPARED + 1] = {{0}};
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++)
        {
            int edits = i + j;
            if (i > 0 && j > 0)
            {
                edits = TP_MIN(table[i - 1][j], table[i][j - 1]) + 1;
                edits = TP_MIN(edits, table[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits = TP_MIN(edits, table[i - 2][j - 2] + 1);
            table[i][j] = edits;
        }
    return table[rows][columns];
}

void tp_suggestion_offer(tp_suggestion *suggestion, const char *candidate)
{
    int distance = edit_distance(suggestion->typed, candidate);
    if (!suggestion->best || distance < suggestion->distance)
    {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

int32_t tp_suggestion_find(tp_suggestion *suggestion, const char *const *names, uint32_t count)
{
    int32_t index = tp_name_index(names, count, suggestion->typed);
    for (uint32_t i = 0; index < 0 && i < count; i++)
        tp_suggestion_offer(suggestion, names[i]);
    return index;
}

const char *tp_suggestion_text(tp_suggestion *suggestion)
{
    if (!suggestion->best)
        return "";
    char name[sizeof suggestion->text - sizeof " (did you mean \"\"?)"];
    if ((size_t)snprintf(name, sizeof name, "%s", suggestion->best) >= sizeof name)
        tp_cut_text(name, sizeof name);
    snprintf(suggestion->text, sizeof suggestion->text, " (did you mean \"%s\"?)", name);
    return suggestion->text;
}
