// Zwicker, Pfister, van Baar and Gross (2001): near a splat's centre the projection is taken as linear, with
// the Jacobian J. A Gaussian with the covariance L L' then stays a Gaussian, with the covariance (J L) (J
// L)'.
#include "render/simd/vectors.h"
#include "render/splat/splat_kernels.h"

INLINE Ints row_of(const uint32_t *words, int row) { return ints_load(words + row * SPLAT_BLOCK); }

// `bits` wide and signed, from `first` up.
INLINE Floats signed_field(Ints words, int first, int bits) {
    return floats_from_ints((Ints)((Words)words << (32 - first - bits)) >> (32 - bits));
}

// One row of J L, from that of J in the splats' coordinates.
INLINE Vectors through_shape(Vectors j, const Floats shape[6]) {
    return (Vectors){j.x * shape[0] + j.y * shape[1] + j.z * shape[3], j.y * shape[2] + j.z * shape[4],
                     j.z * shape[5]};
}

// The real spherical harmonics of a unit vector, with the signs that trainers use.
INLINE void evaluate_harmonics(Vectors d, int degree, Floats basis[SPLAT_MAX_HARMONICS]) {
    Floats xx = d.x * d.x, yy = d.y * d.y, zz = d.z * d.z, xy = d.x * d.y, ring = xx + yy, cosine = xx - yy;
    basis[1] = -0.48860251F * d.y;
    basis[2] = 0.48860251F * d.z;
    basis[3] = -0.48860251F * d.x;
    if (degree < 2) return;
    basis[4] = 1.09254843F * xy;
    basis[5] = -1.09254843F * d.y * d.z;
    basis[6] = 0.31539157F * (2 * zz - ring);
    basis[7] = -1.09254843F * d.x * d.z;
    basis[8] = 0.54627422F * cosine;
    if (degree < 3) return;
    basis[9] = -0.59004359F * d.y * (3 * xx - yy);
    basis[10] = 2.89061144F * xy * d.z;
    basis[11] = -0.45704580F * d.y * (4 * zz - ring);
    basis[12] = 0.37317633F * d.z * (2 * zz - 3 * ring);
    basis[13] = -0.45704580F * d.x * (4 * zz - ring);
    basis[14] = 1.44530572F * d.z * cosine;
    basis[15] = -0.59004359F * d.x * (xx - 3 * yy);
}

INLINE Ints colour_of_degree(const uint32_t *words, const SplatBlock *block, Vectors sight, int degree) {
    Floats basis[SPLAT_MAX_HARMONICS], sums[3] = {floats_of(0), floats_of(0), floats_of(0)};
    evaluate_harmonics(vectors_normalize(sight), degree, basis);
#pragma GCC unroll 45
    for (int i = 0; i < 3 * degree * (degree + 2); i++)
        sums[i % 3] += basis[1 + i / 3] * signed_field(row_of(words, SPLAT_HARMONICS + i / 4), i % 4 * 8, 8);
    Ints packed = ints_of(0);
    for (int i = 0; i < 3; i++) {
        Floats plain = block->least_colour +
                       block->colour_step * floats_from_ints(row_of(words, SPLAT_COLOUR) >> 10 * i & 1023);
        packed |= ints_round(floats_clamp((plain + block->harmonic_step * sums[i]) * 255.0F, 0, 1023))
                  << 10 * i;
    }
    return packed;
}

INLINE Ints colour_of(const uint32_t *words, const SplatBlock *block, Vectors sight, int degree) {
    if (degree == 3) return colour_of_degree(words, block, sight, 3);
    if (degree == 2) return colour_of_degree(words, block, sight, 2);
    return degree == 1 ? colour_of_degree(words, block, sight, 1) : colour_of_degree(words, block, sight, 0);
}

// In the picture, with the dilation.
typedef struct {
    Floats xx, xy, yy, determinant;
} Covariances;

INLINE Covariances project_shape(const View *view, const SplatPlacement *placement, const uint32_t *words,
                                 Vectors centre, Floats scale) {
    Floats shape[6],
        size = floats_from_bits(row_of(words, SPLAT_SIZE) & -65536) * (scale * (1 / SPLAT_SHAPE_UNIT));
    for (int i = 0; i < 6; i++)
        shape[i] = size * signed_field(row_of(words, SPLAT_SHAPE + i / 2), i % 2 * 16, 16);
    // Far outside the picture the linear guess would smear a splat across it, so the slopes stop at 1.3 times
    // those of its edges.
    float most = view->projection == PROJECTION_ORTHOGRAPHIC ? 0 : (float)(0.65 / view->scale);
    float most_x = most * (float)view->width, most_y = most * (float)view->height;
    Floats per_depth = scale * (float)(1 / view->scale);
    Vectors ahead = vectors_of(placement->draw.to_view[2]);
    Vectors x = through_shape(vectors_add_scaled(vectors_of(placement->draw.to_view[0]), ahead,
                                                 -floats_clamp(centre.x * per_depth, -most_x, most_x)),
                              shape);
    Vectors y = through_shape(vectors_add_scaled(vectors_of(placement->draw.to_view[1]), ahead,
                                                 -floats_clamp(centre.y * per_depth, -most_y, most_y)),
                              shape);
    // By Lagrange's identity, since xx yy - xy xy would cancel for a long thin splat.
    Vectors area = vectors_cross(x, y);
    Floats xx = vectors_dot(x, x) + SPLAT_DILATION, yy = vectors_dot(y, y) + SPLAT_DILATION;
    return (Covariances){xx, vectors_dot(x, y), yy,
                         vectors_dot(area, area) + SPLAT_DILATION * (xx + yy - SPLAT_DILATION)};
}

INLINE Ints bin_at(Floats place, int side) {
    return ints_round(floats_clamp(place - 0.5F, 0, (float)side - 1)) >> 5;
}
_Static_assert(BIN_SIDE == 1 << 5, "bin_at() shifts");

int KERNEL(splat_project)(const Frame *frame, const SplatPlacement *placement, SeenBlock seen,
                          Sprite *sprites, SpriteTag *tags) {
    const View *view = &frame->view;
    const Splats *splats = placement->splats;
    const SplatBlock *block = &splats->levels[seen.level].blocks[seen.index];
    bool is_parallel = view->projection == PROJECTION_ORTHOGRAPHIC;
    // What is almost at the eye would fog the whole picture.
    float near = is_parallel ? -WIDEST_DEPTH : (float)(view->focal_distance / 100);
    float half_width = (float)view->width / 2, half_height = (float)view->height / 2;
    int count = 0;
    for (int first = 0; first < SPLAT_BLOCK; first += LANES) {
        const uint32_t *words = splat_rows(splats, (int)seen.level, seen.index) + first;
        Vectors away = vectors_sub((Vectors){floats_from_bits(row_of(words, SPLAT_X)),
                                             floats_from_bits(row_of(words, SPLAT_Y)),
                                             floats_from_bits(row_of(words, SPLAT_Z))},
                                   vectors_of(placement->draw.pivot));
        Vectors centre =
            vectors_add(vectors_transform(placement->draw.to_view, away), vectors_of(placement->draw.offset));
        Floats fade = floats_from_ints(row_of(words, SPLAT_SIZE) & 0xFFFF) * (1 / SPLAT_FADE_UNIT) +
                      (placement->fade - 2);
        Mask shown = floats_less(floats_of(near), centre.z) & floats_less(fade, floats_of(FAINTEST_FADE));
        for (int i = 0; i < frame->cut_count; i++)
            shown &= floats_at_most(vectors_along(centre, frame->cuts_in_view[i]),
                                    floats_of(-frame->cuts_in_view[i][3]));
        Floats scale = is_parallel ? floats_of((float)view->scale) : (float)view->scale / centre.z;
        Covariances c = project_shape(view, placement, words, centre, scale);
        Floats x = centre.x * scale, y = centre.y * scale, room = 2 * floats_positive(FAINTEST_FADE - fade);
        Floats reach_x = floats_sqrt(room * c.xx), reach_y = floats_sqrt(room * c.yy);
        x += (float)view->centre[0] - half_width, y += (float)view->centre[1] - half_height;
        shown &= floats_less(floats_abs(x) - reach_x, floats_of(half_width)) &
                 floats_less(floats_abs(y) - reach_y, floats_of(half_height)) &
                 floats_less(c.determinant, floats_of(1e36F));
        if (!mask_any(shown)) continue;
        x += half_width, y += half_height;
        // Completing the square in half the inverse of the covariance gives u u + v v.
        Floats u_per_x = floats_sqrt(0.5F * c.yy / c.determinant), per_yy = 1.0F / c.yy;
        Ints colour =
            colour_of(words, block, is_parallel ? vectors_of(placement->draw.forward) : away, splats->degree);
        Row fronts[LANES], backs[LANES], tag_rows[LANES];
        quads_scatter(fronts, lanes_in_turn, 1, (Quads){x, y, u_per_x, -u_per_x * c.xy * per_yy});
        quads_scatter(backs, lanes_in_turn, 1,
                      (Quads){floats_sqrt(0.5F * per_yy), fade, floats_from_bits(colour), reach_x});
        quads_scatter(
            tag_rows, lanes_in_turn, 1,
            (Quads){
                floats_from_bits(floats_order(centre.z) ^ INT32_MIN),
                floats_from_bits(bin_at(x - reach_x, view->width) | bin_at(y - reach_y, view->height) << 16),
                floats_from_bits(bin_at(x + reach_x, view->width) | bin_at(y + reach_y, view->height) << 16),
                x});
        for (uint32_t lanes = mask_bits(shown); lanes; lanes &= lanes - 1, count++) {
            memcpy(&sprites[count], &fronts[lowest_bit(lanes)], sizeof(Row));
            memcpy((char *)&sprites[count] + sizeof(Row), &backs[lowest_bit(lanes)], sizeof(Row));
            memcpy(&tags[count], &tag_rows[lowest_bit(lanes)], sizeof *tags);
        }
    }
    return count;
}
