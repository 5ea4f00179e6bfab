#include "formats/dxf/entities.h"

#include "base/memory.h"

// The reference's "arbitrary axis algorithm".
Affine dxf_object_axes(const DxfRecords *record) {
    Vec3 z = dxf_point(record, 210, (Vec3){0, 0, 1});
    z = vec3_length(z) > 0 ? vec3_normalize(z) : (Vec3){0, 0, 1};
    bool is_upright = fabs(z.x) < 1.0 / 64 && fabs(z.y) < 1.0 / 64;
    Vec3 x = vec3_normalize(vec3_cross(is_upright ? (Vec3){0, 1, 0} : (Vec3){0, 0, 1}, z));
    return affine_from_columns(x, vec3_cross(z, x), z, (Vec3){0, 0, 0});
}

void dxf_vertices_add(DxfVertices *vertices, DxfVertex vertex, DxfPen *pen) {
    if (ARRAY_RESERVE(vertices->items, vertices->capacity, vertices->count + 1))
        vertices->items[vertices->count++] = vertex;
    else
        pen->drawing->out_of_memory = true;
}

void dxf_vertices_collect(DxfVertices *vertices, const DxfRecords *record, int code, int extra_code,
                          double usual_extra, DxfPen *pen) {
    for (size_t i = 0; i < record->count; i++) {
        const DxfGroup *group = &record->groups[i];
        if (group->code == code)
            dxf_vertices_add(vertices, (DxfVertex){{group->number, 0, 0}, usual_extra}, pen);
        if (vertices->count == 0) continue;
        DxfVertex *last = &vertices->items[vertices->count - 1];
        if (group->code == code + 10) last->at.y = group->number;
        if (group->code == code + 20) last->at.z = group->number;
        if (group->code == extra_code) last->extra = group->number;
    }
}

bool dxf_next_vertex(DxfRecords *record, bool *ok, Error *error) {
    return *ok && text_is(record->ahead.text, "vertex") && (*ok = dxf_records_next(record, error));
}
