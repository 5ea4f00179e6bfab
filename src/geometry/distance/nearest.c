// A balanced tree of boxes, stored as a heap: the children of node n are 2n and 2n + 1, and each halves its
// parent's run of items. A search takes the nearer child first, and skips what cannot beat the best so far.
#include "geometry/distance/nearest.h"

#include "base/memory.h"
#include "geometry/clusters/tree.h"

enum { LEAF_TRIANGLES = 4, LEAF_POINTS = 16, SHARED_NODES = 32 };

// Squared distances this close, as a share, are to one edge or corner from several faces.
#define SAME_PLACE 1e-9

struct NearestTree {
    Vec3 origin; // that the floats count from
    size_t corners, count, leaf_size;
    float *positions; // for each corner of each item
    TreeItem *items;
    Box *boxes;
};

static Vec3 corner_of(const NearestTree *tree, size_t item, size_t corner) {
    return vec3_from_floats(tree->positions + 3 * (tree->corners * tree->items[item].index + corner));
}

// Leaves out what is not finite, and triangles without area, which have no sides.
static void add_items(NearestTree *tree, const Mesh *mesh, const Affine *transform) {
    Affine to_scene = mesh_true_transform(mesh, transform);
    bool mirrored = affine_determinant(&to_scene) < 0, has_faces = tree->corners == 3;
    for (size_t i = 0; i < (has_faces ? mesh->primitive_count : mesh->vertex_count); i++) {
        Vec3 p[3] = {{0}}, sum = {0};
        for (size_t corner = 0; corner < tree->corners; corner++) {
            size_t vertex = has_faces ? mesh_corner(mesh, i, (int)(mirrored ? 2 - corner : corner)) : i;
            p[corner] = vec3_sub(affine_point(&to_scene, vec3_from_floats(mesh->positions + 3 * vertex)),
                                 tree->origin);
            sum = vec3_add(sum, p[corner]);
        }
        if (!vec3_is_finite(sum) ||
            (has_faces && vec3_length(vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]))) == 0))
            continue;
        for (size_t corner = 0; corner < tree->corners; corner++)
            vec3_to_floats(p[corner], tree->positions + 3 * (tree->corners * tree->count + corner));
        tree->items[tree->count] =
            (TreeItem){{(float)sum.x, (float)sum.y, (float)sum.z, 0}, (uint32_t)tree->count};
        tree->count++;
    }
}

static bool gather_items(NearestTree *tree, const Scene *scene, Error *error) {
    size_t triangles = 0, vertices = 0;
    for (const Instance *instance = scene->instances; instance < scene->instances + scene->instance_count;
         instance++) {
        const Mesh *mesh = &scene->meshes[instance->mesh];
        if (!scene_shows(scene, instance)) continue;
        triangles += mesh->kind == PRIMITIVE_TRIANGLES ? mesh->primitive_count : 0;
        vertices += mesh->vertex_count;
    }
    size_t most = triangles ? triangles : vertices;
    if (most > MESH_MAX_PRIMITIVES) return error_set(error, "more than %zu primitives", MESH_MAX_PRIMITIVES);
    tree->corners = triangles ? 3 : 1;
    tree->leaf_size = triangles ? LEAF_TRIANGLES : LEAF_POINTS;
    tree->origin = bounds_centre(scene_true_bounds(scene));
    tree->positions = memory_array(most, 3 * tree->corners * sizeof(float));
    tree->items = memory_array(most, sizeof *tree->items);
    tree->boxes = memory_array(4 * (most / tree->leaf_size + 1), sizeof *tree->boxes);
    if (!tree->positions || !tree->items || !tree->boxes) return error_out_of_memory(error);
    for (const Instance *instance = scene->instances; instance < scene->instances + scene->instance_count;
         instance++) {
        const Mesh *mesh = &scene->meshes[instance->mesh];
        if (scene_shows(scene, instance) && (!triangles || mesh->kind == PRIMITIVE_TRIANGLES))
            add_items(tree, mesh, &instance->transform);
    }
    return tree->count > 0 || error_set(error, "it holds nothing to compare with");
}

typedef struct {
    size_t node, begin, end;
} Run;

static Run half_of(Run run, size_t half) {
    size_t middle = run.begin + (run.end - run.begin) / 2;
    return half ? (Run){2 * run.node + 1, middle, run.end} : (Run){2 * run.node, run.begin, middle};
}

static bool is_leaf(const NearestTree *tree, Run run) { return run.end - run.begin <= tree->leaf_size; }

typedef struct {
    NearestTree *tree;
    Run runs[SHARED_NODES];
    size_t count;
} Subtrees;

// With `subtrees`, it leaves the lower nodes to be listed there, and sets no boxes.
static void split(NearestTree *tree, Run run, Subtrees *subtrees) {
    if (is_leaf(tree, run)) return;
    if (subtrees && run.node >= SHARED_NODES) {
        subtrees->runs[subtrees->count++] = run;
        return;
    }
    tree_cut(tree->items + run.begin, run.end - run.begin, (run.end - run.begin) / 2);
    for (size_t half = 0; half < 2; half++) split(tree, half_of(run, half), subtrees);
}

static void split_subtree(void *context, size_t index, int worker) {
    (void)worker;
    const Subtrees *subtrees = context;
    split(subtrees->tree, subtrees->runs[index], NULL);
}

static Box fit_boxes(NearestTree *tree, Run run) {
    if (!is_leaf(tree, run))
        return tree->boxes[run.node] =
                   box_union(fit_boxes(tree, half_of(run, 0)), fit_boxes(tree, half_of(run, 1)));
    Box box = box_empty();
    for (size_t i = run.begin; i < run.end; i++)
        for (size_t corner = 0; corner < tree->corners; corner++)
            box = box_include(
                box, float4_from_xyz(tree->positions + 3 * (tree->corners * tree->items[i].index + corner)));
    return tree->boxes[run.node] = box;
}

NearestTree *nearest_tree_create(const Scene *scene, Pool *pool, Error *error) {
    NearestTree *tree = memory_zeroed(1, sizeof *tree);
    if (!tree) error_out_of_memory(error);
    if (!tree || !gather_items(tree, scene, error)) {
        nearest_tree_destroy(tree);
        return NULL;
    }
    Subtrees subtrees = {.tree = tree};
    split(tree, (Run){1, 0, tree->count}, &subtrees);
    pool_run(pool, subtrees.count, split_subtree, &subtrees);
    fit_boxes(tree, (Run){1, 0, tree->count});
    return tree;
}

void nearest_tree_destroy(NearestTree *tree) {
    if (!tree) return;
    free(tree->positions);
    free(tree->items);
    free(tree->boxes);
    free(tree);
}

bool nearest_tree_is_signed(const NearestTree *tree) { return tree->corners == 3; }

typedef struct {
    Vec3 point;
    double square; // of the distance to the best item so far
    double height; // over that item's plane
    size_t item;
} Search;

static double square_to_edge(Vec3 from_start, Vec3 edge) {
    Vec3 away =
        vec3_add_scaled(from_start, edge, -clamp(vec3_dot(from_start, edge) / vec3_dot(edge, edge), 0, 1));
    return vec3_dot(away, away);
}

// Faces that meet at the nearest edge or corner can disagree about the side. The one that the point is
// furthest above or below is right.
static void try_item(const NearestTree *tree, size_t item, Search *search) {
    Vec3 a = corner_of(tree, item, 0), offset = vec3_sub(search->point, a);
    double square = vec3_dot(offset, offset), height = 0;
    if (tree->corners == 3) {
        Vec3 p[4] = {a, corner_of(tree, item, 1), corner_of(tree, item, 2), a};
        Vec3 normal = vec3_normalize(vec3_cross(vec3_sub(p[1], a), vec3_sub(p[2], a)));
        height = vec3_dot(offset, normal);
        if (height * height > search->square * (1 + SAME_PLACE)) return;
        bool is_over = vec3_length(normal) > 0;
        for (int i = 0; i < 3; i++) {
            Vec3 edge = vec3_sub(p[i + 1], p[i]), from_start = vec3_sub(search->point, p[i]);
            if (vec3_dot(vec3_cross(edge, from_start), normal) > 0) continue;
            is_over = false;
            square = fmin(square, square_to_edge(from_start, edge));
        }
        if (is_over) square = height * height;
    }
    bool is_tied = fabs(square - search->square) <= square * SAME_PLACE;
    if (is_tied ? fabs(height) > fabs(search->height) : square < search->square)
        *search = (Search){search->point, square, height, item};
}

static double square_to_box(Box box, Vec3 p) {
    Vec3 nearest = {clamp(p.x, box.min[0], box.max[0]), clamp(p.y, box.min[1], box.max[1]),
                    clamp(p.z, box.min[2], box.max[2])};
    return vec3_dot(vec3_sub(nearest, p), vec3_sub(nearest, p));
}

static void search_run(const NearestTree *tree, Run run, Search *search) {
    if (is_leaf(tree, run)) {
        for (size_t i = run.begin; i < run.end; i++) try_item(tree, i, search);
        return;
    }
    double squares[2] = {square_to_box(tree->boxes[2 * run.node], search->point),
                         square_to_box(tree->boxes[2 * run.node + 1], search->point)};
    for (size_t turn = 0, half = squares[1] < squares[0]; turn < 2; turn++, half ^= 1)
        if (squares[half] <= search->square * (1 + SAME_PLACE)) search_run(tree, half_of(run, half), search);
}

double nearest_tree_distance(const NearestTree *tree, Vec3 point, size_t *hint) {
    if (!vec3_is_finite(point)) return NAN;
    Search search = {.point = vec3_sub(point, tree->origin), .square = INFINITY};
    try_item(tree, *hint, &search);
    search_run(tree, (Run){1, 0, tree->count}, &search);
    *hint = search.item;
    return search.height < 0 ? -sqrt(search.square) : sqrt(search.square);
}
