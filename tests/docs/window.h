// Comes before a sample that opens a window, and closes that after a few frames.
#include <GLFW/glfw3.h>
#include <stdlib.h>

static int close_after_drawing(GLFWwindow *window)
{
    static int frames;
    if (glGetError() != GL_NO_ERROR)
        exit(1);
    return glfwWindowShouldClose(window) || ++frames > 3;
}

#define glfwWindowShouldClose close_after_drawing
