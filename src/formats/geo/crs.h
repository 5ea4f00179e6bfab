// What swoop needs of a coordinate reference system: its name and its units. Nothing is moved from one system
// to another.
#pragma once

#include "formats/common/text.h"

typedef enum { CRS_UNSTATED, CRS_LENGTHS, CRS_DEGREES } CrsKind;

typedef struct {
    CrsKind kind;                    // of x and y
    bool has_heights;                // it names a vertical system too
    double ground_unit, height_unit; // in metres; 0 if not known, as the first is for degrees
    char name[CRS_NAME_SIZE];        // of the system of x and y, as in the Scene
} Crs;

// A scene with a system is a map.
void crs_name_scene(const char *name, Scene *scene);

// GeoTIFF's key directory, which LAS has too, and the doubles that it points into. Neither need be aligned.
typedef struct {
    const uint8_t *shorts, *doubles;
    size_t short_count, double_count;
} GeoKeys;

// 0 if the key is absent.
double geo_key(const GeoKeys *keys, int key);

// Warns of a code that cannot be looked up.
Crs crs_from_keys(const GeoKeys *keys, Scene *scene);
// Well-known text of either version, or in ESRI's dialect.
Crs crs_from_wkt(Text wkt);

// The factors that bring x, y and z into one unit of length, which becomes the scene's. Degrees become metres
// by an equirectangular projection that is true at one latitude: that of the load's first file, so that tiles
// join.
Vec3 crs_scale(const Crs *crs, double latitude, const LoadDef *def, Scene *scene);

// For a file that does not say. Coordinates that fit on the globe are degrees if, taken as lengths, they
// would make the ground higher than it is wide, or if they go in steps under `fine_step` and lie at some real
// place.
bool crs_looks_like_degrees(Bounds bounds, double step, double fine_step);
