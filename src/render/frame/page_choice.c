#include "render/frame/page_choice.h"

#include "base/memory.h"
#include "base/pool_try.h"
#include "geometry/pages/pager.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    PageChoice *choice;
    Progress *progress;
} LoadJob;

static bool load_page(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const LoadJob *job = context;
    ChosenPage *page = &job->choice->pages[job->choice->heap[index]];
    page->pinned = pager_fetch(page->name, false, job->progress, error);
    return page->pinned;
}

// If they do not fit, each tile borrows what it needs.
static bool load_if_they_fit(PageChoice *choice, const PageSearch *search, Pool *pool, Error *error) {
    size_t bytes = 0, missing = 0;
    for (size_t i = 0; i < choice->count; i++)
        bytes += choice->pages[i].is_drawn ? page_bytes(choice->pages[i].name) : 0;
    if (search->picked || bytes > pager_limit(search->snapshot->pager) / 2) return true;
    for (ChosenPage *page = choice->pages; page < choice->pages + choice->count; page++) {
        if (page->is_drawn && !page->pinned) page->pinned = pager_find(page->name);
        if (page->is_drawn && !page->pinned) choice->heap[missing++] = (uint32_t)(page - choice->pages);
    }
    Progress *progress = search->frame->progress;
    return pool_try(pool, missing, load_page, &(LoadJob){choice, progress}, progress, error);
}

static void add_instance(PageChoice *choice, const ChosenPage *page) {
    Snapshot *snapshot = &choice->snapshot;
    const TreePlacement *placement = &choice->placements[page->placement];
    Instance instance = choice->instances[placement->instance];
    SnapshotMesh mesh = choice->meshes[instance.mesh];
    Vec3 shift = vec3_sub(page->name.tree->origin, paged_mesh(mesh.paged)->origin);
    if (mesh.colouring.kind == COLOUR_BY_COORDINATE)
        mesh.colouring.origin += vec3_dot(shift, vec3_axis(mesh.colouring.component, 1));
    mesh.clusters = page->pinned ? &page->pinned->forms[page->form] : &page->name.tree->shape;
    mesh.bounds = page_node_bounds(page_node(page->name));
    if (page->picture) {
        Material *material = &choice->materials[page - choice->pages];
        *material = *mesh.material;
        material->maps[MAP_BASE].texture = (int32_t)snapshot->texture_count;
        drape_window_transform(placement->draped, page->window, material->maps[MAP_BASE].transform);
        choice->textures[snapshot->texture_count++] = page->picture->texture;
        mesh.material = material;
    }
    mesh.paged = NULL;
    mesh.page = page;
    instance.transform = placement->transform;
    instance.mesh = (uint32_t)snapshot->mesh_count;
    choice->meshes[snapshot->mesh_count++] = mesh;
    choice->instances[snapshot->instance_count++] = instance;
}

bool page_choice_gather(PageChoice *choice, const PageSearch *search, Pool *pool, Error *error) {
    const Snapshot *source = search->snapshot;
    if (!load_if_they_fit(choice, search, pool, error)) return false;
    if (!ARRAY_RESERVE(choice->instances, choice->instance_capacity,
                       source->instance_count + choice->count) ||
        !ARRAY_RESERVE(choice->meshes, choice->mesh_capacity, source->mesh_count + choice->count))
        return error_out_of_memory(error);
    choice->snapshot = *source;
    if (!page_choice_drape(choice, search, pool, error)) return false;
    choice->snapshot.instances =
        memcpy(choice->instances, source->instances, source->instance_count * sizeof(Instance));
    choice->snapshot.meshes =
        memcpy(choice->meshes, source->meshes, source->mesh_count * sizeof(SnapshotMesh));
    for (size_t i = 0; i < choice->count; i++)
        if (choice->pages[i].is_drawn) add_instance(choice, &choice->pages[i]);
    return true;
}

// Parents last, so that they are the last to be dropped.
void page_choice_finish(PageChoice *choice) {
    while (choice->count > 0) {
        const ChosenPage *page = &choice->pages[--choice->count];
        if (page->pinned) pager_unpin(page->name.tree->pager, page->pinned);
        if (page->picture) pager_unpin(page->name.tree->pager, page->picture);
    }
}

void page_choice_release(PageChoice *choice) {
    free(choice->pages);
    free(choice->placements);
    free(choice->heap);
    free(choice->wishes);
    free(choice->instances);
    free(choice->meshes);
    free(choice->materials);
    free(choice->textures);
}
