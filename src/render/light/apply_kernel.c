// A sample lies among four pixels' centres, and takes the light of the one whose face passes closest to it.
// So each side of an anti-aliased edge keeps its own light, and there is no halo.
#include "render/light/light.h"
#include "render/light/light_map.h"
#include "render/tile/pixels.h"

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
static Mask without_light(const Tile *tile, int place, Mask strangers) {
    uint32_t lanes = 0;
    for (uint32_t rest = mask_bits(strangers); rest; rest &= rest - 1) {
        const Slot *slot = &tile->slots[tile->ids[place + lowest_bit(rest)] >> ID_SLOT_SHIFT];
        const Draw *draw = draw_list_at(tile->frame->draws, slot->rank);
        if (draw->drawn_as != PRIMITIVE_TRIANGLES ||
            (draw->translucent && draw->material->alpha_mode == ALPHA_BLEND))
            lanes |= 1U << lowest_bit(rest);
    }
    return mask_from_bits(lanes);
}

INLINE Ints find_losses(const Tile *tile, int place, Mask covered) {
    const LightMap *map = tile->frame->light_map;
    int x = tile->left + TILE_PLACE_X(place), y = tile->top + TILE_PLACE_Y(place);
    Floats nearness = floats_load(tile->nearness + place), least_gap = floats_of(INFINITY);
    Floats pixel = (tile->lens.orthographic ? floats_of(1) : nearness) * (1 / tile->lens.scale);
    Ints losses = ints_of(0);
    for (int corner = 0; corner < 4; corner++) {
        int across = corner & 1 ? tile->sample_x < 0 ? -1 : 1 : 0,
            down = corner & 2 ? tile->sample_y < 0 ? -1 : 1 : 0;
        size_t at = light_place(map, x + across, y + down);
        Floats expected =
            floats_from_bits(load_pixels(map->nearness, at, map->pitch)) +
            floats_from_bits(load_pixels(map->slopes[0], at, map->pitch)) * (tile->sample_x - (float)across) +
            floats_from_bits(load_pixels(map->slopes[1], at, map->pitch)) * (tile->sample_y - (float)down);
        // The pixel's own centre is preferred, and where it fits every lane the others are not even read.
        Floats gap = floats_abs(expected - nearness) + pixel * (corner ? 0.05F : 0);
        Mask closer = floats_less(gap, least_gap);
        losses = ints_select(closer, load_pixels(map->losses, at, map->pitch), losses);
        least_gap = floats_select(closer, gap, least_gap);
        if (!mask_any(covered & floats_less(pixel * 0.05F, least_gap))) return losses;
    }
    Mask strangers = covered & floats_less(pixel * STRANGER_GAP, least_gap);
    return mask_any(strangers) ? ints_select(without_light(tile, place, strangers), ints_of(0), losses)
                               : losses;
}

void KERNEL(light_apply)(Shader *shader, const Tile *tile) {
    const LightMap *map = tile->frame->light_map;
    float mean_loss = (float)map->key_losses / FULL_LOSS / (float)(map->lit_pixels + 1);
    float shadow_depth = 1 - LEAST_KEY - INDOOR_KEY * mean_loss * mean_loss;
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Mask covered = ints_less(ints_of(ID_NOTHING), ints_load(tile->ids + place));
        if (!mask_any(covered)) continue;
        Ints losses = find_losses(tile, place, covered);
        // A display flattens differences of light, so the occlusion is deepened a little.
        Floats open = floats_from_ints(FULL_LOSS - (losses & FULL_LOSS)) / (float)FULL_LOSS;
        Floats hidden = 1.0F - open * floats_sqrt(open);
        Floats shadowed = floats_from_ints(losses >> 16) * (shadow_depth / FULL_LOSS);
        floats_store(shader->ambient_share + place, 1.0F - hidden * (1 - LEAST_AMBIENT));
        floats_store(shader->key_share + place, (1.0F - shadowed) * (1.0F - hidden * KEY_OCCLUSION));
    }
}
