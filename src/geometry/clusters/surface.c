// Most positions on a scan are surrounded by faces that nearly agree, and take their weighted mean. Only the
// others need their triangles listed for star_solve().
#include "geometry/clusters/surface.h"

#include "geometry/clusters/faces.h"
#include "geometry/clusters/sets.h"

enum { MAX_COPY_SEARCH = 32, SAMPLED_STARS = 48 };

typedef struct {
    Float4 mean;           // of the faces; the spare lane sums the signed volumes under them
    uint32_t hash;         // of the position
    uint32_t balance;      // the next neighbours' hashes less the previous ones': 0 if the faces surround it
    uint16_t first_corner; // of its list, if it is listed; a corner is 4 * triangle + 0, 1 or 2
    uint16_t piece;        // its number in the seam, if the site is a piece's root
    bool rough;            // its faces are not all near their mean
    bool listed;           // it is rough or on the seam, and needs star_solve()
    bool lacked_normal;    // as a vertex
} Site;

typedef struct {
    Patch *patch;
    bool finds_pieces; // if not, every site stays alone
    int site_limit;
    Site *sites;                   // for each vertex, though only some are sites
    uint32_t *pieces;              // sets of sites
    Float4 *weights;               // for each triangle
    const PatchPrimitive *triples; // the triangles, with sites for corners; outdated once stars are applied
    uint16_t *next_corner;
} Smoothing;

// A triangle with a repeated site has no face and no weight, and takes no part.
static inline bool is_proper(const uint16_t sites[3]) {
    return sites[0] != sites[1] && sites[1] != sites[2] && sites[2] != sites[0];
}

static const PatchPrimitive *list_triples(const Patch *patch, Scratch *scratch) {
    int lone = 0; // on a scan, every vertex is a site
    while (lone < patch->vertex_count && patch->sites[lone] == lone) lone++;
    if (lone == patch->vertex_count) return patch->primitives;
    PatchPrimitive *triples = scratch_take(scratch, (size_t)patch->primitive_count, sizeof *triples);
    for (int i = 0; i < patch->primitive_count; i++)
        for (int corner = 0; corner < 3; corner++)
            triples[i].corners[corner] = patch->sites[patch->primitives[i].corners[corner]];
    return triples;
}

static void sum_faces(const Smoothing *s) {
    Smoothing local = *s; // which no store can alias
    const Float4 *faces = s->patch->faces;
    Site *sites = s->sites;
    uint32_t *pieces = s->pieces;
    for (int i = 0, count = s->patch->primitive_count; i < count; i++) {
        const uint16_t *triple = local.triples[i].corners;
        int a = triple[0], b = triple[1], c = triple[2];
        Float4 face = faces[i], weights = local.weights[i];
        uint32_t hash_a = sites[a].hash, hash_b = sites[b].hash, hash_c = sites[c].hash;
        sites[a].mean += face * weights[0];
        sites[b].mean += face * weights[1];
        sites[c].mean += face * weights[2];
        sites[a].balance += hash_b - hash_c;
        sites[b].balance += hash_c - hash_a;
        sites[c].balance += hash_a - hash_b;
        // A quick start on the pieces. It may undo earlier joins, which join_pieces() makes good.
        if (local.finds_pieces && is_proper(triple))
            pieces[a] = pieces[b] = pieces[c] =
                (uint32_t)int_min(int_min((int)pieces[a], (int)pieces[b]), (int)pieces[c]);
    }
    for (int i = 0; i < s->site_limit; i++) {
        float volume = sites[i].mean[3];
        sites[i].mean = float4_normalize(sites[i].mean);
        sites[i].mean[3] = volume;
        sites[i].listed = sites[i].balance != 0;
    }
}

static void find_creases(const Smoothing *s) {
    const Float4 *faces = s->patch->faces;
    const PatchPrimitive *triples = s->triples;
    Site *sites = s->sites;
    for (int i = 0, count = s->patch->primitive_count; i < count; i++) {
        const uint16_t *triple = triples[i].corners;
        Float4 products[4] = {faces[i] * sites[triple[0]].mean, faces[i] * sites[triple[1]].mean,
                              faces[i] * sites[triple[2]].mean};
        products[3] = products[2];
        float4_transpose(products);
        Int4 gentle = products[0] + products[1] + products[2] >= GENTLE_COSINE;
        if (int4_all(gentle) || !is_proper(triple)) continue;
        for (int corner = 0; corner < 3; corner++)
            if (!gentle[corner]) sites[triple[corner]].listed = sites[triple[corner]].rough = true;
    }
}

static void join_pieces(const Smoothing *s) {
    for (int i = 0; i < s->site_limit; i++) s->pieces[i] = s->pieces[s->pieces[i]];
    for (int i = 0; i < s->patch->primitive_count; i++) {
        const uint16_t *triple = s->triples[i].corners;
        uint32_t a = triple[0], b = triple[1], c = triple[2], piece = s->pieces[s->pieces[a]];
        if ((piece == s->pieces[s->pieces[b]] && piece == s->pieces[s->pieces[c]]) || !is_proper(triple))
            continue;
        sets_join(s->pieces, a, b);
        sets_join(s->pieces, a, c);
    }
}

// Returns how many of the corners are on the seam.
static int list_corners(const Smoothing *s) {
    const PatchPrimitive *triples = s->triples;
    Site *sites = s->sites;
    int on_seam = 0;
    for (int i = 0, count = s->patch->primitive_count; i < count; i++) {
        const uint16_t *triple = triples[i].corners;
        if (!(sites[triple[0]].listed | sites[triple[1]].listed | sites[triple[2]].listed) ||
            !is_proper(triple))
            continue;
        for (int corner = 0; corner < 3; corner++) {
            Site *site = &sites[triple[corner]];
            s->next_corner[4 * i + corner] = site->first_corner;
            site->first_corner = (uint16_t)(4 * i + corner);
            on_seam += site->balance != 0;
        }
    }
    return on_seam;
}

static uint32_t gather_star(const Smoothing *s, int site, StarCorner *star) {
    uint32_t count = 0;
    for (int at = s->sites[site].first_corner; at != PATCH_NONE; at = s->next_corner[at]) {
        int triangle = at / 4, corner = at % 4;
        StarCorner *added = &star[count++];
        added->face = s->patch->faces[triangle];
        added->face[3] = s->weights[triangle][corner];
        const uint16_t *vertices = s->patch->primitives[triangle].corners;
        for (int i = 0; i < 2; i++)
            added->neighbours[i] = s->sites[s->patch->sites[vertices[(corner + 1 + i) % 3]]].hash;
    }
    return count;
}

// Returns a copy of `vertex` with this normal. The copies of a vertex are linked by `next_at_site`.
static uint16_t vertex_with_normal(Patch *patch, uint16_t vertex, uint32_t normal) {
    if (!patch_word(patch, vertex, COLUMN_NORMAL)->bits) {
        patch_word(patch, vertex, COLUMN_NORMAL)->bits = normal;
        patch->next_at_site[vertex] = PATCH_NONE;
    }
    uint16_t copy = vertex;
    for (int tries = 0; copy != PATCH_NONE && tries < MAX_COPY_SEARCH;
         tries++, copy = patch->next_at_site[copy])
        if (patch_word(patch, copy, COLUMN_NORMAL)->bits == normal) return copy;
    copy = (uint16_t)patch->vertex_count++;
    memcpy(patch_vertex(patch, copy), patch_vertex(patch, vertex), patch->layout.count * sizeof(Word));
    patch_word(patch, copy, COLUMN_NORMAL)->bits = normal;
    patch->sites[copy] = patch->sites[vertex];
    patch->next_at_site[copy] = patch->next_at_site[vertex];
    return patch->next_at_site[vertex] = copy;
}

// `pending` is 0, or NORMAL_PENDING plus the place of the star's corners in the seam.
static void apply_star(Smoothing *s, int site, const StarCorner *star, uint32_t pending) {
    for (int at = s->sites[site].first_corner; at != PATCH_NONE; at = s->next_corner[at], star++) {
        uint16_t *vertex = &s->patch->primitives[at / 4].corners[at % 4];
        if (s->sites[*vertex].lacked_normal)
            *vertex = vertex_with_normal(s->patch, *vertex, pending ? pending + star->fan : star->normal);
    }
}

// Also numbers and measures the pieces. A site that is alone in its set has no triangle, and is no piece.
static bool allocate_seam(Smoothing *s, Seam *seam, int corner_count, Scratch scratch) {
    double *volumes = scratch_take(&scratch, (size_t)s->site_limit, sizeof *volumes);
    int site_count = 0;
    for (int i = 0; i < s->site_limit; i++) site_count += s->sites[i].balance != 0;
    for (int i = 0; i < s->site_limit; i++) s->pieces[i] = s->pieces[s->pieces[i]];
    for (int i = 0; i < s->site_limit;) {
        uint32_t piece = s->pieces[i];
        Site *root = &s->sites[piece];
        double volume = 0;
        if (piece == (uint32_t)i) {
            i++;
            continue;
        }
        for (; i < s->site_limit && s->pieces[i] == piece; i++) volume += s->sites[i].mean[3];
        if (root->piece == PATCH_NONE) volumes[root->piece = (uint16_t)seam->piece_count++] = root->mean[3];
        volumes[root->piece] += volume;
    }
    seam->corners = memory_array(corner_count * sizeof(StarCorner) + site_count * sizeof(SeamSite) +
                                     seam->piece_count * sizeof(double),
                                 1);
    if (!seam->corners) return false;
    seam->sites = (SeamSite *)(seam->corners + corner_count);
    seam->volumes = memcpy(seam->sites + site_count, volumes, seam->piece_count * sizeof(double));
    return true;
}

static bool looks_organic(const Smoothing *s, StarCorner *star, Scratch scratch) {
    uint16_t *rough = scratch_take(&scratch, (size_t)s->site_limit, sizeof *rough);
    int count = 0;
    for (int site = 0; site < s->site_limit; site++)
        if (s->sites[site].rough) rough[count++] = (uint16_t)site;
    StarBends bends = {0};
    for (int i = 0; i < count; i += count / SAMPLED_STARS + 1)
        star_count_bends(star, gather_star(s, rough[i], star), &bends, scratch);
    return star_bends_are_organic(bends);
}

static bool solve_stars(Smoothing *s, Seam *seam, Scratch scratch) {
    if (!allocate_seam(s, seam, list_corners(s), scratch)) return false;
    StarCorner *inner = scratch_take(&scratch, (size_t)s->patch->primitive_count, sizeof *inner);
    seam->organic = looks_organic(s, inner, scratch);
    uint32_t used = 0;
    for (int site = 0; site < s->site_limit; site++) {
        if (!s->sites[site].listed) continue;
        bool on_seam = s->sites[site].balance != 0;
        StarCorner *star = on_seam ? seam->corners + used : inner;
        uint32_t count = gather_star(s, site, star);
        bool is_ring = star_solve(star, count, seam->organic, scratch);
        apply_star(s, site, star, on_seam ? NORMAL_PENDING + used : 0);
        if (on_seam) {
            seam->sites[seam->site_count++] =
                (SeamSite){position_hash(patch_vertex(s->patch, site)), (uint16_t)used, (uint16_t)count,
                           s->sites[s->pieces[site]].piece};
            used += count;
        } else if (!is_ring) {
            seam->tangled = true;
        }
    }
    return true;
}

bool surface_smooth_patch(Patch *patch, Seam *seam, bool tests_closure, Scratch scratch) {
    size_t vertices = (size_t)patch->vertex_count, triangles = (size_t)patch->primitive_count;
    Smoothing s = {.patch = patch, .finds_pieces = tests_closure, .site_limit = patch->vertex_count};
    s.sites = scratch_take(&scratch, vertices, sizeof *s.sites);
    s.pieces = scratch_take(&scratch, vertices, sizeof *s.pieces);
    s.weights = scratch_take(&scratch, triangles + 3, sizeof *s.weights);
    s.triples = list_triples(patch, &scratch);
    s.next_corner = scratch_take(&scratch, 4 * triangles, sizeof *s.next_corner);
    for (int i = 0; i < s.site_limit; i++)
        s.sites[i] = (Site){.hash = (uint32_t)(position_hash(patch_vertex(patch, i)) >> 32),
                            .first_corner = PATCH_NONE,
                            .piece = PATCH_NONE,
                            .lacked_normal = !patch_word(patch, i, COLUMN_NORMAL)->bits};
    sets_init(s.pieces, vertices);

    *seam = (Seam){.tangled = !tests_closure};
    faces_find(patch, s.weights);
    sum_faces(&s);
    find_creases(&s);
    if (tests_closure) join_pieces(&s);
    if (!solve_stars(&s, seam, scratch)) return false;
    for (int i = 0; i < s.site_limit; i++) {
        uint32_t *normal = &patch_word(patch, i, COLUMN_NORMAL)->bits;
        Float4 mean = s.sites[patch->sites[i]].mean;
        if (!*normal) *normal = cluster_pack_normal(mean[0], mean[1], mean[2]);
        if (!*normal) *normal = NORMAL_FALLBACK;
    }
    return true;
}
