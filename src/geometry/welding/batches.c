// A counting sort on a grid. The cells are numbered along the Z curve (Morton, 1966), so that every aligned
// run of them is a box, and a batch is the largest such run that is within the limit. A cell over the limit
// gets its own grid.
#include "geometry/welding/batches.h"

#include "base/float4.h"
#include "base/memory.h"

enum {
    MAX_GRID_BITS = 6,                    // 64^3 cells, whose tallies take 1 MiB
    LENGTH_BITS = 32 - 3 * MAX_GRID_BITS, // of a run, below its cell
    MAX_LENGTH = (1 << LENGTH_BITS) - 1,
    MAX_DEPTH = 12, // of grids within cells. What is still together then is cut in the file's order
    SAMPLES = 1024,
    MAX_SLICES = 128, // the tasks of one sort, each of which has a count for every part
    SMALLEST_SLICE = 8192,
    MAX_TALLIES = 8, // more threads would spend longer adding up their tallies than they save
    PREFETCH_DISTANCE = 128
};

typedef struct {
    const Mesh *mesh;
    const uint32_t *input; // NULL: 0, 1, 2...
    uint32_t *output;
    size_t count, limit, grain;

    Float4 origin, scale, last_cell;
    int bits;                            // of each coordinate
    uint32_t spread[1 << MAX_GRID_BITS]; // a coordinate's bits, three places apart
    size_t cell_count, tally_count;
    uint32_t *vertex_cells;
    // Neighbours in a file tend to share a cell, so the cells are run-length encoded. Each slice of `grain`
    // primitives writes its runs from one after its own first place.
    uint32_t *runs;
    size_t run_ends[MAX_SLICES];
    uint32_t *tallies; // [tally][cell]

    uint32_t *part_of_cell; // before that is known, how many primitives lie in earlier cells
    size_t part_count;
    uint32_t *places; // [slice][part]: a count, then where the slice writes next
} Sort;

// Cutting by the low corner of a primitive's box leaves smoother borders than cutting by its centre: all the
// triangles around a vertex on the low side stay together.
static inline Float4 low_corner(const Sort *sort, size_t index) {
    const Mesh *mesh = sort->mesh;
    size_t primitive = sort->input ? sort->input[index] : index;
    if (mesh->kind == PRIMITIVE_TRIANGLES && !mesh->indices) {
        // A soup's corners lie together, so three loads fetch them without leaving the triangle.
        const float *p = mesh->positions + 9 * primitive;
        Float4 last = float4_load(p + 5);
        return float4_min(float4_min(float4_load(p), float4_load(p + 3)),
                          __builtin_shufflevector(last, last, 1, 2, 3, 3));
    }
    Float4 low = float4_all(INFINITY);
    for (int corner = 0; corner < (int)mesh->kind; corner++)
        low = float4_min(float4_from_xyz(mesh->positions + 3 * (size_t)mesh_corner(mesh, primitive, corner)),
                         low);
    return low;
}

// A sample is enough, since whatever lies outside the grid goes to the nearest cell.
static void place_grid(Sort *sort) {
    Box box = box_empty();
    // Steps of the golden ratio, which no period in the file can keep time with.
    for (uint64_t i = 0; i < SAMPLES; i++) {
        Float4 p = low_corner(sort, (size_t)((i * 0x9E3779B9U & UINT32_MAX) * sort->count >> 32));
        if (float4_is_finite(p)) box = box_include(box, p);
    }
    // A surface meets about 4^bits cells. Each should hold a sixteenth of a batch, so that batches come out
    // full.
    sort->bits = 2;
    while (sort->bits < MAX_GRID_BITS && sort->limit << 2 * sort->bits < 16 * sort->count) sort->bits++;
    sort->cell_count = (size_t)1 << 3 * sort->bits;
    sort->origin = box.min;
    sort->last_cell = float4_all((float)((1 << sort->bits) - 1));
    sort->scale = float4_all((float)(1 << sort->bits) / float4_largest(box_size(box)));
    for (uint32_t i = 1; i < COUNT_OF(sort->spread); i++)
        sort->spread[i] = sort->spread[i >> 1] << 3 | (i & 1);
}

static inline uint32_t cell_of(const Sort *sort, Float4 position) {
    Float4 place = float4_max((position - sort->origin) * sort->scale, float4_all(0));
    Int4 cell = __builtin_convertvector(float4_min(place, sort->last_cell), Int4);
    return sort->spread[cell[0]] | sort->spread[cell[1]] << 1 | sort->spread[cell[2]] << 2;
}

static inline uint32_t run_cell(uint32_t run) { return run >> LENGTH_BITS; }
static inline uint32_t run_length(uint32_t run) { return run & MAX_LENGTH; }

typedef struct {
    uint32_t *place, run; // the latest
} RunWriter;

static inline void add_to_runs(RunWriter *writer, uint32_t cell) {
    // The difference is the run's length if the cell is the same, and otherwise more than any.
    uint32_t empty = cell << LENGTH_BITS, is_new = writer->run - empty >= MAX_LENGTH;
    writer->place += is_new;
    *writer->place = writer->run = (is_new ? empty : writer->run) + 1;
}

// `place` starts one before the slice, after a full run. So `runs` has a spare place at its start.
static inline RunWriter start_runs(const Sort *sort, size_t begin) {
    return (RunWriter){sort->runs + begin, MAX_LENGTH};
}

static void find_cells(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    Sort *sort = context;
    RunWriter writer = start_runs(sort, begin);
    for (size_t i = begin; i < end; i++) add_to_runs(&writer, cell_of(sort, low_corner(sort, i)));
    sort->run_ends[begin / sort->grain] = (size_t)(writer.place + 1 - sort->runs);
}

static void find_vertex_cells(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Sort *sort = context;
    for (size_t i = begin; i < end; i++)
        sort->vertex_cells[i] = cell_of(sort, float4_from_xyz(sort->mesh->positions + 3 * i));
}

// The bits of one coordinate order the cells as that coordinate does, even while they are spread.
static void combine_vertex_cells(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    enum { X = 0111111, Y = X << 1, Z = X << 2 }; // octal: every third bit
    Sort *sort = context;
    RunWriter writer = start_runs(sort, begin);
    const uint32_t *of_vertex = sort->vertex_cells, *corners = sort->mesh->indices + 3 * begin;
    for (size_t i = begin; i < end; i++, corners += 3) {
        for (int corner = 0; i + PREFETCH_DISTANCE < end && corner < 3; corner++)
            __builtin_prefetch(of_vertex + corners[3 * PREFETCH_DISTANCE + corner]);
        int a = (int)of_vertex[corners[0]], b = (int)of_vertex[corners[1]], c = (int)of_vertex[corners[2]];
        add_to_runs(&writer,
                    (uint32_t)(int_min(int_min(a & X, b & X), c & X) | int_min(int_min(a & Y, b & Y), c & Y) |
                               int_min(int_min(a & Z, b & Z), c & Z)));
    }
    sort->run_ends[begin / sort->grain] = (size_t)(writer.place + 1 - sort->runs);
}

// Where triangles share vertices, fetching a cell for each corner misses the cache less than a position does.
static void fill_cells(Sort *sort, Pool *pool) {
    const Mesh *mesh = sort->mesh;
    if (mesh->kind == PRIMITIVE_TRIANGLES && mesh->indices && !sort->input &&
        mesh->vertex_count <= sort->count) {
        sort->vertex_cells = sort->output; // which is not needed yet
        pool_run_ranges(pool, mesh->vertex_count, sort->grain, find_vertex_cells, sort);
        pool_run_ranges(pool, sort->count, sort->grain, combine_vertex_cells, sort);
    } else {
        pool_run_ranges(pool, sort->count, sort->grain, find_cells, sort);
    }
}

static void tally_cells(void *context, size_t index, int worker) {
    (void)worker;
    const Sort *sort = context;
    uint32_t *tally = sort->tallies + index * sort->cell_count;
    for (size_t slice = index; slice * sort->grain < sort->count; slice += sort->tally_count)
        for (size_t i = slice * sort->grain + 1; i < sort->run_ends[slice]; i++)
            tally[run_cell(sort->runs[i])] += run_length(sort->runs[i]);
}

// Joins the cells [first, first + count) into parts. Small neighbours stay apart: they may be far apart.
static void choose_parts(Sort *sort, size_t first, size_t count) {
    uint32_t *table = sort->part_of_cell, inside = table[first + count] - table[first];
    if (inside > sort->limit && count > 1) {
        choose_parts(sort, first, count / 2);
        choose_parts(sort, first + count / 2, count / 2);
    } else if (inside > 0) {
        for (size_t cell = first; cell < first + count; cell++) table[cell] = (uint32_t)sort->part_count;
        sort->part_count++;
    }
}

// Also changes the runs' cells into parts, of which there are no more.
static void count_parts(void *context, size_t slice, int worker) {
    (void)worker;
    const Sort *sort = context;
    uint32_t *counts = sort->places + slice * sort->part_count;
    for (size_t i = slice * sort->grain + 1; i < sort->run_ends[slice]; i++) {
        uint32_t part = sort->part_of_cell[run_cell(sort->runs[i])], length = run_length(sort->runs[i]);
        sort->runs[i] = part << LENGTH_BITS | length;
        counts[part] += length;
    }
}

static void scatter(void *context, size_t slice, int worker) {
    (void)worker;
    const Sort *sort = context;
    uint32_t *places = sort->places + slice * sort->part_count;
    for (size_t item = slice * sort->grain, i = item + 1; i < sort->run_ends[slice];) {
        uint32_t part = run_cell(sort->runs[i]), length = 0, *output = sort->output + places[part];
        do length += run_length(sort->runs[i]);
        while (++i < sort->run_ends[slice] && run_cell(sort->runs[i]) == part);
        places[part] += length;
        for (size_t end = item + length; item < end; item++)
            *output++ = sort->input ? sort->input[item] : (uint32_t)item;
    }
}

// Returns the end of each part in the output, within `sort->places`, or NULL when out of memory.
static const uint32_t *sort_into_parts(Sort *sort, Pool *pool) {
    place_grid(sort);
    sort->grain = sort->count / MAX_SLICES + SMALLEST_SLICE;
    sort->tally_count = (size_t)int_min(pool_size(pool), MAX_TALLIES);
    sort->runs = memory_array(sort->count + 1, sizeof(uint32_t));
    sort->tallies = memory_zeroed(sort->tally_count * sort->cell_count, sizeof(uint32_t));
    sort->part_of_cell = memory_zeroed(sort->cell_count + 1, sizeof(uint32_t));
    if (!sort->runs || !sort->tallies || !sort->part_of_cell) return NULL;
    fill_cells(sort, pool);
    pool_run(pool, sort->tally_count, tally_cells, sort);
    uint32_t before = 0;
    for (size_t cell = 0; cell < sort->cell_count; cell++) {
        for (size_t i = 0; i < sort->tally_count; i++) before += sort->tallies[i * sort->cell_count + cell];
        sort->part_of_cell[cell + 1] = before;
    }
    assert(before == sort->count);
    choose_parts(sort, 0, sort->cell_count);

    size_t slices = (sort->count + sort->grain - 1) / sort->grain;
    sort->places = memory_zeroed(slices * sort->part_count, sizeof(uint32_t));
    if (!sort->places) return NULL;
    pool_run(pool, slices, count_parts, sort);
    uint32_t next = 0;
    for (size_t part = 0; part < sort->part_count; part++) {
        for (size_t slice = 0; slice < slices; slice++) {
            uint32_t *place = &sort->places[slice * sort->part_count + part], count = *place;
            *place = next;
            next += count;
        }
    }
    pool_run(pool, slices, scatter, sort);
    return sort->places + (slices - 1) * sort->part_count;
}

static bool cut_in_order(Batches *batches, size_t begin, size_t end, size_t limit) {
    while (begin < end) {
        if (!ARRAY_RESERVE(batches->ends, batches->capacity, batches->count + 1)) return false;
        begin = batches->ends[batches->count++] = end - begin > limit ? begin + limit : end;
    }
    return true;
}

// At depth 0 the primitives are yet to be listed.
static bool divide(Batches *batches, const Mesh *mesh, size_t begin, size_t end, size_t limit, int depth,
                   Pool *pool) {
    if (end - begin <= limit || depth == MAX_DEPTH) return cut_in_order(batches, begin, end, limit);
    Sort sort = {.mesh = mesh, .output = batches->primitives + begin, .count = end - begin, .limit = limit};
    uint32_t *input = depth ? memory_copy(sort.output, sort.count, sizeof *input) : NULL;
    if (depth && !input) return false;
    sort.input = input;
    const uint32_t *ends = sort_into_parts(&sort, pool);
    free(input);
    free(sort.runs);
    free(sort.tallies);
    free(sort.part_of_cell);
    bool ok = ends;
    for (size_t part = 0; ok && part < sort.part_count; part++)
        ok = divide(batches, mesh, begin + (part ? ends[part - 1] : 0), begin + ends[part], limit,
                    sort.part_count > 1 ? depth + 1 : MAX_DEPTH, pool);
    free(sort.places);
    return ok;
}

bool batches_build(Batches *batches, const Mesh *mesh, size_t limit, Pool *pool) {
    *batches = (Batches){.primitives = memory_array(mesh->primitive_count, sizeof(uint32_t))};
    if (!batches->primitives) return false;
    if (mesh->primitive_count <= limit)
        for (uint32_t i = 0; i < mesh->primitive_count; i++) batches->primitives[i] = i;
    return divide(batches, mesh, 0, mesh->primitive_count, limit, 0, pool);
}

void batches_release(Batches *batches) {
    free(batches->primitives);
    free(batches->ends);
    *batches = (Batches){0};
}
