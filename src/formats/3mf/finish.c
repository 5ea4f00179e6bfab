#include "formats/3mf/finish.h"

static const Pixel opaque = 0xff000000;

static const double *find_row(const Resource *group, double index, Error *error) {
    if (index >= 0 && index < (double)group->group.row_count)
        return group->group.numbers + (size_t)index * group->group.width;
    error_set(error, "refers to property %.0f of resource %u, which has %zu", index, group->id,
              group->group.row_count);
    return NULL;
}

// `share` of the way from `a` to `b`, with the alpha of `a`.
static Pixel blend(Pixel a, Pixel b, float share) {
    Colour x = colour_from_pixel(a), y = colour_from_pixel(b);
    return pixel_from_colour(
        (Colour){x.r + (y.r - x.r) * share, x.g + (y.g - x.g) * share, x.b + (y.b - x.b) * share, x.a});
}

static bool mix_materials(const Model *model, const PropertyGroup *mixes, const double *shares,
                          Finish *finish, Error *error) {
    const Resource *materials = model_find_property(model, mixes->base);
    if (!materials || materials->kind != RESOURCE_MATERIALS)
        return error_set(error, "mixes resource %u, which is not a list of materials", mixes->base);
    double total = 0;
    for (size_t i = 0; i < mixes->width; i++) {
        const double *material = find_row(materials, mixes->ingredients[i], error);
        if (!material) return false;
        if (shares[i] <= 0) continue;
        total += shares[i];
        finish->colour = blend(finish->colour | opaque, (Pixel)*material, (float)(shares[i] / total));
        finish->has_colour = true;
    }
    return true;
}

// Lays one property, which is not itself layered, over what `finish` has so far.
static bool apply(const Model *model, const Resource *group, double index, Finish *finish, Error *error) {
    if (!group || group->kind == RESOURCE_TEXTURE || group->kind == RESOURCE_LAYERS) return true;
    const double *row = find_row(group, index, error);
    if (!row) return false;
    if (group->kind == RESOURCE_MIXES) return mix_materials(model, &group->group, row, finish, error);
    if (group->kind == RESOURCE_UVS) {
        const Resource *texture = model_find_property(model, group->group.base);
        if (!texture || texture->kind != RESOURCE_TEXTURE)
            return error_set(error, "resource %u refers to a texture %u, but there is none", group->id,
                             group->group.base);
        *finish = (Finish){true, 0xffffffff, texture, {(float)row[0], (float)(1 - row[1])}};
        return true;
    }
    Pixel colour = (Pixel)row[0];
    // Only a material can be seen through, and one that is wholly clear is its writer's slip.
    if (finish->has_colour)
        colour = blend(finish->colour, colour, colour_from_pixel(colour).a);
    else if (group->kind == RESOURCE_COLOURS || !(colour & opaque))
        colour |= opaque;
    finish->colour = colour;
    finish->has_colour = true;
    return true;
}

bool finish_find(const Model *model, uint32_t group, uint32_t index, Finish *finish, Error *error) {
    *finish = (Finish){0};
    const Resource *resource = group == XML_NONE ? NULL : model_find_property(model, group);
    if (!resource || resource->kind != RESOURCE_LAYERS) return apply(model, resource, index, finish, error);
    const double *indices = find_row(resource, index, error);
    for (size_t i = 0; indices && i < resource->group.width; i++) {
        uint32_t layer = (uint32_t)clamp(resource->group.ingredients[i], 0, XML_NONE);
        if (!apply(model, model_find_property(model, layer), indices[i], finish, error)) return false;
    }
    return indices;
}
