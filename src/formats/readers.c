// The table of readers, and the choice among them.
#include "formats/reader.h"

#include "base/file.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

// Each is defined in its format's own file.
extern const Reader stl_reader, obj_reader, ply_reader, off_reader;
extern const Reader scene_file_reader;
extern const Reader las_reader, laz_reader, e57_reader, pcd_reader, xyz_reader;
extern const Reader esri_grid_reader, height_png_reader, geotiff_reader, hgt_reader;
extern const Reader step_reader, iges_reader, brep_reader;
extern const Reader vtk_legacy_reader, vtk_xml_reader, series_reader;
extern const Reader gltf_reader, three_mf_reader;
extern const Reader splat_reader, spz_reader, sog_reader;
extern const Reader fbx_reader, collada_reader, three_ds_reader, dxf_reader, ifc_reader, assimp_reader;

// Of two readers that suit a file equally well, the earlier takes it.
static const Reader *const readers[] = {
    &ply_reader,
    &off_reader,
    &stl_reader,
    &obj_reader,
    &series_reader,
    &vtk_legacy_reader,
    &vtk_xml_reader,
    &step_reader,
    &iges_reader,
    &brep_reader,
    &spz_reader,
    &sog_reader,
    &splat_reader,
    &scene_file_reader,
    &las_reader,
    &laz_reader,
    &e57_reader,
    &pcd_reader,
    &esri_grid_reader,
    &height_png_reader,
    &geotiff_reader,
    &hgt_reader,
    &xyz_reader,
    &gltf_reader,
    &three_mf_reader,
    &fbx_reader,
    &collada_reader,
    &three_ds_reader,
    &dxf_reader,
    &ifc_reader,
    &assimp_reader,
    NULL, // the end
};

// Formats that people bring and swoop does not read.
typedef struct {
    const char *name, *extensions;
    const char *signature; // at the start of the file; NULL if only the extension tells
    const char *advice;
} Lacking;

static const char export_mesh[] = "export it as STL, 3MF, OBJ or glTF";
static const Lacking lacking[] = {
    {"USD", "usd usda usdc usdz", "PXR-USDC", export_mesh},
    {"Rhino", "3dm", "3D Geometry File Format", export_mesh},
    {"DWG", "dwg", NULL, export_mesh},
    {"Blender", "blend", "BLENDER", export_mesh},
    {"X3D or VRML", "x3d wrl", "#VRML", export_mesh},
    {"SketchUp", "skp", NULL, export_mesh},
    {"SolidWorks", "sldprt sldasm", NULL, export_mesh},
    {"Fusion", "f3d f3z", NULL, export_mesh},
    {"FreeCAD", "fcstd", NULL, export_mesh},
    {"OpenSCAD", "scad", NULL, export_mesh},
    {"HDF5", "vtkhdf h5 xdmf", "\x89HDF", "save it as .vtu, as with ParaView"},
    {"G-code", "gcode bgcode", NULL, "open the model that it was sliced from"},
    {"gzip", "gz", "\x1f\x8b\x08", "decompress it, as in: zcat FILE | swoop -"},
    {"Git LFS pointer", "", "version https://git-lfs.", "fetch the real file with: git lfs pull"},
};

bool reader_has_extension(const char *path, const char *extensions) {
    const char *extension = path_extension(path);
    size_t length = strlen(extension);
    for (const char *word = extensions; *word;) {
        size_t word_length = strcspn(word, " ");
        if (word_length == length && strncasecmp(word, extension, length) == 0) return true;
        word += word_length + (word[word_length] == ' ');
    }
    return false;
}

static bool starts_with(const InputFile *input, const char *signature) {
    return signature && input->size >= strlen(signature) &&
           memcmp(input->bytes, signature, strlen(signature)) == 0;
}

static const Lacking *lacking_by_content(const InputFile *input) {
    for (size_t i = 0; i < COUNT_OF(lacking); i++)
        if (starts_with(input, lacking[i].signature)) return &lacking[i];
    return NULL;
}

static const Lacking *lacking_by_extension(const char *path) {
    for (size_t i = 0; i < COUNT_OF(lacking); i++)
        if (reader_has_extension(path, lacking[i].extensions)) return &lacking[i];
    return NULL;
}

const Reader *reader_choose(const InputFile *input, Error *error) {
    const Reader *best = NULL;
    int best_score = 0;
    for (const Reader *const *reader = readers; *reader; reader++) {
        int score =
            2 * (int)(*reader)->probe(input) + reader_has_extension(input->path, (*reader)->info.extensions);
        if (score <= best_score) continue;
        best = *reader;
        best_score = score;
    }
    // A reader that is certain overrules the formats that swoop lacks, as SPZ does gzip.
    if (best_score >= 2 * MATCH_CERTAIN) return best;
    const Lacking *known = lacking_by_content(input);
    if (!known) known = lacking_by_extension(input->path);
    if (known) {
        error_set(error, "swoop does not read %s files; %s", known->name, known->advice);
        return NULL;
    }
    if (!best) error_set(error, "not in a format that swoop reads; --list-readers names them");
    return best;
}

bool load_knows_extension(const char *path) {
    for (const Reader *const *reader = readers; *reader; reader++)
        if (reader_has_extension(path, (*reader)->info.extensions)) return true;
    return false;
}

bool load_suits_browsing(const char *path) {
    if (!reader_has_extension(path, "json png")) return load_knows_extension(path);
    File file;
    Error ignored;
    if (!file_open_regular(&file, path, (FileDef){.may_map = true}, &ignored)) return false;
    InputFile input = {.path = path, .bytes = file.bytes, .size = file.size};
    bool suits = file.size > 0 && (scene_file_reader.probe(&input) == MATCH_CERTAIN ||
                                   sog_reader.probe(&input) == MATCH_CERTAIN ||
                                   height_png_reader.probe(&input) == MATCH_CERTAIN);
    file_close(&file);
    return suits;
}

bool load_is_one_model(const char *folder) {
    char path[4096];
    snprintf(path, sizeof path, "%s/meta.json", folder);
    return load_suits_browsing(path);
}

const FormatInfo *load_format(size_t index) {
    return index < COUNT_OF(readers) && readers[index] ? &readers[index]->info : NULL;
}
