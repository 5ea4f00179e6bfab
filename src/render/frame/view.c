#include "render/frame/view.h"

// Nearness is a float reciprocal, whose precision does not depend on the near plane. So that can be close.
static const double near_share_of_scene = 1e-5;
static const double near_share_of_focal_distance = 1e-2;

static double projection_scale(const Camera *camera, Projection projection, int height,
                               double focal_distance) {
    if (projection == PROJECTION_ANGULAR) return height / radians(camera->view_angle);
    // The angular projection allows angles that a flat picture cannot show.
    double focal_length = height / (2 * tan(radians(fmin(camera->view_angle, 179)) / 2));
    return projection == PROJECTION_ORTHOGRAPHIC ? focal_length / focal_distance : focal_length;
}

View view_create(const Camera *camera, Projection projection, int width, int height, Bounds bounds) {
    CameraAxes axes = camera_axes(camera);
    View view = {
        .width = width, .height = height, .projection = projection, .centre = {width / 2.0, height / 2.0}};
    view.focal_distance = camera_distance(camera) > 0 ? camera_distance(camera) : 1;
    view.scale = projection_scale(camera, projection, height, view.focal_distance);
    view.to_scene = affine_from_columns(axes.right, vec3_scale(axes.up, -1), axes.forward, camera->position);
    affine_invert(&view.to_scene, &view.from_scene);

    double size = bounds_diagonal(bounds) > 0 ? bounds_diagonal(bounds) : view.focal_distance;
    Vec3 centre =
        affine_point(&view.from_scene, bounds_is_empty(bounds) ? camera->focal_point : bounds_centre(bounds));
    view.near =
        projection == PROJECTION_ORTHOGRAPHIC
            ? fmax(centre.z - size, -WIDEST_DEPTH)
            : fmax(fmin(size * near_share_of_scene, view.focal_distance * near_share_of_focal_distance),
                   1 / WIDEST_DEPTH);
    return view;
}

Vec3 view_project(const View *view, Vec3 point) {
    Vec3 flat = point;
    if (view->projection == PROJECTION_PERSPECTIVE)
        flat = (Vec3){point.x / point.z, point.y / point.z, point.z};
    if (view->projection == PROJECTION_ANGULAR)
        flat = (Vec3){atan2(point.x, point.z), atan2(point.y, hypot(point.x, point.z)), vec3_length(point)};
    return (Vec3){view->centre[0] + flat.x * view->scale, view->centre[1] + flat.y * view->scale, flat.z};
}

Ray view_ray(const View *view, double x, double y) {
    double across = (x - view->centre[0]) / view->scale, down = (y - view->centre[1]) / view->scale;
    if (view->projection == PROJECTION_ORTHOGRAPHIC) return (Ray){{across, down, 0}, {0, 0, 1}};
    if (view->projection == PROJECTION_ANGULAR)
        return (Ray){.direction = {cos(down) * sin(across), sin(down), cos(down) * cos(across)}};
    return (Ray){.direction = {across, down, 1}};
}

Vec3 view_unproject(const View *view, double x, double y, double depth) {
    Ray ray = view_ray(view, x, y);
    return affine_point(&view->to_scene, vec3_add_scaled(ray.origin, ray.direction, depth));
}
