#include "render/gl/api.h"

#include "base/embedded.h"

#include <ctype.h>

extern const tp_embedded_file tp_shaders[];

static const struct
{
    const char *name;
    size_t offset;
} required[] = {
#define TP_GL_ROW(result, name, parameters) {"gl" #name, offsetof(tp_gl, name)},
    TP_GL_FUNCTIONS(TP_GL_ROW)
#undef TP_GL_ROW
};

static bool load_function(tp_gl *gl, tephra_gl_loader loader, const char *name, size_t offset)
{
    tephra_gl_function function = loader(name);
    memcpy((char *)gl + offset, &function, sizeof function);
    return function != NULL;
}

GLint tp_gl_integer(const tp_gl *gl, GLenum name)
{
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

// 33 for "3.3 Mesa". OpenGL ES, whose text starts with its name, gives 0.
static int version_number(const char *text)
{
    if (!isdigit((unsigned char)text[0]) || text[1] != '.' || !isdigit((unsigned char)text[2]))
        return 0;
    return (text[0] - '0') * 10 + (text[2] - '0');
}

static bool has_extension(const tp_gl *gl, const char *name)
{
    GLuint count = (GLuint)tp_gl_integer(gl, GL_NUM_EXTENSIONS);
    for (GLuint i = 0; i < count; i++)
        if (strcmp(gl->GetStringi(GL_EXTENSIONS, i), name) == 0)
            return true;
    return false;
}

// A loader may hand out a pointer for any name, so only the context can say what works.
static void load_optional(tp_gl *gl, tephra_gl_loader loader, int version)
{
    if (version >= 44 || has_extension(gl, "GL_ARB_buffer_storage"))
        load_function(gl, loader, "glBufferStorage", offsetof(tp_gl, BufferStorage));
    // NVIDIA gives a host that asks for 3.3 just that, with the later features as extensions.
    bool core = version >= 40;
    if (core || has_extension(gl, "GL_ARB_draw_buffers_blend"))
    {
        load_function(gl, loader, core ? "glBlendFuncSeparatei" : "glBlendFuncSeparateiARB",
                      offsetof(tp_gl, BlendFuncSeparatei));
        load_function(gl, loader, core ? "glBlendEquationSeparatei" : "glBlendEquationSeparateiARB",
                      offsetof(tp_gl, BlendEquationSeparatei));
    }
    gl->has_clip_control = version >= 45 || has_extension(gl, "GL_ARB_clip_control");
}

tephra_result tp_gl_load(tp_gl *gl, tp_context *context, tephra_gl_loader loader)
{
    *gl = (tp_gl){0};
    const char *missing = NULL;
    for (size_t i = 0; i < TP_COUNT_OF(required); i++)
        if (!load_function(gl, loader, required[i].name, required[i].offset))
            missing = required[i].name;

    const char *version = gl->GetString ? gl->GetString(GL_VERSION) : NULL;
    if (version && version_number(version) < 33)
        return tp_fail(context, TEPHRA_ERROR_SYSTEM,
                       "the renderer needs OpenGL 3.3 or later, and this context has %s", version);
    if (missing)
        return tp_fail(context, TEPHRA_ERROR_SYSTEM, "the OpenGL loader cannot find %s", missing);
    if (!version)
        return tp_fail(context, TEPHRA_ERROR_SYSTEM, "no OpenGL context is current");
    load_optional(gl, loader, version_number(version));
    return TEPHRA_OK;
}

enum
{
    MOST_PIECES = 32, // of one shader: two for each #include, and one
};

typedef struct shader_source
{
    const char *pieces[MOST_PIECES];
    GLint lengths[MOST_PIECES], count;
} shader_source;

static void add_piece(shader_source *source, const char *text, size_t length)
{
    source->pieces[source->count] = text;
    source->lengths[source->count++] = (GLint)length;
}

// GLSL has no #include, so each such line is replaced by its file, which has none of its own. One
// that cannot be is left for the driver to report.
static void read_source(shader_source *source, const char *text)
{
    static const char directive[] = "#include \"";
    for (const char *found; (found = strstr(text, directive)) && source->count + 3 <= MOST_PIECES;)
    {
        const char *start = found + strlen(directive);
        size_t length = strcspn(start, "\"");
        const tp_embedded_file *file = tp_shaders;
        while (file->name && (strncmp(file->name, start, length) != 0 || file->name[length]))
            file++;
        if (!file->name)
            break;
        add_piece(source, text, (size_t)(found - text));
        add_piece(source, file->text, file->size);
        text = start + length + 1;
    }
    add_piece(source, text, strlen(text));
}

static bool attach_shader(const tp_gl *gl, tp_context *context, GLuint program, GLenum stage,
                          const char *file)
{
    GLuint shader = gl->CreateShader(stage);
    shader_source source = {.count = 0};
    read_source(&source, tp_embedded_find(tp_shaders, file)->text);
    gl->ShaderSource(shader, source.count, source.pieces, source.lengths);
    gl->CompileShader(shader);
    GLint compiled = 0;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled)
        gl->AttachShader(program, shader);
    else
    {
        char log[TP_MESSAGE_SIZE] = "";
        gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
        tp_fail(context, TEPHRA_ERROR_SYSTEM, "the driver cannot compile %s: %s", file, log);
    }
    gl->DeleteShader(shader); // it lasts while it is attached
    return compiled;
}

GLuint tp_gl_build_program(const tp_gl *gl, tp_context *context, const char *vertex,
                           const char *fragment)
{
    GLuint program = gl->CreateProgram();
    if (attach_shader(gl, context, program, GL_VERTEX_SHADER, vertex) &&
        attach_shader(gl, context, program, GL_FRAGMENT_SHADER, fragment))
    {
        gl->LinkProgram(program);
        GLint linked = 0;
        gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
        if (linked)
            return program;
        char log[TP_MESSAGE_SIZE] = "";
        gl->GetProgramInfoLog(program, sizeof log, NULL, log);
        tp_fail(context, TEPHRA_ERROR_SYSTEM, "the driver cannot link %s and %s: %s", vertex,
                fragment, log);
    }
    gl->DeleteProgram(program);
    return 0;
}
