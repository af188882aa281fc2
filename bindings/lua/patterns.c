// Lua's patterns, for untrusted packs. Nothing can interrupt LuaJIT's own matcher, and a pattern
// that backtracks can run for years. This one counts its steps against the pack's budget.
#include "runtime.h"

#include <math.h>
#include <string.h>

enum
{
    CALL_COST = 4, // operations
    STEPS_IN_AN_OPERATION = 4,
    BYTES_IN_A_STEP = 8, // of those that are compared or copied in bulk
    MOST_CAPTURES = 32,
    DEEPEST = 200,
    OPEN = -1, // in place of a capture's length
    POSITION = -2,
};

typedef const unsigned char *place;

typedef struct matcher
{
    lua_State *lua;
    place text, text_end, pattern_end;
    int64_t steps, allowed;
    int depth, capture_count;
    struct
    {
        place start;
        ptrdiff_t length;
    } captures[MOST_CAPTURES];
} matcher;

static void pay(matcher *self)
{
    tp_meter_charge(self->lua, CALL_COST + (double)self->steps / STEPS_IN_AN_OPERATION);
    self->allowed -= self->steps;
    self->steps = 0;
}

static void count(matcher *self, ptrdiff_t steps)
{
    self->steps += steps;
    if (self->steps > self->allowed)
        pay(self);
}

static void refuse(matcher *self, const char *fault)
{
    pay(self);
    luaL_error(self->lua, "%s", fault);
}

static bool within(int c, int first, int last)
{
    return c >= first && c <= last;
}

// As in the "C" locale, whatever the host's is. A `name` that is no class stands for itself.
static bool in_class(int c, int name)
{
    bool letter = within(c | ' ', 'a', 'z'), digit = within(c, '0', '9');
    bool wanted = !within(name, 'A', 'Z');
    switch (wanted ? name : name | ' ')
    {
    case 'a':
        return letter == wanted;
    case 'c':
        return (c < ' ' || c == 0x7F) == wanted;
    case 'd':
        return digit == wanted;
    case 'g':
        return within(c, '!', '~') == wanted;
    case 'l':
        return within(c, 'a', 'z') == wanted;
    case 'p':
        return (within(c, '!', '~') && !letter && !digit) == wanted;
    case 's':
        return (c == ' ' || within(c, '\t', '\r')) == wanted;
    case 'u':
        return within(c, 'A', 'Z') == wanted;
    case 'w':
        return (letter || digit) == wanted;
    case 'x':
        return (digit || within(c | ' ', 'a', 'f')) == wanted;
    case 'z':
        return (c == 0) == wanted;
    default:
        return c == name;
    }
}

// `set` is at the opening bracket, and `end` is after the closing one.
static bool in_set(int c, place set, place end)
{
    bool wanted = set[1] != '^';
    for (place at = set + (wanted ? 1 : 2), last = end - 1; at < last;)
    {
        int width = *at == '%' ? 2 : at[1] == '-' && at + 2 < last ? 3 : 1;
        if (width == 2 ? in_class(c, at[1]) : within(c, at[0], at[width - 1]))
            return wanted;
        at += width;
    }
    return !wanted;
}

// What follows the character, class or set at `item`.
static place item_end(matcher *self, place item)
{
    if (*item == '%' && item + 1 == self->pattern_end)
        refuse(self, "malformed pattern (ends with '%')");
    if (*item != '[')
        return item + (*item == '%' ? 2 : 1);
    place at = item + (item[1] == '^' ? 2 : 1);
    while (at < self->pattern_end)
    {
        at += *at == '%' && at + 1 < self->pattern_end ? 2 : 1;
        if (*at == ']')
            break;
    }
    count(self, at - item);
    if (at >= self->pattern_end)
        refuse(self, "malformed pattern (missing ']')");
    return at + 1;
}

static bool accepts(matcher *self, place at, place item, place end)
{
    count(self, end - item);
    if (at >= self->text_end)
        return false;
    if (*item == '[')
        return in_set(*at, item, end);
    return *item == '%' ? in_class(*at, item[1]) : *item == '.' || *item == *at;
}

// These return where the match of the rest of the pattern ends, or null.
static place match(matcher *self, place at, place item);

// NOLINTBEGIN(misc-no-recursion): DEEPEST bounds it.
static place match_repeats(matcher *self, place at, place item, place end)
{
    place found = NULL;
    if (*end == '-')
    {
        while (!(found = match(self, at, end + 1)) && accepts(self, at, item, end))
            at++;
        return found;
    }
    ptrdiff_t repeats = 0, most = *end == '?' ? 1 : PTRDIFF_MAX;
    while (repeats < most && accepts(self, at + repeats, item, end))
        repeats++;
    for (; !found && repeats >= (*end == '+'); repeats--)
        found = match(self, at + repeats, end + 1);
    return found;
}

static place match_opening(matcher *self, place at, place item)
{
    if (self->capture_count == MOST_CAPTURES)
        refuse(self, "too many captures");
    bool is_position = item[1] == ')';
    self->captures[self->capture_count].start = at;
    self->captures[self->capture_count++].length = is_position ? POSITION : OPEN;
    place found = match(self, at, item + (is_position ? 2 : 1));
    self->capture_count -= !found;
    return found;
}

static place match_closing(matcher *self, place at, place item)
{
    int index = self->capture_count - 1;
    while (index >= 0 && self->captures[index].length != OPEN)
        index--;
    if (index < 0)
    {
        refuse(self, "invalid pattern capture");
        return NULL;
    }
    self->captures[index].length = at - self->captures[index].start;
    place found = match(self, at, item + 1);
    if (!found)
        self->captures[index].length = OPEN;
    return found;
}

// These three take one item, move `item` past it, and return where the text goes on, or null.
static place skip_balanced(matcher *self, place at, place *item)
{
    if (*item + 4 > self->pattern_end)
        refuse(self, "unbalanced pattern");
    int opening = (*item)[2], closing = (*item)[3];
    *item += 4;
    if (at == self->text_end || *at != opening)
        return NULL;
    for (ptrdiff_t level = 1; ++at < self->text_end; count(self, 1))
    {
        level += *at == closing ? -1 : *at == opening;
        if (level == 0)
            return at + 1;
    }
    return NULL;
}

static place skip_frontier(matcher *self, place at, place *item)
{
    place set = *item + 2;
    if (*set != '[')
        refuse(self, "missing '[' after '%f' in pattern");
    *item = item_end(self, set);
    return !in_set(at == self->text ? 0 : at[-1], set, *item) && in_set(*at, set, *item) ? at
                                                                                         : NULL;
}

static place skip_captured(matcher *self, place at, place *item)
{
    int index = (*item)[1] - '1';
    *item += 2;
    if (index < 0 || index >= self->capture_count || self->captures[index].length == OPEN)
    {
        refuse(self, "invalid capture index");
        return NULL;
    }
    ptrdiff_t length = self->captures[index].length;
    if (length == POSITION || length > self->text_end - at)
        return NULL;
    count(self, length / BYTES_IN_A_STEP);
    return memcmp(self->captures[index].start, at, (size_t)length) == 0 ? at + length : NULL;
}

typedef place skipper(matcher *self, place at, place *item);

static skipper *skipper_for(place item)
{
    int escaped = *item == '%' ? item[1] : 0;
    if (within(escaped, '0', '9'))
        return skip_captured;
    if (escaped == 'b')
        return skip_balanced;
    return escaped == 'f' ? skip_frontier : NULL;
}

static place match_items(matcher *self, place at, place item)
{
    while (at && item < self->pattern_end)
    {
        count(self, 1);
        if (*item == '(' || *item == ')')
            return (*item == '(' ? match_opening : match_closing)(self, at, item);
        if (*item == '$' && item + 1 == self->pattern_end)
            return at == self->text_end ? at : NULL;
        skipper *skip = skipper_for(item);
        if (skip)
            at = skip(self, at, &item);
        else
        {
            place end = item_end(self, item);
            if (*end == '*' || *end == '+' || *end == '-' || *end == '?')
                return match_repeats(self, at, item, end);
            at = accepts(self, at, item, end) ? at + 1 : NULL;
            item = end;
        }
    }
    return at;
}

static place match(matcher *self, place at, place item)
{
    if (++self->depth > DEEPEST)
        refuse(self, "pattern too complex");
    count(self, 1);
    place found = match_items(self, at, item);
    self->depth--;
    return found;
}
// NOLINTEND(misc-no-recursion)

static place match_plain(matcher *self, place at, place pattern)
{
    place next = at;
    while (pattern < self->pattern_end && next < self->text_end && *next == *pattern)
        next++, pattern++;
    count(self, 1 + next - at);
    return pattern == self->pattern_end ? next : NULL;
}

static int push_match(matcher *self, place first, place end)
{
    lua_State *lua = self->lua;
    luaL_checkstack(lua, self->capture_count + LUA_MINSTACK, "too many captures");
    lua_pushinteger(lua, first - self->text + 1);
    lua_pushinteger(lua, end - self->text);
    for (int i = 0; i < self->capture_count; i++)
    {
        ptrdiff_t length = self->captures[i].length;
        if (length == OPEN)
            refuse(self, "unfinished capture");
        count(self, TP_MAX(length, 0) / BYTES_IN_A_STEP + STEPS_IN_AN_OPERATION);
        if (length == POSITION)
            lua_pushinteger(lua, self->captures[i].start - self->text + 1);
        else
            lua_pushlstring(lua, (const char *)self->captures[i].start, (size_t)length);
    }
    pay(self);
    return 2 + self->capture_count;
}

static int search(lua_State *lua, bool plain)
{
    size_t length, pattern_length;
    place text = (place)luaL_checklstring(lua, 1, &length);
    place pattern = (place)luaL_checklstring(lua, 2, &pattern_length);
    double start = trunc(luaL_optnumber(lua, 3, 1));
    bool anchored = !plain && *pattern == '^';
    matcher self = {lua, text, text + length, pattern + pattern_length,
                    .allowed = (int64_t)fmin(tp_meter_left(lua) * STEPS_IN_AN_OPERATION, 0x1p62)};

    start = start < 0 ? start + (double)length : start - 1;
    for (place at = text + (size_t)fmin(fmax(start, 0), (double)length); at <= self.text_end; at++)
    {
        place end = plain ? match_plain(&self, at, pattern) : match(&self, at, pattern + anchored);
        if (end)
            return push_match(&self, at, end);
        if (anchored)
            break;
    }
    pay(&self);
    lua_pushnil(lua);
    return 1;
}

// native.find(text, pattern, start, plain): as string.find. A zero byte in a pattern is itself.
static int find(lua_State *lua)
{
    size_t length;
    const char *pattern = luaL_checklstring(lua, 2, &length);
    tp_meter_charge(lua, (double)length / (STEPS_IN_AN_OPERATION * BYTES_IN_A_STEP));
    return search(lua, lua_toboolean(lua, 4) || strcspn(pattern, "^$*+?.([%-") == length);
}

// native.find_pattern(text, pattern, start): the same, but a stray ")" is always an error.
static int find_pattern(lua_State *lua)
{
    return search(lua, false);
}

const luaL_Reg tp_pattern_natives[] = {
    {"find", find},
    {"find_pattern", find_pattern},
    {NULL, NULL},
};
