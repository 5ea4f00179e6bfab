#include "formats/gltf/draco.h"

#include <draco/compression/decode.h>

#include <cstdio>
#include <exception>
#include <memory>

struct DracoMesh {
    std::unique_ptr<draco::PointCloud> points;
    const draco::Mesh *surface; // the same object, if it has triangles
};

DracoMesh *draco_decode(const uint8_t *bytes, size_t size, char *message, size_t message_size) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
        if (decoded.ok()) {
            std::unique_ptr<draco::PointCloud> points = std::move(decoded).value();
            const auto *surface = dynamic_cast<const draco::Mesh *>(points.get());
            return new DracoMesh{std::move(points), surface};
        }
        std::snprintf(message, message_size, "%s", decoded.status().error_msg());
    } catch (const std::exception &) { // only its containers throw
        std::snprintf(message, message_size, "out of memory");
    }
    return nullptr;
}

void draco_destroy(DracoMesh *mesh) { delete mesh; }

size_t draco_vertex_count(const DracoMesh *mesh) { return mesh->points->num_points(); }

size_t draco_triangle_count(const DracoMesh *mesh) { return mesh->surface ? mesh->surface->num_faces() : 0; }

void draco_copy_indices(const DracoMesh *mesh, uint32_t *indices) {
    for (uint32_t face = 0; face < draco_triangle_count(mesh); face++)
        for (const draco::PointIndex &corner : mesh->surface->face(draco::FaceIndex(face)))
            *indices++ = corner.value();
}

bool draco_copy_attribute(DracoMesh *mesh, uint32_t id, bool normalized, int width, float *values) {
    int32_t index = mesh->points->GetAttributeIdByUniqueId(id);
    if (index < 0) return false;
    draco::PointAttribute *attribute = mesh->points->attribute(index);
    attribute->set_normalized(normalized);
    for (uint32_t vertex = 0; vertex < mesh->points->num_points(); vertex++, values += width) {
        draco::AttributeValueIndex at = attribute->mapped_index(draco::PointIndex(vertex));
        if (at.value() >= attribute->size() ||
            !attribute->ConvertValue<float>(at, static_cast<int8_t>(width), values))
            return false;
    }
    return true;
}
