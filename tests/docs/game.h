// What a sample in C may take as the game's own. Its `world` has the starter pack, with a fire.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tephra/tephra.h>

static const double dt = 1.0 / 60;
static const tephra_position eye = {0, 1, 4}, target = {0, 0.5, 0};
static tephra_effect fire;
static tephra_view view;

static void fail_sample(void *user, tephra_log_level level, const char *message)
{
    if (level == TEPHRA_LOG_INFO)
        return;
    puts(message);
    exit(1);
}

static tephra_world *begin_sample(void)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.logger.write = fail_sample;
    tephra_world *world = tephra_world_create(&desc);
    const char *pack = "content/starter";
    tephra_world_mount(world, &pack, 1, NULL);
    fire = tephra_world_play(world, "fire", NULL);
    view = tephra_view_default();
    tephra_view_look_at(&view, eye, target, 0.8f, 1, 0.1f, 100);
#ifdef GLFW_TRUE
    glfwInit();
    glfwMakeContextCurrent(glfwCreateWindow(64, 64, "", NULL, NULL));
#endif
    return world;
}

// No call may have failed, whether or not the sample looked.
static int end_sample(tephra_world *world)
{
    tephra_world_step(world, dt);
    if (*tephra_world_last_error(world))
        fail_sample(NULL, TEPHRA_LOG_ERROR, tephra_world_last_error(world));
    tephra_world_destroy(world);
    return 0;
}

static void handle(const char *name, tephra_position position, uint64_t user)
{
}

static void upload(const void *bytes, size_t size)
{
}

static void bind(tephra_blend blend, const tephra_image *image)
{
}

static void draw_instanced_quads(size_t offset, uint32_t stride, uint32_t count)
{
}

static void draw_sprite(const tephra_sprite *sprite)
{
}
