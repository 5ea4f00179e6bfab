#include "support/files.h"

#include "base/folder.h"
#include "base/memory.h"
#include "support/test.h"

#include <ftw.h>
#include <png.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

void bytes_add(Bytes *bytes, const void *data, size_t size) {
    if (!ARRAY_RESERVE(bytes->data, bytes->capacity, bytes->size + size + 1)) abort();
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
    bytes->data[bytes->size] = '\0';
}

void bytes_print(Bytes *bytes, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) abort();
    bytes_add(bytes, text, (size_t)length);
    free(text);
}

static char *scratch_folder;
static pid_t scratch_owner;
static PathList kept_paths;

static char *keep_path(const char *folder, const char *name) {
    char path[4096];
    Error error;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    assert_true(path_list_add(&kept_paths, path, &error));
    return kept_paths.paths[kept_paths.count - 1];
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_scratch(void) {
    if (getpid() == scratch_owner) nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    if (!scratch_folder) {
        const char *temporary = getenv("TMPDIR");
        scratch_folder = mkdtemp(keep_path(temporary ? temporary : "/tmp", "swoop-test-XXXXXX"));
        if (!scratch_folder) abort();
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    char *path = keep_path(scratch_folder, name);
    for (char *slash = path + strlen(scratch_folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    return path;
}

const char *scratch_write(const char *name, const void *data, size_t size) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_text(const char *name, const char *text) {
    return scratch_write(name, text, strlen(text));
}

const char *scratch_png(const char *name, const Pixel *pixels, int width, int height) {
    const char *path = scratch_path(name);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (uint32_t)width,
                       .height = (uint32_t)height,
                       .format = PNG_FORMAT_BGRA};
    assert_true(png_image_write_to_file(&image, path, 0, pixels, 0, NULL));
    return path;
}

// A copy of the exact size lets AddressSanitizer see a read past the end.
static Scene *try_load(const char *path, const void *data, size_t size, Error *error) {
    LoadDef def = {.pool = pool_create(2)};
    void *copy = data ? memory_copy(data, size, 1) : NULL;
    Scene *scene = data ? load_bytes(copy, size, path, &def, error) : load_file(path, &def, error);
    free(copy);
    pool_destroy(def.pool);
    return scene;
}

static Scene *load_or_fail(const char *path, const void *data, size_t size) {
    Error error;
    Scene *scene = try_load(path, data, size, &error);
    if (scene) return scene;
    fail_msg("%s", error.message);
    abort(); // never reached, which the analyser cannot tell
}

Scene *must_load(const char *name, const void *data, size_t size) {
    return load_or_fail(scratch_path(name), data, size);
}

Scene *must_load_text(const char *name, const char *text) { return must_load(name, text, strlen(text)); }

Scene *must_load_file(const char *path) { return load_or_fail(path, NULL, 0); }

void must_refuse(const char *name, const void *data, size_t size, const char *cause) {
    Error error;
    Scene *scene = try_load(scratch_path(name), data, size, &error);
    bool loaded = scene != NULL;
    scene_destroy(scene);
    if (loaded) fail_msg("%s was loaded, not refused for \"%s\"", name, cause);
    if (!strstr(error.message, name) || !strstr(error.message, cause))
        fail_msg("\"%s\" lacks the file's name or \"%s\"", error.message, cause);
}

void must_refuse_text(const char *name, const char *text, const char *cause) {
    must_refuse(name, text, strlen(text), cause);
}

bool memory_can_be_capped(void) { return !SWOOP_SANITIZED; }

static void cap_memory(int spare_mib) {
    char pages[64] = "";
    FILE *status = fopen("/proc/self/statm", "r");
    if (!status || !fgets(pages, sizeof pages, status)) abort();
    fclose(status);
    rlim_t cap = strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) + ((rlim_t)spare_mib << 20);
    if (setrlimit(RLIMIT_AS, &(struct rlimit){cap, cap}) != 0) abort();
}

void must_refuse_capped(const char *path, int spare_mib, const char *cause) {
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL); // or cmocka would run the remaining tests in the child
        if (memory_can_be_capped()) cap_memory(spare_mib);
        Error error = {"it was loaded"};
        bool refused = !load_file(path, &(LoadDef){0}, &error) && strstr(error.message, cause);
        if (!refused) fprintf(stderr, "\"%s\" lacks \"%s\"\n", error.message, cause);
        _exit(!refused);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

Vec3 placed_corner(const Scene *scene, size_t instance, size_t primitive, int corner) {
    const Mesh *mesh = &scene->meshes[scene->instances[instance].mesh];
    const float *position = mesh->positions + 3 * (size_t)mesh_corner(mesh, primitive, corner);
    return affine_point(&scene->instances[instance].transform, vec3_from_floats(position));
}

const char *shared_model(const char *name) {
    const char *path = keep_path(SWOOP_SOURCE_DIR "/../shared/models", name);
    if (access(path, R_OK) != 0) skip();
    return path;
}
