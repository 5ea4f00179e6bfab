#include "render/shade/lights.h"
#include "render/shade/marks.h"

// `plain` promises an opaque material and no marks.
INLINE void shade_patches(const Batch *batch, Needs needs, bool plain) {
    const Tile *tile = batch->tile;
    const Draw *draw = batch->draw;
    VertexTables tables;
    tables_fill(&tables, batch, needs);
    bool textured = needs.uv_sets[0] || needs.uv_sets[1];
    Sampler sampler = textured ? sampler_for(tile->frame, draw, MAP_BASE) : (Sampler){0};

    Patch patch = tile->patches[batch->first_patch];
    Ints indices = patch_indices(tile, patch);
    for (;;) {
        Faces faces;
        faces_fetch(&faces, batch, &tables, indices, needs);
        do {
            Hits hits = hits_find(&faces, tile, patch.place, needs);
            Colours colour = colours_of(draw->base);
            if (needs.colours) colour = colours_multiply(colour, hits_colour(&faces, &hits));
            if (textured)
                colour = colours_multiply(
                    colour, sample(&sampler, hits_texture_points(&faces, &hits, needs.uv_sets[1])));
            Surface surface = {hits_normal(&faces, &hits), hits_face(&faces, &hits), hits.sight};
            colour = light_surface(tile, patch.place, draw->shading, &surface, colour);
            if (!plain) colour = marks_paint(batch, patch, &faces, &hits, colour);
            patch_store(batch, patch,
                        plain ? colours_pack_opaque(colour) : pack_with_alpha_mode(draw, colour));

            if (!patch.next) return;
            patch = tile->patches[patch.next];
            indices = patch_indices(tile, patch);
        } while (faces_match(&faces, indices));
    }
}

// The common cases each get a copy of the loop that holds only what they need.
static void shade_one_colour(const Batch *batch) { shade_patches(batch, (Needs){0}, true); }
static void shade_vertex_colours(const Batch *batch) { shade_patches(batch, (Needs){.colours = true}, true); }
static void shade_textured(const Batch *batch) { shade_patches(batch, (Needs){.uv_sets = {true}}, true); }
static void shade_anything(const Batch *batch, Needs needs) { shade_patches(batch, needs, false); }

void KERNEL(shade_triangles)(const Batch *batch) {
    const Draw *draw = batch->draw;
    Needs needs = {.colours = draw->vertex_colours,
                   .any_view = batch->tile->frame->view.projection != PROJECTION_PERSPECTIVE};
    if (draw_uses_map(draw, MAP_BASE)) needs.uv_sets[draw->material->maps[MAP_BASE].uv_set != 0] = true;
    if (needs.any_view || needs.uv_sets[1] || (needs.uv_sets[0] && needs.colours) || draw->translucent ||
        marks_wanted(batch->tile))
        shade_anything(batch, needs);
    else if (needs.uv_sets[0])
        shade_textured(batch);
    else if (needs.colours)
        shade_vertex_colours(batch);
    else
        shade_one_colour(batch);
}
