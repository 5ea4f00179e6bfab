// The ZIP archive that holds the parts of a 3MF or SOG file.
#pragma once

#include "base/file.h"
#include "base/shared_library.h"
#include "formats/common/xml.h"
#include "formats/reader.h"

#include <zip.h>

// What is unpacked from an archive may be this much, and this many times its size besides. Models shrink
// about ten times.
enum { PACKAGE_FREE_BYTES = 64 << 20, PACKAGE_MAX_EXPANSION = 100 };

#define NO_ENTRY SIZE_MAX

// clang-format off
#define ZIP_FUNCTIONS(X) \
    X(zip_discard) X(zip_error_code_zip) X(zip_error_fini) X(zip_error_init) X(zip_error_strerror) \
    X(zip_fclose) X(zip_file_strerror) X(zip_fopen_index) X(zip_fread) X(zip_get_name) \
    X(zip_get_num_entries) X(zip_name_locate) X(zip_open_from_source) X(zip_source_buffer_create) \
    X(zip_source_free) X(zip_stat_index) X(zip_strerror)
// clang-format on

// For one thread at a time. Each thread opens its own, and all count into the same `unpacked`.
typedef struct {
    ZIP_FUNCTIONS(SHARED_POINTER) // first, to be loaded
    const InputFile *input;
    zip_t *zip;
    _Atomic uint64_t *unpacked;
} Package;

bool package_open(Package *package, const InputFile *input, _Atomic uint64_t *unpacked, Error *error);
void package_close(Package *package);

size_t package_entry_count(const Package *package);
const char *package_entry_name(const Package *package, size_t entry);
// The entry for a part's name, such as /3D/3dmodel.model, in any letter case; or NO_ENTRY.
size_t package_find(const Package *package, const char *target);
// The same for a target that an entry names, which may be relative to that.
size_t package_find_near(const Package *package, size_t entry, const char *target);

// Parses an entry while it is unpacked. The message starts with the entry's name.
bool package_read_xml(const Package *package, size_t entry, XmlVisitor *visit, void *context, Error *error);

// Unpacks a whole entry into memory.
bool package_read(const Package *package, size_t entry, File *file, Error *error);
