#include "formats/geo/crs.h"

#include "formats/common/unit.h"

#include <stdio.h>

// WGS 84.
#define EARTH_RADIUS 6378137.0
#define ECCENTRICITY_SQUARED 0.00669437999014

void crs_name_scene(const char *name, Scene *scene) {
    snprintf(scene->map.crs, sizeof scene->map.crs, "%s", name);
    scene->map.is_map |= *name != '\0';
}

static Vec3 find_scale(const Crs *crs, double latitude, const LoadDef *def, Scene *scene) {
    double unit = crs->kind == CRS_DEGREES ? 1 : crs->ground_unit > 0 ? crs->ground_unit : crs->height_unit;
    if (unit > 0) scene->unit = unit_symbol(unit);
    double vertical = crs->height_unit > 0 ? crs->height_unit / unit : 1;
    if (crs->kind != CRS_DEGREES) return (Vec3){1, 1, vertical};

    latitude = clamp(latitude, -89, 89);
    if (def->true_latitude && isnan(*def->true_latitude)) *def->true_latitude = latitude;
    latitude = radians(def->true_latitude ? *def->true_latitude : latitude);
    double squeeze = 1 - ECCENTRICITY_SQUARED * sin(latitude) * sin(latitude);
    double across_meridian = EARTH_RADIUS / sqrt(squeeze);
    return (Vec3){radians(across_meridian * cos(latitude)),
                  radians(across_meridian * (1 - ECCENTRICITY_SQUARED) / squeeze), vertical};
}

Vec3 crs_scale(const Crs *crs, double latitude, const LoadDef *def, Scene *scene) {
    Vec3 scale = find_scale(crs, latitude, def, scene);
    scene->map = (MapFrame){.is_map = true};
    if (crs->kind == CRS_DEGREES) scene->map.per_degree[0] = scale.x, scene->map.per_degree[1] = scale.y;
    crs_name_scene(crs->name, scene);
    return scale;
}

bool crs_looks_like_degrees(Bounds bounds, double step, double fine_step) {
    if (!(step <= 0.5 && bounds.min.x >= -181 && bounds.max.x <= 361 && bounds.min.y >= -91 &&
          bounds.max.y <= 91))
        return false;
    Vec3 size = bounds_size(bounds);
    return size.z > 2 * fmax(size.x, size.y) ||
           (step < fine_step && fabs(bounds.min.x) + fabs(bounds.min.y) > 1);
}
