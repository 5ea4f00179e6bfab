// Opening a file of any format that swoop reads.
#pragma once

#include "base/file_set.h"
#include "base/folder_index.h"
#include "base/progress.h"
#include "scene/scene.h"

typedef struct Mosaic Mosaic;
typedef struct Overflow Overflow;

// Each once, with commas between them. A list that does not fit is cut short.
typedef struct {
    char text[640];
} NameList;

void name_list_add(NameList *list, const char *name);

// Zero means the default throughout.
typedef struct {
    Pool *pool;
    Progress *progress;
    uint64_t max_bytes; // refuse larger files, those that a model refers to included

    FolderIndex *folders; // to share among loads; by default each has its own
    // If not NULL, this gains every file that the input refers to, even those that swoop has no use for.
    FileSet *referred;
    const Overflow *overflow; // what takes large clouds and grids; NULL to read them into memory
    bool references_only;     // see load_references()

    // Fields take time and memory, so only those are read that are asked for or that colour a model by
    // default.
    bool all_fields;
    const char *const *field_names; // ends with NULL
    NameList *offered_fields;       // if not NULL, this gains the names of all that could be read

    // For terrain.
    double cell_size;       // in the heights' unit; by default the file's own
    double vertical_scale;  // a factor on the heights
    const char *drape_path; // an image to lay over it, north at the top
    // Where files in degrees note the latitude at which they are true to scale, so that they join. It starts
    // as NaN; load_files() provides it.
    double *true_latitude;
    Mosaic *mosaic; // that grids join; the load provides it

    // load_files() shows this each file's scene before merging it, and fails if this does.
    bool (*inspect)(void *context, const char *path, Scene *scene, Error *error);
    void *inspect_context;
    bool inspect_reports; // it passes on each file's warnings
} LoadDef;

bool load_names_field(const LoadDef *def, const char *name);
bool load_wants_field(const LoadDef *def, const char *name);

// Reads `path`, or standard input for "-", into a new scene posed at time 0. The content decides the
// format. On failure returns NULL, with a message that names the file, the place and the cause.
Scene *load_file(const char *path, const LoadDef *def, Error *error);

// The same for bytes in memory. `name` stands for the path: in messages, and to find files referred to.
Scene *load_bytes(const void *bytes, size_t size, const char *name, const LoadDef *def, Error *error);

// Several files in one space.
Scene *load_files(const char *const *paths, size_t count, const LoadDef *def, Error *error);

// Fills def->referred as load_file() would, but reads no more than that takes, and never fails. A pipe is
// left alone.
void load_references(const char *path, const LoadDef *def);

// Whether the name's extension is that of a model.
bool load_knows_extension(const char *path);
// The same for browsing a folder, where most PNG and JSON files are something else: their content must fit
// too.
bool load_suits_browsing(const char *path);
// Whether a folder holds the files of one model, as SOG's does.
bool load_is_one_model(const char *folder);

typedef struct {
    const char *name;        // as --info reports it
    const char *description; // for people
    const char *extensions;  // lower case, without dots, separated by spaces
    const char *mime_types;  // separated by spaces; may be empty
} FormatInfo;

// The formats that can be read, in turn; NULL after the last.
const FormatInfo *load_format(size_t index);
