// What is painted over a lit triangle: its edges, and the face of a section.
#pragma once

#include "render/shade/faces.h"

// In pixels. The triangles on both sides of an edge each paint this much.
#define EDGE_HALF_WIDTH 0.55F

INLINE bool marks_wanted(const Tile *tile) {
    return tile->frame->def->look.style == STYLE_EDGES || tile->at_section;
}

INLINE Colours colours_select(Mask mask, Colours yes, Colours no) {
    return (Colours){floats_select(mask, yes.r, no.r), floats_select(mask, yes.g, no.g),
                     floats_select(mask, yes.b, no.b), floats_select(mask, yes.a, no.a)};
}

// An edge lies where the weight of the opposite corner is zero, so that weight's plane measures the distance.
INLINE Mask on_visible_edge(const Faces *faces, const Hits *hits) {
    const Vectors planes[3] = {faces->planes[1],
                               vectors_sub(vectors_sub(faces->total, faces->planes[0]), faces->planes[1]),
                               faces->planes[0]};
    float limit = EDGE_HALF_WIDTH * hits->pixel_size;
    Mask on_edge = mask_first(0);
    for (int edge = 0; edge < 3; edge++) {
        Floats height = vectors_dot(hits->ray, planes[edge]);
        on_edge |= floats_less(height * height, slope_squared(hits, planes[edge]) * (limit * limit)) &
                   ints_equal(faces->primitives & (1 << (24 + edge)), ints_of(0));
    }
    return on_edge;
}

// Beyond the section plane, a ray that first meets the back of a face began inside a solid.
INLINE Colours fill_section(const Batch *batch, Patch patch, const Hits *hits, Colours colour) {
    Tile *tile = batch->tile;
    bool inside_out = batch->draw->mirrored != (batch->draw->mesh->closed_winding < 0);
    Floats plane = floats_load(tile->floor + patch.place);
    Mask inside = mask_from_bits(patch.lanes) & floats_less(plane, floats_of(INFINITY)) &
                  floats_less(floats_of(0), inside_out ? -hits->facing : hits->facing);
    floats_store_where(tile->nearness + patch.place, inside, plane);
    // Hatched, as in a technical drawing. A tile's sides are multiples of the period.
    Mask hatch = ints_less((pixels_x(patch.place) + pixels_y(patch.place)) & 15, ints_of(2));
    Floats light =
        floats_select(hatch, floats_of(0.8F), floats_of(1)) * (0.7F + 0.3F * fabsf(tile->frame->section[2]));
    return colours_select(inside, colours_scale(colours_of((Colour){0.93F, 0.45F, 0.3F, 1}), light), colour);
}

INLINE Colours marks_paint(const Batch *batch, Patch patch, const Faces *faces, const Hits *hits,
                           Colours colour) {
    if (batch->tile->frame->def->look.style == STYLE_EDGES)
        colour = colours_select(on_visible_edge(faces, hits), colours_scale(colour, floats_of(0.2F)), colour);
    if (batch->tile->at_section && batch->draw->drawn_as == PRIMITIVE_TRIANGLES)
        colour = fill_section(batch, patch, hits, colour);
    return colour;
}
