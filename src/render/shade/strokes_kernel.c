// Lines and points, whose few values come straight from the cluster's columns.
#include "render/clusters/vertices.h"
#include "render/shade/lights.h"
#include "render/shade/patch.h"
#include "render/shade/sample.h"

INLINE Ints column_gather(const Batch *batch, Column column, Ints vertex) {
    return ints_gather(cluster_column(batch->cluster, batch->draw->mesh->layout.place[column]), vertex);
}

INLINE Vectors gather_in_view(const Batch *batch, Ints vertex) {
    return positions_in_view(batch->draw,
                             (Vectors){floats_from_bits(column_gather(batch, COLUMN_X, vertex)),
                                       floats_from_bits(column_gather(batch, COLUMN_Y, vertex)),
                                       floats_from_bits(column_gather(batch, COLUMN_Z, vertex))});
}

INLINE Vectors sight_of(const Tile *tile, Vectors ray) {
    return tile->lens.orthographic ? (Vectors){floats_of(0), floats_of(0), floats_of(1)} : ray;
}

// How far along each line, from 0 to 1, it passes nearest to the pixel's ray.
INLINE Floats nearest_along(const Tile *tile, int place, Vectors from, Vectors to) {
    Vectors ray = pixels_rays(tile, place), sight = sight_of(tile, ray);
    Vectors along = vectors_cross(vectors_sub(to, from), sight);
    Vectors away = vectors_cross(tile->lens.orthographic ? vectors_sub(from, ray) : from, sight);
    return floats_clamp(-vectors_dot(away, along) / vectors_dot(along, along), 0, 1);
}

void KERNEL(shade_lines)(const Batch *batch) {
    const Tile *tile = batch->tile;
    for (int next = batch->first_patch; next; next = tile->patches[next].next) {
        Patch patch = tile->patches[next];
        Colours colour = colours_of(batch->draw->base);
        if (batch->draw->vertex_colours) {
            Ints lines = ints_gather(batch->cluster->words, patch_indices(tile, patch));
            Ints from = ints_byte(lines, 0), to = ints_byte(lines, 1);
            Floats t =
                nearest_along(tile, patch.place, gather_in_view(batch, from), gather_in_view(batch, to));
            Colours a = colours_unpack(column_gather(batch, COLUMN_COLOUR, from));
            Colours b = colours_unpack(column_gather(batch, COLUMN_COLOUR, to));
            colour = colours_multiply(colour, (Colours){floats_lerp(a.r, b.r, t), floats_lerp(a.g, b.g, t),
                                                        floats_lerp(a.b, b.b, t), floats_lerp(a.a, b.a, t)});
        }
        patch_store(batch, patch, pack_with_alpha_mode(batch->draw, colour));
    }
}

void KERNEL(shade_points)(const Batch *batch) {
    const Tile *tile = batch->tile;
    const Draw *draw = batch->draw;
    Sampler sampler = sampler_for(tile->frame, draw, MAP_BASE);
    for (int next = batch->first_patch; next; next = tile->patches[next].next) {
        Patch patch = tile->patches[next];
        Ints vertex = patch_indices(tile, patch);
        Colours colour = colours_of(draw->base);
        if (draw->vertex_colours)
            colour = colours_multiply(colour, colours_unpack(column_gather(batch, COLUMN_COLOUR, vertex)));
        if (sampler.texture) {
            bool second = sampler.map->uv_set != 0;
            TexturePoints at = {
                .u = floats_from_bits(column_gather(batch, second ? COLUMN_U1 : COLUMN_U0, vertex)),
                .v = floats_from_bits(column_gather(batch, second ? COLUMN_V1 : COLUMN_V0, vertex))};
            colour = colours_multiply(colour, sample(&sampler, at));
        }
        if (draw->shading != SHADING_UNLIT) {
            Vectors normal = normals_in_view(draw, column_gather(batch, COLUMN_NORMAL, vertex));
            Vectors sight = sight_of(tile, pixels_rays(tile, patch.place));
            Surface surface = {normal, vectors_flip(normal, -vectors_dot(normal, sight)), sight};
            colour = light_surface(tile, patch.place, draw->shading, &surface, colour);
        }
        patch_store(batch, patch, pack_with_alpha_mode(draw, colour));
    }
}
