#include "render/shade/physical.h"

#include "render/shade/decal.h"
#include "render/shade/panorama.h"

INLINE Vectors vectors_multiply(Vectors a, Vectors b) { return (Vectors){a.x * b.x, a.y * b.y, a.z * b.z}; }

static void find_albedo(const Surfaces *surfaces, const Ints *texels, PbrInputs *restrict pbr,
                        Floats *restrict alpha) {
    Vectors base = colours_to_linear(colours_of(surfaces->draw->base));

    for (int i = 0; i < surfaces->count; i++) {
        Vectors albedo = base;
        alpha[i] = floats_of(surfaces->draw->base.a);
        if (surfaces_are_tinted(surfaces)) {
            albedo = vectors_multiply(albedo, colours_to_linear(surfaces->colours[i]));
            alpha[i] *= surfaces->colours[i].a;
        }
        if (texels) {
            Colours texel = colours_unpack(texels[i]);
            albedo = vectors_multiply(albedo, colours_to_linear(texel));
            alpha[i] *= texel.a;
        }
        pbr[i].albedo = albedo;
    }
}

static void find_finish(const Surfaces *surfaces, const Ints *finishes, const Ints *openings,
                        PbrInputs *restrict pbr) {
    const Material *material = surfaces->draw->material;
    for (int i = 0; i < surfaces->count; i++) {
        Colours finish = colours_unpack(finishes ? finishes[i] : ints_of(-1));
        pbr[i].metallic = floats_clamp(finish.b * material->metallic, 0, 1);
        pbr[i].roughness = floats_clamp(finish.g * material->roughness, 0.03F, 1);
        Floats open = floats_of(1);
        if (openings) open += (channel_unpack(openings[i], 2) - 1.0F) * material->occlusion_strength;
        pbr[i].ambient_share = ambient_share(surfaces, i) * open;
        pbr[i].key_share = key_share(surfaces, i) * (0.5F + 0.5F * open);
    }
}

static void find_directions(const Surfaces *surfaces, const Ints *texels, PbrInputs *restrict pbr) {
    for (int i = 0; i < surfaces->count; i++) {
        pbr[i].normal = vectors_normalize(surfaces->normals[i]);
        pbr[i].sight = vectors_normalize(surfaces_sight(surfaces, surfaces->places[i]));
    }
    if (!texels) return;
    float strength = surfaces->draw->material->normal_scale;
    for (int i = 0; i < surfaces->count; i++) {
        Vectors normal = pbr[i].normal, right = surfaces->tangents[0][i];
        right = vectors_normalize(vectors_add_scaled(right, normal, -vectors_dot(right, normal)));
        Vectors up = vectors_cross(normal, right);
        Colours bend = colours_unpack(texels[i]);
        Floats upward = floats_flip((bend.g - 0.5F) * strength, vectors_dot(up, surfaces->tangents[1][i]));
        Vectors bent =
            vectors_add_scaled(vectors_scale(normal, bend.b - 0.5F), right, (bend.r - 0.5F) * strength);
        pbr[i].normal = vectors_add_scaled(bent, up, upward);
    }
    for (int i = 0; i < surfaces->count; i++) pbr[i].normal = vectors_normalize(pbr[i].normal);
}

static void add_glow(const Surfaces *surfaces, const Ints *texels, Vectors *restrict light) {
    const float *emissive = surfaces->draw->material->emissive;
    if (emissive[0] == 0 && emissive[1] == 0 && emissive[2] == 0) return;

    for (int i = 0; i < surfaces->count; i++) {
        // Most of a map of what glows is black.
        if (texels && !mask_any(ints_less(ints_of(0), texels[i] & 0xffffff))) continue;
        Vectors glow = vectors_of(emissive);
        if (texels) glow = vectors_multiply(glow, colours_to_linear(colours_unpack(texels[i])));
        light[i] = vectors_add(light[i], glow);
    }
}

static void light_in_studio(const Surfaces *surfaces, const PbrInputs *pbr, Vectors *restrict light) {
    Floats reflected[QUEUE_LENGTH];
    int count = surfaces->count;
    for (int i = 0; i < count; i++) light[i] = mirror_direction(&pbr[i]);
    for (int i = 0; i < count; i++) reflected[i] = reflected_light(&pbr[i], light[i]);
    for (int i = 0; i < count; i++) {
        Floats scattered = diffuse_light(pbr[i].normal, pbr[i].ambient_share, pbr[i].key_share) * MATT_GAIN;
        light[i] = leaving_light(&pbr[i], (Vectors){reflected[i], reflected[i], reflected[i]},
                                 (Vectors){scattered, scattered, scattered});
    }
}

static void light_in_environment(const Surfaces *surfaces, const PbrInputs *pbr, Vectors *restrict light) {
    const Frame *frame = surfaces->tile->frame;
    const Environment *environment = frame->def->surroundings.light;
    PanoramaPoints mirrored[QUEUE_LENGTH], normals[QUEUE_LENGTH];
    Vectors scattered[QUEUE_LENGTH];
    int count = surfaces->count;
    for (int i = 0; i < count; i++)
        light[i] = vectors_transform(frame->to_environment, mirror_direction(&pbr[i]));
    for (int i = 0; i < count; i++) mirrored[i] = panorama_points(light[i]);
    for (int i = 0; i < count; i++)
        normals[i] = panorama_points(vectors_transform(frame->to_environment, pbr[i].normal));
    for (int i = 0; i < count; i++)
        light[i] = environment_reflected(environment, mirrored[i], pbr[i].roughness);
    for (int i = 0; i < count; i++) scattered[i] = environment_scattered(environment, normals[i]);
    for (int i = 0; i < count; i++) {
        // What faces away from the sun has none of its light to lose.
        Floats direct =
            environment->directness * floats_clamp(3.0F * vectors_along(pbr[i].normal, frame->sun), 0, 1);
        light[i] = vectors_scale(leaving_light(&pbr[i], light[i], scattered[i]),
                                 floats_lerp(pbr[i].ambient_share, pbr[i].key_share, direct));
    }
}

INLINE Colours grey(Floats value) { return (Colours){value, value, value, value}; }

// Numbers are shown as they are, and colours in display values. Normals are coloured as SHADING_NORMALS has
// them.
static void show_channel(const Surfaces *surfaces, const PbrInputs *pbr, const Floats *alpha,
                         const Ints *glows, Ints *pixels) {
    Channel channel = surfaces->tile->frame->def->channel;
    Vectors colours[QUEUE_LENGTH] = {0};
    if (channel == CHANNEL_EMISSIVE) add_glow(surfaces, glows, colours);
    for (int i = 0; i < surfaces->count; i++) {
        Floats opacity = surfaces->draw->translucent ? alpha[i] : floats_of(1);
        Vectors n = pbr[i].normal, colour = channel == CHANNEL_BASE_COLOUR ? pbr[i].albedo : colours[i];
        Colours shown = channel == CHANNEL_METALLIC    ? grey(pbr[i].metallic)
                        : channel == CHANNEL_ROUGHNESS ? grey(pbr[i].roughness)
                        : channel == CHANNEL_OCCLUSION ? grey(pbr[i].ambient_share)
                        : channel == CHANNEL_OPACITY   ? grey(opacity)
                        : channel == CHANNEL_NORMAL
                            ? (Colours){0.5F + 0.5F * n.x, 0.5F - 0.5F * n.y, 0.5F - 0.5F * n.z, opacity}
                            : colours_for_display((Colours){colour.x, colour.y, colour.z, opacity});
        shown.a = channel == CHANNEL_OPACITY ? floats_of(1) : opacity;
        pixels[i] = colours_pack(shown);
    }
}

void KERNEL(surfaces_light_physically)(const Surfaces *surfaces, Ints pixels[QUEUE_LENGTH]) {
    int count = surfaces->count;
    MapTexels sampled;
    KERNEL(surfaces_sample)(surfaces, sampled);
    if (surfaces->draw->decal) decal_lay(surfaces, sampled[MAP_BASE]);
    const Ints *texels[MAP_COUNT]; // NULL for a map that the material lacks
    for (MapKind kind = 0; kind < MAP_COUNT; kind++)
        texels[kind] = draw_uses_map(surfaces->draw, kind) ? sampled[kind] : NULL;

    PbrInputs pbr[QUEUE_LENGTH];
    Floats alpha[QUEUE_LENGTH];
    find_albedo(surfaces, texels[MAP_BASE], pbr, alpha);
    find_finish(surfaces, texels[MAP_METAL_ROUGHNESS], texels[MAP_OCCLUSION], pbr);
    find_directions(surfaces, texels[MAP_NORMAL], pbr);

    const FrameDef *def = surfaces->tile->frame->def;
    if (def->channel != CHANNEL_NONE) {
        show_channel(surfaces, pbr, alpha, texels[MAP_EMISSIVE], pixels);
        return;
    }
    Vectors light[QUEUE_LENGTH];
    if (def->surroundings.light)
        light_in_environment(surfaces, pbr, light);
    else
        light_in_studio(surfaces, pbr, light);
    for (int i = 0; i < count; i++) light[i] = vectors_scale(light[i], floats_of(def->look.light_intensity));
    add_glow(surfaces, texels[MAP_EMISSIVE], light);
    for (int i = 0; i < count; i++) light[i] = tone_map(light[i]);
    for (int i = 0; i < count; i++)
        pixels[i] = colours_pack((Colours){display_from_linear(light[i].x), display_from_linear(light[i].y),
                                           display_from_linear(light[i].z),
                                           surfaces->draw->translucent ? alpha[i] : floats_of(1)});
}
