#include "formats/3mf/surface.h"

#include "base/memory.h"
#include "formats/3mf/finish.h"
#include "formats/common/origin.h"

#include <string.h>

// A triangle with its looks worked out. Zero stands for no colour.
typedef struct {
    const ObjectFacet *facet;
    const Resource *texture;
    Pixel colours[3];
    bool is_decal;
} Face;

static bool is_translucent(Pixel colour) { return colour != 0 && colour >> 24 < 255; }

// Faces that compare equal can share a mesh.
static int compare_materials(const Face *a, const Face *b) {
    uint64_t x = a->texture ? a->texture->id + 1 : 0, y = b->texture ? b->texture->id + 1 : 0;
    if (x == y && a->is_decal != b->is_decal) return a->is_decal - b->is_decal;
    return x != y ? (x > y) - (x < y) : is_translucent(a->colours[0]) - is_translucent(b->colours[0]);
}

static int compare_faces(const void *a, const void *b) {
    const Face *x = a, *y = b;
    int order = compare_materials(x, y);
    return order ? order : (x->facet > y->facet) - (x->facet < y->facet);
}

static bool work_out_face(const Surfaces *surfaces, const SurfaceDef *def, Face *face, Error *error) {
    const ObjectFacet *facet = face->facet;
    Pixel painted = surfaces->filaments->colours[facet->filament];
    for (int corner = 0; corner < 3; corner++) {
        Finish finish = {0};
        if (!painted && facet->property.group != XML_NONE &&
            !finish_find(def->model, facet->property.group, facet->property.index[corner], &finish, error))
            return false;
        face->texture = finish.texture;
        face->is_decal = finish.texture && finish.is_decal;
        if (finish.is_approximate)
            scene_warn(surfaces->scene,
                       "of layers, only the top texture and the colours under it are shown exactly");
        face->colours[corner] = painted             ? painted
                                : finish.has_colour ? finish.colour
                                                    : surfaces->filaments->colours[def->filament];
    }
    return true;
}

static Pixel or_default(Pixel colour) { return colour ? colour : pixel_from_colour(material_default().base); }

static Material material_of(Pixel colour) {
    Material material = material_default();
    if (colour) material.base = colour_from_pixel(colour);
    material.unpainted = !colour;
    material.alpha_mode = is_translucent(colour) ? ALPHA_BLEND : ALPHA_OPAQUE;
    return material;
}

static bool request_texture(Surfaces *surfaces, const Model *model, const ModelTexture *texture,
                            Material *material, Error *error) {
    size_t entry = package_find_near(surfaces->package, model->entry, texture->path);
    if (entry == NO_ENTRY) {
        scene_warn(surfaces->scene, "texture %s: not in the archive", texture->path);
        return true;
    }
    if (!surfaces->image_files)
        surfaces->image_files = memory_zeroed(package_entry_count(surfaces->package), sizeof(File));
    if (!surfaces->image_files) return error_out_of_memory(error);
    File *file = &surfaces->image_files[entry];
    Error complaint;
    if (!file->bytes && !package_read(surfaces->package, entry, file, &complaint)) {
        scene_warn(surfaces->scene, "texture %s", complaint.message);
        return true;
    }
    ImageRequest request = {.name = texture->path,
                            .bytes = file->bytes,
                            .size = file->size,
                            .wrap_u = texture->wrap_u,
                            .wrap_v = texture->wrap_v,
                            .nearest = texture->nearest};
    return image_list_add(&surfaces->images, &request, &material->maps[MAP_BASE], error);
}

// The mesh's indices come as the object's. It gets just the vertices that they use.
static bool share_vertices(const SurfaceDef *def, Mesh *mesh) {
    size_t corner_count = mesh->primitive_count * mesh->kind, available = def->object->vertex_count;
    uint32_t *numbers = memory_zeroed(available, sizeof *numbers); // each vertex's new number plus one
    mesh->positions = memory_array(corner_count < available ? corner_count : available, sizeof(float[3]));
    bool ok = numbers && mesh->positions;
    for (uint32_t *index = mesh->indices; ok && index < mesh->indices + corner_count; index++) {
        if (!numbers[*index]) {
            origin_narrow(def->object->vertices[*index], def->origin,
                          mesh->positions + 3 * mesh->vertex_count, &mesh->bounds);
            numbers[*index] = (uint32_t)++mesh->vertex_count;
        }
        *index = numbers[*index] - 1;
    }
    free(numbers);
    return ok;
}

static bool fill_shared(const SurfaceDef *def, const Face *faces, bool with_colours, Mesh *mesh) {
    mesh->indices = memory_array(mesh->primitive_count, sizeof(uint32_t[3]));
    if (with_colours) mesh->face_colours = memory_array(mesh->primitive_count, sizeof(Pixel));
    if (!mesh->indices || (with_colours && !mesh->face_colours)) return false;
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        memcpy(mesh->indices + 3 * i, faces[i].facet->corners, sizeof(uint32_t[3]));
        if (with_colours) mesh->face_colours[i] = or_default(faces[i].colours[0]);
    }
    return share_vertices(def, mesh);
}

// Gives each corner a vertex of its own, for its own colour or place in the texture.
static bool fill_separate(const SurfaceDef *def, const Face *faces, bool with_colours, Mesh *mesh) {
    mesh->vertex_count = 3 * mesh->primitive_count;
    mesh->positions = memory_array(mesh->vertex_count, sizeof(float[3]));
    if (with_colours) mesh->colours = memory_array(mesh->vertex_count, sizeof(Pixel));
    if (faces->texture) mesh->uvs[0] = memory_array(mesh->vertex_count, sizeof(float[2]));
    if (!mesh->positions || (with_colours && !mesh->colours) || (faces->texture && !mesh->uvs[0]))
        return false;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const ObjectFacet *facet = faces[i / 3].facet;
        origin_narrow(def->object->vertices[facet->corners[i % 3]], def->origin, mesh->positions + 3 * i,
                      &mesh->bounds);
        if (with_colours) mesh->colours[i] = or_default(faces[i / 3].colours[i % 3]);
        if (!mesh->uvs[0]) continue;
        Finish finish;
        Error checked_before;
        finish_find(def->model, facet->property.group, facet->property.index[i % 3], &finish,
                    &checked_before);
        memcpy(mesh->uvs[0] + 2 * i, finish.uv, sizeof finish.uv);
    }
    return true;
}

static bool hand_over(Scene *scene, Mesh *mesh, bool is_filled, const Material *material, Error *error) {
    mesh->material = (uint32_t)scene->material_count;
    if (is_filled)
        return scene_add_mesh(scene, mesh, NULL, error) && scene_add_material(scene, material, error);
    mesh_release(mesh);
    return error_out_of_memory(error);
}

static bool add_mesh(Surfaces *surfaces, const SurfaceDef *def, const Face *faces, size_t count,
                     Error *error) {
    bool varies = false, has_gradients = false;
    for (const Face *face = faces; face < faces + count; face++) {
        has_gradients |= face->colours[1] != face->colours[0] || face->colours[2] != face->colours[0];
        varies |= has_gradients || face->colours[0] != faces->colours[0];
    }
    Material material = material_of(faces->colours[0]);
    if (varies) material.base = (Colour){1, 1, 1, 1};
    if (varies) material.unpainted = false;
    if (faces->is_decal) material.decal = faces->texture->texture.is_once ? DECAL_ONCE : DECAL_WRAPPED;
    if (faces->texture && !request_texture(surfaces, def->model, &faces->texture->texture, &material, error))
        return false;
    Mesh mesh = {.kind = PRIMITIVE_TRIANGLES, .primitive_count = count, .bounds = bounds_empty()};
    bool is_filled = faces->texture || has_gradients ? fill_separate(def, faces, varies, &mesh)
                                                     : fill_shared(def, faces, varies, &mesh);
    return hand_over(surfaces->scene, &mesh, is_filled, &material, error);
}

bool surfaces_add(Surfaces *surfaces, const SurfaceDef *def, Error *error) {
    Face *faces = memory_array(def->facet_count, sizeof *faces);
    if (!faces) return error_out_of_memory(error);
    bool ok = true, is_one_mesh = true;
    for (size_t i = 0; ok && i < def->facet_count; i++) {
        faces[i].facet = &def->object->facets[def->first_facet + i];
        ok = work_out_face(surfaces, def, &faces[i], error) ||
             error_prefix(error, "triangle %zu", def->first_facet + i);
        is_one_mesh = ok && is_one_mesh && compare_materials(faces, &faces[i]) == 0;
    }
    if (ok && !is_one_mesh) qsort(faces, def->facet_count, sizeof *faces, compare_faces);
    for (size_t first = 0, end = 0; ok && first < def->facet_count; first = end) {
        while (end < def->facet_count && compare_materials(&faces[first], &faces[end]) == 0) end++;
        ok = add_mesh(surfaces, def, faces + first, end - first, error);
    }
    free(faces);
    return ok;
}

bool surfaces_add_beams(Surfaces *surfaces, const SurfaceDef *def, Error *error) {
    const ModelObject *object = def->object;
    if (object->beam_count == 0) return true;
    scene_warn(surfaces->scene, "the beams of a lattice are drawn as lines");
    Mesh mesh = {.kind = PRIMITIVE_LINES,
                 .primitive_count = object->beam_count,
                 .indices = memory_copy(object->beams, object->beam_count, sizeof *object->beams),
                 .bounds = bounds_empty()};
    Material material = material_of(surfaces->filaments->colours[def->filament]);
    return hand_over(surfaces->scene, &mesh, mesh.indices && share_vertices(def, &mesh), &material, error);
}

void surfaces_release(Surfaces *surfaces) {
    for (size_t i = 0; surfaces->image_files && i < package_entry_count(surfaces->package); i++)
        file_close(&surfaces->image_files[i]);
    free(surfaces->image_files);
    image_list_release(&surfaces->images);
}
