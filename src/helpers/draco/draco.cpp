#include "formats/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <memory>

struct DracoMesh {
    std::unique_ptr<draco::PointCloud> points;
    const draco::Mesh *surface; // the same object, if it has triangles
};

// Versions before 2 store counts as 32 bits, and so do some later streams.
static uint32_t read_count(draco::DecoderBuffer *buffer, bool is_varint) {
    uint32_t count = 0;
    return (is_varint ? draco::DecodeVarint(&count, buffer) : buffer->Decode(&count)) ? count : 0;
}

size_t draco_declared_count(const uint8_t *bytes, size_t size) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        draco::DracoHeader header;
        draco::GeometryMetadata metadata;
        if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) return 0;
        int version = 100 * header.version_major + header.version_minor;
        if (version >= 103 && header.flags & METADATA_FLAG_MASK &&
            !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))
            return 0;
        if (header.encoder_type == draco::POINT_CLOUD) return read_count(&buffer, false);
        bool is_edgebreaker = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING;
        bool is_varint = version >= (is_edgebreaker ? 200 : 202);
        uint8_t traversal;
        if (is_edgebreaker && !buffer.Decode(&traversal)) return 0;
        if (is_edgebreaker && version < 202) read_count(&buffer, is_varint); // of split vertices
        uint32_t first = read_count(&buffer, is_varint);
        return std::max(first, read_count(&buffer, is_varint));
    } catch (const std::exception &) { // the metadata is too large
        return SIZE_MAX;
    }
}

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
