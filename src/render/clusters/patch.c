#include "render/clusters/patch.h"

// A site with more kinds of vertex than this may get repeats, which cost only space.
enum { MAX_SITE_SEARCH = 24, BLOCK = 32, MAX_RECENT_BITS = 12 };

void patch_init(Patch *patch, PrimitiveKind kind, const ClusterLayout *layout, int capacity,
                Scratch *scratch) {
    size_t corners = (size_t)capacity * kind;
    int table_bits = 1;
    while ((size_t)1 << table_bits <= corners + corners / 4) table_bits++;
    *patch = (Patch){.kind = kind, .layout = *layout, .table_shift = 64 - table_bits};
    patch->primitives = scratch_take(scratch, (size_t)capacity, sizeof *patch->primitives);
    // Rows are read four words at a time.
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
    return position_hash(position) >> patch->table_shift;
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

// The corners of up to BLOCK primitives.
typedef struct {
    uint32_t primitives[BLOCK], sources[3 * BLOCK], slots[3 * BLOCK];
    Word positions[3 * BLOCK][4];
    int count;
    const uint32_t *upcoming; // the sources of a later block, to prefetch while this one is welded
} Block;

// Lists the mesh's vertex at each corner, and then three blocks of zeros.
static const uint32_t *list_sources(const Mesh *mesh, const uint32_t *primitives, int count,
                                    Scratch *scratch) {
    size_t kind = mesh->kind;
    uint32_t *sources = scratch_take(scratch, (count + 3 * BLOCK) * kind, sizeof *sources);
    const uint32_t *indices = mesh->indices;
    for (int i = 0; i < count; i++) {
        if (indices && i + 2 * BLOCK < count) __builtin_prefetch(indices + kind * primitives[i + 2 * BLOCK]);
        size_t first = kind * primitives[i];
        const size_t corners[3] = {first, first + kind / 2, first + kind - 1};
        for (int corner = 0; corner < 3; corner++)
            sources[i * kind + corner] = indices ? indices[corners[corner]] : (uint32_t)corners[corner];
    }
    memset(sources + count * kind, 0, 3 * BLOCK * kind * sizeof *sources);
    return sources;
}

static void drop_unless_finite(Block *block, int kind) {
    int kept = 0;
    for (int i = 0; i < block->count; i++) {
        bool finite = true;
        for (int corner = 0; corner < kind; corner++)
            finite &= float4_is_finite(float4_load(block->positions[i * kind + corner]));
        block->primitives[kept] = block->primitives[i];
        memmove(block->sources + kept * kind, block->sources + i * kind, kind * sizeof *block->sources);
        memmove(block->positions + kept * kind, block->positions + i * kind, kind * sizeof *block->positions);
        kept += finite;
    }
    block->count = kept;
}

static void read_block(Block *block, const Mesh *mesh, const uint32_t *primitives, const uint32_t *sources,
                       int count) {
    int kind = (int)mesh->kind;
    const float *positions = mesh->positions;
    block->count = int_min(count, BLOCK);
    block->upcoming = sources + 2 * BLOCK * kind;
    memcpy(block->primitives, primitives, block->count * sizeof *primitives);
    memcpy(block->sources, sources, sizeof block->sources); // the list is padded, and a fixed size is quicker
    Float4 zero_if_finite = {0};
    for (int i = 0, corners = block->count * kind; i < corners; i++) {
        Float4 position = read_position(positions, sources[i]);
        zero_if_finite = (Float4)((Int4)zero_if_finite | (Int4)(position * 0));
        memcpy(block->positions[i], &position, sizeof position);
    }
    if (!float4_is_finite(zero_if_finite)) drop_unless_finite(block, kind);
}

static void add_points(Patch *patch, const Mesh *mesh, const Block *block) {
    for (int i = 0; i < block->count; i++) {
        __builtin_prefetch(mesh->positions + 3 * (size_t)block->upcoming[i]);
        uint16_t vertex = (uint16_t)patch->vertex_count++;
        memcpy(patch_vertex(patch, vertex), block->positions[i], sizeof block->positions[i]);
        read_attributes(patch, mesh, block->primitives[i], block->sources[i], patch_vertex(patch, vertex));
        patch->primitives[patch->primitive_count++] = (PatchPrimitive){{vertex, vertex, vertex}, 0};
    }
}

static uint16_t weld_with_attributes(Patch *patch, const Mesh *mesh, size_t primitive, size_t source,
                                     Float4 position) {
    Word row[COLUMN_COUNT];
    memcpy(row, &position, sizeof position);
    read_attributes(patch, mesh, primitive, source, row);
    return patch_weld(patch, row);
}

// Most corners of an indexed mesh repeat a recent index, and need neither reading nor welding.
static void load_indexed(Patch *patch, const Mesh *mesh, const uint32_t *primitives, const uint32_t *sources,
                         int count, Scratch scratch) {
    int kind = (int)mesh->kind, bits = int_min(MAX_RECENT_BITS, 64 - patch->table_shift);
    struct {
        uint32_t source, vertex;
    } *recent = scratch_filled(&scratch, (size_t)1 << bits, sizeof *recent, 0xFF);
    const float *positions = mesh->positions;
    for (int i = 0; i < count; i++, sources += kind) {
        uint16_t vertices[3];
        for (int corner = 0; corner < 3; corner++) {
            uint32_t source = sources[int_min(corner, kind - 1)], slot = source * 0x9E3779B9U >> (32 - bits);
            __builtin_prefetch(positions + 3 * (size_t)sources[BLOCK * kind + corner]);
            if (recent[slot].source != source) {
                Float4 position = read_position(positions, source);
                recent[slot].source = source;
                recent[slot].vertex = float4_is_finite(position)
                                          ? weld_with_attributes(patch, mesh, primitives[i], source, position)
                                          : PATCH_NONE;
            }
            vertices[corner] = (uint16_t)recent[slot].vertex;
        }
        if (vertices[0] == PATCH_NONE || vertices[1] == PATCH_NONE || vertices[2] == PATCH_NONE) continue;
        patch->primitives[patch->primitive_count++] =
            (PatchPrimitive){{vertices[0], vertices[1], vertices[2]},
                             mesh->hidden_edges ? mesh->hidden_edges[primitives[i]] : 0};
    }
}

static void weld_block(Patch *patch, const Mesh *mesh, const Block *block, uint16_t *vertices) {
    for (int primitive = 0, i = 0; primitive < block->count; primitive++)
        for (int corner = 0; corner < (int)mesh->kind; corner++, i++)
            vertices[i] = weld_with_attributes(patch, mesh, block->primitives[primitive], block->sources[i],
                                               float4_load(block->positions[i]));
}

static void weld_positions(Patch *patch, const float *positions, const Block *block, uint16_t *vertices) {
    Patch local = *patch; // which no store can alias
    for (int i = 0; i < block->count * (int)local.kind; i++) {
        __builtin_prefetch(positions + 3 * (size_t)block->upcoming[i]);
        uint16_t *site = find_site(&local, block->positions[i], block->slots[i]);
        vertices[i] = *site != PATCH_NONE ? *site : weld_at(&local, site, block->positions[i]);
    }
    patch->vertex_count = local.vertex_count;
}

void patch_load(Patch *patch, const Mesh *mesh, const uint32_t *primitives, int count, Scratch scratch) {
    int kind = (int)mesh->kind;
    bool bare = !mesh->normals && !mesh->colours && !mesh->face_colours && !mesh->uvs[0] && !mesh->uvs[1] &&
                !mesh->deforms;

    const uint32_t *sources = list_sources(mesh, primitives, count, &scratch);
    if (mesh->indices && !mesh->face_colours && kind != PRIMITIVE_POINTS) {
        load_indexed(patch, mesh, primitives, sources, count, scratch);
        return;
    }
    for (int first = 0; first < count; first += BLOCK) {
        Block block;
        read_block(&block, mesh, primitives + first, sources + first * kind, count - first);
        if (kind == PRIMITIVE_POINTS) {
            add_points(patch, mesh, &block);
            continue;
        }
        for (int i = 0; i < block.count * kind; i++) {
            block.slots[i] = (uint32_t)first_slot(patch, block.positions[i]);
            __builtin_prefetch(patch->table + block.slots[i]);
        }
        uint16_t vertices[3 * BLOCK];
        if (bare)
            weld_positions(patch, mesh->positions, &block, vertices);
        else
            weld_block(patch, mesh, &block, vertices);
        for (int i = 0; i < block.count; i++)
            patch->primitives[patch->primitive_count + i] =
                (PatchPrimitive){{vertices[i * kind], vertices[i * kind + 1], vertices[i * kind + kind - 1]},
                                 mesh->hidden_edges ? mesh->hidden_edges[block.primitives[i]] : 0};
        patch->primitive_count += block.count;
    }
}
