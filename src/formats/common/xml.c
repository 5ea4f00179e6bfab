#include "formats/common/xml.h"

#include "formats/common/number.h"

#include <assert.h>
#include <expat.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_COPY = 256, MAX_DECLARATIONS = 256, LONGEST_PREFIX = 63, MAX_ATTRIBUTES = 256 };

// Expat can resolve namespaces itself, but then builds a long name for every tag of a mesh.
typedef struct {
    char prefix[LONGEST_PREFIX + 1]; // empty for the default
    int depth;
    bool is_foreign;
} Declaration;

struct XmlParser {
    XML_Parser expat;
    XmlVisitor *visit;
    XmlTextVisitor *visit_text;
    void *context;
    int depth;
    bool has_failed;
    Error *error;
    const char *const *namespaces;
    Declaration declarations[MAX_DECLARATIONS]; // those in force, outermost first
    size_t declaration_count, foreign_count;
    size_t fed, tag_end; // bytes that Expat has been given, and where among them the last start tag ends
    unsigned long passed_lines; // that it has not seen
    int skipped_depth;          // of the foreign element that is open; 0 if none is
};

static const char *without_prefix(const char *name) {
    for (const char *c = name; *c; c++)
        if (*c == ':') return c + 1;
    return name;
}

// Newer versions of Expat deprecate the forms that may have only 32 bits.
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
#define XML_CURRENT(what) XML_GetCurrent##what##64
#else
#define XML_CURRENT(what) XML_GetCurrent##what
#endif

static unsigned long current_line(const XmlParser *parser) {
    return (unsigned long)XML_CURRENT(LineNumber)(parser->expat) + parser->passed_lines;
}

static void stop(XmlParser *parser) {
    error_prefix(parser->error, "line %lu", current_line(parser));
    parser->has_failed = true;
    XML_StopParser(parser->expat, XML_FALSE);
}

static bool declare_namespaces(XmlParser *parser, const XmlTag *tag) {
    for (const char **attribute = tag->attributes; *attribute; attribute += 2) {
        const char *name = attribute[0];
        if (name[0] != 'x' || name[1] != 'm' || strncmp(name, "xmlns", 5) != 0 || (name[5] && name[5] != ':'))
            continue;
        if (parser->declaration_count == MAX_DECLARATIONS)
            return error_set(parser->error, "more than %d namespaces", MAX_DECLARATIONS);
        const char *const *own = parser->namespaces;
        while (*own && !strstr(attribute[1], *own)) own++;
        Declaration *declared = &parser->declarations[parser->declaration_count++];
        *declared = (Declaration){.depth = tag->depth, .is_foreign = !*own && (name[5] || tag->depth > 0)};
        snprintf(declared->prefix, sizeof declared->prefix, "%s", name[5] ? name + 6 : "");
        parser->foreign_count += declared->is_foreign;
    }
    return true;
}

static bool is_foreign(const XmlParser *parser, const char *name) {
    size_t length = (size_t)(without_prefix(name) - name);
    length -= length > 0;
    for (size_t i = parser->declaration_count; i-- > 0;) {
        const Declaration *declared = &parser->declarations[i];
        if (strncmp(declared->prefix, name, length) == 0 && !declared->prefix[length])
            return declared->is_foreign;
    }
    return false;
}

// An attribute without a prefix belongs to its element.
static bool visit_unless_foreign(XmlParser *parser, XmlTag tag, const char *full_name) {
    if (tag.depth > 0 && is_foreign(parser, full_name)) {
        parser->skipped_depth = tag.depth;
        return true;
    }
    const char *kept[2 * MAX_ATTRIBUTES + 1], **end = kept;
    for (const char **attribute = tag.attributes; *attribute; attribute += 2) {
        if (without_prefix(*attribute) != *attribute && is_foreign(parser, *attribute)) continue;
        if (end == kept + (ptrdiff_t)2 * MAX_ATTRIBUTES)
            return error_set(parser->error, "more than %d attributes", MAX_ATTRIBUTES);
        *end++ = attribute[0];
        *end++ = attribute[1];
    }
    *end = NULL;
    tag.attributes = kept;
    return parser->visit(parser->context, &tag, parser->error);
}

static void start_tag(void *context, const char *name, const char **attributes) {
    XmlParser *parser = context;
    XmlTag tag = {.name = without_prefix(name), .depth = parser->depth++, .attributes = attributes};
    parser->tag_end =
        (size_t)XML_CURRENT(ByteIndex)(parser->expat) + (size_t)XML_CURRENT(ByteCount)(parser->expat);
    if (tag.depth <= XML_LINE_DEPTH) tag.line = current_line(parser);
    bool ok = tag.depth < XML_MAX_DEPTH ||
              error_set(parser->error, "elements nest more than %d deep", XML_MAX_DEPTH);
    if (ok && !parser->skipped_depth)
        ok = declare_namespaces(parser, &tag) &&
             (parser->foreign_count ? visit_unless_foreign(parser, tag, name)
                                    : parser->visit(parser->context, &tag, parser->error));
    if (!ok) stop(parser);
}

static void end_tag(void *context, const char *name) {
    (void)name;
    XmlParser *parser = context;
    if (--parser->depth == parser->skipped_depth) parser->skipped_depth = 0;
    while (parser->declaration_count > 0 &&
           parser->declarations[parser->declaration_count - 1].depth == parser->depth)
        parser->foreign_count -= parser->declarations[--parser->declaration_count].is_foreign;
}

// No format that swoop reads has one, and its entities can expand without bound.
static void refuse_doctype(void *context, const char *name, const char *system, const char *public,
                           int internal) {
    (void)name, (void)system, (void)public, (void)internal;
    error_set(((XmlParser *)context)->error, "a DOCTYPE is not allowed");
    stop(context);
}

XmlParser *xml_create(XmlVisitor *visit, void *context, const char *const *namespaces) {
    XmlParser *parser = malloc(sizeof *parser);
    if (!parser) return NULL;
    *parser = (XmlParser){
        .expat = XML_ParserCreate(NULL), .visit = visit, .context = context, .namespaces = namespaces};
    if (!parser->expat) {
        free(parser);
        return NULL;
    }
    XML_SetUserData(parser->expat, parser);
    XML_SetElementHandler(parser->expat, start_tag, end_tag);
    XML_SetStartDoctypeDeclHandler(parser->expat, refuse_doctype);
    return parser;
}

static void take_text(void *context, const char *text, int length) {
    XmlParser *parser = context;
    if (!parser->skipped_depth && !parser->has_failed &&
        !parser->visit_text(parser->context, text, (size_t)length, parser->depth - 1, parser->error))
        stop(parser);
}

void xml_visit_text(XmlParser *parser, XmlTextVisitor *visit) {
    parser->visit_text = visit;
    XML_SetCharacterDataHandler(parser->expat, take_text);
}

void xml_destroy(XmlParser *parser) {
    XML_ParserFree(parser->expat);
    free(parser);
}

bool xml_feed(XmlParser *parser, const char *bytes, size_t size, Error *error) {
    assert(size <= INT_MAX && !parser->has_failed);
    parser->error = error;
    parser->fed += size;
    if (XML_Parse(parser->expat, bytes, (int)size, size == 0) == XML_STATUS_OK) return true;
    if (parser->has_failed) return false;
    return error_set(error, "line %lu: %s: %s", current_line(parser),
                     size == 0 ? "the XML is cut short" : "bad XML",
                     XML_ErrorString(XML_GetErrorCode(parser->expat)));
}

static size_t length_before(const char *bytes, size_t size, char mark) {
    const char *found = memchr(bytes, mark, size);
    return found ? (size_t)(found - bytes) : size;
}

bool xml_feed_long_texts(XmlParser *parser, const char *bytes, size_t size, Error *error) {
    parser->error = error;
    for (size_t step; size > 0; bytes += step, size -= step) {
        bool follows_tag = parser->depth > 0 && parser->tag_end == parser->fed;
        step = follows_tag ? length_before(bytes, length_before(bytes, size, '<'), '&') : 0;
        if (step > 0) {
            take_text(parser, bytes, (int)step);
            if (parser->has_failed) return false;
            for (size_t at = 0; (at += length_before(bytes + at, step - at, '\n')) < step; at++)
                parser->passed_lines++;
            continue;
        }
        step = length_before(bytes, size - 1, '>') + 1;
        if (!xml_feed(parser, bytes, step, error)) return false;
    }
    return true;
}

bool xml_is(const XmlTag *tag, const char *name) { return strcmp(tag->name, name) == 0; }

const char *xml_text(const XmlTag *tag, const char *name) {
    for (const char **attribute = tag->attributes; *attribute; attribute += 2) {
        const char *found = without_prefix(attribute[0]);
        if (found[0] == name[0] && strcmp(found, name) == 0) return attribute[1];
    }
    return NULL;
}

bool xml_says(const XmlTag *tag, const char *name, const char *value) {
    const char *text = xml_text(tag, name);
    return text && strcasecmp(text, value) == 0;
}

// Empty if the attribute is absent.
static Text value_of(const XmlTag *tag, const char *name) {
    const char *text = xml_text(tag, name);
    return text_from_string(text ? text : "");
}

static bool expected(const XmlTag *tag, const char *name, const char *what, Error *error) {
    const char *text = xml_text(tag, name);
    if (!text) return error_set(error, "<%s> has no %s", tag->name, name);
    return error_set(error, "<%s> %s: expected %s, found '%.40s'", tag->name, name, what, text);
}

bool xml_number(const XmlTag *tag, const char *name, double *value, Error *error) {
    Text text = value_of(tag, name);
    return (text_number(&text, value) && text_at_line_end(&text)) || expected(tag, name, "a number", error);
}

bool xml_index(const XmlTag *tag, const char *name, uint32_t *value, Error *error) {
    Text text = value_of(tag, name);
    int64_t number;
    if (!text_integer(&text, &number) || !text_at_line_end(&text) || number < 0 || number >= XML_NONE)
        return expected(tag, name, "an index", error);
    *value = (uint32_t)number;
    return true;
}

bool xml_numbers(const XmlTag *tag, const char *name, double *values, size_t capacity, size_t *count,
                 Error *error) {
    Text text = value_of(tag, name);
    *count = 0;
    while (*count < capacity && text_number(&text, &values[*count]) && isfinite(values[*count])) ++*count;
    if (*count > 0 && text_at_line_end(&text)) return true;
    if (*count < capacity) return expected(tag, name, "numbers", error);
    return error_set(error, "<%s> %s: more than %zu numbers", tag->name, name, capacity);
}

bool xml_optional_index(const XmlTag *tag, const char *name, uint32_t *value, Error *error) {
    return text_is_empty(value_of(tag, name)) || xml_index(tag, name, value, error);
}

bool xml_copy(const XmlTag *tag, const char *name, char **copy, Error *error) {
    const char *text = xml_text(tag, name);
    if (!text) return true;
    free(*copy);
    *copy = strndup(text, LONGEST_COPY);
    return *copy || error_out_of_memory(error);
}
