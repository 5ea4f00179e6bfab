// A file that has an octree of its own needs no building and no cache: a page is one of its chunks, which is
// decoded when it is looked at. The root, an even sample of the whole, stands for it in the ranges of fields.
#include "geometry/pages/morton.h"
#include "paging/cloud_block.h"
#include "paging/cloud_source.h"

#include "base/memory.h"
#include "geometry/pages/page.h"
#include "geometry/pages/page_tree.h"
#include "geometry/pages/point_tree.h"
#include <stdlib.h>

// All of the tree has one origin. From twice as far on, a float's step would be 4 mm in a survey.
#define WIDEST_EXTENT 32768.0

// How wide a point may be, in spacings of its level. A leaf's points may be sparser than its level allows.
static const float inner_width = 1.5F, leaf_width = 3;

typedef struct {
    size_t *parts; // for each node
    double brightest;
} OwnOctree;

typedef struct {
    const Block *block;
    uint32_t node;
    Page *page;
} PageRead;

static float widest_point(const PageNode *node, double spacing) {
    return (float)spacing * (node->child_count ? inner_width : leaf_width);
}

static bool read_page(void *context, CloudStream *stream, Error *error) {
    PageRead *read = context;
    const Block *block = read->block;
    const OwnOctree *own = block->source->own;
    const PageNode *node = &block->tree.nodes[read->node];
    size_t part = own->parts[read->node], withheld;
    stream->brightest = own->brightest;
    Cloud cloud = {.origin = block->tree.origin};
    bool ok = cloud_stream_open(stream, error) &&
              (part < stream->part_count || error_set(error, "it has changed")) &&
              cloud_stream_read(stream, (PartRange){part, 1}, &cloud, &withheld, error);
    // Points outside their node's box would come and go with the view.
    Bounds box = bounds_widened(page_node_bounds(node), node->spacing), found = cloud.mesh.bounds;
    if (ok && !bounds_is_empty(found) && !(bounds_hold(box, found.min) && bounds_hold(box, found.max)))
        ok = error_set(error, "chunk %zu has points outside the box that the COPC index gives it", part + 1);
    if (ok) read->page = point_page_create(&cloud.mesh, &block->format, node->spacing, error);
    mesh_release(&cloud.mesh);
    return read->page;
}

static Page *load_page(const PageTree *tree, uint32_t node, Progress *progress, Error *error) {
    (void)progress;
    PageRead read = {tree->source, node, NULL};
    if (source_visit(read.block->source, (Visitor){.cloud = read_page, .context = &read}, NULL, error))
        return read.page;
    page_destroy(read.page);
    return NULL;
}

static bool copy_nodes(Block *block, OwnOctree *own, const Octree *octree, const CloudStream *stream) {
    PageTree *tree = &block->tree;
    tree->nodes = memory_array(octree->count, sizeof *tree->nodes);
    own->parts = memory_array(octree->count, sizeof *own->parts);
    if (!tree->nodes || !own->parts) return false;
    for (size_t i = 0; i < octree->count; i++) {
        const OctreeNode *from = &octree->nodes[i];
        size_t count = from->part == NO_PART ? 0 : stream->parts[from->part].count;
        if (count > MORTON_MAX_POINTS) return false;
        PageNode *node = &tree->nodes[i];
        *node = (PageNode){.coarseness = from->child_count ? (float)from->spacing : 0,
                           .primitive_count = (uint32_t)count,
                           .first_child = from->first_child,
                           .child_count = from->child_count};
        node->spacing = widest_point(node, from->spacing);
        page_node_set_bounds(
            node, (Bounds){vec3_sub(from->box.min, tree->origin), vec3_sub(from->box.max, tree->origin)});
        own->parts[i] = from->part;
    }
    tree->node_count = octree->count;
    tree->is_additive = true;
    tree->load = load_page;
    return true;
}

static bool describe_by_root(Block *block, Source *source, CloudStream *stream, PartRange root,
                             Error *error) {
    CloudGlance glance;
    if (!cloud_stream_survey(stream, root, &glance, error)) return false;
    Cloud cloud = {.origin = glance.origin};
    size_t withheld;
    bool ok = cloud_stream_read(stream, root, &cloud, &withheld, error) &&
              cloud_block_describe(block, source, stream, &cloud, error) && block->count > 0;
    mesh_release(&cloud.mesh);
    block->count = stream->count;
    block->sample.bounds =
        (Bounds){vec3_sub(stream->extent.min, glance.origin), vec3_sub(stream->extent.max, glance.origin)};
    return ok;
}

static void release(Source *source) { free(((OwnOctree *)source->own)->parts); }

static const SourceKind octree_kind = {NULL, NULL, release};

// Whatever goes wrong here will go wrong again when the file is read whole, and is reported then.
bool cloud_use_octree(Source *source, CloudStream *stream) {
    Error ignored;
    if (bounds_is_empty(stream->extent) || !(bounds_diagonal(stream->extent) < WIDEST_EXTENT) ||
        !cloud_stream_open(stream, &ignored))
        return false;
    Octree octree = cloud_stream_read_octree(stream);
    if (octree.count == 0) return false;
    const SourceKind *usual = source->kind;
    OwnOctree *own = memory_zeroed(1, sizeof *own);
    Block *block = memory_zeroed(1, sizeof *block);
    source->kind = &octree_kind;
    source->own = own;
    source->blocks = block;
    source->block_count = block != NULL;
    bool ok = own && block &&
              describe_by_root(block, source, stream, (PartRange){octree.nodes->part, 1}, &ignored) &&
              copy_nodes(block, own, &octree, stream) && block_finish_tree(block, &ignored);
    free(octree.nodes);
    if (ok) {
        own->brightest = stream->brightest;
        block->is_built = true;
        source->is_built = true;
        return true;
    }
    source_forget(source);
    source->kind = usual;
    return false;
}
