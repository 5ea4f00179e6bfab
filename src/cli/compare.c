#include "cli/compare.h"

#include "base/file.h"
#include "cli/outputs.h"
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

// The greatest root mean square within a small square, which the rest of the model cannot water down. The
// squares overlap by half, so that damage cannot hide on their borders.
static double local_difference(const Picture *ours, const Pixel *theirs) {
    enum { SIDE = 16 };
    double worst = 0;
    for (int top = 0; top < ours->height; top += SIDE / 2)
        for (int left = 0; left < ours->width; left += SIDE / 2) {
            double sum = 0;
            for (int y = top; y < int_min(top + SIDE, ours->height); y++)
                for (int x = left; x < int_min(left + SIDE, ours->width); x++) {
                    size_t at = (size_t)y * (size_t)ours->width + (size_t)x;
                    sum +=
                        ours->pixels[at] == theirs[at] ? 0 : squared_difference(ours->pixels[at], theirs[at]);
                }
            worst = fmax(worst, sum);
        }
    return sqrt(worst / (SIDE * SIDE));
}

// The picture in dim grey, and red where it differs. It takes the reference's place.
static bool write_differences(Batch *batch, Pixel *reference, const char *path, Error *error) {
    const Picture *picture = &batch->picture;
    for (size_t i = 0; i < (size_t)picture->width * (size_t)picture->height; i++) {
        float grey = 0.3F * colour_from_pixel(picture->pixels[i]).g;
        reference[i] = pixel_from_colour(
            (Colour){grey + 2 * powf((float)squared_difference(picture->pixels[i], reference[i]), 0.25F),
                     grey, grey, 1});
    }
    return destinations_check(&batch->destinations, path, error) &&
           picture_file_write_png(
               path, &(PngDef){reference, picture->width, picture->height, .pool = batch->pool}, error);
}

Status compare_with_reference(Batch *batch, const char *path, Colour background, const char *name,
                              int frame) {
    const Picture *picture = &batch->picture;
    Error error;
    Pixel *reference = picture_file_read_png(path, picture->width, picture->height, &error);
    if (!reference) return batch_fail(batch, STATUS_FAILED, &error);
    double amount = difference(picture->pixels, reference, (size_t)picture->width * (size_t)picture->height,
                               pixel_from_colour(background));
    double local = local_difference(picture, reference),
           local_threshold = batch->settings->reference_local_threshold;
    const char *pattern = batch->settings->difference_output;
    FileName shown = outputs_name(batch, pattern ? pattern : "", name, frame);
    bool is_written =
        !pattern || (file_is_same(shown.text, path)
                         ? error_set(&error, "%s is the reference, and is not overwritten", path)
                         : write_differences(batch, reference, shown.text, &error));
    free(reference);
    if (!is_written) return batch_fail(batch, STATUS_FAILED, &error);

    double threshold = batch->settings->reference_threshold;
    json_t *line = json_pack("{so sf sf sb sf}", "reference", report_text(path), "difference", amount,
                             "threshold", threshold, "passed",
                             amount <= threshold && local <= local_threshold, "local_difference", local);
    if (!batch_print(batch, line, 6, &error)) return batch_fail(batch, STATUS_FAILED, &error);
    if (amount <= threshold && local <= local_threshold) return STATUS_DONE;
    if (amount > threshold)
        error_set(&error, "the picture differs from %s by %.4g, which is over %g", path, amount, threshold);
    else
        error_set(&error, "in one place the picture differs from %s by %.4g, which is over %g", path, local,
                  local_threshold);
    return batch_fail(batch, STATUS_DIFFERENT, &error);
}
