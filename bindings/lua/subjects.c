#include "runtime.h"

#include "base/names.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>

enum
{
    VECTOR_COST = 8, // operations
    COPY_COST = 16,
};

// The upvalues of a view's __index.
enum
{
    INDICES = 1, // of the fields, from 1, by name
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

// Every view is a userdata that starts like this.
typedef struct view_head
{
    tephra_destructible handle; // if it stands for a placed object
    const tp_subjects *own;     // if it is a copy; the rest show the runtime's
} view_head;

typedef struct view_copy
{
    view_head head;
    tp_subjects subjects;
    tephra_question question;
    union
    {
        tephra_status status;
        tephra_hit hit;
        tephra_fragment fragment;
        tephra_destructible_info object;
    };
    char name[];
} view_copy;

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
    STATUS(BOOL, fps_reported),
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

static void push_field(lua_State *lua, const field *wanted, const void *subject,
                       const tp_subjects *subjects)
{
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
        lua_pushnumber(lua, subjects ? subjects->distance : 0);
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
    const void *const all[TP_VIEWS] = {subjects->status, subjects->hit, subjects->fragment,
                                       subjects->object};
    return all[view];
}

static int refuse_absent(lua_State *lua, tp_view view)
{
    lua_pushfstring(lua, "this %s was for a hook that has returned", view_names[view]);
    return lua_error(lua);
}

// `subjects` are the running hook's, which may be about another object.
static int read_object(lua_State *lua, const field *wanted, tephra_destructible handle,
                       const tp_subjects *subjects)
{
    const tephra_destructible_info *asked = subjects ? subjects->object : NULL;
    bool is_asked = asked && memcmp(&asked->handle, &handle, sizeof handle) == 0;
    const tephra_destructible_info *object =
        is_asked ? asked : tephra_destructible_read(tp_runtime_of(lua)->world, handle);
    if (object)
        push_field(lua, wanted, object, is_asked ? subjects : NULL);
    else
        lua_pushstring(lua, wanted->type == STATE ? states[TEPHRA_STATE_GONE] : NULL);
    return 1;
}

static int read_field(lua_State *lua)
{
    lua_pushvalue(lua, 2);
    lua_rawget(lua, lua_upvalueindex(INDICES));
    lua_Integer place = lua_tointeger(lua, -1);
    if (place == 0)
        return refuse_key(lua);
    const field *wanted = &fields[place - 1];
    const view_head *view = lua_touserdata(lua, 1);
    const tp_subjects *subjects = view->own ? view->own : tp_runtime_of(lua)->subjects;
    if (view->handle.generation)
        return read_object(lua, wanted, view->handle, subjects);
    if (subjects && wanted->view == TP_OBJECT && subjects->handle.generation)
        return read_object(lua, wanted, subjects->handle, subjects);
    const void *subject = subjects ? shown(subjects, wanted->view) : NULL;
    if (!subject)
        return refuse_absent(lua, wanted->view);
    push_field(lua, wanted, subject, subjects);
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
            lua_pushinteger(lua, (lua_Integer)i + 1);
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
        view_head *head = lua_newuserdata(lua, sizeof *head);
        *head = (view_head){0};
        push_metatable(lua, view);
        lua_setmetatable(lua, -2);
        lua_pushvalue(lua, -1);
        runtime->views[view] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    return TP_VIEWS;
}

void tp_push_view(const tp_runtime *runtime, lua_State *lua, tp_view view)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, runtime->views[view]);
}

// Of the same sort as the one in stack slot 1.
static void *new_view(lua_State *lua, size_t size)
{
    tp_meter_charge(lua, COPY_COST);
    void *view = lua_newuserdata(lua, size);
    lua_getmetatable(lua, 1);
    lua_setmetatable(lua, -2);
    return view;
}

// An object has one userdata, so that it can be a table's key.
static int keep_object(lua_State *lua, tephra_destructible object)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, tp_runtime_of(lua)->objects);
    lua_rawgeti(lua, -1, (int)object.index);
    view_head *view = lua_touserdata(lua, -1);
    if (view && view->handle.generation == object.generation)
        return 1;
    view = new_view(lua, sizeof *view);
    *view = (view_head){.handle = object};
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -4, (int)object.index);
    return 1;
}

// An `object` here is debris that has yet to be made, so it has no id.
static int keep_copy(lua_State *lua, const tp_subjects *subjects, tp_view view)
{
    const char *name = view == TP_FRAGMENT ? subjects->fragment->name
                       : view == TP_OBJECT ? subjects->object->name
                                           : "";
    size_t size = strlen(name) + 1;
    view_copy *copy = new_view(lua, sizeof *copy + size);
    *copy = (view_copy){.head.own = &copy->subjects, .subjects.distance = subjects->distance};
    memcpy(copy->name, name, size);
    if (subjects->question) // Only its numbers are read.
    {
        copy->question = *subjects->question;
        copy->subjects.question = &copy->question;
    }
    if (view == TP_STATUS)
    {
        copy->status = *subjects->status;
        copy->subjects.status = &copy->status;
    }
    else if (view == TP_HIT)
    {
        copy->hit = *subjects->hit;
        copy->subjects.hit = &copy->hit;
    }
    else if (view == TP_FRAGMENT)
    {
        copy->fragment = *subjects->fragment;
        copy->fragment.name = copy->name;
        copy->subjects.fragment = &copy->fragment;
    }
    else
    {
        copy->object = *subjects->object;
        copy->object.name = copy->name;
        copy->subjects.object = &copy->object;
    }
    return 1;
}

// native.keep(value): for one of the views that all hooks share, one that goes on showing what it
// does now. Any other value is returned as it is.
static int keep(lua_State *lua)
{
    const tp_runtime *runtime = tp_runtime_of(lua);
    const tp_subjects *subjects = runtime->subjects;
    for (tp_view view = 0; view < TP_VIEWS; view++)
    {
        tp_push_view(runtime, lua, view);
        if (!lua_rawequal(lua, 1, -1))
            continue;
        if (subjects && view == TP_OBJECT)
        {
            tephra_destructible handle =
                subjects->object ? subjects->object->handle : subjects->handle;
            if (handle.generation)
                return keep_object(lua, handle);
        }
        return subjects && shown(subjects, view) ? keep_copy(lua, subjects, view)
                                                 : refuse_absent(lua, view);
    }
    lua_settop(lua, 1);
    return 1;
}

const luaL_Reg tp_subject_natives[] = {
    {"make_views", make_views},
    {"keep", keep},
    {NULL, NULL},
};
