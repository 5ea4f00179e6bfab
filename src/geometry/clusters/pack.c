#include "geometry/clusters/pack.h"

#include "geometry/clusters/spacing.h"
#include "geometry/clusters/split.h"

enum { SMALLEST_SHARED_BLOCK = 1 << 20 }; // words

bool packer_init(Packer *packer, size_t chunk_count, size_t primitives, PrimitiveKind kind,
                 const ClusterLayout *layout) {
    *packer = (Packer){.chunks = memory_zeroed(chunk_count, sizeof(Packed))};
    if (!packer->chunks) return false;
    packer->chunk_count = chunk_count;
    // A little more than a scan needs. Pages that stay untouched cost nothing.
    double vertices = kind == PRIMITIVE_TRIANGLES ? 0.85 : 1.05;
    int per_vertex = layout->count + layout->has_point_indices;
    int per_primitive = (kind != PRIMITIVE_POINTS) + layout->has_cell_indices;
    size_t words = (size_t)((double)primitives * (vertices * per_vertex + 1.1 * per_primitive));
    if (words < SMALLEST_SHARED_BLOCK) return true;
    packer->block = memory_aligned(words, sizeof(uint32_t));
    packer->block_words = words;
    return packer->block;
}

// Around the centre of the normals' box, which is tighter than around their mean.
static Float4 find_cone(const MeshChunk *chunk, const uint16_t *triangles, int count) {
    Box box = box_empty();
    for (int i = 0; i < count; i++) box = box_include(box, chunk->faces[triangles[i]]);
    Float4 axis = float4_normalize(box_centre(box));
    float least = 1;
    for (int i = 0; i < count; i++) {
        Float4 face = chunk->faces[triangles[i]];
        float cosine = float4_dot(axis, face);
        if (cosine != 0 || float4_dot(face, face) > 0) least = float_min(least, cosine);
    }
    return cone_from_cosine(axis, least);
}

// Numbers vertices in the order of their first use, counting on through all the clusters of a chunk.
typedef struct {
    int32_t *numbers; // for each vertex, the latest that it was given, or -1
    int32_t next;
} Numbering;

// Also lists the cluster's vertices.
static void write_primitives(const MeshChunk *chunk, const uint16_t *order, const Cluster *cluster,
                             Numbering *numbering, uint16_t *vertices) {
    ChunkPrimitive primitives[CLUSTER_MAX_PRIMITIVES];
    int32_t *numbers = numbering->numbers, first = numbering->next, next = first;
    int count = cluster->primitive_count;
    uint32_t *words = cluster->words;
    for (int i = 0; i < count; i++) primitives[i] = chunk->primitives[order[i]];
    for (int i = 0; i < count; i++) {
        ChunkPrimitive primitive = primitives[i];
        uint32_t word = (uint32_t)primitive.hidden_edges << 24;
        for (int corner = 0; corner < 3; corner++) {
            // Without branches, which would be mispredicted for most new vertices.
            int32_t number = numbers[primitive.corners[corner]], is_new = number < first;
            vertices[next - first] = primitive.corners[corner]; // overwritten unless it is new
            number += (next - number) & -is_new;
            next += is_new;
            numbers[primitive.corners[corner]] = number;
            word |= (uint32_t)(number - first) << 8 * corner;
        }
        words[i] = word;
    }
    for (int i = count; i < cluster_padded(count); i++) words[i] = 0;
    numbering->next = next;
}

// Looks up `count` items in `table`, and pads the result with copies of the last.
static void write_indices(uint32_t *output, const uint32_t *table, const uint16_t *items, int count) {
    for (int i = 0; i < cluster_padded(count); i++) output[i] = table[items[int_min(i, count - 1)]];
}

static void write_cluster(const MeshChunk *chunk, const uint16_t *order, const Cluster *cluster,
                          Numbering *numbering) {
    uint16_t vertices[CLUSTER_MAX_POINTS] = {0};
    int count = cluster->vertex_count, padded = cluster_padded(count);
    if (chunk->kind == PRIMITIVE_POINTS)
        memcpy(vertices, order, count * sizeof *order);
    else
        write_primitives(chunk, order, cluster, numbering, vertices);
    for (int i = count; i < padded; i++) vertices[i] = vertices[count - 1];
    int columns = chunk->layout.count;
    Word *output = cluster_column(cluster, 0);
    for (int first = 0; first < columns; first += 4) {
        for (int i = 0; i < padded; i += 4) {
            Float4 rows[4];
            for (int j = 0; j < 4; j++) rows[j] = float4_load(chunk_vertex(chunk, vertices[i + j]) + first);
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

static size_t cluster_words(const Cluster *cluster, const ClusterLayout *layout) {
    return (size_t)cluster_padded(cluster->primitive_count) +
           (size_t)(layout->count + layout->has_point_indices) * cluster_padded(cluster->vertex_count) +
           (size_t)layout->has_cell_indices * cluster_padded(cluster_cell_count(cluster));
}

bool packer_add(Packer *packer, size_t index, const MeshChunk *chunk, Scratch scratch) {
    Split split = split_chunk(chunk, &scratch);
    Packed *packed = &packer->chunks[index];
    packed->hulls = memory_array((size_t)split.part_count, sizeof(Hull) + sizeof(Cluster));
    if (!packed->hulls) return false;
    packed->clusters = (Cluster *)(packed->hulls + split.part_count);
    size_t word_count = 0;
    for (int i = 0, begin = 0; i < split.part_count; begin = split.parts[i++].end) {
        int primitives = chunk->kind == PRIMITIVE_POINTS ? 0 : split.parts[i].end - begin;
        packed->clusters[i] =
            (Cluster){.vertex_count = split.parts[i].vertex_count, .primitive_count = (uint16_t)primitives};
        word_count += cluster_words(&packed->clusters[i], &chunk->layout);
    }
    size_t offset = atomic_fetch_add(&packer->used_words, word_count);
    bool shares = packer->block && offset + word_count <= packer->block_words;
    uint32_t *words =
        shares ? packer->block + offset : (packed->block = memory_aligned(word_count, sizeof *words));
    if (!words) return false;

    Numbering numbering = {scratch_filled(&scratch, (size_t)chunk->vertex_count, sizeof(int32_t), 0xFF), 0};
    for (int i = 0, begin = 0; i < split.part_count; begin = split.parts[i++].end) {
        Cluster *cluster = &packed->clusters[i];
        cluster->words = words;
        words += cluster_words(cluster, &chunk->layout);
        write_cluster(chunk, split.order + begin, cluster, &numbering);
        packed->hulls[i].box = cluster_box(cluster);
        packed->hulls[i].cone =
            chunk->faces ? find_cone(chunk, split.order + begin, cluster->primitive_count) : HULL_NO_CONE;
        if (chunk->kind == PRIMITIVE_POINTS) cluster->spacing = spacing_estimate(cluster);
    }
    packed->count = split.part_count;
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
