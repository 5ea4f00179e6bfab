// A hierarchy of clusters as in Cignoni and others, "Batched Multi Triangulation" (2005), and Karis, Stubbe
// and Wihlidal, "Nanite: A Deep Dive" (2021): group the clusters, simplify each group within its border,
// split the result into clusters, and repeat. clusters/detail.h has what comes of it.
#include "geometry/clusters/detail.h"

#include "base/pool_try.h"
#include "geometry/clusters/pack.h"
#include "geometry/detail/coarsen.h"

enum { SMALLEST_MESH = 16, SMALLEST_LEVEL = 3 }; // in clusters

// Bounds that must contain others are grown by this, to outweigh rounding in detail_selects().
#define MARGIN 1.0001F

// A mesh of more clusters, about ten million triangles, gets its first level in haste. That level is two
// thirds of the work, and its error is small beside those of the levels that a whole view shows.
enum { HUGE_MESH = 120000 };

// The making of one level from the one before.
typedef struct {
    const ClusterMesh *mesh;
    const ClusterSet *set;
    DetailRange *ranges; // for each of the set's clusters. This step sets `coarser`
    TreeItem *members;   // the clusters, group after group
    size_t *group_ends, group_count;
    DetailBound *bounds; // for each group
    Packer packer;
    ScratchPool *scratch;
    Progress *progress;
    uint64_t progress_share;
    bool in_haste;
} Step;

static Float4 bound_centre(const DetailBound *bound) { return float4_from_xyz(bound->centre); }

// The sphere around `bounds`, with the greatest of their errors.
static DetailBound bound_around(const DetailBound *bounds, int count) {
    Box box = box_empty();
    for (int i = 0; i < count; i++)
        box = box_union(box, (Box){bound_centre(&bounds[i]) - bounds[i].radius,
                                   bound_centre(&bounds[i]) + bounds[i].radius});
    Float4 centre = box_centre(box);
    DetailBound around = {.centre = {centre[0], centre[1], centre[2]}};
    for (int i = 0; i < count; i++) {
        float reach = float4_length(bound_centre(&bounds[i]) - centre) + bounds[i].radius;
        around.radius = float_max(around.radius, reach * MARGIN);
        around.error = float_max(around.error, bounds[i].error * MARGIN);
        around.field_error = float_max(around.field_error, bounds[i].field_error * MARGIN);
    }
    return around;
}

// Fills in the ranges of a node's lanes, and returns the range over them all.
static DetailRange fill_ranges(DetailLevel *level, const DetailRange *of_clusters, uint32_t index) {
    const ClusterNode *node = &level->set.nodes[index];
    DetailBound own[NODE_WIDTH], coarser[NODE_WIDTH];
    float least_error = INFINITY, least_field_error = INFINITY;
    for (int lane = 0; lane < node->child_count; lane++) {
        uint32_t child = node->child[lane] & ~NODE_CHILD_IS_CLUSTER;
        bool is_cluster = child != node->child[lane];
        DetailRange range = is_cluster ? of_clusters[child] : fill_ranges(level, of_clusters, child);
        level->ranges[(size_t)index * NODE_WIDTH + lane] = range;
        own[lane] = range.own;
        if (is_cluster) own[lane].radius = 0;
        coarser[lane] = range.coarser;
        least_error = float_min(least_error, range.own.error);
        least_field_error = float_min(least_field_error, range.own.field_error);
    }
    DetailRange all = {bound_around(own, node->child_count), bound_around(coarser, node->child_count)};
    all.own.error = least_error / MARGIN;
    all.own.field_error = least_field_error / MARGIN;
    return all;
}

// A group's border cannot be simplified, so each level must cut elsewhere than the last: hence `level`.
static void choose_groups(Step *step, size_t begin, size_t end, int level) {
    static const double shares[] = {0.5, 0.37, 0.6, 0.44, 0.65};
    if (end - begin <= (size_t)group_max_members(step->mesh->kind)) {
        step->group_ends[step->group_count++] = end;
        return;
    }
    size_t cut = (size_t)((double)(end - begin) * shares[level % COUNT_OF(shares)]);
    tree_cut(step->members + begin, end - begin, cut);
    choose_groups(step, begin, begin + cut, level);
    choose_groups(step, begin + cut, end, level);
}

static bool replace_group(Step *step, size_t index, const Group *group, Scratch scratch) {
    Coarser coarser;
    if (!group_coarsen(group, &coarser, &scratch)) return true;
    DetailBound *members = scratch_take(&scratch, (size_t)group->member_count, sizeof *members);
    for (int i = 0; i < group->member_count; i++) members[i] = step->ranges[group->members[i].index].own;
    DetailBound bound = bound_around(members, group->member_count);
    bound.error = float_max(bound.error, coarser.error);
    bound.field_error = float_max(bound.field_error, float_max(bound.error, coarser.field_error));

    step->bounds[index] = bound;
    for (int i = 0; i < group->member_count; i++) step->ranges[group->members[i].index].coarser = bound;
    if (!packer_add(&step->packer, index, &coarser.chunk, scratch)) return false;
    Packed *packed = &step->packer.chunks[index];
    for (int i = 0; i < packed->count; i++)
        packed->clusters[i].spacing = float_min(packed->clusters[i].spacing, coarser.max_spacing);
    return true;
}

static bool run_group(void *context, size_t index, int worker, Error *error) {
    Step *step = context;
    size_t begin = index ? step->group_ends[index - 1] : 0, end = step->group_ends[index],
           total = step->set->cluster_count;
    Group group = {step->mesh,         step->set,     step->ranges, step->members + begin,
                   (int)(end - begin), step->in_haste};
    Scratch scratch;
    if (!scratch_pool_get(step->scratch, worker, &scratch) || !replace_group(step, index, &group, scratch))
        return error_out_of_memory(error);
    progress_advance(step->progress,
                     step->progress_share * end / total - step->progress_share * begin / total);
    return true;
}

static DetailRange unreplaced(DetailBound own) {
    DetailRange range = {own, own};
    range.coarser.error = range.coarser.field_error = INFINITY;
    return range;
}

// Returns the ranges of the new set's clusters, or NULL when out of memory.
static DetailRange *gather_level(Step *step, ClusterSet *set, Pool *pool) {
    size_t count = packer_cluster_count(&step->packer), next = 0;
    uint32_t *origins = memory_array(count, 2 * sizeof *origins);
    DetailRange *ranges = memory_array(count, sizeof *ranges);
    if (origins && ranges && packer_finish(&step->packer, set, origins, pool)) {
        uint32_t *groups = origins + count;
        for (size_t group = 0; group < step->group_count; group++)
            for (int i = 0; i < step->packer.chunks[group].count; i++) groups[next++] = (uint32_t)group;
        for (size_t i = 0; i < count; i++) ranges[i] = unreplaced(step->bounds[groups[origins[i]]]);
    } else {
        free(ranges);
        ranges = NULL;
    }
    free(origins);
    return ranges;
}

// Makes `coarser` from level `level`, and returns as gather_level() does.
static DetailRange *take_step(Step *step, int level, ClusterSet *coarser, Pool *pool) {
    size_t count = step->set->cluster_count, primitives = 0;
    step->members = memory_array(count, sizeof *step->members);
    step->group_ends = memory_array(count, sizeof *step->group_ends);
    step->bounds = memory_array(count, sizeof *step->bounds);
    DetailRange *ranges = NULL;
    if (step->members && step->group_ends && step->bounds) {
        for (size_t i = 0; i < count; i++) {
            const Cluster *cluster = &step->set->clusters[i];
            step->members[i] = (TreeItem){box_centre(cluster_box(cluster)), (uint32_t)i};
            primitives += (size_t)cluster_cell_count(cluster);
        }
        choose_groups(step, 0, count, level);
        if (packer_init(&step->packer, step->group_count, primitives / 3, step->mesh->kind,
                        &step->mesh->layout)) {
            Error error; // cluster_detail_build() words it
            if (pool_try(pool, step->group_count, run_group, step, step->progress, &error))
                ranges = gather_level(step, coarser, pool);
        }
    }
    packer_release(&step->packer);
    free(step->members);
    free(step->group_ends);
    free(step->bounds);
    return ranges;
}

static DetailRange *full_ranges(const ClusterSet *set) {
    DetailRange *ranges = memory_array(set->cluster_count, sizeof *ranges);
    for (size_t i = 0; ranges && i < set->cluster_count; i++) {
        Box box = cluster_box(&set->clusters[i]);
        Float4 centre = box_centre(box);
        ranges[i] = unreplaced((DetailBound){.centre = {centre[0], centre[1], centre[2]},
                                             .radius = float4_length(box_size(box)) / 2});
    }
    return ranges;
}

static bool finish_level(DetailLevel *level, const DetailRange *of_clusters) {
    level->ranges = memory_zeroed(level->set.node_count * NODE_WIDTH, sizeof *level->ranges);
    if (!level->ranges) return false;
    level->whole = fill_ranges(level, of_clusters, 0);
    level->max_spacing = cluster_set_max_spacing(&level->set);
    return true;
}

// Makes `coarser` the mesh's last level, after the first `index` + 1 of those that it has. `ranges` are of
// the clusters of the level before, and of its own. The set is taken, even on failure.
static bool publish_level(ClusterMesh *mesh, int index, ClusterSet *coarser, DetailRange *const ranges[2]) {
    ClusterDetail *earlier = mesh->detail;
    ClusterDetail *detail = memory_zeroed(1, sizeof *detail + (size_t)(index + 2) * sizeof(DetailLevel));
    if (!detail) {
        cluster_set_release(coarser);
        return false;
    }
    detail->level_count = index + 2;
    for (int i = 0; i < index; i++) detail->levels[i] = earlier->levels[i];
    detail->levels[index].set = index ? earlier->levels[index].set : mesh->full;
    detail->levels[index + 1].set = *coarser;
    if (!finish_level(&detail->levels[index], ranges[0]) ||
        !finish_level(&detail->levels[index + 1], ranges[1])) {
        cluster_detail_destroy(detail);
        return false;
    }
    detail->earlier = earlier;
    mesh->detail = detail;
    return true;
}

// `progress_left` is what remains to be reported.
static bool build_levels(ClusterMesh *mesh, const DetailBuildDef *def, uint64_t *progress_left) {
    ScratchPool scratch;
    bool ok = scratch_pool_init(&scratch, pool_size(def->pool), chunk_scratch_bytes(CHUNK_MAX_PRIMITIVES));
    ClusterSet set = mesh->full;
    DetailRange *ranges = full_ranges(&set);
    ok = ok && ranges;
    for (int index = 0; ok && set.cluster_count >= SMALLEST_LEVEL && index + 1 < DETAIL_MAX_LEVELS; index++) {
        Step step = {.mesh = mesh,
                     .set = &set,
                     .ranges = ranges,
                     .scratch = &scratch,
                     .progress = def->progress,
                     .progress_share = *progress_left * 2 / 3,
                     .in_haste =
                         index == 0 && set.cluster_count > (def->huge_mesh ? def->huge_mesh : HUGE_MESH)};
        ClusterSet coarser = {0};
        DetailRange *both[2] = {ranges, take_step(&step, index, &coarser, def->pool)};
        *progress_left -= step.progress_share;
        ok = both[1];
        if (ok && coarser.cluster_count > 0) {
            ok = publish_level(mesh, index, &coarser, both);
            if (ok && def->revision) ++*def->revision;
        } else {
            cluster_set_release(&coarser);
        }
        set = coarser;
        free(ranges);
        ranges = both[1];
    }
    free(ranges);
    scratch_pool_release(&scratch);
    return ok;
}

// Distances between spheres are squared in floats.
static bool is_within_range(const ClusterNode *root) {
    for (int lane = 0; lane < root->child_count; lane++) {
        Box box = node_box(root, lane);
        if (float4_largest(float4_max(box.max, -box.min)) > 1e15F) return false;
    }
    return true;
}

bool cluster_detail_build(ClusterMesh *mesh, const DetailBuildDef *def, Error *error) {
    uint64_t progress_left = mesh->full.cluster_count;
    bool gains = mesh->kind != PRIMITIVE_LINES && mesh->layout.place[COLUMN_SOURCE] == COLUMN_ABSENT &&
                 mesh->full.cluster_count >= SMALLEST_MESH && is_within_range(mesh->full.nodes);
    bool ok = !gains || build_levels(mesh, def, &progress_left);
    if (!progress_advance(def->progress, progress_left)) return error_set(error, "cancelled");
    return ok || error_out_of_memory(error);
}

void cluster_detail_destroy(ClusterDetail *detail) {
    while (detail) {
        ClusterDetail *earlier = detail->earlier;
        DetailLevel *last = &detail->levels[detail->level_count - 1];
        cluster_set_release(&last->set);
        free(last->ranges);
        free(last[-1].ranges);
        free(detail);
        detail = earlier;
    }
}
