#include "render/light/probe.h"

#include "render/ray/ray_world.h"

// A point of a triangle.
typedef struct {
    const Cluster *cluster;
    const ClusterLayout *layout;
    uint32_t primitive;
    float weights[3];
} Spot;

static float spot_float(const Spot *spot, Column column) {
    const float *values = cluster_column(spot->cluster, spot->layout->place[column]);
    float sum = 0;
    for (int i = 0; i < 3; i++) sum += spot->weights[i] * values[primitive_corner(spot->primitive, i)];
    return sum;
}

static float vertex_alpha(const Spot *spot) {
    if (spot->layout->place[COLUMN_COLOUR] == COLUMN_ABSENT) return 1;
    const Pixel *colours = cluster_column(spot->cluster, spot->layout->place[COLUMN_COLOUR]);
    float sum = 0;
    for (int i = 0; i < 3; i++)
        sum += spot->weights[i] * (float)(colours[primitive_corner(spot->primitive, i)] >> 24);
    return sum / 255;
}

static int nearest_texel(float t, Wrap wrap, int size) {
    if (wrap == WRAP_REPEAT) t -= floorf(t);
    if (wrap == WRAP_MIRROR) t = fabsf(t - 2 * rintf(t / 2));
    return t > 0 ? (int)clamp(t * (float)size, 0, size - 1) : 0;
}

static float texture_alpha(const Spot *spot, const Snapshot *snapshot, const MaterialMap *map) {
    if (map->texture == NO_TEXTURE || !snapshot->textures[map->texture].has_alpha ||
        spot->layout->place[map->uv_set ? COLUMN_U1 : COLUMN_U0] == COLUMN_ABSENT)
        return 1;
    const Texture *texture = &snapshot->textures[map->texture];
    float u = spot_float(spot, map->uv_set ? COLUMN_U1 : COLUMN_U0),
          v = spot_float(spot, map->uv_set ? COLUMN_V1 : COLUMN_V0);
    const float(*m)[3] = map->transform;
    int x = nearest_texel(u * m[0][0] + v * m[0][1] + m[0][2], texture->wrap_u, texture->width);
    int y = nearest_texel(u * m[1][0] + v * m[1][1] + m[1][2], texture->wrap_v, texture->height);
    return (float)(texture->texels[texture->level_start[0] + (y + 1) * (texture->width + 2) + x + 1] >> 24) /
           255;
}

// What casts a shadow need not be in the picture, so this goes to the scene and not to the draws.
static void pass_through_the_translucent(const Offer *offer) {
    const Probe *probe = (const Probe *)offer->context;
    const Snapshot *snapshot = probe->frame->snapshot;
    for (unsigned i = 0; i < offer->N; i++) {
        if (!offer->valid[i]) continue;
        const RayPlacement *placement =
            &probe->frame->rays->placements[OFFERED_HITS(offer, unsigned, instID)[i]];
        const RayChunk *chunk = placement->chunk;
        const Material *material = placement->material;
        if (material->alpha_mode == ALPHA_OPAQUE) continue;

        uint32_t triangle = OFFERED_HITS(offer, unsigned, primID)[i];
        const ChunkMember *member = ray_chunk_member(chunk, triangle);
        const Cluster *cluster = ray_chunk_cluster(chunk, member);
        float u = OFFERED_HITS(offer, float, u)[i], v = OFFERED_HITS(offer, float, v)[i];
        Spot spot = {cluster,
                     &chunk->mesh->layout,
                     cluster->words[triangle - member->first_triangle],
                     {1 - u - v, u, v}};
        float alpha = material->base.a * vertex_alpha(&spot) *
                      texture_alpha(&spot, snapshot, &material->maps[MAP_BASE]);
        float needed = material->alpha_mode == ALPHA_MASK
                           ? material->alpha_cutoff
                           : probe->strengths[OFFERED_RAYS(offer, unsigned, id)[i]];
        if (alpha < needed) offer->valid[i] = 0;
    }
}

void probe_init(Probe *probe, const Frame *frame, bool any_translucent, bool coherent) {
    *probe = (Probe){.query = {.embree = frame->rays->embree,
                               .scene = frame->rays->scene,
                               .filter = any_translucent ? pass_through_the_translucent : NULL,
                               .coherent = coherent},
                     .frame = frame};
    for (unsigned i = 0; i < PACKET_RAYS; i++) {
        probe->packet.ray.mask[i] = UINT32_MAX;
        probe->packet.ray.id[i] = i;
    }
}

// What a section has removed blocks nothing.
static double length_kept(const Frame *frame, const ProbeRay *ray) {
    if (!frame->has_section) return ray->reach;
    Vec3 normal = vec3_from_floats(frame->section);
    double rise = vec3_dot(normal, ray->direction),
           room = -(vec3_dot(normal, ray->origin) + frame->section[3]);
    return rise > 0 ? clamp(room / rise, 0, ray->reach) : ray->reach;
}

void probe_send(Probe *probe, const ProbeRay *ray) {
    const RayWorld *rays = probe->frame->rays;
    double per_unit = 1 / rays->unit;
    float origin[3], direction[3];
    for (int axis = 0; axis < 3; axis++) {
        Vec3 row = vec3_from_floats(rays->turn[axis]);
        origin[axis] = (float)(vec3_dot(row, ray->origin) * per_unit + rays->eye[axis]);
        direction[axis] = (float)vec3_dot(row, ray->direction);
    }

    if (!(fabsf(origin[0]) + fabsf(origin[1]) + fabsf(origin[2]) < RAY_WORLD_REACH)) return;
    if (!isfinite(direction[0] + direction[1] + direction[2])) return;

    int i = probe->count++;
    struct RTCRay8 *packet = &probe->packet.ray;
    packet->org_x[i] = origin[0], packet->org_y[i] = origin[1], packet->org_z[i] = origin[2];
    packet->dir_x[i] = direction[0], packet->dir_y[i] = direction[1], packet->dir_z[i] = direction[2];
    packet->tfar[i] = (float)(length_kept(probe->frame, ray) * per_unit);
    probe->packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    probe->reaches[i] = (float)(ray->reach * per_unit);
    probe->strengths[i] = ray->strength;
    probe->losses[i] = ray->loss;
    if (probe->count == PACKET_RAYS) probe_flush(probe);
}

void probe_flush(Probe *probe) {
    if (probe->count == 0) return;
    _Alignas(32) int valid[PACKET_RAYS];
    for (int i = 0; i < PACKET_RAYS; i++) valid[i] = -(i < probe->count);
    embree_intersect(&probe->query, valid, &probe->packet);
    for (int i = 0; i < probe->count; i++) {
        if (probe->packet.hit.geomID[i] == RTC_INVALID_GEOMETRY_ID) continue;
        // All of the light is lost up to a third of the reach, and then smoothly less.
        float left = (float)clamp(1.5 * (1 - probe->packet.ray.tfar[i] / probe->reaches[i]), 0, 1);
        *probe->losses[i] += left * left * (3 - 2 * left);
    }
    probe->count = 0;
}
