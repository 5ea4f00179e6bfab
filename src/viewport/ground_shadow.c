// A frame from below gives the height of what hangs over each point of the floor. What hangs at the height h
// hides the sky from the floor up to about h away. So for each of several reaches, all that is lower than
// that is blurred by it, and the results add up: a foot is dark and sharp, and a table top faint and wide.
#include "viewport/ground_shadow.h"

#include "base/memory.h"
#include "render/frame/frame.h"
#include "scene/texture_fill.h"

// The models take the middle half of the map, and the widest blur the rest.
enum { SIDE = 256, WIDEST_REACH = SIDE / 8 };
enum { PITCH = SIDE + 16 }; // so that a column does not lie in one set of the cache
static const float darkness_per_reach = 0.15F;

typedef struct {
    Pixel pixels[SIDE * SIDE];
    float heights[SIDE][SIDE], cover[SIDE][PITCH], spare[SIDE][PITCH], darkness[SIDE][SIDE];
} Maps;

// A box blur down the columns, whose result is transposed. So four of them blur twice each way.
static void blur_and_transpose(float (*restrict from)[PITCH], float (*restrict to)[PITCH], int reach) {
    float sums[SIDE] = {0}, share = 1 / (float)(2 * reach + 1);
    for (int y = -reach; y < SIDE; y++) {
        for (int x = 0; y + reach < SIDE && x < SIDE; x++) sums[x] += from[y + reach][x];
        for (int x = 0; y > reach && x < SIDE; x++) sums[x] -= from[y - reach - 1][x];
        for (int x = 0; y >= 0 && x < SIDE; x++) to[x][y] = sums[x] * share;
    }
}

static void add_reach(Maps *maps, int reach, float texel) {
    float per_height = 1 / (3 * (float)reach * texel);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            float cover = 1 - maps->heights[y][x] * per_height;
            maps->cover[y][x] = cover > 0 ? (cover < 1 ? cover : 1) : 0;
        }
    for (int round = 0; round < 2; round++) {
        blur_and_transpose(maps->cover, maps->spare, reach);
        blur_and_transpose(maps->spare, maps->cover, reach);
    }
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) maps->darkness[y][x] += darkness_per_reach * maps->cover[y][x];
}

// The eye lies on the floor, and at 90 degrees its focal distance is half the map's side.
static Camera look_from_below(const Snapshot *snapshot) {
    Vec3 size = bounds_size(snapshot->bounds), up = snapshot->up;
    double height = fabs(vec3_dot(size, up));
    Vec3 plan = vec3_add_scaled(size, up, -vec3_dot(size, up));
    Vec3 eye = vec3_add_scaled(bounds_centre(snapshot->bounds), up, -height / 2);
    double half_side = fmax(fmax(plan.x, plan.y), fmax(plan.z, height / 2));
    return (Camera){eye, vec3_add_scaled(eye, up, half_side), {up.z, up.x, up.y}, 90};
}

bool ground_shadow_draw(GroundShadow *shadow, Renderer *renderer, const Snapshot *snapshot,
                        const FrameDef *frame, Error *error) {
    FrameDef below = {.camera = look_from_below(snapshot),
                      .look = {.projection = PROJECTION_ORTHOGRAPHIC, .shading = SHADING_UNLIT},
                      .section = frame->section,
                      .clipping = frame->clipping,
                      .filters = frame->filters,
                      .auto_detail = frame->auto_detail,
                      .page_need = frame->page_need,
                      .progress = frame->progress};
    Maps *maps = memory_zeroed(1, sizeof *maps);
    if (!maps) return error_out_of_memory(error);
    Picture picture = {
        .width = SIDE, .height = SIDE, .pixels = maps->pixels, .depth = (float *)maps->heights};
    bool ok = renderer_draw(renderer, snapshot, &below, &picture, NULL, error) &&
              (shadow->darkness.texels || texture_allocate(&shadow->darkness, SIDE, SIDE, error));
    double side = 2 * camera_distance(&below.camera);
    for (int reach = 1; ok && reach <= WIDEST_REACH; reach *= 2) add_reach(maps, reach, (float)(side / SIDE));
    for (int y = 0; ok && y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            texture_row(&shadow->darkness, y)[x] = pixel_from_colour((Colour){0, 0, 0, maps->darkness[y][x]});
    free(maps);
    if (!ok) return false;
    texture_finish(&shadow->darkness);
    View view = frame_def_view(&below, SIDE, SIDE, snapshot->bounds);
    Affine to_map = affine_from_columns((Vec3){1 / side, 0, 0}, (Vec3){0, 1 / side, 0},
                                        (Vec3){0, 0, 1 / side}, (Vec3){0.5, 0.5, 0});
    shadow->from_scene = affine_multiply(&to_map, &view.from_scene);
    return true;
}
