// Ear clipping, in the coordinate plane that the polygon faces most.
#include "scene/polygon.h"

#include "base/memory.h"
#include "base/vec.h"

enum { SMALL_POLYGON = 32, MOST_ROUNDS = 16 };

typedef struct {
    double x, y;
    uint32_t previous, next;
    uint32_t next_in_queue;
    bool clipped, queued;
} Corner;

// Only a corner that is not convex can lie inside an ear.
typedef struct {
    float x, y;
    uint32_t corner;
} Dent;

typedef struct {
    Corner *corners;
    Dent *dents; // sorted by x
    size_t count, dent_count;
    uint32_t queue_first, queue_last; // of the corners that may be ears
    size_t queue_length;
    uint32_t *triangles;
    uint8_t *hidden_edges;
} Outline;

// Positive for a turn to the left.
static double turn(const Corner *a, const Corner *b, const Corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const Outline *outline, uint32_t index) {
    const Corner *corner = &outline->corners[index];
    return turn(&outline->corners[corner->previous], corner, &outline->corners[corner->next]);
}

// Drops the axis nearest to the normal, so that the outline runs anticlockwise.
static void flatten(Outline *outline, const float *positions, const uint32_t *vertices) {
    size_t count = outline->count;
    Vec3 first = vec3_from_floats(positions + 3 * (size_t)vertices[0]), last = {0, 0, 0}, sum = last;
    for (size_t i = 1; i < count; i++) {
        Vec3 spoke = vec3_sub(vec3_from_floats(positions + 3 * (size_t)vertices[i]), first);
        sum = vec3_add(sum, vec3_cross(last, spoke));
        last = spoke;
    }
    double normal[3] = {sum.x, sum.y, sum.z};
    int axis = fabs(normal[1]) > fabs(normal[0]);
    if (fabs(normal[2]) > fabs(normal[axis])) axis = 2;
    int x = (axis + (normal[axis] < 0 ? 2 : 1)) % 3, y = 3 - axis - x;
    bool finite = vec3_is_finite(sum);
    for (size_t i = 0; i < count; i++) {
        const float *position = positions + 3 * (size_t)vertices[i];
        outline->corners[i] = (Corner){.x = finite ? position[x] : 0,
                                       .y = finite ? position[y] : 0,
                                       .previous = (uint32_t)(i == 0 ? count - 1 : i - 1),
                                       .next = (uint32_t)(i + 1 == count ? 0 : i + 1)};
    }
}

static int compare_dents(const void *a, const void *b) {
    double first = ((const Dent *)a)->x, second = ((const Dent *)b)->x;
    return (first > second) - (first < second);
}

// So that x, by which dents are looked up, is the axis along which they spread.
static void turn_quarter(Outline *outline) {
    for (Corner *corner = outline->corners; corner < outline->corners + outline->count; corner++) {
        double x = corner->x;
        corner->x = corner->y;
        corner->y = -x;
    }
    for (Dent *dent = outline->dents; dent < outline->dents + outline->dent_count; dent++)
        *dent = (Dent){dent->y, -dent->x, dent->corner};
}

static void find_dents(Outline *outline) {
    for (uint32_t i = 0; i < outline->count; i++)
        if (turn_at(outline, i) <= 0)
            outline->dents[outline->dent_count++] =
                (Dent){(float)outline->corners[i].x, (float)outline->corners[i].y, i};
    if (outline->dent_count < 2) return;
    Bounds spread = bounds_empty();
    for (const Dent *dent = outline->dents; dent < outline->dents + outline->dent_count; dent++)
        spread = bounds_include(spread, (Vec3){dent->x, dent->y, 0});
    if (bounds_size(spread).y > bounds_size(spread).x) turn_quarter(outline);
    qsort(outline->dents, outline->dent_count, sizeof(Dent), compare_dents);
}

static size_t first_dent_from(const Outline *outline, double x) {
    size_t low = 0;
    for (size_t high = outline->dent_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (outline->dents[middle].x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool coincide(const Corner *a, const Corner *b) { return a->x == b->x && a->y == b->y; }

// An outline passes twice through the ends of a bridge to a hole. There `other` is in the way only if one of
// its edges enters the triangle, whose corner `a` it shares.
static bool enters(const Outline *outline, const Corner *other, const Corner *a, const Corner *b,
                   const Corner *c) {
    const Corner *before = &outline->corners[other->previous], *after = &outline->corners[other->next];
    return (turn(a, b, before) > 0 && turn(c, a, before) > 0) ||
           (turn(a, b, after) > 0 && turn(c, a, after) > 0);
}

static bool blocks(const Outline *outline, const Corner *dent, const Corner *a, const Corner *b,
                   const Corner *c) {
    if (dent->clipped || dent == a || dent == b || dent == c) return false;
    if (coincide(dent, a)) return enters(outline, dent, a, b, c);
    if (coincide(dent, b)) return enters(outline, dent, b, c, a);
    if (coincide(dent, c)) return enters(outline, dent, c, a, b);
    return turn(c, a, dent) >= 0 && turn(a, b, dent) >= 0 && turn(b, c, dent) >= 0;
}

static bool is_ear(const Outline *outline, uint32_t index) {
    const Corner *b = &outline->corners[index];
    const Corner *a = &outline->corners[b->previous], *c = &outline->corners[b->next];
    double area = turn(a, b, c);
    if (area < 0) return false;
    // A repeated corner or a spike of no width can go, but a corner along a straight side should stay.
    if (area == 0) return (a->x - b->x) * (c->x - b->x) + (a->y - b->y) * (c->y - b->y) >= 0;
    if (outline->dent_count == 0) return true;
    double left = fmin(a->x, fmin(b->x, c->x)), right = fmax(a->x, fmax(b->x, c->x));
    double bottom = fmin(a->y, fmin(b->y, c->y)), top = fmax(a->y, fmax(b->y, c->y));
    const Dent *end = outline->dents + outline->dent_count;
    for (const Dent *dent = outline->dents + first_dent_from(outline, left); dent < end && dent->x <= right;
         dent++)
        if (dent->y >= bottom && dent->y <= top && blocks(outline, &outline->corners[dent->corner], a, b, c))
            return false;
    return true;
}

static bool is_diagonal(const Outline *outline, uint32_t from, uint32_t to) {
    return to != (from + 1 == outline->count ? 0 : from + 1);
}

static void clip(Outline *outline, uint32_t b) {
    uint32_t a = outline->corners[b].previous, c = outline->corners[b].next;
    outline->corners[a].next = c;
    outline->corners[c].previous = a;
    outline->corners[b].clipped = true;
    *outline->triangles++ = a;
    *outline->triangles++ = b;
    *outline->triangles++ = c;
    *outline->hidden_edges++ = (uint8_t)(is_diagonal(outline, a, b) | is_diagonal(outline, b, c) << 1 |
                                         is_diagonal(outline, c, a) << 2);
}

static void enqueue(Outline *outline, uint32_t index) {
    if (outline->corners[index].queued) return;
    outline->corners[index].queued = true;
    if (outline->queue_length++ == 0)
        outline->queue_first = index;
    else
        outline->corners[outline->queue_last].next_in_queue = index;
    outline->queue_last = index;
}

static uint32_t dequeue(Outline *outline) {
    uint32_t index = outline->queue_first;
    outline->corners[index].queued = false;
    outline->queue_first = outline->corners[index].next_in_queue;
    outline->queue_length--;
    return index;
}

// Clipping an ear can make ears only of its neighbours, so one round finishes a simple polygon. One that
// touches itself may need a few more. One that crosses itself runs out of ears, and then any cover will do.
static void clip_all(Outline *outline) {
    size_t left = outline->count;
    uint32_t start = 1;
    for (int round = 0; round < MOST_ROUNDS && left > 3; round++) {
        size_t left_before = left;
        // Taking every other corner first avoids a fan of slivers.
        for (size_t i = 0, at = start; i < 2 * left; i++, at = outline->corners[at].next)
            if (i % 2 == 0 || i >= left) enqueue(outline, (uint32_t)at);
        while (outline->queue_length > 0 && left > 3) {
            uint32_t at = dequeue(outline);
            if (!is_ear(outline, at)) continue;
            clip(outline, at);
            left--;
            start = outline->corners[at].next;
            enqueue(outline, outline->corners[at].previous);
            enqueue(outline, start);
        }
        if (left == left_before) break;
    }
    for (; left >= 3; left--, start = outline->corners[start].next) clip(outline, start);
}

bool polygon_triangulate(const float *positions, const uint32_t *corners, size_t count, uint32_t *triangles,
                         uint8_t *hidden_edges) {
    Corner few_corners[SMALL_POLYGON];
    Dent few_dents[SMALL_POLYGON];
    bool small = count <= SMALL_POLYGON;
    Outline outline = {.corners = small ? few_corners : memory_array(count, sizeof(Corner)),
                       .dents = small ? few_dents : memory_array(count, sizeof(Dent)),
                       .count = count,
                       .triangles = triangles,
                       .hidden_edges = hidden_edges};
    bool ok = outline.corners && outline.dents;
    if (ok && count >= 3) {
        flatten(&outline, positions, corners);
        find_dents(&outline);
        clip_all(&outline);
    }
    if (!small) {
        free(outline.corners);
        free(outline.dents);
    }
    return ok;
}
