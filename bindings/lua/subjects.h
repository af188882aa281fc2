// What destruction's hooks are given: read-only views of the engine's own structs. A hook pays only
// for the fields that it reads, and no pack can change what another sees. A function that could
// keep a view is given a copy instead, by tephra.fx.hooks.subjects.
#ifndef TEPHRA_LUA_SUBJECTS_H
#define TEPHRA_LUA_SUBJECTS_H

#include <tephra/policy.h>

#include <lauxlib.h>
#include <lua.h>

struct tp_runtime;

typedef enum tp_view
{
    TP_STATUS,
    TP_HIT,
    TP_FRAGMENT,
    TP_OBJECT,
    TP_VIEWS,
} tp_view;

/// What the views show while one hook runs. Any may be null.
typedef struct tp_subjects
{
    const tephra_status *status;
    const tephra_hit *hit;
    const tephra_fragment *fragment;
    const tephra_destructible_info *object;
    const tephra_question *question; ///< Null outside the policy.
    double distance;
    tephra_destructible handle; ///< Outside the policy, it stands for `object`.
} tp_subjects;

/// Pushes the one view of that sort. It allocates nothing.
void tp_push_view(const struct tp_runtime *runtime, lua_State *lua, tp_view view);

extern const luaL_Reg tp_subject_natives[];

#endif
