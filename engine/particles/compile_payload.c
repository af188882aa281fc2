// Reads a payload declaration: `type name, name;` any number of times, with C's comments.
#include "particles/compiler.h"

#include <string.h>

enum
{
    MAX_COLUMNS = TEPHRA_MAX_PAYLOAD / 4,
};

static const tephra_type PAYLOAD_TYPES[] = {TEPHRA_TYPE_FLOAT,  TEPHRA_TYPE_INT32,
                                            TEPHRA_TYPE_UINT32, TEPHRA_TYPE_VEC2,
                                            TEPHRA_TYPE_VEC3,   TEPHRA_TYPE_VEC4};

typedef struct parser
{
    const tp_compiler *compiler;
    const char *next;
    char word[TEPHRA_MAX_NAME + 1];
    tephra_field fields[MAX_COLUMNS];
    uint32_t field_count, column_count, first_column;
} parser;

static void skip_blanks(parser *self)
{
    for (;;)
    {
        self->next += strspn(self->next, " \t\r\n\f\v");
        const char *end = NULL;
        if (strncmp(self->next, "//", 2) == 0)
            self->next += strcspn(self->next, "\r\n");
        else if (strncmp(self->next, "/*", 2) == 0 && (end = strstr(self->next + 2, "*/")) != NULL)
            self->next = end + 2;
        else
            return;
    }
}

static bool accept(parser *self, char mark)
{
    skip_blanks(self);
    if (*self->next != mark)
        return false;
    if (mark != '\0')
        self->next++;
    return true;
}

static bool expected(parser *self, const char *what)
{
    if (*self->next == '\0')
        return tp_compile_error(self->compiler, "needs %s at the end of its payload", what);
    int shown = (int)strcspn(self->next, "\r\n;");
    return tp_compile_error(self->compiler, "needs %s in its payload, before \"%.*s\"", what,
                            TP_MAX(shown, 1), self->next);
}

static bool is_word_byte(char byte, bool first)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
           (!first && byte >= '0' && byte <= '9');
}

static bool read_word(parser *self, const char *what)
{
    skip_blanks(self);
    size_t length = 0;
    while (is_word_byte(self->next[length], length == 0))
        length++;
    if (length == 0)
        return expected(self, what);
    if (length > TEPHRA_MAX_NAME)
        return tp_compile_error(self->compiler, "has a name of over %d bytes in its payload",
                                TEPHRA_MAX_NAME);
    memcpy(self->word, self->next, length);
    self->word[length] = '\0';
    self->next += length;
    return true;
}

static bool find_type(const char *word, tephra_type *type)
{
    for (size_t i = 0; i < TP_COUNT_OF(PAYLOAD_TYPES); i++)
        if (strcmp(word, tephra_type_name(PAYLOAD_TYPES[i])) == 0)
        {
            *type = PAYLOAD_TYPES[i];
            return true;
        }
    return false;
}

static bool read_field(parser *self, tephra_type type)
{
    tephra_type clash;
    if (!read_word(self, "a field name"))
        return false;
    if (find_type(self->word, &clash))
        return tp_compile_error(self->compiler, "needs a field name in its payload, not \"%s\"",
                                self->word);
    for (uint32_t i = 0; i < self->field_count; i++)
        if (strcmp(self->fields[i].name, self->word) == 0)
            return tp_compile_error(self->compiler, "has two payload fields called \"%s\"",
                                    self->word);
    if (accept(self, '['))
        return tp_compile_error(self->compiler,
                                "cannot have the array \"%s\" in its payload: use vec2, vec3, vec4 "
                                "or separate fields",
                                self->word);
    if (self->column_count + tephra_type_components(type) > MAX_COLUMNS)
        return tp_compile_error(self->compiler,
                                "has a payload past the limit of %d bytes, at \"%s\"",
                                TEPHRA_MAX_PAYLOAD, self->word);

    const char *name = tp_arena_string(self->compiler->arena, self->word);
    self->fields[self->field_count++] =
        (tephra_field){name, type, (int32_t)(self->first_column + self->column_count)};
    self->column_count += tephra_type_components(type);
    return name != NULL;
}

static bool read_declaration(parser *self)
{
    tephra_type type;
    if (!read_word(self, "a type"))
        return false;
    if (!find_type(self->word, &type))
        return tp_compile_error(self->compiler,
                                "cannot have type \"%s\" in its payload: use float, int32_t, "
                                "uint32_t, vec2, vec3 or vec4",
                                self->word);
    do
    {
        if (!read_field(self, type))
            return false;
    } while (accept(self, ','));
    return accept(self, ';') || accept(self, '\0') || expected(self, "\";\"");
}

bool tp_compile_payload(const tp_compiler *compiler, const char *declaration,
                        tephra_module_info *info)
{
    parser self = {compiler, declaration ? declaration : "", .first_column = info->column};
    while (!accept(&self, '\0'))
        if (!accept(&self, ';') && !read_declaration(&self))
            return false;

    tephra_field *fields = tp_arena_array(compiler->arena, self.field_count, sizeof *fields);
    if (!fields)
        return false;
    info->fields = memcpy(fields, self.fields, self.field_count * sizeof *fields);
    info->field_count = self.field_count;
    info->column_count = self.column_count;
    return true;
}
