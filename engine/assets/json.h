// cJSON, with limits, a line for each fault, and numbers that no locale changes.
#ifndef TEPHRA_ASSETS_JSON_H
#define TEPHRA_ASSETS_JSON_H

#include "base/context.h"

#include <cJSON.h>

/// Free it with cJSON_Delete(). On failure it returns null, with "name:line: cause".
cJSON *tp_json_parse(tp_context *context, const char *name, const uint8_t *bytes, size_t size);

/// Null if `object` is null, or lacks it, or has null there.
const cJSON *tp_json_member(const cJSON *object, const char *key);
const char *tp_json_string(const cJSON *object, const char *key, const char *otherwise);

#endif
