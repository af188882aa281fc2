// A world, a renderer and a small target for each image test, in each back end that the system has.
//
// The camera is orthographic and looks along -Z from (0, 0, 10). The picture shows -1 to 1 in X and
// Y, and tests name pixels by those coordinates.
#ifndef TEPHRA_TESTS_IMAGES_FIXTURE_H
#define TEPHRA_TESTS_IMAGES_FIXTURE_H

#include "gpu.h"
#include "unit/rationed.h"

enum
{
    NEAR_PLANE = 1,
    FAR_PLANE = 21,
};

typedef struct fixture
{
    rationed memory;
    tephra_world *world;
    tephra_renderer *renderer;
    tephra_view view;
    tephra_color background;
    float colors[SIDE][SIDE][4];   ///< Bottom row first.
    uint8_t pixels[SIDE][SIDE][4]; ///< The same, for a target of bytes.
} fixture;

/// The back end under test.
extern const gpu_calls *gpu;

/// Runs the tests in one back end, or if `only` is null in each. Then every picture that is read
/// back must also match OpenGL's: see likeness.h.
int run_image_tests(const struct CMUnitTest *tests, size_t count, const gpu_calls *only);
#define RUN_IMAGE_TESTS(tests, only) run_image_tests(tests, sizeof(tests) / sizeof *(tests), only)

int set_up(void **state);
/// Fails on a leak or an error of the API.
int tear_down(void **state);
#define IMAGE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

/// Tears down and sets up, within a test.
void start_afresh(fixture *f);

/// Returns whether that succeeded.
bool recreate_renderer(fixture *f, bool encode_srgb);
/// Makes a new renderer, whose fences pass when `delay` later ones have been made.
void delay_fences(fixture *f, int delay);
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

/// An object of one box, which is its own only fragment. The fixture's light leaves colours as they
/// are.
tephra_destructible add_box(fixture *f, tephra_position position, float side,
                            tephra_mesh_material material);
/// Defines the kind, gives up the creator's references to its meshes, and places one.
tephra_destructible add_object(fixture *f, tephra_destructible_desc kind, tephra_position position);
tephra_destructible place_object(fixture *f, const char *name, tephra_position position);

/// A green square in each blend and a green box, and a draw that must show them.
void add_one_of_each_blend(fixture *f);
void expect_one_of_each_blend(fixture *f);
tephra_texture solid_texture(fixture *f, uint8_t r, uint8_t g, uint8_t b, uint8_t a);

void clear(fixture *f);
/// Draws the fixture's view.
void submit(fixture *f);
void read_back(fixture *f);
/// All three.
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

#define SOLID(tint) ((tephra_mesh_material){.color = (tint), .blend = TEPHRA_BLEND_OPAQUE})

#endif
