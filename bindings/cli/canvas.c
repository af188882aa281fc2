#include "canvas.h"

#include "camera.h"
#include "canvas_shaders.h"

#include <GL/glcorearb.h>
#include <math.h>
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

// The inputs of shaders/canvas.vert.
typedef struct vertex
{
    float clip[4];
    float value[4];
} vertex;

enum
{
    MAX_VERTICES = 6 * 4096,
};

enum
{
    GRID_PROGRAM,
    RESOLVE_PROGRAM,
    FILL_PROGRAM,
    PROGRAM_COUNT,
};

enum
{
    SCENE_IMAGE,
    RESULT_IMAGE,
    DEPTH_IMAGE,
    IMAGE_COUNT,
};

struct tp_canvas
{
    gl_functions gl;
    uint32_t width, height;
    GLuint programs[PROGRAM_COUNT];
    GLuint images[IMAGE_COUNT];
    GLuint framebuffers[2]; ///< For SCENE_IMAGE and RESULT_IMAGE.
    GLuint vertex_array, buffer;
    uint32_t vertex_count;
    vertex vertices[MAX_VERTICES];
};

static void attach_shader(const gl_functions *gl, GLuint program, GLenum stage, const char *source)
{
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
}

static bool build_programs(tp_canvas *canvas, tp_reason *reason)
{
    const char *const sources[PROGRAM_COUNT] = {canvas_grid_frag, canvas_resolve_frag,
                                                canvas_fill_frag};
    const gl_functions *gl = &canvas->gl;
    for (int i = 0; i < PROGRAM_COUNT; i++)
    {
        GLuint program = canvas->programs[i] = gl->CreateProgram();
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

static void create_objects(tp_canvas *canvas)
{
    const gl_functions *gl = &canvas->gl;
    gl->GenTextures(IMAGE_COUNT, canvas->images);
    gl->GenFramebuffers(2, canvas->framebuffers);
    gl->GenVertexArrays(1, &canvas->vertex_array);
    gl->GenBuffers(1, &canvas->buffer);
    gl->BindVertexArray(canvas->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, canvas->buffer);
    gl->VertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(vertex), NULL);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
    gl->VertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(vertex), (void *)sizeof(float[4]));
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

tp_canvas *tp_canvas_create(tephra_gl_loader loader, tp_reason *reason)
{
    tp_canvas *canvas = calloc(1, sizeof *canvas);
    if (!canvas)
    {
        tp_because(reason, "out of memory");
        return NULL;
    }
#define GL_LOAD(type, name) canvas->gl.name = (type)loader("gl" #name);
    GL_FUNCTIONS(GL_LOAD)
    create_objects(canvas);
    set_lasting_state(&canvas->gl, loader);
    if (build_programs(canvas, reason))
        return canvas;
    tp_canvas_destroy(canvas);
    return NULL;
}

void tp_canvas_destroy(tp_canvas *canvas)
{
    if (!canvas)
        return;
    const gl_functions *gl = &canvas->gl;
    gl->UseProgram(0);
    for (int i = 0; i < PROGRAM_COUNT; i++)
        gl->DeleteProgram(canvas->programs[i]);
    gl->DeleteFramebuffers(2, canvas->framebuffers);
    gl->DeleteTextures(IMAGE_COUNT, canvas->images);
    gl->DeleteVertexArrays(1, &canvas->vertex_array);
    gl->DeleteBuffers(1, &canvas->buffer);
    free(canvas);
}

static bool attach_image(tp_canvas *canvas, int image, GLint format)
{
    const gl_functions *gl = &canvas->gl;
    bool depth = image == DEPTH_IMAGE;
    gl->BindTexture(GL_TEXTURE_2D, canvas->images[image]);
    gl->TexImage2D(GL_TEXTURE_2D, 0, format, (GLsizei)canvas->width, (GLsizei)canvas->height, 0,
                   depth ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, NULL);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffers[depth ? SCENE_IMAGE : image]);
    gl->FramebufferTexture(GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                           canvas->images[image], 0);
    return gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool resize(tp_canvas *canvas, uint32_t width, uint32_t height)
{
    if (width == canvas->width && height == canvas->height)
        return true;
    canvas->width = width;
    canvas->height = height;
    if (attach_image(canvas, SCENE_IMAGE, GL_RGBA16F) &&
        attach_image(canvas, DEPTH_IMAGE, GL_DEPTH_COMPONENT32F) &&
        attach_image(canvas, RESULT_IMAGE, GL_RGBA8))
        return true;
    canvas->width = 0;
    return false;
}

bool tp_canvas_begin(tp_canvas *canvas, uint32_t width, uint32_t height, tephra_color background,
                     tp_reason *reason)
{
    if (!resize(canvas, width, height))
        return tp_because(reason, "the graphics driver cannot draw at %ux%u", width, height);
    const gl_functions *gl = &canvas->gl;
    gl->BindTexture(GL_TEXTURE_2D, 0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffers[SCENE_IMAGE]);
    gl->Viewport(0, 0, (GLsizei)width, (GLsizei)height);
    gl->ClearColor(background.r, background.g, background.b, 1);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    return true;
}

static void flush(tp_canvas *canvas, int program)
{
    const gl_functions *gl = &canvas->gl;
    gl->UseProgram(canvas->programs[program]);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(canvas->vertex_count * sizeof(vertex)),
                   canvas->vertices, GL_STREAM_DRAW);
    gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)canvas->vertex_count);
    canvas->vertex_count = 0;
}

// Bit 0 of a corner's index picks the side along one axis, and bit 1 along the other.
static void add_quad(tp_canvas *canvas, const vertex *corners)
{
    static const int order[6] = {0, 1, 2, 2, 1, 3};
    for (int i = 0; i < 6; i++)
        canvas->vertices[canvas->vertex_count++] = corners[order[i]];
}

static void transform(const float *matrix, const float *point, float *result)
{
    for (int row = 0; row < 4; row++)
        result[row] = matrix[row] * point[0] + matrix[4 + row] * point[1] +
                      matrix[8 + row] * point[2] + matrix[12 + row] * point[3];
}

void tp_canvas_draw_grid(tp_canvas *canvas, const tephra_camera *camera, const tephra_view *view)
{
    double reach = 1.5 * tp_camera_distance(camera);
    double cell = pow(10, floor(log10(reach / 2.5)));
    vertex corners[4];
    for (int i = 0; i < 4; i++)
    {
        float side_x = i & 1 ? 1 : -1;
        float side_z = i & 2 ? 1 : -1;
        double x = camera->target.x + side_x * reach;
        double z = camera->target.z + side_z * reach;
        float relative[4] = {(float)(x - view->origin.x), (float)-view->origin.y,
                             (float)(z - view->origin.z), 1};
        float seen[4];
        transform(view->view, relative, seen);
        corners[i] = (vertex){.value = {(float)(x / cell), (float)(z / cell), side_x, side_z}};
        transform(view->projection, seen, corners[i].clip);
    }
    add_quad(canvas, corners);
    flush(canvas, GRID_PROGRAM);
}

void tp_canvas_resolve(tp_canvas *canvas, bool to_window)
{
    const gl_functions *gl = &canvas->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, to_window ? 0 : canvas->framebuffers[RESULT_IMAGE]);
    gl->BindTexture(GL_TEXTURE_2D, canvas->images[SCENE_IMAGE]);
    tp_canvas_fill(canvas, 0, 0, (float)canvas->width, (float)canvas->height, (tephra_color){0});
    flush(canvas, RESOLVE_PROGRAM);
}

void tp_canvas_fill(tp_canvas *canvas, float x, float y, float width, float height,
                    tephra_color color)
{
    if (canvas->vertex_count == MAX_VERTICES)
        flush(canvas, FILL_PROGRAM);
    vertex corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = (vertex){{2 * (i & 1 ? x + width : x) / (float)canvas->width - 1,
                               1 - 2 * (i & 2 ? y + height : y) / (float)canvas->height, 0.5F, 1},
                              {color.r, color.g, color.b, color.a}};
    add_quad(canvas, corners);
}

void tp_canvas_end(tp_canvas *canvas)
{
    flush(canvas, FILL_PROGRAM);
}

void tp_canvas_read(tp_canvas *canvas, uint8_t *pixels)
{
    canvas->gl.ReadPixels(0, 0, (GLsizei)canvas->width, (GLsizei)canvas->height, GL_RGB,
                          GL_UNSIGNED_BYTE, pixels);
}
