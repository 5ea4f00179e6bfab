#include "geometry/clusters/patch.h"

// A site with more kinds of vertex than this may get repeats, which cost only space.
enum { MAX_SITE_SEARCH = 24 };
// In corners: how many are read before any is welded, and how far ahead they are prefetched.
enum { BLOCK = 64, AHEAD = 128 };
enum { MIN_RECENT_BITS = 9, MAX_RECENT_BITS = 12 };

void patch_init(Patch *patch, PrimitiveKind kind, const ClusterLayout *layout, int capacity,
                Scratch *scratch) {
    size_t corners = (size_t)capacity * kind;
    int table_bits = 1;
    while ((size_t)1 << table_bits <= corners + corners / 4) table_bits++;
    *patch = (Patch){.kind = kind, .layout = *layout, .table_shift = 64 - table_bits};
    // Primitives and the words of rows are read four at a time.
    patch->primitives = scratch_take(scratch, (size_t)capacity + 3, sizeof *patch->primitives);
    patch->vertices = scratch_take(scratch, corners * layout->count + 3, sizeof(Word));
    if (kind == PRIMITIVE_POINTS) return;
    patch->sites = scratch_take(scratch, corners, sizeof(uint16_t));
    patch->next_at_site = scratch_take(scratch, corners, sizeof(uint16_t));
    patch->table = scratch_filled(scratch, (size_t)1 << table_bits, sizeof(uint16_t), 0xFF);
    if (kind == PRIMITIVE_TRIANGLES)
        patch->faces = scratch_take(scratch, (size_t)capacity + 3, sizeof(Float4));
}

// The table's entry for a position: its site, or PATCH_NONE.
static inline uint16_t *find_site(const Patch *patch, const Word *position, size_t slot) {
    for (size_t mask = SIZE_MAX >> patch->table_shift;; slot = (slot + 1) & mask) {
        uint16_t *entry = &patch->table[slot];
        if (*entry == PATCH_NONE ||
            memcmp(&patch_vertex(patch, *entry)->bits, &position->bits, 3 * sizeof(uint32_t)) == 0)
            return entry;
    }
}

static inline size_t first_slot(const Patch *patch, const Word *position) {
    uint64_t xy;
    memcpy(&xy, position, sizeof xy);
    return (xy * 0x9E3779B97F4A7C15U + position[2].bits * 0xD6E8FEB86659FD93U) >> patch->table_shift;
}

static inline uint16_t weld_at(Patch *patch, uint16_t *site, const Word *row) {
    int columns = patch->layout.count;
    uint16_t known = *site;
    for (int tries = 0; known != PATCH_NONE && tries < MAX_SITE_SEARCH; tries++) {
        if (memcmp(patch_vertex(patch, known), row, columns * sizeof *row) == 0) return known;
        known = patch->next_at_site[known];
    }
    uint16_t vertex = (uint16_t)patch->vertex_count++;
    Word *added = patch_vertex(patch, vertex);
    memcpy(added, row, 4 * sizeof *row);
    if (columns > 4) memcpy(added + 4, row + 4, (columns - 4) * sizeof *row);
    patch->next_at_site[vertex] = PATCH_NONE;
    if (*site == PATCH_NONE) {
        *site = vertex;
    } else {
        patch->next_at_site[vertex] = patch->next_at_site[*site];
        patch->next_at_site[*site] = vertex;
    }
    patch->sites[vertex] = *site;
    return vertex;
}

uint16_t patch_weld(Patch *patch, const Word *row) {
    return weld_at(patch, find_site(patch, row, first_slot(patch, row)), row);
}

// Adding zero turns -0 into +0, so that equal positions have equal bits.
static inline Float4 read_position(const float *positions, size_t vertex) {
    return float4_from_xyz(positions + 3 * vertex) + 0.0F;
}

static inline void read_attributes(const Patch *patch, const Mesh *mesh, size_t primitive, size_t vertex,
                                   Word *row) {
    const int8_t *place = patch->layout.place;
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

// Lists the mesh's vertex at each corner, and then zeros for as far as prefetching looks ahead.
static const uint32_t *list_sources(const Mesh *mesh, const uint32_t *primitives, int count,
                                    Scratch *scratch) {
    size_t kind = mesh->kind;
    uint32_t *sources = scratch_take(scratch, count * kind + AHEAD, sizeof *sources);
    const uint32_t *indices = mesh->indices;
    for (int i = 0; i < count; i++) {
        if (indices && i + AHEAD < count) __builtin_prefetch(indices + kind * primitives[i + AHEAD]);
        size_t first = kind * primitives[i];
        const size_t corners[3] = {first, first + kind / 2, first + kind - 1};
        for (int corner = 0; corner < 3; corner++)
            sources[i * kind + corner] = indices ? indices[corners[corner]] : (uint32_t)corners[corner];
    }
    memset(sources + count * kind, 0, AHEAD * sizeof *sources);
    return sources;
}

static void load_points(Patch *patch, const Mesh *mesh, const uint32_t *primitives, const uint32_t *sources,
                        int count) {
    for (int i = 0; i < count; i++) {
        __builtin_prefetch(mesh->positions + 3 * (size_t)sources[i + AHEAD]);
        Float4 position = read_position(mesh->positions, sources[i]);
        if (!float4_is_finite(position)) continue;
        uint16_t vertex = (uint16_t)patch->vertex_count++;
        memcpy(patch_vertex(patch, vertex), &position, sizeof position);
        read_attributes(patch, mesh, primitives[i], sources[i], patch_vertex(patch, vertex));
        patch->primitives[patch->primitive_count++] = (PatchPrimitive){{vertex, vertex, vertex}, 0};
    }
}

// Most corners of an indexed mesh repeat a recent index, and need neither reading nor welding. Gives each
// corner a number, which is new unless it is such a repeat, and returns how many numbers there are.
// No branch could foresee the repeats, so there is none.
static int number_sources(const uint32_t *sources, int count, uint16_t *numbers, Scratch scratch) {
    int bits = count >> MAX_RECENT_BITS ? MAX_RECENT_BITS : MIN_RECENT_BITS;
    uint32_t *recent_sources = scratch_filled(&scratch, (size_t)1 << bits, sizeof(uint32_t), 0xFF);
    uint16_t *recent_numbers = scratch_filled(&scratch, (size_t)1 << bits, sizeof(uint16_t), 0);
    uint32_t next = 0;
    for (int i = 0; i < count; i++) {
        uint32_t source = sources[i], slot = source * 0x9E3779B9U >> (32 - bits);
        uint32_t known = recent_numbers[slot], is_new = recent_sources[slot] != source;
        numbers[i] = recent_numbers[slot] = (uint16_t)(known + ((next - known) & -is_new));
        recent_sources[slot] = source;
        next += is_new;
    }
    return (int)next;
}

// Whether its vertices have nothing but positions.
static bool is_bare(const Mesh *mesh) {
    return !mesh->normals && !mesh->colours && !mesh->face_colours && !mesh->uvs[0] && !mesh->uvs[1] &&
           !mesh->deforms;
}

// Finds the patch's vertex for each source, or PATCH_NONE if it is not finite. A mesh with face colours must
// list every corner of `primitives`.
static void weld_sources(Patch *patch, const Mesh *mesh, const uint32_t *primitives, const uint32_t *sources,
                         int count, uint16_t *vertices) {
    Patch local = *patch; // which no store can alias
    const float *positions = mesh->positions;
    bool bare = is_bare(mesh);
    for (int first = 0; first < count; first += BLOCK) {
        int size = int_min(BLOCK, count - first);
        Word rows[BLOCK][COLUMN_COUNT];
        uint32_t slots[BLOCK];
        for (int i = 0; i < size; i++) {
            Float4 position = read_position(positions, sources[first + i]);
            memcpy(rows[i], &position, sizeof position);
            slots[i] = (uint32_t)first_slot(&local, rows[i]);
            __builtin_prefetch(local.table + slots[i]);
        }
        for (int i = 0; !bare && i < size; i++)
            read_attributes(&local, mesh, mesh->face_colours ? primitives[(first + i) / (int)mesh->kind] : 0,
                            sources[first + i], rows[i]);
        for (int i = 0; i < size; i++) {
            __builtin_prefetch(positions + 3 * (size_t)sources[first + AHEAD + i]);
            bool finite = float4_is_finite(float4_from_xyz(&rows[i]->real));
            vertices[first + i] =
                finite ? weld_at(&local, find_site(&local, rows[i], slots[i]), rows[i]) : PATCH_NONE;
        }
    }
    patch->vertex_count = local.vertex_count;
}

// The same as weld_sources(), for sources that mostly repeat.
static void weld_distinct(Patch *patch, const Mesh *mesh, const uint32_t *sources, int count,
                          uint16_t *vertices, Scratch scratch) {
    uint16_t *numbers = scratch_take(&scratch, (size_t)count, sizeof *numbers);
    int distinct = number_sources(sources, count, numbers, scratch);
    uint32_t *numbered = scratch_take(&scratch, (size_t)distinct + AHEAD, sizeof *numbered);
    for (int i = 0; i < count; i++) numbered[numbers[i]] = sources[i];
    memset(numbered + distinct, 0, AHEAD * sizeof *numbered);
    uint16_t *welded = scratch_take(&scratch, (size_t)distinct, sizeof *welded);
    weld_sources(patch, mesh, NULL, numbered, distinct, welded);
    for (int i = 0; i < count; i++) vertices[i] = welded[numbers[i]];
}

static inline uint16_t weld_position(Patch *patch, Float4 position) {
    Word row[COLUMN_COUNT];
    memcpy(row, &position, sizeof position);
    uint16_t *site = find_site(patch, row, first_slot(patch, row));
    if (*site != PATCH_NONE) return *site;
    return float4_is_finite(position) ? weld_at(patch, site, row) : PATCH_NONE;
}

// Triangles that each have three positions of their own and nothing else, as in STL. These are the largest
// files, and here they need no lists.
static void load_soup(Patch *patch, const float *positions, const uint32_t *primitives, int count) {
    enum { TRIANGLES_AHEAD = 24 };
    Patch local = *patch;   // which no store can alias
    local.layout.count = 4; // as it is already, but now the compiler knows
    for (int i = 0; i < count; i++) {
        const float *soon = positions + 9 * (size_t)primitives[int_min(i + TRIANGLES_AHEAD, count - 1)];
        __builtin_prefetch(soon);
        __builtin_prefetch(soon + 8);
        const float *corners = positions + 9 * (size_t)primitives[i];
        uint16_t a = weld_position(&local, read_position(corners, 0));
        uint16_t b = weld_position(&local, read_position(corners, 1));
        uint16_t c = weld_position(&local, read_position(corners, 2));
        if (a != PATCH_NONE && b != PATCH_NONE && c != PATCH_NONE)
            local.primitives[local.primitive_count++] = (PatchPrimitive){{a, b, c}, 0};
    }
    *patch = local;
}

void patch_load(Patch *patch, const Mesh *mesh, const uint32_t *primitives, int count, Scratch scratch) {
    int kind = (int)mesh->kind;
    if (kind == PRIMITIVE_TRIANGLES && !mesh->indices && !mesh->hidden_edges && is_bare(mesh)) {
        load_soup(patch, mesh->positions, primitives, count);
        return;
    }
    const uint32_t *sources = list_sources(mesh, primitives, count, &scratch);
    if (kind == PRIMITIVE_POINTS) {
        load_points(patch, mesh, primitives, sources, count);
        return;
    }
    uint16_t *vertices = scratch_take(&scratch, (size_t)count * kind, sizeof *vertices);
    if (mesh->indices && !mesh->face_colours)
        weld_distinct(patch, mesh, sources, count * kind, vertices, scratch);
    else
        weld_sources(patch, mesh, primitives, sources, count * kind, vertices);

    PatchPrimitive *added = patch->primitives + patch->primitive_count;
    for (int i = 0; i < count; i++, vertices += kind) {
        uint16_t a = vertices[0], b = vertices[1], c = vertices[kind - 1];
        if (a == PATCH_NONE || b == PATCH_NONE || c == PATCH_NONE) continue;
        *added++ = (PatchPrimitive){{a, b, c}, mesh->hidden_edges ? mesh->hidden_edges[primitives[i]] : 0};
    }
    patch->primitive_count = (int)(added - patch->primitives);
}
