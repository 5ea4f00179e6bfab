#include "render/tile/loans.h"

#include "geometry/clusters/tree.h"
#include "geometry/pages/pager.h"
#include "render/frame/page_choice.h"

#include <stdlib.h>
#include <string.h>

typedef struct Loan {
    Pager *pager;
    Page *page;
} Loan;

// A bit for each point of a slot's cluster, set if a pixel shows it.
typedef struct {
    uint64_t words[CLUSTER_MAX_POINTS / 64];
} Shown;

static const SnapshotMesh *mesh_of(const Tile *tile, const Draw *draw) {
    const Snapshot *snapshot = tile->frame->snapshot;
    return &snapshot->meshes[snapshot->instances[draw->instance].mesh];
}

void loans_describe(const Tile *tile, const Draw *draw, ClusterNode *node, float *max_spacing) {
    const PageNode *own = page_node(mesh_of(tile, draw)->page->name);
    *node = (ClusterNode){.cone_sine = {NODE_NO_CONE}, .child_count = 1};
    node_set_box(
        node, 0,
        (Box){{own->min[0], own->min[1], own->min[2], 0}, {own->max[0], own->max[1], own->max[2], 0}});
    *max_spacing = own->spacing;
}

static int count_below(const Shown *shown, int point) {
    int count = 0;
    for (int word = 0; 64 * word < point; word++)
        count += __builtin_popcountll(point - 64 * word >= 64 ? shown->words[word]
                                                              : shown->words[word] << (64 - point % 64));
    return count;
}

static const Draw *borrowed_cloud(const Tile *tile, int slot) {
    const Draw *draw = slot > 0 ? draw_list_at(tile->frame->draws, tile->slots[slot].rank) : NULL;
    return draw && draw->is_borrowed && draw->mesh->kind == PRIMITIVE_POINTS ? draw : NULL;
}

// A copy starts with its Cluster, in a cache line of its own.
static size_t copy_bytes(const Tile *tile, const Draw *draw, int count) {
    size_t bytes = (size_t)cluster_padded(count) * mesh_of(tile, draw)->page->name.tree->bytes_per_primitive;
    return (bytes + 2 * (size_t)CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

static void copy_shown(const void *from, void *to, size_t stride, const Shown *shown, int padded) {
    uint8_t *next = to;
    for (size_t word = 0; word < COUNT_OF(shown->words); word++)
        for (uint64_t bits = shown->words[word]; bits; bits &= bits - 1, next += stride)
            memcpy(next, (const uint8_t *)from + (64 * word + (size_t)__builtin_ctzll(bits)) * stride,
                   stride);
    for (; next < (uint8_t *)to + (size_t)padded * stride; next += stride)
        memcpy(next, next - stride, stride);
}

static void copy_cluster(const SnapshotMesh *mesh, const Cluster *cluster, const Shown *shown,
                         Cluster *copy) {
    const ClusterLayout *layout = &mesh->clusters->layout;
    *copy = (Cluster){(uint32_t *)copy + CACHE_LINE / sizeof(uint32_t),
                      (uint16_t)count_below(shown, CLUSTER_MAX_POINTS), 0, cluster->spacing};
    int padded = cluster_padded(copy->vertex_count);
    for (int place = 0; place < layout->count; place++)
        copy_shown(cluster_column(cluster, place), cluster_column(copy, place), sizeof(uint32_t), shown,
                   padded);
    for (const Field *field = mesh->fields; field < mesh->fields + mesh->field_count; field++)
        copy_shown(cluster_field_values(cluster, layout, field), cluster_field_values(copy, layout, field),
                   field_stride(field), shown, padded);
}

static bool copy_slots(Tile *tile, const Shown *shown) {
    size_t bytes = 0;
    for (int pass = 0; pass < 2; pass++) {
        uint8_t *copies = pass ? memory_aligned(bytes, 1) : NULL;
        if (pass && !copies) return false;
        bytes = 0;
        for (int slot = 1; slot < tile->slot_count; slot++) {
            int count = count_below(&shown[slot], CLUSTER_MAX_POINTS);
            const Draw *draw = count > 0 ? borrowed_cloud(tile, slot) : NULL;
            if (pass && count == 0 && borrowed_cloud(tile, slot)) tile->slots[slot].cluster = NULL;
            if (!draw) continue;
            if (pass)
                copy_cluster(mesh_of(tile, draw), tile->slots[slot].cluster, &shown[slot],
                             (Cluster *)(copies + bytes));
            if (pass) tile->slots[slot].cluster = (Cluster *)(copies + bytes);
            bytes += copy_bytes(tile, draw, count);
        }
        if (pass) free(tile->loans.copies), tile->loans.copies = copies;
    }
    return true;
}

static bool keep_shown_points(Tile *tile) {
    Shown *shown = memory_zeroed((size_t)tile->slot_count, sizeof *shown);
    for (int place = 0; shown && place < TILE_PIXELS; place++)
        for (int plane = 0; plane < tile_planes_in_use(tile, place); plane++) {
            int32_t id = tile->ids[plane * PLANE_STRIDE + place];
            shown[id >> ID_SLOT_SHIFT].words[(id & 255) / 64] |= (uint64_t)1 << id % 64;
        }
    bool ok = shown && copy_slots(tile, shown);
    for (int place = 0; ok && place < TILE_PIXELS; place++)
        for (int plane = 0; plane < tile_planes_in_use(tile, place); plane++) {
            int32_t *id = &tile->ids[plane * PLANE_STRIDE + place];
            if (borrowed_cloud(tile, *id >> ID_SLOT_SHIFT))
                *id = (*id & ~255) | count_below(&shown[*id >> ID_SLOT_SHIFT], *id & 255);
        }
    free(shown);
    return ok;
}

static void give_back(Loans *loans, bool only_points) {
    size_t kept = 0;
    for (const Loan *loan = loans->list; loan < loans->list + loans->count; loan++) {
        if (only_points && loan->page->forms[PAGE_BARE].kind != PRIMITIVE_POINTS)
            loans->list[kept++] = *loan;
        else
            pager_unpin(loan->pager, loan->page);
    }
    loans->count = kept;
    loans->point_bytes = 0;
}

static Page *borrow(Tile *tile, PageName name) {
    Loans *loans = &tile->loans;
    // A pick remembers clusters from one layer to the next, and has few.
    if (loans->point_bytes > tile->frame->loan_bytes && tile->frame->picture.pixels &&
        keep_shown_points(tile))
        give_back(loans, true);
    if (!ARRAY_RESERVE(loans->list, loans->capacity, loans->count + 1)) {
        error_out_of_memory(&loans->error);
        return NULL;
    }
    Page *page = pager_fetch(name, true, tile->frame->def->progress, &loans->error);
    if (!page) return NULL;
    loans->list[loans->count++] = (Loan){name.tree->pager, page};
    if (name.tree->shape.kind == PRIMITIVE_POINTS) loans->point_bytes += page->bytes;
    return page;
}

const ClusterMesh *loans_take(Tile *tile, const Draw *draw) {
    if (tile->loans.has_failed || progress_cancelled(tile->frame->def->progress)) return NULL;
    const ChosenPage *chosen = mesh_of(tile, draw)->page;
    const Page *page = borrow(tile, chosen->name);
    tile->loans.has_failed = !page;
    return page ? &page->forms[chosen->form] : NULL;
}

void loans_return(Tile *tile) {
    Loans *loans = &tile->loans;
    if (!loans->list) return;
    give_back(loans, false);
    free(loans->list);
    free(loans->copies);
    loans->list = loans->copies = NULL;
    loans->capacity = 0;
}
