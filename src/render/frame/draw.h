// An instance as one frame sees it: where it lies in view space, and how it is to be drawn.
#pragma once

#include "geometry/clusters/detail.h"
#include "geometry/prepared/snapshot.h"
#include "render/frame/frame_def.h"
#include "render/frame/view.h"

// The pixels left <= x < right and top <= y < bottom.
typedef struct {
    int left, top, right, bottom;
} PixelBox;

// A tile goes through its draws once for each pass. These are bits, so that a walk can take several.
typedef enum {
    DRAW_OPAQUE = 1,  // triangles
    DRAW_STROKES = 2, // lines and points
    DRAW_MASKED = 4,  // triangles with holes
    DRAW_BLENDED = 8, // triangles that let light through
    DRAW_ANY = 15,
} DrawPass;

typedef struct {
    const ClusterMesh *mesh;
    const ClusterDetail *detail; // NULL to draw every primitive
    DetailViewer viewer;
    const Material *material;
    uint32_t instance, part;
    PrimitiveKind drawn_as; // the wireframe and points styles make it less than the mesh's kind

    // A point p of the mesh lies at to_view * (p - pivot) + offset. The pivot is the eye, so rounding errors
    // shrink with the distance from it, and close-ups of large models do not jitter.
    float pivot[3], to_view[3][3], offset[3];
    float normal_to_view[3][3];
    bool mirrored;
    bool is_sieved; // filters or cuts may drop some of its primitives; see walk/sieve.h
    bool
        is_borrowed; // it is a page that each tile must fetch, and `mesh` is only its shape; see tile/loans.h
    bool has_round_points;
    bool has_skirts; // as a page of terrain: their normals are the ground's, so only the winding tells their
                     // side
    bool is_small_part; // one cluster, in perspective, whose box in the picture fits it well enough

    int hidden_side;        // 1 if back faces are not drawn, -1 if front faces are not, else 0
    const uint32_t *turned; // the mesh's, if a section is to be filled by it
    bool culls_cones;       // whole clusters may be dropped for facing that way
    float forward[3];       // the unit line of sight, in the mesh's coordinates

    // A point is point_size pixels wide. With a spacing_scale that is only the limit, and it is as wide as
    // its cluster's spacing times that scale, divided in perspective by its depth.
    float point_size, spacing_scale;

    Shading shading; // SHADING_AUTO stands for the studio lights: the other choices have been made
    Colour base;
    bool vertex_colours;
    const Colouring *colouring; // instead of those; NULL for none
    const Affine *placement;    // if it shows a coordinate of the scene: the instance's
    float exaggeration;         // which that undoes
    const Field *field;         // that it shows; NULL for a coordinate
    uint8_t maps;               // bit MapKind: that map is used
    Decal decal;                // of the base map, if that is used
    Colour under_decal;         // it stands in for `base`
    bool translucent;           // what lies behind may show, through blending or a mask
    bool is_masked;             // it is the latter
    Colour cap;                 // of a section through it
    const Field *faces; // that outlines run between; NULL unless they are drawn, and it is a CAD model's
    bool square_texels; // some map is magnified into sharp squares
    DrawPass pass;

    PixelBox box;   // holds all that it can cover
    float distance; // of its middle from the eye, or in the orthographic projection from the near plane
    float nearest;  // the least depth that it can have, counted from the near plane
} Draw;

// Returns false, leaving the draw incomplete, if the instance cannot appear in the picture.
bool draw_prepare(Draw *draw, const Snapshot *snapshot, uint32_t instance, const FrameDef *def,
                  const View *view);

// The step of that which sets the pivot and all that is relative to it. Returns false if the transform
// flattens space, so that the eye has no place in the mesh's coordinates.
bool draw_set_transform(Draw *draw, const Affine *to_view);

// The factor that the user puts on it.
static inline float instance_opacity(const Instance *instance, const FrameDef *def) {
    const float see_through = 0.25F;
    return (1 - def->clearness) * (instance->is_see_through ? see_through : 1);
}

// Points up to this wide are squares. A disc covers less than a square, so it is made wider by this share of
// the excess.
enum { WIDEST_SQUARE = 4 };
#define DISC_GROWTH 0.45F

static inline bool draw_uses_map(const Draw *draw, MapKind map) { return draw->maps >> map & 1; }

// Whether it is shaded by its faces' own normals, not by its vertices'.
static inline bool draw_is_faceted(const Draw *draw) {
    return draw->mesh->faceted || draw->shading == SHADING_FLAT || draw->shading == SHADING_LAMP ||
           draw->shading == SHADING_SUN || draw->shading == SHADING_OVERHANG;
}
