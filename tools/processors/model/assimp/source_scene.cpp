#include "processors/model/assimp/source_scene.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace galley {

std::optional<ModelLight> light_of(const aiLight& light, Warnings& warnings) {
    using enum ModelLight::Kind;
    const auto [r, g, b] = light.mColorDiffuse;
    const bool is_punctual = light.mType == aiLightSource_DIRECTIONAL ||
                             light.mType == aiLightSource_POINT || light.mType == aiLightSource_SPOT;
    if (!is_punctual || !std::isfinite(r + g + b + light.mAngleInnerCone + light.mAngleOuterCone)) {
        warnings.add("lights other than directional, point and spot are left out",
                     string_of(light.mName));
        return std::nullopt;
    }
    ModelLight result = {.kind = light.mType == aiLightSource_DIRECTIONAL ? directional : point,
                         .intensity = std::max({r, g, b, 0.0F})};
    if (result.intensity > 0) {
        result.color = {r, g, b};
        for (float& value : result.color) value = std::max(value, 0.0F) / result.intensity;
    }
    if (light.mType == aiLightSource_SPOT) {
        constexpr float narrowest = 0.001F;
        result.kind = spot;
        result.outer_cone =
            std::clamp(light.mAngleOuterCone / 2, narrowest, std::numbers::pi_v<float> / 2);
        result.inner_cone = std::clamp(light.mAngleInnerCone / 2, 0.0F, result.outer_cone - narrowest);
    }
    return result;
}

NodeNames::NodeNames(std::span<const SourceNode> nodes) {
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
        for (const aiNode* link : nodes[i].links) nodes_[link->mName.C_Str()].push_back(i);
    }
}

std::span<const std::uint32_t> NodeNames::find(std::string_view name, Warnings& warnings) const {
    const auto found = nodes_.find(name);
    const auto subject = [&] { return string_of(aiString(std::string(name))); };
    if (found == nodes_.end()) {
        warnings.add("joints and animated nodes that are not in the scene are left out", subject());
        return {};
    }
    if (found->second.size() > 1) {
        warnings.add("skins and animations may move the wrong one of several nodes with one name: "
                     "rename them",
                     subject());
    }
    return found->second;
}

std::optional<Affine> affine_of(const Matrix& matrix) {
    Affine map;
    for (unsigned column = 0; column < 4; ++column) {
        for (unsigned row = 0; row < 3; ++row) map.columns[column][row] = matrix[row][column];
    }
    return map.matrix() ? std::optional(map) : std::nullopt;
}

Error unplaceable(const SourceNode& node) {
    return {ErrorCode::invalid, concat("a transform of the node '", node.name, "' is not finite")};
}

} // namespace galley
