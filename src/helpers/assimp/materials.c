#include "helpers/assimp/materials.h"

#include "base/file.h"
#include "base/memory.h"

#include <assimp/material.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const struct aiScene *imported;
    const struct aiMaterial *from;
    ImageList *images;
    Scene *scene;
    Error *error;
} Conversion;

static bool get_number(const struct aiMaterial *from, const char *key, unsigned type, unsigned index,
                       float *value) {
    ai_real number;
    if (aiGetMaterialFloatArray(from, key, type, index, &number, NULL) != aiReturn_SUCCESS ||
        !isfinite(number))
        return false;
    *value = (float)number;
    return true;
}

static bool get_colour(const struct aiMaterial *from, const char *key, unsigned type, unsigned index,
                       Colour *colour) {
    struct aiColor4D c;
    if (aiGetMaterialColor(from, key, type, index, &c) != aiReturn_SUCCESS) return false;
    *colour = colour_from_pixel(pixel_from_colour((Colour){c.r, c.g, c.b, 1}));
    return true;
}

static bool get_path(const struct aiMaterial *from, enum aiTextureType type, struct aiString *path) {
    return aiGetMaterialString(from, AI_MATKEY_TEXTURE(type, 0), path) == aiReturn_SUCCESS &&
           path->length > 0;
}

static Wrap get_wrap(const struct aiMaterial *from, const char *key, unsigned type, unsigned index) {
    int mode = aiTextureMapMode_Wrap;
    aiGetMaterialIntegerArray(from, key, type, index, &mode, NULL);
    return mode == aiTextureMapMode_Wrap     ? WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                             : WRAP_CLAMP;
}

// Assimp's v points up, and it turns about the image's centre.
static void read_placement(const struct aiMaterial *from, enum aiTextureType type, MaterialMap *map) {
    int set = 0;
    aiGetMaterialIntegerArray(from, AI_MATKEY_UVWSRC(type, 0), &set, NULL);
    map->uv_set = set > 0;
    ai_real t[5] = {0, 0, 1, 1, 0}; // offset, scale, angle
    aiGetMaterialFloatArray(from, AI_MATKEY_UVTRANSFORM(type, 0), t, &(unsigned){5});
    const Affine flip = {{{1, 0, 0, 0}, {0, -1, 0, 1}, {0, 0, 1, 0}}};
    const Affine steps[] = {affine_scaling((Vec3){t[2], t[3], 1}), affine_translation((Vec3){-0.5, -0.5, 0}),
                            affine_rotation((Vec3){0, 0, 1}, t[4]),
                            affine_translation((Vec3){0.5 + t[0], 0.5 + t[1], 0}), flip};
    Affine all = flip;
    for (size_t i = 0; i < COUNT_OF(steps); i++) all = affine_multiply(&steps[i], &all);
    for (int row = 0; row < 2; row++)
        vec3_to_floats((Vec3){all.m[row][0], all.m[row][1], all.m[row][3]}, map->transform[row]);
}

static const char *without_folders(const char *path) {
    const char *name = path_name(path), *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
}

// An embedded image goes by its number, as in "*2", or by the name that it had as a file.
static const struct aiTexture *find_embedded(const struct aiScene *imported, const char *path) {
    size_t number = path[0] == '*' ? strtoul(path + 1, NULL, 10) : SIZE_MAX;
    if (number < imported->mNumTextures) return imported->mTextures[number];
    const struct aiTexture *found = NULL;
    for (unsigned i = 0; i < imported->mNumTextures; i++) {
        const char *name = imported->mTextures[i]->mFilename.data;
        if (strcmp(name, path) == 0) return imported->mTextures[i];
        if (!found && strcmp(without_folders(name), without_folders(path)) == 0)
            found = imported->mTextures[i];
    }
    return found;
}

// Takes the map from the first of the two types that the material has.
static bool read_map(const Conversion *conversion, enum aiTextureType type, enum aiTextureType otherwise,
                     const char *mask, MaterialMap *map) {
    const struct aiMaterial *from = conversion->from;
    struct aiString path;
    if (!get_path(from, type, &path)) type = otherwise;
    if (!get_path(from, type, &path)) return true;
    read_placement(from, type, map);
    ImageRequest request = {.name = path.data,
                            .mask_name = mask && strcmp(mask, path.data) != 0 ? mask : NULL,
                            .wrap_u = get_wrap(from, AI_MATKEY_MAPPINGMODE_U(type, 0)),
                            .wrap_v = get_wrap(from, AI_MATKEY_MAPPINGMODE_V(type, 0))};
    const struct aiTexture *embedded = find_embedded(conversion->imported, path.data);
    if (embedded && embedded->mHeight > 0) {
        scene_warn(conversion->scene, "texture %s: embedded as raw pixels, which swoop does not read",
                   path.data);
        return true;
    }
    char name[sizeof path.data + sizeof embedded->achFormatHint + 1];
    if (embedded) {
        snprintf(name, sizeof name, "%s.%s", path.data, embedded->achFormatHint); // TGA is told by its name
        if (path.data[0] == '*') request.name = name;
        request.bytes = (const uint8_t *)embedded->pcData;
        request.size = embedded->mWidth;
    }
    return image_list_add(conversion->images, &request, map, conversion->error);
}

static void read_factors(const struct aiMaterial *from, Material *material) {
    struct aiString name = {0};
    aiGetMaterialString(from, AI_MATKEY_NAME, &name);
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0) return;
    material->physical = get_colour(from, AI_MATKEY_BASE_COLOR, &material->base);
    material->unpainted = !material->physical && !get_colour(from, AI_MATKEY_COLOR_DIFFUSE, &material->base);
    if (material->physical) {
        material->base = colour_to_display(material->base);
        get_number(from, AI_MATKEY_METALLIC_FACTOR, &material->metallic);
        get_number(from, AI_MATKEY_ROUGHNESS_FACTOR, &material->roughness);
        material->metallic = (float)clamp(material->metallic, 0, 1);
        material->roughness = (float)clamp(material->roughness, 0, 1);
    }
    // Exporters disagree on which end of the scale is clear, and nobody means a model to be invisible.
    // Assimp takes no notice of an FBX transparency factor that comes without a colour.
    float opacity = 1, transparency;
    get_number(from, AI_MATKEY_OPACITY, &opacity);
    if (!(opacity > 0 && opacity < 1) && get_number(from, AI_MATKEY_TRANSPARENCYFACTOR, &transparency))
        opacity = 1 - transparency;
    if (opacity > 0 && opacity < 1) {
        material->base.a = opacity;
        material->alpha_mode = ALPHA_BLEND;
    }
    Colour glow;
    if (!material->physical && get_colour(from, AI_MATKEY_COLOR_EMISSIVE, &glow))
        vec3_to_floats(
            (Vec3){channel_to_linear(glow.r), channel_to_linear(glow.g), channel_to_linear(glow.b)},
            material->emissive);
}

// In these formats a texture takes the place of its factor, rather than multiplying it.
static bool read_maps(const Conversion *conversion, Material *material) {
    MaterialMap *maps = material->maps;
    struct aiString mask;
    bool has_mask = get_path(conversion->from, aiTextureType_OPACITY, &mask);
    bool is_mask_a_file = has_mask && !find_embedded(conversion->imported, mask.data);
    if (!read_map(conversion, aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE,
                  is_mask_a_file ? mask.data : NULL, &maps[MAP_BASE]) ||
        !read_map(conversion, aiTextureType_NORMAL_CAMERA, aiTextureType_NORMALS, NULL, &maps[MAP_NORMAL]) ||
        !read_map(conversion, aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE, NULL,
                  &maps[MAP_EMISSIVE]) ||
        !read_map(conversion, aiTextureType_AMBIENT_OCCLUSION, aiTextureType_AMBIENT_OCCLUSION, NULL,
                  &maps[MAP_OCCLUSION]) ||
        !read_map(conversion, aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_DIFFUSE_ROUGHNESS, NULL,
                  &maps[MAP_METAL_ROUGHNESS]))
        return false;
    if (has_mask && maps[MAP_BASE].texture != NO_TEXTURE) material->alpha_mode = ALPHA_BLEND;
    if (maps[MAP_EMISSIVE].texture != NO_TEXTURE) vec3_to_floats((Vec3){1, 1, 1}, material->emissive);
    if (maps[MAP_METAL_ROUGHNESS].texture != NO_TEXTURE) { // a grey image, which says nothing of metal
        material->roughness = 1;
        material->metallic = 0;
    }
    for (MapKind kind = MAP_BASE + 1; kind < MAP_COUNT; kind++)
        material->physical |= maps[kind].texture != NO_TEXTURE;
    return true;
}

bool materials_read(const struct aiScene *imported, ImageList *images, Scene *scene, Error *error) {
    bool ok = true;
    for (unsigned i = 0; ok && i <= imported->mNumMaterials; i++) {
        Material material = material_default();
        const struct aiMaterial *from = i < imported->mNumMaterials ? imported->mMaterials[i] : NULL;
        if (from) read_factors(from, &material);
        ok = (!from || read_maps(&(Conversion){imported, from, images, scene, error}, &material)) &&
             scene_add_material(scene, &material, error);
    }
    return ok;
}

bool materials_list_files(const struct aiScene *imported, PathList *names, Error *error) {
    for (unsigned i = 0; i < imported->mNumMaterials; i++) {
        const struct aiMaterial *material = imported->mMaterials[i];
        for (unsigned k = 0; k < material->mNumProperties; k++) {
            const struct aiMaterialProperty *property = material->mProperties[k];
            struct aiString path;
            if (strcmp(property->mKey.data, _AI_MATKEY_TEXTURE_BASE) == 0 &&
                aiGetMaterialString(material, AI_MATKEY_TEXTURE(property->mSemantic, property->mIndex),
                                    &path) == aiReturn_SUCCESS &&
                !path_list_add(names, path.data, error))
                return false;
        }
    }
    return true;
}
