// Bilinear filtering in the layer's ordinary operations, for instruction sets with nothing better.
#pragma once

// Each lane blends the texels at upper[lane] and lower[lane] and the ones after them, 8 bits a channel.
// `across` and `down` go from 0 to 127, in 128ths of the way.
INLINE Ints texels_filter(const uint32_t *texels, const int32_t *upper, const int32_t *lower, Ints across,
                          Ints down) {
    Words corners[4];
    for (int corner = 0; corner < 4; corner++) {
        int32_t lanes[LANES];
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] = (int32_t)texels[(corner < 2 ? upper : lower)[lane] + corner % 2];
        corners[corner] = (Words)ints_from_lanes(lanes);
    }
    Words blended = {0};
    for (int shift = 0; shift < 32; shift += 8) {
        Ints channel[4];
        for (int corner = 0; corner < 4; corner++) channel[corner] = (Ints)(corners[corner] >> shift & 255);
        Ints top = channel[0] * 128 + (channel[1] - channel[0]) * across;
        Ints bottom = channel[2] * 128 + (channel[3] - channel[2]) * across;
        blended |= (Words)((top + (((bottom - top) * down + 64) >> 7) + 64) >> 7) << shift;
    }
    return (Ints)blended;
}
