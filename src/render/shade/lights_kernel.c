#include "render/shade/lights.h"

#include "render/shade/surfaces.h"

static void light_in_studio(const Surfaces *surfaces, Lit *restrict lit) {
    const Tile *tile = surfaces->tile;
    float intensity = tile->frame->def->look.light_intensity;
    if (!tile->frame->light_map) {
        for (int i = 0; i < surfaces->count; i++)
            lit[i] = light_studio(surfaces->normals[i], intensity, floats_of(1), floats_of(1));
        return;
    }
    for (int i = 0; i < surfaces->count; i++) {
        int place = surfaces->patches[i].place;
        lit[i] =
            light_studio(surfaces->normals[i], intensity, ambient_share(tile, place), key_share(tile, place));
    }
}

static void light_plainly(const Surfaces *surfaces, Shading shading, Lit *restrict lit) {
    const Tile *tile = surfaces->tile;
    const Patch *patches = surfaces->patches;
    const Vectors *normals = surfaces->normals;
    float intensity = tile->frame->def->look.light_intensity;
    int count = surfaces->count;
    if (shading == SHADING_LAMP)
        for (int i = 0; i < count; i++)
            lit[i] = (Lit){.shade = light_lamp(tile, patches[i].place, normals[i], intensity)};
    else if (shading == SHADING_SUN)
        for (int i = 0; i < count; i++)
            lit[i] = (Lit){.shade = light_sun(tile, patches[i].place, normals[i], intensity)};
    else
        for (int i = 0; i < count; i++) lit[i] = (Lit){.shade = light_head_on(normals[i], intensity)};
    // These have no separate lights, so occlusion and shadows darken the whole.
    for (int i = 0; tile->frame->light_map && i < count; i++)
        lit[i].shade *= floats_sqrt(ambient_share(tile, patches[i].place) *
                                    (0.45F + 0.55F * key_share(tile, patches[i].place)));
}

INLINE Words byte_from(Floats value) { return (Words)ints_round(floats_clamp(value, 0, 255)); }

// Colours count up to 255 here, as texels do.
INLINE void mix(const Surfaces *surfaces, const Lit *lit, const Ints *texels, bool textured, bool coloured,
                Ints *restrict pixels) {
    Colour base = surfaces->draw->base;
    float full = textured ? 1 : 255;
    base = (Colour){base.r * full, base.g * full, base.b * full, base.a * full};
    bool translucent = surfaces->draw->translucent;
    for (int i = 0; i < surfaces->count; i++) {
        Colours c = colours_of(base);
        if (coloured) c = colours_multiply(c, surfaces->colours[i]);
        if (textured)
            c = colours_multiply(c, (Colours){floats_from_ints(ints_byte(texels[i], 2)),
                                              floats_from_ints(ints_byte(texels[i], 1)),
                                              floats_from_ints(ints_byte(texels[i], 0)),
                                              floats_from_ints(ints_byte(texels[i], 3))});
        Floats shine = lit[i].shine * 255.0F;
        Words rgb = byte_from(c.r * lit[i].shade + shine) << 16 | byte_from(c.g * lit[i].shade + shine) << 8 |
                    byte_from(c.b * lit[i].shade + shine);
        pixels[i] = (Ints)(translucent ? rgb | byte_from(c.a) << 24 : rgb | 0xff000000U);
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

void KERNEL(surfaces_light_simply)(const Surfaces *surfaces, Ints pixels[QUEUE_LENGTH]) {
    Shading shading = surfaces->draw->shading;
    Lit lit[QUEUE_LENGTH];
    if (shading == SHADING_AUTO)
        light_in_studio(surfaces, lit);
    else if (shading == SHADING_UNLIT || shading == SHADING_NORMALS)
        for (int i = 0; i < surfaces->count; i++) lit[i] = (Lit){.shade = floats_of(1)};
    else
        light_plainly(surfaces, shading, lit);

    if (draw_uses_map(surfaces->draw, MAP_BASE)) {
        Ints texels[QUEUE_LENGTH];
        KERNEL(surfaces_sample)(surfaces, MAP_BASE, texels);
        if (surfaces->needs.colours)
            mix(surfaces, lit, texels, true, true, pixels);
        else
            mix(surfaces, lit, texels, true, false, pixels);
    } else if (surfaces->needs.colours) {
        mix(surfaces, lit, NULL, false, true, pixels);
    } else {
        mix(surfaces, lit, NULL, false, false, pixels);
    }
    if (shading == SHADING_NORMALS) show_normals(surfaces, pixels);
}
