#include "formats/gltf/specular.h"

// What a non-metal reflects when seen head on.
static const float dielectric = 0.04F;

static float brightness(const float c[3]) {
    return sqrtf(0.299F * c[0] * c[0] + 0.587F * c[1] * c[1] + 0.114F * c[2] * c[2]);
}

// With metalness m and base colour b, the two models agree when
//   diffuse * (1 - specular) = b * (1 - dielectric) * (1 - m)
//   specular = dielectric * (1 - m) + b * m
// Eliminating b leaves a quadratic in m. Each equation then gives b: the first is the better for non-metals,
// and the second for metals.
void specular_apply(const SpecularGloss *factors, Material *material) {
    const float diffuse[3] = {factors->diffuse.r, factors->diffuse.g, factors->diffuse.b};
    const float *specular = factors->specular;
    float scatter = (1 - fmaxf(specular[0], fmaxf(specular[1], specular[2]))) / (1 - dielectric);
    float shine = brightness(specular), metal = 0;
    if (shine > dielectric) {
        float b = brightness(diffuse) * scatter + shine - 2 * dielectric, c = dielectric - shine;
        metal = (float)clamp((sqrtf(b * b - 4 * dielectric * c) - b) / (2 * dielectric), 0, 1);
    }
    float base[3];
    for (int i = 0; i < 3; i++) {
        float as_paint = diffuse[i] * scatter / fmaxf(1 - metal, 1e-4F);
        float as_metal = (specular[i] - dielectric * (1 - metal)) / fmaxf(metal, 1e-4F);
        base[i] = (float)clamp(as_paint + (as_metal - as_paint) * metal * metal, 0, 1);
    }
    material->base = colour_to_display((Colour){base[0], base[1], base[2], factors->diffuse.a});
    material->metallic = metal;
    material->roughness = 1 - factors->glossiness;
}

typedef struct {
    const SpecularGloss *factors;
    const Texture *diffuse, *specular;
    float linear[256]; // of each display value
    int width, height;
    Pixel *base, *metal_roughness;
} Bake;

// The two textures may differ in size. The result is linear.
static Colour texel_under(const Bake *bake, const Texture *texture, size_t x, size_t y) {
    if (!texture) return (Colour){1, 1, 1, 1};
    size_t column = x * texture->width / bake->width, row = y * texture->height / bake->height;
    Pixel p = texture->texels[texture->level_start[0] + (row + 1) * (texture->width + 2) + column + 1];
    return (Colour){bake->linear[p >> 16 & 255], bake->linear[p >> 8 & 255], bake->linear[p & 255],
                    (float)(p >> 24) / 255};
}

static void bake_row(void *context, size_t y, int worker) {
    (void)worker;
    const Bake *bake = context;
    const SpecularGloss *k = bake->factors;
    for (size_t x = 0; x < (size_t)bake->width; x++) {
        Colour d = texel_under(bake, bake->diffuse, x, y), s = texel_under(bake, bake->specular, x, y);
        SpecularGloss here = {
            {d.r * k->diffuse.r, d.g * k->diffuse.g, d.b * k->diffuse.b, d.a * k->diffuse.a},
            {s.r * k->specular[0], s.g * k->specular[1], s.b * k->specular[2]},
            s.a * k->glossiness};
        Material result;
        specular_apply(&here, &result);
        bake->base[y * bake->width + x] = pixel_from_colour(result.base);
        bake->metal_roughness[y * bake->width + x] =
            pixel_from_colour((Colour){1, result.roughness, result.metallic, 1});
    }
}

static bool add_texture(Scene *scene, const TextureDef *def, MaterialMap *map, Error *error) {
    Texture texture;
    map->texture = (int32_t)scene->texture_count;
    return texture_create(&texture, def, error) && scene_add_texture(scene, &texture, error);
}

bool specular_bake(Gltf *gltf, const SpecularGloss *factors, Material *material, Scene *scene, Error *error) {
    MaterialMap *base = &material->maps[MAP_BASE], *metal_roughness = &material->maps[MAP_METAL_ROUGHNESS];
    const Texture *diffuse = base->texture == NO_TEXTURE ? NULL : &scene->textures[base->texture];
    const Texture *specular = &scene->textures[metal_roughness->texture];
    if (base->texture == NO_TEXTURE) *base = *metal_roughness;
    const Texture *model = &scene->textures[base->texture]; // for the way that the results are sampled
    Bake bake = {.factors = factors,
                 .diffuse = diffuse,
                 .specular = specular,
                 .width = int_max(model->width, specular->width),
                 .height = int_max(model->height, specular->height)};
    for (int i = 0; i < 256; i++) bake.linear[i] = channel_to_linear((float)i / 255);
    size_t area = (size_t)bake.width * (size_t)bake.height;
    // Images shrink far more than geometry does, so each pays for one conversion of its own.
    if (scene->texture_count < 3 * scene->images_decoded) gltf->byte_limit += 2 * area * sizeof(Pixel);
    bake.base = gltf_allocate(gltf, 2 * area, sizeof(Pixel), error);
    if (!bake.base) return false;
    bake.metal_roughness = bake.base + area;
    pool_run(gltf->input->def->pool, (size_t)bake.height, bake_row, &bake);

    material->base = (Colour){1, 1, 1, 1};
    material->metallic = material->roughness = 1;
    TextureDef def = {bake.base, bake.width, bake.height, 0, model->wrap_u, model->wrap_v, model->nearest};
    bool ok = add_texture(scene, &def, base, error);
    def.pixels = bake.metal_roughness;
    ok = ok && add_texture(scene, &def, metal_roughness, error);
    free(bake.base);
    return ok;
}
