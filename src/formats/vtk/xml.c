// VTK's XML formats: a mesh or a grid, the pieces of one in other files, or a collection of files.
#include "formats/vtk/document.h"

#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"
#include "formats/common/reference.h"
#include "formats/reader.h"
#include "formats/vtk/dataset.h"
#include "scene/cells.h"
#include "scene/scene.h"

#include <string.h>

typedef struct {
    const InputFile *input;
    Scene *scene;
    Dataset *pieces;
    size_t count, capacity;
} Pieces;

static Match probe(const InputFile *input) {
    return memmem(input->bytes, input->size < 1024 ? input->size : 1024, "<VTKFile", strlen("<VTKFile"))
               ? MATCH_CERTAIN
               : MATCH_NO;
}

static bool add_pieces(Pieces *all, const VtkDocument *document, Error *error) {
    for (size_t i = 0; i < document->piece_count; i++) {
        if (!ARRAY_RESERVE(all->pieces, all->capacity, all->count + 1)) return error_out_of_memory(error);
        Dataset *piece = &all->pieces[all->count++];
        if (!dataset_begin(piece, document->input, all->scene, error)) return false;
        if (all->count > 1) {
            piece->has_origin = piece[-1].has_origin || piece[-1].cells->point_count > 0;
            piece->origin = piece[-1].origin;
        }
        bool ok = vtk_piece_read(document, &document->pieces[i], piece, error);
        piece->input = all->input;
        if (!ok) return false;
    }
    return true;
}

static bool add_source(Pieces *all, const char *path, Error *error) {
    File file;
    if (!reference_map(all->input, path, &file, error)) return false;
    InputFile input = {
        .path = path, .bytes = file.bytes, .size = file.size, .def = all->input->def, .mapped = file.mapping};
    VtkDocument document;
    bool ok = vtk_document_read(&document, &input, error) && add_pieces(all, &document, error) &&
              file_check_unchanged(&file, error);
    vtk_document_release(&document);
    file_close(&file);
    return ok || error_prefix(error, "%s", path);
}

static bool read_pieces(const VtkDocument *document, Scene *scene, Error *error) {
    Pieces all = {.input = document->input, .scene = scene};
    bool ok = add_pieces(&all, document, error);
    for (size_t i = 0; ok && i < document->file_count; i++)
        ok = add_source(&all, document->files[i].path, error);
    ok = ok && (all.count == 0 || datasets_join(all.pieces, all.count, error));
    for (size_t i = 1; i < all.count; i++) cell_mesh_release(all.pieces[i].cells);
    ok = ok && (all.count == 0 || dataset_show(all.pieces, error));
    if (all.count > 0) cell_mesh_release(all.pieces->cells);
    free(all.pieces);
    return ok;
}

static bool read_xml(const InputFile *input, Scene *scene, Error *error) {
    VtkDocument document;
    bool ok = vtk_document_read(&document, input, error);
    bool is_collection = strncmp(document.type, "vtk", 3) == 0 || strcmp(document.type, "Collection") == 0;
    if (ok && strstr(document.type, "HyperTree"))
        ok = error_set(error, "swoop does not read hyper tree grids");
    ok = ok && (is_collection ? vtk_collection_read(input, document.files, document.file_count, scene, error)
                              : read_pieces(&document, scene, error));
    vtk_document_release(&document);
    return ok;
}

const Reader vtk_xml_reader = {{"vtk-xml", "VTK's XML formats, and ParaView's collections",
                                "vtu vtp vts vtr vti pvtu pvtp pvts pvtr pvti vtm vtmb vtpd vtpc pvd", ""},
                               probe,
                               read_xml,
                               NULL};
