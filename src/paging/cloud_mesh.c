#include "paging/cloud_mesh.h"

#include "base/memory.h"
#include "base/vec.h"
#include "formats/common/cloud.h"
#include "geometry/pages/page_tree.h"
#include <string.h>

static const Block *block_of(const PageTree *tree) { return tree->source; }

static void append_sample(Mesh *mesh, const Mesh *sample, Vec3 shift) {
    size_t first = mesh->vertex_count, count = sample->vertex_count;
    for (size_t i = 0; i < count; i++)
        vec3_to_floats(vec3_add(vec3_from_floats(sample->positions + 3 * i), shift),
                       mesh->positions + 3 * (first + i));
    if (mesh->colours) memcpy(mesh->colours + first, sample->colours, count * sizeof(Pixel));
    for (size_t i = 0; i < mesh->field_count; i++) {
        Field *field = &mesh->fields[i];
        memcpy((uint8_t *)field->values + first * field_stride(field), sample->fields[i].values,
               count * field_stride(field));
        field_merge_ranges(field, &sample->fields[i]);
    }
    mesh->bounds = bounds_union(
        mesh->bounds, (Bounds){vec3_add(sample->bounds.min, shift), vec3_add(sample->bounds.max, shift)});
    mesh->vertex_count += count;
}

static bool join_samples(Cloud *cloud, PagedMesh *paged) {
    const Block *first = block_of(paged->trees[0]);
    size_t count = 0;
    for (size_t i = 0; i < paged->tree_count; i++) count += block_of(paged->trees[i])->sample.vertex_count;
    Mesh *mesh = &cloud->mesh;
    if (!mesh_allocate_like(mesh, &first->sample, count)) return false;
    cloud->origin = paged->origin = first->tree.origin;
    cloud->intensity = first->intensity ? &mesh->fields[first->intensity - 1] : NULL;
    mesh->bounds = bounds_empty();
    for (size_t i = 0; i < paged->tree_count; i++)
        append_sample(mesh, &block_of(paged->trees[i])->sample,
                      vec3_sub(paged->trees[i]->origin, paged->origin));
    return true;
}

bool cloud_mesh_add(Source *source, Scene *scene, Error *error) {
    size_t block_count = source->block_count, withheld = 0;
    SourceMesh *own = source_mesh_create(source, block_count);
    if (!own) return error_out_of_memory(error);
    own->is_complete = true;
    PagedMesh *paged = &own->mesh;
    for (size_t i = 0; i < block_count; i++) {
        const Block *block = &source->blocks[i];
        if (!block->is_built) continue;
        if (block->warning) scene_warn(scene, "%s", block->warning);
        withheld += block->withheld;
        paged->paged.primitive_count += block->count;
        if (block->count > 0) paged->trees[paged->tree_count++] = &block->tree;
    }
    cloud_warn_of_withheld(withheld, scene);
    scene->up = source->up;
    LoadDef def = {.all_fields = source->all_fields,
                   .field_names = (const char *const *)source->field_names.paths};
    Cloud cloud = {.mesh.paged = &paged->paged};
    bool ok = paged->tree_count == 0 || ((join_samples(&cloud, paged) || error_out_of_memory(error)) &&
                                         cloud_add(scene, &cloud, &def, error));
    mesh_release(&cloud.mesh);
    return ok;
}

static void take_mesh(Scene *scene, Instance *instance, Scene *own) {
    Mesh *mesh = &scene->meshes[instance->mesh], stand_in = *mesh;
    *mesh = own->meshes[0];
    mesh->material = stand_in.material;
    mesh->file = stand_in.file;
    own->meshes[0] = stand_in;
    instance->transform = affine_multiply(&instance->transform, &own->instances[0].transform);
    scene->map.is_map |= own->map.is_map;
}

bool cloud_mesh_complete(Source *source, Scene *scene, Instance *instance, Error *error) {
    Scene *own = scene_create();
    bool ok = own ? cloud_mesh_add(source, own, error) : error_out_of_memory(error);
    if (ok && own->mesh_count > 0) {
        take_mesh(scene, instance, own);
    } else if (ok && source->number == 0) {
        ok = error_set(error, "%s: the file holds no point with finite coordinates", source->name);
    } else if (ok) {
        scene_warn(own, "scan %zu has no valid point", source->number);
        mesh_release(&scene->meshes[instance->mesh]);
        scene->meshes[instance->mesh].bounds = bounds_empty();
    }
    bool is_one_of_many = source->paging->def.file_count > 1 && !source->paging->def.needs_figures;
    for (size_t i = 0; ok && i < own->warning_count; i++)
        scene_warn(scene, "%s%s%s", is_one_of_many ? source->name : "", is_one_of_many ? ": " : "",
                   own->warnings[i]);
    scene_destroy(own);
    return ok;
}
