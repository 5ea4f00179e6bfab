// SRTM: a square of big-endian 16-bit heights that spans one degree, north row first. Only the file's name,
// such as N46W123.hgt, says where its south-west corner is.
#include "base/file.h"
#include "formats/common/number.h"
#include "formats/terrain/grid.h"

#include <string.h>

enum { VOID_HEIGHT = -32768, THREE_SECOND_SIDE = 1201, ONE_SECOND_SIDE = 3601 };

// 0 unless the file is a square.
static size_t side_of(const InputFile *input) {
    size_t side = (size_t)llround(sqrt((double)input->size / 2));
    return 2 * side * side == input->size ? side : 0;
}

static Match probe(const InputFile *input) {
    size_t side = side_of(input);
    bool usual = side == THREE_SECOND_SIDE || side == ONE_SECOND_SIDE;
    return usual || (side > 1 && reader_has_extension(input->path, "hgt")) ? MATCH_POSSIBLE : MATCH_NO;
}

// `letters` are for the positive side and for the negative one.
static bool take_angle(Text *name, const char letters[2], ptrdiff_t digits, uint64_t most, double *angle) {
    char letter = (char)(text_peek(name) | 0x20);
    if (letter != letters[0] && letter != letters[1]) return false;
    uint64_t whole = 0;
    const char *start = name->at + 1;
    name->at = number_digits(start, name->end, &whole);
    *angle = letter == letters[0] ? (double)whole : -(double)whole;
    return name->at - start == digits && whole <= most;
}

static bool find_corner(const char *path, Vec3 *corner) {
    const char *name = path_name(path), *end = name + strlen(name);
    for (; name < end; name++) {
        Text rest = {name, end};
        if (take_angle(&rest, "ns", 2, 90, &corner->y) && take_angle(&rest, "ew", 3, 180, &corner->x))
            return true;
    }
    *corner = (Vec3){0, 0, 0};
    return false;
}

static bool read_rows(void *context, size_t first_row, size_t row_count, float *samples, Error *error) {
    const InputFile *input = context;
    size_t side = side_of(input);
    const uint8_t *bytes = input->bytes + 2 * first_row * side;
    for (size_t i = 0; i < row_count * side; i++) {
        int16_t height = (int16_t)(bytes[2 * i] << 8 | bytes[2 * i + 1]);
        samples[i] = height == VOID_HEIGHT ? NAN : (float)height;
    }
    input_consume(input, bytes, 2 * row_count * side);
    return input_check_cancelled(input, error);
}

static bool read_hgt(const InputFile *input, Scene *scene, Error *error) {
    size_t side = side_of(input);
    if (side == 0)
        return error_set(
            error, "offset %zu: cut short or not SRTM, which is a square of 16-bit heights, %d or %d a side",
            input->size, THREE_SECOND_SIDE, ONE_SECOND_SIDE);
    Grid grid = {.raster = {.is_placed = true, .crs = {.kind = CRS_DEGREES}, .scale = 1},
                 .read = read_rows,
                 .context = (void *)input,
                 .band_rows = 1};
    Lattice *lattice = &grid.raster.lattice;
    if (!grid_set_size(&grid, side, side, error)) return false;
    if (!find_corner(input->path, &lattice->first))
        scene_warn(scene,
                   "the name gives no place, as N46W123.hgt does, so the tile is drawn as if at the equator");
    lattice->first.y += 1;
    lattice->across.x = 1 / (double)(side - 1);
    lattice->down.y = -lattice->across.x;

    return grid_finish(&grid, true, input, scene, error);
}

const Reader hgt_reader = {{"hgt", "SRTM terrain", "hgt", "application/x-srtm-hgt"}, probe, read_hgt, NULL};
