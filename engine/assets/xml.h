// Reads a small XML document into a tree. It expands no entity and fetches nothing.
#ifndef TEPHRA_ASSETS_XML_H
#define TEPHRA_ASSETS_XML_H

#include "base/arena.h"

enum
{
    TP_XML_MAX_DEPTH = 16,
    TP_XML_MAX_NODES = 4096,
};

/// An element or an attribute. An element's children are its attributes, then its elements.
typedef struct tp_xml_node
{
    const char *name;
    char *text; ///< What stands directly inside it, with no terminator. Null if `length` is 0.
    size_t length, capacity;
    uint32_t line;
    bool is_attribute;
    struct tp_xml_node *parent, *first, *last, *next;
} tp_xml_node;

/// `text` is UTF-8, with no XML declaration. The tree and the parser's own memory come from
/// `arena`. On failure it returns null, and the message starts with `name` and a line.
const tp_xml_node *tp_xml_parse(tp_arena *arena, const char *name, const char *text, size_t size);

#endif
