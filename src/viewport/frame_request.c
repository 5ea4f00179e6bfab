#include "viewport/frame_request.h"

#include "geometry/prepared/fit.h"
#include "viewport/calibration.h"
#include "viewport/survey.h"

void look_choose_engine(Look *look, Engine engine) {
    look->engine = engine;
    if (engine != ENGINE_RAY && look->projection == PROJECTION_ANGULAR)
        look->projection = PROJECTION_PERSPECTIVE;
}

void look_choose_projection(Look *look, Projection projection) {
    look->projection = projection;
    if (projection == PROJECTION_ANGULAR) look->engine = ENGINE_RAY;
}

static Look choose_look(const Settings *settings, const Scene *scene) {
    const bool *given = settings->given;
    const Look *chosen = &settings->look;
    Look look = scene->look;
    if (settings->camera_index >= 0 && (size_t)settings->camera_index < scene->camera_count)
        look_choose_projection(&look, scene->cameras[settings->camera_index].half_height > 0
                                          ? PROJECTION_ORTHOGRAPHIC
                                          : PROJECTION_PERSPECTIVE);
    if (given[OPTION_ENGINE]) look_choose_engine(&look, chosen->engine);
    if (given[OPTION_PROJECTION]) look_choose_projection(&look, chosen->projection);
    if (given[OPTION_PIXEL_SIZE]) look_choose_projection(&look, PROJECTION_ORTHOGRAPHIC);
    if (given[OPTION_SUN]) look.shading = SHADING_SUN;
    if (given[OPTION_STYLE]) look.style = chosen->style;
    if (given[OPTION_SHADING]) look.shading = chosen->shading;
    if (given[OPTION_BACKFACE_TYPE]) look.backface = chosen->backface;
    if (given[OPTION_BACKGROUND_COLOR]) look.background = chosen->background;
    if (given[OPTION_LIGHT_INTENSITY]) look.light_intensity = chosen->light_intensity;
    if (given[OPTION_COLOR] && look.wire_colour.a > 0) look.wire_colour = settings->colour;
    if (settings->no_background) look.background.a = 0;
    return look;
}

static FitDef fit_for(const FrameRequest *request, PreparedScene *prepared, Pool *pool) {
    return (FitDef){.prepared = prepared,
                    .pool = pool,
                    .aspect = (double)request->width / request->height,
                    .projection = request->frame.look.projection,
                    .clip = request->clip};
}

// One of the file's cameras at the settings' moment, or else the scene's own view.
static Camera first_camera(const Settings *settings, const FitDef *fit) {
    Scene *scene = fit->prepared->scene;
    if (settings->camera_index < 0 || (size_t)settings->camera_index >= scene->camera_count)
        return scene->camera;
    scene_pose(scene, fit->clip, settings->animation_time, fit->pool);
    const SceneCamera *own = &scene->cameras[settings->camera_index];
    Vec3 eye = affine_column(&own->transform, 3), up = vec3_normalize(affine_column(&own->transform, 1)),
         back = vec3_normalize(affine_column(&own->transform, 2));
    if (!(vec3_length(vec3_cross(up, back)) > 0) || !vec3_is_finite(eye)) return scene->camera;
    Camera camera = {.view_angle = own->view_angle};
    calibration_set_pose(
        &camera,
        (const double[16]){0, -up.x, -back.x, eye.x, 0, -up.y, -back.y, eye.y, 0, -up.z, -back.z, eye.z},
        fit->prepared->bulk);
    if (own->half_height > 0)
        camera.view_angle = degrees(2 * atan(own->half_height / camera_distance(&camera)));
    return camera;
}

// Each camera flag replaces its own part of the scene's camera, or of the named view.
static Camera choose_camera(const Settings *settings, const FitDef *fit) {
    const bool *given = settings->given;
    Camera camera = first_camera(settings, fit);
    bool framed = camera.view_angle == 0 || given[OPTION_VIEW];
    bool placed =
        (given[OPTION_CAMERA_POSITION] && given[OPTION_CAMERA_FOCAL_POINT]) || given[OPTION_CAMERA_POSE];
    if (framed)
        camera = placed ? framing_aim(fit->prepared->bounds, fit->prepared->scene->up, settings->view)
                        : fit_aim(fit, settings->view);

    if (given[OPTION_CAMERA_VIEW_ANGLE]) camera.view_angle = settings->camera.view_angle;
    if (given[OPTION_CAMERA_VIEW_UP]) camera.view_up = settings->camera.view_up;
    if (given[OPTION_CAMERA_POSE]) {
        calibration_set_pose(&camera, settings->pose, fit->prepared->bulk);
        return camera;
    }
    if (given[OPTION_CAMERA_DIRECTION])
        camera.position = vec3_add_scaled(camera.focal_point, vec3_normalize(settings->direction),
                                          -camera_distance(&camera));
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
        Camera front = framing_aim(fit->prepared->bounds, fit->prepared->scene->up, VIEW_FRONT);
        camera.focal_point =
            vec3_add_scaled(camera.position, vec3_sub(front.focal_point, front.position), 0.1);
    }
    return camera;
}

// About the focal point, in this order, as VTK has it.
static Camera adjust_camera(Camera camera, const Settings *settings) {
    if (settings->azimuth != 0) camera = camera_turned(&camera, radians(settings->azimuth));
    if (settings->elevation != 0) {
        CameraAxes axes = camera_axes(&camera);
        double angle = -radians(settings->elevation);
        camera.position =
            vec3_add(camera.focal_point,
                     vec3_rotate(vec3_sub(camera.position, camera.focal_point), axes.right, angle));
        if (vec3_dot(vec3_rotate(axes.up, axes.right, angle), camera.view_up) < 0.01)
            camera.view_up = vec3_rotate(axes.up, axes.right, angle);
    }
    if (settings->given[OPTION_CAMERA_ZOOM_FACTOR])
        camera.position = vec3_lerp(camera.focal_point, camera.position, 1 / settings->zoom);
    return camera;
}

static void add_survey(FrameRequest *request, const Settings *settings, PreparedScene *prepared, Pool *pool) {
    const Scene *scene = prepared->scene;
    FrameDef *frame = &request->frame;
    frame->point_scale = (float)settings->point_scale;
    frame->clipping = settings->clipping;
    frame->colouring = colouring_from_settings(settings, scene);
    frame->filters = settings->filters;
    memcpy(request->sun, settings->sun, sizeof request->sun);
    if (settings->given[OPTION_SUN]) frame->sun = survey_sun(scene->up, settings->sun);
    survey_set_profile(request, settings->profile[0], settings->profile[1], scene->up,
                       settings->clipping.thickness);
    if (settings->given[OPTION_PIXEL_SIZE]) survey_set_scale(request, settings->pixel_size);
    request->contours = settings->contours * survey_exaggeration(scene);
    request->figure = (Figure){.ruler = survey_mark(&settings->measured, prepared, pool),
                               .scale_bar = settings->scale_bar,
                               .is_map = scene->map.is_map,
                               .unit = scene->unit};
    if (settings->scalar_bar) request->figure.legend = legend_describe(scene, frame, settings);
}

FrameRequest frame_request_from_settings(const Settings *settings, PreparedScene *prepared, Pool *pool) {
    FrameRequest request = {
        .frame = {.look = choose_look(settings, prepared->scene),
                  .colour = settings->colour,
                  .point_size = (float)settings->point_size,
                  .section = settings->section,
                  .auto_detail = settings->detail == DETAIL_AUTO,
                  .anti_aliased =
                      !settings->given[OPTION_ANTI_ALIASING] || settings->anti_aliasing == ANTI_ALIASING_SSAA,
                  .ambient_occlusion = settings->ambient_occlusion,
                  .shadows = settings->shadows,
                  .channel = settings->channel,
                  .outlines = settings->given[OPTION_OUTLINES] ? settings->outlines : prepared->scene->is_cad,
                  .clearness = 1 - (float)settings->opacity,
                  .overhang_angle = settings->overhang_angle},
        .width = settings->resolution[0],
        .height = settings->resolution[1],
        .clip = (size_t)settings->animation_index,
        .seconds = settings->animation_time,
        .scenery = {settings->hdri_file, settings->hdri_ambient, settings->hdri_skybox,
                    settings->ground_shadow},
        .grid = settings->grid,
        .axis = settings->axis};
    FitDef fit = fit_for(&request, prepared, pool);
    fit.all_round = settings->turntable;
    request.frame.camera = adjust_camera(choose_camera(settings, &fit), settings);
    if (settings->given[OPTION_CAMERA_INTRINSICS]) calibration_set_lens(&request, settings->intrinsics);
    scene_pose(prepared->scene, request.clip, request.seconds, pool);
    add_survey(&request, settings, prepared, pool);
    return request;
}

Camera frame_request_named_view(const FrameRequest *request, NamedView view, PreparedScene *prepared,
                                Pool *pool) {
    FitDef fit = fit_for(request, prepared, pool);
    Camera camera = fit_aim(&fit, view);
    camera.view_angle = request->frame.camera.view_angle;
    camera = fit_distance(&fit, &camera);
    scene_pose(prepared->scene, request->clip, request->seconds, pool);
    return camera;
}

Camera frame_request_refit(const FrameRequest *request, PreparedScene *prepared, Pool *pool) {
    FitDef fit = fit_for(request, prepared, pool);
    Camera camera = request->frame.camera;
    Vec3 centre = fit_aim(&fit, VIEW_FRONT).focal_point;
    camera.position = vec3_add(camera.position, vec3_sub(centre, camera.focal_point));
    camera.focal_point = centre;
    camera = fit_distance(&fit, &camera);
    scene_pose(prepared->scene, request->clip, request->seconds, pool);
    return camera;
}
