#ifndef TEPHRA_LUA_LOOKS_H
#define TEPHRA_LUA_LOOKS_H

#include "runtime.h"

/// An emitter's `render`, into a tephra_emitter_desc.
tp_item_reader tp_read_look;
/// An effect's `look`, into a tephra_effect_desc.
tp_item_reader tp_read_effect_look;
/// An emitter's `figure`, into a tephra_emitter_desc.
tp_item_reader tp_read_figure;
/// An emitter's `ring`, into a tephra_emitter_desc.
tp_item_reader tp_read_ring;

#endif
