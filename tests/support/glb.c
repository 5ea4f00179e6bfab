#include "support/glb.h"

#include <stdlib.h>
#include <string.h>

void glb_view(Glb *glb, const void *data, size_t size, const char *more) {
    bytes_print(&glb->views, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}",
                glb->view_count++ ? "," : "", glb->binary.size, size, more);
    bytes_add(&glb->binary, data, size);
    bytes_add(&glb->binary, "\0\0\0", -size % 4);
}

void glb_accessor(Glb *glb, const char *json) {
    bytes_print(&glb->accessors, "%s%s", glb->accessors.size ? "," : "", json);
}

void glb_array(Glb *glb, size_t width, const char *more, int type, const void *data, size_t size,
               size_t component_size) {
    static const char *const names[] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    glb_accessor(glb, "{");
    bytes_print(&glb->accessors, "'bufferView':%d,'componentType':%d,'type':'%s','count':%zu%s}",
                glb->view_count, type, names[width], size / component_size / width, more);
    glb_view(glb, data, size, "");
}

Glb glb_with_triangle(void) {
    Glb glb = {0};
    GLB_ARRAY(&glb, 3, "", float, 0, 0, 0, 2, 0, 0, 0, 1, 0);
    return glb;
}

static void double_the_quotes(Bytes *text) {
    for (size_t i = 0; i < text->size; i++)
        if (text->data[i] == '\'') text->data[i] = '"';
}

Bytes glb_finish(Glb *glb, const char *json) {
    Bytes text = {0}, file = {0};
    bytes_add(&glb->views, "", 1);
    bytes_add(&glb->accessors, "", 1);
    bytes_print(
        &text,
        "{'asset':{'version':'2.0'},'buffers':[{'byteLength':%zu}],'bufferViews':[%s],'accessors':[%s],%s}",
        glb->binary.size, (char *)glb->views.data, (char *)glb->accessors.data, json);
    bytes_add(&text, "   ", -text.size % 4);
    double_the_quotes(&text);
    bytes_print(&file, "glTF");
    BYTES_ADD(&file, uint32_t, 2, (uint32_t)(28 + text.size + glb->binary.size), (uint32_t)text.size);
    bytes_print(&file, "JSON");
    bytes_add(&file, text.data, text.size);
    BYTES_ADD(&file, uint32_t, (uint32_t)glb->binary.size);
    bytes_add(&file, "BIN", 4);
    bytes_add(&file, glb->binary.data, glb->binary.size);
    free(text.data);
    free(glb->binary.data);
    free(glb->views.data);
    free(glb->accessors.data);
    *glb = (Glb){0};
    return file;
}

Scene *glb_load(Glb *glb, const char *json) {
    Bytes file = glb_finish(glb, json);
    Scene *scene = must_load("a.glb", file.data, file.size);
    free(file.data);
    return scene;
}

void glb_refuse(Glb *glb, const char *json, const char *cause) {
    Bytes file = glb_finish(glb, json);
    must_refuse("a.glb", file.data, file.size, cause);
    free(file.data);
}

const char *scratch_gltf(const char *name, const char *json) {
    Bytes text = {0};
    bytes_print(&text, "{'asset':{'version':'2.0'},\n%s}", json);
    double_the_quotes(&text);
    const char *path = scratch_write(name, text.data, text.size);
    free(text.data);
    return path;
}
