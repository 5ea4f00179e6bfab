// A cloud or a grid that the overflow has taken from a file, and what has been built of it.
#pragma once

#include "paging/archive.h"
#include "paging/sketch.h"

#include "base/folder.h"
#include "base/lock.h"
#include "base/stamp.h"
#include "formats/overflow.h"
#include "geometry/pages/page_tree.h"
#include "geometry/pages/point_page.h"
#include <stdatomic.h>

typedef struct Source Source;

struct Paging {
    Paged keeper; // the sources last as long as any mesh that has their trees
    PagingDef def;
    Overflow overflow;
    double start; // by clock_seconds()

    // These are made for the first source.
    Store store;
    Pager *pager;
    Source *sources; // a list

    bool has_met_drape;
    DrapePages drape_pages;
    const struct Drape *drape; // NULL unless it has been built
    Sketch terrain_sketch;
    double next_sketch; // by clock_seconds()
};

// A tree with its packed pages: a run of a cloud's points, or all of a grid.
typedef struct {
    PageTree tree; // its `source` is the block
    Source *source;
    Blob *blobs;
    size_t blob_count;
    atomic_bool is_built; // until then only its builder may look at it

    // Of points.
    PointFormat format;
    Mesh sample;        // a few of them, with the ranges and the bounds of all. Relative to the tree's origin
    uint32_t intensity; // among the sample's fields, from 1; 0 for none
    uint64_t count, withheld;
    char *warning;
} Block;

// What differs between clouds and grids.
typedef struct {
    // Passes all that has been built to or from the index of its archive.
    void (*pack)(Packet *index, Source *source);
    // Reads the file again, and builds it. The pool may be NULL.
    bool (*build)(Source *source, Pool *pool, Progress *progress, Error *error);
    void (*release)(Source *source); // what `own` holds; may be NULL
} SourceKind;

struct Source {
    const SourceKind *kind;
    Paging *paging;
    Source *next;

    // What it takes to read it again, and to know it for the same.
    char *path, *name; // absolute, and as the user gave it
    Stamp stamp;
    size_t number;
    uint64_t count, digest;
    PathList field_names; // ends with NULL
    bool all_fields;
    double latitude;

    Bounds extent; // as the header states it; may be empty
    Vec3 up;
    size_t point_bytes;

    Archive archive;
    Block *blocks;
    _Atomic size_t block_count; // it grows before a new block is built, but `blocks` never moves
    atomic_bool is_built;
    void *own; // its kind's

    // If its archive is lost, the same again, which has the blobs from then on.
    Lock *renewal;
    _Atomic(Source *) successor;
    bool is_rebuilt;
};

// What the `paged` of this load's meshes is the start of.
typedef struct {
    PagedMesh mesh;
    Source *source;
    bool is_complete;
} SourceMesh;

// It belongs to the paging. NULL on failure.
Source *source_create(Paging *paging, const SourceKind *kind, const InputFile *input, Error *error);
void source_destroy(Source *source);

// Frees all that has been built.
void source_forget(Source *source);

// Whether the cache has it, in which case it is now built. `digest` stands in for its own.
bool source_find(Source *source, uint64_t digest);

// Before and after its blocks are built.
bool source_begin(Source *source, size_t most_blocks, Error *error);
void source_commit(Source *source);

// Loads the file again, as far as the source's own stream, and gives that to one of these.
typedef struct {
    bool (*cloud)(void *context, CloudStream *stream, Error *error);
    bool (*grid)(void *context, const GridStream *stream, Error *error);
    void *context;
} Visitor;
bool source_visit(const Source *source, Visitor visitor, Pool *pool, Error *error);

// As archive_get(), but what is lost is built again. NULL on failure.
const uint8_t *block_get(const Block *block, size_t blob, uint8_t **copy, Progress *progress, Error *error);

// Gives the tree, whose nodes and shape are set, what the pager needs.
bool block_finish_tree(Block *block, Error *error);

// With one reference, and room for that many trees. NULL when out of memory.
SourceMesh *source_mesh_create(Source *source, size_t most_trees);

// NULL unless the mesh is one of this load's.
SourceMesh *source_mesh_of(const Paging *paging, const Mesh *mesh);
