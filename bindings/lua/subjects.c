#include "runtime.h"

#include "base/names.h"

#include <stddef.h>
#include <stdio.h>

enum
{
    VECTOR_COST = 8, // operations
};

// The upvalues of a view's __index.
enum
{
    INDICES = 1, // of the fields, by name
    VIEW,
    NEW_VEC3,
    NEW_VEC4,
};

typedef enum field_type
{
    BOOL,
    COUNT,
    FLOAT,
    DOUBLE,
    TEXT,
    POSITION,
    VECTOR,
    ROTATION,
    DETAIL,
    ROLE,
    STATE,
    ID,       // of a tephra_destructible_info
    DISTANCE, // the subjects'
    SETTING,  // a double in the question
} field_type;

typedef struct field
{
    const char *name;
    tp_view view;
    field_type type;
    size_t offset;
} field;

#define STATUS(type, member)                                                                       \
    {                                                                                              \
#member, TP_STATUS, type, offsetof(tephra_status, member)                                  \
    }
#define HIT(type, member)                                                                          \
    {                                                                                              \
#member, TP_HIT, type, offsetof(tephra_hit, member)                                        \
    }
#define FRAGMENT(type, member)                                                                     \
    {                                                                                              \
#member, TP_FRAGMENT, type, offsetof(tephra_fragment, member)                              \
    }
#define OBJECT(type, member)                                                                       \
    {                                                                                              \
#member, TP_OBJECT, type, offsetof(tephra_destructible_info, member)                       \
    }
#define QUESTION(view, member)                                                                     \
    {                                                                                              \
#member, view, SETTING, offsetof(tephra_question, member)                                  \
    }

static const field fields[] = {
    STATUS(DOUBLE, fps),
    STATUS(DOUBLE, wave_size),
    STATUS(DOUBLE, large_wave),
    STATUS(COUNT, fragments),
    STATUS(DETAIL, detail),
    STATUS(ROLE, role),
    HIT(POSITION, point),
    HIT(VECTOR, normal),
    HIT(FLOAT, amount),
    QUESTION(TP_HIT, radius),
    FRAGMENT(TEXT, name),
    FRAGMENT(FLOAT, health),
    FRAGMENT(FLOAT, mass),
    FRAGMENT(BOOL, attached),
    FRAGMENT(BOOL, ignore_damage),
    FRAGMENT(BOOL, only_on_full_destruction),
    FRAGMENT(POSITION, position),
    FRAGMENT(VECTOR, velocity),
    {"distance", TP_FRAGMENT, DISTANCE, 0},
    OBJECT(TEXT, name),
    {"id", TP_OBJECT, ID, 0},
    OBJECT(STATE, state),
    OBJECT(FLOAT, health),
    OBJECT(FLOAT, max_health),
    OBJECT(DOUBLE, lifespan),
    OBJECT(POSITION, position),
    OBJECT(ROTATION, rotation),
    OBJECT(FLOAT, scale),
    OBJECT(BOOL, cosmetic),
    QUESTION(TP_OBJECT, damage_to_impulse),
    QUESTION(TP_OBJECT, max_impulse),
};

static const char *const view_names[TP_VIEWS] = {"status", "hit", "fragment", "object"};
static const char *const details[] = {"high", "low"};
static const char *const roles[] = {"standalone", "server", "dedicated", "client"};
static const char *const states[] = {"intact", "queued", "broken", "gone"};

static tp_view own_view(lua_State *lua)
{
    return (tp_view)lua_tointeger(lua, lua_upvalueindex(VIEW));
}

static void push_vector(lua_State *lua, int constructor, double x, double y, double z, double w)
{
    tp_meter_charge(lua, VECTOR_COST);
    lua_pushvalue(lua, lua_upvalueindex(constructor));
    lua_pushnumber(lua, x);
    lua_pushnumber(lua, y);
    lua_pushnumber(lua, z);
    lua_pushnumber(lua, w);
    lua_call(lua, 4, 1);
}

static void push_id(lua_State *lua, const tephra_destructible_info *object)
{
    if (object->id_text || !object->identified)
        lua_pushstring(lua, object->id_text);
    else
        lua_pushnumber(lua, (double)(int64_t)object->id);
}

static void push_field(lua_State *lua, const field *wanted, const void *subject)
{
    const tp_subjects *subjects = tp_runtime_of(lua)->subjects;
    const void *member = (const char *)subject + (wanted->type == SETTING ? 0 : wanted->offset);
    const tephra_position *position = member;
    const tephra_vec3 *vector = member;
    const tephra_quat *rotation = member;
    switch (wanted->type)
    {
    case BOOL:
        lua_pushboolean(lua, *(const bool *)member);
        break;
    case COUNT:
        lua_pushnumber(lua, *(const uint32_t *)member);
        break;
    case FLOAT:
        lua_pushnumber(lua, *(const float *)member);
        break;
    case DOUBLE:
        lua_pushnumber(lua, *(const double *)member);
        break;
    case TEXT:
        lua_pushstring(lua, *(const char *const *)member);
        break;
    case POSITION:
        push_vector(lua, NEW_VEC3, position->x, position->y, position->z, 0);
        break;
    case VECTOR:
        push_vector(lua, NEW_VEC3, vector->x, vector->y, vector->z, 0);
        break;
    case ROTATION:
        push_vector(lua, NEW_VEC4, rotation->x, rotation->y, rotation->z, rotation->w);
        break;
    case DETAIL:
        lua_pushstring(lua, details[*(const tephra_detail *)member]);
        break;
    case ROLE:
        lua_pushstring(lua, roles[*(const tephra_role *)member]);
        break;
    case STATE:
        lua_pushstring(lua, states[*(const tephra_destructible_state *)member]);
        break;
    case ID:
        push_id(lua, subject);
        break;
    case DISTANCE:
        lua_pushnumber(lua, subjects->distance);
        break;
    case SETTING:
        if (subjects && subjects->question)
            lua_pushnumber(lua,
                           *(const double *)((const char *)subjects->question + wanted->offset));
        else
            lua_pushnil(lua);
        break;
    }
}

static int refuse_key(lua_State *lua)
{
    const char *key = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "?";
    char typed[TEPHRA_MAX_NAME + 1];
    snprintf(typed, sizeof typed, "%s", key);
    tp_suggestion suggestion = {.typed = typed};
    for (size_t i = 0; i < TP_COUNT_OF(fields); i++)
        if (fields[i].view == own_view(lua))
            tp_suggestion_offer(&suggestion, fields[i].name);
    lua_pushfstring(lua, "%s has no field \"%s\"%s", view_names[own_view(lua)], typed,
                    tp_suggestion_text(&suggestion));
    return lua_error(lua);
}

static const void *shown(const tp_subjects *subjects, tp_view view)
{
    if (!subjects)
        return NULL;
    const void *const all[TP_VIEWS] = {subjects->status, subjects->hit, subjects->fragment,
                                       subjects->object};
    return all[view];
}

static int read_field(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    lua_pushvalue(lua, 2);
    lua_rawget(lua, lua_upvalueindex(INDICES));
    if (lua_isnil(lua, -1))
        return refuse_key(lua);
    const field *wanted = &fields[lua_tointeger(lua, -1)];
    const tephra_destructible *handle = lua_touserdata(lua, 1);
    const void *subject = handle->generation ? tephra_destructible_read(runtime->world, *handle)
                                             : shown(runtime->subjects, wanted->view);
    if (subject)
        push_field(lua, wanted, subject);
    else if (handle->generation)
        lua_pushstring(lua, wanted->type == STATE ? states[TEPHRA_STATE_GONE] : NULL);
    else
    {
        lua_pushfstring(lua, "this %s was for a hook that has returned: keep its fields instead",
                        view_names[wanted->view]);
        return lua_error(lua);
    }
    return 1;
}

static int refuse_write(lua_State *lua)
{
    lua_pushfstring(lua, "%s is read-only", view_names[own_view(lua)]);
    return lua_error(lua);
}

// The constructors of vectors are in stack slots 1 and 2.
static void push_metatable(lua_State *lua, tp_view view)
{
    lua_newtable(lua);
    lua_newtable(lua);
    for (size_t i = 0; i < TP_COUNT_OF(fields); i++)
        if (fields[i].view == view)
        {
            lua_pushinteger(lua, (lua_Integer)i);
            lua_setfield(lua, -2, fields[i].name);
        }
    lua_pushinteger(lua, view);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, read_field, NEW_VEC4);
    lua_setfield(lua, -2, "__index");
    lua_pushnil(lua);
    lua_pushinteger(lua, view);
    lua_pushcclosure(lua, refuse_write, VIEW);
    lua_setfield(lua, -2, "__newindex");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
}

// native.make_views(new_vec3, new_vec4): the views, in the order of tp_view. Call it once.
static int make_views(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    lua_newtable(lua);
    runtime->objects = luaL_ref(lua, LUA_REGISTRYINDEX);
    for (tp_view view = 0; view < TP_VIEWS; view++)
    {
        tephra_destructible *handle = lua_newuserdata(lua, sizeof *handle);
        *handle = (tephra_destructible){0};
        push_metatable(lua, view);
        lua_setmetatable(lua, -2);
        lua_pushvalue(lua, -1);
        runtime->views[view] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    return TP_VIEWS;
}

void tp_push_view(lua_State *lua, tp_view view)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, tp_runtime_of(lua)->views[view]);
}

void tp_push_object(lua_State *lua, tephra_destructible object)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, tp_runtime_of(lua)->objects);
    lua_rawgeti(lua, -1, (int)object.index);
    tephra_destructible *handle = lua_touserdata(lua, -1);
    if (!handle || handle->generation != object.generation)
    {
        lua_pop(lua, 1);
        handle = lua_newuserdata(lua, sizeof *handle);
        *handle = object;
        tp_push_view(lua, TP_OBJECT);
        lua_getmetatable(lua, -1);
        lua_setmetatable(lua, -3);
        lua_pop(lua, 1);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, (int)object.index);
    }
    lua_remove(lua, -2);
}

const luaL_Reg tp_subject_natives[] = {
    {"make_views", make_views},
    {NULL, NULL},
};
