// The three engines see the same depths in the built-in scenes and in real models.
#include "formats/builtin.h"
#include "geometry/prepared/fit.h"
#include "support/files.h"
#include "support/set.h"

static void assert_engines_agree(Set *set, const char *name) {
    Photo photos[ENGINE_COUNT];
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++) {
        set->def.look.engine = engine;
        photos[engine] = set_shoot(set);
    }
    assert_true(photo_count_covered(&photos[0]) > set->width * set->height / 50);
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++) {
        Engine other = (engine + 1) % ENGINE_COUNT;
        double agreement = photo_depth_agreement(&photos[engine], &photos[other]);
        if (agreement < 0.99)
            fail_msg("%s: %s and %s agree on %.2f%%", name, engine_names[engine], engine_names[other],
                     100 * agreement);
    }
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++) photo_release(&photos[engine]);
}

// Takes over the scene, and looks at it in both flat projections at two moments.
static void compare_engines(Scene *scene, const char *name) {
    Error error;
    Set set = {.scene = scene, .width = 400, .height = 240, .threads = 2};
    set.prepared = prepared_scene_create(scene, &(PrepareDef){.release_sources = true}, &error);
    assert_non_null(set.prepared);
    set.def = (FrameDef){.camera = scene->camera, .look = scene->look};
    set.def.look.style = STYLE_SOLID;
    if (scene->camera.view_angle == 0) {
        FitDef fit = {.prepared = set.prepared, .aspect = (double)set.width / set.height};
        Camera aimed = fit_aim(&fit, VIEW_THREE_QUARTER);
        set.def.camera = fit_distance(&fit, &aimed);
    }
    for (Projection projection = 0; projection <= PROJECTION_ORTHOGRAPHIC; projection++) {
        set.def.look.projection = projection;
        scene_pose(scene, 0, 0.7 * projection, NULL);
        assert_engines_agree(&set, name);
    }
    set_destroy(&set);
}

static void in_every_solid_built_in_scene(void **state) {
    (void)state;
    for (BuiltinScene which = 0; which < BUILTIN_COUNT; which++) {
        if (which == BUILTIN_CUBE) continue; // it has only lines
        Error error;
        Scene *scene = builtin_create(which, 0, &(LoadDef){0}, &error);
        assert_non_null(scene);
        compare_engines(scene, builtin_names[which]);
    }
}

static void in_a_real_model(void **state) { compare_engines(must_load_file(shared_model(*state)), *state); }

#define REAL_MODEL(path) \
    { .name = (path), .test_func = in_a_real_model, .initial_state = (path) }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_every_solid_built_in_scene),
        REAL_MODEL("meshes/bunny.obj"),
        REAL_MODEL("sponza/sponza.obj"),
        REAL_MODEL("gltf/2CylinderEngine/glTF-Binary/2CylinderEngine.glb"),
        REAL_MODEL("gltf/AlphaBlendModeTest/glTF-Binary/AlphaBlendModeTest.glb"),
        REAL_MODEL("gltf/CesiumMan/glTF-Binary/CesiumMan.glb"),
        REAL_MODEL("terrain/dem.tif"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
