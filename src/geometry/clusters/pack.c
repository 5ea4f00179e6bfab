#include "geometry/clusters/pack.h"

#include "geometry/clusters/spacing.h"
#include "geometry/clusters/split.h"

enum { SMALLEST_SHARED_BLOCK = 1 << 20 }; // in words: 4 MiB, or two huge pages

bool packer_init(Packer *packer, size_t chunk_count, size_t primitives, PrimitiveKind kind,
                 const ClusterLayout *layout) {
    *packer = (Packer){.chunks = memory_zeroed(chunk_count, sizeof(Packed))};
    if (!packer->chunks) return false;
    packer->chunk_count = chunk_count;
    // A little more than a scan needs with its padding, which is 0.75 vertices for each triangle. Pages that
    // stay untouched cost nothing.
    double vertices = kind == PRIMITIVE_TRIANGLES ? 0.85 : 1.05;
    int per_vertex = layout->count + layout->has_point_indices;
    int per_primitive = (kind != PRIMITIVE_POINTS) + layout->has_cell_indices;
    size_t words = (size_t)((double)primitives * (vertices * per_vertex + 1.1 * per_primitive));
    if (words < SMALLEST_SHARED_BLOCK) return true;
    packer->block = memory_aligned(words, sizeof(uint32_t));
    packer->block_words = words;
    return packer->block;
}

// The normal cone (Shirman and Abi-Ezzi, 1993). Its axis is the centre of the normals' box, which gives a
// narrower one than their mean. Triangles without area face nowhere, and do not count.
static Float4 find_cone(const MeshChunk *chunk, const uint16_t *triangles, int count) {
    Float4 faces[SPLIT_MAX_TRIANGLES + 3], least = float4_all(1);
    Box box = box_empty();
    for (int i = 0; i < count; i++) box = box_include(box, faces[i] = chunk->faces[triangles[i]]);
    for (int i = count; i % 4; i++) faces[i] = float4_all(0);
    Float4 axis = float4_normalize(box_centre(box));
    for (int i = 0; i < count; i += 4) {
        Float4 n[4] = {faces[i], faces[i + 1], faces[i + 2], faces[i + 3]};
        float4_transpose(n);
        Int4 no_area = (n[0] == 0) & (n[1] == 0) & (n[2] == 0);
        Float4 cosines = n[0] * axis[0] + n[1] * axis[1] + n[2] * axis[2];
        least = float4_min((Float4)((Int4)cosines | no_area), least); // all ones is NaN, which is passed over
    }
    return cone_from_cosine(axis, float_min(float_min(least[0], least[1]), float_min(least[2], least[3])));
}

// A chunk's clusters before they have memory of their own. The arrays run on from one cluster to the next.
typedef struct {
    Cluster *clusters;
    uint32_t *primitives; // as Cluster.words has them
    uint16_t *vertices;   // of the chunk, in the order of their first use in each cluster
    int32_t *places;      // for each of the chunk's vertices, its latest place in `vertices`, or -1
    int cluster_count, primitive_count, vertex_count;
} Plan;

// Adds a cluster with as many of the next primitives, up to `end`, as fit.
static void plan_cluster(Plan *plan, const MeshChunk *chunk, const uint16_t *order, int end) {
    const ChunkPrimitive *primitives = chunk->primitives;
    int32_t *places = plan->places, first = plan->vertex_count, next = first;
    uint16_t *vertices = plan->vertices;
    uint32_t *words = plan->primitives;
    int begin = plan->primitive_count, at = begin;
    for (end = int_min(end, begin + SPLIT_MAX_TRIANGLES); at < end; at++) {
        const ChunkPrimitive *primitive = &primitives[order[at]];
        uint32_t word = (uint32_t)primitive->hidden_edges << 24;
        int32_t before = next;
        for (int corner = 0; corner < 3; corner++) {
            // Without branches, which would be mispredicted for most new vertices. Places before `first`
            // belong to earlier clusters.
            uint16_t vertex = primitive->corners[corner];
            int32_t place = places[vertex], is_new = place < first;
            vertices[next] = vertex; // overwritten unless it is new
            place += (next - place) & -is_new;
            next += is_new;
            places[vertex] = place;
            word |= (uint32_t)(place - first) << 8 * corner;
        }
        if (next - first > CLUSTER_MAX_VERTICES) {
            while (next > before) places[vertices[--next]] = -1;
            break;
        }
        words[at] = word;
    }
    assert(at > begin);
    plan->clusters[plan->cluster_count++] =
        (Cluster){.vertex_count = (uint16_t)(next - first), .primitive_count = (uint16_t)(at - begin)};
    plan->primitive_count = at;
    plan->vertex_count = next;
}

static Plan plan_clusters(const MeshChunk *chunk, const Split *split, Scratch *scratch) {
    size_t count = (size_t)chunk->primitive_count;
    Plan plan = {.clusters = scratch_take(scratch, count, sizeof(Cluster))};
    if (chunk->kind == PRIMITIVE_POINTS) {
        plan.vertices = split->order;
        for (int run = 0; run < split->run_count; plan.vertex_count = split->run_ends[run++]) {
            int points = split->run_ends[run] - plan.vertex_count;
            assert(points <= CLUSTER_MAX_POINTS);
            plan.clusters[plan.cluster_count++] = (Cluster){.vertex_count = (uint16_t)points};
        }
        return plan;
    }
    plan.primitives = scratch_take(scratch, count, sizeof *plan.primitives);
    plan.vertices = scratch_take(scratch, 3 * count + 1, sizeof *plan.vertices);
    plan.places = scratch_filled(scratch, (size_t)chunk->vertex_count, sizeof *plan.places, 0xFF);
    for (int run = 0; run < split->run_count; run++)
        while (plan.primitive_count < split->run_ends[run])
            plan_cluster(&plan, chunk, split->order, split->run_ends[run]);
    return plan;
}

// Looks up `count` items in `table`, and pads the result with copies of the last.
static void write_indices(uint32_t *output, const uint32_t *table, const uint16_t *items, int count) {
    for (int i = 0; i < cluster_padded(count); i++) output[i] = table[items[int_min(i, count - 1)]];
}

// Writes all but the primitives. `listed` are the cluster's vertices, and `order` its primitives.
static void write_columns(const MeshChunk *chunk, const uint16_t *listed, const uint16_t *order,
                          const Cluster *cluster) {
    uint16_t vertices[CLUSTER_MAX_POINTS];
    int count = cluster->vertex_count, padded = cluster_padded(count);
    memcpy(vertices, listed, count * sizeof *listed);
    for (int i = count; i < padded; i++) vertices[i] = listed[count - 1];
    int columns = chunk->layout.count;
    const Word *input = chunk->vertices;
    Word *output = cluster_column(cluster, 0);
    for (int first = 0; first < columns; first += 4) {
        for (int i = 0; i < padded; i += 4) {
            Float4 rows[4];
            for (int j = 0; j < 4; j++)
                rows[j] = float4_load(input + (size_t)vertices[i + j] * columns + first);
            float4_transpose(rows);
            for (int j = 0; j < 4; j++)
                if (first + j < columns) memcpy(output + (first + j) * padded + i, &rows[j], sizeof rows[j]);
        }
    }
    if (chunk->point_indices)
        write_indices(cluster_field_indices(cluster, &chunk->layout, FIELD_ON_POINTS), chunk->point_indices,
                      vertices, count);
    if (chunk->cell_indices)
        write_indices(cluster_field_indices(cluster, &chunk->layout, FIELD_ON_CELLS), chunk->cell_indices,
                      order, cluster_cell_count(cluster));
}

bool packer_add(Packer *packer, size_t index, const MeshChunk *chunk, Scratch scratch) {
    Split split = split_chunk(chunk, &scratch);
    Plan plan = plan_clusters(chunk, &split, &scratch);
    Packed *packed = &packer->chunks[index];
    packed->hulls = memory_array((size_t)plan.cluster_count, sizeof(Hull) + sizeof(Cluster));
    if (!packed->hulls) return false;
    packed->clusters =
        memcpy(packed->hulls + plan.cluster_count, plan.clusters, plan.cluster_count * sizeof(Cluster));
    size_t word_count = 0;
    for (int i = 0; i < plan.cluster_count; i++)
        word_count += cluster_word_count(&plan.clusters[i], &chunk->layout);
    size_t offset = atomic_fetch_add(&packer->used_words, word_count);
    bool shares = packer->block && offset + word_count <= packer->block_words;
    uint32_t *words =
        shares ? packer->block + offset : (packed->block = memory_aligned(word_count, sizeof *words));
    if (!words) return false;

    for (int i = 0, cell = 0, vertex = 0; i < plan.cluster_count; i++) {
        Cluster *cluster = &packed->clusters[i];
        const uint16_t *order = split.order + cell;
        int count = cluster->primitive_count;
        cluster->words = words;
        if (chunk->kind != PRIMITIVE_POINTS) {
            memset(words + cluster_padded(count) - CLUSTER_ROW, 0, CLUSTER_ROW * sizeof *words);
            memcpy(words, plan.primitives + cell, count * sizeof *words);
        }
        write_columns(chunk, plan.vertices + vertex, order, cluster);
        packed->hulls[i] =
            (Hull){cluster_box(cluster), chunk->faces ? find_cone(chunk, order, count) : HULL_NO_CONE};
        if (chunk->kind == PRIMITIVE_POINTS) cluster->spacing = spacing_estimate(cluster);
        words += cluster_word_count(cluster, &chunk->layout);
        cell += cluster_cell_count(cluster);
        vertex += cluster->vertex_count;
    }
    packed->count = plan.cluster_count;
    return true;
}

size_t packer_cluster_count(const Packer *packer) {
    size_t count = 0;
    for (size_t i = 0; i < packer->chunk_count; i++) count += (size_t)packer->chunks[i].count;
    return count;
}

bool packer_finish(Packer *packer, ClusterSet *set, uint32_t *origins, Pool *pool) {
    size_t count = packer_cluster_count(packer);
    *set = (ClusterSet){.clusters = memory_array(count, sizeof(Cluster)),
                        .blocks = memory_array(packer->chunk_count + 1, sizeof(void *))};
    Hull *hulls = memory_array(count, sizeof *hulls);
    bool ok = set->clusters && set->blocks && hulls;
    if (ok) {
        if (packer->block) set->blocks[set->block_count++] = packer->block;
        packer->block = NULL;
        for (Packed *packed = packer->chunks; packed < packer->chunks + packer->chunk_count; packed++) {
            if (packed->block) set->blocks[set->block_count++] = packed->block;
            packed->block = NULL;
            for (int i = 0; i < packed->count; i++) {
                hulls[set->cluster_count] = packed->hulls[i];
                set->clusters[set->cluster_count++] = packed->clusters[i];
            }
        }
        ok = tree_build(set, hulls, origins, pool);
    }
    free(hulls);
    return ok;
}

void packer_release(Packer *packer) {
    for (size_t i = 0; i < packer->chunk_count; i++) {
        free(packer->chunks[i].hulls);
        free(packer->chunks[i].block);
    }
    free(packer->chunks);
    free(packer->block);
    *packer = (Packer){0};
}

float cluster_set_max_spacing(const ClusterSet *set) {
    float most = 0;
    for (size_t i = 0; i < set->cluster_count; i++) most = float_max(most, set->clusters[i].spacing);
    return most;
}

void cluster_set_release(ClusterSet *set) {
    for (size_t i = 0; i < set->block_count; i++) free(set->blocks[i]);
    free(set->blocks);
    free(set->clusters);
    free(set->nodes);
    *set = (ClusterSet){0};
}
