#include "settings/shot.h"

#include "render/fit.h"
#include "render/guides/guides.h"

LoadDef shot_load_def(const Settings *settings, Pool *pool, Progress *progress) {
    return (LoadDef){.pool = pool,
                     .may_change = settings->watch,
                     .progress = progress,
                     .max_bytes = (uint64_t)ceil(settings->max_size * (1 << 20)),
                     .cell_size = settings->cell_size,
                     .vertical_scale = settings->vertical_scale,
                     .drape_path = settings->drape};
}

void shot_stand_upright(const Settings *settings, Scene *scene) {
    if (!settings->given[OPTION_UP] || vec3_distance(scene->up, settings->up) == 0) return;
    scene->up = settings->up;
    scene->camera.view_angle = 0; // its own camera would lie on its side
}

Scene *shot_open_scene(const Settings *settings, Pool *pool, Progress *progress, Error *error) {
    LoadDef def = shot_load_def(settings, pool, progress);
    Scene *scene = settings->file_count ? load_files(settings->files, settings->file_count, &def, error)
                                        : builtin_create(settings->scene, settings->wave_points, &def, error);
    if (scene) shot_stand_upright(settings, scene);
    return scene;
}

bool shot_check_clip(const Settings *settings, const Scene *scene, const char *name, Error *error) {
    size_t count = scene_clip_count(scene);
    return settings->animation_index == 0 || (size_t)settings->animation_index < count ||
           error_set(error, "%s has %zu clip%s, counted from 0, so there is no clip %d", name, count,
                     count == 1 ? "" : "s", settings->animation_index);
}

void shot_choose_engine(Look *look, Engine engine) {
    look->engine = engine;
    if (engine != ENGINE_RAY && look->projection == PROJECTION_ANGULAR)
        look->projection = PROJECTION_PERSPECTIVE;
}

void shot_choose_projection(Look *look, Projection projection) {
    look->projection = projection;
    if (projection == PROJECTION_ANGULAR) look->engine = ENGINE_RAY;
}

static Look choose_look(const Settings *settings, const Scene *scene) {
    const bool *given = settings->given;
    const Look *chosen = &settings->look;
    Look look = scene->look;
    if (given[OPTION_ENGINE]) shot_choose_engine(&look, chosen->engine);
    if (given[OPTION_PROJECTION]) shot_choose_projection(&look, chosen->projection);
    if (given[OPTION_STYLE]) look.style = chosen->style;
    if (given[OPTION_SHADING]) look.shading = chosen->shading;
    if (given[OPTION_BACKFACE_TYPE]) look.backface = chosen->backface;
    if (given[OPTION_BACKGROUND_COLOR]) look.background = chosen->background;
    if (given[OPTION_LIGHT_INTENSITY]) look.light_intensity = chosen->light_intensity;
    if (given[OPTION_COLOR] && look.wire_colour.a > 0) look.wire_colour = settings->colour;
    if (settings->no_background) look.background.a = 0;
    return look;
}

static FitDef fit_for(const Shot *shot, Stage *stage, Pool *pool) {
    return (FitDef){.stage = stage,
                    .pool = pool,
                    .aspect = (double)shot->width / shot->height,
                    .projection = shot->frame.look.projection,
                    .clip = shot->clip};
}

// Each camera flag replaces its own part of the scene's camera, or of the named view.
static Camera choose_camera(const Settings *settings, const FitDef *fit) {
    const bool *given = settings->given;
    Camera camera = fit->stage->scene->camera;
    bool framed = camera.view_angle == 0 || given[OPTION_VIEW];
    bool placed = given[OPTION_CAMERA_POSITION] && given[OPTION_CAMERA_FOCAL_POINT];
    if (framed)
        camera = placed ? framing_aim(fit->stage->bounds, fit->stage->scene->up, settings->view)
                        : fit_aim(fit, settings->view);

    if (given[OPTION_CAMERA_VIEW_ANGLE]) camera.view_angle = settings->camera.view_angle;
    if (given[OPTION_CAMERA_VIEW_UP]) camera.view_up = settings->camera.view_up;
    if (given[OPTION_CAMERA_FOCAL_POINT]) {
        Vec3 shift = vec3_sub(settings->camera.focal_point, camera.focal_point);
        if (framed) camera.position = vec3_add(camera.position, shift);
        camera.focal_point = settings->camera.focal_point;
    }
    if (given[OPTION_CAMERA_POSITION])
        camera.position = settings->camera.position;
    else if (framed)
        camera = fit_distance(fit, &camera);

    // An eye at the very centre, as for a panorama of a room, looks along the default line of sight.
    if (camera_distance(&camera) == 0) {
        Camera front = framing_aim(fit->stage->bounds, fit->stage->scene->up, VIEW_FRONT);
        camera.focal_point =
            vec3_add_scaled(camera.position, vec3_sub(front.focal_point, front.position), 0.1);
    }
    return camera;
}

Shot shot_from_settings(const Settings *settings, Stage *stage, Pool *pool) {
    Shot shot = {.frame = {.look = choose_look(settings, stage->scene),
                           .colour = settings->colour,
                           .point_size = (float)settings->point_size,
                           .section = settings->section,
                           .auto_detail = settings->detail == DETAIL_AUTO,
                           .anti_aliased = !settings->given[OPTION_ANTI_ALIASING] ||
                                           settings->anti_aliasing == ANTI_ALIASING_SSAA,
                           .ambient_occlusion = settings->ambient_occlusion,
                           .shadows = settings->shadows},
                 .width = settings->resolution[0],
                 .height = settings->resolution[1],
                 .clip = (size_t)settings->animation_index,
                 .seconds = settings->animation_time,
                 .grid = settings->grid,
                 .axis = settings->axis};
    FitDef fit = fit_for(&shot, stage, pool);
    fit.all_round = settings->turntable;
    shot.frame.camera = choose_camera(settings, &fit);
    scene_pose(stage->scene, shot.clip, shot.seconds, pool);
    return shot;
}

Camera shot_named_view(const Shot *shot, NamedView view, Stage *stage, Pool *pool) {
    FitDef fit = fit_for(shot, stage, pool);
    Camera camera = fit_aim(&fit, view);
    camera.view_angle = shot->frame.camera.view_angle;
    camera = fit_distance(&fit, &camera);
    scene_pose(stage->scene, shot->clip, shot->seconds, pool);
    return camera;
}

bool shot_prepare(const Shot *shot, Stage *stage, Pool *pool, Progress *progress, Error *error) {
    const FrameDef *frame = &shot->frame;
    bool needs_rays = frame->look.engine == ENGINE_RAY || frame->ambient_occlusion || frame->shadows;
    return (!frame->auto_detail || stage_build_detail(stage, pool, progress, error)) &&
           (!needs_rays || stage_build_rays(stage, pool, progress, error));
}

bool shot_draw(const Shot *shot, Renderer *renderer, Stage *stage, const Picture *picture, FrameStats *stats,
               Error *error) {
    if (!renderer_draw(renderer, stage, &shot->frame, picture, stats, error)) return false;
    GuidesDef guides = {
        .grid = shot->grid, .axes = shot->axis, .up = stage->scene->up, .bounds = stage->bounds};
    guides_draw(&guides, &shot->frame, picture);
    return true;
}
