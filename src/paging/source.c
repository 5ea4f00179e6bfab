#include "paging/source.h"

#include "base/folder.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/stamp.h"
#include "formats/overflow.h"
#include "geometry/pages/page.h"
#include "geometry/pages/page_tree.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Add one with any change to what is built, or to how it is packed.
enum { ARCHIVE_FORMAT = 3 };

// A load of less is built again in a moment, and is not worth a place on the disk.
#define LEAST_CACHED_BYTES ((double)(512 << 20))

static bool copy_identity(Source *source, const char *path, const char *name, const char *const *field_names,
                          Error *error) {
    source->path = path_make_absolute(path);
    source->name = strdup(name);
    source->renewal = lock_create();
    PathList *names = &source->field_names;
    for (; field_names && *field_names; field_names++)
        if (!path_list_add(names, *field_names, error)) return false;
    if (!source->path || !source->name || !source->renewal ||
        !ARRAY_RESERVE(names->paths, names->capacity, names->count + 1))
        return error_out_of_memory(error);
    names->paths[names->count] = NULL;
    return true;
}

Source *source_create(Paging *paging, const SourceKind *kind, const InputFile *input, Error *error) {
    Source *source = malloc(sizeof *source);
    if (!source) {
        error_out_of_memory(error);
        return NULL;
    }
    const LoadDef *def = input->def;
    *source = (Source){.kind = kind,
                       .paging = paging,
                       .next = paging->sources,
                       .stamp = stamp_of(input->path),
                       .all_fields = def->all_fields,
                       .latitude = def->true_latitude ? *def->true_latitude : NAN,
                       .archive = archive_none(&paging->store)};
    paging->sources = source;
    return copy_identity(source, input->path, input->path, def->field_names, error) ? source : NULL;
}

void source_forget(Source *source) {
    for (size_t i = 0; i < source->block_count; i++) {
        Block *block = &source->blocks[i];
        free(block->tree.nodes);
        free(block->tree.resident);
        free(block->blobs);
        mesh_release(&block->sample);
        free(block->warning);
    }
    free(source->blocks);
    source->blocks = NULL;
    source->block_count = 0;
    if (source->own && source->kind->release) source->kind->release(source);
    free(source->own);
    source->own = NULL;
    archive_release(&source->archive);
}

void source_destroy(Source *source) {
    if (!source) return;
    source_destroy(source->successor);
    source_forget(source);
    lock_destroy(source->renewal);
    path_list_release(&source->field_names);
    free(source->path);
    free(source->name);
    free(source);
}

static uint64_t key_of(const Source *source, uint64_t digest) {
    const uint64_t facts[] = {ARCHIVE_FORMAT, sizeof(Field), source->stamp.digest,          source->number,
                              source->count,  digest,        source->paging->def.block_size};
    return digest_add(digest_add(0, SWOOP_VERSION, sizeof SWOOP_VERSION), facts, sizeof facts);
}

bool source_find(Source *source, uint64_t digest) {
    Packet index;
    if (!archive_open(&source->archive, key_of(source, digest), &index)) return false;
    source->kind->pack(&index, source);
    Error ignored;
    source->is_built = packet_finish(&index, &ignored);
    packet_release(&index);
    if (!source->is_built) source_forget(source);
    return source->is_built;
}

bool source_begin(Source *source, size_t most_blocks, Error *error) {
    const PagingDef *def = &source->paging->def;
    double bytes = (double)source->count * (double)source->point_bytes * (double)def->file_count;
    archive_begin(&source->archive, key_of(source, source->digest),
                  bytes > fmin((double)def->memory / 4, LEAST_CACHED_BYTES));
    source->blocks = memory_zeroed(most_blocks, sizeof *source->blocks);
    return source->blocks || error_out_of_memory(error);
}

void source_commit(Source *source) {
    Packet index = {0};
    if (source->archive.is_whole) source->kind->pack(&index, source);
    // The file may have been written to meanwhile. The load then fails, and no later one must find this.
    packet_require(&index, stamp_of(source->path).digest == source->stamp.digest);
    archive_commit(&source->archive, &index);
    packet_release(&index);
    source->is_built = true;
}

// The load is not wanted, so the visit ends it by failing.
typedef struct {
    const Source *source;
    Visitor visitor;
    bool is_done, ok;
    Error error;
} Visit;

static bool visit_cloud(void *context, CloudStream *stream, Scene *scene, Error *error) {
    (void)scene;
    Visit *visit = context;
    const Source *source = visit->source;
    if (stream->number != source->number) return true;
    visit->is_done =
        visit->visitor.cloud && stream->count == source->count && stream->digests[false] == source->digest;
    visit->ok = visit->is_done && visit->visitor.cloud(visit->visitor.context, stream, &visit->error);
    return error_set(error, "it has changed");
}

static bool visit_grid(void *context, const GridStream *stream, GridPages *pages, Error *error) {
    (void)pages;
    Visit *visit = context;
    visit->is_done = visit->visitor.grid && stream->width * stream->height == visit->source->count &&
                     stream->digest == visit->source->digest;
    visit->ok = visit->is_done && visit->visitor.grid(visit->visitor.context, stream, &visit->error);
    return error_set(error, "it has changed");
}

static bool is_unchanged(const Source *source) {
    return stamp_of(source->path).digest == source->stamp.digest;
}

bool source_visit(const Source *source, Visitor visitor, Pool *pool, Error *error) {
    Visit visit = {.source = source, .visitor = visitor};
    size_t block_size = source->paging->def.block_size;
    // As one of so many files, every stream overflows.
    Overflow overflow = {block_size, block_size + 1, visit_cloud, visit_grid, NULL, &visit};
    LoadDef def = {.pool = pool,
                   .overflow = &overflow,
                   .all_fields = source->all_fields,
                   .field_names = (const char *const *)source->field_names.paths,
                   .true_latitude = &(double){source->latitude}};
    error_set(error, "%s: it has changed", source->name);
    if (is_unchanged(source)) scene_destroy(load_file(source->path, &def, error));
    if (!is_unchanged(source))
        return error_set(error, "%s: the file has changed since it was opened", source->name);
    if (!visit.is_done || visit.ok) return visit.ok;
    return error_set(error, "%s: %s", source->name, visit.error.message);
}

// Another swoop may have put its own archive in the place of ours. Otherwise ours is damaged or gone.
static Source *create_successor(const Source *old, Progress *progress, Error *error) {
    Source *source = malloc(sizeof *source);
    if (!source) {
        error_out_of_memory(error);
        return NULL;
    }
    *source = (Source){.kind = old->kind,
                       .paging = old->paging,
                       .stamp = old->stamp,
                       .number = old->number,
                       .count = old->count,
                       .digest = old->digest,
                       .all_fields = old->all_fields,
                       .latitude = old->latitude,
                       .point_bytes = old->point_bytes,
                       .archive = archive_none(old->archive.store)};
    bool ok = copy_identity(source, old->path, old->name, (const char *const *)old->field_names.paths, error);
    if (ok && source_find(source, source->digest) &&
        source->archive.index_checksum != old->archive.index_checksum)
        return source;
    source_forget(source);
    source->is_rebuilt = true;
    if (ok && source->kind->build(source, NULL, progress, error)) return source;
    source_destroy(source);
    return NULL;
}

const uint8_t *block_get(const Block *block, size_t blob, uint8_t **copy, Progress *progress, Error *error) {
    size_t index = (size_t)(block - block->source->blocks);
    for (Source *source = block->source; source; source = source->successor) {
        if (source->successor) continue;
        // What is built depends on the file alone, so a successor has the same blobs in the same order.
        bool has_it = index < source->block_count && source->blocks[index].blob_count == block->blob_count &&
                      source->blocks[index].blobs[blob].checksum == block->blobs[blob].checksum;
        const uint8_t *bytes =
            has_it ? archive_get(&source->archive, &source->blocks[index].blobs[blob], copy) : NULL;
        if (bytes) return bytes;
        if (source->is_rebuilt) {
            error_set(error, "%s: its pages cannot be read back from the disk", source->name);
            break;
        }
        lock_take(source->renewal);
        if (!source->successor) source->successor = create_successor(source, progress, error);
        lock_give(source->renewal);
    }
    return NULL;
}

bool block_finish_tree(Block *block, Error *error) {
    PageTree *tree = &block->tree;
    tree->source = block;
    tree->pager = block->source->paging->pager;
    tree->resident = memory_zeroed(tree->node_count, sizeof(Page *));
    return tree->resident || error_out_of_memory(error);
}

static void destroy_mesh(Paged *paged) {
    PagedMesh *mesh = (PagedMesh *)paged;
    paged_release(mesh->keeper);
    free(mesh->trees);
    free(mesh);
}

SourceMesh *source_mesh_create(Source *source, size_t most_trees) {
    SourceMesh *mesh = malloc(sizeof *mesh);
    const PageTree **trees = mesh ? memory_array(most_trees, sizeof(PageTree *)) : NULL;
    if (!trees) {
        free(mesh);
        return NULL;
    }
    *mesh = (SourceMesh){.mesh = {.paged = {.references = 1, .destroy = destroy_mesh},
                                  .trees = trees,
                                  .keeper = paged_retain(&source->paging->keeper)},
                         .source = source};
    return mesh;
}

SourceMesh *source_mesh_of(const Paging *paging, const Mesh *mesh) {
    return mesh->paged && paged_mesh(mesh->paged)->keeper == &paging->keeper ? (SourceMesh *)mesh->paged
                                                                             : NULL;
}
