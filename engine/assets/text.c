#include "assets/text.h"

#include "base/names.h"

#include <math.h>
#include <string.h>

enum
{
    REPLACEMENT = 0xFFFD,
    LARGEST_EXPONENT = 9999,
};

// With a null `text` it only counts.
typedef struct output
{
    char *text;
    size_t length;
} output;

static void put(output *out, const void *bytes, size_t count)
{
    if (out->text)
        memcpy(out->text + out->length, bytes, count);
    out->length += count;
}

static void put_character(output *out, uint32_t code)
{
    static const uint8_t LEADS[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    uint8_t bytes[4] = {(uint8_t)(LEADS[more] | code >> 6 * more)};
    for (int i = 1; i <= more; i++)
        bytes[i] = (uint8_t)(0x80 | (code >> 6 * (more - i) & 0x3F));
    put(out, bytes, (size_t)more + 1);
}

static void from_utf16(output *out, const uint8_t *bytes, size_t size, size_t high)
{
    for (size_t i = 0; i + 2 <= size; i += 2)
    {
        uint32_t code = (uint32_t)bytes[i + high] << 8 | bytes[i + 1 - high];
        uint32_t next =
            i + 4 <= size ? (uint32_t)bytes[i + 2 + high] << 8 | bytes[i + 3 - high] : 0;
        if (code >> 10 == 0x36 && next >> 10 == 0x37)
        {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            i += 2;
        }
        if (code != 0xFEFF)
            put_character(out, code >> 11 == 0x1B ? REPLACEMENT : code);
    }
}

static void from_utf8(output *out, const uint8_t *bytes, size_t size)
{
    // Where Windows-1252 differs from Latin-1.
    static const uint16_t FROM_0X80[32] = {
        0x20AC, 0x81,   0x201A, 0x192,  0x201E, 0x2026, 0x2020, 0x2021, 0x2C6,  0x2030, 0x160,
        0x2039, 0x152,  0x8D,   0x17D,  0x8F,   0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x2DC,  0x2122, 0x161,  0x203A, 0x153,  0x9D,   0x17E,  0x178};
    size_t i = 0;
    while (size - i >= 3 && memcmp(bytes + i, "\xEF\xBB\xBF", 3) == 0)
        i += 3;
    while (i < size)
    {
        size_t plain = i;
        while (plain < size && bytes[plain] < 0x80)
            plain++;
        size_t length = plain > i ? plain - i : tp_utf8_length(bytes + i, size - i);
        if (length > 0)
            put(out, bytes + i, length);
        else
            put_character(out, bytes[i] < 0xA0 ? FROM_0X80[bytes[i] - 0x80] : bytes[i]);
        i += TP_MAX(length, 1);
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through `out`
size_t tp_text_convert(char *text, const uint8_t *bytes, size_t size)
{
    output out = {text, 0};
    // With no mark, the first character gives UTF-16 away: our formats start in ASCII.
    int first = size >= 2 ? bytes[0] << 8 | bytes[1] : -1;
    if (first == 0xFFFE || (first > 0 && bytes[1] == 0))
        from_utf16(&out, bytes, size, 1);
    else if (first == 0xFEFF || (first > 0 && bytes[0] == 0))
        from_utf16(&out, bytes, size, 0);
    else
        from_utf8(&out, bytes, size);
    return out.length;
}

char *tp_text_decode(tp_arena *arena, const uint8_t *bytes, size_t size, size_t *length)
{
    *length = tp_text_convert(NULL, bytes, size);
    char *text = tp_arena_array(arena, *length + 1, 1);
    if (text)
        tp_text_convert(text, bytes, size);
    return text;
}

bool tp_text_ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text), count = strlen(ending);
    if (length < count)
        return false;
    for (text += length - count; *text; text++, ending++)
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *ending)
            return false;
    return true;
}

int tp_text_exponent(const char **cursor)
{
    const char *c = *cursor;
    if (*c != 'e' && *c != 'E')
        return 0;
    int sign = c[1] == '-' ? -1 : 1, exponent = 0;
    c += c[1] == '-' || c[1] == '+' ? 2 : 1;
    for (; tp_is_digit(*c); *cursor = ++c)
        exponent = TP_MIN(exponent * 10 + (*c - '0'), LARGEST_EXPONENT);
    return sign * exponent;
}

static double power_of_ten(int exponent)
{
    static const double SMALL[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    return exponent < (int)TP_COUNT_OF(SMALL) ? SMALL[exponent] : pow(10, exponent);
}

bool tp_text_number(const char **cursor, double *number)
{
    const char *c = *cursor + (**cursor == '-' || **cursor == '+');
    uint64_t digits = 0;
    int exponent = 0;
    bool any = false;
    for (bool fraction = false; tp_is_digit(*c) || (!fraction && (*c == '.' || *c == ',')); c++)
    {
        if (!tp_is_digit(*c))
            fraction = true;
        else if (digits < UINT64_MAX / 100)
        {
            digits = digits * 10 + (uint64_t)(*c - '0');
            exponent -= fraction;
        }
        else
            exponent += !fraction;
        any |= tp_is_digit(*c);
    }
    if (!any)
        return false;
    exponent += tp_text_exponent(&c);
    double size = (double)digits;
    if (digits > 0)
        size = exponent < 0 ? size / power_of_ten(-exponent) : size * power_of_ten(exponent);
    *number = **cursor == '-' ? -size : size;
    *cursor = c;
    return true;
}
