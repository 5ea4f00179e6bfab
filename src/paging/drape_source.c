#include "paging/drape_source.h"

#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/packet.h"
#include "base/pool.h"
#include "base/progress.h"
#include "base/scalar.h"
#include "formats/load.h"
#include "formats/overflow.h"
#include "formats/reader.h"
#include "geometry/pages/bit_packing.h"
#include "geometry/pages/drape.h"
#include "geometry/pages/page.h"
#include "geometry/pages/page_tree.h"
#include "images/decode.h"
#include "paging/archive.h"
#include "paging/paging.h"
#include "paging/store.h"
#include "scene/colour.h"
#include "scene/texture.h"
#include "scene/texture_fill.h"

#include <string.h>

// A row of tiles of every level is in memory at once: 2 KiB for each pixel of the width.
enum { MOST_SIDE = 1 << 17 };

// A source's `own`. Its one block has a blob for each tile: three bytes a texel if it is opaque, or else
// four.
typedef struct {
    Drape drape;
    bool is_partial;
} Tiles;

typedef struct {
    Source *source;
    Drape *drape;
    const File *file;
    Progress *progress;
    Pixel *bands[DRAPE_MAX_LEVELS]; // the rows of each level's latest tiles
    size_t row_counts[DRAPE_MAX_LEVELS];
} Build;

static bool note_size(void *context, size_t width, size_t height, Error *error) {
    *(DrapePages *)context = (DrapePages){.width = width, .height = height};
    return error_set(error, "that is all");
}

bool drape_is_large(const LoadDef *def, size_t most_pixels, DrapePages *pages) {
    File file;
    Error ignored;
    DrapePages found = {0};
    if (!file_open_regular(&file, def->drape_path, load_mapped_def(def), &ignored)) return false;
    image_stream(&(EncodedImage){file.bytes, file.size, def->drape_path, NULL},
                 &(RowSink){note_size, NULL, &found}, &(bool){false}, &ignored);
    file_close(&file);
    if (found.width > TEXTURE_MAX_SIDE || found.height > TEXTURE_MAX_SIDE ||
        found.width * found.height > most_pixels)
        *pages = found;
    return pages->width > 0;
}

static Pixel *row_at(const Build *build, uint32_t level, size_t row) {
    return build->bands[level] + row % DRAPE_TILE * drape_texels(build->drape->width, level);
}

static bool put_tile(const Build *build, DrapeWindow tile, Error *error) {
    const Drape *drape = build->drape;
    size_t width = drape_span(drape->width, tile.level, tile.column, 1),
           height = drape_span(drape->height, tile.level, tile.row, 1);
    size_t left = (size_t)tile.column * DRAPE_TILE;
    Pixel common = ~0U;
    for (size_t y = 0; y < height; y++)
        for (const Pixel *texel = row_at(build, tile.level, y) + left, *end = texel + width; texel < end;
             texel++)
            common &= *texel;
    size_t each = common >> 24 == 255 ? 3 : 4;
    uint8_t *bytes = malloc(width * height * each + PACKING_SLACK), *to = bytes;
    if (!bytes) return error_out_of_memory(error);
    for (size_t y = 0; y < height; y++)
        for (const Pixel *texel = row_at(build, tile.level, y) + left, *end = texel + width; texel < end;
             texel++, to += each)
            memcpy(to, texel, sizeof *texel);
    Blob *blob = &build->source->blocks->blobs[drape_window_name(drape, tile).node];
    blob->size = (uint32_t)(to - bytes);
    return archive_put(&build->source->archive, bytes, blob, 1, error);
}

// The level's next row has been filled.
static bool finish_row(Build *build, uint32_t level, Error *error) {
    const Drape *drape = build->drape;
    size_t row = build->row_counts[level]++, width = drape_texels(drape->width, level);
    bool is_last = row + 1 == drape_texels(drape->height, level);
    for (uint32_t column = 0;
         (is_last || (row + 1) % DRAPE_TILE == 0) && column < drape_tiles(drape->width, level); column++)
        if (!put_tile(build, (DrapeWindow){level, column, (uint32_t)(row / DRAPE_TILE)}, error)) return false;
    if (level + 1 == drape->level_count || (row % 2 == 0 && !is_last)) return true;
    const Pixel *upper = row_at(build, level, row - row % 2), *lower = row_at(build, level, row);
    Pixel *coarse = row_at(build, level + 1, row / 2);
    for (size_t x = 0; x < width / 2; x++)
        coarse[x] = texels_average(upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]);
    if (width % 2)
        coarse[width / 2] =
            texels_average(upper[width - 1], upper[width - 1], lower[width - 1], lower[width - 1]);
    return finish_row(build, level + 1, error);
}

static bool take_row(void *context, const Pixel *row, Error *error) {
    Build *build = context;
    if (!progress_advance(build->progress, 1)) return error_set(error, "cancelled");
    if (build->file->mapping && build->row_counts[0] % DRAPE_TILE == 0)
        file_evict(build->file->bytes, build->file->size);
    memcpy(row_at(build, 0, build->row_counts[0]), row, build->drape->width * sizeof *row);
    return finish_row(build, 0, error);
}

static bool begin(void *context, size_t width, size_t height, Error *error) {
    Build *build = context;
    Source *source = build->source;
    if (width > MOST_SIDE || height > MOST_SIDE)
        return error_set(error, "more than %d pixels a side: %zu x %zu", MOST_SIDE, width, height);
    *build->drape = (Drape){.width = width, .height = height};
    drape_count_levels(build->drape);
    if (!source_begin(source, 1, error)) return false;
    Block *block = source->blocks;
    *block = (Block){.source = source, .blob_count = build->drape->level_starts[build->drape->level_count]};
    source->block_count = 1;
    block->blobs = memory_zeroed(block->blob_count, sizeof *block->blobs);
    for (uint32_t level = 0; level < build->drape->level_count; level++) {
        build->bands[level] = memory_array(drape_texels(width, level) * DRAPE_TILE, sizeof(Pixel));
        if (!build->bands[level]) return error_out_of_memory(error);
    }
    if (!source->is_rebuilt)
        progress_begin(build->progress, "reading the drape", height);
    else
        build->progress = NULL;
    return block->blobs || error_out_of_memory(error);
}

static bool build_tiles(Source *source, Pool *pool, Progress *progress, Error *error) {
    (void)pool;
    Tiles *tiles = source->own = memory_zeroed(1, sizeof *tiles);
    File file;
    if (!tiles) return error_out_of_memory(error);
    if (!file_open_regular(&file, source->path, (FileDef){.may_map = true}, error)) return false;
    Build build = {.source = source, .drape = &tiles->drape, .file = &file, .progress = progress};
    bool ok = image_stream(&(EncodedImage){file.bytes, file.size, source->path, progress},
                           &(RowSink){begin, take_row, &build}, &tiles->is_partial, error) &&
              file_check_unchanged(&file, error);
    file_close(&file);
    for (int level = 0; level < DRAPE_MAX_LEVELS; level++) free(build.bands[level]);
    if (ok) source_commit(source);
    return ok;
}

static void pack(Packet *index, Source *source) {
    if (index->is_reading) {
        source->own = memory_zeroed(1, sizeof(Tiles));
        source->blocks = memory_zeroed(1, sizeof *source->blocks);
        if (!packet_require(index, source->own && source->blocks) || !source->own) return;
        source->block_count = 1;
    }
    Tiles *tiles = source->own;
    Drape *drape = &tiles->drape;
    PACKET_VALUE(index, drape->width);
    PACKET_VALUE(index, drape->height);
    PACKET_VALUE(index, tiles->is_partial);
    if (!packet_require(index, drape->width <= MOST_SIDE && drape->height <= MOST_SIDE &&
                                   drape->width * drape->height == source->count))
        return;
    drape_count_levels(drape);
    source->blocks->source = source;
    source->blocks->blob_count = drape->level_starts[drape->level_count];
    packet_blobs(index, &source->blocks->blobs, source->blocks->blob_count);
}

static const SourceKind drape_kind = {pack, build_tiles, NULL};

// To (left, top) of the texture.
static bool read_tile(const Block *block, DrapeWindow tile, const Texture *texture, int left, int top,
                      Progress *progress, Error *error) {
    const Drape *drape = &((const Tiles *)block->source->own)->drape;
    size_t width = drape_span(drape->width, tile.level, tile.column, 1),
           height = drape_span(drape->height, tile.level, tile.row, 1);
    size_t blob = drape_window_name(drape, tile).node, each = block->blobs[blob].size / (width * height);
    uint8_t *copy = NULL;
    const uint8_t *bytes = block_get(block, blob, &copy, progress, error), *from = bytes;
    for (size_t y = 0; bytes && y < height; y++)
        for (Pixel *texel = texture_row(texture, top + (int)y) + left, *end = texel + width; texel < end;
             texel++, from += each)
            *texel = SCALAR_AT(Pixel, from) | (each == 3 ? 0xff000000U : 0);
    free(copy);
    return bytes;
}

static bool read_window(const Block *block, DrapeWindow window, Texture *texture, Progress *progress,
                        Error *error) {
    const Drape *drape = &((const Tiles *)block->source->own)->drape;
    bool ok = texture_allocate(texture, (int64_t)drape_span(drape->width, window.level, window.column, 2),
                               (int64_t)drape_span(drape->height, window.level, window.row, 2), error);
    for (int top = 0; ok && top < texture->height; top += DRAPE_TILE)
        for (int left = 0; ok && left < texture->width; left += DRAPE_TILE)
            ok = read_tile(block,
                           (DrapeWindow){window.level, window.column + (left > 0), window.row + (top > 0)},
                           texture, left, top, progress, error);
    texture->wrap_u = texture->wrap_v = WRAP_CLAMP;
    if (ok)
        texture_finish(texture);
    else
        texture_release(texture);
    return ok;
}

static Page *load_page(const PageTree *tree, uint32_t node, Progress *progress, Error *error) {
    const Drape *drape = (const Drape *)tree;
    uint32_t level = 0;
    while (node >= drape->level_starts[level + 1]) level++;
    size_t index = node - drape->level_starts[level], across = drape_tiles(drape->width, level);
    Page *page = page_create(1);
    bool ok = page ? read_window(tree->source,
                                 (DrapeWindow){level, (uint32_t)(index % across), (uint32_t)(index / across)},
                                 &page->texture, progress, error)
                   : error_out_of_memory(error);
    if (ok)
        page->bytes += (size_t)page->texture.width * (size_t)page->texture.height * sizeof(Pixel) * 4 / 3;
    else
        page_destroy(page);
    return ok ? page : NULL;
}

void drape_source_take(Paging *paging, const LoadDef *def) {
    DrapePages *pages = &paging->drape_pages;
    Error error;
    Source *source =
        source_create(paging, &drape_kind, &(InputFile){.path = def->drape_path, .def = def}, &error);
    if (source) {
        source->count = pages->width * pages->height;
        source->point_bytes = sizeof(Pixel);
        source->digest = DRAPE_TILE; // which tells it from a grid in the same file
    }
    bool ok =
        source && (source_find(source, source->digest) || build_tiles(source, NULL, def->progress, &error));
    if (ok) {
        Tiles *tiles = source->own;
        Block *block = source->blocks;
        block->tree = (PageTree){.node_count = block->blob_count, .load = load_page};
        ok = block_finish_tree(block, &error) &&
             read_window(block, (DrapeWindow){tiles->drape.level_count - 1, 0, 0}, &pages->overview,
                         def->progress, &error);
        tiles->drape.tree = block->tree;
        if (ok) paging->drape = &tiles->drape;
        if (tiles->is_partial) error_set(&pages->trouble, "cut short or damaged, so part of it is wrong");
    }
    if (!ok) pages->trouble = error;
}
