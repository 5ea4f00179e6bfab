#include "support/glb.h"

#include <stdio.h>

// The triangle has three UV sets, whose first u is 10, 11 and 12. A material gets one texture of each image.
static Scene *load_material(const char *material) {
    scratch_png("my map.png", (Pixel[]){0xff336699, 0xff000000}, 2, 1);
    scratch_png("shine.png", (Pixel[]){0x33000000, 0xffffff00}, 2, 1);
    scratch_text("broken.png", "not a picture");
    Glb glb = glb_with_triangle();
    for (int set = 0; set < 3; set++) GLB_ARRAY(&glb, 2, "", float, (float)(10 + set), 0, 1, 0, 0, 1);
    char json[2048];
    snprintf(
        json, sizeof json,
        TRIANGLE_MESH(
            ",'TEXCOORD_0':1,'TEXCOORD_1':2,'TEXCOORD_2':3",
            ",'material':0") ",'materials':[%s],'samplers':[{'wrapS':33071,'wrapT':33648,'magFilter':9728}],"
                             "'images':[{'uri':'my%%20map.png'},{'uri':'shine.png'},{'uri':'gone.png'},{'uri'"
                             ":'broken.png'},"
                             "{'uri':'data:image/webp;base64,UklGRh4AAABXRUJQVlA4TBEAAAAvAQAAAAdQ5CrUo/+BiOh/"
                             "AAA='}],"
                             "'textures':[{'source':0},{'source':1},{'source':2},{'source':3},"
                             "{'source':0,'extensions':{'EXT_texture_webp':{'source':4}}},"
                             "{'extensions':{'KHR_texture_basisu':{'source':3}}},{'source':0,'sampler':0}]",
        material);
    return glb_load(&glb, json);
}

static Pixel texel(const Scene *scene, MapKind kind, int x) {
    assert_in_range(scene->materials[0].maps[kind].texture, 0, scene->texture_count - 1);
    const Texture *texture = &scene->textures[scene->materials[0].maps[kind].texture];
    return texture->texels[texture->level_start[0] + texture->width + 3 + x];
}

static void factors_become_display_colours_and_linear_light(void **state) {
    (void)state;
    Scene *scene = load_material(
        "{'pbrMetallicRoughness':{'baseColorFactor':[1,0.2159,0,0.2],'metallicFactor':0.25},"
        "'emissiveFactor':[0.5,0,0],'alphaMode':'MASK','alphaCutoff':0.75,'doubleSided':true,"
        "'extensions':{'KHR_materials_unlit':{},'KHR_materials_emissive_strength':{'emissiveStrength':6}}}");
    const Material *material = scene->materials;
    assert_int_equal(pixel_from_colour(material->base), 0x33ff8000);
    assert_true(material->metallic == 0.25F && material->roughness == 1 && material->emissive[0] == 3);
    assert_true(material->alpha_mode == ALPHA_MASK && material->alpha_cutoff == 0.75F);
    assert_true(material->physical && material->unlit && !material->single_sided && !material->unpainted);
    assert_null(scene->meshes[0].uvs[0]);
    assert_surface(scene, 1, 1);
}

static void vertex_colours_become_display_colours(void **state) {
    (void)state;
    Glb glb = glb_with_triangle();
    GLB_ARRAY(&glb, 4, ",'normalized':true", uint16_t, 65535, 14146, 0, 13107, 0, 0, 0, 0, 0, 0, 0, 0);
    Scene *scene = glb_load(&glb, TRIANGLE_MESH(",'COLOR_0':1", ""));
    assert_int_equal(scene->meshes[0].colours[0], 0x33ff8000);
    scene_destroy(scene);
}

static void an_image_is_decoded_once_for_each_way_of_sampling_it(void **state) {
    (void)state;
    Scene *scene =
        load_material("{'pbrMetallicRoughness':{'baseColorTexture':{'index':6}},"
                      "'normalTexture':{'index':0,'scale':2},'occlusionTexture':{'index':0,'strength':0.5}}");
    const Material *material = scene->materials;
    const Texture *base = &scene->textures[material->maps[MAP_BASE].texture];
    assert_int_equal(scene->images_decoded, 2);
    assert_true(base->wrap_u == WRAP_CLAMP && base->wrap_v == WRAP_MIRROR && base->nearest);
    assert_true(material->normal_scale == 2 && material->occlusion_strength == 0.5F);
    assert_int_equal(texel(scene, MAP_OCCLUSION, 0), 0xff336699);
    assert_surface(scene, 1, 1);
}

static void webp_is_preferred_to_its_fallback(void **state) {
    (void)state;
    Scene *scene = load_material("{'pbrMetallicRoughness':{'baseColorTexture':{'index':4}}}");
    assert_int_equal(texel(scene, MAP_BASE, 0), 0xff0ac81e);
    assert_surface(scene, 1, 1);
}

static void any_two_uv_sets_are_kept(void **state) {
    (void)state;
    Scene *scene = load_material("{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':2}},"
                                 "'normalTexture':{'index':0,'texCoord':1},'emissiveTexture':{'index':0}}");
    const MaterialMap *maps = scene->materials[0].maps;
    assert_near(scene->meshes[0].uvs[maps[MAP_BASE].uv_set][0], 12, 0);
    assert_near(scene->meshes[0].uvs[maps[MAP_NORMAL].uv_set][0], 11, 0);
    assert_warning(scene, "more than 2 UV sets");
    scene_destroy(scene);
}

// A quarter turn anticlockwise takes the u axis to the top of the image, which is -v.
static void a_texture_transform_scales_then_turns_then_shifts(void **state) {
    (void)state;
    Scene *scene = load_material(
        "{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':{'KHR_texture_transform':"
        "{'offset':[5,7],'scale':[2,3],'rotation':1.5707963268,'texCoord':1}}}}}");
    const MaterialMap *map = &scene->materials[0].maps[MAP_BASE];
    assert_point(vec3_from_floats(map->transform[0]), 0, 3, 5, 1e-6);
    assert_point(vec3_from_floats(map->transform[1]), -2, 0, 7, 1e-6);
    assert_near(scene->meshes[0].uvs[map->uv_set][0], 11, 0);
    scene_destroy(scene);
}

static void a_lost_image_warns_once_and_leaves_no_glow_or_metal(void **state) {
    (void)state;
    const char *const warnings[] = {[2] = "gone.png", [3] = "broken.png", [5] = "KTX2"};
    for (int texture = 0; texture < 6; texture++) {
        if (!warnings[texture]) continue;
        char json[256];
        snprintf(json, sizeof json,
                 "{'emissiveFactor':[1,1,1],'emissiveTexture':{'index':%d},"
                 "'pbrMetallicRoughness':{'metallicRoughnessTexture':{'index':%d}}}",
                 texture, texture);
        Scene *scene = load_material(json);
        assert_warning(scene, warnings[texture]);
        assert_true(scene->materials[0].emissive[0] == 0 && scene->materials[0].metallic == 0);
        assert_int_equal(scene->materials[0].maps[MAP_EMISSIVE].texture, NO_TEXTURE);
        scene_destroy(scene);
    }
}

static void specular_factors_become_paint_or_metal(void **state) {
    (void)state;
    Scene *scene = load_material(
        "{'extensions':{'KHR_materials_pbrSpecularGlossiness':"
        "{'diffuseFactor':[0.2159,0,1,1],'specularFactor':[0.04,0.04,0.04],'glossinessFactor':0.75}}}");
    assert_int_equal(pixel_from_colour(scene->materials[0].base), 0xff8000ff);
    assert_near(scene->materials[0].metallic, 0, 1e-4);
    assert_near(scene->materials[0].roughness, 0.25, 0);
    scene_destroy(scene);
    scene = load_material("{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0,0,0,1],'"
                          "specularFactor':[1,0.2159,0]}}}");
    assert_int_equal(pixel_from_colour(scene->materials[0].base), 0xffff8000);
    assert_near(scene->materials[0].metallic, 1, 1e-4);
    scene_destroy(scene);
}

// The first texel is dull paint, and the second polished yellow metal.
static void specular_textures_are_converted_texel_by_texel(void **state) {
    (void)state;
    Scene *scene = load_material("{'extensions':{'KHR_materials_pbrSpecularGlossiness':"
                                 "{'diffuseTexture':{'index':0},'specularGlossinessTexture':{'index':1}}}}");
    assert_int_equal(scene->texture_count, 2);
    assert_int_equal(texel(scene, MAP_BASE, 0), 0xff34689c); // 0x336699 divided by 0.96 in linear light
    assert_int_equal(texel(scene, MAP_METAL_ROUGHNESS, 0) & 0xffff, 0xcc00);
    assert_int_equal(texel(scene, MAP_BASE, 1), 0xffffff00);
    assert_int_equal(texel(scene, MAP_METAL_ROUGHNESS, 1) & 0xffff, 0x00ff);
    assert_surface(scene, 1, 1);
}

static void glass_is_see_through_but_not_invisible(void **state) {
    (void)state;
    Scene *scene = load_material("{'pbrMetallicRoughness':{'metallicFactor':0},"
                                 "'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}}");
    assert_int_equal(scene->materials[0].alpha_mode, ALPHA_BLEND);
    assert_near(scene->materials[0].base.a, 0.25, 0);
    scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(factors_become_display_colours_and_linear_light),
        cmocka_unit_test(vertex_colours_become_display_colours),
        cmocka_unit_test(an_image_is_decoded_once_for_each_way_of_sampling_it),
        cmocka_unit_test(webp_is_preferred_to_its_fallback),
        cmocka_unit_test(any_two_uv_sets_are_kept),
        cmocka_unit_test(a_texture_transform_scales_then_turns_then_shifts),
        cmocka_unit_test(a_lost_image_warns_once_and_leaves_no_glow_or_metal),
        cmocka_unit_test(specular_factors_become_paint_or_metal),
        cmocka_unit_test(specular_textures_are_converted_texel_by_texel),
        cmocka_unit_test(glass_is_see_through_but_not_invisible),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
