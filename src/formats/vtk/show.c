// From a dataset to the meshes that show it.
#include "formats/vtk/dataset.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/scalar.h"
#include "base/vec.h"
#include "formats/common/origin.h"
#include "formats/load.h"
#include "scene/cell_surface.h"
#include "scene/cells.h"
#include "scene/colour.h"
#include "scene/colouring.h"
#include "scene/field.h"
#include "scene/material.h"
#include "scene/mesh.h"
#include "scene/ramp.h"
#include "scene/scene.h"

static bool set_colours(Mesh *mesh, const Field *field) {
    size_t count = mesh_field_length(mesh, field->domain);
    Pixel *colours = memory_array(count, sizeof *colours);
    *(field->domain == FIELD_ON_POINTS ? &mesh->colours : &mesh->face_colours) = colours;
    const uint8_t *rgb = field->values;
    for (size_t i = 0; colours && i < count; i++, rgb += field->components)
        colours[i] = pixel_from_bytes(rgb[0], rgb[1], rgb[2], 255);
    return colours;
}

// As in VTK, active scalars that are three or four bytes are colours.
static bool choose_colours(const Dataset *dataset, Mesh *mesh) {
    for (FieldDomain domain = FIELD_ON_POINTS; domain <= FIELD_ON_CELLS; domain++) {
        Field shown = field_named(dataset->shown[domain], domain, SCALAR_UINT8, 1);
        const Field *field = mesh_find_field(mesh, shown.name, domain);
        if (!field || field->min > field->max) continue;
        if (field->type == SCALAR_UINT8 && (field->components == 3 || field->components == 4))
            return set_colours(mesh, field);
        mesh->colouring = (Colouring){COLOUR_BY_FIELD,   (uint32_t)(field - mesh->fields),
                                      FIELD_MAGNITUDE,   .ramp = RAMP_VIRIDIS,
                                      .low = field->min, .high = field->max};
        break;
    }
    return true;
}

// Particles often come without cells.
static bool give_each_point_a_cell(CellMesh *cells) {
    free(cells->starts);
    free(cells->nodes);
    free(cells->types);
    size_t count = cells->point_count, kept = 0;
    cells->starts = memory_array(2, sizeof *cells->starts);
    cells->nodes = memory_array(count, sizeof *cells->nodes);
    cells->types = memory_copy(&(uint8_t){CELL_POLY_VERTEX}, 1, 1);
    if (!cells->starts || !cells->nodes || !cells->types) return false;
    cells->cell_count = 1;
    cells->starts[0] = 0, cells->starts[1] = (uint32_t)count;
    for (size_t i = 0; i < count; i++) cells->nodes[i] = (uint32_t)i;
    for (size_t i = 0; i < cells->field_count; i++) {
        if (cells->fields[i].domain == FIELD_ON_CELLS)
            field_release(&cells->fields[i]);
        else
            cells->fields[kept++] = cells->fields[i];
    }
    cells->field_count = kept;
    return true;
}

// Returns how many cells there are.
static size_t find_dimensions(const CellMesh *cells, bool has[4]) {
    size_t count = 0;
    for (size_t i = 0; i < (cells->types ? cells->cell_count : 1); i++) {
        MeshCell cell = {.type = cells->types ? cells->types[i] : CELL_EMPTY};
        if (!cells->starts) cell_mesh_get(cells, i, &cell);
        has[cell_shape(cell.type)->dimension] |= cell_shape(cell.type)->is_known;
        count += cell.type != CELL_EMPTY;
    }
    return cells->types ? count : cells->cell_count;
}

bool dataset_show(Dataset *dataset, Error *error) {
    CellMesh *cells = dataset->cells;
    Scene *scene = dataset->scene;
    const LoadDef *def = dataset->input->def;
    if (cells->point_count == 0) return true;
    bool is_bare = cells->cell_count == 0, has[4] = {false};
    if (is_bare && !give_each_point_a_cell(cells)) return error_out_of_memory(error);
    size_t cell_count = find_dimensions(cells, has) - is_bare;
    for (Field *field = cells->fields; field && field < cells->fields + cells->field_count; field++)
        field_measure(field, field->domain == FIELD_ON_POINTS ? cells->point_count : cells->cell_count,
                      def->pool);
    Material material = material_default();
    Instance instance = {.transform = affine_translation(dataset->origin),
                         .part = (uint32_t)scene->part_count};
    scene->up = (Vec3){0, 0, 1};
    bool ok = scene_add_material(scene, &material, error) && scene_add_part(scene, NULL, error);
    progress_begin(def->progress, "finding the surface", 0);
    for (PrimitiveKind kind = PRIMITIVE_TRIANGLES; ok && kind >= PRIMITIVE_POINTS; kind--) {
        if (!has[kind - 1] && !(kind == PRIMITIVE_TRIANGLES && has[3])) continue;
        Mesh mesh;
        ok = cell_surface(cells, kind, &mesh, def->pool, def->progress, error) &&
             (choose_colours(dataset, &mesh) || error_out_of_memory(error));
        if (ok && mesh.primitive_count > 0) {
            mesh.material = (uint32_t)scene->material_count - 1;
            mesh.volume = kind == PRIMITIVE_TRIANGLES && has[3] ? cell_mesh_retain(cells) : NULL;
            mesh.cell_count = cell_count;
            cell_count = 0;
            origin_set_bounds(&mesh, dataset->exact, def->pool);
            instance.mesh = (uint32_t)scene->mesh_count;
            ok =
                scene_add_mesh(scene, &mesh, def->pool, error) && scene_add_instance(scene, &instance, error);
        }
        mesh_release(&mesh);
    }
    return ok;
}
