#include "paging/terrain_source.h"
#include "paging/pyramid.h"

#include "base/memory.h"
#include <math.h>
#include <stdlib.h>

// What a cell takes in memory as a mesh would, for judging whether a load needs the cache, and a triangle in
// a page, with and without texture coordinates.
enum { CELL_BYTES = 8, TRIANGLE_BYTES = 20, DRAPED_TRIANGLE_BYTES = 26 };

typedef struct TerrainNode {
    PatchPlace place;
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

static Reach reach_of(size_t page, uint32_t level, size_t count) {
    return (Reach){level_to_grid(page * PAGE_CELLS, level, count),
                   level_to_grid((page + 1) * PAGE_CELLS, level, count)};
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
        Reach across = reach_of(place.column, 0, field->width), down = reach_of(place.row, 0, field->height);
        sum.has_holes = figures->triangle_count < 2 * (across.last - across.first) * (down.last - down.first);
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
static Bounds patch_bounds(const HeightField *field, PatchPlace place, const Beneath *beneath) {
    Reach across = reach_of(place.column, place.level, field->width),
          down = reach_of(place.row, place.level, field->height);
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

// A neighbour may be a level coarser, and each may be off by its own error. Leaving out samples moves the
// edge of a hole by up to a cell.
static void add_node(Pyramid *pyramid, PageTree *tree, PatchPlace place, const Beneath *beneath,
                     const PageNode *parent) {
    const HeightField *field = &pyramid->field;
    double cell = ldexp(fmax(vec3_length(field->across), vec3_length(field->down)), (int)place.level);
    double coarseness =
        fmax(beneath->error * fabs(field->scale), beneath->has_holes ? cell : cell / CELLS_PER_ERROR);
    PageNode node = {.coarseness = place.level > 0 ? (float)coarseness : 0,
                     .spacing = (float)cell,
                     .primitive_count = pyramid->figures[pyramid_index(pyramid, place)].triangle_count};
    float skirt_depth = 2 * (parent ? parent->coarseness : (float)coarseness);
    Bounds box = patch_bounds(field, place, beneath);
    box.min.z = (float)box.min.z - skirt_depth;
    page_node_set_bounds(&node, box);
    pyramid->nodes[tree->node_count] = (TerrainNode){place, skirt_depth};
    tree->nodes[tree->node_count++] = node;
}

static void grow_tree(Pyramid *pyramid, PageTree *tree, Beneath *all) {
    PatchPlace root = {pyramid->level_count - 1, 0, 0}, child;
    Beneath whole = sum_up(pyramid, root, all);
    add_node(pyramid, tree, root, &whole, NULL);
    for (size_t i = 0; i < tree->node_count; i++) {
        PageNode *node = &tree->nodes[i];
        node->first_child = (uint32_t)tree->node_count;
        for (uint32_t which = 0; which < 4; which++) {
            const Beneath *beneath = find_child(&pyramid->field, pyramid->nodes[i].place, which, &child)
                                         ? &all[pyramid_index(pyramid, child)]
                                         : NULL;
            if (beneath && beneath->low <= beneath->high) add_node(pyramid, tree, child, beneath, node);
        }
        node->child_count = (uint32_t)tree->node_count - node->first_child;
    }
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
    Page *page = ok ? height_page_create(&pyramid->field, own.place, &patch, own.skirt_depth) : NULL;
    if (ok && !page) error_out_of_memory(error);
    return page;
}

bool terrain_source_complete(SourceMesh *mesh, Error *error) {
    Pyramid *pyramid = mesh->source->own;
    Block *block = mesh->source->blocks;
    PageTree *tree = &block->tree;
    *tree = (PageTree){.nodes = memory_array(block->blob_count, sizeof(PageNode)),
                       .shape = {.kind = PRIMITIVE_TRIANGLES, .layout = height_layout(&pyramid->field)},
                       .bytes_per_primitive = pyramid->field.has_uvs ? DRAPED_TRIANGLE_BYTES : TRIANGLE_BYTES,
                       .load = load_page};
    pyramid->nodes = memory_array(block->blob_count, sizeof *pyramid->nodes);
    Beneath *all = memory_array(block->blob_count, sizeof *all);
    bool ok = (tree->nodes && pyramid->nodes && all) || error_out_of_memory(error);
    if (ok) grow_tree(pyramid, tree, all);
    free(all);
    mesh->is_complete = ok && block_finish_tree(block, error);
    if (mesh->is_complete) mesh->mesh.trees[mesh->mesh.tree_count++] = tree;
    return mesh->is_complete;
}
