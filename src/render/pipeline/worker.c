#include "render/pipeline/worker.h"

#include "base/memory.h"

Worker *worker_create(void) {
    Worker *worker = memory_sparse(sizeof *worker);
    if (worker) tile_init(&worker->tile);
    return worker;
}

void worker_destroy(Worker *worker) {
    if (!worker) return;
    blender_release(&worker->blender);
    memory_sparse_free(worker, sizeof *worker);
}
