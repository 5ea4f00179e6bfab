// A hash table with linear probing leads from a position to its site, and a list from there to the site's
// other vertices.
#include "geometry/welding/weld.h"

// A site with more kinds of vertex than this, such as a cone's tip, may get repeats, which cost only space.
enum { MAX_SITE_SEARCH = 24 };
// How many corners ahead memory is prefetched: enough to cover a miss at a few nanoseconds a corner.
enum { AHEAD = 128 };
// The sizes of the cache of recent indices, for small chunks and for large ones.
enum { MIN_RECENT_BITS = 9, MAX_RECENT_BITS = 12 };

// Multiplicative hashing (Knuth, TAOCP 6.4): the top bits of the products depend on all of the position's.
static inline size_t first_slot(const MeshChunk *chunk, const Word *position) {
    uint64_t xy;
    memcpy(&xy, position, sizeof xy);
    return (xy * 0x9E3779B97F4A7C15U + position[2].bits * 0xD6E8FEB86659FD93U) >> chunk->table_shift;
}

// The table's entry for a position: its site, or CHUNK_NONE.
static uint16_t *find_entry(const MeshChunk *chunk, const Word *position) {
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

// Whether two of the chunk's vertices are equal. Fields count if there is a mesh to look them up in.
static inline bool are_equal(const MeshChunk *chunk, const Mesh *mesh, int a, int b) {
    const Word *row_a = chunk_vertex(chunk, a), *row_b = chunk_vertex(chunk, b);
    int columns = chunk->layout.count;
    bool equal = columns == 4 ? int4_all((Int4)float4_load(row_a) == (Int4)float4_load(row_b))
                              : memcmp(&row_a->bits, &row_b->bits, columns * sizeof(Word)) == 0;
    return equal && (!mesh || !chunk->point_indices ||
                     have_equal_fields(mesh, chunk->point_indices[a], chunk->point_indices[b]));
}

// Returns a vertex that equals `next`, or else links `next` in and returns that.
static uint16_t search_site(const MeshChunk *chunk, const Mesh *mesh, uint16_t next) {
    uint16_t *site = find_entry(chunk, chunk_vertex(chunk, next)), known = *site;
    if (known == CHUNK_NONE) return *site = next;
    for (int tries = 0; known != CHUNK_NONE && tries < MAX_SITE_SEARCH; tries++) {
        if (are_equal(chunk, mesh, known, next)) return known;
        known = chunk->next_at_site[known];
    }
    chunk->sites[next] = *site;
    chunk->next_at_site[next] = chunk->next_at_site[*site];
    return chunk->next_at_site[*site] = next;
}

// Welds the vertex that has been written after the chunk's last, and whose position hashes to `slot`.
//
// Whether a vertex is new cannot be predicted, so that is no branch. If the slot is empty the vertex is
// compared with itself. Only a collision, or a second kind of vertex at a site, needs a search, which reads
// the arrays through `shared` so that `chunk` can stay in registers.
static inline uint16_t weld_next(MeshChunk *chunk, const MeshChunk *shared, const Mesh *mesh, size_t slot) {
    int next = chunk->vertex_count, known = chunk->table[slot];
    int is_new = known == CHUNK_NONE, vertex = known + ((next - known) & -is_new);
    chunk->sites[next] = (uint16_t)next;
    chunk->next_at_site[next] = CHUNK_NONE;
    if (__builtin_expect(are_equal(chunk, mesh, vertex, next), 1)) {
        chunk->table[slot] = (uint16_t)vertex;
    } else {
        vertex = search_site(shared, mesh, (uint16_t)next);
        is_new = vertex == next;
    }
    chunk->vertex_count += is_new;
    return (uint16_t)vertex;
}

uint16_t weld_vertex(MeshChunk *chunk, const Word *row, uint32_t point_index) {
    assert(chunk->vertex_count < 3 * CHUNK_MAX_PRIMITIVES);
    memcpy(chunk_vertex(chunk, chunk->vertex_count), row, chunk->layout.count * sizeof *row);
    if (chunk->point_indices) chunk->point_indices[chunk->vertex_count] = point_index;
    return weld_next(chunk, chunk, NULL, first_slot(chunk, row));
}

// Writes the columns after the position, for the vertex after the chunk's last.
static inline void read_attributes(const MeshChunk *chunk, const Mesh *mesh, size_t primitive,
                                   size_t vertex) {
    Word *row = chunk_vertex(chunk, chunk->vertex_count);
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
    if (chunk->point_indices) chunk->point_indices[chunk->vertex_count] = (uint32_t)vertex;
}

// Lists the mesh's vertex at each corner, and then zeros for as far as prefetching looks ahead.
static uint32_t *list_sources(const Mesh *mesh, const uint32_t *primitives, int count, Scratch *scratch) {
    size_t kind = mesh->kind;
    uint32_t *sources = scratch_take(scratch, count * kind + AHEAD, sizeof *sources);
    const uint32_t *indices = mesh->indices;
    for (int i = 0; i < count; i++) {
        if (indices && i + AHEAD < count) {
            const uint32_t *soon = indices + kind * primitives[i + AHEAD];
            __builtin_prefetch(soon);
            __builtin_prefetch(soon + kind - 1);
        }
        size_t first = kind * primitives[i];
        const size_t corners[3] = {first, first + kind / 2, first + kind - 1};
        for (int corner = 0; corner < 3; corner++)
            sources[i * kind + corner] = indices ? indices[corners[corner]] : (uint32_t)corners[corner];
    }
    memset(sources + count * kind, 0, AHEAD * sizeof *sources);
    return sources;
}

static void copy_points(MeshChunk *chunk, const Mesh *mesh, const uint32_t *primitives,
                        const uint32_t *sources, int count) {
    for (int i = 0; i < count; i++) {
        __builtin_prefetch(mesh->positions + 3 * (size_t)sources[i + AHEAD]);
        Float4 position = weld_read_position(mesh->positions, sources[i]);
        if (!float4_is_finite(position)) continue;
        uint16_t point = (uint16_t)chunk->vertex_count;
        memcpy(chunk_vertex(chunk, point), &position, sizeof position);
        read_attributes(chunk, mesh, primitives[i], sources[i]);
        if (chunk->cell_indices) chunk->cell_indices[point] = primitives[i];
        chunk->primitives[point] = (ChunkPrimitive){{point, point, point}, 0};
        chunk->primitive_count = ++chunk->vertex_count;
    }
}

// Most corners of an indexed mesh repeat a recent index, and need neither reading nor welding. This drops
// such repeats from `sources` with a direct-mapped cache, like a GPU's vertex cache, and returns how many
// are left. `places` gets where each corner's source is now. No branch could foresee the repeats, so there
// is none.
static int drop_repeats(uint32_t *sources, int count, uint16_t *places, Scratch scratch) {
    int bits = count >> MAX_RECENT_BITS ? MAX_RECENT_BITS : MIN_RECENT_BITS;
    uint32_t *recent_sources = scratch_filled(&scratch, (size_t)1 << bits, sizeof(uint32_t), 0xFF);
    uint16_t *recent_places = scratch_filled(&scratch, (size_t)1 << bits, sizeof(uint16_t), 0);
    uint32_t next = 0;
    for (int i = 0; i < count; i++) {
        uint32_t source = sources[i], slot = source * 0x9E3779B9U >> (32 - bits);
        uint32_t known = recent_places[slot], is_new = recent_sources[slot] != source;
        places[i] = recent_places[slot] = (uint16_t)(known + ((next - known) & -is_new));
        sources[next] = recent_sources[slot] = source;
        next += is_new;
    }
    return (int)next;
}

// Finds the chunk's vertex for each source. `bare` says that they have nothing but positions; it is a
// constant, so that the compiler makes a lean loop for scans, which are the largest files. A mesh with face
// colours must list every corner of `primitives`.
__attribute__((always_inline)) static inline void weld_sources(MeshChunk *chunk, const Mesh *mesh,
                                                               const uint32_t *primitives,
                                                               const uint32_t *sources, int count, bool bare,
                                                               uint16_t *vertices) {
    MeshChunk local = *chunk; // which no store can alias
    if (bare) local.layout.count = 4;
    const float *positions = mesh->positions;
    for (int i = 0; i < count; i++) {
        const float *soon = positions + 3 * (size_t)sources[i + AHEAD];
        __builtin_prefetch(soon);
        __builtin_prefetch(soon + 2);
        Float4 position = weld_read_position(positions, sources[i]);
        Word key[4];
        memcpy(key, &position, sizeof key);
        memcpy(chunk_vertex(&local, local.vertex_count), &position, sizeof position);
        if (!bare)
            read_attributes(&local, mesh, mesh->face_colours ? primitives[i / (int)mesh->kind] : 0,
                            sources[i]);
        vertices[i] = weld_next(&local, chunk, bare ? NULL : mesh, first_slot(&local, key));
    }
    chunk->vertex_count = local.vertex_count;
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
    int kind = (int)mesh->kind, corner_count = count * kind;
    uint32_t *sources = list_sources(mesh, primitives, count, &scratch);
    if (kind == PRIMITIVE_POINTS) {
        copy_points(chunk, mesh, primitives, sources, count);
        return;
    }
    uint16_t *corners = scratch_take(&scratch, (size_t)corner_count, sizeof *corners);
    uint16_t *vertices = scratch_take(&scratch, (size_t)corner_count, sizeof *vertices);
    bool repeats = mesh->indices && !mesh->face_colours;
    int source_count = repeats ? drop_repeats(sources, corner_count, corners, scratch) : corner_count;
    if (kind == PRIMITIVE_TRIANGLES && chunk->layout.count == 4 && !mesh->normals && !chunk->point_indices)
        weld_sources(chunk, mesh, primitives, sources, source_count, true, vertices);
    else
        weld_sources(chunk, mesh, primitives, sources, source_count, false, vertices);

    const uint8_t *hidden_edges = mesh->hidden_edges;
    for (int i = 0, first = 0; i < count; i++, first += kind) {
        int a = first, b = first + 1, c = first + kind - 1;
        if (repeats) a = corners[a], b = corners[b], c = corners[c];
        chunk->primitives[i] = (ChunkPrimitive){{vertices[a], vertices[b], vertices[c]},
                                                hidden_edges ? hidden_edges[primitives[i]] : 0};
    }
    chunk->primitive_count = count;
    if (chunk->cell_indices) memcpy(chunk->cell_indices, primitives, count * sizeof *primitives);
    drop_infinite(chunk, scratch);
}
