// A node's links are animated one by one, and we have one transform a node. So the whole chain is
// worked out at each key of any link, and taken apart again.

#include "processors/model/assimp/source_scene.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace galley {
namespace {

/// A turn around a pivot moves its node along an arc, which needs keys in between.
constexpr double arc_keys_a_second = 60;
constexpr double most_arc_keys = 256;

/// The value at `time`, which is in ticks like those of `keys`.
template <class Key, class Mix>
auto value_at(std::span<Key> keys, double time, Mix mix) {
    const auto next = std::ranges::upper_bound(keys, time, {}, &Key::mTime);
    if (next == keys.begin()) return keys.front().mValue;
    const Key& last = next[-1];
    if (next == keys.end() || last.mTime == time) return last.mValue;
    const double share = (time - last.mTime) / (next->mTime - last.mTime);
    return mix(last.mValue, next->mValue, static_cast<float>(share));
}

constexpr auto mix_linearly = [](const auto& a, const auto& b, float share) {
    return a + (b - a) * share;
};

Matrix matrix_at(const aiNodeAnim& track, double time) {
    const auto vector_at = [&](const aiVectorKey* keys, unsigned count) {
        const aiVector3D v = value_at(std::span(keys, count), time, mix_linearly);
        return aiVector3t<double>(v.x, v.y, v.z);
    };
    const aiQuaternion q = value_at(std::span(track.mRotationKeys, track.mNumRotationKeys), time,
                                    [](const aiQuaternion& a, const aiQuaternion& b, float share) {
                                        aiQuaternion mixed;
                                        aiQuaternion::Interpolate(mixed, a, b, share);
                                        return mixed;
                                    });
    return {vector_at(track.mScalingKeys, track.mNumScalingKeys),
            aiQuaterniont<double>(q.w, q.x, q.y, q.z).Normalize(),
            vector_at(track.mPositionKeys, track.mNumPositionKeys)};
}

/// The times of a channel's keys.
class Timeline {
public:
    explicit Timeline(const aiAnimation& animation)
        : rate_(animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 1),
          end_(animation.mDuration) {}

    /// A lone key says nothing of time: Assimp makes one up for what is not animated.
    template <class Key>
    void add(std::span<Key> keys) {
        if (keys.size() < 2) return;
        for (const Key& key : keys) add(key.mTime);
    }

    void add_arc_keys() {
        const std::vector<double> keys(ticks_.begin(), ticks_.end());
        for (std::size_t i = 1; i < keys.size(); ++i) {
            const double gap = keys[i] - keys[i - 1];
            const auto steps =
                static_cast<int>(std::min(std::round(gap / rate_ * arc_keys_a_second), most_arc_keys));
            for (int k = 1; k < steps; ++k) add(keys[i - 1] + gap * k / steps);
        }
    }

    /// Fills in the channel's times, up to the end of the take, and gives them in ticks.
    std::vector<double> finish(ImportedChannel& channel) {
        if (ticks_.empty()) add(0);
        add(end_);
        std::vector<double> kept;
        for (const double ticks : ticks_) {
            const auto seconds = static_cast<float>(ticks / rate_);
            if (!channel.times.empty() && seconds <= channel.times.back()) continue;
            channel.times.push_back(seconds);
            kept.push_back(ticks);
        }
        return kept;
    }

private:
    void add(double ticks) {
        constexpr double latest_second = 1e9;
        if (ticks / rate_ < latest_second) ticks_.insert(std::max(ticks, 0.0));
    }

    double rate_, end_;
    std::set<double> ticks_;
};

/// The tracks that move one node, by the names of their links.
struct NodeTracks {
    const aiAnimation* animation = nullptr;
    std::map<std::string_view, const aiNodeAnim*> by_link;
};

Result<void> add_transform_channels(const SourceNode& node, std::uint32_t index,
                                    const NodeTracks& tracks, ImportedAnimation& animation) {
    Timeline timeline(*tracks.animation);
    for (const auto& [name, track] : tracks.by_link) {
        timeline.add(std::span(track->mPositionKeys, track->mNumPositionKeys));
        timeline.add(std::span(track->mRotationKeys, track->mNumRotationKeys));
        timeline.add(std::span(track->mScalingKeys, track->mNumScalingKeys));
    }
    const auto is_pivot = [](const aiNode* link) {
        return std::string_view(link->mName.C_Str()).ends_with("PivotInverse");
    };
    if (std::ranges::any_of(node.links, is_pivot)) timeline.add_arc_keys();

    using enum ImportedChannel::Property;
    ImportedChannel moves = {.node = index, .property = translation};
    const std::vector<double> ticks = timeline.finish(moves);
    ImportedChannel turns = {.node = index, .property = rotation, .width = 4, .times = moves.times};
    ImportedChannel grows = {.node = index, .property = scale, .times = moves.times};
    for (const double time : ticks) {
        Matrix matrix = node.before;
        for (const aiNode* link : node.links) {
            const auto track = tracks.by_link.find(link->mName.C_Str());
            matrix *= track != tracks.by_link.end() ? matrix_at(*track->second, time)
                                                    : Matrix(link->mTransformation);
        }
        const std::optional<Affine> placed = affine_of(matrix * node.after);
        if (!placed) return unplaceable(node);
        const Transform local = placed->decomposed();
        std::ranges::copy(local.translation, std::back_inserter(moves.values));
        std::ranges::copy(local.rotation, std::back_inserter(turns.values));
        std::ranges::copy(local.scale, std::back_inserter(grows.values));
    }
    for (ImportedChannel* channel : {&moves, &turns, &grows}) {
        animation.channels.push_back(std::move(*channel));
    }
    return {};
}

/// Each of Assimp's keys has only the targets that have a key at that time.
ImportedChannel morph_channel(const aiAnimation& animation, const aiMeshMorphAnim& track,
                              std::uint32_t node, std::size_t target_count) {
    struct WeightKey {
        double mTime; // NOLINT(readability-identifier-naming): as in Assimp's keys
        float mValue; // NOLINT(readability-identifier-naming)
    };
    std::vector<std::vector<WeightKey>> curves(target_count);
    const std::span keys(track.mKeys, track.mNumKeys);
    for (const aiMeshMorphKey& key : keys) {
        for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
            constexpr double largest_weight = 1e9;
            if (key.mValues[i] >= target_count || !(std::abs(key.mWeights[i]) < largest_weight)) continue;
            curves[key.mValues[i]].push_back({key.mTime, static_cast<float>(key.mWeights[i])});
        }
    }
    ImportedChannel channel = {.node = node,
                               .property = ImportedChannel::Property::morph_weights,
                               .width = static_cast<std::uint32_t>(target_count)};
    Timeline timeline(animation);
    timeline.add(keys);
    for (const double time : timeline.finish(channel)) {
        for (const std::vector<WeightKey>& curve : curves) {
            const float weight = curve.empty() ? 0 : value_at(std::span(curve), time, mix_linearly);
            channel.values.push_back(std::isfinite(weight) ? weight : 0);
        }
    }
    return channel;
}

void add_morph_channels(const SourceClip& clip, const NodeNames& names, const ImportedModel& model,
                        Warnings& warnings, ImportedAnimation& animation) {
    std::set<std::uint32_t> done;
    for (const aiAnimation* source : clip.animations) {
        for (const aiMeshMorphAnim* track :
             std::span(source->mMorphMeshChannels, source->mNumMorphMeshChannels)) {
            const std::string_view name = track->mName.C_Str(); // FBX has "node*0"
            for (const std::uint32_t node : names.find(name.substr(0, name.rfind('*')), warnings)) {
                const std::optional<std::uint32_t> mesh = model.nodes[node].mesh;
                const std::size_t count = mesh ? model.meshes[*mesh].targets.size() : 0;
                if (count == 0 || !done.insert(node).second) continue;
                animation.channels.push_back(morph_channel(*source, *track, node, count));
            }
        }
    }
}

} // namespace

Result<void> import_animations(const SourceScene& scene, Warnings& warnings, ImportedModel& model) {
    const NodeNames names(scene.nodes);
    for (const SourceClip& clip : scene.clips) {
        std::map<std::uint32_t, NodeTracks> moved;
        for (const aiAnimation* source : clip.animations) {
            for (const aiNodeAnim* track : std::span(source->mChannels, source->mNumChannels)) {
                if (std::min({track->mNumPositionKeys, track->mNumRotationKeys,
                              track->mNumScalingKeys}) == 0) {
                    continue;
                }
                for (const std::uint32_t node : names.find(track->mNodeName.C_Str(), warnings)) {
                    NodeTracks& tracks = moved.try_emplace(node, source).first->second;
                    if (tracks.by_link.emplace(track->mNodeName.C_Str(), track).second) continue;
                    warnings.add("of several animations of one node, the first is kept",
                                 scene.nodes[node].name);
                }
            }
        }
        ImportedAnimation animation = {clip.name};
        for (const auto& [node, tracks] : moved) {
            GALLEY_TRY(add_transform_channels(scene.nodes[node], node, tracks, animation));
        }
        add_morph_channels(clip, names, model, warnings, animation);
        model.animations.push_back(std::move(animation));
    }
    return {};
}

} // namespace galley
