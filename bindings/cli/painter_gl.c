#include "painter.h"

#include "canvas_shaders.h"
#include "headless.h"

#define GLFW_INCLUDE_NONE
#include <GL/glcorearb.h>
#include <GLFW/glfw3.h>
#include <stdlib.h>

// clang-format off
#define GL_FUNCTIONS(X) \
    X(PFNGLATTACHSHADERPROC, AttachShader) \
    X(PFNGLBINDBUFFERPROC, BindBuffer) \
    X(PFNGLBINDFRAMEBUFFERPROC, BindFramebuffer) \
    X(PFNGLBINDTEXTUREPROC, BindTexture) \
    X(PFNGLBINDVERTEXARRAYPROC, BindVertexArray) \
    X(PFNGLBLENDFUNCPROC, BlendFunc) \
    X(PFNGLBUFFERDATAPROC, BufferData) \
    X(PFNGLCHECKFRAMEBUFFERSTATUSPROC, CheckFramebufferStatus) \
    X(PFNGLCLEARPROC, Clear) \
    X(PFNGLCLEARCOLORPROC, ClearColor) \
    X(PFNGLCLEARDEPTHPROC, ClearDepth) \
    X(PFNGLCOMPILESHADERPROC, CompileShader) \
    X(PFNGLCREATEPROGRAMPROC, CreateProgram) \
    X(PFNGLCREATESHADERPROC, CreateShader) \
    X(PFNGLDELETEBUFFERSPROC, DeleteBuffers) \
    X(PFNGLDELETEFRAMEBUFFERSPROC, DeleteFramebuffers) \
    X(PFNGLDELETEPROGRAMPROC, DeleteProgram) \
    X(PFNGLDELETESHADERPROC, DeleteShader) \
    X(PFNGLDELETETEXTURESPROC, DeleteTextures) \
    X(PFNGLDELETEVERTEXARRAYSPROC, DeleteVertexArrays) \
    X(PFNGLDRAWARRAYSPROC, DrawArrays) \
    X(PFNGLENABLEPROC, Enable) \
    X(PFNGLENABLEVERTEXATTRIBARRAYPROC, EnableVertexAttribArray) \
    X(PFNGLFRAMEBUFFERTEXTUREPROC, FramebufferTexture) \
    X(PFNGLGENBUFFERSPROC, GenBuffers) \
    X(PFNGLGENFRAMEBUFFERSPROC, GenFramebuffers) \
    X(PFNGLGENTEXTURESPROC, GenTextures) \
    X(PFNGLGENVERTEXARRAYSPROC, GenVertexArrays) \
    X(PFNGLGETINTEGERVPROC, GetIntegerv) \
    X(PFNGLGETPROGRAMINFOLOGPROC, GetProgramInfoLog) \
    X(PFNGLGETPROGRAMIVPROC, GetProgramiv) \
    X(PFNGLLINKPROGRAMPROC, LinkProgram) \
    X(PFNGLPIXELSTOREIPROC, PixelStorei) \
    X(PFNGLREADPIXELSPROC, ReadPixels) \
    X(PFNGLSHADERSOURCEPROC, ShaderSource) \
    X(PFNGLTEXIMAGE2DPROC, TexImage2D) \
    X(PFNGLTEXPARAMETERIPROC, TexParameteri) \
    X(PFNGLUSEPROGRAMPROC, UseProgram) \
    X(PFNGLVERTEXATTRIBPOINTERPROC, VertexAttribPointer) \
    X(PFNGLVIEWPORTPROC, Viewport)
// clang-format on

typedef struct gl_functions
{
#define GL_MEMBER(type, name) type name;
    GL_FUNCTIONS(GL_MEMBER)
} gl_functions;

enum
{
    SCENE_IMAGE,
    RESULT_IMAGE,
    DEPTH_IMAGE,
    IMAGE_COUNT,
};

typedef struct gl_painter
{
    tp_painter base;
    GLFWwindow *window;
    tp_headless headless; ///< Open if there is no window.
    tephra_gl_loader loader;
    gl_functions gl;
    GLsizei width, height;
    GLuint programs[TP_PROGRAM_COUNT];
    GLuint images[IMAGE_COUNT];
    GLuint framebuffers[2]; ///< For SCENE_IMAGE and RESULT_IMAGE.
    GLuint vertex_array, buffer;
} gl_painter;

static gl_painter *unwrap(tp_painter *painter)
{
    return (gl_painter *)painter;
}

static void attach_shader(const gl_functions *gl, GLuint program, GLenum stage, const char *source)
{
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
}

static bool build_programs(gl_painter *self, tp_reason *reason)
{
    const char *const sources[TP_PROGRAM_COUNT] = {canvas_grid_frag, canvas_resolve_frag,
                                                   canvas_fill_frag};
    const gl_functions *gl = &self->gl;
    for (int i = 0; i < TP_PROGRAM_COUNT; i++)
    {
        GLuint program = self->programs[i] = gl->CreateProgram();
        attach_shader(gl, program, GL_VERTEX_SHADER, canvas_vert);
        attach_shader(gl, program, GL_FRAGMENT_SHADER, sources[i]);
        gl->LinkProgram(program);
        GLint linked = 0;
        gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
        if (!linked)
        {
            char log[512] = "";
            gl->GetProgramInfoLog(program, sizeof log, NULL, log);
            return tp_because(reason, "the graphics driver cannot build a shader: %s", log);
        }
    }
    return true;
}

static void create_objects(gl_painter *self)
{
    const gl_functions *gl = &self->gl;
    gl->GenTextures(IMAGE_COUNT, self->images);
    gl->GenFramebuffers(2, self->framebuffers);
    gl->GenVertexArrays(1, &self->vertex_array);
    gl->GenBuffers(1, &self->buffer);
    gl->BindVertexArray(self->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, self->buffer);
    gl->VertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(tp_vertex), NULL);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
    gl->VertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(tp_vertex), (void *)sizeof(float[4]));
    gl->EnableVertexAttribArray(0);
    gl->EnableVertexAttribArray(1);
}

// Renderers leave all of this as they find it.
static void set_lasting_state(const gl_functions *gl, tephra_gl_loader loader)
{
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    gl->ClearDepth(0); // tp_camera_view() reverses Z
    gl->PixelStorei(GL_PACK_ALIGNMENT, 1);
    GLint major = 0;
    GLint minor = 0;
    gl->GetIntegerv(GL_MAJOR_VERSION, &major);
    gl->GetIntegerv(GL_MINOR_VERSION, &minor);
    if (major * 10 + minor >= 45)
        ((PFNGLCLIPCONTROLPROC)loader("glClipControl"))(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
}

static bool attach_image(gl_painter *self, int image, GLint format)
{
    const gl_functions *gl = &self->gl;
    bool depth = image == DEPTH_IMAGE;
    gl->BindTexture(GL_TEXTURE_2D, self->images[image]);
    gl->TexImage2D(GL_TEXTURE_2D, 0, format, self->width, self->height, 0,
                   depth ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, NULL);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->BindFramebuffer(GL_FRAMEBUFFER, self->framebuffers[depth ? SCENE_IMAGE : image]);
    gl->FramebufferTexture(GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                           self->images[image], 0);
    return gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool resize(tp_painter *painter, uint32_t width, uint32_t height)
{
    gl_painter *self = unwrap(painter);
    self->width = (GLsizei)width;
    self->height = (GLsizei)height;
    return attach_image(self, SCENE_IMAGE, GL_RGBA16F) &&
           attach_image(self, DEPTH_IMAGE, GL_DEPTH_COMPONENT32F) &&
           attach_image(self, RESULT_IMAGE, GL_RGBA8);
}

static tephra_renderer *create_renderer(tp_painter *painter, tephra_world *world)
{
    tephra_gl_desc desc = tephra_gl_desc_default();
    desc.loader = unwrap(painter)->loader;
    return tephra_renderer_create_gl(world, &desc);
}

static void to_scene(tp_painter *painter, tephra_color background)
{
    gl_painter *self = unwrap(painter);
    const gl_functions *gl = &self->gl;
    gl->BindTexture(GL_TEXTURE_2D, 0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, self->framebuffers[SCENE_IMAGE]);
    gl->Viewport(0, 0, self->width, self->height);
    gl->ClearColor(background.r, background.g, background.b, 1);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void to_result(tp_painter *painter)
{
    gl_painter *self = unwrap(painter);
    self->gl.BindFramebuffer(GL_FRAMEBUFFER, self->window ? 0 : self->framebuffers[RESULT_IMAGE]);
    self->gl.BindTexture(GL_TEXTURE_2D, self->images[SCENE_IMAGE]);
}

static void draw(tp_painter *painter, tp_program program, const tp_vertex *vertices, uint32_t count)
{
    const gl_functions *gl = &unwrap(painter)->gl;
    gl->UseProgram(unwrap(painter)->programs[program]);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *vertices), vertices,
                   GL_STREAM_DRAW);
    gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)count);
}

static bool read_result(tp_painter *painter, uint8_t *pixels)
{
    gl_painter *self = unwrap(painter);
    for (GLint row = self->height - 1; row >= 0; row--, pixels += (size_t)self->width * 3)
        self->gl.ReadPixels(0, row, self->width, 1, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    return true;
}

static void present(tp_painter *painter)
{
    glfwSwapBuffers(unwrap(painter)->window);
}

static void destroy(tp_painter *painter)
{
    gl_painter *self = unwrap(painter);
    const gl_functions *gl = &self->gl;
    gl->UseProgram(0);
    for (int i = 0; i < TP_PROGRAM_COUNT; i++)
        gl->DeleteProgram(self->programs[i]);
    gl->DeleteFramebuffers(2, self->framebuffers);
    gl->DeleteTextures(IMAGE_COUNT, self->images);
    gl->DeleteVertexArrays(1, &self->vertex_array);
    gl->DeleteBuffers(1, &self->buffer);
    tp_headless_close(&self->headless);
    free(self);
}

static bool open_context(gl_painter *self, tp_reason *reason)
{
    if (self->window)
    {
        glfwMakeContextCurrent(self->window);
        glfwSwapInterval(1);
    }
    else if (!tp_headless_open(&self->headless, reason))
        return false;
    self->loader = self->window ? glfwGetProcAddress : self->headless.loader;
#define GL_LOAD(type, name) self->gl.name = (type)self->loader("gl" #name);
    GL_FUNCTIONS(GL_LOAD)
    return true;
}

tp_painter *tp_painter_create_gl(GLFWwindow *window, tp_reason *reason)
{
    gl_painter *self = malloc(sizeof *self);
    if (!self)
    {
        tp_because(reason, "out of memory");
        return NULL;
    }
    *self = (gl_painter){
        .base = {destroy, create_renderer, resize, to_scene, to_result, draw, read_result, present,
                 NULL},
        .window = window,
    };
    if (!open_context(self, reason))
    {
        free(self);
        return NULL;
    }
    create_objects(self);
    set_lasting_state(&self->gl, self->loader);
    if (build_programs(self, reason))
        return &self->base;
    destroy(&self->base);
    return NULL;
}
