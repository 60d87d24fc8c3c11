#include "processors/model/space_conversion.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace galley {
namespace {

class Conversion {
public:
    explicit Conversion(const SourceSpace& space);

    /// False once a float could not hold a result.
    [[nodiscard]] bool fits() const { return fits_; }

    void convert(ImportedPart& part);
    void convert(ImportedNode& node);
    void convert(ImportedChannel& channel);
    void convert(Matrix4& matrix);
    void convert(ModelCamera& camera);
    void convert(ModelLight& light);
    void convert(MaterialParameter& parameter);

    /// Takes -Z and +Y to where the source's have gone.
    [[nodiscard]] Affine view_turn() const;

private:
    float scaled(float value, double factor);
    void turn(std::span<float> values, std::size_t width, double factor);
    void convert(ImportedChannel::Property property, std::span<float> values);
    [[nodiscard]] Affine conjugated(const Affine& map) const;

    double scale_;
    std::array<std::size_t, 3> to_ = {}; ///< our axis for each of the source's
    std::array<double, 3> sign_ = {};
    Affine turn_;
    double handedness_; ///< -1 for a reflection
    bool fits_ = true;
};

Conversion::Conversion(const SourceSpace& space) : scale_(space.metres_per_unit) {
    for (std::size_t i = 0; i < 3; ++i) {
        const Float3& axis = space.axes[i];
        to_[i] = axis[0] != 0 ? 0 : axis[1] != 0 ? 1 : 2;
        sign_[i] = axis[to_[i]];
        std::ranges::copy(axis, turn_.columns[i].begin());
    }
    handedness_ = turn_.is_reflection() ? -1 : 1;
}

float Conversion::scaled(float value, double factor) {
    const double result = value * factor + 0.0; // no negative zeros
    if (std::abs(result) <= std::numeric_limits<float>::max()) return static_cast<float>(result);
    fits_ = false;
    return 0;
}

/// The first three of every `width` values are a vector.
void Conversion::turn(std::span<float> values, std::size_t width, double factor) {
    for (std::size_t at = 0; at < values.size(); at += width) {
        const Float3 old = {values[at], values[at + 1], values[at + 2]};
        for (std::size_t i = 0; i < 3; ++i) values[at + to_[i]] = scaled(old[i], sign_[i] * factor);
    }
}

void Conversion::convert(ImportedPart& part) {
    for (VertexStream& stream : part.streams) {
        if (stream.semantic == Semantic::position) turn(stream.values, 3, scale_);
        if (stream.semantic == Semantic::normal) turn(stream.values, 3, 1);
        if (stream.semantic != Semantic::tangent) continue;
        turn(stream.values, 4, 1);
        // A reflection reverses the cross product that gives the bitangent.
        for (std::size_t at = 3; at < stream.values.size(); at += 4) {
            stream.values[at] = scaled(stream.values[at], handedness_);
        }
    }
    for (PartMorph& morph : part.morphs) {
        for (auto& [semantic, set, values] : morph.deltas) {
            if (semantic > Semantic::tangent) continue;
            turn(values, 3, semantic == Semantic::position ? scale_ : 1);
        }
    }
    if (handedness_ > 0 || part.topology != Topology::triangles) return;
    for (std::size_t at = 0; at < part.indices.size(); at += 3) {
        std::swap(part.indices[at + 1], part.indices[at + 2]);
    }
}

void Conversion::convert(ImportedChannel::Property property, std::span<float> values) {
    using enum ImportedChannel::Property;
    if (property == translation) turn(values, 3, scale_);
    if (property == rotation) turn(values, 4, handedness_); // in a mirror, it spins the other way
    for (std::size_t at = 0; property == scale && at < values.size(); at += 3) {
        const Float3 old = {values[at], values[at + 1], values[at + 2]};
        for (std::size_t i = 0; i < 3; ++i) values[at + to_[i]] = old[i];
    }
}

Affine Conversion::conjugated(const Affine& map) const {
    Affine result;
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            result.columns[to_[column]][to_[row]] =
                map.columns[column][row] * sign_[column] * sign_[row] + 0.0;
        }
        result.columns[3][to_[row]] = map.columns[3][row] * sign_[row] * scale_ + 0.0;
    }
    return result;
}

void Conversion::convert(ImportedNode& node) {
    using enum ImportedChannel::Property;
    convert(translation, node.local.translation);
    convert(rotation, node.local.rotation);
    convert(scale, node.local.scale);
    node.to_parent = conjugated(node.to_parent);
}

void Conversion::convert(ImportedChannel& channel) {
    convert(channel.property, channel.values);
}

void Conversion::convert(Matrix4& matrix) {
    const std::optional<Matrix4> result = conjugated(Affine::from(matrix)).matrix();
    fits_ = fits_ && result;
    matrix = result.value_or(matrix);
}

void Conversion::convert(ModelCamera& camera) {
    if (camera.projection == ModelCamera::Projection::orthographic) {
        camera.height = scaled(camera.height, scale_);
    }
    camera.near_plane = scaled(camera.near_plane, scale_);
    if (camera.far_plane) camera.far_plane = scaled(*camera.far_plane, scale_);
}

void Conversion::convert(ModelLight& light) {
    if (light.range) light.range = scaled(*light.range, scale_);
}

void Conversion::convert(MaterialParameter& parameter) {
    if (parameter.name != "thickness" && parameter.name != "attenuation_distance") return;
    parameter.value[0] = scaled(parameter.value[0], scale_);
}

Affine Conversion::view_turn() const {
    Affine view = turn_;
    for (double& component : view.columns[0]) component = component * handedness_ + 0.0;
    return view;
}

/// Each new node comes straight after its parent, so the default scene's nodes stay first.
void turn_cameras_and_lights(ImportedModel& model, const Affine& turn) {
    std::vector<ImportedNode> nodes;
    std::vector<std::uint32_t> moved;
    for (ImportedNode& node : model.nodes) {
        const auto index = static_cast<std::uint32_t>(nodes.size());
        moved.push_back(index);
        if (node.parent) node.parent = moved[*node.parent];
        const auto camera = std::exchange(node.camera, {});
        const auto light = std::exchange(node.light, {});
        nodes.push_back(std::move(node));
        if (!camera && !light) continue;
        nodes.push_back({.name = nodes.back().name + (camera ? " camera" : " light"),
                         .parent = index,
                         .local = turn.decomposed(),
                         .to_parent = turn,
                         .camera = camera,
                         .light = light});
    }
    model.nodes = std::move(nodes);
    for (ImportedScene& scene : model.scenes) {
        for (std::uint32_t& root : scene.roots) root = moved[root];
    }
    for (ImportedSkin& skin : model.skins) {
        for (std::uint32_t& joint : skin.joints) joint = moved[joint];
    }
    for (ImportedAnimation& animation : model.animations) {
        for (ImportedChannel& channel : animation.channels) channel.node = moved[channel.node];
    }
}

/// From `inner`, which lies in `outer`, to ours.
SourceSpace combined(const SourceSpace& outer, const SourceSpace& inner) {
    SourceSpace space = {outer.metres_per_unit * inner.metres_per_unit, {}};
    for (std::size_t from = 0; from < 3; ++from) {
        for (std::size_t by = 0; by < 3; ++by) {
            for (std::size_t to = 0; to < 3; ++to) {
                space.axes[from][to] += inner.axes[from][by] * outer.axes[by][to];
            }
        }
    }
    return space;
}

} // namespace

Result<void> convert_space(ImportedModel& model) {
    const SourceSpace space =
        combined(std::exchange(model.space, {}), std::exchange(model.within_space, {}));
    const bool keeps_axes = space.axes == model.space.axes;
    if (keeps_axes && space.metres_per_unit == 1) return {};

    Conversion conversion(space);
    const auto convert_all = [&](auto& items) {
        for (auto& item : items) conversion.convert(item);
    };
    convert_all(model.nodes);
    convert_all(model.cameras);
    convert_all(model.lights);
    for (ImportedMesh& mesh : model.meshes) convert_all(mesh.parts);
    for (ImportedMaterial& material : model.materials) convert_all(material.parameters);
    for (ImportedSkin& skin : model.skins) convert_all(skin.inverse_binds);
    for (ImportedAnimation& animation : model.animations) convert_all(animation.channels);
    if (!keeps_axes) turn_cameras_and_lights(model, conversion.view_turn());
    if (conversion.fits()) return {};
    return Error{ErrorCode::invalid,
                 "in metres, the model is too large for floats: see model.meters_per_unit"};
}

} // namespace galley
