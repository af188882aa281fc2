// A stage's shared objects, for telling whether two machines agree.
#ifndef TEPHRA_CLI_CENSUS_H
#define TEPHRA_CLI_CENSUS_H

#include "stage/stage.h"

/// Of the objects' names, kinds, places and sizes, and not of their damage or their looks.
uint64_t tp_census_digest(const tp_stage *stage);

/// Prints a line for each running object that is broken or lacks pieces.
void tp_census_print_damage(const tp_stage *stage);

#endif
