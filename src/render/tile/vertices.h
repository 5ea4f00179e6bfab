// Reading a cluster's vertices into view space, a vector at a time.
#pragma once

#include "render/frame/draw.h"
#include "render/simd/vectors.h"

INLINE const float *cluster_floats(const Cluster *cluster, int place) {
    return cluster_column(cluster, place);
}

INLINE Vectors positions_in_view(const Draw *draw, Vectors position) {
    Vectors about_pivot = vectors_sub(position, vectors_of(draw->pivot));
    return vectors_add(vectors_transform(draw->to_view, about_pivot), vectors_of(draw->offset));
}

INLINE Vectors vertices_in_view(const Draw *draw, const Cluster *cluster, int first) {
    return positions_in_view(draw, (Vectors){floats_load(cluster_floats(cluster, COLUMN_X) + first),
                                             floats_load(cluster_floats(cluster, COLUMN_Y) + first),
                                             floats_load(cluster_floats(cluster, COLUMN_Z) + first)});
}

// From words of COLUMN_NORMAL. They are about 511 long.
INLINE Vectors normals_unpack(Ints packed) {
    return (Vectors){floats_from_ints((Ints)((Words)packed << 22) >> 22),
                     floats_from_ints((Ints)((Words)packed << 12) >> 22),
                     floats_from_ints((Ints)((Words)packed << 2) >> 22)};
}

// They are not of unit length.
INLINE Vectors normals_in_view(const Draw *draw, Ints packed) {
    return vectors_transform(draw->normal_to_view, normals_unpack(packed));
}

INLINE Ints normals_pack(Vectors unit) {
    return (ints_round(unit.x * 511.0F) & 1023) | (ints_round(unit.y * 511.0F) & 1023) << 10 |
           (ints_round(unit.z * 511.0F) & 1023) << 20;
}
