#include "processors/model/assimp/source_scene.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace galley {
namespace {

/// Assimp gives the keys of all three properties at the same times.
Result<void> add_transform(const aiNodeAnim& track, double rate, std::uint32_t node,
                           const SourceScene& scene, ImportedAnimation& animation,
                           Warnings& warnings) {
    std::map<double, Matrix> matrices;
    std::vector<double> times;
    const auto widened = [](const aiVectorKey& key) {
        return Vector(key.mValue.x, key.mValue.y, key.mValue.z);
    };
    for (unsigned i = 0;
         i < std::min({track.mNumPositionKeys, track.mNumRotationKeys, track.mNumScalingKeys});
         ++i) {
        const aiQuaternion& q = track.mRotationKeys[i].mValue;
        const double seconds = track.mPositionKeys[i].mTime / rate;
        if (!std::isfinite(seconds)) continue;
        times.push_back(seconds);
        matrices[seconds] = {widened(track.mScalingKeys[i]),
                             aiQuaterniont<double>(q.w, q.x, q.y, q.z).Normalize(),
                             widened(track.mPositionKeys[i])};
    }
    return add_transform_channels(
        scene, node, key_times(std::move(times), 0), [&](double time) { return matrices[time]; },
        animation, warnings);
}

void add_weights(const aiMeshMorphAnim& track, double rate, std::uint32_t node,
                 std::size_t target_count, ImportedAnimation& animation) {
    std::map<double, std::vector<float>> weights;
    std::vector<double> times;
    for (const aiMeshMorphKey& key : std::span(track.mKeys, track.mNumKeys)) {
        if (!std::isfinite(key.mTime)) continue;
        times.push_back(key.mTime / rate);
        std::vector<float>& values = weights[times.back()] = std::vector<float>(target_count);
        for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
            const auto weight = static_cast<float>(key.mWeights[i]);
            if (key.mValues[i] < target_count && std::isfinite(weight))
                values[key.mValues[i]] = weight;
        }
    }
    const KeyTimes keys = key_times(std::move(times), 0);
    ImportedChannel channel = {.node = node,
                               .property = ImportedChannel::Property::morph_weights,
                               .width = static_cast<std::uint32_t>(target_count),
                               .times = keys.ours};
    for (const double time : keys.source)
        std::ranges::copy(weights[time], std::back_inserter(channel.values));
    if (!channel.values.empty()) animation.channels.push_back(std::move(channel));
}

} // namespace

Result<void> add_collada_animations(const NodesById& nodes, bool has_clips, SourceScene& scene,
                                    Warnings& warnings) {
    std::set<std::pair<std::uint32_t, bool>> taken; // a node, and whether for its weights
    const auto free_nodes = [&](const aiString& id, bool for_weights) {
        std::vector<std::uint32_t> found;
        for (auto [each, end] = nodes.equal_range(id.C_Str()); each != end; ++each) {
            if (taken.emplace(each->second, for_weights).second) {
                found.push_back(each->second);
            } else {
                warnings.add("of several animations of one node, the first is kept",
                             scene.nodes[each->second].name);
            }
        }
        return found;
    };
    for (const aiAnimation* source :
         std::span(scene.assimp->mAnimations, scene.assimp->mNumAnimations)) {
        if (has_clips || scene.animations.empty()) {
            const std::string name = string_of(source->mName);
            scene.animations.push_back(
                {has_clips && !name.starts_with("combinedAnim_") ? name : ""});
            taken.clear();
        }
        ImportedAnimation& animation = scene.animations.back();
        const double rate = source->mTicksPerSecond;
        for (const aiNodeAnim* track : std::span(source->mChannels, source->mNumChannels)) {
            for (const std::uint32_t node : free_nodes(track->mNodeName, false)) {
                GALLEY_TRY(add_transform(*track, rate, node, scene, animation, warnings));
            }
        }
        for (const aiMeshMorphAnim* track :
             std::span(source->mMorphMeshChannels, source->mNumMorphMeshChannels)) {
            for (const std::uint32_t node : free_nodes(track->mName, true)) {
                add_weights(*track, rate, node, scene.nodes[node].targets.size(), animation);
            }
        }
    }
    return {};
}

} // namespace galley
