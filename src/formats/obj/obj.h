// Wavefront OBJ is read in two parallel passes over chunks of lines. The first counts what each chunk holds,
// which tells where it goes in the final arrays and what its negative indices mean. The second parses.
#pragma once

#include "formats/common/names.h"
#include "formats/common/polygon_mesh.h"

enum {
    OBJ_MAX_MATERIALS = 1 << 18,
    OBJ_MAX_LIBRARIES = 1024,
    OBJ_MAX_PARTS =
        512, // more groups than this are patches of one surface rather than things, and are merged
};

// These start in the order of CornerAttribute, and then of PrimitiveKind.
typedef enum {
    OBJ_POSITION,
    OBJ_UV,
    OBJ_NORMAL,
    OBJ_POINTS,
    OBJ_LINE,
    OBJ_FACE,
    OBJ_PART,
    OBJ_MATERIAL,
    OBJ_LIBRARY,
    OBJ_SMOOTHING,
    OBJ_IGNORED,
    OBJ_UNKNOWN // free-form geometry too
} ObjStatement;

static inline PrimitiveKind obj_primitive_kind(ObjStatement statement) {
    return (PrimitiveKind)(statement - OBJ_POINTS + PRIMITIVE_POINTS);
}

// Besides the numbers of smoothing groups.
#define OBJ_SMOOTHING_OFF 0U
#define OBJ_SMOOTHING_UNSAID UINT32_MAX

// The group that the rest of an `s` statement names.
uint32_t obj_smoothing_group(Text rest);

typedef struct {
    size_t attributes[CORNER_ATTRIBUTES];
    size_t primitives[PRIMITIVE_TRIANGLES + 1]; // by kind
} ObjCounts;

typedef struct {
    Text text;
    bool needs_cleaning; // it has comments or continued lines

    // From the first pass.
    ObjCounts counts;
    Names parts, materials, libraries;
    uint32_t last_part, last_material; // in those names; NO_NAME if the chunk sets none
    uint32_t last_smoothing;
    bool has_polygons, has_colours;
    const char *first_unknown, *first_short; // statements to warn of, or NULL

    // For the second.
    ObjCounts before;
    uint32_t part, material, smoothing; // in force at its start

    // From the second.
    Bounds exact;
    bool has_byte_colours, has_dangling;
} ObjChunk;

typedef struct {
    const InputFile *input;
    Text text;
    ObjChunk *chunks;
    size_t chunk_count;
    Names parts, materials, libraries;
    uint32_t *scene_materials; // for each name
    size_t scene_material_count;
    float colour_scale;
    PolygonMesh polygons;
    uint32_t *smoothing; // each triangle's group; NULL if the file has normals, or no `s`
} Obj;

// A chunk as the passes see it, with blanks for comments and for the breaks of continued lines.
typedef struct {
    Text text;
    const char *start, *start_in_file;
    char *copy; // to free()
} ObjView;

bool obj_view_open(ObjView *view, const ObjChunk *chunk, Error *error);
static inline const char *obj_view_place(const ObjView *view, const char *at) {
    return view->start_in_file + (at - view->start);
}

ObjStatement obj_other_statement(Text *text);

// Takes the keyword at the start of a line.
static inline ObjStatement obj_statement(Text *text) {
    static const struct {
        char start[8];
        size_t length;
        ObjStatement statement;
    } usual[] = {{"v ", 2, OBJ_POSITION},
                 {"f ", 2, OBJ_FACE},
                 {"vt ", 3, OBJ_UV},
                 {"vn ", 3, OBJ_NORMAL},
                 {"usemtl ", 7, OBJ_MATERIAL}};
#pragma GCC unroll 5
    for (int i = 0; i < 5; i++) {
        if (text_length(*text) < usual[i].length || memcmp(text->at, usual[i].start, usual[i].length) != 0)
            continue;
        text->at += usual[i].length - 1;
        return usual[i].statement;
    }
    Text copy = *text; // so that the caller's can stay in registers
    ObjStatement statement = obj_other_statement(&copy);
    text->at = copy.at;
    return statement;
}

// The two passes, as tasks on an Obj.
bool obj_count_chunk(void *context, size_t index, int worker, Error *error);
bool obj_parse_chunk(void *context, size_t index, int worker, Error *error);

// Gives the polygons the normals that their smoothing groups ask for.
bool obj_apply_smoothing(Obj *obj, Error *error);
