#include "processors/model/assimp/scene_skins.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

void add_influence(Influences& influences, Influence influence) {
    if (!std::isfinite(influence.weight) || influence.weight <= influences.back().weight) return;
    influences.back() = influence;
    for (std::size_t i = influences.size() - 1; i > 0; --i) {
        if (influences[i].weight > influences[i - 1].weight) {
            std::swap(influences[i], influences[i - 1]);
        }
    }
}

/// Turns nodes into the joints of the skin, and makes the weights sum to one.
void finish(Influences& influences, const std::map<std::uint32_t, std::uint32_t>& joints) {
    double sum = 0;
    for (const Influence& influence : influences) sum += influence.weight;
    for (Influence& influence : influences) {
        if (influence.weight == 0) break;
        influence = {static_cast<float>(influence.weight / sum), joints.at(influence.joint)};
    }
}

/// But for an exporter's rounding, in the axes and in the origin.
bool are_alike(const Matrix4& a, const Matrix4& b) {
    for (const auto& [first, end] : {std::pair(0U, 12U), std::pair(12U, 15U)}) {
        float size = 0;
        float difference = 0;
        for (unsigned i = 0; i < end; ++i) size = std::max(size, std::abs(a[i]));
        for (unsigned i = first; i < end; ++i)
            difference = std::max(difference, std::abs(a[i] - b[i]));
        if (difference > size * 1e-5F) return false;
    }
    return true;
}

} // namespace

std::uint32_t SkinBuilder::merge(const std::map<std::uint32_t, Matrix4>& binds,
                                 std::string_view mesh) {
    const auto agrees = [&](const ImportedSkin& skin) {
        bool overlaps = false;
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            const auto bind = binds.find(skin.joints[i]);
            if (bind == binds.end()) continue;
            if (!are_alike(bind->second, skin.inverse_binds[i])) return false;
            overlaps = true;
        }
        return overlaps;
    };
    std::vector<ImportedSkin>& skins = model_->skins;
    const auto index =
        static_cast<std::uint32_t>(std::ranges::find_if(skins, agrees) - skins.begin());
    if (index == skins.size()) skins.push_back({std::string(mesh)});
    ImportedSkin& skin = skins[index];
    if (mesh < skin.name) skin.name = mesh;
    for (const auto& [node, matrix] : binds) {
        if (std::ranges::count(skin.joints, node) > 0) continue;
        skin.joints.push_back(node);
        skin.inverse_binds.push_back(matrix);
    }
    return index;
}

Result<std::optional<Skinning>> SkinBuilder::add(std::uint32_t node) {
    const SourceNode& holder = scene_->nodes[node];
    const auto has_bones = [&](unsigned i) { return scene_->assimp->mMeshes[i]->mNumBones > 0; };
    if (std::ranges::none_of(holder.parts, has_bones)) return std::optional<Skinning>();

    Skinning skinning;
    std::map<std::uint32_t, Matrix4> binds; // by node
    for (const unsigned part : holder.parts) {
        const aiMesh& mesh = *scene_->assimp->mMeshes[part];
        std::vector<Influences>& vertices = skinning.parts.emplace_back(mesh.mNumVertices);
        for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
            const auto known = holder.joints.find(bone->mName.C_Str());
            if (known == holder.joints.end()) {
                warnings_->add("joints that are not in the scene are left out",
                               string_of(bone->mName));
                continue;
            }
            const auto& [joint, inverse_bind] = known->second;
            const std::optional<Affine> bind = affine_of(inverse_bind);
            if (!bind) return unplaceable(scene_->nodes[joint]);
            binds.emplace(joint, *bind->matrix());
            for (const aiVertexWeight& each : std::span(bone->mWeights, bone->mNumWeights)) {
                if (each.mVertexId >= vertices.size()) continue;
                add_influence(vertices[each.mVertexId], {each.mWeight, joint});
            }
        }
        // A vertex that no joint moves stays with the mesh's own node.
        for (Influences& influences : vertices) {
            if (influences[4].weight > 0) skinning.sets = 2;
            if (influences[0].weight > 0) continue;
            influences[0] = {1, node};
            binds.emplace(node, *Affine().matrix());
        }
    }
    skinning.skin = merge(binds, holder.name);
    const std::vector<std::uint32_t>& nodes = model_->skins[skinning.skin].joints;
    if (nodes.size() > UINT16_MAX) {
        return Error{ErrorCode::limit,
                     concat("the skin of '", holder.name, "' has too many joints")};
    }
    std::map<std::uint32_t, std::uint32_t> joints;
    for (std::uint32_t i = 0; i < nodes.size(); ++i) joints[nodes[i]] = i;
    for (std::vector<Influences>& vertices : skinning.parts) {
        for (Influences& influences : vertices) finish(influences, joints);
    }
    return std::optional(std::move(skinning));
}

void SkinBuilder::name_skins() {
    std::vector<std::uint32_t> depths;
    depths.reserve(scene_->nodes.size());
    for (const SourceNode& node : scene_->nodes) {
        depths.push_back(node.parent ? depths[*node.parent] + 1 : 0);
    }
    const auto rank = [&](std::uint32_t i) {
        const SourceNode& node = scene_->nodes[i];
        return std::tuple(!node.parts.empty(), depths[i], std::string_view(node.name));
    };
    std::vector<std::string_view> roots;
    roots.reserve(model_->skins.size());
    for (const ImportedSkin& skin : model_->skins) {
        roots.push_back(scene_->nodes[std::ranges::min(skin.joints, {}, rank)].name);
    }
    for (std::size_t i = 0; i < roots.size(); ++i) {
        if (std::ranges::count(roots, roots[i]) == 1) model_->skins[i].name = roots[i];
    }
}

} // namespace galley
