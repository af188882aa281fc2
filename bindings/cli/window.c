#include "window.h"

#include "camera.h"
#include "overlay.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <ctype.h>
#include <math.h>
#include <string.h>

enum
{
    MOST_SLOWNESS = 5,
    TITLE_SIZE = 384,
};

static const double radians_a_pixel = 0.006;
static const double zoom_a_notch = 0.88;
static const double flying_speed = 1; // in distances to the target, a second
static const double haste = 5;
static const char flying_letters[] = "wsdaec";  // ahead, right and up, each with its opposite
static const double longest_click = 4;          // pixels of travel, beyond which it is a drag
static const double shortest_frame = 1.0 / 250; // for drivers that do not wait for the display

typedef struct window_state
{
    tp_player *player;
    double cursor_x, cursor_y;
    double travel; // since a button went down
    bool held[sizeof flying_letters];
    char title[TITLE_SIZE];
} window_state;

static window_state *state_of(GLFWwindow *window)
{
    return glfwGetWindowUserPointer(window);
}

static void fire(GLFWwindow *window, tp_weapon weapon)
{
    const window_state *state = state_of(window);
    int width = 0;
    int height = 0;
    glfwGetWindowSize(window, &width, &height);
    if (height > 0)
        tp_player_fire(state->player, weapon, (state->cursor_x - width / 2.0) / height,
                       0.5 - state->cursor_y / height);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    (void)modifiers;
    tp_player *player = state_of(window)->player;
    const char *name = glfwGetKeyName(key, scancode);
    const char *letter = name ? strchr(flying_letters, tolower((unsigned char)name[0])) : NULL;
    if (letter)
        state_of(window)->held[letter - flying_letters] = action != GLFW_RELEASE;
    if (action != GLFW_PRESS)
        return;
    if (key == GLFW_KEY_ESCAPE)
        glfwSetWindowShouldClose(window, GLFW_TRUE);
    else if (key == GLFW_KEY_SPACE)
        player->paused = !player->paused;
    else if (key == GLFW_KEY_LEFT || key == GLFW_KEY_RIGHT)
        tp_player_switch(player, key == GLFW_KEY_LEFT ? -1 : 1);
    else if (key >= GLFW_KEY_1 && key <= GLFW_KEY_9)
        tp_tour_toggle_layer(player->stage.world, (uint32_t)(key - GLFW_KEY_1));
    else if (key == GLFW_KEY_DOWN && player->slowness < MOST_SLOWNESS)
        player->slowness++;
    else if (key == GLFW_KEY_UP && player->slowness > 0)
        player->slowness--;
}

// Letters go by what they type, not by where they are, so the help is true of any keyboard layout.
static void on_character(GLFWwindow *window, unsigned character)
{
    tp_player *player = state_of(window)->player;
    switch (character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character)
    {
    case '.':
        player->paused = true;
        tp_player_step(player, TP_STEP * tp_player_speed(player));
        break;
    case 'r':
        tp_player_switch(player, 0);
        break;
    case 'm':
        if (player->stage.subject == TP_SUBJECT_SCENE)
            player->hide_map = !player->hide_map;
        else
            player->moving = !player->moving;
        break;
    case 'b':
        fire(window, TP_WEAPON_BLAST);
        break;
    case 't':
        fire(window, TP_WEAPON_GRENADE);
        break;
    case 'f':
        tp_player_reset_camera(player);
        break;
    case 'g':
        player->hide_ground = !player->hide_ground;
        break;
    case 'h':
        player->hide_overlay = !player->hide_overlay;
        break;
    case 'q':
        glfwSetWindowShouldClose(window, GLFW_TRUE);
        break;
    default:
        break;
    }
}

static bool is_held(GLFWwindow *window, int button)
{
    return glfwGetMouseButton(window, button) == GLFW_PRESS;
}

static void on_cursor(GLFWwindow *window, double x, double y)
{
    window_state *state = state_of(window);
    double right = x - state->cursor_x;
    double down = y - state->cursor_y;
    state->cursor_x = x;
    state->cursor_y = y;
    state->travel += hypot(right, down);
    int height = 0;
    glfwGetWindowSize(window, NULL, &height);
    if (is_held(window, GLFW_MOUSE_BUTTON_LEFT))
        tp_camera_orbit(&state->player->camera, -right * radians_a_pixel, down * radians_a_pixel,
                        1);
    else if (height > 0 && (is_held(window, GLFW_MOUSE_BUTTON_RIGHT) ||
                            is_held(window, GLFW_MOUSE_BUTTON_MIDDLE)))
        tp_camera_pan(&state->player->camera, -right / height, down / height);
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers)
{
    (void)modifiers;
    if (action == GLFW_PRESS)
        state_of(window)->travel = 0;
    else if (button == GLFW_MOUSE_BUTTON_LEFT && state_of(window)->travel <= longest_click)
        fire(window, TP_WEAPON_GUN);
}

static void on_scroll(GLFWwindow *window, double sideways, double notches)
{
    (void)sideways;
    tp_camera_orbit(&state_of(window)->player->camera, 0, 0, pow(zoom_a_notch, notches));
}

static void fly(GLFWwindow *window, const window_state *state, double seconds)
{
    tephra_camera *camera = &state->player->camera;
    bool hurries = glfwGetKey(window, GLFW_KEY_LEFT_SHIFT) == GLFW_PRESS ||
                   glfwGetKey(window, GLFW_KEY_RIGHT_SHIFT) == GLFW_PRESS;
    double way = seconds * flying_speed * (hurries ? haste : 1) * tp_camera_distance(camera);
    const bool *held = state->held;
    tp_camera_fly(camera, way * (held[0] - held[1]), way * (held[2] - held[3]),
                  way * (held[4] - held[5]));
}

static void update_title(GLFWwindow *window, window_state *state)
{
    char status[192];
    char title[TITLE_SIZE];
    tp_player_describe(state->player, status, sizeof status);
    (void)snprintf(title, sizeof title, "%s (%s) - Tephra", tp_stage_title(&state->player->stage),
                   status);
    if (strcmp(title, state->title) == 0)
        return;
    memcpy(state->title, title, sizeof title);
    glfwSetWindowTitle(window, title);
}

static bool draw_frame(GLFWwindow *window, tp_player *player, tp_reason *reason)
{
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    if (width == 0 || height == 0) // minimised
        return true;
    player->width = (uint32_t)width;
    player->height = (uint32_t)height;
    bool drawn = tp_player_draw(player, reason);
    if (drawn)
    {
        tp_overlay_draw(player);
        tp_canvas_present(player->canvas);
    }
    return tp_canvas_is_lost(player->canvas) ? tp_player_attach(player, window, reason) : drawn;
}

static bool run_frames(GLFWwindow *window, tp_player *player, tp_reason *reason)
{
    window_state state = {.player = player};
    glfwGetCursorPos(window, &state.cursor_x, &state.cursor_y);
    glfwSetWindowUserPointer(window, &state);
    glfwSetKeyCallback(window, on_key);
    glfwSetCharCallback(window, on_character);
    glfwSetCursorPosCallback(window, on_cursor);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetScrollCallback(window, on_scroll);

    for (double previous = glfwGetTime(); !glfwWindowShouldClose(window);)
    {
        double now = glfwGetTime();
        fly(window, &state, now - previous);
        tp_player_tick(player, now - previous);
        previous = now;
        if (!draw_frame(window, player, reason))
            return false;
        update_title(window, &state);
        double spare = now + shortest_frame - glfwGetTime();
        if (spare > 0)
            glfwWaitEventsTimeout(spare);
        else
            glfwPollEvents();
    }
    return true;
}

static GLFWwindow *open_window(const tp_player *player)
{
    if (!glfwInit())
        return NULL;
    if (player->stage.options->backend != TP_BACKEND_GL)
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0); // the canvas has its own
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    return glfwCreateWindow((int)player->width, (int)player->height, "Tephra", NULL, NULL);
}

static void close_window(GLFWwindow *window)
{
    if (window)
        glfwDestroyWindow(window);
#ifndef _WIN32 // there it unloads XInput, under a thread that Wine's still has running
    glfwTerminate();
#endif
}

static void explain_failure(tp_reason *reason)
{
    const char *cause = NULL;
    glfwGetError(&cause);
    tp_because(reason, "%s", cause ? cause : "GLFW gave no reason");
}

bool tp_window_has_display(tp_reason *reason)
{
    bool found = glfwInit();
    if (!found)
        explain_failure(reason);
    close_window(NULL);
    return found;
}

tp_window_outcome tp_window_run(tp_player *player, tp_reason *reason)
{
    GLFWwindow *window = open_window(player);
    if (!window)
    {
        explain_failure(reason);
        close_window(NULL);
        return TP_WINDOW_UNAVAILABLE;
    }
    bool ran = tp_player_attach(player, window, reason) && run_frames(window, player, reason);
    tp_player_detach(player);
    close_window(window);
    return ran ? TP_WINDOW_CLOSED : TP_WINDOW_FAILED;
}
