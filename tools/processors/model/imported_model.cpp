#include "processors/model/imported_model.h"

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

/// No length grows by more. Without shear, this is the longest axis.
double stretch_of(const Affine& map) {
    const auto axes = std::span(map.columns).first(3);
    double square = 0;
    for (const auto& [x, y, z] : axes) {
        double sum = 0;
        for (const auto& other : axes) sum += std::abs(x * other[0] + y * other[1] + z * other[2]);
        square = std::max(square, sum);
    }
    return std::sqrt(square);
}

/// In the rest pose, by whichever joint moves a vertex.
double stretch_of(const ImportedSkin& skin, std::span<const Affine> placed) {
    double stretch = 0;
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
        const Affine map = placed[skin.joints[i]] * Affine::from(skin.inverse_binds[i]);
        stretch = std::max(stretch, stretch_of(map));
    }
    return stretch;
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
    std::vector<double> of_skin;
    of_skin.reserve(model.skins.size());
    for (const ImportedSkin& skin : model.skins) of_skin.push_back(stretch_of(skin, placed));
    std::vector<double> scales(model.meshes.size());
    for (std::size_t i = 0; i < placed.size(); ++i) {
        const ImportedNode& node = model.nodes[i];
        if (!node.mesh) continue;
        const double scale = node.skin ? of_skin[*node.skin] : stretch_of(placed[i]);
        scales[*node.mesh] = std::max(scales[*node.mesh], scale);
    }
    for (double& scale : scales) {
        if (!std::isnormal(static_cast<float>(scale))) scale = 1;
    }
    return scales;
}

} // namespace galley
