// Each of these turns the current record into geometry. A POLYLINE also takes the VERTEX records after it.
#pragma once

#include "formats/dxf/drawing.h"

typedef bool DxfEntity(DxfRecords *record, DxfPen *pen, Scene *scene, Error *error);

DxfEntity dxf_read_point, dxf_read_line, dxf_read_circle, dxf_read_ellipse, dxf_read_spline;
DxfEntity dxf_read_light_polyline, dxf_read_polyline;
DxfEntity dxf_read_face, dxf_read_solid, dxf_read_mesh, dxf_read_polyface, dxf_read_polygon_mesh;

// From a flat entity's own coordinates, whose z is its extrusion direction, to its block's.
Affine dxf_object_axes(const DxfRecords *record);

typedef struct {
    Vec3 at;
    double extra; // a bulge or a weight
} DxfVertex;

// Start from {0}, and free() `items`.
typedef struct {
    DxfVertex *items;
    size_t count, capacity;
} DxfVertices;

void dxf_vertices_add(DxfVertices *vertices, DxfVertex vertex, DxfPen *pen);
// Adds each point of the record that has this code.
void dxf_vertices_collect(DxfVertices *vertices, const DxfRecords *record, int code, int extra_code,
                          double usual_extra, DxfPen *pen);

// Moves on to the next record if that is a vertex. At a fault it returns false too, and clears `*ok`.
bool dxf_next_vertex(DxfRecords *record, bool *ok, Error *error);
