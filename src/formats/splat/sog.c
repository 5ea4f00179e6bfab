// PlayCanvas's SOG, version 2: meta.json names lossless images, which have a pixel for each splat. They lie
// beside it, or with it in one ZIP archive.
#include "base/memory.h"
#include "formats/common/json.h"
#include "formats/common/package.h"
#include "formats/common/reference.h"
#include "formats/common/text.h"
#include "formats/splat/capture.h"
#include "images/decode.h"

#include <string.h>

enum { LOW_BYTES, HIGH_BYTES, TURNS, SCALES, COLOURS, PALETTE, LABELS, IMAGE_COUNT };
enum { CODEBOOK_SIZE = 256, PALETTE_COLUMNS = 64, PROBED_BYTES = 1 << 16 };

static const struct {
    const char *section;
    size_t file;
} image_names[IMAGE_COUNT] = {{"means", 0}, {"means", 1}, {"quats", 0}, {"scales", 0},
                              {"sh0", 0},   {"shN", 0},   {"shN", 1}};

typedef struct {
    const InputFile *input;
    Package package; // its `zip` is NULL for a folder
    size_t meta_entry, count, degree;
    double least[3], most[3], codebooks[IMAGE_COUNT][CODEBOOK_SIZE];
    File files[IMAGE_COUNT];
    const char *names[IMAGE_COUNT];
    DecodedImage images[IMAGE_COUNT];
} Sog;

static bool is_archive(const InputFile *input) {
    return input->size > 4 && memcmp(input->bytes, "PK\3\4", 4) == 0;
}

static Match probe(const InputFile *input) {
    size_t size = input->size < PROBED_BYTES ? input->size : PROBED_BYTES;
    if (is_archive(input))
        return memmem(input->bytes + input->size - size, size, "means_l.webp", 12) ? MATCH_CERTAIN : MATCH_NO;
    Text start = text_trim(text_sample(input));
    return text_peek(&start) == '{' && memmem(input->bytes, size, "\"means\"", 7) &&
                   memmem(input->bytes, size, "\"quats\"", 7)
               ? MATCH_CERTAIN
               : MATCH_NO;
}

// From 0 for red to 3 for alpha.
static uint32_t channel(Pixel pixel, int which) { return pixel >> (which == 3 ? 24 : 16 - 8 * which) & 255; }

static void fetch(const void *context, size_t index, Gaussian *gaussian) {
    const Sog *sog = context;
    Pixel own[IMAGE_COUNT] = {0};
    for (int i = 0; i < IMAGE_COUNT; i++) {
        const Texture *image = &sog->images[i].texture;
        if (i != PALETTE && sog->names[i])
            own[i] = texture_row(image, (int)(index / (size_t)image->width))[index % (size_t)image->width];
    }
    float scale[3], others[3], turn[4];
    for (int i = 0; i < 3; i++) {
        double share = (channel(own[HIGH_BYTES], i) * 256 + channel(own[LOW_BYTES], i)) / 65535.0;
        double logarithm = sog->least[i] + share * (sog->most[i] - sog->least[i]);
        gaussian->centre[i] = (float)copysign(expm1(fabs(logarithm)), logarithm);
        gaussian->harmonics[0][i] = (float)sog->codebooks[COLOURS][channel(own[COLOURS], i)];
        scale[i] = (float)exp(sog->codebooks[SCALES][channel(own[SCALES], i)]);
        others[i] = ((float)channel(own[TURNS], i) / 255 - 0.5F) * sqrtf(2);
    }
    gaussian->opacity = (float)channel(own[COLOURS], 3) / 255;
    capture_complete_turn(others, (int)(channel(own[TURNS], 3) & 3), turn); // stored as 252 to 255
    gaussian_set_shape(gaussian, turn, scale);

    const Texture *palette = &sog->images[PALETTE].texture;
    int label = (int)(channel(own[LABELS], 0) + 256 * channel(own[LABELS], 1)),
        count = splat_harmonics((int)sog->degree) - 1;
    for (int k = 0; k < count && label / PALETTE_COLUMNS < palette->height; k++) {
        Pixel entry = texture_row(palette, label / PALETTE_COLUMNS)[label % PALETTE_COLUMNS * count + k];
        for (int i = 0; i < 3; i++)
            gaussian->harmonics[1 + k][i] = (float)sog->codebooks[PALETTE][channel(entry, i)];
    }
}

static bool open_image(Sog *sog, const JsonValue *top, int image) {
    JsonValue section = value_member(top, image_names[image].section),
              files = value_member(&section, "files");
    JsonValue name = value_item(&files, image_names[image].file);
    sog->names[image] = json_string_value(name.json);
    if (!sog->names[image]) return value_expected(&name, "a file's name");
    if ((image == SCALES || image == COLOURS || image == PALETTE) &&
        !(value_require(&section, "codebook") &&
          value_reals(&section, "codebook", sog->codebooks[image], CODEBOOK_SIZE)))
        return false;
    if (!sog->package.zip)
        return reference_open(sog->input, sog->names[image], &sog->files[image], top->error);
    size_t entry = package_find_near(&sog->package, sog->meta_entry, sog->names[image]);
    return entry != NO_ENTRY ? package_read(&sog->package, entry, &sog->files[image], top->error)
                             : error_set(top->error, "%s is missing", sog->names[image]);
}

static bool decode(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    Sog *sog = context;
    const File *file = &sog->files[index];
    const Texture *texture = &sog->images[index].texture;
    if (!sog->names[index]) return true;
    if (!image_decode(&(EncodedImage){file->bytes, file->size, sog->names[index], NULL}, &sog->images[index],
                      error))
        return error_prefix(error, "%s", sog->names[index]);
    bool is_enough = index == PALETTE
                         ? texture->width >= PALETTE_COLUMNS * (splat_harmonics((int)sog->degree) - 1)
                         : (size_t)texture->width * (size_t)texture->height >= sog->count;
    return (is_enough && !sog->images[index].is_partial) ||
           error_set(error, "%s is too small or cut short", sog->names[index]);
}

static bool read_meta(Sog *sog, const JsonValue *top) {
    JsonValue means = value_member(top, "means"), harmonics = value_member(top, "shN");
    size_t version = 1;
    if (!value_size(top, "version", &version)) return false;
    if (version != 2) return error_set(top->error, "SOG version %zu: swoop reads version 2", version);
    bool ok = value_require(top, "count") && value_count(top, "count", 0, SPLAT_MAX_COUNT, &sog->count) &&
              value_require(&means, "mins") && value_reals(&means, "mins", sog->least, 3) &&
              value_require(&means, "maxs") && value_reals(&means, "maxs", sog->most, 3) &&
              value_count(&harmonics, "bands", 0, SPLAT_MAX_DEGREE, &sog->degree);
    for (int i = 0; ok && i < (sog->degree > 0 ? IMAGE_COUNT : PALETTE); i++) ok = open_image(sog, top, i);
    return ok;
}

static bool open_archive(Sog *sog, _Atomic uint64_t *unpacked, File *meta, Error *error) {
    if (!package_open(&sog->package, sog->input, unpacked, error)) return false;
    for (; sog->meta_entry < package_entry_count(&sog->package); sog->meta_entry++)
        if (strcmp(path_name(package_entry_name(&sog->package, sog->meta_entry)), "meta.json") == 0)
            return package_read(&sog->package, sog->meta_entry, meta, error);
    return error_set(error, "meta.json is missing");
}

static bool read_sog(const InputFile *input, Scene *scene, Error *error) {
    Sog sog = {.input = input};
    _Atomic uint64_t unpacked = 0;
    File meta = {0};
    bool ok = !is_archive(input) || open_archive(&sog, &unpacked, &meta, error);
    Text text =
        meta.bytes ? (Text){(const char *)meta.bytes, (const char *)meta.bytes + meta.size} : text_of(input);
    json_error_t fault;
    json_t *root = ok ? json_loadb(text.at, text_length(text), 0, &fault) : NULL;
    if (ok && !root) ok = error_set(error, "line %d: %s", fault.line, fault.text);
    ok = ok && read_meta(&sog, VALUE_AT(root, error)) &&
         (input->def->references_only ||
          (input_run_tasks(input, IMAGE_COUNT, decode, &sog, error) &&
           capture_add(&(Capture){sog.count, (int)sog.degree, fetch, &sog}, input, scene, error)));
    for (int i = 0; i < IMAGE_COUNT; i++) {
        texture_release(&sog.images[i].texture);
        file_close(&sog.files[i]);
    }
    json_decref(root);
    file_close(&meta);
    package_close(&sog.package);
    return ok;
}

const Reader sog_reader = {{"sog", "PlayCanvas's Gaussian splats, or their folder's meta.json", "sog", ""},
                           probe,
                           read_sog,
                           read_sog};
