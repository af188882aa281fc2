// Holds every later back end's pictures to those that the first one drew in the same test.
#ifndef TEPHRA_TESTS_IMAGES_LIKENESS_H
#define TEPHRA_TESTS_IMAGES_LIKENESS_H

#include <stdbool.h>

void likeness_begin_run(bool is_first);
void likeness_begin_test(void);

/// Keeps the picture in the first run. In a later one, it fails the test if any channel of any
/// pixel differs by more than 2/255, or above 1 by more than that share.
void likeness_see(const float *colors);

void likeness_forget(void);

#endif
