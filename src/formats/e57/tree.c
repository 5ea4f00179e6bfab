#include "formats/e57/tree.h"

#include "base/memory.h"
#include "formats/common/number.h"
#include "formats/common/xml.h"

#include <errno.h>

enum { LONGEST_TEXT = 1 << 16, MOST_ELEMENTS = 1 << 22 };

typedef struct {
    E57Tree *tree;
    size_t open[XML_MAX_DEPTH]; // the element at each depth
} Parse;

static bool read_integer(const XmlTag *tag, const char *name, int64_t *value, Error *error) {
    const char *text = xml_text(tag, name);
    if (!text) return true;
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return (end > text && !end[strspn(end, " ")] && errno == 0) ||
           error_set(error, "<%s> %s: expected a whole number, found '%.40s'", tag->name, name, text);
}

static bool read_real(const XmlTag *tag, const char *name, double *value, Error *error) {
    return !xml_text(tag, name) || xml_number(tag, name, value, error);
}

static bool read_attributes(const XmlTag *tag, E57Element *element, Error *error) {
    if (xml_says(tag, "type", "Float")) {
        element->type = E57_FLOAT;
        element->is_single = xml_says(tag, "precision", "single");
        return read_real(tag, "minimum", &element->low, error) &&
               read_real(tag, "maximum", &element->high, error);
    }
    if (xml_says(tag, "type", "String")) element->type = E57_STRING;
    if (!xml_says(tag, "type", "Integer") && !xml_says(tag, "type", "ScaledInteger"))
        return read_integer(tag, "fileOffset", &element->file_offset, error) &&
               read_integer(tag, "recordCount", &element->record_count, error);
    element->type = E57_INTEGER;
    if (!read_integer(tag, "minimum", &element->least, error) ||
        !read_integer(tag, "maximum", &element->greatest, error) ||
        !read_real(tag, "scale", &element->scale, error) || !read_real(tag, "offset", &element->shift, error))
        return false;
    element->low = (double)element->least * element->scale + element->shift;
    element->high = (double)element->greatest * element->scale + element->shift;
    return element->least <= element->greatest ||
           error_set(error, "<%s>: the minimum is above the maximum", tag->name);
}

static bool add_element(void *context, const XmlTag *tag, Error *error) {
    Parse *parse = context;
    E57Tree *tree = parse->tree;
    if (tree->count == MOST_ELEMENTS) return error_set(error, "more than %d elements", MOST_ELEMENTS);
    char *name = ARRAY_RESERVE(tree->elements, tree->capacity, tree->count + 1) ? strdup(tag->name) : NULL;
    if (!name) return error_out_of_memory(error);
    parse->open[tag->depth] = tree->count;
    E57Element *element = &tree->elements[tree->count++];
    *element = (E57Element){.name = name,
                            .depth = tag->depth,
                            .least = INT64_MIN,
                            .greatest = INT64_MAX,
                            .scale = 1,
                            .low = -INFINITY,
                            .high = INFINITY};
    for (int depth = 0; depth <= tag->depth; depth++) tree->elements[parse->open[depth]].end = tree->count;
    return read_attributes(tag, element, error);
}

static bool add_text(void *context, const char *text, size_t length, int depth, Error *error) {
    const Parse *parse = context;
    E57Element *element = &parse->tree->elements[parse->open[depth]];
    size_t before = element->text ? strlen(element->text) : 0;
    if (element->type == E57_STRUCTURE || before + length > LONGEST_TEXT) return true;
    char *longer = realloc(element->text, before + length + 1);
    if (!longer) return error_out_of_memory(error);
    element->text = longer;
    memcpy(longer + before, text, length);
    longer[before + length] = '\0';
    return true;
}

bool e57_tree_parse(E57Tree *tree, Text xml, Error *error) {
    // Extensions add attributes to points, so no namespace is passed over.
    static const char *const every_namespace[] = {"", NULL};
    *tree = (E57Tree){0};
    Parse parse = {.tree = tree};
    XmlParser *parser = xml_create(add_element, &parse, every_namespace);
    if (!parser) return error_out_of_memory(error);
    xml_visit_text(parser, add_text);
    bool ok = (text_is_empty(xml) || xml_feed(parser, xml.at, text_length(xml), error)) &&
              xml_feed(parser, "", 0, error);
    xml_destroy(parser);
    return ok;
}

void e57_tree_release(E57Tree *tree) {
    for (size_t i = 0; i < tree->count; i++) {
        free(tree->elements[i].name);
        free(tree->elements[i].text);
    }
    free(tree->elements);
}

const E57Element *e57_next_child(const E57Tree *tree, const E57Element *parent, const E57Element *previous) {
    if (!parent) return NULL;
    const E57Element *next = previous ? tree->elements + previous->end : parent + 1;
    return next < tree->elements + parent->end ? next : NULL;
}

const E57Element *e57_child(const E57Tree *tree, const E57Element *parent, const char *name) {
    const E57Element *child = e57_next_child(tree, parent, NULL);
    while (child && strcmp(child->name, name) != 0) child = e57_next_child(tree, parent, child);
    return child;
}

double e57_number(const E57Tree *tree, const E57Element *parent, const char *name, double absent) {
    const E57Element *child = e57_child(tree, parent, name);
    if (!child) return absent;
    Text text = text_trim(text_from_string(child->text ? child->text : ""));
    double value = 0;
    if (!text_is_empty(text) && (!text_number(&text, &value) || !text_is_empty(text))) return NAN;
    return value * child->scale + child->shift;
}
