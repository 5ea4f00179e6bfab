#include "support/crowd.h"

#include "base/memory.h"

Set crowd_create(int width, int height) {
    Random random = {7};
    Set set = set_create(width, height);
    Pixel noise[24 * 17];
    for (size_t i = 0; i < COUNT_OF(noise); i++) noise[i] = random_next(&random);
    Material textured = paint((Colour){1, 0.9F, 0.8F, 1}), physical = textured, masked;
    textured.maps[MAP_BASE].texture =
        set_add_texture(&set, (TextureDef){noise, 24, 17, .wrap_v = WRAP_MIRROR});
    textured.maps[MAP_BASE].transform[0][0] = 7;
    for (int map = 0; map < MAP_COUNT; map++) physical.maps[map] = textured.maps[MAP_BASE];
    physical.physical = true;
    physical.metallic = physical.roughness = physical.emissive[2] = 0.9F;
    masked = textured;
    masked.alpha_mode = ALPHA_MASK;

    set_add(&set, shape_ball((Vec3){0, 0, 0}, 2, 90), material_default());
    set_add(&set, shape_ball((Vec3){0, 0, 0}, 2, 90), paint((Colour){1, 0, 0, 1}));
    set_add(&set, shape_ball((Vec3){3, 1, 0}, 1.5, 14), physical);
    set_add(&set, shape_sheet((Vec3){-40, -2, 40}, (Vec3){80, 0, 0}, (Vec3){0, 0, -80}, 30, 0.2, &random),
            textured);
    set_add(&set, shape_soup(PRIMITIVE_TRIANGLES, 1500, 4, 0.3, &random), material_default());
    set_add(&set, shape_soup(PRIMITIVE_TRIANGLES, 12, 5, 9, &random), material_default());
    set_add(&set, shape_soup(PRIMITIVE_LINES, 150, 5, 4, &random), material_default());
    set_add(&set, shape_soup(PRIMITIVE_POINTS, 3000, 1.8, 0, &random), material_default());
    Mesh mapped = shape_ball((Vec3){-3, 1, 1}, 1.2, 12);
    mapped.colouring = (Colouring){COLOUR_BY_COORDINATE, .component = 1, .ramp = RAMP_LAND, .high = 2};
    set_add(&set, mapped, material_default());
    set.scene->instances[2].transform = affine_scaling((Vec3){-1, 0.7, 1.3});
    // These two come last, and are shown in some of the views.
    set_add(&set, shape_ball((Vec3){1, 1, 2}, 1.2, 10), paint((Colour){0, 1, 1, 0.5F}));
    set_add(&set, shape_square((Vec3){0, 1, 3}, (Vec3){2, 0, 1}, (Vec3){0, 1, 0}), masked);
    return set;
}

void crowd_choose_view(Set *set, int view) {
    Random random = {(uint64_t)view + 100};
    FrameDef *def = &set->def;
    double distance = random_between(&random, 2.2, 14), turn = random_between(&random, 0, 2 * PI);
    def->camera.position =
        (Vec3){distance * cos(turn), random_between(&random, -1.5, 5), distance * sin(turn)};
    def->camera.view_angle = random_between(&random, 20, 100);
    def->look.shading = view % SHADING_COUNT;
    def->look.style = view % 5 < STYLE_COUNT ? view % 5 : STYLE_SOLID;
    def->look.projection = view % 7 == 3 ? PROJECTION_ORTHOGRAPHIC : PROJECTION_PERSPECTIVE;
    def->look.backface = view % 2 ? BACKFACE_HIDDEN : BACKFACE_VISIBLE;
    def->point_size = (float)(view % 6);
    def->anti_aliased = view % 19 == 0 || view % 10 == 5;
    def->section = (Section){{view % 9 == 4 ? 1 : 0, 0, 0}, 0.5};
    for (size_t i = set->scene->part_count - 2; i < set->scene->part_count; i++)
        set->scene->parts[i].hidden = view % 3 != 0;
}
