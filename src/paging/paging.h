// Clouds and terrain of any size, within a budget of memory. This is the Overflow of one load:
//
//     Paging *paging = paging_create(&def);
//     load.overflow = paging_overflow(paging);
//     Scene *scene = load_files(paths, count, &load, error);   // large clouds are only noted
//     paging_complete(paging, scene, pool, progress, error);   // and are built here, or found in the cache
//     paging_release(paging);                                  // the scene's meshes keep what they need
//
// What is paged, and how it is cut up, depends on the files alone. The budget and the cache decide only where
// pages wait, and so never change a picture.
#pragma once

#include "base/error.h"
#include "formats/load.h"
#include "scene/camera.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Someone who looks on while a load is under way. Any thread may call these.
typedef struct {
    void (*show)(void *context, Scene *scene);     // takes over a likeness of what there is so far
    bool (*camera)(void *context, Camera *camera); // false if there is none yet
    void *context;
} Onlooker;

// Zero means the default throughout.
typedef struct {
    size_t memory; // in bytes
    const char *cache_folder;
    uint64_t cache_bytes;
    bool no_cache;

    size_t file_count;
    size_t block_size;     // in points or cells. A load of no more stays in memory. Tests make it small
    bool needs_figures;    // of every point, so a file's own index spares no reading
    bool needs_no_picture; // so no page is needed twice
    const Onlooker *onlooker;
} PagingDef;

typedef struct Paging Paging;

// What `def` points to must last until the load is complete. NULL when out of memory.
Paging *paging_create(const PagingDef *def);
void paging_release(Paging *paging); // accepts NULL

const Overflow *paging_overflow(Paging *paging);

// Finishes those of the scene's meshes that the overflow has taken.
bool paging_complete(Paging *paging, Scene *scene, Pool *pool, Progress *progress, Error *error);
