// Lays out the cascades and slabs of light/shadow_map.h, and draws them with a frame of the light's own.
#include "render/pipeline/effects.h"

#include "base/memory.h"
#include "render/shade/studio.h"

// A texel is this many pixels wide in the middle of its cascade, unless the map would then be too large.
static const double texel_pixels = 1.5, most_texels_across = 2048;
enum { MOST_SLABS = 12 };

typedef struct {
    float low, high; // the z that matters to the pixels under a tile of the map
} Range;

typedef struct {
    const Crew *crew;
    ShadowMap map;
    size_t patch_count;
    Affine light_to_scene; // in the scene's lengths
    Range *ranges;
    FrameDef def;
    DrawList draws;
    Frame frame;
} Job;

static bool is_cancelled(const Job *job) { return progress_cancelled(job->map.frame->def->progress); }

static void survey_patch(void *context, size_t index, int thread) {
    (void)thread;
    const Job *job = context;
    job->crew->kernels->shadow_survey_patch(&job->map, (int)index);
}

static void draw_tile(void *context, size_t index, int thread) {
    const Job *job = context;
    const ShadowMap *map = &job->map;
    if (job->ranges[index].low > map->slab[1] || job->ranges[index].high < map->slab[0] || is_cancelled(job))
        return;
    Worker *worker = job->crew->workers[thread];
    tile_place(&worker->tile, &job->frame, (int)index % map->tile_columns, (int)index / map->tile_columns);
    job->crew->kernels->shadow_tile(worker, map);
}

static void light_patch(void *context, size_t index, int thread) {
    (void)thread;
    const Job *job = context;
    const PatchBounds *bounds = &job->map.patches[index][job->map.cascade];
    if (bounds->low[2] <= job->map.slab[1] && bounds->high[2] > job->map.slab[0] && !is_cancelled(job))
        job->crew->kernels->shadow_light_patch(&job->map, (int)index);
}

static PatchBounds cascade_bounds(const Job *job) {
    PatchBounds all = job->map.patches[0][job->map.cascade];
    for (size_t patch = 1; patch < job->patch_count; patch++)
        for (int i = 0; i < 4; i++) {
            all.low[i] = fminf(all.low[i], job->map.patches[patch][job->map.cascade].low[i]);
            all.high[i] = fmaxf(all.high[i], job->map.patches[patch][job->map.cascade].high[i]);
        }
    return all;
}

// Whole tiles around the pixels and their half-shadows.
static void lay_out(ShadowMap *map, const PatchBounds *all, double height) {
    double margin = WIDEST_PENUMBRA * all->high[3];
    double sides[2] = {all->high[0] - all->low[0] + 2 * margin, all->high[1] - all->low[1] + 2 * margin};
    map->texel = (float)fmax(texel_pixels * height / map->frame->view.height,
                             fmax(sides[0], sides[1]) / most_texels_across);
    map->tile_columns = (int)(sides[0] / map->texel + 4) / TILE_WIDTH + 1;
    map->width = map->tile_columns * TILE_WIDTH;
    map->height = ((int)(sides[1] / map->texel + 4) / TILE_HEIGHT + 1) * TILE_HEIGHT;
    for (int i = 0; i < 2; i++) map->corner[i] = (float)(all->low[i] - margin - 2 * map->texel);
    map->bottom = all->high[2] + 4 * map->texel;
    map->per_level = (map->bottom - all->low[2] + KEY_REACH * all->high[3]) / TOP_LEVEL;
}

static int tile_at(const ShadowMap *map, int axis, float position) {
    return (int)clamp((position - map->corner[axis]) / map->texel, 0, (axis ? map->height : map->width) - 1) /
           (axis ? TILE_HEIGHT : TILE_WIDTH);
}

static void find_ranges(const Job *job, size_t tile_count) {
    const ShadowMap *map = &job->map;
    for (size_t i = 0; i < tile_count; i++) job->ranges[i] = (Range){INFINITY, -INFINITY};
    for (size_t patch = 0; patch < job->patch_count; patch++) {
        const PatchBounds *own = &map->patches[patch][map->cascade];
        if (own->low[0] > own->high[0]) continue;
        float margin = WIDEST_PENUMBRA * own->high[3] + 4 * map->texel;
        for (int row = tile_at(map, 1, own->low[1] - margin); row <= tile_at(map, 1, own->high[1] + margin);
             row++)
            for (int column = tile_at(map, 0, own->low[0] - margin);
                 column <= tile_at(map, 0, own->high[0] + margin); column++) {
                Range *range = &job->ranges[row * map->tile_columns + column];
                *range = (Range){fminf(range->low, own->low[2] - KEY_REACH * own->high[3]),
                                 fmaxf(range->high, own->high[2])};
            }
    }
}

// An orthographic view of the map, from its bottom. At 90 degrees, the focal distance is half its height.
static bool list_draws(Job *job) {
    const ShadowMap *map = &job->map;
    const Frame *seen = map->frame;
    double unit = seen->view.focal_distance;
    Vec3 middle = {map->corner[0] + (map->width - 1) / 2.0 * map->texel,
                   map->corner[1] + (map->height - 1) / 2.0 * map->texel, map->bottom};
    Vec3 eye = affine_point(&job->light_to_scene, vec3_scale(middle, unit));
    job->def.camera = (Camera){.position = eye,
                               .focal_point = vec3_add_scaled(eye, affine_column(&job->light_to_scene, 2),
                                                              map->height / 2.0 * map->texel * unit),
                               .view_up = vec3_scale(affine_column(&job->light_to_scene, 1), -1),
                               .view_angle = 90};
    Frame *frame = &job->frame;
    *frame = frame_create(seen->snapshot, &job->def, &job->draws,
                          (Picture){.width = map->width, .height = map->height});
    frame->ramps = seen->ramps;
    frame->engine_passes = DRAW_OPAQUE;
    frame->view.near = -unit * map->per_level * TOP_LEVEL;
    if (!draw_list_prepare(&job->draws, seen->snapshot, &job->def, &frame->view, job->crew->pool))
        return false;
    draw_list_sort(&job->draws, seen->snapshot->instance_count);
    return draw_list_assign_tiles(&job->draws, &frame->view, job->crew->pool);
}

static bool cast_cascade(Job *job) {
    ShadowMap *map = &job->map;
    PatchBounds all = cascade_bounds(job);
    if (all.low[0] > all.high[0] || is_cancelled(job)) return true;
    double height = sqrt((double)all.low[3] * all.high[3]);
    lay_out(map, &all, height);
    size_t tile_count = (size_t)map->tile_columns * (size_t)(map->height / TILE_HEIGHT);
    map->texels = memory_zeroed(tile_count * TILE_PIXELS, sizeof *map->texels);
    job->ranges = memory_array(tile_count, sizeof *job->ranges);
    bool ok = map->texels && job->ranges && list_draws(job);
    if (ok) find_ranges(job, tile_count);
    // Within a slab only the top counts, so it must be thin enough for its top to be well within reach.
    double depth = (double)map->per_level * TOP_LEVEL;
    int slab_count = (int)clamp(ceil(depth / (KEY_REACH * height / 2)), 1, MOST_SLABS);
    for (int slab = slab_count; ok && slab > 0; slab--) {
        for (int end = 0; end < 2; end++)
            map->slab[end] = (float)(map->bottom - depth * (slab - end) / slab_count);
        job->frame.view.near = (map->slab[0] - map->bottom) * map->frame->view.focal_distance;
        pool_run(job->crew->pool, tile_count, draw_tile, job);
        pool_run(job->crew->pool, job->patch_count, light_patch, job);
    }
    free(map->texels);
    free(job->ranges);
    return ok;
}

bool effects_cast_shadows(const Crew *crew, const Frame *frame, LightMap *receivers) {
    const FrameDef *def = frame->def;
    Job job = {.crew = crew,
               .map = {receivers, frame, .patch_columns = (frame->view.width - 1) / PATCH_SIDE + 1},
               .def = {.look = {.projection = PROJECTION_ORTHOGRAPHIC, .shading = SHADING_UNLIT},
                       .section = def->section,
                       .clipping = def->clipping,
                       .filters = def->filters,
                       .auto_detail = def->auto_detail,
                       .keeps_insides = true,
                       .no_culling = def->no_culling,
                       .progress = def->progress}};
    Vec3 z = vec3_normalize(
        vec3_scale(vec3_from_floats(def->look.shading == SHADING_SUN || def->surroundings.light ? frame->sun
                                                                                                : studio_key),
                   -1));
    Vec3 x = vec3_normalize(vec3_cross(fabs(z.y) < 0.9 ? (Vec3){0, 1, 0} : (Vec3){1, 0, 0}, z));
    Affine light_to_view = affine_from_columns(x, vec3_cross(z, x), z, (Vec3){0, 0, 0});
    for (int axis = 0; axis < 3; axis++)
        vec3_to_floats(affine_column(&light_to_view, axis), job.map.to_light[axis]);
    job.light_to_scene = affine_multiply(&frame->view.to_scene, &light_to_view);

    job.patch_count = (size_t)job.map.patch_columns * (size_t)((frame->view.height - 1) / PATCH_SIDE + 1);
    job.map.patches = memory_array(job.patch_count, sizeof *job.map.patches);
    bool ok = job.map.patches;
    if (ok) pool_run(crew->pool, job.patch_count, survey_patch, &job);
    for (; ok && job.map.cascade < CASCADE_COUNT; job.map.cascade++) ok = cast_cascade(&job);
    free(job.map.patches);
    draw_list_release(&job.draws);
    return ok;
}
