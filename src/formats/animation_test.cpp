#include <galley/formats/model.h>
#include <galley/formats/pose.h>

#include "support/damage.h"
#include "support/results.h"

#include <cmath>
#include <numbers>

namespace galley {
namespace {

constexpr float root_half = std::numbers::sqrt2_v<float> / 2;
constexpr Matrix4 identity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

template <std::size_t Size>
void expect_near(const std::array<float, Size>& found, const std::array<float, Size>& expected) {
    for (std::size_t i = 0; i < Size; ++i) EXPECT_NEAR(found[i], expected[i], 1e-6) << i;
}

/// An arm that slides along x and turns about z, a hand that swells, and a face with two weights.
Buffer sample_clip() {
    const AnimationKey slide[] = {
        {0, {0, 5, 0}}, {0.5F, {1, 5, 0}}, {1, {2, 5, 0}}, {1.5F, {2, 5, 0}}, {2, {3, 5, 0}}};
    const AnimationKey turn[] = {{0, {0, 0, 0, 3}}, {2, {0, 0, 1, 0}}};
    const AnimationKey swell[] = {{1, {1, 1, 1}, {}, {4, 0, 0}}, {2, {2, 1, 1}, {-4, 0, 0}}};
    const AnimationKey blink[] = {{0.5F, {0.25F}}, {1.5F, {1}}};
    const AnimationKey smile[] = {{0, {0.75F}}};
    using enum TrackProperty;
    using enum Interpolation;
    TrackContent tracks[] = {{"arm", 1, translation, linear, 0, slide},
                             {"arm", 1, rotation, linear, 0, turn},
                             {"hand", 2, scale, cubic, 0, swell},
                             {"face", 4, weight, step, 0, blink},
                             {"face", 4, weight, linear, 2, smile}};
    tracks[0].grids[0] = {{{0, 1, 2}, {5, 0, 0}, {0, 0, 0}}};
    return write_animation({2, 0.5F, 0.25F, 40}, tracks);
}

/// Its hand has another index than the clip's, and it has no face.
Buffer sample_skeleton() {
    Matrix4 from_mesh = identity;
    from_mesh[12] = -1;
    const SkeletonBone bones[] = {{"arm", {}, 1, {}}, {"hand", 0, 2, {.translation = {1, 0, 0}}}};
    const SkeletonJoint joints[] = {{1, from_mesh}, {0, identity}};
    return write_skeleton(bones, joints);
}

class Clip : public testing::Test {
protected:
    Buffer payload = sample_clip();
    AnimationView clip = must(AnimationView::open(payload));
    Buffer skeleton_payload = sample_skeleton();
    SkeletonView skeleton = must(SkeletonView::open(skeleton_payload));
};

TEST_F(Clip, GivesBackWhatWasWritten) {
    EXPECT_EQ(clip.facts(), (AnimationFacts{2, 0.5F, 0.25F, 40}));
    ASSERT_EQ(clip.target_count(), 3U);
    EXPECT_EQ(clip.target(2), (AnimationTarget{"face", 4, 3, 2}));
    EXPECT_EQ(clip.find_target(2), 1U);
    EXPECT_EQ(clip.find_target(3), std::nullopt);
    EXPECT_EQ(clip.find_target(5), std::nullopt);
    EXPECT_EQ(clip.find_target("face"), 2U);
    EXPECT_EQ(clip.track(4), (AnimationTrack{TrackProperty::weight, Interpolation::linear, 2, 1}));
    EXPECT_EQ(clip.key(0, 4), (AnimationKey{2, {3, 5, 0}}));
    EXPECT_EQ(clip.key(2, 1), (AnimationKey{2, {2, 1, 1}, {-4, 0, 0}}));
}

TEST_F(Clip, InterpolatesEachKindOfTrack) {
    expect_near(clip.value(0, clip.at(1.75)), {2.5F, 5, 0, 0});
    expect_near(clip.value(2, clip.at(0.5)), {1, 1, 1, 0});
    expect_near(clip.value(2, clip.at(1.5)), {2.5F, 1, 1, 0});
    EXPECT_EQ(clip.value(3, clip.at(0))[0], 0.25F);
    EXPECT_EQ(clip.value(3, clip.at(std::nextafter(1.5F, 0.0F)))[0], 0.25F);
    EXPECT_EQ(clip.value(3, clip.at(1.5))[0], 1);
}

TEST_F(Clip, TurnsAtAnEvenPaceThroughHalfATurn) {
    for (int i = 0; i <= 64; ++i) {
        const float angle = static_cast<float>(i) * std::numbers::pi_v<float> / 128;
        expect_near(clip.value(1, clip.at(i / 32.0)), {0, 0, std::sin(angle), std::cos(angle)});
    }
}

TEST_F(Clip, HoldsItsEndAtATimeOfALongerClip) {
    // As when a time outlives a reload.
    expect_near(clip.value(0, {9, 4'000'000'000}), {3, 5, 0, 0});
    expect_near(clip.value(2, {9, 4'000'000'000}), {2, 1, 1, 0});
}

TEST_F(Clip, ClampsOrLoopsAnyTime) {
    EXPECT_EQ(clip.at(-1).seconds, 0);
    EXPECT_EQ(clip.at(7).seconds, 2);
    EXPECT_EQ(clip.at(2, Playback::loop).seconds, 0);
    EXPECT_EQ(clip.at(-0.5, Playback::loop).seconds, 1.5F);
    EXPECT_EQ(clip.at(1e9 + 0.25, Playback::loop).seconds, 0.25F);
    EXPECT_EQ(clip.at(NAN).seconds, 0);
    EXPECT_EQ(clip.at(INFINITY, Playback::loop).seconds, 0);

    const Buffer nothing = write_animation({}, {});
    EXPECT_EQ(must(AnimationView::open(nothing)).at(3, Playback::loop).seconds, 0);
}

TEST_F(Clip, SetsOnlyTheWeightsThatItHas) {
    Float3 weights = {9, 9, 9};
    sample_weights(clip, clip.at(2), 2, std::span(weights).first(2));
    EXPECT_EQ(weights, (Float3{1, 9, 9}));
    sample_weights(clip, clip.at(2), 2, weights);
    EXPECT_EQ(weights, (Float3{1, 9, 0.75F}));
}

TEST_F(Clip, PosesASkeletonByNamesAsItDoesItsModelByIndices) {
    std::array<std::uint32_t, 3> binding = {};
    EXPECT_EQ(bind_bones(clip, skeleton, binding), 2U);
    EXPECT_EQ(binding, (std::array<std::uint32_t, 3>{0, 1, unbound}));
    Transform pose[2];
    Matrix4 bones[2], palette[2];
    set_rest_pose(skeleton, pose);
    sample_bones(clip, clip.at(1), binding, pose);
    expect_near(pose[0].rotation, {0, 0, root_half, root_half});
    to_model_space(skeleton, pose, bones);
    skin_from_bones(skeleton, bones, palette);
    expect_near(bones[1], {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 2, 6, 0, 1});
    expect_near(palette[0], bones[0]);

    const ModelNode nodes[] = {{}, {.parent = 0}, {.parent = 1, .local = skeleton.bone(1).rest}};
    const Buffer model_payload = write_model({.nodes = nodes});
    const ModelView model = must(ModelView::open(model_payload));
    Transform node_pose[3];
    Matrix4 matrices[3], from_nodes[2];
    set_rest_pose(model, node_pose);
    sample_nodes(clip, clip.at(1), node_pose);
    to_model_space(model, node_pose, matrices);
    skin_from_nodes(skeleton, matrices, from_nodes);
    expect_near(from_nodes[0], palette[0]);
    skin_from_nodes(skeleton, std::span(matrices).first(2), from_nodes);
    EXPECT_EQ(from_nodes[0], identity);

    // A pose of only the first nodes, such as those of the default scene.
    node_pose[2].scale = {7, 7, 7};
    matrices[2] = {};
    set_rest_pose(model, std::span(node_pose).first(2));
    to_model_space(model, std::span(node_pose).first(2), matrices);
    EXPECT_EQ(node_pose[2].scale, (Float3{7, 7, 7}));
    EXPECT_EQ(matrices[1], identity);
    EXPECT_EQ(matrices[2], Matrix4());
}

TEST_F(Clip, IsSafeOnDamage) {
    expect_safe_on_damage<AnimationView>(payload, [](const AnimationView& view, Bytes bytes) {
        Transform pose[5];
        Float3 weights;
        for (std::size_t i = 0; i < view.target_count(); ++i) {
            expect_within(view.target(i).name, bytes);
            sample_weights(view, view.at(1), i, weights);
        }
        for (const double time : {0.0, 1.25, 9.0}) sample_nodes(view, view.at(time), pose);
        for (std::size_t i = 0; i < view.track_count(); ++i) {
            EXPECT_LE(view.key(i, view.track(i).key_count - 1).time, view.facts().duration);
        }
    });
}

TEST_F(Clip, ItsSkeletonIsSafeOnDamage) {
    expect_safe_on_damage<SkeletonView>(skeleton_payload,
                                        [](const SkeletonView& view, Bytes bytes) {
                                            for (std::size_t i = 0; i < view.bone_count(); ++i) {
                                                expect_within(view.bone(i).name, bytes);
                                                EXPECT_TRUE(view.bone(i).parent < i);
                                            }
                                            for (std::size_t i = 0; i < view.joint_count(); ++i) {
                                                EXPECT_LT(view.joint(i).bone, view.bone_count());
                                            }
                                            EXPECT_TRUE(view.find_bone("hand") < view.bone_count());
                                        });
}

} // namespace
} // namespace galley
