// Which samples of a masked surface are solid.
//
// Seen from close by, a mask is cut where its filtered alpha passes the material's cutoff. From afar that
// would lose whatever is thinner than a pixel, such as the wires of a fence. So the smaller mip levels hold
// the share of their texels that is solid (see texture_make_mask()), and just that share of the samples is
// kept.
#include "render/shade/interpolate.h"
#include "render/shade/shade.h"
#include "render/shade/texels.h"
#include "render/tile/sites.h"

// What is the same for all of a draw's pixels.
typedef struct {
    const Texture *texture; // NULL if only the vertices have alpha
    const MaterialMap *map;
    float factor, cutoff; // the latter out of 255
    float bias, widest;   // as in sample_kernel.c
    uint32_t seed;
} Stencil;

static Stencil stencil_of(const Tile *tile, const Draw *draw) {
    const MaterialMap *map = &draw->material->maps[MAP_BASE];
    const Texture *texture =
        draw_uses_map(draw, MAP_BASE) ? &tile->frame->snapshot->textures[map->texture] : NULL;
    return (Stencil){texture,
                     map,
                     draw->base.a,
                     draw->material->alpha_cutoff * 255,
                     span_bias(tile),
                     texture && draw->material->alpha_cutoff > 0 ? (float)(1 << (texture->level_count - 1))
                                                                 : 1,
                     draw->instance * 0x6a09e667U + (uint32_t)tile->sample * (UINT32_MAX / SAMPLE_COUNT)};
}

// From 0 to 255, and evenly spread among neighbouring pixels: Roberts's R2 sequence, whose steps are 2^32
// over the plastic number and its square. Each triangle starts elsewhere, or surfaces behind one another
// would all have their gaps in the same samples.
INLINE Ints dither(const Tile *tile, const Stencil *stencil, Ints x, Ints y, Ints id) {
    const uint32_t across = 0xc13fa9a9U, down = 0x91e10da6U;
    uint32_t corner = (uint32_t)tile->left * across + (uint32_t)tile->top * down;
    return (Ints)(((Words)x * across + (Words)y * down + (Words)(id & 255) * 0x9e3779b9U +
                   (corner + stencil->seed)) >>
                  24);
}

// For a share from 0 to 255.
INLINE Ints samples_for_share(Ints share, Ints noise, bool multisampled) {
    share += share >> 7; // now out of 256
    if (!multisampled) return ints_select(ints_less(noise, share), ints_of(ALL_SAMPLES), ints_of(0));
    // So many in a row, around a ring of the nine, from a start that the noise's lower bits choose.
    Ints count = (share * SAMPLE_COUNT + noise) >> 8, turn = (noise & 31) * SAMPLE_COUNT >> 5;
    Ints row = ((ints_of(1) << count) - 1) << turn;
    return (row | row >> SAMPLE_COUNT) & ALL_SAMPLES;
}

// A place in the texture for each lane, as sample_kernel.c counts them.
typedef struct {
    Ints x, y, level, start, pitch;
} Spots;

// `plain` promises is_plain().
INLINE Spots find_spots(const Stencil *stencil, TexturePoints at, bool plain) {
    const float(*m)[3] = stencil->map->transform;
    Ints level = (floats_bits(floats_clamp(at.span * stencil->bias, 1, stencil->widest)) >> 23) - 127;
    Levels levels = levels_of(stencil->texture, level);
    Floats u = plain ? at.u : at.u * m[0][0] + at.v * m[0][1] + m[0][2],
           v = plain ? at.v : at.u * m[1][0] + at.v * m[1][1] + m[1][2];
    return (Spots){position_along(u, plain ? WRAP_REPEAT : stencil->texture->wrap_u, levels.widths),
                   position_along(v, plain ? WRAP_REPEAT : stencil->texture->wrap_v, levels.heights), level,
                   levels.starts, levels.pitches};
}

INLINE Ints filtered_alpha(const Texture *texture, Spots spots) {
    if (texture->nearest) {
        spots.x = sharpened(spots.x, spots.level);
        spots.y = sharpened(spots.y, spots.level);
    }
    int32_t upper[LANES], lower[LANES];
    Ints first = spots.start + (spots.y >> TEXEL_BITS) * spots.pitch + (spots.x >> TEXEL_BITS);
    ints_store(upper, first);
    ints_store(lower, first + spots.pitch);
    return ints_byte(
        texels_filter(texture->texels, upper, lower, spots.x & (TEXEL - 1), spots.y & (TEXEL - 1)), 3);
}

// The dither hides the texels' edges, so the nearest will do.
INLINE Ints nearest_alpha(const Texture *texture, Spots spots) {
    Ints row = (spots.y + (TEXEL / 2 - 1)) >> TEXEL_BITS, column = (spots.x + (TEXEL / 2 - 1)) >> TEXEL_BITS;
    return ints_byte(ints_gather(texture->texels, spots.start + row * spots.pitch + column), 3);
}

// As shade_list_mask() describes it. `factor` is the alpha apart from the texture's.
INLINE Ints solid_samples(const Stencil *stencil, const Spots *spots, Floats factor, Ints noise,
                          bool multisampled) {
    Mask minified = stencil->texture ? ints_less(ints_of(0), spots->level) : mask_first(0);
    Ints kept = ints_of(0);
    if (stencil->texture && mask_any(minified))
        kept = ints_select(floats_less(factor * 255.0F, floats_of(stencil->cutoff)), ints_of(0),
                           samples_for_share(nearest_alpha(stencil->texture, *spots), noise, multisampled));
    if (mask_bits(minified) == ALL_LANES) return kept;
    Ints alpha = stencil->texture ? filtered_alpha(stencil->texture, *spots) : ints_of(255);
    Ints cut = ints_select(floats_less(floats_from_ints(alpha) * factor, floats_of(stencil->cutoff)),
                           ints_of(0), ints_of(ALL_SAMPLES));
    Mask varies = ints_less(alpha, ints_of(255)) | floats_less(factor, floats_of(stencil->factor));
    if (multisampled)
        cut |= ints_select(varies & ints_less(ints_of(0), alpha), ints_of(MASK_AT_EDGE), ints_of(0));
    return ints_select(minified, kept, cut);
}

void KERNEL(surfaces_cut_by_mask)(const Surfaces *surfaces, Ints pixels[QUEUE_LENGTH]) {
    const Tile *tile = surfaces->tile;
    Stencil stencil = stencil_of(tile, surfaces->draw);
    for (int i = 0; i < surfaces->count; i++) {
        Spots spots = {0};
        if (stencil.texture)
            spots = find_spots(&stencil, surfaces->points[stencil.map->uv_set != 0][i], false);
        Floats factor =
            (surfaces->draw->vertex_colours ? surfaces->colours[i].a : floats_of(1)) * stencil.factor;
        int place = surfaces->places[i];
        Ints noise = dither(tile, &stencil, pixels_x(place), pixels_y(place), ints_load(tile->ids + place));
        Mask cut = ints_equal(solid_samples(&stencil, &spots, factor, noise, false), ints_of(0));
        pixels[i] = ints_select(cut, pixels[i] & 0xffffff, (Ints)((Words)pixels[i] | 0xff000000U));
    }
}

// In foliage, nearer leaves hide most of a listed vector's lanes. So the others are packed together.
enum { PACKED_VECTORS = 256 / LANES, PACKED_ROOM = (PACKED_VECTORS + 2) * LANES };
typedef struct {
    _Alignas(64) int32_t sites[PACKED_ROOM];
    int32_t sources[PACKED_ROOM]; // the triangle's index in the cluster, and above that the place in the list
    int count;
} Packed;

// `common` promises one sample, a texture that is_plain(), and no alpha in the vertices. The steps have short
// loops, as in surfaces.h.
INLINE void test_packed(const Surfaces *surfaces, const Stencil *stencil, const Faces *faces, Packed *packed,
                        bool common) {
    const Tile *tile = surfaces->tile;
    const Lens lens = tile->lens;
    bool multisampled = !common && tile->plane_count > 1, textured = common || stencil->texture;
    bool vertex_alpha = !common && surfaces->draw->vertex_colours;
    int count = (packed->count + LANES - 1) / LANES;
    ints_store(packed->sites + packed->count, ints_of(packed->sites[packed->count - 1]));
    ints_store(packed->sources + packed->count, ints_of(packed->sources[packed->count - 1]));

    TexturePoints points[PACKED_VECTORS + 1];
    Floats factors[PACKED_VECTORS + 1];
    for (int i = 0; i < count; i++) {
        const int32_t *sources = packed->sources + i * LANES;
        uint8_t indices[LANES];
        Ints index = ints_load(sources) & 255;
        bytes_store(indices, index);
        Lanes lanes = {indices, mask_bits(ints_equal(index, ints_of(sources[0] & 255))) == ALL_LANES};
        Vectors ray = sites_rays(&lens, ints_load(packed->sites + i * LANES), multisampled);
        Vectors total = textured || vertex_alpha ? plane_of(faces->total, lanes) : ray;
        if (textured) {
            TexturePlanes planes = texture_planes(faces, stencil->map->uv_set != 0, lanes, total);
            points[i] = texture_points_at(&planes, ray);
        }
        factors[i] = (vertex_alpha ? find_channel(faces, 3, lanes, ray, 1.0F / vectors_dot(total, ray))
                                   : floats_of(1)) *
                     stencil->factor;
    }
    Spots spots[PACKED_VECTORS + 1];
    for (int i = 0; textured && i < count; i++) spots[i] = find_spots(stencil, points[i], common);
    int32_t solid[PACKED_ROOM] = {0};
    for (int i = 0; i < count; i++) {
        Ints sites = ints_load(packed->sites + i * LANES);
        Ints noise =
            dither(tile, stencil, sites_x(sites), sites_y(sites), ints_load(packed->sources + i * LANES));
        ints_store(solid + i * LANES, solid_samples(stencil, &spots[i], factors[i], noise, multisampled));
    }
    Pixel *results = surfaces->shader->fragment_colours;
#pragma GCC unroll 16
    for (int i = 0; i < count * LANES; i++) results[(uint32_t)packed->sources[i] >> 8] = (Pixel)solid[i];
}

INLINE void test_list(const Surfaces *surfaces, const Faces *faces, const Fragments *list, bool common) {
    const Stencil stencil = stencil_of(surfaces->tile, surfaces->draw);
    assert(stencil.texture || !common);
    Packed packed; // large, and an initializer would clear it
    const ListedTriangle *triangle = list->triangles;
    for (int first = 0, end = list->count; first < end;) {
        int count = 0;
        for (; first < end && count <= PACKED_VECTORS * LANES; first += LANES) {
            Ints sites = ints_load(list->sites + first);
            Mask covered = ints_less(ints_of(0), sites_samples(sites));
            ints_compress(packed.sites + count, covered, sites);
            count += ints_compress(packed.sources + count, covered,
                                   (first + lane_numbers()) << 8 | (triangle->id & 255));
            triangle += first + LANES == triangle->end;
        }
        packed.count = count;
        if (count > 0) test_packed(surfaces, &stencil, faces, &packed, common);
    }
}

void KERNEL(surfaces_test_list)(const Surfaces *surfaces, const Cluster *cluster, RunLists lists,
                                const Fragments *list) {
    Faces faces;
    if (surfaces->needs) KERNEL(faces_prepare)(&faces, surfaces, cluster, lists);
    Stencil stencil = stencil_of(surfaces->tile, surfaces->draw);
    if (surfaces->tile->plane_count == 1 && stencil.texture && is_plain(stencil.map, stencil.texture) &&
        !surfaces->draw->vertex_colours)
        test_list(surfaces, &faces, list, true);
    else
        test_list(surfaces, &faces, list, false);
}
