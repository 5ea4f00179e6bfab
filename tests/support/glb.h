// glTF files put together by a test. In its JSON, ' stands for ".
#pragma once

#include "support/models.h"

enum { GL_int8_t = 5120, GL_uint8_t, GL_int16_t, GL_uint16_t, GL_uint32_t = 5125, GL_float };

// Starts zeroed. Views and accessors are numbered as they are added.
typedef struct {
    Bytes binary, views, accessors;
    int view_count;
} Glb;

// `more` is further properties, each with a comma before it.
void glb_view(Glb *glb, const void *data, size_t size, const char *more);
void glb_accessor(Glb *glb, const char *json);

// Adds a view and an accessor for all of it, as in GLB_ARRAY(&glb, 3, "", float, 0, 0, 1).
#define GLB_ARRAY(glb, width, more, type, ...) \
    glb_array(glb, width, more, GL_##type, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), sizeof(type))
void glb_array(Glb *glb, size_t width, const char *more, int type, const void *data, size_t size,
               size_t component_size);

// Its accessor 0 holds the corners (0, 0, 0), (2, 0, 0) and (0, 1, 0), which enclose an area of 1.
Glb glb_with_triangle(void);
// A mesh of that triangle, with more attributes and more properties for its primitive.
#define TRIANGLE_MESH(attributes, more) \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0" attributes "}" more "}]}]"

// `json` is the rest of the document's properties. These use `glb` up.
Bytes glb_finish(Glb *glb, const char *json);
Scene *glb_load(Glb *glb, const char *json);
void glb_refuse(Glb *glb, const char *json, const char *cause);

// Writes a .gltf file with these properties besides the asset's, and returns its path.
const char *scratch_gltf(const char *name, const char *json);
