// Shared by the files that turn descriptors into a tp_definition. Each function that returns false
// or null has recorded why.
#ifndef TEPHRA_PARTICLES_COMPILER_H
#define TEPHRA_PARTICLES_COMPILER_H

#include "particles/definition.h"

typedef struct tp_compiler
{
    tp_definition *definition;
    tp_arena *arena;
    const char *source; // of the innermost descriptor that has one
    const char *kind;   // "effect", "emitter" or "module"
    const char *name;
} tp_compiler;

/// The same compiler, with messages about something inside what `outer` is about.
tp_compiler tp_compiler_enter(const tp_compiler *outer, const char *kind, const char *name,
                              const char *source);

/// Records `file:line: emitter "flakes" <format>`, and returns false.
bool tp_compile_error(const tp_compiler *compiler, const char *format, ...) TP_PRINTF(2, 3);

/// Reads item `index` of an array of descriptors over the defaults in `ours`.
bool tp_compile_read_desc(const tp_compiler *compiler, void *ours, size_t our_size,
                          const void *array, uint32_t index, const char *type);

bool tp_compile_check_count(const tp_compiler *compiler, const void *items, uint32_t count,
                            uint32_t limit, const char *what);

/// A copy of `name`, if it is 1 to TEPHRA_MAX_NAME bytes long.
const char *tp_compile_name(const tp_compiler *compiler, const char *name, const char *what);

/// `stem`, or else the first of stem_2, stem_3 ... that is not among `taken` (which may hold
/// nulls).
const char *tp_compile_unused_name(const tp_compiler *compiler, const char *stem,
                                   const char *const *taken, uint32_t count);

bool tp_compile_check_params(const tp_compiler *compiler, const tephra_param *params,
                             uint32_t count, bool allow_points);

/// `setting` gives the name, the type and the default.
bool tp_compile_value(const tp_compiler *compiler, const tephra_param *setting,
                      const tephra_value *given, bool is_unsigned, tp_value *value);

/// Refuses a curve over the duration of an emitter that has none.
bool tp_compile_check_duration(const tp_compiler *compiler, const tp_emitter_def *emitter,
                               const tp_value *value, const char *setting);

/// Sets the fields of `info`, from its `column` on, and their `column_count`.
bool tp_compile_payload(const tp_compiler *compiler, const char *declaration,
                        tephra_module_info *info);

/// Compiles the module stack and lays out the emitter's blocks.
bool tp_compile_modules(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                        tp_emitter_def *emitter);

bool tp_compile_emitter(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                        tp_emitter_def *emitter);

bool tp_compile_read_emitter(const tp_compiler *compiler, const tephra_effect_desc *effect,
                             uint32_t index, tephra_emitter_desc *desc);
bool tp_compile_priority(const tp_compiler *compiler, int32_t priority, tp_emitter_def *emitter);

// These come after all of the emitters.
bool tp_compile_sequence(const tp_compiler *outer, const tephra_effect_desc *effect);
/// -1 if there is none to `purpose`.
int32_t tp_compile_find_emitter(const tp_compiler *compiler, const char *name, const char *purpose);
const char *tp_compile_event_name(const tp_compiler *compiler, const char *name);
bool tp_compile_triggers(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                         tp_emitter_def *emitter);
/// Finds the triggers that lead back to their own emitters.
void tp_compile_cycles(tp_definition *definition);

#endif
