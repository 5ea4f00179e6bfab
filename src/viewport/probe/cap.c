#include "viewport/probe/cap.h"

#include "base/memory.h"
#include "viewport/probe/triangles.h"

#include <math.h>
#include <string.h>

// In the plane's own axes, with y rising from end 0 to end 1.
typedef struct {
    double x[2], y[2];
    double left, right; // x at the foot and the head of the band that is being filled
} Edge;

typedef struct {
    Section plane; // with a unit normal
    Vec3 across, along;
    Edge *edges;
    size_t count, capacity;
    Mesh *cap;
    size_t position_capacity;
} Outline;

static bool straddles(void *context, Bounds box, const Affine *to_scene) {
    (void)to_scene;
    const Section *plane = &((const Outline *)context)->plane;
    Vec3 size = vec3_sub(box.max, box.min), n = plane->normal;
    return 2 * fabs(vec3_dot(n, bounds_centre(box)) - plane->offset) <=
           1.001 * (fabs(n.x) * size.x + fabs(n.y) * size.y + fabs(n.z) * size.z);
}

// A crossing is always worked out from the kept end, so both triangles at an edge get the same bits.
static bool add_edge(void *context, const ProbedPrimitive *triangle) {
    Outline *outline = context;
    const Vec3 *corners = triangle->corners;
    double heights[3], x[2] = {0}, y[2] = {0};
    for (int i = 0; i < 3; i++)
        heights[i] = vec3_dot(outline->plane.normal, corners[i]) - outline->plane.offset;
    int found = 0;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3, kept = heights[i] > 0 ? next : i, gone = i + next - kept;
        if ((heights[i] > 0) == (heights[next] > 0)) continue;
        Vec3 crossing = vec3_add_scaled(corners[kept], vec3_sub(corners[gone], corners[kept]),
                                        heights[kept] / (heights[kept] - heights[gone]));
        x[found & 1] = vec3_dot(crossing, outline->across);
        y[found++ & 1] = vec3_dot(crossing, outline->along);
    }
    if (y[0] == y[1]) return true;
    if (!ARRAY_RESERVE(outline->edges, outline->capacity, outline->count + 1)) return false;
    int low = y[1] < y[0];
    outline->edges[outline->count++] = (Edge){.x = {x[low], x[!low]}, .y = {y[low], y[!low]}};
    return true;
}

static int by_foot(const void *a, const void *b) {
    return compare_doubles(((const Edge *)a)->y, ((const Edge *)b)->y);
}
static int by_middle(const void *a, const void *b) {
    const Edge *first = a, *second = b;
    return compare_doubles(&(double){first->left + first->right}, &(double){second->left + second->right});
}

static double x_at(const Edge *edge, double y) {
    return edge->x[0] + (edge->x[1] - edge->x[0]) * (y - edge->y[0]) / (edge->y[1] - edge->y[0]);
}

static bool add_trapezium(Outline *outline, const Edge pair[2], double foot, double head) {
    const double corners[6][2] = {{pair[0].left, foot}, {pair[0].right, head}, {pair[1].right, head},
                                  {pair[0].left, foot}, {pair[1].right, head}, {pair[1].left, foot}};
    Mesh *cap = outline->cap;
    if (!ARRAY_RESERVE(cap->positions, outline->position_capacity, 3 * (cap->vertex_count + 6))) return false;
    for (int i = 0; i < 6; i++) {
        Vec3 p = vec3_scale(outline->plane.normal, outline->plane.offset);
        p = vec3_add_scaled(vec3_add_scaled(p, outline->across, corners[i][0]), outline->along,
                            corners[i][1]);
        memcpy(cap->positions + 3 * cap->vertex_count++, (float[]){(float)p.x, (float)p.y, (float)p.z},
               sizeof(float[3]));
    }
    cap->primitive_count += 2;
    return true;
}

// Sweeps upward in bands within which no edge begins or ends. There the solid lies between the first edge and
// the second, the third and the fourth, and so on. The edges from `first` up to `next` cross the band.
static bool fill(Outline *outline) {
    // Beyond this the bands, which are quadratic at worst, are left to the engines' own way.
    enum { MAX_TRIANGLES = 1 << 18 };
    Edge *edges = outline->edges;
    qsort(edges, outline->count, sizeof *edges, by_foot);
    double foot = edges[0].y[0];
    for (size_t first = 0, next = 0; first < outline->count;) {
        while (next < outline->count && edges[next].y[0] <= foot) next++;
        double head = next < outline->count ? edges[next].y[0] : INFINITY;
        for (size_t i = first; i < next; i++) {
            if (edges[i].y[1] <= foot)
                edges[i] = edges[first++];
            else
                head = fmin(head, edges[i].y[1]);
        }
        if ((next - first) % 2 || outline->cap->primitive_count > MAX_TRIANGLES) {
            outline->cap->primitive_count = 0;
            break;
        }
        for (size_t i = first; i < next; i++) {
            edges[i].left = x_at(&edges[i], foot);
            edges[i].right = x_at(&edges[i], head);
        }
        qsort(edges + first, next - first, sizeof *edges, by_middle);
        for (size_t i = first; i < next; i += 2)
            if (!add_trapezium(outline, &edges[i], foot, head)) return false;
        foot = head;
    }
    return true;
}

bool probe_cap(const SnapshotMesh *mesh, Section plane, Mesh *cap) {
    *cap = (Mesh){.kind = PRIMITIVE_TRIANGLES, .faceted = true};
    double length = vec3_length(plane.normal);
    Outline outline = {.plane = {vec3_scale(plane.normal, 1 / length), plane.offset / length}, .cap = cap};
    Vec3 normal = outline.plane.normal;
    outline.across =
        vec3_normalize(vec3_cross(fabs(normal.x) < 0.7 ? (Vec3){1, 0, 0} : (Vec3){0, 1, 0}, normal));
    outline.along = vec3_cross(normal, outline.across);
    Snapshot alone = {
        .instances = &(Instance){.transform = affine_identity()}, .instance_count = 1, .meshes = mesh};
    bool ok = probe_primitives(&alone, &(Probe){straddles, add_edge, &outline}) &&
              (outline.count == 0 || fill(&outline));
    free(outline.edges);
    return ok;
}
