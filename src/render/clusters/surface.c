// Most positions on a scan are surrounded by faces that nearly agree, and take their weighted mean. Only the
// others need their triangles listed for star_solve().
#include "render/clusters/surface.h"

#include "render/clusters/sets.h"

enum { MAX_COPY_SEARCH = 32 };

// Arrays "for each site" are indexed by vertex, and only the entries of sites are used.
typedef struct {
    Patch *patch;
    int site_limit;
    Float4 *weights;   // for each triangle, of its three corners
    Float4 *means;     // for each site
    uint32_t *hashes;  // for each site, of its position
    uint32_t *balance; // for each site, its next neighbours' hashes less the previous ones': 0 if surrounded
    uint32_t *pieces;  // sets of sites
    double *volumes;   // for each site, of the triangles that start there; then of its piece
    uint8_t *listed;   // for each site, whether it needs star_solve()
    uint16_t *first_corner, *next_corner; // lists of the corners at those sites, each 4 * triangle + corner
    uint8_t *lacked_normal;               // for each vertex
} Smoothing;

// False if two corners coincide. Such a triangle takes no part, as its edges cancel.
static inline bool triangle_sites(const Patch *patch, int triangle, uint16_t sites[3]) {
    for (int i = 0; i < 3; i++) sites[i] = patch->sites[patch->primitives[triangle].corners[i]];
    return sites[0] != sites[1] && sites[1] != sites[2] && sites[2] != sites[0];
}

// Area times angle: area keeps a large flat face flat beside its fillets, and angle makes the way in which
// a quad was cut irrelevant. For the angle, 1 - cos / (|cos| + sin) is near enough.
static inline Float4 corner_weights(const Float4 p[3], float area) {
    Float4 a = p[1] - p[0], b = p[2] - p[1], c = p[0] - p[2];
    Float4 cosines = -(Float4){float4_dot(a, c), float4_dot(a, b), float4_dot(b, c), 0};
    return float4_max((1 - cosines / (float4_max(cosines, -cosines) + area)) * area, float4_all(0));
}

static void sum_faces(Smoothing *s) {
    const Patch *patch = s->patch;
    for (int i = 0; i < s->site_limit; i++)
        s->hashes[i] = (uint32_t)(position_hash(patch_vertex(patch, i)) >> 32);
    for (int i = 0; i < patch->primitive_count; i++) {
        uint16_t sites[3];
        if (!triangle_sites(patch, i, sites)) continue;
        Float4 p[3] = {patch_position(patch, sites[0]), patch_position(patch, sites[1]),
                       patch_position(patch, sites[2])};
        Float4 face = patch->faces[i], weights = s->weights[i] = corner_weights(p, face[3]);
        for (int corner = 0; corner < 3; corner++) {
            s->means[sites[corner]] += face * weights[corner];
            s->balance[sites[corner]] +=
                s->hashes[sites[(corner + 1) % 3]] - s->hashes[sites[(corner + 2) % 3]];
        }
        Vec3 a = {p[0][0], p[0][1], p[0][2]}, b = {p[1][0], p[1][1], p[1][2]},
             c = {p[2][0], p[2][1], p[2][2]};
        s->volumes[sites[0]] += vec3_dot(a, vec3_cross(vec3_sub(b, a), vec3_sub(c, a)));
        sets_join(s->pieces, sites[0], sites[1]);
        sets_join(s->pieces, sites[0], sites[2]);
    }
    for (int i = 0; i < s->site_limit; i++) {
        s->means[i] = float4_normalize(s->means[i]);
        s->listed[i] = s->balance[i] != 0;
    }
}

// Returns how many of the corners are on the seam.
static int list_corners(Smoothing *s) {
    const Patch *patch = s->patch;
    uint16_t sites[3];
    for (int i = 0; i < patch->primitive_count; i++) {
        if (!triangle_sites(patch, i, sites)) continue;
        for (int corner = 0; corner < 3; corner++)
            s->listed[sites[corner]] |= float4_dot(patch->faces[i], s->means[sites[corner]]) < GENTLE_COSINE;
    }
    int on_seam = 0;
    for (int i = 0; i < patch->primitive_count; i++) {
        if (!triangle_sites(patch, i, sites)) continue;
        for (int corner = 0; corner < 3; corner++) {
            s->next_corner[4 * i + corner] = s->first_corner[sites[corner]];
            s->first_corner[sites[corner]] = (uint16_t)(4 * i + corner);
            on_seam += s->balance[sites[corner]] != 0;
        }
    }
    return on_seam;
}

static uint32_t gather_star(const Smoothing *s, int site, StarCorner *star) {
    uint32_t count = 0;
    for (int at = s->first_corner[site]; at != PATCH_NONE; at = s->next_corner[at]) {
        int triangle = at / 4, corner = at % 4;
        const uint16_t *corners = s->patch->primitives[triangle].corners;
        StarCorner *added = &star[count++];
        added->face = s->patch->faces[triangle];
        added->face[3] = s->weights[triangle][corner];
        // Vertices added along creases are beyond `hashes`, but their sites are not.
        added->neighbours[0] = s->hashes[s->patch->sites[corners[(corner + 1) % 3]]];
        added->neighbours[1] = s->hashes[s->patch->sites[corners[(corner + 2) % 3]]];
    }
    return count;
}

// Returns a copy of `vertex` with this normal. The copies of a vertex are linked by `next_at_site`.
static uint16_t vertex_with_normal(Patch *patch, uint16_t vertex, uint32_t normal) {
    int place = patch->layout.place[COLUMN_NORMAL];
    if (!patch_vertex(patch, vertex)[place].bits) {
        patch_vertex(patch, vertex)[place].bits = normal;
        patch->next_at_site[vertex] = PATCH_NONE;
    }
    uint16_t copy = vertex;
    for (int tries = 0; copy != PATCH_NONE && tries < MAX_COPY_SEARCH;
         tries++, copy = patch->next_at_site[copy])
        if (patch_vertex(patch, copy)[place].bits == normal) return copy;
    copy = (uint16_t)patch->vertex_count++;
    memcpy(patch_vertex(patch, copy), patch_vertex(patch, vertex), patch->layout.count * sizeof(Word));
    patch_vertex(patch, copy)[place].bits = normal;
    patch->sites[copy] = patch->sites[vertex];
    patch->next_at_site[copy] = patch->next_at_site[vertex];
    return patch->next_at_site[vertex] = copy;
}

// `pending` is 0, or NORMAL_PENDING plus the place of the star's corners in the seam.
static void apply_star(Smoothing *s, int site, const StarCorner *star, uint32_t pending) {
    for (int at = s->first_corner[site]; at != PATCH_NONE; at = s->next_corner[at], star++) {
        uint16_t *vertex = &s->patch->primitives[at / 4].corners[at % 4];
        if (s->lacked_normal[*vertex])
            *vertex = vertex_with_normal(s->patch, *vertex, pending ? pending + star->fan : star->normal);
    }
}

// Also numbers the pieces: `piece_of_root` is for each site that is the root of one.
static bool allocate_seam(Smoothing *s, Seam *seam, int corner_count, uint16_t *piece_of_root) {
    int sites = 0;
    for (int i = 0; i < s->site_limit; i++) {
        sites += s->balance[i] != 0;
        uint32_t root = sets_find(s->pieces, (uint32_t)i);
        if (root != (uint32_t)i)
            s->volumes[root] += s->volumes[i];
        else if (s->first_corner[i] != PATCH_NONE)
            piece_of_root[i] = (uint16_t)seam->piece_count++;
    }
    seam->corners = memory_array(
        corner_count * sizeof(StarCorner) + sites * sizeof(SeamSite) + seam->piece_count * sizeof(double), 1);
    if (!seam->corners) return false;
    seam->sites = (SeamSite *)(seam->corners + corner_count);
    seam->volumes = (double *)(seam->sites + sites);
    for (int i = 0; i < s->site_limit; i++)
        if (s->pieces[i] == (uint32_t)i && s->first_corner[i] != PATCH_NONE)
            seam->volumes[piece_of_root[i]] = s->volumes[i];
    return true;
}

static bool solve_stars(Smoothing *s, Seam *seam, Scratch scratch) {
    uint16_t *piece_of_root = scratch_take(&scratch, (size_t)s->site_limit, sizeof *piece_of_root);
    StarCorner *inner = scratch_take(&scratch, (size_t)s->patch->primitive_count, sizeof *inner);
    if (!allocate_seam(s, seam, list_corners(s), piece_of_root)) return false;
    uint32_t used = 0;
    for (int site = 0; site < s->site_limit; site++) {
        if (!s->listed[site]) continue;
        bool on_seam = s->balance[site] != 0;
        StarCorner *star = on_seam ? seam->corners + used : inner;
        uint32_t count = gather_star(s, site, star);
        bool is_ring = star_solve(star, count, scratch);
        apply_star(s, site, star, on_seam ? NORMAL_PENDING + used : 0);
        if (on_seam) {
            seam->sites[seam->site_count++] =
                (SeamSite){position_hash(patch_vertex(s->patch, site)), (uint16_t)used, (uint16_t)count,
                           piece_of_root[s->pieces[site]]};
            used += count;
        } else if (!is_ring) {
            seam->tangled = true;
        }
    }
    return true;
}

bool surface_smooth_patch(Patch *patch, Seam *seam, Scratch scratch) {
    size_t vertices = (size_t)patch->vertex_count, triangles = (size_t)patch->primitive_count;
    Smoothing s = {.patch = patch, .site_limit = patch->vertex_count};
    s.weights = scratch_take(&scratch, triangles, sizeof *s.weights);
    s.means = scratch_filled(&scratch, vertices, sizeof *s.means, 0);
    s.hashes = scratch_take(&scratch, vertices, sizeof *s.hashes);
    s.balance = scratch_filled(&scratch, vertices, sizeof *s.balance, 0);
    s.pieces = scratch_take(&scratch, vertices, sizeof *s.pieces);
    s.volumes = scratch_filled(&scratch, vertices, sizeof *s.volumes, 0);
    s.listed = scratch_take(&scratch, vertices, 1);
    s.first_corner = scratch_filled(&scratch, vertices, sizeof *s.first_corner, 0xFF);
    s.next_corner = scratch_take(&scratch, 4 * triangles, sizeof *s.next_corner);
    s.lacked_normal = scratch_take(&scratch, vertices, 1);
    int place = patch->layout.place[COLUMN_NORMAL];
    for (int i = 0; i < s.site_limit; i++) s.lacked_normal[i] = !patch_vertex(patch, i)[place].bits;
    sets_init(s.pieces, vertices);

    *seam = (Seam){0};
    sum_faces(&s);
    if (!solve_stars(&s, seam, scratch)) return false;
    for (int i = 0; i < s.site_limit; i++) {
        uint32_t *normal = &patch_vertex(patch, i)[place].bits;
        Float4 mean = s.means[patch->sites[i]];
        if (!*normal) *normal = cluster_pack_normal(mean[0], mean[1], mean[2]);
        if (!*normal) *normal = NORMAL_FALLBACK;
    }
    return true;
}
