#include "viewport/slices.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/progress.h"
#include "base/vec.h"
#include "geometry/clusters/build.h"
#include "geometry/clusters/cluster.h"
#include "scene/cell_slice.h"
#include "scene/cells.h"
#include "scene/colouring.h"
#include "scene/mesh.h"
#include "scene/mesh_bounds.h"
#include "scene/scene.h"
#include "viewport/probe/cap.h"

#include <string.h>

typedef struct Slice {
    CellMesh *volume; // a reference; NULL if the rest is not set
    Section plane;    // in its coordinates
    uint32_t instance;
    Mesh mesh; // only its fields are left
    ClusterMesh clusters;
} Slice;

static void release_slice(Slice *slice) {
    cell_mesh_release(slice->volume);
    mesh_release(&slice->mesh);
    cluster_mesh_release(&slice->clusters);
    memset(slice, 0, sizeof *slice);
}

static void keep_first(Slices *slices, size_t count) {
    while (slices->count > count) release_slice(&slices->slices[--slices->count]);
}

// Only the slices of volumes are worth keeping from frame to frame.
static bool cut(Slice *slice, const SnapshotMesh *source, Section plane, const FrameDef *frame, Pool *pool,
                Error *error) {
    const CellMesh *volume = source->volume;
    if (volume && slice->volume == volume && vec3_distance(slice->plane.normal, plane.normal) == 0 &&
        slice->plane.offset == plane.offset)
        return true;
    release_slice(slice);
    if (volume ? !cell_slice(volume, plane.normal, plane.offset, pool, &slice->mesh)
               : !probe_cap(source, plane, &slice->mesh))
        return error_out_of_memory(error);
    if (!volume && slice->mesh.primitive_count == 0) return true;
    slice->mesh.bounds = mesh_measure_bounds(&slice->mesh, NULL, pool);
    Progress own = {.cancelled = false}, *progress = frame->progress ? frame->progress : &own;
    if (!cluster_mesh_build(&slice->clusters, &slice->mesh,
                            &(ClusterBuildDef){.pool = pool, .progress = progress, .release_source = true},
                            error))
        return false;
    slice->volume = volume ? cell_mesh_retain((CellMesh *)volume) : NULL;
    slice->plane = plane;
    return true;
}

static bool cut_all(Slices *slices, const Snapshot *source, const FrameDef *frame, Pool *pool, Error *error) {
    Section cuts[MAX_CUTS];
    int cut_count = frame_def_cuts(frame, cuts);
    size_t count = 0;
    for (uint32_t i = 0; cut_count > 0 && i < source->instance_count; i++) {
        const Instance *instance = &source->instances[i];
        const SnapshotMesh *mesh = &source->meshes[instance->mesh];
        bool is_component = source->part_count > 1 && mesh->field_count > 0 && field_is_faces(mesh->fields);
        for (int k = 0; (mesh->volume || is_component) && !instance->suspended && k < cut_count; k++) {
            if (!ARRAY_RESERVE(slices->slices, slices->capacity, count + 1))
                return error_out_of_memory(error);
            if (count == slices->count) memset(&slices->slices[slices->count++], 0, sizeof(Slice));
            Slice *slice = &slices->slices[count];
            if (!cut(slice, mesh, section_before(cuts[k], &instance->transform), frame, pool, error))
                return false;
            slice->instance = i;
            count += slice->volume || slice->clusters.full.node_count > 0;
        }
    }
    keep_first(slices, count);
    return true;
}

const Snapshot *slices_add(Slices *slices, const Snapshot *source, const FrameDef *frame, Pool *pool,
                           Error *error) {
    if (!cut_all(slices, source, frame, pool, error)) return NULL;
    if (slices->count == 0) return source;
    if (!ARRAY_RESERVE(slices->instances, slices->instance_capacity,
                       source->instance_count + slices->count) ||
        !ARRAY_RESERVE(slices->meshes, slices->mesh_capacity, source->mesh_count + slices->count)) {
        error_out_of_memory(error);
        return NULL;
    }
    Snapshot *snapshot = &slices->snapshot;
    *snapshot = *source;
    snapshot->instances =
        memcpy(slices->instances, source->instances, source->instance_count * sizeof(Instance));
    snapshot->meshes = memcpy(slices->meshes, source->meshes, source->mesh_count * sizeof(SnapshotMesh));
    for (const Slice *slice = slices->slices; slice < slices->slices + slices->count; slice++) {
        Instance *instance = &slices->instances[snapshot->instance_count++];
        *instance = source->instances[slice->instance];
        SnapshotMesh *mesh = &slices->meshes[snapshot->mesh_count];
        *mesh = source->meshes[instance->mesh];
        instance->mesh = (uint32_t)snapshot->mesh_count++;
        mesh->clusters = &slice->clusters;
        mesh->detail = NULL;
        mesh->fields = slice->mesh.fields;
        mesh->field_count = (uint32_t)slice->mesh.field_count;
        mesh->bounds = slice->mesh.bounds;
        if (mesh->colouring.field >= mesh->field_count) mesh->colouring.kind = COLOUR_BY_NOTHING;
    }
    return snapshot;
}

uint32_t slices_owner(const Slices *slices, const Snapshot *source, uint32_t instance) {
    return instance < source->instance_count ? instance
                                             : slices->slices[instance - source->instance_count].instance;
}

void slices_release(Slices *slices) {
    keep_first(slices, 0);
    free(slices->slices);
    free(slices->instances);
    free(slices->meshes);
}
