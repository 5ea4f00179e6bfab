#include "formats/obj/obj.h"

#include "base/memory.h"
#include "formats/common/number.h"
#include "formats/common/origin.h"
#include "formats/obj/mtl.h"

static Match probe(const InputFile *input) {
    Match match = MATCH_NO;
    int unknown = 0;
    for (Text text = text_sample(input); !text_is_empty(text) && unknown < 3;) {
        Text line = text_line(&text);
        bool is_comment = text_peek(&line) == '#';
        ObjStatement statement = obj_statement(&line);
        Vec3 point;
        if (statement == OBJ_LIBRARY || (statement <= OBJ_NORMAL && text_vec3(&line, &point)))
            return MATCH_CERTAIN;
        unknown += statement == OBJ_UNKNOWN;
        if (unknown)
            match = MATCH_NO;
        else if (is_comment || statement != OBJ_IGNORED)
            match = MATCH_POSSIBLE;
    }
    return match;
}

// Adds a chunk's names to the file's, and updates the number of the one in force.
static bool merge_names(Names *all, size_t limit, Names *own, uint32_t last, uint32_t *current) {
    for (size_t i = 0; i < own->count && all->count <= limit; i++) {
        uint32_t number = names_add(all, names_text(own, i));
        if (number == NO_NAME) return false;
        if (i == last) *current = number;
    }
    names_release(own);
    return true;
}

// Each chunk starts where the one before it ends. An extra chunk at the end gets the totals.
static bool chain_chunks(Obj *obj, Error *error) {
    if (names_add(&obj->parts, text_from_string("")) == NO_NAME) return error_out_of_memory(error);
    obj->chunks[0].material = NO_NAME;
    obj->chunks[0].smoothing = OBJ_SMOOTHING_UNSAID;
    for (ObjChunk *chunk = obj->chunks; chunk < obj->chunks + obj->chunk_count; chunk++) {
        ObjChunk *next = chunk + 1;
        for (int i = 0; i < CORNER_ATTRIBUTES; i++)
            obj->polygons.counts[i] = next->before.attributes[i] =
                chunk->before.attributes[i] + chunk->counts.attributes[i];
        for (int i = PRIMITIVE_POINTS; i <= PRIMITIVE_TRIANGLES; i++)
            obj->polygons.primitives[i].count = next->before.primitives[i] =
                chunk->before.primitives[i] + chunk->counts.primitives[i];
        next->part = chunk->part;
        next->material = chunk->material;
        next->smoothing =
            chunk->last_smoothing == OBJ_SMOOTHING_UNSAID ? chunk->smoothing : chunk->last_smoothing;
        if (!merge_names(&obj->parts, OBJ_MAX_PARTS, &chunk->parts, chunk->last_part, &next->part) ||
            !merge_names(&obj->materials, OBJ_MAX_MATERIALS, &chunk->materials, chunk->last_material,
                         &next->material) ||
            !merge_names(&obj->libraries, OBJ_MAX_LIBRARIES, &chunk->libraries, NO_NAME, NULL))
            return error_out_of_memory(error);
    }
    if (obj->materials.count > OBJ_MAX_MATERIALS)
        return error_set(error, "more than %d materials", OBJ_MAX_MATERIALS);
    if (obj->libraries.count > OBJ_MAX_LIBRARIES)
        return error_set(error, "more than %d material libraries", OBJ_MAX_LIBRARIES);
    if (obj->polygons.counts[CORNER_POSITION] > 0) return polygon_mesh_check_counts(&obj->polygons, error);
    const char *unknown = obj->chunks[0].first_unknown;
    return unknown ? text_expected(obj->input, unknown, "an OBJ statement", error)
                   : error_set(error, "the file has no vertices");
}

static bool load_materials(Obj *obj, Scene *scene, Error *error) {
    obj->scene_materials = memory_array(obj->materials.count, sizeof *obj->scene_materials);
    if (!obj->scene_materials) return error_out_of_memory(error);
    if (!mtl_load(obj->input, &obj->libraries, &obj->materials, obj->scene_materials, scene, error))
        return false;
    obj->scene_material_count = scene->material_count;
    bool keeps_parts =
        obj->parts.count <= OBJ_MAX_PARTS && obj->parts.count * scene->material_count <= OBJ_MAX_MATERIALS;
    obj->polygons.part_count = keeps_parts ? obj->parts.count : 1;
    obj->polygons.part_names = (const char *const *)obj->parts.names;
    return true;
}

static bool allocate(Obj *obj, bool textured) {
    PolygonMesh *polygons = &obj->polygons;
    bool has_colours = false, has_polygons = false, has_smoothing = false;
    for (size_t i = 0; i < obj->chunk_count; i++) {
        has_colours |= obj->chunks[i].has_colours;
        has_polygons |= obj->chunks[i].has_polygons;
        has_smoothing |= obj->chunks[i].last_smoothing != OBJ_SMOOTHING_UNSAID;
    }
    const size_t *counts = polygons->counts;
    bool has[CORNER_ATTRIBUTES] = {true, textured && counts[CORNER_UV] > 0, counts[CORNER_NORMAL] > 0};
    bool ok =
        polygon_mesh_allocate(&polygons->positions, true, counts[CORNER_POSITION], 3 * sizeof(float)) &&
        polygon_mesh_allocate(&obj->smoothing, has_smoothing && !has[CORNER_NORMAL],
                              polygons->primitives[PRIMITIVE_TRIANGLES].count, sizeof(uint32_t)) &&
        polygon_mesh_allocate(&polygons->colours, has_colours, counts[CORNER_POSITION], sizeof(Pixel)) &&
        polygon_mesh_allocate(&polygons->uvs, has[CORNER_UV], counts[CORNER_UV], 2 * sizeof(float)) &&
        polygon_mesh_allocate(&polygons->normals, has[CORNER_NORMAL], counts[CORNER_NORMAL],
                              3 * sizeof(float));
    for (size_t kind = PRIMITIVE_POINTS; kind <= PRIMITIVE_TRIANGLES; kind++) {
        PrimitiveList *primitives = &polygons->primitives[kind];
        if (primitives->count == 0) continue;
        for (int i = 0; i < CORNER_ATTRIBUTES; i++)
            ok = ok && polygon_mesh_allocate(&primitives->corners[i], has[i], primitives->count,
                                             kind * sizeof(uint32_t));
        ok = ok &&
             polygon_mesh_allocate(&primitives->groups, polygons->part_count * obj->scene_material_count > 1,
                                   primitives->count, sizeof(uint32_t)) &&
             polygon_mesh_allocate(&primitives->hidden_edges, kind == PRIMITIVE_TRIANGLES && has_polygons,
                                   primitives->count, 1);
    }
    return ok;
}

static bool choose_origin(Obj *obj, Error *error) {
    OriginSamples samples = {0};
    bool wants_more = true;
    for (const ObjChunk *chunk = obj->chunks; wants_more && chunk < obj->chunks + obj->chunk_count; chunk++) {
        ObjView view;
        if (chunk->counts.attributes[CORNER_POSITION] == 0) continue;
        if (!obj_view_open(&view, chunk, error)) return false;
        while (wants_more && !text_is_empty(view.text)) {
            Text line = text_line(&view.text);
            Vec3 point;
            if (obj_statement(&line) == OBJ_POSITION && text_vec3(&line, &point))
                wants_more = origin_sample(&samples, point);
        }
        free(view.copy);
    }
    obj->polygons.origin = origin_choose(&samples);
    return true;
}

static bool parse_chunks(Obj *obj, float colour_scale, Error *error) {
    obj->colour_scale = colour_scale;
    progress_begin(obj->input->def->progress, "reading", text_length(obj->text));
    return input_run_tasks(obj->input, obj->chunk_count, obj_parse_chunk, obj, error);
}

// Colours run from 0 to 1, unless one of them shows that they run to 255.
static bool parse(Obj *obj, Error *error) {
    if (!parse_chunks(obj, 1, error)) return false;
    bool has_byte_colours = false;
    obj->polygons.exact = bounds_empty();
    for (size_t i = 0; i < obj->chunk_count; i++) {
        has_byte_colours |= obj->chunks[i].has_byte_colours;
        obj->polygons.exact = bounds_union(obj->polygons.exact, obj->chunks[i].exact);
    }
    return !has_byte_colours || parse_chunks(obj, 1.0F / 255, error);
}

static void warn(const Obj *obj, Scene *scene) {
    const char *unknown = NULL, *too_short = NULL;
    for (const ObjChunk *chunk = obj->chunks; chunk < obj->chunks + obj->chunk_count; chunk++) {
        if (!unknown) unknown = chunk->first_unknown;
        if (!too_short) too_short = chunk->first_short;
        if (chunk->has_dangling)
            scene_warn(scene, "faces refer to texture coordinates or normals, but the file has none");
    }
    Error warning;
    if (unknown) {
        text_expected(obj->input, unknown, "a statement about polygons, lines or points", &warning);
        scene_warn(scene, "%s; such lines are left out", warning.message);
    }
    if (too_short) {
        text_error(obj->input, too_short, &warning, "faces and lines with too few corners are left out");
        scene_warn(scene, "%s", warning.message);
    }
}

static bool read_geometry(Obj *obj, Scene *scene, Error *error) {
    if (!allocate(obj, scene->texture_count > 0)) return error_out_of_memory(error);
    if (!choose_origin(obj, error) || !parse(obj, error) || !obj_apply_smoothing(obj, error) ||
        !polygon_mesh_finish(&obj->polygons, obj->input, scene, error))
        return false;
    warn(obj, scene);
    return true;
}

static bool read_obj(const InputFile *input, Scene *scene, Error *error) {
    Obj obj = {.input = input, .text = text_of(input)};
    obj.chunk_count = text_chunk_count(obj.text);
    obj.chunks = memory_zeroed(obj.chunk_count + 1, sizeof *obj.chunks);
    if (!obj.chunks) return error_out_of_memory(error);
    progress_begin(input->def->progress, "counting", text_length(obj.text));
    bool ok = input_run_tasks(input, obj.chunk_count, obj_count_chunk, &obj, error) &&
              chain_chunks(&obj, error) && load_materials(&obj, scene, error) &&
              (input->def->references_only || read_geometry(&obj, scene, error));
    for (size_t i = 0; i < obj.chunk_count; i++) {
        names_release(&obj.chunks[i].parts);
        names_release(&obj.chunks[i].materials);
        names_release(&obj.chunks[i].libraries);
    }
    names_release(&obj.parts);
    names_release(&obj.materials);
    names_release(&obj.libraries);
    free(obj.chunks);
    free(obj.scene_materials);
    free(obj.smoothing);
    polygon_mesh_release(&obj.polygons);
    return ok;
}

const Reader obj_reader = {
    {"obj", "Wavefront OBJ, with MTL materials and textures", "obj", "model/obj"}, probe, read_obj, read_obj};
