// The pack in fair/, which uses every system, and what must hold of a world between any two calls.
#ifndef TEPHRA_TESTS_FAIR_H
#define TEPHRA_TESTS_FAIR_H

#include "fuzz/fuzz.h"

enum
{
    FAIR_EDITIONS = 4,
};

/// Puts its files on the shelf.
void fair_stock(shelf *self);
/// Saves another edition. FAIR_EDITIONS is one with a syntax error.
void fair_edit(shelf *self, uint32_t edition);
tephra_result fair_mount(tephra_world *world, const char *path, bool trusted);

/// Reads every byte that the list points to, and checks what draw.h promises of it.
void check_draw_list(const tephra_draw_list *list);
/// The world's counts must agree with one another, with its scenes, and with its allocator.
void check_books(tephra_world *world, const rationed *memory);

#endif
