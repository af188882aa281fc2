#include "assets/json.h"

#include "assets/text.h"

#include <stdio.h>
#include <string.h>

enum
{
    MOST_VALUES = 2 * 1024 * 1024, // cJSON takes some 100 bytes of the C library's for each
    MOST_MEMBERS = 1024,           // it finds one by looking at them all
    MOST_DEPTH = 128,
    MOST_DIGITS = 40, // it reads 63 characters of a number
    NUMBER_GROWTH = 8,
};

typedef struct scanner
{
    const char *in, *end;
    char *out;
    uint32_t values, depth;
    uint32_t members[MOST_DEPTH + 1];
} scanner;

// cJSON gives numbers to strtod(), whose decimal point is the host's to choose. So 1.25 becomes
// 125e-2.
static void copy_number(scanner *self)
{
    const char *start = self->in;
    while (tp_is_digit(*self->in))
        *self->out++ = *self->in++;
    if (self->in[0] != '.' || !tp_is_digit(self->in[1]))
        return;
    int places = 0;
    for (self->in++; tp_is_digit(*self->in); self->in++)
        if (self->in - start < MOST_DIGITS)
        {
            *self->out++ = *self->in;
            places++;
        }
    int exponent = tp_text_exponent(&self->in) - places;
    self->out += snprintf(self->out, NUMBER_GROWTH, "e%d", exponent);
}

static bool copy_string(scanner *self)
{
    const char *close = self->in + 1;
    while (close < self->end && *close != '"')
        close += *close == '\\' ? 2 : 1;
    size_t size = (size_t)(TP_MIN(close + 1, self->end) - self->in);
    memcpy(self->out, self->in, size);
    self->in += size;
    self->out += size;
    return close < self->end;
}

static const char *copy_mark(scanner *self)
{
    _Static_assert(MOST_VALUES == 2097152 && MOST_MEMBERS == 1024 && MOST_DEPTH == 128, "below");
    char mark = *self->out++ = *self->in++;
    bool opens = mark == '[' || mark == '{';
    if (opens && self->depth == MOST_DEPTH)
        return "JSON may be nested at most 128 deep";
    if (opens)
        self->members[++self->depth] = 0;
    const char *next = self->in + (mark == ',' ? strspn(self->in, " \t\r\n") : 0);
    if (mark == ',' && (*next == ']' || *next == '}'))
        return "JSON allows no comma after the last item";
    if ((mark == ']' || mark == '}') && self->depth > 0)
        self->depth--;
    if ((opens || mark == ',') && ++self->values > MOST_VALUES)
        return "JSON may have at most 2097152 values";
    if (mark == ':' && ++self->members[self->depth] > MOST_MEMBERS)
        return "a JSON object may have at most 1024 members";
    return NULL;
}

static uint32_t line_of(const char *text, const char *place)
{
    uint32_t line = 1;
    for (; text < place; text++)
        line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line;
}

static size_t room_for_copy(const char *text, size_t length)
{
    size_t points = 0;
    for (size_t i = 0; i < length; i++)
        points += text[i] == '.';
    return length + (TP_MIN(points, MOST_VALUES) + 2) * NUMBER_GROWTH;
}

static cJSON *parse(tp_arena *arena, const char *name, const char *text, size_t length)
{
    size_t room = room_for_copy(text, length);
    char *copy = tp_arena_array(arena, room + 1, 1);
    if (!copy)
        return NULL;
    scanner self = {.in = text, .end = text + length, .out = copy};
    const char *fault = NULL;
    bool closed = true;
    while (self.in < self.end && !fault)
    {
        if (*self.in == '"')
            closed = copy_string(&self);
        else if (!tp_is_digit(*self.in))
            fault = copy_mark(&self);
        else if ((size_t)(self.out - copy + (self.end - self.in)) + NUMBER_GROWTH > room)
            fault = "the JSON has too many numbers";
        else
            copy_number(&self);
    }

    // cJSON also keeps the place of a fault in a global, which another thread may change.
    const char *stop = self.out;
    cJSON *root =
        fault || tp_is_cancelled(arena->context) ? NULL : cJSON_ParseWithOpts(copy, &stop, true);
    if (root)
        return root;
    bool at_end = stop + strspn(stop, " \t\r\n") >= self.out;
    if (!fault && (!closed || (self.depth > 0 && at_end)))
        fault = closed ? "the JSON ends early: the file is truncated"
                       : "a JSON string is never closed: the file is truncated, or lacks a quote";
    int shown = 0;
    while (shown < 16 && stop[shown] >= ' ' && stop[shown] <= '~')
        shown++;
    if (fault)
        tp_fail(arena->context, TEPHRA_ERROR_INVALID, "%s:%u: %s", name, line_of(copy, stop),
                fault);
    else
        tp_fail(arena->context, TEPHRA_ERROR_INVALID, "%s:%u: not valid JSON near '%.*s'%s", name,
                line_of(copy, stop), shown, stop, self.depth > 0 ? " (is it truncated?)" : "");
    return NULL;
}

cJSON *tp_json_parse(tp_context *context, const char *name, const uint8_t *bytes, size_t size)
{
    tp_arena arena = {.context = context};
    size_t length;
    const char *text = tp_text_decode(&arena, bytes, size, &length);
    cJSON *root = text ? parse(&arena, name, text, length) : NULL;
    tp_arena_destroy(arena);
    return root;
}

const cJSON *tp_json_member(const cJSON *object, const char *key)
{
    const cJSON *member =
        cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
    return cJSON_IsNull(member) ? NULL : member;
}

const char *tp_json_string(const cJSON *object, const char *key, const char *otherwise)
{
    const cJSON *member = tp_json_member(object, key);
    return member && cJSON_IsString(member) ? member->valuestring : otherwise;
}
