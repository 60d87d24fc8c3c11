#include "processors/animation/clip_builder.h"

#include "processors/animation/track_fit.h"

#include <galley/jobs/job_system.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace galley {
namespace {

/// The part of the error that is set aside for holding tracks still that only tremble, as those of
/// baked clips do. They would otherwise take as much as those that move.
constexpr double still_share = 0.1;

/// However short its lever, no scale changes by more than this part of itself, and no rotation by
/// more than so many radians. Beyond that, errors would multiply and not merely add up.
constexpr double most_scale_error = 0.001;
constexpr double most_rotation_error = 0.01;

/// The extremes of one node over a clip.
struct NodeExtent {
    std::optional<std::uint32_t> parent; ///< its index among the extents
    double offset = 0;                   ///< from its parent, in the parent's space
    double stretch = 0;                  ///< of its own scale, along any axis
    double size = 0;                     ///< of a unit of its space, in the model's
    double reach = 0; ///< of all that it carries, its children's too, in its own space
};

double largest_component(const auto& vector) {
    return std::max({std::abs(vector[0]), std::abs(vector[1]), std::abs(vector[2])});
}

double length(const auto& vector) {
    const Float4 wide = {vector[0], vector[1], vector[2], 0};
    return std::sqrt(dot(wide, wide));
}

/// The nodes that `tracks` move, with all above and below them, in their order. No other has a say
/// in the clip, and a scene may have a clip for each of its thousands of objects.
std::vector<std::uint32_t> nodes_around(std::span<const SourceTrack> tracks, const Rig& rig) {
    std::vector<bool> is_taken(rig.nodes.size());
    std::vector<std::uint32_t> nodes;
    const auto take = [&](std::uint32_t node) {
        if (is_taken[node]) return false;
        is_taken[node] = true;
        nodes.push_back(node);
        return true;
    };
    for (const SourceTrack& track : tracks) take(track.node);
    for (std::size_t next = 0; next != nodes.size();) { // which grows
        for (const std::uint32_t child : rig.children[nodes[next++]]) take(child);
    }
    for (const SourceTrack& track : tracks) {
        std::optional<std::uint32_t> above = rig.nodes[track.node].parent;
        while (above && take(*above)) above = rig.nodes[*above].parent;
    }
    std::ranges::sort(nodes);
    return nodes;
}

class ClipBuilder {
public:
    ClipBuilder(std::vector<SourceTrack> tracks, const Rig& rig, const AnimationSettings& settings)
        : rig_(rig), settings_(settings), tracks_(std::move(tracks)), fitted_(tracks_.size()),
          nodes_(nodes_around(tracks_, rig)) {
        measure_nodes();
    }

    void fit(JobSystem& jobs);
    [[nodiscard]] Buffer write() const;

private:
    /// Where `node` is in `nodes_`.
    [[nodiscard]] std::uint32_t place_of(std::uint32_t node) const {
        return static_cast<std::uint32_t>(std::ranges::lower_bound(nodes_, node) - nodes_.begin());
    }

    void measure_nodes();
    [[nodiscard]] double lever_of(const SourceTrack& track) const;
    [[nodiscard]] double tolerance_of(const SourceTrack& track, double error) const;
    [[nodiscard]] std::vector<double> heaviest_chains(FunctionRef<double(std::size_t)> load) const;

    const Rig& rig_;
    AnimationSettings settings_;
    std::vector<SourceTrack> tracks_;
    std::vector<FittedTrack> fitted_;
    std::vector<std::uint32_t> nodes_;
    std::vector<NodeExtent> extents_; ///< one for each of those
};

void ClipBuilder::measure_nodes() {
    for (const std::uint32_t index : nodes_) {
        const ImportedNode& node = rig_.nodes[index];
        extents_.push_back({node.parent ? std::optional(place_of(*node.parent)) : std::nullopt,
                            length(node.local.translation), largest_component(node.local.scale)});
    }
    for (const SourceTrack& track : tracks_) {
        const bool moves = track.kind.property == TrackProperty::translation;
        if (!moves && track.kind.property != TrackProperty::scale) continue;
        double most = 0;
        for (const Float4& point : track.hull()) {
            most = std::max(most, moves ? length(point)
                                        : largest_component(point) * (1 + most_scale_error));
        }
        NodeExtent& extent = extents_[place_of(track.node)];
        (moves ? extent.offset : extent.stretch) = most;
    }
    for (std::size_t i = 0; i < extents_.size(); ++i) {
        NodeExtent& extent = extents_[i];
        if (extent.stretch == 0) extent.stretch = 1; // another clip may show what this one hides
        extent.size = extent.stretch * (extent.parent ? extents_[*extent.parent].size : 1);
        extent.reach = std::max(rig_.radii[nodes_[i]], settings_.reach / extent.size);
    }
    for (std::size_t i = extents_.size(); i-- > 0;) {
        const NodeExtent& child = extents_[i];
        if (child.parent) {
            double& reach = extents_[*child.parent].reach;
            reach = std::max(reach, child.offset + child.stretch * child.reach);
        }
    }
}

double ClipBuilder::lever_of(const SourceTrack& track) const {
    const NodeExtent& extent = extents_[place_of(track.node)];
    const double parent_size = extent.size / extent.stretch;
    switch (track.kind.property) {
    case TrackProperty::translation: return parent_size;
    case TrackProperty::rotation: return extent.size * extent.reach;
    case TrackProperty::scale: return parent_size * extent.reach;
    case TrackProperty::weight: break;
    }
    return 0;
}

/// What `track` may be off by, for a part of the error in the model's space.
double ClipBuilder::tolerance_of(const SourceTrack& track, double error) const {
    const TrackProperty property = track.kind.property;
    if (property == TrackProperty::weight) return settings_.weight_error;
    const double tolerance = error / lever_of(track);
    if (!std::isfinite(tolerance)) return 0; // scales so extreme that doubles fail
    if (property == TrackProperty::translation) return tolerance;
    const double most_scale = extents_[place_of(track.node)].stretch * most_scale_error / 2;
    return std::min(tolerance, property == TrackProperty::scale ? most_scale : most_rotation_error);
}

/// For each of `nodes_`, the most that `load` sums to over the tracks, morph weights aside, of any
/// chain from a root to a leaf that passes through it.
std::vector<double> ClipBuilder::heaviest_chains(FunctionRef<double(std::size_t)> load) const {
    std::vector<double> sums(nodes_.size());
    for (std::size_t i = 0; i < tracks_.size(); ++i) {
        if (tracks_[i].kind.property != TrackProperty::weight)
            sums[place_of(tracks_[i].node)] += load(i);
    }
    for (std::size_t i = 0; i < sums.size(); ++i) {
        if (const auto parent = extents_[i].parent) sums[i] += sums[*parent];
    }
    for (std::size_t i = sums.size(); i-- > 0;) {
        if (const auto parent = extents_[i].parent)
            sums[*parent] = std::max(sums[*parent], sums[i]);
    }
    return sums;
}

void ClipBuilder::fit(JobSystem& jobs) {
    const std::vector<double> all = heaviest_chains([](std::size_t) { return 1.0; });
    std::vector<bool> moves(tracks_.size());
    std::set<float> times;
    for (std::size_t i = 0; i < tracks_.size(); ++i) {
        const double rivals = std::max(all[place_of(tracks_[i].node)], 1.0);
        const double part = still_share * settings_.error / rivals;
        fitted_[i] = held_still(tracks_[i]);
        moves[i] = fitted_[i].error > tolerance_of(tracks_[i], part);
        if (!moves[i]) continue;
        for (const AnimationKey& key : tracks_[i].keys) times.insert(key.time);
    }
    const std::vector<double> moving =
        heaviest_chains([&](std::size_t i) { return moves[i] ? 1.0 : 0.0; });
    jobs.parallel_for(tracks_.size(), 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            if (!moves[i]) continue;
            const double rivals = std::max(moving[place_of(tracks_[i].node)], 1.0);
            const double part = (1 - still_share) * settings_.error / rivals;
            fitted_[i] = fit_track(tracks_[i], tolerance_of(tracks_[i], part), times.size());
        }
    });
}

Buffer ClipBuilder::write() const {
    AnimationFacts facts;
    const auto in_model_space = [&](std::size_t i) {
        return fitted_[i].error > 0 ? fitted_[i].error * lever_of(tracks_[i]) : 0;
    };
    for (const double error : heaviest_chains(in_model_space)) {
        facts.error = std::max(facts.error, static_cast<float>(error));
    }
    std::vector<TrackContent> contents;
    for (std::size_t i = 0; i < tracks_.size(); ++i) {
        const auto& [node, kind, keys] = tracks_[i];
        facts.duration = std::max(facts.duration, keys.back().time);
        facts.source_keys += static_cast<std::uint32_t>(keys.size());
        if (kind.property == TrackProperty::weight) {
            facts.weight_error = std::max(facts.weight_error, static_cast<float>(fitted_[i].error));
        }
        contents.push_back({rig_.names[node], node, kind.property, kind.interpolation,
                            kind.morph_target, fitted_[i].keys, fitted_[i].grids});
    }
    return write_animation(facts, contents);
}

} // namespace

Rig::Rig(std::span<const ImportedNode> the_nodes, std::span<const std::string> the_names,
         std::span<const double> the_radii)
    : nodes(the_nodes), names(the_names), radii(the_radii), children(nodes.size()) {
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
        if (nodes[i].parent) children[*nodes[i].parent].push_back(i);
    }
}

Result<Buffer> build_clip(const ImportedAnimation& clip, const Rig& rig,
                          const AnimationSettings& settings, JobSystem& jobs) {
    GALLEY_LET(std::vector<SourceTrack> tracks, tracks_of(clip));
    ClipBuilder builder(std::move(tracks), rig, settings);
    builder.fit(jobs);
    return builder.write();
}

} // namespace galley
