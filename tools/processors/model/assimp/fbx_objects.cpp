#include "processors/model/assimp/fbx_objects.h"

#include "processors/model/exchange_formats.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace galley {
namespace {

Vector vector_of(const FbxObject& object, std::string_view property, double absent = 0) {
    const auto at = [&](std::size_t i) { return object.record->number(property, absent, i); };
    return {at(0), at(1), at(2)};
}

Matrix translation(const Vector& v) {
    Matrix matrix;
    return Matrix::Translation(v, matrix);
}

Matrix scaling(const Vector& v) {
    Matrix matrix;
    return Matrix::Scaling(v, matrix);
}

/// The axes of each `RotationOrder`, from the first that turns to the last.
constexpr std::array<std::array<unsigned, 3>, 6> orders = {
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};

Matrix rotation(const Vector& degrees, std::size_t order = 0) {
    Matrix product;
    for (const unsigned axis : orders[order]) {
        Vector around;
        around[axis] = 1;
        Matrix turn;
        product = Matrix::Rotation(degrees[axis] * std::numbers::pi / 180, around, turn) * product;
    }
    return product;
}

} // namespace

std::vector<const FbxObject*> FbxObject::members(std::string_view kind,
                                                 std::string_view subtype) const {
    std::vector<const FbxObject*> found;
    for (const auto [from, property] : links) {
        if (property.empty() && from->record->name == kind &&
            (subtype.empty() || from->record->value(2).text == subtype)) {
            found.push_back(from);
        }
    }
    return found;
}

// Text has `Model::Door`, and binary `Door`, the bytes 0 and 1, and `Model`.
std::string_view fbx_name_of(const FbxRecord& object) {
    const std::string_view label = object.value(1).text;
    if (const std::size_t end = label.find('\0'); end != label.npos) return label.substr(0, end);
    const std::size_t colons = label.find("::");
    return colons != label.npos ? label.substr(colons + 2) : label;
}

FbxObjects objects_of(const FbxRecord& file) {
    FbxObjects objects;
    for (const FbxRecord& record : file["Objects"].children) {
        objects[record.value().whole] = {&record, fbx_name_of(record)};
    }
    objects.try_emplace(0, &file);
    for (const FbxRecord& connection : file["Connections"].children) {
        const auto from = objects.find(connection.value(1).whole);
        const auto to = objects.find(connection.value(2).whole);
        if (from == objects.end() || to == objects.end()) continue;
        to->second.links.push_back({&from->second, connection.value(3).text});
    }
    return objects;
}

// The whole product is T Roff Rp Rpre R Rpost^-1 Rp^-1 Soff Sp S Sp^-1.
FbxNode::FbxNode(const FbxObject& model)
    : object(&model),
      rest{vector_of(model, fbx_pose_properties[0]), vector_of(model, fbx_pose_properties[1]),
           vector_of(model, fbx_pose_properties[2], 1)} {
    const FbxRecord& record = *model.record;
    const double inherits = record.number("InheritType", 0);
    inheritance_ = inherits == 0   ? Inheritance::along_own_axes
                   : inherits == 2 ? Inheritance::none
                                   : Inheritance::plain;
    const Vector rotation_pivot = vector_of(model, "RotationPivot");
    const Vector scaling_pivot = vector_of(model, "ScalingPivot");
    before_rotation_ = translation(vector_of(model, "RotationOffset") + rotation_pivot);
    before_scale_ = translation(vector_of(model, "ScalingOffset") + scaling_pivot - rotation_pivot);
    after_scale_ = translation(-scaling_pivot);
    if (record.number("RotationActive", 0) == 0 ||
        record.number("RotationSpaceForLimitOnly", 0) != 0) {
        return;
    }
    const double order = record.number("RotationOrder", 0);
    if (order >= 0 && order < orders.size()) order_ = static_cast<std::size_t>(order);
    before_rotation_ *= rotation(vector_of(model, "PreRotation"));
    before_scale_ = rotation(vector_of(model, "PostRotation")).Transpose() * before_scale_;
}

Matrix FbxNode::matrix(const FbxPose& pose, const Vector& parent_scale) const {
    Matrix local = translation(pose[0]) * before_rotation_ * rotation(pose[1], order_) *
                   before_scale_ * scaling(pose[2]) * after_scale_;
    // The origin follows the parent's scale in any case.
    const bool can_undo =
        undoes_parent_scale() && parent_scale.x * parent_scale.y * parent_scale.z != 0;
    for (unsigned row = 0; can_undo && row < 3; ++row) {
        for (unsigned column = 0; column < 3; ++column) {
            const double kept = inheritance_ == Inheritance::none ? 1 : parent_scale[column];
            local[row][column] *= kept / parent_scale[row];
        }
    }
    return before * local * after;
}

Matrix FbxNode::geometric() const {
    return translation(vector_of(*object, "GeometricTranslation")) *
           rotation(vector_of(*object, "GeometricRotation")) *
           scaling(vector_of(*object, "GeometricScaling", 1));
}

/// The bare mesh is one more stop, at zero. Past the last stop, the last step goes on.
std::vector<float> FbxBlendChannel::weights(double percent) const {
    std::vector<std::pair<double, std::size_t>> scale = {{0, stops.size()}};
    for (std::size_t i = 0; i < stops.size(); ++i) scale.emplace_back(stops[i], i);
    std::ranges::sort(scale);
    std::size_t upper = 1;
    while (upper + 1 < scale.size() && scale[upper].first < percent) ++upper;
    double share =
        (percent - scale[upper - 1].first) / (scale[upper].first - scale[upper - 1].first);
    constexpr double largest_weight = 1e9;
    if (!(std::abs(share) < largest_weight)) share = 0;
    std::vector<float> result(scale.size());
    result[scale[upper - 1].second] = static_cast<float>(1 - share);
    result[scale[upper].second] = static_cast<float>(share);
    result.pop_back();
    return result;
}

double FbxBlendChannel::rest() const {
    return object->record->number("DeformPercent",
                                  (*object->record)["DeformPercent"].value().number);
}

std::vector<FbxBlendChannel> blend_channels_of(const FbxObject& model) {
    std::vector<FbxBlendChannel> channels;
    const std::vector<const FbxObject*> geometry = model.members("Geometry");
    if (geometry.empty()) return channels;
    std::set<const FbxObject*> seen; // ZBrush connects a deformer once for each of its channels
    for (const FbxObject* deformer : geometry[0]->members("Deformer", "BlendShape")) {
        if (!seen.insert(deformer).second) continue;
        for (const FbxObject* object : deformer->members("Deformer", "BlendShapeChannel")) {
            const std::vector<const FbxObject*> shapes = object->members("Geometry", "Shape");
            const std::vector<double>& stops = (*object->record)["FullWeights"].array;
            FbxBlendChannel channel = {object};
            for (std::size_t i = 0; i < shapes.size(); ++i) {
                std::string_view name =
                    shapes.size() == 1 && !object->name.empty() ? object->name : shapes[i]->name;
                // Maya puts the deformer's name before a channel's.
                if (name.starts_with(std::string(deformer->name) + '.') &&
                    name != shapes[i]->name) {
                    name.remove_prefix(deformer->name.size() + 1);
                }
                channel.names.push_back(utf8_or_latin1(name));
                // With one shape, Blender has a number for each vertex there.
                const bool has_stop =
                    shapes.size() > 1 && i < stops.size() && std::isfinite(stops[i]);
                channel.stops.push_back(has_stop ? stops[i] : 100);
            }
            if (!shapes.empty()) channels.push_back(std::move(channel));
        }
    }
    return channels;
}

} // namespace galley
