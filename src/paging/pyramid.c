#include "paging/pyramid.h"
#include "paging/likeness.h"

#include "base/memory.h"
#include "geometry/pages/height_page.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BAND_CELLS = 1 << 21, PATCHES_PER_TASK = 32 };

// The latest rows of one level, in a ring.
typedef struct {
    float *samples;
    size_t width, height, capacity;
    size_t row_count, patch_rows; // so far
} Level;

typedef struct {
    Source *source;
    Pyramid *pyramid;
    Level levels[PYRAMID_MAX_LEVELS];
    uint32_t level; // whose patches are being made
} Build;

void pyramid_count_levels(Pyramid *pyramid) {
    size_t count = 0;
    for (pyramid->level_count = 0; count != 1; pyramid->level_count++) {
        uint32_t level = pyramid->level_count;
        count = level_pages(pyramid->field.width, level) * level_pages(pyramid->field.height, level);
        pyramid->level_starts[level + 1] = pyramid->level_starts[level] + count;
    }
}

static float *row_of(const Level *level, size_t row) {
    return level->samples + row % level->capacity * level->width;
}

static void cut_patch(const Level *level, PatchPlace place, HeightPatch *patch) {
    // These are one more than the level's column and row of the patch's first sample.
    size_t left = (size_t)place.column * PAGE_CELLS, top = (size_t)place.row * PAGE_CELLS;
    size_t first = left == 0,
           end = level->width + 1 - left < PAGE_SAMPLES ? level->width + 1 - left : PAGE_SAMPLES;
    for (size_t y = 0; y < PAGE_SAMPLES; y++) {
        bool has_row = top + y > 0 && top + y <= level->height;
        for (size_t x = 0; (!has_row || end - first < PAGE_SAMPLES) && x < PAGE_SAMPLES; x++)
            patch->samples[y][x] = NAN;
        if (has_row)
            memcpy(patch->samples[y] + first, row_of(level, top + y - 1) + left + first - 1,
                   (end - first) * sizeof(float));
    }
}

static size_t tasks_across(const Build *build) {
    return (level_pages(build->pyramid->field.width, build->level) - 1) / PATCHES_PER_TASK + 1;
}

static bool make_patches(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Build *build = context;
    const Level *level = &build->levels[build->level];
    PatchPlace place = {build->level, (uint32_t)(index % tasks_across(build) * PATCHES_PER_TASK),
                        (uint32_t)(level->patch_rows + index / tasks_across(build))};
    size_t left = level_pages(build->pyramid->field.width, place.level) - place.column,
           count = left < PATCHES_PER_TASK ? left : PATCHES_PER_TASK;
    size_t first = pyramid_index(build->pyramid, place), size = 0;
    Blob *blobs = build->source->blocks->blobs + first;
    uint8_t *bytes = memory_array(count, PACKED_PATCH_BYTES);
    if (!bytes) return error_out_of_memory(error);
    for (size_t i = 0; i < count; i++, place.column++) {
        HeightPatch patch;
        cut_patch(level, place, &patch);
        PatchFigures *figures = &build->pyramid->figures[first + i];
        *figures = height_patch_measure(&patch);
        if (figures->triangle_count > 0) blobs[i].size = (uint32_t)height_patch_pack(&patch, bytes + size);
        size += blobs[i].size;
    }
    return archive_put(&build->source->archive, bytes, blobs, count, error);
}

static void thin_rows(const Level *from, Level *to) {
    for (; to->row_count < to->height && level_to_grid(to->row_count, 1, from->height) < from->row_count;
         to->row_count++) {
        const float *fine = row_of(from, level_to_grid(to->row_count, 1, from->height));
        float *coarse = row_of(to, to->row_count);
        for (size_t x = 0; x + 1 < to->width; x++) coarse[x] = fine[2 * x];
        coarse[to->width - 1] = fine[from->width - 1];
    }
}

// Makes the patches for which the latest rows were the last that were missing.
static bool use_rows(Build *build, Pool *pool, const Progress *progress, Error *error) {
    for (build->level = 0; build->level < build->pyramid->level_count; build->level++) {
        Level *level = &build->levels[build->level];
        if (build->level > 0) thin_rows(level - 1, level);
        size_t ready = level->row_count == level->height
                           ? level_pages(build->pyramid->field.height, build->level)
                       : level->row_count < 2 ? 0
                                              : (level->row_count - 2) / PAGE_CELLS;
        if (!pool_try(pool, (ready - level->patch_rows) * tasks_across(build), make_patches, build, progress,
                      error))
            return false;
        level->patch_rows = ready;
    }
    return true;
}

static void keep_rims(HeightField *field, const Level *level, size_t first_row) {
    for (size_t y = first_row; y < level->row_count; y++) {
        const float *row = row_of(level, y);
        field->rims[SIDE_LEFT][y] = row[0];
        field->rims[SIDE_RIGHT][y] = row[field->width - 1];
        if (y == 0 || y == field->height - 1)
            memcpy(field->rims[y == 0 ? SIDE_TOP : SIDE_BOTTOM], row, field->width * sizeof *row);
    }
}

// A ring holds a whole number of bands, so that each is read in one piece.
static bool allocate(Build *build, size_t band) {
    Pyramid *pyramid = build->pyramid;
    HeightField *field = &pyramid->field;
    Block *block = build->source->blocks;
    *block = (Block){.source = build->source, .blob_count = pyramid->level_starts[pyramid->level_count]};
    build->source->block_count = 1;
    block->blobs = memory_zeroed(block->blob_count, sizeof *block->blobs);
    pyramid->figures = memory_array(block->blob_count, sizeof *pyramid->figures);
    bool ok = block->blobs && pyramid->figures;
    for (GridSide side = 0; side < SIDE_COUNT; side++) {
        field->rims[side] = memory_array(height_field_side_length(field, side), sizeof(float));
        ok &= field->rims[side] != NULL;
    }
    for (uint32_t i = 0; i < pyramid->level_count; i++) {
        Level *level = &build->levels[i];
        *level = (Level){.width = level_samples(field->width, i), .height = level_samples(field->height, i)};
        level->capacity = i == 0 ? (PAGE_SAMPLES / band + 2) * band : PAGE_SAMPLES + (band >> i) + 2;
        if (level->capacity > level->height) level->capacity = level->height;
        level->samples = memory_array(level->capacity, level->width * sizeof(float));
        ok &= level->samples != NULL;
    }
    return ok;
}

bool pyramid_build(Source *source, const GridStream *stream, Pool *pool, const Progress *progress,
                   Error *error) {
    Build build = {.source = source, .pyramid = memory_zeroed(1, sizeof(Pyramid))};
    source->own = build.pyramid;
    if (!build.pyramid) return error_out_of_memory(error);
    build.pyramid->field = (HeightField){.width = stream->width, .height = stream->height, .scale = 1};
    pyramid_count_levels(build.pyramid);
    size_t band = (BAND_CELLS / stream->width / stream->band_rows + 1) * stream->band_rows;
    bool ok = source_begin(source, 1, error) && (allocate(&build, band) || error_out_of_memory(error));
    bool needs_sketch = ok && !source->is_rebuilt && !likeness_add_overview(source->paging, stream);
    for (Level *grid = build.levels; ok && grid->row_count < grid->height;) {
        size_t first = grid->row_count, count = grid->height - first < band ? grid->height - first : band;
        grid->row_count += count;
        ok = stream->read(stream->context, first, count, row_of(grid, first), error) &&
             use_rows(&build, pool, progress, error);
        if (ok) keep_rims(&build.pyramid->field, grid, first);
        if (ok && needs_sketch) likeness_add_rows(source->paging, stream, first, count, row_of(grid, first));
    }
    for (uint32_t i = 0; i < build.pyramid->level_count; i++) free(build.levels[i].samples);
    if (ok) source_commit(source);
    return ok;
}

void pyramid_pack(Packet *index, Source *source) {
    if (index->is_reading) {
        source->own = memory_zeroed(1, sizeof(Pyramid));
        source->blocks = memory_zeroed(1, sizeof *source->blocks);
        if (!packet_require(index, source->own && source->blocks) || !source->own || !source->blocks) return;
        source->block_count = 1;
    }
    Pyramid *pyramid = source->own;
    HeightField *field = &pyramid->field;
    Block *block = source->blocks;
    PACKET_VALUE(index, field->width);
    PACKET_VALUE(index, field->height);
    if (!packet_require(index, field->width > 1 && field->height > 1 &&
                                   field->width * field->height == source->count))
        return;
    pyramid_count_levels(pyramid);
    field->scale = 1;
    block->source = source;
    block->blob_count = pyramid->level_starts[pyramid->level_count];
    for (GridSide side = 0; side < SIDE_COUNT; side++)
        PACKET_ARRAY(index, field->rims[side], height_field_side_length(field, side));
    PACKET_ARRAY(index, pyramid->figures, block->blob_count);
    packet_blobs(index, &block->blobs, block->blob_count);
}

void pyramid_release(Source *source) {
    Pyramid *pyramid = source->own;
    for (GridSide side = 0; side < SIDE_COUNT; side++) {
        free(pyramid->field.rims[side]);
        free(pyramid->field.seams[side]);
    }
    free(pyramid->figures);
    free(pyramid->nodes);
}
