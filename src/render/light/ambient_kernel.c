// Ambient occlusion from horizons (Bavoil, Sainz and Dimitrov, 2008). A pixel steps across the picture in
// four directions, and keeps the highest thing above its own surface in each. A matt surface gets the share
// sin^2 e of its light from below the elevation e. Only what the picture shows can block light, so the cost
// does not depend on the model.
#include "render/light/light.h"
#include "render/light/receivers.h"

// In heights of the picture, at the depth of the pixel: how far away things still block light. So the look
// does not depend on the model's size, and a roof does not put out the light in the room beneath it.
#define AMBIENT_REACH 0.3F

// Half of what surrounds a pixel is hidden from the eye. Against rays traced into the scene, the horizons
// that are seen give a closer picture if they count this much more, and from this much further.
#define UNSEEN_GAIN 1.5F
#define UNSEEN_REACH 1.33F

enum { STEPS = 5 };

INLINE Floats find_horizon(const LightMap *map, const Frame *frame, const LightReceivers *from, Floats x,
                           float y, Floats across, Floats down, Floats jitter) {
    const View *view = &frame->view;
    Vectors eye = vectors_add_scaled(from->point, from->normal, from->lift);
    Floats per_reach = 1.0F / (from->height * (AMBIENT_REACH * UNSEEN_REACH)), most = floats_of(0);
    for (int step = 0; step < STEPS; step++) {
        // Closer together near the pixel, and no further than things count for much.
        Floats share = (jitter + (float)step) * (1.0F / STEPS),
               pixels = 1.0F + share * share * (0.7F * AMBIENT_REACH * (float)view->height);
        Ints column = ints_round(floats_clamp(x + across * pixels, 0, (float)(view->width - 1)));
        Ints row = ints_round(floats_clamp(y + down * pixels, 0, (float)(view->height - 1)));
        Floats nearness =
            floats_gather(map->nearness + light_place(map, 0, 0), row * (int32_t)map->pitch + column);
        Vectors towards = vectors_scale(
            vectors_sub(light_points(map, frame, floats_from_ints(column), floats_from_ints(row), nearness),
                        eye),
            per_reach);
        Floats rise = floats_positive(vectors_dot(towards, from->normal)),
               squared = vectors_dot(towards, towards);
        Floats blocked =
            floats_clamp(UNSEEN_GAIN * rise * rise / squared, 0, 1) * light_fading(floats_sqrt(squared));
        most =
            floats_select(floats_less(floats_of(NEARNESS_NONE), nearness), floats_max(most, blocked), most);
    }
    return most;
}

void KERNEL(light_ambient_rows)(const LightMap *map, const Frame *frame, int begin, int end) {
    for (int y = begin; y < end; y++)
        for (int x = 0; x < frame->view.width; x += LANES) {
            LightReceivers from;
            if (!light_receivers(&from, map, frame, x, y)) continue;
            Floats sum = floats_of(0), across = from.turn[0], down = from.turn[1];
            for (int direction = 0; direction < 4; direction++) {
                Floats jitter = from.jitter + 0.25F * (float)direction, turned = -down;
                sum += find_horizon(map, frame, &from, floats_from_ints(x + lane_numbers()), (float)y, across,
                                    down, jitter - floats_floor(jitter));
                down = across;
                across = turned;
            }
            ints_store_where(map->losses + light_place(map, x, y), from.lit,
                             ints_round(sum * (FULL_LOSS / 4.0F)));
        }
}
