// What ctx.noise and ctx.sample need. They call the engine through the FFI, which a trace can do.
#include "runtime.h"

#include <string.h>

typedef struct sampler
{
    double (*noise)(double x, double y, double z, uint32_t seed);
    void (*curve_at)(const tephra_value *curve, double time, double *value);
} sampler;

// native.sampler(): a userdata that holds the two functions, as tephra.fx.stages.sampling declares
// them.
static int push_sampler(lua_State *lua)
{
    *(sampler *)lua_newuserdata(lua, sizeof(sampler)) = (sampler){tephra_noise, tephra_curve_at};
    return 1;
}

// native.curve({ value = curve }): a userdata that holds the tephra_value and all that it points
// to.
static int push_curve(lua_State *lua)
{
    tephra_value given = {0};
    tp_begin_reading(lua);
    tp_value_field(lua, "value", &given);
    size_t keys_size = given.key_count * sizeof *given.keys;
    size_t eases_size = given.key_count * sizeof *given.eases;
    tephra_value *curve = lua_newuserdata(lua, sizeof *curve + keys_size + eases_size);
    *curve = given;
    curve->keys = memcpy(curve + 1, given.keys, keys_size);
    curve->eases = memcpy((char *)(curve + 1) + keys_size, given.eases, eases_size);
    return 1;
}

const luaL_Reg tp_sampling_natives[] = {
    {"sampler", push_sampler},
    {"curve", push_curve},
    {NULL, NULL},
};
