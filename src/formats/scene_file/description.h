// A scene file after checking, and before any geometry is made. docs/scene-files.md defines the format.
#pragma once

#include "formats/common/json.h"
#include "formats/reader.h"
#include "scene/objects.h"
#include "scene/solid.h"

#define SCENE_FILE_VERSION_KEY "swoop-scene"

enum {
    SCENE_FILE_VERSION = 1,
    SCENE_FILE_MAX_BYTES = 32 << 20,
    SCENE_FILE_MAX_NAME = 128,        // bytes of an object's name that are kept
    SCENE_FILE_MAX_NESTING = 32,      // of groups in groups
    SCENE_FILE_MAX_CORNERS = 1 << 22, // of all the polygons and lines that shapes make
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
    ShapeList *groups; // as many as the object set has
    size_t group_count;
    ObjectSet *set; // its groups are empty until description_build()
    Look look;
    Camera camera;
    double fly_speed;
    const char *unit;

    json_t *group_indices; // by name
    json_t *palette;       // may be NULL
} SceneDescription;

// The description starts zeroed, and needs releasing even after a failure.
bool description_parse(SceneDescription *description, json_t *root, Error *error);
void description_release(SceneDescription *description);

// Makes the meshes, loads the models, and hands the object set over to the scene.
bool description_build(SceneDescription *description, const InputFile *input, Scene *scene, Error *error);

// The parts of description_parse(). Those that take an object leave defaults alone where a key is absent.
bool description_parse_shape(const SceneDescription *description, const JsonValue *object, Shape *shape);
bool description_parse_object(const SceneDescription *description, const JsonValue *object, Object *result);
bool description_parse_camera(SceneDescription *description, const JsonValue *object);
bool description_parse_look(SceneDescription *description, const JsonValue *object);
bool description_parse_angles(const JsonValue *object, Vec3 *angles);
bool description_parse_placement(const JsonValue *object, Placement *placement, Repeat *repeat);
bool description_parse_colour(const SceneDescription *description, const JsonValue *value, Pixel *colour);
bool description_parse_group_name(const SceneDescription *description, const JsonValue *value,
                                  uint32_t *group);
