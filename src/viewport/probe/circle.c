// A circle in a mesh is a chain of edges whose vertices lie on it, so its diameter can be had more exactly
// than any distance across the facets.
#include "viewport/probe/features.h"

#include "base/vec.h"

#include <math.h>

enum { MOST_VERTICES = 1024, LEAST_VERTICES = 5 };

// A polygon of seven sides or fewer is meant as one. The tolerance is a share of the radius.
static const double least_turn_cosine = 0.69, straight_cosine = 1 - 1e-7, tolerance = 2e-3,
                    least_arc = PI / 4;

static Circle circle_through(Vec3 a, Vec3 b, Vec3 c) {
    Vec3 u = vec3_sub(b, a), v = vec3_sub(c, a), normal = vec3_cross(u, v);
    Vec3 arm =
        vec3_scale(vec3_cross(vec3_sub(vec3_scale(v, vec3_dot(u, u)), vec3_scale(u, vec3_dot(v, v))), normal),
                   0.5 / vec3_dot(normal, normal));
    return (Circle){vec3_add(a, arm), vec3_normalize(normal), vec3_length(arm)};
}

static bool holds(const Circle *circle, Vec3 point) {
    Vec3 arm = vec3_sub(point, circle->centre);
    return fabs(vec3_length(arm) - circle->radius) + fabs(vec3_dot(arm, circle->normal)) <
           tolerance * circle->radius;
}

static Vec3 direction_of(const FeatureEdge *edge) { return vec3_normalize(vec3_sub(edge->to, edge->from)); }

// The edge that turns least. NULL if none goes on gently.
static const FeatureEdge *follow(const Features *features, const FeatureEdge *edge, double *cosine) {
    size_t count;
    const FeatureEdge *others = features_at(features, edge->instance, edge->to, &count), *best = NULL;
    *cosine = least_turn_cosine;
    for (const FeatureEdge *other = others; other < others + count; other++) {
        double own = vec3_dot(direction_of(edge), direction_of(other));
        if (own > *cosine) best = other, *cosine = own;
    }
    return best;
}

static const FeatureEdge *reverse_of(const Features *features, const FeatureEdge *edge) {
    size_t count;
    const FeatureEdge *others = features_at(features, edge->instance, edge->to, &count);
    while (count > 1 && vec3_distance(others->to, edge->from) > 0) others++, count--;
    return others;
}

// A section crosses the diagonals of a cylinder's facets too, where it does not turn. Those are no vertices.
static size_t trace(const Features *features, const FeatureEdge *start, Vec3 *vertices,
                    const FeatureEdge **edges) {
    size_t count = 0;
    const FeatureEdge *edge = start;
    for (int step = 0; edge && step < MOST_VERTICES && (step == 0 || edge != start); step++) {
        double cosine;
        const FeatureEdge *next = follow(features, edge, &cosine);
        if (!next || cosine < straight_cosine) edges[count] = edge, vertices[count++] = edge->to;
        edge = next;
    }
    return count;
}

Circle features_circle(const Features *features, const FeatureEdge *edge, bool *is_traced) {
    Vec3 chain[2 * MOST_VERTICES], back[MOST_VERTICES];
    const FeatureEdge *edges[2 * MOST_VERTICES], *back_edges[MOST_VERTICES];
    size_t behind = trace(features, reverse_of(features, edge), back, back_edges);
    for (size_t i = 0; i < behind; i++)
        chain[behind - 1 - i] = back[i], edges[behind - 1 - i] = back_edges[i];
    size_t count = behind + trace(features, edge, chain + behind, edges + behind);
    // The edge lies between chain[behind - 1] and chain[behind]. The arc grows from there, on either side
    // first.
    for (size_t side = 0; side < 2; side++) {
        if (behind < 1 + side || behind + 1 - side >= count) continue;
        size_t first = behind - 1 - side, last = first + 2;
        Circle circle = circle_through(chain[first], chain[first + 1], chain[last]);
        double arc = 0, chord = vec3_distance(chain[first], chain[first + 1]);
        while (arc < 5 * PI / 3) {
            bool grows_ahead = last + 1 < count && holds(&circle, chain[last + 1]);
            if (!grows_ahead && !(first > 0 && holds(&circle, chain[first - 1]))) break;
            grows_ahead ? last++ : first--;
            circle = circle_through(chain[first], chain[(first + last) / 2], chain[last]);
            arc = 0;
            for (size_t i = first; i < last; i++)
                arc += vec3_distance(chain[i], chain[i + 1]) / circle.radius;
        }
        bool is_round = last - first + 1 >= LEAST_VERTICES && arc >= least_arc && chord < 0.8 * circle.radius;
        for (size_t i = first; is_round && i <= last; i++) is_round = holds(&circle, chain[i]);
        for (size_t i = first; is_round && is_traced && i <= last; i++)
            is_traced[edges[i] - features->edges] =
                is_traced[reverse_of(features, edges[i]) - features->edges] = true;
        if (is_round) return circle;
    }
    return (Circle){0};
}
