#include "render/guides/pen.h"

// A line this much behind a surface, as a share of a pixel's width at its depth, still counts as lying in it.
static const double depth_slack = 0.5;
// The angular projection bends lines: they are halved until each piece spans less than this many radians.
static const double straight_angle = 0.02;
enum { MAX_HALVINGS = 24 };

Pixel pixel_over(Pixel under, Colour colour, float coverage) {
    Colour old = colour_from_pixel(under);
    float added = colour.a * coverage, alpha = added + old.a * (1 - added);
    if (alpha <= 0) return under;
    float share = added / alpha;
    return pixel_from_colour((Colour){old.r + (colour.r - old.r) * share, old.g + (colour.g - old.g) * share,
                                      old.b + (colour.b - old.b) * share, alpha});
}

// A line is walked one pixel at a time along its longer axis, here called u; the other is v.
typedef struct {
    const Pen *pen;
    const View *view; // NULL for no depth test
    bool steep;       // u is the picture's y
    int v_count;
} Walk;

static float depth_at(const Walk *walk, int u, int v) {
    const Picture *picture = walk->pen->picture;
    v = int_max(0, int_min(v, walk->v_count - 1));
    return picture->depth[(size_t)(walk->steep ? u : v) * picture->width + (walk->steep ? v : u)];
}

// The line passes between two pixel centres. A plane that holds it is nearer at one and farther at the other,
// so only the farther can tell that the line is really behind something.
static bool is_hidden(const Walk *walk, int u, double v, double nearness) {
    const View *view = walk->view;
    if (!view || !walk->pen->picture->depth) return false;
    int before = (int)floor(v - 0.5);
    double surface = fmaxf(depth_at(walk, u, before), depth_at(walk, u, before + 1));
    double depth = view_depth(view, nearness);
    return depth - depth_slack * view_pixel_size(view, depth) > surface;
}

// Each pixel takes the share of its height that lies within `reach` of v.
static void cover_column(const Walk *walk, int u, double v, double reach, float opacity) {
    int end = int_min((int)ceil(v + reach), walk->v_count);
    for (int row = int_max((int)floor(v - reach), 0); row < end; row++) {
        float coverage = (float)(fmin(row + 1, v + reach) - fmax(row, v - reach));
        Pixel *pixel = picture_row(walk->pen->picture, walk->steep ? u : row) + (walk->steep ? row : u);
        *pixel = pixel_over(*pixel, walk->pen->colour, coverage * opacity);
    }
}

// The ends are (picture x, picture y, nearness), and may lie far outside the picture.
static void stroke(const Pen *pen, const View *view, Vec3 a, Vec3 b) {
    if (!vec3_is_finite(a) || !vec3_is_finite(b)) return;
    bool steep = fabs(b.y - a.y) > fabs(b.x - a.x);
    if (steep) {
        a = (Vec3){a.y, a.x, a.z};
        b = (Vec3){b.y, b.x, b.z};
    }
    if (a.x == b.x) return;
    int u_count = steep ? pen->picture->height : pen->picture->width;
    Walk walk = {pen, view, steep, steep ? pen->picture->width : pen->picture->height};
    double reach = pen->width / 2 * hypot(1, (b.y - a.y) / (b.x - a.x));
    if (fmax(a.y, b.y) < -reach || fmin(a.y, b.y) > walk.v_count + reach) return;

    int end = (int)clamp(ceil(fmax(a.x, b.x) - 0.5), 0, u_count);
    for (int u = (int)clamp(ceil(fmin(a.x, b.x) - 0.5), 0, u_count); u < end; u++) {
        Vec3 point = vec3_lerp(a, b, (u + 0.5 - a.x) / (b.x - a.x));
        if (point.y < -reach || point.y > walk.v_count + reach) continue;
        float opacity = is_hidden(&walk, u, point.y, point.z) ? pen->hidden_opacity : 1;
        if (opacity > 0) cover_column(&walk, u, point.y, reach, opacity);
    }
}

void pen_line(const Pen *pen, double from_x, double from_y, double to_x, double to_y) {
    stroke(pen, NULL, (Vec3){from_x, from_y, 0}, (Vec3){to_x, to_y, 0});
}

static Vec3 project(const View *view, Vec3 point) {
    Vec3 projected = view_project(view, point);
    return (Vec3){projected.x, projected.y, view_nearness(view, projected.z)};
}

static void stroke_bent(const Pen *pen, const View *view, Vec3 a, Vec3 b, int halvings) {
    Vec3 from = project(view, a), to = project(view, b);
    if (hypot(to.x - from.x, to.y - from.y) < straight_angle * view->scale) {
        if (fmin(vec3_length(a), vec3_length(b)) >= view->near) stroke(pen, view, from, to);
    } else if (halvings < MAX_HALVINGS && vec3_is_finite(from) && vec3_is_finite(to)) {
        // What stays long to the end leaps across the seam behind the eye, and is left out.
        Vec3 middle = vec3_lerp(a, b, 0.5);
        stroke_bent(pen, view, a, middle, halvings + 1);
        stroke_bent(pen, view, middle, b, halvings + 1);
    }
}

void pen_scene_line(const Pen *pen, const View *view, Vec3 from, Vec3 to) {
    Vec3 a = affine_point(&view->from_scene, from), b = affine_point(&view->from_scene, to);
    if (view->projection == PROJECTION_ANGULAR) {
        stroke_bent(pen, view, a, b, 0);
        return;
    }
    // An orthographic view has no eye to pass behind, and guides may reach beyond the scene's own depths.
    if (view->projection == PROJECTION_PERSPECTIVE && fmin(a.z, b.z) < view->near) {
        if (fmax(a.z, b.z) <= view->near) return;
        Vec3 cut = vec3_lerp(a, b, (view->near - a.z) / (b.z - a.z));
        *(a.z < b.z ? &a : &b) = (Vec3){cut.x, cut.y, view->near};
    }
    stroke(pen, view, project(view, a), project(view, b));
}
