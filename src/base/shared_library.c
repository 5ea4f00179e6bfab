#include "base/shared_library.h"

#include <dlfcn.h>
#include <string.h>

bool shared_library_load(const char *soname, const char *names, void *pointers, Error *error) {
    void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!library) return error_set(error, "%s", dlerror());
    const char *name = names;
    for (char *slot = pointers; *name; name += strlen(name) + 1, slot += sizeof(void *)) {
        void *address = dlsym(library, name);
        if (!address) break;
        memcpy(slot, &address, sizeof address);
    }
    dlclose(library);
    return !*name || error_set(error, "%s has no function %s", soname, name);
}
