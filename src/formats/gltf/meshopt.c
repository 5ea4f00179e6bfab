// The library decodes all of the EXT extension. The KHR one adds a second version of the attribute codec and
// a filter for colours, which are newer than the library in any distribution, and so are decoded here.
#include "formats/gltf/meshopt.h"

#include "base/memory.h"
#include "base/shared_library.h"

#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

enum { VERSION_1 = 0xa1, GROUP = 16, MAX_BLOCK = 256, BLOCK_BYTES = 8192, LEAST_TAIL = 24 };

typedef struct {
    const uint8_t *at, *end;
} Bytes;

// NULL if there are too few.
static const uint8_t *take(Bytes *bytes, size_t count) {
    if ((size_t)(bytes->end - bytes->at) < count) return NULL;
    bytes->at += count;
    return bytes->at - count;
}

// A packed delta with every bit set stands for a whole byte, which follows the group.
static bool unpack_group(Bytes *bytes, int bits, uint8_t deltas[GROUP]) {
    const uint8_t *packed = take(bytes, (size_t)bits * GROUP / 8);
    int all_set = (1 << bits) - 1;
    for (int i = 0; packed && i < GROUP; i++) {
        int shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        deltas[i] = (uint8_t)(bits ? packed[i * bits / 8] >> shift & all_set : 0);
        if (bits == 0 || bits == 8 || deltas[i] != all_set) continue;
        const uint8_t *whole = take(bytes, 1);
        if (!whole) return false;
        deltas[i] = *whole;
    }
    return packed;
}

// The deltas of one byte of each of a block's elements.
static bool unpack_plane(Bytes *bytes, int control, size_t count, uint8_t deltas[MAX_BLOCK]) {
    enum { ALL_ZERO = 2, LITERAL = 3 };
    static const int widths[] = {0, 1, 2, 4, 8};
    size_t groups = (count + GROUP - 1) / GROUP;
    const uint8_t *head = take(bytes, control == LITERAL    ? count
                                      : control == ALL_ZERO ? 0
                                                            : (groups + 3) / 4);
    if (!head) return false;
    if (control == ALL_ZERO) memset(deltas, 0, count);
    if (control == LITERAL) memcpy(deltas, head, count);
    for (size_t i = 0; control < ALL_ZERO && i < groups; i++)
        if (!unpack_group(bytes, widths[control + (head[i / 4] >> 2 * (i % 4) & 3)], deltas + GROUP * i))
            return false;
    return true;
}

// Four bytes of an element form a channel, whose deltas are of bytes, of halves, or of the turned whole.
static uint32_t add_delta(uint32_t previous, uint32_t delta, uint8_t mode) {
    if ((mode & 15) == 2) return previous ^ (delta >> (mode >> 4) | delta << ((32 - (mode >> 4)) & 31));
    uint32_t sum = 0, bits = mode ? 16 : 8, mask = (1U << bits) - 1;
    for (uint32_t shift = 0; shift < 32; shift += bits) {
        uint32_t zigzag = delta >> shift & mask;
        sum |= (((previous >> shift) + (zigzag >> 1 ^ -(zigzag & 1))) & mask) << shift;
    }
    return sum;
}

static bool decode_channel(Bytes *bytes, uint8_t controls, uint8_t mode, const uint8_t *before,
                           uint8_t *elements, size_t count, size_t stride) {
    uint8_t planes[4][MAX_BLOCK];
    for (int i = 0; i < 4; i++)
        if (!unpack_plane(bytes, controls >> 2 * i & 3, count, planes[i])) return false;
    uint32_t value;
    memcpy(&value, before, sizeof value);
    for (size_t i = 0; i < count; i++) {
        value = add_delta(
            value, planes[0][i] | planes[1][i] << 8 | planes[2][i] << 16 | (uint32_t)planes[3][i] << 24,
            mode);
        memcpy(elements + i * stride, &value, sizeof value);
    }
    return mode < 2 || (mode & 15) == 2;
}

// The stream ends with the element that the first deltas start from, and then each channel's mode.
static int decode_attributes(void *destination, size_t count, size_t stride, const uint8_t *stream,
                             size_t size) {
    size_t channels = stride / 4, tail = stride + channels < LEAST_TAIL ? LEAST_TAIL : stride + channels;
    if (size <= tail) return -1;
    const uint8_t *modes = stream + size - channels, *before = modes - stride;
    Bytes bytes = {stream + 1, stream + size - tail};
    size_t most = BLOCK_BYTES / stride < MAX_BLOCK ? BLOCK_BYTES / stride / GROUP * GROUP : MAX_BLOCK;
    for (size_t first = 0; first < count; first += most) {
        size_t block = count - first < most ? count - first : most;
        uint8_t *elements = (uint8_t *)destination + first * stride;
        const uint8_t *controls = take(&bytes, channels);
        for (size_t i = 0; i < channels; i++)
            if (!controls || !decode_channel(&bytes, controls[i], modes[i], before + 4 * i, elements + 4 * i,
                                             block, stride))
                return -1;
        before = elements + (block - 1) * stride;
    }
    return bytes.at == bytes.end ? 0 : -1;
}

// From luma, orange and green differences, and an alpha whose highest set bit says how wide they all are.
static void unfilter_colours(void *elements, size_t count, size_t stride) {
    size_t width = stride / 4;
    int most = (1 << 8 * width) - 1;
    for (uint8_t *element = elements; count-- > 0; element += stride) {
        int in[4] = {0}, range = 1;
        for (size_t i = 0; i < 4; i++) memcpy(&in[i], element + i * width, width);
        for (size_t i = 1; i < 3; i++) in[i] -= in[i] > most / 2 ? most + 1 : 0;
        while (range < in[3]) range = 2 * range + 1;
        int alpha = in[3] & range / 2;
        const int out[4] = {in[0] + in[1] - in[2], in[0] + in[2], in[0] - in[1] - in[2],
                            2 * alpha + alpha % 2};
        for (size_t i = 0; i < 4; i++) {
            long scaled = lround((double)out[i] * most / range);
            memcpy(element + i * width, &scaled, width);
        }
    }
}

// The library brings the C++ runtime with it, so it is loaded on first use.
// clang-format off
#define MESHOPT_FUNCTIONS(X) \
    X(meshopt_decodeVertexBuffer) X(meshopt_decodeIndexBuffer) X(meshopt_decodeIndexSequence) \
    X(meshopt_decodeFilterOct) X(meshopt_decodeFilterQuat) X(meshopt_decodeFilterExp)
// clang-format on

typedef int Decode(void *elements, size_t count, size_t stride, const unsigned char *bytes, size_t size);

typedef struct {
    const char *mode, *filter;
    Decode *decode;
    void (*unfilter)(void *elements, size_t count, size_t stride);
    size_t stride_step, max_stride, count_step; // the library asserts these
} Codec;

static bool run_codec(const Codec *codec, const MeshoptStream *stream, void *elements, Error *error) {
    size_t count = stream->count, stride = stream->stride;
    if (stride == 0 || stride % codec->stride_step || stride > codec->max_stride || count % codec->count_step)
        return error_set(error, "%zu elements of %zu bytes do not suit the mode and filter", count, stride);
    if (codec->decode(elements, count, stride, stream->bytes, stream->size) != 0)
        return error_set(error, "the compressed data is damaged");
    if (codec->unfilter) codec->unfilter(elements, count, stride);
    return true;
}

bool meshopt_decode(const MeshoptStream *stream, void *elements, Error *error) {
    struct {
        MESHOPT_FUNCTIONS(SHARED_POINTER)
    } library;
    if (!shared_library_load(SWOOP_MESHOPT_SONAME, MESHOPT_FUNCTIONS(SHARED_NAME), &library, error))
        return false;
    Decode *attributes = stream->size > 0 && stream->bytes[0] == VERSION_1
                             ? decode_attributes
                             : library.meshopt_decodeVertexBuffer;
    const Codec codecs[] = {
        {"ATTRIBUTES", "NONE", attributes, NULL, 4, MESHOPT_MAX_STRIDE, 1},
        {"ATTRIBUTES", "OCTAHEDRAL", attributes, library.meshopt_decodeFilterOct, 4, 8, 1},
        {"ATTRIBUTES", "QUATERNION", attributes, library.meshopt_decodeFilterQuat, 8, 8, 1},
        {"ATTRIBUTES", "EXPONENTIAL", attributes, library.meshopt_decodeFilterExp, 4, MESHOPT_MAX_STRIDE, 1},
        {"ATTRIBUTES", "COLOR", attributes, unfilter_colours, 4, 8, 1},
        {"TRIANGLES", "NONE", library.meshopt_decodeIndexBuffer, NULL, 2, 4, 3},
        {"INDICES", "NONE", library.meshopt_decodeIndexSequence, NULL, 2, 4, 1},
    };
    const char *filter = stream->filter[0] ? stream->filter : "NONE";
    for (const Codec *codec = codecs; codec < codecs + COUNT_OF(codecs); codec++)
        if (strcmp(codec->mode, stream->mode) == 0 && strcmp(codec->filter, filter) == 0)
            return run_codec(codec, stream, elements, error);
    return error_set(error, "unknown mode '%s' or filter '%s'", stream->mode, filter);
}
