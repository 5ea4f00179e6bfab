// Checks on a whole loaded scene.
#pragma once

#include "geometry/measure.h"
#include "support/files.h"
#include "support/geometry.h"

// Checks the count and the area of the scene's triangles and that it has no warning, and destroys it.
#define assert_surface(scene, triangles, area) test_assert_surface(scene, triangles, area, __FILE__, __LINE__)
void test_assert_surface(Scene *scene, size_t triangles, double area, const char *file, int line);

// The scene has one warning, which holds `part`.
#define assert_warning(scene, part) test_assert_warning(scene, part, __FILE__, __LINE__)
void test_assert_warning(const Scene *scene, const char *part, const char *file, int line);

// Texture coordinates that are the x and y of each corner, as files count them: upward.
void assert_uvs_follow_positions(const Scene *scene, size_t instance);

// A vertex's own colour, or else the one that its mesh's default colouring gives it.
Pixel shown_colour(const Mesh *mesh, size_t vertex);
