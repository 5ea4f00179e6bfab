// Clouds and grids that need not fit in memory. A reader does not read such a one itself. It offers a stream
// to whoever started the load, who may read any part of it, now or by loading the file again.
#pragma once

#include "formats/common/cloud.h"
#include "formats/load.h"
#include "formats/reader.h"
#include "scene/height_field.h"

// Records that can be read by themselves.
typedef struct {
    size_t first, count;
    size_t offset; // in the file, if they are one compressed chunk
} CloudPart;

// A file's own hierarchy. Each point is in one node, and the children add detail to their parent.
typedef struct {
    Bounds box;
    double spacing;
    size_t part; // NO_PART if it has no points of its own
    uint32_t first_child, child_count;
} OctreeNode;

#define NO_PART SIZE_MAX

typedef struct {
    OctreeNode *nodes; // the root first; to free()
    size_t count;
} Octree;

typedef struct {
    const struct InputFile *input;
    size_t number;      // among the clouds of its file, from 1; 0 if that can have only one
    uint64_t count;     // of records
    Bounds extent;      // as the header states it; empty if it does not
    size_t point_bytes; // once it is read, about
    // Of what its points will hold: with the fields that the load asks for, and with all of them.
    uint64_t digests[2];
    double scales[3], shifts[3]; // that make coordinates of the file's integers; a scale of 0 if it has none

    bool has_octree; // or claims to

    // Set by cloud_stream_open().
    const CloudPart *parts;
    size_t part_count;

    const struct BinaryCloud *cloud;
    struct CloudSource *source;
    double brightest;
} CloudStream;

bool cloud_stream_open(CloudStream *stream, Error *error);
// It has no nodes unless the file has an index that fits its points.
Octree cloud_stream_read_octree(const CloudStream *stream);

typedef struct {
    size_t first, count;
} PartRange;

// What the starts of a few parts say about the rest.
typedef struct {
    Vec3 origin;
    Bounds bounds;
    double scatter; // the size of a typical run of records that follow each other
} CloudGlance;

// This first glance also settles the range of the colours, and must come before any reading.
bool cloud_stream_survey(CloudStream *stream, PartRange parts, CloudGlance *glance, Error *error);

// Any number of threads may call these two at once.
bool cloud_stream_glance(const CloudStream *stream, PartRange parts, CloudGlance *glance, Error *error);
// Fills a cloud whose origin is set, and counts what it leaves out. Release its mesh either way.
bool cloud_stream_read(const CloudStream *stream, PartRange parts, Cloud *cloud, size_t *withheld,
                       Error *error);

// A small copy of a whole grid that its file holds. Its samples may be averages, so it serves only as a
// sketch.
typedef struct {
    size_t width, height;
    float *samples; // to free(); NULL if the file has none of at most the size that was asked for
} GridOverview;

typedef GridOverview OverviewReader(void *context, size_t most_cells);

typedef struct {
    const struct InputFile *input;
    size_t width, height;
    uint64_t digest;  // of what decides its samples, besides the file itself
    size_t band_rows; // reading is quickest in multiples of these
    bool (*read)(void *context, size_t first_row, size_t row_count, float *samples, Error *error);
    void *context;
    const Affine *place; // about where a column, a row and a sample will lie; NULL if that is not known yet
    OverviewReader *read_overview; // takes `context`; may be NULL
} GridStream;

// A grid that has been taken.
typedef struct {
    Paged *paged;       // a reference, for its mesh
    HeightField *field; // it has its size and rims. The reader sets the rest, and hands over any seams
    double low, high;   // of the samples
} GridPages;

// A drape that has been taken.
typedef struct {
    size_t width, height;
    Texture overview; // all of it, small; without texels if it could not be read
    Error trouble;    // empty if there was none
} DrapePages;

struct Overflow {
    uint64_t least_count; // of points or cells in a load, from which on they are offered
    size_t file_count;    // in the load. Each is taken to be as large as the one at hand
    // Adds one model to the scene, as cloud_add() does.
    bool (*take_cloud)(void *context, CloudStream *stream, Scene *scene, Error *error);
    bool (*take_grid)(void *context, const GridStream *stream, GridPages *pages, Error *error);
    // NULL if the load's drape is to be one ordinary texture. It gives the same every time.
    const DrapePages *(*take_drape)(void *context, const LoadDef *def);
    void *context;
};
