// What one model part of a 3MF package says: its resources, and in the root part the build.
#pragma once

#include "formats/common/package.h"

enum { MAX_INGREDIENTS = 32 }; // of a composite material, or layers of a multi-property

// An item of the build, or a component of an object.
typedef struct {
    size_t entry; // of the part that defines the object
    uint32_t object;
    Affine transform;
} ObjectPlacement;

typedef struct {
    ObjectPlacement *items;
    size_t count, capacity;
} ObjectPlacements;

// Which of a group's properties a triangle's corners have.
typedef struct {
    uint32_t group; // a resource's id, or XML_NONE
    uint32_t index[3];
} PropertyChoice;

typedef struct {
    uint32_t corners[3];
    PropertyChoice property;
    uint8_t filament; // painted on in a slicer, or 0
} ObjectFacet;

typedef struct {
    char *name;
    PropertyChoice property; // for triangles that have none of their own
    Vec3 *vertices;
    size_t vertex_count, vertex_capacity;
    ObjectFacet *facets;
    size_t facet_count, facet_capacity;
    uint32_t (*beams)[2];
    size_t beam_count, beam_capacity;
    ObjectPlacements components;
} ModelObject;

// A table with a row for each property.
typedef struct {
    double *numbers;
    size_t width, row_count, capacity;
    uint32_t base;                       // the id of the texture, or of the materials that are mixed
    double ingredients[MAX_INGREDIENTS]; // for each column, a material's index or a layer's id
    uint32_t multiplies;                 // bit i: layer i multiplies those under it, rather than covers them
} PropertyGroup;

typedef struct {
    char *path;
    Wrap wrap_u, wrap_v;
    bool nearest, is_once; // the latter is not tiled either way
} ModelTexture;

typedef enum {
    RESOURCE_OBJECT,
    RESOURCE_TEXTURE,
    RESOURCE_MATERIALS, // a row is a Pixel
    RESOURCE_COLOURS,   // likewise
    RESOURCE_UVS,
    RESOURCE_MIXES,  // a row holds the share of each material
    RESOURCE_LAYERS, // a row holds an index into each layer
    RESOURCE_UNKNOWN
} ResourceKind;

typedef struct {
    ResourceKind kind;
    uint32_t id;
    size_t line;
    union {
        ModelObject object;
        ModelTexture texture;
        PropertyGroup group;
    };
} Resource;

typedef struct {
    size_t entry;
    const char *unit; // a literal
    double unit_millimetres;
    Resource *resources; // by id
    size_t resource_count, resource_capacity;
    ObjectPlacements build;
    bool has_mixed_paint;
} Model;

// Fills a zeroed model, which the caller releases even on failure.
bool model_read(const Package *package, size_t entry, Model *model, Error *error);
void model_release(Model *model);

// NULL if there is no such id.
const Resource *model_find_object(const Model *model, uint32_t id);
const Resource *model_find_property(const Model *model, uint32_t id); // a group or a texture

// Reads #RRGGBB or #RRGGBBAA.
bool model_parse_colour(const char *text, size_t length, Pixel *colour);
