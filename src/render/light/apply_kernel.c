// A sample lies among four pixels' centres, and takes the light of the one whose face passes closest to it.
// So each side of an anti-aliased edge keeps its own light, and there is no halo.
#include "render/light/light.h"
#include "render/light/light_map.h"
#include "render/tile/sites.h"

// In pixels of depth: a sample further than this from every face around it is on a surface of its own.
#define STRANGER_GAP 1.5F

// What the deepest hollow and the darkest shadow still get, standing in for light that bounces. There is more
// of that indoors, where most of the picture is in shadow.
#define LEAST_AMBIENT 0.1F
#define LEAST_KEY 0.08F
#define INDOOR_KEY 0.55F
// The key light is large too, so this much of it goes with the surroundings' light.
#define KEY_OCCLUSION 0.6F

// From rows of the map to the order of a tile's block.
INLINE Ints load_pixels(const void *rows, size_t at, size_t pitch) {
    enum { RUN = LANES < BLOCK_SIDE ? LANES : BLOCK_SIDE };
    int32_t lanes[LANES];
    for (size_t row = 0; row < LANES / RUN; row++)
        memcpy(lanes + row * RUN, (const int32_t *)rows + at + row * pitch, RUN * sizeof *lanes);
    return ints_load(lanes);
}

// The map says nothing of lines, points and glass. Any other stranger is a sliver, lit much like its
// neighbour.
static Mask without_light(const Tile *tile, const int32_t *ids, Mask strangers) {
    uint32_t lanes = 0;
    for (uint32_t rest = mask_bits(strangers); rest; rest &= rest - 1) {
        const Slot *slot = &tile->slots[ids[lowest_bit(rest)] >> ID_SLOT_SHIFT];
        const Draw *draw = draw_list_at(tile->frame->draws, slot->rank);
        if (draw->drawn_as != PRIMITIVE_TRIANGLES ||
            (draw->translucent && draw->material->alpha_mode == ALPHA_BLEND))
            lanes |= 1U << lowest_bit(rest);
    }
    return mask_from_bits(lanes);
}

// A vector of surfaces to be lit: the tile's pixels at a place, or else fragments that lie anywhere.
typedef struct {
    const int32_t *ids;
    Floats nearness;
    Floats offsets[2]; // from the pixels' centres
    bool scattered;
    size_t first; // in the map
    Ints places;  // likewise, if scattered
} Receivers;

INLINE Ints fetch(const void *rows, const LightMap *map, const Receivers *receivers, const Ints *steps) {
    if (receivers->scattered) return ints_gather(rows, receivers->places + *steps);
    return load_pixels(rows, receivers->first + (size_t)ints_lane(steps, 0), map->pitch);
}

INLINE Ints find_losses(const Tile *tile, const Receivers *receivers, Mask covered) {
    const LightMap *map = tile->frame->light_map;
    Floats nearness = receivers->nearness, least_gap = floats_of(INFINITY);
    Floats pixel = (tile->lens.orthographic ? floats_of(1) : nearness) * (1 / tile->lens.scale);
    Ints losses = ints_of(0);
    for (int corner = 0; corner < 4; corner++) {
        Ints towards[2];
        for (int axis = 0; axis < 2; axis++)
            towards[axis] = corner >> axis & 1
                                ? ints_select(floats_less(receivers->offsets[axis], floats_of(0)),
                                              ints_of(-1), ints_of(1))
                                : ints_of(0);
        Ints steps = towards[1] * (int32_t)map->pitch + towards[0];
        Floats expected = floats_from_bits(fetch(map->nearness, map, receivers, &steps));
        for (int axis = 0; axis < 2; axis++)
            expected += floats_from_bits(fetch(map->slopes[axis], map, receivers, &steps)) *
                        (receivers->offsets[axis] - floats_from_ints(towards[axis]));
        // The pixel's own centre is preferred, and where it fits every lane the others are not even read.
        Floats gap = floats_abs(expected - nearness) + pixel * (corner ? 0.05F : 0);
        Mask closer = floats_less(gap, least_gap);
        losses = ints_select(closer, fetch(map->losses, map, receivers, &steps), losses);
        least_gap = floats_select(closer, gap, least_gap);
        if (!mask_any(covered & floats_less(pixel * 0.05F, least_gap))) return losses;
    }
    Mask strangers = covered & floats_less(pixel * STRANGER_GAP, least_gap);
    return mask_any(strangers)
               ? ints_select(without_light(tile, receivers->ids, strangers), ints_of(0), losses)
               : losses;
}

static float shadow_depth(const LightMap *map) {
    float mean_loss = (float)map->key_losses / FULL_LOSS / (float)(map->lit_pixels + 1);
    return 1 - LEAST_KEY - INDOOR_KEY * mean_loss * mean_loss;
}

INLINE void light(const Tile *tile, const Receivers *receivers, float depth, float *ambient_share,
                  float *key_share) {
    Mask covered = ints_less(ints_of(ID_NOTHING), ints_load(receivers->ids));
    if (!mask_any(covered)) return;
    Ints losses = find_losses(tile, receivers, covered);
    // A display flattens differences of light, so the occlusion is deepened a little.
    Floats open = floats_from_ints(FULL_LOSS - (losses & FULL_LOSS)) / (float)FULL_LOSS;
    Floats hidden = 1.0F - open * floats_sqrt(open);
    Floats shadowed = floats_from_ints(losses >> 16) * (depth / FULL_LOSS);
    floats_store(ambient_share, 1.0F - hidden * (1 - LEAST_AMBIENT));
    floats_store(key_share, (1.0F - shadowed) * (1.0F - hidden * KEY_OCCLUSION));
}

void KERNEL(light_apply)(Shader *shader, const Tile *tile) {
    const LightMap *map = tile->frame->light_map;
    float depth = shadow_depth(map);
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Receivers receivers = {
            tile->ids + place,
            floats_load(tile->nearness + place),
            {floats_of(tile->sample_x), floats_of(tile->sample_y)},
            .first = light_place(map, tile->left + TILE_PLACE_X(place), tile->top + TILE_PLACE_Y(place))};
        light(tile, &receivers, depth, shader->ambient_share + place, shader->key_share + place);
    }
}

void KERNEL(light_apply_to_fragments)(Shader *shader, const Tile *tile, const Fragments *fragments) {
    const LightMap *map = tile->frame->light_map;
    float depth = shadow_depth(map);
    for (int first = 0; first < fragments->count; first += LANES) {
        Ints sites = ints_load(fragments->sites + first), sample = sites_first_sample(sites);
        Receivers receivers = {
            fragments->ids + first,
            floats_load(fragments->nearness + first),
            {samples_offset(sample, 0) + tile->sample_x, samples_offset(sample, 1) + tile->sample_y},
            .scattered = true,
            .places = (int32_t)light_place(map, tile->left, tile->top) +
                      sites_y(sites) * (int32_t)map->pitch + sites_x(sites)};
        light(tile, &receivers, depth, shader->fragment_ambient_share + first,
              shader->fragment_key_share + first);
    }
}
