// GeoTIFF's keys may state a unit, or only the EPSG code of a system, whose unit PROJ's database then gives.
#include "formats/geo/crs.h"

#include "base/scalar.h"
#include "base/shared_library.h"

#include <proj.h>
#include <stdio.h>

enum {
    KEY_MODEL = 1024,
    KEY_GEOGRAPHIC = 2048,
    KEY_PROJECTED = 3072,
    KEY_LENGTH_UNIT = 3076,
    KEY_LENGTH_UNIT_SIZE = 3077,
    KEY_VERTICAL = 4096,
    KEY_HEIGHT_UNIT = 4099,
};
enum { TAG_DOUBLES = 34736, MODEL_GEOGRAPHIC = 2, FIRST_CODE = 1024, USER_DEFINED = 32767 };
enum { METRE = 9001, FOOT = 9002, US_FOOT = 9003 };

// The directory is rows of four: a header, then key, where the value is kept (0 for here), count and value.
double geo_key(const GeoKeys *keys, int key) {
    for (size_t at = 4; at + 4 <= keys->short_count; at += 4) {
        uint16_t row[4];
        memcpy(row, keys->shorts + 2 * at, sizeof row);
        if (row[0] == key && row[1] == 0) return row[3];
        if (row[0] == key && row[1] == TAG_DOUBLES && row[3] < keys->double_count)
            return SCALAR_AT(double, keys->doubles + 8 * (size_t)row[3]);
    }
    return 0;
}

// clang-format off
#define PROJ_FUNCTIONS(X) \
    X(proj_context_create) X(proj_context_destroy) X(proj_create_from_database) \
    X(proj_crs_get_coordinate_system) X(proj_cs_get_axis_info) X(proj_destroy) X(proj_log_func) \
    X(proj_uom_get_info_from_database)
// clang-format on

static void stay_silent(void *context, int level, const char *message) {
    (void)context, (void)level, (void)message;
}

// The metres in a unit, or in the first axis of a system; 0 if the code is not known.
static double look_up(int code, bool is_unit) {
    struct {
        PROJ_FUNCTIONS(SHARED_POINTER)
    } proj;
    Error ignored;
    if (!shared_library_load(SWOOP_PROJ_SONAME, PROJ_FUNCTIONS(SHARED_NAME), &proj, &ignored)) return 0;
    PJ_CONTEXT *context = proj.proj_context_create();
    if (!context) return 0;
    proj.proj_log_func(context, NULL, stay_silent);
    char name[16];
    snprintf(name, sizeof name, "%d", code);
    double metres = 0;
    if (is_unit) proj.proj_uom_get_info_from_database(context, "EPSG", name, NULL, &metres, NULL);
    PJ *system =
        is_unit ? NULL : proj.proj_create_from_database(context, "EPSG", name, PJ_CATEGORY_CRS, 0, NULL);
    PJ *axes = system ? proj.proj_crs_get_coordinate_system(context, system) : NULL;
    if (axes) proj.proj_cs_get_axis_info(context, axes, 0, NULL, NULL, NULL, &metres, NULL, NULL, NULL);
    proj.proj_destroy(axes);
    proj.proj_destroy(system);
    proj.proj_context_destroy(context);
    return metres;
}

// Loading PROJ takes longer than opening a small file, so the commonest systems are known here: UTM on WGS 84
// and on ETRS89. GeoTIFF 1.0 had codes of its own for heights above ellipsoids and datums, all in metres.
static bool is_known_as_metric(int code) {
    return (code >= 32601 && code <= 32660) || (code >= 32701 && code <= 32760) ||
           (code >= 25828 && code <= 25837) || (code >= 5001 && code <= 5033) ||
           (code >= 5101 && code <= 5106);
}

static bool is_code(double value) { return value >= FIRST_CODE && value < USER_DEFINED; }

static double find_unit(double unit, double system, Scene *scene) {
    if (unit == METRE || unit == FOOT || unit == US_FOOT)
        return unit == METRE ? 1 : unit == FOOT ? 0.3048 : 1200.0 / 3937;
    if (!is_code(unit) && !is_code(system)) return 0;
    int code = (int)(is_code(unit) ? unit : system);
    double metres = is_known_as_metric(code) ? 1 : look_up(code, is_code(unit));
    if (!(metres > 0))
        scene_warn(scene, "the unit of EPSG:%d is not known, so lengths are left as they are", code);
    return metres;
}

Crs crs_from_keys(const GeoKeys *keys, Scene *scene) {
    double model = geo_key(keys, KEY_MODEL), unit = geo_key(keys, KEY_LENGTH_UNIT);
    double projected = geo_key(keys, KEY_PROJECTED), vertical = geo_key(keys, KEY_VERTICAL);
    double height_unit = geo_key(keys, KEY_HEIGHT_UNIT), unit_size = geo_key(keys, KEY_LENGTH_UNIT_SIZE);
    bool is_flat = model != 0 ? model != MODEL_GEOGRAPHIC : unit != 0 || projected != 0;
    Crs crs = {.kind = is_flat                                            ? CRS_LENGTHS
                       : model != 0 || geo_key(keys, KEY_GEOGRAPHIC) != 0 ? CRS_DEGREES
                                                                          : CRS_UNSTATED,
               .has_heights = vertical != 0 || height_unit != 0,
               .height_unit = find_unit(height_unit, vertical, scene)};
    double code = is_flat ? projected : geo_key(keys, KEY_GEOGRAPHIC);
    if (is_code(code)) snprintf(crs.name, sizeof crs.name, "EPSG:%d", (int)code);
    if (is_flat)
        crs.ground_unit = unit == USER_DEFINED && unit_size > 0 && isfinite(unit_size)
                              ? unit_size
                              : find_unit(unit, projected, scene);
    return crs;
}
