#include "formats/gltf/materials.h"

#include "base/memory.h"

#include <string.h>

// Without refraction, glass that let all light through would vanish.
static const double clearest_glass = 0.75;

static float fraction(double x) { return (float)clamp(x, 0, 1); }

static Colour linear_colour(const double c[4]) {
    return (Colour){fraction(c[0]), fraction(c[1]), fraction(c[2]), fraction(c[3])};
}

static bool read_metallic_roughness(const json_t *json, Material *material, Error *error) {
    double base[4] = {1, 1, 1, 1}, metallic = 1, roughness = 1;
    if (!value_reals(VALUE_AT(json, error), "baseColorFactor", base, 4) ||
        !value_real(VALUE_AT(json, error), "metallicFactor", &metallic) ||
        !value_real(VALUE_AT(json, error), "roughnessFactor", &roughness))
        return false;
    material->base = colour_to_display(linear_colour(base));
    material->metallic = fraction(metallic);
    material->roughness = fraction(roughness);
    return true;
}

static bool read_specular_glossiness(const json_t *json, SpecularGloss *factors, Material *material,
                                     Error *error) {
    double diffuse[4] = {1, 1, 1, 1}, specular[3] = {1, 1, 1}, glossiness = 1;
    if (!value_reals(VALUE_AT(json, error), "diffuseFactor", diffuse, 4) ||
        !value_reals(VALUE_AT(json, error), "specularFactor", specular, 3) ||
        !value_real(VALUE_AT(json, error), "glossinessFactor", &glossiness))
        return false;
    *factors = (SpecularGloss){linear_colour(diffuse),
                               {fraction(specular[0]), fraction(specular[1]), fraction(specular[2])},
                               fraction(glossiness)};
    specular_apply(factors, material);
    return true;
}

static bool read_common(const json_t *json, Material *material, Error *error) {
    double emissive[3] = {0, 0, 0}, strength = 1, normal_scale = 1, occlusion = 1, cutoff = 0.5;
    if (!value_reals(VALUE_AT(json, error), "emissiveFactor", emissive, 3) ||
        !value_real(VALUE_AT(gltf_extension(json, "KHR_materials_emissive_strength"), error),
                    "emissiveStrength", &strength) ||
        !value_real(VALUE_AT(json_object_get(json, "normalTexture"), error), "scale", &normal_scale) ||
        !value_real(VALUE_AT(json_object_get(json, "occlusionTexture"), error), "strength", &occlusion) ||
        !value_real(VALUE_AT(json, error), "alphaCutoff", &cutoff))
        return false;
    for (int i = 0; i < 3; i++) material->emissive[i] = (float)clamp(emissive[i] * strength, 0, 1e6);
    material->normal_scale = (float)clamp(normal_scale, -1e6, 1e6);
    material->occlusion_strength = fraction(occlusion);
    material->alpha_cutoff = (float)clamp(cutoff, 0, 2);
    const char *mode = text_or_empty(json, "alphaMode");
    material->alpha_mode = strcmp(mode, "BLEND") == 0  ? ALPHA_BLEND
                           : strcmp(mode, "MASK") == 0 ? ALPHA_MASK
                                                       : ALPHA_OPAQUE;
    material->single_sided = !json_is_true(json_object_get(json, "doubleSided"));
    material->unlit = gltf_extension(json, "KHR_materials_unlit");
    material->physical = true;
    material->unpainted = false;
    return true;
}

// Transmission is shown as plain transparency. Metals transmit nothing.
static bool stand_in_for_transmission(const json_t *json, Material *material, Error *error) {
    double transmission = 0;
    if (!value_real(VALUE_AT(json, error), "transmissionFactor", &transmission)) return false;
    double clear = clearest_glass * fraction(transmission);
    if (material->maps[MAP_METAL_ROUGHNESS].texture == NO_TEXTURE) clear *= 1 - material->metallic;
    if (json_object_get(json, "transmissionTexture")) clear /= 2; // only some of it is glass
    if (clear == 0) return true;
    material->base.a = (float)(1 - clear) * (material->alpha_mode == ALPHA_OPAQUE ? 1 : material->base.a);
    material->alpha_mode = ALPHA_BLEND;
    return true;
}

static bool read_material(Gltf *gltf, Materials *materials, const json_t *json, MaterialUse *use,
                          Material *material, Scene *scene, Error *error) {
    const json_t *specular = gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    const json_t *surface = specular ? specular : json_object_get(json, "pbrMetallicRoughness");
    use->is_specular = specular;
    if (!read_common(json, material, error) ||
        !(specular ? read_specular_glossiness(surface, &use->specular, material, error)
                   : read_metallic_roughness(surface, material, error)))
        return false;
    const char *const keys[MAP_COUNT] = {[MAP_BASE] = specular ? "diffuseTexture" : "baseColorTexture",
                                         [MAP_METAL_ROUGHNESS] = specular ? "specularGlossinessTexture"
                                                                          : "metallicRoughnessTexture",
                                         [MAP_NORMAL] = "normalTexture",
                                         [MAP_OCCLUSION] = "occlusionTexture",
                                         [MAP_EMISSIVE] = "emissiveTexture"};
    for (MapKind kind = 0; kind < MAP_COUNT; kind++) {
        const json_t *owner = kind == MAP_BASE || kind == MAP_METAL_ROUGHNESS ? surface : json;
        if (!map_read(gltf, &materials->images, json_object_get(owner, keys[kind]), kind, material,
                      use->uv_sets, scene, error))
            return error_prefix(error, "%s", keys[kind]);
    }
    return stand_in_for_transmission(gltf_extension(json, "KHR_materials_transmission"), material, error);
}

const MaterialUse *materials_use(Gltf *gltf, Materials *materials, const json_t *index, Scene *scene,
                                 Error *error) {
    Element element;
    if (!element_find(gltf->root, "materials", index, &element, error)) return NULL;
    size_t count = json_array_size(gltf_list(gltf, "materials"));
    if (!materials->uses) materials->uses = gltf_allocate(gltf, count + 1, sizeof(MaterialUse), error);
    if (!materials->uses) return NULL;
    materials->use_count = count + 1;
    MaterialUse *use = &materials->uses[element.json ? element.index : count];
    if (use->is_added) return use;

    *use = (MaterialUse){.is_added = true, .index = (uint32_t)scene->material_count};
    for (int set = 0; set < MESH_UV_SETS; set++) use->uv_sets[set] = GLTF_NONE;
    // The specification's own default is rough bare metal, which shows a shape poorly.
    Material material = material_default();
    material.single_sided = material.physical = true;
    if (element.json && !read_material(gltf, materials, element.json, use, &material, scene, error)) {
        error_prefix(error, "materials[%zu]", element.index);
        return NULL;
    }
    return scene_add_material(scene, &material, error) ? use : NULL;
}

// Frees the textures that baking has replaced.
static bool drop_unused_textures(Scene *scene, Error *error) {
    int32_t *places = memory_zeroed(scene->texture_count, sizeof *places); // the new index plus one
    if (!places) return error_out_of_memory(error);
    for (size_t i = 0; i < scene->material_count; i++)
        for (MaterialMap *map = scene->materials[i].maps; map < scene->materials[i].maps + MAP_COUNT; map++)
            if (map->texture != NO_TEXTURE) places[map->texture] = 1;
    size_t kept = 0;
    for (size_t i = 0; i < scene->texture_count; i++) {
        if (!places[i]) texture_release(&scene->textures[i]);
        if (!places[i]) continue;
        scene->textures[kept++] = scene->textures[i];
        places[i] = (int32_t)kept;
    }
    scene->texture_count = kept;
    for (size_t i = 0; i < scene->material_count; i++)
        for (MaterialMap *map = scene->materials[i].maps; map < scene->materials[i].maps + MAP_COUNT; map++)
            if (map->texture != NO_TEXTURE) map->texture = places[map->texture] - 1;
    free(places);
    return true;
}

bool materials_load_textures(Gltf *gltf, Materials *materials, Scene *scene, Error *error) {
    if (!image_list_load(&materials->images.list, gltf->input, scene, error)) return false;
    for (size_t i = 0; i < materials->use_count; i++) {
        const MaterialUse *use = &materials->uses[i];
        if (!use->is_specular) continue;
        Material *material = &scene->materials[use->index];
        if (material->maps[MAP_METAL_ROUGHNESS].texture != NO_TEXTURE &&
            !specular_bake(gltf, &use->specular, material, scene, error))
            return error_prefix(error, "materials[%zu]", i);
    }
    return drop_unused_textures(scene, error);
}

void materials_release(Materials *materials) {
    map_images_release(&materials->images);
    free(materials->uses);
}
