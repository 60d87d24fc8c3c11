#include <galley/formats/chunks.h>
#include <galley/formats/material_instance.h>

#include "support/damage.h"
#include "support/results.h"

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

void walk(const MaterialInstanceView& material, Bytes payload) {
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

TEST(MaterialFormat, ReadsBackWhatWasWritten) {
    const Buffer payload = write_material_instance({AlphaMode::mask, true, parameters, slots});
    const MaterialInstanceView material = must(MaterialInstanceView::open(payload));
    EXPECT_EQ(material.alpha_mode(), AlphaMode::mask);
    EXPECT_TRUE(material.double_sided());
    EXPECT_EQ(material.find_parameter("tint"), parameters[1]);
    EXPECT_EQ(material.find_slot("base_color"), slots[0]);
    EXPECT_EQ(material.find_slot("normal"), slots[1]);
    EXPECT_FALSE(material.find_parameter("normal"));
    EXPECT_FALSE(material.find_slot("tint"));
}

// The example in the text of KHR_texture_transform, which is to show the lower left quarter.
TEST(MaterialFormat, RotatesTextureCoordinatesAsGltfDoes) {
    const auto rows = UvTransform{{0, 1}, std::numbers::pi_v<float> / 2, {0.5F, 0.5F}}.rows();
    EXPECT_NEAR(std::accumulate(rows[0].begin(), rows[0].end(), 0.0F), 0.5F, 1e-6F);
    EXPECT_NEAR(std::accumulate(rows[1].begin(), rows[1].end(), 0.0F), 0.5F, 1e-6F);
}

TEST(MaterialFormat, SurvivesTruncationAndDamage) {
    expect_safe_on_damage<MaterialInstanceView>(
        write_material_instance({.parameters = parameters, .slots = slots}), walk);
}

TEST(MaterialFormat, RefusesAnotherPayload) {
    EXPECT_TRUE(fails_with(MaterialInstanceView::open(write_chunks({})), "damaged material"));
}

// Games hold cooked files with it, so it changes only with a new version of the format.
TEST(MaterialFormat, KeepsItsSignature) {
    EXPECT_EQ(MaterialInstanceView::type().signature.hex().substr(0, 16), "2bd26792bbff6335");
}

} // namespace
} // namespace galley
