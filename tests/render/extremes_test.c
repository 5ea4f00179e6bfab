// Whatever finite numbers a file or a camera holds, a frame ends, and writes every pixel and nothing else.
#include "support/set.h"

static double any_magnitude(Random *random, double widest) {
    return pow(10, random_between(random, -widest, widest));
}

static void absurd_sizes_and_cameras_are_harmless(void **state) {
    (void)state;
    Random random = {11};
    for (int round = 0; round < 240; round++) {
        Set set = set_create(1 + round % 140, 1 + round * 7 % 70);
        double spread = any_magnitude(&random, 36), size = round % 2 ? spread : any_magnitude(&random, 36);
        for (PrimitiveKind kind = PRIMITIVE_POINTS; kind <= PRIMITIVE_TRIANGLES; kind++)
            set_add(&set, shape_soup(kind, 20, spread, size, &random),
                    paint((Colour){1, 1, 1, round % 5 ? 1 : 0.5F}));
        if (round % 4 == 0)
            set.scene->instances[2].transform =
                affine_scaling((Vec3){any_magnitude(&random, 300), round % 8, -any_magnitude(&random, 30)});
        set.def.camera.position.z = round % 3 ? 3 * spread : any_magnitude(&random, 60);
        set.def.camera.view_angle = round % 7 ? 45 : random_between(&random, 0, 1) < 0.5 ? 1e-6 : 179.9;
        set.def.look.projection = round % 11 % 2 ? PROJECTION_ORTHOGRAPHIC : PROJECTION_PERSPECTIVE;
        set.def.look.shading = round % 13 % SHADING_COUNT;
        set.def.look.style = round % 17 % STYLE_COUNT;
        set.def.shadows = set.def.ambient_occlusion = round % 19 == 0;
        set.simd = round % 23 < 8 ? SIMD_SCALAR : SIMD_AUTO;
        Photo photo = set_shoot(&set);
        for (int i = 0; i < photo.width * photo.height; i++)
            if (photo.pixels[i] >> 24 != 255 || isnan(photo.depth[i]))
                fail_msg("round %d: pixel %d is %08x at depth %g", round, i, photo.pixels[i], photo.depth[i]);
        photo_release(&photo);
        set_destroy(&set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(absurd_sizes_and_cameras_are_harmless)};
    return run_with_every_engine(tests);
}
