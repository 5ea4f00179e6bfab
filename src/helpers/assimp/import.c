#include "helpers/assimp/import.h"

#include "formats/common/reference.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const InputFile *input;
    PathList *opened;
    char name[REFERENCE_MAX_PATH]; // by which Assimp knows the source
    bool has_refused;              // a file that exists, which Assimp might pass over in silence
    Error *error;
} Access;

typedef struct {
    struct aiFile calls; // first, so that a pointer to it is one to the stream
    File file;           // unused for the source itself
    const uint8_t *bytes;
    size_t size, at;
} Stream;

static size_t stream_read(struct aiFile *file, char *buffer, size_t size, size_t count) {
    Stream *stream = (Stream *)file;
    size_t available = size ? (stream->size - stream->at) / size : 0;
    if (count > available) count = available;
    if (count) memcpy(buffer, stream->bytes + stream->at, count * size);
    stream->at += count * size;
    return count;
}

static size_t stream_write(struct aiFile *file, const char *buffer, size_t size, size_t count) {
    (void)file, (void)buffer, (void)size, (void)count;
    return 0;
}

static size_t stream_tell(struct aiFile *file) { return ((Stream *)file)->at; }
static size_t stream_size(struct aiFile *file) { return ((Stream *)file)->size; }
static void stream_flush(struct aiFile *file) { (void)file; }

// An offset backwards arrives wrapped around.
static enum aiReturn stream_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    Stream *stream = (Stream *)file;
    size_t at = offset + (origin == aiOrigin_CUR ? stream->at : origin == aiOrigin_END ? stream->size : 0);
    if (at > stream->size) return aiReturn_FAILURE;
    stream->at = at;
    return aiReturn_SUCCESS;
}

static struct aiFile *stream_open(struct aiFileIO *io, const char *name, const char *mode) {
    Access *access = (Access *)(void *)io->UserData;
    const InputFile *input = access->input;
    char path[REFERENCE_MAX_PATH];
    bool is_source = strcmp(name, access->name) == 0;
    if (mode[0] != 'r' || (!is_source && !reference_find(input, name, path))) return NULL;
    File file = {0};
    if (!is_source && (!path_list_add(access->opened, name, access->error) ||
                       !reference_open(input, name, &file, access->error))) {
        access->has_refused = true;
        return NULL;
    }
    Stream *stream = malloc(sizeof *stream);
    if (!stream) {
        file_close(&file);
        return NULL;
    }
    *stream = (Stream){
        .calls = {stream_read, stream_write, stream_tell, stream_size, stream_seek, stream_flush, NULL},
        .file = file,
        .bytes = is_source ? input->bytes : file.bytes,
        .size = is_source ? input->size : file.size};
    return &stream->calls;
}

static void stream_close(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    if (file) file_close(&((Stream *)file)->file);
    free(file);
}

static void report_failure(Error *error) {
    const char *message = aiGetErrorString();
    message += strspn(message, " \t");
    int length = (int)strcspn(message, "\r\n");
    while (length > 0 && strchr(" \t.", message[length - 1])) length--;
    if (length == 0)
        error_set(error, "Assimp cannot read it, and gives no cause");
    else if (strstr(message, "bad_alloc"))
        error_set(error, "Assimp ran out of the memory that a file of this size may take");
    else
        error_set(error, "%.*s", length, message);
}

const struct aiScene *import_scene(const InputFile *input, const char *extension, PathList *opened,
                                   Error *error) {
    // Some formats look for companions with the same name, so the name changes only where it must.
    Access access = {.input = input, .opened = opened, .error = error};
    bool is_named_right = strcasecmp(path_extension(input->path), extension) == 0;
    snprintf(access.name, sizeof access.name, "%s%s%s", path_name(input->path), is_named_right ? "" : ".",
             is_named_right ? "" : extension);
    struct aiFileIO io = {stream_open, stream_close, (aiUserData)&access};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
#ifdef AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION // older versions always ignore it
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION, true);
#endif
    // No processing steps: they trust indices that nothing has checked, and some drop geometry.
    const struct aiScene *imported = aiImportFileExWithProperties(access.name, 0, &io, settings);
    if (access.has_refused) return NULL;
    if (!imported) report_failure(error);
    return imported;
}
