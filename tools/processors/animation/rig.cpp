#include "processors/animation/rig.h"

#include <galley/core/text.h>
#include <galley/formats/skeleton.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace galley {
namespace {

double length(double x, double y, double z) {
    return std::sqrt(x * x + y * y + z * z);
}

/// How far `map` can take `vertex` from the origin.
double radius_of(const ImportedPart& part, std::size_t vertex, const Matrix4& map) {
    const auto mapped = [&](std::span<const float> values, double w) {
        const double x = values[3 * vertex], y = values[3 * vertex + 1], z = values[3 * vertex + 2];
        const auto row = [&](std::size_t i) {
            return map[i] * x + map[4 + i] * y + map[8 + i] * z + map[12 + i] * w;
        };
        return length(row(0), row(1), row(2));
    };
    double radius = mapped(part.streams[0].values, 1);
    for (const PartMorph& morph : part.morphs) {
        const std::span<const float> moves = morph.delta(Semantic::position);
        if (!moves.empty()) radius += mapped(moves, 0);
    }
    return radius;
}

double rigid_radius(const ImportedMesh& mesh) {
    const Matrix4 identity = *Affine().matrix();
    double radius = 0;
    for (const ImportedPart& part : mesh.parts) {
        for (std::size_t vertex = 0; vertex < part.vertex_count(); ++vertex) {
            radius = std::max(radius, radius_of(part, vertex, identity));
        }
    }
    return radius;
}

void widen_by_skin(std::vector<double>& radii, const ImportedPart& part, const ImportedSkin& skin) {
    for (const VertexStream& joints : part.streams) {
        const VertexStream* weights = part.stream(Semantic::weights, joints.set);
        if (joints.semantic != Semantic::joints || weights == nullptr) continue;
        for (std::size_t i = 0; i < joints.values.size(); ++i) {
            if (weights->values[i] == 0) continue;
            const auto joint = static_cast<std::size_t>(joints.values[i]);
            double& radius = radii[skin.joints[joint]];
            radius = std::max(radius, radius_of(part, i / 4, skin.inverse_binds[joint]));
        }
    }
}

} // namespace

std::vector<std::string> distinct_names(std::span<const ImportedNode> nodes) {
    std::set<std::string_view> own;
    for (const ImportedNode& node : nodes) own.insert(node.name);
    std::map<std::string_view, std::size_t> last_number;
    std::vector<std::string> names;
    names.reserve(nodes.size());
    for (const ImportedNode& node : nodes) {
        const auto [number, is_first] = last_number.try_emplace(node.name, 0);
        std::string name = node.name;
        if (!is_first || name.empty()) {
            while (own.contains(name)) name = concat(node.name, '#', ++number->second);
        }
        names.push_back(std::move(name));
    }
    return names;
}

std::vector<double> carried_radii(std::span<const ImportedNode> nodes,
                                  std::span<const ImportedMesh> meshes,
                                  std::span<const ImportedSkin> skins) {
    std::vector<double> radii(nodes.size());
    std::vector<std::optional<double>> rigid(meshes.size());
    std::set<std::pair<std::uint32_t, std::uint32_t>> skinned;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const ImportedNode& node = nodes[i];
        if (!node.mesh) continue;
        if (!rigid[*node.mesh]) rigid[*node.mesh] = rigid_radius(meshes[*node.mesh]);
        radii[i] = std::max(radii[i], *rigid[*node.mesh]);
        if (!node.skin || !skinned.emplace(*node.mesh, *node.skin).second) continue;
        for (const ImportedPart& part : meshes[*node.mesh].parts) {
            widen_by_skin(radii, part, skins[*node.skin]);
        }
    }
    return radii;
}

Buffer build_skeleton(const ImportedSkin& skin, std::span<const ImportedNode> nodes,
                      std::span<const std::string> names) {
    std::map<std::uint32_t, std::uint32_t> bone_of;
    for (const std::uint32_t joint : skin.joints) {
        std::optional<std::uint32_t> node = joint;
        while (node && bone_of.try_emplace(*node).second) node = nodes[*node].parent;
    }
    std::vector<SkeletonBone> bones;
    for (auto& [node, bone] : bone_of) {
        bone = static_cast<std::uint32_t>(bones.size());
        const std::optional<std::uint32_t> parent = nodes[node].parent;
        bones.push_back({names[node], parent ? std::optional(bone_of[*parent]) : std::nullopt, node,
                         nodes[node].local});
    }
    std::vector<SkeletonJoint> joints;
    joints.reserve(skin.joints.size());
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
        joints.push_back({bone_of[skin.joints[i]], skin.inverse_binds[i]});
    }
    return write_skeleton(bones, joints);
}

} // namespace galley
