#include "viewport/figure/measurement.h"

#include "render/guides/guides.h"
#include "render/guides/pen.h"

#include <stdio.h>

const Colour ruler_colour = {1, 0.78F, 0.1F, 1};
static const Colour outline_colour = {0, 0, 0, 0.65F};

static bool lie_apart(Vec3 from, Vec3 to, Vec3 a, Vec3 b, Vec3 normal) {
    Vec3 across = vec3_cross(normal, vec3_sub(to, from));
    return vec3_dot(across, vec3_sub(a, from)) * vec3_dot(across, vec3_sub(b, from)) < 0;
}

Measurement ruler_measure(const Ruler *ruler) {
    const Vec3 *p = ruler->line.points;
    int count = ruler->line.count;
    assert(count >= 2);
    Measurement m = {.difference = vec3_sub(p[count - 1], p[count - 2])};
    m.distance = vec3_length(m.difference);
    m.rise = vec3_dot(m.difference, ruler->up);
    m.horizontal = vec3_length(vec3_cross(m.difference, ruler->up));
    m.slope = degrees(atan2(m.rise, m.horizontal));
    Vec3 back = vec3_sub(p[int_max(count - 3, 0)], p[count - 2]);
    m.angle = degrees(atan2(vec3_length(vec3_cross(back, m.difference)), vec3_dot(back, m.difference) + 0.0));

    // The vector area: its part along any direction is the area that is seen from there.
    Vec3 twice = {0}, widest = {0};
    for (int i = 1; i < count; i++) {
        m.length += vec3_distance(p[i - 1], p[i]);
        Vec3 fan = vec3_cross(vec3_sub(p[i - 1], p[0]), vec3_sub(p[i], p[0]));
        twice = vec3_add(twice, fan);
        if (vec3_length(fan) > vec3_length(widest)) widest = fan;
    }
    m.perimeter = m.length + vec3_distance(p[count - 1], p[0]);
    m.area = vec3_length(twice) / 2;
    m.plan_area = fabs(vec3_dot(twice, ruler->up)) / 2;
    for (int i = 0; i < count; i++)
        for (int j = i + 2; j < count - (i == 0); j++)
            m.crosses_itself |= lie_apart(p[i], p[i + 1], p[j], p[(j + 1) % count], widest) &&
                                lie_apart(p[j], p[(j + 1) % count], p[i], p[i + 1], widest);
    return m;
}

LengthText length_text(double length, const char *unit) {
    LengthText text;
    int digits = fabs(length) >= 1000 ? (int)fmin(log10(fabs(length)) + 4, 17) : 6;
    snprintf(text.text, sizeof text.text, "%.*g%s%s", digits, length + 0.0, unit ? " " : "",
             unit ? unit : "");
    return text;
}

bool ruler_place(const View *view, Vec3 point, Vec3 *at) {
    *at = view_project(view, affine_point(&view->from_scene, point));
    return at->z >= view->near && at->x >= 0 && at->x <= view->width && at->y >= 0 && at->y <= view->height;
}

static void draw_dot(const Picture *picture, Vec3 at, double radius, Colour colour) {
    int size = (int)radius;
    canvas_fill(picture, (Box){(int)at.x - size, (int)at.y - size, 2 * size, 2 * size}, size,
                pixel_from_colour(colour));
}

// A single stretch gets the steps along x, y and z that make it up, and a polygon its closing side.
static void draw_lines(const Ruler *ruler, const View *view, double scale, const Picture *picture) {
    int count = ruler->line.count;
    Vec3 a = ruler->shown[0], b = ruler->shown[count - 1],
         steps[4] = {a, {b.x, a.y, a.z}, {b.x, b.y, a.z}, b};
    for (int axis = 0; count == 2 && axis < 3; axis++)
        pen_scene_line(&(Pen){picture, axis_colours[axis], 1.25 * scale, 1}, view, steps[axis],
                       steps[axis + 1]);
    if (count > 2) pen_scene_line(&(Pen){picture, ruler_colour, 0.75 * scale, 1}, view, b, a);
    for (int i = 1; i < count; i++) {
        pen_scene_line(&(Pen){picture, outline_colour, 4 * scale, 1}, view, ruler->shown[i - 1],
                       ruler->shown[i]);
        pen_scene_line(&(Pen){picture, ruler_colour, 2 * scale, 1}, view, ruler->shown[i - 1],
                       ruler->shown[i]);
    }
}

static void draw_label(const char *text, Vec3 point, const View *view, Typeface *typeface,
                       const Picture *picture) {
    Vec3 at;
    if (ruler_place(view, point, &at))
        canvas_notice(picture, typeface, (int)at.x,
                      (int)at.y - typeface_cell(typeface_metrics(typeface).size).margin, text, TEXT_COLOUR,
                      PANEL_COLOUR);
}

void ruler_draw(const Ruler *ruler, const char *unit, const View *view, Typeface *typeface,
                const Picture *picture) {
    const double plain_text_size = 14;
    int count = ruler->line.count;
    if (count == 0) return;
    double scale = typeface_metrics(typeface).size / plain_text_size;
    draw_lines(ruler, view, scale, picture);
    for (int i = 1; i < count; i++)
        draw_label(length_text(vec3_distance(ruler->line.points[i - 1], ruler->line.points[i]), unit).text,
                   vec3_lerp(ruler->shown[i - 1], ruler->shown[i], 0.5), view, typeface, picture);
    Vec3 middle = {0}, at;
    for (int i = 0; i < count; i++) {
        middle = vec3_add_scaled(middle, ruler->shown[i], 1.0 / count);
        if (!ruler_place(view, ruler->shown[i], &at)) continue;
        draw_dot(picture, at, 6 * scale, outline_colour);
        draw_dot(picture, at, 4 * scale, ruler_colour);
    }
    if (count < 3 || ruler_measure(ruler).crosses_itself) return;
    char area[96];
    snprintf(area, sizeof area, "area %s%s", length_text(ruler_measure(ruler).area, unit).text,
             unit ? "²" : "");
    draw_label(area, middle, view, typeface, picture);
}
