#include "processors/model/draco/process_gltf.h"

#include "processors/model/gltf_import.h"
#include "processors/model/model_outputs.h"

#include <galley/core/text.h>

#include <draco/compression/decode.h>

namespace galley {
namespace {

Error damaged(std::string_view cause) {
    return {ErrorCode::invalid, concat("the Draco data is damaged: ", cause)};
}

Result<DracoAttribute> values_of(draco::PointAttribute& source, std::uint32_t vertex_count) {
    DracoAttribute attribute = {source.num_components(),
                                draco::IsDataTypeIntegral(source.data_type())};
    attribute.values.resize(std::size_t{vertex_count} * attribute.components);
    source.set_normalized(false); // that is for the accessor to say
    for (std::uint32_t i = 0; i < vertex_count; ++i) {
        const draco::AttributeValueIndex at = source.mapped_index(draco::PointIndex(i));
        float* const out = attribute.values.data() + std::size_t{i} * attribute.components;
        if (at.value() >= source.size() || !source.ConvertValue(at, out)) {
            return damaged(concat("vertex ", i, " has no value"));
        }
    }
    return attribute;
}

std::vector<std::uint32_t> triangles_of(const draco::Mesh& mesh) {
    std::vector<std::uint32_t> indices;
    indices.reserve(std::size_t{mesh.num_faces()} * 3);
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex corner : mesh.face(face)) indices.push_back(corner.value());
    }
    return indices;
}

} // namespace

Result<DracoGeometry> decode_draco(Bytes compressed) {
    draco::DecoderBuffer buffer;
    const std::string_view data = text_of(compressed);
    buffer.Init(data.data(), data.size());
    const auto kind = draco::Decoder::GetEncodedGeometryType(&buffer);
    if (!kind.ok()) return damaged(kind.status().error_msg_string());

    const bool has_faces = kind.value() == draco::TRIANGULAR_MESH;
    draco::Mesh mesh;
    draco::PointCloud& points = mesh;
    draco::Decoder decoder;
    const draco::Status status = has_faces ? decoder.DecodeBufferToGeometry(&buffer, &mesh)
                                           : decoder.DecodeBufferToGeometry(&buffer, &points);
    if (!status.ok()) return damaged(status.error_msg_string());

    DracoGeometry geometry = {mesh.num_points()};
    if (has_faces) geometry.triangles = triangles_of(mesh);
    for (std::int32_t i = 0; i < mesh.num_attributes(); ++i) {
        draco::PointAttribute& attribute = *mesh.attribute(i);
        GALLEY_LET(geometry.attributes[attribute.unique_id()],
                   values_of(attribute, geometry.vertex_count));
    }
    return geometry;
}

Result<void> process_gltf_with_draco(Context& context) {
    GALLEY_LET(ImportedModel model, import_gltf(context, decode_draco));
    return emit_model(context, model);
}

} // namespace galley
