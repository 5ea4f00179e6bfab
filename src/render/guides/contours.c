#include "render/guides/contours.h"

#include "render/guides/pen.h"

enum { ROWS_PER_TASK = 16, BOLD_EVERY = 5 };

// Lines that would lie closer than this many pixels fade out, instead of blackening a cliff.
static const double closest_lines = 2.5;

// Heights in whole metres make plateaus at the very height of a line. Raised by this share of a step, they
// get the line along their rim.
static const double plateau_lift = 2e-3;

typedef struct {
    const View *view;
    const Picture *picture;
    Vec3 up;       // in view space, in steps for each length
    double at_eye; // the eye's height in steps
    double width;  // of a plain line, in pixels
} Contours;

// In steps. Infinite where there is nothing.
static double height_at(const Contours *contours, int x, int y) {
    const Picture *picture = contours->picture;
    if (x < 0 || y < 0 || x >= picture->width || y >= picture->height) return INFINITY;
    double depth = picture->depth[(size_t)y * picture->width + x];
    if (!isfinite(depth)) return INFINITY;
    Ray ray = view_ray(contours->view, x + 0.5, y + 0.5);
    return contours->at_eye + vec3_dot(contours->up, vec3_add_scaled(ray.origin, ray.direction, depth));
}

// Towards the side on which the line lies. Failing that the gentler one, which crosses no silhouette.
static double slope_along(const Contours *contours, int x, int y, int across, int down, double height) {
    double level = round(height), gentlest = INFINITY;
    for (int way = -1; way <= 1; way += 2) {
        double other = height_at(contours, x + way * across, y + way * down), change = fabs(other - height);
        if ((other < level) != (height < level) && change < 1) return change;
        gentlest = fmin(gentlest, change);
    }
    return gentlest;
}

// The height's distance from a whole step, over its change in a pixel, is the pixel's distance from the line.
static void draw_rows(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Contours *contours = context;
    for (int y = (int)begin; y < (int)end; y++) {
        Pixel *row = picture_row(contours->picture, y);
        for (int x = 0; x < contours->picture->width; x++) {
            double height = height_at(contours, x, y);
            if (!isfinite(height)) continue;
            double slope =
                hypot(slope_along(contours, x, y, 1, 0, height), slope_along(contours, x, y, 0, 1, height));
            if (!(slope > 1e-5 && slope < INFINITY)) continue;
            double level = round(height);
            bool is_bold = fmod(level, BOLD_EVERY) == 0;
            double coverage =
                clamp((is_bold ? 0.9 : 0.4) * contours->width + 0.5 - fabs(height - level) / slope, 0, 1);
            coverage *= clamp((is_bold ? BOLD_EVERY : 1) / (slope * closest_lines) - 1, 0, 1);
            if (coverage > 0)
                row[x] = pixel_over(row[x], (Colour){0.16F, 0.1F, 0.04F, 0.75F}, (float)coverage);
        }
    }
}

void contours_draw(double step, Vec3 up, const View *view, Pool *pool, const Picture *picture) {
    Contours contours = {view, picture, vec3_scale(affine_direction(&view->from_scene, up), 1 / step),
                         vec3_dot(up, affine_column(&view->to_scene, 3)) / step + plateau_lift,
                         fmax(picture->height / 1400.0, 1)};
    pool_run_ranges(pool, (size_t)picture->height, ROWS_PER_TASK, draw_rows, &contours);
}
