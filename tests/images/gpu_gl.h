// The OpenGL context of the image tests, and ways to make its driver seem another.
#ifndef TEPHRA_TESTS_IMAGES_GPU_GL_H
#define TEPHRA_TESTS_IMAGES_GPU_GL_H

#include "gpu.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

/// The context's loader, but for the functions that override_gl() has replaced during this test.
tephra_gl_function load_gl(const char *name);
void override_gl(const char *name, tephra_gl_function function);
/// From now on the context seems to have this version and no extensions.
void pretend_version(const char *version);

#endif
