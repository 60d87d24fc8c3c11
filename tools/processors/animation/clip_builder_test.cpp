#include "processors/animation/clip_builder.h"

#include "processors/animation/rig.h"
#include "support/reference_pose.h"
#include "support/results.h"

#include <galley/formats/pose.h>
#include <galley/jobs/job_system.h>

#include <random>

namespace galley {
namespace {

using Property = ImportedChannel::Property;
using Curve = ImportedChannel::Interpolation;

struct Sample {
    std::vector<ImportedNode> nodes;
    std::vector<double> radii;
    ImportedAnimation clip;

    void add_node(std::optional<std::uint32_t> parent, Transform local = {}, double radius = 0) {
        nodes.push_back({.parent = parent, .local = local});
        radii.push_back(radius);
    }

    [[nodiscard]] Buffer cook(const AnimationSettings& settings = {}, unsigned workers = 1) const {
        JobSystem jobs({.workers = workers});
        return must(build_clip(clip, {nodes, distinct_names(nodes), radii}, settings, jobs));
    }

    /// How far the cooked clip is from the source at `time`: as a distance, and as a weight.
    [[nodiscard]] std::pair<double, double> errors(const AnimationView& view, float time) const {
        std::vector<Transform> locals(nodes.size());
        std::ranges::transform(nodes, locals.begin(), &ImportedNode::local);
        reference::Pose source = reference::pose_of(locals);
        double distance = 0, weight = 0;
        for (const ImportedChannel& channel : clip.channels) {
            const reference::Numbers value = reference::value_at(channel, time);
            if (channel.property != Property::morph_weights) {
                source[channel.node][static_cast<std::size_t>(channel.property)] = value;
                continue;
            }
            std::vector<float> weights(channel.width);
            sample_weights(view, view.at(time), view.find_target(channel.node).value(), weights);
            for (std::size_t i = 0; i < weights.size(); ++i) {
                weight = std::max(weight, std::abs(weights[i] - value[i]));
            }
        }
        sample_nodes(view, view.at(time), locals);
        const reference::Pose cooked = reference::pose_of(locals);
        for (std::uint32_t node = 0; node < nodes.size(); ++node) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                reference::Point point = {};
                point[axis] = radii[node];
                const auto a = reference::placed(nodes, source, node, point);
                const auto b = reference::placed(nodes, cooked, node, point);
                distance = std::max(distance, std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]));
            }
        }
        return {distance, weight};
    }
};

class RandomRigs {
public:
    explicit RandomRigs(unsigned seed) : random_(seed) {}

    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(random_() % 100'001) / 100'000;
    }
    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }

    Sample sample() {
        Sample made;
        for (std::uint32_t i = 0, count = 1 + below(7); i < count; ++i) {
            const float scale = below(4) == 0 ? between(-2, 2) : 1;
            made.add_node(i == 0 ? std::nullopt : std::optional(below(3) == 0 ? below(i) : i - 1),
                          {.translation = {between(-1, 1), 0.3F, 0}, .scale = {scale, 1, scale}},
                          between(0, 1));
            for (std::uint8_t property = 0; property < 4; ++property) {
                if (below(2) == 0) made.clip.channels.push_back(channel(i, Property{property}));
            }
        }
        return made;
    }

private:
    /// Waves with true tangents: so faint that they are still, gentle, or wild between keys.
    ImportedChannel channel(std::uint32_t node, Property property) {
        const std::uint32_t width = property == Property::rotation ? 4 : 3;
        ImportedChannel made = {node, property, static_cast<Curve>(below(3)), width};
        const float height = std::array{1e-6F, 0.01F, 0.3F, 1.0F}[below(4)];
        const float pace = std::array{0.3F, 2.0F, 60.0F}[below(3)];
        const Float4 phases = {between(0, 6), between(0, 6), between(0, 6), between(0, 6)};
        const bool flips = property == Property::rotation && below(3) == 0;
        float time = between(0, 0.2F);
        for (std::uint32_t keys = 1 + below(60); keys-- > 0; time += between(0.001F, 0.06F)) {
            made.times.push_back(time);
            const float sign = flips && made.interpolation != Curve::cubic && below(2) ? -1 : 1;
            for (int part = 0; part < 3; ++part) {
                if (part != 1 && made.interpolation != Curve::cubic) continue;
                for (std::size_t i = 0; i < width; ++i) {
                    const float angle = pace * time + phases[i];
                    const float middle = property == Property::scale || i == 3 ? 1 : 0;
                    made.values.push_back(part == 1 ? sign * (middle + height * std::sin(angle))
                                                    : height * pace * std::cos(angle));
                }
            }
        }
        return made;
    }

    std::mt19937 random_;
};

TEST(ClipBuilder, PosesStayWithinTheStatedErrorAtAllTimes) {
    constexpr double float_rounding = 1e-5;
    double closest = 0;
    for (unsigned seed = 0; seed < 120; ++seed) {
        RandomRigs random(seed);
        const Sample sample = random.sample();
        const float allowed = std::array{0.0F, 1e-4F, 1e-3F, 0.05F}[seed % 4];
        const Buffer payload = sample.cook({.error = allowed, .weight_error = allowed});
        const AnimationView view = must(AnimationView::open(payload));
        ASSERT_LE(view.facts().error, allowed) << seed;
        ASSERT_LE(view.facts().weight_error, allowed) << seed;
        for (int i = 0; i < 60 && !sample.clip.channels.empty(); ++i) {
            const auto& times =
                sample.clip.channels[random.below(sample.clip.channels.size())].times;
            const auto [distance, weight] = sample.errors(
                view, i % 2 == 0 ? random.between(-0.1F, 2) : times[random.below(times.size())]);
            ASSERT_LE(distance, view.facts().error + float_rounding) << seed;
            ASSERT_LE(weight, view.facts().weight_error + float_rounding) << seed;
            if (allowed > 0) closest = std::max(closest, distance / allowed);
        }
    }
    EXPECT_GT(closest, 0.5); // so the error is used, and this test sees it
}

TEST(ClipBuilder, BytesDependOnNeitherThreadsNorTheOrderOfChannels) {
    Sample sample = RandomRigs(5).sample();
    ASSERT_GT(sample.clip.channels.size(), 3U);
    const Buffer first = sample.cook();
    std::ranges::reverse(sample.clip.channels);
    EXPECT_EQ(sample.cook({}, 3), first);
}

/// A root that sways about z, with a child at the end of an arm.
Sample pendulum(float arm, double radius = 0) {
    Sample sample;
    sample.add_node({});
    sample.add_node(0, {.translation = {arm, 0, 0}}, radius);
    ImportedChannel& sway =
        sample.clip.channels.emplace_back(0, Property::rotation, Curve::linear, 4);
    for (int frame = 0; frame <= 240; ++frame) {
        sway.times.push_back(static_cast<float>(frame) / 60);
        const float half_angle = 0.2F * std::sin(1.5F * sway.times.back());
        sway.values.insert(sway.values.end(), {0, 0, std::sin(half_angle), std::cos(half_angle)});
    }
    return sample;
}

std::uint32_t keys_of(const Buffer& payload) {
    return must(AnimationView::open(payload)).track(0).key_count;
}

TEST(ClipBuilder, AJointKeepsMoreKeysTheMoreItCarries) {
    const std::uint32_t bare = keys_of(pendulum(0).cook());
    EXPECT_LT(bare, 24U);
    EXPECT_GT(keys_of(pendulum(3).cook()), 4 * bare);
    EXPECT_GT(keys_of(pendulum(0, 3).cook()), 4 * bare);
    EXPECT_GT(keys_of(pendulum(0).cook({.reach = 3})), 4 * bare);
}

TEST(ClipBuilder, ALineTakesTwoKeysAndATrembleOne) {
    Sample sample;
    sample.add_node({});
    sample.clip.channels = {{0, Property::translation}, {0, Property::scale}};
    for (int frame = 0; frame < 100'000; ++frame) {
        const float time = static_cast<float>(frame) / 1024;
        for (ImportedChannel& channel : sample.clip.channels) channel.times.push_back(time);
        for (const float value : {time, 0.0F, -time}) {
            sample.clip.channels[0].values.push_back(value);
            sample.clip.channels[1].values.push_back(frame % 2 == 0 ? 1 : 1.000001F);
        }
    }
    const Buffer payload = sample.cook();
    const AnimationView view = must(AnimationView::open(payload));
    EXPECT_EQ(view.track(0).key_count, 2U);
    EXPECT_EQ(view.track(1).key_count, 1U);
    EXPECT_EQ(view.facts().source_keys, 200'000U);
}

TEST(ClipBuilder, NoiseKeepsEveryKeyAndNoIndex) {
    Sample sample;
    sample.add_node({});
    ImportedChannel& noise =
        sample.clip.channels.emplace_back(0, Property::morph_weights, Curve::linear, 1);
    RandomRigs random(1);
    for (int frame = 0; frame < 4000; ++frame) {
        noise.times.push_back(static_cast<float>(frame));
        noise.values.push_back(random.between(0, 1));
    }
    const Buffer payload = sample.cook({.weight_error = 0.003F});
    EXPECT_LT(payload.size(), 4000 * (sizeof(float) + 1) + 400);
    const AnimationView view = must(AnimationView::open(payload));
    for (const float time : noise.times) ASSERT_LE(sample.errors(view, time + 0.1F).second, 0.003);
}

TEST(ClipBuilder, RoundingDoesNotReverseHalfATurn) {
    for (const float w : {-1e-7F, 0.0F, 1e-7F}) {
        Sample sample;
        sample.add_node({}, {}, 1);
        sample.clip.channels = {{0,
                                 Property::rotation,
                                 Curve::linear,
                                 4,
                                 {0, 1, 2},
                                 {0, 0, 0, 1, 0.6F, 0.8F, 0, w, 0.1F, 0.7F, 0.1F, -0.7F}}};
        const Buffer payload = sample.cook();
        EXPECT_LT(sample.errors(must(AnimationView::open(payload)), 0.5F).first, 0.001) << w;
    }
}

TEST(ClipBuilder, AClipThatStartsEarlyIsMovedToZero) {
    Sample sample;
    sample.add_node({});
    sample.clip.channels = {
        {0, Property::translation, Curve::step, 3, {-2, 0, 1e-9F}, {1, 0, 0, 2, 0, 0, 3, 0, 0}}};
    const Buffer payload = sample.cook({.error = 0});
    const AnimationView view = must(AnimationView::open(payload));
    EXPECT_EQ(view.value(0, view.at(1.9))[0], 1);
    EXPECT_EQ(view.value(0, view.at(2))[0], 2);
    EXPECT_EQ(view.value(0, view.at(2.1))[0], 3);
}

TEST(ClipBuilder, ExtremeNumbersGiveASoundClip) {
    for (const float extreme : {0.0F, 1e-38F, 3e38F}) {
        for (const Curve curve : {Curve::linear, Curve::cubic}) {
            Sample sample;
            for (std::uint32_t i = 0; i < 12; ++i) {
                sample.add_node(i == 0 ? std::nullopt : std::optional(i - 1));
                for (const Property property :
                     {Property::translation, Property::rotation, Property::scale}) {
                    const std::uint32_t width = property == Property::rotation ? 4 : 3;
                    std::vector<float> values(width * (curve == Curve::cubic ? 9 : 3), extreme);
                    values[0] = values.back() = -extreme;
                    sample.clip.channels.push_back({i, property, curve, width, {0, 5, 9}, values});
                }
            }
            const Buffer payload = sample.cook();
            EXPECT_LE(must(AnimationView::open(payload)).facts().error, 0.001F) << extreme;
        }
    }
}

TEST(Rig, NamesAreMadeDistinct) {
    const ImportedNode nodes[] = {{"a"}, {""}, {"a"}, {"a#1"}, {""}, {"a"}};
    EXPECT_EQ(distinct_names(nodes),
              (std::vector<std::string>{"a", "#1", "a#2", "a#1", "#2", "a#3"}));
}

TEST(Rig, ASkeletonHasItsJointsAndAllAboveThem) {
    const ImportedNode nodes[] = {{"root"}, {"lamp", 0}, {"hip", 0}, {"twist", 2}, {"foot", 3}};
    const Matrix4 from_mesh = *Affine::from(Transform{.translation = {0, -2, 0}}).matrix();
    const ImportedSkin skin = {"", {4, 2}, {from_mesh, *Affine().matrix()}};
    const Buffer payload = build_skeleton(skin, nodes, distinct_names(nodes));
    const SkeletonView skeleton = must(SkeletonView::open(payload));
    ASSERT_EQ(skeleton.bone_count(), 4U);
    EXPECT_EQ(skeleton.bone(3), (SkeletonBone{"foot", 2, 4, {}}));
    EXPECT_EQ(skeleton.joint(0), (SkeletonJoint{3, from_mesh}));
    EXPECT_EQ(skeleton.find_bone("hip"), 1U);
    EXPECT_EQ(skeleton.find_bone("lamp"), std::nullopt);
}

TEST(Rig, AJointCarriesTheVerticesThatItWeightsAsFarAsTheyMorph) {
    const ImportedNode nodes[] = {{.mesh = 0, .skin = 0}, {}, {}};
    const Matrix4 from_mesh = *Affine::from(Transform{.translation = {0, -2, 0}}).matrix();
    const ImportedSkin skins[] = {{"", {1, 2}, {from_mesh, from_mesh}}};
    const ImportedPart part = {.streams = {{Semantic::position, 0, {0, 5, 0}},
                                           {Semantic::joints, 0, {1, 0, 0, 0}},
                                           {Semantic::weights, 0, {1, 0, 0, 0}}},
                               .morphs = {{.deltas = {{.values = {0.5F, 0, 0}}}}}};
    const ImportedMesh meshes[] = {{"", {part}}};
    EXPECT_EQ(carried_radii(nodes, meshes, skins), (std::vector<double>{5.5, 0, 3.5}));
}

} // namespace
} // namespace galley
