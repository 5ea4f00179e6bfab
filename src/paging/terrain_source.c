#include "paging/terrain_source.h"
#include "geometry/pages/drape.h"
#include "geometry/pages/pager.h"
#include "paging/pyramid.h"

#include "base/memory.h"
#include <math.h>
#include <stdlib.h>

// What a cell takes in memory as a mesh would, for judging whether a load needs the cache, and a triangle in
// a page, with and without texture coordinates.
enum { CELL_BYTES = 8, TRIANGLE_BYTES = 20, DRAPED_TRIANGLE_BYTES = 26 };

typedef struct TerrainNode {
    PatchPlace place;
    PatchPart part;
    float skirt_depth;
} TerrainNode;

// Of a patch and all beneath it, in the samples' unit.
typedef struct {
    float low, high; // of the patches that have triangles
    float error;     // the farthest that the full surface lies from the patch's
    bool has_holes;
} Beneath;

typedef struct {
    Source *source;
    Pool *pool;
    Progress *progress;
} Rebuild;

static bool build_stream(void *context, const GridStream *stream, Error *error) {
    const Rebuild *rebuild = context;
    return pyramid_build(rebuild->source, stream, rebuild->pool, rebuild->progress, error);
}

static bool build_again(Source *source, Pool *pool, Progress *progress, Error *error) {
    return source_visit(
        source, (Visitor){.grid = build_stream, .context = &(Rebuild){source, pool, progress}}, pool, error);
}

static const SourceKind terrain_kind = {pyramid_pack, build_again, pyramid_release};

bool terrain_source_take(Paging *paging, const GridStream *stream, GridPages *pages, Error *error) {
    Source *source = source_create(paging, &terrain_kind, stream->input, error);
    if (!source) return false;
    source->count = stream->width * stream->height;
    source->digest = stream->digest;
    source->point_bytes = CELL_BYTES;
    const LoadDef *def = stream->input->def;
    if (!source_find(source, source->digest) &&
        !pyramid_build(source, stream, def->pool, def->progress, error))
        return false;

    SourceMesh *mesh = source_mesh_create(source, 1);
    if (!mesh) return error_out_of_memory(error);
    Pyramid *pyramid = source->own;
    *pages = (GridPages){&mesh->mesh.paged, &pyramid->field, INFINITY, -INFINITY};
    for (const PatchFigures *leaf = pyramid->figures; leaf < pyramid->figures + pyramid->level_starts[1];
         leaf++) {
        pages->low = fmin(pages->low, leaf->low);
        pages->high = fmax(pages->high, leaf->high);
        pages->paged->primitive_count += leaf->triangle_count;
        mesh->mesh.boundary_edges += leaf->boundary_edges;
    }
    return pages->paged->primitive_count > 0 || pages->low > pages->high ||
           error_set(error, "the file holds nothing to draw");
}

// The grid's first and last column, or row, of a patch.
typedef struct {
    size_t first, last;
} Reach;

static Reach reach_of(size_t page, size_t first, size_t cells, uint32_t level, size_t count) {
    first += page * PAGE_CELLS;
    return (Reach){level_to_grid(first, level, count), level_to_grid(first + cells, level, count)};
}

static PatchPart whole_patch(const HeightField *field, PatchPlace place) {
    size_t columns = level_samples(field->width, place.level) - 1 - (size_t)place.column * PAGE_CELLS,
           rows = level_samples(field->height, place.level) - 1 - (size_t)place.row * PAGE_CELLS;
    return (PatchPart){0, 0, (uint8_t)(columns < PAGE_CELLS ? columns : PAGE_CELLS),
                       (uint8_t)(rows < PAGE_CELLS ? rows : PAGE_CELLS)};
}

// Returns whether it has that child, of its four.
static bool find_child(const HeightField *field, PatchPlace place, uint32_t which, PatchPlace *child) {
    *child = (PatchPlace){place.level - 1, 2 * place.column + which % 2, 2 * place.row + which / 2};
    return place.level > 0 && child->column < level_pages(field->width, child->level) &&
           child->row < level_pages(field->height, child->level);
}

static Beneath sum_up(const Pyramid *pyramid, PatchPlace place, Beneath *all) {
    const HeightField *field = &pyramid->field;
    const PatchFigures *figures = &pyramid->figures[pyramid_index(pyramid, place)];
    Beneath sum = {INFINITY, -INFINITY, 0, false};
    if (figures->triangle_count > 0) sum.low = figures->low, sum.high = figures->high;
    if (place.level == 0) {
        PatchPart all_of_it = whole_patch(field, place);
        sum.has_holes = figures->triangle_count < 2U * all_of_it.columns * all_of_it.rows;
    }
    PatchPlace child;
    for (uint32_t which = 0; which < 4; which++) {
        if (!find_child(field, place, which, &child)) continue;
        Beneath own = sum_up(pyramid, child, all);
        sum = (Beneath){fminf(sum.low, own.low), fmaxf(sum.high, own.high),
                        fmaxf(sum.error, own.error + pyramid->figures[pyramid_index(pyramid, child)].loss),
                        sum.has_holes || own.has_holes};
    }
    return all[pyramid_index(pyramid, place)] = sum;
}

// With any aprons, but without the skirt.
static Bounds patch_bounds(const HeightField *field, PatchPlace place, PatchPart part,
                           const Beneath *beneath) {
    Reach across = reach_of(place.column, part.left, part.columns, place.level, field->width),
          down = reach_of(place.row, part.top, part.rows, place.level, field->height);
    const bool is_at[SIDE_COUNT] = {down.first == 0, down.last == field->height - 1, across.first == 0,
                                    across.last == field->width - 1};
    double ends[SIDE_COUNT] = {(double)down.first, (double)down.last, (double)across.first,
                               (double)across.last};
    float one = (float)(beneath->low * field->scale + field->offset),
          other = (float)(beneath->high * field->scale + field->offset);
    float low = fminf(one, other), high = fmaxf(one, other);
    for (GridSide side = 0; side < SIDE_COUNT; side++) {
        if (!is_at[side] || !field->seams[side]) continue;
        ends[side] += side == SIDE_TOP || side == SIDE_LEFT ? -APRON_WIDTH : APRON_WIDTH;
        Reach along = side <= SIDE_BOTTOM ? across : down;
        for (size_t i = along.first; i <= along.last + 2; i++)
            low = fminf(low, field->seams[side][i]), high = fmaxf(high, field->seams[side][i]);
    }
    Bounds box = bounds_empty();
    for (int corner = 0; corner < 4; corner++) {
        float position[2];
        height_field_position(field, ends[SIDE_LEFT + corner % 2], ends[SIDE_TOP + corner / 2], position);
        box = bounds_union(box, (Bounds){{position[0], position[1], low}, {position[0], position[1], high}});
    }
    return box;
}

typedef struct {
    Pyramid *pyramid;
    PageTree *tree;
    const Draping *draping;
    Beneath *all; // for each patch
    size_t capacity, own_capacity;
} Growth;

// A neighbour may be a level coarser, and each may be off by its own error. Leaving out samples moves the
// edge of a hole by up to a cell.
static bool add_node(Growth *growth, PatchPlace place, PatchPart part, float skirt_depth) {
    Pyramid *pyramid = growth->pyramid;
    PageTree *tree = growth->tree;
    const HeightField *field = &pyramid->field;
    const Beneath *beneath = &growth->all[pyramid_index(pyramid, place)];
    if (!ARRAY_RESERVE(tree->nodes, growth->capacity, tree->node_count + 1) ||
        !ARRAY_RESERVE(pyramid->nodes, growth->own_capacity, tree->node_count + 1))
        return false;
    double cell = ldexp(fmax(vec3_length(field->across), vec3_length(field->down)), (int)place.level);
    double coarseness =
        fmax(beneath->error * fabs(field->scale), beneath->has_holes ? cell : cell / CELLS_PER_ERROR);
    int triangles = int_min((int)pyramid->figures[pyramid_index(pyramid, place)].triangle_count,
                            2 * part.columns * part.rows);
    PageNode node = {.coarseness = place.level > 0 ? (float)coarseness : 0,
                     .spacing = (float)cell,
                     .primitive_count = (uint32_t)triangles};
    if (tree->node_count == 0) skirt_depth = 2 * (float)coarseness;
    Bounds box = patch_bounds(field, place, part, beneath);
    box.min.z = (float)box.min.z - skirt_depth;
    page_node_set_bounds(&node, box);
    pyramid->nodes[tree->node_count] = (TerrainNode){place, part, skirt_depth};
    tree->nodes[tree->node_count++] = node;
    return true;
}

// Below the finest patches, the same cells are shared out for as long as the drape has more to show.
static bool add_child(Growth *growth, size_t parent, uint32_t which) {
    const HeightField *field = &growth->pyramid->field;
    TerrainNode own = growth->pyramid->nodes[parent];
    const PageNode *node = &growth->tree->nodes[parent];
    PatchPlace child;
    if (find_child(field, own.place, which, &child)) {
        const Beneath *beneath = &growth->all[pyramid_index(growth->pyramid, child)];
        return beneath->low > beneath->high ||
               add_node(growth, child, whole_patch(field, child), 2 * node->coarseness);
    }
    PatchPart part = own.part;
    if (own.place.level > 0 || !growth->draping->drape || part.columns * part.rows == 1 ||
        drape_window_under(growth->draping, page_node_bounds(node), 0).level == 0)
        return true;
    uint8_t columns = part.columns / 2, rows = part.rows / 2;
    if (which % 2) part.left += columns;
    if (which / 2) part.top += rows;
    part.columns = which % 2 ? part.columns - columns : columns;
    part.rows = which / 2 ? part.rows - rows : rows;
    return part.columns * part.rows == 0 || add_node(growth, own.place, part, own.skirt_depth);
}

static bool grow_tree(Growth *growth) {
    PageTree *tree = growth->tree;
    PatchPlace root = {growth->pyramid->level_count - 1, 0, 0};
    sum_up(growth->pyramid, root, growth->all);
    if (!add_node(growth, root, whole_patch(&growth->pyramid->field, root), 0)) return false;
    for (size_t i = 0; i < tree->node_count; i++) {
        uint32_t first = (uint32_t)tree->node_count;
        for (uint32_t which = 0; which < 4; which++)
            if (!add_child(growth, i, which)) return false;
        tree->nodes[i].first_child = first;
        tree->nodes[i].child_count = (uint32_t)tree->node_count - first;
    }
    return true;
}

static Draping draping_of(const HeightField *field, const Drape *drape) {
    if (!field->is_under_pages) return (Draping){0};
    Affine to_pixels = affine_scaling((Vec3){(double)drape->width, (double)drape->height, 1}),
           to_uvs = affine_identity();
    Affine from_uvs = affine_from_columns(
        vec3_scale(field->across, (double)field->width), vec3_scale(field->down, (double)field->height),
        (Vec3){0, 0, 1}, vec3_add_scaled(field->first, vec3_add(field->across, field->down), -0.5));
    affine_invert(&from_uvs, &to_uvs);
    Draping draping = {.drape = drape, .from_uvs = affine_multiply(&to_pixels, &field->into_drape)};
    draping.from_positions = affine_multiply(&draping.from_uvs, &to_uvs);
    return draping;
}

static Page *load_page(const PageTree *tree, uint32_t node, Progress *progress, Error *error) {
    const Block *block = tree->source;
    const Pyramid *pyramid = block->source->own;
    TerrainNode own = pyramid->nodes[node];
    size_t index = pyramid_index(pyramid, own.place);
    uint8_t *copy = NULL;
    const uint8_t *bytes = block_get(block, index, &copy, progress, error);
    HeightPatch patch;
    bool ok = bytes && (height_patch_unpack(&patch, bytes, block->blobs[index].size) ||
                        error_set(error, "a page of heights makes no sense"));
    free(copy);
    Page *page =
        ok ? height_page_create(&pyramid->field, own.place, own.part, &patch, own.skirt_depth) : NULL;
    if (ok && !page) error_out_of_memory(error);
    return page;
}

bool terrain_source_complete(SourceMesh *mesh, Error *error) {
    Pyramid *pyramid = mesh->source->own;
    Block *block = mesh->source->blocks;
    PageTree *tree = &block->tree;
    if (mesh->is_complete) pager_drop_all(tree->pager);
    free(pyramid->nodes);
    pyramid->nodes = NULL;
    free(tree->nodes);
    free(tree->resident);
    mesh->mesh.tree_count = 0;
    mesh->mesh.draping = draping_of(&pyramid->field, mesh->source->paging->drape);
    *tree = (PageTree){.shape = {.kind = PRIMITIVE_TRIANGLES, .layout = height_layout(&pyramid->field)},
                       .bytes_per_primitive = pyramid->field.has_uvs ? DRAPED_TRIANGLE_BYTES : TRIANGLE_BYTES,
                       .load = load_page};
    Growth growth = {pyramid, tree, &mesh->mesh.draping,
                     .all = memory_array(block->blob_count, sizeof(Beneath))};
    bool ok = (growth.all && grow_tree(&growth)) || error_out_of_memory(error);
    free(growth.all);
    mesh->is_complete = ok && block_finish_tree(block, error);
    if (mesh->is_complete) mesh->mesh.trees[mesh->mesh.tree_count++] = tree;
    return mesh->is_complete;
}
