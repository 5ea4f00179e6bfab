#include "support/archive.h"

#include <string.h>
#include <zip.h>

const char *scratch_zip(const char *name, const ArchiveEntry *entries) {
    const char *path = scratch_path(name);
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    assert_non_null(zip);
    for (const ArchiveEntry *entry = entries; entry->name; entry++) {
        zip_source_t *content = entry->text ? zip_source_buffer(zip, entry->text, strlen(entry->text), 0)
                                            : zip_source_file(zip, entry->path, 0, 0);
        assert_true(zip_file_add(zip, entry->name, content, 0) >= 0);
    }
    assert_int_equal(zip_close(zip), 0);
    return path;
}

Pixel triangle_colour(const Scene *scene, size_t instance, size_t triangle) {
    const Mesh *mesh = &scene->meshes[scene->instances[instance].mesh];
    Pixel base = pixel_from_colour(scene->materials[mesh->material].base);
    if (!mesh->face_colours) return base;
    assert_int_equal(base, 0xffffffff);
    return mesh->face_colours[triangle];
}
