#include "assets/xml.h"

#include <expat.h>
#include <limits.h>
#include <string.h>

// In a standalone document an undeclared entity is an error. Otherwise expat would drop it from an
// attribute without a word, as one that some external DTD might declare.
static const char DECLARATION[] = "<?xml version='1.0' standalone='yes'?>";

typedef struct reader
{
    tp_arena *arena;
    const char *name;
    XML_Parser parser;
    tp_xml_node document, *open;
    uint32_t depth, count;
    bool stopped, out_of_memory;
} reader;

// Expat gives its allocator no user pointer. This is null outside tp_xml_parse().
static _Thread_local reader *current; // NOLINT(*-avoid-non-const-global-variables)

typedef struct sized
{
    _Alignas(16) size_t size;
} sized;

static void *allocate(size_t size)
{
    sized *made = tp_arena_array(current->arena, 1, sizeof *made + size);
    current->out_of_memory |= !made;
    if (!made)
        return NULL;
    made->size = size;
    return made + 1;
}

static void *resize(void *memory, size_t size)
{
    void *made = allocate(size);
    if (made && memory)
        memcpy(made, memory, TP_MIN(size, ((sized *)memory)[-1].size));
    return made;
}

static void leave_to_arena(void *memory)
{
    (void)memory;
}

static uint32_t line_of(const reader *self)
{
    return (uint32_t)XML_GetCurrentLineNumber(self->parser);
}

static void stop(reader *self)
{
    self->stopped = true;
    XML_StopParser(self->parser, XML_FALSE);
}

static void refuse_excess(reader *self, int limit, const char *what)
{
    tp_fail(self->arena->context, TEPHRA_ERROR_INVALID, "%s:%u: has more than %d %s", self->name,
            line_of(self), limit, what);
    stop(self);
}

static void append_text(reader *self, tp_xml_node *node, const char *text, size_t length)
{
    if (self->stopped || length == 0)
        return;
    if (node->length + length > node->capacity)
    {
        node->capacity = 2 * (node->length + length);
        node->text = resize(node->text, node->capacity);
    }
    if (!node->text)
    {
        stop(self);
        return;
    }
    memcpy(node->text + node->length, text, length);
    node->length += length;
}

// Returns null once the reader has stopped.
static tp_xml_node *add_child(reader *self, const char *name)
{
    if (!self->stopped && ++self->count > TP_XML_MAX_NODES)
        refuse_excess(self, TP_XML_MAX_NODES, "elements and attributes");
    if (self->stopped)
        return NULL;
    tp_xml_node *node = allocate(sizeof *node + strlen(name) + 1), *parent = self->open;
    if (!node)
    {
        stop(self);
        return NULL;
    }
    *node = (tp_xml_node){
        .name = memcpy(node + 1, name, strlen(name) + 1), .line = line_of(self), .parent = parent};
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = node;
    return node;
}

static void XMLCALL on_start(void *user, const char *name, const char **attributes)
{
    reader *self = user;
    if (++self->depth > TP_XML_MAX_DEPTH)
        refuse_excess(self, TP_XML_MAX_DEPTH, "elements inside one another");
    tp_xml_node *element = add_child(self, name);
    if (!element)
        return;
    self->open = element;
    // Those past this count are a DTD's defaults.
    for (int i = 0; i < XML_GetSpecifiedAttributeCount(self->parser); i += 2)
    {
        tp_xml_node *attribute = add_child(self, attributes[i]);
        if (!attribute)
            return;
        attribute->is_attribute = true;
        append_text(self, attribute, attributes[i + 1], strlen(attributes[i + 1]));
    }
}

static void XMLCALL on_end(void *user, const char *name)
{
    (void)name;
    reader *self = user;
    if (self->stopped)
        return;
    self->open = self->open->parent;
    self->depth--;
}

static void XMLCALL on_text(void *user, const char *text, int length)
{
    reader *self = user;
    append_text(self, self->open, text, (size_t)length);
}

static void XMLCALL on_entity(void *user, const char *name, int is_parameter, const char *value,
                              int length, const char *base, const char *system_id,
                              const char *public_id, const char *notation)
{
    (void)is_parameter, (void)value, (void)length, (void)base;
    (void)system_id, (void)public_id, (void)notation;
    reader *self = user;
    tp_fail(self->arena->context, TEPHRA_ERROR_INVALID,
            "%s:%u: declares the entity \"%s\", but entities are not expanded: write its text out",
            self->name, line_of(self), name);
    stop(self);
}

static const char *plain_cause(enum XML_Error error)
{
    switch (error)
    {
    case XML_ERROR_NO_ELEMENTS:
        return "there is no XML element in the file";
    case XML_ERROR_INVALID_TOKEN:
        return "invalid XML (look for a stray < or &, a missing > or quote, or -- in a comment)";
    case XML_ERROR_SYNTAX:
        return "invalid XML (only comments may come before the first element)";
    case XML_ERROR_UNDEFINED_ENTITY:
        return "undefined entity (entities are not expanded, and & is written &amp;)";
    default:
        return XML_ErrorString(error);
    }
}

static void explain(const reader *self)
{
    tp_context *context = self->arena->context;
    enum XML_Error error = XML_GetErrorCode(self->parser);
    const tp_xml_node *open = self->open;
    if (open->name && (error == XML_ERROR_TAG_MISMATCH || error == XML_ERROR_NO_ELEMENTS))
        tp_fail(context, TEPHRA_ERROR_INVALID, "%s:%u: %s: <%s> of line %u is not closed",
                self->name, line_of(self),
                error == XML_ERROR_TAG_MISMATCH ? "mismatched tag" : "the file ends too soon",
                open->name, open->line);
    else
        tp_fail(context, TEPHRA_ERROR_INVALID, "%s:%u: %s", self->name, line_of(self),
                plain_cause(error));
}

static bool parse(reader *self, const char *text, int size)
{
    XML_SetUserData(self->parser, self);
    XML_SetElementHandler(self->parser, on_start, on_end);
    XML_SetCharacterDataHandler(self->parser, on_text);
    XML_SetEntityDeclHandler(self->parser, on_entity);
    if (XML_Parse(self->parser, DECLARATION, sizeof DECLARATION - 1, XML_FALSE) == XML_STATUS_OK &&
        XML_Parse(self->parser, text, size, XML_TRUE) == XML_STATUS_OK)
        return true;
    if (!self->stopped && !self->out_of_memory)
        explain(self);
    return false;
}

const tp_xml_node *tp_xml_parse(tp_arena *arena, const char *name, const char *text, size_t size)
{
    if (size > INT_MAX / 4)
    {
        tp_fail(arena->context, TEPHRA_ERROR_INVALID, "%s: is too large", name);
        return NULL;
    }
    reader self = {.arena = arena, .name = name, .open = &self.document};
    current = &self;
    const XML_Memory_Handling_Suite memory = {allocate, resize, leave_to_arena};
    self.parser = XML_ParserCreate_MM("UTF-8", &memory, NULL);
    bool parsed = self.parser && parse(&self, text, (int)size) && !self.out_of_memory;
    XML_ParserFree(self.parser);
    current = NULL;
    if (!parsed)
        return NULL;
    self.document.first->parent = NULL;
    return self.document.first;
}
