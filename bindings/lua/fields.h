// Reads the tables that the scripts have checked, and builds tables for them. Each function takes
// the table on top of the stack, and leaves it there.
#ifndef TEPHRA_LUA_FIELDS_H
#define TEPHRA_LUA_FIELDS_H

#include <tephra/tephra.h>

#include <lua.h>

bool tp_has_field(lua_State *lua, const char *key);
bool tp_boolean_field(lua_State *lua, const char *key);
double tp_number_field(lua_State *lua, const char *key, double fallback);
/// It lives as long as the table holds it. Null if the field is no string.
const char *tp_string_field(lua_State *lua, const char *key);
/// Its place among `names`, which end in null. 0 if it is absent.
int tp_choice_field(lua_State *lua, const char *key, const char *const *names);
/// Reads up to four numbers from a list, and returns how many. 0 if the field is absent.
uint32_t tp_numbers_field(lua_State *lua, const char *key, double *numbers);

// These return false, and write nothing, if the field is absent.
bool tp_position_field(lua_State *lua, const char *key, tephra_position *position);
bool tp_vec3_field(lua_State *lua, const char *key, tephra_vec3 *vector);
bool tp_quat_field(lua_State *lua, const char *key, tephra_quat *rotation);

// A handle is a list of its two halves. These return the null handle if the field is absent.
tephra_mesh tp_mesh_field(lua_State *lua, const char *key);
tephra_texture tp_texture_field(lua_State *lua, const char *key);

enum
{
    TP_SCRATCH = 2, ///< The stack slot of a list that keeps what the readers below make alive.
};

/// Reads the value on top of the stack into `item`.
typedef void tp_item_reader(lua_State *lua, void *item);

/// Puts TP_SCRATCH after a native's one argument, and that argument on top again.
void tp_begin_reading(lua_State *lua);
/// Zeroed memory that lives as long as the list in stack slot `list`.
void *tp_new_array(lua_State *lua, int list, size_t count, size_t item_size);
void *tp_read_list(lua_State *lua, const char *key, uint32_t *count, size_t item_size,
                   tp_item_reader *read);
/// Does nothing if the field is absent.
void tp_read_field(lua_State *lua, const char *key, void *item, tp_item_reader *read);
void tp_value_field(lua_State *lua, const char *key, tephra_value *value);
tp_item_reader tp_read_string;

void tp_set_string(lua_State *lua, const char *key, const char *text);
void tp_set_number(lua_State *lua, const char *key, double number);

/// Makes all that tp_push_protected() needs before there is anything to leak. `push` finds its
/// data's address in its first argument, a userdata.
int tp_prepare_push(lua_State *lua, lua_CFunction push);
/// Calls `push` on `data`, and returns whether it got through, so the caller can free `data` first.
bool tp_push_protected(lua_State *lua, int push, void *data);

#endif
