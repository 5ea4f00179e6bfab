// Four triangles at a time, a lane each. |a x b| is twice the area, and is called `area` here.
#include "geometry/normals/face_normals.h"

typedef struct {
    Float4 x, y, z;
} Lanes;

static inline Lanes lanes_sub(Lanes a, Lanes b) { return (Lanes){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline Float4 lanes_dot(Lanes a, Lanes b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline Lanes load_corner(const MeshChunk *chunk, const ChunkPrimitive triangles[4], int corner) {
    Float4 rows[4];
    for (int i = 0; i < 4; i++) rows[i] = float4_load(chunk_vertex(chunk, triangles[i].corners[corner]));
    float4_transpose(rows);
    return (Lanes){rows[0], rows[1], rows[2]};
}

// The "diamond angle", in right angles: the distance round the square |x| + |y| = 1 instead of the circle. It
// is exact at multiples of 45 degrees and within 5 otherwise, and the arguments may share any positive
// factor.
static inline Float4 rough_angle(Float4 cosine, Float4 sine) {
    return 1 - cosine / (float4_max(cosine, -cosine) + sine);
}

// In doubles, for slivers and for sizes whose squares floats cannot hold.
static void find_exactly(MeshChunk *chunk, int triangle, Float4 *weights) {
    Vec3 p[3];
    for (int i = 0; i < 3; i++) {
        const Word *row = chunk_vertex(chunk, chunk->primitives[triangle].corners[i]);
        p[i] = (Vec3){row[0].real, row[1].real, row[2].real};
    }
    Vec3 normal = vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]));
    double area = vec3_length(normal);
    normal = vec3_normalize(normal);
    chunk->faces[triangle] =
        (Float4){(float)normal.x, (float)normal.y, (float)normal.z, (float)vec3_dot(normal, p[0])};
    if (!weights) return;
    Float4 cosines = {0};
    for (int i = 0; area > 0 && i < 3; i++)
        cosines[i] = (float)(vec3_dot(vec3_sub(p[(i + 1) % 3], p[i]), vec3_sub(p[(i + 2) % 3], p[i])) / area);
    Float4 angles = rough_angle(cosines, float4_all(1));
    weights[triangle] = angles * ((float)area / (angles[0] + angles[1] + angles[2]));
}

// A weight is area times angle: area keeps a large flat face flat beside its fillets, and angle makes it
// irrelevant which way a quad was cut.
void face_normals_find(MeshChunk *chunk, Float4 *weights) {
    for (int i = chunk->primitive_count; i % 4; i++) chunk->primitives[i] = chunk->primitives[i - 1];
    Float4 edge_sum = {0}, edge_most = {0}; // of the square of each triangle's longest edge
    for (int first = 0; first < chunk->primitive_count; first += 4) {
        const ChunkPrimitive *triangles = chunk->primitives + first;
        Lanes p = load_corner(chunk, triangles, 0), q = load_corner(chunk, triangles, 1),
              r = load_corner(chunk, triangles, 2);
        Lanes a = lanes_sub(q, p), b = lanes_sub(r, p), c = lanes_sub(r, q);
        Float4 edge = float4_max(float4_max(lanes_dot(a, a), lanes_dot(b, b)), lanes_dot(c, c));
        edge_sum += edge;
        edge_most = float4_max(edge_most, edge);
        Lanes normal = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
        Float4 area = float4_sqrt(lanes_dot(normal, normal)), scale = 1 / area, cosine = lanes_dot(a, b);
        Float4 faces[4] = {normal.x * scale, normal.y * scale, normal.z * scale,
                           lanes_dot(normal, p) * scale};
        float4_transpose(faces);
        memcpy(chunk->faces + first, faces, sizeof faces);
        if (weights) {
            Float4 shares[4] = {rough_angle(cosine, area), rough_angle(-lanes_dot(a, c), area),
                                rough_angle(lanes_dot(b, c), area)};
            Float4 factor = area / (shares[0] + shares[1] + shares[2]);
            for (int i = 0; i < 3; i++) shares[i] *= factor;
            float4_transpose(shares);
            memcpy(weights + first, shares, sizeof shares);
        }
        // Below a tangent of 0.02, about one degree, the cross product has lost two digits by cancellation.
        // Outside 1e-17 to 1e17, its square comes near the limits of a float.
        Int4 sound = (area > 0.02F * float4_max(cosine, -cosine)) & (area > 1e-17F) & (area < 1e17F);
        if (int4_all(sound)) continue;
        for (int i = 0; i < 4 && first + i < chunk->primitive_count; i++)
            if (!sound[i]) find_exactly(chunk, first + i, weights);
    }
    float sum = edge_sum[0] + edge_sum[1] + edge_sum[2] + edge_sum[3];
    chunk->typical_edge = sqrtf(sum / (float)int_max(chunk->primitive_count, 1));
    chunk->longest_edge = sqrtf(float_max(float4_largest(edge_most), edge_most[3]));
}
