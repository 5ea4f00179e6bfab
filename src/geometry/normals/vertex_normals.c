// A vertex's normal is the weighted mean of the faces around it, as in Thürmer and Wüthrich, "Computing
// Vertex Normals from Polygonal Facets" (1998), but with creases kept sharp.
//
// Finding creases needs a vertex's *ring*, the list of the triangles around it, and such lists are slow to
// make. On a scan, though, nearly every position is surrounded by faces that nearly agree, and the plain mean
// is right. So one pass adds each face to its corners, a second marks the positions where some face is far
// from the mean, and only those and the ones on the chunk's border get rings, for creases.c.
//
// The same passes find the chunk's connected components and their volumes, for topology/shells.h.
#include "geometry/normals/vertex_normals.h"

#include "geometry/common/union_find.h"
#include "geometry/normals/face_normals.h"
#include "geometry/topology/shells.h"

// A vertex with more different normals than this may get repeats, which cost only space.
enum { MAX_COPY_SEARCH = 32 };
// About 300 edges, which is enough to tell a scan from a machined part.
enum { SAMPLED_RINGS = 48 };

typedef struct {
    Float4 mean;           // of the faces; the spare lane sums the signed volumes under them
    uint32_t hash;         // of the position
    uint32_t balance;      // see edge_balance(): 0 if the chunk's faces surround it
    uint16_t first_corner; // of its list, if it is listed; a corner is 4 * triangle + 0, 1 or 2
    uint16_t component;    // its number in the border, if the site is a component's root
    bool rough;            // its faces are not all near their mean
    bool lacked_normal;    // as a vertex
} Site;

typedef struct {
    MeshChunk *chunk;
    int site_limit;
    Site *sites;          // for each vertex, though only some are sites
    bool *listed;         // for each site: it is rough or on the border, and needs its ring solved
    uint32_t *components; // union-find over the sites
    Float4 *weights;      // for each triangle
    const ChunkPrimitive *site_triangles; // with sites for corners; outdated once rings are applied
    uint16_t *next_corner;                // links the corners of a ring
} Smoothing;

// A triangle with a repeated site has no face and no weight, and takes no part.
static inline bool is_proper(const uint16_t sites[3]) {
    return sites[0] != sites[1] && sites[1] != sites[2] && sites[2] != sites[0];
}

static const ChunkPrimitive *list_site_triangles(const MeshChunk *chunk, Scratch *scratch) {
    int lone = 0; // on a scan, every vertex is a site
    while (lone < chunk->vertex_count && chunk->sites[lone] == lone) lone++;
    if (lone == chunk->vertex_count) return chunk->primitives;
    ChunkPrimitive *site_triangles =
        scratch_take(scratch, (size_t)chunk->primitive_count, sizeof *site_triangles);
    for (int i = 0; i < chunk->primitive_count; i++)
        for (int corner = 0; corner < 3; corner++)
            site_triangles[i].corners[corner] = chunk->sites[chunk->primitives[i].corners[corner]];
    return site_triangles;
}

// A face's spare lane is normal . point, and its weights add up to twice its area. So the sums' spare lanes
// add up to six times the volume.
static void sum_faces(const Smoothing *s) {
    Smoothing local = *s; // which no store can alias
    const Float4 *faces = s->chunk->faces;
    Site *sites = s->sites;
    uint32_t *components = s->components;
    for (int i = 0, count = s->chunk->primitive_count; i < count; i++) {
        const uint16_t *corners = local.site_triangles[i].corners;
        int a = corners[0], b = corners[1], c = corners[2];
        Float4 face = faces[i], weights = local.weights[i];
        uint32_t hash_a = sites[a].hash, hash_b = sites[b].hash, hash_c = sites[c].hash;
        sites[a].mean += face * weights[0];
        sites[b].mean += face * weights[1];
        sites[c].mean += face * weights[2];
        sites[a].balance += edge_balance(hash_b, hash_c);
        sites[b].balance += edge_balance(hash_c, hash_a);
        sites[c].balance += edge_balance(hash_a, hash_b);
        // A quick start on the components. It may undo earlier joins, which check_triangles() makes good.
        if (weights[0] > 0)
            components[a] = components[b] = components[c] =
                (uint32_t)int_min(int_min((int)components[a], (int)components[b]), (int)components[c]);
    }
    for (int i = 0; i < s->site_limit; i++) {
        float volume = sites[i].mean[3];
        sites[i].mean = float4_normalize(sites[i].mean);
        sites[i].mean[3] = volume;
        s->listed[i] = sites[i].balance != 0;
    }
}

// Marks the sites that have a face far from their mean, and completes the components. They share one pass
// because nearly every triangle needs nothing done for either.
static void check_triangles(const Smoothing *s) {
    const Float4 *faces = s->chunk->faces;
    const ChunkPrimitive *site_triangles = s->site_triangles;
    Site *sites = s->sites;
    uint32_t *parents = s->components;
    for (int i = 0; i < s->site_limit; i++) parents[i] = parents[parents[i]];
    for (int i = 0, count = s->chunk->primitive_count; i < count; i++) {
        const uint16_t *corners = site_triangles[i].corners;
        uint32_t a = corners[0], b = corners[1], c = corners[2], component = parents[parents[a]];
        if ((component != parents[parents[b]] || component != parents[parents[c]]) && is_proper(corners)) {
            union_find_join(parents, a, b);
            union_find_join(parents, a, c);
        }
        Float4 products[4] = {faces[i] * sites[a].mean, faces[i] * sites[b].mean, faces[i] * sites[c].mean};
        products[3] = products[2];
        float4_transpose(products);
        Int4 gentle = products[0] + products[1] + products[2] >= GENTLE_COSINE;
        if (int4_all(gentle) || !is_proper(corners)) continue;
        for (int corner = 0; corner < 3; corner++)
            if (!gentle[corner]) s->listed[corners[corner]] = sites[corners[corner]].rough = true;
    }
}

// Makes the rings of the listed sites. Returns how many of their corners are on the border.
static int list_corners(const Smoothing *s) {
    const ChunkPrimitive *site_triangles = s->site_triangles;
    Site *sites = s->sites;
    const bool *listed = s->listed;
    int on_border = 0;
    for (int i = 0, count = s->chunk->primitive_count; i < count; i++) {
        const uint16_t *corners = site_triangles[i].corners;
        if (!(listed[corners[0]] | listed[corners[1]] | listed[corners[2]]) || !is_proper(corners)) continue;
        for (int corner = 0; corner < 3; corner++) {
            if (!listed[corners[corner]]) continue;
            Site *site = &sites[corners[corner]];
            s->next_corner[4 * i + corner] = site->first_corner;
            site->first_corner = (uint16_t)(4 * i + corner);
            on_border += site->balance != 0;
        }
    }
    return on_border;
}

static uint32_t gather_ring(const Smoothing *s, int site, RingCorner *ring) {
    uint32_t count = 0;
    for (int at = s->sites[site].first_corner; at != CHUNK_NONE; at = s->next_corner[at]) {
        int triangle = at / 4, corner = at % 4;
        RingCorner *added = &ring[count++];
        added->face = s->chunk->faces[triangle];
        added->face[3] = s->weights[triangle][corner];
        const uint16_t *vertices = s->chunk->primitives[triangle].corners;
        for (int i = 0; i < 2; i++)
            added->neighbours[i] = s->sites[s->chunk->sites[vertices[(corner + 1 + i) % 3]]].hash;
    }
    return count;
}

// Returns a copy of `vertex` with this normal. The copies of a vertex are linked by `next_at_site`.
static uint16_t vertex_with_normal(MeshChunk *chunk, uint16_t vertex, uint32_t normal) {
    if (!chunk_word(chunk, vertex, COLUMN_NORMAL)->bits) {
        chunk_word(chunk, vertex, COLUMN_NORMAL)->bits = normal;
        chunk->next_at_site[vertex] = CHUNK_NONE;
    }
    uint16_t copy = vertex;
    for (int tries = 0; copy != CHUNK_NONE && tries < MAX_COPY_SEARCH;
         tries++, copy = chunk->next_at_site[copy])
        if (chunk_word(chunk, copy, COLUMN_NORMAL)->bits == normal) return copy;
    assert(chunk->vertex_count < CHUNK_NONE);
    copy = (uint16_t)chunk->vertex_count++;
    memcpy(chunk_vertex(chunk, copy), chunk_vertex(chunk, vertex), chunk->layout.count * sizeof(Word));
    chunk_word(chunk, copy, COLUMN_NORMAL)->bits = normal;
    if (chunk->point_indices) chunk->point_indices[copy] = chunk->point_indices[vertex];
    chunk->sites[copy] = chunk->sites[vertex];
    chunk->next_at_site[copy] = chunk->next_at_site[vertex];
    return chunk->next_at_site[vertex] = copy;
}

// `pending` is 0, or NORMAL_PENDING plus the place of the ring's corners in the border.
static void apply_ring(Smoothing *s, int site, const RingCorner *ring, uint32_t pending) {
    for (int at = s->sites[site].first_corner; at != CHUNK_NONE; at = s->next_corner[at], ring++) {
        uint16_t *vertex = &s->chunk->primitives[at / 4].corners[at % 4];
        if (s->sites[*vertex].lacked_normal)
            *vertex = vertex_with_normal(s->chunk, *vertex, pending ? pending + ring->group : ring->normal);
    }
}

// Also numbers and measures the components. A site that is alone in its set has no triangle, and is no
// component.
static bool allocate_border(Smoothing *s, ChunkBorder *border, int corner_count, Scratch scratch) {
    double *volumes = scratch_take(&scratch, (size_t)s->site_limit, sizeof *volumes);
    int site_count = 0;
    for (int i = 0; i < s->site_limit; i++) site_count += s->sites[i].balance != 0;
    for (int i = 0; i < s->site_limit; i++) s->components[i] = s->components[s->components[i]];
    for (int i = 0; i < s->site_limit;) {
        uint32_t component = s->components[i];
        Site *root = &s->sites[component];
        double volume = 0;
        if (component == (uint32_t)i) {
            i++;
            continue;
        }
        for (; i < s->site_limit && s->components[i] == component; i++) volume += s->sites[i].mean[3];
        if (root->component == CHUNK_NONE)
            volumes[root->component = (uint16_t)border->component_count++] = root->mean[3];
        volumes[root->component] += volume;
    }
    border->corners = memory_array(corner_count * sizeof(RingCorner) + site_count * sizeof(BorderSite) +
                                       border->component_count * sizeof(double),
                                   1);
    if (!border->corners) return false;
    border->sites = (BorderSite *)(border->corners + corner_count);
    border->volumes = memcpy(border->sites + site_count, volumes, border->component_count * sizeof(double));
    return true;
}

// Judges by a sample of the rough sites, since it is only there that the answer matters.
static bool looks_organic(const Smoothing *s, RingCorner *ring, Scratch scratch) {
    uint16_t *rough = scratch_take(&scratch, (size_t)s->site_limit, sizeof *rough);
    int count = 0;
    for (int site = 0; site < s->site_limit; site++)
        if (s->sites[site].rough) rough[count++] = (uint16_t)site;
    EdgeBends bends = {0};
    for (int i = 0; i < count; i += count / SAMPLED_RINGS + 1)
        creases_count_bends(ring, gather_ring(s, rough[i], ring), &bends, scratch);
    return bends_are_organic(bends);
}

static bool solve_rings(Smoothing *s, ChunkBorder *border, Scratch scratch) {
    if (!allocate_border(s, border, list_corners(s), scratch)) return false;
    RingCorner *inner = scratch_take(&scratch, (size_t)s->chunk->primitive_count, sizeof *inner);
    border->organic = looks_organic(s, inner, scratch);
    uint32_t used = 0;
    for (int site = 0; site < s->site_limit; site++) {
        if (!s->listed[site]) continue;
        bool on_border = s->sites[site].balance != 0;
        RingCorner *ring = on_border ? border->corners + used : inner;
        uint32_t count = gather_ring(s, site, ring);
        bool is_ring = creases_smooth_ring(ring, count, border->organic, scratch);
        apply_ring(s, site, ring, on_border ? NORMAL_PENDING + used : 0);
        if (on_border) {
            border->sites[border->site_count++] =
                (BorderSite){position_hash(chunk_vertex(s->chunk, site)), (uint16_t)used, (uint16_t)count,
                             s->sites[s->components[site]].component};
            used += count;
        } else if (!is_ring) {
            border->non_manifold = true;
        }
    }
    return true;
}

bool vertex_normals_find(MeshChunk *chunk, ChunkBorder *border, Scratch scratch) {
    size_t vertices = (size_t)chunk->vertex_count, triangles = (size_t)chunk->primitive_count;
    Smoothing s = {.chunk = chunk, .site_limit = chunk->vertex_count};
    s.sites = scratch_take(&scratch, vertices, sizeof *s.sites);
    s.components = scratch_take(&scratch, vertices, sizeof *s.components);
    s.listed = scratch_take(&scratch, vertices, sizeof *s.listed);
    s.weights = scratch_take(&scratch, triangles + 3, sizeof *s.weights);
    s.site_triangles = list_site_triangles(chunk, &scratch);
    s.next_corner = scratch_take(&scratch, 4 * triangles, sizeof *s.next_corner);
    for (int i = 0; i < s.site_limit; i++)
        s.sites[i] = (Site){.hash = (uint32_t)(position_hash(chunk_vertex(chunk, i)) >> 32),
                            .first_corner = CHUNK_NONE,
                            .component = CHUNK_NONE,
                            .lacked_normal = !chunk_word(chunk, i, COLUMN_NORMAL)->bits};
    union_find_init(s.components, vertices);

    *border = (ChunkBorder){0};
    face_normals_find(chunk, s.weights);
    sum_faces(&s);
    check_triangles(&s);
    if (!solve_rings(&s, border, scratch)) return false;
    for (int i = 0; i < s.site_limit; i++) {
        uint32_t *normal = &chunk_word(chunk, i, COLUMN_NORMAL)->bits;
        Float4 mean = s.sites[chunk->sites[i]].mean;
        if (!*normal) *normal = cluster_pack_normal(mean[0], mean[1], mean[2]);
        if (!*normal) *normal = NORMAL_FALLBACK;
    }
    return true;
}
