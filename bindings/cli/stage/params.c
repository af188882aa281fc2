#include "params.h"

#include <string.h>

int tp_params_place(tp_params *params, const char *name)
{
    for (uint32_t i = 0; i < params->count; i++)
        if (strcmp(params->list[i].name, name) == 0)
            return (int)i;
    if (params->count == TEPHRA_MAX_PARAMS)
        return -1;
    tp_param *added = &params->list[params->count];
    *added = (tp_param){0};
    (void)snprintf(added->name, sizeof added->name, "%s", name);
    return (int)params->count++;
}

tp_params tp_params_of(const tp_options *options)
{
    tp_params params = {0};
    for (uint32_t i = 0; i < options->param_count; i++)
    {
        const tephra_argument *given = &options->params[i];
        tp_param *param = &params.list[tp_params_place(&params, given->name)];
        param->count = given->count;
        memcpy(param->value, given->value, sizeof param->value);
    }
    return params;
}

const tephra_param *tp_declared_param(const tephra_effect_info *effect, const char *name)
{
    for (uint32_t i = 0; effect && i < effect->param_count; i++)
        if (strcmp(effect->params[i].name, name) == 0)
            return &effect->params[i];
    return NULL;
}

static bool suits(uint32_t count, tephra_type type)
{
    if (type == TEPHRA_TYPE_COLOR)
        return count >= 3;
    return count == tephra_type_components(type) || (count == 1 && type != TEPHRA_TYPE_POINT);
}

uint32_t tp_params_fitting(const tp_params *params, const tephra_effect_info *effect,
                           tephra_argument *arguments)
{
    uint32_t count = 0;
    for (const tp_param *param = params->list; param < params->list + params->count; param++)
    {
        const tephra_param *declared = tp_declared_param(effect, param->name);
        if (!declared || !suits(param->count, declared->type))
            continue;
        arguments[count] = (tephra_argument){.name = param->name, .count = param->count};
        memcpy(arguments[count++].value, param->value, sizeof param->value);
    }
    return count;
}
