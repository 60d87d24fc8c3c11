#include "processors/model_export/exported_rig.h"

#include <galley_internal/formats/animation_keys.h>

#include <algorithm>
#include <numeric>

namespace galley {
namespace {

using Use = GlbWriter::Use;

/// The tracks that make one glTF channel, which has one list of times: a single track, or all the
/// morph weights of a node.
class Channel {
public:
    Channel(const AnimationView& clip, std::uint32_t first_track, std::uint32_t end_track);

    /// Its sampler. A value has as many numbers as `rest`, which stand where it has no track.
    [[nodiscard]] DataNode sampler(GlbWriter& glb, std::span<const float> rest) const;

private:
    void add_times_of(std::uint32_t track);
    [[nodiscard]] AnimationKey key_at(std::uint32_t track, float time, std::uint32_t& next) const;

    const AnimationView* clip_;
    std::uint32_t first_, end_;
    Interpolation interpolation_ = Interpolation::linear;
    std::vector<float> times_;
};

Channel::Channel(const AnimationView& clip, std::uint32_t first_track, std::uint32_t end_track)
    : clip_(&clip), first_(first_track), end_(end_track) {
    for (std::uint32_t track = first_; track < end_; ++track) {
        if (clip.track(track).key_count > 1) add_times_of(track);
    }
    // A clip in glTF lasts until its last key.
    if (times_.empty()) times_ = {0, clip.facts().duration};
    std::ranges::sort(times_);
    times_.erase(std::unique(times_.begin(), times_.end()), times_.end());
}

void Channel::add_times_of(std::uint32_t track) {
    const AnimationTrack kind = clip_->track(track);
    interpolation_ = kind.interpolation;
    const bool takes_arcs =
        kind.property == TrackProperty::rotation && interpolation_ == Interpolation::linear;
    AnimationKey before = clip_->key(track, 0);
    for (std::uint32_t i = 0; i < kind.key_count; ++i) {
        const AnimationKey key = clip_->key(track, i);
        times_.push_back(key.time);
        // glTF takes the shorter way, so rounding could reverse half a turn.
        const float cosine =
            std::inner_product(key.value.begin(), key.value.end(), before.value.begin(), 0.0F);
        if (takes_arcs && cosine < 0.1F) times_.push_back(std::midpoint(before.time, key.time));
        before = key;
    }
}

/// `next` counts the keys of the track before `time`; it starts at 0 and follows rising times.
AnimationKey Channel::key_at(std::uint32_t track, float time, std::uint32_t& next) const {
    const AnimationTrack kind = clip_->track(track);
    while (next < kind.key_count && clip_->key(track, next).time < time) ++next;
    if (kind.interpolation == Interpolation::cubic && next < kind.key_count) {
        const AnimationKey to = clip_->key(track, next);
        if (to.time == time) return to;
        if (next > 0) return cubic_key_between(clip_->key(track, next - 1), to, time);
    }
    return {time, clip_->value(track, clip_->at(time))};
}

DataNode Channel::sampler(GlbWriter& glb, std::span<const float> rest) const {
    const bool is_cubic = interpolation_ == Interpolation::cubic;
    const std::size_t width = rest.size();
    const std::size_t stride = is_cubic ? 3 * width : width;
    const std::size_t value_at = is_cubic ? width : 0;
    std::vector<float> values(times_.size() * stride);
    for (std::size_t i = 0; i < times_.size(); ++i) {
        std::ranges::copy(rest, &values[i * stride + value_at]);
    }
    const std::uint32_t components = width_of(clip_->track(first_).property);
    for (std::uint32_t track = first_; track < end_; ++track) {
        const std::size_t column = clip_->track(track).morph_target;
        if (column + components > width) continue;
        std::uint32_t next = 0;
        for (std::size_t i = 0; i < times_.size(); ++i) {
            const AnimationKey key = key_at(track, times_[i], next);
            float* row = &values[i * stride + column];
            std::copy_n(key.value.begin(), components, row + value_at);
            if (!is_cubic) continue;
            std::copy_n(key.incoming.begin(), components, row);
            std::copy_n(key.outgoing.begin(), components, row + 2 * width);
        }
    }
    constexpr std::string_view names[] = {"STEP", "LINEAR", "CUBICSPLINE"};
    return DataNode::object({{"input", glb.add_floats(times_, 1, Use::times)},
                             {"interpolation", names[static_cast<std::size_t>(interpolation_)]},
                             {"output", glb.add_floats(values, components, Use::other)}});
}

} // namespace

void export_skin(GlbWriter& glb, const SkeletonView& skeleton, std::string_view name) {
    DataNode joints;
    std::vector<float> matrices;
    for (std::size_t i = 0; i < skeleton.joint_count(); ++i) {
        auto [bone, matrix] = skeleton.joint(i);
        joints.push_back(skeleton.bone(bone).node);
        matrix[3] = matrix[7] = matrix[11] = 0; // glTF wants this row exact
        matrix[15] = 1;
        matrices.insert(matrices.end(), matrix.begin(), matrix.end());
    }
    DataNode skin = named(name);
    skin.set("joints", std::move(joints));
    skin.set("inverseBindMatrices", glb.add_floats(matrices, 16, Use::other));
    glb.add("skins", std::move(skin));
}

void export_clip(GlbWriter& glb, const AnimationView& clip, std::string_view name,
                 std::span<const std::span<const float>> rest_weights) {
    constexpr Float4 zeros = {};
    DataNode channels, samplers;
    for (std::size_t i = 0; i < clip.target_count(); ++i) {
        const AnimationTarget target = clip.target(i);
        if (target.node >= rest_weights.size()) continue;
        const std::uint32_t last = target.first_track + target.track_count;
        for (std::uint32_t first = target.first_track, end = first; first < last; first = end) {
            const TrackProperty property = clip.track(first).property;
            while (end < last && clip.track(end).property == property) ++end;
            const bool morphs = property == TrackProperty::weight;
            const std::span<const float> rest =
                morphs ? rest_weights[target.node] : std::span(zeros).first(width_of(property));
            if (rest.empty()) continue;
            const DataNode moved = DataNode::object(
                {{"node", target.node}, {"path", morphs ? "weights" : name_of(property)}});
            channels.push_back(
                DataNode::object({{"sampler", samplers.items().size()}, {"target", moved}}));
            samplers.push_back(Channel(clip, first, end).sampler(glb, rest));
        }
    }
    if (channels.is_null()) return;
    DataNode animation = named(name);
    animation.set("channels", std::move(channels));
    animation.set("samplers", std::move(samplers));
    glb.add("animations", std::move(animation));
}

} // namespace galley
