#include "formats/3mf/xml.h"

#include "formats/common/number.h"

#include <expat.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_COPY = 256 };

typedef struct {
    XML_Parser parser;
    XmlVisitor *visit;
    void *context;
    int depth;
    bool has_failed;
    Error *error;
} Reading;

static const char *without_prefix(const char *name) {
    for (const char *c = name; *c; c++)
        if (*c == ':') return c + 1;
    return name;
}

static unsigned long current_line(const Reading *reading) {
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209 // which deprecates the other
    return (unsigned long)XML_GetCurrentLineNumber64(reading->parser);
#else
    return (unsigned long)XML_GetCurrentLineNumber(reading->parser);
#endif
}

static void stop(Reading *reading) {
    error_prefix(reading->error, "line %lu", current_line(reading));
    reading->has_failed = true;
    XML_StopParser(reading->parser, XML_FALSE);
}

static void start_tag(void *context, const char *name, const char **attributes) {
    Reading *reading = context;
    XmlTag tag = {.name = without_prefix(name), .depth = reading->depth++, .attributes = attributes};
    if (tag.depth <= XML_LINE_DEPTH) tag.line = current_line(reading);
    bool ok = tag.depth < XML_MAX_DEPTH
                  ? reading->visit(reading->context, &tag, reading->error)
                  : error_set(reading->error, "elements nest more than %d deep", XML_MAX_DEPTH);
    if (!ok) stop(reading);
}

static void end_tag(void *context, const char *name) {
    (void)name;
    ((Reading *)context)->depth--;
}

// 3MF forbids it, since its entities can expand without bound.
static void refuse_doctype(void *context, const char *name, const char *system, const char *public,
                           int internal) {
    (void)name, (void)system, (void)public, (void)internal;
    error_set(((Reading *)context)->error, "a DOCTYPE is not allowed");
    stop(context);
}

static bool parse_piece(void *context, const char *bytes, size_t size, Error *error) {
    const Reading *reading = context;
    if (XML_Parse(reading->parser, bytes, (int)size, size == 0) == XML_STATUS_OK) return true;
    if (reading->has_failed) return false;
    return error_set(error, "line %lu: %s: %s", current_line(reading),
                     size == 0 ? "the XML is cut short" : "bad XML",
                     XML_ErrorString(XML_GetErrorCode(reading->parser)));
}

bool xml_read(const Package *package, size_t entry, XmlVisitor *visit, void *context, Error *error) {
    Reading reading = {.parser = XML_ParserCreate(NULL), .visit = visit, .context = context, .error = error};
    if (!reading.parser) return error_out_of_memory(error);
    XML_SetUserData(reading.parser, &reading);
    XML_SetElementHandler(reading.parser, start_tag, end_tag);
    XML_SetStartDoctypeDeclHandler(reading.parser, refuse_doctype);
    bool ok = package_stream(package, entry, parse_piece, &reading, error);
    XML_ParserFree(reading.parser);
    return ok;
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
