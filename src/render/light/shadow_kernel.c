// Soft shadows (Fernando, Percentage-Closer Soft Shadows, 2005): a few texels say how far above a pixel its
// blockers are, which gives the width of its half-shadow, and a few more across that width say how much is
// blocked.
#include "render/light/light.h"
#include "render/light/receivers.h"

enum { SEARCH_TAPS = 5, FILTER_TAPS = 8 };

// The cosine and sine of the golden angle, by which each tap turns from the last.
static const float golden[2] = {-0.7373689F, 0.6754903F};

// The focal distance is in the middle of the middle one. Two bits of a float's exponent are a factor of four.
INLINE Ints cascades_of(const Frame *frame, const LightReceivers *receivers) {
    float at_focus = (float)(frame->view.height * view_pixel_size(&frame->view, frame->view.focal_distance) *
                             frame->per_focal_distance);
    Ints band = (floats_bits(receivers->height * (1 / at_focus)) >> 24) - (127 / 2 - CASCADE_COUNT / 2);
    return ints_min(ints_max(band, ints_of(0)), ints_of(CASCADE_COUNT - 1));
}

enum { VECTORS_IN_ROW = PATCH_SIDE / LANES };

// Returns false if the patch's vector of this number has no pixel that is lit.
INLINE bool patch_receivers(LightReceivers *receivers, const ShadowMap *map, int patch, int vector,
                            size_t *place) {
    int x = patch % map->patch_columns * PATCH_SIDE + vector % VECTORS_IN_ROW * LANES;
    int y = patch / map->patch_columns * PATCH_SIDE + vector / VECTORS_IN_ROW;
    *place = light_place(map->receivers, x, y);
    return light_receivers(receivers, map->receivers, map->frame, x, y);
}

void KERNEL(shadow_survey_patch)(const ShadowMap *map, int patch) {
    Floats low[CASCADE_COUNT][4], high[CASCADE_COUNT][4];
    uint32_t used = 0;
    for (int vector = 0; vector < PATCH_SIDE * VECTORS_IN_ROW; vector++) {
        LightReceivers receivers;
        size_t place;
        if (!patch_receivers(&receivers, map, patch, vector, &place)) continue;
        Vectors p = vectors_transform(map->to_light, receivers.point);
        const Floats values[4] = {p.x, p.y, p.z, receivers.height};
        Ints cascades = cascades_of(map->frame, &receivers);
        for (uint32_t rest = mask_bits(receivers.lit & floats_less(vectors_dot(p, p), floats_of(1e30F)));
             rest;) {
            int cascade = ints_lane(&cascades, lowest_bit(rest));
            Mask own = mask_from_bits(rest) & ints_equal(cascades, ints_of(cascade));
            rest &= ~mask_bits(own);
            for (int i = 0; i < 4; i++) {
                if (!(used >> cascade & 1))
                    low[cascade][i] = floats_of(INFINITY), high[cascade][i] = floats_of(-INFINITY);
                low[cascade][i] = floats_select(own, floats_min(low[cascade][i], values[i]), low[cascade][i]);
                high[cascade][i] =
                    floats_select(own, floats_max(high[cascade][i], values[i]), high[cascade][i]);
            }
            used |= 1U << cascade;
        }
    }
    for (int cascade = 0; cascade < CASCADE_COUNT; cascade++) {
        PatchBounds *bounds = &map->patches[patch][cascade];
        for (int i = 0; i < 4; i++) {
            bounds->low[i] = INFINITY, bounds->high[i] = -INFINITY;
            for (int lane = 0; used >> cascade & 1 && lane < LANES; lane++) {
                bounds->low[i] = fminf(bounds->low[i], floats_lane(&low[cascade][i], lane));
                bounds->high[i] = fmaxf(bounds->high[i], floats_lane(&high[cascade][i], lane));
            }
        }
    }
}

// The tile's view has its eye at z = bottom, so a nearness is a height above that.
void KERNEL(shadow_store_tile)(const ShadowMap *map, const Tile *tile) {
    uint32_t *texels = map->texels + shadow_tile_start(map, tile->column, tile->row);
    float per_nearness = map->frame->per_focal_distance / map->per_level;
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Words old = (Words)ints_load(texels + place);
        Ints above = ints_select(ints_equal((Ints)old & TOP_LEVEL, ints_of(0)), (Ints)(old >> 16 << 16),
                                 (Ints)(old << 16));
        Ints level =
            ints_round(floats_clamp(floats_load(tile->nearness + place) * per_nearness, 0, TOP_LEVEL));
        ints_store(texels + place,
                   above | ints_select(ints_equal(ints_load(tile->ids + place), ints_of(ID_NOTHING)),
                                       ints_of(0), level));
    }
}

// Pixels in the map's own terms. Lengths count in texels.
typedef struct {
    Floats x, y, level;
    Floats slope;        // how steeply their surfaces rise towards the light
    Floats across, down; // the direction of the next tap
} Probes;

// How far above the pixels the nearest blocker is, at this distance to the side; 0 where there is none.
INLINE Floats tap(const ShadowMap *map, Probes *probes, Floats radius) {
    Ints x = ints_round(floats_clamp(probes->x + probes->across * radius, 0, (float)(map->width - 1)));
    Ints y = ints_round(floats_clamp(probes->y + probes->down * radius, 0, (float)(map->height - 1)));
    Floats turned = probes->across * golden[0] - probes->down * golden[1];
    probes->down = probes->across * golden[1] + probes->down * golden[0];
    probes->across = turned;
    _Static_assert(TILE_WIDTH == 1 << 7 && TILE_HEIGHT == 1 << 6, "for the shifts");
    Ints place = ((y >> 6) * map->tile_columns + (x >> 7)) * TILE_PIXELS +
                 TILE_PLACE(x & (TILE_WIDTH - 1), y & (TILE_HEIGHT - 1));
    Words texel = (Words)ints_gather(map->texels, place);
    // The pixel's own surface may rise this far by there.
    Floats least = (radius + 1.0F) * probes->slope + 0.5F;
    float per_level = map->per_level / map->texel;
    Floats own = (floats_from_ints((Ints)(texel & TOP_LEVEL)) - probes->level) * per_level;
    Floats gap = floats_select(floats_less(least, own), own,
                               (floats_from_ints((Ints)(texel >> 16)) - probes->level) * per_level);
    return floats_select(floats_less(least, gap), gap, floats_of(0));
}

INLINE Floats find_loss(const ShadowMap *map, Probes *probes, const LightReceivers *receivers, Mask wanted) {
    Floats widest = receivers->height * (WIDEST_PENUMBRA / map->texel),
           reach = receivers->height * (KEY_REACH / map->texel);
    Floats sum = floats_of(0), count = floats_of(0);
    for (int i = 0; i < SEARCH_TAPS; i++) {
        Floats share = (receivers->jitter + (float)i) * (1.0F / SEARCH_TAPS),
               radius = i ? share * share * widest : floats_of(1);
        Floats gap = tap(map, probes, radius);
        Mask blocks = floats_less(radius - 1.0F, gap * KEY_RADIUS) & floats_less(gap, reach);
        sum += floats_select(blocks, gap, floats_of(0));
        count += floats_select(blocks, floats_of(1), floats_of(0));
    }
    Mask found = wanted & floats_less(floats_of(0), count);
    if (!mask_any(found)) return floats_of(0);
    Floats penumbra = floats_max(floats_min(sum / count * KEY_RADIUS, widest), floats_of(1)),
           loss = floats_of(0);
    for (int i = 0; i < FILTER_TAPS; i++) {
        Floats gap =
            tap(map, probes, floats_sqrt((receivers->jitter + (float)i) * (1.0F / FILTER_TAPS)) * penumbra);
        loss += floats_select(floats_less(floats_of(0), gap), light_fading(gap / reach), floats_of(0));
    }
    return floats_select(found, loss * (1.0F / FILTER_TAPS), floats_of(0));
}

void KERNEL(shadow_light_patch)(const ShadowMap *map, int patch) {
    LightMap *light_map = map->receivers;
    bool is_sun =
        map->frame->def->look.shading == SHADING_SUN; // which lights a thin face from behind as well
    uint64_t total = 0;
    for (int vector = 0; vector < PATCH_SIDE * VECTORS_IN_ROW; vector++) {
        LightReceivers receivers;
        size_t place;
        if (!patch_receivers(&receivers, map, patch, vector, &place)) continue;
        Vectors p = vectors_transform(map->to_light, receivers.point),
                normal = vectors_transform(map->to_light, receivers.normal);
        Mask wanted = receivers.lit & ints_equal(cascades_of(map->frame, &receivers), ints_of(map->cascade)) &
                      floats_less(floats_of(map->slab[0]), p.z) &
                      floats_at_most(p.z, floats_of(map->slab[1]));
        if (!mask_any(wanted)) continue;
        if (is_sun) normal = vectors_flip(normal, -normal.z);
        p = vectors_add_scaled(p, normal, receivers.lift + map->texel);
        Floats facing = floats_max(-normal.z, floats_of(0.2F)), cosine = receivers.turn[0],
               sine = receivers.turn[1];
        // Twice doubled, the pixels' angles part a whole turn.
        for (int i = 0; i < 2; i++) {
            Floats doubled = cosine * cosine - sine * sine;
            sine = 2.0F * sine * cosine;
            cosine = doubled;
        }
        Probes probes = {(p.x - map->corner[0]) / map->texel,
                         (p.y - map->corner[1]) / map->texel,
                         (map->bottom - p.z) / map->per_level,
                         floats_sqrt(floats_positive(1.0F - facing * facing)) / facing,
                         cosine,
                         sine};
        Floats set = is_sun ? floats_of(0)
                            : floats_clamp(0.5F + normal.z * (0.5F / KEY_RADIUS), 0, 1); // below its horizon
        Mask lit = wanted & floats_less(set, floats_of(1));
        Floats loss = mask_any(lit) ? floats_max(find_loss(map, &probes, &receivers, lit), set) : set;
        uint32_t *losses = light_map->losses + place;
        Ints packed =
            ints_select(wanted, ints_round(floats_clamp(loss, 0, 1) * (float)FULL_LOSS), ints_of(0));
        ints_store(losses, ints_load(losses) | packed << 16);
        for (int lane = 0; lane < LANES; lane++) total += (uint64_t)ints_lane(&packed, lane);
    }
    light_map->key_losses += total;
}
