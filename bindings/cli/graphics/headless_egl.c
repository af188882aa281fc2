#include "headless.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

enum
{
    MAX_DEVICES = 32,
};

static bool open_display(tp_headless *headless, EGLDisplay display)
{
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                    EGL_OPENGL_BIT, EGL_NONE};
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                     EGL_NONE}; // the core profile is the default
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return false;
    *headless = (tp_headless){.display = display, .loader = eglGetProcAddress};
    EGLConfig config = NULL;
    EGLint count = 0;
    if (eglBindAPI(EGL_OPENGL_API) && eglChooseConfig(display, wanted, &config, 1, &count) && count)
        headless->context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    if (headless->context &&
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context))
        return true;
    tp_headless_close(headless);
    return false;
}

// Going by device finds a GPU that has no display. Drivers list software rendering last.
static bool open_first_device(tp_headless *headless)
{
    PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!query_devices || !query_devices(MAX_DEVICES, devices, &count))
        return false;
    for (EGLint i = 0; i < count; i++)
        if (open_display(headless,
                         eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL)))
            return true;
    return false;
}

bool tp_headless_open(tp_headless *headless, tp_reason *reason)
{
    if (open_first_device(headless))
        return true;
    return tp_because(reason, "cannot draw: EGL has no device with OpenGL 3.3 (on Debian, install "
                              "libegl-mesa0 and libgl1-mesa-dri)");
}

void tp_headless_close(tp_headless *headless)
{
    if (!headless->display)
        return;
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (headless->context)
        eglDestroyContext(headless->display, headless->context);
    eglTerminate(headless->display);
    eglReleaseThread();
    *headless = (tp_headless){0};
}
