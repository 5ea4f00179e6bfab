// Points, lines and curves. One with a thickness is swept along its extrusion direction into a wall.
#include "formats/dxf/entities.h"

#include "base/memory.h"

// In a whole turn. A chord then strays from its arc by a two-thousandth of the radius.
enum { SEGMENTS = 96, SEGMENTS_PER_SPAN = 16, MAX_DEGREE = 25 };
// Bits of a polyline's flags, and then of a vertex's.
enum { CLOSED = 1, IS_SPATIAL = 8, IS_POLYGON_MESH = 16, IS_POLYFACE = 64, IS_SPLINE_FRAME = 16 };

static const Vec3 zero = {0, 0, 0};

typedef struct {
    DxfPen *pen;
    Affine axes;
    Vec3 sweep; // zero without a thickness
    Vec3 last;
    bool has_started;
} Path;

static Path path_begin(const DxfRecords *record, DxfPen *pen, bool is_flat) {
    Affine axes = dxf_object_axes(record);
    return (Path){.pen = pen,
                  .axes = is_flat ? axes : affine_identity(),
                  .sweep = vec3_scale(affine_column(&axes, 2), dxf_number(record, 39, 0))};
}

static void path_to(Path *path, Vec3 point) {
    point = affine_point(&path->axes, point);
    const Vec3 wall[] = {path->last, point, vec3_add(point, path->sweep), vec3_add(path->last, path->sweep)};
    if (path->has_started) dxf_add_polygon(path->pen, wall, vec3_length(path->sweep) > 0 ? 4 : 2, 0);
    path->last = point;
    path->has_started = true;
}

typedef struct {
    Vec3 centre, major, minor;
} Ellipse;

static Vec3 on_ellipse(const Ellipse *ellipse, double angle) {
    return vec3_add_scaled(vec3_add_scaled(ellipse->centre, ellipse->major, cos(angle)), ellipse->minor,
                           sin(angle));
}

// Leaves out both ends. The steps fall on whole fractions of a turn, so an arc reaches its true extent.
static void path_around(Path *path, const Ellipse *ellipse, double from, double turn) {
    const double step = (turn < 0 ? -2 : 2) * PI / SEGMENTS, least = 0.01;
    double first = ceil(from / step + least);
    for (int i = 0; i < SEGMENTS && first + i < (from + turn) / step - least; i++)
        path_to(path, on_ellipse(ellipse, (first + i) * step));
}

// Anticlockwise, and all the way round if the two angles are the same.
static void path_arc(Path *path, const Ellipse *ellipse, double from, double to) {
    double turn = fmod(to - from, 2 * PI);
    if (turn < 1e-9) turn += 2 * PI;
    path_to(path, on_ellipse(ellipse, from));
    path_around(path, ellipse, from, fmin(turn, 2 * PI));
    path_to(path, on_ellipse(ellipse, turn > 2 * PI - 1e-9 ? from : to));
}

// A bulge is the tangent of a quarter of the arc's angle, which is anticlockwise if positive.
static void path_bulge(Path *path, Vec3 from, Vec3 to, double bulge) {
    Vec3 chord = vec3_sub(to, from), left = {-chord.y, chord.x, 0};
    Vec3 centre = vec3_add_scaled(vec3_add_scaled(from, chord, 0.5), left, (1 - bulge * bulge) / (4 * bulge));
    double radius = vec3_distance(from, centre);
    path_around(path, &(Ellipse){centre, {radius, 0, 0}, {0, radius, 0}},
                atan2(from.y - centre.y, from.x - centre.x), 4 * atan(bulge));
}

static void path_through(Path *path, DxfVertices *vertices, bool closed) {
    const DxfVertex *items = vertices->items;
    for (size_t i = 0, count = vertices->count; count > 1 && i < count + closed; i++) {
        if (i > 0 && fabs(items[i - 1].extra) > 1e-6)
            path_bulge(path, items[i - 1].at, items[i % count].at, items[i - 1].extra);
        path_to(path, items[i % count].at);
    }
    free(vertices->items);
}

bool dxf_read_point(DxfRecords *record, DxfPen *pen, Scene *scene, Error *error) {
    (void)scene, (void)error;
    Vec3 at = dxf_point(record, 10, zero), sweep = path_begin(record, pen, false).sweep;
    dxf_add_primitive(pen, vec3_length(sweep) > 0 ? PRIMITIVE_LINES : PRIMITIVE_POINTS,
                      (Vec3[]){at, vec3_add(at, sweep)}, 0);
    return true;
}

bool dxf_read_line(DxfRecords *record, DxfPen *pen, Scene *scene, Error *error) {
    (void)scene, (void)error;
    Path path = path_begin(record, pen, false);
    path_to(&path, dxf_point(record, 10, zero));
    path_to(&path, dxf_point(record, 11, zero));
    return true;
}

// An arc too: a circle has no angles.
bool dxf_read_circle(DxfRecords *record, DxfPen *pen, Scene *scene, Error *error) {
    (void)scene, (void)error;
    Path path = path_begin(record, pen, true);
    double radius = dxf_number(record, 40, 0);
    path_arc(&path, &(Ellipse){dxf_point(record, 10, zero), {radius, 0, 0}, {0, radius, 0}},
             radians(dxf_number(record, 50, 0)), radians(dxf_number(record, 51, 0)));
    return true;
}

bool dxf_read_ellipse(DxfRecords *record, DxfPen *pen, Scene *scene, Error *error) {
    (void)scene, (void)error;
    Path path = path_begin(record, pen, false);
    Affine axes = dxf_object_axes(record);
    Vec3 major = dxf_point(record, 11, zero);
    Vec3 minor = vec3_scale(vec3_cross(affine_column(&axes, 2), major), dxf_number(record, 40, 1));
    double from = dxf_number(record, 41, 0), to = dxf_number(record, 42, 0);
    // Files round a whole turn to a few decimals.
    path_arc(&path, &(Ellipse){dxf_point(record, 10, zero), major, minor}, from,
             fabs(to - from - 2 * PI) < 1e-3 ? from : to);
    return true;
}

bool dxf_read_light_polyline(DxfRecords *record, DxfPen *pen, Scene *scene, Error *error) {
    (void)scene, (void)error;
    Path path = path_begin(record, pen, true);
    DxfVertices vertices = {0};
    dxf_vertices_collect(&vertices, record, 10, 42, 0, pen);
    double elevation = dxf_number(record, 38, 0);
    for (size_t i = 0; i < vertices.count; i++) vertices.items[i].at.z = elevation;
    path_through(&path, &vertices, dxf_integer(record, 70, 0) & CLOSED);
    return true;
}

bool dxf_read_polyline(DxfRecords *record, DxfPen *pen, Scene *scene, Error *error) {
    int flags = dxf_integer(record, 70, 0);
    if (flags & IS_POLYFACE) return dxf_read_polyface(record, pen, scene, error);
    if (flags & IS_POLYGON_MESH) return dxf_read_polygon_mesh(record, pen, scene, error);
    bool is_flat = !(flags & IS_SPATIAL), ok = true;
    Path path = path_begin(record, pen, is_flat);
    double elevation = dxf_number(record, 30, 0);
    DxfVertices vertices = {0};
    while (dxf_next_vertex(record, &ok, error)) {
        DxfVertex vertex = {dxf_point(record, 10, zero), is_flat ? dxf_number(record, 42, 0) : 0};
        if (is_flat && elevation != 0) vertex.at.z = elevation;
        if (!(dxf_integer(record, 70, 0) & IS_SPLINE_FRAME)) dxf_vertices_add(&vertices, vertex, pen);
    }
    path_through(&path, &vertices, flags & CLOSED);
    return ok;
}

// De Boor's algorithm, in homogeneous coordinates. `t` lies between knots[span] and the next.
static Vec3 on_spline(const DxfVertex *controls, const double *knots, size_t degree, size_t span, double t) {
    DxfVertex mixed[MAX_DEGREE + 1];
    for (size_t i = 0; i <= degree; i++) {
        DxfVertex control = controls[span - degree + i];
        mixed[i] = (DxfVertex){vec3_scale(control.at, control.extra), control.extra};
    }
    for (size_t round = 1; round <= degree; round++)
        for (size_t i = degree; i >= round; i--) {
            double low = knots[span - degree + i], share = (t - low) / (knots[span + 1 + i - round] - low);
            mixed[i] =
                (DxfVertex){vec3_add_scaled(vec3_scale(mixed[i - 1].at, 1 - share), mixed[i].at, share),
                            (1 - share) * mixed[i - 1].extra + share * mixed[i].extra};
        }
    return vec3_scale(mixed[degree].at, 1 / mixed[degree].extra);
}

bool dxf_read_spline(DxfRecords *record, DxfPen *pen, Scene *scene, Error *error) {
    double *knots = memory_array(record->count, sizeof *knots);
    if (!knots) return error_out_of_memory(error);
    DxfVertices controls = {0};
    dxf_vertices_collect(&controls, record, 10, 0, 1, pen);
    size_t knot_count = 0, weight_count = 0, degree = (size_t)dxf_integer(record, 71, 3);
    for (size_t i = 0; i < record->count; i++) {
        const DxfGroup *group = &record->groups[i];
        if (group->code == 40) knots[knot_count++] = group->number;
        if (group->code == 41 && weight_count < controls.count)
            controls.items[weight_count++].extra = group->number;
    }
    Path path = path_begin(record, pen, false);
    bool is_whole = degree >= 1 && degree <= MAX_DEGREE && controls.count > degree &&
                    knot_count == controls.count + degree + 1;
    for (size_t span = degree; is_whole && span < controls.count; span++)
        for (int i = path.has_started; knots[span] < knots[span + 1] && i <= SEGMENTS_PER_SPAN; i++)
            path_to(&path, on_spline(controls.items, knots, degree, span,
                                     knots[span] + (knots[span + 1] - knots[span]) * i / SEGMENTS_PER_SPAN));
    free(knots);
    free(controls.items);
    if (is_whole) return true;
    DxfVertices fitted = {0};
    dxf_vertices_collect(&fitted, record, 11, 0, 0, pen);
    path_through(&path, &fitted, dxf_integer(record, 70, 0) & CLOSED);
    scene_warn(scene, "a SPLINE without usable control points is drawn straight between its fit points");
    return true;
}
