// Reading XML as it arrives. Names lose their namespace prefixes, which each writer chooses freely.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

#define XML_NONE UINT32_MAX

typedef struct {
    const char *name;
    int depth;               // 0 for the root
    const char **attributes; // names and values in turn, up to a NULL
    size_t line;             // left 0 deeper than XML_LINE_DEPTH, as counting lines is slow
} XmlTag;

enum { XML_LINE_DEPTH = 2, XML_MAX_DEPTH = 64 };

// Called for each start tag. The line is put before a message.
typedef bool XmlVisitor(void *context, const XmlTag *tag, Error *error);

typedef struct XmlParser XmlParser;

// Elements and attributes are passed over, with all that is in them, unless their namespace is the root
// element's or holds one of the strings in `namespaces`, which ends with NULL. NULL when out of memory.
XmlParser *xml_create(XmlVisitor *visit, void *context, const char *const *namespaces);
void xml_destroy(XmlParser *parser);

// Also passes on the text between tags, in any number of pieces, with the depth of the element that holds it.
typedef bool XmlTextVisitor(void *context, const char *text, size_t length, int depth, Error *error);
void xml_visit_text(XmlParser *parser, XmlTextVisitor *visit);
// Takes the next bytes of the document, fewer than 2 GiB at a time. None mark its end.
bool xml_feed(XmlParser *parser, const char *bytes, size_t size, Error *error);

// The same for UTF-8 that is mostly arrays of numbers. Plain text after a start tag goes straight to the
// visitor, unchecked, so that Expat need not scan it.
bool xml_feed_long_texts(XmlParser *parser, const char *bytes, size_t size, Error *error);

bool xml_is(const XmlTag *tag, const char *name);
// An attribute's value, or NULL.
const char *xml_text(const XmlTag *tag, const char *name);
// Whether the attribute is there and has this value, in any letter case.
bool xml_says(const XmlTag *tag, const char *name, const char *value);

// These require the attribute.
bool xml_number(const XmlTag *tag, const char *name, double *value, Error *error);
bool xml_index(const XmlTag *tag, const char *name, uint32_t *value, Error *error);
// A list of up to `capacity` numbers.
bool xml_numbers(const XmlTag *tag, const char *name, double *values, size_t capacity, size_t *count,
                 Error *error);

// Leaves `value` as it is if the attribute is absent or empty.
bool xml_optional_index(const XmlTag *tag, const char *name, uint32_t *value, Error *error);
// Replaces `*copy`, which the caller frees, if the attribute is there. Very long text is cut short.
bool xml_copy(const XmlTag *tag, const char *name, char **copy, Error *error);
