// A game with its own GLFW window and OpenGL scene: a fire on a floor, behind a post.
//
//   example_opengl STARTER_PACK [PICTURE.ppm]
//
// With a picture's name it saves the 30th frame there, and ends.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <tephra/tephra.h>

#include <stdio.h>
#include <stdlib.h>

static const char vertex_shader[] =
    "#version 330 core\n"
    "uniform mat4 view, projection;\n"
    "uniform vec3 origin;\n"
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 color;\n"
    "out vec3 paint;\n"
    "void main() { paint = color; gl_Position = projection * view * vec4(position - origin, 1); }";
static const char fragment_shader[] = "#version 330 core\n"
                                      "in vec3 paint;\n"
                                      "out vec4 result;\n"
                                      "void main() { result = vec4(paint, 1); }";

// Two quads, as a position and a linear colour for each corner.
static const float scenery[8][6] = {
    {-3, 0, 3, 0.02f, 0.06f, 0.02f},      {3, 0, 3, 0.02f, 0.06f, 0.02f},
    {-3, 0, -3, 0.02f, 0.06f, 0.02f},     {3, 0, -3, 0.02f, 0.06f, 0.02f},
    {-0.03f, 0, 1.5f, 0, 0.05f, 0.4f},    {0.03f, 0, 1.5f, 0, 0.05f, 0.4f},
    {-0.03f, 1.2f, 1.5f, 0, 0.05f, 0.4f}, {0.03f, 1.2f, 1.5f, 0, 0.05f, 0.4f},
};

static void attach(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

// The state is set once: Tephra leaves it as it finds it.
static GLuint set_up_scenery(void)
{
    GLuint program = glCreateProgram(), array = 0, buffer = 0;
    attach(program, GL_VERTEX_SHADER, vertex_shader);
    attach(program, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(program);
    glUseProgram(program);

    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof scenery, scenery, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof scenery[0], NULL);
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof scenery[0], (void *)12);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);

    glEnable(GL_DEPTH_TEST);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glClearColor(0.005f, 0.005f, 0.015f, 1);
    return program;
}

static void draw_scenery(GLuint program, const tephra_view *view)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE, view->view);
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_FALSE, view->projection);
    glUniform3f(glGetUniformLocation(program, "origin"), (float)view->origin.x,
                (float)view->origin.y, (float)view->origin.z);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDrawArrays(GL_TRIANGLE_STRIP, 4, 4);
}

static bool save_picture(const char *path, int width, int height)
{
    FILE *file = fopen(path, "wb");
    unsigned char *row = malloc((size_t)width * 3);
    bool saved = file && row && fprintf(file, "P6 %d %d 255\n", width, height) > 0;
    for (int y = height - 1; saved && y >= 0; y--)
    {
        glReadPixels(0, y, width, 1, GL_RGB, GL_UNSIGNED_BYTE, row);
        saved = fwrite(row, 3, (size_t)width, file) == (size_t)width;
    }
    free(row);
    if (file && fclose(file) == 0 && saved)
        return true;
    perror(path);
    return false;
}

static void print_message(void *user, tephra_log_level level, const char *message)
{
    (void)user, (void)level;
    fprintf(stderr, "%s\n", message);
}

static int fail(const tephra_world *world)
{
    fprintf(stderr, "%s\n", tephra_world_last_error(world));
    return 1;
}

static int play(GLFWwindow *window, tephra_world *world, tephra_renderer *renderer,
                const char *picture)
{
    GLuint program = set_up_scenery();
    tephra_view view = tephra_view_default();
    double before = glfwGetTime();
    for (int frame = 1; !glfwWindowShouldClose(window); frame++)
    {
        double now = glfwGetTime();
        tephra_world_step(world, picture ? 1.0 / 60 : now - before);
        before = now;

        int width = 0, height = 0;
        glfwGetFramebufferSize(window, &width, &height);
        if (width > 0 && height > 0)
        {
            glViewport(0, 0, width, height);
            tephra_view_look_at(&view, (tephra_position){0, 1, 3.5}, (tephra_position){0, 0.5, 0},
                                0.8f, (float)width / (float)height, 0.1f, 100);
            draw_scenery(program, &view);
            if (tephra_renderer_draw(renderer, &view) != TEPHRA_OK)
                return fail(world);
        }
        if (picture && frame == 30)
            return save_picture(picture, width, height) ? 0 : 1;
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc < 2)
    {
        fputs("usage: example_opengl STARTER_PACK [PICTURE.ppm]\n", stderr);
        return 2;
    }
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SRGB_CAPABLE, GLFW_TRUE);
    GLFWwindow *window = glfwCreateWindow(640, 360, "Tephra in OpenGL", NULL, NULL);
    if (!window)
    {
        fputs("cannot open a window with OpenGL 3.3\n", stderr);
        return 1;
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);

    tephra_world_desc desc = tephra_world_desc_default();
    desc.logger.write = print_message;
    tephra_world *world = tephra_world_create(&desc);
    if (!world)
        return 1;

    tephra_gl_desc gl = tephra_gl_desc_default();
    gl.loader = glfwGetProcAddress;
    tephra_renderer *renderer = tephra_renderer_create_gl(world, &gl);
    const char *pack = argv[1];
    bool ready = renderer && tephra_world_mount(world, &pack, 1, NULL) == TEPHRA_OK &&
                 tephra_world_play(world, "fire", NULL).generation != 0;
    int status = ready ? play(window, world, renderer, argv[2]) : fail(world);

    tephra_renderer_destroy(renderer);
    tephra_world_destroy(world);
    glfwTerminate();
    return status;
}
