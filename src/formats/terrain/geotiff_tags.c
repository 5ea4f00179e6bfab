#include "formats/terrain/geotiff_tags.h"

#include "formats/common/number.h"

#include <string.h>

enum { TAG_PIXEL_SCALE = 33550, TAG_TIE_POINTS = 33922, TAG_TRANSFORM = 34264, TAG_KEYS = 34735 };
enum {
    KEY_MODEL = 1024,
    KEY_RASTER = 1025,
    KEY_GEOGRAPHIC = 2048,
    KEY_LENGTH_UNIT = 3076,
    KEY_HEIGHT_UNIT = 4099
};
enum { MODEL_GEOGRAPHIC = 2, PIXEL_IS_POINT = 2, METRE = 9001, FOOT = 9002, US_FOOT = 9003 };

// The directory is rows of four: a header, then key, where the value is kept (0 for here), count and value.
static int key_value(const TiffStream *tiff, int key) {
    size_t count;
    const uint16_t *keys = tiff_array(tiff, TAG_KEYS, TIFF_SHORT, &count);
    for (size_t at = 4; at + 4 <= count; at += 4)
        if (keys[at] == key && keys[at + 1] == 0) return keys[at + 3];
    return 0;
}

// 0 if it is not known.
static double metres_in(int unit) {
    return unit == METRE ? 1 : unit == FOOT ? 0.3048 : unit == US_FOOT ? 1200.0 / 3937 : 0;
}

static bool read_place(const TiffStream *tiff, Grid *grid) {
    size_t scale_count, tie_count, matrix_count;
    const double *scale = tiff_array(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE, &scale_count);
    const double *tie = tiff_array(tiff, TAG_TIE_POINTS, TIFF_DOUBLE, &tie_count);
    const double *matrix = tiff_array(tiff, TAG_TRANSFORM, TIFF_DOUBLE, &matrix_count);
    if (scale_count >= 2 && scale[0] != 0 && scale[1] != 0) {
        grid->across = (Vec3){scale[0], 0, 0};
        grid->down = (Vec3){0, -scale[1], 0};
        if (tie_count >= 6) grid->first = (Vec3){tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1], 0};
    } else if (matrix_count >= 16) {
        grid->across = (Vec3){matrix[0], matrix[4], 0};
        grid->down = (Vec3){matrix[1], matrix[5], 0};
        grid->first = (Vec3){matrix[3], matrix[7], 0};
    } else {
        return false;
    }
    if (key_value(tiff, KEY_RASTER) != PIXEL_IS_POINT) // then the tags give the first cell's corner
        grid->first = vec3_add_scaled(grid->first, vec3_add(grid->across, grid->down), 0.5);
    return true;
}

// The number that follows `marker` in a text tag; an empty marker is its start.
static double number_in_tag(const TiffStream *tiff, uint32_t tag, const char *marker, double otherwise) {
    size_t size;
    const char *text = tiff_array(tiff, tag, TIFF_ASCII, &size);
    const char *at = text ? memmem(text, size, marker, strlen(marker)) : NULL;
    if (!at) return otherwise;
    Text rest = text_trim((Text){at + strlen(marker), text + size});
    double value;
    return number_scan(&rest, ',', &value) ? value : otherwise;
}

SampleMeaning geotiff_read_tags(const TiffStream *tiff, Grid *grid, Scene *scene) {
    int model = key_value(tiff, KEY_MODEL), unit = key_value(tiff, KEY_LENGTH_UNIT);
    bool geographic = model == MODEL_GEOGRAPHIC || (model == 0 && key_value(tiff, KEY_GEOGRAPHIC) && !unit);
    grid->units = !read_place(tiff, grid) ? GRID_UNPLACED : geographic ? GRID_DEGREES : GRID_LENGTHS;
    if (grid->units == GRID_LENGTHS && metres_in(unit) > 0) scene->unit = unit == METRE ? "m" : "ft";

    double ground = geographic ? 1 : metres_in(unit), height = metres_in(key_value(tiff, KEY_HEIGHT_UNIT));
    double factor = ground > 0 && height > 0 ? height / ground : 1;
    return (SampleMeaning){factor * number_in_tag(tiff, TIFFTAG_GDAL_METADATA, "role=\"scale\">", 1),
                           factor * number_in_tag(tiff, TIFFTAG_GDAL_METADATA, "role=\"offset\">", 0),
                           number_in_tag(tiff, TIFFTAG_GDAL_NODATA, "", NAN)};
}
