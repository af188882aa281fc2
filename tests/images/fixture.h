// A world, a renderer and a small target for each image test, with an EGL context for them all.
//
// The camera is orthographic and looks along -Z from (0, 0, 10). The picture shows -1 to 1 in X and
// Y, and tests name pixels by those coordinates.
#ifndef TEPHRA_TESTS_IMAGES_FIXTURE_H
#define TEPHRA_TESTS_IMAGES_FIXTURE_H

#include <tephra/tephra.h>

#include <setjmp.h>
#include <stdarg.h>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <cmocka.h>

enum
{
    SIDE = 64,
    NEAR_PLANE = 1,
    FAR_PLANE = 21,
};

typedef struct memory
{
    size_t bytes, calls;
    size_t failing_call; ///< Counted from 1.
} memory;

typedef struct fixture
{
    memory memory;
    tephra_world *world;
    tephra_renderer *renderer;
    tephra_view view;
    tephra_color background;
    GLuint framebuffer, color, depth;
    uint8_t pixels[SIDE][SIDE][4]; ///< Bottom row first.
} fixture;

int open_context(void **state);
int close_context(void **state);
int set_up(void **state);
/// Fails on a leak or an OpenGL error.
int tear_down(void **state);
#define IMAGE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

/// EGL's loader, but for the functions that override_gl() has replaced during this test.
tephra_gl_function load_gl(const char *name);
void override_gl(const char *name, tephra_gl_function function);
/// From now on the context seems to have this version and no extensions.
void pretend_version(const char *version);

/// Returns whether that succeeded.
bool recreate_renderer(fixture *f, bool encode_srgb);
void set_color_format(fixture *f, GLint format);
void set_depth_convention(fixture *f, tephra_clip_depth clip_depth, bool reversed_z);

/// The window depth of a point at `z` in the fixture's current convention.
float depth_at(const fixture *f, float z);

typedef struct sprite
{
    tephra_position position;
    float size[2];
    float rotation;
    tephra_color color;
    tephra_blend blend;
    tephra_texture texture; ///< Null: solid white.
    bool soft_dot;          ///< Use the built-in texture.
} sprite;

/// Plays an effect of `count` such particles, which never move or die.
tephra_effect add_sprites(fixture *f, sprite look, uint32_t count);
tephra_effect add_sprite(fixture *f, sprite look);
tephra_texture solid_texture(fixture *f, uint8_t r, uint8_t g, uint8_t b, uint8_t a);

void clear(fixture *f);
void read_back(fixture *f);
/// Clears, draws the fixture's view and reads the picture back.
void draw(fixture *f);

float to_linear(int srgb);
int to_srgb(float linear);
tephra_color grey(float linear);

const uint8_t *pixel_at(const fixture *f, double x, double y);

/// Compares red, green and blue with a linear colour, to within two sRGB steps.
#define expect_color(f, x, y, ...) expect_color_at(f, x, y, (__VA_ARGS__), __LINE__)
void expect_color_at(const fixture *f, double x, double y, tephra_color expected, int line);

void expect_error(const fixture *f, const char *part);

#define BLACK ((tephra_color){0, 0, 0, 1})
#define WHITE ((tephra_color){1, 1, 1, 1})
#define RED ((tephra_color){1, 0, 0, 1})
#define GREEN ((tephra_color){0, 1, 0, 1})
#define BLUE ((tephra_color){0, 0, 1, 1})

#endif
