#include "geometry/prepared/moments.h"

// Each moment costs a pose and several passes over all that moves, so a large scene gets fewer.
enum { LEAST_PEAKS = 6, ELEMENTS_FOR_PEAKS = 1 << 19 };

typedef struct {
    KeyPeak peaks[MOMENTS_MAX_PEAKS];
    size_t count, most;
    double step; // between the even moments, in seconds
} Search;

static void consider(void *context, KeyPeak peak) {
    Search *search = context;
    double off_step = fabs(remainder(peak.seconds, search->step));
    if (off_step <= peak.span / 8) return; // an even moment sees nearly all of it
    size_t slot = 0;
    while (slot < search->count && search->peaks[slot].seconds != peak.seconds) slot++;
    if (slot == search->most)
        for (size_t i = slot = 0; i < search->count; i++)
            slot = search->peaks[i].range < search->peaks[slot].range ? i : slot;
    if (slot == search->count) search->count++;
    if (peak.range > search->peaks[slot].range) search->peaks[slot] = peak;
}

Moments moments_of_clip(const Scene *scene, size_t clip) {
    Search search = {.step = scene_clip_seconds(scene, clip) / MOMENTS_EVEN};
    Moments moments = {.count = 1};
    if (!(search.step > 0)) return moments;
    for (; moments.count <= MOMENTS_EVEN; moments.count++)
        moments.seconds[moments.count] = search.step * (double)moments.count;

    size_t elements = scene->instance_count;
    for (size_t i = 0; i < scene->mesh_count; i++)
        elements += scene->meshes[i].deforms ? scene->meshes[i].vertex_count : 0;
    search.most = (size_t)clamp(ELEMENTS_FOR_PEAKS / ((double)elements + 1), LEAST_PEAKS, MOMENTS_MAX_PEAKS);
    for (const Animator *animator = scene->animators; animator < scene->animators + scene->animator_count;
         animator++)
        if (animator->visit_peaks)
            animator->visit_peaks(animator->state,
                                  clip < animator->clip_count ? clip : animator->clip_count - 1, consider,
                                  &search);
    for (size_t i = 0; i < search.count; i++) moments.seconds[moments.count++] = search.peaks[i].seconds;
    return moments;
}
