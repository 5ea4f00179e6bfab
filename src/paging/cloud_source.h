// A cloud is cut into blocks, each of which is sorted in memory and gets a tree of its own. Scanners write
// neighbours together, so a run of a file's records is a piece of the ground, and one pass is enough.
#pragma once

#include "paging/work.h"

#include "base/vec.h"
#include "formats/overflow.h"

// Overflow.take_cloud. It adds a mesh without points, to stand in for the cloud.
bool cloud_source_take(Paging *paging, CloudStream *stream, Scene *scene, Error *error);

// `transform` takes it to the scene.
bool cloud_source_build(Source *source, Work *work, const Affine *transform, Pool *pool, Error *error);

// What building one of its blocks takes.
size_t cloud_source_building_bytes(const Source *source);

// The runs of a source that is being built.
typedef struct {
    Source *source;
    Work *work;
    const Affine *transform;
    Pool *pool;
    const CloudStream *stream;
    CloudGlance glance; // at all of it
    PartRange *runs;
    size_t run_count;
} CloudBuild;

// For a file whose records are in no order of place: sorts its points into regions first.
bool cloud_build_by_regions(const CloudBuild *build, Error *error);

// Whether the file's own octree will serve, in which case the source is now built.
bool cloud_use_octree(Source *source, CloudStream *stream);
