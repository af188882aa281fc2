// Several moments of a stage, as numbered pictures or as the cells of one sheet.
#ifndef TEPHRA_CLI_FILM_H
#define TEPHRA_CLI_FILM_H

#include "graphics/picture.h"
#include "stage/survey.h"

/// Steps the stage through the moments that --sheet and --frames ask for, and prints its progress.
/// The picture's size is that of one moment. After a script's error, `reason` is empty.
bool tp_film_shoot(tp_stage *stage, tp_picture picture, tp_reason *reason);

#endif
