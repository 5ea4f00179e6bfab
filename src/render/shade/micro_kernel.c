// Where triangles are as small as pixels, a cluster shows a handful of them, and sorting the pixels by
// cluster leaves most lanes idle. Here the pixels stay in the picture's order, and each lane fetches its own
// triangle. The arithmetic is that of faces_kernel.c, so which way a tile takes makes no difference to its
// colours.
#include "render/shade/basis.h"
#include "render/shade/interpolate.h"

enum { STRIP = QUEUE_LENGTH * LANES };

// A queue's worth of pixels.
typedef struct {
    // Of the lanes that show something. The columns keep what they had in the others.
    int32_t ids[STRIP + LANES], lanes[STRIP + LANES];
    int count;
    const uint32_t *corners[STRIP][3]; // each one's word in its cluster's first column
    uint32_t strides[STRIP];           // from one column to the next
    uint32_t columns[COLUMN_V0 + 1][3][STRIP + CLUSTER_ROW];
} Strip;

static void find_corners(Strip *restrict strip, const Surfaces *surfaces) {
    const Slot *slots = surfaces->tile->slots;
    const int32_t *ids = strip->ids;
    for (int i = 0, count = strip->count; i < count; i += 2)
        __builtin_prefetch(&slots[(uint32_t)ids[i] >> ID_SLOT_SHIFT].cluster->words[ids[i] & 255]);
    for (int i = 0, count = strip->count; i < count; i++) {
        const Cluster *cluster = slots[(uint32_t)ids[i] >> ID_SLOT_SHIFT].cluster;
        const uint8_t *primitive = (const uint8_t *)&cluster->words[ids[i] & 255];
        const uint32_t *column = cluster_column(cluster, 0);
        uint32_t stride = strip->strides[i] = (uint32_t)cluster_padded(cluster->vertex_count);
        for (int corner = 0; corner < 3; corner++) strip->corners[i][corner] = column + primitive[corner];
        // The rasterizer has read the positions, but not this.
        __builtin_prefetch(column + primitive[0] + COLUMN_NORMAL * stride);
    }
}

// The `count` columns from `first` on, which follow each other in every layout.
INLINE void fetch_columns(Strip *restrict strip, const Surfaces *surfaces, Column first, size_t count) {
    size_t place = first == COLUMN_X ? 0 : (size_t)surfaces->draw->mesh->layout.place[first];
    for (int i = 0, end = strip->count; i < end; i++) {
        const uint32_t *corners[3] = {strip->corners[i][0], strip->corners[i][1], strip->corners[i][2]};
        for (size_t column = 0, stride = strip->strides[i], lane = (uint32_t)strip->lanes[i]; column < count;
             column++)
            for (int corner = 0; corner < 3; corner++)
                strip->columns[first + column][corner][lane] = corners[corner][(place + column) * stride];
    }
}

INLINE Floats at_corner(const Strip *strip, Column column, int corner, int vector) {
    return floats_load(strip->columns[column][corner] + vector * LANES);
}

static Colours mix_colours(const Strip *strip, const Draw *draw, int vector, const Basis *basis,
                           Vectors ray) {
    Colours c[3];
    for (int i = 0; i < 3; i++)
        c[i] = colours_unpack(floats_bits(at_corner(strip, COLUMN_COLOUR, i, vector)));
    for (int i = 0; draw->material->physical && i < 3; i++) c[i] = colours_as_light(c[i]);
    Floats per_total = 1.0F / vectors_dot(basis->total, ray);
    Colours mixed = {channel_at(plane_through(basis, c[0].r, c[1].r, c[2].r), ray, per_total),
                     channel_at(plane_through(basis, c[0].g, c[1].g, c[2].g), ray, per_total),
                     channel_at(plane_through(basis, c[0].b, c[1].b, c[2].b), ray, per_total), floats_of(1)};
    if (draw->translucent) mixed.a = channel_at(plane_through(basis, c[0].a, c[1].a, c[2].a), ray, per_total);
    return draw->material->physical ? colours_for_display(mixed) : mixed;
}

static TexturePoints mix_uvs(const Strip *strip, const float texels[2], int vector, const Basis *basis,
                             Vectors ray) {
    Floats u[3], v[3];
    for (int i = 0; i < 3; i++) {
        u[i] = at_corner(strip, COLUMN_U0, i, vector);
        v[i] = at_corner(strip, COLUMN_V0, i, vector);
    }
    return texture_points_at(&(TexturePlanes){basis->total, plane_through(basis, u[0], u[1], u[2]),
                                              plane_through(basis, v[0], v[1], v[2]),
                                              texel_span(basis, u, v, texels)},
                             ray);
}

// Where `needs` is a constant, the compiler drops all that it rules out.
INLINE void interpolate(Surfaces *restrict surfaces, const Strip *strip, Needs needs) {
    const Draw *draw = surfaces->draw;
    float texels[2] = {0};
    for (int axis = 0; needs & NEEDS_UVS && axis < 2; axis++)
        texels[axis] = texels_per_unit(surfaces->tile, first_map_of(draw, 0), axis);
    for (int vector = 0; vector < surfaces->count; vector++) {
        Quads corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] =
                (Quads){at_corner(strip, COLUMN_X, i, vector), at_corner(strip, COLUMN_Y, i, vector),
                        at_corner(strip, COLUMN_Z, i, vector), at_corner(strip, COLUMN_NORMAL, i, vector)};
        Basis basis;
        Floats behind;
        Vectors face = find_basis(&basis, surfaces, corners, &behind),
                ray = surfaces_rays(surfaces, surfaces->places[vector]);
        if (needs & NEEDS_NORMALS) {
            Vectors n[3];
            find_corner_normals(n, &basis, draw, corners, face, behind);
            surfaces->normals[vector] =
                normals_at(&(NormalPlanes){{plane_through(&basis, n[0].x, n[1].x, n[2].x),
                                            plane_through(&basis, n[0].y, n[1].y, n[2].y),
                                            plane_through(&basis, n[0].z, n[1].z, n[2].z)}},
                           ray);
        }
        if (needs & NEEDS_COLOURS) surfaces->colours[vector] = mix_colours(strip, draw, vector, &basis, ray);
        if (needs & NEEDS_UVS) surfaces->points[0][vector] = mix_uvs(strip, texels, vector, &basis, ray);
    }
}

static void shade_strip(Surfaces *surfaces, Strip *strip) {
    find_corners(strip, surfaces);
    fetch_columns(strip, surfaces, COLUMN_X, COLUMN_NORMAL + 1);
    if (surfaces->needs & NEEDS_COLOURS) fetch_columns(strip, surfaces, COLUMN_COLOUR, 1);
    if (surfaces->needs & NEEDS_UVS) fetch_columns(strip, surfaces, COLUMN_U0, 2);
    if (surfaces->needs == NEEDS_NORMALS)
        interpolate(surfaces, strip, NEEDS_NORMALS);
    else
        interpolate(surfaces, strip, surfaces->needs);
    KERNEL(surfaces_flush)(surfaces);
    strip->count = 0;
}

void KERNEL(surfaces_add_micro_triangles)(Surfaces *surfaces, size_t length, int first, int end) {
    assert(surfaces->count == 0 && !(surfaces->needs & ~(Needs)MICRO_NEEDS));
    Strip strip;
    strip.count = 0;
    memset(strip.columns, 0,
           surfaces->needs == NEEDS_NORMALS ? (COLUMN_NORMAL + 1) * sizeof *strip.columns
                                            : sizeof strip.columns);
    for (size_t place = 0; place < length; place += LANES) {
        Ints ids = ints_load(surfaces->canvas.ids + place), slots = ids >> ID_SLOT_SHIFT;
        Mask own = ints_less(ints_of(first - 1), slots) & ints_less(slots, ints_of(end));
        if (!mask_any(own)) continue;
        ints_compress(strip.lanes + strip.count, own,
                      surfaces_push(surfaces, (int)place, mask_bits(own)) * LANES + lane_numbers());
        strip.count += ints_compress(strip.ids + strip.count, own, ids);
        if (surfaces->count == QUEUE_LENGTH) shade_strip(surfaces, &strip);
    }
    shade_strip(surfaces, &strip);
}
