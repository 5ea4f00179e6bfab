#include "render/composite/backdrop.h"

#include "render/shade/panorama.h"
#include "render/tile/pixels.h"

static Colours sky_at(const Tile *tile, int place) {
    const Frame *frame = tile->frame;
    const Texture *sky = &frame->def->surroundings.backdrop->sky;
    // Parallel rays would all see one point of it, so they get the sky of the same view in perspective.
    Floats unit = floats_of(tile->lens.orthographic ? frame->per_focal_distance : 1);
    Vectors ray = pixels_rays(tile, place);
    PanoramaPoints at = panorama_points(
        vectors_transform(frame->to_environment, (Vectors){ray.x * unit, ray.y * unit, ray.z}));
    Colours colour = colours_unpack(texture_lookup(sky, frame->sky_level, at.u, at.v));
    return (Colours){colour.r, colour.g, colour.b, floats_of(1)};
}

// The ground is seen only from above.
static Floats darkness_at(const Tile *tile, int place) {
    const Frame *frame = tile->frame;
    Vectors start = vectors_of(frame->eye_over_ground), ray = pixels_rays(tile, place);
    if (tile->lens.orthographic)
        start =
            vectors_add(start, vectors_transform(frame->to_ground, (Vectors){ray.x, ray.y, floats_of(0)}));
    Vectors step = vectors_transform(frame->to_ground, pixels_sight(tile, place));
    Vectors hit = vectors_add_scaled(start, step, -start.z / step.z);
    Mask meets = floats_less(step.z, floats_of(0)) & floats_less(floats_abs(hit.x - 0.5F), floats_of(0.5F)) &
                 floats_less(floats_abs(hit.y - 0.5F), floats_of(0.5F));
    if (!tile->lens.orthographic) meets &= floats_less(floats_of(0), start.z);
    if (!mask_any(meets)) return floats_of(0);
    return floats_select(
        meets, channel_unpack(texture_lookup(&frame->def->surroundings.shadow->darkness, 0, hit.x, hit.y), 3),
        floats_of(0));
}

void KERNEL(backdrop_add)(const Tile *tile, Pixel *colours) {
    const FrameDef *def = tile->frame->def;
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Ints pixels = ints_load(colours + place);
        Mask is_open = ints_less(ints_byte(pixels, 3), ints_of(255));
        if (!mask_any(is_open)) continue;
        Colours front = colours_unpack(pixels),
                back = def->surroundings.backdrop ? sky_at(tile, place) : colours_of(def->look.background);
        // The shadow is a black veil, so over a transparent background it stays one.
        Floats darkness = def->surroundings.shadow ? darkness_at(tile, place) : floats_of(0);
        Floats shown = (1.0F - front.a) * (1.0F - darkness) * back.a,
               alpha = front.a + (1.0F - front.a) * darkness + shown;
        Colours sums = {front.r * front.a + back.r * shown, front.g * front.a + back.g * shown,
                        front.b * front.a + back.b * shown, alpha};
        ints_store_where(colours + place, is_open,
                         colours_pack(colours_scale(sums, 1.0F / floats_max(alpha, floats_of(1e-6F)))));
    }
}
