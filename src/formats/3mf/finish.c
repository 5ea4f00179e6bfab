#include "formats/3mf/finish.h"

static const Pixel opaque = 0xff000000;

static const double *find_row(const Resource *group, double index, Error *error) {
    if (index >= 0 && index < (double)group->group.row_count)
        return group->group.numbers + (size_t)index * group->group.width;
    error_set(error, "refers to property %.0f of resource %u, which has %zu", index, group->id,
              group->group.row_count);
    return NULL;
}

// The materials extension blends layers in linear light, but mixes materials by their display colours.
static Colour light_of(Pixel pixel) { return colour_to_linear(colour_from_pixel(pixel)); }
static Pixel pixel_of(Colour light) { return pixel_from_colour(colour_to_display(light)); }

static Colour blend(Colour a, Colour b, float share) {
    return (Colour){a.r + (b.r - a.r) * share, a.g + (b.g - a.g) * share, a.b + (b.b - a.b) * share,
                    a.a + (b.a - a.a) * share};
}

static void lay_colour(Finish *finish, Pixel colour, bool multiplies) {
    Colour under = light_of(finish->colour), over = light_of(colour);
    if (multiplies) {
        finish->colour = pixel_of((Colour){under.r * over.r, under.g * over.g, under.b * over.b, under.a});
        finish->is_approximate |= finish->is_decal;
    } else {
        finish->colour = pixel_of(blend(under, (Colour){over.r, over.g, over.b, 1}, over.a));
        if (over.a == 1) finish->texture = NULL;
        finish->is_approximate |= finish->texture && over.a > 0;
    }
}

static void lay_texture(Finish *finish, const Resource *texture, const double *uv, bool multiplies) {
    *finish = (Finish){true,
                       finish->has_colour ? finish->colour : 0xffffffff,
                       texture,
                       {(float)uv[0], (float)(1 - uv[1])},
                       finish->has_colour && !multiplies,
                       finish->is_approximate || finish->texture};
}

// Shares that add up to nothing are equal.
static bool mix_materials(const Model *model, const PropertyGroup *mixes, const double *shares,
                          Finish *finish, Error *error) {
    const Resource *materials = model_find_property(model, mixes->base);
    if (!materials || materials->kind != RESOURCE_MATERIALS)
        return error_set(error, "mixes resource %u, which is not a list of materials", mixes->base);
    double given = 0, total = 0;
    for (size_t i = 0; i < mixes->width; i++) given += fmax(shares[i], 0);
    Colour mixed = {0};
    for (size_t i = 0; i < mixes->width; i++) {
        const double *material = find_row(materials, mixes->ingredients[i], error);
        if (!material) return false;
        double share = given > 0 ? shares[i] : 1;
        if (share > 0)
            mixed = blend(mixed, colour_from_pixel((Pixel)*material), (float)(share / (total += share)));
    }
    finish->colour = pixel_from_colour(mixed) | (mixed.a > 0 ? 0 : opaque);
    finish->has_colour = true;
    return true;
}

// Lays one property, which is not itself layered, over what `finish` has so far.
static bool apply(const Model *model, const Resource *group, double index, bool multiplies, Finish *finish,
                  Error *error) {
    if (!group || group->kind == RESOURCE_TEXTURE || group->kind == RESOURCE_LAYERS) return true;
    const double *row = find_row(group, index, error);
    if (!row) return false;
    if (group->kind == RESOURCE_MIXES) return mix_materials(model, &group->group, row, finish, error);
    if (group->kind == RESOURCE_UVS) {
        const Resource *texture = model_find_property(model, group->group.base);
        if (!texture || texture->kind != RESOURCE_TEXTURE)
            return error_set(error, "resource %u refers to a texture %u, but there is none", group->id,
                             group->group.base);
        lay_texture(finish, texture, row, multiplies);
        return true;
    }
    Pixel colour = (Pixel)row[0];
    // Only a material can be seen through, and one that is wholly clear is its writer's slip.
    if (finish->has_colour)
        lay_colour(finish, colour, multiplies);
    else
        finish->colour = group->kind == RESOURCE_COLOURS || !(colour & opaque) ? colour | opaque : colour;
    finish->has_colour = true;
    return true;
}

bool finish_find(const Model *model, uint32_t group, uint32_t index, Finish *finish, Error *error) {
    *finish = (Finish){0};
    const Resource *resource = group == XML_NONE ? NULL : model_find_property(model, group);
    if (!resource || resource->kind != RESOURCE_LAYERS)
        return apply(model, resource, index, false, finish, error);
    const double *indices = find_row(resource, index, error);
    for (size_t i = 0; indices && i < resource->group.width; i++) {
        uint32_t layer = (uint32_t)clamp(resource->group.ingredients[i], 0, XML_NONE);
        if (!apply(model, model_find_property(model, layer), indices[i], resource->group.multiplies >> i & 1,
                   finish, error))
            return false;
    }
    return indices;
}
