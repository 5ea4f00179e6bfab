#include "base/cgroup.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_BYTES = 1024 };

void cgroup_read(const char *root, const char *group, const char *name, long long numbers[2]) {
    char path[3 * PATH_BYTES], text[64] = "";
    snprintf(path, sizeof path, "%s%s/%s", root, group, name);
    FILE *file = fopen(path, "r");
    if (file) {
        if (!fgets(text, sizeof text, file)) text[0] = '\0';
        fclose(file);
    }
    char *rest;
    numbers[0] = strtoll(text, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

uint64_t cgroup_limit(const char *root, const char *group, GroupLimit *limit_of) {
    char folder[PATH_BYTES];
    snprintf(folder, sizeof folder, "%s", group);
    uint64_t limit = limit_of(root, folder);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        limit = cgroup_tighter(limit, limit_of(root, folder));
    }
    return limit;
}

// Each line of /proc/self/cgroup is ID:CONTROLLERS:GROUP, with no controllers in version 2.
uint64_t cgroup_own_limit(const char *controller, GroupLimit *limit_of) {
    FILE *file = fopen("/proc/self/cgroup", "r");
    if (!file) return 0;
    char root[64], as_first[32], as_last[32];
    snprintf(root, sizeof root, "/sys/fs/cgroup/%s", controller);
    snprintf(as_first, sizeof as_first, ":%s,", controller);
    snprintf(as_last, sizeof as_last, "%s:/", controller);
    uint64_t limit = 0;
    for (char line[PATH_BYTES]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        const char *group = strstr(line, ":/");
        if (!group) continue;
        if (strstr(line, "::/"))
            limit = cgroup_tighter(limit, cgroup_limit("/sys/fs/cgroup", group + 1, limit_of));
        if (strstr(line, as_first) || strstr(line, as_last))
            limit = cgroup_tighter(limit, cgroup_limit(root, group + 1, limit_of));
    }
    fclose(file);
    return limit;
}
