#include "processors/animation/source_track.h"

#include <galley/core/text.h>
#include <galley_internal/formats/animation_keys.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace galley {
namespace {

static_assert(static_cast<TrackProperty>(ImportedChannel::Property::morph_weights) ==
                  TrackProperty::weight &&
              static_cast<Interpolation>(ImportedChannel::Interpolation::cubic) ==
                  Interpolation::cubic);

void take_shorter_arcs(std::vector<AnimationKey>& keys) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (keys[i].value == Float4{}) keys[i].value = Transform().rotation;
        if (i == 0 || dot(keys[i - 1].value, keys[i].value) >= 0) continue;
        for (float& component : keys[i].value) component = -component;
    }
}

SourceTrack track_of(const ImportedChannel& channel, std::uint16_t morph_target, float start) {
    SourceTrack track = {channel.node,
                         {static_cast<TrackProperty>(channel.property),
                          static_cast<Interpolation>(channel.interpolation), morph_target}};
    const auto value = [&](std::size_t index) {
        Float4 components = {};
        std::copy_n(&channel.values[index * channel.width + morph_target],
                    width_of(track.kind.property), components.begin());
        return components;
    };
    const bool is_cubic = track.kind.interpolation == Interpolation::cubic;
    track.keys.reserve(channel.times.size());
    for (std::size_t i = 0; i < channel.times.size(); ++i) {
        float time = channel.times[i] - start + 0.0F; // which leaves no -0
        if (i > 0 && time <= track.keys.back().time) {
            time = std::nextafter(track.keys.back().time, std::numeric_limits<float>::infinity());
        }
        track.keys.push_back(
            is_cubic ? AnimationKey{time, value(3 * i + 1), value(3 * i), value(3 * i + 2)}
                     : AnimationKey{time, value(i)});
    }
    if (track.kind.property == TrackProperty::rotation && !is_cubic) take_shorter_arcs(track.keys);
    return track;
}

} // namespace

AnimationKey SourceTrack::as_read(AnimationKey key) const {
    if (kind.property == TrackProperty::rotation && kind.interpolation != Interpolation::cubic) {
        key.value = unit_rotation(key.value);
    }
    return key;
}

std::vector<Float4> SourceTrack::hull() const {
    std::vector<Float4> points;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        points.push_back(as_read(keys[i]).value);
        if (i == 0 || kind.interpolation != Interpolation::cubic) continue;
        for (const Float4& handle : handles_between(keys[i - 1], keys[i])) points.push_back(handle);
    }
    return points;
}

std::array<Float4, 2> handles_between(const AnimationKey& from, const AnimationKey& to) {
    const float third = (to.time - from.time) / 3;
    std::array<Float4, 2> handles = {from.value, to.value};
    for (std::size_t i = 0; i < 4; ++i) {
        handles[0][i] += from.outgoing[i] * third;
        handles[1][i] -= to.incoming[i] * third;
    }
    return handles;
}

double dot(const Float4& a, const Float4& b) {
    double sum = 0;
    for (std::size_t i = 0; i < 4; ++i) sum += double{a[i]} * b[i];
    return sum;
}

Result<std::vector<SourceTrack>> tracks_of(const ImportedAnimation& clip) {
    constexpr std::uint32_t most_weights = std::numeric_limits<std::uint16_t>::max();
    float start = 0;
    for (const ImportedChannel& channel : clip.channels) start = std::min(start, channel.times[0]);

    std::vector<SourceTrack> tracks;
    for (const ImportedChannel& channel : clip.channels) {
        const bool morphs = channel.property == ImportedChannel::Property::morph_weights;
        if (channel.width > most_weights) {
            return Error{ErrorCode::limit,
                         concat("it weights ", channel.width, " morph targets of one mesh, and ",
                                most_weights, " is the most")};
        }
        for (std::uint32_t i = 0; i < (morphs ? channel.width : 1); ++i) {
            tracks.push_back(track_of(channel, static_cast<std::uint16_t>(i), start));
            if (!std::isfinite(tracks.back().keys.back().time)) {
                return Error{ErrorCode::invalid, "it lasts too long for floats"};
            }
        }
    }
    std::ranges::sort(tracks, {}, [](const SourceTrack& track) {
        return std::tuple(track.node, track.kind.property, track.kind.morph_target);
    });
    return tracks;
}

} // namespace galley
