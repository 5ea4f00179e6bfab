#include "render/span/span.h"

#include "render/raster/lines.h"
#include "render/raster/points.h"
#include "render/walk/walk.h"

typedef struct {
    Tile *tile;
    int y;
} TileRow;

static bool wins_tie(const void *context, int x, const Span *span, const Span *old) {
    const TileRow *row = context;
    return old->id == ID_NOTHING ||
           tie_is_won(row->tile, TILE_PLACE(x, row->y), tile_primitive(row->tile, span->id),
                      tile_primitive(row->tile, old->id), span_nearness(span, x), span_nearness(old, x));
}

void KERNEL(span_insert)(SpanBuffer *spans, uint32_t rank, Span span, float tie_margin, int y, int left,
                         int right) {
    Referee referee = {tie_margin, wins_tie, &(TileRow){spans->tile, y}};
    // The peel depth differs from pixel to pixel, so the span is first cut into the runs that lie beyond it.
    for (int x = left; spans->tile->peel.active && x < right; x++) {
        if (tile_is_beyond_peel(spans->tile, TILE_PLACE(x, y), span_nearness(&span, x), rank)) continue;
        if (left < x) scanline_insert(&spans->scanlines[y], &span, left, x, &referee);
        left = x + 1;
    }
    if (left < right) scanline_insert(&spans->scanlines[y], &span, left, right, &referee);
}

static void insert_lines(SpanBuffer *spans, uint32_t rank, const Cluster *cluster, int32_t first_id) {
    const Tile *tile = spans->tile;
    Segment segments[CLUSTER_MAX_SEGMENTS];
    int count = KERNEL(lines_project)(tile, draw_list_at(tile->frame->draws, rank), cluster, segments);
    for (int i = 0; i < count; i++) {
        LinePixel pixels[SEGMENT_MAX_PIXELS];
        const LinePixel *end = pixels + KERNEL(segment_pixels)(tile, &segments[i], pixels);
        for (const LinePixel *first = pixels, *last = pixels; first < end; first = ++last) {
            // The pixels at the ends take the ends' own depths, which lie off the straight line of the rest.
            while (first > pixels && last + 2 < end && last[1].y == last->y) last++;
            Span span = span_between(first->x, last->x + 1, first->nearness, last->nearness,
                                     first_id | segments[i].index);
            KERNEL(span_insert)
            (spans, rank, span, tie_margin_at_any_slope(&tile->lens, first->nearness), first->y, first->x,
             last->x + 1);
        }
    }
}

static void insert_points(SpanBuffer *spans, uint32_t rank, const Cluster *cluster, int32_t first_id) {
    Tile *tile = spans->tile;
    const Draw *draw = draw_list_at(tile->frame->draws, rank);
    for (int first = 0; first < cluster->vertex_count; first += LANES) {
        Squares squares = squares_project(tile, draw, cluster, first);
        for (uint32_t lanes = mask_bits(squares.seen); lanes; lanes &= lanes - 1) {
            int lane = lowest_bit(lanes), left = ints_lane(&squares.box.left, lane),
                right = ints_lane(&squares.box.right, lane);
            double x = floats_lane(&squares.x, lane), radius = floats_lane(&squares.size, lane) / 2;
            bool is_disc = draw->has_round_points && 2 * radius > WIDEST_SQUARE;
            tile->has_discs |= is_disc;
            Span span = {floats_lane(&squares.nearness, lane), 0, left, first_id | (first + lane)};
            for (int y = ints_lane(&squares.box.top, lane); y < ints_lane(&squares.box.bottom, lane); y++) {
                double down = y - (double)floats_lane(&squares.y, lane),
                       reach = is_disc ? sqrt(radius * radius - down * down) : radius;
                int begin = int_max((int)floor(x - reach) + 1, left),
                    end = int_min((int)ceil(x + reach), right);
                if (begin < end) KERNEL(span_insert)(spans, rank, span, 0, y, begin, end);
            }
        }
    }
}

// A row of pixels, with room for a vector that starts at the last.
typedef struct {
    float nearness[SCANLINE_PIXELS + LANES];
    int32_t ids[SCANLINE_PIXELS + LANES];
} PixelRow;

// Each span may write past its end, since the next writes over that.
static void expand(const Scanline *line, PixelRow *row) {
    for (int x = 0, end; x < SCANLINE_PIXELS; x = end) {
        Span span = line->spans[x];
        for (end = scanline_end(line, x); x < end; x += LANES) {
            Floats along = floats_from_ints(lane_numbers() + (x - span.origin));
            floats_store(row->nearness + x, span.nearness + span.slope * along);
            ints_store(row->ids + x, ints_of(span.id));
        }
    }
}

static void write_row(Tile *tile, int y, const PixelRow *row) {
    for (int x = 0; x < TILE_WIDTH; x += BLOCK_SIDE) {
        memcpy(tile->nearness + TILE_PLACE(x, y), row->nearness + x, BLOCK_SIDE * sizeof(float));
        memcpy(tile->ids + TILE_PLACE(x, y), row->ids + x, BLOCK_SIDE * sizeof(int32_t));
    }
}

static void write_row_within_limits(Tile *tile, int y, const PixelRow *row) {
    for (int x = 0; x < tile->width; x++) {
        int place = TILE_PLACE(x, y);
        if (!(row->nearness[x] > tile->nearness[place])) continue;
        tile->nearness[place] = row->nearness[x];
        tile->ids[place] = row->ids[x];
    }
}

// Moves the visible spans into the tile's pixels.
static void write_spans(SpanBuffer *spans) {
    Tile *tile = spans->tile;
    PixelRow row = {0};
    for (int y = 0; y < tile->height; y++) {
        Scanline *line = &spans->scanlines[y];
        if (line->starts == 1 && line->spans[0].id == ID_NOTHING) continue;
        expand(line, &row);
        if (spans->has_limits)
            write_row_within_limits(tile, y, &row);
        else
            write_row(tile, y, &row);
        scanline_clear(line);
    }
}

static void insert_cluster(Tile *tile, uint32_t rank, const Cluster *cluster, void *context) {
    SpanBuffer *spans = context;
    // Slots can be renumbered only in pixels. Those written early limit the spans still to come.
    if (tile->slot_count == TILE_SLOTS) {
        write_spans(spans);
        spans->has_limits = true;
    }
    int32_t first_id = tile_add_slot(tile, rank, cluster);
    switch (draw_list_at(tile->frame->draws, rank)->drawn_as) {
    case PRIMITIVE_TRIANGLES:
        KERNEL(span_triangles)(spans, rank, cluster, first_id);
        break;
    case PRIMITIVE_LINES:
        insert_lines(spans, rank, cluster, first_id);
        break;
    case PRIMITIVE_POINTS:
        insert_points(spans, rank, cluster, first_id);
        break;
    }
    // So can points, which the next loan will do.
    if (tile->loans.point_bytes > tile->frame->loan_bytes) {
        write_spans(spans);
        spans->has_limits = true;
    }
}

void KERNEL(span_tile)(SpanBuffer *spans, Tile *tile) {
    spans->tile = tile;
    spans->has_limits = !tile->is_clear;
    for (int y = 0; y < tile->height; y++) scanline_clear(&spans->scanlines[y]);
    KERNEL(walk_tile)(tile, tile->frame->engine_passes, insert_cluster, spans);
    write_spans(spans);
}
