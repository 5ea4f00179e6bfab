// The camera as a mapping between the scene and the picture.
//
// View space has the eye at the origin, x to the right, y down and z forward. Picture coordinates start at
// the top left corner, so the centre of pixel (i, j) is (i + 0.5, j + 0.5).
#pragma once

#include "scene/camera.h"
#include "scene/look.h"

typedef struct {
    int width, height;
    Projection projection;
    Affine from_scene, to_scene; // rigid, unless a lens narrows x
    double centre[2];            // where the line of sight meets the picture
    // Pixels for each unit of x / z in perspective, for each unit of length in the orthographic projection,
    // and for each radian in the angular one.
    double scale;
    // Nothing is drawn at a smaller depth. An orthographic eye has no real place, so its near plane lies in
    // front of the whole scene, at a depth that may be negative.
    double near;
    double focal_distance;
} View;

typedef struct {
    Vec3 origin, direction; // the point at depth d is origin + d * direction
} Ray;

// `bounds` holds all that will be drawn.
View view_create(const Camera *camera, Projection projection, int width, int height, Bounds bounds);

// From view space to (picture x, picture y, depth). x and y mean nothing at a depth below view->near.
Vec3 view_project(const View *view, Vec3 point);
// The ray through a point of the picture, in view space.
Ray view_ray(const View *view, double x, double y);
// The point of the scene that lies at `depth` under a point of the picture.
Vec3 view_unproject(const View *view, double x, double y, double depth);

// How long a line that spans one pixel is, at this depth.
static inline double view_pixel_size(const View *view, double depth) {
    return (view->projection == PROJECTION_ORTHOGRAPHIC ? 1 : depth) / view->scale;
}

// No depth is greater, so that differences of depths fit a float.
#define WIDEST_DEPTH 1e37F
// The nearness of a pixel that shows nothing: less than that of any surface.
#define NEARNESS_NONE (-1e38F)

// Engines compare nearness instead of depth: it is larger for what is nearer and, except in the angular
// projection, linear across the picture of any plane. Neither form involves a far plane, so how finely it
// resolves a surface does not depend on what else the scene holds.
static inline double view_nearness(const View *view, double depth) {
    return view->projection == PROJECTION_ORTHOGRAPHIC ? -depth : 1 / depth;
}

static inline double view_depth(const View *view, double nearness) {
    return view->projection == PROJECTION_ORTHOGRAPHIC ? -nearness : 1 / nearness;
}
