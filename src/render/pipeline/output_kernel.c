#include "render/pipeline/output.h"

#include "render/tile/pixels.h"

// Rows of 32-bit words in the caller's memory.
typedef struct {
    uint32_t *words;
    size_t pitch;
} Rows;

// From a buffer of the tile, or with a `step` of 0 from one block's worth of the same word.
INLINE void write_rows(const Tile *tile, const uint32_t *blocks, int step, Rows rows) {
    int width = tile->width, height = tile->height, whole = width & -BLOCK_SIDE;
    for (int y = 0; y < height; y++) {
        const uint32_t *from = blocks + TILE_ROW_PLACE(y) * step;
        uint32_t *to = rows.words + (size_t)(tile->top + y) * rows.pitch + tile->left;
        // Streaming pays only for whole cache lines.
        if (width == TILE_WIDTH && (uintptr_t)to % CACHE_LINE == 0) {
            for (int x = 0; x < TILE_WIDTH; x += BLOCK_SIDE)
                stream_four(to + x, from + x * BLOCK_SIDE * step);
            continue;
        }
        for (int x = 0; x < whole; x += BLOCK_SIDE)
            memcpy(to + x, from + x * BLOCK_SIDE * step, BLOCK_SIDE * sizeof *to);
        for (int x = whole; x < width; x++) memcpy(to + x, from + TILE_COLUMN_PLACE(x) * step, sizeof *to);
    }
    stream_finish();
}

static void copy_rows(const Tile *tile, const void *blocks, Rows rows) { write_rows(tile, blocks, 1, rows); }

static void fill_rows(const Tile *tile, const void *word, Rows rows) {
    uint32_t words[BLOCK_SIDE];
    for (int i = 0; i < BLOCK_SIDE; i++) memcpy(&words[i], word, sizeof *words);
    write_rows(tile, words, 0, rows);
}

static void write_depth(Worker *worker, Rows rows) {
    const Tile *tile = &worker->tile;
    const Lens lens = tile->lens;
    float *depths = worker->hits.nearness;
    bool has_hits = tile->frame->needs_hits;
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Floats n = floats_load((has_hits ? depths : tile->nearness) + place);
        Mask is_hit =
            has_hits ? shows_something(n) : ints_less(ints_of(ID_NOTHING), ints_load(tile->ids + place));
        floats_store(depths + place, floats_select(is_hit, lens_depth(&lens, n), floats_of(INFINITY)));
    }
    copy_rows(tile, depths, rows);
}

static void write_parts_and_normals(const Worker *worker) {
    const Tile *tile = &worker->tile;
    const Frame *frame = tile->frame;
    const Picture *picture = &frame->picture;
    const FirstHits *hits = &worker->hits;
    for (int y = 0; y < tile->height; y++)
        for (int x = 0; x < tile->width; x++) {
            int place = TILE_PLACE(x, y);
            size_t at = (size_t)(tile->top + y) * (size_t)picture->width + (size_t)(tile->left + x);
            bool hit = worker->shows_anything && hits->nearness[place] > NEARNESS_NONE;
            if (picture->part_ids)
                picture->part_ids[at] =
                    hit ? draw_list_at(frame->draws, (size_t)hits->ranks[place])->part + 1 : 0;
            if (!picture->normals) continue;
            Vec3 normal = {0, 0, 0};
            if (hit)
                normal = (Vec3){hits->normals[0][place], hits->normals[1][place], hits->normals[2][place]};
            vec3_to_floats(affine_direction(&frame->view.to_scene, normal), picture->normals + 3 * at);
        }
}

void KERNEL(output_tile)(Worker *worker) {
    const Tile *tile = &worker->tile;
    const Picture *picture = &tile->frame->picture;
    Rows pixels = {picture->pixels, picture->pitch ? picture->pitch : (size_t)picture->width};
    Rows depths = {(uint32_t *)picture->depth, (size_t)picture->width};
    if (picture->part_ids || picture->normals) write_parts_and_normals(worker);
    if (worker->shows_anything || tile->frame->has_backdrop)
        copy_rows(tile, worker->shader.colours, pixels);
    else
        fill_rows(tile, &(Pixel){pixel_from_colour(tile->frame->background)}, pixels);
    if (picture->depth && worker->shows_anything)
        write_depth(worker, depths);
    else if (picture->depth)
        fill_rows(tile, &(float){INFINITY}, depths);
}
