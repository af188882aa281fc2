#include "particles/builtins.h"

#include "base/context.h"

#include <assert.h>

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

#define BUILTIN(name, params)                                                                      \
    {                                                                                              \
        name, TP_COUNT_OF(params), params                                                          \
    }

static const tephra_builtin BUILTINS[TP_CUSTOM] = {
    [TP_LIFETIME] = BUILTIN("lifetime", ZERO),
    [TP_BOX] = BUILTIN("box", BOX),
    [TP_SPHERE] = BUILTIN("sphere", SPHERE),
    [TP_DISC] = BUILTIN("disc", DISC),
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
    [TP_SPEED_OVER_LIFE] = BUILTIN("speed_over_life", ONE),
    [TP_SIZE_OVER_LIFE] = BUILTIN("size_over_life", UNIT_SIZE),
    [TP_COLOR_OVER_LIFE] = BUILTIN("color_over_life", WHITE),
};

const tephra_builtin *tephra_builtin_at(uint32_t index)
{
    return index < TP_COUNT_OF(BUILTINS) ? &BUILTINS[index] : NULL;
}

bool tp_setting_is_unsigned(tp_module_kind kind, uint32_t index)
{
    if (kind == TP_CONE)
        return index == 1;
    return index == 0 &&
           (kind == TP_LIFETIME || kind == TP_SPHERE || kind == TP_DISC || kind == TP_DRAG);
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
