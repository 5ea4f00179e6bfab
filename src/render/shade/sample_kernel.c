// Bilinear sampling of the mip level whose texels are nearest in size to a pixel.
#include "render/shade/surfaces.h"
#include "render/shade/texels.h"

// The four texels of each lane, as texels_filter() takes them.
typedef struct {
    int32_t upper[LANES], lower[LANES];
    Ints across, down;
} Footprints;

// Texels come from far away in memory. However a block lies on the texture, its diagonal meets most of the
// rows, and so of the cache lines, that it needs.
INLINE void prefetch_footprint(const Pixel *image, const Footprints *footprint) {
    for (int lane = 0; lane < LANES; lane += BLOCK_SIDE + 1)
        __builtin_prefetch(image + footprint->upper[lane]);
    __builtin_prefetch(image + footprint->lower[LANES - 1]);
}

// span_bias(), for a map that may be finer or coarser than the one that spans are counted for.
static float span_factor(const Surfaces *surfaces, const MaterialMap *map) {
    const Tile *tile = surfaces->tile;
    const MaterialMap *first = first_map_of(surfaces->draw, map->uv_set != 0);
    float factor = span_bias(tile);
    if (map == first) return factor;
    return factor * fmaxf(texels_per_unit(tile, map, 0) / texels_per_unit(tile, first, 0),
                          texels_per_unit(tile, map, 1) / texels_per_unit(tile, first, 1));
}

// `plain` promises a texture that repeats, is not transformed and is not magnified into squares.
INLINE void find_footprints(const Surfaces *surfaces, const MaterialMap *map, const Texture *texture,
                            bool plain, Footprints *restrict footprints) {
    const float(*m)[3] = map->transform;
    const TexturePoints *points = surfaces->points[map->uv_set != 0];
    float factor = span_factor(surfaces, map), widest = (float)(1 << (texture->level_count - 1));
    Levels levels = levels_of(texture, ints_of(0));
    for (int i = 0, count = surfaces->count; i < count; i++) {
        TexturePoints at = points[i];
        Ints level = (floats_bits(floats_clamp(at.span * factor, 1, widest)) >> 23) - 127;
        if (mask_bits(ints_equal(level, levels.numbers)) != ALL_LANES) levels = levels_of(texture, level);

        Floats u = plain ? at.u : at.u * m[0][0] + at.v * m[0][1] + m[0][2];
        Floats v = plain ? at.v : at.u * m[1][0] + at.v * m[1][1] + m[1][2];
        Ints x = position_along(u, plain ? WRAP_REPEAT : texture->wrap_u, levels.widths);
        Ints y = position_along(v, plain ? WRAP_REPEAT : texture->wrap_v, levels.heights);
        if (!plain && texture->nearest) {
            x = sharpened(x, level);
            y = sharpened(y, level);
        }
        Ints upper = levels.starts + (y >> TEXEL_BITS) * levels.pitches + (x >> TEXEL_BITS);
        ints_store(footprints[i].upper, upper);
        ints_store(footprints[i].lower, upper + levels.pitches);
        footprints[i].across = x & (TEXEL - 1);
        footprints[i].down = y & (TEXEL - 1);
        prefetch_footprint(texture->texels, &footprints[i]);
    }
}

static const Texture *texture_of(const Surfaces *surfaces, MapKind kind) {
    return &surfaces->tile->frame->snapshot->textures[surfaces->draw->material->maps[kind].texture];
}

// A material's maps mostly have the same size and lie in the same place, and then they share footprints.
static bool lie_alike(const Surfaces *surfaces, MapKind first, MapKind second) {
    const MaterialMap *maps = surfaces->draw->material->maps;
    const Texture *a = texture_of(surfaces, first), *b = texture_of(surfaces, second);
    bool alike = a->width == b->width && a->height == b->height && a->wrap_u == b->wrap_u &&
                 a->wrap_v == b->wrap_v && a->nearest == b->nearest &&
                 maps[first].uv_set == maps[second].uv_set;
    for (int i = 0; i < 3; i++)
        alike &= maps[first].transform[0][i] == maps[second].transform[0][i] &&
                 maps[first].transform[1][i] == maps[second].transform[1][i];
    return alike;
}

void KERNEL(surfaces_sample)(const Surfaces *surfaces, MapTexels texels) {
    Footprints own[MAP_COUNT][QUEUE_LENGTH];
    struct {
        MapKind kind;
        const Pixel *image;
        const Footprints *footprints;
    } maps[MAP_COUNT];
    int map_count = 0, count = surfaces->count;
    for (MapKind kind = 0; kind < MAP_COUNT; kind++) {
        if (!draw_uses_map(surfaces->draw, kind)) continue;
        const MaterialMap *map = &surfaces->draw->material->maps[kind];
        const Texture *texture = texture_of(surfaces, kind);
        bool shares = map_count > 0 && lie_alike(surfaces, maps[map_count - 1].kind, kind);
        if (!shares && is_plain(map, texture))
            find_footprints(surfaces, map, texture, true, own[kind]);
        else if (!shares)
            find_footprints(surfaces, map, texture, false, own[kind]);
        maps[map_count].kind = kind;
        maps[map_count].image = texture->texels;
        maps[map_count].footprints = shares ? maps[map_count - 1].footprints : own[kind];
        map_count++;
    }
    for (int m = 0; m < map_count; m++) {
        // A map that shares its footprints is asked for while the one before is filtered.
        const Pixel *image = maps[m].image;
        const Footprints *at = maps[m].footprints;
        const Pixel *next_image =
            m + 1 < map_count && maps[m + 1].footprints == at ? maps[m + 1].image : NULL;
        Ints *filtered = texels[maps[m].kind];
        for (int i = 0; i < count; i++) {
            if (next_image) prefetch_footprint(next_image, &at[i]);
            filtered[i] = texels_filter(image, at[i].upper, at[i].lower, at[i].across, at[i].down);
        }
    }
}
