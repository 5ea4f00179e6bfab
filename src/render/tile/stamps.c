#include "render/tile/stamps.h"

#include "render/tile/tile.h"

#include <stdlib.h>

// In half pixels from the point's middle.
static bool covers_pixel(int width, bool is_round, int x, int y) {
    int across = 2 * x + 1 - width, down = 2 * y + 1 - width;
    if (is_round && width > WIDEST_SQUARE) return across * across + down * down < width * width;
    return abs(across) < width && abs(down) < width;
}

void stamps_init(Stamps *stamps) {
    for (int is_round = 0; is_round < 2; is_round++)
        for (int at = 0; at < WIDEST_STAMP * STAMP_AREA; at++) {
            int left = at % STAMP_SIDE - STAMP_LEAD, top = at % STAMP_AREA / STAMP_SIDE - STAMP_LEAD;
            unsigned bits = 0;
            for (int i = 0; i < BLOCK_PIXELS; i++)
                bits |= (unsigned)covers_pixel(1 + at / STAMP_AREA, is_round, left + i % BLOCK_SIDE,
                                               top + i / BLOCK_SIDE)
                        << i;
            stamps->covers[is_round][at] = (uint16_t)bits;
        }
    stamps->is_ready = true;
}
