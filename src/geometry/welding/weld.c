// A hash table with linear probing leads from a position to its site, and a list from there to the site's
// other vertices.
#include "geometry/welding/weld.h"

// A site with more kinds of vertex than this, such as a cone's tip, may get repeats, which cost only space.
enum { MAX_SITE_SEARCH = 24 };
// How many primitives ahead memory is prefetched: enough to cover a miss at ten nanoseconds each.
enum { AHEAD = 32 };
// The entries in the cache of recent indices, which then fills half of a level-1 cache.
enum { MAX_RECENT = 2048 };

// Multiplicative hashing (Knuth, TAOCP 6.4): the top bits of the products depend on all of the position's.
static inline size_t first_slot(const MeshChunk *chunk, const Word *position) {
    uint64_t xy;
    memcpy(&xy, position, sizeof xy);
    return (xy * 0x9E3779B97F4A7C15U + position[2].bits * 0xD6E8FEB86659FD93U) >> chunk->table_shift;
}

// The table's entry for a position: its site, or CHUNK_NONE.
static inline uint16_t *find_entry(const MeshChunk *chunk, const Word *position) {
    size_t mask = SIZE_MAX >> chunk->table_shift;
    for (size_t slot = first_slot(chunk, position);; slot = (slot + 1) & mask) {
        uint16_t *entry = &chunk->table[slot];
        if (*entry == CHUNK_NONE ||
            memcmp(&chunk_vertex(chunk, *entry)->bits, &position->bits, 3 * sizeof(Word)) == 0)
            return entry;
    }
}

uint16_t weld_find_site(const MeshChunk *chunk, const Word *row) { return *find_entry(chunk, row); }

static bool have_equal_fields(const Mesh *mesh, size_t a, size_t b) {
    for (size_t i = 0; a != b && i < mesh->field_count; i++) {
        const Field *field = &mesh->fields[i];
        const char *values = field->values;
        size_t size = field_stride(field);
        if (field->domain == FIELD_ON_POINTS && memcmp(values + a * size, values + b * size, size) != 0)
            return false;
    }
    return true;
}

// Whether a vertex has these words. Its fields must match too, if there is a mesh to look them up in.
static inline bool matches(const MeshChunk *chunk, const Mesh *mesh, int vertex, const Word *row,
                           uint32_t point_index) {
    const Word *known = chunk_vertex(chunk, vertex);
    int columns = chunk->layout.count;
    bool equal = columns == 4 ? int4_all((Int4)float4_load(known) == (Int4)float4_load(row))
                              : memcmp(&known->bits, &row->bits, columns * sizeof(Word)) == 0;
    return equal && (!mesh || !chunk->point_indices ||
                     have_equal_fields(mesh, chunk->point_indices[vertex], point_index));
}

__attribute__((always_inline)) static inline uint16_t weld(MeshChunk *chunk, const Mesh *mesh,
                                                           const Word *row, uint32_t point_index) {
    uint16_t *site = &chunk->table[first_slot(chunk, row)];
    if (*site != CHUNK_NONE) {
        if (matches(chunk, mesh, *site, row, point_index)) return *site; // as for five corners in six
        site = find_entry(chunk, row);
        uint16_t known = *site;
        for (int tries = 0; known != CHUNK_NONE && tries < MAX_SITE_SEARCH;
             tries++, known = chunk->next_at_site[known])
            if (matches(chunk, mesh, known, row, point_index)) return known;
    }
    assert(chunk->vertex_count < 3 * CHUNK_MAX_PRIMITIVES);
    uint16_t vertex = (uint16_t)chunk->vertex_count++;
    memcpy(chunk_vertex(chunk, vertex), row, chunk->layout.count * sizeof *row);
    if (chunk->point_indices) chunk->point_indices[vertex] = point_index;
    chunk->next_at_site[vertex] = CHUNK_NONE;
    if (*site == CHUNK_NONE) {
        *site = vertex;
    } else {
        chunk->next_at_site[vertex] = chunk->next_at_site[*site];
        chunk->next_at_site[*site] = vertex;
    }
    chunk->sites[vertex] = *site;
    return vertex;
}

uint16_t weld_vertex(MeshChunk *chunk, const Word *row, uint32_t point_index) {
    return weld(chunk, NULL, row, point_index);
}

// Writes the columns after the position.
static inline void read_attributes(const MeshChunk *chunk, const Mesh *mesh, size_t primitive, size_t vertex,
                                   Word *row) {
    const int8_t *place = chunk->layout.place;
    if (place[COLUMN_NORMAL] != COLUMN_ABSENT) {
        uint32_t normal = mesh->normals ? normal_pack(float4_from_xyz(mesh->normals + 3 * vertex)) : 0;
        row[place[COLUMN_NORMAL]].bits =
            normal || mesh->kind == PRIMITIVE_TRIANGLES ? normal : NORMAL_FALLBACK;
    }
    if (place[COLUMN_COLOUR] != COLUMN_ABSENT)
        row[place[COLUMN_COLOUR]].bits =
            mesh->face_colours ? mesh->face_colours[primitive] : mesh->colours[vertex];
    for (int set = 0; set < MESH_UV_SETS; set++) {
        for (int i = 0; mesh->uvs[set] && i < 2; i++) {
            float value = mesh->uvs[set][2 * vertex + i];
            row[place[COLUMN_U0 + 2 * set + i]].real = isfinite(value) ? value : 0;
        }
    }
    if (mesh->deforms) row[place[COLUMN_SOURCE]].bits = (uint32_t)vertex;
}

static void copy_points(MeshChunk *chunk, const Mesh *mesh, const uint32_t *primitives, int count) {
    for (int i = 0; i < count; i++) {
        size_t soon = mesh_corner(mesh, primitives[int_min(i + 4 * AHEAD, count - 1)], 0);
        __builtin_prefetch(mesh->positions + 3 * soon);
        uint32_t source = mesh_corner(mesh, primitives[i], 0);
        Float4 position = weld_read_position(mesh->positions, source);
        if (!float4_is_finite(position)) continue;
        uint16_t point = (uint16_t)chunk->vertex_count;
        memcpy(chunk_vertex(chunk, point), &position, sizeof position);
        read_attributes(chunk, mesh, primitives[i], source, chunk_vertex(chunk, point));
        if (chunk->point_indices) chunk->point_indices[point] = source;
        if (chunk->cell_indices) chunk->cell_indices[point] = primitives[i];
        chunk->primitives[point] = (ChunkPrimitive){{point, point, point}, 0};
        chunk->primitive_count = ++chunk->vertex_count;
    }
}

// Most corners of an indexed mesh repeat a recent index, and need neither reading nor hashing. This is a
// direct-mapped cache of them, like a GPU's vertex cache.
typedef struct {
    uint32_t source, vertex;
} Recent;

// `bare` says that they are triangles whose vertices have nothing but positions. It and `recent` being NULL
// are constants, from which the compiler makes lean loops for scans, the largest files.
__attribute__((always_inline)) static inline void weld_corners(MeshChunk *chunk, const Mesh *mesh,
                                                               const uint32_t *primitives, int count,
                                                               bool bare, const uint32_t *indices,
                                                               Recent *recent, uint32_t recent_mask) {
    MeshChunk local = *chunk; // which no store can alias
    if (bare) local.layout.count = 4, local.point_indices = NULL;
    size_t kind = bare ? 3 : mesh->kind;
    const float *positions = mesh->positions;
    const uint8_t *hidden_edges = mesh->hidden_edges;
    for (int i = 0; i < count; i++) {
        size_t soon = kind * primitives[int_min(i + AHEAD, count - 1)], first = kind * primitives[i];
        if (indices) {
            __builtin_prefetch(indices + kind * primitives[int_min(i + 2 * AHEAD, count - 1)]);
            for (size_t corner = 0; corner < kind; corner++)
                __builtin_prefetch(positions + 3 * (size_t)indices[soon + corner]);
        } else {
            __builtin_prefetch(positions + 3 * soon);
            __builtin_prefetch(positions + 3 * (soon + kind) - 1);
        }
        ChunkPrimitive *added = &local.primitives[i];
#pragma GCC unroll 3
        for (size_t corner = 0; corner < kind; corner++) {
            uint32_t source = indices ? indices[first + corner] : (uint32_t)(first + corner);
            Recent *seen = recent ? &recent[source & recent_mask] : NULL;
            if (seen && seen->source == source) {
                added->corners[corner] = (uint16_t)seen->vertex;
                continue;
            }
            Word row[COLUMN_COUNT];
            Float4 position = weld_read_position(positions, source);
            memcpy(row, &position, sizeof position);
            if (!bare) read_attributes(&local, mesh, primitives[i], source, row);
            added->corners[corner] = weld(&local, mesh, row, source);
            if (seen) *seen = (Recent){source, added->corners[corner]};
        }
        added->corners[2] = added->corners[kind - 1];
        added->hidden_edges = hidden_edges ? hidden_edges[primitives[i]] : 0;
    }
    chunk->vertex_count = local.vertex_count;
    chunk->primitive_count = count;
}

// There are six times fewer vertices than corners, so it is they that are checked. Those that are not finite
// are left unused at the origin, where they harm no sum.
static void drop_infinite(MeshChunk *chunk, Scratch scratch) {
    bool *infinite = scratch_take(&scratch, (size_t)chunk->vertex_count, sizeof *infinite), any = false;
    for (int i = 0; i < chunk->vertex_count; i++)
        any |= infinite[i] = !float4_is_finite(chunk_position(chunk, i));
    if (!any) return;
    for (int i = 0; i < chunk->vertex_count; i++)
        if (infinite[i]) memset(chunk_vertex(chunk, i), 0, 3 * sizeof(Word));
    int kept = 0;
    for (int i = 0; i < chunk->primitive_count; i++) {
        const uint16_t *corners = chunk->primitives[i].corners;
        if (infinite[corners[0]] || infinite[corners[1]] || infinite[corners[2]]) continue;
        if (chunk->cell_indices) chunk->cell_indices[kept] = chunk->cell_indices[i];
        chunk->primitives[kept++] = chunk->primitives[i];
    }
    chunk->primitive_count = kept;
}

void weld_primitives(MeshChunk *chunk, const Mesh *mesh, const uint32_t *primitives, int count,
                     Scratch scratch) {
    assert(chunk->vertex_count == 0 && chunk->kind == mesh->kind);
    if (mesh->kind == PRIMITIVE_POINTS) {
        copy_points(chunk, mesh, primitives, count);
        return;
    }
    bool bare = mesh->kind == PRIMITIVE_TRIANGLES && chunk->layout.count == 4 && !mesh->normals &&
                !chunk->point_indices;
    uint32_t size = 1;
    while (size < (uint32_t)int_min(count, MAX_RECENT)) size *= 2;
    // A face's colour is part of its vertices, so there the same index may mean different ones.
    Recent *recent =
        mesh->indices && !mesh->face_colours ? scratch_filled(&scratch, size, sizeof *recent, 0xFF) : NULL;
    if (bare && !mesh->indices)
        weld_corners(chunk, mesh, primitives, count, true, NULL, NULL, 0);
    else if (bare && recent)
        weld_corners(chunk, mesh, primitives, count, true, mesh->indices, recent, size - 1);
    else
        weld_corners(chunk, mesh, primitives, count, false, mesh->indices, recent, size - 1);
    if (chunk->cell_indices) memcpy(chunk->cell_indices, primitives, count * sizeof *primitives);
    drop_infinite(chunk, scratch);
}
