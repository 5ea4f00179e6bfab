// The entities that are surfaces.
#include "formats/dxf/entities.h"

#include "base/memory.h"
#include "scene/polygon.h"

// Bits of a polyline's flags, and then of a vertex's.
enum { CLOSED_IN_M = 1, IS_SMOOTHED = 4, CLOSED_IN_N = 32 };
enum { IS_SPLINE_FRAME = 16, IS_POSITION = 64, OF_POLYFACE = 128 };

static const Vec3 zero = {0, 0, 0};

// A triangle is written with one corner twice.
static void add_quad(DxfPen *pen, const Vec3 corners[4], uint32_t hidden) {
    Vec3 kept[4];
    uint32_t count = 0, kept_hidden = 0;
    for (int i = 0; i < 4; i++) {
        if (vec3_distance(corners[i], corners[(i + 1) % 4]) == 0) continue;
        kept_hidden |= (hidden >> i & 1) << count;
        kept[count++] = corners[i];
    }
    dxf_add_polygon(pen, kept, count, kept_hidden);
}

static void read_corners(const DxfRecords *record, Vec3 corners[4]) {
    for (int i = 0; i < 4; i++) corners[i] = dxf_point(record, 10 + i, i == 3 ? corners[2] : zero);
}

bool dxf_read_face(DxfRecords *record, DxfPen *pen, Scene *scene, Error *error) {
    (void)scene, (void)error;
    Vec3 corners[4];
    read_corners(record, corners);
    add_quad(pen, corners, (uint32_t)dxf_integer(record, 70, 0));
    return true;
}

// A filled shape, whose corners go in a zigzag. With a thickness it is a prism.
bool dxf_read_solid(DxfRecords *record, DxfPen *pen, Scene *scene, Error *error) {
    (void)scene, (void)error;
    Affine axes = dxf_object_axes(record);
    Vec3 given[4], low[4], high[4], sweep = vec3_scale(affine_column(&axes, 2), dxf_number(record, 39, 0));
    read_corners(record, given);
    for (int i = 0; i < 4; i++) {
        low[i] = affine_point(&axes, given[i ^ i >> 1]);
        high[i] = vec3_add(low[i], sweep);
    }
    add_quad(pen, high, 0);
    if (vec3_length(sweep) == 0) return true;
    add_quad(pen, (Vec3[]){low[3], low[2], low[1], low[0]}, 0);
    for (int i = 0, next = 1; i < 4; i++, next = (i + 1) % 4)
        if (vec3_distance(low[i], low[next]) > 0)
            add_quad(pen, (Vec3[]){low[i], low[next], high[next], high[i]}, 0);
    return true;
}

static bool no_such_vertex(const DxfRecords *record, int number, size_t count, Error *error) {
    error_set(error, "a face uses vertex %d, but there are %zu", number, count);
    dxf_blame(record, error);
    return false;
}

// Its vertices count from 1, and a negative one starts an edge that is not shown.
static bool add_numbered_face(const DxfRecords *record, const DxfVertices *vertices, DxfPen *pen,
                              Error *error) {
    Vec3 corners[4];
    uint32_t hidden = 0;
    int count = 0;
    for (int number; count < 4 && (number = dxf_integer(record, 71 + count, 0)) != 0; count++) {
        if (!vertices->items || (size_t)abs(number) > vertices->count)
            return no_such_vertex(record, abs(number), vertices->count, error);
        corners[count] = vertices->items[abs(number) - 1].at;
        hidden |= (uint32_t)(number < 0) << count;
    }
    if (count == 4)
        add_quad(pen, corners, hidden);
    else
        dxf_add_polygon(pen, corners, (size_t)count, hidden);
    return true;
}

bool dxf_read_polyface(DxfRecords *record, DxfPen *pen, Scene *scene, Error *error) {
    (void)scene;
    DxfVertices vertices = {0};
    Pixel colour = pen->style.colour;
    bool ok = true;
    while (dxf_next_vertex(record, &ok, error)) {
        int flags = dxf_integer(record, 70, 0);
        if (flags & IS_POSITION || (!(flags & OF_POLYFACE) && dxf_integer(record, 71, 0) == 0)) {
            dxf_vertices_add(&vertices, (DxfVertex){dxf_point(record, 10, zero), 0}, pen);
            continue;
        }
        pen->style.colour = dxf_colour(record, colour);
        ok = add_numbered_face(record, &vertices, pen, error);
    }
    free(vertices.items);
    return ok;
}

// M rows of N vertices. A smoothed one holds its frame as well as the surface that was fitted to it.
bool dxf_read_polygon_mesh(DxfRecords *record, DxfPen *pen, Scene *scene, Error *error) {
    (void)scene;
    int flags = dxf_integer(record, 70, 0), sizes = flags & IS_SMOOTHED ? 73 : 71;
    size_t m = (size_t)abs(dxf_integer(record, sizes, 0)), n = (size_t)abs(dxf_integer(record, sizes + 1, 0));
    DxfVertices vertices = {0};
    bool ok = true;
    while (dxf_next_vertex(record, &ok, error))
        if (!(dxf_integer(record, 70, 0) & IS_SPLINE_FRAME))
            dxf_vertices_add(&vertices, (DxfVertex){dxf_point(record, 10, zero), 0}, pen);
    if (ok && vertices.count < m * n) {
        error_set(error, "a mesh of %zu by %zu has only %zu vertices", m, n, vertices.count);
        ok = dxf_blame(record, error);
    }
    for (size_t at = 0; ok && vertices.items && at < m * n; at++) {
        size_t row = at / n, below = (row + 1) % m * n, column = at % n, right = (column + 1) % n;
        if ((row + 1 == m && !(flags & CLOSED_IN_M)) || (column + 1 == n && !(flags & CLOSED_IN_N))) continue;
        const DxfVertex *v = vertices.items;
        add_quad(pen, (Vec3[]){v[at].at, v[below + column].at, v[below + right].at, v[row * n + right].at},
                 0);
    }
    free(vertices.items);
    return ok;
}

// After code 93, each face is its number of corners and then their vertices, from 0, all under code 90.
static bool add_listed_faces(const DxfRecords *record, const DxfVertices *vertices, Vec3 *corners,
                             DxfPen *pen, Error *error) {
    size_t at = 0, wanted = 0, count = 0;
    while (at < record->count && record->groups[at].code != 93) at++;
    size_t end = at < record->count ? at + 1 + (size_t)abs(dxf_whole(record->groups[at].number)) : 0;
    for (at++; at < end && at < record->count && record->groups[at].code == 90; at++) {
        int number = dxf_whole(record->groups[at].number);
        if (count == wanted) {
            wanted = (size_t)abs(number);
            count = 0;
            if (wanted <= POLYGON_MAX_CORNERS) continue;
            error_set(error, "a face has more than %d corners", POLYGON_MAX_CORNERS);
            return dxf_blame(record, error);
        }
        if ((size_t)number >= vertices->count) return no_such_vertex(record, number, vertices->count, error);
        corners[count++] = vertices->items[number].at;
        if (count == wanted) dxf_add_polygon(pen, corners, count, 0);
    }
    return true;
}

bool dxf_read_mesh(DxfRecords *record, DxfPen *pen, Scene *scene, Error *error) {
    if (dxf_integer(record, 91, 0) > 0) scene_warn(scene, "a smoothed MESH is drawn as its control mesh");
    DxfVertices vertices = {0};
    dxf_vertices_collect(&vertices, record, 10, 0, 0, pen);
    Vec3 *corners = memory_array(record->count, sizeof *corners);
    bool ok = corners ? add_listed_faces(record, &vertices, corners, pen, error) : error_out_of_memory(error);
    free(corners);
    free(vertices.items);
    return ok;
}
