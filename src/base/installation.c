#include "base/installation.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The deepest that code lies in a prefix is lib/x86_64-linux-gnu.
enum { MAX_DEPTH = 2 };

static const char subfolder[] = "libexec/swoop";

static bool find_own_file(char path[PATH_MAX]) {
    Dl_info info;
    struct link_map *object;
    if (!dladdr1(subfolder, &info, (void **)&object, RTLD_DL_LINKMAP)) return false;
    if (!object->l_name[0]) { // the program itself
        ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);
        path[length > 0 ? length : 0] = '\0';
        return length > 0 || realpath(info.dli_fname, path);
    }
    // A library's name may be relative to a working folder that has changed since. Its origin is absolute.
    char folder[PATH_MAX], joined[2 * PATH_MAX];
    if (dlinfo(object, RTLD_DI_ORIGIN, folder) != 0) return false;
    const char *slash = strrchr(object->l_name, '/');
    snprintf(joined, sizeof joined, "%s/%s", folder, slash ? slash + 1 : object->l_name);
    return realpath(joined, path);
}

bool installation_find(const char *name, char path[PATH_MAX], Error *error) {
    char own[PATH_MAX] = "", prefix[PATH_MAX];
    bool is_known = find_own_file(own);
    memcpy(prefix, own, sizeof prefix);
    char *slash;
    for (int depth = 0; is_known && depth <= MAX_DEPTH && (slash = strrchr(prefix, '/')); depth++) {
        *slash = '\0';
        if (snprintf(path, PATH_MAX, "%s/%s/%s", prefix, subfolder, name) < PATH_MAX &&
            access(path, F_OK) == 0)
            return true;
    }
    return error_set(error, "this needs %s/%s, which is missing from the installation of %s", subfolder, name,
                     is_known ? own : "swoop");
}
