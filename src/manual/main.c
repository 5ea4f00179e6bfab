// swoop-manual FOLDER: writes the man page, the completions and the desktop files. Only the build runs it.

#include "base/memory.h"
#include "base/output.h"
#include "base/printable.h"
#include "manual/manual.h"

typedef struct {
    const char *name;
    void (*write)(FILE *file);
} Document;

static const Document documents[] = {{"swoop.1", manual_write_man_page},
                                     {"swoop.bash", manual_write_bash_completion},
                                     {"_swoop", manual_write_zsh_completion},
                                     {"swoop.fish", manual_write_fish_completion},
                                     {"swoop.desktop", manual_write_desktop_entry},
                                     {"swoop.thumbnailer", manual_write_thumbnailer}};

static bool write_document(FILE *file, const void *document) {
    ((const Document *)document)->write(file);
    return !ferror(file);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: swoop-manual FOLDER\n", stderr);
        return 2;
    }
    for (size_t i = 0; i < COUNT_OF(documents); i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", argv[1], documents[i].name);
        Error error;
        if (output_write(path, write_document, &documents[i], &error)) continue;
        printable_report("", error.message);
        return 1;
    }
    return 0;
}
