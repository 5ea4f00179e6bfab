// From the arrays of one piece of an XML file to a dataset.
#include "formats/vtk/document.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "formats/vtk/array.h"
#include "formats/vtk/dataset.h"
#include "scene/cells.h"
#include "scene/field.h"

#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const VtkDocument *document;
    const ListedPiece *piece;
    Dataset *dataset;
    Error *error;
} PieceReader;

// The section's array of that name, or else of that number.
static const ListedArray *find_array(const PieceReader *reader, VtkSection section, const char *name,
                                     int number) {
    for (size_t i = 0; i < reader->piece->array_count; i++) {
        const ListedArray *array = &reader->document->arrays[reader->piece->first_array + i];
        if (array->section == section && (name ? strcasecmp(array->name, name) == 0 : number-- == 0))
            return array;
    }
    return NULL;
}

static bool decode(const PieceReader *reader, const ListedArray *listed, const char *what, size_t count,
                   VtkArray *array) {
    if (listed) return vtk_document_decode(reader->document, listed, count, array, reader->error);
    error_set(reader->error, "a piece has no %s", what);
    return false;
}

// Lists of numbers, one after another, and where each ends.
typedef struct {
    VtkArray ends, items;
} Lists;

static void lists_release(Lists *lists) {
    free(lists->ends.values);
    free(lists->items.values);
}

static size_t index_at(const VtkArray *array, size_t index) {
    return (size_t)fmin(fmax(vtk_array_at(array, index), 0), NO_NODE);
}

static size_t highest_of(const VtkArray *array) {
    size_t highest = 0;
    for (size_t i = 0; i < array->count; i++)
        highest = index_at(array, i) > highest ? index_at(array, i) : highest;
    return highest;
}

static bool read_lists(const PieceReader *reader, VtkSection section, const char *ends, const char *items,
                       size_t count, Lists *lists) {
    return decode(reader, find_array(reader, section, ends, 0), ends, count, &lists->ends) &&
           decode(reader, find_array(reader, section, items, 0), items, highest_of(&lists->ends),
                  &lists->items);
}

typedef struct {
    uint32_t *nodes;
    size_t count, capacity, limit;
} Stream;

static bool stream_add(Stream *stream, size_t value) {
    if (stream->count >= stream->limit || !ARRAY_RESERVE(stream->nodes, stream->capacity, stream->count + 1))
        return false;
    stream->nodes[stream->count++] = (uint32_t)value;
    return true;
}

static bool stream_add_range(Stream *stream, const VtkArray *items, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++)
        if (!stream_add(stream, index_at(items, i))) return false;
    return begin <= end;
}

static size_t start_of(const Lists *lists, size_t index) {
    return index ? index_at(&lists->ends, index - 1) : 0;
}

static bool stream_add_faces(Stream *stream, const Lists *owners, size_t begin, size_t end,
                             const Lists *faces) {
    bool ok = stream_add(stream, end - begin);
    for (size_t i = begin; ok && i < end; i++) {
        size_t face = index_at(&owners->items, i), first = start_of(faces, face),
               last = index_at(&faces->ends, face);
        ok = stream_add(stream, last - first) && stream_add_range(stream, &faces->items, first, last);
    }
    return ok;
}

// Puts each polyhedron's faces in the place of its points. Up to VTK 9.3 a file lists them just so, and since
// then it lists the numbers of faces that are stored once.
static bool spell_polyhedra(const PieceReader *reader, Lists *cells, const VtkArray *types) {
    Lists owners = {0}, faces = {0};
    bool is_numbered = find_array(reader, SECTION_CELLS, "polyhedron_offsets", 0);
    size_t count = types->count;
    bool ok = is_numbered ? read_lists(reader, SECTION_CELLS, "polyhedron_offsets", "polyhedron_to_faces",
                                       count, &owners) &&
                                read_lists(reader, SECTION_CELLS, "face_offsets", "face_connectivity",
                                           highest_of(&owners.items) + 1, &faces)
                          : read_lists(reader, SECTION_CELLS, "faceoffsets", "faces", count, &owners);
    Stream stream = {.limit = cells->items.count + count + 4 * (owners.items.count + faces.items.count)};
    uint32_t *ends = ok ? memory_array(count, sizeof *ends) : NULL;
    if (ok && !ends) ok = error_out_of_memory(reader->error);
    for (size_t i = 0, begin = 0; ends && ok && i < count; i++) {
        size_t end = index_at(&owners.ends, i);
        if (vtk_array_at(types, i) != CELL_POLYHEDRON)
            ok = stream_add_range(&stream, &cells->items, start_of(cells, i), index_at(&cells->ends, i));
        else
            ok = is_numbered ? stream_add_faces(&stream, &owners, begin, end, &faces)
                             : stream_add_range(&stream, &owners.items, begin, end);
        if (!ok) error_set(reader->error, "the faces of cell %zu make no sense", i);
        begin = end > begin ? end : begin;
        ends[i] = (uint32_t)stream.count;
    }
    lists_release(&owners);
    lists_release(&faces);
    lists_release(cells);
    *cells = (Lists){{SCALAR_UINT32, count, (uint8_t *)ends},
                     {SCALAR_UINT32, stream.count, (uint8_t *)stream.nodes}};
    return ok && (stream.nodes || error_set(reader->error, "its polyhedra have no faces"));
}

static bool read_cells(const PieceReader *reader, VtkSection section) {
    static const uint8_t kinds[] = {CELL_EMPTY, CELL_POLY_VERTEX, CELL_POLY_LINE, CELL_POLYGON, CELL_STRIP};
    size_t count = reader->piece->cell_counts[section];
    if (count == 0) return true;
    Lists cells = {0};
    VtkArray types = {0};
    bool ok = read_lists(reader, section, "offsets", "connectivity", count, &cells), has_polyhedra = false;
    if (ok && section == SECTION_CELLS)
        ok = decode(reader, find_array(reader, section, "types", 0), "types", count, &types);
    for (size_t i = 0; ok && i < types.count; i++)
        has_polyhedra |= vtk_array_at(&types, i) == CELL_POLYHEDRON;
    ok = ok && (!has_polyhedra || spell_polyhedra(reader, &cells, &types)) &&
         dataset_add_cells(reader->dataset, &cells.ends, 0, &cells.items, kinds[section - SECTION_CELLS],
                           reader->error) &&
         (section != SECTION_CELLS || dataset_set_types(reader->dataset, &types, reader->error));
    lists_release(&cells);
    free(types.values);
    return ok;
}

static bool read_places(const PieceReader *reader) {
    Dataset *dataset = reader->dataset;
    const double *extent = reader->piece->extent;
    VtkArray array = {0};
    size_t count = reader->piece->point_count;
    if (!isnan(extent[0])) {
        if (!dataset_set_sides(
                dataset,
                (double[]){extent[1] - extent[0] + 1, extent[3] - extent[2] + 1, extent[5] - extent[4] + 1},
                reader->error))
            return false;
        if (reader->document->is_image)
            return dataset_set_lattice(dataset, &reader->document->lattice,
                                       (double[]){extent[0], extent[2], extent[4]}, reader->error);
        count = dataset->cells->point_count;
    }
    if (!find_array(reader, SECTION_COORDINATES, NULL, 0))
        return decode(reader, find_array(reader, SECTION_POINTS, NULL, 0), "points", 3 * count, &array) &&
               dataset_set_points(dataset, &array, reader->error);
    for (int axis = 0; axis < 3; axis++)
        if (!decode(reader, find_array(reader, SECTION_COORDINATES, NULL, axis), "coordinates",
                    dataset->cells->sides[axis], &array) ||
            !dataset_set_axis(dataset, axis, &array, reader->error))
            return false;
    return true;
}

bool vtk_piece_read(const VtkDocument *document, const ListedPiece *piece, Dataset *dataset, Error *error) {
    const double *extent = piece->extent;
    if (isnan(extent[0]) ? piece->point_count == 0
                         : extent[1] < extent[0] || extent[3] < extent[2] || extent[5] < extent[4])
        return true;
    PieceReader reader = {document, piece, dataset, error};
    memcpy(dataset->shown, piece->shown, sizeof dataset->shown);
    bool ok = read_places(&reader);
    for (VtkSection section = SECTION_CELLS; ok && section <= SECTION_STRIPS; section++)
        ok = read_cells(&reader, section);
    for (size_t i = 0; ok && i < piece->array_count; i++) {
        const ListedArray *listed = &document->arrays[piece->first_array + i];
        FieldDomain domain = listed->section == SECTION_POINT_DATA ? FIELD_ON_POINTS : FIELD_ON_CELLS;
        if (listed->section > SECTION_CELL_DATA || listed->type == SCALAR_NONE ||
            !dataset_wants_field(dataset, listed->name, domain, listed->components))
            continue;
        size_t tuples = domain == FIELD_ON_POINTS ? dataset->cells->point_count : dataset->cells->cell_count;
        VtkArray values;
        ok = vtk_document_decode(document, listed, tuples * listed->components, &values, error) &&
             dataset_add_field(dataset, listed->name, domain, listed->components, &values, error);
    }
    return ok && dataset_check(dataset, error);
}
