#include "assets/obj.h"

#include "assets/text.h"
#include "base/names.h"

#include <string.h>

// Stands for the end of a line that goes on in the next.
#define JOINT '\f'

enum
{
    NAME_SLOTS = 2 * TEPHRA_MAX_MESH_PARTS,
};

static bool is_blank(char c)
{
    return c == ' ' || c == JOINT;
}

static const char *skip_blanks(const char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

// Ends each line with a zero byte, and leaves one kind of blank. A backslash at the end joins it to
// the next, but not in a comment, which may well end with a Windows folder.
static void split_lines(char *text, const char *end)
{
    char *first = NULL, *last = NULL; // of the line's characters that are not blank
    for (char *c = text; c < end; c++)
    {
        bool ends = *c == '\n' || (*c == '\r' && c[1] != '\n');
        if (c[0] == '\xC2' && c[1] == '\xA0') // a space that does not break
            c[0] = c[1] = ' ';
        if (!ends && (unsigned char)*c <= ' ')
            *c = ' ';
        else if (!ends)
        {
            first = first ? first : c;
            last = c;
        }
        else if (last && *last == '\\' && *first != '#')
        {
            *last = ' ';
            *c = JOINT;
        }
        else
        {
            *c = '\0';
            first = last = NULL;
        }
    }
}

bool tp_obj_open(tp_reading *reading, const char *path, tp_bytes file, tp_obj_lines *lines)
{
    size_t length;
    char *text = tp_text_decode(&reading->scratch, file.data, file.size, &length);
    if (!text)
        return false;
    while (length > 0 && text[length - 1] == '\0')
        length--;
    if (strlen(text) < length)
        return tp_reading_fail(reading, "%s: is not a text file: it has zero bytes", path);
    split_lines(text, text + length);
    *lines = (tp_obj_lines){.path = path, .next = text, .end = text + length, .next_number = 1};
    return true;
}

bool tp_obj_next_line(tp_obj_lines *lines)
{
    if (lines->next >= lines->end)
        return false;
    lines->cursor = skip_blanks(lines->next);
    lines->number = lines->next_number++;
    for (; *lines->next; lines->next++)
        lines->next_number += *lines->next == JOINT;
    lines->next++;
    return true;
}

bool tp_obj_at_end(const tp_obj_lines *lines)
{
    return *lines->cursor == '\0' || *lines->cursor == '#';
}

bool tp_obj_end_word(tp_obj_lines *lines, const char *end)
{
    if (*end != '\0' && *end != '#' && !is_blank(*end))
        return false;
    lines->cursor = skip_blanks(end);
    return true;
}

bool tp_obj_take(tp_obj_lines *lines, const char *word)
{
    const char *c = lines->cursor;
    for (; *word; word++, c++)
        if (*c != *word && !(*c >= 'A' && *c <= 'Z' && *c - 'A' + 'a' == *word))
            return false;
    return tp_obj_end_word(lines, c);
}

int tp_obj_numbers(tp_obj_lines *lines, float *numbers, int most)
{
    int count = 0;
    for (; count < most; count++)
    {
        double number;
        const char *end = lines->cursor;
        if (!tp_text_number(&end, &number) || !tp_is_usable(number) || !tp_obj_end_word(lines, end))
            break;
        numbers[count] = (float)number;
    }
    return count;
}

// 3ds Max calls its materials "Material #25", so only a "#" on its own starts a comment.
bool tp_obj_name(tp_reading *reading, tp_obj_lines *lines, char *name)
{
    const char *text = lines->cursor, *comment = strstr(text, " # ");
    size_t length = comment ? (size_t)(comment - text) : strlen(text);
    while (length > 0 && is_blank(text[length - 1]))
        length--;
    if (length > TP_LONGEST_MESH_NAME)
        return tp_reading_fail(reading, "%s:%u: a name may have at most %d bytes", lines->path,
                               lines->number, TP_LONGEST_MESH_NAME);
    for (size_t i = 0; i < length; i++)
        name[i] = (char)(text[i] == JOINT ? ' ' : text[i]);
    name[length] = '\0';
    return true;
}

bool tp_obj_expected(tp_reading *reading, const tp_obj_lines *lines, const char *what)
{
    const char *word = lines->cursor;
    int length = 0;
    while (word[length] && !is_blank(word[length]) &&
           (length < 32 || (word[length] & 0xC0) == 0x80))
        length++;
    if (!tp_obj_at_end(lines))
        return tp_reading_fail(reading, "%s:%u: expected %s, not \"%.*s\"", lines->path,
                               lines->number, what, length, word);
    return tp_reading_fail(reading, "%s:%u: expected %s, but the %s", lines->path, lines->number,
                           what,
                           lines->next > lines->end ? "file ends: is it truncated?" : "line ends");
}

static uint16_t *slot_for(const tp_obj_names *names, const char *name)
{
    uint32_t at = tp_name_hash(name) % NAME_SLOTS;
    while (names->slots[at] && strcmp(names->items[names->slots[at] - 1], name) != 0)
        at = (at + 1) % NAME_SLOTS;
    return &names->slots[at];
}

int32_t tp_obj_find_name(const tp_obj_names *names, const char *name)
{
    return names->count > 0 ? *slot_for(names, name) - 1 : -1;
}

const char *tp_obj_add_name(tp_reading *reading, tp_obj_names *names, const char *name)
{
    if (names->count == 0)
    {
        names->items = tp_arena_array(&reading->scratch, TEPHRA_MAX_MESH_PARTS, sizeof(char *));
        names->slots = tp_arena_array(&reading->scratch, NAME_SLOTS, sizeof *names->slots);
    }
    const char *copy = tp_arena_string(&reading->scratch, name);
    if (!copy || !names->items || !names->slots)
        return NULL;
    names->items[names->count++] = copy;
    *slot_for(names, name) = (uint16_t)names->count;
    return copy;
}
