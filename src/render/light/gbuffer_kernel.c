#include "render/light/light.h"
#include "render/light/light_map.h"
#include "render/shade/normals.h"
#include "render/shade/shade.h"
#include "render/tile/peel.h"
#include "render/tile/vertices.h"

// A pixel looks for its light from this many pixels above its surface, and from higher above a simplified
// one, which the light may see simplified in another way.
#define LIFT 0.3F
#define SIMPLIFIED_LIFT 1.3F

// What is less opaque counts as glass, and the map describes what lies behind it.
enum { LEAST_ALPHA = 240 };

// `facing` is face . sight, which is negative.
static void find_slopes(const Tile *tile, Vectors sight, Vectors face, Floats facing, Floats nearness,
                        Floats slopes[2]) {
    slopes[0] = face.x;
    slopes[1] = face.y;
    if (tile->frame->view.projection == PROJECTION_ANGULAR) {
        Floats level = vectors_length((Vectors){sight.x, floats_of(0), sight.z});
        slopes[0] = face.x * sight.z - face.z * sight.x;
        slopes[1] = face.y * level - sight.y * (face.x * sight.x + face.z * sight.z) / level;
    }
    Floats rate = (tile->lens.orthographic ? floats_of(1) : nearness) / (facing * tile->lens.scale);
    for (int axis = 0; axis < 2; axis++) slopes[axis] *= rate;
}

// For lanes that all show one slot.
static void record(LightMap *map, const Tile *tile, int place, uint32_t lanes, const Slot *slot) {
    const Draw *draw = draw_list_at(tile->frame->draws, slot->rank);
    bool flat = tile->lens.orthographic;
    Floats nearness = floats_load(tile->nearness + place), depth = lens_depth(&tile->lens, nearness);
    Vectors sight = pixels_sight(tile, place);
    Hits hits = hits_in_tile(tile, place, lanes);
    SurfaceNormals normals = KERNEL(normals_of_triangles)(tile, place, slot, &hits);
    Floats slopes[2];
    find_slopes(tile, sight, normals.face, floats_min(vectors_dot(normals.face, sight), floats_of(-0.005F)),
                nearness, slopes);
    Ints packed = normals_pack(normals.shaded);

    Floats pixel = flat ? 1 / tile->lens.scale + 1e-6F * floats_abs(depth) : depth / tile->lens.scale;
    Floats lifts = pixel * (draw->detail ? SIMPLIFIED_LIFT : LIFT) + normals.bulge;

    for (; lanes; lanes &= lanes - 1) {
        int lane = lowest_bit(lanes);
        size_t at =
            light_place(map, tile->left + TILE_PLACE_X(place + lane), tile->top + TILE_PLACE_Y(place + lane));
        map->nearness[at] = floats_lane(&nearness, lane);
        for (int axis = 0; axis < 2; axis++) map->slopes[axis][at] = floats_lane(&slopes[axis], lane);
        map->normals[at] = (uint32_t)ints_lane(&packed, lane);
        map->lifts[at] = floats_lane(&lifts, lane);
    }
}

// Returns the number of pixels recorded.
static size_t record_triangles(LightMap *map, const Tile *tile, int place, Mask chosen) {
    size_t count = 0;
    for (uint32_t rest = mask_bits(chosen); rest;) {
        const Slot *slot;
        uint32_t lanes = pixels_take_slot(tile, place, &rest, &slot);
        if (draw_list_at(tile->frame->draws, slot->rank)->drawn_as != PRIMITIVE_TRIANGLES) continue;
        record(map, tile, place, lanes, slot);
        count += (size_t)__builtin_popcount(lanes);
    }
    return count;
}

void KERNEL(light_clear_tile)(LightMap *map, const Tile *tile) {
    for (int y = 0; y < TILE_HEIGHT; y++)
        floats_fill(map->nearness + light_place(map, tile->left, tile->top + y), TILE_WIDTH, NEARNESS_NONE);
}

bool KERNEL(light_record_layer)(LightMap *map, Shader *shader, Tile *tile) {
    bool peels = tile->frame->peels, any_open = false;
    if (peels || tile->peel.at_section) KERNEL(shade_tile)(shader, tile, 0);
    KERNEL(peel_drop_beyond)(tile, shader->colours, 0);
    size_t count = 0;
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Floats nearness = floats_load(tile->nearness + place);
        Mask covered = ints_less(ints_of(ID_NOTHING), ints_load(tile->ids + place)), open = mask_first(0);
        covered &= ints_less(pixels_x(place), ints_of(tile->width)) &
                   ints_less(pixels_y(place), ints_of(tile->height));
        if (peels)
            open =
                covered & ints_less(ints_byte(ints_load(shader->colours + place), 3), ints_of(LEAST_ALPHA));
        // Nothing stands in front of the face of a section.
        if (tile->peel.at_section) covered &= floats_less(nearness, floats_load(tile->peel.nearness + place));
        count += record_triangles(map, tile, place, mask_without(covered, open));
        if (!peels) continue;
        floats_store(tile->peel.nearness + place, floats_select(open, nearness, floats_of(NEARNESS_NONE)));
        ints_store(tile->peel.ranks + place, pixels_ranks(tile, place));
        any_open |= mask_any(open);
    }
    map->lit_pixels += count;
    return any_open;
}
