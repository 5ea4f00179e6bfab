#include "viewer/tools/section.h"

Section section_across(Bounds bounds, const Camera *camera, int axis) {
    double sign = vec3_dot(camera_axes(camera).forward, vec3_axis(axis, 1)) > 0 ? -1 : 1;
    Vec3 normal = vec3_axis(axis, sign);
    return (Section){normal, bounds_is_empty(bounds) ? 0 : vec3_dot(normal, bounds_centre(bounds))};
}

Section section_facing(Bounds bounds, const Camera *camera) {
    return section_across(bounds, camera, vec3_nearest_axis(camera_axes(camera).forward));
}

// The largest direction . p in the box, for p measured from its centre.
static double reach(Bounds bounds, Vec3 direction) {
    return vec3_dot(bounds_size(bounds), (Vec3){fabs(direction.x), fabs(direction.y), fabs(direction.z)}) / 2;
}

Section section_moved(Section section, Bounds bounds, double distance) {
    if (!section_is_on(section) || bounds_is_empty(bounds) || distance == 0) return section;
    double middle = vec3_dot(section.normal, bounds_centre(bounds)), half = reach(bounds, section.normal);
    section.offset =
        clamp(section.offset + distance * vec3_length(section.normal), middle - half, middle + half);
    return section;
}

Section section_dragged(Section section, Bounds bounds, const View *view, double dx, double dy) {
    Vec3 normal = affine_direction(&view->from_scene, vec3_normalize(section.normal));
    double across = hypot(normal.x, normal.y);
    // A plane that is seen head-on has no direction in the picture: pulling down brings it nearer.
    double pixels =
        across < 0.3 ? copysign(1, -normal.z) * dy : (dx * normal.x + dy * normal.y) / (across * across);
    return section_moved(section, bounds, pixels * view_pixel_size(view, view->focal_distance));
}

void section_outline(Section section, Bounds bounds, Vec3 corners[4]) {
    const double margin = 1.1;
    Vec3 normal = vec3_normalize(section.normal), centre = bounds_centre(bounds);
    centre = vec3_add_scaled(centre, normal,
                             section.offset / vec3_length(section.normal) - vec3_dot(normal, centre));
    Vec3 u = vec3_normalize(vec3_cross(normal, vec3_axis((vec3_nearest_axis(normal) + 1) % 3, 1)));
    Vec3 v = vec3_cross(normal, u);
    for (int i = 0; i < 4; i++) {
        Vec3 side = vec3_add_scaled(centre, u, (i < 2 ? margin : -margin) * reach(bounds, u));
        corners[i] = vec3_add_scaled(side, v, (i == 1 || i == 2 ? margin : -margin) * reach(bounds, v));
    }
}
