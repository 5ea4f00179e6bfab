#include "render/shade/normals.h"

#include "render/tile/vertices.h"

// One triangle in each lane, in view space. Lengths count in focal distances, so that their products fit.
typedef struct {
    Vectors corners[3], normals[3];
} Facets;

static Facets fetch_facets(const Tile *tile, const Draw *draw, const Cluster *cluster, Ints indices) {
    Facets facets;
    Ints primitives = ints_gather(cluster->words, indices);
    for (int i = 0; i < 3; i++) {
        Ints vertex = ints_byte(primitives, i);
        Vectors position = {floats_gather(cluster_floats(cluster, COLUMN_X), vertex),
                            floats_gather(cluster_floats(cluster, COLUMN_Y), vertex),
                            floats_gather(cluster_floats(cluster, COLUMN_Z), vertex)};
        Ints normal = ints_gather(cluster_column(cluster, draw->mesh->layout.place[COLUMN_NORMAL]), vertex);
        facets.corners[i] =
            vectors_scale(positions_in_view(draw, position), floats_of(tile->frame->per_focal_distance));
        facets.normals[i] = vectors_normalize(normals_in_view(draw, normal));
    }
    return facets;
}

// Smooth normals stand for a curved surface above the flat triangle. Rays start from there, or else the
// neighbouring facets would cast steps along the edge of a shadow (Hanika, Hacking the Shadow Terminator).
static Vectors smooth_normal(const Facets *facets, Vectors point, Vectors face, Floats *bulge) {
    Floats areas[3];
    Vectors from[3], normal = {0};
    for (int i = 0; i < 3; i++) from[i] = vectors_sub(point, facets->corners[i]);
    for (int i = 0; i < 3; i++)
        areas[i] = floats_abs(vectors_dot(face, vectors_cross(from[(i + 1) % 3], from[(i + 2) % 3])));
    Floats per_area = 1.0F / floats_max(areas[0] + areas[1] + areas[2], floats_of(1e-30F));
    for (int i = 0; i < 3; i++) {
        Vectors upward = vectors_flip(facets->normals[i], vectors_dot(facets->normals[i], face));
        Floats weight = areas[i] * per_area;
        normal = vectors_add_scaled(normal, upward, weight);
        *bulge += weight * floats_positive(-vectors_dot(from[i], upward));
    }
    return vectors_normalize(vectors_add_scaled(normal, face, floats_of(1e-3F)));
}

SurfaceNormals KERNEL(normals_of_triangles)(const Tile *tile, int place, const Slot *slot, const Hits *hits) {
    const Draw *draw = draw_list_at(tile->frame->draws, slot->rank);
    Facets facets = fetch_facets(tile, draw, slot->cluster, hits->indices);
    Floats depth = lens_depth(&tile->lens, hits->nearness);
    Vectors ray = pixels_rays(tile, place), sight = pixels_sight(tile, place);
    Vectors point = tile->lens.orthographic ? (Vectors){ray.x, ray.y, depth} : vectors_scale(ray, depth);
    point = vectors_scale(point, floats_of(tile->frame->per_focal_distance));

    Vectors face = vectors_cross(vectors_normalize(vectors_sub(facets.corners[1], facets.corners[0])),
                                 vectors_normalize(vectors_sub(facets.corners[2], facets.corners[0])));
    face = vectors_normalize(vectors_flip(face, -vectors_dot(face, sight)));
    SurfaceNormals normals = {face, face, floats_of(0)};
    if (!draw_is_faceted(draw)) normals.shaded = smooth_normal(&facets, point, face, &normals.bulge);
    normals.bulge /= tile->frame->per_focal_distance;
    return normals;
}

Vectors KERNEL(normals_of_slot)(const Tile *tile, int place, const Slot *slot, const Hits *hits) {
    const Draw *draw = draw_list_at(tile->frame->draws, slot->rank);
    if (draw->drawn_as == PRIMITIVE_TRIANGLES)
        return KERNEL(normals_of_triangles)(tile, place, slot, hits).shaded;
    Vectors sight = pixels_sight(tile, place), normal = sight;
    int8_t column = draw->mesh->layout.place[COLUMN_NORMAL];
    if (draw->drawn_as == PRIMITIVE_POINTS && column != COLUMN_ABSENT)
        normal = normals_in_view(draw, ints_gather(cluster_column(slot->cluster, column), hits->indices));
    return vectors_normalize(vectors_flip(normal, -vectors_dot(normal, sight)));
}
