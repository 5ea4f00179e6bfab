// Finds the chunks, and has a codec decode each in a task of its own.
#include "formats/laz/laz.h"

#include "base/memory.h"
#include "formats/laz/chunk.h"
#include "formats/laz/residual.h"

// Offsets in the description, which ends with a type, a size and a version for each item of a record.
enum { COMPRESSOR = 0, CODER = 2, CHUNK_POINTS = 12, ITEM_COUNT = 32, ITEMS = 34, ITEM_SIZE = 6 };
enum { UNCHUNKED = 1, CHUNKED = 2, LAYERED = 3 };
// A point's first symbol is one of 64 or more, each of which keeps a 2^-15 share of the interval. With its
// coordinates, even a point that repeats the last takes over a 200th of a bit.
enum { MOST_POINTS_IN_BYTE = 1600 };
#define CHUNKS_VARY UINT32_MAX

typedef struct {
    const InputFile *input;
    const LazDef *def;
    const BinaryCloud *cloud;
    const LazCodec *codec;
    LazItems items;
    CloudPart *parts; // for each chunk that has points
    LazChunk *chunks;
    size_t chunk_count;
} Laz;

static bool add_item(LazItems *items, const uint8_t *item, bool is_layered, Error *error) {
    enum {
        BYTES = 0,
        CORE = 6,
        TIME,
        COLOUR,
        WAVEFORM,
        CORE_14,
        COLOUR_14,
        INFRARED_14,
        WAVEFORM_14,
        BYTES_14
    };
    static const uint8_t sizes[] = {
        [CORE] = 20,     [TIME] = 8,        [COLOUR] = 6,       [WAVEFORM] = 29, [CORE_14] = 30,
        [COLOUR_14] = 6, [INFRARED_14] = 8, [WAVEFORM_14] = 29, [BYTES_14] = 0};
    int type = SCALAR_AT(uint16_t, item), size = SCALAR_AT(uint16_t, item + 2),
        version = SCALAR_AT(uint16_t, item + 4);
    bool is_bytes = type == BYTES || type == BYTES_14, is_core = type == CORE || type == CORE_14;
    if (type > BYTES_14 || (type >= CORE_14) != is_layered || size == 0 ||
        (!is_bytes && size != sizes[type]) || is_core != (items->size == 0) || items->extra)
        return error_set(error, "an item of type %d and %d bytes does not fit the point format", type, size);
    if (is_layered ? version != 3 && version != 4 : version != 2 && type != WAVEFORM)
        return error_set(error, "version %d of the code is not read; compress the file again with laszip",
                         version);
    if (type == TIME) items->time = items->size;
    if (type == COLOUR || type == COLOUR_14 || type == INFRARED_14) items->colour = items->size;
    if (type == INFRARED_14) items->infrared = items->size + sizes[COLOUR];
    if (type == WAVEFORM || type == WAVEFORM_14) items->waveform = items->size;
    if (is_bytes) items->extra = items->size;
    if (is_core) items->mixes_channels = version == 3;
    items->size += (size_t)size;
    return true;
}

static bool read_items(Laz *laz, const LazDef *def, Error *error) {
    const uint8_t *bytes = (const uint8_t *)def->description.at;
    size_t size = text_length(def->description),
           count = size >= ITEMS ? SCALAR_AT(uint16_t, bytes + ITEM_COUNT) : 0;
    if (count == 0 || size < ITEMS + count * ITEM_SIZE)
        return error_set(error, "the record that describes the compression is cut short");
    int compressor = SCALAR_AT(uint16_t, bytes + COMPRESSOR);
    if (SCALAR_AT(uint16_t, bytes + CODER) != 0 ||
        (def->is_layered ? compressor != LAYERED : compressor != UNCHUNKED && compressor != CHUNKED))
        return error_set(error, "compressor %d is not known for this point format", compressor);
    for (size_t i = 0; i < count; i++)
        if (!add_item(&laz->items, bytes + ITEMS + i * ITEM_SIZE, def->is_layered, error)) return false;
    return laz->items.size == def->record_size ||
           error_set(error, "the compressed points take %zu bytes, but the header says %zu", laz->items.size,
                     def->record_size);
}

static bool allocate_chunks(Laz *laz, size_t count, Error *error) {
    laz->parts = memory_array(count, sizeof *laz->parts);
    laz->chunks = memory_array(count, sizeof *laz->chunks);
    return (laz->parts && laz->chunks) || error_out_of_memory(error);
}

static bool add_chunk(Laz *laz, size_t at, size_t size, CloudPart part, Error *error) {
    if (size <= laz->items.size || part.count / MOST_POINTS_IN_BYTE > size)
        return error_set(error, "offset %zu: %zu bytes cannot hold %zu points", at, size, part.count);
    part.offset = at;
    laz->parts[laz->chunk_count] = part;
    laz->chunks[laz->chunk_count++] = (LazChunk){laz->input->bytes + at, size, part.count};
    return true;
}

// The points start with the offset of a table, which has each chunk's size and perhaps its count of points,
// coded by how they differ from the last. A writer that cannot seek puts that offset at the file's end.
static bool read_chunk_table(Laz *laz, size_t start, uint32_t chunk_points, Error *error) {
    const InputFile *input = laz->input;
    size_t at = start + sizeof(uint64_t), first = 0, total = laz->cloud->count;
    uint64_t table = at <= input->size ? SCALAR_AT(uint64_t, input->bytes + start) : input->size;
    if (table == UINT64_MAX) table = SCALAR_AT(uint64_t, input->bytes + input->size - sizeof table);
    if (table < at)
        return error_set(error, "offset %zu: there is no table of chunks, as if the writer was interrupted",
                         start);
    if (table > input->size - 8)
        return error_set(error, "offset %zu: cut short before the table of chunks", input->size);
    size_t count = SCALAR_AT(uint32_t, input->bytes + table + 4);
    if (SCALAR_AT(uint32_t, input->bytes + table) != 0 || count > table - at)
        return error_set(error, "offset %zu: the table of chunks is damaged", (size_t)table);
    if (!allocate_chunks(laz, count, error)) return false;
    _Alignas(SymbolModel) uint8_t models[RESIDUAL_MODELS * MODEL_BYTES];
    ModelArena arena = {models, models + sizeof models};
    Decoder decoder = decoder_start(input->bytes + table + 8, input->size - table - 8, &arena);
    Residuals residuals = {0};
    uint32_t points = 0, size = 0;
    for (size_t i = 0; i < count; i++, at += size, first += points) {
        if (chunk_points == CHUNKS_VARY)
            points += decode_residual(&decoder, &residuals, 32, 0);
        else
            points = (uint32_t)(total - first < chunk_points ? total - first : chunk_points);
        size += decode_residual(&decoder, &residuals, 32, 1);
        if (decoder.taken > decoder.size || size > table - at || points > total - first)
            return error_set(error, "offset %zu: the table of chunks is damaged or cut short", (size_t)table);
        if (points > 0 && !add_chunk(laz, at, size, (CloudPart){.first = first, .count = points}, error))
            return false;
    }
    return first == total ||
           error_set(error, "offset %zu: the chunks hold %zu of %zu points", (size_t)table, first, total);
}

static bool find_chunks(Laz *laz, const LazDef *def, Error *error) {
    const uint8_t *description = (const uint8_t *)def->description.at;
    if (SCALAR_AT(uint16_t, description + COMPRESSOR) != UNCHUNKED)
        return read_chunk_table(laz, def->start, SCALAR_AT(uint32_t, description + CHUNK_POINTS), error);
    return allocate_chunks(laz, 1, error) && add_chunk(laz, def->start, laz->input->size - def->start,
                                                       (CloudPart){.count = laz->cloud->count}, error);
}

static bool locate_chunks(void *context, CloudSource *source, Error *error) {
    Laz *laz = context;
    bool ok = find_chunks(laz, laz->def, error);
    source->parts = laz->parts;
    source->part_count = laz->chunk_count;
    return ok;
}

static bool has_huge_chunks(const LazDef *def) {
    enum { LARGE_CHUNK = 1 << 22 };
    const uint8_t *description = (const uint8_t *)def->description.at;
    uint32_t points = SCALAR_AT(uint32_t, description + CHUNK_POINTS);
    return SCALAR_AT(uint16_t, description + COMPRESSOR) == UNCHUNKED ||
           (points > LARGE_CHUNK && points != CHUNKS_VARY);
}

static void mark_wanted(const Laz *laz, const RecordLayout *layout, bool *wanted) {
    wanted[laz->cloud->withheld_offset] = true;
    for (const Column *column = layout->columns; column < layout->columns + layout->column_count; column++)
        if (column->field || (column->role >= ROLE_X && column->role <= ROLE_BLUE))
            memset(wanted + column->offset, true, column->components * scalar_size(column->type));
}

static bool decode_records(const Laz *laz, void *state, LazChunk chunk, const CloudTaker *taker,
                           uint8_t *records) {
    size_t size = laz->items.size, filled = 1;
    memcpy(records, chunk.bytes, size);
    for (size_t done = 1; done < taker->count; done++) {
        const uint8_t *last = records + (filled - 1) * size;
        if (filled == BATCH_RECORDS) {
            if (!laz->codec->is_sound(state, false)) return false;
            cloud_take(taker, records, done - filled, filled);
            filled = 0;
        }
        laz->codec->next(state, last, records + filled++ * size);
    }
    cloud_take(taker, records, taker->count - filled, filled);
    return chunk.count == 1 || laz->codec->is_sound(state, taker->count == chunk.count);
}

static bool decode_chunk(const void *context, size_t index, const CloudTaker *taker, Error *error) {
    const Laz *laz = context;
    LazChunk chunk = laz->chunks[index];
    LazItems items = laz->items;
    // Only the pages of the models that are used will be touched.
    size_t model_bytes = laz->codec->most_models(&items) * MODEL_BYTES;
    uint8_t *models = malloc(model_bytes), *records = memory_array(BATCH_RECORDS, items.size);
    void *state = memory_zeroed(1, laz->codec->state_bytes(&items));
    bool *wanted = memory_zeroed(items.size, sizeof *wanted), ok = models && records && state && wanted;
    if (ok) {
        mark_wanted(laz, taker->layout, wanted);
        items.wanted = wanted;
        ModelArena arena = {models, models + model_bytes};
        ok = (laz->codec->start(state, &items, chunk, &arena) &&
              decode_records(laz, state, chunk, taker, records)) ||
             error_set(error, "offset %zu: chunk %zu of %zu, from point %zu on, is damaged",
                       (size_t)(chunk.bytes - laz->input->bytes), index + 1, laz->chunk_count,
                       laz->parts[index].first);
    } else {
        error_out_of_memory(error);
    }
    if (!taker->sample) input_consume(laz->input, chunk.bytes, chunk.size);
    free(models);
    free(records);
    free(state);
    free(wanted);
    return ok;
}

bool laz_read(const LazDef *def, BinaryCloud *cloud, const InputFile *input, Scene *scene, Error *error) {
    Laz laz = {
        .input = input, .def = def, .cloud = cloud, .codec = def->is_layered ? &laz_layered : &laz_pointwise};
    if (!read_items(&laz, def, error))
        return error_prefix(error, "offset %zu",
                            (size_t)((const uint8_t *)def->description.at - input->bytes));
    CloudSource source = {locate_chunks, decode_chunk, &laz, .is_one_piece = has_huge_chunks(def)};
    bool ok = cloud_read_parts(cloud, source, input, scene, error);
    free(laz.chunks);
    return ok;
}
