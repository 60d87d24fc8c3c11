#include <galley/scene/components.h>
#include <galley/scene/instancing.h>
#include <galley/scene/model_prefab.h>

#include "support/results.h"

#include <numbers>

namespace galley {
namespace {

constexpr float quarter_turn = std::numbers::pi_v<float> / 2;
constexpr float smile[] = {0.25F};
constexpr std::uint32_t deck_root[] = {0};
constexpr std::uint32_t dock_root[] = {5};

const ModelNode nodes[] = {
    {.name = "Sailor", .local = {.translation = {1, 2, 3}}},
    {.name = "Body", .parent = 0, .mesh = 0, .skeleton = 0, .morph_weights = smile},
    {.name = "Arm", .parent = 0, .camera = 0},
    {.name = "Arm", .parent = 0, .light = 0},
    {.name = "Hand", .parent = 2},
    {.name = "Elsewhere"}};
const ModelMesh meshes[] = {{"assets:/Game/Sailor#mesh/Body", 2}};
const ModelScene scenes[] = {{"Deck", deck_root}, {"Dock", dock_root}};
const ModelCamera cameras[] = {{.height = quarter_turn, .near_plane = 1}};
const ModelLight lights[] = {{.kind = ModelLight::Kind::spot, .outer_cone = quarter_turn / 3}};
const ModelAsset skeletons[] = {{"Rig", "assets:/Game/Sailor#skeleton/Rig"}};

const SkeletonBone bones[] = {{"Sailor", {}, 0}, {"Arm", 0, 2}, {"Arm#1", 0, 3}, {"Hand", 1, 4}};
const SkeletonJoint joints[] = {{3}, {2}};

Result<Buffer> sailor(SkeletonFinder find_skeleton) {
    const Buffer model = write_model({nodes, meshes, {}, scenes, cameras, lights, skeletons});
    return prefab_of(must(ModelView::open(model)), "Sailor", find_skeleton);
}

TEST(ModelPrefab, HasAnEntityForEachNodeOfTheDefaultScene) {
    const Buffer skeleton = write_skeleton(bones, joints);
    const Buffer payload =
        must(sailor([&](std::string_view) { return SkeletonView::open(skeleton); }));
    const PrefabView prefab = must(PrefabView::open(payload));
    std::vector<std::string_view> keys;
    for (std::size_t i = 1; i < prefab.entity_count(); ++i) keys.push_back(prefab.key(i));
    EXPECT_EQ(keys, (std::vector<std::string_view>{"Sailor", "Body", "Arm~1", "Hand", "Arm~2"}));

    TypeRegistry types;
    must(add_builtin_components(types));
    World world;
    const std::vector<Entity> made = must(instantiate(world, prefab, types));
    EXPECT_EQ(*world.find<Transform>(made[1]), nodes[0].local);
    EXPECT_EQ(*world.find<MeshNode>(made[2]),
              (MeshNode{.mesh = {"assets:/Game/Sailor#mesh/Body"},
                        .skeleton = {"assets:/Game/Sailor#skeleton/Rig"},
                        .joints = {made[4], made[5]},
                        .morph_weights = {0.25F}}));
    EXPECT_FLOAT_EQ(world.find<Camera>(made[3])->field_of_view, 90);
    EXPECT_FLOAT_EQ(world.find<Light>(made[5])->outer_angle, 30);
}

TEST(ModelPrefab, BringsJointsThatLieOutsideTheScene) {
    const SkeletonBone far_bones[] = {{"Elsewhere", {}, 5}};
    const SkeletonJoint far_joints[] = {{0}};
    const Buffer skeleton = write_skeleton(far_bones, far_joints);
    const Buffer payload =
        must(sailor([&](std::string_view) { return SkeletonView::open(skeleton); }));
    const PrefabView prefab = must(PrefabView::open(payload));
    TypeRegistry types;
    must(add_builtin_components(types));
    World world;
    const std::vector<Entity> made = must(instantiate(world, prefab, types));
    ASSERT_EQ(made.size(), 7U);
    EXPECT_EQ(prefab.key(6), "Elsewhere");
    EXPECT_EQ(world.find<MeshNode>(made[2])->joints, std::vector<Entity>{made[6]});
}

TEST(ModelPrefab, WaitsForItsSkeleton) {
    const auto not_yet = [](std::string_view) -> Result<SkeletonView> {
        return Error{ErrorCode::pending, {}};
    };
    EXPECT_EQ(sailor(not_yet).error().code, ErrorCode::pending);
}

} // namespace
} // namespace galley
