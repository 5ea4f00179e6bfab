#include "render/splat/choice.h"

#include "base/memory.h"

#include <math.h>

typedef struct {
    SplatChoice *choice;
    const View *view;
    const Splats *splats;
    Affine to_view;
    double stretch;
    Section sides[4]; // of the box, in view space
} Search;

static void set_sides(Search *search, PixelBox box) {
    const double dilation_reach = 3; // in pixels
    const View *view = search->view;
    for (int i = 0; i < 4; i++) {
        double sign = i % 2 ? 1 : -1;
        Ray ray = view_ray(view, (i % 2 ? box.right : box.left) + sign * dilation_reach,
                           (i % 2 ? box.bottom : box.top) + sign * dilation_reach);
        Vec3 normal = i < 2 ? (Vec3){1, 0, -ray.direction.x} : (Vec3){0, 1, -ray.direction.y};
        normal = vec3_scale(vec3_normalize(normal), sign);
        search->sides[i] = (Section){normal, vec3_dot(normal, ray.origin)};
    }
}

static bool visit(const Search *search, int level, size_t index) {
    const SplatLevel *own = &search->splats->levels[level];
    if (index >= own->block_count) return true;
    const SplatBlock *block = &own->blocks[index];
    Vec3 middle = affine_point(&search->to_view, vec3_from_floats(block->middle));
    double radius = block->radius * search->stretch;
    for (int i = 0; i < 4; i++)
        if (vec3_dot(search->sides[i].normal, middle) - search->sides[i].offset > radius) return true;
    // The radius reaches far past most centres.
    if (level > 0 && !(block->error * search->stretch <
                       SPLAT_TOLERANCE * view_pixel_size(search->view, middle.z - radius / 2))) {
        for (size_t i = 0; i < SPLAT_FAN; i++)
            if (!visit(search, level - 1, SPLAT_FAN * index + i)) return false;
        return true;
    }
    SplatChoice *choice = search->choice;
    // Sprites are numbered in 31 bits.
    if (choice->block_count == INT32_MAX / SPLAT_BLOCK ||
        !ARRAY_RESERVE(choice->blocks, choice->block_capacity, choice->block_count + 1))
        return false;
    choice->blocks[choice->block_count++] =
        (SeenBlock){(uint32_t)choice->placement_count - 1, (uint32_t)level, (uint32_t)index, 0};
    return true;
}

static bool place(Search *search, const Frame *frame, uint32_t number, SplatPlacement *placement) {
    const Instance *instance = &frame->snapshot->instances[number];
    search->to_view = affine_multiply(&frame->view.from_scene, &instance->transform);
    search->stretch = affine_largest_stretch(&search->to_view);
    *placement =
        (SplatPlacement){search->splats, {.instance = number}, -logf(instance_opacity(instance, frame->def))};
    return draw_set_transform(&placement->draw, &search->to_view);
}

bool splat_choose(SplatChoice *choice, const Frame *frame, PixelBox box) {
    const Snapshot *snapshot = frame->snapshot;
    Search search = {.choice = choice, .view = &frame->view};
    set_sides(&search, box);
    choice->placement_count = choice->block_count = 0;
    for (uint32_t i = 0;
         snapshot->has_splats && frame_def_draws_splats(frame->def) && i < snapshot->instance_count; i++) {
        const SnapshotMesh *mesh = &snapshot->meshes[snapshot->instances[i].mesh];
        search.splats = mesh->splats;
        if (!mesh->splats || snapshot->instances[i].suspended) continue;
        if (!ARRAY_RESERVE(choice->placements, choice->placement_capacity, choice->placement_count + 1))
            return false;
        if (!place(&search, frame, i, &choice->placements[choice->placement_count])) continue;
        choice->placement_count++;
        int top = frame->def->auto_detail ? mesh->splat_levels - 1 : 0;
        for (size_t block = 0; block < mesh->splats->levels[top].block_count; block++)
            if (!visit(&search, top, block)) return false;
    }
    return true;
}

void splat_choice_release(SplatChoice *choice) {
    free(choice->placements);
    free(choice->blocks);
}
