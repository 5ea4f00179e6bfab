#include "paging/paging.h"
#include "paging/cloud_mesh.h"
#include "paging/cloud_source.h"
#include "paging/drape_source.h"
#include "paging/likeness.h"
#include "paging/terrain_source.h"

#include "base/clock.h"
#include "base/memory.h"
#include "geometry/pages/page_tree.h"
#include "geometry/pages/pager.h"
#include "paging/cache.h"
#include <math.h>
#include <stdlib.h>

// Sorting a block takes about 50 MB, so a small budget can still have one.
enum { USUAL_BLOCK_SIZE = 1 << 20 };

// So a drape of up to 8192 by 8192 pixels is one ordinary texture.
enum { DRAPE_PIXELS_PER_CELL = 64 };
// What the program needs whatever it shows, and the least that is left for pages.
enum { OWN_BYTES = 48 << 20, LEAST_PAGE_BYTES = 1 << 20 };

// Half of the budget is for pages and for what lists them. The rest is for blocks that are being built, and
// for what a frame borrows beyond the limit.
static void limit_pages(Paging *paging) {
    double bytes = (double)paging->def.memory / 2 - OWN_BYTES - (double)store_held_bytes(&paging->store);
    for (const Source *source = paging->sources; source; source = source->next)
        for (size_t i = 0; i < source->block_count; i++) {
            const Block *block = &source->blocks[i];
            bytes -= (double)(block->blob_count * (sizeof(Blob) + 2 * sizeof(PageNode)) +
                              2 * block->sample.vertex_count * source->point_bytes);
        }
    bytes = paging->def.needs_no_picture ? 0 : fmax(bytes, (double)paging->def.memory / 16);
    pager_set_limit(paging->pager, (size_t)fmax(bytes, LEAST_PAGE_BYTES));
}

// A load that overflows nowhere pays for none of this.
static bool wake(Paging *paging, Error *error) {
    if (paging->pager) return true;
    PagingDef *def = &paging->def;
    if (def->memory == 0) def->memory = memory_allowed() / 2;
    paging->pager = pager_create(def->memory / 4);
    if (!paging->pager) return error_out_of_memory(error);
    return store_init(&paging->store,
                      def->no_cache ? (Cache){0} : cache_create(def->cache_folder, def->cache_bytes),
                      def->memory, error);
}

static bool take_cloud(void *paging, CloudStream *stream, Scene *scene, Error *error) {
    return wake(paging, error) && cloud_source_take(paging, stream, scene, error);
}

static bool take_grid(void *paging, const GridStream *stream, GridPages *pages, Error *error) {
    return wake(paging, error) && terrain_source_take(paging, stream, pages, error);
}

static const DrapePages *take_drape(void *context, const LoadDef *def) {
    Paging *paging = context;
    DrapePages *pages = &paging->drape_pages;
    if (!paging->has_met_drape &&
        drape_is_large(def, DRAPE_PIXELS_PER_CELL * paging->def.block_size, pages) &&
        wake(paging, &pages->trouble))
        drape_source_take(paging, def);
    paging->has_met_drape = true;
    return pages->width > 0 ? pages : NULL;
}

static void destroy(Paged *keeper) {
    Paging *paging = (Paging *)keeper;
    bool is_awake = paging->pager;
    pager_destroy(paging->pager);
    for (Source *source = paging->sources, *next; source; source = next) {
        next = source->next;
        source_destroy(source);
    }
    if (is_awake) store_release(&paging->store);
    texture_release(&paging->drape_pages.overview);
    free(paging);
}

Paging *paging_create(const PagingDef *def) {
    Paging *paging = malloc(sizeof *paging);
    if (!paging) return NULL;
    *paging =
        (Paging){.keeper = {.references = 1, .destroy = destroy}, .def = *def, .start = clock_seconds()};
    if (def->block_size == 0) paging->def.block_size = USUAL_BLOCK_SIZE;
    if (def->file_count == 0) paging->def.file_count = 1;
    paging->overflow =
        (Overflow){paging->def.block_size, paging->def.file_count, take_cloud, take_grid, take_drape, paging};
    return paging;
}

void paging_release(Paging *paging) {
    if (!paging) return;
    likeness_release(paging);
    paged_release(&paging->keeper);
}

const Overflow *paging_overflow(Paging *paging) { return &paging->overflow; }

bool paging_complete(Paging *paging, Scene *scene, Pool *pool, Progress *progress, Error *error) {
    if (!paging->pager) return true;
    if (!work_build_clouds(paging, scene, pool, progress, error)) return false;
    for (Instance *instance = scene->instances; instance < scene->instances + scene->instance_count;
         instance++) {
        const Mesh *mesh = &scene->meshes[instance->mesh];
        SourceMesh *own = source_mesh_of(paging, mesh);
        if (!own || (own->is_complete && (mesh->kind == PRIMITIVE_POINTS || paging->def.needs_no_picture)))
            continue;
        if (!(mesh->kind == PRIMITIVE_POINTS ? cloud_mesh_complete(own->source, scene, instance, error)
                                             : terrain_source_complete(own, error)))
            return false;
    }
    if (bounds_is_empty(scene_bounds(scene)))
        return error_set(error, "%s: the file holds nothing to draw", paging->sources->name);
    if (*paging->store.trouble.message) scene_warn(scene, "%s", paging->store.trouble.message);
    limit_pages(paging);
    memory_trim();
    return true;
}
