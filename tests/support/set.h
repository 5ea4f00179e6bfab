// A film set for the renderer's tests: shapes made in the test, a camera, and photographs of them.
#pragma once

#include "geometry/prepared/prepared_scene.h"
#include "render/renderer.h"
#include "support/test.h"

typedef struct {
    Scene *scene;
    PreparedScene *prepared; // made for the first photograph; nothing may be added after it
    FrameDef def;
    int width, height;
    Simd simd;
    int threads;
} Set;

// Of the set as it stands, ready for its frame. The prepared scene holds it until the next is taken.
const Snapshot *set_snapshot(Set *set, Pool *pool);

// Runs a group of tests once for each engine: every set that is created meanwhile starts with that engine.
#define run_with_every_engine(tests) set_run_with_every_engine(tests, sizeof(tests) / sizeof *(tests))
int set_run_with_every_engine(const struct CMUnitTest *tests, size_t count);

// Looks from (0, 0, 10) at the origin, unlit, on black, with one thread.
Set set_create(int width, int height);
// Orthographic, so that the scene's point (x, -y, z) lies at (x, y) of the picture, at depth 1000 - z.
Set set_create_flat(int width, int height);
void set_destroy(Set *set);

// Takes over the mesh. Returns the instance's index.
uint32_t set_add(Set *set, Mesh mesh, Material material);
// Returns the texture's index.
int32_t set_add_texture(Set *set, TextureDef def);

typedef struct {
    int width, height;
    Pixel *pixels;
    float *depth;
    FrameStats stats;
} Photo;

Photo set_shoot(Set *set);
bool set_pick(Set *set, int x, int y, Pick *pick);
void photo_release(Photo *photo);

static inline Pixel photo_pixel(const Photo *photo, int x, int y) {
    return photo->pixels[y * photo->width + x];
}
static inline float photo_depth(const Photo *photo, int x, int y) {
    return photo->depth[y * photo->width + x];
}
int photo_count_covered(const Photo *photo);
// In colour and in depth.
int photo_count_differences(const Photo *a, const Photo *b);
// Of the pixels that either covers, the share whose depths differ by less than a thousandth.
double photo_depth_agreement(const Photo *a, const Photo *b);

// Each channel within `tolerance` display steps.
#define assert_pixel(actual, expected, tolerance) \
    set_assert_pixel(actual, expected, tolerance, __FILE__, __LINE__)
void set_assert_pixel(Pixel actual, Colour expected, double tolerance, const char *file, int line);

// Blended if the colour's alpha is below 1.
Material paint(Colour colour);

// Without indices.
Mesh shape_from(PrimitiveKind kind, const Vec3 *corners, size_t corner_count);
// Seen from where `right` and `up` appear as named. The whole texture lies upright on it.
Mesh shape_square(Vec3 centre, Vec3 right, Vec3 up);
// A grid of cells from `corner` along both sides. Inner vertices are shaken by up to `shake` cells.
Mesh shape_sheet(Vec3 corner, Vec3 across, Vec3 along, int cells, double shake, Random *random);
// Closed, with normals and texture coordinates.
Mesh shape_ball(Vec3 centre, double radius, int rings);
// Primitives of up to `size` across, within `spread` of the origin, in random vertex colours.
Mesh shape_soup(PrimitiveKind kind, size_t count, double spread, double size, Random *random);

// How far along the ray it meets a mesh's nearest triangle beyond `least`; infinite if it misses.
double shape_cast(const Mesh *mesh, Vec3 origin, Vec3 direction, double least);
