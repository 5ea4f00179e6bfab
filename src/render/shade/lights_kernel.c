#include "render/shade/lights.h"

#include "render/shade/decal.h"

static void light_in_studio(const Surfaces *surfaces, Lit *restrict lit) {
    const Tile *tile = surfaces->tile;
    float intensity = tile->frame->def->look.light_intensity;
    // In a loop of their own: a root, a division and another root in a row are too long a wait.
    Floats per_length[QUEUE_LENGTH];
    int count = surfaces->count;
    for (int i = 0; i < count; i++) per_length[i] = 1.0F / vectors_length(surfaces->normals[i]);
    for (int i = 0; !tile->frame->light_map && i < count; i++)
        lit[i] = light_studio(vectors_scale(surfaces->normals[i], per_length[i]), intensity, floats_of(1),
                              floats_of(1));
    for (int i = 0; tile->frame->light_map && i < count; i++)
        lit[i] = light_studio(vectors_scale(surfaces->normals[i], per_length[i]), intensity,
                              ambient_share(surfaces, i), key_share(surfaces, i));
}

static void light_plainly(const Surfaces *surfaces, Shading shading, Lit *restrict lit) {
    const Tile *tile = surfaces->tile;
    const Vectors *normals = surfaces->normals;
    float intensity = tile->frame->def->look.light_intensity;
    int count = surfaces->count;
    if (shading == SHADING_LAMP)
        for (int i = 0; i < count; i++)
            lit[i].shade = light_lamp(surfaces, surfaces->places[i], normals[i], intensity);
    else if (shading == SHADING_SUN)
        for (int i = 0; i < count; i++)
            lit[i].shade = light_sun(surfaces, surfaces->places[i], normals[i], intensity);
    else
        for (int i = 0; i < count; i++) lit[i].shade = light_head_on(normals[i], intensity);
    // These have no separate lights, so occlusion and shadows darken the whole.
    for (int i = 0; tile->frame->light_map && i < count; i++)
        lit[i].shade *= floats_sqrt(ambient_share(surfaces, i) * (0.45F + 0.55F * key_share(surfaces, i)));
}

// Nothing here is negative.
INLINE Words byte_from(Floats value) { return (Words)ints_round(floats_min(value, floats_of(255))); }

// A texel's channel, left where it is in the word: the base colour's factor makes up for that.
INLINE Floats channel_in_place(Ints texels, int byte) { return floats_from_ints(texels & (255 << 8 * byte)); }

// Colours count up to 255 here, as texels do.
INLINE void mix(const Surfaces *surfaces, const Lit *lit, const Ints *texels, bool textured, bool coloured,
                bool shines, Ints *restrict pixels) {
    Colour base = surfaces->draw->base;
    base = textured ? (Colour){base.r / 65536, base.g / 256, base.b, 1}
                    : (Colour){base.r * 255, base.g * 255, base.b * 255, 1};
    for (int i = 0, count = surfaces->count; i < count; i++) {
        Colours c = colours_scale(colours_of(base), lit[i].shade);
        if (coloured) c = colours_multiply(c, surfaces->colours[i]);
        if (textured)
            c = colours_multiply(c, (Colours){channel_in_place(texels[i], 2), channel_in_place(texels[i], 1),
                                              channel_in_place(texels[i], 0), c.a});
        if (shines) c = (Colours){c.r + lit[i].shine, c.g + lit[i].shine, c.b + lit[i].shine, c.a};
        pixels[i] = (Ints)(byte_from(c.r) << 16 | byte_from(c.g) << 8 | byte_from(c.b) | 0xff000000U);
    }
}

INLINE void mix_any(const Surfaces *surfaces, const Lit *lit, const Ints *texels, bool shines, Ints *pixels) {
    if (texels && surfaces_are_tinted(surfaces))
        mix(surfaces, lit, texels, true, true, shines, pixels);
    else if (texels)
        mix(surfaces, lit, texels, true, false, shines, pixels);
    else if (surfaces->needs & NEEDS_COLOURS)
        mix(surfaces, lit, NULL, false, true, shines, pixels);
    else
        mix(surfaces, lit, NULL, false, false, shines, pixels);
}

static void set_alpha(const Surfaces *surfaces, const Ints *texels, Ints *pixels) {
    for (int i = 0; i < surfaces->count; i++) {
        Floats alpha = floats_of(surfaces->draw->base.a);
        if (surfaces->needs & NEEDS_COLOURS) alpha *= surfaces->colours[i].a;
        if (texels) alpha *= channel_unpack(texels[i], 3);
        pixels[i] = (pixels[i] & 0xffffff) | (Ints)(channel_pack(alpha) << 24);
    }
}

// Red to the right, green up and blue towards the eye.
static void show_normals(const Surfaces *surfaces, Ints *pixels) {
    for (int i = 0; i < surfaces->count; i++) {
        Vectors n = vectors_normalize(surfaces->normals[i]);
        pixels[i] = colours_pack(
            (Colours){0.5F + 0.5F * n.x, 0.5F - 0.5F * n.y, 0.5F - 0.5F * n.z, channel_unpack(pixels[i], 3)});
    }
}

// Every face is grey, or red if it leans out too far.
static void show_overhangs(const Surfaces *surfaces, const Lit *lit, Ints *pixels) {
    const Frame *frame = surfaces->tile->frame;
    for (int i = 0; i < surfaces->count; i++) {
        Mask leans = floats_less(vectors_length(surfaces->normals[i]) * frame->overhang_sine,
                                 vectors_along(surfaces->normals[i], frame->down));
        Floats grey = floats_min(lit[i].shade, floats_of(1)) * 0.82F,
               rest = floats_select(leans, grey * 0.12F, grey);
        pixels[i] = colours_pack((Colours){floats_select(leans, 0.45F + 0.6F * grey, grey), rest, rest,
                                           channel_unpack(pixels[i], 3)});
    }
}

void KERNEL(surfaces_light_simply)(const Surfaces *surfaces, Ints pixels[QUEUE_LENGTH]) {
    Shading shading = surfaces->draw->shading;
    Lit lit[QUEUE_LENGTH];
    if (shading == SHADING_AUTO)
        light_in_studio(surfaces, lit);
    else if (shading == SHADING_UNLIT || shading == SHADING_NORMALS)
        for (int i = 0; i < surfaces->count; i++) lit[i].shade = floats_of(1);
    else
        light_plainly(surfaces, shading, lit);

    MapTexels sampled;
    const Ints *texels = draw_uses_map(surfaces->draw, MAP_BASE) ? sampled[MAP_BASE] : NULL;
    if (texels) KERNEL(surfaces_sample)(surfaces, sampled);
    if (texels && surfaces->draw->decal) decal_lay(surfaces, sampled[MAP_BASE]);
    if (shading == SHADING_AUTO)
        mix_any(surfaces, lit, texels, true, pixels);
    else
        mix_any(surfaces, lit, texels, false, pixels);
    if (surfaces->draw->translucent) set_alpha(surfaces, texels, pixels);
    if (shading == SHADING_NORMALS) show_normals(surfaces, pixels);
    if (shading == SHADING_OVERHANG) show_overhangs(surfaces, lit, pixels);
}
