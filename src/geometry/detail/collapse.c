// Seen along its normal, a ring is a polygon, and the surface over it is a height field both before and after
// a collapse. Two such fields are farthest apart at the removed vertex or where an old edge crosses a new
// one, so that is where a collapse is measured. Measuring at the vertices removed before it, instead of
// adding up the errors of all the steps, keeps the total from being overstated.
#include "geometry/detail/collapse.h"

// A feature whose colour changes by this much, of 255, counts as lost, with an error of its whole size. Less
// counts in proportion.
#define LOST_COLOUR 80.0F

// New triangles that cover less of the squared radius than this are as good as flipped.
#define THINNEST 1e-4F

static Float4 colour_of(const MeshChunk *chunk, int vertex) {
    uint32_t bits = chunk_word(chunk, vertex, COLUMN_COLOUR)->bits;
    return __builtin_convertvector(colour_unpack(bits), Float4);
}

static Float4 normal_of(const MeshChunk *chunk, int vertex) {
    return normal_unpack(chunk_word(chunk, vertex, COLUMN_NORMAL)->bits);
}

static Float4 uv_of(const MeshChunk *chunk, int vertex, int set) {
    const Word *uv = chunk_word(chunk, vertex, COLUMN_U0 + 2 * set);
    return (Float4){uv[0].real, uv[1].real, 0, 0};
}

static bool has_uvs(const MeshChunk *chunk, int set) { return chunk_has(chunk, COLUMN_U0 + 2 * set); }

static float colour_change(Float4 difference) {
    Float4 size = float4_max(difference, -difference);
    return float_min(1, float_max(float4_largest(size), size[3]) / LOST_COLOUR);
}

static bool uvs_differ(const MeshChunk *chunk, int a, int b) {
    for (int set = 0; set < MESH_UV_SETS; set++)
        if (has_uvs(chunk, set) && float4_length(uv_of(chunk, a, set) - uv_of(chunk, b, set)) > 0)
            return true;
    return false;
}

// A site on one seam may slide along it. Where seams meet or end, they are blurred, unless that tears a
// texture.
static bool find_seams(Ring *ring, const MeshChunk *chunk) {
    bool tears = false;
    ring->seams = 0;
    for (int i = 0; i < ring->count; i++) {
        const uint16_t *before = ring->vertices[i + ring->count - 1], *after = ring->vertices[i];
        if (before[0] == after[0] && before[2] == after[1]) continue;
        ring->seams |= 1U << i;
        tears |= uvs_differ(chunk, before[0], after[0]) || uvs_differ(chunk, before[2], after[1]);
    }
    ring->is_plain = !ring->seams;
    if (!ring->seams || __builtin_popcount(ring->seams) == 2) return true;
    ring->seams = 0;
    return !tears;
}

bool ring_measure(Ring *ring, const MeshChunk *chunk) {
    int count = ring->count;
    if (!find_seams(ring, chunk)) return false;
    Float4 centre = chunk_position(chunk, ring->vertices[0][0]), spokes[RING_MAX + 1], faces[RING_MAX],
           normal = {0};
    for (int i = 0; i <= count; i++) spokes[i] = chunk_position(chunk, ring->sites[i]) - centre;
    for (int i = 0; i < count; i++) {
        Float4 face = float4_cross(spokes[i], spokes[i + 1]);
        normal += faces[i] = face * (1 / float_max(float4_length(face), 1e-30F));
    }
    normal *= 1 / float4_length(normal);
    Float4 across =
        float4_cross(normal, fabsf(normal[0]) < 0.6F ? (Float4){1, 0, 0, 0} : (Float4){0, 1, 0, 0});
    across *= 1 / float4_length(across);
    Float4 frame[4] = {across, float4_cross(normal, across), normal};
    float4_transpose(frame);
    float lengths[RING_MAX];
    ring->radius = 0;
    for (int i = 0; i < count; i++) {
        Float4 local = frame[0] * spokes[i][0] + frame[1] * spokes[i][1] + frame[2] * spokes[i][2];
        ring->x[i] = ring->x[i + count] = local[0];
        ring->y[i] = ring->y[i + count] = local[1];
        ring->z[i] = ring->z[i + count] = local[2];
        ring->radius = float_max(ring->radius, lengths[i] = float4_length(local));
    }
    // The ring must go round once, always forwards. Written so that NaN fails.
    int laps = 0;
    for (int i = 0; i < count; i++) {
        if (!(ring->x[i] * ring->y[i + 1] >= ring->x[i + 1] * ring->y[i])) return false;
        laps += (ring->y[i] < 0) & (ring->y[i + 1] >= 0);
    }
    if (laps != 1) return false;

    for (int i = 0; i < ring->witness_count; i++) {
        Float4 offset = chunk_position(chunk, ring->witnesses[i]) - centre;
        ring->witness_places[i] = frame[0] * offset[0] + frame[1] * offset[1] + frame[2] * offset[2];
    }

    // How far each neighbour is from the old faces' planes, four neighbours at a time.
    for (int first = 0; first < count; first += 4) {
        Float4 rows[4], farthest = {0};
        for (int i = 0; i < 4; i++) rows[i] = spokes[int_min(first + i, count)];
        float4_transpose(rows);
        for (int i = 0; i < count; i++) {
            Float4 distance = rows[0] * faces[i][0] + rows[1] * faces[i][1] + rows[2] * faces[i][2];
            farthest = float4_max(farthest, float4_max(distance, -distance));
        }
        memcpy(ring->promise + first, &farthest, sizeof farthest);
    }
    for (int i = 0; i < count; i++) {
        ring->promise[i] += 0.25F * lengths[i];
        if (chunk_has(chunk, COLUMN_COLOUR))
            ring->promise[i] += ring->radius * colour_change(colour_of(chunk, ring->vertices[i][0]) -
                                                             colour_of(chunk, ring->vertices[i][1]));
        if (ring->seams && !(ring->seams >> i & 1)) ring->promise[i] = INFINITY;
    }
    return true;
}

// How many places after the target the ring's other seam lies.
static int turn_to_other_seam(const Ring *ring, int target) {
    return (__builtin_ctz(ring->seams & ~(1U << target)) - target + ring->count) % ring->count;
}

uint16_t ring_replacement(const Ring *ring, int target, int turn) {
    bool far_side = ring->seams ? turn >= turn_to_other_seam(ring, target) : 2 * turn >= ring->count;
    return far_side ? ring->vertices[target + ring->count - 1][2] : ring->vertices[target][1];
}

// As a share of the ring's radius: how wrong it looks to show a blend of `corners` where `vertex` was.
static float attribute_change(const MeshChunk *chunk, int vertex, const uint16_t corners[3],
                              const float weights[3]) {

    Float4 normal = -normal_of(chunk, vertex);
    for (int i = 0; i < 3; i++) normal += normal_of(chunk, corners[i]) * weights[i];
    // One less the cosine of the angle, so a feature is lost when its normal turns by a right angle.
    float change = float4_dot(normal, normal) / 2;
    if (chunk_has(chunk, COLUMN_COLOUR)) {
        Float4 colour = -colour_of(chunk, vertex);
        for (int i = 0; i < 3; i++) colour += colour_of(chunk, corners[i]) * weights[i];
        change = float_max(change, colour_change(colour));
    }
    for (int set = 0; set < MESH_UV_SETS; set++) {
        if (!has_uvs(chunk, set)) continue;
        Float4 uv = uv_of(chunk, vertex, set), slip = {0};
        for (int i = 0; i < 3; i++) slip += (uv_of(chunk, corners[i], set) - uv) * weights[i];
        float reach = 1e-30F;
        for (int i = 0; i < 3; i++)
            reach = float_max(reach, float4_length(uv_of(chunk, corners[i], set) - uv));
        change = float_max(change, float4_length(slip) / reach);
    }
    return change;
}

// The seam straightens, so the site is compared with the nearest point of the new edge, on each side.
static float seam_error(const Ring *ring, const MeshChunk *chunk, int target) {
    int other = target + turn_to_other_seam(ring, target), last = target + ring->count - 1;
    Float4 from = {ring->x[target], ring->y[target], ring->z[target], 0};
    Float4 along = (Float4){ring->x[other], ring->y[other], ring->z[other], 0} - from;
    float t = float_min(float_max(-float4_dot(from, along) / float4_dot(along, along), 0), 1);
    const float weights[3] = {1 - t, t, 0};
    const uint16_t near[3] = {ring->vertices[target][1], ring->vertices[other - 1][2],
                              ring->vertices[target][1]};
    const uint16_t far[3] = {ring->vertices[last][2], ring->vertices[other][1], ring->vertices[last][2]};
    float change = float_max(attribute_change(chunk, ring->vertices[target][0], near, weights),
                             attribute_change(chunk, ring->vertices[last][0], far, weights));
    return float_max(float4_length(from + along * t), change * ring->radius);
}

// The most that a new edge, from neighbour 0 to neighbour `end`, passes over or under an old one. `side` is
// positive if the site is on its left, and then it crosses the old edges on its right.
//
// The old edge to neighbour i cuts the new one in the ratio from : to, the areas that it spans with the two
// ends. There the new edge's height is (to * z[0] + from * z[end]) / (from + to). The cut lies
// side / (from + to) of the way along the old edge, which rises from 0 to z[i].
static float crossing_error(const float *x, const float *y, const float *z, int count, int end, float side) {
    float most = 0;
    for (int i = side > 0 ? 1 : end + 1; i < (side > 0 ? end : count); i++) {
        float from = x[0] * y[i] - y[0] * x[i], to = x[i] * y[end] - y[i] * x[end];
        most = float_max(fabsf((to * z[0] + from * z[end] - side * z[i]) / (from + to)), most);
    }
    return most;
}

// The error at `place`, where `vertex` was. Sets `home` to the turn of the new triangle under it.
static float error_at(const Ring *ring, const MeshChunk *chunk, int target, Float4 place, int vertex,
                      uint8_t *home) {
    const float *x = ring->x + target, *y = ring->y + target, *z = ring->z + target;
    Float4 offset = place - (Float4){x[0], y[0], z[0], 0};
    int turn = 1;
    for (int i = 2; i < ring->count - 1; i++) turn += (x[i] - x[0]) * offset[1] > (y[i] - y[0]) * offset[0];
    *home = (uint8_t)turn;
    Float4 a = {x[turn] - x[0], y[turn] - y[0], z[turn] - z[0], 0},
           b = {x[turn + 1] - x[0], y[turn + 1] - y[0], z[turn + 1] - z[0], 0};
    float share_a = offset[0] * b[1] - offset[1] * b[0], share_b = a[0] * offset[1] - a[1] * offset[0];
    // Clamped, because a witness may lie just outside the ring.
    Float4 shares = float4_max((Float4){a[0] * b[1] - a[1] * b[0] - share_a - share_b, share_a, share_b, 0},
                               float4_all(0));
    shares /= shares[0] + shares[1] + shares[2];
    const uint16_t *old = ring->vertices[target + turn];
    const uint16_t corners[3] = {ring_replacement(ring, target, turn), old[1], old[2]};
    float distance = float4_length(a * shares[1] + b * shares[2] - offset);
    if (ring->seams) return distance;
    return float_max(distance, ring->radius * attribute_change(chunk, vertex, corners,
                                                               (float[]){shares[0], shares[1], shares[2]}));
}

float ring_collapse_error(const Ring *ring, const MeshChunk *chunk, int target,
                          uint8_t homes[RING_MAX_WITNESSES + 1]) {
    const float *x = ring->x + target, *y = ring->y + target, *z = ring->z + target;
    int count = ring->count;
    float sides[RING_MAX], error = 0;
    sides[1] = x[0] * y[1] - y[0] * x[1];
    for (int i = 1; i < count - 1; i++) {
        sides[i + 1] = x[0] * y[i + 1] - y[0] * x[i + 1];
        float area = sides[i] + x[i] * y[i + 1] - y[i] * x[i + 1] - sides[i + 1];
        if (!(area > THINNEST * ring->radius * ring->radius)) return INFINITY;
    }
    for (int i = 2; i < count - 1; i++) error = float_max(crossing_error(x, y, z, count, i, sides[i]), error);
    for (int i = 0; i < (ring->is_plain || ring->seams ? 1 : count); i++)
        error = float_max(error, error_at(ring, chunk, target, float4_all(0), ring->vertices[i][0],
                                          &homes[ring->witness_count]));
    for (int i = 0; ring->is_plain && i < ring->witness_count; i++)
        error = float_max(
            error, error_at(ring, chunk, target, ring->witness_places[i], ring->witnesses[i], &homes[i]));
    return ring->seams ? float_max(error, seam_error(ring, chunk, target)) : error;
}
