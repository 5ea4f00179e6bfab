#include "render/raster/clip.h"

#include "render/frame/view.h"

#include <string.h>

enum { PLANE_NEAR, PLANE_LEFT, PLANE_RIGHT, PLANE_TOP, PLANE_BOTTOM, PLANE_COUNT };

// Beyond the guard band, so that a vertex which a neighbour uses as it is cannot be cut off here.
#define CLIP_BAND (GUARD_BAND + 64.0)

static double inside_by(const Lens *lens, int plane, Vec3 p) {
    if (plane == PLANE_NEAR) return p.z - lens->near;
    double w = lens->orthographic ? 1 : p.z;
    double across = plane <= PLANE_RIGHT ? p.x * lens->scale + w * lens->centre_x
                                         : p.y * lens->scale + w * lens->centre_y;
    return CLIP_BAND * w + (plane == PLANE_LEFT || plane == PLANE_TOP ? across : -across);
}

// Always from the inner end, so that the result does not depend on the edge's direction.
static Vec3 crossing(Vec3 a, double a_inside, Vec3 b, double b_inside) {
    return a_inside >= 0 ? vec3_lerp(a, b, a_inside / (a_inside - b_inside))
                         : vec3_lerp(b, a, b_inside / (b_inside - a_inside));
}

// Fails for coordinates so vast that even doubles could not cut them.
static bool project_clipped(const Lens *lens, Vec3 point, ScreenPoint *screen) {
    const int32_t limit = (1 << 21) - 1;
    float p[3];
    vec3_to_floats(point, p);
    if (p[2] < lens->near) p[2] = lens->near;
    *screen = lens_project(lens, p);
    return vec3_is_finite(point) && point.z < WIDEST_DEPTH && screen->x >= -limit && screen->x <= limit &&
           screen->y >= -limit && screen->y <= limit;
}

int clip_triangle(const Lens *lens, const float a[3], const float b[3], const float c[3],
                  ScreenPoint polygon[CLIP_MAX_CORNERS]) {
    Vec3 corners[CLIP_MAX_CORNERS] = {vec3_from_floats(a), vec3_from_floats(b), vec3_from_floats(c)};
    int count = 3;
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        double inside[CLIP_MAX_CORNERS];
        bool cuts = false;
        for (int i = 0; i < count; i++) {
            inside[i] = inside_by(lens, plane, corners[i]);
            cuts |= inside[i] < 0;
        }
        if (!cuts) continue;
        Vec3 kept[CLIP_MAX_CORNERS];
        int kept_count = 0;
        for (int i = 0; i < count && kept_count + 2 <= CLIP_MAX_CORNERS; i++) {
            int next = i + 1 < count ? i + 1 : 0;
            if (inside[i] >= 0) kept[kept_count++] = corners[i];
            if ((inside[i] >= 0) != (inside[next] >= 0))
                kept[kept_count++] = crossing(corners[i], inside[i], corners[next], inside[next]);
        }
        count = kept_count;
        memcpy(corners, kept, (size_t)count * sizeof *kept);
    }
    for (int i = 0; i < count; i++)
        if (!project_clipped(lens, corners[i], &polygon[i])) return 0;
    return count;
}

bool clip_line(const Lens *lens, const float a[3], const float b[3], ScreenPoint ends[2]) {
    Vec3 from = vec3_from_floats(a), to = vec3_from_floats(b);
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        double from_inside = inside_by(lens, plane, from), to_inside = inside_by(lens, plane, to);
        if (from_inside < 0 && to_inside < 0) return false;
        if (from_inside < 0) from = crossing(from, from_inside, to, to_inside);
        if (to_inside < 0) to = crossing(from, from_inside, to, to_inside);
    }
    return project_clipped(lens, from, &ends[0]) && project_clipped(lens, to, &ends[1]);
}
