#include "render/clusters/patch.h"

// A site with more kinds of vertex than this may get repeats, which cost only space.
enum { MAX_SITE_SEARCH = 24, PREFETCH_DISTANCE = 12 };

void patch_init(Patch *patch, PrimitiveKind kind, const ClusterLayout *layout, int capacity,
                Scratch *scratch) {
    size_t corners = (size_t)capacity * kind;
    int table_bits = 1;
    while ((size_t)1 << table_bits <= corners + corners / 4) table_bits++;
    *patch = (Patch){.kind = kind, .layout = *layout, .table_shift = 64 - table_bits};
    patch->primitives = scratch_take(scratch, (size_t)capacity, sizeof *patch->primitives);
    // patch_position() reads one word past the last position.
    patch->vertices = scratch_take(scratch, corners * layout->count + 1, sizeof(Word));
    if (kind == PRIMITIVE_POINTS) return;
    patch->sites = scratch_take(scratch, corners, sizeof(uint16_t));
    patch->next_at_site = scratch_take(scratch, corners, sizeof(uint16_t));
    patch->table = scratch_filled(scratch, (size_t)1 << table_bits, sizeof(uint16_t), 0xFF);
    if (kind == PRIMITIVE_TRIANGLES) patch->faces = scratch_take(scratch, (size_t)capacity, sizeof(Float4));
}

// The table's entry for a position: its site, or PATCH_NONE.
static inline uint16_t *find_site(const Patch *patch, const Word *position) {
    size_t mask = SIZE_MAX >> patch->table_shift;
    for (size_t slot = position_hash(position) >> patch->table_shift;; slot = (slot + 1) & mask) {
        uint16_t *entry = &patch->table[slot];
        if (*entry == PATCH_NONE) return entry;
        const Word *known = patch_vertex(patch, *entry);
        if (!((known[0].bits ^ position[0].bits) | (known[1].bits ^ position[1].bits) |
              (known[2].bits ^ position[2].bits)))
            return entry;
    }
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
    for (int i = 4; i < columns; i++) added[i] = row[i];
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

uint16_t patch_weld(Patch *patch, const Word *row) { return weld_at(patch, find_site(patch, row), row); }

// Adding zero turns -0 into +0, so that equal positions have equal bits.
static inline void read_position(const Mesh *mesh, size_t vertex, Word *row) {
    for (int axis = 0; axis < 3; axis++) row[axis].real = mesh->positions[3 * vertex + axis] + 0.0F;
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

static void load_points(Patch *patch, const Mesh *mesh, const uint32_t *primitives, int count) {
    for (int i = 0; i < count; i++) {
        size_t source = mesh_corner(mesh, primitives[i], 0);
        if (!float4_is_finite(float4_from_xyz(mesh->positions + 3 * source))) continue;
        uint16_t vertex = (uint16_t)patch->vertex_count++;
        read_position(mesh, source, patch_vertex(patch, vertex));
        read_attributes(patch, mesh, primitives[i], source, patch_vertex(patch, vertex));
        patch->primitives[patch->primitive_count++] = (PatchPrimitive){{vertex, vertex, vertex}, 0};
    }
}

static inline void prefetch(const Mesh *mesh, const uint32_t *primitives, int left) {
    if (left <= 2 * PREFETCH_DISTANCE) return;
    if (mesh->indices)
        __builtin_prefetch(mesh->indices + (size_t)primitives[2 * PREFETCH_DISTANCE] * mesh->kind);
    for (int corner = 0; corner < (int)mesh->kind; corner++)
        __builtin_prefetch(mesh->positions +
                           3 * (size_t)mesh_corner(mesh, primitives[PREFETCH_DISTANCE], corner));
}

// What a site was last welded from, to spare reading the attributes of a vertex that is met again.
typedef struct {
    uint32_t source;
    uint16_t vertex;
} Recent;

void patch_load(Patch *patch, const Mesh *mesh, const uint32_t *primitives, int count, Scratch scratch) {
    if (mesh->kind == PRIMITIVE_POINTS) {
        load_points(patch, mesh, primitives, count);
        return;
    }
    int kind = (int)mesh->kind;
    bool bare = !mesh->normals && !mesh->colours && !mesh->face_colours && !mesh->uvs[0] && !mesh->uvs[1] &&
                !mesh->deforms;
    Recent *recent = scratch_take(&scratch, (size_t)count * kind, sizeof *recent);
    for (int i = 0; i < count; i++) {
        prefetch(mesh, primitives + i, count - i);
        uint32_t primitive = primitives[i], sources[3];
        Float4 zero_if_finite = {0};
        for (int corner = 0; corner < kind; corner++) {
            sources[corner] = mesh_corner(mesh, primitive, corner);
            zero_if_finite += float4_from_xyz(mesh->positions + 3 * (size_t)sources[corner]) * 0;
        }
        if (!float4_is_finite(zero_if_finite)) continue;
        PatchPrimitive *added = &patch->primitives[patch->primitive_count++];
        for (int corner = 0; corner < kind; corner++) {
            Word row[COLUMN_COUNT];
            read_position(mesh, sources[corner], row);
            uint16_t *site = find_site(patch, row);
            if (*site != PATCH_NONE && bare) {
                added->corners[corner] = *site;
            } else if (*site != PATCH_NONE && !mesh->face_colours &&
                       recent[*site].source == sources[corner]) {
                added->corners[corner] = recent[*site].vertex;
            } else {
                row[3].bits = 0;
                if (!bare) read_attributes(patch, mesh, primitive, sources[corner], row);
                added->corners[corner] = weld_at(patch, site, row);
                recent[*site] = (Recent){sources[corner], added->corners[corner]};
            }
        }
        if (kind == PRIMITIVE_LINES) added->corners[2] = added->corners[1];
        added->hidden_edges = mesh->hidden_edges ? mesh->hidden_edges[primitive] : 0;
    }
}

// In doubles, so that the normal of a sliver is still right. The spare lane gets twice the area.
void patch_find_faces(Patch *patch) {
    for (int i = 0; i < patch->primitive_count; i++) {
        const uint16_t *corners = patch->primitives[i].corners;
        Vec3 p[3];
        for (int corner = 0; corner < 3; corner++) {
            const Word *row = patch_vertex(patch, corners[corner]);
            p[corner] = (Vec3){row[0].real, row[1].real, row[2].real};
        }
        Vec3 normal = vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]));
        double length = vec3_length(normal);
        normal = vec3_scale(normal, length > 0 ? 1 / length : 0);
        patch->faces[i] = (Float4){(float)normal.x, (float)normal.y, (float)normal.z, (float)length};
    }
}
