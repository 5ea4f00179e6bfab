// Faces in one smoothing group share a normal at each vertex that they share, however sharp the bend. Faces
// under `s off` are flat, and those before the first `s` are left to the usual crease angle.
#include "base/memory.h"
#include "formats/common/number.h"
#include "formats/obj/obj.h"

uint32_t obj_smoothing_group(Text rest) {
    int64_t number;
    if (text_integer(&rest, &number)) return (uint32_t)((uint64_t)number % OBJ_SMOOTHING_UNSAID);
    return text_is(text_word(&rest), "on") ? 1 : OBJ_SMOOTHING_OFF;
}

// Its length is twice the triangle's area, so that larger faces count for more.
static Vec3 face_normal(const PolygonMesh *polygons, size_t triangle) {
    const uint32_t *corners =
        polygons->primitives[PRIMITIVE_TRIANGLES].corners[CORNER_POSITION] + 3 * triangle;
    Vec3 p[3];
    for (int i = 0; i < 3; i++) p[i] = vec3_from_floats(polygons->positions + 3 * (size_t)corners[i]);
    return vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]));
}

static void add_normal(float *sum, Vec3 normal) {
    vec3_to_floats(vec3_add(vec3_from_floats(sum), normal), sum);
}

// As in most scans: the normals then follow the positions' indices.
static bool smooth_as_one(PolygonMesh *polygons) {
    const PrimitiveList *triangles = &polygons->primitives[PRIMITIVE_TRIANGLES];
    polygons->counts[CORNER_NORMAL] = polygons->counts[CORNER_POSITION];
    polygons->normals = memory_zeroed(polygons->counts[CORNER_NORMAL], sizeof(float[3]));
    for (size_t i = 0; polygons->normals && i < triangles->count; i++) {
        Vec3 normal = face_normal(polygons, i);
        for (size_t corner = 3 * i; corner < 3 * i + 3; corner++)
            add_normal(polygons->normals + 3 * (size_t)triangles->corners[CORNER_POSITION][corner], normal);
    }
    return polygons->normals;
}

// One for each normal.
typedef struct {
    uint32_t group;
    uint32_t earlier; // another normal at the same position, plus one; or 0
} Link;

// The search for a vertex's group gives up after this many, which only a hostile file has.
enum { MOST_GROUPS_AT_VERTEX = 64 };

static void smooth_triangle(PolygonMesh *polygons, size_t triangle, uint32_t group, uint32_t *latest,
                            Link *links) {
    const PrimitiveList *triangles = &polygons->primitives[PRIMITIVE_TRIANGLES];
    size_t *count = &polygons->counts[CORNER_NORMAL];
    Vec3 normal = face_normal(polygons, triangle);
    // The triangles of one flat polygon share their normal, and so their corners can still be rearranged.
    bool continues = triangles->hidden_edges && triangles->hidden_edges[triangle] & 1;
    uint32_t found = group == OBJ_SMOOTHING_OFF && continues ? (uint32_t)*count : 0;
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        uint32_t *head = &latest[triangles->corners[CORNER_POSITION][corner]];
        if (group == OBJ_SMOOTHING_OFF && !found) found = (uint32_t)++ * count;
        if (group != OBJ_SMOOTHING_OFF && group != OBJ_SMOOTHING_UNSAID) {
            found = *head;
            for (int tries = 1; found && links[found - 1].group != group; tries++)
                found = tries < MOST_GROUPS_AT_VERTEX ? links[found - 1].earlier : 0;
            if (!found) {
                links[*count] = (Link){group, *head};
                found = *head = (uint32_t)++ * count;
            }
        }
        triangles->corners[CORNER_NORMAL][corner] = found - 1; // NO_INDEX for none
        if (found) add_normal(polygons->normals + 3 * (size_t)(found - 1), normal);
    }
}

static bool smooth_by_group(PolygonMesh *polygons, const uint32_t *groups) {
    PrimitiveList *triangles = &polygons->primitives[PRIMITIVE_TRIANGLES];
    size_t corner_count = 3 * triangles->count;
    triangles->corners[CORNER_NORMAL] = memory_array(corner_count, sizeof(uint32_t));
    polygons->normals = memory_zeroed(corner_count, sizeof(float[3]));
    uint32_t *latest = memory_zeroed(polygons->counts[CORNER_POSITION], sizeof *latest);
    Link *links = memory_zeroed(corner_count, sizeof *links);
    bool ok = triangles->corners[CORNER_NORMAL] && polygons->normals && latest && links;
    for (size_t i = 0; ok && i < triangles->count; i++)
        smooth_triangle(polygons, i, groups[i], latest, links);
    free(latest);
    free(links);
    // Lines and points would otherwise look their normals up by their positions' indices.
    for (size_t kind = PRIMITIVE_POINTS; ok && kind <= PRIMITIVE_LINES; kind++) {
        PrimitiveList *strokes = &polygons->primitives[kind];
        ok = polygon_mesh_allocate(&strokes->corners[CORNER_NORMAL], true, strokes->count,
                                   kind * sizeof(uint32_t));
        if (ok) memset(strokes->corners[CORNER_NORMAL], 0xff, strokes->count * kind * sizeof(uint32_t));
    }
    return ok;
}

bool obj_apply_smoothing(Obj *obj, Error *error) {
    PolygonMesh *polygons = &obj->polygons;
    size_t count = polygons->primitives[PRIMITIVE_TRIANGLES].count, alike = 0;
    if (!obj->smoothing || count == 0) return true;
    while (alike < count && obj->smoothing[alike] == obj->smoothing[0]) alike++;
    polygons->faceted = alike == count && obj->smoothing[0] == OBJ_SMOOTHING_OFF;
    if (polygons->faceted || (alike == count && obj->smoothing[0] == OBJ_SMOOTHING_UNSAID)) return true;

    return (alike == count ? smooth_as_one(polygons) : smooth_by_group(polygons, obj->smoothing)) ||
           error_out_of_memory(error);
}
