// The effect parameters that the user has given, on the command line or since.
#ifndef TEPHRA_CLI_PARAMS_H
#define TEPHRA_CLI_PARAMS_H

#include "common/options.h"

/// As a tephra_argument, but it holds its name. With a `count` of 0 it stands for the default.
typedef struct tp_param
{
    char name[TEPHRA_MAX_NAME + 1];
    uint32_t count;
    double value[4];
} tp_param;

typedef struct tp_params
{
    tp_param list[TEPHRA_MAX_PARAMS];
    uint32_t count;
} tp_params;

tp_params tp_params_of(const tp_options *options);

/// Where the one with this name is, after adding it at its default if need be. Returns -1 if there
/// is no room.
int tp_params_place(tp_params *params, const char *name);

/// Null if the effect, which may be null, has none of this name.
const tephra_param *tp_declared_param(const tephra_effect_info *effect, const char *name);

/// Writes those that the effect has and that suit their types, and returns how many.
uint32_t tp_params_fitting(const tp_params *params, const tephra_effect_info *effect,
                           tephra_argument *arguments);

#endif
