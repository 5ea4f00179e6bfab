// The patches of all instances are joined along their rims into surfaces, and the lesser side of each
// surface counts as flipped. Only a scene in which some neighbours disagree comes here.
#include "geometry/topology/patches.h"
#include "geometry/topology/scene_edges.h"
#include "geometry/topology/sides.h"

typedef struct {
    EdgeSearch *search;
    Patches *of_mesh;
    size_t *firsts;      // each instance's first patch among all; and one more, for their count
    uint32_t *links;     // of all patches
    PatchSide *surfaces; // two for each patch, which count if it is a root
} Winding;

static const Patches *patches_of(const Winding *winding, size_t instance) {
    return &winding->of_mesh[winding->search->scene->instances[instance].mesh];
}

static bool number_patches(Winding *winding) {
    const EdgeSearch *search = winding->search;
    const Scene *scene = search->scene;
    for (size_t i = 0; i < scene->mesh_count; i++)
        if (search->examined[i] &&
            !patches_find(&scene->meshes[i], search->pool, search->progress, &winding->of_mesh[i]))
            return false;
    for (size_t i = 0; i < scene->instance_count; i++)
        winding->firsts[i + 1] =
            winding->firsts[i] +
            (scene_shows(scene, &scene->instances[i]) ? patches_of(winding, i)->count : 0);
    winding->links = sides_create(winding->firsts[scene->instance_count]);
    winding->surfaces =
        winding->links ? memory_zeroed(2 * winding->firsts[scene->instance_count], sizeof(PatchSide)) : NULL;
    return winding->surfaces;
}

static void join_rims(Winding *winding) {
    const Rim *rims = winding->search->rims;
    for (size_t i = 0; i < winding->search->rim_count; i += 2) {
        uint32_t patches[2], differ = rims[i].runs_back == rims[i + 1].runs_back;
        for (size_t k = 0; k < 2; k++) {
            uint32_t side = patches_of(winding, rims[i + k].instance)->sides_of[rims[i + k].triangle];
            patches[k] = (uint32_t)winding->firsts[rims[i + k].instance] + side / 2;
            differ ^= side & 1;
        }
        sides_join(winding->links, patches[0], patches[1], differ);
    }
}

// An index into `surfaces`, for one of an instance's own sides.
static uint32_t surface_side(const Winding *winding, size_t instance, size_t side) {
    return sides_find(winding->links, (uint32_t)(winding->firsts[instance] + side / 2)) ^ (side & 1);
}

// As in measure.c, all cones share their apex, and a mirrored solid is not inside out.
static void sum_surfaces(Winding *winding) {
    const Scene *scene = winding->search->scene;
    Vec3 apex = bounds_centre(scene_bounds(scene));
    for (size_t i = 0; i < scene->instance_count; i++) {
        const Affine *transform = &scene->instances[i].transform;
        Affine back;
        if (!affine_invert(transform, &back)) back = affine_identity();
        Vec3 own_apex = affine_point(&back, apex);
        double scale = fabs(affine_determinant(transform));
        for (size_t side = 0; side < 2 * (winding->firsts[i + 1] - winding->firsts[i]); side++) {
            const PatchSide *own = &patches_of(winding, i)->sides[side];
            PatchSide *sum = &winding->surfaces[surface_side(winding, i, side)];
            sum->count += own->count;
            sum->volume += scale * (own->volume - vec3_dot(own_apex, own->area_vector) / 3);
        }
    }
}

static void report_sums(const Winding *winding) {
    EdgeReport *report = winding->search->report;
    double volume = 0;
    for (size_t i = 0; i < winding->firsts[winding->search->scene->instance_count]; i++) {
        const PatchSide *sides = &winding->surfaces[2 * i];
        int turned = patch_side_to_turn(sides);
        report->flipped_count += sides[turned].count;
        volume += sides[!turned].volume - sides[turned].volume;
    }
    report->mended_volume = fabs(volume);
}

static bool outline_flipped(const Winding *winding, size_t index) {
    EdgeSearch *search = winding->search;
    const Instance *instance = &search->scene->instances[index];
    const Mesh *mesh = &search->scene->meshes[instance->mesh];
    for (size_t i = 0; i < mesh->primitive_count && search->report->edge_count < search->max_edges; i++) {
        uint32_t side = surface_side(winding, index, patches_of(winding, index)->sides_of[i]);
        bool is_flipped = patch_side_to_turn(&winding->surfaces[side & ~1U]) == (int)(side & 1);
        for (int k = 0; is_flipped && k < 3; k++)
            if (!edge_search_list(search, instance,
                                  (MeshEdge){mesh_corner(mesh, i, k), mesh_corner(mesh, i, (k + 1) % 3),
                                             (uint32_t)i, EDGE_FLIPPED}))
                return false;
    }
    return true;
}

bool edge_search_mend_winding(EdgeSearch *search) {
    const Scene *scene = search->scene;
    Winding winding = {.search = search,
                       .of_mesh = memory_zeroed(scene->mesh_count, sizeof(Patches)),
                       .firsts = memory_zeroed(scene->instance_count + 1, sizeof(size_t))};
    bool ok = winding.of_mesh && winding.firsts && number_patches(&winding);
    if (ok) {
        join_rims(&winding);
        sum_surfaces(&winding);
        report_sums(&winding);
    }
    for (size_t i = 0; ok && i < scene->instance_count; i++)
        ok = winding.firsts[i + 1] == winding.firsts[i] ||
             (outline_flipped(&winding, i) && !progress_cancelled(search->progress));
    for (size_t i = 0; winding.of_mesh && i < scene->mesh_count; i++) patches_release(&winding.of_mesh[i]);
    free(winding.of_mesh);
    free(winding.firsts);
    free(winding.links);
    free(winding.surfaces);
    return ok;
}
