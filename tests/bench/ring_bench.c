// Ring emitters, which fill the screen with 4x4-pixel additive sprites. A metre is a pixel.
#include "gpu.h"

#include <math.h>
#include <stdlib.h>

enum
{
    RATE = 10000, // a second, where it is fixed
    CROWD = 2000000,
    SPRITE_SIDE = 4,
    CPU_FRAMES = 30,
    GPU_FRAMES = 10,
};

static tephra_view pixel_view(void)
{
    return (tephra_view){
        .size = sizeof(tephra_view),
        .view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
        .projection = {[0] = 2.0F / GPU_WIDTH, [5] = 2.0F / GPU_HEIGHT, [10] = -0.001F, [15] = 1},
    };
}

static gpu_scene steady_ring(const gpu *device, uint32_t live, double lifetime)
{
    const tephra_setting screen = {"size", tephra_vector(GPU_WIDTH, GPU_HEIGHT, 0)};
    const tephra_setting drift = {"value", tephra_vector(1 / lifetime, 0, 0)};
    const tephra_module_desc modules[] = {scene_builtin("box", &screen, 1),
                                          scene_builtin("velocity", &drift, 1)};
    tephra_ring_desc ring = tephra_ring_desc_default();
    ring.lifetime = tephra_number(lifetime);
    ring.start_size = tephra_number(SPRITE_SIDE);
    ring.spin = tephra_range(tephra_number(-3), tephra_number(3));
    ring.color = tephra_rgba(0.1, 0.05, 0.02, 1);
    tephra_emitter_desc emitter = tephra_emitter_desc_default();
    emitter.ring = &ring;
    emitter.rate = tephra_number(live / lifetime);
    emitter.max = scene_capacity(live);
    emitter.modules = modules;
    emitter.module_count = 2;
    emitter.blend = TEPHRA_BLEND_ADDITIVE;

    tephra_world *world = scene_world(NULL);
    scene_define_as(world, "ring", &emitter);
    scene_play(world, "ring", NULL);
    // Twice round its buffers, so that no page is touched for the first time in a measurement.
    gpu_scene shown = gpu_scene_of(device, world, pixel_view());
    for (int frame = 0; frame < 45; frame++)
    {
        gpu_scene_frame(&shown, lifetime / 15);
        glFinish();
    }
    bench_require(fabs((double)gpu_scene_frame(&shown, SCENE_DT)->sprites / live - 1) < 0.01, NULL,
                  "reaching the ring's steady count");
    glFinish();
    return shown;
}

// Microseconds in the step and the draw. Frames come at a fixed rate, as in a game: were each to
// follow the last at once, the lighter ring would find the processor and its caches warmer.
static double measure_cpu(void *shown)
{
    double total = 0;
    for (int frame = 0; frame < CPU_FRAMES; frame++)
    {
        double start = bench_wall_ns();
        gpu_scene_frame(shown, SCENE_DT);
        total += bench_wall_ns() - start;
        glFlush();
        while (bench_wall_ns() - start < 2 * SCENE_DT * 1e9)
            continue;
        glFinish();
    }
    return total / CPU_FRAMES / 1e3;
}

static void cpu_cost(bench *run, const gpu *device)
{
    const char *what = "CPU time of a ring's frame, 1,000,000 live";
    if (gpu_skips(device, run, what))
        return;
    gpu_scene few = steady_ring(device, 10000, 10000.0 / RATE);
    gpu_scene many = steady_ring(device, 1000000, 1000000.0 / RATE);
    bench_result result =
        bench_compare(run, (bench_side){measure_cpu, &many}, (bench_side){measure_cpu, &few});
    bench_report(run,
                 (bench_figure){what, "µs", result, "10,000 live", BENCH_DIFFERENCE, .target = 20});
    gpu_scene_destroy(&few);
    gpu_scene_destroy(&many);
}

// Three lifetimes go twice round the buffer, and each frame is drawn a second time, as for a
// mirror.
static void bytes_uploaded(bench *run, const gpu *device)
{
    const int frames = 180;
    gpu_scene shown = steady_ring(device, RATE, 1);
    uint64_t stepping = 0;
    uint64_t still = 0;
    for (int frame = 0; frame < frames; frame++)
    {
        stepping += gpu_scene_frame(&shown, SCENE_DT)->bytes_uploaded;
        still += gpu_scene_frame(&shown, 0)->bytes_uploaded;
        glFinish();
    }
    double each = (double)stepping / (RATE * frames * SCENE_DT);
    bench_amount(run, "Uploaded for each new particle", each, "bytes", 48);
    bench_nothing(run, "Uploaded for old particles", (double)still, "bytes");
    gpu_scene_destroy(&shown);
}

static GLuint bare_program(void)
{
    const char *const sources[] = {
        "#version 330 core\n"
        "layout(location = 0) in vec4 box;\n"
        "layout(location = 1) in vec4 color;\n"
        "flat out vec4 tint;\n"
        "void main() {\n"
        "    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;\n"
        "    gl_Position = vec4(box.xy + corner * box.zw, 0, 1);\n"
        "    tint = color;\n"
        "}",
        "#version 330 core\n"
        "flat in vec4 tint;\n"
        "out vec4 result;\n"
        "void main() { result = tint; }",
    };
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++)
    {
        GLuint shader = glCreateShader(i == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

// Untextured, upright squares from 32-byte instances that never leave the GPU. It stays bound.
static void prepare_bare_draw(void)
{
    float(*instances)[8] = bench_allocate(CROWD, sizeof *instances);
    uint64_t random = 1;
    for (int i = 0; i < CROWD; i++)
    {
        for (int axis = 0; axis < 2; axis++)
        {
            instances[i][axis] = (float)(2 * bench_random(&random) - 1);
            instances[i][2 + axis] = 2.0F * SPRITE_SIDE / (axis == 0 ? GPU_WIDTH : GPU_HEIGHT);
        }
        instances[i][4] = instances[i][5] = instances[i][6] = instances[i][7] = 0.02F;
    }
    GLuint vertex_array = 0;
    GLuint buffer = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, CROWD * sizeof *instances, instances, GL_STATIC_DRAW);
    free(instances);
    for (GLuint input = 0; input < 2; input++)
    {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
        const void *offset = (void *)(input * sizeof(float[4]));
        glVertexAttribPointer(input, 4, GL_FLOAT, false, sizeof *instances, offset);
        glVertexAttribDivisor(input, 1);
        glEnableVertexAttribArray(input);
    }
    glUseProgram(bare_program());
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
}

// Milliseconds for each whole frame of a ring, or with null of the bare draw.
static double measure_frames(void *shown)
{
    double start = bench_wall_ns();
    for (int frame = 0; frame < GPU_FRAMES; frame++)
    {
        glClear(GL_COLOR_BUFFER_BIT);
        if (shown)
            gpu_scene_frame(shown, SCENE_DT);
        else
            glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, CROWD);
    }
    glFinish();
    double each = (bench_wall_ns() - start) / GPU_FRAMES / 1e6;
    bench_require(gpu_lit_pixels() > GPU_WIDTH * GPU_HEIGHT * 0.99, NULL, "filling the screen");
    return each;
}

static void sprite_rate(bench *run, const gpu *device)
{
    const char *what = "2,000,000 ring sprites of 4×4 pixels";
    if (gpu_skips(device, run, what))
        return;
    gpu_scene shown = steady_ring(device, CROWD, 4);
    prepare_bare_draw();
    bench_result result = bench_compare(run, (bench_side){measure_frames, &shown},
                                        (bench_side){measure_frames, NULL});
    bench_report(run, (bench_figure){what, "ms", result, "A bare instanced draw", BENCH_SPEED,
                                     .target = 0.8});
    gpu_scene_destroy(&shown);
}

void bench_ring(bench *run)
{
    gpu device = gpu_open(run);
    cpu_cost(run, &device);
    bytes_uploaded(run, &device);
    sprite_rate(run, &device);
    gpu_close(&device);
}
