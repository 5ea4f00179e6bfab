// The .splat format: 32 bytes for each splat, and no header. They are the centre and the scales as floats,
// and then red, green, blue, opacity and the quaternion w x y z as bytes.
#include "formats/splat/capture.h"

#include <string.h>

enum { RECORD_BYTES = 32 };

static Match probe(const InputFile *input) {
    return reader_has_extension(input->path, "splat") && input->size % RECORD_BYTES == 0 ? MATCH_CERTAIN
                                                                                         : MATCH_NO;
}

static void fetch(const void *context, size_t index, Gaussian *gaussian) {
    const uint8_t *record = (const uint8_t *)context + index * RECORD_BYTES;
    float scale[3], turn[4];
    memcpy(gaussian->centre, record, sizeof gaussian->centre);
    memcpy(scale, record + 12, sizeof scale);
    for (int i = 0; i < 3; i++) gaussian->harmonics[0][i] = capture_weight(record[24 + i] / 255.0);
    gaussian->opacity = (float)record[27] / 255;
    for (int i = 0; i < 4; i++) turn[i] = (float)record[28 + i] - 128;
    gaussian_set_shape(gaussian, turn, scale);
}

static bool read_splat(const InputFile *input, Scene *scene, Error *error) {
    if (input->size % RECORD_BYTES)
        return error_set(error, "offset %zu: cut short: each splat has %d bytes", input->size, RECORD_BYTES);
    return capture_add(&(Capture){input->size / RECORD_BYTES, 0, fetch, input->bytes}, input, scene, error);
}

const Reader splat_reader = {
    {"splat", "Gaussian splats, 32 bytes each", "splat", ""}, probe, read_splat, NULL};
