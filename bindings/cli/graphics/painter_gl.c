#include "painter.h"

#include "canvas_shaders.h"
#include "headless.h"

#define GLFW_INCLUDE_NONE
#include <GL/glcorearb.h>
#include <GLFW/glfw3.h>
#include <stdlib.h>

// clang-format off
#define GL_FUNCTIONS(X) \
    X(PFNGLACTIVETEXTUREPROC, ActiveTexture) \
    X(PFNGLATTACHSHADERPROC, AttachShader) \
    X(PFNGLBINDBUFFERPROC, BindBuffer) \
    X(PFNGLBINDBUFFERBASEPROC, BindBufferBase) \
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
    X(PFNGLDEPTHFUNCPROC, DepthFunc) \
    X(PFNGLDISABLEPROC, Disable) \
    X(PFNGLDRAWARRAYSPROC, DrawArrays) \
    X(PFNGLDRAWBUFFERPROC, DrawBuffer) \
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
    X(PFNGLGETUNIFORMLOCATIONPROC, GetUniformLocation) \
    X(PFNGLLINKPROGRAMPROC, LinkProgram) \
    X(PFNGLPIXELSTOREIPROC, PixelStorei) \
    X(PFNGLREADBUFFERPROC, ReadBuffer) \
    X(PFNGLREADPIXELSPROC, ReadPixels) \
    X(PFNGLSHADERSOURCEPROC, ShaderSource) \
    X(PFNGLTEXIMAGE2DPROC, TexImage2D) \
    X(PFNGLTEXPARAMETERIPROC, TexParameteri) \
    X(PFNGLUNIFORM1IPROC, Uniform1i) \
    X(PFNGLUSEPROGRAMPROC, UseProgram) \
    X(PFNGLVERTEXATTRIBPOINTERPROC, VertexAttribPointer) \
    X(PFNGLVIEWPORTPROC, Viewport)
// clang-format on

typedef struct gl_functions
{
#define GL_MEMBER(type, name) type name;
    GL_FUNCTIONS(GL_MEMBER)
} gl_functions;

typedef struct gl_painter
{
    tp_painter base;
    GLFWwindow *window;
    tp_headless headless; ///< Open if there is no window.
    tephra_gl_loader loader;
    gl_functions gl;
    GLuint programs[TP_PROGRAM_COUNT];
    GLuint images[TP_SHEET_COUNT]; ///< The first is 0.
    GLuint framebuffer, vertex_array, buffer, numbers;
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
    const char *const sources[TP_PROGRAM_COUNT] = {canvas_fill_frag,    canvas_ground_frag,
                                                   canvas_excess_frag,  canvas_blur_frag,
                                                   canvas_resolve_frag, canvas_fog_frag};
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
        gl->UseProgram(program);
        gl->Uniform1i(gl->GetUniformLocation(program, "second"), 1);
    }
    return true;
}

static void create_objects(gl_painter *self)
{
    const gl_functions *gl = &self->gl;
    gl->GenTextures(TP_SHEET_COUNT - 1, self->images + 1);
    gl->GenFramebuffers(1, &self->framebuffer);
    gl->GenBuffers(1, &self->numbers);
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
static void set_lasting_state(gl_painter *self)
{
    const gl_functions *gl = &self->gl;
    gl->BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    gl->ClearDepth(0); // tp_camera_view() reverses Z
    gl->DepthFunc(GL_GEQUAL);
    gl->PixelStorei(GL_PACK_ALIGNMENT, 1);
    GLint major = 0;
    GLint minor = 0;
    gl->GetIntegerv(GL_MAJOR_VERSION, &major);
    gl->GetIntegerv(GL_MINOR_VERSION, &minor);
    if (major * 10 + minor < 45)
        return;
    ((PFNGLCLIPCONTROLPROC)self->loader("glClipControl"))(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    self->base.clip_depth = TEPHRA_CLIP_ZERO_TO_ONE;
}

static void switch_to(const gl_functions *gl, GLenum feature, bool on)
{
    (on ? gl->Enable : gl->Disable)(feature);
}

static void target(tp_painter *painter, tp_sheet color, tp_sheet depth)
{
    gl_painter *self = unwrap(painter);
    const gl_functions *gl = &self->gl;
    tp_extent extent = painter->extents[color ? color : depth];
    gl->Viewport(0, 0, (GLsizei)extent.width, (GLsizei)extent.height);
    switch_to(gl, GL_DEPTH_TEST, depth);
    bool is_window = color == TP_SHEET_RESULT && self->window;
    gl->BindFramebuffer(GL_FRAMEBUFFER, is_window ? 0 : self->framebuffer);
    if (is_window)
        return;
    gl->FramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, self->images[color], 0);
    gl->FramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, self->images[depth], 0);
    gl->DrawBuffer(color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    gl->ReadBuffer(color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
}

static bool make(tp_painter *painter, tp_sheet image)
{
    gl_painter *self = unwrap(painter);
    const gl_functions *gl = &self->gl;
    if (image == TP_SHEET_RESULT && self->window)
        return true;
    bool depth = tp_is_depth(image);
    GLint color_format = image == TP_SHEET_RESULT ? GL_RGBA8 : GL_RGBA16F;
    gl->BindTexture(GL_TEXTURE_2D, self->images[image]);
    gl->TexImage2D(GL_TEXTURE_2D, 0, depth ? GL_DEPTH_COMPONENT32F : color_format,
                   (GLsizei)painter->extents[image].width, (GLsizei)painter->extents[image].height,
                   0, depth ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, NULL);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->BindTexture(GL_TEXTURE_2D, 0);
    target(painter, depth ? TP_SHEET_NONE : image, depth ? image : TP_SHEET_NONE);
    return gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static tephra_renderer *create_renderer(tp_painter *painter, tephra_world *world)
{
    tephra_gl_desc desc = tephra_gl_desc_default();
    desc.loader = unwrap(painter)->loader;
    return tephra_renderer_create_gl(world, &desc);
}

static void clear(tp_painter *painter, tephra_color color)
{
    const gl_functions *gl = &unwrap(painter)->gl;
    gl->ClearColor(color.r, color.g, color.b, 1);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

// It leaves the first unit active.
static void bind_inputs(const gl_painter *self, const tp_sheet *inputs)
{
    for (GLenum unit = TP_PAINT_INPUTS; unit-- > 0;)
    {
        self->gl.ActiveTexture(GL_TEXTURE0 + unit);
        self->gl.BindTexture(GL_TEXTURE_2D, self->images[inputs[unit]]);
    }
}

static void draw(tp_painter *painter, const tp_paint *paint, const tp_vertex *vertices,
                 uint32_t count)
{
    gl_painter *self = unwrap(painter);
    const gl_functions *gl = &self->gl;
    gl->UseProgram(self->programs[paint->program]);
    switch_to(gl, GL_BLEND, paint->blends);
    bind_inputs(self, paint->inputs);
    gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, self->numbers);
    gl->BufferData(GL_UNIFORM_BUFFER, sizeof paint->numbers, paint->numbers, GL_STREAM_DRAW);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *vertices), vertices,
                   GL_STREAM_DRAW);
    gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)count);
    bind_inputs(self, (tp_sheet[TP_PAINT_INPUTS]){TP_SHEET_NONE}); // each is a target next
}

static uintptr_t texture(tp_painter *painter, tp_sheet image)
{
    return unwrap(painter)->images[image];
}

static bool read_result(tp_painter *painter, uint8_t *pixels)
{
    tp_extent extent = painter->extents[TP_SHEET_RESULT];
    for (GLint row = (GLint)extent.height - 1; row >= 0; row--, pixels += (size_t)extent.width * 3)
        unwrap(painter)->gl.ReadPixels(0, row, (GLsizei)extent.width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                                       pixels);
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
    gl->DeleteFramebuffers(1, &self->framebuffer);
    gl->DeleteTextures(TP_SHEET_COUNT, self->images);
    gl->DeleteBuffers(1, &self->numbers);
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
        .base = {destroy, create_renderer, make, target, clear, draw, texture, read_result, present,
                 .clip_depth = TEPHRA_CLIP_MINUS_ONE_TO_ONE},
        .window = window,
    };
    if (!open_context(self, reason))
    {
        free(self);
        return NULL;
    }
    create_objects(self);
    set_lasting_state(self);
    if (build_programs(self, reason))
        return &self->base;
    destroy(&self->base);
    return NULL;
}
