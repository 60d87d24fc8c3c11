// An `ANM` payload: one clip. A *target* is a node that it moves, and a *track* is one property of
// one target over time. See pose.h for playing it.
//
//   ANIM  one record: the duration, and how far the clip may be from its source
//   TRGT  one record a target, in the order of their nodes
//   TRAK  one record a track, in the order of their targets
//   TIME  every time at which any track has a key, as rising floats
//   KEYS  the tracks' data, one after another, then eight zeros
//   TEXT  the characters of names
//
// The data of a track with one key is that key's value, in floats. Any other track is a table with
// a row for each key and a column for each component of its value; a cubic one has as many columns
// again for the incoming tangent, and for the outgoing one:
//
//   columns x { f32 low  f32 step  u8 bits }
//   keys x { an index into TIME, in as few bits as its last one needs; a code for each column }
//
// Rows are packed without gaps, low bits first, and have no index in a track with a key at every
// time. Times are not quantized, since the error of that would grow with speed, and a step would
// come early or late. Rotations are stored at any length: a track that is scaled so that one
// component stays 1 spends no bits on it.

#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>
#include <galley/formats/geometry.h>

#include <bit>
#include <optional>

namespace galley {

/// What a track sets. Each morph weight has a track of its own.
enum class TrackProperty : std::uint8_t { translation, rotation, scale, weight };

/// How a track gets from one key to the next.
enum class Interpolation : std::uint8_t {
    step,   ///< holds the earlier one
    linear, ///< at an even pace; a rotation along the arc between the two quaternions as they are
    cubic,  ///< along a Hermite spline, as in glTF
};

/// The enumerator's own word: "rotation".
[[nodiscard]] std::string_view name_of(TrackProperty property);
/// The enumerator's own word: "cubic".
[[nodiscard]] std::string_view name_of(Interpolation interpolation);

/// The components in a value: 3, 4, 3 or 1. The rest of its `Float4` is zeros.
[[nodiscard]] constexpr std::uint32_t width_of(TrackProperty property) {
    if (property == TrackProperty::weight) return 1;
    return property == TrackProperty::rotation ? 4 : 3;
}

/// A node that a clip moves.
struct AnimationTarget {
    std::string_view name;  ///< as `SkeletonBone::name`
    std::uint32_t node = 0; ///< in the model from the same source
    std::uint32_t first_track = 0;
    std::uint32_t track_count = 0;

    friend bool operator==(const AnimationTarget&, const AnimationTarget&) = default;
};

/// Before its first key and after its last, that key holds.
struct AnimationTrack {
    TrackProperty property = TrackProperty::translation;
    Interpolation interpolation = Interpolation::linear;
    std::uint16_t morph_target = 0; ///< whose weight it is
    std::uint32_t key_count = 1;

    friend bool operator==(const AnimationTrack&, const AnimationTrack&) = default;
};

/// A value at a time. Only a cubic track has tangents, which are changes in a second.
struct AnimationKey {
    float time = 0; ///< in seconds
    Float4 value = {};
    Float4 incoming = {};
    Float4 outgoing = {};

    friend bool operator==(const AnimationKey&, const AnimationKey&) = default;
};

/// What a clip states of itself.
struct AnimationFacts {
    float duration = 0;            ///< in seconds; every clip starts at 0
    float error = 0;               ///< no point is ever further from the source's, in metres
    float weight_error = 0;        ///< no morph weight ever differs more from the source's
    std::uint32_t source_keys = 0; ///< how many keys the tracks had before they were reduced

    friend bool operator==(const AnimationFacts&, const AnimationFacts&) = default;
};

/// What a time outside a clip means.
enum class Playback : std::uint8_t {
    clamp, ///< the nearer end
    loop,  ///< the clip repeats, before its start too
};

/// A time within one clip, looked up once for all its tracks.
struct ClipTime {
    float seconds = 0;
    std::uint32_t times_passed = 0; ///< how many of the clip's key times are not later
};

/// A cooked clip, viewed in place. Valid while the bytes that it was opened on live.
class AnimationView {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// Checks every offset, time and index but those of nodes and morph targets, so `payload` may
    /// be untrusted.
    [[nodiscard]] static Result<AnimationView> open(Bytes payload);

    /// Its duration and its errors.
    [[nodiscard]] const AnimationFacts& facts() const { return facts_; }

    /// The number of nodes that it moves.
    [[nodiscard]] std::size_t target_count() const;
    /// `index` must be below `target_count()`.
    [[nodiscard]] AnimationTarget target(std::size_t index) const;
    /// The index of the target that is this node of the clip's own model, if there is one.
    [[nodiscard]] std::optional<std::uint32_t> find_target(std::uint32_t node) const;
    /// The index of the target with this name, if there is one.
    [[nodiscard]] std::optional<std::uint32_t> find_target(std::string_view name) const;

    /// Of all targets.
    [[nodiscard]] std::size_t track_count() const;
    /// `index` must be below `track_count()`.
    [[nodiscard]] AnimationTrack track(std::size_t index) const;
    /// `index` must be below the track's `key_count`.
    [[nodiscard]] AnimationKey key(std::size_t track, std::uint32_t index) const;

    /// Where the clip is after `seconds`, which may be any number.
    [[nodiscard]] ClipTime at(double seconds, Playback playback = Playback::clamp) const;
    /// One track's value at a time that this view gave. A rotation has unit length.
    [[nodiscard]] Float4 value(std::size_t track, ClipTime time) const;

private:
    AnimationView() = default;
    [[nodiscard]] Result<void> check() const;

    AnimationFacts facts_;
    Bytes targets_, tracks_, keys_, text_;
    std::span<const float> times_;
};

/// The numbers that one column of a track can hold: `low + code * step`.
struct KeyGrid {
    /// A float has no more digits.
    static constexpr std::uint8_t most_bits = 24;
    /// As `bits`: a code is the number itself.
    static constexpr std::uint8_t whole_floats = 32;

    float low = 0;
    float step = 0;
    std::uint8_t bits = whole_floats; ///< of a code; with none, every number is `low`

    /// That of the nearest number that the grid has.
    [[nodiscard]] std::uint32_t code_of(float number) const;
    /// What a view reads for `code`.
    [[nodiscard]] float number_of(std::uint32_t code) const {
        if (bits == whole_floats) return std::bit_cast<float>(code);
        return low + static_cast<float>(code) * step;
    }
};

/// A track to be written. Someone else owns its keys.
struct TrackContent {
    std::string_view name;  ///< of its target
    std::uint32_t node = 0; ///< of its target; not below that of the track before
    TrackProperty property = TrackProperty::translation;
    Interpolation interpolation = Interpolation::linear;
    std::uint16_t morph_target = 0;
    std::span<const AnimationKey> keys; ///< at least one, at rising times within the clip

    /// For each component of the value, of the incoming tangent and of the outgoing one.
    std::array<std::array<KeyGrid, 4>, 3> grids = {};
};

/// A payload for `AnimationView`.
[[nodiscard]] Buffer write_animation(const AnimationFacts& facts,
                                     std::span<const TrackContent> tracks);

} // namespace galley
