// The levels of a grid as packed patches, made in one pass over its rows. See height_page.h.
#pragma once

#include "paging/source.h"

#include "formats/overflow.h"
#include "geometry/pages/height_page.h"

enum { PYRAMID_MAX_LEVELS = 32 };

// A source's `own`. Its one block has a blob for each patch: level after level, and row after row.
typedef struct {
    HeightField field;
    uint32_t level_count;
    size_t level_starts[PYRAMID_MAX_LEVELS + 1];
    PatchFigures *figures;     // for each patch
    struct TerrainNode *nodes; // for each node of its tree
} Pyramid;

// From the field's size.
void pyramid_count_levels(Pyramid *pyramid);

static inline size_t pyramid_index(const Pyramid *pyramid, PatchPlace place) {
    return pyramid->level_starts[place.level] + place.row * level_pages(pyramid->field.width, place.level) +
           place.column;
}

// Gives the source its pyramid and its block, and commits it.
bool pyramid_build(Source *source, const GridStream *stream, Pool *pool, const Progress *progress,
                   Error *error);

void pyramid_pack(Packet *index, Source *source);
void pyramid_release(Source *source);
