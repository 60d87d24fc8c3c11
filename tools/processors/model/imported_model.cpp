#include "processors/model/imported_model.h"

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

double longest_axis(const Affine& map) {
    double square = 0;
    for (const auto& [x, y, z] : std::span(map.columns).first(3)) {
        square = std::max(square, x * x + y * y + z * z);
    }
    return std::sqrt(square);
}

} // namespace

std::size_t default_node_count(const ImportedModel& model) {
    if (model.scenes.empty()) return model.nodes.size();
    std::vector<bool> is_listed(model.nodes.size());
    for (const std::uint32_t root : model.scenes[0].roots) is_listed[root] = true;
    std::size_t count = 0;
    while (count < model.nodes.size() && (model.nodes[count].parent || is_listed[count])) ++count;
    return count;
}

std::vector<double> mesh_scales(const ImportedModel& model) {
    std::vector<Affine> placed;
    placed.reserve(model.nodes.size());
    for (const ImportedNode& node : model.nodes) {
        placed.push_back(node.parent ? placed[*node.parent] * node.to_parent : node.to_parent);
    }
    std::vector<double> scales(model.meshes.size());
    for (std::size_t i = 0; i < placed.size(); ++i) {
        const ImportedNode& node = model.nodes[i];
        if (!node.mesh) continue;
        const ImportedSkin* skin = node.skin ? &model.skins[*node.skin] : nullptr;
        const double scale = longest_axis(
            skin ? placed[skin->joints[0]] * Affine::from(skin->inverse_binds[0]) : placed[i]);
        scales[*node.mesh] = std::max(scales[*node.mesh], scale);
    }
    for (double& scale : scales) {
        if (!std::isnormal(static_cast<float>(scale))) scale = 1;
    }
    return scales;
}

} // namespace galley
