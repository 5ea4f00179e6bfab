// Niantic's SPZ. After a header come six arrays: centres, opacities, colours, scales, turns and harmonics. Up
// to version 3 the whole is one gzip stream. Version 4 has a plain header, a table of sizes, and a Zstandard
// frame for each array.
#include "base/memory.h"
#include "base/scalar.h"
#include "base/shared_library.h"
#include "formats/splat/capture.h"

#define ZLIB_CONST
#include <limits.h>
#include <zlib.h>
#include <zstd.h>

enum { CENTRES, OPACITIES, COLOURS, SCALES, TURNS, HARMONICS, ARRAY_COUNT };
enum { HEADER_BYTES = 16, PLAIN_HEADER_BYTES = 32, ANTI_ALIASED = 1, MOST_INFLATION = 1032 };

typedef struct {
    uint32_t version;
    size_t count, strides[ARRAY_COUNT];
    int degree, fraction_bits;
    uint8_t *arrays[ARRAY_COUNT];
} Spz;

static bool begin_gzip(const InputFile *input, z_stream *stream) {
    *stream = (z_stream){.next_in = input->bytes,
                         .avail_in = input->size < UINT_MAX ? (uInt)input->size : UINT_MAX};
    return inflateInit2(stream, 16 + MAX_WBITS) == Z_OK;
}

static bool inflate_exactly(z_stream *stream, uint8_t *to, size_t size) {
    stream->next_out = to;
    stream->avail_out = (uInt)size;
    int status = size > 0 && size <= UINT_MAX ? inflate(stream, Z_SYNC_FLUSH) : Z_OK;
    return (status == Z_OK || status == Z_STREAM_END) && stream->avail_out == 0 && size <= UINT_MAX;
}

static bool is_plain(const InputFile *input) {
    return input->size >= PLAIN_HEADER_BYTES && memcmp(input->bytes, "NGSP", 4) == 0;
}

static Match probe(const InputFile *input) {
    if (is_plain(input)) return MATCH_CERTAIN;
    z_stream stream;
    uint8_t magic[4];
    if (input->bytes[0] != 0x1f || !begin_gzip(input, &stream)) return MATCH_NO;
    bool matches = inflate_exactly(&stream, magic, 4) && memcmp(magic, "NGSP", 4) == 0;
    inflateEnd(&stream);
    return matches ? MATCH_CERTAIN : MATCH_NO;
}

static bool read_header(Spz *spz, const uint8_t *header, const InputFile *input, Scene *scene, Error *error) {
    if (memcmp(header, "NGSP", 4) != 0) return error_set(error, "offset 0: it does not start as SPZ does");
    spz->version = SCALAR_AT(uint32_t, header + 4);
    spz->count = SCALAR_AT(uint32_t, header + 8);
    spz->degree = header[12];
    spz->fraction_bits = header[13];
    if (spz->version < 2 || spz->version > 4)
        return error_set(error, "SPZ version %u: swoop reads 2 to 4", spz->version);
    if (spz->degree > 4 || spz->fraction_bits > 24)
        return error_set(error, "offset 12: the header is damaged");
    if (spz->degree > SPLAT_MAX_DEGREE) scene_warn(scene, "harmonics of degree 4 are left out");
    if (header[14] & ANTI_ALIASED)
        scene_warn(scene, "it was trained with anti-aliasing, so far splats look too solid");
    const size_t strides[] = {
        9, 1, 3, 3, spz->version > 2 ? 4 : 3, 3 * (size_t)splat_harmonics(spz->degree) - 3};
    if (spz->count * (19 + strides[HARMONICS]) / MOST_INFLATION > input->size)
        return error_set(error, "cut short: it is too small for %zu splats", spz->count);
    for (int i = 0; i < ARRAY_COUNT; i++) {
        spz->strides[i] = strides[i];
        spz->arrays[i] = memory_array(spz->count, strides[i]);
        if (!spz->arrays[i]) return error_out_of_memory(error);
    }
    return true;
}

static bool unpack_gzip(Spz *spz, const InputFile *input, Scene *scene, Error *error) {
    z_stream stream;
    if (!begin_gzip(input, &stream)) return error_out_of_memory(error);
    uint8_t header[HEADER_BYTES];
    bool is_whole = inflate_exactly(&stream, header, sizeof header),
         ok = is_whole && read_header(spz, header, input, scene, error);
    for (int i = 0; ok && i < ARRAY_COUNT; i++)
        ok = is_whole = inflate_exactly(&stream, spz->arrays[i], spz->count * spz->strides[i]);
    if (!is_whole)
        error_set(error, "offset %lu: the compressed data is damaged or cut short", stream.total_in);
    inflateEnd(&stream);
    return ok;
}

#define ZSTD_FUNCTIONS(X) X(ZSTD_decompress)

static bool unpack_frames(Spz *spz, const InputFile *input, Scene *scene, Error *error) {
    struct {
        ZSTD_FUNCTIONS(SHARED_POINTER)
    } zstd;
    if (!shared_library_load(SWOOP_ZSTD_SONAME, ZSTD_FUNCTIONS(SHARED_NAME), &zstd, error) ||
        !read_header(spz, input->bytes, input, scene, error))
        return false;
    size_t frames = input->bytes[15], table = SCALAR_AT(uint32_t, input->bytes + 16),
           at = table + 16 * frames;
    for (size_t i = 0; i < ARRAY_COUNT && spz->count * spz->strides[i] > 0; i++) {
        size_t packed =
            i < frames && at <= input->size ? SCALAR_AT(uint64_t, input->bytes + table + 16 * i) : SIZE_MAX;
        size_t size = spz->count * spz->strides[i];
        if (at > input->size || packed > input->size - at ||
            zstd.ZSTD_decompress(spz->arrays[i], size, input->bytes + at, packed) != size)
            return error_set(error, "offset %zu: the compressed data is damaged or cut short", at);
        at += packed;
    }
    return true;
}

// As x y z w. Version 2 leaves out w, and later ones the largest: the others have 9 bits and a sign each.
static void read_turn(const Spz *spz, const uint8_t *bytes, float turn[4]) {
    float others[3];
    uint32_t word = spz->version > 2 ? SCALAR_AT(uint32_t, bytes) : 3U << 30;
    for (int i = 0; i < 3; i++) {
        uint32_t bits = word >> (20 - 10 * i);
        others[i] = spz->version > 2 ? (float)(bits & 511) / 511 * sqrtf(0.5F) * (bits & 512 ? -1.0F : 1.0F)
                                     : (float)bytes[i] / 127.5F - 1;
    }
    capture_complete_turn(others, (int)(word >> 30), turn);
}

static float coordinate(const Spz *spz, size_t index, size_t axis) {
    const uint8_t *bytes = spz->arrays[CENTRES] + 9 * index + 3 * axis;
    return ldexpf((float)(bytes[0] + 256 * bytes[1] + 65536 * (int8_t)bytes[2]), -spz->fraction_bits);
}

static void fetch(const void *context, size_t index, Gaussian *gaussian) {
    const Spz *spz = context;
    const uint8_t *own[ARRAY_COUNT];
    for (int i = 0; i < ARRAY_COUNT; i++) own[i] = spz->arrays[i] + index * spz->strides[i];
    float scale[3], turn[4];
    for (size_t i = 0; i < 3; i++) {
        gaussian->centre[i] = coordinate(spz, index, i);
        gaussian->harmonics[0][i] = ((float)own[COLOURS][i] / 255 - 0.5F) / 0.15F;
        scale[i] = expf((float)own[SCALES][i] / 16 - 10);
    }
    gaussian->opacity = (float)*own[OPACITIES] / 255;
    for (size_t i = 0; i < spz->strides[HARMONICS] && 1 + i / 3 < SPLAT_MAX_HARMONICS; i++)
        gaussian->harmonics[1 + i / 3][i % 3] = (float)own[HARMONICS][i] / 128 - 1;
    read_turn(spz, own[TURNS], turn);
    gaussian_set_shape(gaussian, (float[]){turn[3], turn[0], turn[1], turn[2]}, scale);
}

// The format has y up, but converters keep the trainers' y down without saying so. Things rise far above a
// capture's floor and nothing lies below it, so heights that trail off towards -y give those files away.
static bool hangs_upside_down(const Spz *spz) {
    double heights[1024];
    size_t count = 0;
    for (size_t i = 0; i < spz->count; i += spz->count / COUNT_OF(heights) + 1)
        heights[count++] = coordinate(spz, i, 1);
    if (count == 0) return false;
    qsort(heights, count, sizeof *heights, compare_doubles);
    double median = heights[count / 2];
    return median - heights[count / 20] > 1.5 * (heights[count - 1 - count / 20] - median);
}

static bool read_spz(const InputFile *input, Scene *scene, Error *error) {
    Spz spz = {0};
    bool ok = (is_plain(input) ? unpack_frames : unpack_gzip)(&spz, input, scene, error) &&
              capture_add(&(Capture){spz.count, int_min(spz.degree, SPLAT_MAX_DEGREE), fetch, &spz}, input,
                          scene, error);
    if (ok && !hangs_upside_down(&spz)) scene->up = (Vec3){0, 1, 0};
    for (int i = 0; i < ARRAY_COUNT; i++) free(spz.arrays[i]);
    return ok;
}

const Reader spz_reader = {{"spz", "Niantic's compressed Gaussian splats", "spz", ""}, probe, read_spz, NULL};
