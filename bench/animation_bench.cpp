// Cooks a made-up minute of baked motion for a figure of 66 bones at several errors, and samples
// it at scattered times. The cook has one worker.

#include <galley/core/text.h>
#include <galley/formats/pose.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/formats/animation_keys.h>

#include "measure.h"
#include "processors/animation/clip_builder.h"
#include "processors/animation/rig.h"

#include <cmath>
#include <random>

namespace galley {
namespace {

constexpr int frames = 60 * 30;

/// A spine, and limbs of which two end in five fingers.
std::vector<ImportedNode> figure() {
    std::vector<ImportedNode> nodes(1);
    const auto chain = [&](std::uint32_t parent, int count, float length) {
        for (int i = 0; i < count; ++i) {
            nodes.push_back({.parent = parent, .local = {.translation = {0, length, 0}}});
            parent = static_cast<std::uint32_t>(nodes.size() - 1);
        }
        return parent;
    };
    const std::uint32_t chest = chain(0, 4, 0.12F);
    chain(chest, 3, 0.1F);
    for (int side = 0; side < 2; ++side) {
        chain(0, 5, 0.22F);
        const std::uint32_t hand = chain(chest, 4, 0.19F);
        for (int finger = 0; finger < 5; ++finger) chain(hand, 4, 0.03F);
    }
    return nodes;
}

/// As exporters bake it: every property of every node has a key at every frame. Each node sways
/// about three axes, up to once a second.
ImportedAnimation motion(std::span<const ImportedNode> nodes) {
    using enum ImportedChannel::Property;
    std::mt19937 random(1);
    ImportedAnimation clip;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        ImportedChannel moves = {node, translation}, scales = {node, scale};
        ImportedChannel turns = {.node = node, .property = rotation, .width = 4};
        Float3 pace;
        for (float& each : pace) each = static_cast<float>(random() % 628) / 100;
        for (int frame = 0; frame <= frames; ++frame) {
            const float time = static_cast<float>(frame) / 30;
            const auto sway = [&](std::size_t i) { return 0.2F * std::sin(pace[i] * time); };
            const Float3 place =
                node == 0 ? Float3{time, sway(0), 0} : nodes[node].local.translation;
            const Float4 turn = unit_rotation({sway(0), sway(1), sway(2), 1});
            moves.times.push_back(time);
            moves.values.insert(moves.values.end(), place.begin(), place.end());
            turns.values.insert(turns.values.end(), turn.begin(), turn.end());
        }
        turns.times = scales.times = moves.times;
        scales.values.assign(moves.values.size(), 1);
        clip.channels.insert(clip.channels.end(), {moves, turns, scales});
    }
    return clip;
}

double median_seconds(FunctionRef<void()> work) {
    std::vector<double> times(5);
    for (double& time : times) time = bench::seconds(work);
    return bench::median(times);
}

int run() {
    const std::vector<ImportedNode> nodes = figure();
    const std::vector<std::string> names = distinct_names(nodes);
    const std::vector<double> radii(nodes.size());
    const ImportedAnimation clip = motion(nodes);
    std::size_t source_size = (frames + 1) * sizeof(float);
    for (const ImportedChannel& each : clip.channels)
        source_size += each.values.size() * sizeof(float);
    std::printf("%zu bones, %zu KiB of floats\n%10s %10s %10s %10s %12s\n", nodes.size(),
                source_size / 1024, "error, mm", "reached", "KiB", "cook, ms", "a pose, us");

    JobSystem jobs({.workers = 1});
    for (const float error : {0.0F, 0.0001F, 0.001F, 0.01F}) {
        Buffer payload;
        const double cooking = median_seconds(
            [&] { payload = *build_clip(clip, {nodes, names, radii}, {.error = error}, jobs); });
        const AnimationView view = *AnimationView::open(payload);
        constexpr int poses = 5000;
        std::vector<Transform> pose(nodes.size());
        const double sampling = median_seconds([&] {
            for (int i = 0; i < poses; ++i)
                sample_nodes(view, view.at(i * 7.31, Playback::loop), pose);
        });
        std::printf("%10.1f %10.2f %10zu %10.1f %12.1f\n", error * 1e3, view.facts().error * 1e3,
                    payload.size() / 1024, cooking * 1e3, sampling / poses * 1e6);
        const std::string name = concat("within ", std::lround(error * 1e6), " um: ");
        bench::record_seconds(name + "the cook", cooking);
        bench::record_seconds(name + "a pose", sampling / poses);
        bench::record(name + "size", static_cast<double>(payload.size()), "B",
                      bench::FigureKind::counter, bench::Better::lower);
    }
    return 0;
}

} // namespace
} // namespace galley

int main() {
    return galley::run();
}
