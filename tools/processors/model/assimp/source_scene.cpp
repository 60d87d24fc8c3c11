#include "processors/model/assimp/source_scene.h"

#include "documents/text_file.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace galley {

std::optional<ModelLight> light_of(const aiLight& light, Warnings& warnings) {
    using enum ModelLight::Kind;
    const auto [r, g, b] = light.mColorDiffuse;
    const bool is_punctual = light.mType == aiLightSource_DIRECTIONAL ||
                             light.mType == aiLightSource_POINT ||
                             light.mType == aiLightSource_SPOT;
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
        result.inner_cone =
            std::clamp(light.mAngleInnerCone / 2, 0.0F, result.outer_cone - narrowest);
    }
    return result;
}

Error node_cycle(std::string_view name) {
    return {ErrorCode::invalid,
            concat("the node '", name, "' is part of a cycle: it holds itself")};
}

Result<void> check_tree_size(std::size_t depth, std::size_t count, const SourceLimits& limits) {
    if (const NestingLimit limit = {limits.document_nesting}; depth >= limit.levels()) {
        return limit.exceeded_at({});
    }
    if (count < limits.entities) return {};
    return Error{ErrorCode::limit,
                 concat("there are more than ", limits.entities, " nodes (limits.entities)")};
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

KeyTimes key_times(std::vector<double> times, double start) {
    constexpr double longest = 1e9;
    std::ranges::sort(times);
    KeyTimes keys;
    for (const double time : times) {
        if (time < start || time - start > longest) continue;
        const auto seconds = static_cast<float>(time - start);
        if (!keys.ours.empty() && seconds == keys.ours.back()) continue;
        keys.source.push_back(time);
        keys.ours.push_back(seconds);
    }
    return keys;
}

Result<void> add_transform_channels(const SourceScene& scene, std::uint32_t node,
                                    const KeyTimes& times, FunctionRef<Matrix(double)> matrix_at,
                                    ImportedAnimation& animation, Warnings& warnings) {
    if (times.ours.empty()) return {};
    using enum ImportedChannel::Property;
    ImportedChannel moves = {.node = node, .property = translation, .times = times.ours};
    ImportedChannel turns = {.node = node, .property = rotation, .width = 4, .times = times.ours};
    ImportedChannel grows = {.node = node, .property = scale, .times = times.ours};
    bool is_sheared = false;
    for (const double time : times.source) {
        const std::optional<Affine> placed = affine_of(matrix_at(time));
        if (!placed) return unplaceable(scene.nodes[node]);
        is_sheared = is_sheared || placed->has_shear();
        const Transform local = placed->decomposed();
        std::ranges::copy(local.translation, std::back_inserter(moves.values));
        std::ranges::copy(local.rotation, std::back_inserter(turns.values));
        std::ranges::copy(local.scale, std::back_inserter(grows.values));
    }
    if (is_sheared) {
        warnings.add(
            "an animated node cannot undo an uneven scale of its parent: scale that evenly",
            scene.nodes[node].name);
    }
    for (ImportedChannel* channel : {&moves, &turns, &grows})
        animation.channels.push_back(std::move(*channel));
    return {};
}

} // namespace galley
