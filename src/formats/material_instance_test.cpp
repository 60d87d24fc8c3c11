#include <galley/formats/material_instance.h>
#include <galley_internal/formats/chunks.h>

#include "support/damage.h"
#include "support/results.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace galley {
namespace {

const MaterialParameter parameters[] = {{"roughness", {0.25F}}, {"tint", {1, 2, 3}, 3}};
const TextureSlot slots[] = {
    {"base_color", "assets:/Game/Cloth"},
    {"normal",
     "assets:/Game/Weave#role/normal",
     {Filter::nearest, Filter::linear, std::nullopt, Wrap::clamp, Wrap::mirror},
     1,
     {{0.5F, 0.25F}, 1, {2, 3}}}};

const MaterialFlag flags[] = {{"FOAM", "true"}, {"FOG", "false"}, {"QUALITY", "HIGH"}};
const MaterialInstanceContent derived = {.parameters = parameters,
                                         .slots = slots,
                                         .material = "assets:/Game/Sea",
                                         .state = {Blend::additive, Cull::none},
                                         .flags = flags,
                                         .buffer = bytes_of("sixteen bytes...")};

void walk(const MaterialInstanceView& material, Bytes payload) {
    expect_within(material.material(), payload);
    expect_within(text_of(material.buffer()), payload);
    EXPECT_LE(material.state().depth_test, DepthTest::always);
    for (std::size_t i = 0; i < material.flag_count(); ++i)
        expect_within(material.flag(i).value, payload);
    EXPECT_LE(material.alpha_mode(), AlphaMode::blend);
    for (std::size_t i = 0; i < material.parameter_count(); ++i) {
        expect_within(material.parameter(i).name, payload);
        EXPECT_LE(material.parameter(i).components, 4U);
    }
    for (std::size_t i = 0; i < material.slot_count(); ++i) {
        expect_within(material.slot(i).name, payload);
        expect_within(material.slot(i).texture, payload);
        EXPECT_LE(material.slot(i).sampler.wrap_v, Wrap::clamp);
    }
}

TEST(InstanceFormat, ReadsBackWhatWasWritten) {
    const Buffer payload = write_material_instance({AlphaMode::mask, true, parameters, slots});
    const MaterialInstanceView material = must(MaterialInstanceView::open(payload));
    EXPECT_EQ(material.alpha_mode(), AlphaMode::mask);
    EXPECT_TRUE(material.double_sided());
    EXPECT_EQ(material.find_parameter("tint"), parameters[1]);
    EXPECT_EQ(material.find_slot("base_color"), slots[0]);
    EXPECT_EQ(material.find_slot("normal"), slots[1]);
    EXPECT_FALSE(material.find_parameter("normal"));
    EXPECT_FALSE(material.find_slot("tint"));
    EXPECT_EQ(material.material(), "");
    EXPECT_EQ(material.state(), (RenderState{Blend::mask, Cull::none}));
}

TEST(InstanceFormat, NamesItsMaterialAndItsVariant) {
    const Buffer payload = write_material_instance(derived);
    const MaterialInstanceView instance = must(MaterialInstanceView::open(payload));
    EXPECT_EQ(instance.material(), derived.material);
    EXPECT_EQ(instance.state(), derived.state);
    EXPECT_EQ(instance.alpha_mode(), AlphaMode::blend);
    EXPECT_TRUE(instance.double_sided());
    EXPECT_EQ(text_of(instance.buffer()), "sixteen bytes...");

    const ShaderOption options[] = {
        {"FOAM", {}, 0}, {"FOG", {}, 1}, {"QUALITY", {"LOW", "FAIR", "HIGH"}, 2}};
    const ShaderCodeAddress code[] = {{ShaderStage::pixel}};
    const Buffer index = write_shader_index(options, code, {});
    EXPECT_EQ(instance.variant_of(must(ShaderView::open(index))).bits, 0b1001U);
}

TEST(InstanceFormat, RotatesAsExactlyAsTheCLibrary) {
    for (int step = -2000; step <= 2000; ++step) {
        const float angle = static_cast<float>(step) / 100;
        const auto rows = UvTransform{.rotation = angle}.rows();
        ASSERT_NEAR(rows[0][0], std::cos(angle), 1.2e-7F) << angle;
        ASSERT_NEAR(rows[0][1], std::sin(angle), 1.2e-7F) << angle;
    }
}

// The example in the text of KHR_texture_transform, which is to show the lower left quarter.
TEST(InstanceFormat, RotatesTextureCoordinatesAsGltfDoes) {
    const auto rows = UvTransform{{0, 1}, std::numbers::pi_v<float> / 2, {0.5F, 0.5F}}.rows();
    EXPECT_NEAR(std::accumulate(rows[0].begin(), rows[0].end(), 0.0F), 0.5F, 1e-6F);
    EXPECT_NEAR(std::accumulate(rows[1].begin(), rows[1].end(), 0.0F), 0.5F, 1e-6F);
}

TEST(InstanceFormat, SurvivesTruncationAndDamage) {
    expect_safe_on_damage<MaterialInstanceView>(
        write_material_instance({.parameters = parameters, .slots = slots}), walk);
    expect_safe_on_damage<MaterialInstanceView>(write_material_instance(derived), walk);
}

TEST(InstanceFormat, RefusesAnotherPayload) {
    EXPECT_TRUE(fails_with(MaterialInstanceView::open(write_chunks({})), "damaged material"));
}

// Games hold cooked files with it, so it changes only with a new version of the format.
TEST(InstanceFormat, KeepsItsSignature) {
    EXPECT_EQ(MaterialInstanceView::type().signature.hex().substr(0, 16), "c6516ebe8a9c99a7");
}

} // namespace
} // namespace galley
