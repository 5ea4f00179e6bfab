#include "geometry/pages/page.h"

#include "geometry/clusters/pack.h"

#include <stdlib.h>

Page *page_create(size_t word_count) {
    Page *page = memory_zeroed(1, sizeof *page);
    if (!page) return NULL;
    page->words = memory_aligned(word_count, sizeof *page->words);
    page->bytes = sizeof *page + word_count * sizeof *page->words;
    if (page->words) return page;
    free(page);
    return NULL;
}

void page_destroy(Page *page) {
    if (!page) return;
    for (int form = 0; form < PAGE_FORM_COUNT; form++) cluster_set_release(&page->forms[form].full);
    texture_release(&page->texture);
    free(page->words);
    free(page);
}

bool page_set_form(Page *page, PageForm form, const ClusterMesh *shape, const Cluster *clusters,
                   size_t count) {
    ClusterMesh *mesh = &page->forms[form];
    mesh->kind = shape->kind;
    mesh->layout = shape->layout;
    mesh->full.clusters = memory_copy(clusters, count, sizeof *clusters);
    Hull *hulls = memory_array(count, sizeof *hulls);
    bool ok = hulls && mesh->full.clusters;
    if (ok) {
        mesh->full.cluster_count = count;
        for (size_t i = 0; i < count; i++) hulls[i] = (Hull){cluster_box(&clusters[i]), HULL_NO_CONE};
        ok = tree_build(&mesh->full, hulls, NULL, NULL);
    }
    free(hulls);
    mesh->max_spacing = cluster_set_max_spacing(&mesh->full);
    page->bytes += count * sizeof *clusters + mesh->full.node_count * sizeof(ClusterNode);
    return ok;
}
