#include "render/tile/tile.h"
#include "render/tile/loans.h"

void tile_init(Tile *tile) {
    tile->is_clear = tile->stamps.is_ready = false;
    tile->slots[0] = (Slot){0};
    tile->lookahead = (Lookahead){0};
    tile->loans = (Loans){0};
}

void tile_place(Tile *tile, const Frame *frame, int column, int row) {
    loans_return(tile);
    tile->frame = frame;
    tile->column = column;
    tile->row = row;
    tile->left = column * TILE_WIDTH;
    tile->top = row * TILE_HEIGHT;
    tile->width = int_min(TILE_WIDTH, frame->view.width - tile->left);
    tile->height = int_min(TILE_HEIGHT, frame->view.height - tile->top);
    for (int i = 0; i < VERDICT_CACHE_SIZE; i++) tile->verdicts[i].first.cluster = NULL;
    assert(tile->width > 0 && tile->height > 0);
}

static void aim_angular_rays(Tile *tile) {
    const Lens *lens = &tile->lens;
    float across[TILE_WIDTH], ahead[TILE_WIDTH];
    for (int x = 0; x < TILE_WIDTH; x++) {
        double azimuth = (x - (double)lens->centre_x) / lens->scale;
        across[x] = (float)sin(azimuth);
        ahead[x] = (float)cos(azimuth);
    }
    for (int y = 0; y < TILE_HEIGHT; y++) {
        double depression = (y - (double)lens->centre_y) / lens->scale;
        float down = (float)sin(depression), level = (float)cos(depression);
        for (int x = 0; x < TILE_WIDTH; x++) {
            int place = TILE_PLACE(x, y);
            tile->rays.angular[0][place] = level * across[x];
            tile->rays.angular[1][place] = down;
            tile->rays.angular[2][place] = level * ahead[x];
        }
    }
}

static void aim_flat_rays(Tile *tile) {
    const Lens lens = tile->lens;
    float pixel_size = 1 / lens.scale;
    for (int i = 0; i < TILE_WIDTH * BLOCK_SIDE; i++)
        tile->rays.columns[i] = ((float)TILE_PLACE_X(i) - lens.centre_x) * pixel_size;
    for (int i = 0; i < TILE_HEIGHT * BLOCK_SIDE; i++)
        tile->rays.rows[i] = ((float)(i >> 2) - lens.centre_y) * pixel_size;
}

void tile_aim(Tile *tile, int sample, int plane_count) {
    assert(plane_count == 1 || (plane_count == SAMPLE_COUNT && sample == 0));
    const View *view = &tile->frame->view;
    tile->plane_count = plane_count;
    tile->sample = sample;
    tile->sample_x = (float)sample_offsets[0][sample] / SUBPIXELS;
    tile->sample_y = (float)sample_offsets[1][sample] / SUBPIXELS;
    tile->lens = (Lens){.scale = (float)view->scale,
                        .centre_x = (float)(view->centre[0] - tile->left - 0.5 - tile->sample_x),
                        .centre_y = (float)(view->centre[1] - tile->top - 0.5 - tile->sample_y),
                        .near = (float)view->near,
                        .orthographic = view->projection == PROJECTION_ORTHOGRAPHIC};
    if (view->projection == PROJECTION_ANGULAR)
        aim_angular_rays(tile);
    else
        aim_flat_rays(tile);
}

void tile_compact_slots(Tile *tile) {
    Slot *slots = tile->slots;
    for (int slot = 0; slot < tile->slot_count; slot++) slots[slot].renumbered = 0;
    for (int place = 0; place < TILE_PIXELS; place++)
        for (int plane = 0; plane < tile_planes_in_use(tile, place); plane++)
            slots[tile->ids[plane * PLANE_STRIDE + place] >> ID_SLOT_SHIFT].renumbered = 1;
    slots[0].renumbered = 0;
    uint32_t count = 1;
    for (int slot = 1; slot < tile->slot_count; slot++) {
        if (!slots[slot].renumbered) continue;
        slots[slot].renumbered = count;
        slots[count].cluster = slots[slot].cluster;
        slots[count++].rank = slots[slot].rank;
    }
    tile->slot_count = (int)count;
    for (int place = 0; place < TILE_PIXELS; place++)
        for (int plane = 0; plane < tile_planes_in_use(tile, place); plane++) {
            int32_t *id = &tile->ids[plane * PLANE_STRIDE + place];
            *id = (int32_t)slots[*id >> ID_SLOT_SHIFT].renumbered << ID_SLOT_SHIFT | (*id & 255);
        }
}
