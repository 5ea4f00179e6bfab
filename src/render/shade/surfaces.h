// Shading has two halves. The first finds the normal, colour and texture coordinates that each pixel sees on
// its triangle, line or point; the second applies the material and the lights. Between them the pixels of
// one draw queue up here.
//
// Each step is a short loop over the whole queue. The processor overlaps the turns of such a loop, while one
// long loop would make it wait for every division and texel, and choices are made once for many pixels.
#pragma once

#include "render/shade/shader.h"
#include "render/tile/pixels.h"

// Few enough vectors to stay in the first-level cache.
enum { QUEUE_LENGTH = 256 / LANES };

typedef struct {
    Floats u, v;
    Floats span; // the most texels that a pixel spans, in the first map that uses these coordinates
} TexturePoints;

// Which of a queue's arrays are in use.
typedef unsigned Needs;
enum {
    NEEDS_UVS = 1,
    NEEDS_SECOND_UVS = 2,
    NEEDS_NORMALS = 4,
    NEEDS_COLOURS = 8,
    NEEDS_TANGENTS = 16,
    NEEDS_MARKS = 32,
    NEEDS_RAMP = 64, // with NEEDS_COLOURS: they stand for values
};

INLINE Needs needs_uv_set(int set) { return set ? NEEDS_SECOND_UVS : NEEDS_UVS; }

// The arrays that a place is an index into: the tile's, or those of some fragments.
typedef struct {
    const int32_t *ids;
    const int32_t *sites; // NULL for the tile's pixels
    float *nearness;
    const float *ambient_share, *key_share;
    Pixel *colours;
} Canvas;

typedef struct {
    Shader *shader;
    Tile *tile;
    Canvas canvas;
    const Draw *draw;
    uint32_t rank;
    Needs needs;

    int count;
    uint16_t places[2 * QUEUE_LENGTH], lanes[2 * QUEUE_LENGTH];
    Vectors normals[QUEUE_LENGTH]; // in view space, on the side that is seen, and of any length
    Colours colours[QUEUE_LENGTH]; // of the vertices
    TexturePoints points[MESH_UV_SETS][QUEUE_LENGTH];
    Vectors tangents[2][QUEUE_LENGTH]; // where the normal map's red and green point, of any length
    uint16_t on_edge[QUEUE_LENGTH], from_behind[QUEUE_LENGTH]; // bits of lanes
} Surfaces;

// As pixels_rays() and pixels_sight(). Fragments never come with the angular projection.
INLINE Vectors surfaces_rays(const Surfaces *surfaces, int place) {
    if (!surfaces->canvas.sites) return pixels_rays(surfaces->tile, place);
    const Shader *shader = surfaces->shader;
    return (Vectors){floats_load(shader->fragment_rays[0] + place),
                     floats_load(shader->fragment_rays[1] + place), floats_of(1)};
}

INLINE Vectors surfaces_sight(const Surfaces *surfaces, int place) {
    return surfaces->tile->lens.orthographic ? (Vectors){floats_of(0), floats_of(0), floats_of(1)}
                                             : surfaces_rays(surfaces, place);
}

// Turns TexturePoints.span into a number whose exponent is the mip level to use. The square root of two
// rounds to the nearest level. If every sample is shaded, each stands for a smaller area.
INLINE float span_bias(const Tile *tile) { return tile->frame->sampling == SAMPLING_SUPER ? 0.5F : 1.414F; }

// The map that TexturePoints.span is counted for.
INLINE const MaterialMap *first_map_of(const Draw *draw, int uv_set) {
    MapKind kind = 0;
    while (!draw_uses_map(draw, kind) || (draw->material->maps[kind].uv_set != 0) != uv_set) kind++;
    return &draw->material->maps[kind];
}

// How many of a map's texels lie along one unit of u (axis 0) or of v.
INLINE float texels_per_unit(const Tile *tile, const MaterialMap *map, int axis) {
    const Texture *texture = &tile->frame->snapshot->textures[map->texture];
    float across = map->transform[0][axis] * (float)texture->width,
          down = map->transform[1][axis] * (float)texture->height;
    return sqrtf(across * across + down * down);
}

// The first half: each queues the runs of one slot.
void KERNEL(surfaces_add_triangles)(Surfaces *surfaces, const Cluster *cluster, RunLists lists);
void KERNEL(surfaces_add_lines)(Surfaces *surfaces, const Cluster *cluster, RunLists lists);
void KERNEL(surfaces_add_points)(Surfaces *surfaces, const Cluster *cluster, RunLists lists);

// Instead, for triangles of about a pixel: queues all among the canvas's first `length` places that show the
// slots [first, end). They are one draw's, which needs no more than MICRO_NEEDS.
enum { MICRO_NEEDS = NEEDS_NORMALS | NEEDS_COLOURS | NEEDS_UVS };
void KERNEL(surfaces_add_micro_triangles)(Surfaces *surfaces, size_t length, int first, int end);

// Instead of both halves, for shade_list_mask().
void KERNEL(surfaces_test_list)(const Surfaces *surfaces, const Cluster *cluster, RunLists lists,
                                const Fragments *list);

// The second half: empties the queue into the tile.
void KERNEL(surfaces_flush)(Surfaces *surfaces);

// The steps of that. The first samples the maps that the draw uses, and the others
// give the queue's pixels.
typedef Ints MapTexels[MAP_COUNT][QUEUE_LENGTH];
void KERNEL(surfaces_sample)(const Surfaces *surfaces, MapTexels texels);
void KERNEL(surfaces_light_simply)(const Surfaces *surfaces, Ints pixels[QUEUE_LENGTH]);
void KERNEL(surfaces_light_physically)(const Surfaces *surfaces, Ints pixels[QUEUE_LENGTH]);

// For a frame that peels: takes the alpha from the pixels in a mask's holes, and makes the others opaque.
void KERNEL(surfaces_cut_by_mask)(const Surfaces *surfaces, Ints pixels[QUEUE_LENGTH]);

// Returns the number of vectors that the queue can take, which is at least one.
INLINE int surfaces_make_room(Surfaces *surfaces) {
    if (surfaces->count == QUEUE_LENGTH) KERNEL(surfaces_flush)(surfaces);
    return QUEUE_LENGTH - surfaces->count;
}

// Returns the vector's position in the queue, where the caller sets what is needed.
INLINE int surfaces_push(Surfaces *surfaces, int place, uint32_t lanes) {
    surfaces_make_room(surfaces);
    surfaces->places[surfaces->count] = (uint16_t)place;
    surfaces->lanes[surfaces->count] = (uint16_t)lanes;
    return surfaces->count++;
}

INLINE const uint8_t *run_indices(const Shader *shader, uint32_t run) {
    return shader->run_indices + (size_t)run * LANES;
}
