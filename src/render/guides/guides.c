#include "render/guides/guides.h"

#include "render/frame/frame.h"
#include "render/guides/contours.h"
#include "render/guides/pen.h"

const Colour axis_colours[3] = {{0.93F, 0.26F, 0.26F, 1}, {0.3F, 0.75F, 0.2F, 1}, {0.25F, 0.5F, 1, 1}};
// Mid grey shows on both dark and light backgrounds.
static const Colour grid_colour = {0.55F, 0.55F, 0.55F, 0.8F};

enum { MIN_CELLS_PER_DIAGONAL = 8 };

double guides_grid_step(Bounds bounds) {
    return guides_round_step(bounds_diagonal(bounds) / MIN_CELLS_PER_DIAGONAL);
}

double guides_round_step(double widest) {
    if (!isnormal(widest)) return 1;
    double power = pow(10, floor(log10(widest)));
    return power * (widest >= 5 * power ? 5 : widest >= 2 * power ? 2 : 1);
}

// Lines lie on whole multiples of the step, and fade out a diagonal away from the middle of the scene.
static void draw_grid_lines(const GuidesDef *def, const View *view, const Picture *picture, int along,
                            int across) {
    Vec3 u = vec3_axis(along, 1), v = vec3_axis(across, 1), centre = bounds_centre(def->bounds);
    Vec3 up = vec3_axis(3 - along - across, 1);
    Vec3 ground = vec3_scale(up, vec3_dot(up, vec3_dot(up, def->up) > 0 ? def->bounds.min : def->bounds.max));
    double step = guides_grid_step(def->bounds);
    int radius = (int)clamp(ceil(bounds_diagonal(def->bounds) / step), 1, 3 * MIN_CELLS_PER_DIAGONAL);
    double middle_u = round(vec3_dot(centre, u) / step), middle_v = round(vec3_dot(centre, v) / step);

    for (int line = -radius; line <= radius; line++) {
        Vec3 origin = vec3_add_scaled(ground, v, (middle_v + line) * step);
        for (int cell = -radius; cell < radius; cell++) {
            double reach = hypot(line, cell + 0.5) / radius;
            if (reach >= 1) continue;
            Pen pen = {picture, middle_v + line == 0 ? axis_colours[along] : grid_colour, .width = 1};
            pen.colour.a *= (float)(1 - reach * reach);
            pen_scene_line(&pen, view, vec3_add_scaled(origin, u, (middle_u + cell) * step),
                           vec3_add_scaled(origin, u, (middle_u + cell + 1) * step));
        }
    }
}

// The letters X, Y and Z as three strokes each (x0, y0, x1, y1), in a box from -1 to 1.
static const double letters[3][3][4] = {{{-1, -1, 1, 1}, {-1, 1, 0, 0}, {0, 0, 1, -1}},
                                        {{-1, -1, 0, 0}, {1, -1, 0, 0}, {0, 0, 0, 1}},
                                        {{-1, -1, 1, -1}, {1, -1, -1, 1}, {-1, 1, 1, 1}}};

static void draw_axis(const View *view, const Picture *picture, int axis) {
    double length = int_min(picture->width, picture->height) / 16.0;
    double x = 1.6 * length, y = picture->height - 1.6 * length;
    Vec3 arm = vec3_scale(affine_column(&view->from_scene, axis), length);
    Pen pen = {picture, axis_colours[axis], .width = fmax(1, length / 22)};
    pen_line(&pen, x, y, x + arm.x, y + arm.y);

    double letter_x = x + 1.27 * arm.x, letter_y = y + 1.27 * arm.y, wide = length / 11, tall = length / 8;
    pen.width = fmax(1, length / 30);
    for (int i = 0; i < 3; i++) {
        const double *line = letters[axis][i];
        pen_line(&pen, letter_x + line[0] * wide, letter_y + line[1] * tall, letter_x + line[2] * wide,
                 letter_y + line[3] * tall);
    }
}

void guides_draw(const GuidesDef *def, const FrameDef *frame, const Picture *picture) {
    View view = frame_def_view(frame, picture->width, picture->height, def->bounds);
    if (def->contour_step > 0 && picture->depth)
        contours_draw(def->contour_step, def->up, &view, def->pool, picture);
    if (def->grid && !bounds_is_empty(def->bounds)) {
        int up = vec3_nearest_axis(def->up);
        draw_grid_lines(def, &view, picture, (up + 1) % 3, (up + 2) % 3);
        draw_grid_lines(def, &view, picture, (up + 2) % 3, (up + 1) % 3);
    }
    if (def->axes)
        for (int axis = 0; axis < 3; axis++) draw_axis(&view, picture, axis);
}
