#include "geometry/clusters/vertices.h"
#include "render/light/light.h"
#include "render/light/light_map.h"
#include "render/shade/shade.h"
#include "render/tile/layers.h"
#include "render/tile/pipeline.h"
#include "render/tile/pixels.h"

// Rays start this many pixels above their surface, and higher above a simplified one: they meet the full one.
#define LIFT 0.3F
#define SIMPLIFIED_LIFT 1.3F

// What is less opaque counts as glass, and the map describes what lies behind it.
enum { LEAST_ALPHA = 240 };

// One triangle in each lane, in view space. Lengths count in focal distances, so that their products fit.
typedef struct {
    Vectors corners[3], normals[3];
} Facets;

static Facets fetch_facets(const Tile *tile, const Draw *draw, const Cluster *cluster, Ints indices) {
    Facets facets;
    Ints primitives = ints_gather(cluster->words, indices);
    for (int i = 0; i < 3; i++) {
        Ints vertex = ints_byte(primitives, i);
        Vectors position = {floats_gather(cluster_floats(cluster, COLUMN_X), vertex),
                            floats_gather(cluster_floats(cluster, COLUMN_Y), vertex),
                            floats_gather(cluster_floats(cluster, COLUMN_Z), vertex)};
        Ints normal = ints_gather(cluster_column(cluster, draw->mesh->layout.place[COLUMN_NORMAL]), vertex);
        facets.corners[i] =
            vectors_scale(positions_in_view(draw, position), floats_of(tile->frame->per_focal_distance));
        facets.normals[i] = vectors_normalize(normals_in_view(draw, normal));
    }
    return facets;
}

// Smooth normals stand for a curved surface above the flat triangle. Rays start from there, or else the
// neighbouring facets would cast steps along the edge of a shadow (Hanika, Hacking the Shadow Terminator).
static Vectors smooth_normal(const Facets *facets, Vectors point, Vectors face, Floats *bulge) {
    Floats areas[3];
    Vectors from[3], normal = {0};
    for (int i = 0; i < 3; i++) from[i] = vectors_sub(point, facets->corners[i]);
    for (int i = 0; i < 3; i++)
        areas[i] = floats_abs(vectors_dot(face, vectors_cross(from[(i + 1) % 3], from[(i + 2) % 3])));
    Floats per_area = 1.0F / floats_max(areas[0] + areas[1] + areas[2], floats_of(1e-30F));
    for (int i = 0; i < 3; i++) {
        Vectors upward = vectors_flip(facets->normals[i], vectors_dot(facets->normals[i], face));
        Floats weight = areas[i] * per_area;
        normal = vectors_add_scaled(normal, upward, weight);
        *bulge += weight * floats_positive(-vectors_dot(from[i], upward));
    }
    return vectors_normalize(vectors_add_scaled(normal, face, floats_of(1e-3F)));
}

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

INLINE Ints normals_pack(Vectors n) {
    return (ints_round(n.x * 511.0F) & 1023) | (ints_round(n.y * 511.0F) & 1023) << 10 |
           (ints_round(n.z * 511.0F) & 1023) << 20;
}

// For lanes that all show one slot.
static void record(LightMap *map, const Tile *tile, int place, uint32_t lanes, const Slot *slot) {
    const Draw *draw = draw_list_at(tile->frame->draws, slot->rank);
    bool flat = tile->lens.orthographic;
    Facets facets =
        fetch_facets(tile, draw, slot->cluster,
                     ints_select(mask_from_bits(lanes), ints_load(tile->ids + place) & 255, ints_of(0)));
    Floats nearness = floats_load(tile->nearness + place), depth = lens_depth(&tile->lens, nearness);
    Vectors ray = pixels_rays(tile, place), sight = pixels_sight(tile, place);
    Vectors point = flat ? (Vectors){ray.x, ray.y, depth} : vectors_scale(ray, depth);
    point = vectors_scale(point, floats_of(tile->frame->per_focal_distance));

    Vectors face = vectors_cross(vectors_normalize(vectors_sub(facets.corners[1], facets.corners[0])),
                                 vectors_normalize(vectors_sub(facets.corners[2], facets.corners[0])));
    face = vectors_normalize(vectors_flip(face, -vectors_dot(face, sight)));
    Floats slopes[2], bulge = floats_of(0);
    find_slopes(tile, sight, face, floats_min(vectors_dot(face, sight), floats_of(-0.005F)), nearness,
                slopes);
    bool faceted =
        draw->shading == SHADING_FLAT || draw->shading == SHADING_LAMP || draw->shading == SHADING_SUN;
    Ints normals = normals_pack(faceted ? face : smooth_normal(&facets, point, face, &bulge));
    // An orthographic depth is no finer than its whole range allows.
    Floats pixel =
        flat ? 1 / tile->lens.scale + 1e-6F * (nearness + floats_abs(depth)) : depth / tile->lens.scale;
    Floats lifts = pixel * (draw->detail ? SIMPLIFIED_LIFT : LIFT) + bulge / tile->frame->per_focal_distance;

    for (; lanes; lanes &= lanes - 1) {
        int lane = lowest_bit(lanes);
        size_t at =
            light_place(map, tile->left + TILE_PLACE_X(place + lane), tile->top + TILE_PLACE_Y(place + lane));
        map->nearness[at] = floats_lane(&nearness, lane);
        for (int axis = 0; axis < 2; axis++) map->slopes[axis][at] = floats_lane(&slopes[axis], lane);
        map->normals[at] = (uint32_t)ints_lane(&normals, lane);
        map->lifts[at] = floats_lane(&lifts, lane);
    }
}

// Returns the number of pixels recorded.
static size_t record_triangles(LightMap *map, const Tile *tile, int place, Mask chosen) {
    Ints slots = ints_load(tile->ids + place) >> ID_SLOT_SHIFT;
    size_t count = 0;
    for (uint32_t rest = mask_bits(chosen), lanes; rest; rest &= ~lanes) {
        int32_t slot = ints_lane(&slots, lowest_bit(rest));
        lanes = rest & mask_bits(ints_equal(slots, ints_of(slot)));
        if (draw_list_at(tile->frame->draws, tile->slots[slot].rank)->drawn_as != PRIMITIVE_TRIANGLES)
            continue;
        record(map, tile, place, lanes, &tile->slots[slot]);
        count += (size_t)__builtin_popcount(lanes);
    }
    return count;
}

// Returns whether some pixel has to look beyond its surface.
static bool survey_layer(LightMap *map, Tile *tile) {
    bool peels = tile->frame->draws->any_translucent, any_open = false;
    if (peels || tile->at_section) KERNEL(shade_tile)(tile, 0);
    size_t count = 0;
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Floats nearness = floats_load(tile->nearness + place);
        Mask covered = ints_less(ints_of(ID_NOTHING), ints_load(tile->ids + place)), open = mask_first(0);
        if (peels)
            open = covered & ints_less(ints_byte(ints_load(tile->colours + place), 3), ints_of(LEAST_ALPHA));
        // Nothing stands in front of the face of a section.
        if (tile->at_section) covered &= floats_less(nearness, floats_load(tile->floor + place));
        count += record_triangles(map, tile, place, mask_without(covered, open));
        if (!peels) continue;
        floats_store(tile->floor + place, floats_select(open, nearness, floats_of(0)));
        ints_store(tile->floor_ranks + place, ints_load(tile->ranks + place));
        any_open |= mask_any(open);
    }
    map->lit_pixels += count;
    return any_open;
}

void KERNEL(light_survey)(LightMap *map, Tile *tile) {
    tile_aim(tile, 0, 0);
    KERNEL(layers_begin_first)(tile);
    while (!progress_cancelled(tile->frame->def->progress) && KERNEL(pipeline_find_visible)(tile) &&
           survey_layer(map, tile))
        KERNEL(layers_begin_next)(tile);
}
