#include "render/tile/tile.h"

void tile_init(Tile *tile) {
    tile->is_clear = false;
    tile->slots[0] = (Slot){0};
    tile->lookahead = (Lookahead){0};
}

void tile_place(Tile *tile, const Frame *frame, int column, int row) {
    tile->frame = frame;
    tile->column = column;
    tile->row = row;
    tile->left = column * TILE_WIDTH;
    tile->top = row * TILE_HEIGHT;
    tile->width = int_min(TILE_WIDTH, frame->view.width - tile->left);
    tile->height = int_min(TILE_HEIGHT, frame->view.height - tile->top);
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

void tile_aim(Tile *tile, float sample_x, float sample_y) {
    const View *view = &tile->frame->view;
    tile->sample_x = sample_x;
    tile->sample_y = sample_y;
    tile->lens = (Lens){.scale = (float)view->scale,
                        .centre_x = (float)(view->width / 2.0 - tile->left - 0.5 - sample_x),
                        .centre_y = (float)(view->height / 2.0 - tile->top - 0.5 - sample_y),
                        .near = (float)view->near,
                        .far = (float)view->far,
                        .orthographic = view->projection == PROJECTION_ORTHOGRAPHIC};
    if (view->projection == PROJECTION_ANGULAR)
        aim_angular_rays(tile);
    else
        aim_flat_rays(tile);
}

void tile_compact_slots(Tile *tile) {
    uint16_t renumbered[TILE_SLOTS] = {0};
    for (int place = 0; place < TILE_PIXELS; place++) renumbered[tile->ids[place] >> ID_SLOT_SHIFT] = 1;
    renumbered[0] = 0;
    int count = 1;
    for (int slot = 1; slot < tile->slot_count; slot++) {
        if (!renumbered[slot]) continue;
        tile->slots[count] = tile->slots[slot];
        renumbered[slot] = (uint16_t)count++;
    }
    tile->slot_count = count;
    for (int place = 0; place < TILE_PIXELS; place++) {
        int32_t id = tile->ids[place];
        tile->ids[place] = renumbered[id >> ID_SLOT_SHIFT] << ID_SLOT_SHIFT | (id & 255);
    }
}
