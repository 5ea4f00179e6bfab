// A few points and boxes that stand for a model until it is ready. What does not fit in memory is left out.
#pragma once

#include "paging/paging.h"

// In seconds. What is ready sooner needs no sketch, which would only flicker.
#define SKETCH_DELAY 0.25

typedef struct {
    Vec3 *points;
    size_t count, capacity;
} SketchPoints;

// Starts zeroed.
typedef struct {
    SketchPoints dots, line_ends;
} Sketch;

// These ignore what is not finite.
void sketch_add_point(Sketch *sketch, Vec3 point);
void sketch_add_box(Sketch *sketch, Bounds box, const Affine *transform);
void sketch_release(Sketch *sketch);

// An empty scene that stands and looks as `model` does. NULL when out of memory.
Scene *sketch_begin_scene(const Scene *model);

// Adds the sketch to the scene, which may be NULL, and hands that over.
void sketch_show(const Sketch *sketch, Scene *scene, const Onlooker *onlooker);

// Shows some of the vertices of a scene that will take long to prepare.
void sketch_large_scene(const Scene *scene, const Onlooker *onlooker);
