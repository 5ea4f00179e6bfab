// A batch becomes one mesh for each colour that it inherits, however often its block is inserted.
#include "formats/dxf/drawing.h"

#include "base/memory.h"
#include "formats/common/origin.h"

#include <stdio.h>

enum { MAX_NESTING = 100 };

// Batches share their block's origin, so that their edges meet exactly, unless they lie this far from it.
static const double own_origin_distance = 16384;

typedef struct {
    DxfDrawing *drawing;
    const InputFile *input;
    Scene *scene;
    Names mesh_keys; // numbered as the scene's meshes are
    size_t copies, corners;
    Error *error;
} Placer;

static Vec3 batch_origin(const DxfBatch *batch) {
    OriginSamples samples = {0};
    size_t count = batch->count * batch->kind;
    for (size_t i = 0; i < count; i += count / COUNT_OF(samples.points) + 1)
        origin_sample(&samples, batch->corners[i]);
    return origin_choose(&samples);
}

static void choose_origins(DxfBlock *block, DxfBatch *batches) {
    block->has_origins = true;
    const DxfBatch *largest = NULL;
    for (uint32_t next = block->first_batch; next; next = batches[next - 1].next) {
        DxfBatch *batch = &batches[next - 1];
        batch->origin = batch_origin(batch);
        if (!largest || batch->count > largest->count) largest = batch;
    }
    for (uint32_t next = block->first_batch; largest && next; next = batches[next - 1].next)
        if (vec3_distance(batches[next - 1].origin, largest->origin) < own_origin_distance)
            batches[next - 1].origin = largest->origin;
}

static bool add_mesh(Placer *placer, const DxfBatch *batch, Pixel colour) {
    size_t count = batch->count * batch->kind;
    if ((placer->corners += count) > placer->drawing->corner_limit)
        return error_set(placer->error,
                         "its blocks come to more than %zu corners, the limit for a file of its size",
                         placer->drawing->corner_limit);
    Scene *scene = placer->scene;
    Material material = material_default();
    material.unpainted = colour == DXF_PLAIN;
    if (!material.unpainted) material.base = colour_from_pixel(colour);
    bool has_faces = batch->kind == PRIMITIVE_TRIANGLES;
    Mesh mesh = {.kind = batch->kind,
                 .material = (uint32_t)scene->material_count,
                 .vertex_count = count,
                 .primitive_count = batch->count,
                 .positions = memory_array(count, sizeof(float[3])),
                 .colours = batch->colours ? memory_copy(batch->colours, count, sizeof(Pixel)) : NULL,
                 .hidden_edges = has_faces ? memory_copy(batch->hidden_edges, batch->count, 1) : NULL};
    if (!mesh.positions || (batch->colours && !mesh.colours) || (has_faces && !mesh.hidden_edges)) {
        mesh_release(&mesh);
        return error_out_of_memory(placer->error);
    }
    Bounds exact = bounds_empty();
    for (size_t i = 0; i < count; i++)
        origin_narrow(batch->corners[i], batch->origin, mesh.positions + 3 * i, &exact);
    Pool *pool = placer->input->def->pool;
    origin_set_bounds(&mesh, exact, pool);
    origin_warn_of_rounding(&mesh, scene);
    return scene_add_mesh(scene, &mesh, pool, placer->error) &&
           scene_add_material(scene, &material, placer->error);
}

// `outer` is that of the insert, and inherits nothing itself.
static DxfStyle resolve(const DxfDrawing *drawing, DxfStyle style, DxfStyle outer) {
    if (style.layer == 0) style.layer = outer.layer;
    if (style.colour == DXF_BY_BLOCK) style.colour = outer.colour;
    if (style.colour == DXF_BY_LAYER) style.colour = drawing->layers[style.layer].colour;
    return style;
}

static void warn_of_hidden(const Placer *placer) {
    scene_warn(placer->scene, "layers that the drawing has switched off or frozen are not shown");
}

static bool place_batch(Placer *placer, uint32_t number, const Affine *transform, DxfStyle outer) {
    const DxfBatch *batch = &placer->drawing->batches[number];
    DxfStyle style = resolve(placer->drawing, batch->style, outer);
    Scene *scene = placer->scene;
    char key[24];
    snprintf(key, sizeof key, "%x %x", number, style.colour);
    uint32_t mesh = names_add(&placer->mesh_keys, text_from_string(key));
    if (mesh == NO_NAME) return error_out_of_memory(placer->error);
    if (mesh == scene->mesh_count && !add_mesh(placer, batch, style.colour)) return false;

    DxfLayer *layer = &placer->drawing->layers[style.layer];
    if (!layer->part) {
        if (!scene_add_part(scene, layer->name, placer->error)) return false;
        layer->part = (uint32_t)scene->part_count;
        scene->parts[layer->part - 1].hidden = scene->parts[layer->part - 1].is_off =
            layer->is_off || layer->is_frozen;
        if (layer->is_off || layer->is_frozen) warn_of_hidden(placer);
    }
    Affine origin = affine_translation(batch->origin);
    return scene_add_instance(
        scene,
        &(Instance){.transform = affine_multiply(transform, &origin), .mesh = mesh, .part = layer->part - 1},
        placer->error);
}

static bool place_block(Placer *placer, uint32_t number, const Affine *transform, DxfStyle outer, int depth);

static bool place_insert(Placer *placer, const DxfInsert *insert, const Affine *transform, DxfStyle outer,
                         int depth) {
    const DxfDrawing *drawing = placer->drawing;
    const DxfBlock *block = &drawing->blocks[insert->block];
    const char *name = drawing->block_names.names[insert->block];
    DxfStyle style = resolve(drawing, insert->style, outer);
    if (block->is_being_placed) return error_set(placer->error, "the block \"%.80s\" inserts itself", name);
    if (depth > MAX_NESTING)
        return error_set(placer->error, "blocks are nested more than %d deep", MAX_NESTING);
    if ((placer->copies += (size_t)insert->columns * (size_t)insert->rows) > SCENE_MAX_INSTANCES)
        return error_set(placer->error, "more than %d copies of blocks", SCENE_MAX_INSTANCES);
    if (!block->is_defined)
        scene_warn(placer->scene, "the block \"%.80s\" is not in this file, and is left out", name);
    if (drawing->layers[style.layer].is_frozen) {
        warn_of_hidden(placer);
        return true;
    }
    Affine from_base = affine_translation(vec3_scale(block->base, -1)),
           first = affine_multiply(&insert->transform, &from_base);
    for (int row = 0; row < insert->rows; row++)
        for (int column = 0; column < insert->columns; column++) {
            Affine shift = affine_translation(
                vec3_add_scaled(vec3_scale(insert->row_step, row), insert->column_step, column));
            Affine copy = affine_multiply(&shift, &first), placed = affine_multiply(transform, &copy);
            if (!place_block(placer, insert->block, &placed, style, depth)) return false;
        }
    return true;
}

static bool place_block(Placer *placer, uint32_t number, const Affine *transform, DxfStyle outer, int depth) {
    DxfDrawing *drawing = placer->drawing;
    DxfBlock *block = &drawing->blocks[number];
    if (!block->has_origins) choose_origins(block, drawing->batches);
    bool ok = input_check_cancelled(placer->input, placer->error);
    for (uint32_t next = block->first_batch; ok && next; next = drawing->batches[next - 1].next)
        ok = place_batch(placer, next - 1, transform, outer);
    block->is_being_placed = true;
    for (size_t i = 0; ok && i < block->insert_count; i++)
        ok = place_insert(placer, &block->inserts[i], transform, outer, depth + 1);
    block->is_being_placed = false;
    return ok;
}

// A block's batches are linked latest first. The file's order decides which of two coplanar faces shows.
static void restore_order(DxfBlock *block, DxfBatch *batches) {
    uint32_t done = 0;
    while (block->first_batch) {
        uint32_t moved = block->first_batch;
        block->first_batch = batches[moved - 1].next;
        batches[moved - 1].next = done;
        done = moved;
    }
    block->first_batch = done;
}

bool dxf_place(DxfDrawing *drawing, const InputFile *input, Scene *scene, Error *error) {
    for (size_t i = 0; i < drawing->block_names.count; i++)
        restore_order(&drawing->blocks[i], drawing->batches);
    Placer placer = {.drawing = drawing, .input = input, .scene = scene, .error = error};
    Affine identity = affine_identity();
    bool ok = place_block(&placer, DXF_MODEL_SPACE, &identity, (DxfStyle){0, DXF_PLAIN}, 0);
    names_release(&placer.mesh_keys);
    return ok;
}
