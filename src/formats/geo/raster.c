#include "formats/geo/raster.h"

#include "base/memory.h"
#include "formats/common/number.h"
#include "formats/common/reference.h"
#include "formats/common/unit.h"

#include <stdio.h>

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINTS = 33922,
    TAG_TRANSFORM = 34264,
    TAG_KEYS = 34735,
    TAG_DOUBLES = 34736
};
enum { KEY_RASTER = 1025, PIXEL_IS_POINT = 2 };

// From the end of `start` up to `end`; empty if there is no `start`.
static Text text_between(Text text, const char *start, const char *end) {
    const char *at = text_is_empty(text) ? NULL : memmem(text.at, text_length(text), start, strlen(start));
    if (!at) return (Text){text.end, text.end};
    at += strlen(start);
    const char *stop = memmem(at, (size_t)(text.end - at), end, strlen(end));
    return (Text){at, stop ? stop : text.end};
}

// The content of one of the elements in GDAL's own XML, which is regular enough to be searched.
static Text element_text(Text text, const char *start) {
    return text_trim(text_between(text_between(text, start, "</"), ">", "<"));
}

static bool take_number(Text text, double *value) {
    return !text_is_empty(text) && number_scan(&text, ',', value);
}

static void take_height_unit(Text name, Crs *crs) {
    char copy[32] = "";
    if (!text_is_empty(name)) snprintf(copy, sizeof copy, "%.*s", (int)text_length(name), name.at);
    if (unit_metres(copy) > 0) crs->height_unit = unit_metres(copy);
}

static void shift_to_centre(Lattice *lattice) {
    lattice->first = vec3_add_scaled(lattice->first, vec3_add(lattice->across, lattice->down), 0.5);
}

static Text text_tag(const TiffStream *tiff, uint32_t tag) {
    size_t size;
    const char *text = tiff_array(tiff, tag, TIFF_ASCII, &size);
    return text ? (Text){text, text + strnlen(text, size)} : text_from_string("");
}

// <Item name="SCALE" sample="0" role="scale">0.1</Item>, for each band.
static void read_metadata(Text items, Raster *raster) {
    for (Text item; !text_is_empty(item = text_between(items, "<Item", "</Item>")); items.at = item.end) {
        Text band = text_between(item, "sample=\"", "\"");
        if (!text_is_empty(band) && !text_is(band, "0")) continue;
        Text role = text_between(item, "role=\"", "\""), value = text_trim(text_between(item, ">", "<"));
        if (text_is(role, "scale")) take_number(value, &raster->scale);
        if (text_is(role, "offset")) take_number(value, &raster->offset);
        if (text_is(role, "unittype")) take_height_unit(value, &raster->crs);
    }
}

static void read_tags(const TiffStream *tiff, Raster *raster, Scene *scene) {
    GeoKeys keys;
    keys.shorts = tiff_array(tiff, TAG_KEYS, TIFF_SHORT, &keys.short_count);
    keys.doubles = tiff_array(tiff, TAG_DOUBLES, TIFF_DOUBLE, &keys.double_count);
    raster->crs = crs_from_keys(&keys, scene);

    size_t scale_count, tie_count, matrix_count;
    const double *scale = tiff_array(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE, &scale_count);
    const double *tie = tiff_array(tiff, TAG_TIE_POINTS, TIFF_DOUBLE, &tie_count);
    const double *matrix = tiff_array(tiff, TAG_TRANSFORM, TIFF_DOUBLE, &matrix_count);
    bool has_scale = scale_count >= 2 && scale[0] != 0 && scale[1] != 0;
    if (has_scale) {
        raster->lattice = (Lattice){.across = {scale[0], 0, 0}, .down = {0, -scale[1], 0}};
        if (tie_count >= 6)
            raster->lattice.first = (Vec3){tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1], 0};
    } else if (matrix_count >= 16) {
        raster->lattice =
            (Lattice){{matrix[3], matrix[7], 0}, {matrix[0], matrix[4], 0}, {matrix[1], matrix[5], 0}};
    } else if (tie_count >= 6) {
        scene_warn(scene,
                   "it has control points but no cell size, and they are not used; gdalwarp applies them");
    }
    raster->is_placed = has_scale || matrix_count >= 16;
    if (geo_key(&keys, KEY_RASTER) != PIXEL_IS_POINT) shift_to_centre(&raster->lattice);
    // Many writers leave nonsense in these two, so GDAL heeds them only under a vertical system.
    if (raster->crs.has_heights && scale_count >= 3 && scale[2] != 0 && tie_count >= 6) {
        raster->scale = scale[2];
        raster->offset = tie[5] - tie[2] * scale[2];
    }
    read_metadata(text_tag(tiff, TIFFTAG_GDAL_METADATA), raster);
    raster->has_no_data = take_number(text_trim(text_tag(tiff, TIFFTAG_GDAL_NODATA)), &raster->no_data);
}

// With blanks, line ends or commas between them. A comma before a digit is a decimal mark, if that is
// allowed.
static bool read_six_numbers(Text text, char decimal_mark, double v[6]) {
    for (int i = 0; i < 6; i++) {
        while (is_space(text_peek(&text)) || text_peek(&text) == ',') text.at++;
        if (!number_scan(&text, decimal_mark, &v[i]) || !isfinite(v[i])) return false;
    }
    return true;
}

static void read_world(Text text, Raster *raster, Scene *scene) {
    double v[6];
    if (!read_six_numbers(text, ',', v) || v[0] * v[3] == v[1] * v[2]) {
        scene_warn(scene, "the world file does not hold six usable numbers, and is not used");
        return;
    }
    raster->lattice = (Lattice){{v[4], v[5], 0}, {v[0], v[1], 0}, {v[2], v[3], 0}};
    raster->is_placed = true;
}

static void read_projection(Text text, Raster *raster, Scene *scene) {
    (void)scene;
    Crs crs = crs_from_wkt(text);
    if (crs.height_unit == 0) crs.height_unit = raster->crs.height_unit;
    if (crs.kind != CRS_UNSTATED) raster->crs = crs;
}

static void read_auxiliary(Text text, Raster *raster, Scene *scene) {
    double v[6];
    if (read_six_numbers(element_text(text, "<GeoTransform"), '.', v)) {
        raster->lattice = (Lattice){{v[0], v[3], 0}, {v[1], v[4], 0}, {v[2], v[5], 0}};
        shift_to_centre(&raster->lattice);
        raster->is_placed = true;
    }
    read_projection(element_text(text, "<SRS"), raster, scene);
    Text band = text_between(text, "<PAMRasterBand band=\"1\"", "</PAMRasterBand>");
    take_number(element_text(band, "<Scale"), &raster->scale);
    take_number(element_text(band, "<Offset"), &raster->offset);
    raster->has_no_data |= take_number(element_text(band, "<NoDataValue"), &raster->no_data);
    take_height_unit(element_text(band, "<UnitType"), &raster->crs);
}

// Even one that is not `wanted` is looked for, so that nothing is written over it.
static void read_sidecar(const InputFile *input, const char *ending, bool wanted,
                         void (*read)(Text text, Raster *raster, Scene *scene), Raster *raster,
                         Scene *scene) {
    File file;
    if (!reference_open_sidecar(input, ending, &file)) return;
    if (wanted && file.size > 0)
        read(text_of(&(InputFile){.bytes = file.bytes, .size = file.size}), raster, scene);
    file_close(&file);
}

Raster raster_describe(const InputFile *input, const TiffStream *tiff, Scene *scene) {
    Raster raster = {.scale = 1, .no_data = NAN};
    if (tiff) read_tags(tiff, &raster, scene);

    // For a.tif: a.tfw, a.tifw or a.wld.
    const char *extension = path_extension(input->path);
    char endings[3][16] = {"", "", "wld"};
    if (*extension)
        snprintf(endings[0], sizeof endings[0], "%c%cw", *extension, extension[strlen(extension) - 1]);
    snprintf(endings[1], sizeof endings[1], "%.8sw", extension);
    for (size_t i = *extension ? 0 : 2; i < COUNT_OF(endings); i++)
        read_sidecar(input, endings[i], !raster.is_placed, read_world, &raster, scene);
    read_sidecar(input, "prj", raster.crs.kind == CRS_UNSTATED, read_projection, &raster, scene);
    read_sidecar(input, "aux.xml", true, read_auxiliary, &raster, scene);
    return raster;
}
