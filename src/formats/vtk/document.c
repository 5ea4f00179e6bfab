#include "formats/vtk/document.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "formats/common/base64.h"
#include "formats/common/text.h"
#include "formats/common/xml.h"
#include "formats/reader.h"
#include "formats/vtk/array.h"
#include "scene/field.h"
#include "scene/scene.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    VtkDocument *document;
    VtkSection section;
    int array_depth;             // of the array that is open; 0 if none is
    char *blocks[XML_MAX_DEPTH]; // the names of the elements that are open
} Lister;

static bool read_root(VtkDocument *document, const XmlTag *tag, Error *error) {
    static const char *const compressors[] = {"", "vtkZLibDataCompressor", "vtkLZ4DataCompressor",
                                              "vtkLZMADataCompressor"};
    const char *type = xml_text(tag, "type"), *compressor = xml_text(tag, "compressor");
    if (!xml_is(tag, "VTKFile") || !type) return error_set(error, "expected <VTKFile> with a type");
    snprintf(document->type, sizeof document->type, "%s", type);
    document->encoding =
        (VtkEncoding){VTK_PLAIN, xml_says(tag, "header_type", "UInt64") ? SCALAR_UINT64 : SCALAR_UINT32,
                      xml_says(tag, "byte_order", "BigEndian")};
    for (; compressor && strcmp(compressor, compressors[document->encoding.compressor]) != 0;
         document->encoding.compressor++)
        if (document->encoding.compressor == VTK_LZMA)
            return error_set(error, "swoop does not know the compressor '%.40s'", compressor);
    return true;
}

static bool read_list(const XmlTag *tag, const char *name, double *values, size_t count, Error *error) {
    size_t found = count;
    return (!xml_text(tag, name) || xml_numbers(tag, name, values, count, &found, error)) &&
           (found == count || error_set(error, "<%s> %s: expected %zu numbers", tag->name, name, count));
}

static bool read_lattice(VtkDocument *document, const XmlTag *tag, Error *error) {
    double origin[3] = {0}, spacing[3] = {1, 1, 1}, direction[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    if (!read_list(tag, "Origin", origin, 3, error) || !read_list(tag, "Spacing", spacing, 3, error) ||
        !read_list(tag, "Direction", direction, 9, error))
        return false;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            document->lattice.m[row][column] =
                column < 3 ? direction[3 * row + column] * spacing[column] : origin[row];
    return document->is_image = true;
}

static bool list_piece(VtkDocument *document, const XmlTag *tag, Error *error) {
    static const char *const names[] = {"NumberOfPoints", "NumberOfCells", "NumberOfVerts",
                                        "NumberOfLines",  "NumberOfPolys", "NumberOfStrips"};
    if (!ARRAY_RESERVE(document->pieces, document->piece_capacity, document->piece_count + 1))
        return error_out_of_memory(error);
    ListedPiece *piece = &document->pieces[document->piece_count++];
    *piece = (ListedPiece){.extent = {NAN}, .first_array = document->array_count};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint32_t count = 0;
        if (!xml_optional_index(tag, names[i], &count, error)) return false;
        *(i == 0 ? &piece->point_count : &piece->cell_counts[SECTION_CELLS + i - 1]) = count;
    }
    return read_list(tag, "Extent", piece->extent, 6, error);
}

static bool list_array(Lister *lister, const XmlTag *tag, Error *error) {
    static const char *const types[SCALAR_NONE] = {"Int8",   "UInt8", "Int16",  "UInt16",  "Int32",
                                                   "UInt32", "Int64", "UInt64", "Float32", "Float64"};
    VtkDocument *document = lister->document;
    if (!ARRAY_RESERVE(document->arrays, document->array_capacity, document->array_count + 1))
        return error_out_of_memory(error);
    ListedArray *array = &document->arrays[document->array_count++];
    document->pieces[document->piece_count - 1].array_count++;
    *array = (ListedArray){.section = lister->section,
                           .components = 1,
                           .format = xml_says(tag, "format", "appended") ? ARRAY_APPENDED
                                     : xml_says(tag, "format", "binary") ? ARRAY_BASE64
                                                                         : ARRAY_ASCII};
    snprintf(array->name, sizeof array->name, "%s", xml_text(tag, "Name") ? xml_text(tag, "Name") : "");
    while (array->type < SCALAR_NONE && !xml_says(tag, "type", types[array->type])) array->type++;
    lister->array_depth = tag->depth;
    return xml_optional_index(tag, "NumberOfComponents", &array->components, error) &&
           (array->format != ARRAY_APPENDED || xml_number(tag, "offset", &array->offset, error));
}

static bool list_file(const Lister *lister, const XmlTag *tag, const char *path, Error *error) {
    VtkDocument *document = lister->document;
    if (!ARRAY_RESERVE(document->files, document->file_capacity, document->file_count + 1))
        return error_out_of_memory(error);
    ListedFile *file = &document->files[document->file_count++];
    Part part = {0};
    bool ok = true;
    for (int depth = tag->depth - 1; ok && depth > 1; depth--)
        ok = !lister->blocks[depth] || part_enclose(&part, lister->blocks[depth], error);
    *file = (ListedFile){.path = strdup(path), .folder = part.folder};
    return ok && (file->path || error_out_of_memory(error)) && xml_copy(tag, "name", &file->name, error) &&
           (!xml_text(tag, "timestep") || xml_number(tag, "timestep", &file->time, error));
}

static bool visit_tag(void *context, const XmlTag *tag, Error *error) {
    static const char *const sections[SECTION_OTHER] = {
        "PointData", "CellData", "Points", "Coordinates", "Cells", "Verts", "Lines", "Polys", "Strips"};
    enum { PIECE_DEPTH = 2 };
    Lister *lister = context;
    VtkDocument *document = lister->document;
    if (tag->depth <= lister->array_depth) lister->array_depth = 0;
    if (tag->depth == 0) return read_root(document, tag, error);
    if (xml_is(tag, "AppendedData")) document->is_appended_raw = xml_says(tag, "encoding", "raw");
    if (tag->depth == 1) return !xml_is(tag, "ImageData") || read_lattice(document, tag, error);
    const char *path = xml_text(tag, xml_is(tag, "DataSet") ? "file" : "Source");
    if (path && *path) return list_file(lister, tag, path, error);
    if (tag->depth <= PIECE_DEPTH + 1) {
        lister->section = document->piece_count > 0 && tag->depth > PIECE_DEPTH ? 0 : SECTION_OTHER;
        while (lister->section < SECTION_OTHER && !xml_is(tag, sections[lister->section])) lister->section++;
        if (lister->section <= SECTION_CELL_DATA && xml_text(tag, "Scalars"))
            snprintf(document->pieces[document->piece_count - 1].shown[lister->section], FIELD_NAME_SIZE,
                     "%s", xml_text(tag, "Scalars"));
    }
    free(lister->blocks[tag->depth]);
    lister->blocks[tag->depth] = NULL;
    if (xml_is(tag, "Piece") && tag->depth == PIECE_DEPTH && !xml_text(tag, "index"))
        return list_piece(document, tag, error);
    if (xml_is(tag, "DataArray") && tag->depth == PIECE_DEPTH + 2 && lister->section != SECTION_OTHER)
        return list_array(lister, tag, error);
    return xml_copy(tag, "name", &lister->blocks[tag->depth], error);
}

static bool visit_text(void *context, const char *text, size_t length, int depth, Error *error) {
    const Lister *lister = context;
    if (lister->array_depth == 0 || depth != lister->array_depth) return true;
    ListedArray *array = &lister->document->arrays[lister->document->array_count - 1];
    if (!ARRAY_RESERVE(array->text, array->capacity, array->length + length + 1))
        return error_out_of_memory(error);
    memcpy(array->text + array->length, text, length);
    array->length += length;
    return true;
}

// Appended data is no XML, so the parser is stopped at its tag.
bool vtk_document_read(VtkDocument *document, const InputFile *input, Error *error) {
    enum { STRETCH = 1 << 18 };
    *document = (VtkDocument){.input = input};
    Text xml = {(const char *)input->bytes, (const char *)input->bytes + input->size};
    const char *tag = memmem(xml.at, input->size, "<AppendedData", strlen("<AppendedData"));
    const char *tag_end = tag ? memchr(tag, '>', (size_t)(xml.end - tag)) : NULL;
    const char *mark = tag_end ? memchr(tag_end, '_', (size_t)(xml.end - tag_end)) : NULL;
    if (mark) document->appended = (Text){mark + 1, xml.end};
    xml = mark ? (Text){xml.at, tag_end + 1} : text_of(input);
    text_skip_mark(&xml);
    text_skip_space(&xml);

    Lister lister = {.document = document, .section = SECTION_OTHER};
    XmlParser *parser = xml_create(visit_tag, &lister, (const char *const[]){NULL});
    if (!parser) return error_out_of_memory(error);
    xml_visit_text(parser, visit_text);
    bool ok = true;
    for (size_t size; ok && !text_is_empty(xml); xml.at += size) {
        size = text_length(xml) < STRETCH ? text_length(xml) : STRETCH;
        ok = xml_feed_long_texts(parser, xml.at, size, error) &&
             (input_consume(input, xml.at, size) || error_set(error, "cancelled"));
    }
    static const char ending[] = "</AppendedData></VTKFile>";
    ok = ok && (!mark || xml_feed(parser, ending, strlen(ending), error)) && xml_feed(parser, NULL, 0, error);
    xml_destroy(parser);
    for (int depth = 0; depth < XML_MAX_DEPTH; depth++) free(lister.blocks[depth]);
    return ok;
}

void vtk_document_release(VtkDocument *document) {
    for (size_t i = 0; i < document->array_count; i++) free(document->arrays[i].text);
    for (ListedFile *file = document->files; file && file < document->files + document->file_count; file++)
        free(file->path), free(file->name), free(file->folder);
    free(document->pieces);
    free(document->arrays);
    free(document->files);
}

// Up to the next array.
static Text appended_at(const VtkDocument *document, double offset) {
    double end = (double)text_length(document->appended);
    if (!(offset >= 0 && offset < end)) return text_from_string("");
    for (const ListedArray *other = document->arrays; other < document->arrays + document->array_count;
         other++)
        if (other->format == ARRAY_APPENDED && other->offset > offset) end = fmin(end, other->offset);
    return (Text){document->appended.at + (size_t)offset, document->appended.at + (size_t)end};
}

bool vtk_document_decode(const VtkDocument *document, const ListedArray *listed, size_t count,
                         VtkArray *array, Error *error) {
    *array = (VtkArray){.type = listed->type};
    Text text = listed->format == ARRAY_APPENDED ? appended_at(document, listed->offset)
                : listed->text                   ? (Text){listed->text, listed->text + listed->length}
                                                 : text_from_string("");
    bool is_raw = listed->format == ARRAY_APPENDED && document->is_appended_raw, ok;
    if (listed->type == SCALAR_NONE) {
        ok = error_set(error, "its type is no number");
    } else if (listed->format == ARRAY_ASCII) {
        ok = vtk_array_parse(array, &text, count, error);
    } else {
        size_t size = text_length(text);
        uint8_t *decoded = is_raw ? NULL : memory_array(size, 1);
        if (decoded) base64_decode(text.at, size, decoded, &size);
        ok = is_raw || decoded
                 ? vtk_array_unpack(array, &document->encoding, is_raw ? (const uint8_t *)text.at : decoded,
                                    size, count, document->input, error)
                 : error_out_of_memory(error);
        free(decoded);
    }
    if (!ok) free(array->values), array->values = NULL;
    return ok || error_prefix(error, "the array '%s'", listed->name);
}
