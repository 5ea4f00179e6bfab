#include "render/shade/physical.h"

#include "render/shade/lights.h"
#include "render/shade/marks.h"

// A material at the pixels of one patch.
typedef struct {
    const Batch *batch;
    Sampler samplers[MAP_COUNT];
    TexturePoints points[MESH_UV_SETS];
} Maps;

// Not inline: five copies of the sampler would crowd the instruction cache.
static __attribute__((noinline)) void sample_map(const Maps *maps, MapKind kind, Colours *colour) {
    const Sampler *sampler = &maps->samplers[kind];
    *colour = sample(sampler, maps->points[sampler->map->uv_set != 0]);
}

// Returns white for a map that the material lacks.
INLINE Colours map_colour(const Maps *maps, MapKind kind) {
    Colours colour = colours_of((Colour){1, 1, 1, 1});
    if (draw_uses_map(maps->batch->draw, kind)) sample_map(maps, kind, &colour);
    return colour;
}

INLINE Vectors vectors_multiply(Vectors a, Vectors b) { return (Vectors){a.x * b.x, a.y * b.y, a.z * b.z}; }

// The tangents are the directions in which the face's u grows and its v falls, since green points up the
// image.
INLINE Vectors bend_normal(const Maps *maps, const Faces *faces, const Surface *surface, Vectors normal) {
    const MaterialMap *map = maps->samplers[MAP_NORMAL].map;
    const Varying *uv = faces->uvs[map->uv_set != 0];
    Floats du[2], dv[2];
    for (int i = 0; i < 2; i++) {
        du[i] = uv[0].along[i] * map->transform[0][0] + uv[1].along[i] * map->transform[0][1];
        dv[i] = uv[0].along[i] * map->transform[1][0] + uv[1].along[i] * map->transform[1][1];
    }
    // On the back of a face, glTF reverses the whole bent normal.
    Floats sign = floats_flip(du[0] * dv[1] - du[1] * dv[0], vectors_dot(surface->normal, normal));
    Vectors right = vectors_add_scaled(vectors_scale(faces->edges[0], dv[1]), faces->edges[1], -dv[0]);
    Vectors up = vectors_add_scaled(vectors_scale(faces->edges[0], du[1]), faces->edges[1], -du[0]);
    right = vectors_normalize(vectors_add_scaled(right, normal, -vectors_dot(right, normal)));
    Vectors square = vectors_cross(normal, right);
    up = vectors_flip(square, vectors_dot(square, up));

    Colours bend = map_colour(maps, MAP_NORMAL);
    Floats strength = floats_flip(floats_of(maps->batch->draw->material->normal_scale), sign);
    Vectors bent = vectors_scale(normal, bend.b - 0.5F);
    bent = vectors_add_scaled(bent, right, (bend.r - 0.5F) * strength);
    return vectors_normalize(vectors_add_scaled(bent, up, (bend.g - 0.5F) * strength));
}

INLINE Colours shade_hits(const Maps *maps, const Faces *faces, const Hits *hits, int place, Vectors albedo) {
    const Tile *tile = maps->batch->tile;
    const Draw *draw = maps->batch->draw;
    const Material *material = draw->material;
    Floats alpha = floats_of(draw->base.a);
    if (draw->vertex_colours) {
        Colours colour = hits_colour(faces, hits);
        albedo = vectors_multiply(albedo, colours_to_linear(colour));
        alpha *= colour.a;
    }
    if (draw_uses_map(draw, MAP_BASE)) {
        Colours colour = map_colour(maps, MAP_BASE);
        albedo = vectors_multiply(albedo, colours_to_linear(colour));
        alpha *= colour.a;
    }
    Colours metal_roughness = map_colour(maps, MAP_METAL_ROUGHNESS);
    Floats open = 1.0F + (map_colour(maps, MAP_OCCLUSION).r - 1.0F) * material->occlusion_strength;
    Surface surface = {hits_normal(faces, hits), hits_face(faces, hits), hits->sight};
    Matter matter = {.albedo = albedo,
                     .metallic = floats_clamp(metal_roughness.b * material->metallic, 0, 1),
                     .roughness = floats_clamp(metal_roughness.g * material->roughness, 0.03F, 1),
                     .normal = surface_normal(&surface),
                     .sight = vectors_normalize(hits->sight),
                     .ambient_share = ambient_share(tile, place) * open,
                     .key_share = key_share(tile, place) * (0.5F + 0.5F * open)};
    if (draw_uses_map(draw, MAP_NORMAL)) matter.normal = bend_normal(maps, faces, &surface, matter.normal);

    Vectors glow = vectors_of(material->emissive);
    if (draw_uses_map(draw, MAP_EMISSIVE))
        glow = vectors_multiply(glow, colours_to_linear(map_colour(maps, MAP_EMISSIVE)));
    Floats intensity = floats_of(tile->frame->def->look.light_intensity);
    return tone_map(vectors_add_scaled(glow, light_physically(&matter), intensity), alpha);
}

void KERNEL(shade_physical_triangles)(const Batch *batch) {
    const Tile *tile = batch->tile;
    const Draw *draw = batch->draw;
    Maps maps = {.batch = batch};
    Needs needs = {.colours = draw->vertex_colours, .any_view = true};
    for (MapKind kind = 0; kind < MAP_COUNT; kind++) {
        maps.samplers[kind] = sampler_for(tile->frame, draw, kind);
        if (draw_uses_map(draw, kind)) needs.uv_sets[draw->material->maps[kind].uv_set != 0] = true;
    }
    VertexTables tables;
    tables_fill(&tables, batch, needs);
    Vectors albedo = colours_to_linear(colours_of(draw->base));

    Faces faces = {.indices = ints_of(-1)};
    for (int next = batch->first_patch; next; next = tile->patches[next].next) {
        Patch patch = tile->patches[next];
        Ints indices = patch_indices(tile, patch);
        if (!faces_match(&faces, indices)) faces_fetch(&faces, batch, &tables, indices, needs);
        Hits hits = hits_find(&faces, tile, patch.place, needs);
        for (int set = 0; set < MESH_UV_SETS; set++)
            if (needs.uv_sets[set]) maps.points[set] = hits_texture_points(&faces, &hits, set);
        Colours colour = shade_hits(&maps, &faces, &hits, patch.place, albedo);
        patch_store(batch, patch,
                    pack_with_alpha_mode(draw, marks_paint(batch, patch, &faces, &hits, colour)));
    }
}
