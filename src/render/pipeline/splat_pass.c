#include "render/pipeline/splat_pass.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

// The blocks are shared out in runs. Each run has a stretch of its own in every bin's list, so the lists are
// in the blocks' order however many threads fill them.
enum { MOST_RUNS = 64 };

typedef struct {
    SplatPass *pass;
    const Crew *crew;
    const Frame *frame;
    size_t columns, bin_count, run_count, fullest;
    size_t sprite_counts[MOST_RUNS];
} Job;

static size_t first_block(const Job *job, size_t run) {
    return job->pass->choice.block_count * run / job->run_count;
}

// For each bin: how many entries the run has, then where they start, and at last where they end.
static size_t *starts_of(const Job *job, size_t run) { return job->pass->starts + run * job->bin_count; }

static void project_run(void *context, size_t run, int thread) {
    (void)thread;
    Job *job = context;
    const SplatPass *pass = job->pass;
    size_t *counts = memset(starts_of(job, run), 0, job->bin_count * sizeof *counts);
    size_t first = first_block(job, run) * SPLAT_BLOCK, next = first, columns = job->columns;
    for (size_t i = first_block(job, run);
         i < first_block(job, run + 1) && !progress_cancelled(job->frame->def->progress); i++) {
        SeenBlock seen = pass->choice.blocks[i];
        size_t end = next + (size_t)job->crew->kernels->splat_project(
                                job->frame, &pass->choice.placements[seen.placement], seen,
                                pass->sprites + next, pass->tags + next);
        for (; next < end; next++) {
            SpriteTag tag = pass->tags[next];
            for (size_t y = tag.top; y <= tag.bottom; y++)
                for (size_t x = tag.left; x <= tag.right; x++) counts[y * columns + x]++;
        }
        pass->choice.blocks[i].sprite_end = (uint32_t)next;
    }
    job->sprite_counts[run] = next - first;
}

static void list_run(void *context, size_t run, int thread) {
    (void)thread;
    const Job *job = context;
    size_t *starts = starts_of(job, run), first = first_block(job, run) * SPLAT_BLOCK, columns = job->columns;
    BinEntry *entries = job->pass->entries;
    for (size_t i = first, end = first + job->sprite_counts[run]; i < end; i++) {
        SpriteTag tag = job->pass->tags[i];
        for (size_t y = tag.top; y <= tag.bottom; y++)
            for (size_t x = tag.left; x <= tag.right; x++)
                entries[starts[y * columns + x]++] = (BinEntry){(uint32_t)i, tag.depth};
    }
}

static bool reserve_sprites(SplatPass *pass, size_t count) {
    if (count <= pass->sprite_capacity) return true;
    free(pass->sprites);
    pass->sprites = memory_aligned(count + count / 4, sizeof(Sprite));
    pass->sprite_capacity = pass->sprites ? count + count / 4 : 0;
    return pass->sprites;
}

static bool fill_bins(Job *job) {
    SplatPass *pass = job->pass;
    Pool *pool = job->crew->pool;
    job->columns = ((size_t)job->frame->view.width + BIN_SIDE - 1) / BIN_SIDE;
    job->bin_count = job->columns * (((size_t)job->frame->view.height + BIN_SIDE - 1) / BIN_SIDE);
    job->run_count = (size_t)int_min(8 * pool_size(pool), MOST_RUNS);
    size_t most = pass->choice.block_count * SPLAT_BLOCK, total = 0;
    if (!reserve_sprites(pass, most) || !ARRAY_RESERVE(pass->tags, pass->tag_capacity, most) ||
        !ARRAY_RESERVE(pass->starts, pass->start_capacity, job->run_count * job->bin_count))
        return false;
    pool_run(pool, job->run_count, project_run, job);
    for (size_t bin = 0; bin < job->bin_count; bin++) {
        size_t before = total;
        for (size_t run = 0; run < job->run_count; run++) {
            size_t count = starts_of(job, run)[bin];
            starts_of(job, run)[bin] = total;
            total += count;
        }
        if (total - before > job->fullest) job->fullest = total - before;
    }
    if (!pass->most_entries) pass->most_entries = memory_allowed() / 2 / sizeof(BinEntry);
    if (total > pass->most_entries || !ARRAY_RESERVE(pass->entries, pass->entry_capacity, total + 1) ||
        !ARRAY_RESERVE(pass->spares, pass->spare_capacity, job->fullest * (size_t)pool_size(pool) + 1))
        return false;
    pool_run(pool, job->run_count, list_run, job);
    return true;
}

// A stable radix sort, over as many bytes as the depths differ in. The result is one of the two arrays.
static const BinEntry *sort(BinEntry *entries, BinEntry *spare, size_t count) {
    uint32_t least = UINT32_MAX, most = 0, starts[4][256] = {{0}};
    for (size_t i = 0; i < count; i++) {
        least = entries[i].depth < least ? entries[i].depth : least;
        most = entries[i].depth > most ? entries[i].depth : most;
    }
    for (size_t i = 0; i < count; i++)
        for (int byte = 0; byte < 3; byte++) starts[byte][(entries[i].depth - least) >> 8 * byte & 255]++;
    for (size_t i = 0; (most - least) >> 24 && i < count; i++) starts[3][(entries[i].depth - least) >> 24]++;
    for (int byte = 0; byte < 4 && (most - least) >> 8 * byte; byte++) {
        for (uint32_t digit = 0, sum = 0; digit < 256; digit++) {
            uint32_t own = starts[byte][digit];
            starts[byte][digit] = sum;
            sum += own;
        }
        for (size_t i = 0; i < count; i++)
            spare[starts[byte][(entries[i].depth - least) >> 8 * byte & 255]++] = entries[i];
        BinEntry *sorted = spare;
        spare = entries, entries = sorted;
    }
    return entries;
}

// Returns its entries in order, or NULL if it has none. The bin's limits are left to the caller.
static const BinEntry *open_bin(const Job *job, size_t index, int thread, Bin *bin, size_t *count) {
    const size_t *ends = starts_of(job, job->run_count - 1);
    size_t first = index > 0 ? ends[index - 1] : 0;
    *count = ends[index] - first;
    bin->left = (int)(index % job->columns) * BIN_SIDE;
    bin->top = (int)(index / job->columns) * BIN_SIDE;
    if (*count == 0 || progress_cancelled(job->frame->def->progress)) return NULL;
    return sort(job->pass->entries + first, job->pass->spares + (size_t)thread * job->fullest, *count);
}

static SplatHit hit_at(const Job *job, const Bin *bin, const BinEntry *entries, int x, int y) {
    int32_t surface = bin->surface[bin_place(x, y)];
    if (surface < 0) return (SplatHit){0};
    const SplatChoice *choice = &job->pass->choice;
    size_t low = 0, high = choice->placement_count > 1 ? choice->block_count - 1 : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (choice->blocks[middle].sprite_end > entries[surface].sprite)
            high = middle;
        else
            low = middle + 1;
    }
    return (SplatHit){true, sprite_depth(entries[surface].depth),
                      choice->placements[choice->blocks[low].placement].draw.instance};
}

static void write_surfaces(const Job *job, const Bin *bin, const BinEntry *entries) {
    const Picture *picture = &job->frame->picture;
    for (int y = 0; y < BIN_SIDE && bin->top + y < picture->height; y++)
        for (int x = 0; x < BIN_SIDE && bin->left + x < picture->width; x++) {
            SplatHit hit = hit_at(job, bin, entries, x, y);
            size_t at = (size_t)(bin->top + y) * (size_t)picture->width + (size_t)(bin->left + x);
            if (!hit.found) continue;
            picture->depth[at] = hit.depth;
            if (picture->part_ids)
                picture->part_ids[at] = job->frame->snapshot->instances[hit.instance].part + 1;
            if (picture->normals)
                vec3_to_floats(vec3_scale(affine_column(&job->frame->view.to_scene, 2), -1),
                               picture->normals + 3 * at);
        }
}

static void draw_bin(void *context, size_t index, int thread) {
    const Job *job = context;
    const Picture *picture = &job->frame->picture;
    Bin bin;
    size_t count;
    const BinEntry *entries = open_bin(job, index, thread, &bin, &count);
    if (!entries) return;
    bin.heeds_depth = picture->depth;
    for (int y = 0; picture->depth && y < BIN_SIDE; y++) {
        const float *row =
            picture->depth + (size_t)int_min(bin.top + y, picture->height - 1) * (size_t)picture->width;
        for (int x = 0; x < BIN_SIDE; x++)
            bin.limit[bin_place(x, y)] =
                bin.top + y < picture->height && bin.left + x < picture->width ? row[bin.left + x] : INFINITY;
    }
    job->crew->kernels->splat_blend(&bin, job->pass->sprites, entries, count);
    job->crew->kernels->splat_cover(&bin, picture);
    if (picture->depth) write_surfaces(job, &bin, entries);
}

bool splat_pass_draw(SplatPass *pass, const Crew *crew, const Frame *frame, FrameStats *stats) {
    Job job = {.pass = pass, .crew = crew, .frame = frame};
    if (!fill_bins(&job)) return false;
    pool_run(crew->pool, job.bin_count, draw_bin, &job);
    stats->clusters += pass->choice.block_count;
    stats->primitives += starts_of(&job, job.run_count - 1)[job.bin_count - 1];
    return true;
}

bool splat_pass_pick(SplatPass *pass, const Crew *crew, const Frame *frame, int x, int y, float limit,
                     SplatHit *hit) {
    Job job = {.pass = pass, .crew = crew, .frame = frame};
    if (!fill_bins(&job)) return false;
    Bin bin = {.heeds_depth = true};
    size_t count;
    const BinEntry *entries =
        open_bin(&job, (size_t)(y / BIN_SIDE) * job.columns + (size_t)(x / BIN_SIDE), 0, &bin, &count);
    *hit = (SplatHit){0};
    if (!entries) return true;
    for (int i = 0; i < BIN_PIXELS; i++) bin.limit[i] = limit;
    crew->kernels->splat_blend(&bin, pass->sprites, entries, count);
    *hit = hit_at(&job, &bin, entries, x % BIN_SIDE, y % BIN_SIDE);
    return true;
}

void splat_pass_release(SplatPass *pass) {
    splat_choice_release(&pass->choice);
    free(pass->sprites);
    free(pass->tags);
    free(pass->entries);
    free(pass->starts);
    free(pass->spares);
}
