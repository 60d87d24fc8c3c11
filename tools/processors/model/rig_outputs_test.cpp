#include <galley/formats/pose.h>

#include "support/corpus.h"
#include "support/imported_gltf.h"
#include "support/reference_pose.h"

namespace galley {
namespace {

using reference::Point;

Point applied(const Matrix4& matrix, const Point& point) {
    Point result;
    for (std::size_t i = 0; i < 3; ++i) {
        result[i] = matrix[i] * point[0] + matrix[4 + i] * point[1] + matrix[8 + i] * point[2] +
                    matrix[12 + i];
    }
    return result;
}

double distance(const Point& a, const Point& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

/// One moment of one clip, as a game gets it and as the source has it.
class Moment {
public:
    Moment(const ImportedModel& source, const CookedModel& cooked, std::size_t index, float time)
        : source_(&source), cooked_(&cooked), model_(cooked.model()),
          clip_(cooked.view<AnimationView>(model_.animation(index).address)), time_(clip_.at(time)),
          matrices_(model_.total_node_count()) {
        std::vector<Transform> pose(model_.total_node_count());
        set_rest_pose(model_, pose);
        expected_ = reference::pose_of(pose);
        sample_nodes(clip_, time_, pose);
        to_model_space(model_, pose, matrices_);
        for (const ImportedChannel& channel : source.animations[index].channels) {
            const reference::Numbers value = reference::value_at(channel, time);
            if (channel.property == ImportedChannel::Property::morph_weights) {
                expect_weights(channel.node, value);
            } else {
                expected_[channel.node][static_cast<std::size_t>(channel.property)] = value;
            }
        }
    }

    /// The most that one of some vertices of each mesh is off, by its node or by any of its joints.
    [[nodiscard]] double error() const {
        double worst = 0;
        for (std::uint32_t i = 0; i < source_->nodes.size(); ++i) {
            const ImportedNode& node = source_->nodes[i];
            if (!node.mesh) continue;
            const std::vector<Matrix4> palette = node.skin ? palette_of(*node.skin) : matrices_;
            const ImportedPart& part = source_->meshes[*node.mesh].parts.at(0);
            for (std::size_t v = 0; v < part.vertex_count(); v += 1 + part.vertex_count() / 40) {
                worst = std::max(worst, error_at(i, part, v, palette));
            }
        }
        return worst;
    }

private:
    void expect_weights(std::uint32_t node, const reference::Numbers& expected) const {
        std::vector<float> weights(expected.size(), NAN);
        sample_weights(clip_, time_, clip_.find_target(node).value(), weights);
        for (std::size_t i = 0; i < weights.size(); ++i) {
            EXPECT_NEAR(weights[i], expected[i], clip_.facts().weight_error + 1e-6);
        }
    }

    /// By names, as for a clip from another file.
    [[nodiscard]] std::vector<Matrix4> palette_of(std::uint32_t skin) const {
        const auto skeleton = cooked_->view<SkeletonView>(model_.skeleton(skin).address);
        std::vector<std::uint32_t> binding(clip_.target_count());
        std::vector<Transform> pose(skeleton.bone_count());
        std::vector<Matrix4> bones(pose.size()), palette(skeleton.joint_count());
        bind_bones(clip_, skeleton, binding);
        set_rest_pose(skeleton, pose);
        sample_bones(clip_, time_, binding, pose);
        to_model_space(skeleton, pose, bones);
        skin_from_bones(skeleton, bones, palette);
        return palette;
    }

    [[nodiscard]] double error_at(std::uint32_t node, const ImportedPart& part, std::size_t vertex,
                                  std::span<const Matrix4> palette) const {
        const float* at = &part.streams[0].values[3 * vertex];
        const Point point = {at[0], at[1], at[2]};
        const auto expected = [&](std::uint32_t carrier, const Point& local) {
            return reference::placed(source_->nodes, expected_, carrier, local);
        };
        if (!source_->nodes[node].skin) {
            return distance(applied(palette[node], point), expected(node, point));
        }
        const ImportedSkin& skin = source_->skins[*source_->nodes[node].skin];
        double worst = 0;
        for (std::size_t i = 4 * vertex; i < 4 * vertex + 4; ++i) {
            if (part.stream(Semantic::weights)->values[i] == 0) continue;
            const auto joint = static_cast<std::size_t>(part.stream(Semantic::joints)->values[i]);
            const Point bound = applied(skin.inverse_binds[joint], point);
            worst = std::max(worst, distance(applied(palette[joint], point),
                                             expected(skin.joints[joint], bound)));
        }
        return worst;
    }

    const ImportedModel* source_;
    const CookedModel* cooked_;
    ModelView model_;
    AnimationView clip_;
    ClipTime time_;
    std::vector<Matrix4> matrices_;
    reference::Pose expected_;
};

class AnimatedCorpus : public testing::TestWithParam<std::string> {};

TEST_P(AnimatedCorpus, SampledPosesStayWithinTheStatedError) {
    SKIP_WITHOUT_CORPUS();
    const std::string path = corpus_path(GetParam());
    const Buffer file = must(read_file(path));
    const Surroundings around = {.folder = path.substr(0, path.rfind('/') + 1),
                                 .texture = {.max_size = 4}};
    const ImportedGltf source(file, around);
    const CookedModel cooked(file, around);
    const Bounds bounds = cooked.model().bounds();
    const double size = std::hypot(bounds.max[0] - bounds.min[0], bounds.max[1] - bounds.min[1],
                                   bounds.max[2] - bounds.min[2]);
    const double float_rounding = 1e-6 * size;

    ASSERT_FALSE(source.animations.empty());
    for (std::size_t i = 0; i < source.animations.size(); ++i) {
        const AnimationFacts facts =
            cooked.view<AnimationView>(cooked.model().animation(i).address).facts();
        EXPECT_LE(facts.error, 0.001F);
        EXPECT_LE(facts.weight_error, 0.001F);
        std::vector<float> times = source.animations[i].channels.at(0).times;
        for (int step = -1; step < 50; ++step) {
            times.push_back(facts.duration * static_cast<float>(step) / 47);
        }
        for (const float time : times) {
            ASSERT_LE(Moment(source, cooked, i, time).error(), facts.error + float_rounding)
                << "clip " << i << " at " << time;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(
    Models, AnimatedCorpus,
    testing::Values("game/kenney-3d-platformer/models/character.glb",
                    "models/gltf/features/AnimatedMorphCube/glTF-Quantized/AnimatedMorphCube.gltf",
                    "models/gltf/features/BoxAnimated/glTF-Binary/BoxAnimated.glb",
                    "models/gltf/features/Fox/glTF/Fox.gltf",
                    "models/gltf/features/InterpolationTest/glTF/InterpolationTest.gltf",
                    "models/gltf/features/MorphStressTest/glTF-Binary/MorphStressTest.glb",
                    "models/gltf/features/RiggedSimple/glTF/RiggedSimple.gltf",
                    "models/gltf/features/SimpleMorph/glTF/SimpleMorph.gltf",
                    "models/gltf/features/SimpleSkin/glTF/SimpleSkin.gltf"));

} // namespace
} // namespace galley
