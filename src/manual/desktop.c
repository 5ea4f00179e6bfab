#include "manual/manual.h"

#include "base/memory.h"
#include "formats/load.h"

#include <string.h>

// A terrain may be a PNG and a point cloud a CSV, but most such files are for other programs.
static bool is_general(const char *type) {
    static const char *const prefixes[] = {"image/png", "image/tiff", "text/", "application/json",
                                           "application/octet-stream"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(type, prefixes[i], strlen(prefixes[i])) == 0) return true;
    return false;
}

static void write_mime_types(FILE *file) {
    fputs("MimeType=", file);
    const FormatInfo *format;
    for (size_t i = 0; (format = load_format(i)); i++) {
        for (const char *type = format->mime_types; *type; type += strspn(type, " ")) {
            int length = (int)strcspn(type, " ");
            if (!is_general(type)) fprintf(file, "%.*s;", length, type);
            type += length;
        }
    }
    fputc('\n', file);
}

void manual_write_desktop_entry(FILE *file) {
    fputs("[Desktop Entry]\n"
          "Type=Application\n"
          "Name=swoop\n"
          "GenericName=3D Viewer\n"
          "Comment=View 3D models, point clouds and terrain without a GPU\n"
          "Keywords=3D;model;mesh;scan;point cloud;terrain;\n"
          "Categories=Graphics;3DGraphics;Viewer;\n"
          "Icon=swoop\n"
          "TryExec=swoop\n"
          "Exec=swoop %F\n"
          "Terminal=false\n",
          file);
    write_mime_types(file);
}

// A file manager runs several of these at once, unasked, so each is modest in threads and in size.
void manual_write_thumbnailer(FILE *file) {
    fputs("[Thumbnailer Entry]\n"
          "TryExec=swoop\n"
          "Exec=swoop --no-config --quiet --threads=2 --max-size=300 --no-background --resolution=%s,%s "
          "--output=%o -- %i\n",
          file);
    write_mime_types(file);
}
