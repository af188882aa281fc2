#include "particles/compiler.h"

#include "base/names.h"
#include "base/space.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

tp_compiler tp_compiler_enter(const tp_compiler *outer, const char *kind, const char *name,
                              const char *source)
{
    return (tp_compiler){outer->definition, outer->arena, source ? source : outer->source, kind,
                         name ? name : ""};
}

bool tp_compile_error(const tp_compiler *compiler, const char *format, ...)
{
    char cause[TP_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    tp_fail(compiler->arena->context, TEPHRA_ERROR_INVALID, "%s%s%s \"%.160s\" %s",
            compiler->source ? compiler->source : "", compiler->source ? ": " : "", compiler->kind,
            compiler->name, cause);
    return false;
}

bool tp_compile_read_desc(const tp_compiler *compiler, void *ours, size_t our_size,
                          const void *array, uint32_t index, const char *type)
{
    uint32_t stride;
    memcpy(&stride, array, sizeof stride);
    return tp_read_desc(compiler->arena->context, ours, our_size,
                        (const char *)array + (size_t)index * stride, type) == TEPHRA_OK;
}

bool tp_compile_check_count(const tp_compiler *compiler, const void *items, uint32_t count,
                            uint32_t limit, const char *what)
{
    if (count > limit)
        return tp_compile_error(compiler, "has %u %s, and the limit is %u", count, what, limit);
    if (count > 0 && !items)
        return tp_compile_error(compiler, "has a count of %u %s, but a null array", count, what);
    return true;
}

const char *tp_compile_name(const tp_compiler *compiler, const char *name, const char *what)
{
    if (name && *name && strlen(name) <= TEPHRA_MAX_NAME)
        return tp_arena_string(compiler->arena, name);
    tp_compile_error(compiler, "needs a %s of 1 to %d bytes", what, TEPHRA_MAX_NAME);
    return NULL;
}

const char *tp_compile_unused_name(const tp_compiler *compiler, const char *stem,
                                   const char *const *taken, uint32_t count)
{
    char name[TEPHRA_MAX_NAME + 16];
    snprintf(name, sizeof name, "%s", stem);
    for (uint32_t number = 2; tp_name_index(taken, count, name) >= 0; number++)
        snprintf(name, sizeof name, "%s_%u", stem, number);
    return tp_arena_string(compiler->arena, name);
}

bool tp_compile_check_params(const tp_compiler *compiler, const tephra_param *params,
                             uint32_t count, bool allow_points)
{
    if (!tp_compile_check_count(compiler, params, count, TEPHRA_MAX_PARAMS, "parameters"))
        return false;
    for (uint32_t i = 0; i < count; i++)
    {
        const tephra_param *param = &params[i];
        if (!param->name || !*param->name || strlen(param->name) > TEPHRA_MAX_NAME)
            return tp_compile_error(compiler, "needs parameter names of 1 to %d bytes",
                                    TEPHRA_MAX_NAME);
        if ((unsigned)param->type > (allow_points ? TEPHRA_TYPE_POINT : TEPHRA_TYPE_BOOL))
            return tp_compile_error(compiler, "cannot have parameter \"%s\" of type %s",
                                    param->name, tephra_type_name(param->type));
        for (uint32_t c = 0; c < tephra_type_components(param->type); c++)
            if (!tp_is_usable(param->value[c]))
                return tp_compile_error(compiler, "needs a finite default for \"%s\", not %g",
                                        param->name, param->value[c]);
        for (uint32_t other = 0; other < i; other++)
            if (strcmp(params[other].name, param->name) == 0)
                return tp_compile_error(compiler, "has two parameters called \"%s\"", param->name);
    }
    return true;
}
