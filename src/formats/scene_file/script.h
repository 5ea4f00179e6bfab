// A scene file after checking, and before any geometry is made. docs/scene-files.md defines the format.
#pragma once

#include "formats/reader.h"
#include "formats/scene_file/field.h"
#include "scene/cast.h"
#include "scene/solid.h"

#define SCRIPT_VERSION_KEY "swoop-scene"

enum {
    SCRIPT_VERSION = 1,
    SCRIPT_MAX_BYTES = 32 << 20,
    SCRIPT_MAX_NAME = 128,        // bytes of an object's name that are kept
    SCRIPT_MAX_NESTING = 32,      // of groups in groups
    SCRIPT_MAX_CORNERS = 1 << 22, // of all the polygons and lines that shapes make
};

typedef enum { SHAPE_SOLID, SHAPE_POLYGONS, SHAPE_LINES, SHAPE_MODEL, SHAPE_GROUP, SHAPE_COUNT } ShapeKind;

typedef struct {
    ShapeKind kind;
    Affine transform;
    Repeat repeat;
    Pixel *colours;      // taken in turn by its facets
    size_t colour_count; // 0 for the colour of the shape that holds its group
    bool unlit;
    size_t facet_count, corner_count; // a line with all its bends is one facet

    Solid solid;
    Vec3 *corners;                         // of polygons and lines
    size_t *starts;                        // where each facet's corners start, and where the last one's end
    const char *model;                     // a path
    size_t first_original, original_count; // the model's instances, once it is loaded
    uint32_t group;
} Shape;

typedef struct {
    const char *name;
    Shape *shapes;
    size_t count;
} ShapeList;

// Its strings point into the JSON.
typedef struct {
    ShapeList *groups; // as many as the cast has
    size_t group_count;
    Cast *cast; // its groups are empty until script_build()
    Look look;
    Camera camera;
    double fly_speed;
    const char *unit;

    json_t *group_indices; // by name
    json_t *palette;       // may be NULL
} Script;

// The script starts zeroed, and needs releasing even after a failure.
bool script_parse(Script *script, json_t *root, Error *error);
void script_release(Script *script);

// Makes the meshes, loads the models, and hands the cast over to the scene.
bool script_build(Script *script, const Source *source, Scene *scene, Error *error);

// The parts of script_parse(). Those that take an object leave defaults alone where a key is absent.
bool script_parse_shape(const Script *script, const Field *object, Shape *shape);
bool script_parse_object(const Script *script, const Field *object, Object *result);
bool script_parse_camera(Script *script, const Field *object);
bool script_parse_look(Script *script, const Field *object);
bool script_parse_angles(const Field *object, Vec3 *angles);
bool script_parse_placement(const Field *object, Placement *placement, Repeat *repeat);
bool script_parse_colour(const Script *script, const Field *field, Pixel *colour);
bool script_parse_group_name(const Script *script, const Field *field, uint32_t *group);
