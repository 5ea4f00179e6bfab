#include "cli/compare.h"

#include "images/picture_file.h"

#include <stdlib.h>

// Colours count in proportion to their alpha. The result is from 0 to 1.
static double squared_difference(Pixel first, Pixel second) {
    Colour p = colour_from_pixel(first), q = colour_from_pixel(second);
    Vec3 d = {p.r * p.a - q.r * q.a, p.g * p.a - q.g * q.a, p.b * p.a - q.b * q.a};
    return fmax(vec3_dot(d, d) / 3, (double)(p.a - q.a) * (p.a - q.a));
}

// The root mean square over the pixels that show something in either picture, so that a wide background
// cannot hide a change to a small model.
static double difference(const Pixel *ours, const Pixel *theirs, size_t count, Pixel background) {
    double sum = 0;
    size_t shown = 0;
    for (size_t i = 0; i < count; i++) {
        double squared = ours[i] == theirs[i] ? 0 : squared_difference(ours[i], theirs[i]);
        bool is_background = ours[i] == background || (ours[i] | background) >> 24 == 0;
        shown += squared > 0 || !is_background;
        sum += squared;
    }
    return shown ? sqrt(sum / (double)shown) : 0;
}

Status compare_with_reference(Batch *batch, const char *path, Colour background) {
    const Picture *picture = &batch->picture;
    Error error;
    Pixel *reference = picture_file_read_png(path, picture->width, picture->height, &error);
    if (!reference) return batch_fail(batch, STATUS_FAILED, &error);
    double amount = difference(picture->pixels, reference, (size_t)picture->width * (size_t)picture->height,
                               pixel_from_colour(background));
    free(reference);

    double threshold = batch->settings->reference_threshold;
    json_t *line = json_pack("{so sf sf sb}", "reference", batch_json_text(path), "difference", amount,
                             "threshold", threshold, "passed", amount <= threshold);
    if (!batch_print(batch, line, 6, &error)) return batch_fail(batch, STATUS_FAILED, &error);
    if (amount <= threshold) return STATUS_DONE;
    error_set(&error, "the picture differs from %s by %.4g, which is over %g", path, amount, threshold);
    return batch_fail(batch, STATUS_DIFFERENT, &error);
}
