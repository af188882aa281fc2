// GLFW is never terminated: that unloads XInput, under a thread that Wine's still has running.
#include "headless.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

bool tp_headless_open(tp_headless *headless, tp_reason *reason)
{
    *headless = (tp_headless){.loader = glfwGetProcAddress};
    if (glfwInit())
    {
        glfwDefaultWindowHints();
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        headless->context = glfwCreateWindow(1, 1, "Tephra", NULL, NULL);
    }
    if (headless->context)
    {
        glfwMakeContextCurrent(headless->context);
        return true;
    }
    return tp_because(reason, "cannot draw: the graphics driver has no OpenGL 3.3");
}

void tp_headless_close(tp_headless *headless)
{
    if (headless->context)
        glfwDestroyWindow(headless->context);
    *headless = (tp_headless){0};
}
