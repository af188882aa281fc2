// The part of OpenGL that the back end uses, declared here so that it needs no system header.
#ifndef TEPHRA_RENDER_GL_API_H
#define TEPHRA_RENDER_GL_API_H

#include "base/context.h"

#include <tephra/render.h>

#if defined(_WIN32) && !defined(_WIN64)
#define TP_GL_CALL __stdcall
#else
#define TP_GL_CALL
#endif

typedef unsigned GLenum, GLuint;
typedef int GLint;
typedef unsigned char GLboolean;
typedef struct tp_gl_sync *GLsync;

enum
{
    GL_ACTIVE_TEXTURE = 0x84E0,
    GL_ALREADY_SIGNALED = 0x911A,
    GL_ARRAY_BUFFER = 0x8892,
    GL_ARRAY_BUFFER_BINDING = 0x8894,
    GL_BACK = 0x0405,
    GL_BLEND = 0x0BE2,
    GL_BLEND_DST_ALPHA = 0x80CA,
    GL_BLEND_DST_RGB = 0x80C8,
    GL_BLEND_EQUATION_ALPHA = 0x883D,
    GL_BLEND_EQUATION_RGB = 0x8009,
    GL_BLEND_SRC_ALPHA = 0x80CB,
    GL_BLEND_SRC_RGB = 0x80C9,
    GL_BUFFER_SIZE = 0x8764,
    GL_CCW = 0x0901,
    GL_CLAMP_TO_EDGE = 0x812F,
    GL_CLIP_DEPTH_MODE = 0x935D,
    GL_CLIP_DISTANCE0 = 0x3000,
    GL_COLOR_LOGIC_OP = 0x0BF2,
    GL_COLOR_WRITEMASK = 0x0C23,
    GL_COMPILE_STATUS = 0x8B81,
    GL_CONDITION_SATISFIED = 0x911C,
    GL_CULL_FACE = 0x0B44,
    GL_CULL_FACE_MODE = 0x0B45,
    GL_CURRENT_PROGRAM = 0x8B8D,
    GL_CW = 0x0900,
    GL_DEPTH_FUNC = 0x0B74,
    GL_DEPTH_TEST = 0x0B71,
    GL_DEPTH_WRITEMASK = 0x0B72,
    GL_ELEMENT_ARRAY_BUFFER = 0x8893,
    GL_EXTENSIONS = 0x1F03,
    GL_FILL = 0x1B02,
    GL_FLOAT = 0x1406,
    GL_FRAGMENT_SHADER = 0x8B30,
    GL_FRAMEBUFFER_SRGB = 0x8DB9,
    GL_FRONT_AND_BACK = 0x0408,
    GL_FRONT_FACE = 0x0B46,
    GL_FUNC_ADD = 0x8006,
    GL_GEQUAL = 0x0206,
    GL_HALF_FLOAT = 0x140B,
    GL_LEQUAL = 0x0203,
    GL_LINEAR = 0x2601,
    GL_LINEAR_MIPMAP_LINEAR = 0x2703,
    GL_LINK_STATUS = 0x8B82,
    GL_MAP_COHERENT_BIT = 0x0080,
    GL_MAP_FLUSH_EXPLICIT_BIT = 0x0010,
    GL_MAP_PERSISTENT_BIT = 0x0040,
    GL_MAP_UNSYNCHRONIZED_BIT = 0x0020,
    GL_MAP_WRITE_BIT = 0x0002,
    GL_MAX_DRAW_BUFFERS = 0x8824,
    GL_MAX_TEXTURE_BUFFER_SIZE = 0x8C2B,
    GL_NEAREST = 0x2600,
    GL_NUM_EXTENSIONS = 0x821D,
    GL_ONE = 1,
    GL_ONE_MINUS_SRC_ALPHA = 0x0303,
    GL_PIXEL_UNPACK_BUFFER = 0x88EC,
    GL_PIXEL_UNPACK_BUFFER_BINDING = 0x88EF,
    GL_POLYGON_MODE = 0x0B40,
    GL_POLYGON_OFFSET_FILL = 0x8037,
    GL_PRIMITIVE_RESTART = 0x8F9D,
    GL_RASTERIZER_DISCARD = 0x8C89,
    GL_REPEAT = 0x2901,
    GL_RGBA = 0x1908,
    GL_RGBA32F = 0x8814,
    GL_SAMPLER_BINDING = 0x8919,
    GL_SAMPLE_ALPHA_TO_COVERAGE = 0x809E,
    GL_SRGB8_ALPHA8 = 0x8C43,
    GL_STATIC_DRAW = 0x88E4,
    GL_STENCIL_TEST = 0x0B90,
    GL_STREAM_DRAW = 0x88E0,
    GL_SYNC_FLUSH_COMMANDS_BIT = 0x00000001,
    GL_SYNC_GPU_COMMANDS_COMPLETE = 0x9117,
    GL_TEXTURE0 = 0x84C0,
    GL_TEXTURE_2D = 0x0DE1,
    GL_TEXTURE_BINDING_2D = 0x8069,
    GL_TEXTURE_BINDING_BUFFER = 0x8C2C,
    GL_TEXTURE_BUFFER = 0x8C2A,
    GL_TEXTURE_MAG_FILTER = 0x2800,
    GL_TEXTURE_MIN_FILTER = 0x2801,
    GL_TEXTURE_WIDTH = 0x1000,
    GL_TEXTURE_WRAP_S = 0x2802,
    GL_TEXTURE_WRAP_T = 0x2803,
    GL_TRIANGLES = 0x0004,
    GL_TRIANGLE_STRIP = 0x0005,
    GL_UNIFORM_BUFFER = 0x8A11,
    GL_UNIFORM_BUFFER_BINDING = 0x8A28,
    GL_UNIFORM_BUFFER_SIZE = 0x8A2A,
    GL_UNIFORM_BUFFER_START = 0x8A29,
    GL_UNPACK_ALIGNMENT = 0x0CF5,
    GL_UNPACK_ROW_LENGTH = 0x0CF2,
    GL_UNPACK_SKIP_PIXELS = 0x0CF4,
    GL_UNPACK_SKIP_ROWS = 0x0CF3,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_UNSIGNED_INT = 0x1405,
    GL_UNSIGNED_SHORT = 0x1403,
    GL_VERSION = 0x1F02,
    GL_VERTEX_ARRAY_BINDING = 0x85B5,
    GL_VERTEX_SHADER = 0x8B31,
    GL_VIEWPORT = 0x0BA2,
    GL_ZERO_TO_ONE = 0x935F,
};

// X(result, name, parameters), for what OpenGL 3.3 always has.
// clang-format off
#define TP_GL_FUNCTIONS(X) \
    X(void, ActiveTexture, (GLenum)) \
    X(void, AttachShader, (GLuint, GLuint)) \
    X(void, BindBuffer, (GLenum, GLuint)) \
    X(void, BindBufferBase, (GLenum, GLuint, GLuint)) \
    X(void, BindBufferRange, (GLenum, GLuint, GLuint, ptrdiff_t, ptrdiff_t)) \
    X(void, BindSampler, (GLuint, GLuint)) \
    X(void, BindTexture, (GLenum, GLuint)) \
    X(void, BindVertexArray, (GLuint)) \
    X(void, BlendEquationSeparate, (GLenum, GLenum)) \
    X(void, BlendFuncSeparate, (GLenum, GLenum, GLenum, GLenum)) \
    X(void, BufferData, (GLenum, ptrdiff_t, const void *, GLenum)) \
    X(GLenum, ClientWaitSync, (GLsync, GLenum, uint64_t)) \
    X(void, ColorMaski, (GLuint, GLboolean, GLboolean, GLboolean, GLboolean)) \
    X(void, CompileShader, (GLuint)) \
    X(void, CopyBufferSubData, (GLenum, GLenum, ptrdiff_t, ptrdiff_t, ptrdiff_t)) \
    X(GLuint, CreateProgram, (void)) \
    X(GLuint, CreateShader, (GLenum)) \
    X(void, CullFace, (GLenum)) \
    X(void, DeleteBuffers, (GLint, const GLuint *)) \
    X(void, DeleteProgram, (GLuint)) \
    X(void, DeleteSamplers, (GLint, const GLuint *)) \
    X(void, DeleteShader, (GLuint)) \
    X(void, DeleteSync, (GLsync)) \
    X(void, DeleteTextures, (GLint, const GLuint *)) \
    X(void, DeleteVertexArrays, (GLint, const GLuint *)) \
    X(void, DepthFunc, (GLenum)) \
    X(void, DepthMask, (GLboolean)) \
    X(void, Disable, (GLenum)) \
    X(void, Disablei, (GLenum, GLuint)) \
    X(void, DrawArraysInstanced, (GLenum, GLint, GLint, GLint)) \
    X(void, DrawElementsInstanced, (GLenum, GLint, GLenum, uintptr_t, GLint)) \
    X(void, Enable, (GLenum)) \
    X(void, EnableVertexAttribArray, (GLuint)) \
    X(void, Enablei, (GLenum, GLuint)) \
    X(GLsync, FenceSync, (GLenum, GLenum)) \
    X(void, FlushMappedBufferRange, (GLenum, ptrdiff_t, ptrdiff_t)) \
    X(void, FrontFace, (GLenum)) \
    X(void, GenBuffers, (GLint, GLuint *)) \
    X(void, GenSamplers, (GLint, GLuint *)) \
    X(void, GenTextures, (GLint, GLuint *)) \
    X(void, GenVertexArrays, (GLint, GLuint *)) \
    X(void, GetBooleanv, (GLenum, GLboolean *)) \
    X(void, GetBufferParameteri64v, (GLenum, GLenum, int64_t *)) \
    X(void, GetInteger64i_v, (GLenum, GLuint, int64_t *)) \
    X(void, GetIntegeri_v, (GLenum, GLuint, GLint *)) \
    X(void, GetIntegerv, (GLenum, GLint *)) \
    X(void, GetProgramInfoLog, (GLuint, GLint, GLint *, char *)) \
    X(void, GetProgramiv, (GLuint, GLenum, GLint *)) \
    X(void, GetShaderInfoLog, (GLuint, GLint, GLint *, char *)) \
    X(void, GetShaderiv, (GLuint, GLenum, GLint *)) \
    X(const char *, GetString, (GLenum)) \
    X(const char *, GetStringi, (GLenum, GLuint)) \
    X(void, GetTexLevelParameteriv, (GLenum, GLint, GLenum, GLint *)) \
    X(GLuint, GetUniformBlockIndex, (GLuint, const char *)) \
    X(GLint, GetUniformLocation, (GLuint, const char *)) \
    X(GLboolean, IsEnabled, (GLenum)) \
    X(void, LinkProgram, (GLuint)) \
    X(void *, MapBufferRange, (GLenum, ptrdiff_t, ptrdiff_t, GLenum)) \
    X(void, PixelStorei, (GLenum, GLint)) \
    X(void, PolygonMode, (GLenum, GLenum)) \
    X(void, SamplerParameteri, (GLuint, GLenum, GLint)) \
    X(void, ShaderSource, (GLuint, GLint, const char *const *, const GLint *)) \
    X(void, TexBuffer, (GLenum, GLenum, GLuint)) \
    X(void, TexImage2D, (GLenum, GLint, GLint, GLint, GLint, GLint, GLenum, GLenum, const void *)) \
    X(void, Uniform1i, (GLint, GLint)) \
    X(void, UniformBlockBinding, (GLuint, GLuint, GLuint)) \
    X(GLboolean, UnmapBuffer, (GLenum)) \
    X(void, UseProgram, (GLuint)) \
    X(void, VertexAttribDivisor, (GLuint, GLuint)) \
    X(void, VertexAttribIPointer, (GLuint, GLint, GLenum, GLint, uintptr_t)) \
    X(void, VertexAttribPointer, (GLuint, GLint, GLenum, GLboolean, GLint, uintptr_t))
// clang-format on

typedef struct tp_gl
{
// NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration
#define TP_GL_MEMBER(result, name, parameters) result(TP_GL_CALL *name) parameters;
    TP_GL_FUNCTIONS(TP_GL_MEMBER)
#undef TP_GL_MEMBER

    // Null where the driver lacks them.
    void(TP_GL_CALL *BufferStorage)(GLenum, ptrdiff_t, const void *, GLenum);
    void(TP_GL_CALL *BlendEquationSeparatei)(GLuint, GLenum, GLenum);
    void(TP_GL_CALL *BlendFuncSeparatei)(GLuint, GLenum, GLenum, GLenum, GLenum);

    bool has_clip_control;
} tp_gl;

/// Fails unless the current context has OpenGL 3.3.
tephra_result tp_gl_load(tp_gl *gl, tp_context *context, tephra_gl_loader loader);

GLint tp_gl_integer(const tp_gl *gl, GLenum name);

/// Links two files of shaders/. Returns 0 on failure.
GLuint tp_gl_build_program(const tp_gl *gl, tp_context *context, const char *vertex,
                           const char *fragment);

#endif
