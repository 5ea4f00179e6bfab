/* libswoop draws 3D models into memory, on the CPU.
 *
 * It needs no display, keeps no global state, and never prints or exits. One thread at a time may use a
 * context, and contexts are independent. A function that returns false has changed nothing in the context,
 * and swoop_error() says why. Pointers may be NULL only where that is stated. */
#ifndef SWOOP_H
#define SWOOP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* One model, the options for drawing it, and worker threads. */
typedef struct swoop_context swoop_context;

/* The library's version, such as "0.2.0". */
const char *swoop_version(void);

/* `threads` counts the caller; 0 means one for each core. Returns NULL when out of memory. */
swoop_context *swoop_create(int threads);
/* Accepts NULL. */
void swoop_destroy(swoop_context *context);

/* One line of UTF-8 about the last failure, or "". The context owns it. */
const char *swoop_error(const swoop_context *context);

/* Sets an option as the program's flag --NAME=VALUE does: swoop_set(context, "shading", "unlit"). A NULL
 * value restores the default. Options outlast the model. Those that say how to read a file, and "up", take
 * effect when the next one is opened. */
bool swoop_set(swoop_context *context, const char *name, const char *value);

/* Each of the three swoop_open functions replaces the model. The content decides a file's format. */
bool swoop_open_file(swoop_context *context, const char *path);
/* `name` stands for the path: in messages, and to find the textures and other files referred to. */
bool swoop_open_memory(swoop_context *context, const void *bytes, size_t size, const char *name);

/* Values to colour by, with the option "coloring-array". */
typedef struct swoop_field {
    const char *name;
    const double *values; /* `components` for each vertex, or for each triangle */
    int components;
    bool on_triangles;
} swoop_field;

/* Arrays, which are copied. Start from {sizeof(swoop_mesh)}: later versions may add fields at the end. */
typedef struct swoop_mesh {
    size_t struct_size;
    size_t vertex_count;
    const float *positions;  /* x y z for each vertex */
    const float *normals;    /* x y z, or NULL to work them out */
    const uint8_t *colors;   /* sRGB r g b, or NULL */
    size_t triangle_count;   /* 0 for a point cloud */
    const uint32_t *indices; /* three for each triangle, anticlockwise; NULL means 0, 1, 2, 3... */
    size_t field_count;
    const swoop_field *fields;
} swoop_mesh;

bool swoop_open_mesh(swoop_context *context, const swoop_mesh *mesh);

/* These keep the models that are open, and return the new one's number, or 0 on failure. One that was opened
 * is number 1. Part ids go on from one model to the next. */
uint32_t swoop_add_file(swoop_context *context, const char *path);
uint32_t swoop_add_mesh(swoop_context *context, const swoop_mesh *mesh);
/* `matrix` is 4 x 4, row by row, from the model's coordinates to the scene's. */
bool swoop_place_model(swoop_context *context, uint32_t model, const double matrix[16]);
bool swoop_hide_model(swoop_context *context, uint32_t model, bool hidden);
bool swoop_remove_model(swoop_context *context, uint32_t model);

/* These read a model without opening it, and return JSON: {"info": ..., "parts": [...]}, as the program's
 * --info and --list-parts give them, or NULL on failure. The text lasts until the next such call. `bytes` is
 * NULL to read the file `name`. */
const char *swoop_inspect_file(swoop_context *context, const char *name, const void *bytes, size_t size);
const char *swoop_inspect_mesh(swoop_context *context, const swoop_mesh *mesh);

/* What was amiss with the model but did not stop it from opening, in turn; NULL after the last. The text
 * lasts as long as the model. */
const char *swoop_warning(const swoop_context *context, size_t index);

/* A box around the model as it is at "animation-time": the least x, y and z, then the greatest. */
bool swoop_get_bounds(swoop_context *context, double bounds[6]);

/* In the model's coordinates, with the vertical view angle in degrees. NULL or 0 leaves that part to the
 * default, which shows the whole model. */
bool swoop_set_camera(swoop_context *context, const double position[3], const double focal_point[3],
                      const double view_up[3], double view_angle);

/* Draws a picture of at most 16384 pixels a side, top row first. Either buffer may be NULL.
 *
 * `rgba` takes four bytes a pixel: sRGB, with alpha that is not premultiplied. `stride` is the bytes from one
 * of its rows to the next; 0 means 4 * width. `depth` takes width * height distances along the view axis,
 * which are infinite where there is nothing. */
bool swoop_render(swoop_context *context, int width, int height, uint8_t *rgba, size_t stride, float *depth);

/* All that one pass can give. Start from {sizeof(swoop_frame)}. Any buffer may be NULL. */
typedef struct swoop_frame {
    size_t struct_size;
    int width, height;
    uint8_t *rgba; /* these three as for swoop_render() */
    size_t stride;
    float *depth;
    float *normals; /* x y z for each pixel, in the scene's axes; zero where there is nothing */
    uint32_t *ids;  /* the part at each pixel's centre, from 1; 0 where there is nothing */
    /* Set to the camera that was used, row by row, in OpenCV's axes. The options "camera-pose" and
     * "camera-intrinsics" choose one. */
    double pose[16], intrinsics[9];
} swoop_frame;

bool swoop_render_frame(swoop_context *context, swoop_frame *frame);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
