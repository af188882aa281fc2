#include "particles/builtins.h"

#include "base/context.h"
#include "particles/orientation.h"

#include <assert.h>
#include <string.h>

static const tephra_param ZERO[] = {{"value", TEPHRA_TYPE_FLOAT, {0}}};
static const tephra_param ONE[] = {{"value", TEPHRA_TYPE_FLOAT, {1}}};
static const tephra_param STILL[] = {{"value", TEPHRA_TYPE_VEC3, {0, 0, 0}}};
static const tephra_param UNIT_SIZE[] = {{"value", TEPHRA_TYPE_VEC3, {1, 1, 1}}};
static const tephra_param WHITE[] = {{"value", TEPHRA_TYPE_COLOR, {1, 1, 1, 1}}};
static const tephra_param EARTH[] = {{"value", TEPHRA_TYPE_VEC3, {0, -9.81, 0}}};
static const tephra_param BOX[] = {
    {"size", TEPHRA_TYPE_VEC3, {1, 1, 1}},
    {"center", TEPHRA_TYPE_VEC3, {0, 0, 0}},
};
static const tephra_param SPHERE[] = {
    {"radius", TEPHRA_TYPE_FLOAT, {1}},
    {"surface", TEPHRA_TYPE_BOOL, {0}},
    {"center", TEPHRA_TYPE_VEC3, {0, 0, 0}},
};
static const tephra_param DISC[] = {
    {"radius", TEPHRA_TYPE_FLOAT, {1}},
    {"center", TEPHRA_TYPE_VEC3, {0, 0, 0}},
};
static const tephra_param CIRCLE[] = {
    {"axis", TEPHRA_TYPE_VEC3, {0, 1, 0}},
    {"radius", TEPHRA_TYPE_FLOAT, {1}},
    {"center", TEPHRA_TYPE_VEC3, {0, 0, 0}},
    {"speed", TEPHRA_TYPE_FLOAT, {0}},
};
static const tephra_param CONE[] = {
    {"direction", TEPHRA_TYPE_VEC3, {0, 1, 0}},
    {"angle", TEPHRA_TYPE_FLOAT, {0.4}},
    {"speed", TEPHRA_TYPE_FLOAT, {1}},
};

static const tephra_param SPRAY[] = {
    {"direction", TEPHRA_TYPE_VEC3, {0, 1, 0}},
    {"along", TEPHRA_TYPE_FLOAT, {0}},
    {"across", TEPHRA_TYPE_FLOAT, {1}},
};
static const tephra_param LINE[] = {
    {"from", TEPHRA_TYPE_VEC3, {-0.5, 0, 0}},
    {"to", TEPHRA_TYPE_VEC3, {0.5, 0, 0}},
};
static const tephra_param CONE_SHAPE[] = {
    {"direction", TEPHRA_TYPE_VEC3, {0, 1, 0}}, {"height", TEPHRA_TYPE_FLOAT, {1}},
    {"radius", TEPHRA_TYPE_FLOAT, {0.5}},       {"surface", TEPHRA_TYPE_BOOL, {0}},
    {"center", TEPHRA_TYPE_VEC3, {0, 0, 0}},    {"speed", TEPHRA_TYPE_FLOAT, {0}},
};
static const tephra_param MESH_SURFACE[] = {
    {"scale", TEPHRA_TYPE_FLOAT, {1}},
    {"center", TEPHRA_TYPE_VEC3, {0, 0, 0}},
    {"speed", TEPHRA_TYPE_FLOAT, {0}},
};

static const tephra_param CURL_NOISE[] = {
    {"strength", TEPHRA_TYPE_FLOAT, {1}},    {"frequency", TEPHRA_TYPE_FLOAT, {0.5}},
    {"scroll", TEPHRA_TYPE_VEC3, {0, 0, 0}}, {"octaves", TEPHRA_TYPE_FLOAT, {1}},
    {"over_life", TEPHRA_TYPE_FLOAT, {1}},
};
static const tephra_param VORTEX[] = {
    {"center", TEPHRA_TYPE_VEC3, {0, 0, 0}}, {"axis", TEPHRA_TYPE_VEC3, {0, 1, 0}},
    {"speed", TEPHRA_TYPE_FLOAT, {2}},       {"pull", TEPHRA_TYPE_FLOAT, {0}},
    {"lift", TEPHRA_TYPE_FLOAT, {0}},        {"drag", TEPHRA_TYPE_FLOAT, {4}},
    {"radius", TEPHRA_TYPE_FLOAT, {0}},      {"falloff", TEPHRA_TYPE_FLOAT, {1}},
    {"over_life", TEPHRA_TYPE_FLOAT, {1}},
};
static const tephra_param ATTRACTOR[] = {
    {"center", TEPHRA_TYPE_VEC3, {0, 0, 0}}, {"strength", TEPHRA_TYPE_FLOAT, {10}},
    {"radius", TEPHRA_TYPE_FLOAT, {0}},      {"falloff", TEPHRA_TYPE_FLOAT, {1}},
    {"kill_radius", TEPHRA_TYPE_FLOAT, {0}}, {"over_life", TEPHRA_TYPE_FLOAT, {1}},
};
static const tephra_param WIND[] = {
    {"velocity", TEPHRA_TYPE_VEC3, {1, 0, 0}}, {"drag", TEPHRA_TYPE_FLOAT, {1}},
    {"gust", TEPHRA_TYPE_FLOAT, {0}},          {"gust_frequency", TEPHRA_TYPE_FLOAT, {0.5}},
    {"over_life", TEPHRA_TYPE_FLOAT, {1}},
};
static const tephra_param ORBIT[] = {
    {"center", TEPHRA_TYPE_VEC3, {0, 0, 0}}, {"axis", TEPHRA_TYPE_VEC3, {0, 1, 0}},
    {"speed", TEPHRA_TYPE_FLOAT, {1}},       {"outward", TEPHRA_TYPE_FLOAT, {0}},
    {"over_life", TEPHRA_TYPE_FLOAT, {1}},
};
static const tephra_param KILL_PLANE[] = {
    {"center", TEPHRA_TYPE_VEC3, {0, 0, 0}},
    {"normal", TEPHRA_TYPE_VEC3, {0, 1, 0}},
    {"outside", TEPHRA_TYPE_BOOL, {0}},
};
static const tephra_param KILL_BOX[] = {
    {"center", TEPHRA_TYPE_VEC3, {0, 0, 0}},
    {"size", TEPHRA_TYPE_VEC3, {1, 1, 1}},
    {"outside", TEPHRA_TYPE_BOOL, {0}},
};
static const tephra_param KILL_SPHERE[] = {
    {"center", TEPHRA_TYPE_VEC3, {0, 0, 0}},
    {"radius", TEPHRA_TYPE_FLOAT, {1}},
    {"outside", TEPHRA_TYPE_BOOL, {0}},
};
static const tephra_param COLLIDE[] = {
    {"radius", TEPHRA_TYPE_FLOAT, {0}},     {"bounce", TEPHRA_TYPE_FLOAT, {0.4}},
    {"friction", TEPHRA_TYPE_FLOAT, {0.4}}, {"rest_speed", TEPHRA_TYPE_FLOAT, {0.25}},
    {"kill", TEPHRA_TYPE_BOOL, {0}},        {"stick", TEPHRA_TYPE_BOOL, {0}},
};

#define BUILTIN(name, params)                                                                      \
    {                                                                                              \
        name, TP_COUNT_OF(params), params                                                          \
    }

static const tephra_builtin BUILTINS[TP_CUSTOM] = {
    [TP_LIFETIME] = BUILTIN("lifetime", ZERO),
    [TP_UNTIL_STOPPED] = BUILTIN("until_stopped", ZERO),
    [TP_POSITION] = BUILTIN("position", STILL),
    [TP_BOX] = BUILTIN("box", BOX),
    [TP_SPHERE] = BUILTIN("sphere", SPHERE),
    [TP_DISC] = BUILTIN("disc", DISC),
    [TP_CIRCLE] = BUILTIN("circle", CIRCLE),
    [TP_LINE] = BUILTIN("line", LINE),
    [TP_CONE_SHAPE] = BUILTIN("cone_shape", CONE_SHAPE),
    [TP_MESH_SURFACE] = BUILTIN("mesh_surface", MESH_SURFACE),
    [TP_VELOCITY] = BUILTIN("velocity", STILL),
    [TP_CONE] = BUILTIN("cone", CONE),
    [TP_SPRAY] = BUILTIN("spray", SPRAY),
    [TP_INHERIT_VELOCITY] = BUILTIN("inherit_velocity", ONE),
    [TP_SIZE] = BUILTIN("size", UNIT_SIZE),
    [TP_COLOR] = BUILTIN("color", WHITE),
    [TP_ROTATION] = BUILTIN("rotation", ZERO),
    [TP_SPIN] = BUILTIN("spin", ZERO),
    [TP_GRAVITY] = BUILTIN("gravity", EARTH),
    [TP_DRAG] = BUILTIN("drag", ZERO),
    [TP_CURL_NOISE] = BUILTIN("curl_noise", CURL_NOISE),
    [TP_VORTEX] = BUILTIN("vortex", VORTEX),
    [TP_ATTRACTOR] = BUILTIN("attractor", ATTRACTOR),
    [TP_WIND] = BUILTIN("wind", WIND),
    [TP_ORBIT] = BUILTIN("orbit", ORBIT),
    [TP_SPEED_LIMIT] = BUILTIN("speed_limit", ONE),
    [TP_KILL_PLANE] = BUILTIN("kill_plane", KILL_PLANE),
    [TP_KILL_BOX] = BUILTIN("kill_box", KILL_BOX),
    [TP_KILL_SPHERE] = BUILTIN("kill_sphere", KILL_SPHERE),
    [TP_COLLIDE] = BUILTIN("collide", COLLIDE),
    [TP_SPEED_OVER_LIFE] = BUILTIN("speed_over_life", ONE),
    [TP_SIZE_OVER_LIFE] = BUILTIN("size_over_life", UNIT_SIZE),
    [TP_COLOR_OVER_LIFE] = BUILTIN("color_over_life", WHITE),
};

const tephra_builtin *tephra_builtin_at(uint32_t index)
{
    if (index == TP_CUSTOM) // the engine's own custom module
        return &tp_orientation_builtin;
    return index < TP_COUNT_OF(BUILTINS) ? &BUILTINS[index] : NULL;
}

// `names` has a space on both sides of each.
static bool is_among(tp_module_kind kind, uint32_t index, const char *names)
{
    if (kind == TP_CUSTOM)
        return false;
    const char *name = BUILTINS[kind].params[index].name;
    for (const char *at = names; (at = strstr(at + 1, name)) != NULL;)
        if (at[-1] == ' ' && at[strlen(name)] == ' ')
            return true;
    return false;
}

bool tp_setting_is_over_life(tp_module_kind kind, uint32_t index)
{
    bool is_force = kind >= TP_CURL_NOISE && kind <= TP_ORBIT; // whose last setting is over_life
    return tp_runs_over_life(kind) || (is_force && index + 1 == BUILTINS[kind].param_count);
}

bool tp_setting_is_shared(tp_module_kind kind, uint32_t index)
{
    return is_among(kind, index, " frequency scroll octaves gust_frequency ");
}

bool tp_setting_is_unsigned(tp_module_kind kind, uint32_t index)
{
    return kind == TP_LIFETIME || kind == TP_UNTIL_STOPPED || kind == TP_DRAG ||
           kind == TP_SPEED_LIMIT ||
           is_among(kind, index,
                    " angle bounce drag falloff frequency friction gust gust_frequency height"
                    " kill_radius radius rest_speed scale ");
}

static_assert(sizeof(tephra_block) == sizeof(float[TEPHRA_BASE_COLUMNS][TEPHRA_LANES]),
              "TEPHRA_BASE_COLUMNS must count the columns of tephra_block");

#define FIELD(name, type)                                                                          \
    {                                                                                              \
#name, TEPHRA_TYPE_##type, offsetof(tephra_block, name) / sizeof(float[TEPHRA_LANES])      \
    }

static const tephra_field BASE_FIELDS[] = {
    FIELD(life, FLOAT),         FIELD(lifetime, FLOAT), FIELD(position, VEC3),
    FIELD(old_position, VEC3),  FIELD(rotation, FLOAT), FIELD(base_rotation_rate, FLOAT),
    FIELD(base_velocity, VEC3), FIELD(base_size, VEC3), FIELD(base_color, COLOR),
    FIELD(id, UINT32),          FIELD(frozen, UINT32),  FIELD(rotation_rate, FLOAT),
    FIELD(velocity, VEC3),      FIELD(size, VEC3),      FIELD(color, COLOR),
};

const tephra_field *tp_base_fields(uint32_t *count)
{
    *count = TP_COUNT_OF(BASE_FIELDS);
    return BASE_FIELDS;
}
