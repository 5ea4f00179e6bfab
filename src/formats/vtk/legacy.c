// VTK's legacy format, up to version 5.1: keywords as text, each followed by numbers as text or big-endian.
#include "base/error.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/vec.h"
#include "formats/common/number.h"
#include "formats/common/text.h"
#include "formats/common/uri.h"
#include "formats/reader.h"
#include "formats/vtk/array.h"
#include "formats/vtk/dataset.h"
#include "scene/cells.h"
#include "scene/colour.h"
#include "scene/field.h"
#include "scene/scene.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const InputFile *input;
    Text rest;
    bool is_binary, has_lattice, has_attributes;
    Affine lattice;
    Dataset dataset;
    FieldDomain domain;
    Error *error;
} Parser;

static Match probe(const InputFile *input) {
    Text text = text_of(input);
    return text_take(&text, "# vtk datafile") ? MATCH_CERTAIN : MATCH_NO;
}

static Text next_word(Parser *parser) {
    text_skip_space(&parser->rest);
    return text_word(&parser->rest);
}

static bool takes_keyword(Parser *parser, const char *keyword) {
    Text before = parser->rest;
    if (text_is(next_word(parser), keyword)) return true;
    parser->rest = before;
    return false;
}

static bool read_numbers(Parser *parser, double *numbers, int count) {
    for (int i = 0; i < count; i++)
        if (!text_number(&parser->rest, &numbers[i]))
            return error_set(parser->error, "expected %d number%s", count, count > 1 ? "s" : "");
    return true;
}

static bool read_count(Parser *parser, size_t *count) {
    int64_t number;
    if (!text_integer(&parser->rest, &number) || number < 0 || number > UINT32_MAX)
        return error_set(parser->error, "expected a count");
    *count = (size_t)number;
    return true;
}

// It ends with an empty line.
static void skip_metadata(Parser *parser) {
    if (!takes_keyword(parser, "metadata")) return;
    text_line(&parser->rest);
    while (!text_is_empty(text_trim(text_line(&parser->rest)))) continue;
}

static bool read_values(Parser *parser, ScalarType type, size_t count, VtkArray *array) {
    *array = (VtkArray){.type = type};
    // Binary data may begin with a line feed, so only the one that ends the keyword's line is taken.
    const char *line_end =
        parser->is_binary ? memchr(parser->rest.at, '\n', text_length(parser->rest)) : NULL;
    if (line_end) parser->rest.at = line_end + 1;
    bool ok = parser->is_binary ? vtk_array_copy(array, (const uint8_t *)parser->rest.at,
                                                 text_length(parser->rest), count, true, parser->error)
                                : vtk_array_parse(array, &parser->rest, count, parser->error);
    if (ok && parser->is_binary) parser->rest.at += count * scalar_size(type);
    if (ok)
        skip_metadata(parser);
    else
        free(array->values), array->values = NULL;
    return ok && input_check_cancelled(parser->input, parser->error);
}

static bool read_typed(Parser *parser, Text name, size_t count, VtkArray *array) {
    static const char *const names[SCALAR_NONE][3] = {{"char", "signed_char", "vtktypeint8"},
                                                      {"unsigned_char", "vtktypeuint8", "bit"},
                                                      {"short", "vtktypeint16"},
                                                      {"unsigned_short", "vtktypeuint16"},
                                                      {"int", "vtkidtype", "vtktypeint32"},
                                                      {"unsigned_int", "vtktypeuint32"},
                                                      {"long", "vtktypeint64"},
                                                      {"unsigned_long", "vtktypeuint64"},
                                                      {"float"},
                                                      {"double"}};
    for (ScalarType type = 0; type < SCALAR_NONE; type++)
        for (int i = 0; i < 3 && names[type][i]; i++)
            if (text_is(name, names[type][i])) return read_values(parser, type, count, array);
    return error_set(parser->error, "'%.*s' is not a type that swoop reads",
                     int_min((int)text_length(name), 40), name.at);
}

static bool read_array(Parser *parser, size_t count, VtkArray *array) {
    return read_typed(parser, text_word(&parser->rest), count, array);
}

// Before version 5, each cell is a count and that many nodes.
static bool split_cells(const Parser *parser, size_t count, VtkArray *ends, VtkArray *nodes) {
    uint32_t *words = (uint32_t *)(void *)nodes->values,
             *own = count <= nodes->count ? memory_array(count, sizeof *own) : NULL;
    *ends = (VtkArray){SCALAR_UINT32, count, (uint8_t *)own};
    size_t from = 0, to = 0, done = 0;
    for (; own && done < count && from < nodes->count && words[from] < nodes->count - from; done++) {
        for (size_t left = words[from++]; left > 0; left--) words[to++] = words[from++];
        own[done] = (uint32_t)to;
    }
    nodes->count = to;
    return done == count || error_set(parser->error, "cell %zu does not fit the size that is stated", done);
}

static bool read_cells(Parser *parser, uint8_t type) {
    size_t count = 0, size = 0;
    VtkArray ends = {0}, nodes = {0};
    if (!read_count(parser, &count) || !read_count(parser, &size)) return false;
    bool has_offsets = takes_keyword(parser, "offsets");
    bool ok = has_offsets ? read_array(parser, count, &ends) &&
                                (takes_keyword(parser, "connectivity") ||
                                 error_set(parser->error, "expected CONNECTIVITY")) &&
                                read_array(parser, size, &nodes)
                          : read_values(parser, SCALAR_INT32, size, &nodes) &&
                                split_cells(parser, count, &ends, &nodes);
    ok = ok && dataset_add_cells(&parser->dataset, &ends, has_offsets, &nodes, type, parser->error);
    free(ends.values);
    free(nodes.values);
    return ok;
}

// In binary, the top two bits of a string's length say whether that takes 8, 4, 2 or 1 bytes.
static bool skip_strings(Parser *parser, size_t count) {
    Text *rest = &parser->rest;
    for (text_line(rest); count > 0 && !text_is_empty(*rest); count--) {
        size_t width = parser->is_binary ? 8 >> ((uint8_t)*rest->at >> 6) : 0, length = 0;
        for (size_t i = 0; i < width && !text_is_empty(*rest); i++)
            length = length << 8 | ((uint8_t)*rest->at++ & (i ? 255 : 63));
        rest->at += length < text_length(*rest) ? length : text_length(*rest);
        if (!parser->is_binary) text_line(rest);
    }
    skip_metadata(parser);
    return count == 0 || error_set(parser->error, "cut short");
}

static bool keep_field(Parser *parser, Text written, size_t components, bool is_scalars, VtkArray *values) {
    char name[3 * FIELD_NAME_SIZE], *shown = parser->dataset.shown[parser->domain];
    snprintf(name, sizeof name, "%.*s", (int)fmin((double)text_length(written), sizeof name), written.at);
    uri_unescape(name, name);
    name[FIELD_NAME_SIZE - 1] = '\0';
    if (is_scalars && !*shown) memcpy(shown, name, FIELD_NAME_SIZE);
    bool ok = !parser->has_attributes ||
              !dataset_wants_field(&parser->dataset, name, parser->domain, components) ||
              dataset_add_field(&parser->dataset, name, parser->domain, components, values, parser->error) ||
              error_prefix(parser->error, "%s", name);
    free(values->values);
    return ok;
}

static bool read_field(Parser *parser, Text name, Text type, size_t components, size_t tuples,
                       bool is_scalars) {
    VtkArray values = {0};
    size_t count = components * tuples;
    if (text_is(type, "string") || text_is(type, "utf8_string")) return skip_strings(parser, count);
    bool are_bits = parser->is_binary && text_is(type, "bit");
    if (!read_typed(parser, type, are_bits ? (count + 7) / 8 : count, &values)) return false;
    if (!are_bits) return keep_field(parser, name, components, is_scalars, &values);
    VtkArray bits = {SCALAR_UINT8, count, memory_array(count, 1)};
    for (size_t i = 0; bits.values && i < count; i++)
        bits.values[i] = values.values[i / 8] >> (7 - i % 8) & 1;
    free(values.values);
    return bits.values ? keep_field(parser, name, components, is_scalars, &bits)
                       : error_out_of_memory(parser->error);
}

static bool read_field_list(Parser *parser) {
    size_t count = 0, components = 0, tuples = 0;
    text_word(&parser->rest);
    bool ok = read_count(parser, &count);
    for (size_t i = 0; ok && i < count; i++) {
        Text name = next_word(parser);
        ok = text_is(name, "null_array") ||
             (read_count(parser, &components) && read_count(parser, &tuples) &&
              read_field(parser, name, text_word(&parser->rest), components, tuples, false));
    }
    return ok;
}

// Colours are bytes in binary, and from 0 to 1 as text.
static bool read_colours(Parser *parser, size_t count, VtkArray *colours) {
    if (!read_values(parser, parser->is_binary ? SCALAR_UINT8 : SCALAR_FLOAT32, count, colours)) return false;
    for (size_t i = 0; !parser->is_binary && i < count; i++)
        colours->values[i] = (uint8_t)channel_to_byte((float)vtk_array_at(colours, i));
    colours->type = SCALAR_UINT8;
    return true;
}

static bool read_attribute(Parser *parser, Text keyword) {
    static const struct {
        const char *keyword;
        size_t components;
    } plain[] = {{"vectors", 3},    {"normals", 3},      {"tensors", 9},   {"tensors6", 6},
                 {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};
    const CellMesh *cells = parser->dataset.cells;
    size_t tuples = parser->domain == FIELD_ON_POINTS ? cells->point_count : cells->cell_count,
           components = 1;
    Text name = text_word(&parser->rest);
    VtkArray colours = {0};
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (text_is(keyword, plain[i].keyword))
            return read_field(parser, name, text_word(&parser->rest), plain[i].components, tuples, false);
    if (text_is(keyword, "texture_coordinates"))
        return read_count(parser, &components) &&
               read_field(parser, name, text_word(&parser->rest), components, tuples, false);
    if (text_is(keyword, "color_scalars"))
        return read_count(parser, &components) && read_colours(parser, components * tuples, &colours) &&
               keep_field(parser, name, components, true, &colours);
    if (text_is(keyword, "lookup_table")) {
        bool ok = read_count(parser, &tuples) && read_colours(parser, 4 * tuples, &colours);
        free(colours.values);
        return ok;
    }
    if (!text_is(keyword, "scalars")) return error_set(parser->error, "swoop does not know this keyword");
    Text type = text_word(&parser->rest);
    if (!text_at_line_end(&parser->rest) && !read_count(parser, &components)) return false;
    if (takes_keyword(parser, "lookup_table")) text_word(&parser->rest);
    return read_field(parser, name, type, components, tuples, true);
}

static bool read_section(Parser *parser, Text keyword) {
    static const struct {
        const char *keyword;
        uint8_t type;
    } lists[] = {{"cells", CELL_EMPTY},
                 {"vertices", CELL_POLY_VERTEX},
                 {"lines", CELL_POLY_LINE},
                 {"polygons", CELL_POLYGON},
                 {"triangle_strips", CELL_STRIP}};
    static const char *const axes[] = {"x_coordinates", "y_coordinates", "z_coordinates"};
    Dataset *dataset = &parser->dataset;
    size_t count = 0;
    double v[9] = {0};
    VtkArray array = {0};
    if (text_is(keyword, "field")) return read_field_list(parser);
    if (text_is(keyword, "point_data") || text_is(keyword, "cell_data")) {
        parser->has_attributes = true;
        parser->domain = text_is(keyword, "point_data") ? FIELD_ON_POINTS : FIELD_ON_CELLS;
        return read_count(parser, &count);
    }
    if (parser->has_attributes) return read_attribute(parser, keyword);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (text_is(keyword, lists[i].keyword)) return read_cells(parser, lists[i].type);
    for (int axis = 0; axis < 3; axis++)
        if (text_is(keyword, axes[axis]))
            return read_count(parser, &count) && read_array(parser, count, &array) &&
                   dataset_set_axis(dataset, axis, &array, parser->error);
    if (text_is(keyword, "points"))
        return read_count(parser, &count) && read_array(parser, 3 * count, &array) &&
               dataset_set_points(dataset, &array, parser->error);
    if (text_is(keyword, "cell_types"))
        return read_count(parser, &count) && read_values(parser, SCALAR_INT32, count, &array) &&
               dataset_set_types(dataset, &array, parser->error);
    if (text_is(keyword, "dimensions"))
        return read_numbers(parser, v, 3) && dataset_set_sides(dataset, v, parser->error);
    bool is_origin = text_is(keyword, "origin");
    if (!is_origin && !text_is(keyword, "spacing") && !text_is(keyword, "aspect_ratio"))
        return error_set(parser->error, "swoop does not know this keyword");
    if (!read_numbers(parser, v, 3)) return false;
    for (int axis = 0; axis < 3; axis++) parser->lattice.m[axis][is_origin ? 3 : axis] = v[axis];
    return true;
}

static bool read_body(Parser *parser) {
    const InputFile *input = parser->input;
    Error *error = parser->error;
    text_line(&parser->rest);
    text_line(&parser->rest); // the title
    parser->is_binary = takes_keyword(parser, "binary");
    if (parser->is_binary)
        parser->rest.end = (const char *)input->bytes + input->size;
    else if (!takes_keyword(parser, "ascii"))
        return text_expected(input, parser->rest.at, "ASCII or BINARY on the third line", error);
    if (!takes_keyword(parser, "dataset")) return text_expected(input, parser->rest.at, "DATASET", error);
    parser->has_lattice = text_is(text_word(&parser->rest), "structured_points");
    for (Text keyword = next_word(parser); !text_is_empty(keyword); keyword = next_word(parser)) {
        if (read_section(parser, keyword)) continue;
        error_prefix(error, "%.*s", (int)fmin((double)text_length(keyword), 32), keyword.at);
        Error cause = *error;
        return parser->is_binary
                   ? error_prefix(error, "offset %zu", (size_t)((const uint8_t *)keyword.at - input->bytes))
                   : text_error(input, parser->rest.at, error, "%s", cause.message);
    }
    return !parser->has_lattice ||
           dataset_set_lattice(&parser->dataset, &parser->lattice, (double[3]){0}, error);
}

static bool read_legacy(const InputFile *input, Scene *scene, Error *error) {
    if (probe(input) == MATCH_NO)
        return text_expected(input, (const char *)input->bytes, "'# vtk DataFile'", error);
    Parser parser = {.input = input, .rest = text_of(input), .lattice = affine_identity(), .error = error};
    bool ok = dataset_begin(&parser.dataset, input, scene, error) && read_body(&parser) &&
              dataset_check(&parser.dataset, error) && dataset_show(&parser.dataset, error);
    cell_mesh_release(parser.dataset.cells);
    return ok;
}

const Reader vtk_legacy_reader = {{"vtk", "VTK's legacy format", "vtk", ""}, probe, read_legacy, NULL};
