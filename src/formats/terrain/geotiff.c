// The first band of a TIFF file as heights, with holes where an alpha band or a mask is zero. Strips and
// tiles are both blocks, which are decoded in parallel.
#include "base/memory.h"
#include "base/scalar.h"
#include "base/stamp.h"
#include "formats/common/reference.h"
#include "formats/terrain/grid.h"

#include <inttypes.h>

// Whatever the compression, a file may decode to this many times its size, and always to the lesser figure.
enum { MOST_INFLATION = 8192, ALWAYS_ALLOWED_BYTES = 64 << 20 };

enum { MOST_DIRECTORIES = 64 };

// Float rasters mark holes with about -3.4e38, often without saying so or with too few digits to match.
#define ABSURD_HEIGHT 1e30

typedef struct {
    bool tiled;
    uint32_t block_width, block_height;
    size_t blocks_across, block_count, block_size, row_size;
    size_t bits, samples; // the latter counts the bands that are interleaved with ours
    ScalarType type;      // SCALAR_NONE for half floats and for integers of unusual widths
    ScalarClass kind;
} Layout;

typedef struct {
    TiffStream stream;
    uint8_t *block;
} Worker;

typedef struct {
    const InputFile *input; // that holds the band
    unsigned directory;
    size_t band;
    bool is_mask;
    Layout layout;
    const char *name; // for messages; NULL for the heights themselves
    Grid *grid;
    Worker *workers;

    // The rows that are being read.
    size_t first_row, end_row;
    float *heights;
} Job;

// The heights, and then whatever makes holes in them.
typedef struct {
    Job jobs[4];
    size_t count;
    File mask_file;
    InputFile mask_input;
} Bands;

static Match probe(const InputFile *input) {
    return tiff_has_signature(input->bytes, input->size) ? MATCH_CERTAIN : MATCH_NO;
}

static uint16_t short_tag(const TiffStream *tiff, uint32_t tag, uint16_t otherwise) {
    uint16_t value;
    return tiff->TIFFGetField(tiff->handle, tag, &value) ? value : otherwise;
}

static bool read_sample_type(const TiffStream *tiff, Layout *layout, Error *error) {
    uint16_t format = short_tag(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    uint16_t photometric = short_tag(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (photometric > PHOTOMETRIC_MINISBLACK && photometric != PHOTOMETRIC_MASK)
        return error_set(error, "a picture in colour is not terrain; --drape lays a picture over terrain");
    bool interleaved = short_tag(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_CONTIG;
    layout->samples = interleaved ? short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL, 1) : 1;
    layout->bits = short_tag(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    layout->kind = format == SAMPLEFORMAT_IEEEFP ? SCALAR_REAL
                   : format == SAMPLEFORMAT_INT  ? SCALAR_SIGNED
                                                 : SCALAR_UNSIGNED;
    layout->type = layout->bits % 8 == 0 ? scalar_type(layout->kind, layout->bits / 8) : SCALAR_NONE;
    bool unusual = layout->kind == SCALAR_REAL ? layout->bits == 16 : layout->bits > 0 && layout->bits < 32;
    if (format <= SAMPLEFORMAT_VOID && (layout->type != SCALAR_NONE || unusual)) return true;
    return error_set(error, "samples of format %d with %zu bits are not heights that swoop reads", format,
                     layout->bits);
}

static bool read_blocks(const TiffStream *tiff, Grid *grid, Layout *layout, Error *error) {
    uint32_t width = 0, height = 0;
    tiff->TIFFGetField(tiff->handle, TIFFTAG_IMAGEWIDTH, &width);
    tiff->TIFFGetField(tiff->handle, TIFFTAG_IMAGELENGTH, &height);
    if (grid->width && (width != grid->width || height != grid->height))
        return error_set(error, "it is not the size of the heights");
    if (!grid_set_size(grid, width, height, error)) return false;
    layout->tiled = tiff->TIFFIsTiled(tiff->handle);
    layout->block_width = width;
    layout->block_height = height;
    if (layout->tiled) tiff->TIFFGetField(tiff->handle, TIFFTAG_TILEWIDTH, &layout->block_width);
    tiff->TIFFGetField(tiff->handle, layout->tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                       &layout->block_height);
    if (!layout->tiled && layout->block_height > height) layout->block_height = height;
    layout->row_size = (layout->block_width * layout->samples * layout->bits + 7) / 8;
    layout->block_size =
        (size_t)(layout->tiled ? tiff->TIFFTileSize(tiff->handle) : tiff->TIFFStripSize(tiff->handle));
    if (layout->row_size == 0 || layout->block_height == 0 ||
        layout->block_size / layout->row_size != layout->block_height)
        return error_set(error, "strips or tiles of %" PRIu32 " by %" PRIu32 " cells are unusable",
                         layout->block_width, layout->block_height);
    layout->blocks_across = (width - 1) / layout->block_width + 1;
    layout->block_count = layout->blocks_across * ((height - 1) / layout->block_height + 1);
    return true;
}

static bool check_against_file(const TiffStream *tiff, const Layout *layout, size_t file_size, Error *error) {
    double decoded = (double)layout->block_count * (double)layout->block_size;
    if (decoded > ALWAYS_ALLOWED_BYTES && decoded > (double)file_size * MOST_INFLATION)
        return error_set(error, "%zu bytes would decode to %.0f, over the limit of %d times as many",
                         file_size, decoded, MOST_INFLATION);
    for (uint32_t block = 0; block < layout->block_count; block++) {
        int no_offset = 0, no_size = 0;
        uint64_t offset = tiff->TIFFGetStrileOffsetWithErr(tiff->handle, block, &no_offset);
        uint64_t size = tiff->TIFFGetStrileByteCountWithErr(tiff->handle, block, &no_size);
        if (no_offset || no_size || offset > file_size || size > file_size - offset)
            return error_set(error, "offset %zu: cut short in %s %" PRIu32 " of %zu", file_size,
                             layout->tiled ? "tile" : "strip", block + 1, layout->block_count);
    }
    return true;
}

static double half_float(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31  ? NAN
                  : exponent == 0 ? ldexp(fraction, -24)
                                  : ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 ? -size : size;
}

// libtiff leaves whole bytes in the machine's order, and packs other widths from the highest bit down.
static double unusual_sample(const Layout *layout, const uint8_t *row, size_t first_bit) {
    const uint8_t *bytes = row + first_bit / 8;
    if (layout->kind == SCALAR_REAL) return half_float(SCALAR_AT(uint16_t, bytes));
    int64_t value = 0;
    if (layout->bits == 24)
        value = bytes[0] | bytes[1] << 8 | bytes[2] << 16;
    else
        for (size_t bit = first_bit; bit < first_bit + layout->bits; bit++)
            value = 2 * value + (row[bit / 8] >> (7 - bit % 8) & 1);
    int64_t range = (int64_t)1 << layout->bits;
    return (double)(layout->kind == SCALAR_SIGNED && 2 * value >= range ? value - range : value);
}

// A NULL row is of a block that the file leaves out, which GDAL reads as no data, or failing that as zeros.
static void convert_row(const Job *job, const uint8_t *row, size_t count, float *heights) {
    const Layout *layout = &job->layout;
    size_t step = layout->samples * layout->bits, first = job->band % layout->samples * layout->bits;
    double no_data = job->grid->raster.no_data,
           absent = job->grid->raster.has_no_data && !job->is_mask ? NAN : 0;
    if (layout->type == SCALAR_FLOAT32) no_data = (float)no_data;
    if (layout->type == SCALAR_INT16 && isnan(no_data)) no_data = INT16_MIN; // as in SRTM
    bool is_usual =
        row && layout->samples == 1 && !job->is_mask; // and worth a loop that the compiler can vectorize
    if (is_usual && layout->type == SCALAR_INT16) {
        float hole = (float)no_data == no_data ? (float)no_data : NAN;
        for (size_t x = 0; x < count; x++) {
            float sample = SCALAR_AT(int16_t, row + 2 * x);
            heights[x] = sample == hole ? NAN : sample;
        }
        return;
    }
    for (size_t x = 0, bit = first; x < count; x++, bit += step) {
        double sample = !row                          ? absent
                        : layout->type == SCALAR_NONE ? unusual_sample(layout, row, bit)
                                                      : scalar_read(layout->type, row + bit / 8);
        if (job->is_mask)
            heights[x] = sample == 0 ? NAN : heights[x];
        else
            heights[x] = sample == no_data || fabs(sample) > ABSURD_HEIGHT ? NAN : (float)sample;
    }
}

static bool decode_block(const Job *job, Worker *worker, uint32_t index, size_t needed) {
    if (!worker->block) worker->block = memory_array(job->layout.block_size, 1);
    if (!worker->block) return error_out_of_memory(&worker->stream.complaint);
    tmsize_t size = (tmsize_t)job->layout.block_size;
    size = job->layout.tiled
               ? worker->stream.TIFFReadEncodedTile(worker->stream.handle, index, worker->block, size)
               : worker->stream.TIFFReadEncodedStrip(worker->stream.handle, index, worker->block, size);
    return size >= (tmsize_t)needed;
}

static bool read_block(void *context, size_t index, int worker_index, Error *error) {
    Job *job = context;
    Worker *worker = &job->workers[worker_index];
    progress_advance(job->input->def->progress, 1);
    const Layout *layout = &job->layout;
    const Grid *grid = job->grid;
    index += job->first_row / layout->block_height * layout->blocks_across;
    size_t left = index % layout->blocks_across * layout->block_width;
    size_t top = index / layout->blocks_across * layout->block_height;
    size_t columns = grid->width - left < layout->block_width ? grid->width - left : layout->block_width;
    size_t rows = grid->height - top < layout->block_height ? grid->height - top : layout->block_height;
    index +=
        job->band / layout->samples * layout->block_count; // bands that are not interleaved follow each other
    TiffStream *tiff = &worker->stream;
    bool opened =
        tiff->handle || (tiff_open(tiff, job->input->bytes, job->input->size) &&
                         (job->directory == 0 || tiff->TIFFSetDirectory(tiff->handle, job->directory)));
    bool left_out =
        opened && worker->stream.TIFFGetStrileByteCount(worker->stream.handle, (uint32_t)index) == 0;
    if (!opened || (!left_out && !decode_block(job, worker, (uint32_t)index, rows * layout->row_size))) {
        const char *cause = worker->stream.complaint.message;
        return error_set(error, "%s %zu: %s", layout->tiled ? "tile" : "strip", index + 1,
                         *cause ? cause : "damaged");
    }
    for (size_t y = top > job->first_row ? top : job->first_row; y < top + rows && y < job->end_row; y++)
        convert_row(job, left_out ? NULL : worker->block + (y - top) * layout->row_size, columns,
                    job->heights + (y - job->first_row) * grid->width + left);
    return true;
}

static bool blame(const Job *job, Error *error) { return job->name && error_prefix(error, "%s", job->name); }

static bool read_rows(void *context, size_t first_row, size_t row_count, float *samples, Error *error) {
    Bands *bands = context;
    for (Job *job = bands->jobs; job < bands->jobs + bands->count; job++) {
        job->first_row = first_row;
        job->end_row = first_row + row_count;
        job->heights = samples;
        size_t block_rows =
            (job->end_row - 1) / job->layout.block_height + 1 - first_row / job->layout.block_height;
        if (!input_run_tasks(job->input, block_rows * job->layout.blocks_across, read_block, job, error))
            return blame(job, error);
        if (job->input->mapped) file_evict(job->input->bytes, job->input->size);
    }
    return true;
}

// `tiff` is at the job's directory.
static bool add_band(Bands *bands, const TiffStream *tiff, Job job, Error *error) {
    if (!read_sample_type(tiff, &job.layout, error) || !read_blocks(tiff, job.grid, &job.layout, error) ||
        !check_against_file(tiff, &job.layout, job.input->size, error))
        return blame(&job, error);
    job.workers = memory_zeroed((size_t)pool_size(job.input->def->pool), sizeof *job.workers);
    if (!job.workers) return error_out_of_memory(error);
    bands->jobs[bands->count++] = job;
    return true;
}

static void release_bands(Bands *bands) {
    for (Job *job = bands->jobs; job < bands->jobs + bands->count; job++) {
        for (int i = 0; i < pool_size(job->input->def->pool); i++) {
            tiff_close(&job->workers[i].stream);
            free(job->workers[i].block);
        }
        free(job->workers);
    }
    file_close(&bands->mask_file);
}

static bool find_alpha(Bands *bands, const TiffStream *tiff, const InputFile *input, Grid *grid,
                       Error *error) {
    uint16_t count = 0, *kinds = NULL, samples = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    if (!tiff->TIFFGetField(tiff->handle, TIFFTAG_EXTRASAMPLES, &count, &kinds) || count >= samples)
        return true;
    for (size_t i = 0; i < count; i++)
        if (kinds[i] == EXTRASAMPLE_ASSOCALPHA || kinds[i] == EXTRASAMPLE_UNASSALPHA)
            return add_band(bands, tiff,
                            (Job){input, .band = samples - count + i, .is_mask = true, .name = "alpha band",
                                  .grid = grid},
                            error);
    return true;
}

// A mask is a directory of its own, among the overviews and their masks.
static bool find_inner_mask(Bands *bands, const TiffStream *tiff, const InputFile *input, Grid *grid,
                            Error *error) {
    for (unsigned directory = 1; directory < MOST_DIRECTORIES && tiff->TIFFReadDirectory(tiff->handle);
         directory++) {
        uint32_t kind = 0;
        if (tiff->TIFFGetField(tiff->handle, TIFFTAG_SUBFILETYPE, &kind) && kind == FILETYPE_MASK)
            return add_band(bands, tiff,
                            (Job){input, directory, .is_mask = true, .name = "mask", .grid = grid}, error);
    }
    return true;
}

static bool find_mask_file(Bands *bands, const InputFile *input, Grid *grid, Error *error) {
    File *file = &bands->mask_file;
    if (!reference_open_sidecar(input, "msk", file)) return true;
    grid->digest = digest_add(grid->digest, file->bytes, file->size);
    bands->mask_input = (InputFile){.bytes = file->bytes, .size = file->size, .def = input->def};
    Job job = {&bands->mask_input, .is_mask = true, .name = "its .msk file", .grid = grid};
    TiffStream tiff;
    bool ok = tiff_open(&tiff, file->bytes, file->size)
                  ? add_band(bands, &tiff, job, error)
                  : error_set(error, "%s: %s", job.name, tiff.complaint.message);
    tiff_close(&tiff);
    return ok;
}

// Overviews follow each other from the largest to the smallest. Returns 0 for none.
static unsigned find_overview(const TiffStream *tiff, size_t most_cells) {
    for (unsigned directory = 1; directory < MOST_DIRECTORIES && tiff->TIFFReadDirectory(tiff->handle);
         directory++) {
        uint32_t kind = 0, width = 0, height = 0;
        tiff->TIFFGetField(tiff->handle, TIFFTAG_SUBFILETYPE, &kind);
        tiff->TIFFGetField(tiff->handle, TIFFTAG_IMAGEWIDTH, &width);
        tiff->TIFFGetField(tiff->handle, TIFFTAG_IMAGELENGTH, &height);
        if (kind == FILETYPE_REDUCEDIMAGE && (uint64_t)width * height <= most_cells) return directory;
    }
    return 0;
}

static GridOverview read_overview(void *context, size_t most_cells) {
    const Bands *full = context;
    const InputFile *input = full->jobs->input;
    TiffStream tiff;
    // With a mask, what lies in its holes is not heights.
    if (full->count > 1 || !tiff_open(&tiff, input->bytes, input->size)) return (GridOverview){0};
    unsigned directory = find_overview(&tiff, most_cells);
    Grid grid = {.raster = full->jobs->grid->raster};
    Bands bands = {0};
    Error ignored;
    bool ok = directory > 0 && add_band(&bands, &tiff, (Job){input, directory, .grid = &grid}, &ignored) &&
              grid_allocate(&grid, &ignored) && read_rows(&bands, 0, grid.height, grid.heights, &ignored);
    release_bands(&bands);
    tiff_close(&tiff);
    if (ok) return (GridOverview){grid.width, grid.height, grid.heights};
    free(grid.heights);
    return (GridOverview){0};
}

static bool read_geotiff(const InputFile *input, Scene *scene, Error *error) {
    TiffStream tiff;
    if (!tiff_open(&tiff, input->bytes, input->size))
        return error_set(error, "header: %s", tiff.complaint.message);
    Bands bands = {0};
    Grid grid = {.raster = raster_describe(input, &tiff, scene),
                 .read = read_rows,
                 .read_overview = read_overview,
                 .context = &bands};
    bool ok = add_band(&bands, &tiff, (Job){input, .grid = &grid}, error) &&
              find_alpha(&bands, &tiff, input, &grid, error) &&
              find_inner_mask(&bands, &tiff, input, &grid, error) &&
              find_mask_file(&bands, input, &grid, error);
    tiff_close(&tiff);
    grid.band_rows = bands.jobs->layout.block_height;
    size_t block_count = 0;
    for (size_t i = 0; i < bands.count; i++) block_count += bands.jobs[i].layout.block_count;
    progress_begin(input->def->progress, "reading", block_count);
    ok = grid_finish(&grid, ok, input, scene, error);
    release_bands(&bands);
    return ok;
}

const Reader geotiff_reader = {
    {"geotiff", "GeoTIFF terrain", "tif tiff", ""}, probe, read_geotiff, grid_find_references};
