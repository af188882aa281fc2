#include "window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum
{
    TITLE_SIZE = 384,
    MOST_HELD = 32,
};

static const double shortest_frame = 1.0 / 250; // for drivers that do not wait for the display
static const double unseen_frame = 1.0 / 60;

struct tp_window
{
    GLFWwindow *handle;
    double frame_start;
    bool is_minimised;
    char title[TITLE_SIZE];

    tp_input *inputs;
    size_t input_count, input_capacity, polled_count;
    tp_input gathered, polled; // the cursor and the modifiers, at each end of the queue
    char held[MOST_HELD][TP_KEY_NAME_SIZE];
};

static const struct
{
    int key;
    const char *name;
} key_names[] = {
    {GLFW_KEY_SPACE, "space"},
    {GLFW_KEY_ESCAPE, "escape"},
    {GLFW_KEY_ENTER, "enter"},
    {GLFW_KEY_KP_ENTER, "enter"},
    {GLFW_KEY_TAB, "tab"},
    {GLFW_KEY_BACKSPACE, "backspace"},
    {GLFW_KEY_INSERT, "insert"},
    {GLFW_KEY_DELETE, "delete"},
    {GLFW_KEY_RIGHT, "right"},
    {GLFW_KEY_LEFT, "left"},
    {GLFW_KEY_DOWN, "down"},
    {GLFW_KEY_UP, "up"},
    {GLFW_KEY_PAGE_UP, "page_up"},
    {GLFW_KEY_PAGE_DOWN, "page_down"},
    {GLFW_KEY_HOME, "home"},
    {GLFW_KEY_END, "end"},
    {GLFW_KEY_LEFT_SHIFT, "left_shift"},
    {GLFW_KEY_RIGHT_SHIFT, "right_shift"},
    {GLFW_KEY_LEFT_CONTROL, "left_control"},
    {GLFW_KEY_RIGHT_CONTROL, "right_control"},
    {GLFW_KEY_LEFT_ALT, "left_alt"},
    {GLFW_KEY_RIGHT_ALT, "right_alt"},
};

// A layout with no Latin letters gets those of a US keyboard. The name stays empty if there is
// none.
static void name_key(int key, int scancode, char *name)
{
    for (size_t i = 0; i < sizeof key_names / sizeof *key_names; i++)
        if (key_names[i].key == key)
        {
            (void)snprintf(name, TP_KEY_NAME_SIZE, "%s", key_names[i].name);
            return;
        }
    const char *typed = glfwGetKeyName(key, scancode);
    bool is_digit = key >= GLFW_KEY_0 && key <= GLFW_KEY_9;
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F25)
        (void)snprintf(name, TP_KEY_NAME_SIZE, "f%d", key - GLFW_KEY_F1 + 1);
    else if (!is_digit && typed && (unsigned char)typed[0] < 0x80)
        name[0] = (char)tolower(typed[0]);
    else if (key > ' ' && key < 0x7f)
        name[0] = (char)tolower(key);
}

bool tp_input_is_press(const tp_input *input, const char *key)
{
    return input->kind == TP_INPUT_PRESS && strcmp(input->key, key) == 0;
}

// With no memory for it, an input is lost.
static void gather(GLFWwindow *handle, tp_input input)
{
    tp_window *window = glfwGetWindowUserPointer(handle);
    if (window->input_count == window->input_capacity)
    {
        size_t capacity = 2 * window->input_capacity + 64;
        tp_input *grown = realloc(window->inputs, capacity * sizeof *grown);
        if (!grown)
            return;
        window->inputs = grown;
        window->input_capacity = capacity;
    }
    input.x = window->gathered.x;
    input.y = window->gathered.y;
    input.shift = glfwGetKey(handle, GLFW_KEY_LEFT_SHIFT) == GLFW_PRESS ||
                  glfwGetKey(handle, GLFW_KEY_RIGHT_SHIFT) == GLFW_PRESS;
    input.control = glfwGetKey(handle, GLFW_KEY_LEFT_CONTROL) == GLFW_PRESS ||
                    glfwGetKey(handle, GLFW_KEY_RIGHT_CONTROL) == GLFW_PRESS;
    window->inputs[window->input_count++] = input;
}

static tp_input_kind kind_of(int action)
{
    if (action == GLFW_REPEAT)
        return TP_INPUT_REPEAT;
    return action == GLFW_PRESS ? TP_INPUT_PRESS : TP_INPUT_RELEASE;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers)
{
    (void)modifiers;
    tp_input input = {.kind = kind_of(action)};
    name_key(key, scancode, input.key);
    if (input.key[0])
        gather(handle, input);
}

static void on_character(GLFWwindow *handle, unsigned character)
{
    gather(handle, (tp_input){TP_INPUT_CHARACTER, .character = character});
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers)
{
    (void)modifiers;
    static const char *const names[] = {"mouse_left", "mouse_right", "mouse_middle"};
    if (button > GLFW_MOUSE_BUTTON_MIDDLE)
        return;
    tp_input input = {.kind = kind_of(action)};
    (void)snprintf(input.key, sizeof input.key, "%s", names[button]);
    gather(handle, input);
}

// A dense display has more than one pixel to each of the cursor's units.
static void place_cursor(tp_window *window, double x, double y)
{
    int height = 0, pixels = 0;
    glfwGetWindowSize(window->handle, NULL, &height);
    glfwGetFramebufferSize(window->handle, NULL, &pixels);
    double density = height > 0 ? (double)pixels / height : 1;
    window->gathered.x = x * density;
    window->gathered.y = y * density;
}

static void find_cursor(tp_window *window)
{
    double x = 0, y = 0;
    glfwGetCursorPos(window->handle, &x, &y);
    place_cursor(window, x, y);
}

static void on_cursor(GLFWwindow *handle, double x, double y)
{
    tp_window *window = glfwGetWindowUserPointer(handle);
    tp_input before = window->gathered;
    place_cursor(window, x, y);
    gather(handle, (tp_input){TP_INPUT_MOTION, .right = window->gathered.x - before.x,
                              .down = window->gathered.y - before.y});
}

static void on_scroll(GLFWwindow *handle, double left, double up)
{
    gather(handle, (tp_input){TP_INPUT_WHEEL, .right = -left, .down = -up});
}

static void on_iconify(GLFWwindow *handle, int iconified)
{
    tp_window *window = glfwGetWindowUserPointer(handle);
    window->is_minimised = iconified;
}

static void explain_failure(tp_reason *reason)
{
    const char *cause = NULL;
    glfwGetError(&cause);
    tp_because(reason, "%s", cause ? cause : "GLFW gave no reason");
}

static void end_glfw(void)
{
#ifndef _WIN32 // there it unloads XInput, under a thread that Wine's still has running
    glfwTerminate();
#endif
}

bool tp_window_has_display(tp_reason *reason)
{
    bool found = glfwInit();
    if (!found)
        explain_failure(reason);
    end_glfw();
    return found;
}

static GLFWwindow *create_handle(tp_backend_choice backend, tp_extent extent)
{
    if (!glfwInit())
        return NULL;
    glfwDefaultWindowHints();
    if (backend != TP_BACKEND_GL)
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0); // the canvas has its own
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    return glfwCreateWindow((int)extent.width, (int)extent.height, "Tephra", NULL, NULL);
}

tp_window *tp_window_open(tp_backend_choice backend, tp_extent extent, tp_reason *reason)
{
    tp_window *window = calloc(1, sizeof *window);
    if (!window)
    {
        tp_because(reason, "out of memory");
        return NULL;
    }
    GLFWwindow *handle = window->handle = create_handle(backend, extent);
    if (!handle)
    {
        explain_failure(reason);
        tp_window_close(window);
        return NULL;
    }
    glfwSetWindowUserPointer(handle, window);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_character);
    glfwSetCursorPosCallback(handle, on_cursor);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetWindowIconifyCallback(handle, on_iconify);
    find_cursor(window);
    window->polled = window->gathered;
    window->frame_start = -1;
    return window;
}

void tp_window_close(tp_window *window)
{
    if (!window)
        return;
    if (window->handle)
        glfwDestroyWindow(window->handle);
    end_glfw();
    free(window->inputs);
    free(window);
}

GLFWwindow *tp_window_handle(const tp_window *window)
{
    return window->handle;
}

tp_extent tp_window_extent(const tp_window *window)
{
    int width = 0, height = 0;
    glfwGetFramebufferSize(window->handle, &width, &height);
    return width > 0 && height > 0 && !window->is_minimised
               ? (tp_extent){(uint32_t)width, (uint32_t)height}
               : (tp_extent){0};
}

void tp_window_set_title(tp_window *window, const char *title)
{
    if (strncmp(title, window->title, TITLE_SIZE - 1) == 0)
        return;
    (void)snprintf(window->title, TITLE_SIZE, "%s", title);
    glfwSetWindowTitle(window->handle, title);
}

void tp_window_capture_cursor(tp_window *window, bool captured)
{
    glfwSetInputMode(window->handle, GLFW_CURSOR,
                     captured ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    find_cursor(window); // it jumps, which is no motion
}

void tp_window_set_aside(tp_window *window, bool aside)
{
    if (glfwGetWindowAttrib(window->handle, GLFW_CLIENT_API) != GLFW_NO_API)
        glfwMakeContextCurrent(aside ? NULL : window->handle);
}

void tp_window_copy_text(tp_window *window, const char *text)
{
    glfwSetClipboardString(window->handle, text);
}

bool tp_window_next_frame(tp_window *window, double *seconds)
{
    while (tp_window_poll(window)) // what was left unread still says which keys are held
        continue;
    window->input_count = window->polled_count = 0;
    double spare = window->frame_start + (window->is_minimised ? unseen_frame : shortest_frame) -
                   glfwGetTime();
    if (spare > 0)
        glfwWaitEventsTimeout(spare);
    else
        glfwPollEvents();
    double now = glfwGetTime();
    *seconds = window->frame_start < 0 ? 0 : now - window->frame_start;
    window->frame_start = now;
    return !glfwWindowShouldClose(window->handle);
}

// Returns MOST_HELD if it is not there. A free place has an empty name.
static size_t find_held(const tp_window *window, const char *key)
{
    size_t index = 0;
    while (index < MOST_HELD && strcmp(window->held[index], key) != 0)
        index++;
    return index;
}

const tp_input *tp_window_poll(tp_window *window)
{
    if (window->polled_count == window->input_count)
        return NULL;
    window->polled = window->inputs[window->polled_count++];
    const tp_input *input = &window->polled;
    bool pressed = input->kind == TP_INPUT_PRESS;
    size_t place = find_held(window, pressed ? "" : input->key);
    if (place < MOST_HELD && (pressed || input->kind == TP_INPUT_RELEASE))
        (void)snprintf(window->held[place], TP_KEY_NAME_SIZE, "%s", pressed ? input->key : "");
    return input;
}

bool tp_window_is_held(const tp_window *window, const char *key)
{
    return key[0] && find_held(window, key) < MOST_HELD;
}

void tp_window_cursor(const tp_window *window, double *x, double *y)
{
    *x = window->polled.x;
    *y = window->polled.y;
}
