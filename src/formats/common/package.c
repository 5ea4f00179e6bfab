#include "formats/common/package.h"

#include "base/memory.h"
#include "formats/common/uri.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { PIECE_BYTES = 1 << 16 };

static bool lacks_directory(int zip_code) {
#ifdef ZIP_ER_TRUNCATED_ZIP // from later versions of libzip, when the file starts as a ZIP does
    if (zip_code == ZIP_ER_TRUNCATED_ZIP) return true;
#endif
    return zip_code == ZIP_ER_NOZIP;
}

bool package_open(Package *package, const InputFile *input, _Atomic uint64_t *unpacked, Error *error) {
    *package = (Package){.input = input, .unpacked = unpacked};
    if (!shared_library_load(SWOOP_ZIP_SONAME, ZIP_FUNCTIONS(SHARED_NAME), package, error)) return false;
    zip_error_t fault;
    package->zip_error_init(&fault);
    zip_source_t *memory = package->zip_source_buffer_create(input->bytes, input->size, 0, &fault);
    package->zip = memory ? package->zip_open_from_source(memory, ZIP_RDONLY, &fault) : NULL;
    if (!package->zip) {
        package->zip_source_free(memory);
        if (lacks_directory(package->zip_error_code_zip(&fault)))
            error_set(error,
                      "offset %zu: no ZIP directory at the end; the file is cut short, or is no archive",
                      input->size);
        else if (package->zip_error_code_zip(&fault) == ZIP_ER_INCONS)
            error_set(error, "the file is damaged or cut short: %s", package->zip_error_strerror(&fault));
        else
            error_set(error, "cannot read the ZIP directory: %s", package->zip_error_strerror(&fault));
    }
    package->zip_error_fini(&fault);
    return package->zip;
}

void package_close(Package *package) {
    if (package->zip) package->zip_discard(package->zip);
    package->zip = NULL;
}

size_t package_entry_count(const Package *package) {
    return (size_t)package->zip_get_num_entries(package->zip, 0);
}

const char *package_entry_name(const Package *package, size_t entry) {
    const char *name = package->zip_get_name(package->zip, entry, 0);
    return name ? name : "";
}

// From the package's root, without "." and "..", as an entry is named.
static void resolve_name(const char *target, char name[REFERENCE_MAX_PATH]) {
    size_t length = 0;
    for (size_t step; *target; target += step + (target[step] != '\0')) {
        step = strcspn(target, "/");
        if (step == 2 && memcmp(target, "..", 2) == 0) {
            while (length > 0 && name[--length] != '/') continue;
        } else if (step > (*target == '.') && length + step + 2 <= REFERENCE_MAX_PATH) {
            if (length > 0) name[length++] = '/';
            memcpy(name + length, target, step);
            length += step;
        }
    }
    name[length] = '\0';
}

size_t package_find_near(const Package *package, size_t entry, const char *target) {
    const char *own = package_entry_name(package, entry);
    char joined[REFERENCE_MAX_PATH];
    snprintf(joined, sizeof joined, "%.*s%s", target[0] == '/' ? 0 : (int)(path_name(own) - own), own,
             target);
    size_t found = package_find(package, joined);
    return found != NO_ENTRY ? found : package_find(package, target);
}

size_t package_find(const Package *package, const char *target) {
    char name[REFERENCE_MAX_PATH];
    resolve_name(target, name);
    char plain[REFERENCE_MAX_PATH];
    snprintf(plain, sizeof plain, "%s", name);
    uri_unescape(plain, plain);
    zip_int64_t entry =
        package->zip_name_locate(package->zip, name, 0); // the only one of these that is hashed
    if (entry < 0) entry = package->zip_name_locate(package->zip, name, ZIP_FL_NOCASE | ZIP_FL_ENC_RAW);
    if (entry < 0) entry = package->zip_name_locate(package->zip, plain, ZIP_FL_NOCASE | ZIP_FL_ENC_RAW);
    return entry < 0 ? NO_ENTRY : (size_t)entry;
}

static bool claim_size(const Package *package, uint64_t size, Error *error) {
    uint64_t limit = PACKAGE_FREE_BYTES + PACKAGE_MAX_EXPANSION * (uint64_t)package->input->size;
    return (size <= limit && atomic_fetch_add(package->unpacked, size) + size <= limit) ||
           error_set(error, "unpacks to more than %" PRIu64 " MiB, the limit for a file of its size",
                     limit >> 20);
}

// Takes an entry piece by piece, ending with an empty one.
typedef bool PackageSink(void *context, const char *bytes, size_t size, Error *error);

static bool stream_file(const Package *package, zip_file_t *file, const zip_stat_t *status, PackageSink *take,
                        void *context, Error *error) {
    char piece[PIECE_BYTES];
    for (uint64_t done = 0;;) {
        zip_int64_t size = package->zip_fread(file, piece, sizeof piece);
        if (size < 0)
            return error_set(error, "offset %" PRIu64 ": cannot be unpacked: %s", done,
                             package->zip_file_strerror(file));
        done += (uint64_t)size;
        if (done > status->size)
            return error_set(error, "unpacks to more than the %" PRIu64 " bytes that it declares",
                             status->size);
        if (!take(context, piece, (size_t)size, error)) return false;
        if (size == 0) return true;
        double packed_share = (double)size / (double)status->size * (double)status->comp_size;
        progress_advance(package->input->def->progress, (uint64_t)fmin(packed_share, PIECE_BYTES));
        if (!input_check_cancelled(package->input, error)) return false;
    }
}

static bool package_stream(const Package *package, size_t entry, PackageSink *take, void *context,
                           Error *error) {
    zip_stat_t status;
    zip_file_t *file = package->zip_stat_index(package->zip, entry, 0, &status) == 0
                           ? package->zip_fopen_index(package->zip, entry, 0)
                           : NULL;
    bool ok = file ? claim_size(package, status.size, error) &&
                         stream_file(package, file, &status, take, context, error)
                   : error_set(error, "cannot be unpacked: %s", package->zip_strerror(package->zip));
    if (file) package->zip_fclose(file);
    return ok || error_prefix(error, "%s", package_entry_name(package, entry));
}

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} Gathered;

static bool gather(void *context, const char *bytes, size_t size, Error *error) {
    Gathered *all = context;
    if (!ARRAY_RESERVE(all->bytes, all->capacity, all->size + size + 1)) return error_out_of_memory(error);
    memcpy(all->bytes + all->size, bytes, size);
    all->size += size;
    return true;
}

bool package_read(const Package *package, size_t entry, File *file, Error *error) {
    Gathered all = {0};
    bool ok = package_stream(package, entry, gather, &all, error);
    *file = (File){.bytes = all.bytes, .size = all.size};
    if (!ok) file_close(file);
    return ok;
}

static bool feed_parser(void *parser, const char *bytes, size_t size, Error *error) {
    return xml_feed(parser, bytes, size, error);
}

bool package_read_xml(const Package *package, size_t entry, XmlVisitor *visit, void *context, Error *error) {
    // The consortium's, the packaging conventions', and those of the slicers whose paint is read.
    static const char *const namespaces[] = {
        "/3dmanufacturing/", "schemas.3mf.io", "openxmlformats.org", "slic3r", "bambulab", NULL};
    XmlParser *parser = xml_create(visit, context, namespaces);
    if (!parser) return error_out_of_memory(error);
    bool ok = package_stream(package, entry, feed_parser, parser, error);
    xml_destroy(parser);
    return ok;
}
